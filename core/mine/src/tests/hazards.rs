//! Hazards, the counter, and the guild's contracts.

use std::collections::BTreeSet;

use sunstone_engine::Game;

use super::scene::{Scene, depth};
use crate::content::prop::Prop;
use crate::content::tuning::Tuning;
use crate::systems::Mine;
use crate::systems::input::{Departure, Input, Refusal};
use crate::systems::miner::prompt::{Offer, prompt};
use crate::systems::town::{guild, shop};
use crate::systems::travel::hazard::{self, Hazard};
use crate::values::item::Item;
use crate::values::place::Place;

/// Goes home, pays for the open hazard, and comes back by the elevator on L30.
fn clear(mine: &mut Scene) -> &mut Scene {
    let (floor, hazard) = mine.flags().open_hazard().unwrap();
    let cost = guild::contract(floor, hazard, 0, mine.tuning()).unwrap();
    mine.go_home()
        .go_to(hazard.contact())
        .give_cost(&cost)
        .does(Input::Hire(0))
        .travel_to(1)
        .start_at(30)
}

#[test]
fn l31_is_always_closed_and_that_is_known_from_first_reaching_l30() {
    for seed in 0..5 {
        let mut mine = Scene::generated(seed);
        assert_eq!(mine.start_at(20).travel_to(29).flags().open_hazard(), None);
        let floor = mine.travel_to(30).terrain().floor;
        assert_eq!(mine.flags().open_hazard().unwrap().0, depth(31));
        assert_eq!(
            prompt(mine.put_at(floor.exit.offset(2, 0)).view())
                .unwrap()
                .offer,
            Offer::Notice
        );
        assert_eq!(
            mine.put_at(floor.exit).send(Input::Descend),
            Err(Refusal::Hazard(depth(31)))
        );
    }
}

#[test]
fn four_floors_are_safe_and_then_the_chance_rises_ten_points_a_floor() {
    assert_eq!(
        [1, 4, 5, 6, 14].map(|floors| hazard::chance_percent(floors, &Tuning::default().hazards)),
        [0, 0, 10, 20, 100]
    );
    // With a certain hazard after the safe floors, one falls on L36, and a milestone puts one off.
    for (safe_floors, second) in [(4, 36), (8, 41)] {
        let mut mine = Scene::new(
            1,
            &format!("[hazards]\npercent_per_floor = 100\nsafe_floors = {safe_floors}"),
            None,
        );
        assert_eq!(
            clear(mine.start_at(30))
                .travel_to(second - 2)
                .flags()
                .open_hazard(),
            None
        );
        assert_eq!(
            mine.travel_to(second - 1).flags().open_hazard().unwrap().0,
            depth(second)
        );
    }
}

#[test]
fn only_new_floors_move_the_counter() {
    let mut mine = Scene::generated(2);
    assert_eq!(
        clear(mine.start_at(30))
            .travel_to(33)
            .flags()
            .floors_since_hazard,
        3
    );
    assert_eq!(
        mine.travel_to(28)
            .start_at(30)
            .travel_to(33)
            .quit_and_resume()
            .flags()
            .floors_since_hazard,
        3
    );
    assert_eq!(mine.travel_to(34).flags().floors_since_hazard, 4);
}

#[test]
fn no_route_leads_past_an_open_hazard() {
    let mut mine = Scene::new(1, "hazards.percent_per_floor = 0", None);
    mine.start_at(10)
        .start_at(20)
        .start_at(10)
        .set_flags(|flags| _ = flags.hazards.insert(depth(15), Hazard::Dermin));
    let (closed, deep) = (Err(Refusal::Hazard(depth(15))), Place::Floor(depth(20)));
    let both = |departure, plain| [plain, Input::Anyway(departure)];
    for input in both(Departure::Travel(deep), Input::Travel(deep)) {
        assert_eq!(
            mine.start_at(10).go_to(Prop::Elevator).send(input),
            closed,
            "by the elevator"
        );
        let entrance = mine.go_home().terrain().floor.exit;
        assert_eq!(
            mine.put_at(entrance).send(input),
            closed,
            "from the entrance"
        );
        mine.travel_to(1);
    }
    let shaft = mine.start_at(10).travel_to(14).terrain().floor.exit;
    assert_eq!(
        both(Departure::Descend, Input::Descend).map(|input| mine.put_at(shaft).send(input)),
        [closed; 2]
    );
    mine.set_flags(|flags| _ = flags.hazards.insert(depth(12), Hazard::Gas));
    assert!(
        Mine::check_invariants(mine.view())
            .unwrap_err()
            .to_string()
            .contains("past an open hazard")
    );
}

#[test]
fn a_contract_is_made_in_town_with_the_right_contact_and_paid_in_full() {
    let mut mine = Scene::generated(1);
    let (floor, hazard) = mine.start_at(30).flags().open_hazard().unwrap();
    let cost = guild::contract(floor, hazard, 1, mine.tuning()).unwrap();
    assert_eq!(
        mine.give_cost(&cost).send(Input::Hire(1)),
        Err(Refusal::OutOfReach)
    );
    let other = Hazard::ALL.iter().find(|&&other| other != hazard).unwrap();
    assert_eq!(
        mine.go_home().go_to(other.contact()).send(Input::Hire(1)),
        Err(Refusal::OutOfReach)
    );
    mine.go_to(hazard.contact());
    assert_eq!(
        [0, 2, 3].map(|party| mine.send(Input::Hire(party)).unwrap_err()),
        [
            Refusal::CannotAfford,
            Refusal::CannotAfford,
            Refusal::NoSuchOffer
        ]
    );
    assert!(mine.does(Input::Hire(1)).live().backpack.is_empty() && mine.live().coins == 0);
    assert_eq!(
        (mine.flags().open_hazard(), &mine.flags().clearances),
        (None, &BTreeSet::from([floor]))
    );
}

#[test]
fn fees_are_exponential_steeper_past_l200_and_saturate() {
    let fee = |floor| guild::fee(depth(floor), &Tuning::default().hazards);
    assert_eq!([31, 41, 51].map(fee), [4000, 4600, 5290]);
    assert!(fee(210) > fee(200) * 19 / 10 && fee(200) < fee(190) * 13 / 10);
    assert!((31..2000).all(|floor| fee(floor) <= fee(floor + 1)) && fee(2000) == fee(u32::MAX));
}

#[test]
fn a_contract_asks_only_for_what_can_be_had_above_it() {
    let tuning = Tuning::default();
    for (floor, &hazard) in (31..400).chain([u32::MAX]).zip(Hazard::ALL.iter().cycle()) {
        for (item, _) in guild::contract(depth(floor), hazard, (floor / 3 % 3) as u8, &tuning)
            .unwrap()
            .items
            .iter()
        {
            let ore = match item {
                Item::Gear(_, ore) | Item::Ore(ore) | Item::Ingot(ore) => ore,
                Item::Supply(it) if shop::price(it, &tuning).is_some() => continue,
                _ => panic!("{item}"),
            };
            assert!(
                tuning.ore(ore).curve.start().unwrap().get() < floor - 5,
                "L{floor}: {item}"
            );
        }
    }
}
