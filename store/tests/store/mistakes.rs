//! A mistake of a game's developer is caught where it is made, and is never called damage.

use std::collections::BTreeMap;
use std::marker::PhantomData;

use serde::{Deserialize, Serialize};
use sunstone_engine::{Data, Emitter, Game, Masks, Misfit, Stored, Tick};
use sunstone_store::{Archive, Error, FindingKind, Inspection, Reason, Session, migrate};
use tempfile::TempDir;

use crate::by_the_book as book;
use crate::saves::{self, SEED, files, folder_of, without};

/// A purse that starts with `GOLD`. The second version of its rules gives old saves 90 more.
#[derive(Debug, Clone, PartialEq)]
struct Purse<const GOLD: u32, const RULES: u32>;

impl<const GOLD: u32, const RULES: u32> Game for Purse<GOLD, RULES> {
    const NAME: &'static str = "purse";
    const RULES: u32 = RULES;
    type Tuning = ();
    type Input = u32;
    type Refusal = ();
    type Timer = ();
    type Event = u32;
    type Live = u32;
    type Flags = ();
    type Place = ();
    type Mask = ();
    type Cache = ();

    fn start((): &()) -> u32 {
        GOLD
    }

    fn on_input(game: &mut Emitter<'_, Self>, &gold: &u32) -> Result<(), ()> {
        game.emit(gold);
        Ok(())
    }

    fn on_upgrade(game: &mut Emitter<'_, Self>) {
        game.emit(90u32);
    }

    fn apply(gold: &mut u32, _: &mut Masks<Self>, _: Tick, more: &u32) -> Result<(), Misfit> {
        *gold += more;
        Ok(())
    }
}

fn ten_and_five_earned() -> TempDir {
    let save = TempDir::new().unwrap();
    let mut game = Session::<Purse<10, 1>>::create(&save, SEED, ()).unwrap();
    game.advance_to(Tick(500)).unwrap();
    game.send(5).unwrap();
    save
}

fn opened<G: Game<Live = u32>>(save: &TempDir) -> u32 {
    *Session::<G>::open(save).unwrap().view().state.live()
}

/// The gold after opening, after sled is rebuilt, and in an import, a fork, a repair and a trimmed log.
fn on_every_path<G: Game<Live = u32>>(save: &TempDir) -> [u32; 7] {
    let (whole, log) = (files(save), Archive::open(save).unwrap());
    let as_a_save = |log: &Archive| {
        let (bundle, new) = (
            Archive::from_bundle(saves::bundle_bytes(log)),
            TempDir::new().unwrap(),
        );
        bundle.unwrap().replay::<G>().unwrap().import(&new).unwrap();
        opened::<G>(&new)
    };
    let repaired = Inspection::open(save).unwrap().repair::<G>(|_| {}).unwrap();
    [
        opened::<G>(&folder_of(&whole)),
        opened::<G>(&folder_of(&without(&whole, &["sled"]))),
        opened::<G>(&folder_of(&without(&whole, &["journal"]))),
        as_a_save(&log),
        as_a_save(&log.until(log.through()).unwrap()),
        as_a_save(&repaired.archive),
        as_a_save(&log.replay::<G>().unwrap().trim(log.through()).unwrap()),
    ]
}

#[test]
fn a_log_keeps_its_start_when_the_next_release_has_another() {
    type Next = Purse<100, 2>;
    let save = ten_and_five_earned();
    assert_eq!(on_every_path::<Next>(&save), [105; 7]);
    assert_eq!(migrate::<Next>(&save).unwrap().stored_agrees, Some(true));
    assert_eq!(on_every_path::<Next>(&save), [105; 7]);
    let log = Archive::open(&save).unwrap();
    assert_eq!(log.replay::<Next>().unwrap().verify().unwrap(), None);
    let audit = Inspection::open(&save)
        .unwrap()
        .audit::<Next>(|_| {})
        .unwrap();
    assert!(audit.findings.is_empty() && audit.provenance.has_other_start);
    assert!(!audit.provenance.is_standard());
}

