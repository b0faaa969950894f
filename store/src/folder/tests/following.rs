//! A reader follows a save whose files change between any two of its reads.

use std::fs;
use std::path::Path;
use std::sync::mpsc;

use sunstone_engine::Seed;

use super::faulty_disk::FaultyDisk;
use super::saves::{self, Files, Orchard, RIPEN_TICKS, SEED};
use super::{SAVE, is_thorough};
use crate::folder::copies::Access;
use crate::folder::read::{read_folder, read_in_use};
use crate::{Archive, Mark, Session};

/// Returns a commit's end, and then the files after each write from there to some commits past the next seal.
fn moments_round_a_seal() -> (Mark, Vec<Files>) {
    let disk = FaultyDisk::holding(&Files::new(), 0);
    let mut game = Session::<Orchard>::create(disk.save(), SEED, RIPEN_TICKS).unwrap();
    let mut commit = |turns| {
        saves::play(&mut game, turns);
        game.flush().unwrap();
        game.end()
    };
    commit(2_500);
    let (followed, (seen, moments)) = (commit(10), mpsc::channel());
    disk.drive().watcher = Some(Box::new(move |root| {
        seen.send(saves::files(&root)).unwrap()
    }));
    while saves::segment_starts(&disk.files()).len() < 2 {
        commit(200);
        commit(5);
    }
    commit(5);
    disk.drive().watcher = None;
    let mut moments = Vec::from_iter(moments);
    moments.dedup();
    (followed, moments)
}

fn before_the_seal(moments: &[Files]) -> &[Files] {
    &moments[..moments.partition_point(|it| saves::segment_starts(it).len() < 2)]
}

fn change_files(root: &Path, from: &Files, to: &Files) {
    for path in from.keys().filter(|it| !to.contains_key(*it)) {
        fs::remove_file(root.join(path)).unwrap();
    }
    for (path, bytes) in to.iter().filter(|it| from.get(it.0) != Some(it.1)) {
        fs::create_dir_all(root.join(path).parent().unwrap()).unwrap();
        fs::write(root.join(path), bytes).unwrap();
    }
}

#[track_caller]
fn check_follows(log: &Archive, from: Mark) {
    let mut at = from;
    for entry in log
        .replay::<Orchard>()
        .unwrap()
        .steps_after(from)
        .map(Result::unwrap)
    {
        assert_eq!(std::mem::replace(&mut at, entry.end).records, entry.seq);
    }
    assert_eq!(at, log.end());
}

#[test]
fn the_steps_follow_on_however_a_seal_falls_between_the_reads() {
    let (followed, moments) = moments_round_a_seal();
    let moments = std::sync::Arc::new(moments);
    for seed in 0..if is_thorough() { 3_000 } else { 200 } {
        let (mut dice, moments) = (Seed(seed).dice("following", &[]), moments.clone());
        let mut now = before_the_seal(&moments).len() - dice.below(12) as usize;
        let disk = FaultyDisk::holding(&moments[now], 0);
        disk.drive().watcher = Some(Box::new(move |root| {
            let writes = [0, 0, 0, 0, 0, 1, 3, 30][dice.below(8) as usize];
            let next = (now + writes).min(moments.len() - 1);
            change_files(root, &moments[now], &moments[next]);
            now = next;
        }));
        println!("seed {seed}");
        check_follows(&read_folder(&disk.save(), Access::InUse).unwrap(), followed);
    }
}

#[test]
fn commits_that_are_left_over_from_before_a_seal_are_not_followed() {
    let (followed, moments) = moments_round_a_seal();
    let after = moments.last().unwrap();
    let sled = Path::new(SAVE).join("sled/db");
    // The first time that sled takes more commits, the seal is still some way off.
    let stale = before_the_seal(&moments)
        .iter()
        .skip_while(|it| it[&sled] == moments[0][&sled])
        .nth(1)
        .unwrap();
    for copy in ["save/sled", "save/head"] {
        let disk = FaultyDisk::holding(&saves::mixed(after, stale, &[copy]), 0);
        check_follows(&Archive::open(disk.save()).unwrap(), followed);
    }
}

#[test]
fn a_read_that_tears_both_slots_of_the_head_is_made_again() {
    let (followed, moments) = moments_round_a_seal();
    let whole = moments.last().unwrap().clone();
    let torn = saves::flipped(
        &saves::flipped(&whole, "save/head", 20),
        "save/head",
        4096 + 20,
    );
    let disk = FaultyDisk::holding(&torn, 0);
    assert!(read_in_use(&disk.save()).is_err_and(|it| it.is_damage()));
    let mut reads = 0;
    disk.drive().watcher = Some(Box::new(move |root| {
        reads += 1;
        if reads == 4 {
            change_files(root, &torn, &whole);
        }
    }));
    check_follows(&read_in_use(&disk.save()).unwrap(), followed);
}
