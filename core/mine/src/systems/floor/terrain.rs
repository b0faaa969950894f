//! A floor's current terrain: the pristine floor with its mask applied.

use std::sync::Arc;

use sunstone_engine::{Hundredths, State, View};

use super::mask::{Mask, Origin};
use crate::content::feature::Feature;
use crate::content::floor::{Floor, Node, Tile};
use crate::content::landmark::Special;
use crate::content::prop::Prop;
use crate::generator::Generator;
use crate::systems::{Mine, town};
use crate::values::geometry::TilePos;
use crate::values::place::{Depth, Place};

pub struct Terrain<'a> {
    pub floor: Arc<Floor>,
    /// The base has no mask, and neither has a floor that is not in memory.
    pub mask: Option<&'a Mask>,
}

/// The generator that a place was made with, or would be made with now.
///
/// A floor keeps its generator when its mask is purged: it has that of the milestone above it, whose
/// mask is never purged. So an old save takes a new generator from its next milestone down.
pub fn generator_at(state: &State<Mine>, place: Place) -> &'static Generator {
    let pinned = |place| Generator::numbered(state.masks().get(&place)?.origin.generator).ok();
    let first = &state.editions()[0];
    let inherited = |depth: Depth| match depth.milestone_above() {
        Some(milestone) if milestone.get() > state.flags().deepest => None,
        milestone => (milestone.and_then(|it| pinned(Place::Floor(it))))
            .or(Some(Generator::of(first.rules, &first.tuning))),
    };
    (pinned(place).or_else(|| inherited(place.depth()?)))
        .unwrap_or(Generator::of(state.rules(), state.tuning()))
}

/// What kind of special floor is below the miner's, without generating it.
pub fn special_below(state: &State<Mine>) -> Option<Special> {
    let depth = state.live().place.depth()?.below()?;
    (generator_at(state, Place::Floor(depth)).special)(state.seed(), depth, state.tuning())
}

impl<'a> Terrain<'a> {
    /// Returns the terrain of the place where the miner is.
    pub fn here(view: View<'a, Mine>) -> Self {
        Self::at(view, view.state.live().place)
    }

    /// Returns the terrain of any place. A floor that is not in memory is as it would be generated now.
    pub fn at(view: View<'a, Mine>, place: Place) -> Self {
        let state = view.state;
        if place == Place::Base {
            return Self {
                floor: town::map_of(state),
                mask: None,
            };
        }
        let mask = state.masks().get(&place);
        let pinned = mask.and_then(|mask| state.editions().get(mask.origin.edition as usize));
        let tuning = pinned.map_or(state.tuning(), |edition| &edition.tuning);
        Self {
            floor: view
                .cache
                .floor(state.seed(), place, generator_at(state, place), tuning),
            mask,
        }
    }

    /// Returns the `Origin`, width and height for a new mask of this place.
    pub(crate) fn identity(&self, state: &State<Mine>, place: Place) -> (Origin, u8, u8) {
        let origin = Origin {
            generator: generator_at(state, place).version,
            edition: state.editions().len() as u32 - 1,
            pristine_hash: self.floor.hash(),
        };
        (
            origin,
            self.floor.tiles.width() as u8,
            self.floor.tiles.height() as u8,
        )
    }

    pub fn tile(&self, at: TilePos) -> Tile {
        match self.floor.tile(at) {
            Tile::Wall if self.mask.is_some_and(|mask| mask.dug.contains(&at)) => Tile::Floor,
            Tile::Chasm if self.mask.is_some_and(|mask| mask.planks.contains(&at)) => Tile::Plank,
            tile => tile,
        }
    }

    pub fn node(&self, at: TilePos) -> Option<Node> {
        let node = self.floor.nodes.get(&at)?;
        (!self.mask.is_some_and(|mask| mask.mined.contains_key(&at))).then_some(*node)
    }

    /// Returns the nodes that have not been mined.
    pub fn nodes(&self) -> impl Iterator<Item = (TilePos, Node)> {
        self.floor
            .nodes
            .keys()
            .filter_map(|&at| Some((at, self.node(at)?)))
    }

