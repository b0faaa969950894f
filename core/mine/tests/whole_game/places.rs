//! What makes one floor unlike the next: milestones, set pieces, special floors, rivers and the Nethermost's regions.

use std::collections::BTreeSet;

use sunstone_mine::content::floor::{Node, Tile};
use sunstone_mine::content::landmark::{Landmark, Special};
use sunstone_mine::content::prop::Prop;
use sunstone_mine::content::scenery::Dressing;
use sunstone_mine::content::tuning::Tuning;
use sunstone_mine::values::geometry::TilePos;
use sunstone_mine::values::ore::Ore;

use crate::floors::{Map, map};

fn ordinary(depths: std::ops::RangeInclusive<u32>, seeds: u64) -> Vec<Map> {
    let tuning = Tuning::default();
    let floors = depths
        .filter(|it| it % 10 != 0)
        .flat_map(|depth| (0..seeds).map(move |seed| (seed, depth)));
    floors
        .map(|(seed, depth)| map(seed, depth, &tuning))
        .collect()
}

#[test]
fn twenty_milestones_each_have_their_own_map_and_landmark_with_an_elevator_a_workbench_and_a_page()
{
    let (mut shapes, mut landmarks) = (BTreeSet::new(), Vec::new());
    for depth in (10..=200).step_by(10) {
        let map = map(depth.into(), depth, &Tuning::default());
        let floor = &map.terrain.floor;
        assert_eq!(map.check().err(), None, "L{depth}");
        assert!(
            floor.is_open(floor.find(Prop::Elevator).unwrap().offset(0, 1))
                && floor.is_open(floor.note.unwrap())
        );
        assert!(
            floor.find(Prop::Workbench).is_some() && floor.nodes.len() >= 10,
            "L{depth}"
        );
        shapes.insert(map.all(b"#"));
        landmarks.push(floor.landmark.unwrap().1);
    }
    assert_eq!((shapes.len(), &landmarks[..]), (20, &Landmark::ALL[..20]));
}

#[test]
fn every_biome_has_set_pieces_and_special_floors_and_most_floors_have_neither() {
    let (mut landmarks, mut specials) = (BTreeSet::new(), BTreeSet::new());
    for (depths, seeds) in [
        (2..=9, 12),
        (11..=29, 6),
        (31..=59, 4),
        (61..=99, 4),
        (101..=199, 3),
    ] {
        let maps = ordinary(depths.clone(), seeds);
        let floors = || maps.iter().map(|it| &it.terrain.floor);
        let found = Vec::from_iter(floors().filter_map(|it| Some(it.landmark?.1)));
        let special = Vec::from_iter(floors().filter_map(|it| it.special));
        for count in [found.len(), special.len()] {
            assert!(
                (5..45).contains(&(100 * count / maps.len())),
                "{depths:?}: {count} of {}",
                maps.len()
            );
        }
        assert!(floors().all(|it| it.special.is_none() || it.find(Prop::RelicChest).is_some()));
        landmarks.extend(found);
        specials.extend(special);
    }
    assert_eq!(Vec::from_iter(landmarks), Landmark::ALL[20..]);
    assert!(specials.len() + 1 >= Special::ALL.len(), "{specials:?}");
}

#[test]
fn a_river_runs_across_the_floors_of_the_rivers_and_not_across_the_shafts() {
    let is_crossed = |map: &&Map| {
        let floor = &map.terrain.floor;
        let is_water = |at: TilePos| floor.tile(at) == Tile::Water;
        let west = floor
            .tiles
            .positions()
            .filter(|&at| at.x == floor.tiles.width() / 4 && is_water(at));
        west.into_iter().any(|source| {
            let river = floor.tiles.reach(source, is_water);
            floor
                .tiles
                .positions()
                .any(|at| at.x > floor.tiles.width() * 3 / 4 && river.reaches(at))
        })
    };
    let crossed = |depths| ordinary(depths, 2).iter().filter(is_crossed).count();
    assert!(crossed(41..=49) >= 15, "{} of 18", crossed(41..=49));
    assert_eq!(crossed(1..=9), 0);
}

#[test]
fn the_nethermost_changes_every_twenty_floors_and_has_vast_rooms() {
    let scenery = [
        Dressing::Ribs,
        Dressing::Shards,
        Dressing::Roots,
        Dressing::Masonry,
        Dressing::Flowers,
    ];
    for (first, own) in (101..).step_by(20).zip(scenery) {
        let maps = ordinary(first..=first + 18, 1);
        let floors = || maps.iter().map(|it| &it.terrain.floor);
        let count = |kind: &Dressing| {
            floors()
                .flat_map(|it| it.dressing.values())
                .filter(|it| *it == kind)
                .count()
        };
        assert_eq!(scenery.into_iter().max_by_key(count), Some(own));
        assert!(
            floors()
                .filter(|it| it.rooms.iter().any(|it| it.radius >= 14))
                .count()
                >= 5,
            "from L{first}"
        );
    }
}

#[test]
fn there_is_iron_in_sight_of_the_first_ladder() {
    for (seed, map) in ordinary(1..=1, 40).iter().enumerate() {
        let floor = &map.terrain.floor;
        let is_near_iron = |(at, node): (&TilePos, &Node)| {
            node.ore == Ore::Iron && at.distance_squared(floor.entry) <= 32
        };
        assert!(floor.nodes.iter().any(is_near_iron), "seed {seed}");
    }
}
