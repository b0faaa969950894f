//! Forged logs have a valid chain, so only running the rules can catch them.

use std::sync::atomic::{AtomicU64, Ordering};

use sunstone_engine::{Cause, Edition, Emitter, Game, Masks, Misfit, Record, Step, Tick};
use sunstone_store::{Archive, Entry, Error, Reason, Recording, Rules, Session};

use crate::orchard::{Event, Orchard};
use crate::saves::{self, RIPEN_TICKS, SEED};

fn honest() -> Vec<Entry<Orchard>> {
    saves::in_memory(200)
        .replay()
        .unwrap()
        .steps()
        .map(Result::unwrap)
        .collect()
}

fn forge(rules: u32, through: Tick, steps: impl IntoIterator<Item = Step<Orchard>>) -> Archive {
    let mut recording = Recording::new::<Orchard>(SEED, &Edition::new(rules, RIPEN_TICKS)).unwrap();
    steps
        .into_iter()
        .for_each(|step| recording.push(&step).unwrap());
    recording.finish(through).unwrap()
}

/// Changes the steps around the tenth harvest, and gives that harvest as it was with the result.
fn with_a_harvest(
    change: impl FnOnce(&mut Vec<Step<Orchard>>, usize),
) -> (Entry<Orchard>, Archive) {
    let entries = honest();
    let harvests = entries
        .iter()
        .enumerate()
        .filter(|(_, entry)| matches!(entry.step.cause, Cause::Timer(_)));
    let index = harvests.map(|(index, _)| index).nth(10).unwrap();
    let mut steps: Vec<_> = entries.iter().map(|entry| entry.step.clone()).collect();
    change(&mut steps, index);
    (
        entries[index].clone(),
        forge(1, entries.last().unwrap().step.tick, steps),
    )
}

#[test]
fn a_wrong_event_is_found_at_its_tick_with_both_values() {
    let wrong = |plot| Event::Picked { plot, apples: 999 };
    let (harvest, forged) = with_a_harvest(|steps, index| {
        let Cause::Timer(plot) = steps[index].cause else {
            unreachable!()
        };
        steps[index].events[0] = wrong(plot);
    });
    let found = forged
        .replay::<Orchard>()
        .unwrap()
        .verify()
        .unwrap()
        .unwrap();
    assert_eq!(
        (found.tick, found.seq, found.reason),
        (harvest.step.tick, harvest.seq + 1, Reason::Rules)
    );
    assert!(matches!(
        found.recorded,
        Some(Record::Event(Event::Picked { apples: 999, .. }))
    ));
    assert_eq!(
        found.replayed,
        Some(Record::Event(harvest.step.events[0].clone()))
    );
}

#[test]
fn a_timer_that_was_left_out_is_found_in_the_middle_and_at_the_end() {
    let removed = with_a_harvest(|steps, index| _ = steps.remove(index));
    let cut_off = with_a_harvest(|steps, index| steps.truncate(index));
    for (harvest, forged) in [removed, cut_off] {
        let found = forged
            .replay::<Orchard>()
            .unwrap()
            .verify()
            .unwrap()
            .unwrap();
        assert_eq!((found.tick, found.seq), (harvest.step.tick, harvest.seq));
        assert_eq!(found.replayed, harvest.step.records().next());
    }
}

#[test]
fn an_event_that_cannot_have_happened_is_an_error_when_folded() {
    let (harvest, forged) =
        with_a_harvest(|steps, index| steps.insert(index, steps[index].clone()));
    let error = forged
        .replay::<Orchard>()
        .unwrap()
        .state_at(harvest.step.tick)
        .unwrap_err();
    assert!(
        matches!(error, Error::Damaged { record, .. } if record == harvest.end.records),
        "{error}"
    );
}

#[test]
fn a_log_from_newer_rules_folds_but_verifies_only_against_the_latest() {
    let steps: Vec<_> = honest().into_iter().map(|entry| entry.step).collect();
    let newer = forge(2, steps.last().unwrap().tick, steps);
    let replay = newer.replay::<Orchard>().unwrap();
    assert!(replay.state_at(newer.through()).unwrap().live().1 > 0);
    assert!(matches!(
        replay.verify(),
        Err(Error::Version { what: "rules", .. })
    ));
    assert_eq!(replay.verify_with(Rules::Latest, |_| {}).unwrap(), None);
}