#[test]
fn and_when_the_start_changes_with_no_new_version_which_verify_and_audit_name() {
    let save = ten_and_five_earned();
    assert_eq!(on_every_path::<Purse<3, 1>>(&save), [15; 7]);
    let log = Archive::open(&save).unwrap();
    let found = log
        .replay::<Purse<3, 1>>()
        .unwrap()
        .verify()
        .unwrap()
        .unwrap();
    assert!(found.reason == Reason::ChangedStart && found.reason.to_string().contains("`start`"));
    let audit = Inspection::open(&save)
        .unwrap()
        .audit::<Purse<3, 1>>(|_| {})
        .unwrap();
    assert!(matches!(&audit.findings[..], [it] if it.kind == FindingKind::ChangedStart));
}

#[test]
fn the_start_is_outside_the_chain_and_a_log_without_one_gains_it_as_a_save() {
    let first = ten_and_five_earned();
    let log = Archive::open(&first).unwrap();
    let segments = book::segments(&saves::bundle_bytes(&log));
    let bare = Archive::from_bundle(book::bundle(&[&segments[0], &segments[1]], 1)).unwrap();
    assert_eq!(bare.end(), log.end());
    let save = TempDir::new().unwrap();
    bare.replay::<Purse<10, 1>>()
        .unwrap()
        .save_as(&save)
        .unwrap();
    assert_eq!(on_every_path::<Purse<3, 1>>(&save), [15; 7]);
}

/// A value that a number can be put in. For 0 it is one that can be saved.
trait Holder: Data {
    fn holding(number: u8) -> Self;
}

