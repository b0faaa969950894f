//! Wall torches and glow markers.

use super::light::TWO_TUNNELS;
use super::scene::{CELL, Scene};
use crate::content::floor::Tile;
use crate::systems::Event;
use crate::systems::input::{Input, Refusal};
use crate::systems::light::torch::{self, Flame};
use crate::values::geometry::{Direction, TilePos};
use crate::values::item::Item;

const WALL: TilePos = TilePos::new(5, 2);

fn with_a_torch() -> Scene {
    let mut mine = Scene::drawn(CELL);
    mine.give(Item::TORCH, 2)
        .walk(Direction::East, 60)
        .does(Input::PlaceTorch);
    mine
}

fn flame(mine: &Scene) -> Flame {
    mine.mask(1).unwrap().torches[&WALL].flame
}

#[test]
fn a_torch_needs_a_free_wall_beside_the_miner_and_faces_away_from_it() {
    assert_eq!(
        Scene::drawn(CELL).send(Input::PlaceTorch),
        Err(Refusal::NotCarried)
    );
    assert_eq!(
        Scene::drawn(CELL)
            .give(Item::TORCH, 1)
            .send(Input::PlaceTorch),
        Err(Refusal::NoWall)
    );
    let mut mine = with_a_torch();
    assert_eq!(mine.mask(1).unwrap().torches[&WALL].facing, Direction::West);
    assert_eq!(
        (mine.send(Input::PlaceTorch), mine.carried(Item::TORCH)),
        (Err(Refusal::NoWall), 1)
    );
}

#[test]
fn it_warns_at_270_seconds_and_is_out_at_300_counted_only_on_its_floor() {
    let mut mine = with_a_torch();
    mine.wait(100 * 60)
        .travel_to(2)
        .wait(1000 * 60)
        .travel_to(1);
    assert_eq!(flame(mine.wait(170 * 60 - 1)), Flame::Steady);
    assert_eq!(flame(mine.wait(1)), Flame::Guttering);
    assert_eq!(
        flame(mine.travel_to(2).wait(9000).travel_to(1).wait(30 * 60 - 1)),
        Flame::Guttering
    );
    assert_eq!(flame(mine.wait(1)), Flame::Out);
    assert_eq!(
        flame(mine.put_at(WALL.offset(-1, 0)).does(Input::PlaceTorch)),
        Flame::Steady
    );
}

#[test]
fn it_lights_and_maps_a_half_disc_of_five_tiles() {
    let mut mine = Scene::drawn_with(TWO_TUNNELS, "", |floor| {
        // A pillar at 20,3, with open ground all round it.
        TilePos::new(20, 3)
            .ring()
            .into_iter()
            .for_each(|at| floor.tiles.set(at, Tile::Floor));
        (21..30).for_each(|x| floor.tiles.set(TilePos::new(x, 3), Tile::Floor));
    });
    mine.wait(315 * 60)
        .give(Item::TORCH, 1)
        .put_at(TilePos::new(21, 3))
        .does(Input::PlaceTorch);
    assert!(mine.is_explored(26, 3) && !mine.is_explored(27, 3));
    assert!(mine.is_explored(24, 4) && !mine.is_explored(19, 2) && !mine.is_explored(19, 4));
}

#[test]
fn digging_its_wall_destroys_it_and_its_timer() {
    let mut mine = with_a_torch();
    assert!(
        mine.swing()
            .swing()
            .swing()
            .mask(1)
            .unwrap()
            .torches
            .is_empty()
    );
    assert!(
        mine.events()
            .contains(&torch::Event::TorchDestroyed { wall: WALL }.into())
    );
    assert!(
        !mine
            .wait(400 * 60)
            .saw(|event| matches!(event, Event::Torch(_)))
    );
}

#[test]
fn a_marker_points_any_of_eight_ways_and_cools_for_five_seconds() {
    let mut mine = Scene::drawn(TWO_TUNNELS);
    for (pointing, x) in Direction::ALL.into_iter().zip(2..) {
        mine.put_at(TilePos::new(x, 2))
            .does(Input::PlaceMarker(pointing))
            .put_at(TilePos::new(30, 2));
        assert_eq!(
            mine.wait(299).send(Input::PlaceMarker(pointing)),
            Err(Refusal::CoolingDown)
        );
        mine.wait(1);
    }
    assert!(mine.mask(1).unwrap().markers.values().eq(&Direction::ALL));
    assert_eq!(
        mine.put_at(TilePos::new(1, 2))
            .walk(Direction::East, 200)
            .position()
            .tile()
            .x,
        15
    );
}

#[test]
fn a_marker_needs_bare_dry_ground() {
    let mut mine = Scene::drawn_with(CELL, "", |floor| {
        floor.tiles.set(TilePos::new(2, 2), Tile::Water)
    });
    let mark = Input::PlaceMarker(Direction::North);
    mine.does(mark).wait(300);
    for taken in [(3, 2), (2, 2), (3, 1), (3, 4)] {
        assert_eq!(
            mine.put_at(taken.into()).send(mark),
            Err(Refusal::Occupied),
            "{taken:?}"
        );
    }
}
