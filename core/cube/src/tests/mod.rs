//! The Mini-World's rules, played through inputs on the real map.

mod directions;
mod dying;
mod hints;
mod items;
mod keys;
mod moving_parts;
mod new_map;
mod reaching;
mod rolling;
mod talking;
mod triplets;
mod winning;

use Way::{East, North, South, West};
use sunstone_engine::{Bot, Cause, Game, Seed, Simulation, State, Tick};

use crate::body::{self, Pose};
use crate::bot::search::{Node, Search};
use crate::faces::Side;
use crate::geometry::{Spot, Way};
use crate::rolling::Gait;
use crate::setup::Setup;
use crate::world::World;
use crate::{Cube, Event, Input, Live, Refusal};

fn spot(x: i16, y: i16, z: i16) -> Spot {
    Spot { x, y, z }
}

fn lift(name: &str) -> u8 {
    World::newest().lift_named(name).unwrap()
}

/// A game that checks its invariants after every step, and keeps its events.
struct Scene {
    game: Simulation<Cube>,
    events: Vec<Event>,
}

impl Scene {
    fn of(state: State<Cube>, now: Tick) -> Self {
        Self {
            game: Simulation::new(state, now),
            events: Vec::new(),
        }
    }

    fn new_game(seed: u64) -> Self {
        Self::of(
            State::new(
                Seed(seed),
                sunstone_engine::Edition::new(Cube::RULES, Default::default()),
            ),
            Tick(0),
        )
    }

    fn with(setup: Setup) -> Self {
        Self::of(setup.arrange(Seed(1), Default::default()).unwrap(), Tick(0))
    }

    fn at(x: i16, y: i16, z: i16) -> Self {
        Self::carrying(0, spot(x, y, z))
    }

    fn carrying(carried: u8, at: Spot) -> Self {
        Self::with(Setup {
            at: Some(at),
            carried,
            ..Setup::default()
        })
    }

    fn opened(name: &str, at: Spot) -> Self {
        Self::with(Setup {
            at: Some(at),
            open: vec![name.to_owned()],
            ..Setup::default()
        })
    }

    fn state(&self) -> &State<Cube> {
        self.game.view().state
    }

    fn live(&self) -> &Live {
        self.state().live()
    }

    fn now(&self) -> Tick {
        self.game.view().now
    }

    fn place(&self) -> Spot {
        self.live().standing.at
    }

    fn height_of(&self, name: &str) -> i16 {
        World::newest().lifts[usize::from(lift(name))]
            .height(self.live().standing.works.stop(lift(name)))
    }

    fn send(&mut self, input: Input) -> Option<Refusal> {
        let step = self.game.run(Cause::Input(input)).unwrap();
        Cube::check_invariants(self.game.view()).unwrap();
        self.events.extend(step.events);
        step.refusal
    }

    fn wait(&mut self, ticks: u32) -> &mut Self {
        let until = self.now().after(ticks);
        while let Some(step) = self.game.advance(until).unwrap() {
            Cube::check_invariants(self.game.view()).unwrap();
            self.events.extend(step.events);
        }
        self
    }

    fn settle(&mut self) -> &mut Self {
        while !matches!(self.live().pose, Pose::Resting { .. } | Pose::Talking(_)) {
            self.wait(1);
        }
        self
    }

    /// Holds a direction until the cube has tipped, and lets go.
    fn tip(&mut self, way: Way) -> &mut Self {
        self.send(Input::Steer(way));
        while matches!(self.live().pose, Pose::Leaning { .. }) {
            self.wait(1);
        }
        self.send(Input::LetGo);
        self
    }

    fn roll(&mut self, ways: &[Way]) -> &mut Self {
        ways.iter().for_each(|&way| _ = self.tip(way).settle());
        self
    }

    /// Takes the shortest way to where `is_there` holds.
    #[track_caller]
    fn go(&mut self, is_there: impl Fn(&Node) -> bool) -> &mut Self {
        let (state, start) = (self.state().clone(), Node::of(self.game.view()));
        let mut search = Search::from(World::newest(), start, state.live(), state.tuning());
        loop {
            let (number, node) = search.visit().expect("there is a way");
            if is_there(&node) {
                search
                    .route(number)
                    .into_iter()
                    .for_each(|(way, _)| _ = self.roll(&[way]));
                return self;
            }
            search.expand(number);
        }
    }

    #[track_caller]
    fn go_to(&mut self, at: Spot) -> &mut Self {
        self.go(|it| it.standing.at == at)
    }

    #[track_caller]
    fn go_with_a_cube_down(&mut self, at: Spot) -> &mut Self {
        self.go(|it| it.standing.at == at && it.has_cube(Side::Down))
    }

    fn die(&mut self) -> &mut Self {
        assert_eq!(self.send(Input::ReturnToCheckpoint), None);
        self.settle()
    }

    fn gaits(&self) -> Vec<Gait> {
        let gait = |event: &Event| match event {
            Event::Body(body::Event::Moved { taken, .. }) => Some(taken.gait),
            _ => None,
        };
        self.events.iter().filter_map(gait).collect()
    }

    fn saw(&self, event: impl Into<Event>) -> bool {
        self.events.contains(&event.into())
    }

    fn death(&self) -> Option<crate::checkpoint::Death> {
        self.events.iter().find_map(|event| match event {
            Event::Checkpoint(crate::checkpoint::Event::Died { death, .. }) => Some(*death),
            _ => None,
        })
    }

    /// Lets a bot play for that long, or until it has won.
    fn hand_to(&mut self, bot: &mut impl Bot<Cube>, seconds: u32) -> &mut Self {
        let end = self.now().after(seconds * Tick::PER_SECOND);
        while self.now() < end && self.state().flags().won_at.is_none() {
            let turn = bot.turn(self.game.view());
            turn.input.map(|input| self.send(input));
            self.wait(turn.wait_ticks);
        }
        self
    }
}
