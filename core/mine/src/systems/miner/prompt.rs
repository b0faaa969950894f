//! What the "use" key would do where the miner stands.

use sunstone_engine::View;

use super::{backpack, reach};
use crate::content::feature::Feature;
use crate::content::prop::{Prop, Purpose};
use crate::systems::floor::fixtures;
use crate::systems::floor::terrain::Terrain;
use crate::systems::input::Input;
use crate::systems::journal::{Discovery, story};
use crate::systems::light::charging;
use crate::systems::town::parties;
use crate::systems::travel::hazard;
use crate::systems::wilds::{WildsInput, character, device, glade, passage, settlement};
use crate::systems::{Mine, town};
use crate::values::geometry::TilePos;
use crate::values::place::Place;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Offer {
    /// The key sends this input.
    Act(Input),
    /// The key opens this prop's menu.
    Visit(Prop),
    /// The mine entrance, with its choice of floors.
    Entrance,
    /// The guild's notice, beside a shaft that it has closed.
    Notice,
    /// A cairn or a stake in the Wilds, with what can be done in its glade.
    Glade,
    Altar,
    /// The well, where characters are created and switched.
    Well,
    /// A milestone's page of the story, which can be read again.
    Note,
    /// One of a war camp's people.
    Settler,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Prompt {
    pub at: TilePos,
    pub offer: Offer,
}

fn above_ground(view: View<'_, Mine>, terrain: &Terrain<'_>) -> Vec<(Option<TilePos>, Offer)> {
    let (live, wilds_input) = (view.state.live(), |wilds_input| {
        Offer::Act(Input::Wilds(wilds_input))
    });
    let glade = glade::in_reach(view).ok().map(|it| it.1);
    // A living dungeon's cairn has no menu: the miner can only go in.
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
            settlement::in_reach(view).ok().map(|it| it.2),
            Offer::Settler,
        ),
        (
            glade.filter(|it| it.claim.is_some()).map(|it| it.stake()),
            Offer::Glade,
        ),
        (
            passage::in_reach(view).ok().map(|it| it.0),
            wilds_input(WildsInput::Pass),
        ),
        (
            device::in_reach(view).ok().map(|it| it.0),
            wilds_input(WildsInput::Handle),
        ),
        (device::altar_in_reach(view).ok(), Offer::Altar),
        (
            reach::nearest(view, hearths).ok(),
            wilds_input(WildsInput::MakeCamp),
        ),
    ]
}

/// Returns the prompt for the nearest usable thing. Loot that cannot be carried has the lowest priority.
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
    if let Some(depth) = live.place.depth() {
        let is_shut = !view.state.flags().journal.has(Discovery::Strongbox(depth));
        let strongbox = parties::strongbox(view.state, &terrain, live.place).filter(|_| is_shut);
        offers.push((strongbox.map(|it| it.0), Offer::Act(Input::OpenStrongbox)));
        offers.push((
            story::note_at(view.state, &terrain, live.place),
            Offer::Note,
        ));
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
    for (at, prop) in terrain.props().filter(|&(at, _)| !terrain.is_used(at)) {
        let offer = match prop.purpose() {
            Purpose::Scenery => continue,
            Purpose::Repair => Offer::Act(Input::Repair),
            Purpose::Light => Offer::Act(Input::LightLamppost),
            Purpose::Search => Offer::Act(Input::Search),
            Purpose::Visit(_) => Offer::Visit(prop),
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
