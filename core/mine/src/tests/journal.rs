//! Relics, the story, the parties' strongboxes, trips and needs, and what an old save gains.

use sunstone_engine::{Cause, Edition, Game, Seed, State};

use super::scene::{Scene, depth, node};
use crate::content::building::Building;
use crate::content::kit::Charm;
use crate::content::landmark::Landmark;
use crate::content::prop::Prop;
use crate::content::relic::Relic;
use crate::content::tuning::Tuning;
use crate::generator::Generator;
use crate::systems::floor::terrain::special_below;
use crate::systems::input::{Input, Refusal};
use crate::systems::journal::needs::{self, Need};
use crate::systems::journal::{Discovery, relics, story};
use crate::systems::light::sunstone;
use crate::systems::miner::movement;
use crate::systems::setup::Setup;
use crate::systems::town::guild;
use crate::systems::town::parties::{Party, Reward};
use crate::systems::travel::elevator;
use crate::systems::travel::hazard::Hazard;
use crate::systems::{Mine, balance};
use crate::values::geometry::Direction;
use crate::values::item::{Gear, Item};
use crate::values::ore::Ore;
use crate::values::place::Place;
use crate::values::region::Region;

const SURE: &str = "discovery.relic_percent.cart = 100";

fn classic() -> Tuning {
    Generator::ALL[0].tuning("").unwrap()
}

fn relics_found(mine: &Scene) -> Vec<Relic> {
    Relic::ALL
        .iter()
        .copied()
        .filter(|&it| mine.has(Discovery::Relic(it)))
        .collect()
}

fn search_carts(mine: &mut Scene) -> &mut Scene {
    let floor = mine.terrain().floor;
    for (at, _) in floor.props.iter().filter(|it| *it.1 == Prop::Cart) {
        mine.put_at(
            at.sides()
                .into_iter()
                .find(|&it| floor.is_open(it))
                .unwrap(),
        )
        .does(Input::Search);
    }
    mine
}

fn read_the_page(mine: &mut Scene) -> Result<(), Refusal> {
    let at = story::note_at(mine.view().state, &mine.terrain(), mine.live().place);
    mine.put_at(at.ok_or(Refusal::OutOfReach)?)
        .send(Input::Read)
}

#[test]
fn relics_come_in_order_each_from_its_floor_and_in_its_own_region_only() {
    let mut mine = Scene::new(1, SURE, None);
    assert_eq!(relics_found(search_carts(&mut mine)), [Relic::TinCanary]);
    assert_eq!(
        relics_found(search_carts(mine.travel_to(11))),
        [Relic::TinCanary, Relic::ChalkMap]
    );
    assert!(
        Relic::ALL.len() >= 40
            && Region::ALL
                .iter()
                .all(|&it| (5..=7).contains(&Relic::set(it).count()))
    );
}

#[test]
fn a_picked_over_cart_has_no_relic_and_the_magpie_doubles_the_chance() {
    let mut mine = Scene::new(1, SURE, None);
    search_carts(&mut mine)
        .set_flags(|it| it.journal.0.clear())
        .go_home()
        .travel_to(1);
    assert_eq!(relics_found(search_carts(&mut mine)), []);

    let lucky = |wears_it: bool| {
        let finds = |&seed: &u64| {
            let mut mine = Scene::new(
                seed,
                "discovery.relic_percent.cart = 50\nfloors.carts = [[1, 1]]\nfloors.template_percent = [[1, 0]]\nfloors.camp_percent = [[1, 0]]",
                None,
            );
            wears_it.then(|| mine.wear(Charm::MagpieFeather).now());
            !relics_found(search_carts(&mut mine)).is_empty()
        };
        (0..20).filter(finds).count()
    };
    assert!((5..16).contains(&lucky(false)) && lucky(true) == 20);
}

