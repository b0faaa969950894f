//! What each kind of weather does.

use super::*;
use crate::content::scenery::Dressing;
use crate::systems::wilds::weather;
use crate::values::item::Gear;
use crate::values::ore::Ore;

/// With a dungeon and its one roamer in `GLADE`.
fn under(weather: Option<Context>) -> Scene {
    let mut scene = quiet(&format!("{DANGERS}wilds.sway.culture_seconds = 86400"));
    scene
        .raise(GLADE, Context::Nest)
        .set(|live| live.wilds.sway.weather = weather)
        .seconds(1);
    scene
}

#[test]
fn in_murk_a_creature_must_be_nearer_to_notice() {
    let is_noticed = |weather| {
        let mut scene = under(weather);
        let (home, to) = (scene.creatures()[0].home, scene.creatures()[0].to);
        let spot = home.square(5).find(|it| {
            scene.terrain().is_open(*it)
                && it.y > home.y + 1
                && it.distance_squared(home).min(it.distance_squared(to)) == 25
        });
        scene
            .stand(spot.unwrap(), Direction::North)
            .seconds(6)
            .creatures()[0]
            .is_awake()
    };
    assert_eq!([None, Some(Context::Nest)].map(is_noticed), [true, false]);
}

#[test]
fn in_ash_creatures_hit_harder_unless_the_miner_has_a_respirator() {
    let harm = |(weather, respirators)| {
        let mut scene = under(weather);
        (0..respirators).for_each(|_| _ = scene.give(Item::Gear(Gear::Respirator, Ore::Iron), 1));
        scene.stand(scene.creatures()[0].home, Direction::North);
        while scene.health() == 100 {
            scene.wait(1);
        }
        100 - scene.health()
    };
    assert_eq!(
        [
            (None, 0),
            (Some(Context::Camp), 0),
            (Some(Context::Camp), 1)
        ]
        .map(harm),
        [10, 15, 10]
    );
}

#[test]
fn in_rain_all_but_the_trails_is_mud() {
    let mut scene = under(Some(Context::Growth));
    let trail = scene.terrain().floor.entry.offset(0, 1);
    let meadow = scene.glade(OTHER_GLADE).cairn.offset(-3, -1);
    assert!(
        trail
            .sides()
            .iter()
            .any(|it| scene.terrain().floor.dressing.get(it) == Some(&Dressing::Cobbles))
    );
    assert_eq!(
        [trail, meadow]
            .map(|at| scene.put_at(at).walk(Direction::East, 5).position().x - at.centre().x),
        [360, 270]
    );
}

#[test]
fn stars_are_marked_before_they_fall_hurt_only_there_and_some_leave_a_shard() {
    let (mut scene, mut hits) = (under(Some(Context::Meteor)), 0);
    scene.put_at(scene.glade(OTHER_GLADE).cairn.offset(0, 3));
    for _ in 0..40 {
        while scene.live().venture.sky.star.is_none() {
            scene.wait(10);
        }
        let is_under =
            weather::struck_by(scene.live().venture.sky.star.unwrap()).contains(&scene.underfoot());
        assert_eq!(
            scene.wounded(0).wait(weather::STAR_TICKS).health(),
            if is_under { 88 } else { 100 }
        );
        hits += u32::from(is_under);
    }
    assert!((1..20).contains(&hits) && !scene.terrain().mask.unwrap().loot.is_empty());
    scene.leave().events();
    assert_eq!(events_of!(scene.seconds(60), Weather), []);
}
