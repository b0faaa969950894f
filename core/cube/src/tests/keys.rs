//! Colour keys and switches.

use std::collections::BTreeSet;

use super::*;
use crate::works;
use crate::world::Colour;

fn dyes(scene: &Scene) -> Vec<Colour> {
    scene
        .live()
        .standing
        .works
        .dyes()
        .map(|it| it.colour)
        .collect()
}

#[test]
fn every_key_has_a_colour_of_its_own() {
    assert_eq!(
        World::newest()
            .keys
            .iter()
            .map(|it| it.colour)
            .collect::<BTreeSet<_>>()
            .len(),
        World::newest().keys.len()
    );
}

#[test]
fn a_key_dyes_the_face_that_lands_on_it_once_and_cannot_be_dropped() {
    let mut scene = Scene::at(48, 32, 15);
    let face = scene.roll(&[North]).live().standing.faces.down;
    assert!(scene.saw(works::Event::KeyTaken {
        colour: Colour::Orange,
        face
    }));
    assert_eq!(scene.send(Input::Act), Some(Refusal::NothingFacesDown));
    scene.go(|it| it.standing.at == spot(48, 31, 15) && it.standing.faces.down == face.opposite());
    assert_eq!(dyes(&scene), [Colour::Orange]);
}

#[test]
fn a_switch_takes_only_the_dyed_face_and_then_both_squares_are_spent() {
    let (mut scene, key) = (
        Scene::at(48, 32, 15),
        *World::newest().key(Colour::Orange).unwrap(),
    );
    let face = scene.roll(&[North]).live().standing.faces.down;
    scene.go(|it| it.standing.at == key.switch && it.standing.faces.down != face);
    assert_eq!(scene.height_of("river gap"), 5);
    scene.go(|it| it.standing.at == key.switch && it.standing.faces.down == face);
    assert_eq!((scene.height_of("river gap"), dyes(&scene)), (15, vec![]));
    let twin = World::newest().key(Colour::Peach).unwrap().at;
    assert_eq!(
        (dyes(scene.go_to(key.at)), dyes(scene.go_to(twin))),
        (vec![], vec![])
    );
    // A death before a spawn point puts the puzzle back.
    assert_eq!(dyes(scene.die().go_to(key.at)), [Colour::Orange]);
}

#[test]
fn a_second_key_is_taken_only_by_the_opposite_face() {
    let (mut scene, second) = (
        Scene::at(9, 43, 10),
        World::newest().key(Colour::Green).unwrap().at,
    );
    let face = scene.roll(&[South]).live().standing.faces.down;
    scene.go(|it| it.standing.at == second && it.standing.faces.down != face.opposite());
    assert_eq!(dyes(&scene), [Colour::Purple]);
    scene.go(|it| it.standing.at == second && it.standing.faces.down == face.opposite());
    assert_eq!(dyes(&scene), [Colour::Purple, Colour::Green]);
}

#[test]
fn a_key_that_is_carried_too_far_goes_back() {
    let mut scene = Scene::at(54, 60, 10);
    assert_eq!(dyes(scene.roll(&[West])), [Colour::Yellow]);
    assert_eq!(dyes(scene.roll(&[West])), []);
    assert!(scene.saw(works::Event::KeyLost {
        colour: Colour::Yellow
    }));
    assert_eq!(dyes(scene.roll(&[East])), [Colour::Yellow]);
}

#[test]
fn a_standard_switch_needs_no_key() {
    let mut scene = Scene::at(39, 60, 20);
    assert_eq!(
        (
            scene.height_of("hub door"),
            scene.roll(&[North]).height_of("hub door")
        ),
        (20, 10)
    );
}