#[test]
fn the_museum_rewards_a_whole_set_once() {
    let (mut mine, claim) = (Scene::generated(1), Input::ClaimSet(Region::Shafts));
    mine.go_home().go_to(Prop::Curator);
    assert_eq!(mine.send(claim), Err(Refusal::NotBuilt));
    mine.own(Discovery::Building(Building::Museum));
    for relic in Relic::set(Region::Shafts) {
        assert_eq!(mine.send(claim), Err(Refusal::IncompleteSet));
        mine.own(Discovery::Relic(relic));
    }
    let coins = relics::coins_for(mine.does(claim).view().state, Region::Shafts);
    assert!(
        coins > 400
            && mine.live().coins == coins
            && mine.live().kit.worn.contains(&Charm::HareFoot)
    );
    assert_eq!(mine.send(claim), Err(Refusal::NoChange));
}

#[test]
fn a_region_has_its_scene_once_and_a_milestone_its_landmark_and_its_page() {
    let mut mine = Scene::generated(1);
    mine.travel_to(10);
    assert!(
        !mine.has(Discovery::Landmark(Landmark::WindingHouse))
            && mine.send(Input::Read) == Err(Refusal::OutOfReach)
    );
    assert_eq!(
        [read_the_page(&mut mine), read_the_page(&mut mine)],
        [Ok(()), Err(Refusal::NoChange)]
    );
    assert!(
        mine.walk(Direction::South, 2)
            .has(Discovery::Landmark(Landmark::WindingHouse))
    );
    mine.travel_to(11).travel_to(9).travel_to(12);
    let scenes = mine
        .flags()
        .journal
        .0
        .iter()
        .filter(|it| matches!(it.what, Discovery::Region(_)));
    assert_eq!(
        Vec::from_iter(scenes.map(|it| it.place.to_string())),
        ["L1", "L11"]
    );
}

#[test]
fn the_story_ends_on_l200_and_the_mine_does_not() {
    let mut mine = Scene::generated(1);
    assert_eq!(read_the_page(mine.start_at(200)), Ok(()));
    assert!(mine.travel_to(201).has(Discovery::Beyond));
    assert_eq!(read_the_page(mine.start_at(210)), Err(Refusal::OutOfReach));
    assert_eq!(
        [200, 201, 281, 341].map(|it| Region::of(depth(it))),
        [Region::Dawn, Region::Bones, Region::Bones, Region::City]
    );
}

#[test]
fn the_shaft_announces_just_the_special_floor_that_is_below_it() {
    let (mut mine, mut count) = (Scene::generated(3), 0);
    for below in 2..=30 {
        let announced = special_below(mine.view().state);
        assert_eq!(announced, mine.travel_to(below).terrain().floor.special);
        assert!(announced.is_none_or(|it| mine.has(Discovery::Special(it))));
        count += announced.iter().count();
    }
    assert!(count >= 2);
}

#[test]
fn each_contact_has_its_own_parties_and_each_leaves_its_own_reward_once() {
    let mut hired = Vec::new();
    for (floor, hazard, index) in [31, 111].into_iter().flat_map(|it| {
        Hazard::ALL
            .iter()
            .flat_map(move |&hazard| (0..3).map(move |index| (it, hazard, index)))
    }) {
        let mut mine = Scene::generated(1);
        mine.start_at(floor - 1)
            .set_flags(|it| it.hazards = [(depth(floor), hazard)].into());
        let cost = guild::contract(depth(floor), hazard, index, mine.tuning()).unwrap();
        mine.go_home()
            .give_cost(&cost)
            .go_to(hazard.contact())
            .does(Input::Hire(index));
        let party = mine.flags().journal.party_on(depth(floor)).unwrap();
        assert!(party.row().hazard == hazard && cost.items.count(party.row().asks.0) > 0);
        mine.put_at(mine.terrain().floor.exit)
            .does(Input::Travel(Place::Floor(depth(floor - 1))));
        mine.travel_to(floor).does(Input::OpenStrongbox);
        let has = |is_it: fn(Item) -> bool| mine.live().backpack.iter().any(|it| is_it(it.0));
        let found = [
            has(|it| matches!(it, Item::Ore(_))),
            has(|it| matches!(it, Item::Supply(_))),
            !relics_found(&mine).is_empty(),
            mine.live().coins > 0,
        ];
        assert_eq!(
            found,
            [Reward::Ore, Reward::Parts, Reward::Relic, Reward::Coins]
                .map(|it| it == party.row().leaves),
            "{party}"
        );
        assert_eq!(mine.send(Input::OpenStrongbox), Err(Refusal::OutOfReach));
        hired.push(party);
    }
    assert_eq!(hired, Party::ALL);
}

