//! The Wilds and their dungeons, and what their tests share.

/// The events of one system since events were last asked for.
macro_rules! events_of {
    ($scene:expr, $system:ident) => {
        ($scene.events().into_iter())
            .filter_map(|event| match event {
                crate::systems::Event::$system(event) => Some(event),
                _ => None,
            })
            .collect::<Vec<_>>()
    };
}

mod characters;
mod contexts;
mod devices;
mod duels;
mod extremes;
mod fighting;
mod health;
mod invasion;
mod jumping;
mod peace;
mod puzzles;
mod rot;
mod sites;
mod sway;
mod weather;

use sunstone_engine::{Hundredths, Seed, Tick};

use super::scene::Scene;
use crate::content::feature::Feature;
use crate::content::floor::Floor;
use crate::frozen::generator_1::drawing::Drawing;
use crate::systems::input::{Input, Refusal};
use crate::systems::miner::reach;
use crate::systems::setup::Setup;
use crate::systems::wilds::creature::Creature;
use crate::systems::wilds::device::Plea;
use crate::systems::wilds::glade::{Glade, Occupant};
use crate::systems::wilds::site::Site;
use crate::systems::wilds::{self, WildsInput};
use crate::systems::{Event, town};
use crate::values::context::{Context, Lair};
use crate::values::geometry::{Direction, TilePos};
use crate::values::item::Item;
use crate::values::place::Place;

const SECOND: u32 = Tick::PER_SECOND;
const NEVER: Tick = Tick(1 << 40);
/// The glade that most tests are about, and another.
const GLADE: u8 = 0;
const OTHER_GLADE: u8 = 7;
const NEST: Lair = Lair {
    context: Context::Nest,
    number: 1,
};

/// A dungeon of one room. The miner comes in at 3,2.
const HALL: &str = "\
XXXXXXXXXXXXXXXXXXX
X#.<.............#X
X#...............#X
X#...............#X
X#...............#X
X#...............#X
X#...............#X
X#...............#X
X#...............#X
X#...............#X
X#...............#X
X#...............#X
X#...............#X
X#...............#X
X#...............#X
X#...............#X
XXXXXXXXXXXXXXXXXXX";
const THRONE: TilePos = at(9, 9);
/// It is in reach of a miner who has just come in.
const ALTAR: TilePos = at(2, 2);
const SHRINE: [(TilePos, Feature); 2] = [(ALTAR, Feature::Altar), (THRONE, Feature::Throne)];

const fn at(x: i32, y: i32) -> TilePos {
    TilePos::new(x, y)
}

/// Put first in a test's tuning for a game with the dangers. Without it the game is a classic one.
const DANGERS: &str = "# With the dangers.\n";

fn arranged(setup: &str, tuning: &str, drawn: Option<(Place, Floor)>) -> Scene {
    let setup: Setup = toml::from_str(setup).unwrap();
    let generator =
        crate::generator::Generator::numbered(if tuning.starts_with(DANGERS) { 2 } else { 1 });
    let state = setup.arrange(Seed(1), generator.unwrap().tuning(tuning).unwrap());
    Scene::begin(state.unwrap(), drawn)
}

/// Just outside the gate, in Wilds where nothing grows unless a test plants it.
fn quiet(tuning: &str) -> Scene {
    let mut scene = arranged("place = 'wilds'", tuning, None);
    scene.hush();
    scene
}

fn hall(features: &[(TilePos, Feature)]) -> Floor {
    let mut floor = Drawing(HALL).to_floor();
    (floor.wall_hp, floor.wall_hardness) = (Hundredths::whole(10), Hundredths::ONE);
    floor.features.extend(features.iter().copied());
    floor
}

/// Just inside the first dungeon, which is in [`GLADE`] and is this floor.
fn inside(context: Context, tuning: &str, floor: Floor) -> Scene {
    let place = Place::Dungeon(Lair { context, number: 1 });
    let mut scene = arranged("place = 'wilds'", tuning, Some((place, floor)));
    scene.hush().raise(GLADE, context).enter(GLADE).events();
    scene
}

fn nest(features: &[(TilePos, Feature)]) -> Scene {
    inside(Context::Nest, "", hall(features))
}

