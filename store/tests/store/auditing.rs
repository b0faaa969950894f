//! An audit names each kind of trouble with its place, and a repair gets back all that is left.

use std::ops::Range;

use sunstone_engine::{Edition, Emitter, Game, Masks, Misfit, Tick, View};
use sunstone_store::{
    Archive, FindingKind as Kind, Inspection, Notice, Recording, Recovery, Remedy, Session,
};
use tempfile::TempDir;

use crate::orchard::Orchard;
use crate::saves::{self, LONG, SEED, files, flipped, folder_of, segment, without};

type Brief = (Kind, String, Range<u64>, Remedy);

fn found(save: impl AsRef<std::path::Path>) -> Vec<Brief> {
    let findings = saves::audit(save).findings.into_iter();
    findings
        .map(|it| (it.kind, it.file, it.records, it.remedy))
        .collect()
}

fn repair(save: impl AsRef<std::path::Path>) -> Recovery {
    let recovery = Inspection::open(&save)
        .unwrap()
        .repair::<Orchard>(|_| {})
        .unwrap();
    let (new, replay) = (
        TempDir::new().unwrap(),
        recovery.archive.replay::<Orchard>().unwrap(),
    );
    replay.save_as(&new).unwrap();
    assert_eq!((found(&new), replay.verify().unwrap()), (vec![], None));
    recovery
}

/// A long save, the records of its second full segment, and its count of records. It has no backups,
/// and no old commits lie about in sled's free space.
fn long_save() -> (saves::Files, Range<u64>, u64) {
    let (save, log) = (TempDir::new().unwrap(), saves::in_memory(LONG));
    log.replay::<Orchard>().unwrap().save_as(&save).unwrap();
    let whole = files(&save);
    let starts = saves::segment_starts(&whole);
    (
        whole,
        starts[2]..starts[3],
        saves::in_memory(LONG).end().records,
    )
}

#[test]
fn a_whole_save_has_no_findings_and_every_stored_state_is_compared() {
    let audit = saves::audit(saves::folder(LONG));
    assert_eq!(
        (audit.findings, audit.end),
        (vec![], saves::in_memory(LONG).end())
    );
    assert_eq!((audit.snapshots, audit.backups > 0), (5, true));
}

#[test]
fn every_byte_of_the_journal_the_head_and_a_bundle_counts() {
    let folder = saves::folder(24);
    Archive::open(&folder)
        .unwrap()
        .export(folder.path().join("all.sunlog"))
        .unwrap();
    let whole = files(&folder);
    for (file, stride) in [
        (&*segment(0), 1),
        ("journal/tail", 3),
        ("head", 61),
        ("all.sunlog", 1),
    ] {
        let (path, bytes) = (folder.path().join(file), &whole[std::path::Path::new(file)]);
        let save = if file == "all.sunlog" {
            &path
        } else {
            folder.path()
        };
        for offset in (0..bytes.len()).step_by(stride) {
            std::fs::write(
                &path,
                &flipped(&whole, file, offset)[std::path::Path::new(file)],
            )
            .unwrap();
            let found = found(save);
            assert!(
                found.len() == 1 && found[0].1 == file,
                "byte {offset} of {file}: {found:?}"
            );
        }
        std::fs::write(&path, bytes).unwrap();
    }
}

#[test]
fn deep_damage_in_either_copy_is_placed_repaired_and_healed_by_playing() {
    let (whole, records, count) = long_save();
    let in_journal = folder_of(&flipped(&whole, &segment(records.start), 900));
    let in_sled = folder_of(&whole);
    saves::edit_sled(&in_sled, &saves::log_key(records.start), |chunk| {
        chunk[0] ^= 1
    });
    for (save, kind, file) in [
        (in_journal, Kind::Journal, segment(records.start)),
        (in_sled, Kind::Database, "sled".to_owned()),
    ] {
        let before = files(&save);
        assert_eq!(found(&save), [(kind, file, records.clone(), Remedy::Play)]);
        let log = saves::in_memory(LONG);
        let mut steps = log.replay::<Orchard>().unwrap().steps().map(Result::unwrap);
        let mut tick_at = |count| steps.find(|it| it.end.records == count).unwrap().end.tick;
        let ticks = tick_at(records.start)..=tick_at(records.end);
        assert_eq!(saves::audit(&save).findings[0].ticks, ticks);

        let recovery = repair(&save);
        assert_eq!(recovery.verified, [0..records.start, records.end..count]);
        assert_eq!(
            (recovery.healed, recovery.lost),
            (vec![records.clone()], vec![])
        );
        assert_eq!(
            (recovery.archive.end(), recovery.archive.through()),
            (log.end(), log.through())
        );
        assert!(files(&save) == before);

        assert!(matches!(
            saves::open_and_close(&save)[..],
            [Notice::Healed(_)]
        ));
        assert_eq!(found(&save), []);
        assert!(files(&save).keys().any(|path| path.starts_with("damaged")));
    }
}

