//! Logs that start at a base: trimmed ones, and synthetic ones.

use std::ops::ControlFlow;

use sunstone_engine::Tick;
use sunstone_store::{Archive, Arrival, Error, Inspection, SeekIndex, Session};
use tempfile::TempDir;

use crate::saves::{self, LONG, Orchard, files};
use crate::{by_the_book as book, upgrade};

fn trim(log: &Archive, tick: u64) -> Archive {
    let trimmed = log.replay::<Orchard>().unwrap().trim(Tick(tick)).unwrap();
    Archive::from_bundle(saves::bundle_bytes(&trimmed)).unwrap()
}

fn folder_of(log: &Archive) -> TempDir {
    let folder = TempDir::new().unwrap();
    log.replay::<Orchard>().unwrap().save_as(&folder).unwrap();
    folder
}

#[test]
fn a_trimmed_log_has_its_parents_head_and_draws_the_same_moments() {
    let whole = saves::in_memory(LONG);
    let end = whole.through().0;
    for from in [0, 100, 181, end / 2, end - 1, end] {
        let trimmed = trim(&trim(&whole, from / 2), from);
        let (ours, theirs) = (
            trimmed.replay::<Orchard>().unwrap(),
            whole.replay::<Orchard>().unwrap(),
        );
        let origin = trimmed.origin();
        assert_eq!(
            (origin.tick, origin.has_base, origin.is_synthetic),
            (Tick(from), true, false)
        );
        assert_eq!(
            (trimmed.end(), trimmed.last_shared(&whole).unwrap()),
            (whole.end(), whole.end())
        );
        for tick in [from, (from + end) / 2, end].map(Tick) {
            assert_eq!(ours.moment(tick).unwrap(), theirs.moment(tick).unwrap());
        }
        assert_eq!(ours.verify().unwrap(), None);
        assert!(
            from == 0
                || matches!(
                    ours.state_at(Tick(from - 1)),
                    Err(Error::BeforeTheStart { .. })
                )
        );
    }
    assert!(
        saves::bundle_bytes(&trim(&whole, end - 100)).len() * 20
            < saves::bundle_bytes(&whole).len()
    );
}

#[test]
fn another_reader_follows_the_chain_through_either_sort_of_base() {
    let whole = saves::in_memory(500);
    let state = whole
        .replay::<Orchard>()
        .unwrap()
        .state_at(Tick(900))
        .unwrap();
    let mut game = Session::from_state(state, Tick(900)).unwrap();
    game.bookmark("here").unwrap();
    saves::play(&mut game, 50);
    for log in [trim(&whole, 900), game.into_archive().unwrap()] {
        let records = book::segments(&saves::bundle_bytes(&log)).concat();
        let end = book::Mark::default().after(&mut &records[..]);
        assert_eq!(
            (end.records, &end.head),
            (log.end().records, log.end().head.as_bytes())
        );
    }
}

#[test]
fn a_save_made_of_one_plays_on_to_its_parents_heads_and_heals_any_one_file() {
    let save = folder_of(&trim(&saves::in_memory(2_000), 3_000));
    let mut game = Session::<Orchard>::open(&save).unwrap();
    saves::play(&mut game, LONG - 2_000);
    assert_eq!(
        game.close().unwrap().acknowledged,
        saves::in_memory(LONG).end()
    );
    let (whole, audit) = (files(&save), saves::audit(&save));
    assert_eq!((audit.findings, audit.origin.tick), (vec![], Tick(3_000)));

    let segments = saves::segment_starts(&whole)
        .into_iter()
        .map(saves::segment);
    for path in segments.chain(["sled", "head", "journal/tail"].map(str::to_owned)) {
        let damaged = saves::folder_of(&saves::without(&whole, &[&path, "backups"]));
        assert!(!saves::audit(&damaged).findings.is_empty(), "{path}");
        assert!(!saves::open_and_close(&damaged).is_empty(), "{path}");
        let healed = saves::audit(&damaged);
        assert_eq!((healed.findings, healed.end), (vec![], audit.end), "{path}");
    }
}

#[test]
fn a_synthetic_log_stays_marked_through_playing_on_forking_and_trimming() {
    let state = saves::in_memory(300)
        .replay::<Orchard>()
        .unwrap()
        .state_at(Tick(700))
        .unwrap();
    let save = folder_of(
        &Session::from_state(state, Tick(700))
            .unwrap()
            .into_archive()
            .unwrap(),
    );
    let mut game = Session::<Orchard>::open(&save).unwrap();
    assert_eq!(game.now(), Tick(700));
    saves::play(&mut game, 300);
    let log = game.into_archive().unwrap();
    assert!(saves::audit(&save).origin.is_synthetic);
    assert_eq!(log.replay::<Orchard>().unwrap().verify().unwrap(), None);
    assert!(
        trim(&log.until(Tick(1_500)).unwrap(), 1_200)
            .origin()
            .is_synthetic
    );
}

