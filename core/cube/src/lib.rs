//! The Mini-World: a cube rolls through a world of puzzles, and brings 24 Item Cubes home.
//! It rolls no dice, so every seed gives the same world.

#![deny(clippy::float_arithmetic, clippy::disallowed_types)]
#![allow(
    missing_docs,
    reason = "only `Cube` and the types that it names are a public API"
)]

#[macro_use]
extern crate sunstone_engine;

pub mod body;
pub mod bot;
pub mod checkpoint;
pub mod faces;
mod figures;
pub mod flags;
pub mod geometry;
pub mod items;
pub mod new_map;
pub mod notches;
pub mod people;
pub mod rolling;
pub mod sections;
pub mod setup;
#[cfg(test)]
mod tests;
pub mod triplets;
pub mod tuning;
pub mod works;
pub mod world;

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use sunstone_engine::{
    Emitter, Figures, Game, Gift, Masks, Misfit, Part, State, Step, Stored, Tick, View,
};

use self::body::Pose;
use self::checkpoint::Death;
use self::flags::Flags;
use self::geometry::{Section, Way};
use self::items::{Slot, Whereabouts};
use self::rolling::PuzzleState;
use self::triplets::Triplets;
use self::tuning::Tuning;
use self::works::Stop;
use self::world::{CUBES, World};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Cube;

/// The context that every rule of the Mini-World receives.
type Play<'a> = Emitter<'a, Cube>;

