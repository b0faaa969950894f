//! The progress bot underground: what to do next on this floor, and when to go on or go home.

mod exploring;

use sunstone_engine::View;

use super::Route;
use super::errand::Errand;
use super::plan::{Plan, Project};
use crate::content::floor::Tile;
use crate::content::prop::Prop;
use crate::content::scenery::{Beacon, Dressing};
use crate::systems::Mine;
use crate::systems::floor::mask::Mask;
use crate::systems::floor::terrain::Terrain;
use crate::systems::input::{Departure, Input};
use crate::systems::light::sunstone::{self, Glow, Spot};
use crate::systems::light::survey;
use crate::systems::miner::backpack::{self, Load};
use crate::systems::miner::reach;
use crate::systems::miner::tools::{self, Condition};
use crate::systems::travel::hazard;
use crate::values::geometry::TilePos;
use crate::values::item::{Item, Supply};
use crate::values::ore::Ore;
use crate::values::place::{Depth, Place};

/// The most steps that it will detour for something that it passes.
const DETOUR: u16 = 14;
const ANYWHERE: u16 = u16::MAX;

/// Where to go (`None` to stay put), and the input to send there.
type Choice = (Option<TilePos>, Input);

/// All that a decision is made from.
struct Outlook<'a> {
    view: View<'a, Mine>,
    plan: &'a Plan,
    depth: Depth,
    terrain: Terrain<'a>,
    mask: &'a Mask,
    from_miner: Route,
}

pub fn choose(view: View<'_, Mine>, plan: &Plan, depth: Depth) -> Errand {
    let terrain = Terrain::here(view);
    let from_miner = Route::to(&terrain, [reach::underfoot(view)]);
    let choice = terrain.mask.map(|mask| {
        Outlook {
            view,
            plan,
            depth,
            terrain,
            mask,
            from_miner,
        }
        .decide()
    });
    match choice.unwrap_or((None, Input::Return)) {
        (Some(at), Input::Stop) => Errand::beside(view, at),
        (Some(at), input) => Errand::at(view, at, input),
        (None, input) => Errand::here(view, input),
    }
}