impl Scene {
    fn hush(&mut self) -> &mut Self {
        self.set(|live| {
            live.wilds.next_site = Some(NEVER);
            for glade in &mut live.wilds.glades {
                glade.occupant = Occupant::Nothing;
            }
        })
    }

    fn plant(&mut self, glade: u8, context: Context, seconds_left: u32) -> &mut Self {
        let site = Site {
            context,
            ripens: self.now().after(seconds_left * SECOND),
            summons: None,
        };
        self.set(|live| live.wilds.glades[usize::from(glade)].occupant = Occupant::Site(site))
    }

    /// Summons a dungeon now.
    fn raise(&mut self, glade: u8, context: Context) -> &mut Self {
        let site = Site {
            context,
            ripens: self.now(),
            summons: Some(self.now()),
        };
        self.set(|live| live.wilds.glades[usize::from(glade)].occupant = Occupant::Site(site))
            .wait(0)
    }

    fn glade(&self, number: u8) -> Glade {
        self.live().wilds.glade(number)
    }

    fn attempt(&mut self, wilds_input: WildsInput) -> Result<(), Refusal> {
        self.send(Input::Wilds(wilds_input))
    }

    #[track_caller]
    fn wilds_input(&mut self, wilds_input: WildsInput) -> &mut Self {
        self.does(Input::Wilds(wilds_input))
    }

    /// Puts the miner down, and takes a step of no length so that what is there is met.
    fn stand(&mut self, at: TilePos, facing: Direction) -> &mut Self {
        self.put_at(at).walk(facing, 0)
    }

    /// Just south of a tile, facing it.
    fn face(&mut self, at: TilePos) -> &mut Self {
        self.stand(at.offset(0, 1), Direction::North)
    }

    fn visit(&mut self, glade: u8) -> &mut Self {
        self.face(self.glade(glade).cairn)
    }

    fn enter(&mut self, glade: u8) -> &mut Self {
        self.visit(glade).wilds_input(WildsInput::Pass)
    }

    /// Out of a dungeon, or from the Wilds to town.
    fn leave(&mut self) -> &mut Self {
        self.face(self.terrain().floor.entry)
            .wilds_input(WildsInput::Pass)
    }

    fn go_out(&mut self) -> &mut Self {
        self.put_at(town::GATE.offset(0, -1))
            .wilds_input(WildsInput::Pass)
    }

    fn claim(&mut self, glade: u8) -> &mut Self {
        self.give(Item::STAKE, 1)
            .visit(glade)
            .wilds_input(WildsInput::Stake)
    }

    /// At the altar of a [`SHRINE`], with votives.
    fn appease(&mut self) -> &mut Self {
        self.give(Item::VOTIVE, 4).face(ALTAR);
        (0..4).fold(self, |scene, _| {
            scene.wilds_input(WildsInput::Offer(Plea::Appease))
        })
    }

    fn seconds(&mut self, seconds: u32) -> &mut Self {
        self.wait(seconds * SECOND)
    }

    fn wait_until(&mut self, tick: Tick) -> &mut Self {
        self.wait(tick.since(self.now()))
    }

    fn underfoot(&self) -> TilePos {
        reach::underfoot(self.view())
    }

    fn health(&self) -> u32 {
        wilds::health::left(self.view().state)
    }

    fn wounded(&mut self, wounds: u32) -> &mut Self {
        self.set(|live| live.wilds.vigour.wounds = wounds)
    }

    fn creatures(&self) -> &[Creature] {
        &self.live().wilds.creatures.present
    }

    fn monster(&self) -> &Creature {
        self.live().wilds.creatures.monster().unwrap()
    }

    /// Strikes a creature from its own tile until it is beaten.
    fn beat(&mut self, id: u32) -> &mut Self {
        for _ in 0..40 {
            let Some(creature) = self.live().wilds.creatures.get(id) else {
                return self;
            };
            let tile = creature.position(self.now()).tile();
            self.wounded(0).put_at(tile).swing();
        }
        panic!("creature {id} still stands");
    }

    fn happened(&self, event: impl Into<Event>) -> bool {
        let event = event.into();
        self.saw(|it| *it == event)
    }
}
