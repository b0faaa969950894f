//! The sunstone, what it lights, and the map.

use super::scene::{CELL, Scene};
use crate::Hundredths;
use crate::mine::Event;
use crate::mine::floor::{Beacon, Tile};
use crate::mine::geometry::{Direction, TilePos};
use crate::mine::light::sight::lit_from;
use crate::mine::light::sunstone::{self, Glow};

const TWO_TUNNELS: &str = "\
XXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXX
X<#####################################X
X......................................X
X######################################X
X......................................X
XXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXX";

fn charge(mine: &Scene) -> u32 {
    mine.live()
        .sunstone
        .charge(mine.now(), &mine.view().state.tuning().sunstone)
}

fn is_explored(mine: &Scene, x: i32, y: i32) -> bool {
    mine.mask(1).unwrap().explored.contains(TilePos::new(x, y))
}

#[test]
fn a_full_stone_lasts_315_seconds_and_dims_in_steps() {
    let mut mine = Scene::drawn(CELL);
    let tuning = mine.view().state.tuning().sunstone.clone();
    let dimmings: Vec<_> = (mine.wait(400 * 60).timed_events().into_iter())
        .map(|(tick, event)| match event {
            Event::Sunstone(sunstone::Event::SunstoneDimmed { to }) => {
                (tick.0 / 60, to.radius(&tuning).0)
            }
            other => panic!("standing still logged {other:?}"),
        })
        .collect();
    // 15 units of 30 are still 50 %, and 5 are still 15 %.
    assert_eq!(dimmings, [(160, 400), (260, 250), (315, 150)]);
    let units_after = |seconds: u32| sunstone::units((315 - seconds) * 60, &tuning);
    assert_eq!(
        [0, 9, 10, 289, 290, 314, 315].map(units_after),
        [30, 30, 29, 2, 1, 1, 0]
    );
}

#[test]
fn an_empty_stone_charges_at_the_base_in_200_seconds() {
    let mut mine = Scene::drawn(CELL);
    assert_eq!(charge(mine.wait(315 * 60).go_home()), 0);
    assert_eq!(charge(mine.wait(100 * 60)), 315 * 30);
    assert!(charge(mine.wait(100 * 60 - 1)) < 315 * 60);
    assert_eq!(charge(mine.wait(9000)), 315 * 60);
    assert_eq!(mine.travel_to(1).live().sunstone.glow, Some(Glow::Bright));
}

#[test]
fn in_the_open_the_light_is_a_disc() {
    let origin = TilePos::new(20, 20);
    for (radius, tiles) in [(150, 9), (250, 21), (400, 49), (700, 149)] {
        let lit: std::collections::BTreeSet<_> = lit_from(origin, Hundredths(radius), |_| false)
            .into_iter()
            .collect();
        assert_eq!(lit.len(), tiles);
    }
}

#[test]
fn light_between_two_open_tiles_goes_both_ways() {
    let mine = Scene::generated(4);
    let terrain = mine.terrain();
    let sees = |from| lit_from(from, Hundredths(700), |at| terrain.is_opaque(at));
    for from in terrain
        .floor
        .tiles
        .positions()
        .filter(|&at| !terrain.is_opaque(at))
        .step_by(13)
    {
        for to in sees(from).into_iter().filter(|&at| !terrain.is_opaque(at)) {
            assert!(sees(to).contains(&from), "{from} lights {to}, but not back");
        }
    }
}

#[test]
fn rock_stops_the_light_until_it_is_dug() {
    let mut mine = Scene::drawn(TWO_TUNNELS);
    assert!(is_explored(&mine, 8, 2) && !is_explored(&mine, 9, 2));
    assert!(is_explored(&mine, 1, 3) && !is_explored(&mine, 1, 4));
    assert!(is_explored(mine.swing().swing().swing(), 1, 4));
}

#[test]
fn even_an_empty_stone_maps_the_whole_way_walked() {
    let mut mine = Scene::drawn(TWO_TUNNELS);
    mine.wait(315 * 60).walk(Direction::East, 400);
    let reached = mine.position().tile().x;
    assert!((0..=reached + 1).all(|x| (1..=3).all(|y| is_explored(&mine, x, y))));
    assert!(reached > 25 && !is_explored(&mine, reached + 2, 2));
}

#[test]
fn a_beacon_reveals_only_the_tiles_that_are_both_lit_and_on_screen() {
    let mut mine = Scene::drawn_with(TWO_TUNNELS, "", |floor| {
        floor
            .beacons
            .insert(TilePos::new(21, 4), Beacon::FloorMushrooms);
        assert_eq!(floor.tile(TilePos::new(21, 4)), Tile::Floor);
    });
    let row = |mine: &Scene| {
        (0..40)
            .filter(|&x| is_explored(mine, x, 4))
            .collect::<Vec<_>>()
    };
    assert_eq!(row(&mine), [19, 20, 21]);
    assert_eq!(row(mine.walk(Direction::East, 60)), [19, 20, 21, 22, 23]);
}