/// One game in three builds: a right one, one whose `apply` miscounts, and one whose rules panic.
#[derive(Debug, Clone, PartialEq)]
struct Tally<const BUG: u8>;

impl<const BUG: u8> Game for Tally<BUG> {
    const NAME: &'static str = "tally";
    type Tuning = ();
    type Input = ();
    type Refusal = ();
    type Timer = ();
    type Event = ();
    type Live = u8;
    type Flags = ();
    type Place = ();
    type Mask = ();
    type Cache = ();

    fn start((): &()) -> u8 {
        0
    }

    fn on_input(game: &mut Emitter<'_, Self>, (): &()) -> Result<(), ()> {
        assert!(BUG != 2 || *game.state().live() == 0, "a planted bug");
        game.emit(());
        Ok(())
    }

    fn apply(count: &mut u8, _: &mut Masks<Self>, _: Tick, (): &()) -> Result<(), Misfit> {
        *count += if BUG == 1 { 2 } else { 1 };
        Ok(())
    }
}

fn two_inputs<G: Game<Tuning = (), Input = ()>>(folder: &tempfile::TempDir) -> Archive {
    let mut game = Session::<G>::create(folder, SEED, ()).unwrap();
    for tick in [5, 9] {
        game.advance_to(Tick(tick)).unwrap();
        game.send(()).unwrap();
    }
    game.into_archive().unwrap()
}

#[test]
fn a_stored_state_that_the_log_does_not_fold_to_is_called_stale() {
    let folder = tempfile::tempdir().unwrap();
    let found = two_inputs::<Tally<1>>(&folder)
        .replay::<Tally<0>>()
        .unwrap()
        .verify()
        .unwrap()
        .unwrap();
    assert_eq!((found.tick, found.reason), (Tick(9), Reason::StaleSnapshot));
}

#[test]
fn a_panic_in_the_rules_is_reported_at_its_tick_with_its_input() {
    let folder = tempfile::tempdir().unwrap();
    let found = two_inputs::<Tally<0>>(&folder)
        .replay::<Tally<2>>()
        .unwrap()
        .verify()
        .unwrap()
        .unwrap();
    assert_eq!(
        (found.tick, found.recorded),
        (Tick(9), Some(Record::Input(())))
    );
    assert!(matches!(found.reason, Reason::Fault(fault) if fault.problem == "a planted bug"));
}

#[test]
fn several_threads_give_the_answer_that_one_does_wherever_the_difference_is() {
    let log = saves::in_memory(12_000);
    let steps = log.replay::<Orchard>().unwrap().steps().map(Result::unwrap);
    let entries: Vec<_> = steps.collect();
    let answer = |log: &Archive| {
        let replay = log.replay::<Orchard>().unwrap();
        let (alone, most) = (replay.verify().unwrap(), AtomicU64::new(0));
        let progress = |records| _ = most.fetch_max(records, Ordering::Relaxed);
        assert_eq!(
            replay.verify_on(3, Rules::Recorded, progress).unwrap(),
            alone
        );
        (alone.map(|it| it.seq), most.into_inner())
    };
    assert!(log.end().records > 20_000);
    assert_eq!(answer(&log), (None, log.end().records));

    // The stretches are 5,000 records long, so these are the steps on each side of two cuts, and the last.
    let cuts = [5_001, 15_001].map(|cut| entries.partition_point(|it| it.end.records < cut));
    for index in cuts
        .into_iter()
        .flat_map(|it| it - 1..it + 3)
        .chain([entries.len() - 1])
    {
        let mut steps: Vec<_> = entries.iter().map(|it| it.step.clone()).collect();
        (steps[index].refusal, steps[index].events) = (
            None,
            [
                &steps[index].events[..],
                &[Event::Picked { plot: 9, apples: 0 }],
            ]
            .concat(),
        );
        let found = answer(&forge(1, log.through(), steps)).0.unwrap();
        assert!((entries[index].seq..=entries[index].end.records).contains(&found));
    }
    let steps = entries.iter().map(|it| it.step.clone());
    let unfinished = forge(1, log.through().after(10_000u32), steps);
    assert_eq!(answer(&unfinished).0, Some(log.end().records));
}
