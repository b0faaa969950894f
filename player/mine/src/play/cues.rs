//! The mine's sounds: a cue for each event that makes a noise, and for ongoing actions.

use sunstone_app::sound::{Cue, Scene};
use sunstone_engine::View;
use sunstone_mine::content::floor::Tile;
use sunstone_mine::content::kit::Tool;
use sunstone_mine::content::scenery::Dressing;
use sunstone_mine::systems::floor::fixtures;
use sunstone_mine::systems::floor::terrain::Terrain;
use sunstone_mine::systems::journal::Discovery;
use sunstone_mine::systems::light::{crystal, sunstone as stones, torch};
use sunstone_mine::systems::miner::goods::{self, Holder, Source};
use sunstone_mine::systems::miner::pickaxe;
use sunstone_mine::systems::miner::task::Chore;
use sunstone_mine::systems::miner::tools::{self, Condition};
use sunstone_mine::systems::travel;
use sunstone_mine::systems::travel::channel::{self, Channel};
use sunstone_mine::systems::{Event, Mine, flags, kit};
use sunstone_mine::values::geometry::TilePos;
use sunstone_mine::values::place::Place;

use crate::draw::{Biome, STRIDE_TICKS};

pub fn scene(place: Place) -> Scene {
    let ambience = Biome::of(place).ambiences();
    let echo = |name| match name {
        "town" | "wilds" => 0.0,
        "shafts" => 0.45,
        "magma" => 0.6,
        "caverns" => 0.8,
        "nether" => 1.0,
        _ => 0.7,
    };
    Scene {
        ambience,
        echo: ambience
            .iter()
            .map(|&(name, weight)| weight * echo(name))
            .sum(),
    }
}

/// Returns a cue whose volume and pan follow its position relative to the miner.
pub fn from(view: View<'_, Mine>, at: TilePos, name: &'static str) -> Cue {
    let miner = view.state.live().body.position(view.now).tile();
    Cue {
        gain: 1.0 / (1.0 + (miner.distance_squared(at) - 2).max(0) as f32 / 30.0),
        pan: ((at.x - miner.x) as f32 / 8.0).clamp(-1.0, 1.0),
        ..Cue::new(name)
    }
}

pub fn of(view: View<'_, Mine>, event: &Event) -> Option<Cue> {
    use goods::Event::{CoinsGained, CoinsSpent, ItemsGained, ItemsMoved};
    let name = match *event {
        Event::Pickaxe(ref event) => return blow(view, event),
        Event::Tools(tools::Event::PickaxeDegraded {
            to: Condition::Impaired,
        }) => "pickaxe_impaired",
        Event::Tools(tools::Event::PickaxeDegraded { .. }) => "pickaxe_cracked",
        Event::Tools(tools::Event::PickaxeWorn { .. }) => return None,
        Event::Tools(_)
        | Event::Goods(ItemsGained {
            source: Source::Workshop,
            ..
        }) => "craft",
        Event::Goods(
            ItemsGained {
                into: Holder::Backpack,
                ..
            }
            | ItemsMoved {
                into: Holder::Backpack,
                ..
            },
        ) => "pickup",
        Event::Goods(ItemsGained { .. } | ItemsMoved { .. }) => "drop",
        Event::Goods(CoinsGained { .. }) => "coins",
        Event::Goods(CoinsSpent { .. }) => "buy",
        Event::Progress(flags::Event::HazardFound { .. } | flags::Event::FloorInvaded { .. }) => {
            "hazard"
        }
        Event::Progress(
            flags::Event::DepthReached { .. } | flags::Event::FloorFoundSafe { .. },
        ) => return None,
        Event::Progress(flags::Event::Discovered(entry)) => match entry.what {
            Discovery::Relic(_) | Discovery::Set(_) => "relic",
            Discovery::Region(_) | Discovery::Beyond | Discovery::Landmark(_) => "wonder",
            Discovery::Building(_) => "building",
            Discovery::Note(_) => "ui_page",
            Discovery::Strongbox(_) => "chest",
            _ => "discovery",
        },
        Event::Progress(_) => "discovery",
        Event::Kit(kit::Event::ToolUsed { tool, .. }) => match tool {
            Tool::Rod => "crystal_pulse",
            Tool::Charge | Tool::Lantern => "torch_light",
            Tool::Drill => "drill",
            Tool::Fork => "fork",
            Tool::Moths => "fireflies",
        },
        Event::Kit(kit::Event::ChargeBlew { at }) => return Some(from(view, at, "blast")),
        Event::Kit(kit::Event::CharmWorn { .. } | kit::Event::CharmTakenOff { .. }) => "latch",
        Event::Finds(_) => "chest",
        Event::Torch(torch::Event::TorchPlaced { .. })
        | Event::Fixtures(fixtures::Event::LamppostLit { .. }) => "torch_light",
        Event::Torch(torch::Event::TorchFaded {
            wall,
            to: torch::Flame::Out,
        }) => return Some(from(view, wall, "torch_out")),
        Event::Fixtures(fixtures::Event::MarkerPlaced { .. }) => "marker",
        Event::Fixtures(fixtures::Event::PlankLaid { .. }) => "plank",
        Event::Fixtures(fixtures::Event::DumbwaiterSent { .. }) => "dumbwaiter",
        Event::Crystal(crystal::Event::CrystalPlaced { .. }) => "crystal_place",
        Event::Crystal(crystal::Event::ScanCompleted { .. }) => "crystal_found",
        Event::Sunstone(stones::Event::SunstoneDimmed { .. }) => "sunstone_dim",
        Event::Sunstone(_) => "sunstone_swap",
        Event::Channel(channel::Event::ChannelCancelled { .. }) => "channel_cancel",
        Event::Travel(travel::Event::ReturnedToBase { .. }) => "arrive_home",
        Event::Travel(travel::Event::FloorEntered { at, .. }) => {
            let floor = Terrain::here(view).floor;
            let is_by_ladder = [floor.entry, floor.exit]
                .iter()
                .any(|it| it.distance_squared(at) <= 2);
            if is_by_ladder { "ladder" } else { "elevator" }
        }
        _ => return super::wild_cues::of(view, event),
    };
    Some(Cue::new(name))
}

