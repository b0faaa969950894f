//! Every dungeon can be finished: by a solver that knows only the map, and by a bot through inputs.

use std::collections::BTreeSet;

use sunstone_engine::{Bot, Cause, Game, Hundredths, Seed, Simulation, State, Tick, parse_toml};
use sunstone_mine::bots::Progress;
use sunstone_mine::content::feature::Feature;
use sunstone_mine::content::floor::{Floor, Role};
use sunstone_mine::content::tuning::Tuning;
use sunstone_mine::generator::{Generator, generate};
use sunstone_mine::systems::input::Input;
use sunstone_mine::systems::setup::Setup;
use sunstone_mine::systems::wilds::health;
use sunstone_mine::values::context::{Context, Lair};
use sunstone_mine::values::geometry::TilePos;
use sunstone_mine::values::place::Place;
use sunstone_mine::{Event, Mine};

use crate::solver::solve;

fn lair(number: u32) -> (Seed, Lair) {
    let context = Context::ALL[number as usize % 4];
    (
        Seed((number / 8).into()),
        Lair {
            context,
            number: 1 + number / 4,
        },
    )
}

fn all(floor: &Floor, is_wanted: fn(&Feature) -> bool) -> Vec<TilePos> {
    floor
        .features
        .iter()
        .filter(|it| is_wanted(it.1))
        .map(|it| *it.0)
        .collect()
}

/// Solves a generator's dungeons until a thousand differ, and returns the names of the rooms and maps that they used.
fn solve_a_thousand(version: u32, check: impl Fn(&Floor, &str)) -> BTreeSet<&'static str> {
    let generator = Generator::numbered(version).unwrap();
    let (tuning, mut generated, mut templates) = (
        generator.tuning("").unwrap(),
        BTreeSet::new(),
        BTreeSet::new(),
    );
    for (seed, lair) in (0..).map(lair) {
        let (floor, name) = (
            (generator.generate)(seed, Place::Dungeon(lair), &tuning).unwrap(),
            format!("{seed} {lair}"),
        );
        let can_jump = version > 1;
        let reached = solve(&floor, can_jump, None);
        let is_beside = |at: &TilePos| at.sides().iter().any(|it| reached.contains(it));
        assert!(
            reached.contains(&floor.exit) && reached.contains(&floor.entry.offset(0, 1)),
            "{name}"
        );
        for (is_wanted, least) in [
            ((|it| *it == Feature::Urn) as fn(&Feature) -> bool, 4),
            (|it| *it == Feature::Altar, 1),
            (|it| *it == Feature::Hearth, 1),
            (|it| matches!(it, Feature::Seam(_)), 4),
            (|it| *it == Feature::Pillar, 4),
        ] {
            let found = all(&floor, is_wanted);
            assert!(
                found.len() >= least && found.iter().all(is_beside),
                "{name}"
            );
        }
        // No lock can be walked or jumped round. Of generator 2's, one may guard only the seams.
        let locks = all(&floor, |it| matches!(it, Feature::Door | Feature::Gate));
        let seam = all(&floor, |it| matches!(it, Feature::Seam(_)))[0];
        for lock in locks {
            let reached = solve(&floor, can_jump, Some(lock));
            let guards_the_seams = can_jump && !seam.sides().iter().any(|it| reached.contains(it));
            assert!(
                !reached.contains(&floor.exit) || guards_the_seams,
                "{name} {lock}"
            );
        }
        check(&floor, &name);
        templates.extend(floor.rooms.iter().filter_map(|it| it.template));
        let roles: BTreeSet<_> = floor.rooms.iter().map(|it| it.role).collect();
        if !roles.contains(&Role::Handcrafted) {
            use Role::{Den, Empty, Lock, Platforming, Puzzle, Resource, Sacrificial};
            assert!(
                [Lock, Platforming, Puzzle, Sacrificial, Empty, Resource, Den]
                    .iter()
                    .all(|it| roles.contains(it)),
                "{name}"
            );
            assert!(generated.insert(floor.hash()), "{name} is like another");
        }
        if generated.len() == 1000 {
            break;
        }
    }
    templates
}

#[test]
fn a_thousand_dungeons_of_generator_1_and_both_handcrafted_ones_can_be_finished() {
    let drawn = include_str!("../../src/frozen/generator_1/maps/dungeons/rooms.txt")
        .matches("\n= ")
        .count();
    assert_eq!(solve_a_thousand(1, |_, _| {}).len(), drawn + 2);
}

#[test]
fn a_thousand_dungeons_of_generator_2_and_the_four_handcrafted_ones_can_be_finished() {
    let templates = solve_a_thousand(2, |floor, name| {
        assert!(
            floor.tiles.width() <= 156 && floor.tiles.height() <= 110,
            "{name}"
        );
        assert!(
            !solve(floor, false, None).contains(&floor.exit) || floor.rooms.len() == 1,
            "{name} needs no jump"
        );
        assert_eq!(
            all(floor, |it| matches!(it, Feature::RiddleTablet { .. })).len(),
            3,
            "{name}"
        );
        for (&at, feature) in &floor.features {
            let gate = feature.lock().unwrap_or_default();
            match feature {
                Feature::RiddleTablet { .. } | Feature::FireTablet { .. } => {
                    let is_of_it = |it: &(&TilePos, &Feature)| {
                        matches!(it.1, Feature::RiddleLever { .. } | Feature::FireBowl { .. })
                            && it.1.lock() == Some(gate)
                    };
                    let near = floor
                        .tiles
                        .spread([at], 8, |it| !floor.tile(it).is_opaque());
                    assert!(
                        floor
                            .features
                            .iter()
                            .filter(is_of_it)
                            .all(|it| !near.reaches(*it.0)),
                        "{name} {at}"
                    );
                }
                // It cannot shut on the miner who squeezes it.
                Feature::Gland { .. } => assert!(
                    at.square(2).all(|it| !matches!(
                        floor.features.get(&it),
                        Some(Feature::Membrane { .. })
                    )),
                    "{name} {at}"
                ),
                _ => {}
            }
        }
    });
    assert_eq!(templates.len(), 4 * 16 + 5 + 4);
}

