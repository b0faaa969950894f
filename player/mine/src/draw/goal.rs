//! The suggested next goal, which the HUD always shows.

use sunstone_engine::{State, View};
use sunstone_mine::content::building::Building;
use sunstone_mine::content::kit::{Charm, Tool};
use sunstone_mine::content::prop::Prop;
use sunstone_mine::content::relic::Relic;
use sunstone_mine::systems::journal::needs::{self, Need};
use sunstone_mine::systems::journal::{Discovery, relics};
use sunstone_mine::systems::kit::{self, charms};
use sunstone_mine::systems::light::sunstone::{self, Spot};
use sunstone_mine::systems::miner::backpack::Load;
use sunstone_mine::systems::miner::tools::{self, Condition};
use sunstone_mine::systems::town::{buildings, requests};
use sunstone_mine::systems::travel::elevator;
use sunstone_mine::systems::{Mine, town};
use sunstone_mine::values::geometry::TilePos;
use sunstone_mine::values::item::{Item, Tier};
use sunstone_mine::values::place::{Depth, Place};
use sunstone_mine::values::region::Region;

use super::wilds::words;

const FIRST_ORE: u64 = 5;
const APPLE_TREE: TilePos = TilePos::new(28, 4);

pub struct Goal {
    pub words: String,
    /// The tile that the goal's arrow points to, in the town or the Wilds.
    pub at: Option<TilePos>,
    /// What has to be gathered for it.
    pub need: Option<Need>,
}

fn see(with: Prop, words: impl Into<String>) -> Option<Goal> {
    Some(Goal {
        words: words.into(),
        at: town::map().find(with),
        need: None,
    })
}

/// How much ore has ever been gathered.
pub fn ore_gathered(view: View<'_, Mine>) -> u64 {
    let accounts = view.state.live().ledger.items.iter();
    let ores = accounts.filter(|(item, _)| matches!(item, Item::Ore(_)));
    ores.fold(0, |sum, (_, account)| sum.saturating_add(account.gained))
}

/// Returns the total charge that the miner carries, in full sunstones.
fn light_left(view: View<'_, Mine>) -> f32 {
    let stones = sunstone::by_charge(view, |spot| spot != Spot::Charger);
    let capacity = sunstone::capacity_ticks(&view.state.tuning().sunstone);
    stones
        .iter()
        .map(|&(charge, _)| charge as f32 / capacity as f32)
        .sum()
}

pub fn goal(view: View<'_, Mine>) -> Goal {
    let place = view.state.live().place;
    let errand = match place {
        Place::Base if has_just_seen_the_finale(view.state) => Some(Goal {
            words: "See the apple tree behind the workshop".to_owned(),
            at: Some(APPLE_TREE),
            need: None,
        }),
        Place::Floor(_) if has_just_seen_the_finale(view.state) => Some(Goal {
            words: "Go home, and see what has changed".to_owned(),
            at: None,
            need: None,
        }),
        Place::Base => in_town(view),
        Place::Floor(_) => below(view).map(|words| Goal {
            words,
            at: None,
            need: None,
        }),
        Place::Wilds | Place::Dungeon(_) => Some(words::goal(view)),
    };
    errand.unwrap_or_else(|| {
        let (words, need) = far_off(view);
        Goal {
            words,
            need,
            at: (place == Place::Base).then(|| town::map().exit),
        }
    })
}

/// From the last page until the next trip begins.
fn has_just_seen_the_finale(state: &State<Mine>) -> bool {
    let trips = &state.live().trips;
    let began = trips
        .current
        .as_ref()
        .map(|it| it.began)
        .or(trips.last.as_ref().map(|it| it.began));
    let finale = state
        .flags()
        .journal
        .0
        .iter()
        .rfind(|it| it.what == Discovery::finale());
    finale
        .zip(began)
        .is_some_and(|(finale, began)| began <= finale.tick)
}

/// Whether ore has still to be mined for it, counting what is smelted.
fn lacks_ore(state: &State<Mine>, need: Need) -> bool {
    let all = needs::cost(state, need).map(|it| needs::with_materials(state, it.items));
    all.is_some_and(|it| {
        it.iter()
            .any(|(item, count)| matches!(item, Item::Ore(_)) && needs::owned(state, item) < count)
    })
}

fn in_town(view: View<'_, Mine>) -> Option<Goal> {
    let (live, flags, tuning) = (view.state.live(), view.state.flags(), view.state.tuning());
    let load = Load::of(view.state);
    let has_ore = live
        .backpack
        .iter()
        .any(|(item, _)| matches!(item, Item::Ore(_)));
    let can_forge = |tier: &Tier| {
        *tier > live.pickaxe.tier
            && flags.knows(*tier)
            && tools::forge_cost(*tier, tuning).is_met(live)
    };
    if has_ore && live.ledger.coins.gained == 0 {
        see(Prop::Shop, "Sell some ore at the shop")
    } else if let Some(tier) = Tier::ALL.into_iter().rfind(can_forge) {
        see(
            Prop::Workshop,
            format!("Forge the tier {} pickaxe", tier.get()),
        )
    } else if live.pickaxe.condition() != Condition::Intact
        && tools::repair_cost(view.state).is_met(live)
    {
        see(Prop::Workshop, "Repair your pickaxe at the workshop")
    } else if light_left(view) < 0.8 {
        see(
            Prop::Workshop,
            "Rest at the workshop to charge your sunstone",
        )
    } else if has_ore && load.slots_used() * 2 > load.slots {
        see(Prop::Shop, "Sell or store your ore")
    } else if let Some(invasion) = flags.invasion {
        Some(Goal {
            words: format!(
                "Clear the Dermin's dungeon, or hire a party, to open {}",
                invasion.depth
            ),
            at: Some(town::GATE),
            need: None,
        })
    } else if let Some(goal) = in_the_east_end(view.state) {
        Some(goal)
    } else {
        let is_in_reach =
            tuning.is_classic() || !(0..3).all(|it| lacks_ore(view.state, Need::Contract(it)));
        let (depth, hazard) = flags.open_hazard().filter(|_| is_in_reach)?;
        see(
            hazard.contact(),
            format!("Hire a party at the guild to open {depth}"),
        )
        .map(|it| Goal {
            need: Some(Need::Contract(0)),
            ..it
        })
    }
}

