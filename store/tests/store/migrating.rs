//! Old saves in a new build, and new saves in an old one.

use sunstone_engine::{Cause, Edition, Emitter, Game, Masks, Misfit, Part, Stored, Tick};
use sunstone_store::{Archive, Error, Inspection, Notice, Recording, Session, migrate};
use tempfile::TempDir;

use crate::orchard::Orchard as First;
use crate::saves::{self, LONG, SEED, files};
use crate::upgrade::Orchard as Second;

fn is_sound<G: Game>(save: impl AsRef<std::path::Path>) -> bool {
    let audit = Inspection::open(&save).unwrap().audit::<G>(|_| {}).unwrap();
    let difference = Archive::open(&save)
        .unwrap()
        .replay::<G>()
        .unwrap()
        .verify();
    audit.findings.is_empty() && difference.unwrap().is_none()
}

#[test]
fn a_dry_run_gives_the_receipt_of_the_real_thing_and_a_second_run_does_nothing() {
    let save = saves::folder(LONG);
    let (before, old) = (files(&save), Archive::open(&save).unwrap());
    let mut planned = old.replay::<Second>().unwrap().plan_migration().unwrap();
    assert!(is_sound::<Second>(&save) && files(&save) == before);

    let receipt = migrate::<Second>(&save).unwrap();
    planned.backup.clone_from(&receipt.backup);
    assert_eq!(receipt, planned);
    assert_eq!(
        (receipt.from, receipt.stored_agrees),
        (old.end(), Some(true))
    );
    assert_eq!((receipt.to.schema, receipt.to.rules), (2, 2));
    let apples = old
        .replay::<First>()
        .unwrap()
        .state_at(old.through())
        .unwrap()
        .live()
        .1;
    for (state, barrels) in [(&receipt.before, 0), (&receipt.after, 1)] {
        let expected = [
            ("apples".to_owned(), apples),
            ("barrels".to_owned(), barrels),
        ];
        assert_eq!(Second::holdings(state), expected.into());
    }
    assert_eq!(
        Archive::open(receipt.backup.unwrap()).unwrap().end(),
        old.end()
    );

    let (after, new) = (files(&save), Archive::open(&save).unwrap());
    assert_eq!(
        (new.last_shared(&old).unwrap(), new.end()),
        (old.end(), receipt.to)
    );
    let audit = Inspection::open(&save)
        .unwrap()
        .audit::<Second>(|_| {})
        .unwrap();
    assert_eq!((audit.findings, audit.snapshots), (vec![], 5));
    let again = migrate::<Second>(&save).unwrap();
    assert_eq!(
        (again.from, again.to, again.backup),
        (receipt.to, receipt.to, None)
    );
    assert!(files(&save) == after);
}

#[test]
fn the_game_migrates_on_opening_plays_on_and_verifies_across_the_upgrade() {
    let save = saves::folder(LONG);
    let mut game = Session::<Second>::open(&save).unwrap();
    assert!(matches!(game.status().notices[..], [Notice::Migrated(_)]));
    for turn in 0..9_000 {
        game.send((turn % 23) as u8).unwrap();
        game.advance_to(game.now().after(5u32)).unwrap();
    }
    assert!(Second::holdings(game.view().state)["barrels"] > 100);
    drop(game);
    assert!(is_sound::<Second>(&save));
    assert_eq!(
        Session::<Second>::open(&save)
            .unwrap()
            .close()
            .unwrap()
            .notices,
        []
    );

    // A fork from before the upgrade is a save of the first release again.
    let (past, branch) = (
        Archive::open(&save).unwrap().until(Tick(500)).unwrap(),
        TempDir::new().unwrap(),
    );
    past.replay::<Second>().unwrap().save_as(&branch).unwrap();
    assert!(saves::open_and_close(&branch).is_empty() && is_sound::<First>(&branch));
}

#[test]
fn a_bundle_is_migrated_in_place_with_its_backup_beside_it() {
    let (folder, old) = (TempDir::new().unwrap(), saves::in_memory(LONG));
    let path = folder.path().join("old.sunlog");
    old.export(&path).unwrap();
    let receipt = migrate::<Second>(&path).unwrap();
    assert_eq!(
        (Archive::open(&path).unwrap().end(), receipt.stored_agrees),
        (receipt.to, None)
    );
    assert!(std::fs::read(receipt.backup.unwrap()).unwrap() == saves::bundle_bytes(&old));
    assert!(is_sound::<Second>(&path) && files(&folder).len() == 2);
}

