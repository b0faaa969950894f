//! The text of the Wilds: names, news, prompts and goals.

use sunstone_engine::{Tick, View};
use sunstone_mine::content::feature::Feature;
use sunstone_mine::systems::floor::terrain::Terrain;
use sunstone_mine::systems::miner::reach;
use sunstone_mine::systems::wilds::glade::{self, Dungeon, Occupant};
use sunstone_mine::systems::wilds::{
    WildsInput, character, claim, device, health, passage, raid, rot, site, sway,
};
use sunstone_mine::systems::{Event, Mine, flags};
use sunstone_mine::values::context::Context;
use sunstone_mine::values::geometry::TilePos;
use sunstone_mine::values::place::Place;

use super::{any_dungeon, look_of};
use crate::draw::art::place_name;
use crate::draw::goal::Goal;

pub fn monster(context: Context) -> &'static str {
    look_of(context).monster
}

pub fn site(context: Context) -> &'static str {
    look_of(context).site
}

pub fn dungeon(context: Context) -> &'static str {
    place_name(any_dungeon(context))
}

pub fn weather(context: Context) -> &'static str {
    look_of(context).weather.name
}

/// Minutes and seconds, rounded up.
pub fn clock(ticks: u32) -> String {
    let seconds = ticks.div_ceil(Tick::PER_SECOND);
    format!("{}:{:02}", seconds / 60, seconds % 60)
}

/// Returns the headline and subtitle that announce an event, if it has any.
pub(in crate::draw) fn news(event: &Event) -> Option<(String, &'static str)> {
    let plain = |words: &str, detail| (words.to_owned(), detail);
    Some(match *event {
        Event::Passage(passage::Event::PlaceEntered {
            place: Place::Dungeon(lair),
            ..
        }) => plain(dungeon(lair.context), "A dungeon"),
        Event::Passage(passage::Event::WildsDiscovered { .. }) => {
            plain("The Wilds", "Things grow out here, and some of them bite")
        }
        Event::Site(site::Event::SiteAppeared {
            context,
            by: Some(_),
            ..
        }) => plain(site(context), "A dungeon has seeded it in the Wilds"),
        Event::Site(site::Event::SiteCleared { context, .. }) => (
            format!("{} cleared", site(context)),
            "The guild pays a bounty",
        ),
        Event::Site(site::Event::DungeonSummoned { dungeon: lair, .. }) => {
            plain(dungeon(lair.context), "A dungeon has come to the Wilds")
        }
        Event::Sway(sway::Event::WeatherChanged { to: Some(context) }) => {
            plain(weather(context), "A dungeon holds sway over the Wilds")
        }
        Event::Sway(sway::Event::InvasionGathered { .. }) => plain(
            "The Dermin are digging",
            "They will be in the mine once you are home",
        ),
        Event::Raid(raid::Event::RaidAnnounced { .. }) => plain(
            "A raid is coming",
            "It will wait until you are in the Wilds",
        ),
        Event::Raid(raid::Event::RaidBegan { .. }) => {
            plain("Raiders!", "Beat them before your claim is lost")
        }
        Event::Raid(raid::Event::RaidRepelled) => plain("The raid is over", "Your claim stands"),
        Event::Claim(claim::Event::ClaimStaked { .. }) => plain(
            "Glade claimed",
            "Nothing takes root here while its upkeep is paid",
        ),
        Event::Claim(claim::Event::ClaimLapsed { .. }) => {
            plain("A claim has lapsed", "Pay its upkeep at the stake")
        }
        Event::Rot(rot::Event::MonsterReturned { dungeon, .. }) => (
            format!("{} returns", monster(dungeon.context)),
            "It wanted a sacrifice",
        ),
        Event::Rot(rot::Event::DungeonCrumbled { dungeon: lair, .. }) => {
            plain(dungeon(lair.context), "It has fallen into ruin")
        }
        Event::Health(health::Event::MinerRescued) => {
            plain("Rescued", "The guild has carried you home")
        }
        Event::Character(character::Event::CharacterLanded { meteor, .. }) => (
            format!("A {meteor} meteor lands"),
            "A new miner has come to town",
        ),
        Event::Progress(flags::Event::FloorInvaded { depth, .. }) => (
            format!("{depth} is invaded"),
            "Hire a party, or clear the Dermin's dungeon",
        ),
        Event::Progress(flags::Event::InvasionLifted { depth }) => (
            format!("{depth} is open"),
            "Without their queen, the Dermin have fled",
        ),
        Event::Progress(flags::Event::MonsterDefeated {
            dungeon,
            was_appeased,
        }) => (
            format!(
                "{} is {}",
                monster(dungeon.context),
                if was_appeased { "appeased" } else { "beaten" }
            ),
            "The walls can be mined now",
        ),
        _ => return None,
    })
}

