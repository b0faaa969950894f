//! The text of the Wilds: names, news, prompts and goals.

use sunstone_engine::{Tick, View};
use sunstone_mine::content::feature::{Clue, Feature};
use sunstone_mine::systems::floor::terrain::Terrain;
use sunstone_mine::systems::miner::reach;
use sunstone_mine::systems::wilds::glade::{self, Dungeon, Occupant};
use sunstone_mine::systems::wilds::{
    WildsInput, character, claim, danger, device, health, meteor, offering, passage, puzzle, raid,
    rot, settlement, site, sway,
};
use sunstone_mine::systems::{Event, Mine, flags};
use sunstone_mine::values::context::Context;
use sunstone_mine::values::geometry::TilePos;
use sunstone_mine::values::place::Place;

use super::{any_dungeon, look_of};
use crate::draw::Stage;
use crate::draw::art::place_name;
use crate::draw::goal::Goal;

pub fn monster(context: Context) -> &'static str {
    look_of(context).monster
}

pub fn young(context: Context) -> String {
    monster(context).replacen("The ", "A young ", 1)
}

/// A clue as it is shown: a sigil, some words, and perhaps another sigil.
pub fn clue(clue: Clue) -> (u8, &'static str, Option<u8>) {
    match clue {
        Clue::Before(one, other) => (one, "some time before", Some(other)),
        Clue::JustBefore(one, other) => (one, "right before", Some(other)),
        Clue::Apart(one, other) => (one, "is not next to", Some(other)),
        Clue::NotFirst(one) => (one, "is not first", None),
        Clue::NotLast(one) => (one, "is not last", None),
    }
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
pub(in crate::draw) fn news(stage: &Stage<'_>, event: &Event) -> Option<(String, &'static str)> {
    let plain = |words: &str, detail| (words.to_owned(), detail);
    Some(match *event {
        Event::Passage(passage::Event::PlaceEntered {
            place: Place::Dungeon(lair),
            ..
        }) => plain(dungeon(lair.context), "A dungeon"),
        Event::Passage(passage::Event::WildsDiscovered { .. }) => {
            plain("The Wilds", "Things grow out here, and some of them bite")
        }
        Event::Passage(passage::Event::PlaceEntered {
            place: Place::Wilds,
            ..
        }) => stage
            .journal
            .and(stage.weather)
            .map(|it| plain(weather(it), look_of(it).weather.effect))?,
        Event::Settlement(settlement::Event::StanceTaken {
            stance: settlement::Stance::Opposed,
            ..
        }) => plain(
            "To arms!",
            "Beat its three defenders, and the camp breaks up",
        ),
        Event::Device(device::Event::GateOpened { .. }) if stage.journal.is_some() => {
            plain("Solved!", "A gate has opened")
        }
        Event::Meteor(meteor::Event::MeteorFell { .. }) if stage.place == Place::Wilds => {
            plain("A meteor has fallen", "It can be mined now")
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
        Event::Sway(sway::Event::WeatherChanged { to: Some(context) }) => plain(
            weather(context),
            stage
                .journal
                .map_or("A dungeon holds sway over the Wilds", |_| {
                    look_of(context).weather.effect
                }),
        ),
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
            Feature::Lever { .. } | Feature::RiddleLever { .. } => "Pull",
            Feature::Gland { .. } => "Squeeze",
            Feature::Mirror { .. } => "Turn",
            Feature::FireBowl { .. } => "Stoke",
            Feature::RiddleTablet { .. } | Feature::FireTablet { .. } => "Read",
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

/// Says what a gate's mechanism wants.
fn puzzle_goal(terrain: &Terrain<'_>, gate: TilePos) -> Option<&'static str> {
    let is_unread = puzzle::parts(terrain, gate).any(|(at, it)| {
        matches!(
            it,
            Feature::RiddleTablet { .. } | Feature::FireTablet { .. }
        ) && !terrain.is_used(at)
    });
    puzzle::parts(terrain, gate).find_map(|(_, feature)| match feature {
        Feature::Gland { .. } => {
            Some("Each gland works the doors of its colour: get to every plate")
        }
        Feature::Lens { .. } => Some("Turn the mirrors, to light every crystal at once"),
        Feature::Seedbed { .. } => Some("Walk over every seedbed, once each, without leaving them"),
        Feature::FireBowl { .. } if is_unread => {
            Some("Find the tablet that shows which fires must burn")
        }
        Feature::FireBowl { .. } => {
            Some("Stoke the fires to match the tablet's pattern, at the right")
        }
        Feature::RiddleLever { .. } if is_unread => {
            Some("Read the three tablets about the levers' order")
        }
        Feature::RiddleLever { .. } => Some("Work out the order, and pull all four levers"),
        _ => None,
    })
}

fn delving(view: View<'_, Mine>, dungeon: Dungeon) -> String {
    let (terrain, name) = (Terrain::here(view), monster(dungeon.lair.context));
    let mut glades = view.state.live().wilds.glades.iter();
    let is_claimed = glades.any(|it| it.dungeon() == Some(dungeon) && it.is_claimed());
    let here = reach::underfoot(view);
    let is_seen = |at| terrain.mask.is_some_and(|mask| mask.explored.contains(at));
    let shut = terrain.features().filter(|&(at, it)| {
        let is_met = || {
            is_seen(at)
                || (puzzle_goal(&terrain, at).is_some()
                    && puzzle::parts(&terrain, at).any(|it| it.0.distance_squared(here) <= 16))
        };
        matches!(it, Feature::Door | Feature::Gate) && !terrain.is_used(at) && is_met()
    });
    let has_dangers = danger::tuning(view.state).is_some();
    let from = if has_dangers {
        here
    } else {
        terrain.floor.entry
    };
    let nearest = shut.min_by_key(|it| it.0.distance_squared(from));
    let is_fighting = view
        .state
        .live()
        .wilds
        .creatures
        .monster()
        .is_some_and(|it| it.is_awake());
    if has_dangers && is_fighting {
        return "Make it miss, then strike while it is open".to_owned();
    }
    let opener = |of: TilePos| {
        puzzle_goal(&terrain, of).or(terrain.features().find_map(|(at, feature)| match feature {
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
        }))
    };
    match (dungeon.rot(), nearest.and_then(|it| opener(it.0))) {
        (Some(_), _) if is_claimed => "Mine its seams: your claim keeps it standing".to_owned(),
        (Some(rot), _) => format!(
            "A ruin in {}: mine its walls, or keep it at its door",
            clock(rot.crumbles.since(view.now))
        ),
        (None, Some(words)) => words.to_owned(),
        (None, None) if is_fighting => "Dodge, then strike while it rests".to_owned(),
        (None, None) if !offering::is_accepted(view.state, &dungeon, device::Plea::Appease) => {
            format!("{name} waits, and will not make peace")
        }
        (None, None) => format!("{name} waits: beat it, or appease it"),
    }
}