#[test]
fn a_save_that_ends_between_two_timers_of_a_tick_migrates_and_verifies() {
    let mut game = Session::<First>::in_memory(SEED, 10).unwrap();
    let mut steps = [game.send(1).unwrap(), game.send(2).unwrap()].concat();
    steps.extend(game.advance_to(Tick(10)).unwrap());
    assert!(matches!(steps.pop().unwrap().cause, Cause::Timer(2)));
    let mut cut = Recording::new::<First>(SEED, &Edition::new(1, 10)).unwrap();
    steps.iter().for_each(|step| cut.push(step).unwrap());
    let save = TempDir::new().unwrap();
    cut.finish(Tick(10))
        .unwrap()
        .replay::<First>()
        .unwrap()
        .save_as(&save)
        .unwrap();
    let game = Session::<Second>::open(&save).unwrap();
    assert_eq!(game.view().state.masks().iter().count(), 0);
    drop(game);
    assert!(is_sound::<Second>(&save));
}

/// A counter in its releases. Each schema stores tenths of the unit before; the fourth forgets to
/// say so of its state, and the fifth of anything.
#[derive(Debug, Clone, PartialEq)]
struct Counter<const SCHEMA: u32, const RULES: u32 = 1>;

impl<const SCHEMA: u32, const RULES: u32> Game for Counter<SCHEMA, RULES> {
    const NAME: &'static str = "counter";
    const SCHEMA: u32 = SCHEMA;
    const RULES: u32 = RULES;
    type Tuning = ();
    type Input = ();
    type Refusal = ();
    type Timer = ();
    type Event = u64;
    type Live = u64;
    type Flags = ();
    type Place = ();
    type Mask = ();
    type Cache = ();

    fn start((): &()) -> u64 {
        0
    }

    fn on_input(game: &mut Emitter<'_, Self>, (): &()) -> Result<(), ()> {
        game.emit(10u64.pow(SCHEMA - 1));
        Ok(())
    }

    fn apply(count: &mut u64, _: &mut Masks<Self>, _: Tick, more: &u64) -> Result<(), Misfit> {
        *count += more;
        Ok(())
    }

    fn upcast(old: &mut Stored) -> Result<(), Misfit> {
        match (old.schema(), old.part()) {
            (1..=3, Part::Event) | (1..=2, Part::Live) => old.convert(|count: u64| count * 10),
            (1..=3, _) => Ok(()),
            _ => Err(Misfit::new("no upcaster")),
        }
    }
}

fn count_once<G: Game<Tuning = (), Input = (), Live = u64>>(save: &TempDir) -> u64 {
    let mut game = Session::<G>::open_or_create(save, SEED, ()).unwrap();
    game.send(()).unwrap();
    *game.view().state.live()
}

#[test]
fn each_record_is_upcast_from_the_schema_that_it_was_written_in() {
    let save = TempDir::new().unwrap();
    assert_eq!(count_once::<Counter<1>>(&save), 1);
    assert_eq!(count_once::<Counter<2>>(&save), 20);
    assert_eq!(count_once::<Counter<3>>(&save), 300);
    assert_eq!(count_once::<Counter<3, 2>>(&save), 400);
    assert!(is_sound::<Counter<3, 2>>(&save));
    assert_eq!(
        files(&save)
            .keys()
            .filter(|it| it.starts_with("backups"))
            .count(),
        3
    );
}

#[test]
fn upcasters_that_disagree_show_in_the_receipt_and_one_that_fails_changes_nothing() {
    let save = TempDir::new().unwrap();
    count_once::<Counter<3>>(&save);
    let before = files(&save);
    let error = migrate::<Counter<5>>(&save).unwrap_err();
    assert!(error.to_string().contains("no upcaster") && files(&save) == before);
    let receipt = migrate::<Counter<4>>(&save).unwrap();
    let counts = (*receipt.before.live(), *receipt.after.live());
    assert_eq!((receipt.stored_agrees, counts), (Some(false), (100, 1000)));
}

#[test]
fn a_save_from_a_newer_build_is_refused_untouched() {
    fn check<New: Game<Tuning = (), Input = (), Live = u64>>(newer: &str, missing: &[&str]) {
        let save = TempDir::new().unwrap();
        count_once::<Counter<1>>(&save);
        count_once::<New>(&save);
        let before = saves::without(&files(&save), missing);
        let save = saves::folder_of(&before);
        for error in [
            Session::<Counter<1>>::open(&save).err(),
            migrate::<Counter<1>>(&save).err(),
            Inspection::open(&save)
                .unwrap()
                .audit::<Counter<1>>(|_| {})
                .err(),
        ] {
            assert!(matches!(error, Some(Error::Version { what, found: 2, .. }) if what == newer));
        }
        assert!(files(&save) == before);
    }
    for missing in [&[][..], &["head"], &["journal"]] {
        check::<Counter<2>>("schema", missing);
        check::<Counter<1, 2>>("rules", missing);
    }
}
