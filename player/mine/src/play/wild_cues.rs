//! What the Wilds and their dungeons sound like.

use sunstone_app::sound::Cue;
use sunstone_engine::{Tick, View};
use sunstone_mine::content::feature::Feature;
use sunstone_mine::systems::floor::terrain::Terrain;
use sunstone_mine::systems::miner::reach;
use sunstone_mine::systems::wilds::creature::{self, Act, Role};
use sunstone_mine::systems::wilds::peril::{self, Thrust};
use sunstone_mine::systems::wilds::{
    claim, device, health, jump, meteor, monster, passage, puzzle, raid, rot, settlement, site,
    sway, weather,
};
use sunstone_mine::values::context::Context;
use sunstone_mine::values::place::Place;
use sunstone_mine::{Event, Mine};

use super::cues::from;
use crate::draw::wilds::{look_of, summoning};

/// Returns a creature's cry. A monster's is the same, an octave lower.
fn cry(context: Context, role: Role) -> Cue {
    Cue {
        pitch: if role.is_a_monster() { 0.5 } else { 1.0 },
        ..Cue::new(look_of(context).cry)
    }
}

pub fn of(view: View<'_, Mine>, event: &Event) -> Option<Cue> {
    let live = view.state.live();
    let name = match *event {
        Event::Creature(ref event) => return fight(view, event),
        Event::Device(ref event) => worked(event)?,
        Event::Passage(passage::Event::PlaceEntered {
            place: Place::Base, ..
        }) => "arrive_home",
        Event::Passage(passage::Event::PlaceEntered { .. }) => "gate_creak",
        Event::Passage(passage::Event::TurnedToFireflies { .. }) => "fireflies",
        Event::Site(site::Event::SitePushedBack { .. }) => "hit_wall",
        Event::Site(site::Event::DungeonSummoned { glade, .. })
        | Event::Rot(rot::Event::DungeonCrumbled { glade, .. }) => {
            let near = from(view, live.wilds.glade(glade).cairn, "upheaval");
            return Some(Cue {
                gain: if live.place == Place::Wilds {
                    near.gain.max(0.4)
                } else {
                    0.25
                },
                ..near
            });
        }
        Event::Site(site::Event::SiteCleared { .. }) | Event::Raid(raid::Event::RaidRepelled) => {
            "discovery"
        }
        Event::Raid(raid::Event::RaidAnnounced { .. } | raid::Event::RaidBegan { .. })
        | Event::Sway(sway::Event::InvasionGathered { .. })
        | Event::Rot(rot::Event::MonsterReturned { .. }) => "war_horn",
        Event::Claim(claim::Event::ClaimLapsed { .. }) => "channel_cancel",
        Event::Claim(_) | Event::Rot(rot::Event::DungeonMaintained { .. }) => "hammer",
        Event::Rot(rot::Event::SacrificeMade { .. }) => "offering",
        Event::Health(health::Event::MinerHurt { .. }) => "hurt",
        Event::Health(health::Event::MinerFell) => "fall",
        Event::Health(health::Event::CampMade(_)) => "torch_light",
        Event::Health(health::Event::Tempered { .. }) => "craft",
        Event::Health(_) => "heal",
        Event::Character(_) => "fireflies",
        Event::Jump(jump::Event::Jumped { .. }) => {
            return Some(Cue {
                pitch: 0.7,
                ..Cue::new("swing")
            });
        }
        Event::Jump(jump::Event::JumpEnded) => "drop",
        Event::Monster(monster::Event::BlowGlanced { .. }) => "hit_bedrock",
        Event::Brambles(_) => "hit_creature",
        Event::Puzzle(puzzle::Event::PuzzleReset { .. }) => "refuse",
        Event::Puzzle(puzzle::Event::TabletRead { .. }) => "ui_page",
        Event::Puzzle(puzzle::Event::BedBloomed { .. }) => "pickup",
        Event::Puzzle(_) => "latch",
        Event::Settlement(settlement::Event::StanceTaken {
            stance: settlement::Stance::Opposed,
            ..
        }) => "war_horn",
        Event::Meteor(meteor::Event::MeteorFell { glade }) if live.place == Place::Wilds => {
            return Some(from(view, live.wilds.glade(glade).cairn, "upheaval"));
        }
        Event::Weather(weather::Event::StarSighted { at }) => {
            return Some(from(view, at, "wind_up"));
        }
        Event::Weather(weather::Event::StarLanded { at }) => return Some(from(view, at, "slam")),
        _ => return None,
    };
    Some(Cue::new(name))
}

fn fight(view: View<'_, Mine>, event: &creature::Event) -> Option<Cue> {
    use creature::Event::{AttackLanded, CreatureActed, CreatureBeaten, CreatureStruck};
    Some(match *event {
        CreatureActed {
            id,
            act: Act::Startled | Act::Roaring,
            ..
        } => {
            let it = view.state.live().wilds.creatures.get(id)?;
            cry(it.context, it.role)
        }
        CreatureActed {
            act: Act::WindingUp { .. } | Act::Attacking { .. },
            to,
            ..
        } => from(view, to, "wind_up"),
        AttackLanded {
            role: Role::Monster | Role::Young(_),
            ..
        } => Cue::new("slam"),
        AttackLanded { .. } => Cue {
            pitch: 1.5,
            ..Cue::new("swing")
        },
        CreatureStruck { .. } => Cue::new("hit_creature"),
        CreatureBeaten { context, role, .. } => cry(context, role),
        _ => return None,
    })
}

fn worked(event: &device::Event) -> Option<&'static str> {
    use device::Event::*;
    Some(match event {
        KeyTaken { .. } => "crystal_found",
        DoorUnlocked { .. } | GateOpened { .. } => "portcullis",
        PlatePressed { .. } | LeverPulled { .. } => "latch",
        LeversReset { .. } => "refuse",
        SnareSprung { .. } => "spikes",
        PillarToppled { .. } => "break_wall",
        LumberTaken { .. } | OfferingFound { .. } => "pickup",
        OfferingMade { .. } => "offering",
        LumberUsed => return None,
    })
}

/// Returns this tick's cues for the summoning countdown, and for the nearest spikes as they rise.
pub fn steady(view: View<'_, Mine>) -> Vec<Cue> {
    let (terrain, here, now) = (Terrain::here(view), reach::underfoot(view), view.now);
    let timer = summoning(view).filter(|it| it.0.is_multiple_of(Tick::PER_SECOND));
    let beat = timer.map(|(ticks, _)| Cue {
        pitch: if ticks <= 5 * Tick::PER_SECOND {
            1.5
        } else {
            1.0
        },
        ..Cue::new("countdown")
    });
    let is_up = |tick, phase| peril::spikes(view.state, tick, phase) == Thrust::Up;
    let is_rising = |it: Feature| matches!(it, Feature::Spikes { phase } if is_up(now.after(1u32), phase) && !is_up(now, phase));
    let rising = terrain
        .features()
        .filter(|it| it.0.distance_squared(here) < 30 && is_rising(it.1));
    let nearest = rising
        .map(|it| it.0)
        .min_by_key(|at| at.distance_squared(here));
    beat.into_iter()
        .chain(nearest.map(|at| from(view, at, "spikes")))
        .collect()
}
