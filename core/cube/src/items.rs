//! The 24 Item Cubes. Each is in exactly one place: on a square, in a face, or in a pillar.

use serde::{Deserialize, Serialize};
use sunstone_engine::Misfit;

use crate::faces::{Face, Side};
use crate::geometry::{Spot, Way};
use crate::rolling::Cutscene;
use crate::world::{CUBES, Material, World};
use crate::{Live, Play, Refusal, body, flags};

/// A side of a pillar.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Slot {
    pub pillar: u8,
    pub side: Way,
}

impl Slot {
    /// Returns the slot next to this spot, if there is one.
    pub fn beside(world: &World, at: Spot) -> Option<Self> {
        let (pillar, foot) = (0..)
            .zip(world.pillars)
            .find(|it| it.1.square().distance(at.square()) == 1)?;
        let side = Way::ALL.into_iter().find(|&side| foot.step(side) == at)?;
        Some(Self { pillar, side })
    }

    /// Returns the way that a face must point to fill this slot.
    pub fn facing(self) -> Side {
        Side::of(self.side.opposite())
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Whereabouts {
    Lying(Spot),
    /// Carried in a face. `unsaved_from` is where it was picked up, until a checkpoint saves it.
    Carried {
        face: Face,
        unsaved_from: Option<Spot>,
    },
    Deposited(Slot),
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Event {
    CubePickedUp {
        cube: u8,
        face: Face,
    },
    CubeDropped {
        cube: u8,
        at: Spot,
    },
    CubeDeposited {
        cube: u8,
        slot: Slot,
    },
    /// The player died before a checkpoint saved this cube.
    CubeForfeited {
        cube: u8,
        to: Spot,
    },
}

impl Live {
    fn cube_where(&self, is_it: impl Fn(Whereabouts) -> bool) -> Option<u8> {
        (0..).zip(self.cubes).find(|it| is_it(it.1)).map(|it| it.0)
    }

    pub fn cube_at(&self, spot: Spot) -> Option<u8> {
        self.cube_where(|it| it == Whereabouts::Lying(spot))
    }

    pub fn cube_in(&self, wanted: Face) -> Option<u8> {
        self.cube_where(|it| matches!(it, Whereabouts::Carried { face, .. } if face == wanted))
    }

    pub fn is_filled(&self, slot: Slot) -> bool {
        self.cubes.contains(&Whereabouts::Deposited(slot))
    }

    pub fn carried(&self) -> usize {
        self.cubes
            .iter()
            .filter(|it| matches!(it, Whereabouts::Carried { .. }))
            .count()
    }

    pub fn deposited(&self) -> usize {
        self.cubes
            .iter()
            .filter(|it| matches!(it, Whereabouts::Deposited(_)))
            .count()
    }

    /// The cube that could go into a pillar from here.
    pub fn deposit(&self, world: &World) -> Option<(u8, Slot)> {
        let slot = Slot::beside(world, self.standing.at).filter(|&it| !self.is_filled(it))?;
        Some((self.cube_in(self.standing.faces.face(slot.facing()))?, slot))
    }

    /// The cube that could be dropped here.
    pub fn droppable(&self, world: &World) -> Result<u8, Refusal> {
        let at = self.standing.at;
        let cube = self
            .cube_in(self.standing.faces.down)
            .ok_or(Refusal::NothingFacesDown)?;
        if at.is_wet() {
            Err(Refusal::InWater)
        } else if self.cube_at(at).is_some() {
            Err(Refusal::SquareTaken)
        } else if is_plain(world, at)
            || (world.homes[usize::from(cube)] == at && world.material(at) != Some(Material::Ice))
        {
            Ok(cube)
        } else {
            Err(Refusal::NotPlain)
        }
    }
}

/// Whether a spot is fixed ground with no feature. A cube's home does not count, so that it stays free for that cube.
pub fn is_plain(world: &World, at: Spot) -> bool {
    let has_panel = world
        .bridge
        .panels
        .iter()
        .any(|it| it.from.step(it.way) == at);
    let is_bare = !has_panel && !world.features.contains_key(&at);
    is_bare
        && !matches!(
            world.material(at),
            None | Some(Material::Ice | Material::Yard)
        )
}

pub fn apply(live: &mut Live, event: &Event) -> Result<(), Misfit> {
    let (Event::CubePickedUp { cube, .. }
    | Event::CubeDropped { cube, .. }
    | Event::CubeDeposited { cube, .. }
    | Event::CubeForfeited { cube, .. }) = *event;
    let was = live.cubes.get(usize::from(cube)).copied();
    live.cubes[usize::from(cube) % CUBES] = match (event, was) {
        (&Event::CubePickedUp { face, .. }, Some(Whereabouts::Lying(at)))
            if live.cube_in(face).is_none() =>
        {
            Whereabouts::Carried {
                face,
                unsaved_from: Some(at),
            }
        }
        (
            &Event::CubeDropped { at, .. } | &Event::CubeForfeited { to: at, .. },
            Some(Whereabouts::Carried { .. }),
        ) if at.is_in_world() && live.cube_at(at).is_none() => Whereabouts::Lying(at),
        (&Event::CubeDeposited { slot, .. }, Some(Whereabouts::Carried { .. }))
            if slot.pillar < 6 && !live.is_filled(slot) =>
        {
            Whereabouts::Deposited(slot)
        }
        _ => return Err(Misfit::new("that cube cannot go there from where it is")),
    };
    Ok(())
}

pub fn pick_up(game: &mut Play<'_>) {
    let live = game.state().live();
    let face = live.standing.faces.down;
    if let Some(cube) = live
        .cube_at(live.standing.at)
        .filter(|_| live.cube_in(face).is_none())
    {
        game.emit(Event::CubePickedUp { cube, face });
    }
}

pub fn deposit(game: &mut Play<'_>, cube: u8, slot: Slot) {
    game.emit(Event::CubeDeposited { cube, slot });
    let lit = game.state().live().deposited() as u8;
    game.emit(flags::Event::LampLit { lit });
    if usize::from(lit) == CUBES {
        game.emit(flags::Event::Won { at: game.now() });
        body::watch(game, Cutscene::Ending);
    }
}

pub fn forfeit(game: &mut Play<'_>) {
    for (cube, whereabouts) in (0..).zip(game.state().live().cubes) {
        if let Whereabouts::Carried {
            unsaved_from: Some(from),
            ..
        } = whereabouts
        {
            let is_taken = game.state().live().cube_at(from).is_some();
            let to = if is_taken {
                World::of(game.state()).homes[usize::from(cube)]
            } else {
                from
            };
            game.emit(Event::CubeForfeited { cube, to });
        }
    }
}
