//! `kill -9` at any point of migrating a save of format 1 leaves the old log or the new one, whole.

use std::process::{Command, Stdio};
use std::time::Instant;

use serde_json::Value;
use sunstone_engine::Seed;

use crate::shell::{Shell, files, fixture, lay_out};
use crate::trials;

const SAVES: [&str; 3] = ["mine-channel", "mine-killed", "mine-trimmed.sunlog"];

struct Trial {
    shell: Shell,
    name: &'static str,
    /// That of a migration which nothing disturbed.
    receipt: Value,
}

impl Trial {
    fn new(name: &'static str) -> Self {
        let mut trial = Self {
            shell: Shell::new(),
            name,
            receipt: Value::Null,
        };
        trial.receipt = trial.shell.json(&trial.afresh());
        trial
    }

    /// Puts the old save back, and gives the command that migrates it.
    fn afresh(&self) -> String {
        let mut all = files(&fixture("format-1"));
        all.retain(|path, _| path.starts_with(self.name));
        lay_out(&self.shell.path("saves"), &all);
        format!("migrate saves/{}", self.name)
    }

    /// Tells whether the kill came after the upgrade was safe.
    fn check(&self) -> bool {
        let (save, heads) = (format!("saves/{}", self.name), &self.receipt["head"]);
        let head = self.shell.json(&format!("audit {save}"))["head"].clone();
        assert!(head == heads["from"] || head == heads["to"], "{save}");
        let again = self.shell.json(&format!("migrate {save}"));
        assert_eq!(
            (&again["head"]["to"], &again["after"]),
            (&heads["to"], &self.receipt["after"]),
            "{save}"
        );
        self.shell.ok(&format!("audit {save}"));
        head == heads["to"]
    }
}

#[test]
fn a_kill_at_a_random_moment_of_a_migration_loses_nothing() {
    let mut dice = Seed(1).dice("migrations", &[]);
    for trial in SAVES.map(Trial::new) {
        let (arguments, started) = (trial.afresh(), Instant::now());
        trial.shell.ok(&arguments);
        let taken = started.elapsed();
        for _ in 0..trials(6, 100) {
            let mut child = trial
                .shell
                .command(&trial.afresh())
                .stdout(Stdio::null())
                .spawn()
                .unwrap();
            std::thread::sleep(taken * dice.below(1000) / 1000);
            child.kill().unwrap();
            child.wait().unwrap();
            trial.check();
        }
    }
}

/// strace counts each call by thread, so every count of every call is tried until none is reached.
#[test]
#[ignore = "a soak test, which needs strace"]
fn soak_a_kill_before_each_call_that_changes_a_file_loses_nothing() {
    let mut outcomes = [0; 2];
    for trial in SAVES.map(Trial::new) {
        for call in [
            "write",
            "pwrite64",
            "ftruncate",
            "fsync",
            "fdatasync",
            "/^rename",
            "/^unlink",
            "/^mkdir",
        ] {
            for count in 1.. {
                let (arguments, mut strace) = (trial.afresh(), Command::new("strace"));
                strace.args([
                    "-fo",
                    "/dev/null",
                    "-e",
                    &format!("inject={call}:signal=KILL:when={count}"),
                ]);
                strace
                    .arg(env!("CARGO_BIN_EXE_sunstone-replay"))
                    .args(arguments.split(' '));
                if strace
                    .current_dir(trial.shell.path(""))
                    .output()
                    .unwrap()
                    .status
                    .success()
                {
                    break;
                }
                outcomes[usize::from(trial.check())] += 1;
            }
        }
    }
    assert!(outcomes.iter().all(|&it| it > 0));
    println!("{outcomes:?} kills in all left the old log and the new");
}