fn blow(view: View<'_, Mine>, event: &pickaxe::Event) -> Option<Cue> {
    use pickaxe::Event::{BedrockStruck, NodeMined, NodeStruck, SwingBegan, WallDug, WallStruck};
    let floor = Terrain::here(view).floor;
    let rings = |at| floor.nodes.get(&at).is_some_and(|node| node.ore.is_gem());
    Some(match *event {
        SwingBegan { .. } => Cue::new("swing"),
        NodeStruck { at, hp_left, .. } => Cue {
            // Each stage of cracking rings a little higher.
            pitch: 1.0 + 0.06 * pickaxe::stage(hp_left, floor.nodes.get(&at)?.hp) as f32,
            ..from(view, at, if rings(at) { "hit_gem" } else { "hit_ore" })
        },
        NodeMined { at } => from(view, at, if rings(at) { "break_gem" } else { "break_ore" }),
        WallStruck { at, .. } => from(view, at, "hit_wall"),
        WallDug { at } => from(view, at, "break_wall"),
        BedrockStruck { at } => from(view, at, "hit_bedrock"),
        _ => return None,
    })
}

/// The sounds of this tick that no event marks: footsteps, pulses, hammering and vents.
pub fn steady(view: View<'_, Mine>) -> Vec<Cue> {
    let (live, terrain, now) = (view.state.live(), Terrain::here(view), view.now);
    let (here, mut cues) = (live.body.position(now).tile(), Vec::new());
    if live.body.leg.is_moving() && now.0 % (STRIDE_TICKS / 2) == 0 {
        cues.push(Cue::new(match terrain.tile(here) {
            Tile::Water => "step_water",
            Tile::Plank => "step_wood",
            _ if live.place.is_open_air() && !terrain.floor.dressing.contains_key(&here) => {
                "step_grass"
            }
            _ => "step_stone",
        }));
    }
    if let Some((at, (began, _))) = live.crystal.at.zip(live.crystal.scan) {
        cues.extend((now.since(began) % 60 == 1).then(|| from(view, at, "crystal_pulse")));
    }
    if let Channel::Open { began, .. } = live.channel {
        let pitch = 1.0 + now.since(began).min(600) as f32 / 400.0;
        cues.extend((now.since(began) % 30 == 1).then_some(Cue {
            pitch,
            ..Cue::new("channel")
        }));
    }
    if live.task.is_some_and(|task| task.chore == Chore::Repairing) && now.0 % 40 == 0 {
        cues.push(Cue::new("hammer"));
    }
    let is_bursting =
        |at: TilePos| at.distance_squared(here) < 64 && channel::ticks_since_burst(view, at) == 0;
    let vents = terrain
        .floor
        .dressing
        .iter()
        .filter(|(at, kind)| **kind == Dressing::Vent && is_bursting(**at));
    cues.extend(vents.map(|(&at, _)| from(view, at, "vent")));
    cues
}
