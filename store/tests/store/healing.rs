//! Opening after a crash or damage: either copy heals the other, and a loss is never silent.

use std::path::Path;

use sunstone_store::{Archive, Error, Mark, Notice, Session};

use crate::orchard::Orchard;
use crate::saves::{self, Files, LONG, files, folder_of, mixed, play};

const TAIL: &str = "journal/tail";

/// Checks that a reader and a player both find `end`, and that after some play it audits clean.
/// Gives what the player was told.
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
    assert_eq!(game.end(), end);
    play(&mut game, 3);
    let later = game.end();
    let told = game.close().unwrap().notices;
    assert_eq!(verified_end(), later);
    assert_eq!(saves::open_and_close(&folder), []);
    assert_eq!(saves::audit(&folder).findings, []);
    told.iter().map(ToString::to_string).collect()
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

/// A save as a kill leaves it, after so many commits of a turn each.
fn killed(commits: u32) -> (Files, Mark) {
    let folder = saves::folder(40);
    let mut game = Session::<Orchard>::open(&folder).unwrap();
    for _ in 0..commits {
        play(&mut game, 1);
        game.flush().unwrap();
    }
    (saves::files(&folder), game.end())
}

#[test]
fn damage_to_any_one_file_loses_nothing() {
    let whole = files(&saves::folder(LONG));
    assert!(whole.len() >= 9, "{:?}", whole.keys());
    damage_each_file(&whole, saves::in_memory(LONG).end());
}

#[test]
fn nor_after_a_kill_when_the_head_has_the_second_copy() {
    for commits in [5, 50] {
        let (whole, end) = killed(commits);
        assert_eq!(saves::audit(folder_of(&whole)).findings, []);
        assert_eq!(opens_at(&whole, end), [""; 0]);
        damage_each_file(&whole, end);
    }
}

#[test]
fn losing_the_head_and_the_tail_is_told_as_a_possible_loss_only_after_a_kill() {
    let is_told = |files: &Files| {
        let folder = folder_of(&saves::without(files, &["head", TAIL]));
        let in_audit = saves::audit(&folder)
            .findings
            .iter()
            .any(|it| it.problem.contains("may be gone"));
        let told = saves::open_and_close(&folder);
        (
            in_audit,
            told.iter()
                .any(|it| matches!(it, Notice::Damaged(words) if words.contains("may be gone"))),
        )
    };
    let (left_open, _) = killed(5);
    assert_eq!(is_told(&left_open), (true, true));
    let reopened = folder_of(&left_open);
    saves::open_and_close(&reopened);
    assert_eq!(is_told(&files(&reopened)), (false, false));
    assert_eq!(is_told(&files(&saves::folder(40))), (false, false));
}

fn damage_each_file(whole: &Files, end: Mark) {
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
    let short = mixed(&older, &newer, &["head"]);
    let folder = folder_of(&short);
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
    assert!(
        files(&folder) == short,
        "a save that is refused is left as it was"
    );
}

