//! A bot that plays as a miner would: work a floor, go deeper, and come home when worn out.

use super::Route;
use crate::mine::Mine;
use crate::mine::backpack::Load;
use crate::mine::floor::Prop;
use crate::mine::floor::terrain::Terrain;
use crate::mine::geometry::{Direction, TilePos};
use crate::mine::input::Input;
use crate::mine::light::sunstone::{self, Glow};
use crate::mine::pickaxe::{self, Condition};
use crate::mine::place::{Depth, Place};
use crate::{Bot, Tick, Turn, View};

/// The pause of a person between one action and the next.
const REACTION_TICKS: u32 = 6;

/// Everything it decides follows from the state, so it can pick up any save.
#[derive(Default)]
pub struct Progress {
    errand: Option<Errand>,
}

struct Errand {
    place: Place,
    at: TilePos,
    /// What to do on getting there.
    input: Input,
    route: Route,
}

impl Bot<Mine> for Progress {
    fn turn(&mut self, view: View<'_, Mine>) -> Turn<Mine> {
        let live = view.state.live();
        if let Some(swing) = live.swing {
            return wait(swing.ends().since(view.now));
        }
        if live.channel.is_open() {
            return wait(Tick::PER_SECOND);
        }
        let errand = self
            .errand
            .take()
            .filter(|errand| errand.still_stands(view));
        let Some(errand) = errand.or_else(|| choose(view)) else {
            return if live.place == Place::Base {
                wait(Tick::PER_SECOND)
            } else {
                act(Input::Return)
            };
        };
        let turn = errand.pursue(view);
        // Anything but a swing is done with once it has been asked for.
        if errand.input == Input::Swing || turn.input != Some(errand.input) {
            self.errand = Some(errand);
        }
        turn
    }
}

impl Errand {
    fn new(view: View<'_, Mine>, at: TilePos, input: Input) -> Self {
        let route = Route::to(&Terrain::here(view), at.sides());
        Self {
            place: view.state.live().place,
            at,
            input,
            route,
        }
    }

    fn still_stands(&self, view: View<'_, Mine>) -> bool {
        let live = view.state.live();
        self.place == live.place
            && self
                .route
                .steps_from(live.body.position(view.now).tile())
                .is_some()
            && !(self.input == Input::Swing && Terrain::here(view).is_open(self.at))
    }

    fn pursue(&self, view: View<'_, Mine>) -> Turn<Mine> {
        let body = &view.state.live().body;
        if let Some((direction, wait_ticks)) = self.route.steer(view) {
            let input = (body.heading != Some(direction)).then_some(Input::Walk(direction));
            return Turn { input, wait_ticks };
        }
        let standing = body.position(view.now).tile();
        match Direction::of(self.at.x - standing.x, self.at.y - standing.y) {
            Some(toward) if self.input == Input::Swing && pickaxe::target(view) != self.at => {
                Turn {
                    input: Some(Input::Walk(toward)),
                    wait_ticks: 3,
                }
            }
            _ if body.heading.is_some() => act(Input::Stop),
            _ => act(self.input),
        }
    }
}

fn act(input: Input) -> Turn<Mine> {
    Turn {
        input: Some(input),
        wait_ticks: REACTION_TICKS,
    }
}

fn wait(wait_ticks: u32) -> Turn<Mine> {
    Turn {
        input: None,
        wait_ticks,
    }
}

/// The next thing worth doing. With none, it goes home, or waits there for its sunstone.
fn choose(view: View<'_, Mine>) -> Option<Errand> {
    let (at, input) = match view.state.live().place {
        Place::Base => chore(view)?,
        Place::Floor(depth) => work(view, depth)?,
    };
    Some(Errand::new(view, at, input))
}

fn chore(view: View<'_, Mine>) -> Option<(TilePos, Input)> {
    let (live, tuning) = (view.state.live(), view.state.tuning());
    let yard = Terrain::here(view).floor;
    let find = |wanted| {
        yard.props
            .iter()
            .find(|(_, prop)| **prop == wanted)
            .map(|(&at, _)| at)
    };
    let ore_in_store = live.storage.count(live.pickaxe.facts(tuning).ore);
    if !live.backpack.is_empty() {
        Some((find(Prop::Chest)?, Input::StoreAll))
    } else if (1..=ore_in_store).contains(&live.pickaxe.repair_cost(tuning)) {
        Some((find(Prop::Workbench)?, Input::Repair))
    } else {
        let charge = live.sunstone.charge(view.now, &tuning.sunstone);
        (charge == sunstone::capacity_ticks(&tuning.sunstone))
            .then_some((yard.exit, Input::Descend))
    }
}

fn work(view: View<'_, Mine>, depth: Depth) -> Option<(TilePos, Input)> {
    let live = view.state.live();
    let terrain = Terrain::here(view);
    let mask = terrain.mask?;
    let load = Load::of(view.state);
    // Every other expedition is a dive, which presses on in the dark to beat the record.
    let is_dive = live.expeditions.is_multiple_of(2);
    let presses_on = is_dive && depth.get() <= 10 + live.expeditions;
    let is_worn_out = live.sunstone.glow == Some(Glow::Empty)
        || (live.pickaxe.condition() == Condition::Impaired && !mask.mined.is_empty());
    if load.slots_used() >= load.slots() || (is_worn_out && !presses_on) {
        return None;
    }

    let from_miner = Route::to(&terrain, [live.body.position(view.now).tile()]);
    let steps_to = |at: TilePos| {
        at.sides()
            .into_iter()
            .filter_map(|s| from_miner.steps_from(s))
            .min()
    };
    let nearest = |tiles: &mut dyn Iterator<Item = TilePos>| {
        tiles
            .filter_map(|at| Some((steps_to(at)?, at)))
            .min()
            .map(|(_, at)| at)
    };
    let (nodes_wanted, pockets_wanted) = if is_dive { (2, 0) } else { (10, 1) };
    let node = nearest(&mut terrain.nodes().map(|(at, _)| at));
    let pocket = nearest(&mut terrain.pockets());
    let target = (node.filter(|_| mask.mined.len() < nodes_wanted))
        .or(pocket.filter(|_| mask.dug.len() < pockets_wanted));
    Some(target.map_or((terrain.floor.exit, Input::Descend), |at| {
        (at, Input::Swing)
    }))
}
