//! A bot in a process of its own, to be killed.

use std::io::{BufRead, BufReader, Lines};
use std::path::Path;
use std::process::{Child, ChildStdout, Stdio};
use std::time::{Duration, Instant};

use sunstone_engine::Dice;
use sunstone_mine::Mine;
use sunstone_store::{Archive, Inspection};

use crate::shell::{Shell, fixture};

pub struct Bot {
    child: Child,
    lines: Lines<BufReader<ChildStdout>>,
    /// The last count of records that it has printed.
    pub acknowledged: Option<u64>,
}

impl Bot {
    pub fn start(shell: &Shell, save: &str) -> Self {
        let mut command = shell.command(&format!("bot --out {save} --minutes 6000 --acks"));
        let child = command
            .stdout(Stdio::piped())
            .stderr(std::fs::File::create(shell.path("said")).unwrap())
            .spawn();
        let mut child = child.unwrap();
        Self {
            lines: BufReader::new(child.stdout.take().unwrap()).lines(),
            child,
            acknowledged: None,
        }
    }

    /// Tells whether that many came.
    pub fn wait_for_acks(&mut self, count: u32) -> bool {
        (0..count).all(|_| {
            let line = self.lines.next().map(Result::unwrap);
            let records = line.map(|line| line.strip_prefix("ack ").unwrap().parse().unwrap());
            self.acknowledged = records.or(self.acknowledged);
            records.is_some()
        })
    }

    /// How long it takes here to open a save and make the first commit.
    pub fn time_to_open(shell: &Shell, save: &str) -> Duration {
        let (started, mut bot) = (Instant::now(), Self::start(shell, save));
        assert!(bot.wait_for_acks(1));
        let taken = started.elapsed();
        bot.kill();
        taken
    }

    /// Kills it at any moment within `time`.
    pub fn kill_within(self, time: Duration, dice: &mut Dice) -> Option<u64> {
        std::thread::sleep(time * dice.below(1000) / 1000);
        self.kill()
    }

    /// Gives the last acknowledgement that it printed.
    pub fn kill(mut self) -> Option<u64> {
        self.child.kill().unwrap();
        self.child.wait().unwrap();
        self.wait_for_acks(u32::MAX);
        self.acknowledged
    }
}

/// Makes a save that is due a backup, and a few game seconds short of sealing a segment.
pub fn save_on_the_brink(save: &Path, dice: &mut Dice) {
    let log = Archive::open(fixture("recordings/progress.sunlog")).unwrap();
    let (replay, mut bytes) = (log.replay::<Mine>().unwrap(), Vec::new());
    log.write_bundle(&mut bytes).unwrap();
    // A bundle that is cut short is damaged from where its last segment starts.
    bytes.pop();
    let Err(sunstone_store::Error::Damaged { record, .. }) = Archive::from_bundle(bytes) else {
        panic!("a cut bundle opens");
    };
    let short = record - u64::from(dice.below(400));
    let entry = replay
        .steps()
        .map(Result::unwrap)
        .find(|it| it.end.records >= short);
    let past = log.until(entry.unwrap().step.tick).unwrap();
    _ = std::fs::remove_dir_all(save);
    past.replay::<Mine>().unwrap().save_as(save).unwrap();
}

/// The audit takes in the item ledger, so nothing has been duplicated or dropped either.
#[track_caller]
pub fn check_has(save: &Path, acknowledged: u64) {
    let audit = Inspection::open(save)
        .unwrap()
        .audit::<Mine>(|_| {})
        .unwrap();
    assert_eq!(audit.findings, []);
    assert!(!audit.is_in_use, "a lock was left behind");
    assert!(
        audit.end.records >= acknowledged,
        "{:?} lacks some of {acknowledged}",
        audit.end
    );
}
