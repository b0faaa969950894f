//! The return channel.

use super::scene::{CELL, Scene, depth};
use crate::mine::geometry::Direction;
use crate::mine::input::{Input, Refusal};
use crate::mine::item::Ore;
use crate::mine::place::Place;

#[test]
fn it_takes_five_seconds() {
    let mut mine = Scene::drawn(CELL);
    assert_eq!(
        mine.does(Input::Return).wait(299).live().place,
        Place::Floor(depth(1))
    );
    assert_eq!(mine.wait(1).live().place, Place::Base);
    assert_eq!(mine.send(Input::Return), Err(Refusal::NotUnderground));
}

#[test]
fn moving_or_acting_cancels_it_and_it_cools_for_half_a_second() {
    let drop = Input::Drop {
        item: Ore::Iron.into(),
        count: 1,
    };
    for input in [Input::Walk(Direction::East), drop, Input::CancelReturn] {
        let mut mine = Scene::drawn(CELL);
        mine.give(Ore::Iron, 1)
            .does(Input::Return)
            .wait(299)
            .does(input);
        assert_eq!(
            mine.wait(29).send(Input::Return),
            Err(Refusal::CoolingDown),
            "{input:?}"
        );
        assert_ne!(
            mine.wait(1).does(Input::Return).wait(299).live().place,
            Place::Base
        );
        assert_eq!(mine.wait(1).live().place, Place::Base);
    }
    let mut mine = Scene::drawn(CELL);
    assert!(!mine.does(Input::Return).swing().live().channel.is_open());
}

#[test]
fn it_stops_a_walk_and_a_refused_input_does_not_disturb_it() {
    let mut mine = Scene::drawn(CELL);
    mine.does(Input::Walk(Direction::South))
        .wait(3)
        .does(Input::Return);
    assert!(!mine.live().body.leg.is_moving());
    for input in [Input::Stop, Input::PickUp, Input::Return] {
        assert!(mine.send(input).is_err());
    }
    assert_eq!(mine.wait(300).live().place, Place::Base);
}
