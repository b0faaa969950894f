//! A game of its own, which gives every method of `Game` and `Draw`.

use std::collections::BTreeMap;

use sunstone::{Canvas, Display, Draw};
use sunstone_core::{Data, Dice, Emitter, Game, Masks, Misfit, Part, State, Stored, Tick, View};

#[derive(Debug, Clone, PartialEq)]
pub struct Tally;

#[derive(Debug, Clone, PartialEq, serde::Serialize, serde::Deserialize)]
pub enum Event {
    Added(u32),
    Settled,
}

fn roll<T: Data>(mut dice: Dice, mut items: [T; 2]) -> bool {
    dice.shuffle(&mut items);
    let has_picked = dice.pick(&items).is_some() && dice.weighted(&[((), 1)]).is_some();
    has_picked && dice.chance(100) && dice.below(1) == 0 && dice.within(4..=4) == 4
}

impl Game for Tally {
    const NAME: &'static str = "tally";
    const SCHEMA: u32 = 1;
    const RULES: u32 = 1;
    type Tuning = u32;
    type Input = u32;
    type Refusal = String;
    type Timer = ();
    type Event = Event;
    type Live = (u32, Option<Tick>);
    type Flags = bool;
    type Place = u8;
    type Mask = u32;
    type Cache = ();

    fn start(_: &u32) -> Self::Live {
        (0, None)
    }

    fn on_input(game: &mut Emitter<'_, Self>, &count: &u32) -> Result<(), String> {
        assert!(count != 13 && roll(game.state().seed().dice("tally", &[1]), [1, 2]));
        game.emit(Event::Added(count * **game.view().state.tuning()));
        (count > 0).then_some(()).ok_or("nothing".to_owned())
    }

    fn next_timer(state: &State<Self>) -> Option<(Tick, ())> {
        state.live().1.map(|due| (due, ()))
    }

    fn on_timer(game: &mut Emitter<'_, Self>, (): &()) {
        assert_eq!(game.now().since(Tick(0)), Tick::PER_SECOND);
        game.emit(Event::Settled);
    }

    fn on_upgrade(game: &mut Emitter<'_, Self>) {
        assert_eq!(
            (game.state().editions().len(), game.state().rules()),
            (2, 1)
        );
    }

    fn apply(
        live: &mut Self::Live,
        masks: &mut Masks<Self>,
        now: Tick,
        event: &Event,
    ) -> Result<(), Misfit> {
        if let Event::Added(count) = *event {
            *live = (live.0 + count, Some(now.after(Tick::PER_SECOND)));
            masks.insert(0, count);
            return Misfit::unless(masks.get_mut(&0).is_some(), "no mask");
        }
        live.1 = None;
        Misfit::unless(masks.remove(&0), "no mask")
    }

    fn is_progression(event: &Event) -> bool {
        *event == Event::Settled
    }

    fn progress(flags: &mut bool, _: &Event) -> Result<(), Misfit> {
        *flags = true;
        Ok(())
    }

    fn place(_: &Self::Live, _: Option<&Event>) -> Option<u8> {
        Some(0)
    }

    fn check_invariants(view: View<'_, Self>) -> Result<(), Misfit> {
        Misfit::unless(view.state.masks().iter().count() <= 1, "two masks")
    }

    fn check_pristine(view: View<'_, Self>, place: &u8) -> Result<(), Misfit> {
        Misfit::unless(view.state.masks().get(place) != Some(&0), "an empty mask")
    }

    fn holdings(state: &State<Self>) -> BTreeMap<String, u64> {
        [("settled".to_owned(), u64::from(*state.flags()))].into()
    }

    fn upcast(old: &mut Stored) -> Result<(), Misfit> {
        match (old.schema(), old.part()) {
            (0, Part::Live) => old.append(&None::<Tick>),
            (0, Part::Input) => old.convert(|count: u8| u32::from(count)),
            _ => Err(Misfit::new("there is no such schema")),
        }
    }
}

impl Draw for Tally {
    type Cache = ();

    fn draw(
        view: View<'_, Self>,
        _: &[(Tick, Event)],
        _: &Display,
        (): &mut (),
        canvas: &mut Canvas,
    ) {
        canvas.rgba_mut()[0] = view.state.live().0 as u8;
    }
}
