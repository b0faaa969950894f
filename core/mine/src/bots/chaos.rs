//! A bot that sends every kind of input at random, legal or not.

use sunstone_engine::{Bot, Dice, Turn, View};

use super::Progress;
use crate::content::building::Building;
use crate::content::kit::{Charm, Tool};
use crate::content::request::Request;
use crate::systems::Mine;
use crate::systems::input::{Departure, Input};
use crate::systems::journal::needs;
use crate::systems::miner::tools::Upgrade;
use crate::systems::wilds::WildsInput;
use crate::systems::wilds::device::Plea;
use crate::values::context::{Meteor, Spoil};
use crate::values::geometry::Direction;
use crate::values::item::{Item, Supply, Tier};
use crate::values::place::{Depth, Place};
use crate::values::region::Region;

/// How many turns each phase of sensible or random play lasts.
const SPELL_TURNS: u64 = 40;

/// Random inputs alone would never find a shaft, so it alternates them with phases of sensible play.
pub struct Chaos {
    sensible: Progress,
    turns: u64,
}

impl Default for Chaos {
    fn default() -> Self {
        Self {
            sensible: Progress::restless(25),
            turns: 0,
        }
    }
}

impl Bot<Mine> for Chaos {
    fn turn(&mut self, view: View<'_, Mine>) -> Turn<Mine> {
        self.turns += 1;
        let seed = view.state.seed();
        let in_a_fit = seed
            .dice("chaos/spell", &[self.turns / SPELL_TURNS])
            .chance(35);
        let mut dice = seed.dice("chaos/turn", &[self.turns, view.now.0]);
        if !in_a_fit && !dice.chance(3) {
            return self.sensible.turn(view);
        }
        let wait_ticks = if dice.chance(25) { 0 } else { dice.below(40) };
        Turn {
            input: any_input(view, &mut dice),
            wait_ticks,
        }
    }
}

fn any_input(view: View<'_, Mine>, dice: &mut Dice) -> Option<Input> {
    let (live, flags) = (view.state.live(), view.state.flags());
    let owned: Vec<Item> = live
        .backpack
        .iter()
        .chain(live.storage.iter())
        .map(|(item, _)| item)
        .collect();
    let items = if owned.is_empty() || dice.chance(30) {
        Item::all().collect()
    } else {
        owned
    };
    let item = *dice.pick(&items)?;
    let count = *dice.pick(&[0, 1, 1, 1, 2, 5, 20, u32::MAX])?;
    let index = *dice.pick(&[0, 0, 1, 2, 3, u8::MAX])?;
    let direction = *dice.pick(&Direction::ALL)?;
    let anywhere = [1, flags.deepest.saturating_add(10), u32::MAX]
        .into_iter()
        .filter_map(Depth::new);
    let floors = flags
        .milestones
        .iter()
        .copied()
        .chain(anywhere)
        .map(Place::Floor);
    let place = *dice.pick(
        &floors
            .chain([Place::Base, Place::Wilds])
            .collect::<Vec<_>>(),
    )?;
    let departures = [
        Departure::Descend,
        Departure::Ascend,
        Departure::Return,
        Departure::Travel(place),
    ];

    let deeds = [
        WildsInput::Pass,
        WildsInput::Handle,
        WildsInput::Offer(*dice.pick(
            &Plea::ALL[..if view.state.tuning().is_classic() {
                2
            } else {
                4
            }],
        )?),
        WildsInput::MakeCamp,
        WildsInput::WakeAtCamp,
        WildsInput::CallRescue,
        WildsInput::SupportCamp,
        WildsInput::Stake,
        WildsInput::PayUpkeep,
        WildsInput::Maintain,
        WildsInput::Sacrifice(index),
        WildsInput::Demolish,
        WildsInput::Temper(*dice.pick(Spoil::ALL)?),
        WildsInput::NewCharacter(*dice.pick(Meteor::ALL)?),
        WildsInput::PlayAs(index),
    ];
    let rare = [
        Input::PickUp,
        Input::Drop { item, count },
        Input::Descend,
        Input::Ascend,
        Input::Return,
        Input::Travel(place),
        Input::Anyway(*dice.pick(&departures)?),
        Input::CancelReturn,
        Input::PlaceTorch,
        Input::PlaceMarker(direction),
        Input::LayPlank,
        Input::PlaceCrystal,
        Input::TakeCrystal,
        Input::SwapSunstone,
        Input::PlaceInBeam,
        Input::TakeFromBeam,
        Input::Search,
        Input::LightLamppost,
        Input::Repair,
        Input::RepairElevator,
        Input::Deposit { item, count },
        Input::Withdraw { item, count },
        Input::SendDumbwaiter,
        Input::Sell { item, count },
        Input::Buy {
            supply: *dice.pick(Supply::ALL)?,
            count,
        },
        Input::BuySunstone,
        Input::FillOrder(index),
        Input::Craft { item, count },
        Input::Forge(*dice.pick(&Tier::ALL)?),
        Input::Upgrade(*dice.pick(Upgrade::ALL)?),
        Input::StoreAll,
        Input::ChargeSunstone(index),
        Input::CollectSunstone(index),
        Input::Rest,
        Input::Hire(index),
    ];
    let mut rare: Vec<_> = rare.into_iter().chain(deeds.map(Input::Wilds)).collect();
    if !view.state.tuning().is_classic() {
        rare.extend(any_discovery_inputs(view, dice)?);
    }
    // The rare inputs are refused almost anywhere, so sometimes pick among those that would be accepted.
    let legal: Vec<_> = match dice.chance(15) {
        true => rare
            .iter()
            .copied()
            .filter(|input| view.would_refuse(input).is_none())
            .collect(),
        false => Vec::new(),
    };
    let common = [
        (Input::Walk(direction), 25),
        (Input::Stop, 5),
        (Input::Swing, 15),
        (*dice.pick(&rare)?, 55),
    ];
    dice.pick(&legal).or(dice.weighted(&common)).copied()
}

fn any_discovery_inputs(view: View<'_, Mine>, dice: &mut Dice) -> Option<[Input; 17]> {
    let (tool, charm) = (*dice.pick(Tool::ALL)?, *dice.pick(Charm::ALL)?);
    let need = dice
        .pick(&needs::all(view.state))
        .map_or(needs::Need::Tool(tool), |it| it.0);
    Some([
        Input::UseTool(tool),
        Input::BuyTool(tool),
        Input::BuyCharm(charm),
        Input::Wear(charm),
        Input::TakeOff(charm),
        Input::Build(*dice.pick(Building::ALL)?),
        Input::ClaimSet(*dice.pick(Region::ALL)?),
        Input::FillRequest(*dice.pick(Request::ALL)?),
        Input::Read,
        Input::OpenStrongbox,
        Input::SendFreight,
        Input::Pin(need),
        Input::Unpin,
        Input::Wilds(WildsInput::Jump),
        Input::Wilds(WildsInput::OpposeCamp),
        Input::Wilds(WildsInput::ShareMeal),
        Input::ShowEchoes(dice.chance(50)),
    ])
}