#[test]
fn a_damaged_snapshot_is_found_and_made_again() {
    let mut damaged = long_save().0;
    let snapshots = damaged
        .iter_mut()
        .filter(|it| it.0.starts_with("snapshots"));
    snapshots.for_each(|(_, bytes)| bytes[70] ^= 1);
    let save = folder_of(&damaged);
    let kinds: Vec<_> = found(&save).into_iter().map(|it| (it.0, it.3)).collect();
    assert_eq!(kinds, [(Kind::Snapshot, Remedy::Play); 3]);
    assert_eq!(
        (saves::open_and_close(&save).len(), found(&save)),
        (1, vec![])
    );
}

#[test]
fn damage_to_the_same_records_in_both_copies_is_told_exactly_and_the_game_goes_on() {
    let (whole, _, count) = long_save();
    let hole = 1..saves::segment_starts(&whole)[2];
    let save = folder_of(&flipped(&whole, &segment(1), 900));
    saves::edit_sled(&save, &saves::log_key(1), |chunk| chunk[0] ^= 1);
    assert_eq!(
        found(&save),
        [(Kind::LostRecords, segment(1), hole, Remedy::RepairWithLoss)]
    );
    let recovery = repair(&save);
    assert_eq!(
        (recovery.archive.end().records, recovery.lost.len()),
        (1, 1)
    );
    assert_eq!(recovery.lost[0], 1..count);
    assert_eq!(recovery.was_through, Some(saves::in_memory(LONG).through()));

    // Opening does not read the history, so the progress is still there, and the player is told.
    let game = Session::<Orchard>::open(&save).unwrap();
    assert_eq!(game.end().records, count);
    assert!(matches!(
        game.close().unwrap().notices[..],
        [Notice::Damaged(_)]
    ));
}

#[test]
fn what_both_copies_have_lost_is_taken_from_a_backup() {
    let whole = files(&saves::folder(LONG));
    let save = folder_of(&without(&flipped(&whole, &segment(1), 900), &["sled"]));
    let from_backup = found(&save).into_iter().find(|it| it.0 == Kind::Journal);
    assert_eq!(from_backup.unwrap().3, Remedy::Repair);
    assert_eq!(repair(&save).archive.end(), saves::in_memory(LONG).end());
    assert_eq!(
        (saves::open_and_close(&save).len(), found(&save)),
        (2, vec![])
    );
}

#[test]
fn a_repair_takes_each_commit_from_whichever_copy_has_it() {
    let folder = saves::folder(60);
    let end = Archive::open(&folder).unwrap().end();
    // The tail is bad from its first commit on, and sled has only that one.
    let save = folder_of(&flipped(&files(&folder), "journal/tail", 100));
    let first = std::cell::Cell::new(2);
    saves::edit_sled(&save, b"l", |chunk| {
        chunk[0] ^= u8::from(first.replace(first.get().max(1) - 1) == 0);
    });
    assert!(Session::<Orchard>::open(&save).is_err_and(|error| error.is_damage()));
    assert_eq!(repair(&save).archive.end(), end);
}

#[test]
fn a_bundle_is_recovered_up_to_its_damage() {
    let (folder, log) = (TempDir::new().unwrap(), saves::in_memory(LONG));
    let (path, whole) = (folder.path().join("a.sunlog"), saves::bundle_bytes(&log));
    std::fs::write(&path, &whole[..whole.len() - 5]).unwrap();
    let recovery = repair(&path);
    let last = recovery.archive.end().records..log.end().records;
    assert!(last.start > 20_000 && recovery.lost == [last.clone()]);
    assert_eq!(
        found(&path),
        [(
            Kind::LostRecords,
            "a.sunlog".into(),
            last,
            Remedy::RepairWithLoss
        )]
    );

    std::fs::write(&path, [&[0; 30], &whole[30..]].concat()).unwrap();
    let recovery = repair(&path);
    assert_eq!(
        (recovery.archive.end(), recovery.was_through),
        (log.end(), None)
    );
}