    /// Returns the pockets that have not been opened.
    pub fn pockets(&self) -> impl Iterator<Item = TilePos> {
        self.floor
            .pockets
            .iter()
            .copied()
            .filter(|&at| self.tile(at) == Tile::Wall)
    }

    /// Returns the walls near a tile that hide a pocket or a vein.
    pub fn hidden_near(
        &self,
        centre: TilePos,
        radius: Hundredths,
    ) -> impl Iterator<Item = TilePos> {
        let hidden = self
            .floor
            .pockets
            .iter()
            .chain(self.floor.veins.keys())
            .copied();
        hidden.filter(move |&at| centre.is_within(radius, at) && self.tile(at) == Tile::Wall)
    }

    /// The props that are still there.
    pub fn props(&self) -> impl Iterator<Item = (TilePos, Prop)> {
        let is_gone =
            |prop| prop == Prop::Dumbwaiter && self.mask.is_some_and(|m| m.dumbwaiter_gone);
        self.floor
            .props
            .iter()
            .map(|(&at, &prop)| (at, prop))
            .filter(move |&(_, prop)| !is_gone(prop))
    }

    pub fn feature(&self, at: TilePos) -> Option<Feature> {
        self.floor.features.get(&at).copied()
    }

    pub fn features(&self) -> impl Iterator<Item = (TilePos, Feature)> {
        self.floor
            .features
            .iter()
            .map(|(&at, &feature)| (at, feature))
    }

    fn is_barred(&self, at: TilePos) -> bool {
        match self.feature(at) {
            Some(feature) => feature.blocks(at, |at| self.is_used(at)),
            // Outside the gate, a used tile with no feature has a tent or a settler on it.
            None => !self.floor.features.is_empty() && self.is_used(at),
        }
    }

    /// Whether this tile has something that is meant to be struck.
    pub fn is_target(&self, at: TilePos) -> bool {
        let is_standing =
            matches!(self.feature(at), Some(Feature::Cairn | Feature::Pillar)) && !self.is_used(at);
        is_standing || self.node(at).is_some()
    }

    /// Whether a cart or chest has been searched, a lamppost is burning, or a feature has been used.
    pub fn is_used(&self, at: TilePos) -> bool {
        self.mask.is_some_and(|mask| mask.used.contains(&at))
            || self.floor.props.get(&at) == Some(&Prop::LitLamppost)
    }

    /// The walkable tiles that a node, a prop or a feature makes impassable.
    pub fn blocked(&self) -> impl Iterator<Item = TilePos> {
        let standing = self
            .nodes()
            .map(|(at, _)| at)
            .chain(self.props().map(|(at, _)| at))
            .chain(
                self.features()
                    .map(|(at, _)| at)
                    .filter(|&at| self.is_barred(at)),
            );
        standing.filter(|&at| self.tile(at).is_walkable())
    }

    /// Returns the hit points left in a node or wall that started with `full`.
    pub fn hp_left(&self, at: TilePos, full: Hundredths) -> Hundredths {
        self.mask
            .and_then(|mask| mask.hp_left.get(&at))
            .copied()
            .unwrap_or(full)
    }

    /// Whether the miner can stand here.
    pub fn is_open(&self, at: TilePos) -> bool {
        // A dumbwaiter never blocks: it is set in a wall, and is destroyed with it.
        let is_in_the_way = |prop: &Prop| *prop != Prop::Dumbwaiter;
        self.tile(at).is_walkable()
            && self.node(at).is_none()
            && !self.floor.props.get(&at).is_some_and(is_in_the_way)
            && !self.is_barred(at)
    }

    pub fn is_opaque(&self, at: TilePos) -> bool {
        self.tile(at).is_opaque()
    }

    /// The tiles as text, one string a row.
    pub fn rows(&self) -> Vec<String> {
        let tiles = &self.floor.tiles;
        (0..tiles.height())
            .map(|y| {
                (0..tiles.width())
                    .map(|x| self.tile(TilePos::new(x, y)).symbol())
                    .collect()
            })
            .collect()
    }
}
