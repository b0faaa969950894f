//! What is close enough to the miner to be used.

use sunstone_engine::View;

use crate::content::prop::Prop;
use crate::systems::Mine;
use crate::systems::floor::terrain::Terrain;
use crate::systems::input::Refusal;
use crate::values::geometry::TilePos;

pub fn underfoot(view: View<'_, Mine>) -> TilePos {
    view.state.live().body.position(view.now).tile()
}

/// The nearest of `tiles`, if any is in reach.
pub fn nearest(
    view: View<'_, Mine>,
    tiles: impl IntoIterator<Item = TilePos>,
) -> Result<TilePos, Refusal> {
    let miner = view.state.live().body.position(view.now);
    let reach = view.state.tuning().miner.reach_tiles.get();
    let near = tiles
        .into_iter()
        .filter(|at| miner.is_within(reach, at.centre()));
    near.min_by_key(|at| miner.distance_squared(at.centre()))
        .ok_or(Refusal::OutOfReach)
}

/// The nearest prop in reach that is one of `kinds`, and has not been used up.
pub fn prop(view: View<'_, Mine>, kinds: &[Prop]) -> Result<TilePos, Refusal> {
    let terrain = Terrain::here(view);
    let props = terrain
        .props()
        .filter(|&(at, prop)| kinds.contains(&prop) && !terrain.is_used(at));
    nearest(view, props.map(|(at, _)| at))
}

/// The tiles that share a side with the miner's and lie the way they face. A diagonal has two.
pub fn ahead(view: View<'_, Mine>) -> impl Iterator<Item = TilePos> + use<> {
    let (standing, (dx, dy)) = (underfoot(view), view.state.live().body.facing.offset());
    [standing.offset(dx, 0), standing.offset(0, dy)]
        .into_iter()
        .filter(move |&at| at != standing)
}
