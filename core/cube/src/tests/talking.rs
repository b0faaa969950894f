//! Prompts, pages, choices and patrols.

use std::collections::BTreeSet;

use super::*;
use crate::Offer;
use crate::people::{self};

fn page(scene: &Scene) -> Option<&'static str> {
    let Pose::Talking(talk) = scene.live().pose else {
        return None;
    };
    Some(talk.parts(World::newest())?.1.id.as_deref().unwrap_or(""))
}

#[test]
fn the_game_opens_with_a_prompt_that_can_be_rolled_away_from() {
    let mut scene = Scene::new_game(1);
    assert_eq!(
        scene.settle().live().offer(World::newest()),
        Ok(Offer::Talk(0))
    );
    assert_eq!(
        scene.roll(&[West; 4]).live().offer(World::newest()),
        Err(Refusal::NothingFacesDown)
    );
}

#[test]
fn the_action_key_turns_pages_and_the_directions_choose() {
    let mut scene = Scene::at(40, 31, 10);
    let pages: Vec<_> = (0..5)
        .map(|_| (scene.send(Input::Act), page(&scene)).1.unwrap())
        .collect();
    assert_eq!(pages, ["hello", "", "", "", "ask"]);
    scene.roll(&[North]).send(Input::Act);
    assert_eq!(
        (page(&scene), scene.place()),
        (Some("danger"), spot(40, 31, 10))
    );
    (0..2).for_each(|_| _ = scene.send(Input::Act));
    scene.roll(&[South, East, West]).send(Input::Act);
    assert_eq!(page(&scene), Some("keys"));
    (0..4).for_each(|_| _ = scene.send(Input::Act));
    assert_eq!(page(&scene), None);
}

#[test]
fn the_lookout_turns_back_a_player_who_comes_before_the_lift_is_up() {
    for (mut scene, said) in [
        (Scene::at(38, 16, 40), "shut"),
        (Scene::opened("tower lift", spot(38, 16, 40)), "open"),
    ] {
        scene.send(Input::Act);
        assert_eq!(page(&scene), Some(said));
    }
}

#[test]
fn a_patrol_goes_back_and_forth_and_stands_still_for_a_talk() {
    let mut scene = Scene::at(20, 57, 10);
    let digger = |scene: &Scene| {
        World::newest().people[1].patrol(people::patrol_clock(scene.live(), 1, scene.now()))
    };
    let rows: Vec<_> = (0..5).map(|_| digger(scene.wait(80)).0.y).collect();
    assert_eq!(rows, [56, 57, 58, 59, 58]);
    scene.wait(5).send(Input::Act);
    let halted = digger(scene.wait(30));
    assert_eq!((halted.2, digger(scene.wait(1000))), (100, halted));
    while page(&scene).is_some() {
        scene.send(Input::Act);
    }
    assert_eq!(digger(&scene), halted);
    assert_ne!(digger(scene.wait(80)), halted);
}

#[test]
fn every_page_leads_somewhere_and_all_six_reactions_are_used() {
    for person in &World::newest().people {
        let choices = person
            .pages
            .iter()
            .flat_map(|it| &it.choices)
            .map(|it| &it.goes);
        for id in choices.chain(person.openings.iter().map(|it| &it.page)) {
            assert!(person.page_named(id).is_some(), "{id}");
        }
        assert!(
            person
                .openings
                .iter()
                .flat_map(|it| &it.parked)
                .all(|it| World::newest().lift_named(it).is_some())
        );
        assert!(
            person
                .pages
                .last()
                .is_some_and(|it| it.ends || !it.choices.is_empty())
        );
        // A patrol keeps to ground that the player cannot get on to.
        for (at, ..) in (0..40).map(|beat| person.patrol(beat * 80)) {
            let is_apart = person.speaks_for_triplets || !World::newest().reachable().contains(&at);
            assert!(
                World::newest().material(at).is_some() && is_apart,
                "{}",
                person.name
            );
        }
    }
    let reactions: BTreeSet<_> = World::newest()
        .people
        .iter()
        .flat_map(|it| &it.pages)
        .map(|it| it.reaction)
        .collect();
    let voices: BTreeSet<_> = World::newest().people.iter().map(|it| it.voice).collect();
    assert_eq!(
        (reactions.len(), voices.len()),
        (6, World::newest().people.len())
    );
}
