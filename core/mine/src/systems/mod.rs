//! The rules. Each system keeps its state, events, rules and apply in its own file, and this one
//! only routes between them.

pub mod balance;
mod figures;
pub mod flags;
pub mod floor;
mod grants;
pub mod input;
pub(crate) mod invariants;
pub mod journal;
pub mod kit;
pub mod light;
pub mod live;
pub mod miner;
pub mod setup;
pub mod town;
pub mod travel;
pub mod wilds;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use sunstone_engine::{
    Emitter, Figures, Game, Gift, Masks, Misfit, Part, State, Step, Stored, Tick, View,
};

use self::flags::Flags;
use self::floor::mask::Mask;
use self::floor::{finds, fixtures};
use self::input::{Departure, Input, Refusal};
use self::journal::{needs, relics, story, trip};
use self::kit::charms;
use self::light::sunstone::{self, Spot};
use self::light::{charging, crystal, survey, torch};
use self::live::Live;
use self::miner::{backpack, goods, movement, pickaxe, task, tools};
use self::town::{buildings, guild, parties, requests, shop, workshop};
use self::travel::{channel, elevator};
use self::wilds::{
    WildsInput, brambles, character, claim, creature, device, health, jump, meteor, monster,
    passage, peril, puzzle, raid, rot, settlement, site, sway, weather,
};
use crate::content::tuning::Tuning;
use crate::frozen;
use crate::generator::Generator;
use crate::generator::cache::FloorCache;
use crate::values::context::{Context, Spoil};
use crate::values::item::{Supply, Token};
use crate::values::ore::Ore;
use crate::values::place::{Depth, Place};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Mine;

/// The context that every rule of the mine receives.
type Play<'a> = Emitter<'a, Mine>;

events_by_system! {
    /// Something that happened in the mine.
    Event {
        Progress(flags::Event),
        Movement(movement::Event),
        Pickaxe(pickaxe::Event),
        Tools(tools::Event),
        Goods(goods::Event),
        Sunstone(sunstone::Event),
        Survey(survey::Event),
        Travel(travel::Event),
        Channel(channel::Event),
        Task(task::Event),
        Torch(torch::Event),
        Crystal(crystal::Event),
        Fixtures(fixtures::Event),
        Finds(finds::Event),
        Shop(shop::Event),
        Passage(passage::Event),
        Site(site::Event),
        Sway(sway::Event),
        Raid(raid::Event),
        Claim(claim::Event),
        Rot(rot::Event),
        Health(health::Event),
        Creature(creature::Event),
        Peril(peril::Event),
        Device(device::Event),
        Character(character::Event),
        Kit(kit::Event),
        Trip(trip::Event),
        Needs(needs::Event),
        Jump(jump::Event),
        Monster(monster::Event),
        Puzzle(puzzle::Event),
        Brambles(brambles::Event),
        Meteor(meteor::Event),
        Settlement(settlement::Event),
        Weather(weather::Event),
    }
}

/// Timers that are due in the same tick run in this order.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Timer {
    Opening,
    LegEnds,
    SwingLands,
    SwingEnds,
    TaskEnds,
    ScanCompletes,
    Survey,
    SunstoneDims,
    TorchFades,
    VentBursts,
    ChannelCompletes,
    PerilComes,
    CreatureActs(u32),
    /// These timers each hold the number of a glade.
    SiteRipens(u8),
    DungeonRises(u8),
    CultureGrows(u8),
    ClaimLapses(u8),
    DungeonCrumbles(u8),
    MonsterReturns(u8),
    RaidBegins,
    RaidEnds,
    SiteAppears,
    ChargeBlows,
    JumpEnds,
    MeteorFalls(u8),
    StarFalls,
}

impl Game for Mine {
    const NAME: &'static str = "mine";
    // These versions rise automatically when a table gets a row with a newer one.
    const SCHEMA: u32 =
        latest!(3, schema in Ore::ROWS, Supply::ROWS, Token::ROWS, Spoil::ROWS, Context::ROWS);
    const RULES: u32 = latest!(4, rules in Context::ROWS, Generator::ALL);

    type Tuning = Tuning;
    type Input = Input;
    type Refusal = Refusal;
    type Timer = Timer;
    type Event = Event;
    type Live = Live;
    type Flags = Flags;
    type Place = Place;
    type Mask = Mask;
    type Cache = FloorCache;

