//! Past a limit comes a refusal that names it, and up to it whatever is written can be read.

use std::fs::File;

use sunstone_engine::{Emitter, Game, Masks, Misfit, Tick};
use sunstone_store::{Archive, Error, Inspection, Session};
use tempfile::TempDir;

use crate::by_the_book as book;
use crate::orchard::Orchard;
use crate::saves::{self, SEED};

/// An input of so many events, each of so many bytes.
#[derive(Debug, Clone, PartialEq)]
pub struct Bulk;

impl Game for Bulk {
    const NAME: &'static str = "bulk";
    type Tuning = ();
    type Input = (u32, u32);
    type Refusal = ();
    type Timer = ();
    type Event = String;
    type Live = u64;
    type Flags = ();
    type Place = ();
    type Mask = ();
    type Cache = ();

    fn start((): &()) -> u64 {
        0
    }

    fn on_input(game: &mut Emitter<'_, Self>, &(count, bytes): &(u32, u32)) -> Result<(), ()> {
        (0..count).for_each(|_| game.emit("x".repeat(bytes as usize)));
        Ok(())
    }

    fn apply(total: &mut u64, _: &mut Masks<Self>, _: Tick, text: &String) -> Result<(), Misfit> {
        *total += text.len() as u64;
        Ok(())
    }
}

#[test]
fn the_largest_steps_are_acknowledged_and_load_and_larger_ones_are_refused() {
    let (folder, largest) = (TempDir::new().unwrap(), (4 << 20) - 32);
    let mut game = Session::<Bulk>::create(&folder, SEED, ()).unwrap();
    for input in [(1, 60_000), (1, largest), (65_535, 1), (1, largest)] {
        game.send(input).unwrap();
    }
    let (end, total) = (game.end(), *game.view().state.live());
    drop(game);
    for (input, limit) in [
        ((1, 4 << 20), "4194304 bytes"),
        ((65_536, 1), "65536 records"),
    ] {
        let mut game = Session::<Bulk>::open(&folder).unwrap();
        assert_eq!((game.end(), *game.view().state.live()), (end, total));
        let error = game.send(input).unwrap_err();
        assert!(matches!(error, Error::TooLarge { .. }) && error.to_string().contains(limit));
    }
    // These steps would deflate a thousandfold, which no reader accepts, so they are not deflated.
    let bundle =
        Archive::from_bundle(saves::bundle_bytes(&Archive::open(&folder).unwrap())).unwrap();
    assert_eq!(bundle.replay::<Bulk>().unwrap().verify().unwrap(), None);
}

#[track_caller]
fn is_refused_for<G: Game>(bundle: Vec<u8>, words: &str) {
    let read = |log: Archive| log.replay::<G>()?.state_at(log.through());
    let error = Archive::from_bundle(bundle).and_then(read).unwrap_err();
    assert!(error.to_string().contains(words), "{error}");
}

#[test]
fn a_made_up_bundle_past_a_limit_is_refused_with_its_type_and_place() {
    let genesis = book::segments(&saves::bundle_bytes(&saves::in_memory(0))).remove(0);
    let with = |records: &[u8], level| book::bundle(&[&genesis, records], level);
    let input = book::record(2, 0, &[1]);
    is_refused_for::<Orchard>(
        with(&book::record(2, 0, &vec![0; 1 << 20]), 9),
        "100 times its size",
    );
    is_refused_for::<Orchard>(
        with(&book::record(2, 0, &vec![0; 4 << 20]), 0),
        "4194304 bytes",
    );
    is_refused_for::<Orchard>(
        with(&[input.clone(), vec![4; 70_000]].concat(), 0),
        "65536 records",
    );
    is_refused_for::<Orchard>(
        with(&input.repeat(30_000), 0),
        "past the step that should end it",
    );
    is_refused_for::<Orchard>(
        b"SUNM\x01\xff\xff\xff\xff".to_vec(),
        "limit of 8388608 bytes",
    );
}

#[test]
fn a_huge_file_is_refused_or_set_aside_without_being_read() {
    let save = saves::folder(30);
    let bundle = save.path().join("huge.sunlog");
    Archive::open(&save).unwrap().export(&bundle).unwrap();
    let grow = |path| {
        File::options()
            .write(true)
            .open(path)
            .unwrap()
            .set_len((1 << 30) + 1)
            .unwrap()
    };
    grow(bundle.clone());
    for error in [
        Archive::open(&bundle).err(),
        Inspection::open(&bundle).err(),
    ] {
        assert!(
            error
                .unwrap()
                .to_string()
                .contains("limited to 1073741824 bytes")
        );
    }
    for file in ["head", "journal/tail", &saves::segment(0)] {
        grow(save.path().join(file));
    }
    assert_eq!(
        Archive::open(&save).unwrap().end(),
        saves::in_memory(30).end()
    );
    assert_eq!(saves::audit(&save).findings.len(), 2);
    assert_eq!(saves::open_and_close(&save).len(), 2);
    assert_eq!(saves::audit(&save).findings, []);
}

