//! A game to test on. It folds every event again as a reader would, checking the invariants.

use crate::mine::floor::drawing::Drawing;
use crate::mine::floor::mask::Mask;
use crate::mine::floor::terrain::Terrain;
use crate::mine::floor::{Floor, Node, Prop};
use crate::mine::geometry::{Direction, Point, TilePos};
use crate::mine::input::{Input, Refusal};
use crate::mine::item::{Item, Ore};
use crate::mine::live::Live;
use crate::mine::movement::Body;
use crate::mine::place::{Depth, Place};
use crate::mine::tuning::Tuning;
use crate::mine::{Event, Mine, generator};
use crate::{Cause, Edition, Game, Hundredths, Seed, Simulation, State, Step, Tick, View};

/// The miner starts south of the `<`, at 3,2, facing south.
pub const CELL: &str = "\
XXXXXXX
X#.<.#X
X#...#X
X#...#X
X#.>.#X
XXXXXXX";
pub const AHEAD: TilePos = TilePos::new(3, 3);

pub fn depth(number: u32) -> Depth {
    Depth::new(number).unwrap()
}

pub fn node(ore: Ore, hp: u64, hardness: u64, abundance: u32) -> Node {
    Node {
        ore,
        hp: Hundredths::whole(hp),
        hardness: Hundredths::whole(hardness),
        abundance,
    }
}

pub struct Scene {
    game: Simulation<Mine>,
    /// What stands in for the generated first floor.
    drawn: Option<Floor>,
    events: Vec<(Tick, Event)>,
}

impl Scene {
    pub fn new(seed: u64, tuning: &str, drawn: Option<Floor>) -> Self {
        let state = State::new(
            Seed(seed),
            Edition::new(Mine::RULES, tuning.parse().unwrap()),
        );
        let mut scene = Self {
            game: Simulation::new(state, Tick(0)),
            drawn,
            events: Vec::new(),
        };
        scene.plant_floor();
        scene.wait(0);
        scene.events.clear();
        scene
    }

    pub fn generated(seed: u64) -> Self {
        Self::new(seed, "", None)
    }

    pub fn drawn(map: &'static str) -> Self {
        Self::drawn_with(map, "", |_| {})
    }

    pub fn drawn_with(map: &'static str, tuning: &str, furnish: impl FnOnce(&mut Floor)) -> Self {
        let mut floor = Drawing(map).to_floor();
        (floor.wall_hp, floor.wall_hardness) =
            generator::wall_strength(Depth::FIRST, &Tuning::default());
        furnish(&mut floor);
        Self::new(1, tuning, Some(floor))
    }

    pub fn facing(node: Node) -> Self {
        Self::drawn_with(CELL, "", |floor| _ = floor.nodes.insert(AHEAD, node))
    }

    fn plant_floor(&self) {
        let (view, state) = (self.view(), self.view().state);
        if let Some(floor) = &self.drawn {
            view.cache.keep(
                state.seed(),
                Depth::FIRST,
                &state.editions()[0].tuning,
                floor.clone(),
            );
        }
    }

    /// Sets the state up by hand, as no rule can.
    pub fn set(&mut self, change: impl FnOnce(&mut Live)) -> &mut Self {
        let (state, mut live) = (self.view().state, self.live().clone());
        change(&mut live);
        let masks = state
            .masks()
            .iter()
            .map(|(&place, mask)| (place, mask.clone()))
            .collect();
        let state = State::from_parts(
            state.seed(),
            state.editions().to_vec(),
            live,
            state.flags().clone(),
            masks,
        );
        self.game = Simulation::new(state.unwrap(), self.now());
        self.plant_floor();
        self
    }

    pub fn give(&mut self, item: impl Into<Item>, count: u32) -> &mut Self {
        self.set(|live| live.backpack.add(item.into(), count).unwrap())
    }

    pub fn put_at(&mut self, at: TilePos) -> &mut Self {
        let now = self.now();
        self.set(|live| live.body = Body::standing(at, now))
    }