    fn start(tuning: &Tuning) -> Live {
        Live::new(tuning)
    }

    fn legacy_start(tuning: &Tuning) -> Live {
        let bytes = Stored::upcast::<Self>(Part::Live, 1, &frozen::start::live(tuning));
        let live = bytes.ok().and_then(|it| postcard::from_bytes(&it).ok());
        live.expect("the upcasters bring the first start to today's schema")
    }

    fn on_input(game: &mut Play<'_>, input: &Input) -> Result<(), Refusal> {
        // `Walk` and `Stop` are accepted during a swing, and `Stop` does not cancel the return channel.
        let is_steering = matches!(input, Input::Walk(_) | Input::Stop);
        let is_rising = matches!(
            input,
            Input::Wilds(WildsInput::WakeAtCamp | WildsInput::CallRescue)
        );
        if !is_steering && !is_rising && game.state().live().is_locked() {
            return Err(Refusal::Busy);
        }
        let is_about_the_channel =
            *input == Input::CancelReturn || input.departure() == Some(Departure::Return);
        if *input != Input::Stop && !is_about_the_channel {
            channel::interrupt(game, false);
        }
        route(game, *input)?;
        if !is_steering {
            movement::adjust(game);
        }
        peril::predict_next(game);
        Ok(())
    }

    fn next_timer(state: &State<Self>) -> Option<(Tick, Timer)> {
        let live = state.live();
        let deadlines = [
            (live.expeditions == 0).then_some((Tick(0), Timer::Opening)),
            live.body
                .leg
                .deadline()
                .filter(|_| live.venture.lands.is_none()),
            live.swing.map(pickaxe::Swing::deadline),
            live.survey.deadline(),
            live.task.map(task::Task::deadline),
            live.crystal.deadline(),
            live.sunstones.deadline(&state.tuning().sunstone),
            torch::deadline(state),
            live.channel.deadline(),
            wilds::deadline(state),
            live.kit.deadline(),
        ];
        deadlines.into_iter().flatten().min()
    }

    fn on_timer(game: &mut Play<'_>, timer: &Timer) {
        match *timer {
            // A new game opens underground, so that the first thing a player does is mine.
            Timer::Opening => travel::drop_in(game, Depth::FIRST),
            Timer::LegEnds => movement::carry_on(game),
            Timer::SwingLands => pickaxe::land(game),
            Timer::SwingEnds => pickaxe::recover(game),
            Timer::TaskEnds => task::finish(game),
            Timer::ScanCompletes => crystal::complete_scan(game),
            Timer::Survey => survey::record(game),
            Timer::SunstoneDims => sunstone::dim(game),
            Timer::TorchFades => torch::fade(game),
            Timer::VentBursts => channel::interrupt(game, true),
            Timer::ChannelCompletes => channel::complete(game),
            Timer::PerilComes => peril::meet(game),
            Timer::CreatureActs(id) => wilds::behaviour::act(game, id),
            Timer::SiteRipens(glade) => site::ripen(game, glade),
            Timer::DungeonRises(glade) => site::summon(game, glade),
            Timer::CultureGrows(glade) => sway::grow(game, glade),
            Timer::ClaimLapses(glade) => claim::run_out(game, glade),
            Timer::DungeonCrumbles(glade) => rot::crumble(game, glade, false),
            Timer::MonsterReturns(glade) => rot::bring_back(game, glade),
            Timer::RaidBegins => raid::begin(game),
            Timer::RaidEnds => raid::lose(game),
            Timer::SiteAppears => site::replenish(game),
            Timer::ChargeBlows => kit::uses::blow(game),
            Timer::JumpEnds => jump::land(game),
            Timer::MeteorFalls(glade) => meteor::fall(game, glade),
            Timer::StarFalls => weather::star(game),
        }
        peril::predict_next(game);
    }

    fn on_grant(game: &mut Play<'_>, gift: &Gift) -> Result<(), Misfit> {
        grants::take(game, gift)
    }