#[test]
fn a_streak_grows_only_by_going_deeper_and_ends_in_town_with_the_haul() {
    let mut mine = Scene::facing(node(Ore::Iron, 10, 1, 100));
    let streak = |mine: &Scene| mine.live().trips.current.as_ref().map(|it| it.streak);
    assert_eq!(streak(mine.travel_to(3).travel_to(1).travel_to(3)), Some(2));
    let start = mine.travel_to(1).terrain().floor.entry.offset(0, 1);
    assert_eq!(mine.put_at(start).swing().carried(Ore::Iron), 106);
    assert_eq!(streak(mine.go_home()), None);
    let haul = mine.live().trips.last.clone().unwrap();
    assert_eq!(
        (haul.first, haul.deepest, Vec::from_iter(haul.ore.iter())),
        (depth(1), depth(3), vec![(Ore::Iron.into(), 106)])
    );
    assert!(
        mine.travel_to(1)
            .go_home()
            .live()
            .trips
            .last
            .as_ref()
            .unwrap()
            .ore
            .is_empty()
    );
}

#[test]
fn a_rest_is_not_time_played() {
    let mut mine = Scene::generated(1);
    mine.wait(20_000)
        .go_home()
        .go_to(Prop::Workshop)
        .does(Input::Rest)
        .wait(13_000);
    assert_eq!(Mine::skipped_ticks(mine.view().state), 200 * 60);
}

#[test]
fn an_elevator_takes_beams_and_chains_and_its_need_counts_down_to_the_ore() {
    let (mut mine, need) = (Scene::generated(1), Need::Elevator(depth(10)));
    assert_eq!(mine.send(Input::Pin(need)), Err(Refusal::NoSuchOffer));
    mine.travel_to(10)
        .does(Input::Pin(need))
        .give(Item::Gear(Gear::Beam, Ore::Iron), 1)
        .give(Item::Ingot(Ore::Iron), 1);
    let cost = needs::cost(mine.view().state, mine.live().guide.pinned.unwrap()).unwrap();
    let metal = [
        Item::Gear(Gear::Beam, Ore::Iron),
        Item::Gear(Gear::Chain, Ore::Iron),
        Item::Ingot(Ore::Iron),
    ];
    assert_eq!(metal.map(|it| cost.items.count(it)), [1, 1, 3]);
    // Three ingots for the chain and three more, less the one that is held.
    assert_eq!(
        needs::with_materials(mine.view().state, cost.items).count(Ore::Iron),
        20
    );
    assert_eq!(
        metal.map(|it| elevator::requirement(depth(10), &classic()).items.count(it)),
        [0, 0, 8]
    );
}

#[test]
fn a_scenario_that_starts_on_l30_meets_the_hazard_on_l31() {
    for (setup, tuning) in [
        ("depth = 30", Tuning::default()),
        ("depth = 30", classic()),
        ("depth = 0\nelevators = [30]", classic()),
    ] {
        let state = sunstone_engine::parse_toml::<Setup>(setup, "")
            .unwrap()
            .arrange(Seed(1), tuning)
            .unwrap();
        assert_eq!(
            state.flags().open_hazard().map(|it| it.0),
            Some(depth(31)),
            "{setup}"
        );
    }
}

