//! Each timed action against each interruption.

use sunstone_engine::Hundredths;

use super::scene::{Scene, camp, depth, node};
use crate::systems::input::{Input, Refusal};
use crate::systems::light::sunstone::Glow;
use crate::values::geometry::Direction;
use crate::values::item::Item;
use crate::values::ore::Ore;
use crate::values::place::Place;

/// Each action, and how long until it is over. The crystal is in the table twice, for its two phases.
const ACTIONS: [(&str, Input, u32, u32); 7] = [
    ("swing", Input::Swing, 10, 48),
    ("camp repair", Input::Repair, 100, 240),
    ("placing the crystal", Input::PlaceCrystal, 10, 330),
    ("scan", Input::PlaceCrystal, 100, 330),
    ("return channel", Input::Return, 100, 300),
    ("sunbeam", Input::PlaceInBeam, 100, 3000),
    ("torch", Input::PlaceTorch, 100, 18_000),
];

/// A camp with one action part way through.
fn during(input: Input, ticks: u32, fills_backpack: bool) -> Scene {
    let mut mine = camp();
    mine.set(|live| live.pickaxe.primary = Hundredths::whole(500))
        .give(Ore::Iron, 20)
        .give(Item::TORCH, 1)
        .wait(9000);
    if input == Input::PlaceTorch {
        mine.put_at((5, 3).into());
    }
    mine.give(Ore::Stone, if fills_backpack { 380 } else { 0 })
        .does(input)
        .wait(ticks)
        .events();
    mine
}

fn is_locking(name: &str) -> bool {
    ["swing", "camp repair", "placing the crystal"].contains(&name)
}

/// Nothing of the action is left to go off later, and nothing was left behind.
fn assert_all_is_back(mine: &mut Scene, name: &str) {
    let live = mine.live();
    assert_eq!(
        (live.crystal.at, live.crystal.scan, live.channel.is_open()),
        (None, None, false),
        "{name}"
    );
    assert!(!live.is_locked() && mine.charges()[0] > 9000, "{name}");
    mine.events();
    assert_eq!(mine.wait(400).events(), [], "{name}");
}

#[test]
fn a_floor_change_waits_for_what_locks_and_ends_the_rest() {
    for (name, input, ticks, _) in ACTIONS {
        let mut mine = during(input, ticks, false);
        if is_locking(name) {
            assert_eq!(mine.send(Input::Descend), Err(Refusal::Busy), "{name}");
            continue;
        }
        let charge = mine.does(Input::Descend).charges();
        assert_eq!(
            mine.live().crystal.ready.0,
            0,
            "{name}: a scan that was left costs no cooldown"
        );
        assert_eq!(
            (mine.live().sunstones.glow(), charge[0] > 10_000),
            (Glow::Bright, name == "sunbeam")
        );
        assert_all_is_back(&mut mine, name);
        assert_eq!(mine.live().place, Place::Floor(depth(2)), "{name}");
    }
}

#[test]
fn a_return_waits_for_what_locks_and_takes_the_rest_home() {
    for (name, input, ticks, _) in ACTIONS {
        let mut mine = during(input, ticks, false);
        let expected = match name {
            "return channel" => Err(Refusal::NoChange),
            _ if is_locking(name) => Err(Refusal::Busy),
            _ => Ok(()),
        };
        assert_eq!(mine.send(Input::Return), expected, "{name}");
        if !is_locking(name) {
            assert_eq!(mine.wait(300).live().place, Place::Base, "{name}");
            assert_all_is_back(&mut mine, name);
            assert_eq!(
                mine.travel_to(1).live().sunstones.glow(),
                Glow::Bright,
                "{name}"
            );
        }
    }
}

#[test]
fn quitting_changes_nothing() {
    for (name, input, ticks, total) in ACTIONS {
        let (mut played_on, mut resumed) =
            (during(input, ticks, false), during(input, ticks, false));
        let expected = played_on.wait(total).timed_events();
        assert_eq!(
            resumed.quit_and_resume().wait(total).timed_events(),
            expected,
            "{name}"
        );
        assert!(
            resumed.view().state == played_on.view().state
                && (!expected.is_empty() || name == "sunbeam"),
            "{name}"
        );
    }
}

#[test]
fn a_full_backpack_hinders_none_of_them() {
    for (name, input, ticks, total) in ACTIONS {
        let [light, full] = [false, true].map(|is_full| {
            let mut events = during(input, ticks, is_full).wait(total).timed_events();
            // A haul lists what the backpack holds.
            events.retain(|it| !matches!(it.1, crate::systems::Event::Trip(_)));
            events
        });
        assert_eq!(full, light, "{name}");
    }
}

#[test]
fn a_swing_that_lands_on_a_full_backpack_loses_no_ore_even_across_a_quit() {
    let mut mine = Scene::facing(node(Ore::Iron, 10, 1, 7));
    mine.give(Ore::Stone, 400)
        .does(Input::Swing)
        .wait(10)
        .quit_and_resume()
        .wait(38);
    assert_eq!(
        mine.mask(1)
            .unwrap()
            .loot
            .values()
            .map(|pile| pile.count(Ore::Iron))
            .sum::<u32>(),
        7
    );
}

#[test]
fn a_rest_cannot_be_walked_out_of_and_goes_on_after_a_quit() {
    let mut mine = camp();
    mine.wait(315 * 60)
        .go_home()
        .go_to(crate::content::prop::Prop::Workshop)
        .does(Input::Rest);
    let bed = mine.position();
    assert_eq!(
        mine.walk(Direction::South, 6000)
            .quit_and_resume()
            .send(Input::Descend),
        Err(Refusal::Busy)
    );
    assert_eq!(
        (
            mine.wait(6000).charges(),
            mine.position(),
            mine.live().is_locked()
        ),
        (vec![315 * 60], bed, false)
    );
}