    fn apply(
        live: &mut Live,
        masks: &mut Masks<Self>,
        tick: Tick,
        event: &Event,
    ) -> Result<(), Misfit> {
        match event {
            Event::Progress(_) => Ok(()),
            Event::Movement(event) => movement::apply(live, tick, event),
            Event::Pickaxe(event) => pickaxe::apply(live, masks, tick, event),
            Event::Tools(event) => tools::apply(live, event),
            Event::Goods(event) => goods::apply(live, masks, event),
            Event::Sunstone(event) => sunstone::apply(live, tick, event),
            Event::Survey(event) => survey::apply(live, masks, tick, event),
            Event::Travel(event) => travel::apply(live, masks, tick, event),
            Event::Channel(event) => channel::apply(live, tick, event),
            Event::Task(event) => task::apply(live, tick, event),
            Event::Torch(event) => torch::apply(live, masks, event),
            Event::Crystal(event) => crystal::apply(live, masks, tick, event),
            Event::Fixtures(event) => fixtures::apply(live, masks, tick, event),
            Event::Finds(event) => finds::apply(live, masks, tick, event),
            Event::Shop(event) => shop::apply(live, tick, event),
            Event::Passage(event) => passage::apply(live, masks, tick, event),
            Event::Site(event) => site::apply(live, masks, tick, event),
            Event::Sway(event) => sway::apply(live, tick, event),
            Event::Raid(event) => raid::apply(live, tick, event),
            Event::Claim(event) => claim::apply(live, event),
            Event::Rot(event) => rot::apply(live, masks, tick, event),
            Event::Health(event) => health::apply(live, tick, event),
            Event::Creature(event) => creature::apply(live, tick, event),
            Event::Peril(event) => peril::apply(live, tick, event),
            Event::Device(event) => device::apply(live, masks, event),
            Event::Character(event) => character::apply(live, event),
            Event::Kit(event) => kit::apply(live, masks, tick, event),
            Event::Trip(event) => trip::apply(live, tick, event),
            Event::Needs(event) => needs::apply(live, event),
            Event::Jump(event) => jump::apply(live, tick, event),
            Event::Monster(_) => Ok(()),
            Event::Puzzle(event) => puzzle::apply(live, masks, event),
            Event::Brambles(event) => brambles::apply(live, tick, event),
            Event::Meteor(event) => meteor::apply(live, event),
            Event::Settlement(event) => settlement::apply(live, masks, event),
            Event::Weather(event) => weather::apply(live, tick, event),
        }
    }

    fn is_progression(event: &Event) -> bool {
        matches!(event, Event::Progress(_))
    }

    fn progress(flags: &mut Flags, event: &Event) -> Result<(), Misfit> {
        match event {
            Event::Progress(event) => flags.apply(event),
            _ => Ok(()),
        }
    }

    fn place(live: &Live, event: Option<&Event>) -> Option<Place> {
        let elsewhere = match event {
            Some(Event::Travel(event)) => event.depth().map(Place::Floor),
            Some(Event::Progress(event)) => event.depth().map(Place::Floor),
            Some(Event::Goods(event)) => event.place(),
            Some(
                Event::Site(_)
                | Event::Sway(_)
                | Event::Raid(_)
                | Event::Claim(_)
                | Event::Meteor(_)
                | Event::Settlement(_),
            ) => Some(Place::Wilds),
            Some(Event::Rot(event)) => Some(Place::Dungeon(event.dungeon())),
            Some(&Event::Passage(passage::Event::PlaceGenerated { place, .. })) => Some(place),
            _ => None,
        };
        Some(elsewhere.unwrap_or(live.place))
    }

    fn check_invariants(view: View<'_, Self>) -> Result<(), Misfit> {
        invariants::check(view)
    }

    fn check_pristine(view: View<'_, Self>, place: &Place) -> Result<(), Misfit> {
        invariants::check_pristine(view, *place)
    }

    fn is_default_tuning(tuning: &Tuning) -> bool {
        *tuning == Tuning::default()
            || Generator::ALL
                .iter()
                .any(|it| it.tuning("").as_ref() == Ok(tuning))
    }

    /// A released default becomes today's, and a custom tuning gains today's discoveries.
    fn upgrade_tuning(old: &Tuning) -> Tuning {
        match Self::is_default_tuning(old) {
            true => Tuning::default(),
            false => Tuning {
                discovery: old.discovery.clone().or(Tuning::default().discovery),
                ..old.clone()
            },
        }
    }

