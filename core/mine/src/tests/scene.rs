//! A game to test on. It folds every event again as a reader would, checking the invariants.

use sunstone_engine::{
    Bot, Cause, Edition, Game, Hundredths, Seed, Simulation, State, Step, Tick, View,
};

use crate::content::floor::{Floor, Node, Tile};
use crate::content::kit::Charm;
use crate::content::prop::Prop;
use crate::content::tuning::Tuning;
use crate::frozen::generator_1::drawing::Drawing;
use crate::generator;
use crate::generator::cache::Identity;
use crate::systems::flags::Flags;
use crate::systems::floor::mask::Mask;
use crate::systems::floor::terrain::{Terrain, generator_at};
use crate::systems::input::{Input, Refusal};
use crate::systems::journal::{Discovery, Entry};
use crate::systems::live::Live;
use crate::systems::miner::goods::Cost;
use crate::systems::miner::movement::Body;
use crate::systems::{Event, Mine};
use crate::values::geometry::{Direction, Point, TilePos};
use crate::values::item::Item;
use crate::values::ore::Ore;
use crate::values::place::{Depth, Place};

/// The miner starts south of the `<`, at 3,2, facing south.
pub const CELL: &str = "\
XXXXXXX
X#.<.#X
X#...#X
X#...#X
X#.>.#X
X#...#X
XXXXXXX";
pub const AHEAD: TilePos = TilePos::new(3, 3);

/// The same, with the shaft beside the start, and a workbench, a lamppost, a cart and a sunbeam all
/// in reach of it. There is a dumbwaiter in the wall to the west.
pub fn camp() -> Scene {
    Scene::drawn_with(
        "XXXXXXXX\nX#W<L.#X\nX#..s.#X\nX#c.>.#X\nX#....#X\nX#....#X\nXXXXXXXX",
        "",
        |floor| {
            floor.tiles.set(DUMBWAITER, Tile::Wall);
            floor.props.insert(DUMBWAITER, Prop::Dumbwaiter);
        },
    )
}
pub const DUMBWAITER: TilePos = TilePos::new(2, 2);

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
    /// What stands in for one generated place.
    drawn: Option<(Place, Floor)>,
    events: Vec<(Tick, Event)>,
}

impl Scene {
    pub fn new(seed: u64, tuning: &str, drawn: Option<Floor>) -> Self {
        let state = State::new(
            Seed(seed),
            Edition::new(Mine::RULES, tuning.parse().unwrap()),
        );
        Self::begin(state, drawn.map(|it| (Place::Floor(Depth::FIRST), it)))
    }

    pub fn begin(state: State<Mine>, drawn: Option<(Place, Floor)>) -> Self {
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
        if let Some((place, floor)) = &self.drawn {
            let identity = Identity {
                seed: state.seed(),
                place: *place,
                generator: generator_at(state, *place).version,
                tuning: state.editions()[0].tuning.clone(),
            };
            view.cache.keep(identity, floor.clone());
        }
    }

    /// Another game that goes on from here.
    pub fn fork(&self) -> Self {
        let fork = Self {
            game: Simulation::new(self.view().state.clone(), self.now()),
            drawn: self.drawn.clone(),
            events: Vec::new(),
        };
        fork.plant_floor();
        fork
    }

    /// Sets the state up by hand, as no rule can.
    pub fn set(&mut self, change: impl FnOnce(&mut Live)) -> &mut Self {
        self.rebuild(|live, _, _| change(live))
    }

    pub fn set_flags(&mut self, change: impl FnOnce(&mut Flags)) -> &mut Self {
        self.rebuild(|_, flags, _| change(flags))
    }

    /// Starts again from the state's bytes, as after quitting.
    pub fn quit_and_resume(&mut self) -> &mut Self {
        self.rebuild(|live, flags, masks| {
            let bytes = postcard::to_stdvec(&(&live, &flags, &masks)).unwrap();
            (*live, *flags, *masks) = postcard::from_bytes(&bytes).unwrap();
        })
    }

