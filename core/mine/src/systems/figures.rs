//! The mine's own tables in `stats`.

use std::collections::BTreeMap;
use std::fmt;

use sunstone_engine::{Figure, Figures, Step, Tick, View};

use super::floor::terrain::Terrain;
use super::journal::Discovery;
use super::miner::goods::{self, Source};
use super::miner::{pickaxe, tools};
use super::town::shop;
use super::{Event, Mine, flags, kit, travel};
use crate::generator::cache::Nodes;
use crate::values::geometry::TilePos;
use crate::values::place::{Depth, Place};
use crate::values::region::Region;

const ELEVATORS: Figure = Figure::time_to("elevators", "Time to each elevator", "elevator");
const TIERS: Figure = Figure::time_to("tiers", "Time to each tier of pickaxe", "tier");
const WORTH: Figure = Figure::hourly("worth", "Worth mined an hour, by depth", ["depth", "worth"]);
const ORE: Figure = Figure::share(
    "ore",
    "Ore mined against ore offered, in nodes",
    ["ore", "mined", "offered"],
);
const COINS_IN: Figure = Figure::total("coins_in", "Where coins come from", ["source", "coins"]);
const COINS_OUT: Figure = Figure::total("coins_out", "Where coins go", ["sink", "coins"]);

const NEW_BY_HOUR: Figure = Figure::series(
    "new_by_hour",
    "New things met, by hour of play",
    ["hour", "things"],
);
const NEW_BY_DEPTH: Figure = Figure::series(
    "new_by_depth",
    "New things met, by the deepest floor then",
    ["depth", "things"],
);
const SCENES: Figure = Figure::time_to("scenes", "Time to each scene", "scene");
const TOOL_USES: Figure =
    Figure::total("tool_uses", "How often each tool is used", ["tool", "uses"]);

/// The ten floors that a floor is among.
struct Band(Depth);

impl fmt::Display for Band {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let above = u64::from((self.0.get() - 1) / 10 * 10);
        write!(f, "L{}-{}", above + 1, above + 10)
    }
}

/// Returns a variant's name in lower case, without its data.
fn variant_name(value: impl fmt::Debug) -> String {
    format!("{value:?}")
        .chars()
        .take_while(char::is_ascii_alphabetic)
        .map(|it| it.to_ascii_lowercase())
        .collect()
}

pub(super) fn measure(view: View<'_, Mine>, step: &Step<Mine>, figures: &mut Figures) {
    for event in &step.events {
        match event {
            Event::Goods(event) => measure_goods(view, event, figures),
            Event::Travel(event) => measure_travel(view, event, figures),
            Event::Progress(flags::Event::ElevatorRepaired { depth }) => {
                figures.reach(ELEVATORS, depth)
            }
            Event::Progress(flags::Event::Discovered(entry)) => {
                measure_discovery(view, entry.what, figures)
            }
            Event::Kit(kit::Event::ToolUsed { tool, .. }) => figures.add(TOOL_USES, tool, 1),
            // So that an hour with nothing new has its row.
            Event::Trip(_) => figures.add(NEW_BY_HOUR, hour(figures), 0),
            // The first tier is forged only to replace it.
            Event::Tools(tools::Event::PickaxeForged { tier, .. }) if tier.get() > 1 => {
                figures.reach(TIERS, format_args!("tier {}", tier.get()))
            }
            Event::Pickaxe(pickaxe::Event::NodeMined { at }) => {
                let place = view.state.live().place;
                let ore = place
                    .depth()
                    .and_then(|it| nodes(view, it).iter().find(|it| it.0 == *at).map(|it| it.1));
                ore.into_iter().for_each(|it| figures.add(ORE, it, 1));
            }
            _ => {}
        }
    }
}

fn hour(figures: &Figures) -> String {
    format!(
        "hour {}",
        figures.now.0 / (3600 * u64::from(Tick::PER_SECOND)) + 1
    )
}

fn measure_discovery(view: View<'_, Mine>, what: Discovery, figures: &mut Figures) {
    match what {
        Discovery::Region(region) => figures.reach(
            SCENES,
            format_args!("L{}, {region}", region.floors().start()),
        ),
        Discovery::Note(depth) if depth.get() == Region::FINALE => {
            figures.reach(SCENES, format_args!("{depth}, finale"))
        }
        _ if what.is_a_new_thing() => {}
        _ => return,
    }
    let deepest = Depth::new(view.state.flags().deepest).unwrap_or(Depth::FIRST);
    figures.add(NEW_BY_HOUR, hour(figures), 1);
    figures.add(NEW_BY_DEPTH, Band(deepest), 1);
}

fn measure_goods(view: View<'_, Mine>, event: &goods::Event, figures: &mut Figures) {
    match (event, view.state.live().place) {
        (&goods::Event::CoinsGained { coins, source }, _) => {
            figures.add(COINS_IN, variant_name(source), coins)
        }
        (&goods::Event::CoinsSpent { coins, sink }, _) => {
            figures.add(COINS_OUT, variant_name(sink), coins)
        }
        (
            &goods::Event::ItemsGained {
                item,
                count,
                source: Source::Node(_) | Source::Vein(_),
                ..
            },
            Place::Floor(depth),
        ) => {
            let price = shop::value(item, view.state.tuning()).unwrap_or(0);
            figures.add(WORTH, Band(depth), price.saturating_mul(count.into()));
        }
        _ => {}
    }
}

/// A floor offers its nodes each time that it is generated, and a milestone also as they grow back.
fn measure_travel(view: View<'_, Mine>, event: &travel::Event, figures: &mut Figures) {
    let mut offer = |depth, is_offered: &dyn Fn(&TilePos) -> bool| {
        let mut counts = BTreeMap::new();
        nodes(view, depth)
            .iter()
            .filter(|it| is_offered(&it.0))
            .for_each(|it| *counts.entry(it.1).or_default() += 1);
        counts
            .into_iter()
            .for_each(|(ore, count)| figures.offer(ORE, ore, count));
    };
    match event {
        travel::Event::FloorGenerated { depth, .. } => offer(*depth, &|_| true),
        travel::Event::NodesRegrown { depth, nodes } => offer(*depth, &|at| nodes.contains(at)),
        travel::Event::FloorEntered { depth, .. } => figures.enter(WORTH, Some(Band(*depth))),
        travel::Event::ReturnedToBase { .. } => figures.enter(WORTH, None::<Band>),
        _ => {}
    }
}

fn nodes(view: View<'_, Mine>, depth: Depth) -> Nodes {
    let place = Place::Floor(depth);
    let floor = view
        .state
        .masks()
        .get(&place)
        .map(|it| it.origin.pristine_hash);
    floor.map_or_else(Nodes::default, |hash| {
        view.cache.nodes(hash, || Terrain::at(view, place).floor)
    })
}