events_by_system! {
    /// Something that happened in the Mini-World.
    Event {
        Progress(flags::Event),
        Body(body::Event),
        Works(works::Event),
        Items(items::Event),
        Checkpoint(checkpoint::Event),
        Triplets(triplets::Event),
        People(people::Event),
        Sections(sections::Event),
        NewMap(new_map::Event),
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Input {
    /// Holds a direction, until the next `Steer` or `LetGo`.
    Steer(Way),
    LetGo,
    /// The one action key.
    Act,
    ReturnToCheckpoint,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[serde(rename_all = "snake_case")]
pub enum Refusal {
    #[error("Not now")]
    Busy,
    #[error("To drop an Item Cube, turn its pink face down")]
    NothingFacesDown,
    #[error("Turn a pink face to the pillar")]
    NothingFacesThePillar,
    #[error("This side of the pillar is full")]
    SlotTaken,
    #[error("A cube cannot be dropped in water")]
    InWater,
    #[error("There is a cube here already")]
    SquareTaken,
    #[error("A cube needs plain, fixed ground")]
    NotPlain,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Timer {
    PoseEnds,
    BreathEnds,
    TripletLands(u8),
}

/// A lift's latest trip. Its stop changes at once in the state, but nobody can board until `ends`.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Trip {
    pub from: Stop,
    pub began: Tick,
    pub ends: Tick,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Live {
    /// It is updated when a move passes its tipping point, and not when it lands.
    pub standing: PuzzleState,
    pub pose: Pose,
    pub held: Option<Way>,
    /// The roll that waits for the platform to halt.
    pub steps_off: Option<Way>,
    pub drowns: Option<Tick>,
    pub cubes: [Whereabouts; CUBES],
    pub checkpoint: PuzzleState,
    pub deaths: u32,
    pub trips: BTreeMap<u8, Trip>,
    pub triplets: Triplets,
    pub patrols_paused: BTreeMap<u8, u64>,
}

impl Default for Live {
    fn default() -> Self {
        Self::at_start(World::newest())
    }
}

impl Live {
    pub fn at_start(world: &World) -> Self {
        let (from, ends) = (world.start, Tick(checkpoint::RESPAWNING_TICKS.into()));
        Self {
            standing: PuzzleState::at_start(world),
            pose: Pose::Respawning {
                from,
                began: Tick(0),
                ends,
            },
            held: None,
            steps_off: None,
            drowns: None,
            cubes: world.homes.map(Whereabouts::Lying),
            checkpoint: PuzzleState::at_start(world),
            deaths: 0,
            trips: BTreeMap::new(),
            triplets: Triplets::asleep(world),
            patrols_paused: BTreeMap::new(),
        }
    }
}

/// What the action key would do.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Offer {
    ReadOn(people::Talk),
    Deposit(u8, Slot),
    Drop(u8),
    Talk(u8),
}

impl Live {
    pub fn section(&self) -> Section {
        Section::of(self.standing.at.square())
    }

    pub fn offer(&self, world: &World) -> Result<Offer, Refusal> {
        let at = self.standing.at;
        match (
            self.pose,
            self.deposit(world),
            Slot::beside(world, at),
            people::nearby(world, at),
        ) {
            (Pose::Talking(talk), ..) => Ok(Offer::ReadOn(talk)),
            (Pose::Resting { .. }, Some((cube, slot)), ..) => Ok(Offer::Deposit(cube, slot)),
            // A press that was meant for the pillar must not drop a cube instead.
            (Pose::Resting { .. }, _, Some(slot), _) if self.is_filled(slot) => {
                Err(Refusal::SlotTaken)
            }
            (Pose::Resting { .. }, _, Some(_), _) => Err(Refusal::NothingFacesThePillar),
            (Pose::Resting { .. }, _, _, Some(person)) => Ok(Offer::Talk(person)),
            (Pose::Resting { .. }, ..) => self.droppable(world).map(Offer::Drop),
            _ => Err(Refusal::Busy),
        }
    }
}

impl Game for Cube {
    const NAME: &'static str = "cube";
    const SCHEMA: u32 = 2;
    const RULES: u32 = 2;

    type Tuning = Tuning;
    type Input = Input;
    type Refusal = Refusal;
    type Timer = Timer;
    type Event = Event;
    type Live = Live;
    type Flags = Flags;
    type Place = Section;
    type Mask = sections::Mask;
    type Cache = ();

    fn start(tuning: &Tuning) -> Live {
        Live::at_start(World::numbered(tuning.map.get()))
    }

    fn legacy_start(_: &Tuning) -> Live {
        Live::at_start(World::numbered(1))
    }

    fn on_input(game: &mut Play<'_>, input: &Input) -> Result<(), Refusal> {
        let live = game.state().live();
        match (*input, live.pose) {
            (Input::Steer(way), Pose::Talking(talk)) => {
                body::steer(game, Some(way));
                people::choose(game, talk, way);
            }
            (Input::Steer(way), _) => body::steer(game, Some(way)),
            (Input::LetGo, _) => body::steer(game, None),
            (Input::Act, _) => match live.offer(World::of(game.state()))? {
                Offer::ReadOn(talk) => people::read_on(game, talk),
                Offer::Deposit(cube, slot) => items::deposit(game, cube, slot),
                Offer::Drop(cube) => game.emit(items::Event::CubeDropped {
                    cube,
                    at: live.standing.at,
                }),
                Offer::Talk(person) => people::greet(game, person),
            },
            (Input::ReturnToCheckpoint, pose) if pose.is_dead() => return Err(Refusal::Busy),
            (Input::ReturnToCheckpoint, _) => checkpoint::die(game, Death::GaveUp),
        }
        Ok(())
    }

    fn next_timer(state: &State<Self>) -> Option<(Tick, Timer)> {
        let live = state.live();
        let triplets = (0..)
            .zip(&live.triplets.each)
            .map(|(number, it)| (it.lands, Timer::TripletLands(number)));
        let all = [
            (live.pose.ends(), Timer::PoseEnds),
            (live.drowns, Timer::BreathEnds),
        ];
        all.into_iter()
            .chain(triplets)
            .filter_map(|(due, timer)| Some((due?, timer)))
            .min()
    }

    fn on_timer(game: &mut Play<'_>, timer: &Timer) {
        match *timer {
            Timer::PoseEnds => body::on_timer(game),
            Timer::BreathEnds => checkpoint::die(game, Death::Drowned),
            Timer::TripletLands(triplet) => triplets::on_timer(game, triplet),
        }
    }

    fn on_upgrade(game: &mut Play<'_>) {
        new_map::settle(game);
    }

    /// A released default becomes today's, and a custom tuning moves to today's map.
    fn upgrade_tuning(old: &Tuning) -> Tuning {
        match Self::is_default_tuning(old) {
            true => Tuning::default(),
            false => Tuning {
                map: Tuning::default().map,
                ..old.clone()
            },
        }
    }

    fn is_default_tuning(tuning: &Tuning) -> bool {
        Tuning::for_map(tuning.map.get(), "").as_ref() == Ok(tuning)
    }

    /// Schema 2 added the number of the map as the tuning's last field.
    fn upcast(old: &mut Stored) -> Result<(), Misfit> {
        match (old.schema(), old.part()) {
            (1, Part::Tuning) => old.append(&1u8),
            _ => Ok(()),
        }
    }

    /// Home is the last checkpoint. There are just 24 Item Cubes, so nothing can be given.
    fn on_grant(game: &mut Play<'_>, gift: &Gift) -> Result<(), Misfit> {
        Misfit::unless(gift.items.is_empty(), "the Mini-World has no items to give")?;
        if gift.brings_home && !game.state().live().pose.is_dead() {
            checkpoint::die(game, Death::GaveUp);
        }
        Ok(())
    }

    fn apply(
        live: &mut Live,
        masks: &mut Masks<Self>,
        now: Tick,
        event: &Event,
    ) -> Result<(), Misfit> {
        if let Event::Works(works::Event::LiftMoved {
            lift, from, ticks, ..
        }) = *event
        {
            live.trips.insert(
                lift,
                Trip {
                    from,
                    began: now,
                    ends: now.after(ticks),
                },
            );
        }
        match event {
            Event::Progress(_) => Ok(()),
            Event::Body(event) => body::apply(live, now, event),
            Event::Works(event) => live.standing.works.apply(event),
            Event::Items(event) => items::apply(live, event),
            Event::Checkpoint(event) => checkpoint::apply(live, now, event),
            Event::Triplets(event) => triplets::apply(live, now, event),
            Event::People(event) => people::apply(live, now, event),
            Event::Sections(event) => sections::apply(masks, event),
            Event::NewMap(event) => new_map::apply(live, event),
        }
    }

    fn is_progression(event: &Event) -> bool {
        matches!(event, Event::Progress(_))
    }

    fn progress(flags: &mut Flags, event: &Event) -> Result<(), Misfit> {
        match event {
            Event::Progress(event) => flags::apply(flags, event),
            _ => Ok(()),
        }
    }

    fn place(live: &Live, _: Option<&Event>) -> Option<Section> {
        Some(live.section())
    }

    fn check_invariants(view: View<'_, Self>) -> Result<(), Misfit> {
        let (live, lit) = (view.state.live(), usize::from(view.state.flags().lamps_lit));
        let place = |it: &Whereabouts| match *it {
            Whereabouts::Carried { face, .. } => Whereabouts::Carried {
                face,
                unsaved_from: None,
            },
            other => other,
        };
        let places: BTreeSet<_> = live.cubes.iter().map(place).collect();
        Misfit::unless(places.len() == CUBES, "two Item Cubes are in one place")?;
        let is_grounded = |it: &Whereabouts| !matches!(*it, Whereabouts::Lying(at) if World::of(view.state).material(at).is_none());
        Misfit::unless(
            live.cubes.iter().all(is_grounded),
            "an Item Cube lies on no fixed square",
        )?;
        // A lamp is lit by the event after the deposit, so the count may lag by one.
        Misfit::unless(
            (lit..=lit + 1).contains(&live.deposited()),
            "the lamps do not match the pillars",
        )?;
        Misfit::unless(
            live.standing.faces.is_possible(),
            "the faces are not those of a cube",
        )?;
        let are_opposite = !matches!(live.standing.works.keys, [Some(one), Some(other)] if one.face != other.face.opposite());
        Misfit::unless(are_opposite, "two keys are not on opposite faces")
    }

    fn check_pristine(view: View<'_, Self>, section: &Section) -> Result<(), Misfit> {
        sections::check_pristine(view.state, *section)
    }

    fn stage(state: &State<Self>) -> Option<String> {
        Some(match state.flags().lamps_lit {
            1 => "1 lamp".to_owned(),
            lit => format!("{lit} lamps"),
        })
    }

    fn measure(view: View<'_, Self>, step: &Step<Self>, figures: &mut Figures) {
        figures::measure(view, step, figures);
    }

    fn holdings(state: &State<Self>) -> BTreeMap<String, u64> {
        let live = state.live();
        let counts = [
            ("cubes_carried", live.carried()),
            ("cubes_deposited", live.deposited()),
        ];
        counts
            .map(|(name, count)| (name.to_owned(), count as u64))
            .into()
    }
}
