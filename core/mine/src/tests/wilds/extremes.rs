//! The Wilds under the ends of their tuning, with inputs at random and every invariant checked.

use super::*;
use crate::values::ore::Ore;

const FRANTIC: &str = "
[wilds.sites]
growth_seconds = 1
new_site_seconds = 1
summoning_seconds = 1
[wilds.health]
points = 1
shield_seconds = 0.2
camp_seconds = 0.05
[wilds.combat]
appeasements = 1
pillar_percent = 100
opposition_percent = 0
creature = { hp = 0.01, step_seconds = 0.05, warning_seconds = 0.05, recovery_seconds = 0.05, daze_seconds = 0.05 }
monster = { hp = 0.01, step_seconds = 0.05, warning_seconds = 0.05, recovery_seconds = 0.05, daze_seconds = 0.05 }
[wilds.sway]
culture_seconds = 5
raid_culture = 1
seed_culture = 1
invasion_culture = 1
raiders = 6
raid_seconds = 1
[wilds.keeping]
upkeep_seconds = 4
rot_seconds = 3
maintenance_seconds = 1
sacrifice_seconds = 2
";

const DEEDS: [WildsInput; 11] = [
    WildsInput::Pass,
    WildsInput::Handle,
    WildsInput::Offer(Plea::Appease),
    WildsInput::Offer(Plea::Oppose),
    WildsInput::MakeCamp,
    WildsInput::SupportCamp,
    WildsInput::Stake,
    WildsInput::PayUpkeep,
    WildsInput::Maintain,
    WildsInput::Sacrifice(1),
    WildsInput::Demolish,
];

/// Goes from feature to feature, since a walk at random would seldom find one.
fn rummage(place: &str, tuning: &str, seed: u64, turns: u32) {
    let setup = format!("place = '{place}'\ndepth = 45\ncoins = 9000");
    let mut scene = arranged(&setup, tuning, None);
    scene
        .give(Item::STAKE, 8)
        .give(Item::VOTIVE, 40)
        .give(Ore::Stone, 40);
    let mut dice = Seed(seed).dice("rummage", &[]);
    let mut done = 0;
    for _ in 0..turns {
        if scene.live().has_fallen() && scene.attempt(WildsInput::WakeAtCamp).is_err() {
            scene.wilds_input(WildsInput::CallRescue);
        }
        if scene.live().place == Place::Base {
            scene.go_out();
        }
        let terrain = scene.terrain();
        let features = terrain
            .features()
            .map(|it| it.0)
            .chain([terrain.floor.entry]);
        let spots: Vec<_> = features
            .map(|it| it.offset(0, 1))
            .filter(|&it| terrain.is_open(it))
            .collect();
        if !scene.live().is_locked() {
            scene.put_at(*dice.pick(&spots).unwrap());
        }
        _ = scene.send(Input::Walk(*dice.pick(&Direction::CARDINAL).unwrap()));
        for _ in 0..4 {
            done += u32::from(scene.attempt(*dice.pick(&DEEDS).unwrap()).is_ok());
        }
        _ = scene.send(
            *dice
                .pick(&[Input::Swing, Input::Stop, Input::LayPlank])
                .unwrap(),
        );
        scene.wait(dice.below(90));
    }
    assert!(done > 0, "nothing was done in {place} with seed {seed}");
}

#[test]
fn the_shortest_times_and_the_least_health_break_nothing() {
    rummage("wilds", FRANTIC, 0, 30);
    rummage("nest-1", FRANTIC, 1, 30);
}

#[test]
#[ignore = "a soak test"]
fn soak_every_context() {
    for (seed, place) in (0..).zip(["wilds", "nest-1", "meteor-2", "growth-3", "camp-4"]) {
        rummage(place, FRANTIC, seed, 300);
        rummage(place, "", seed, 300);
    }
}