/// What the "use" key would do, or a remark if it would do nothing.
pub(in crate::draw) fn prompt(
    view: View<'_, Mine>,
    input: WildsInput,
) -> Result<String, &'static str> {
    let plain = match (input, passage::in_reach(view), device::in_reach(view)) {
        (WildsInput::Pass, Ok((_, Place::Base, _)), _) => "Back to town",
        (WildsInput::Pass, Ok((_, Place::Dungeon(lair), _)), _) => {
            return Ok(format!("Enter the {}", dungeon(lair.context)));
        }
        (WildsInput::Pass, ..) => "Out to the Wilds",
        (WildsInput::Handle, _, Ok((at, Feature::Door)))
            if !device::has_key_to(&Terrain::here(view), at) =>
        {
            return Err("Locked: its key is in another room");
        }
        (WildsInput::Handle, _, Ok((_, feature))) => match feature {
            Feature::Door => "Unlock",
            Feature::Key { .. } => "Take the key",
            Feature::Lever { .. } => "Pull",
            Feature::Urn => "Take the offering",
            _ => "Take planks",
        },
        _ => "Make camp",
    };
    Ok(plain.to_owned())
}

/// Describes what is in the glade in reach.
pub fn glade(view: View<'_, Mine>) -> String {
    match glade::in_reach(view).map(|it| it.1.occupant) {
        Ok(Occupant::Site(it)) => site(it.context).to_owned(),
        Ok(Occupant::Dungeon(it)) => dungeon(it.lair.context).to_owned(),
        Ok(Occupant::Ruin) => "A ruin".to_owned(),
        _ => "An empty glade".to_owned(),
    }
}

/// Returns the suggested next goal outside the gate.
pub(in crate::draw) fn goal(view: View<'_, Mine>) -> Goal {
    let (words, at) = aim(view);
    Goal {
        need: None,
        words,
        at,
    }
}

fn aim(view: View<'_, Mine>) -> (String, Option<TilePos>) {
    let (live, here) = (view.state.live(), reach::underfoot(view));
    if let Some(dungeon) = live.dungeon() {
        return (delving(view, dungeon), None);
    }
    if let Some(raid) = live.wilds.raid {
        let left = clock(raid.deadline(live).map_or(0, |it| it.0.since(view.now)));
        let words = match raid.ends {
            Some(_) => format!("Defend your claim: {} to beat in {left}", raid.raiders),
            None => format!("Get to your claim: a raid comes in {left}"),
        };
        return (words, Some(live.wilds.glade(raid.glade).stake()));
    }
    let invader = view.state.flags().invasion.map(|it| it.dungeon);
    let dungeons = live
        .wilds
        .glades
        .iter()
        .filter_map(|it| Some((it.cairn, it.thriving()?.lair)));
    let sites = live
        .wilds
        .glades
        .iter()
        .filter_map(|it| Some((it.cairn, it.site()?)));
    match (
        dungeons.min_by_key(|it| (Some(it.1) != invader, it.0.distance_squared(here))),
        sites.min_by_key(|it| it.1.ripens),
    ) {
        (Some((at, lair)), _) => (format!("Clear the {}", dungeon(lair.context)), Some(at)),
        (None, Some((_, it))) if it.summons.is_some() => {
            ("Keep out of the summoning circle".to_owned(), None)
        }
        (None, Some((at, it))) => (
            format!(
                "{}: strike it, or let a dungeon grow in {}",
                site(it.context),
                clock(it.ripens.since(view.now))
            ),
            Some(at),
        ),
        (None, None) => ("The Wilds are quiet, for now".to_owned(), None),
    }
}

fn delving(view: View<'_, Mine>, dungeon: Dungeon) -> String {
    let (terrain, name) = (Terrain::here(view), monster(dungeon.lair.context));
    let mut glades = view.state.live().wilds.glades.iter();
    let is_claimed = glades.any(|it| it.dungeon() == Some(dungeon) && it.is_claimed());
    let is_seen = |at| terrain.mask.is_some_and(|mask| mask.explored.contains(at));
    let shut = terrain.features().filter(|&(at, it)| {
        matches!(it, Feature::Door | Feature::Gate) && is_seen(at) && !terrain.is_used(at)
    });
    let nearest = shut.min_by_key(|it| it.0.distance_squared(terrain.floor.entry));
    let opener = |of: TilePos| {
        terrain.features().find_map(|(at, feature)| match feature {
            Feature::Key { door } if door == of && terrain.is_used(at) => Some("Unlock the door"),
            Feature::Key { door } if door == of => Some("Find the key to the locked door"),
            Feature::Plate { gate } if gate == of => Some("Step on every plate to open the gate"),
            Feature::Tablet { gate, .. } if gate == of && is_seen(at) => {
                Some("Pull the levers in the tablet's order")
            }
            Feature::Tablet { gate, .. } if gate == of => {
                Some("Find the tablet with the levers' order")
            }
            _ => None,
        })
    };
    match (dungeon.rot(), nearest.and_then(|it| opener(it.0))) {
        (Some(_), _) if is_claimed => "Mine its seams: your claim keeps it standing".to_owned(),
        (Some(rot), _) => format!(
            "A ruin in {}: mine its walls, or keep it at its door",
            clock(rot.crumbles.since(view.now))
        ),
        (None, Some(words)) => words.to_owned(),
        (None, None)
            if view
                .state
                .live()
                .wilds
                .creatures
                .monster()
                .is_some_and(|it| it.is_awake()) =>
        {
            "Dodge, then strike while it rests".to_owned()
        }
        (None, None) => format!("{name} waits: beat it, or appease it"),
    }
}