    fn rebuild(
        &mut self,
        change: impl FnOnce(&mut Live, &mut Flags, &mut Vec<(Place, Mask)>),
    ) -> &mut Self {
        let (state, mut live, mut flags) =
            (self.view().state, self.live().clone(), self.flags().clone());
        let mut masks = state
            .masks()
            .iter()
            .map(|(&place, mask)| (place, mask.clone()))
            .collect();
        change(&mut live, &mut flags, &mut masks);
        let state = State::from_parts(state.seed(), state.editions().to_vec(), live, flags, masks);
        self.game = Simulation::new(state.unwrap(), self.now());
        self.plant_floor();
        self
    }

    pub fn give(&mut self, item: impl Into<Item>, count: u32) -> &mut Self {
        let item = item.into();
        self.set(|live| {
            live.backpack.add(item, count).unwrap();
            live.ledger.items.entry(item).or_default().gained += u64::from(count);
        })
    }

    /// Writes something in the journal, as if it had been found or bought.
    pub fn own(&mut self, what: Discovery) -> &mut Self {
        self.set_flags(|flags| {
            flags.journal.0.push(Entry {
                what,
                tick: Tick(0),
                place: Place::Base,
            })
        })
    }

    pub fn has(&self, what: Discovery) -> bool {
        self.flags().journal.has(what)
    }

    pub fn wear(&mut self, charm: Charm) -> &mut Self {
        self.own(Discovery::Charm(charm))
            .set(|live| _ = live.kit.worn.insert(charm))
    }

    pub fn give_coins(&mut self, coins: u64) -> &mut Self {
        self.set(|live| {
            (live.coins, live.ledger.coins.gained) =
                (live.coins + coins, live.ledger.coins.gained + coins)
        })
    }

    pub fn give_cost(&mut self, cost: &Cost) -> &mut Self {
        cost.items
            .iter()
            .for_each(|(item, count)| _ = self.give(item, count));
        self.give_coins(cost.coins)
    }

    /// Arrives on a milestone floor by an elevator, as if all above it had been played.
    pub fn start_at(&mut self, milestone: u32) -> &mut Self {
        self.go_home().set_flags(|flags| {
            flags.deepest = flags.deepest.max(milestone - 1);
            flags.elevators.insert(depth(milestone));
        });
        self.put_at(self.terrain().floor.exit)
            .does(Input::Travel(Place::Floor(depth(milestone))))
    }

    /// Lets a bot play, and gives how many of its inputs were refused.
    pub fn play(&mut self, mut bot: impl Bot<Mine>, minutes: u32) -> u32 {
        let end = self.now().after(minutes * 60 * Tick::PER_SECOND);
        let mut refused = 0;
        while self.now() < end {
            let turn = bot.turn(self.view());
            refused += u32::from(turn.input.is_some_and(|input| self.send(input).is_err()));
            self.wait(turn.wait_ticks);
        }
        refused
    }

    pub fn flags(&self) -> &Flags {
        self.view().state.flags()
    }

    pub fn tuning(&self) -> &Tuning {
        self.view().state.tuning()
    }

    pub fn carried(&self, item: impl Into<Item>) -> u32 {
        self.live().backpack.count(item)
    }

    /// The charge of each sunstone, in ticks.
    pub fn charges(&self) -> Vec<u32> {
        self.live()
            .sunstones
            .0
            .iter()
            .map(|stone| stone.charge(self.now(), &self.tuning().sunstone))
            .collect()
    }

    pub fn is_explored(&self, x: i32, y: i32) -> bool {
        self.terrain()
            .mask
            .unwrap()
            .explored
            .contains(TilePos::new(x, y))
    }

    /// Whether an event like this has happened since the events were last asked for.
    pub fn saw(&self, is_it: impl Fn(&Event) -> bool) -> bool {
        self.events.iter().any(|(_, event)| is_it(event))
    }

    pub fn put_at(&mut self, at: TilePos) -> &mut Self {
        let now = self.now();
        self.set(|live| live.body = Body::standing(at, now))
    }

    /// Steps to the side of a prop.
    pub fn go_to(&mut self, wanted: Prop) -> &mut Self {
        let floor = self.terrain().floor;
        let at = floor.find(wanted).unwrap();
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
        folded.begin(step.tick, &step.cause);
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
