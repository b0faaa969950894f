//! Damage to any one file heals, and damage to both copies is never silent.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use sunstone_engine::{Dice, Seed};
use sunstone_store::Archive;

use super::bot::{Bot, check_has, save_on_the_brink};
use crate::shell::{Files, Shell, files, lay_out};
use crate::trials;

const DAMAGES_A_SAVE: u32 = 20;

/// Flips a bit, zeroes some or all, truncates or deletes, and says which.
fn damage(files: &mut Files, path: &Path, dice: &mut Dice) -> String {
    let bytes = files.get_mut(path).unwrap();
    // Most of sled's file is empty room, where a flip would try nothing.
    let used: Vec<_> = (0..bytes.len()).filter(|&at| bytes[at] != 0).collect();
    let at = used[dice.below(used.len() as u32) as usize];
    let end = bytes.len().min(at + 4096);
    let how = match dice.below(8) {
        0..3 => (bytes[at] ^= 1 << dice.below(8), "a flip").1,
        3 => (bytes[at..end].fill(0), "a page of zeros").1,
        4 => (bytes.fill(0), "all zeros").1,
        5 | 6 => (bytes.truncate(at), "a truncation").1,
        _ => (files.remove(path), "a deletion").1,
    };
    format!("{how} at byte {at} of {path:?}")
}

fn any_file(files: &Files, under: &str, dice: &mut Dice) -> PathBuf {
    let has_bytes = |bytes: &[u8]| bytes.iter().any(|&byte| byte != 0);
    let found = files
        .iter()
        .filter(|(path, bytes)| path.starts_with(under) && has_bytes(bytes));
    let paths: Vec<_> = found.map(|(path, _)| path).collect();
    paths[dice.below(paths.len() as u32) as usize].clone()
}

/// A save after a few sessions, the last of which was killed or not, and what it acknowledged.
fn played(shell: &Shell, is_killed: bool, dice: &mut Dice) -> (Files, u64) {
    save_on_the_brink(&shell.path("save"), dice);
    for _ in 0..dice.below(3) {
        shell.ok("bot --out save --minutes 0.2 --acks");
    }
    let acknowledged = if is_killed {
        let mut bot = Bot::start(shell, "save");
        assert!(bot.wait_for_acks(1 + dice.below(60)));
        bot.kill_within(Duration::from_millis(8), dice)
    } else {
        let minutes = [1, 25][dice.below(2) as usize];
        shell.json(&format!("bot --out save --minutes {minutes}"))["records"].as_u64()
    };
    (files(&shell.path("save")), acknowledged.unwrap())
}

#[test]
fn damage_to_any_one_file_heals_to_the_same_head_right_after_a_kill_too() {
    let (shell, mut dice) = (Shell::new(), Seed(2).dice("damage", &[]));
    let (hurt, damages) = (shell.path("hurt"), trials(40, 1_000));
    let (mut noticed, mut dropped) = (0, 0);
    for round in 0..damages / DAMAGES_A_SAVE {
        let is_killed = round % 2 == 1;
        let (whole, acknowledged) = played(&shell, is_killed, &mut dice);
        let unhurt = Archive::open(shell.path("save")).unwrap();
        for _ in 0..DAMAGES_A_SAVE {
            let mut files = whole.clone();
            let path = any_file(
                &whole,
                ["", "", "sled/db"][dice.below(3) as usize],
                &mut dice,
            );
            println!("round {round}: {}", damage(&mut files, &path, &mut dice));
            lay_out(&hurt, &files);

            let audit = shell.run("audit hurt");
            assert!(audit.status <= 1 && audit.stderr.is_empty(), "{audit:?}");
            // sled's files have bytes that nothing depends on, and so has what a kill leaves.
            // A kill can also leave a backup, or one copy of the bookmarks, unwritten.
            let is_spare = path.starts_with("backups") || path.ends_with("bookmarks");
            let is_spare_gone = is_spare && !files.contains_key(&path);
            assert!(audit.status == 1 || is_killed || path.starts_with("sled") || is_spare_gone);
            let told = shell.ok("bot --out hurt --minutes 0").stderr;
            assert!(audit.status == 0 || told.contains("damaged"), "{audit:?}");
            assert!(
                !told.contains("panicked") && !told.contains("cannot be healed"),
                "{told}"
            );
            noticed += audit.status;

            check_has(&hurt, acknowledged);
            let healed = Archive::open(&hurt).unwrap();
            assert!((unhurt.sittings().iter()).all(|it| healed.sittings().contains(it)));
            let copies = ["bookmarks", "journal/bookmarks"].map(|it| fs::read(hurt.join(it)));
            assert!(matches!(&copies, [Ok(one), Ok(other)] if one == other));
            if healed.end() != unhurt.end() {
                // A commit that the kill cut off was in one file only, and was never acknowledged.
                assert!(is_killed && path.ends_with("tail"));
                assert_eq!(healed.last_shared(&unhurt).unwrap(), healed.end());
                dropped += 1;
            }
        }
    }
    println!(
        "{damages} damages in all: {noticed} were findings, and {dropped} cost a commit that was \
         never acknowledged"
    );
}

