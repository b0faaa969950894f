//! Every dungeon can be finished: by a solver that knows only the map, and by a bot through inputs.

use std::collections::{BTreeMap, BTreeSet};

use sunstone_engine::{Bot, Cause, Game, Hundredths, Seed, Simulation, State, Tick, parse_toml};
use sunstone_mine::bots::Progress;
use sunstone_mine::content::feature::Feature;
use sunstone_mine::content::floor::{Floor, Role, Tile};
use sunstone_mine::content::tuning::Tuning;
use sunstone_mine::generator::generate;
use sunstone_mine::systems::setup::Setup;
use sunstone_mine::systems::wilds::health;
use sunstone_mine::values::context::{Context, Lair};
use sunstone_mine::values::geometry::TilePos;
use sunstone_mine::values::place::Place;
use sunstone_mine::{Event, Mine};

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

/// The door or the gate that a feature is needed for.
fn opens(feature: Feature) -> Option<TilePos> {
    match feature {
        Feature::Key { door } => Some(door),
        Feature::Plate { gate } | Feature::Lever { gate, .. } | Feature::Tablet { gate, .. } => {
            Some(gate)
        }
        _ => None,
    }
}

/// All that an empty-handed miner can walk to. A door needs its key; a gate needs every plate, or
/// every lever and the tablet that gives their order; and a chasm needs lumber in its own room.
fn solve(floor: &Floor) -> BTreeSet<TilePos> {
    let mut opened = BTreeSet::new();
    loop {
        let is_open = |at: TilePos| {
            let is_barred = floor
                .features
                .get(&at)
                .is_some_and(|it| it.blocks(at, |_| false));
            opened.contains(&at) || (floor.is_open(at) && !is_barred)
        };
        let flood = floor.tiles.reach(floor.entry, is_open);
        let is_beside = |at: TilePos| at.sides().into_iter().any(|it| flood.reaches(it));
        let mut needs: BTreeMap<TilePos, bool> = BTreeMap::new();
        let mut bridges = Vec::new();
        for (&at, &feature) in &floor.features {
            match feature {
                Feature::Key { door: lock }
                | Feature::Lever { gate: lock, .. }
                | Feature::Tablet { gate: lock, .. } => {
                    *needs.entry(lock).or_insert(true) &= is_beside(at);
                }
                Feature::Plate { gate } => *needs.entry(gate).or_insert(true) &= flood.reaches(at),
                Feature::Lumber if is_beside(at) => {
                    bridges.extend(at.square(7).filter(|&it| floor.tile(it) == Tile::Chasm))
                }
                _ => {}
            }
        }
        let before = opened.len();
        opened.extend(
            needs
                .into_iter()
                .filter(|it| it.1)
                .map(|it| it.0)
                .chain(bridges),
        );
        if opened.len() == before {
            return floor
                .tiles
                .positions()
                .filter(|&at| flood.reaches(at))
                .collect();
        }
    }
}

#[test]
fn a_thousand_generated_dungeons_and_both_handcrafted_ones_can_be_finished() {
    let (tuning, mut generated, mut templates) =
        (Tuning::default(), BTreeSet::new(), BTreeSet::new());
    for (seed, lair) in (0..).map(lair) {
        let floor = generate(seed, Place::Dungeon(lair), &tuning);
        let reached = solve(&floor);
        let is_beside = |at: &TilePos| at.sides().iter().any(|it| reached.contains(it));
        let all = |is_wanted: fn(&Feature) -> bool| {
            floor
                .features
                .iter()
                .filter(move |it| is_wanted(it.1))
                .map(|it| *it.0)
        };
        assert!(
            reached.contains(&floor.exit) && reached.contains(&floor.entry.offset(0, 1)),
            "{seed} {lair}"
        );
        for (is_wanted, least) in [
            ((|it| *it == Feature::Urn) as fn(&Feature) -> bool, 4),
            (|it| *it == Feature::Altar, 1),
            (|it| *it == Feature::Hearth, 1),
            (|it| matches!(it, Feature::Seam(_)), 4),
            (|it| *it == Feature::Pillar, 4),
        ] {
            assert!(
                all(is_wanted).count() >= least && all(is_wanted).all(|at| is_beside(&at)),
                "{seed} {lair}"
            );
        }
        // No lock can be walked round.
        for lock in all(|it| matches!(it, Feature::Door | Feature::Gate)) {
            let mut jammed = floor.clone();
            jammed.features.retain(|_, it| opens(*it) != Some(lock));
            assert!(
                !solve(&jammed).contains(&floor.exit),
                "{seed} {lair} {lock}"
            );
        }
        templates.extend(floor.rooms.iter().filter_map(|it| it.template));
        let roles: BTreeSet<_> = floor.rooms.iter().map(|it| it.role).collect();
        if !roles.contains(&Role::Handcrafted) {
            use Role::{Den, Empty, Lock, Platforming, Puzzle, Resource, Sacrificial};
            assert!(
                [Lock, Platforming, Puzzle, Sacrificial, Empty, Resource, Den]
                    .iter()
                    .all(|it| roles.contains(it))
            );
            assert!(
                generated.insert(floor.hash()),
                "{seed} {lair} is like another"
            );
        }
        if generated.len() == 1000 {
            break;
        }
    }
    let drawn = include_str!("../../src/frozen/generator_1/maps/dungeons/rooms.txt")
        .matches("\n= ")
        .count();
    assert_eq!(templates.len(), drawn + 2);
}

#[test]
fn every_glade_of_the_wilds_is_clear_and_can_be_walked_to() {
    for seed in (0..200).map(Seed) {
        let floor = generate(seed, Place::Wilds, &Tuning::default());
        let reached = solve(&floor);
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
        assert!(
            game.view().state.live().place.is_outside(),
            "{seed} {lair} needed the town"
        );
        next = next.after(turn.wait_ticks);
        assert!(
            next < Tick(3600 * 40),
            "{seed} {lair} is not finished: {:?} {:?}",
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
