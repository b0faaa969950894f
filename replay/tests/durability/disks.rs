//! A disk that is really full, and a power cut on a real file system. These need root, to mount.

use std::fs;
use std::io::Write;
use std::path::PathBuf;
use std::time::Duration;

use sunstone_engine::Seed;
use sunstone_mine::Mine;
use sunstone_mine::bots::Progress;
use sunstone_store::Session;

use super::bot::{Bot, check_has, save_on_the_brink};
use crate::shell::Shell;

fn system(shell: &Shell, line: &str) {
    let mut words = line.split(' ');
    let mut command = std::process::Command::new(words.next().unwrap());
    assert!(
        command
            .args(words)
            .current_dir(shell.path(""))
            .status()
            .unwrap()
            .success(),
        "{line}"
    );
}

struct Mount<'a>(&'a Shell, &'static str);

impl<'a> Mount<'a> {
    fn new(shell: &'a Shell, what: &str, at: &'static str) -> Self {
        fs::create_dir_all(shell.path(at)).unwrap();
        system(shell, &format!("mount {what} {at}"));
        Self(shell, at)
    }

    fn save(&self) -> PathBuf {
        self.0.path(self.1).join("save")
    }

    /// Takes all the room but `spare` bytes.
    fn fill(&self, spare: u64) {
        let mut filler = fs::File::create(self.0.path(self.1).join("filler")).unwrap();
        while filler.write_all(&[1; 4096]).is_ok() {}
        filler
            .set_len(filler.metadata().unwrap().len().saturating_sub(spare))
            .unwrap();
    }

    fn free(&self) {
        fs::remove_file(self.0.path(self.1).join("filler")).unwrap();
    }
}

impl Drop for Mount<'_> {
    fn drop(&mut self) {
        system(self.0, &format!("umount --lazy {}", self.1));
    }
}

#[test]
#[ignore = "it needs root"]
fn soak_a_full_disk_loses_nothing_and_saving_resumes_when_there_is_room() {
    let (shell, mut dice) = (Shell::new(), Seed(5).dice("full", &[]));
    let rounds = 40;
    for _ in 0..rounds {
        let disk = Mount::new(&shell, "-t tmpfs -o size=24m tmpfs", "disk");
        save_on_the_brink(&disk.save(), &mut dice);
        let spare = 4096 << dice.below(9) >> 1;

        // A program that gives up, and then one that opens the save while the disk is still full.
        disk.fill(spare);
        let mut acknowledged = 0;
        for _ in 0..2 {
            let mut bot = Bot::start(&shell, "disk/save");
            assert!(!bot.wait_for_acks(100_000), "the disk never filled");
            acknowledged = bot.kill().unwrap_or(acknowledged);
            check_has(&disk.save(), acknowledged);
        }
        disk.free();

        // A game that waits.
        let mut game = Session::<Mine>::open(disk.save()).unwrap();
        disk.fill(spare);
        let (mut player, mut warnings) = (Progress::default(), Vec::new());
        while warnings.len() < 5 {
            let turn = sunstone_engine::Bot::turn(&mut player, game.view());
            turn.input.map(|input| game.send(input).unwrap());
            game.advance_to(game.now().after(turn.wait_ticks)).unwrap();
            match game.flush() {
                Ok(()) => warnings.clear(),
                Err(_) => warnings.push(game.status().failure.unwrap()),
            }
        }
        assert!(
            warnings
                .iter()
                .all(|it| *it == warnings[0] && it.contains("No space")),
            "{warnings:?}"
        );
        disk.free();
        let (end, status) = (game.end(), game.close().unwrap());
        assert_eq!((status.acknowledged, status.failure), (end, None));
        check_has(&disk.save(), end.records);
    }
    println!("{rounds} full disks in all");
}

#[test]
#[ignore = "it needs root"]
fn soak_a_power_cut_on_ext4_loses_nothing_acknowledged() {
    let (shell, mut dice) = (Shell::new(), Seed(6).dice("power", &[]));
    let (rounds, mut unsynced_lost) = (60, 0);
    for round in 0..rounds {
        fs::write(shell.path("live.img"), "").unwrap();
        system(&shell, "mkfs.ext4 -q live.img 32M");
        // With no commits by the clock, only a sync puts anything in the image.
        let live = Mount::new(&shell, "-o loop,commit=600 live.img", "live");
        if round % 3 > 0 {
            save_on_the_brink(&live.save(), &mut dice);
        }
        let mut bot = Bot::start(&shell, "live/save");
        assert!(bot.wait_for_acks(1 + dice.below(80)));
        fs::write(shell.path("live/unsynced"), "a control").unwrap();
        let acknowledged = bot
            .kill_within(Duration::from_millis(8), &mut dice)
            .unwrap();
        fs::copy(shell.path("live.img"), shell.path("cut.img")).unwrap();

        let cut = Mount::new(&shell, "-o loop cut.img", "cut");
        unsynced_lost += u32::from(
            fs::read(shell.path("cut/unsynced"))
                .unwrap_or_default()
                .is_empty(),
        );
        check_has(&cut.save(), acknowledged);
        shell.ok("bot --out cut/save --minutes 0.1");
        shell.ok("verify cut/save");
    }
    assert!(unsynced_lost > rounds / 2, "this was no power cut");
    println!(
        "{rounds} power cuts in all, of which {unsynced_lost} lost a file that was not synced"
    );
}
