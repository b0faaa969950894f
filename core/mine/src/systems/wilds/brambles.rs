//! The growth that spreads from an overgrown glade. Which tiles it has taken follows from the site's size, so only cutting is logged.

use serde::{Deserialize, Serialize};
use sunstone_engine::{Hundredths, Misfit, Tick, View};

use super::{danger, site, sway};
use crate::content::floor::Tile;
use crate::systems::floor::terrain::Terrain;
use crate::systems::live::Live;
use crate::systems::miner::goods::Source;
use crate::systems::miner::{backpack, reach};
use crate::systems::{Mine, Play};
use crate::values::context::Context;
use crate::values::geometry::TilePos;
use crate::values::item::Supply;
use crate::values::place::Place;

/// A cut undoes this share of the growth that a blow on the site itself does.
const CUT_SHARE: Hundredths = Hundredths(20);
const PLANK_PERCENT: u32 = 25;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Event {
    BramblesCut { tiles: Vec<TilePos>, regrow: Tick },
}

/// The brambles at one moment.
pub struct Brambles<'a> {
    /// Each overgrown glade's number, its middle and its radius.
    patches: Vec<(u8, TilePos, Hundredths)>,
    cut: &'a [(TilePos, Tick)],
    now: Tick,
}

/// A scrambled number that is fixed for a tile.
fn grain(x: i32, y: i32) -> u32 {
    let mixed =
        x.cast_unsigned().wrapping_mul(0x9e37_79b1) ^ y.cast_unsigned().wrapping_mul(0x85eb_ca6b);
    (mixed ^ mixed >> 15).wrapping_mul(0x2c1b_3c6d) >> 16
}

impl<'a> Brambles<'a> {
    pub fn of(view: View<'a, Mine>) -> Self {
        let (state, live) = (view.state, view.state.live());
        let glades = live
            .wilds
            .numbered()
            .filter(|_| live.place == Place::Wilds && danger::tuning(state).is_some());
        let patches = glades.filter_map(|(number, glade)| {
            let of_site = glade
                .site()
                .map(|it| (it.context, it.radius(view.now, &state.tuning().wilds.sites)));
            let (context, radius) = of_site.or(glade
                .thriving()
                .map(|it| (it.lair.context, sway::claim_radius(&it))))?;
            (context == Context::Growth).then_some((number, glade.cairn, radius))
        });
        Self {
            patches: patches.collect(),
            cut: &live.venture.cut,
            now: view.now,
        }
    }

    /// Returns the glade whose brambles have taken a tile, cut or not. They run out in clumps, some further than its ring.
    pub fn owner(&self, terrain: &Terrain<'_>, at: TilePos) -> Option<u8> {
        let percent = 65 + grain(at.x / 2, at.y / 2) % 90;
        let reaches =
            |it: &&(u8, TilePos, Hundredths)| it.1.is_within(it.2.scaled(percent.into(), 100), at);
        let patch = self.patches.iter().find(reaches)?;
        let is_bare = terrain.tile(at) == Tile::Floor
            && terrain.is_open(at)
            && terrain.floor.entry.distance_squared(at) > 16;
        (is_bare && grain(at.x, at.y) % 100 < 85).then_some(patch.0)
    }

    pub fn is_cut(&self, at: TilePos) -> bool {
        self.cut.iter().any(|it| it.0 == at && self.now < it.1)
    }

    pub fn cover(&self, terrain: &Terrain<'_>, at: TilePos) -> bool {
        self.owner(terrain, at).is_some() && !self.is_cut(at)
    }
}

/// Returns the brambles that a swing at a tile would cut: there, beside it and underfoot.
pub fn in_the_way(view: View<'_, Mine>, at: TilePos) -> Vec<TilePos> {
    let (brambles, terrain, miner) = (
        Brambles::of(view),
        Terrain::here(view),
        reach::underfoot(view),
    );
    let swept = at
        .square(1)
        .filter(|it| it.distance_squared(at) <= 1 || *it == miner);
    swept.filter(|&it| brambles.cover(&terrain, it)).collect()
}

pub(super) fn cut(game: &mut Play<'_>, tiles: Vec<TilePos>, strength: Hundredths) {
    let (state, first) = (game.state(), tiles[0]);
    let owner = Brambles::of(game.view()).owner(&Terrain::here(game.view()), first);
    let site = owner.and_then(|it| {
        Some((
            it,
            state
                .live()
                .wilds
                .glade(it)
                .site()
                .filter(|site| site.summons.is_none())?,
        ))
    });
    let mut dice = state.seed().dice(
        "bramble",
        &[first.key(), state.live().venture.cut.len() as u64],
    );
    let regrow = game
        .now()
        .after(danger::figure(state, |it| it.bramble_seconds.ticks()));
    game.emit(Event::BramblesCut { tiles, regrow });
    if dice.chance(PLANK_PERCENT) {
        backpack::gain(game, Supply::Plank.into(), 1, Source::Site(first));
    }
    if let Some((number, site)) = site {
        site::push_back(game, number, site, strength.times(CUT_SHARE));
        site::clear_if_undone(game, number);
    }
}

pub(crate) fn apply(
    live: &mut Live,
    tick: Tick,
    Event::BramblesCut { tiles, regrow }: &Event,
) -> Result<(), Misfit> {
    live.venture.cut.retain(|it| tick < it.1);
    live.venture
        .cut
        .extend(tiles.iter().map(|&at| (at, *regrow)));
    Misfit::unless(live.place == Place::Wilds, "no brambles grow there")
}
