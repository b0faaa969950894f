//! A scenario's `[setup]`: a state to start from, without playing up to it.

use serde::Deserialize;
use sunstone_engine::{Edition, Game, Misfit, Seed, State};

use crate::body::Pose;
use crate::faces::{Face, Side};
use crate::flags::Flags;
use crate::geometry::{Spot, Way};
use crate::items::{Slot, Whereabouts};
use crate::tuning::Tuning;
use crate::works::Stop;
use crate::world::{CUBES, World};
use crate::{Cube, Live};

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Setup {
    /// Where the cube starts. Its checkpoint is still the first spawn point, with the rest of this setup.
    pub at: Option<Spot>,
    /// The names of lifts that have been opened.
    pub open: Vec<String>,
    pub block_seated: bool,
    pub bridge_swung: bool,
    /// How many cubes are in the pillars, and how many more in the faces, from A on. They are taken in the map's order.
    pub deposited: u8,
    pub carried: u8,
}

impl Setup {
    pub fn arrange(&self, seed: Seed, tuning: Tuning) -> Result<State<Cube>, Misfit> {
        let world = World::numbered(tuning.map.get());
        let mut live = Live {
            pose: Pose::Resting { wakes: None },
            ..Live::at_start(world)
        };
        let works = &mut live.standing.works;
        for name in &self.open {
            let lift = world.lift_named(name).ok_or_else(|| {
                let names: Vec<_> = world.lifts.iter().map(|it| it.name.as_str()).collect();
                Misfit::new(format!(
                    "there is no lift called {name:?}; there are: {}",
                    names.join(", ")
                ))
            })?;
            works.lifts[usize::from(lift)] = Stop::Near;
        }
        works.is_bridge_swung = self.bridge_swung;
        if self.block_seated {
            (works.block, works.block_deck) = (world.block.slot, Side::Up);
        }
        live.checkpoint = live.standing;
        live.standing.at = self.at.unwrap_or(world.start);
        let is_fit = live
            .standing
            .works
            .footing(world, live.standing.at)
            .is_some()
            && !live.standing.at.is_submerged();
        Misfit::unless(
            is_fit,
            "there is nothing to stand on at that place and height",
        )?;

        let (deposited, carried) = (usize::from(self.deposited), usize::from(self.carried));
        let is_few =
            deposited < CUBES && carried <= Face::ALL.len() && deposited + carried <= CUBES;
        Misfit::unless(
            is_few,
            "there are 24 cubes, of which 23 can be deposited and 6 carried",
        )?;
        let slots = (0..self.deposited).map(|it| Slot {
            pillar: it / 4,
            side: Way::ALL[usize::from(it % 4)],
        });
        let faces = Face::ALL.map(|face| Whereabouts::Carried {
            face,
            unsaved_from: None,
        });
        let moved = slots
            .map(Whereabouts::Deposited)
            .chain(faces.into_iter().take(carried));
        live.cubes
            .iter_mut()
            .zip(moved)
            .for_each(|(cube, to)| *cube = to);

        let flags = Flags {
            lamps_lit: self.deposited,
            ..Flags::default()
        };
        let state = State::from_parts(
            seed,
            vec![Edition::new(Cube::RULES, tuning)],
            live,
            flags,
            Vec::new(),
        );
        state.ok_or_else(|| Misfit::new("it has no edition"))
    }
}
