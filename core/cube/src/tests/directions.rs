//! Every direction that anyone gives is true. The words are read from the pages themselves.

use super::*;
use crate::geometry::Section;
use crate::world::Colour;

const NUMBERS: [&str; 9] = [
    "one", "two", "three", "four", "five", "six", "seven", "eight", "nine",
];

fn words(text: &str) -> Vec<String> {
    let words = text
        .split(|it: char| !it.is_alphabetic())
        .filter(|it| !it.is_empty());
    words.map(str::to_lowercase).collect()
}

fn way_named(word: &str) -> Option<Way> {
    Way::ALL
        .into_iter()
        .find(|it| format!("{it:?}").to_lowercase() == word)
}

fn ways(text: &str) -> Vec<Way> {
    words(text).iter().filter_map(|it| way_named(it)).collect()
}

/// Whether `to` lies in each of those directions from `from`.
fn lies(ways: &[Way], from: Spot, to: Spot) -> bool {
    ways.iter()
        .all(|way| (to.x - from.x) * way.offset().0 + (to.y - from.y) * way.offset().1 > 0)
}

fn east_is_the_gentlest_start(says: &str) {
    let mut scene = Scene::new_game(1);
    scene.settle().go(|it| {
        it.standing.works.solved(World::newest())
            > Live::default().standing.works.solved(World::newest())
    });
    assert!(
        lies(&ways(says), World::newest().start, scene.place())
            && scene.live().section() == Section::S8
    );
}

fn the_doorway_leads_to_the_digger(says: &str) {
    let (mut scene, doorway) = (Scene::new_game(1), spot(28, 45, 10));
    assert!(lies(&ways(says), World::newest().start, doorway) && ways(says).len() == 2);
    let is_roofed = World::newest().column(doorway.square()).len() == 2;
    scene.settle().go_to(doorway).events.clear();
    scene.go(|it| crate::people::nearby(World::newest(), it.standing.at) == Some(1));
    assert!(is_roofed && scene.gaits().len() < 20);
}

/// From each of the stones on which he can be talked to.
fn the_diggers_way_leads_under_the_hill(says: &str) {
    let (world, words) = (World::newest(), words(says));
    let starts = world
        .reachable()
        .iter()
        .filter(|it| world.material(**it) == Some(crate::world::Material::Stone));
    let starts = Vec::from_iter(
        starts.filter(|it| it.x == 22 && crate::people::nearby(world, **it) == Some(1)),
    );
    assert!(starts.contains(&&spot(22, 56, 10)));
    for &start in starts {
        let mut scene = Scene::carrying(0, start);
        let is_roofed = |scene: &Scene| world.column(scene.place().square()).len() > 1;
        for (index, way) in words
            .iter()
            .enumerate()
            .filter_map(|(index, it)| Some((index, way_named(it)?)))
        {
            scene.events.clear();
            let bumped = body::Event::Bumped { way };
            match NUMBERS.iter().position(|it| *it == words[index - 1]) {
                Some(count) => assert!(!scene.roll(&vec![way; count + 1]).saw(bumped.clone())),
                None if words[index + 2] == "daylight" => {
                    while is_roofed(&scene) {
                        assert!(!scene.roll(&[way]).saw(bumped.clone()));
                    }
                }
                None => {
                    while !scene.saw(bumped.clone()) && scene.death().is_none() {
                        scene.roll(&[way]);
                    }
                }
            }
            assert_eq!(scene.death(), None, "from {start:?}");
        }
        assert_eq!(scene.place(), spot(42, 61, 10));
        // "Beyond it is a house with a cube on the roof, and the switch for the high road to the pyramid."
        scene
            .go_to(spot(44, 53, 20))
            .go(|it| it.standing.works.is_open(lift("pyramid gap")));
    }
}

fn the_towers_switch_is_through_the_ice(says: &str) {
    let (world, far_bank) = (World::newest(), spot(59, 33, 15));
    let switch = world.key(Colour::Brown).unwrap();
    assert!(switch.opens == lift("tower lift") && lies(&ways(says), far_bank, switch.switch));
    let mut scene = Scene::opened("causeway gap", far_bank);
    scene
        .go(|it| it.standing.works.is_open(lift("north gap")))
        .go_to(switch.switch);
    assert!(scene.state().masks().get(&Section::S9).is_some());
}

fn the_white_steps_are_counted(says: &str) {
    assert!(words(says).contains(&NUMBERS[World::newest().arena.steps.len() - 1].to_owned()));
}

#[test]
fn every_page_that_names_a_direction_is_true() {
    type Check = fn(&str);
    let mut checks: Vec<(&str, Check)> = vec![
        ("gentlest start", east_is_the_gentlest_start),
        ("The doorway in", the_doorway_leads_to_the_digger),
        ("under that hill", the_diggers_way_leads_under_the_hill),
        ("white steps", the_white_steps_are_counted),
        ("through the ice", the_towers_switch_is_through_the_ice),
    ];
    for page in World::newest().people.iter().flat_map(|it| &it.pages) {
        match checks.iter().position(|it| page.says.contains(it.0)) {
            Some(index) => checks.remove(index).1(&page.says),
            None => assert_eq!(ways(&page.says), [], "nothing checks {:?}", page.says),
        }
    }
    assert!(checks.is_empty());
}
