//! The progress bot's dealings with the townspeople: requests, tools, buildings, the museum and charms.

use sunstone_engine::State;

use super::plan::{Plan, Project};
use crate::content::building::Building;
use crate::content::kit::Charm;
use crate::content::prop::Prop;
use crate::content::relic::Relic;
use crate::systems::Mine;
use crate::systems::input::Input;
use crate::systems::journal::needs::{self, Need, owned};
use crate::systems::journal::{Discovery, relics};
use crate::systems::kit::charms;
use crate::systems::miner::goods::Cost;
use crate::systems::town::workshop;
use crate::values::region::Region;

/// The charms that it likes, the best first.
const FAVOURITES: [Charm; 18] = [
    Charm::MagpieFeather,
    Charm::HareFoot,
    Charm::GemLoupe,
    Charm::Woodpecker,
    Charm::StarIron,
    Charm::LuckyPenny,
    Charm::SmithThumb,
    Charm::ShortFuse,
    Charm::DeepBreath,
    Charm::Whetstone,
    Charm::EmberHeart,
    Charm::MuleShoe,
    Charm::MoleClaw,
    Charm::OwlEye,
    Charm::HomingPin,
    Charm::Mandible,
    Charm::LivingRoot,
    Charm::WarBanner,
];

pub fn chore(state: &State<Mine>, plan: &Plan) -> Option<(Prop, Input)> {
    let journal = &state.flags().journal;
    let is_whole = |it: &&Region| {
        relics::found_of(state, **it) == Relic::set(**it).count()
            && !journal.has(Discovery::Set(**it))
    };
    let set = Region::ALL
        .iter()
        .filter(|_| journal.is_built(Building::Museum))
        .find(is_whole);
    let claim = set.map(|&it| (Prop::Curator, Input::ClaimSet(it)));
    claim.or_else(|| {
        needs::all(state)
            .into_iter()
            .find_map(|(need, cost)| pursue(state, plan, need, &cost))
    })
}

/// What is not its project gets only the coins and items that the project can spare.
fn pursue(state: &State<Mine>, plan: &Plan, need: Need, cost: &Cost) -> Option<(Prop, Input)> {
    let kept = if plan.project == Project::Wish(need) {
        0
    } else {
        plan.coins
    };
    let can_pay = cost.coins.saturating_add(kept) <= state.live().coins;
    let spare = |item| owned(state, item).saturating_sub(plan.needed.count(item));
    match need {
        Need::Tool(tool) if can_pay => Some((Prop::Tinker, Input::BuyTool(tool))),
        Need::Building(building) if can_pay => {
            Some((building.row().keeper, Input::Build(building)))
        }
        Need::Charm(charm) if can_pay => Some((Prop::Jeweller, Input::BuyCharm(charm))),
        Need::Request(request) => {
            let (mut item, wanted) = request.row().wants;
            let mut count = wanted.saturating_sub(spare(item));
            if count == 0 {
                return Some((request.row().person, Input::FillRequest(request)));
            }
            // Down from gear to ingots, until it comes to something that it can make.
            loop {
                let (material, each) = workshop::recipe(item, state.tuning())?;
                match count.saturating_mul(each).saturating_sub(spare(material)) {
                    0 => return Some((Prop::Workshop, Input::Craft { item, count })),
                    short => (item, count) = (material, short),
                }
            }
        }
        _ => None,
    }
}

pub fn change_charms(state: &State<Mine>) -> Option<Input> {
    let owned = FAVOURITES.into_iter().filter(|&it| charms::owns(state, it));
    let (best, worn) = (
        Vec::from_iter(owned.take(charms::slots(state))),
        &state.live().kit.worn,
    );
    let off = worn
        .iter()
        .find(|it| !best.contains(it))
        .map(|&it| Input::TakeOff(it));
    off.or_else(|| {
        best.into_iter()
            .find(|it| !worn.contains(it))
            .map(Input::Wear)
    })
}