    fn skipped_ticks(state: &State<Self>) -> u64 {
        state.live().trips.rested_ticks
    }

    fn holdings(state: &State<Self>) -> BTreeMap<String, u64> {
        goods::holdings(state)
    }

    fn holders(state: &State<Self>, item: &str) -> Option<BTreeMap<String, u64>> {
        goods::holders(state, item)
    }

    fn stage(state: &State<Self>) -> Option<String> {
        Some(format!("L{}", state.flags().deepest.max(1)))
    }

    fn measure(view: View<'_, Self>, step: &Step<Self>, figures: &mut Figures) {
        figures::measure(view, step, figures);
    }

    fn upcast(old: &mut Stored) -> Result<(), Misfit> {
        frozen::upcast::upcast(old)
    }
}

fn route(game: &mut Play<'_>, input: Input) -> Result<(), Refusal> {
    match input {
        Input::Walk(direction) => movement::steer(game, Some(direction)),
        Input::Stop => movement::steer(game, None),
        Input::Swing => pickaxe::swing(game),
        Input::PickUp => backpack::pick_up(game),
        Input::Drop { item, count } => backpack::drop_items(game, item, count),
        Input::Descend => travel::depart(game, Departure::Descend, false),
        Input::Ascend => travel::depart(game, Departure::Ascend, false),
        Input::Return => travel::depart(game, Departure::Return, false),
        Input::Travel(place) => travel::depart(game, Departure::Travel(place), false),
        Input::Anyway(departure) => travel::depart(game, departure, true),
        Input::CancelReturn => channel::cancel(game),

        Input::PlaceTorch => torch::place(game),
        Input::PlaceMarker(pointing) => fixtures::place_marker(game, pointing),
        Input::LayPlank => fixtures::lay_plank(game),
        Input::PlaceCrystal => crystal::place(game),
        Input::TakeCrystal => crystal::take(game),
        Input::SwapSunstone => sunstone::swap(game),
        Input::PlaceInBeam => charging::place_in_beam(game),
        Input::TakeFromBeam => charging::take_from_beam(game),
        Input::Search => finds::search(game),
        Input::LightLamppost => fixtures::light_lamppost(game),
        Input::Repair => tools::repair(game),
        Input::RepairElevator => elevator::repair(game),
        Input::Deposit { item, count } => backpack::deposit(game, item, count),
        Input::Withdraw { item, count } => backpack::withdraw(game, item, count),
        Input::SendDumbwaiter => fixtures::send_dumbwaiter(game),

        Input::Sell { item, count } => shop::sell(game, item, count),
        Input::Buy { supply, count } => shop::buy(game, supply, count),
        Input::BuySunstone => shop::buy_sunstone(game),
        Input::FillOrder(index) => shop::fill_order(game, index),
        Input::Craft { item, count } => workshop::craft(game, item, count),
        Input::Forge(tier) => tools::forge(game, tier),
        Input::Upgrade(upgrade) => tools::upgrade(game, upgrade),
        Input::StoreAll => workshop::store_all(game),
        Input::ChargeSunstone(stone) => charging::exchange(game, stone, Spot::Charger),
        Input::CollectSunstone(stone) => charging::exchange(game, stone, Spot::Pouch),
        Input::Rest => charging::rest(game),
        Input::Hire(party) => guild::hire(game, party),
        Input::Wilds(wilds_input) => wilds::route(game, wilds_input),

        Input::UseTool(tool) => kit::use_tool(game, tool),
        Input::BuyTool(tool) => kit::buy(game, tool),
        Input::BuyCharm(charm) => charms::buy(game, charm),
        Input::Wear(charm) => charms::wear(game, charm),
        Input::TakeOff(charm) => charms::take_off(game, charm),
        Input::Build(building) => buildings::build(game, building),
        Input::ClaimSet(region) => relics::claim_set(game, region),
        Input::FillRequest(request) => requests::fill(game, request),
        Input::Read => story::read(game),
        Input::OpenStrongbox => parties::open_strongbox(game),
        Input::SendFreight => buildings::send_freight(game),
        Input::Pin(need) => needs::pin(game, Some(need)),
        Input::Unpin => needs::pin(game, None),
        Input::ShowEchoes(are_shown) => needs::show_echoes(game, are_shown),
    }
}