#[test]
fn a_record_that_cannot_have_happened_ends_what_a_repair_keeps() {
    let honest = saves::in_memory(100);
    let entries: Vec<_> = honest
        .replay::<Orchard>()
        .unwrap()
        .steps()
        .map(Result::unwrap)
        .collect();
    let at = entries
        .iter()
        .position(|it| it.step.events.len() == 2)
        .unwrap();
    let mut forged = Recording::new::<Orchard>(SEED, &Edition::new(1, saves::RIPEN_TICKS)).unwrap();
    for entry in entries[..=at].iter().chain(&entries[at..]) {
        forged.push(&entry.step).unwrap();
    }
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("forged.sunlog");
    forged
        .finish(honest.through())
        .unwrap()
        .export(&path)
        .unwrap();
    let twice = entries[at].end.records..entries[at].end.records + 3;
    assert_eq!(
        found(&path),
        [(
            Kind::BadRecord,
            "forged.sunlog".into(),
            twice,
            Remedy::RepairWithLoss
        )]
    );
    assert_eq!(repair(&path).archive.end(), entries[at].end);
}

#[test]
fn a_save_in_use_is_audited_without_sled() {
    let (folder, mut game) = saves::open_folder();
    saves::play(&mut game, LONG);
    game.flush().unwrap();
    let audit = saves::audit(&folder);
    assert_eq!(
        (audit.findings, audit.is_in_use, audit.snapshots),
        // What it starts from, and the snapshot of each segment, but not sled's current state.
        (vec![], true, 4)
    );
    assert_eq!(audit.end, game.end());
}

/// One game in several builds, each of which gets one thing wrong.
#[derive(Debug, Clone, PartialEq)]
struct Tally<const BUG: char>;

impl<const BUG: char> Game for Tally<BUG> {
    const NAME: &'static str = "tally";
    type Tuning = ();
    type Input = u8;
    type Refusal = ();
    type Timer = ();
    type Event = u8;
    type Live = u8;
    type Flags = u8;
    type Place = u8;
    type Mask = bool;
    type Cache = ();

    fn start((): &()) -> u8 {
        0
    }

    fn on_input(game: &mut Emitter<'_, Self>, &place: &u8) -> Result<(), ()> {
        game.emit(place);
        Ok(())
    }

    fn apply(live: &mut u8, masks: &mut Masks<Self>, _: Tick, &place: &u8) -> Result<(), Misfit> {
        *live = place + u8::from(BUG == 'l');
        masks.insert(place, BUG == 'm' && place == 3);
        Ok(())
    }

    fn is_progression(_: &u8) -> bool {
        true
    }

    fn progress(flags: &mut u8, &place: &u8) -> Result<(), Misfit> {
        *flags = place + u8::from(BUG == 'f');
        Ok(())
    }

    fn check_invariants(view: View<'_, Self>) -> Result<(), Misfit> {
        Misfit::unless(
            BUG != 'i' || !(2..4).contains(view.state.live()),
            "two and three are bad",
        )
    }

    fn check_pristine(_: View<'_, Self>, &place: &u8) -> Result<(), Misfit> {
        Misfit::unless(BUG != 'p' || place != 4, "four has drifted")
    }
}

/// Plays inputs 1 to 5 at ticks 10 to 50 with one build, and audits with another.
fn tally<const PLAYED: char, const AUDITED: char>() -> Vec<(Kind, Range<u64>, u64, String)> {
    let folder = TempDir::new().unwrap();
    let mut game = Session::<Tally<PLAYED>>::create(&folder, SEED, ()).unwrap();
    for place in 1..=5 {
        game.advance_to(Tick(10 * u64::from(place))).unwrap();
        game.send(place).unwrap();
    }
    game.close().unwrap();
    let audit = Inspection::open(&folder)
        .unwrap()
        .audit::<Tally<AUDITED>>(|_| {});
    let findings = audit.unwrap().findings.into_iter();
    findings
        .map(|it| (it.kind, it.records, it.ticks.start().0, it.problem))
        .collect()
}

#[test]
fn each_part_of_a_stored_state_and_each_check_of_the_games_has_its_own_finding() {
    assert_eq!(tally::<'-', '-'>(), []);
    for (found, kind, records, tick, words) in [
        (
            tally::<'l', '-'>(),
            Kind::Snapshot,
            9..11,
            50,
            "the live state",
        ),
        (
            tally::<'f', '-'>(),
            Kind::Flags,
            9..11,
            50,
            "the global flags",
        ),
        (tally::<'m', '-'>(), Kind::Mask, 9..11, 50, "the mask of 3"),
        (
            tally::<'-', 'i'>(),
            Kind::Invariant,
            3..7,
            20,
            "two and three",
        ),
        (
            tally::<'-', 'p'>(),
            Kind::DriftedGenerator,
            7..9,
            40,
            "four has drifted",
        ),
    ] {
        let [found] = &found[..] else {
            panic!("{found:?}")
        };
        assert_eq!((found.0, &found.1, found.2), (kind, &records, tick));
        assert!(found.3.contains(words), "{found:?}");
    }
}
