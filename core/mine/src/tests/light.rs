//! What light reaches, and the map.

use sunstone_engine::Hundredths;

use super::scene::Scene;
use crate::content::prop::Prop;
use crate::content::scenery::Beacon;
use crate::systems::light::sight::lit_from;
use crate::systems::light::survey;
use crate::values::geometry::{Direction, TilePos};
use crate::values::ore::Ore;

pub const TWO_TUNNELS: &str = "\
XXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXX
X<#####################################X
X......................................X
X######################################X
X......................................X
XXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXX";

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
    assert!(mine.is_explored(8, 2) && !mine.is_explored(9, 2));
    assert!(mine.is_explored(1, 3) && !mine.is_explored(1, 4));
    assert!(mine.swing().swing().swing().is_explored(1, 4));
}

#[test]
fn even_an_empty_stone_maps_the_whole_way_walked() {
    let mut mine = Scene::drawn(TWO_TUNNELS);
    mine.wait(315 * 60).walk(Direction::East, 400);
    let reached = mine.position().tile().x;
    assert!((0..=reached + 1).all(|x| (1..=3).all(|y| mine.is_explored(x, y))));
    assert!(reached > 25 && !mine.is_explored(reached + 2, 2));
}

#[test]
fn a_beacon_reveals_only_the_tiles_that_are_both_lit_and_on_screen() {
    let mut mine = Scene::drawn_with(TWO_TUNNELS, "", |floor| {
        floor
            .beacons
            .insert(TilePos::new(16, 4), Beacon::FloorMushrooms);
        floor.props.insert(TilePos::new(36, 4), Prop::LitLamppost);
    });
    let row = |mine: &Scene| {
        (0..40)
            .filter(|&x| mine.is_explored(x, 4))
            .collect::<Vec<_>>()
    };
    assert_eq!(row(&mine), [14, 15, 16]);
    assert_eq!(row(mine.walk(Direction::East, 60)), [14, 15, 16, 17, 18]);
}

#[test]
fn a_node_is_logged_when_it_is_seen_and_struck_off_when_it_is_mined() {
    let [near, glowing, dark] = [(2, 2), (15, 4), (30, 4)].map(TilePos::from);
    let mut mine = Scene::drawn_with(TWO_TUNNELS, "", |floor| {
        floor
            .nodes
            .extend([near, glowing, dark].map(|at| (at, super::scene::node(Ore::Iron, 10, 1, 1))));
        floor.beacons.insert(glowing, Beacon::GlowingOre);
    });
    let logged = |mine: &Scene| {
        survey::logged_nodes(&mine.terrain())
            .map(|(at, _)| at)
            .collect::<Vec<_>>()
    };
    assert_eq!(logged(&mine), [near, glowing]);
    assert_eq!(logged(mine.walk(Direction::East, 0).swing()), [glowing]);
}