#[test]
fn the_time_to_mine_with_the_right_pickaxe_has_no_jump() {
    let tuning = Tuning::default();
    let seconds = |it| {
        balance::seconds_to_mine(
            balance::matched_tier(depth(it), &tuning),
            depth(it),
            &tuning,
        )
        .0
    };
    for (floor, above, below) in (1..200).map(|it| (it, seconds(it), seconds(it + 1))) {
        assert!(
            above.abs_diff(below) * 5 <= above.max(below),
            "L{floor}: {above} and then {below}"
        );
    }
}

#[test]
fn a_classic_game_finds_nothing_and_once_it_is_upgraded_finds_all_on_the_floors_that_it_had() {
    let mut mine = Scene::begin(State::new(Seed(1), Edition::new(4, classic())), None);
    let shape = |mine: &Scene| {
        (
            mine.terrain().rows(),
            Vec::from_iter(mine.terrain().nodes().map(|it| (it.0, it.1.ore))),
        )
    };
    let before = shape(search_carts(mine.travel_to(4)));
    assert_eq!(read_the_page(mine.travel_to(10)), Err(Refusal::OutOfReach));
    assert!(
        mine.travel_to(12).go_home().flags().journal.0.is_empty()
            && mine.terrain().floor.find(Prop::Tinker).is_none()
    );

    assert_eq!(Mine::upgrade_tuning(&classic()), Tuning::default());
    mine.run(Cause::Upgrade(Edition::new(
        Mine::RULES,
        SURE.parse().unwrap(),
    )))
    .unwrap();
    assert!(mine.terrain().floor.find(Prop::Tinker).is_some());
    assert_eq!(shape(mine.travel_to(4)), before);
    assert!(!relics_found(search_carts(mine.travel_to(5))).is_empty());
    assert_eq!(read_the_page(mine.travel_to(10)), Ok(()));
    assert_eq!(
        [19, 20].map(|it| mine.travel_to(it).mask(it).unwrap().origin.generator),
        [1, 2]
    );
}

#[test]
fn an_old_custom_tuning_keeps_its_values_and_gains_the_discoveries() {
    let custom = Generator::ALL[0].tuning("backpack.slots = 7").unwrap();
    let upgraded = Mine::upgrade_tuning(&custom);
    assert_eq!(upgraded.discovery, Tuning::default().discovery);
    assert_eq!(
        Tuning {
            discovery: None,
            ..upgraded
        },
        custom
    );
}

#[test]
fn after_thirty_five_minutes_with_nothing_new_a_cache_has_a_relic_even_from_further_down() {
    let tuning: Tuning = "discovery.relic_percent = { pocket = 0, cart = 0, relic_chest = 0 }"
        .parse()
        .unwrap();
    let mut mine = Scene::begin(State::new(Seed(1), Edition::new(Mine::RULES, tuning)), None);
    assert_eq!(relics_found(search_carts(&mut mine)), []);
    for count in 1..=2 {
        mine.go_home().wait(35 * 60 * 60).travel_to(1);
        assert_eq!(relics_found(search_carts(&mut mine)), Relic::ALL[..count]);
    }
}

#[test]
fn the_last_page_fills_the_sunstone_and_no_load_slows_the_miner_in_town() {
    let mut mine = Scene::generated(1);
    let speed = |mine: &Scene| movement::speed(mine.view());
    let light = speed(&mine);
    assert!(speed(mine.give(Ore::Iron, 200)) < light);
    assert_eq!(speed(mine.go_home()), light);
    let charge = |mine: &Scene| sunstone::by_charge(mine.view(), |_| true)[0].0;
    let full = sunstone::capacity_ticks(&mine.tuning().sunstone);
    assert!(charge(mine.travel_to(1).start_at(200).wait(600)) < full);
    assert_eq!((read_the_page(&mut mine), charge(&mine)), (Ok(()), full));
}
