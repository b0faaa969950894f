//! The bots' trips to the Wilds: what they pack, and the round that they make there.

use sunstone_engine::View;

use super::errand::Errand;
use crate::content::prop::Prop;
use crate::systems::Mine;
use crate::systems::floor::terrain::Terrain;
use crate::systems::input::Input;
use crate::systems::journal::needs::owned;
use crate::systems::miner::backpack::Load;
use crate::systems::miner::reach;
use crate::systems::town::{self, workshop};
use crate::systems::wilds::creature::Role;
use crate::systems::wilds::glade::Glade;
use crate::systems::wilds::{WildsInput, claim, health, rot};
use crate::values::context::Spoil;
use crate::values::item::Item;
use crate::values::place::Place;

/// How many times it strikes sites in one trip.
const BLOWS: u32 = 3;
/// It runs from this many creatures, since it cannot swing at one and dodge the others.
const CROWD: usize = 3;

/// What has been done on this trip.
#[derive(Default)]
pub struct Outing {
    pub has_left: bool,
    has_delved: bool,
    blows: u32,
}

/// Returns an errand to buy a tempering, if it can afford one.
pub fn tempering(view: View<'_, Mine>) -> Option<Errand> {
    let is_met = |it: &&Spoil| {
        health::temper_cost(view.state, **it).is_some_and(|cost| cost.is_met(view.state.live()))
    };
    let &spoil = Spoil::ALL.iter().find(is_met)?;
    Some(Errand::at(
        view,
        town::map().find(Prop::Workshop)?,
        Input::Wilds(WildsInput::Temper(spoil)),
    ))
}

impl Outing {
    pub fn choose(&mut self, view: View<'_, Mine>) -> Errand {
        let (live, pass) = (view.state.live(), Input::Wilds(WildsInput::Pass));
        self.has_left |= live.place.is_outside();
        self.has_delved |= live.dungeon().is_some_and(|it| !it.is_thriving());
        match live.dungeon() {
            Some(dungeon) => super::delving::choose(view, dungeon),
            None if live.place == Place::Base => {
                pack(view).unwrap_or_else(|| Errand::at(view, town::GATE, pass))
            }
            None => (self.round(view))
                .unwrap_or_else(|| Errand::at(view, Terrain::here(view).floor.entry, pass)),
        }
    }

    /// Returns where to run if a crowd is after it in the Wilds: into the nearest dungeon, or home if it has been
    /// through one. It stands up to raiders.
    pub fn flight(&self, view: View<'_, Mine>) -> Option<Errand> {
        let (live, here) = (view.state.live(), reach::underfoot(view));
        let creatures = live.wilds.creatures.present.iter();
        let chasing = creatures.filter(|it| it.is_awake() && it.role != Role::Raider);
        if live.place != Place::Wilds || view.state.tuning().is_classic() || chasing.count() < CROWD
        {
            return None;
        }
        let door = (live.wilds.glades.iter())
            .filter(|it| it.thriving().is_some() && !self.has_delved)
            .map(|it| it.cairn)
            .min_by_key(|it| it.distance_squared(here));
        let way_out = door.unwrap_or(Terrain::here(view).floor.entry);
        Some(Errand::at(view, way_out, Input::Wilds(WildsInput::Pass)))
    }

    /// Picks the next errand in the Wilds. It leaves a new dungeon alone until that has had time to raid, and makes no
    /// sacrifices, so that a long game exercises every feature of the Wilds.
    fn round(&mut self, view: View<'_, Mine>) -> Option<Errand> {
        let (state, live, here) = (view.state, view.state.live(), reach::underfoot(view));
        let (wilds, tuning) = (&live.wilds, &state.tuning().wilds);
        let nearest = |is_wanted: &dyn Fn(&Glade) -> bool| {
            let wanted = wilds.glades.iter().filter(|it| is_wanted(it));
            wanted
                .map(|it| it.cairn)
                .min_by_key(|it| it.distance_squared(here))
        };
        if let Some(raid) = wilds.raid {
            let raider = wilds
                .creatures
                .present
                .iter()
                .find(|it| it.role == Role::Raider);
            return Some(Errand::onto(
                view,
                raider.map_or(wilds.glade(raid.glade).stake(), |it| {
                    it.position(view.now).tile()
                }),
            ));
        }
        if health::left(state) * 2 <= health::full(state)
            && view
                .would_refuse(&Input::Wilds(WildsInput::MakeCamp))
                .is_none()
        {
            return Some(Errand::here(view, Input::Wilds(WildsInput::MakeCamp)));
        }
        let (has_claim, keeps_one) = (
            wilds.glades.iter().any(|it| it.claim.is_some()),
            wilds.glades.iter().any(Glade::is_kept),
        );
        let invader = state.flags().invasion.map(|it| it.dungeon);
        let is_ripe = |it: &Glade| {
            let is_begun = |lair| state.masks().get(&Place::Dungeon(lair)).is_some();
            it.thriving()
                .is_some_and(|it| it.culture >= tuning.sway.raid_culture.get() || is_begun(it.lair))
        };
        let is_free = |it: &Glade| {
            it.claim.is_none() && (it.is_empty() && !has_claim || it.rot().is_some() && !keeps_one)
        };
        let has_lapsed = |it: &Glade| it.claim.is_some() && !it.is_claimed() && it.is_empty();
        let wishes = [
            (
                nearest(&|it| it.thriving().is_some_and(|it| Some(it.lair) == invader)),
                WildsInput::Pass,
                true,
            ),
            (
                nearest(&is_free),
                WildsInput::Stake,
                live.backpack.count(Item::STAKE) > 0,
            ),
            (
                nearest(&has_lapsed),
                WildsInput::PayUpkeep,
                claim::upkeep_cost(&tuning.keeping).is_met(live),
            ),
            (nearest(&is_ripe), WildsInput::Pass, !self.has_delved),
            (
                nearest(&|it| it.rot().is_some() && !keeps_one),
                WildsInput::Maintain,
                rot::maintenance_cost(&tuning.keeping).is_met(live),
            ),
        ];
        if let Some((at, wilds_input)) = wishes
            .into_iter()
            .find_map(|(at, wilds_input, can)| Some((at.filter(|_| can)?, wilds_input)))
        {
            return Some(Errand::at(view, at, Input::Wilds(wilds_input)));
        }
        let is_young = |it: &Glade| {
            it.site()
                .is_some_and(|site| site.growth(view.now, &tuning.sites).0 < 50)
        };
        self.blows += 1;
        nearest(&is_young)
            .filter(|_| self.blows <= BLOWS)
            .map(|at| Errand::at(view, at, Input::Swing))
    }
}

/// Returns an errand to withdraw or craft a stake, if it carries none.
fn pack(view: View<'_, Mine>) -> Option<Errand> {
    let (state, item) = (view.state, Item::STAKE);
    let (material, each) = workshop::recipe(item, state.tuning())?;
    let input = match () {
        () if state.live().backpack.count(item) > 0 || Load::of(state).room_for(item) == 0 => {
            return None;
        }
        () if owned(state, item) > 0 => Input::Withdraw { item, count: 1 },
        () if owned(state, material) >= each => Input::Craft { item, count: 1 },
        () => return None,
    };
    Some(Errand::at(view, town::map().find(Prop::Workshop)?, input))
}
