//! What the "use" key is for where the miner stands.

use super::floor::terrain::Terrain;
use super::floor::{Feature, Prop};
use super::geometry::TilePos;
use super::input::Input;
use super::light::charging;
use super::place::Place;
use super::wilds::{Deed, character, device, glade, passage};
use super::{Mine, backpack, fixtures, hazard, reach, town};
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
    /// A cairn or a stake in the Wilds, with what can be done in its glade.
    Glade,
    Altar,
    /// Where characters are made and changed.
    Well,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Prompt {
    pub at: TilePos,
    pub offer: Offer,
}

fn above_ground(view: View<'_, Mine>, terrain: &Terrain<'_>) -> Vec<(Option<TilePos>, Offer)> {
    let (live, deed) = (view.state.live(), |deed| Offer::Act(Input::Wilds(deed)));
    let glade = glade::in_reach(view).ok().map(|it| it.1);
    // While its monster lives, all that can be done at a dungeon is to go in.
    let cairn = glade
        .filter(|it| it.thriving().is_none())
        .map(|it| it.cairn);
    let hearths = terrain
        .features()
        .filter(|it| it.1 == Feature::Hearth)
        .map(|it| it.0);
    vec![
        (
            (live.place == Place::Base).then_some(terrain.floor.exit),
            Offer::Entrance,
        ),
        (
            character::well_in_reach(view).ok().map(|()| town::WELL),
            Offer::Well,
        ),
        (cairn, Offer::Glade),
        (
            glade.filter(|it| it.claim.is_some()).map(|it| it.stake()),
            Offer::Glade,
        ),
        (
            passage::in_reach(view).ok().map(|it| it.0),
            deed(Deed::Pass),
        ),
        (
            device::in_reach(view).ok().map(|it| it.0),
            deed(Deed::Handle),
        ),
        (device::altar_in_reach(view).ok(), Offer::Altar),
        (reach::nearest(view, hearths).ok(), deed(Deed::MakeCamp)),
    ]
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
    if live.place.depth().is_none() {
        offers.extend(above_ground(view, &terrain));
    } else if hazard::below(view.state).is_some() {
        offers.extend([0, 1].map(|east| (Some(terrain.floor.exit.offset(east, 0)), Offer::Notice)));
    } else {
        offers.push((Some(terrain.floor.exit), Offer::Act(Input::Descend)));
    }
    if live.place.depth().is_some() {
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