#[test]
fn each_context_has_its_own_mechanism_and_rooms_of_many_sizes() {
    for (seed, lair) in (0..200).map(lair) {
        let floor = generate(seed, Place::Dungeon(lair), &Tuning::default());
        let mechanisms = floor.features.values().filter_map(|it| match it {
            Feature::Gland { .. } => Some(Context::Nest),
            Feature::Mirror { .. } => Some(Context::Meteor),
            Feature::Seedbed { .. } => Some(Context::Growth),
            Feature::FireBowl { .. } => Some(Context::Camp),
            _ => None,
        });
        assert_eq!(BTreeSet::from_iter(mechanisms), [lair.context].into());
        let sizes = BTreeSet::from_iter(floor.rooms.iter().map(|it| it.radius));
        assert!(sizes.len() >= 3 || floor.rooms.len() == 1, "{seed} {lair}");
    }
}

#[test]
fn every_glade_of_the_wilds_is_clear_and_can_be_walked_to() {
    for seed in (0..200).map(Seed) {
        let floor = generate(seed, Place::Wilds, &Tuning::default());
        let reached = solve(&floor, false, None);
        let cairns: Vec<_> = floor
            .features
            .iter()
            .filter(|it| *it.1 == Feature::Cairn)
            .map(|it| *it.0)
            .collect();
        let is_clear = |cairn: &TilePos| {
            cairn
                .square(5)
                .all(|at| at == *cairn || at.distance_squared(*cairn) > 49 || reached.contains(&at))
        };
        assert!(cairns.len() == 8 && cairns.iter().all(is_clear), "{seed}");
    }
}

/// With nothing but a pickaxe that has both pools spent, and a camp by the gate. Gives how long it took, and the falls.
fn finish(seed: Seed, lair: Lair) -> (Tick, u32) {
    let setup: Setup = parse_toml(&format!("place = '{lair}'"), "").unwrap();
    let state = setup.arrange(seed, Tuning::default()).unwrap();
    let mut live = state.live().clone();
    (live.pickaxe.primary, live.pickaxe.critical) = (Hundredths::ZERO, Hundredths::ZERO);
    let gate = generate(seed, Place::Wilds, state.tuning()).entry;
    live.wilds.vigour.camp = Some(health::Camp {
        place: Place::Wilds,
        fire: gate.offset(0, 2),
    });
    let masks = state
        .masks()
        .iter()
        .map(|(&place, mask)| (place, mask.clone()))
        .collect();
    let state = State::<Mine>::from_parts(
        seed,
        state.editions().to_vec(),
        live,
        state.flags().clone(),
        masks,
    );
    let (mut game, mut bot) = (
        Simulation::new(state.unwrap(), Tick(0)),
        Progress::adventurous(),
    );
    let (mut next, mut falls) = (Tick(0), 0);
    while game
        .view()
        .state
        .live()
        .wilds
        .find(lair)
        .unwrap()
        .1
        .is_thriving()
    {
        while let Some(step) = game.advance(next).unwrap() {
            falls += u32::from(
                step.events
                    .contains(&Event::Health(health::Event::MinerFell)),
            );
        }
        let turn = bot.turn(game.view());
        if let Some(input) = turn.input {
            assert_eq!(
                game.run(Cause::Input(input)).unwrap().refusal,
                None,
                "{seed} {lair} {input:?}"
            );
        }
        assert_eq!(Mine::check_invariants(game.view()), Ok(()));
        let at = game.view().state.live().body.position(next).tile();
        assert_ne!(
            turn.input,
            Some(Input::Return),
            "{seed} {lair} found nothing to do at {at}"
        );
        assert!(
            game.view().state.live().place.is_outside(),
            "{seed} {lair} needed the town"
        );
        next = next.after(turn.wait_ticks);
        assert!(
            next < Tick(3600 * 40),
            "{seed} {lair} is not finished: {at} {:?} {:?}",
            game.view().state.live().body,
            game.view().state.live().wilds.creatures
        );
    }
    (next, falls)
}

fn finish_all(numbers: std::ops::Range<u32>) {
    let runs: Vec<_> = numbers
        .map(lair)
        .map(|(seed, lair)| finish(seed, lair))
        .collect();
    let (mut times, falls): (Vec<_>, u32) = (
        runs.iter().map(|it| it.0).collect(),
        runs.iter().map(|it| it.1).sum(),
    );
    times.sort();
    println!(
        "{} dungeons: median {}, longest {}, {falls} falls",
        times.len(),
        times[times.len() / 2],
        times[times.len() - 1]
    );
}

#[test]
fn the_bot_finishes_dungeons_empty_handed_with_an_impaired_pickaxe() {
    finish_all(0..24);
}

#[test]
#[ignore = "a soak test"]
fn soak_the_bot_finishes_a_thousand() {
    finish_all(24..1024);
}
