//! Creating, resuming and reading saves.

use std::fs;

use sunstone_engine::Tick;
use sunstone_store::{Archive, Error, Session};
use tempfile::TempDir;

use crate::orchard::Orchard;
use crate::saves::{self, LONG, RIPEN_TICKS, SEED, files, play};

#[test]
fn the_head_depends_on_the_records_and_not_on_batches_or_sessions() {
    let (folder, mut game) = saves::open_folder();
    for turns in [1, 4000, 7, LONG - 4008] {
        play(&mut game, turns);
        drop(game);
        game = Session::open(&folder).unwrap();
        assert_eq!(game.status().notices, []);
    }
    let (played, recorded) = (game.into_archive().unwrap(), saves::in_memory(LONG));
    assert_eq!(
        (played.end(), played.through()),
        (recorded.end(), recorded.through())
    );
    assert_ne!(played.end().head, saves::in_memory(LONG - 1).end().head);
    let segments = files(&folder)
        .into_keys()
        .filter(|path| path.extension().is_some_and(|e| e == "segment"));
    assert_eq!(segments.count(), 4);
}

#[test]
fn a_game_resumes_with_its_state_its_clock_and_its_recent_events() {
    let (folder, mut game) = saves::open_folder();
    play(&mut game, 500);
    game.advance_to(game.now().after(150u32)).unwrap();
    let before = (
        game.view().state.clone(),
        game.now(),
        game.end(),
        game.recent().to_vec(),
    );
    game.close().unwrap();
    let game = Session::<Orchard>::open(&folder).unwrap();
    assert_eq!(
        (
            game.view().state.clone(),
            game.now(),
            game.end(),
            game.recent().to_vec()
        ),
        before
    );
    assert!(!game.recent().is_empty());
}

#[test]
fn seeking_by_snapshots_gives_what_folding_from_the_start_gives() {
    let folder = saves::folder(LONG);
    let (with_snapshots, without) = (Archive::open(&folder).unwrap(), saves::in_memory(LONG));
    let (seeking, folding) = (
        with_snapshots.replay::<Orchard>().unwrap(),
        without.replay().unwrap(),
    );
    let end = without.through();
    for tick in (0..=20).map(|part| Tick(end.0 * part / 20)) {
        assert_eq!(seeking.moment(tick).unwrap(), folding.moment(tick).unwrap());
    }
    assert_eq!(
        seeking.resume_by(end).1.count(),
        0,
        "nothing is left to fold at the end"
    );
    assert!(seeking.resume_by(Tick(end.0 * 3 / 4)).1.count() < folding.steps().count() * 2 / 3);
    assert!(matches!(
        seeking.state_at(end.after(1u32)),
        Err(Error::PastTheEnd { .. })
    ));
}

#[test]
fn the_writer_commits_by_itself_and_a_pause_adds_no_bytes() {
    let (folder, mut game) = saves::open_folder();
    play(&mut game, 5);
    let is_saved = (0..6000).any(|_| {
        std::thread::sleep(std::time::Duration::from_millis(10));
        (game.status().acknowledged, game.status().through) == (game.end(), game.now())
    });
    assert!(is_saved);
    let before = files(&folder);
    for _ in 0..100 {
        game.advance_to(game.now()).unwrap();
        game.flush().unwrap();
    }
    assert!(files(&folder) == before);
}

#[test]
fn any_number_of_inputs_in_one_tick_reloads_equal() {
    let (folder, mut game) = saves::open_folder();
    for input in 0..20_000 {
        game.send(input as u8).unwrap();
    }
    let state = game.view().state.clone();
    assert_eq!(
        game.into_archive()
            .unwrap()
            .replay::<Orchard>()
            .unwrap()
            .verify()
            .unwrap(),
        None
    );
    assert_eq!(
        *Session::<Orchard>::open(&folder).unwrap().view().state,
        state
    );
}

