//! The Wilds outside the town gate, and the dungeons that rise there. Nothing happens in them until the first visit,
//! and they cannot hurt a miner who is elsewhere.

mod attack;
pub(super) mod behaviour;
pub mod blow;
pub mod brambles;
pub mod character;
pub mod claim;
pub mod creature;
pub mod danger;
pub mod device;
pub mod glade;
pub mod health;
mod journey;
pub mod jump;
pub mod meteor;
pub mod monster;
pub mod offering;
pub mod passage;
pub mod pattern;
pub mod peril;
pub mod puzzle;
pub mod raid;
pub mod rot;
pub mod settlement;
pub mod site;
pub mod spawning;
pub mod sway;
pub mod venture;
pub mod weather;

use serde::{Deserialize, Serialize};
use sunstone_engine::{State, Tick};

use self::character::Characters;
use self::creature::Creatures;
use self::device::Plea;
use self::glade::Glade;
use self::health::Health;
use self::raid::Raid;
use self::sway::Sway;
use super::input::Refusal;
use super::{Mine, Play, Timer};
use crate::values::context::{Meteor, Spoil};

/// The first version of the rules in which the town gate is open.
const FIRST_RULES: u32 = 3;

pub fn is_open(state: &State<Mine>) -> bool {
    state.rules() >= FIRST_RULES
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Wilds {
    /// There are none until the first visit.
    pub glades: Vec<Glade>,
    /// How many sites and dungeons there have been. They seed the next rolls.
    pub sites_begun: u32,
    pub dungeons_summoned: u32,
    /// When a new site may next appear in an empty glade.
    pub next_site: Option<Tick>,
    pub sway: Sway,
    pub raid: Option<Raid>,
    pub vigour: Health,
    pub creatures: Creatures,
    /// When the miner will next trigger a trap or a plate, or be noticed by a creature, if nothing changes.
    pub peril: Option<Tick>,
    pub characters: Characters,
}

/// The inputs that concern the Wilds.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
#[serde(rename = "Deed")]
pub enum WildsInput {
    /// Go through the town gate, a dungeon's door or its stairs.
    Pass,
    /// Use the nearest key stand, locked door, lever, urn, stack of lumber, mechanism or tablet.
    Handle,
    Offer(Plea),
    /// Rest, and wake here after a fall.
    MakeCamp,
    WakeAtCamp,
    CallRescue,
    SupportCamp,
    Stake,
    PayUpkeep,
    Maintain,
    /// Delay a fallen monster's return by this many periods.
    Sacrifice(u8),
    Demolish,
    Temper(Spoil),
    NewCharacter(Meteor),
    PlayAs(u8),
    Jump,
    /// Challenge a camp's captain.
    OpposeCamp,
    /// Be healed by a camp's cook.
    ShareMeal,
}

pub(super) fn route(game: &mut Play<'_>, wilds_input: WildsInput) -> Result<(), Refusal> {
    super::input::require(is_open(game.state()), Refusal::NoSuchOffer)?;
    match wilds_input {
        WildsInput::Pass => passage::pass(game),
        WildsInput::Handle => device::handle(game),
        WildsInput::Offer(plea) => offering::offer(game, plea),
        WildsInput::MakeCamp => health::make_camp(game),
        WildsInput::WakeAtCamp => health::wake(game),
        WildsInput::CallRescue => health::call_rescue(game),
        WildsInput::SupportCamp => site::support(game),
        WildsInput::Stake => claim::stake(game),
        WildsInput::PayUpkeep => claim::pay_upkeep(game),
        WildsInput::Maintain => rot::maintain(game),
        WildsInput::Sacrifice(spells) => rot::sacrifice(game, spells),
        WildsInput::Demolish => rot::demolish(game),
        WildsInput::Temper(spoil) => health::temper(game, spoil),
        WildsInput::NewCharacter(meteor) => character::begin(game, meteor),
        WildsInput::PlayAs(number) => character::play_as(game, number),
        WildsInput::Jump => jump::jump(game),
        WildsInput::OpposeCamp => settlement::oppose(game),
        WildsInput::ShareMeal => settlement::share_a_meal(game),
    }
}

pub(super) fn deadline(state: &State<Mine>) -> Option<(Tick, Timer)> {
    let (live, wilds) = (state.live(), &state.live().wilds);
    let next_site = (wilds.next_site?, Timer::SiteAppears);
    let others = [
        wilds.raid.and_then(|raid| raid.deadline(live)),
        wilds.creatures.deadline(),
        wilds.peril.map(|due| (due, Timer::PerilComes)),
        live.venture.lands.map(|due| (due, Timer::JumpEnds)),
        meteor::deadline(live),
        weather::deadline(state),
    ];
    let glades = wilds
        .numbered()
        .flat_map(|(number, glade)| glade.deadlines(number));
    glades.chain(others).flatten().chain([next_site]).min()
}
