//! Opening after a crash or damage: either copy heals the other, and a loss is never silent.

use std::path::Path;

use sunstone_store::{Archive, Error, Mark, Session};

use crate::orchard::Orchard;
use crate::saves::{self, Files, LONG, files, folder_of, play};

const TAIL: &str = "journal/tail";

/// Checks that a reader and a player both find `end`, and that the save can be played on. Gives
/// what the player was told.
#[track_caller]
fn opens_at(files: &Files, end: Mark) -> Vec<String> {
    let folder = folder_of(files);
    let verified_end = || {
        let archive = Archive::open(&folder).unwrap();
        assert_eq!(archive.replay::<Orchard>().unwrap().verify().unwrap(), None);
        archive.end()
    };
    assert_eq!(verified_end(), end);
    let mut game = Session::<Orchard>::open(&folder).unwrap();
    let healed = game.healed().to_vec();
    assert_eq!(game.end(), end);
    play(&mut game, 3);
    let later = game.end();
    game.close().unwrap();
    assert_eq!(verified_end(), later);
    assert_eq!(Session::<Orchard>::open(&folder).unwrap().healed(), [""; 0]);
    healed
}

/// `older`, with the files under each of `paths` as they are in `newer`.
fn mixed(older: &Files, newer: &Files, paths: &[&str]) -> Files {
    let is_listed = |path: &Path| paths.iter().any(|listed| path.starts_with(listed));
    let kept = older.iter().filter(|(path, _)| !is_listed(path));
    let taken = newer.iter().filter(|(path, _)| is_listed(path));
    kept.chain(taken)
        .map(|(path, bytes)| (path.clone(), bytes.clone()))
        .collect()
}

/// A save, and the same save after `more` turns, each with its end.
fn before_and_after(more: u32) -> [(Files, Mark); 2] {
    let folder = saves::folder(40);
    [0, more].map(|turns| {
        let mut game = Session::<Orchard>::open(&folder).unwrap();
        play(&mut game, turns);
        let end = game.into_archive().unwrap().end();
        (files(&folder), end)
    })
}

#[test]
fn damage_to_any_one_file_loses_nothing() {
    let whole = files(&saves::folder(LONG));
    let end = saves::in_memory(LONG).end();
    assert!(whole.len() >= 9, "{:?}", whole.keys());
    for path in whole.keys().filter(|path| !path.ends_with("lock")) {
        let length = whole[path].len();
        let mut flipped = whole[path].clone();
        flipped[length / 3] ^= 0x10;
        for bytes in [
            Some(flipped),
            Some(whole[path][..length / 2].to_vec()),
            Some(vec![0; length]),
            None,
        ] {
            let mut damaged = whole.clone();
            damaged.remove(path);
            damaged.extend(bytes.map(|bytes| (path.clone(), bytes)));
            let healed = opens_at(&damaged, end);
            assert!(
                !healed.is_empty() || path != Path::new(TAIL),
                "the player was not told"
            );
        }
    }
}

#[test]
fn the_damaged_bytes_are_kept() {
    let mut damaged = files(&saves::folder(40));
    damaged.insert(TAIL.into(), b"scribble".to_vec());
    let folder = folder_of(&damaged);
    drop(Session::<Orchard>::open(&folder).unwrap());
    assert_eq!(files(&folder)[Path::new("damaged/1-tail")], b"scribble");
}

#[test]
fn a_kill_at_each_stage_of_a_commit_leaves_a_whole_save() {
    let [(older, old_end), (newer, new_end)] = before_and_after(1);
    let mut torn = mixed(&older, &newer, &[TAIL]);
    torn.get_mut(Path::new(TAIL)).unwrap().pop();
    assert_eq!(opens_at(&torn, old_end), [""; 0]);
    assert_eq!(opens_at(&mixed(&older, &newer, &[TAIL]), new_end), [""; 0]);
    assert_eq!(
        opens_at(&mixed(&older, &newer, &[TAIL, "sled"]), new_end),
        [""; 0]
    );
}

#[test]
fn either_copy_going_back_in_time_is_healed_from_the_other() {
    let [(older, _), (newer, end)] = before_and_after(LONG);
    assert_eq!(opens_at(&mixed(&newer, &older, &["sled"]), end).len(), 1);
    assert!(!opens_at(&mixed(&newer, &older, &["journal"]), end).is_empty());
    assert!(!opens_at(&mixed(&newer, &Files::new(), &["journal"]), end).is_empty());
}

#[test]
fn both_copies_going_back_is_reported_as_a_loss() {
    let [(older, old_end), (newer, new_end)] = before_and_after(10);
    let folder = folder_of(&mixed(&older, &newer, &["head"]));
    for error in [
        Archive::open(&folder).err(),
        Session::<Orchard>::open(&folder).err(),
    ] {
        let Some(Error::Lost {
            acknowledged,
            found,
        }) = error
        else {
            panic!("{error:?}")
        };
        assert_eq!((acknowledged, found), (new_end.records, old_end.records));
    }
    assert_eq!(files(&folder)[Path::new("head")], newer[Path::new("head")]);
}

#[test]
fn another_saves_files_are_never_taken_for_this_ones() {
    let ours = files(&saves::folder(60));
    let other = tempfile::tempdir().unwrap();
    play(
        &mut Session::create(&other, sunstone_core::Seed(99), 5).unwrap(),
        30,
    );
    let theirs = files(&other);
    opens_at(
        &mixed(&ours, &theirs, &["sled"]),
        saves::in_memory(60).end(),
    );
    let confused = folder_of(&mixed(&ours, &theirs, &["head"]));
    assert!(Session::<Orchard>::open(&confused).is_err_and(|error| error.is_damage()));
}