#[test]
fn a_save_in_use_can_be_read_and_followed_but_not_played_twice() {
    let (folder, mut game) = saves::open_folder();
    play(&mut game, 50);
    game.flush().unwrap();
    assert!(matches!(
        Session::<Orchard>::open(&folder),
        Err(Error::InUse(_))
    ));
    let early = Archive::open(&folder).unwrap();
    assert_eq!((early.is_in_use(), early.end()), (true, game.end()));

    play(&mut game, LONG);
    game.flush().unwrap();
    // Segments have been sealed since, and the early reader still sees the log as it found it.
    assert_eq!(early.replay::<Orchard>().unwrap().verify().unwrap(), None);
    let later = Archive::open(&folder).unwrap();
    let replay = later.replay::<Orchard>().unwrap();
    let mut next = early.end().records;
    for entry in replay.steps_after(early.end()).map(Result::unwrap) {
        assert_eq!(std::mem::replace(&mut next, entry.end.records), entry.seq);
    }
    assert_eq!((next, replay.verify().unwrap()), (game.end().records, None));
}

#[test]
fn a_reader_that_took_the_tail_just_before_a_seal_can_follow_from_within_it() {
    let (folder, mut game) = saves::open_folder();
    play(&mut game, 50);
    game.flush().unwrap();
    let within = game.end();
    play(&mut game, 50);
    game.flush().unwrap();
    let before = saves::files(&folder);
    play(&mut game, LONG);
    drop(game);
    // What it sees: the head and the tail from before the seal, and the segments from after it.
    let seen = saves::mixed(&saves::files(&folder), &before, &["head", "journal/tail"]);
    let seen = saves::folder_of(&saves::without(&seen, &["sled"]));
    let lock = fs::File::open(seen.path().join("lock")).unwrap();
    lock.lock().unwrap();

    let archive = Archive::open(&seen).unwrap();
    let replay = archive.replay::<Orchard>().unwrap();
    let last = replay.steps_after(within).map(Result::unwrap).last();
    assert!(archive.is_in_use() && archive.end().records > u64::from(LONG));
    assert_eq!(last.unwrap().end, archive.end());
}

#[test]
fn a_subscriber_gets_each_step_once_and_only_when_it_is_safe() {
    let (folder, mut game) = saves::open_folder();
    play(&mut game, 5);
    let (start, steps) = (game.end(), game.subscribe());
    let obstacle = folder.path().join("journal/draft.unfinished");
    fs::create_dir(&obstacle).unwrap();
    play(&mut game, LONG);
    assert!(game.flush().is_err());
    let mut heard: Vec<_> = steps.try_iter().collect();
    let safe = game.status().acknowledged.records;
    assert!(safe < game.end().records && heard.iter().all(|entry| entry.end.records <= safe));

    fs::remove_dir(&obstacle).unwrap();
    let archive = game.into_archive().unwrap();
    heard.extend(steps);
    let replay = archive.replay::<Orchard>().unwrap();
    assert!(replay.steps_after(start).map(Result::unwrap).eq(heard));

    let mut game = Session::<Orchard>::in_memory(SEED, RIPEN_TICKS).unwrap();
    let steps = game.subscribe();
    let played = game.send(3).unwrap();
    assert!(steps.try_iter().map(|entry| entry.step).eq(played));
}

#[test]
fn a_folder_may_have_any_name() {
    let shelf = TempDir::new().unwrap();
    let long = "n".repeat(230);
    let mut names = vec!["Zoë's 鉱山 ⛏", "a.sunlog.x", "-rf", "x.unfinished.y", &long];
    if cfg!(unix) {
        names.extend(["a\\b:c*?", "new\nline", "\u{1b}[31m", " ", "..."]);
    }
    let log = saves::in_memory(20);
    for name in &names {
        let save = shelf.path().join(name);
        log.replay::<Orchard>().unwrap().import(&save).unwrap();
        assert_eq!(Session::<Orchard>::open(&save).unwrap().end(), log.end());
        assert_eq!(saves::audit(&save).findings, []);
    }
    assert_eq!(fs::read_dir(&shelf).unwrap().count(), names.len());
}