#[test]
fn a_tick_past_the_limit_is_refused_as_it_is_played_and_as_it_is_read() {
    let (save, mut game) = saves::open_folder();
    game.advance_to(Tick(1 << 40)).unwrap();
    let error = game.advance_to(Tick((1 << 40) + 1)).unwrap_err();
    assert!(
        error.to_string().contains("limited to 1099511627776 ticks"),
        "{error}"
    );
    game.send(1).unwrap();
    let log = game.into_archive().unwrap();
    assert_eq!(
        (log.through(), saves::audit(&save).findings),
        (Tick(1 << 40), vec![])
    );

    let genesis = book::segments(&saves::bundle_bytes(&log)).remove(0);
    let late = book::record(2, u64::MAX, &[1]);
    is_refused_for::<Orchard>(book::bundle(&[&genesis, &late], 1), "1099511627776 ticks");
}

/// A mask of 30 KB for each input.
#[derive(Debug, Clone, PartialEq)]
struct Atlas;

impl Game for Atlas {
    const NAME: &'static str = "atlas";
    type Tuning = ();
    type Input = u8;
    type Refusal = ();
    type Timer = ();
    type Event = (u8, String);
    type Live = ();
    type Flags = ();
    type Place = u8;
    type Mask = String;
    type Cache = ();

    fn start((): &()) {}

    fn on_input(game: &mut Emitter<'_, Self>, &place: &u8) -> Result<(), ()> {
        game.emit((place, format!("{place:03}").repeat(10_000)));
        Ok(())
    }

    fn apply(
        (): &mut (),
        masks: &mut Masks<Self>,
        _: Tick,
        event: &(u8, String),
    ) -> Result<(), Misfit> {
        masks.insert(event.0, event.1.clone());
        Ok(())
    }
}

#[test]
fn a_large_state_is_kept_at_only_some_segments_and_that_is_no_damage() {
    let save = TempDir::new().unwrap();
    let mut game = Session::<Atlas>::create(&save, SEED, ()).unwrap();
    (0..60).for_each(|place| _ = game.send(place).unwrap());
    let state = game.view().state.clone();
    let log = game.into_archive().unwrap();
    assert_eq!(
        log.replay::<Atlas>().unwrap().state_at(Tick(0)).unwrap(),
        state
    );
    let audit = Inspection::open(&save)
        .unwrap()
        .audit::<Atlas>(|_| {})
        .unwrap();
    let segments = saves::segment_starts(&saves::files(&save)).len() as u64;
    assert!(audit.findings.is_empty() && (4..segments * 2 / 3).contains(&audit.snapshots));
    assert_eq!(
        Session::<Atlas>::open(&save)
            .unwrap()
            .close()
            .unwrap()
            .notices,
        []
    );
}

/// A `Live` of 200 KB, in which each input changes one number.
#[derive(Debug, Clone, PartialEq)]
struct Crowd;

impl Game for Crowd {
    const NAME: &'static str = "crowd";
    type Tuning = ();
    type Input = u16;
    type Refusal = ();
    type Timer = ();
    type Event = u16;
    type Live = Vec<u64>;
    type Flags = ();
    type Place = ();
    type Mask = ();
    type Cache = ();

    fn start((): &()) -> Vec<u64> {
        Vec::from_iter((0..20_000).map(|it: u64| it.wrapping_mul(0x9e37_79b9_7f4a_7c15) | 1 << 63))
    }

    fn on_input(game: &mut Emitter<'_, Self>, &who: &u16) -> Result<(), ()> {
        game.emit(who);
        Ok(())
    }

    fn apply(live: &mut Vec<u64>, _: &mut Masks<Self>, _: Tick, &who: &u16) -> Result<(), Misfit> {
        live[usize::from(who)] ^= 1;
        Ok(())
    }
}

#[test]
fn a_large_state_waits_for_closing_while_sled_takes_the_commits() {
    let save = TempDir::new().unwrap();
    let mut game = Session::<Crowd>::create(&save, SEED, ()).unwrap();
    for who in 0..100 {
        game.send(who).unwrap();
        game.flush().unwrap();
    }
    let (state, killed) = (game.view().state.clone(), saves::files(&save));
    let records_in_root = |save: &TempDir| {
        let records = std::cell::Cell::new(None);
        saves::edit_sled(save, b"n", |root| {
            let mut tip = book::take_frame(b'R', &mut &root[..]).unwrap();
            records.set(book::take_varint(&mut tip));
        });
        records.get().unwrap()
    };
    assert_eq!(records_in_root(&saves::folder_of(&killed)), 3);
    game.close().unwrap();
    assert_eq!(records_in_root(&save), 201);

    for (lost, notices) in [
        (&[][..], 0),
        (&["journal/tail"], 1),
        (&["head"], 1),
        (&["sled"], 1),
    ] {
        let save = saves::folder_of(&saves::without(&killed, lost));
        let audit = Inspection::open(&save)
            .unwrap()
            .audit::<Crowd>(|_| {})
            .unwrap();
        assert_eq!(audit.findings.len(), notices, "{:?}", audit.findings);
        let game = Session::<Crowd>::open(&save).unwrap();
        assert!(*game.view().state == state);
        assert_eq!(game.close().unwrap().notices.len(), notices, "{lost:?}");
    }
}