    /// Steps to the side of a prop.
    pub fn go_to(&mut self, wanted: Prop) -> &mut Self {
        let floor = self.terrain().floor;
        let (at, _) = floor
            .props
            .iter()
            .find(|(_, prop)| **prop == wanted)
            .unwrap();
        self.put_at(
            at.sides()
                .into_iter()
                .rfind(|&side| floor.is_open(side))
                .unwrap(),
        )
    }

    pub fn view(&self) -> View<'_, Mine> {
        self.game.view()
    }

    pub fn now(&self) -> Tick {
        self.view().now
    }

    pub fn live(&self) -> &Live {
        self.view().state.live()
    }

    pub fn terrain(&self) -> Terrain<'_> {
        Terrain::here(self.view())
    }

    pub fn mask(&self, number: u32) -> Option<&Mask> {
        self.view().state.masks().get(&Place::Floor(depth(number)))
    }

    pub fn position(&self) -> Point {
        self.live().body.position(self.now())
    }

    pub fn run(&mut self, cause: Cause<Mine>) -> Result<(), Refusal> {
        let before = self.view().state.clone();
        let step = self.game.run(cause).unwrap();
        self.check(before, &step);
        self.wait(0);
        step.refusal.map_or(Ok(()), Err)
    }

    pub fn send(&mut self, input: Input) -> Result<(), Refusal> {
        self.run(Cause::Input(input))
    }

    /// Sends an input that must be accepted.
    #[track_caller]
    pub fn does(&mut self, input: Input) -> &mut Self {
        assert_eq!(self.send(input), Ok(()), "{input:?}");
        self
    }

    pub fn wait(&mut self, ticks: u32) -> &mut Self {
        let until = self.now().after(ticks);
        loop {
            let before = self.view().state.clone();
            let Some(step) = self.game.advance(until).unwrap() else {
                return self;
            };
            self.check(before, &step);
        }
    }

    fn check(&mut self, mut folded: State<Mine>, step: &Step<Mine>) {
        folded.begin(&step.cause);
        for event in &step.events {
            let flags = folded.flags().clone();
            folded.apply(step.tick, event).unwrap();
            let view = View::new(&folded, self.view().cache, step.tick);
            assert_eq!(
                Mine::check_invariants(view),
                Ok(()),
                "after {event:?} at {:?}",
                step.tick
            );
            assert_eq!(
                flags != *folded.flags(),
                Mine::is_progression(event),
                "{event:?}"
            );
            self.events.push((step.tick, event.clone()));
        }
        assert!(
            folded == *self.view().state,
            "the fold and the live state part at {step:?}"
        );
    }

    pub fn walk(&mut self, direction: Direction, ticks: u32) -> &mut Self {
        self.does(Input::Walk(direction))
            .wait(ticks)
            .does(Input::Stop)
    }

    pub fn swing(&mut self) -> &mut Self {
        self.does(Input::Swing);
        self.wait(self.live().swing.unwrap().ticks.into())
    }

    /// Goes down or up one floor at a time, stepping straight to each shaft or ladder.
    pub fn travel_to(&mut self, number: u32) -> &mut Self {
        loop {
            let floor = self.terrain().floor;
            match self.live().place.depth().map_or(0, Depth::get).cmp(&number) {
                std::cmp::Ordering::Less => self.put_at(floor.exit).does(Input::Descend),
                std::cmp::Ordering::Greater => self.put_at(floor.entry).does(Input::Ascend),
                std::cmp::Ordering::Equal => return self,
            };
        }
    }

    pub fn go_home(&mut self) -> &mut Self {
        self.does(Input::Return).wait(300);
        assert_eq!(self.live().place, Place::Base);
        self
    }

    /// The events since this was last asked.
    pub fn timed_events(&mut self) -> Vec<(Tick, Event)> {
        std::mem::take(&mut self.events)
    }

    pub fn events(&mut self) -> Vec<Event> {
        self.timed_events()
            .into_iter()
            .map(|(_, event)| event)
            .collect()
    }
}
