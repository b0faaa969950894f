//! Keys, switches and moving parts: their state, their events, and the solids that they make.

use serde::{Deserialize, Serialize};
use sunstone_engine::Misfit;

use crate::faces::{Face, Side};
use crate::geometry::{EDGE, Spot, Square, Way};
use crate::world::{Colour, LIFTS, Lift, Material, World};

/// How far the platform goes on any version of the map.
pub const MOST_PLATFORM_SQUARES: u8 = 8;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Stop {
    Parked,
    Near,
    Far,
}

impl Lift {
    pub fn height(&self, stop: Stop) -> i16 {
        [self.parked, None, self.far][stop as usize].unwrap_or(self.near)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Dye {
    pub colour: Colour,
    pub face: Face,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Works {
    pub keys: [Option<Dye>; 2],
    /// Each lift's stop, in the map's order.
    pub lifts: [Stop; LIFTS],
    pub block: Square,
    /// Which way the block's walkway face points.
    pub block_deck: Side,
    /// The platform's distance from its west dock, in squares.
    pub platform: u8,
    pub is_bridge_swung: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Event {
    KeyTaken {
        colour: Colour,
        face: Face,
    },
    /// A key was carried out of its zone, or another key has opened its lift.
    KeyLost {
        colour: Colour,
    },
    KeyUsed {
        colour: Colour,
    },
    SwitchPressed {
        lift: u8,
    },
    LiftMoved {
        lift: u8,
        from: Stop,
        to: Stop,
        ticks: u32,
    },
    BlockRolled {
        way: Way,
        to: Square,
        deck: Side,
    },
    BlockStuck {
        way: Way,
    },
    PlatformMoved {
        to: u8,
    },
    BridgeSwung {
        is_swung: bool,
    },
}

/// What a solid is part of.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Footing {
    Fixed(Material),
    Lift(u8),
    Block,
    /// The platform. On either end square, this holds the way that its controller points.
    Platform(Option<Way>),
    Bridge,
}

#[derive(Debug, Clone, Copy)]
pub struct Solid {
    pub bottom: i16,
    pub top: i16,
    pub footing: Footing,
}

impl Works {
    pub fn at_start(world: &World) -> Self {
        Self {
            keys: [None; 2],
            lifts: world
                .lifts
                .each_ref()
                .map(|it| it.parked.map_or(Stop::Near, |_| Stop::Parked)),
            block: world.block.at.square(),
            block_deck: world.block.deck,
            platform: 0,
            is_bridge_swung: false,
        }
    }

    pub fn stop(&self, lift: u8) -> Stop {
        self.lifts
            .get(usize::from(lift))
            .copied()
            .unwrap_or(Stop::Parked)
    }

    pub fn is_open(&self, lift: u8) -> bool {
        self.stop(lift) != Stop::Parked
    }

    pub fn is_block_seated(&self, world: &World) -> bool {
        self.block == world.block.slot
    }

    /// Counts the open lifts, plus one if the block is seated. Only a death can lower it.
    pub fn solved(&self, world: &World) -> usize {
        self.lifts.iter().filter(|&&it| it != Stop::Parked).count()
            + usize::from(self.is_block_seated(world))
    }

    pub fn dyes(&self) -> impl Iterator<Item = Dye> + use<> {
        self.keys.into_iter().flatten()
    }

    pub fn holds(&self, colour: Colour) -> bool {
        self.dyes().any(|it| it.colour == colour)
    }

    pub fn platform_middle(&self, world: &World) -> Spot {
        let dock = world.platform.at;
        dock.square().offset(self.platform.into(), 0).at(dock.z)
    }

    /// The event that sends a lift to a stop.
    pub fn send(&self, world: &World, lift: u8, to: Stop) -> Event {
        let (plan, from) = (&world.lifts[usize::from(lift)], self.stop(lift));
        let voxels = plan.height(from).abs_diff(plan.height(to));
        Event::LiftMoved {
            lift,
            from,
            to,
            ticks: 20 + 2 * u32::from(voxels),
        }
    }

    /// Returns the moving part on a square. No two ever share one.
    fn moving_part(&self, world: &World, square: Square) -> Option<Solid> {
        let solid = |top: i16, thickness: i16, footing| {
            Some(Solid {
                bottom: top - thickness,
                top,
                footing,
            })
        };
        let (middle, pivot) = (self.platform_middle(world), world.bridge.pivot);
        let (across, along) = match self.is_bridge_swung {
            true => (square.y.abs_diff(pivot.y), square.x.abs_diff(pivot.x)),
            false => (square.x.abs_diff(pivot.x), square.y.abs_diff(pivot.y)),
        };
        if let Some(lift) = world.lift_at(square) {
            let top = world.lifts[usize::from(lift)].height(self.stop(lift));
            solid(top, top, Footing::Lift(lift))
        } else if square == self.block {
            let rise = if self.is_block_seated(world) { 0 } else { EDGE };
            solid(world.block.at.z + rise, EDGE, Footing::Block)
        } else if square.y == middle.y && square.x.abs_diff(middle.x) <= 1 {
            let way = [Way::West, Way::East]
                .into_iter()
                .find(|&it| middle.step(it).x == square.x);
            solid(middle.z, middle.z, Footing::Platform(way))
        } else if across == 0 && along <= world.bridge.arm {
            solid(pivot.z, 2, Footing::Bridge)
        } else {
            None
        }
    }

    pub fn solids<'a>(
        &self,
        world: &'a World,
        square: Square,
    ) -> impl Iterator<Item = Solid> + Clone + use<'a> {
        let fixed = world.column(square).iter();
        fixed
            .map(|it| Solid {
                bottom: it.bottom,
                top: it.top,
                footing: Footing::Fixed(it.material),
            })
            .chain(self.moving_part(world, square))
    }

    pub fn footing(&self, world: &World, spot: Spot) -> Option<Footing> {
        let under = self
            .solids(world, spot.square())
            .filter(|it| it.top == spot.z)
            .last();
        under.map(|it| it.footing)
    }

    pub fn apply(&mut self, event: &Event) -> Result<(), Misfit> {
        match *event {
            Event::KeyTaken { colour, face } => {
                let free = self.keys.iter_mut().find(|it| it.is_none());
                *free.ok_or_else(|| Misfit::new("two keys are held already"))? =
                    Some(Dye { colour, face });
            }
            Event::KeyLost { colour } | Event::KeyUsed { colour } => {
                Misfit::unless(self.holds(colour), "that key is not held")?;
                self.keys = [self.dyes().find(|it| it.colour != colour), None];
            }
            Event::LiftMoved { lift, from, to, .. } => {
                let stop = self
                    .lifts
                    .get_mut(usize::from(lift))
                    .filter(|it| **it == from);
                *stop.ok_or_else(|| Misfit::new("no such lift is at that stop"))? = to;
            }
            Event::BlockRolled { way, to, deck } => {
                Misfit::unless(
                    self.block.step(way) == to,
                    "the block is not beside that square",
                )?;
                (self.block, self.block_deck) = (to, deck);
            }
            Event::PlatformMoved { to } => {
                Misfit::unless(
                    to <= MOST_PLATFORM_SQUARES,
                    "the platform does not go so far",
                )?;
                self.platform = to;
            }
            Event::BridgeSwung { is_swung } => self.is_bridge_swung = is_swung,
            Event::SwitchPressed { .. } | Event::BlockStuck { .. } => {}
        }
        Ok(())
    }
}