#[test]
fn another_saves_files_are_never_taken_for_this_ones() {
    let ours = files(&saves::folder(60));
    let other = tempfile::tempdir().unwrap();
    play(
        &mut Session::create(&other, sunstone_engine::Seed(99), 5).unwrap(),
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

#[test]
fn nor_are_those_of_another_history_with_the_same_seed() {
    let ours = files(&saves::folder(60));
    let (other, mut game) = saves::open_folder();
    game.send(200).unwrap();
    play(&mut game, LONG);
    drop(game);
    assert_eq!(
        opens_at(
            &mixed(&ours, &files(&other), &["sled"]),
            saves::in_memory(60).end()
        )
        .len(),
        1
    );
}

#[test]
fn a_log_with_nothing_left_to_say_where_it_ended_is_damage_and_not_an_older_game() {
    let whole = files(&saves::folder(60));
    for lost in [&["sled", "head"][..], &["sled", "head", TAIL]] {
        let left = saves::without(&whole, lost);
        let folder = folder_of(&left);
        let opened = Session::<Orchard>::open_or_create(&folder, saves::SEED, 1);
        assert!(opened.is_err_and(|error| error.is_damage()));
        assert!(Archive::open(&folder).is_err_and(|error| error.is_damage()));
        assert!(!saves::audit(&folder).findings.is_empty() && files(&folder) == left);
    }
}

#[test]
fn any_one_file_of_another_game_or_branch_in_the_journal_is_healed() {
    let (ours, end) = (files(&saves::folder(LONG)), saves::in_memory(LONG).end());
    for (seed, plot) in [(sunstone_engine::Seed(99), 0), (saves::SEED, 200)] {
        let other = tempfile::tempdir().unwrap();
        let mut game = Session::<Orchard>::create(&other, seed, saves::RIPEN_TICKS).unwrap();
        play(&mut game, LONG - 300);
        game.send(plot).unwrap();
        play(&mut game, 4_000);
        drop(game);
        let theirs = files(&other);
        let starts = saves::segment_starts(&theirs);
        let segments = [0, 1, starts[starts.len() - 1]].map(saves::segment);
        for file in segments.iter().map(String::as_str).chain([TAIL]) {
            let confused = mixed(&ours, &theirs, &[file]);
            assert!(
                confused == ours || !opens_at(&confused, end).is_empty(),
                "{file}"
            );
        }
    }
}

#[test]
fn a_head_that_was_put_back_does_not_hide_damage_past_it() {
    let [(older, _), (newer, end)] = before_and_after(LONG);
    let behind = saves::without(&mixed(&newer, &older, &["head", TAIL]), &["backups"]);
    let findings = saves::audit(folder_of(&behind)).findings;
    assert_eq!(
        findings.first().unwrap().problem,
        "it is older than the log"
    );
    assert!(!opens_at(&behind, end).is_empty());
}

#[test]
fn a_file_that_cannot_be_read_is_damaged_like_any_other() {
    let (whole, end) = (files(&saves::folder(LONG)), saves::in_memory(LONG).end());
    for path in whole.keys().filter(|path| !path.ends_with("lock")) {
        let mut damaged = whole.clone();
        damaged.remove(path);
        damaged.insert(path.join("in the way"), Vec::new());
        assert!(
            !saves::audit(folder_of(&damaged)).findings.is_empty(),
            "{path:?}"
        );
        assert!(!opens_at(&damaged, end).is_empty(), "{path:?}");
    }
}

#[cfg(unix)]
#[test]
fn files_that_are_put_back_under_a_running_game_cost_nothing() {
    let [(older, _), (newer, _)] = before_and_after(LONG / 2);
    let folder = folder_of(&newer);
    let mut game = Session::<Orchard>::open(&folder).unwrap();
    play(&mut game, 10);
    game.flush().unwrap();
    let aside = tempfile::tempdir().unwrap();
    let older = folder_of(&older);
    for name in ["head", "journal", "sled"] {
        std::fs::rename(folder.path().join(name), aside.path().join(name)).unwrap();
        std::fs::rename(older.path().join(name), folder.path().join(name)).unwrap();
    }
    play(&mut game, 10);
    // Whichever commit finds it out fails, and the next puts it right.
    _ = game.flush();
    let end = game.end();
    assert_eq!(game.close().unwrap().acknowledged, end);
    let audit = saves::audit(&folder);
    assert_eq!((audit.findings, audit.end), (vec![], end));
}

#[test]
fn an_old_segment_that_is_gone_is_put_back() {
    let whole = files(&saves::folder(LONG));
    let name = "journal/000000000001.segment";
    let folder = folder_of(&mixed(&whole, &Files::new(), &[name]));
    assert_eq!(saves::open_and_close(&folder).len(), 1);
    assert!(files(&folder)[Path::new(name)] == whole[Path::new(name)]);
}

#[test]
fn a_kill_at_each_stage_of_sealing_leaves_a_whole_save() {
    // Sealing comes just before the step after the one that fills the segment. A folder in the way
    // stops it there, with the full tail committed.
    let (folder, mut game) = saves::open_folder();
    let obstacle = folder.path().join("journal/draft.unfinished");
    std::fs::create_dir(&obstacle).unwrap();
    play(&mut game, LONG / 2);
    assert!(game.close().is_err());
    let (unsealed, end) = (files(&folder), Archive::open(&folder).unwrap().end());

    let with_segment = mixed(
        &unsealed,
        &files(&saves::folder(LONG)),
        &["journal/000000000001.segment"],
    );
    assert_eq!(opens_at(&unsealed, end), [""; 0]);
    assert_eq!(opens_at(&with_segment, end), [""; 0]);
    let caught_up = folder_of(&with_segment);
    drop(Session::<Orchard>::open(&caught_up).unwrap());
    assert_eq!(
        opens_at(&mixed(&with_segment, &files(&caught_up), &["sled"]), end),
        [""; 0]
    );
}