impl Outlook<'_> {
    fn decide(&self) -> Choice {
        let state = self.view.state;
        let delivery = self
            .plan
            .delivery(state)
            .filter(|&depth| depth >= self.depth);
        if let Some(input) = self.on_the_spot() {
            return (None, input);
        }
        if let Some(choice) = self.sightsee() {
            return choice;
        }
        if delivery == Some(self.depth) {
            return (
                self.terrain.floor.find(Prop::Elevator),
                Input::RepairElevator,
            );
        }
        if let Some(choice) = self.upkeep() {
            return choice;
        }
        if delivery.is_none() && self.is_time_to_go_home() {
            return self.go_home();
        }
        let can_descend = self
            .depth
            .below()
            .is_some_and(|below| hazard::check_gate(state, below).is_ok());
        let work = self
            .happen_upon()
            .or_else(|| self.mine(delivery.is_some(), can_descend));
        work.unwrap_or_else(|| match can_descend {
            true => (
                Some(self.terrain.floor.exit),
                Input::Anyway(Departure::Descend),
            ),
            false => self.go_home(),
        })
    }

    fn steps_to(&self, at: TilePos) -> Option<u16> {
        at.sides()
            .into_iter()
            .filter_map(|side| self.from_miner.steps_from(side))
            .min()
    }

    fn nearest(
        &self,
        tiles: impl IntoIterator<Item = TilePos>,
        within: u16,
        input: Input,
    ) -> Option<Choice> {
        let (steps, at) = tiles
            .into_iter()
            .filter_map(|at| Some((self.steps_to(at)?, at)))
            .min()?;
        (steps <= within).then_some((Some(at), input))
    }

    fn props(&self, kinds: &[Prop]) -> Vec<TilePos> {
        let props = self
            .terrain
            .props()
            .filter(|(at, prop)| kinds.contains(prop) && !self.terrain.is_used(*at));
        props.map(|(at, _)| at).collect()
    }

    fn carries(&self, item: impl Into<Item>) -> bool {
        self.view.state.live().backpack.count(item) > 0
    }

    /// Returns an input that needs no walking, and that the rules would accept.
    fn on_the_spot(&self) -> Option<Input> {
        let (live, mined) = (self.view.state.live(), self.mask.mined.len());
        let glow = live.sunstones.glow();
        let reserve = sunstone::by_charge(self.view, |spot| spot == Spot::Pouch).pop();
        let in_hand = sunstone::by_charge(self.view, |spot| matches!(spot, Spot::Hand(_))).pop();
        let has_better =
            reserve.is_some_and(|(spare, _)| spare > 2 * in_hand.map_or(0, |(charge, _)| charge));
        let is_full = Load::of(self.view.state).room_for(Ore::Starmetal.into()) == 0;
        let stone = Item::Ore(Ore::Stone);
        let wishes = [
            (glow <= Glow::Dim && has_better, Input::SwapSunstone),
            (
                glow < Glow::Bright && self.mask.torches.is_empty(),
                Input::PlaceTorch,
            ),
            (
                mined == 2 && self.mask.markers.is_empty(),
                Input::PlaceMarker(live.body.facing),
            ),
            (
                mined == 3 && self.mask.scanned.is_empty(),
                Input::PlaceCrystal,
            ),
            (live.crystal.scan.is_none(), Input::TakeCrystal),
            (
                is_full && self.plan.needed.count(stone) == 0,
                Input::Drop {
                    item: stone,
                    count: live.backpack.count(stone),
                },
            ),
        ];
        let wished = wishes
            .into_iter()
            .filter_map(|(is_wished, input)| is_wished.then_some(input));
        wished
            .chain(self.tool_wishes())
            .chain(self.load_dumbwaiter())
            .find(|input| self.view.would_refuse(input).is_none())
    }

    fn load_dumbwaiter(&self) -> Option<Input> {
        backpack::container_in_reach(self.view).ok()?;
        let room = Load::of_dumbwaiter(self.view.state)?;
        let is_kept = |item| {
            self.plan.delivery(self.view.state).is_some() && self.plan.cost.items.count(item) > 0
        };
        let mut ore = self
            .view
            .state
            .live()
            .backpack
            .iter()
            .filter(|&(item, _)| matches!(item, Item::Ore(_)) && !is_kept(item));
        let next = ore.find(|&(item, _)| room.room_for(item) > 0);
        Some(
            next.map_or(Input::SendDumbwaiter, |(item, count)| Input::Deposit {
                item,
                count: count.min(room.room_for(item)),
            }),
        )
    }

    /// Returns a chore that lets the expedition last longer.
    fn upkeep(&self) -> Option<Choice> {
        let (state, live) = (self.view.state, self.view.state.live());
        let can_repair = live.pickaxe.condition() != Condition::Intact
            && tools::repair_cost(state).is_met(live)
            && self.plan.delivery(state).is_none();
        let load = Load::of(state);
        let is_laden = load.slots_used() * 2 > load.slots && self.plan.delivery(state).is_none();
        let spare = sunstone::by_charge(self.view, |spot| spot == Spot::Pouch)
            .first()
            .copied();
        let is_spent = spare.is_some_and(|(charge, _)| {
            charge < sunstone::capacity_ticks(&state.tuning().sunstone) / 2
        });
        let is_free = |at| {
            live.sunstones
                .0
                .iter()
                .all(|stone| stone.spot != Spot::Beam(at))
        };
        let beams = survey::beacons(&self.terrain)
            .filter(|&(at, beacon)| beacon == Beacon::Sunbeam && is_free(at));
        // At a dumbwaiter it deposits one ore of any kind. `on_the_spot` then deals with the rest.
        let first_ore = live
            .backpack
            .iter()
            .find(|(item, _)| matches!(item, Item::Ore(_)));
        let deposit = first_ore.map(|(item, _)| Input::Deposit { item, count: 1 });
        let wishes = [
            (
                can_repair.then_some(Input::Repair),
                self.props(&[Prop::Workbench]),
                60,
            ),
            (
                deposit.filter(|_| is_laden),
                self.props(&[Prop::Dumbwaiter]),
                40,
            ),
            (
                is_spent.then_some(Input::PlaceInBeam),
                beams.map(|(at, _)| at).collect(),
                2 * DETOUR,
            ),
        ];
        wishes
            .into_iter()
            .find_map(|(input, tiles, within)| self.nearest(tiles, within, input?))
    }

    fn is_time_to_go_home(&self) -> bool {
        let (state, live) = (self.view.state, self.view.state.live());
        let load = Load::of(state);
        let has_light = sunstone::by_charge(self.view, |spot| spot != Spot::Charger)
            .iter()
            .any(|&(charge, _)| charge > 0);
        let is_fruitless = self.plan.quarry().is_some_and(|ore| {
            let curve = &state.tuning().ore(ore).curve;
            curve.whole(self.depth) == 0 && curve.start().is_some_and(|start| start < self.depth)
        });
        // With no ore for a repair it has to mine some, however slowly.
        let repair_ore = Item::Ore(live.pickaxe.facts(state.tuning()).ore);
        let is_blunt = live.pickaxe.condition() == Condition::Impaired
            && self.plan.ore_short.count(repair_ore) == 0;
        // Until the elevator above works, every floor past it would have to be walked again.
        let has_overshot =
            matches!(self.plan.project, Project::Elevator(depth) if self.depth > depth);
        load.slots_used() >= load.slots
            || !has_light
            || is_blunt
            || is_fruitless
            || has_overshot
            || self.plan.is_funded(state)
    }

    fn go_home(&self) -> Choice {
        let floor = &self.terrain.floor;
        if self.view.state.flags().elevators.contains(&self.depth) {
            return (
                floor.find(Prop::Elevator),
                Input::Anyway(Departure::Travel(Place::Base)),
            );
        }
        let vents: Vec<_> = floor
            .dressing
            .iter()
            .filter(|(_, kind)| **kind == Dressing::Vent)
            .map(|(&at, _)| at)
            .collect();
        let is_calm = |at: TilePos, margin: i32| {
            vents
                .iter()
                .all(|vent| vent.distance_squared(at) > margin * margin)
        };
        let (standing, input) = (
            reach::underfoot(self.view),
            Input::Anyway(Departure::Return),
        );
        let away = standing
            .square(8)
            .filter(|&at| self.terrain.is_open(at) && is_calm(at, 5));
        let moved = (!is_calm(standing, 3))
            .then(|| self.nearest(away, ANYWHERE, input))
            .flatten();
        moved.unwrap_or((None, input))
    }

    /// Returns a small chore that is within a short detour.
    fn happen_upon(&self) -> Option<Choice> {
        let is_fresh = |at: &TilePos| {
            !self
                .view
                .state
                .live()
                .finds
                .is_picked_over(self.depth, *at, self.view.now)
        };
        let caches = self
            .props(&[Prop::Cart, Prop::RelicChest])
            .into_iter()
            .filter(is_fresh);
        let lampposts = self
            .props(&[Prop::Lamppost])
            .into_iter()
            .filter(|_| self.carries(Supply::Fuel));
        let near = reach::underfoot(self.view).square(5);
        let chasms =
            near.filter(|&at| self.terrain.tile(at) == Tile::Chasm && self.carries(Supply::Plank));
        let pocket_reach = if self.plan.lacks_blueprint(self.view.state) {
            ANYWHERE
        } else {
            4
        };
        let marked = self
            .mask
            .scanned
            .iter()
            .copied()
            .filter(|_| self.mask.dug.len() < 2);
        (self.nearest(caches, DETOUR, Input::Search))
            .or_else(|| self.nearest(lampposts, DETOUR, Input::LightLamppost))
            .or_else(|| self.nearest(chasms, 6, Input::LayPlank))
            .or_else(|| {
                self.nearest(
                    self.terrain.pockets().filter(is_fresh),
                    pocket_reach,
                    Input::Swing,
                )
            })
            .or_else(|| self.nearest(marked.filter(is_fresh), DETOUR, Input::Swing))
    }

    /// Picks a node to mine: the ore it needs at any distance, or some of the other ore nearby.
    fn mine(&self, is_delivering: bool, can_descend: bool) -> Option<Choice> {
        let state = self.view.state;
        let is_known = self.depth.get() < state.flags().deepest;
        let quota = match self.plan.project {
            _ if is_delivering => 1,
            _ if !can_descend => 40,
            Project::Deeper if is_known => 3,
            Project::Deeper => 8,
            _ if self.plan.coins > state.live().coins => 14,
            _ => 4,
        };
        let nodes = || {
            self.terrain
                .nodes()
                .filter(|(_, node)| node.ore != Ore::Stone)
        };
        let needed =
            nodes().filter(|(_, node)| self.plan.ore_short.count(node.ore) > 0 && !is_delivering);
        let others = nodes().filter(|_| self.mask.mined.len() < quota);
        (self.nearest(others.map(|(at, _)| at), 8, Input::Swing))
            .or_else(|| self.nearest(needed.map(|(at, _)| at), 45, Input::Swing))
            .or_else(|| {
                self.nearest(
                    nodes()
                        .map(|(at, _)| at)
                        .filter(|_| self.mask.mined.len() < quota),
                    ANYWHERE,
                    Input::Swing,
                )
            })
    }
}
