//! The resonance crystal.

use super::light::TWO_TUNNELS;
use super::scene::Scene;
use crate::systems::input::{Input, Refusal};
use crate::values::geometry::{Direction, TilePos};
use crate::values::ore::Ore;

/// The crystal will lie at 10,2. The vein at 17,3 is within eight tiles of it, and the one at 18,3
/// is just outside.
fn prospect() -> Scene {
    let mut mine = Scene::drawn_with(TWO_TUNNELS, "", |floor| {
        floor.pockets.push(TilePos::new(9, 3));
        floor
            .veins
            .extend([17, 18].map(|x| (TilePos::new(x, 3), (Ore::Gold, 2))));
    });
    mine.put_at(TilePos::new(9, 2))
        .walk(Direction::East, 0)
        .does(Input::PlaceCrystal);
    mine
}

fn marks(mine: &Scene) -> Vec<i32> {
    mine.mask(1)
        .unwrap()
        .scanned
        .iter()
        .map(|at| at.x)
        .collect()
}

#[test]
fn it_takes_half_a_second_to_place_and_five_to_scan_eight_tiles() {
    let mut mine = prospect();
    assert_eq!(mine.live().crystal.at, Some(TilePos::new(10, 2)));
    assert_eq!(mine.wait(29).send(Input::Swing), Err(Refusal::Busy));
    assert_eq!(marks(mine.wait(1).walk(Direction::West, 299)), []);
    assert_eq!(marks(mine.wait(1)), [9, 17]);
}

#[test]
fn a_finished_scan_costs_60_seconds_and_a_cancelled_one_nothing() {
    let mut mine = prospect();
    mine.wait(329).does(Input::TakeCrystal);
    assert_eq!(marks(mine.does(Input::PlaceCrystal).wait(329)), []);
    assert_eq!(
        mine.send(Input::PlaceCrystal),
        Err(Refusal::NotCarried),
        "there is only one"
    );
    assert_eq!(
        mine.wait(1)
            .does(Input::TakeCrystal)
            .wait(3599)
            .send(Input::PlaceCrystal),
        Err(Refusal::CoolingDown)
    );
    mine.wait(1).does(Input::PlaceCrystal);
}

#[test]
fn it_is_taken_only_from_beside_it_and_a_mark_goes_with_its_wall() {
    let mut mine = prospect();
    mine.wait(330).put_at(TilePos::new(17, 2));
    assert_eq!(mine.send(Input::TakeCrystal), Err(Refusal::OutOfReach));
    assert_eq!(marks(mine.swing().swing().swing()), [9]);
}

#[test]
fn it_is_not_put_on_a_marker_or_a_pile() {
    let placed = |marker: bool, pile: bool| {
        let mut mine = Scene::drawn(TWO_TUNNELS);
        if marker {
            mine.put_at(TilePos::new(10, 2))
                .does(Input::PlaceMarker(Direction::East));
        }
        mine.put_at(TilePos::new(9, 2)).give(Ore::Iron, 1);
        if pile {
            mine.does(Input::Drop {
                item: Ore::Iron.into(),
                count: 1,
            });
        }
        mine.walk(Direction::East, 0)
            .does(Input::PlaceCrystal)
            .live()
            .crystal
            .at
            .map(|at| at.x)
    };
    assert_eq!(
        [placed(false, true), placed(true, false), placed(true, true)],
        [Some(10), Some(9), Some(8)]
    );
}