#[test]
fn a_base_is_upcast_for_ever() {
    let whole = saves::in_memory(2_000);
    let save = folder_of(&trim(&whole, 3_000));
    let upgraded = Session::<upgrade::Orchard>::open(&save)
        .unwrap()
        .into_archive()
        .unwrap();
    let replay = upgraded.replay::<upgrade::Orchard>().unwrap();
    let expected = whole
        .replay::<upgrade::Orchard>()
        .unwrap()
        .state_at(Tick(3_500))
        .unwrap();
    assert_eq!(
        (
            replay.state_at(Tick(3_500)).unwrap(),
            replay.verify().unwrap()
        ),
        (expected, None)
    );
    let audit = Inspection::open(&save)
        .unwrap()
        .audit::<upgrade::Orchard>(|_| {})
        .unwrap();
    assert_eq!((audit.findings, audit.end.schema), (vec![], 2));

    // A newer build's base, in a log that is still of the old schema.
    let by_the_newer = whole
        .replay::<upgrade::Orchard>()
        .unwrap()
        .trim(Tick(3_000))
        .unwrap();
    assert_eq!(
        by_the_newer
            .replay::<upgrade::Orchard>()
            .unwrap()
            .verify()
            .unwrap(),
        None
    );
    assert!(matches!(
        by_the_newer.replay::<Orchard>(),
        Err(Error::Version { .. })
    ));
}

#[test]
fn an_import_continues_a_save_from_a_trimmed_log_and_never_drops_the_history_before_a_base() {
    let (short, long) = (saves::in_memory(1_000), saves::in_memory(2_000));
    let import = |log: &Archive, into: &Archive| {
        let home = TempDir::new().unwrap();
        let save = home.path().join("save");
        into.replay::<Orchard>().unwrap().save_as(&save).unwrap();
        let import = log.replay::<Orchard>().unwrap().import(&save).unwrap();
        let audit = saves::audit(&import.save);
        assert_eq!(audit.findings, []);
        (import.arrival, audit.end, audit.origin.has_base)
    };
    let (early, late) = (trim(&long, 1_000), trim(&long, long.through().0));
    assert_eq!(
        import(&early, &short),
        (Arrival::FastForwarded, long.end(), false)
    );
    assert_eq!(
        import(&early, &long),
        (Arrival::AlreadyThere, long.end(), false)
    );
    assert_eq!(import(&late, &short), (Arrival::KeptBoth, long.end(), true));
    assert_eq!(
        import(&long, &early),
        (Arrival::KeptBoth, long.end(), false)
    );
}

#[test]
fn a_trimmed_copy_among_the_backups_does_not_pass_for_lost_records() {
    let save = saves::folder(LONG);
    let trimmed = trim(&Archive::open(&save).unwrap(), 20_000);
    let mut left = saves::without(&files(&save), &["sled", "backups", &saves::segment(0)]);
    left.insert(
        "backups/trimmed.sunlog".into(),
        saves::bundle_bytes(&trimmed),
    );
    let save = saves::folder_of(&left);
    let repaired = Inspection::open(&save).unwrap().repair::<Orchard>(|_| {});
    assert!(repaired.is_err_and(|it| it.is_damage()));
}

#[test]
fn a_reel_gives_the_moments_that_a_fold_gives_in_any_order() {
    let save = saves::folder(LONG);
    let whole = Archive::open(&save).unwrap();
    let mut reel = SeekIndex::<Orchard>::new(Archive::open(&save).unwrap(), |_, _| {
        ControlFlow::Continue(())
    })
    .unwrap();
    let (replay, mut dice) = (
        whole.replay::<Orchard>().unwrap(),
        saves::SEED.dice("seeks", &[]),
    );
    let steps: Vec<_> = replay.steps().map(Result::unwrap).collect();
    let starts = saves::segment_starts(&files(&save));
    let seams = steps
        .iter()
        .filter(|it| starts.contains(&it.seq))
        .flat_map(|it| it.step.tick.0.saturating_sub(2)..it.step.tick.0 + 2);
    for tick in seams
        .chain((0..30).map(|_| dice.below(whole.through().0 as u32).into()))
        .map(Tick)
    {
        let cursor = reel.at(tick).unwrap();
        assert_eq!(reel.moment(cursor).unwrap(), replay.moment(tick).unwrap());
    }
}