impl Holder for u8 {
    fn holding(number: u8) -> Self {
        number
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
struct Skipped(#[serde(skip)] u8, u8);

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
struct Sometimes {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    zero: Option<u8>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
enum Untagged {
    Number(u8),
    Text(String),
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
struct Flattened {
    #[serde(flatten)]
    fields: BTreeMap<String, u8>,
}

impl Holder for Skipped {
    fn holding(number: u8) -> Self {
        Self(number, 0)
    }
}

impl Holder for Sometimes {
    fn holding(number: u8) -> Self {
        let zero = (number == 0).then_some(0);
        Self { zero }
    }
}

impl Holder for Option<Untagged> {
    fn holding(number: u8) -> Self {
        (number > 0).then_some(Untagged::Number(number))
    }
}

impl Holder for Option<Flattened> {
    fn holding(number: u8) -> Self {
        let fields = BTreeMap::from([("number".to_owned(), number)]);
        (number > 0).then_some(Flattened { fields })
    }
}

/// Puts each input in an event, in the live state and in a mask.
#[derive(Debug, Clone, PartialEq)]
struct Keeper<Event, Live, Mask, const FIRST: u8 = 0>(PhantomData<(Event, Live, Mask)>);

impl<E: Holder, L: Holder, M: Holder, const FIRST: u8> Game for Keeper<E, L, M, FIRST> {
    const NAME: &'static str = "keeper";
    type Tuning = ();
    type Input = u8;
    type Refusal = ();
    type Timer = ();
    type Event = (u8, E);
    type Live = L;
    type Flags = ();
    type Place = ();
    type Mask = M;
    type Cache = ();

    fn start((): &()) -> L {
        L::holding(FIRST)
    }

    fn on_input(game: &mut Emitter<'_, Self>, &number: &u8) -> Result<(), ()> {
        game.emit((number, E::holding(number)));
        Ok(())
    }

    fn apply(
        live: &mut L,
        masks: &mut Masks<Self>,
        _: Tick,
        event: &(u8, E),
    ) -> Result<(), Misfit> {
        *live = L::holding(event.0);
        masks.insert((), M::holding(event.0));
        Ok(())
    }
}

#[track_caller]
fn is_a_fault_at_once<G: Game<Tuning = (), Input = u8>>(name: &str) {
    let save = TempDir::new().unwrap();
    let mut game = Session::<G>::create(&save, SEED, ()).unwrap();
    game.send(0).unwrap();
    let before = (game.end(), game.view().state.clone());
    let Err(Error::Fault(fault)) = game.send(5) else {
        panic!("{name} was taken")
    };
    assert!(fault.problem.contains(name), "{fault}");
    assert_eq!((game.end(), game.view().state.clone()), before);
    let report = game.archive().unwrap();
    let again = report.replay::<G>().unwrap().verify().unwrap().unwrap();
    assert_eq!(again.reason, Reason::Fault(fault));

    game.send(0).unwrap();
    let end = game.end();
    assert_eq!(game.close().unwrap().acknowledged, end);
    let trimmed = Archive::open(&save)
        .unwrap()
        .replay::<G>()
        .unwrap()
        .trim(Tick(0))
        .unwrap();
    let bundle = Archive::from_bundle(saves::bundle_bytes(&trimmed)).unwrap();
    assert_eq!(bundle.replay::<G>().unwrap().verify().unwrap(), None);
}

fn is_caught_wherever_it_is<T: Holder>(name: &str) {
    is_a_fault_at_once::<Keeper<T, u8, u8>>(name);
    is_a_fault_at_once::<Keeper<u8, T, u8>>(name);
    is_a_fault_at_once::<Keeper<u8, u8, T>>(name);
    let home = TempDir::new().unwrap();
    let first = Session::<Keeper<u8, T, u8, 5>>::create(home.path().join("save"), SEED, ());
    assert!(matches!(first, Err(Error::Fault(fault)) if fault.problem.contains(name)));
    assert!(files(&home).is_empty());
}

#[test]
fn a_value_that_does_not_come_back_equal_is_a_fault_that_names_its_type() {
    is_caught_wherever_it_is::<Skipped>("Skipped");
    is_caught_wherever_it_is::<Sometimes>("Sometimes");
    is_caught_wherever_it_is::<Option<Untagged>>("Untagged");
    is_caught_wherever_it_is::<Option<Flattened>>("Flattened");
}

/// The purse's next release, whose event has gained a field that nothing upcasts.
#[derive(Debug, Clone, PartialEq)]
struct Forgetful;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
struct Earned(u32, bool);

impl Game for Forgetful {
    const NAME: &'static str = "purse";
    const SCHEMA: u32 = 2;
    type Tuning = ();
    type Input = u32;
    type Refusal = ();
    type Timer = ();
    type Event = Earned;
    type Live = u32;
    type Flags = ();
    type Place = ();
    type Mask = ();
    type Cache = ();

    fn start((): &()) -> u32 {
        10
    }

    fn on_input(_: &mut Emitter<'_, Self>, _: &u32) -> Result<(), ()> {
        Ok(())
    }

    fn apply(_: &mut u32, _: &mut Masks<Self>, _: Tick, _: &Earned) -> Result<(), Misfit> {
        Ok(())
    }

    fn upcast(_: &mut Stored) -> Result<(), Misfit> {
        Ok(())
    }
}

#[test]
fn a_field_with_no_upcast_is_no_damage_and_changes_nothing() {
    let save = ten_and_five_earned();
    let (before, log) = (files(&save), Archive::open(&save).unwrap());
    let inspection = Inspection::open(&save).unwrap();
    for error in [
        Session::<Forgetful>::open(&save).err(),
        migrate::<Forgetful>(&save).err(),
        log.replay::<Forgetful>().unwrap().verify().err(),
        inspection.audit::<Forgetful>(|_| {}).err(),
        inspection.repair::<Forgetful>(|_| {}).err(),
    ] {
        let error = error.unwrap();
        let words = error.to_string();
        assert!(matches!(error, Error::Unreadable { record: 2, .. }) && !error.is_damage());
        assert!(
            words.contains("this build cannot read") && words.contains("Earned"),
            "{words}"
        );
        assert!(
            !words.contains("damage") && !words.contains("repair"),
            "{words}"
        );
    }
    assert!(files(&save) == before);
}