fn whole_set(state: &State<Mine>) -> Option<Region> {
    let journal = &state.flags().journal;
    let is_whole = |it: &&Region| {
        !journal.has(Discovery::Set(**it))
            && relics::found_of(state, **it) == Relic::set(**it).count()
    };
    Region::ALL
        .iter()
        .filter(|_| journal.is_built(Building::Museum))
        .find(is_whole)
        .copied()
}

/// Whether someone in town has a request, a new thing to sell or a reward, or a plot can be built on.
pub fn has_news(state: &State<Mine>, person: Prop) -> bool {
    let has_wares = match person {
        Prop::Tinker => Tool::ALL.iter().any(|&it| kit::cost(state, it).is_some()),
        Prop::Jeweller => Charm::ALL
            .iter()
            .any(|&it| charms::cost(state, it).is_some()),
        Prop::Curator => whole_set(state).is_some(),
        _ => false,
    };
    has_wares
        || requests::asked_by(state, person).next().is_some()
        || Building::kept_by(person).is_some_and(|it| buildings::cost(state, it).is_some())
}

/// Points out a reward, the first tool and the museum. After those the player knows the way.
fn in_the_east_end(state: &State<Mine>) -> Option<Goal> {
    let can_pay = |need| needs::cost(state, need).is_some_and(|it| it.is_met(state.live()));
    let (person, words) = match () {
        () if whole_set(state).is_some() => {
            (Prop::Curator, "Take your whole set of relics to the museum")
        }
        () if can_pay(Need::Tool(Tool::Rod)) => (Prop::Tinker, "Pim the tinker has a tool for you"),
        () if can_pay(Need::Building(Building::Museum)) => {
            (Prop::Curator, "You can afford to build a museum")
        }
        () => return None,
    };
    Some(Goal {
        words: words.to_owned(),
        at: town::map_of(state).find(person),
        need: None,
    })
}

fn below(view: View<'_, Mine>) -> Option<String> {
    let (live, flags) = (view.state.live(), view.state.flags());
    let (load, gathered) = (Load::of(view.state), ore_gathered(view));
    let words = match () {
        () if light_left(view) < 0.1 => "Your light is nearly gone: return to town",
        () if live.pickaxe.condition() == Condition::Impaired => {
            "Return to town to mend your pickaxe"
        }
        () if load.slots_used() >= load.slots => "Your backpack is full: return to town",
        () if gathered < FIRST_ORE && flags.deepest == 1 => {
            return Some(format!("Mine some ore: {gathered} of {FIRST_ORE}"));
        }
        () if flags.deepest == 1 => "Find the shaft down, in the south",
        () if flags.deepest < 3 && live.expeditions == 1 => "Gather ore, and go down to L3",
        () if live.expeditions == 1 && gathered >= FIRST_ORE => "Return to town and sell your ore",
        () => return None,
    };
    Some(words.to_owned())
}

fn far_off(view: View<'_, Mine>) -> (String, Option<Need>) {
    let (live, flags, tuning) = (view.state.live(), view.state.flags(), view.state.tuning());
    let next_tier = Tier::ALL.into_iter().find(|&tier| tier > live.pickaxe.tier);
    let is_due = |tier: &Tier| flags.deepest >= tools::band_start(*tier, tuning);
    let ruined = (flags.milestones.last()).filter(|depth| !flags.elevators.contains(depth));
    let finale = Depth::new(Region::FINALE)
        .filter(|it| !tuning.is_classic() && flags.milestones.contains(it));
    if let Some(depth) = finale.filter(|&it| !flags.journal.has(Discovery::Note(it))) {
        return (format!("Read Maren's last page, on {depth}"), None);
    }
    match (flags.open_hazard(), ruined, next_tier.filter(is_due)) {
        (Some((depth, _)), ..) => (
            format!("Gather what the guild needs to open {depth}"),
            Some(Need::Contract(0)),
        ),
        (_, Some(&depth), _) if elevator::requirement(depth, tuning).is_met(live) => (
            format!("Take the parts to the elevator on {depth}"),
            Some(Need::Elevator(depth)),
        ),
        (_, Some(&depth), _) => (
            format!("Gather parts for the elevator on {depth}"),
            Some(Need::Elevator(depth)),
        ),
        (.., Some(tier)) if flags.knows(tier) => (
            format!("Gather ore for the tier {} pickaxe", tier.get()),
            Some(Need::Pickaxe(tier)),
        ),
        (.., Some(tier)) => (
            format!("Find the tier {} blueprint in cracked walls", tier.get()),
            None,
        ),
        _ => (
            format!(
                "Reach the elevator on L{}",
                (flags.deepest / 10).saturating_add(1).saturating_mul(10)
            ),
            None,
        ),
    }
}
