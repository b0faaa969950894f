//! Elevators.

use super::scene::{Scene, depth};
use crate::content::prop::Prop;
use crate::content::tuning::Tuning;
use crate::systems::input::{Input, Refusal};
use crate::systems::town::shop;
use crate::systems::travel::elevator::requirement;
use crate::values::item::{Gear, Item};
use crate::values::place::Place;

fn to(number: u32) -> Input {
    Input::Travel(Place::Floor(depth(number)))
}

#[test]
fn each_asks_for_ore_ingots_beams_chains_and_components_that_can_be_had_and_carried() {
    let tuning = Tuning::default();
    for floor in (10..=300).step_by(10).chain([4_294_967_290]) {
        let items: Vec<_> = requirement(depth(floor), &tuning).items.iter().collect();
        let [
            (Item::Ore(raw), a),
            (Item::Ingot(metal), b),
            (Item::Supply(part), c),
            (Item::Gear(Gear::Beam, beam), d),
            (Item::Gear(Gear::Chain, chain), e),
        ] = items[..]
        else {
            panic!("{items:?}")
        };
        for ore in [raw, metal, beam, chain] {
            assert!(
                (floor - 4..floor).any(|near| tuning.ore(ore).curve.whole(depth(near)) >= 20),
                "L{floor}: {ore}"
            );
        }
        assert!(
            shop::price(part, &tuning).is_some()
                && [a, b, c, d, e]
                    .map(|count| count.div_ceil(20))
                    .iter()
                    .sum::<u32>()
                    <= 16
        );
    }
}

#[test]
fn a_ruined_one_is_no_gate_and_goes_nowhere() {
    let mut mine = Scene::generated(1);
    assert_eq!(
        mine.travel_to(10)
            .go_to(Prop::Elevator)
            .send(Input::Travel(Place::Base)),
        Err(Refusal::NoElevator)
    );
    mine.travel_to(11).go_home();
    assert_eq!(
        mine.put_at(mine.terrain().floor.exit).send(to(10)),
        Err(Refusal::NoElevator)
    );
}

#[test]
fn it_is_repaired_from_the_backpack_once_and_then_runs_both_ways() {
    let mut mine = Scene::generated(1);
    for floor in [10, 20] {
        let cost = requirement(depth(floor), mine.tuning());
        assert_eq!(
            mine.travel_to(floor)
                .go_to(Prop::Elevator)
                .send(Input::RepairElevator),
            Err(Refusal::CannotAfford)
        );
        assert!(
            mine.give_cost(&cost)
                .does(Input::RepairElevator)
                .live()
                .backpack
                .is_empty()
        );
        assert_eq!(mine.send(Input::RepairElevator), Err(Refusal::NoChange));
    }
    assert_eq!(
        [to(20), to(15), to(1)].map(|input| mine.send(input).is_ok()),
        [false; 3]
    );
    assert_eq!(
        mine.does(to(10))
            .does(to(20))
            .does(Input::Travel(Place::Base))
            .live()
            .expedition,
        None
    );
    assert_eq!(mine.send(to(20)), Err(Refusal::OutOfReach));
    assert_eq!(
        mine.put_at(mine.terrain().floor.exit)
            .does(to(20))
            .live()
            .place,
        Place::Floor(depth(20))
    );
}
