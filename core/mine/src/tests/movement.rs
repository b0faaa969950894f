//! Walking, sliding and corners.

use super::scene::{AHEAD, CELL, Scene, node};
use crate::systems::Event;
use crate::systems::input::{Input, Refusal};
use crate::values::geometry::Direction::{self, East, North, NorthEast, South};
use crate::values::geometry::{Point, TilePos};
use crate::values::ore::Ore;

const HALL: &str = "\
XXXXXXXXXXXXXXXXXXXXXXXXX
X.......................X
X.......................X
X...<...................X
X.......................X
X.......................X
X.......................X
X.......................X
XXXXXXXXXXXXXXXXXXXXXXXXX";

const DOORWAY: &str = "\
XXXXXXX
X..<..X
X.....X
X##.##X
X..~..X
XXXXXXX";

#[test]
fn every_direction_is_as_fast_as_any_other() {
    for direction in Direction::ALL {
        let mut mine = Scene::drawn(HALL);
        let start = mine.position();
        let walked = mine
            .walk(direction, 30)
            .position()
            .distance_squared(start)
            .isqrt();
        // Half a second at 4.2 tiles a second is 2150 points.
        assert!((2140..=2170).contains(&walked), "{direction:?}: {walked}");
    }
}

#[test]
fn a_straight_walk_logs_no_movement_between_its_ends() {
    let mut mine = Scene::drawn(HALL);
    let events = mine.walk(East, 100).events();
    assert_eq!(
        events
            .iter()
            .filter(|event| matches!(event, Event::Movement(_)))
            .count(),
        2
    );
    assert_eq!(mine.position().tile(), TilePos::new(11, 4));
}

#[test]
fn a_wall_stops_the_miner_and_pushing_on_it_logs_nothing() {
    let mut mine = Scene::drawn(HALL);
    mine.does(Input::Walk(North)).wait(120).events();
    assert_eq!(mine.position().tile(), TilePos::new(4, 1));
    assert_eq!(mine.wait(600).events(), []);
    assert_eq!(mine.send(Input::Walk(North)), Err(Refusal::NoChange));
}

#[test]
fn a_diagonal_into_a_wall_slides_along_it() {
    let mut mine = Scene::drawn(HALL);
    assert_eq!(
        mine.walk(NorthEast, 600).position().tile(),
        TilePos::new(23, 1)
    );
}

#[test]
fn a_shoulder_that_catches_a_corner_glides_past_it_and_water_is_walked_through() {
    for (offset, ends_in_row) in [(-500, 4), (-300, 4), (0, 4), (480, 4), (560, 2), (-560, 2)] {
        let mut mine = Scene::drawn(DOORWAY);
        mine.set(|live| live.body.leg.from.x += offset)
            .walk(South, 90);
        assert_eq!(
            mine.position().tile().y,
            ends_in_row,
            "{offset} points off the middle"
        );
    }
}

#[test]
fn a_node_blocks_the_way_until_it_is_mined() {
    let mut mine = Scene::facing(node(Ore::Stone, 10, 1, 1));
    assert_eq!(mine.walk(South, 60).position().tile(), AHEAD.offset(0, -1));
    assert_eq!(
        mine.swing().walk(South, 60).position().tile(),
        AHEAD.offset(0, 2)
    );
}

#[test]
fn a_swing_holds_the_miner_still_and_the_walk_goes_on_after_it() {
    let mut mine = Scene::drawn(HALL);
    let stopped_at = mine
        .does(Input::Walk(East))
        .wait(10)
        .does(Input::Swing)
        .position();
    mine.wait(20).does(Input::Walk(South)).wait(27);
    assert_eq!(
        (mine.position(), mine.live().body.facing),
        (stopped_at, East)
    );
    assert_eq!(
        mine.wait(11).position(),
        Point {
            y: stopped_at.y + 720,
            ..stopped_at
        }
    );
}

#[test]
fn the_briefest_tap_turns_the_miner_without_moving() {
    let mut mine = Scene::drawn(CELL);
    let start = mine.position();
    assert_eq!(
        (mine.walk(East, 0).live().body.facing, mine.position()),
        (East, start)
    );
}
