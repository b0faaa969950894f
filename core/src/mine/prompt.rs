//! What the "use" key is for where the miner stands.

use super::floor::Prop;
use super::floor::terrain::Terrain;
use super::geometry::TilePos;
use super::input::Input;
use super::light::charging;
use super::place::Place;
use super::{Mine, backpack, fixtures, hazard, reach};
use crate::View;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Offer {
    /// One input does it.
    Act(Input),
    /// There are choices to make at this prop.
    Visit(Prop),
    /// The mine entrance, with its choice of floors.
    Entrance,
    /// The guild's notice, beside a shaft that it has closed.
    Notice,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Prompt {
    pub at: TilePos,
    pub offer: Offer,
}

/// The nearest thing to use. Loot that cannot be carried never hides anything else.
pub fn prompt(view: View<'_, Mine>) -> Option<Prompt> {
    let (live, terrain) = (view.state.live(), Terrain::here(view));
    let loot = backpack::loot_in_reach(view).ok();
    let mut offers = vec![
        (
            loot.filter(|&(_, fits)| fits).map(|(at, _)| at),
            Offer::Act(Input::PickUp),
        ),
        (
            fixtures::chasm_ahead(view).ok(),
            Offer::Act(Input::LayPlank),
        ),
    ];
    if live.place == Place::Base {
        offers.push((Some(terrain.floor.exit), Offer::Entrance));
    } else if hazard::below(view.state).is_some() {
        offers.extend([0, 1].map(|east| (Some(terrain.floor.exit.offset(east, 0)), Offer::Notice)));
    } else {
        offers.push((Some(terrain.floor.exit), Offer::Act(Input::Descend)));
    }
    if live.place != Place::Base {
        offers.push((Some(terrain.floor.entry), Offer::Act(Input::Ascend)));
    }
    if let Ok((at, stone)) = charging::beam_in_reach(view) {
        let input = if stone.is_some() {
            Input::TakeFromBeam
        } else {
            Input::PlaceInBeam
        };
        offers.push((Some(at), Offer::Act(input)));
    }
    for (at, prop) in terrain
        .props()
        .filter(|&(at, prop)| prop != Prop::House && !terrain.is_used(at))
    {
        let offer = match prop {
            Prop::Workbench => Offer::Act(Input::Repair),
            Prop::Lamppost => Offer::Act(Input::LightLamppost),
            Prop::Cart | Prop::RelicChest => Offer::Act(Input::Search),
            _ => Offer::Visit(prop),
        };
        offers.push((Some(at), offer));
    }

    let nearest = reach::nearest(view, offers.iter().filter_map(|&(at, _)| at)).ok();
    let chosen = offers
        .into_iter()
        .find(|&(at, _)| at.is_some() && at == nearest);
    let (at, offer) = chosen.unwrap_or((loot.map(|(at, _)| at), Offer::Act(Input::PickUp)));
    Some(Prompt { at: at?, offer })
}
