//! The Wilds outside the town gate, and the dungeons that rise there. Nothing in them stirs until
//! the first visit, and nothing of them can hurt a miner anywhere else.

mod attack;
pub mod blow;
pub mod character;
pub mod claim;
pub mod creature;
pub mod device;
pub mod glade;
pub mod health;
pub mod lair;
mod muster;
pub mod passage;
pub mod peril;
pub mod raid;
pub mod rot;
pub mod site;
pub mod sway;

use serde::{Deserialize, Serialize};

use self::character::{Characters, Meteor};
use self::creature::Creatures;
use self::device::Plea;
use self::glade::Glade;
use self::health::Vigour;
use self::lair::Spoil;
use self::raid::Raid;
use self::sway::Sway;
use super::input::Refusal;
use super::live::Live;
use super::{Mine, Play, Timer};
use crate::{State, Tick};

/// The first version of the rules in which the town gate is open.
const FIRST_RULES: u32 = 3;

pub fn is_open(state: &State<Mine>) -> bool {
    state.rules() >= FIRST_RULES
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Wilds {
    /// There are none until the first visit.
    pub glades: Vec<Glade>,
    /// How many sites and dungeons there have been. They key the next rolls.
    pub sites_begun: u32,
    pub dungeons_summoned: u32,
    /// When an empty glade may next be settled.
    pub next_site: Option<Tick>,
    pub sway: Sway,
    pub raid: Option<Raid>,
    pub vigour: Vigour,
    pub creatures: Creatures,
    /// When the miner will meet a trap, a plate or a creature's eye, if nothing changes.
    pub peril: Option<Tick>,
    pub characters: Characters,
}

/// What a player can ask for that has to do with the Wilds.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Deed {
    /// Go through the town gate, a dungeon's door or its stairs.
    Pass,
    /// Use the nearest key stand, locked door, lever, urn or stack of lumber.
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
    /// Keep a fallen monster quiet for this many more spells.
    Sacrifice(u8),
    Demolish,
    Temper(Spoil),
    NewCharacter(Meteor),
    PlayAs(u8),
}

pub(super) fn route(game: &mut Play<'_>, deed: Deed) -> Result<(), Refusal> {
    super::input::require(is_open(game.state()), Refusal::NoSuchOffer)?;
    match deed {
        Deed::Pass => passage::pass(game),
        Deed::Handle => device::handle(game),
        Deed::Offer(plea) => device::offer(game, plea),
        Deed::MakeCamp => health::make_camp(game),
        Deed::WakeAtCamp => health::wake(game),
        Deed::CallRescue => health::call_rescue(game),
        Deed::SupportCamp => site::support(game),
        Deed::Stake => claim::stake(game),
        Deed::PayUpkeep => claim::pay_upkeep(game),
        Deed::Maintain => rot::maintain(game),
        Deed::Sacrifice(spells) => rot::sacrifice(game, spells),
        Deed::Demolish => rot::demolish(game),
        Deed::Temper(spoil) => health::temper(game, spoil),
        Deed::NewCharacter(meteor) => character::begin(game, meteor),
        Deed::PlayAs(number) => character::play_as(game, number),
    }
}

pub(super) fn deadline(live: &Live) -> Option<(Tick, Timer)> {
    let wilds = &live.wilds;
    let next_site = (wilds.next_site?, Timer::SiteAppears);
    let others = [
        wilds.raid.and_then(|raid| raid.deadline(live)),
        wilds.creatures.deadline(),
        wilds.peril.map(|due| (due, Timer::PerilComes)),
    ];
    let glades = wilds
        .numbered()
        .flat_map(|(number, glade)| glade.deadlines(number));
    glades.chain(others).flatten().chain([next_site]).min()
}
