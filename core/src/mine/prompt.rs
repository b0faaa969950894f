//! What the "use" key would do where the miner stands.

use super::floor::Prop;
use super::floor::terrain::Terrain;
use super::geometry::TilePos;
use super::input::Input;
use super::live::in_reach;
use super::{Mine, backpack, base};
use crate::View;

/// Something in reach, and the input that uses it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Prompt {
    pub at: TilePos,
    pub input: Input,
}

/// The nearest thing to use. Loot that cannot be carried never hides a ladder or a shaft.
pub fn prompt(view: View<'_, Mine>) -> Option<Prompt> {
    let live = view.state.live();
    let floor = Terrain::here(view).floor;
    let load = backpack::Load::of(view.state);
    let loot = backpack::loot_in_reach(view);
    let fitting = loot.filter(|(_, pile)| pile.iter().any(|(item, _)| load.room_for(item) > 0));
    let offers = [
        (fitting.map(|(at, _)| at), Input::PickUp),
        (Some(floor.exit), Input::Descend),
        (live.place.depth().map(|_| floor.entry), Input::Ascend),
        (base::prop_in_reach(view, Prop::Chest), Input::StoreAll),
        (base::prop_in_reach(view, Prop::Workbench), Input::Repair),
    ];
    let miner = live.body.position(view.now);
    (offers.into_iter())
        .filter_map(|(at, input)| {
            Some(Prompt {
                at: at.filter(|&at| in_reach(view, at))?,
                input,
            })
        })
        .min_by_key(|prompt| miner.distance_squared(prompt.at.centre()))
        .or(loot.map(|(at, _)| Prompt {
            at,
            input: Input::PickUp,
        }))
}
