//! The town's east end: building, what each building does, and requests.

use super::scene::{Scene, depth};
use crate::content::building::Building;
use crate::content::kit::Charm;
use crate::content::prop::Prop;
use crate::content::request::Request;
use crate::frozen::generator_2;
use crate::systems::input::{Input, Refusal};
use crate::systems::journal::Discovery;
use crate::systems::town;
use crate::values::item::Item;
use crate::values::ore::Ore;

fn with(building: Building) -> Scene {
    let mut mine = Scene::generated(1);
    mine.own(Discovery::Building(building));
    mine
}

#[test]
fn the_grown_town_has_all_of_the_old_ones_ground_and_everyone_can_be_reached() {
    let (old, grown) = (town::map(), generator_2::town());
    assert!(
        old.tiles
            .positions()
            .all(|at| !old.is_open(at) || grown.is_open(at))
    );
    assert!(
        old.props
            .iter()
            .all(|(at, prop)| grown.props.get(at) == Some(prop))
            && (old.entry, old.exit) == (grown.entry, grown.exit)
    );
    let reached = grown.tiles.reach(grown.entry, grown.openness());
    for person in Building::ALL
        .iter()
        .map(|it| it.row().keeper)
        .chain([Prop::Tinker])
    {
        assert!(
            reached.reaches(grown.find(person).unwrap().offset(0, 1)),
            "{person}"
        );
    }
}

#[test]
fn a_building_is_paid_for_once_at_its_plot_and_brings_its_keeper() {
    let (mut mine, build) = (Scene::generated(1), Input::Build(Building::Jeweller));
    mine.go_home().go_to(Prop::Jeweller).give_coins(6_999);
    assert_eq!(mine.send(build), Err(Refusal::NoSuchOffer));
    assert_eq!(
        mine.set_flags(|it| it.deepest = 36).send(build),
        Err(Refusal::CannotAfford)
    );
    assert_eq!(
        mine.send(Input::BuyCharm(Charm::Whetstone)),
        Err(Refusal::NotBuilt)
    );
    mine.give_coins(3_001)
        .does(build)
        .does(Input::BuyCharm(Charm::Whetstone));
    assert!(mine.live().coins == 0 && mine.live().kit.worn.contains(&Charm::Whetstone));
    assert_eq!(
        mine.give_coins(99_999).send(build),
        Err(Refusal::NoSuchOffer)
    );
    assert_eq!(
        mine.send(Input::BuyCharm(Charm::GemLoupe)),
        Err(Refusal::NoSuchOffer)
    );
}

#[test]
fn the_inn_starts_a_streak_and_the_belfry_doubles_its_length() {
    let streak = |mine: &Scene| mine.live().trips.current.as_ref().unwrap().streak;
    assert_eq!(streak(with(Building::Inn).go_home().travel_to(1)), 3);
    assert_eq!(
        [Building::Museum, Building::Belfry].map(|it| streak(with(it).travel_to(19))),
        [8, 16]
    );
}

#[test]
fn the_smeltery_gives_back_an_ore_for_each_ingot() {
    let mut mine = with(Building::Smeltery);
    mine.give(Ore::Iron, 20)
        .go_home()
        .go_to(Prop::Workshop)
        .does(Input::Craft {
            item: Item::Ingot(Ore::Iron),
            count: 5,
        });
    assert_eq!(
        [
            mine.carried(Item::Ingot(Ore::Iron)),
            mine.carried(Ore::Iron)
        ],
        [5, 5]
    );
}

#[test]
fn the_sun_tower_fills_the_stones_on_coming_home() {
    assert_eq!(
        [Building::Inn, Building::SunTower].map(|it| with(it).wait(9_000).go_home().charges()[0]),
        [9_600, 18_900]
    );
}

#[test]
fn the_depot_sends_ore_home_from_a_working_elevator_and_the_trip_goes_on() {
    let mut mine = Scene::generated(1);
    mine.travel_to(10)
        .give(Ore::Iron, 30)
        .give(Item::TORCH, 1)
        .go_to(Prop::Elevator);
    assert_eq!(mine.send(Input::SendFreight), Err(Refusal::NoElevator));
    assert_eq!(
        mine.set_flags(|it| _ = it.elevators.insert(depth(10)))
            .send(Input::SendFreight),
        Err(Refusal::NotBuilt)
    );
    mine.own(Discovery::Building(Building::Depot))
        .does(Input::SendFreight);
    let live = mine.live();
    assert_eq!(
        [
            live.storage.count(Ore::Iron),
            mine.carried(Ore::Iron),
            mine.carried(Item::TORCH),
            live.trips.current.as_ref().unwrap().streak
        ],
        [30, 0, 1, 8]
    );
}

#[test]
fn the_observatory_puts_the_shaft_on_the_map() {
    let knows_the_shaft = |building| {
        let mut mine = with(building);
        let exit = mine.travel_to(2).terrain().floor.exit;
        mine.is_explored(exit.x, exit.y)
    };
    assert_eq!(
        [Building::Inn, Building::Observatory].map(knows_the_shaft),
        [false, true]
    );
}

#[test]
fn a_request_is_asked_from_its_depth_and_pays_once() {
    let (mut mine, fill) = (Scene::generated(1), Input::FillRequest(Request::NewHinges));
    mine.give(Ore::Iron, 50).go_home().go_to(Prop::Workshop);
    assert_eq!(mine.send(fill), Err(Refusal::NoSuchOffer));
    mine.set_flags(|it| it.deepest = 3).does(fill);
    assert_eq!(
        (
            mine.live().coins,
            mine.carried(Ore::Iron),
            mine.has(Discovery::Charm(Charm::MoleClaw))
        ),
        (150, 25, true)
    );
    assert_eq!(mine.send(fill), Err(Refusal::NoSuchOffer));
}

#[test]
fn every_request_is_for_what_lies_above_it_and_every_charm_has_just_one_source() {
    use crate::systems::journal::relics;
    use crate::values::region::Region;
    let mine = Scene::generated(1);
    for row in Request::ROWS {
        let (Item::Ore(ore) | Item::Ingot(ore) | Item::Gear(_, ore)) = row.wants.0 else {
            panic!()
        };
        assert!(
            mine.tuning().ore(ore).curve.whole(depth(row.from)) >= 10,
            "{ore} on L{}",
            row.from
        );
    }
    let sold = mine
        .tuning()
        .discovery
        .as_ref()
        .unwrap()
        .charm_prices
        .keys()
        .copied();
    let mut all = Vec::from_iter(
        sold.chain(Request::ROWS.iter().filter_map(|it| it.charm))
            .chain(Region::ALL.iter().filter_map(|&it| relics::charm_for(it)))
            .chain(
                crate::values::context::Context::ALL
                    .iter()
                    .map(|&it| crate::systems::wilds::danger::trophy(it)),
            ),
    );
    all.sort();
    assert_eq!(all, Charm::ALL);
}