#[test]
fn reading_changes_no_byte() {
    let folder = saves::folder(LONG);
    let before = files(&folder);
    let archive = Archive::open(&folder).unwrap();
    assert_eq!(archive.replay::<Orchard>().unwrap().verify().unwrap(), None);
    assert_eq!(
        Archive::from_bundle(saves::bundle_bytes(&archive))
            .unwrap()
            .end(),
        archive.end()
    );
    drop(archive);
    assert!(files(&folder) == before);
}

#[test]
fn a_change_of_tuning_is_a_record_and_the_log_verifies_across_it() {
    let (folder, mut game) = saves::open_folder();
    play(&mut game, 30);
    let (changed_at, records) = (game.now(), game.end().records);
    game.retune(RIPEN_TICKS).unwrap();
    assert_eq!(game.end().records, records);
    game.retune(7).unwrap();
    play(&mut game, 30);
    drop(game);
    assert_eq!(
        **Session::<Orchard>::open(&folder)
            .unwrap()
            .view()
            .state
            .tuning(),
        7
    );
    let archive = Archive::open(&folder).unwrap();
    let replay = archive.replay::<Orchard>().unwrap();
    assert_eq!(
        **replay.state_at(Tick(changed_at.0 - 1)).unwrap().tuning(),
        RIPEN_TICKS
    );
    assert_eq!(replay.verify().unwrap(), None);
}

#[test]
fn what_is_not_ours_is_refused_and_left_as_it_was() {
    let (save, stranger) = (saves::folder(30), TempDir::new().unwrap());
    let letter = stranger.path().join("letter.txt");
    fs::write(&letter, "Dear miner").unwrap();
    fs::create_dir(stranger.path().join("journal")).unwrap();
    fs::write(stranger.path().join("journal/monday.txt"), "Rain").unwrap();
    let before = (files(&save), files(&stranger));
    let play_in = |path: &std::path::Path| {
        Session::<Orchard>::open_or_create(path, SEED, 1)
            .err()
            .unwrap()
    };

    assert!(matches!(
        Session::<crate::limits::Bulk>::open(&save),
        Err(Error::WrongGame { .. })
    ));
    assert!(matches!(
        Session::<Orchard>::create(&save, SEED, 1),
        Err(Error::AlreadyExists(_))
    ));
    assert!(matches!(play_in(stranger.path()), Error::NotASave(_)));
    assert!(matches!(play_in(&letter), Error::NotASave(_)));
    assert!(matches!(Archive::open(&letter), Err(Error::NotASave(_))));
    assert!(matches!(
        Archive::open(&save).unwrap().export(&letter),
        Err(Error::AlreadyExists(_))
    ));
    assert!(matches!(
        Session::<Orchard>::open(stranger.path().join("none")),
        Err(Error::NotFound(_))
    ));
    assert!((files(&save), files(&stranger)) == before);
}

#[test]
fn a_creation_that_was_cut_short_is_simply_begun_again() {
    let leftovers = [("lock", ""), ("journal/draft.unfinished", "SUN")];
    let folder = saves::folder_of(
        &leftovers
            .map(|(path, text)| (path.into(), text.into()))
            .into(),
    );
    assert_eq!(
        Session::<Orchard>::open_or_create(&folder, SEED, 1)
            .unwrap()
            .end()
            .records,
        1
    );
}

#[test]
fn a_failed_commit_is_reported_and_nothing_is_lost_when_it_is_tried_again() {
    let (folder, mut game) = saves::open_folder();
    // A folder where the next segment is to be written makes sealing fail.
    let obstacle = folder.path().join("journal/draft.unfinished");
    fs::create_dir(&obstacle).unwrap();
    play(&mut game, LONG);
    assert!(matches!(game.flush(), Err(Error::Io { .. })));
    assert!(game.status().failure.is_some() && game.status().acknowledged != game.end());

    fs::remove_dir(&obstacle).unwrap();
    game.flush().unwrap();
    assert_eq!(
        (game.status().failure, game.status().acknowledged),
        (None, saves::in_memory(LONG).end())
    );
    assert_eq!(
        game.into_archive()
            .unwrap()
            .replay::<Orchard>()
            .unwrap()
            .verify()
            .unwrap(),
        None
    );
}
