//! The return channel.

use super::scene::{CELL, Scene, depth};
use crate::content::scenery::Dressing;
use crate::systems::input::{Input, Refusal};
use crate::systems::travel::channel;
use crate::values::geometry::{Direction, TilePos};
use crate::values::ore::Ore;
use crate::values::place::Place;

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

#[test]
fn a_vent_that_bursts_nearby_cancels_it_and_does_no_other_harm() {
    let vented = |vent: TilePos| {
        Scene::drawn_with(CELL, "", |floor| {
            _ = floor.dressing.insert(vent, Dressing::Vent)
        })
    };
    let mut mine = vented(TilePos::new(3, 3));
    let until_burst = 480 - channel::ticks_since_burst(mine.view(), TilePos::new(3, 3));
    mine.wait(until_burst - 100).does(Input::Return).wait(99);
    assert!(mine.live().channel.is_open());
    assert_eq!(
        mine.wait(1).events().pop(),
        Some(
            channel::Event::ChannelCancelled {
                by_vent: true,
                cooldown_ticks: 30
            }
            .into()
        )
    );
    // Just after a burst there is time, and further off it does not matter.
    mine.wait(30).go_home();
    vented(TilePos::new(5, 4)).wait(until_burst - 100).go_home();
}