#[test]
fn a_kill_while_healing_loses_nothing() {
    let (shell, mut dice) = (Shell::new(), Seed(3).dice("healing", &[]));
    let (whole, acknowledged) = played(&shell, false, &mut dice);
    let kills = trials(8, 200);
    for _ in 0..kills {
        let mut files = whole.clone();
        let path = any_file(
            &whole,
            ["journal", "sled/db"][dice.below(2) as usize],
            &mut dice,
        );
        println!("{}", damage(&mut files, &path, &mut dice));
        lay_out(&shell.path("hurt"), &files);
        let healing = Bot::time_to_open(&shell, "hurt");
        lay_out(&shell.path("hurt"), &files);
        let later = Bot::start(&shell, "hurt").kill_within(healing, &mut dice);
        shell.ok("bot --out hurt --minutes 0");
        check_has(&shell.path("hurt"), later.unwrap_or(acknowledged));
    }
    println!("{kills} kills while healing in all");
}

#[test]
fn damage_to_the_same_records_in_both_copies_is_reported() {
    let (shell, mut dice) = (Shell::new(), Seed(4).dice("both", &[]));
    let damages = trials(20, 200);
    for _ in 0..damages / DAMAGES_A_SAVE {
        let (mut whole, records) = played(&shell, false, &mut dice);
        whole.retain(|path, _| !path.starts_with("backups"));
        let mut with_records = whole.clone();
        with_records.remove(Path::new("journal/bookmarks"));
        for _ in 0..DAMAGES_A_SAVE {
            let mut files = whole.clone();
            let path = any_file(&with_records, "journal", &mut dice);
            println!("{}", damage(&mut files, &path, &mut dice));
            // Every block in sled is hit, wherever its free space still has a copy of one.
            let sled = files.get_mut(Path::new("sled/db")).unwrap();
            let starts: Vec<_> = (0..sled.len())
                .filter(|&at| sled[at..].starts_with(b"SUNB"))
                .collect();
            starts.into_iter().for_each(|at| sled[at + 20] ^= 1);
            lay_out(&shell.path("hurt"), &files);

            shell.fails("audit hurt", 1, "lost_records");
            _ = fs::remove_file(shell.path("new.sunlog"));
            let repair = shell.run("repair hurt --out new.sunlog --json");
            assert_eq!(repair.status, 1);
            if let [report] = &repair.json_lines()[..] {
                let [kept, lost] = ["kept", "lost"].map(|it| report[it].as_u64().unwrap());
                assert!(lost > 0 && kept + lost == records);
            }
            let opened = shell.run("bot --out hurt --minutes 0 --json");
            assert!(opened.stderr.contains("damaged"), "{opened:?}");
            assert!(opened.status == 1 || opened.json_lines()[0]["records"] == records);
        }
    }
    println!("{damages} damages to both copies in all");
}
