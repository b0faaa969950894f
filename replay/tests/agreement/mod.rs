//! The central promise: however a floor is arrived at, it is the same floor.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use sunstone_engine::{Bot, Seed, State, Tick, View};
use sunstone_mine::bots::{Chaos, Progress};
use sunstone_mine::generator::generate;
use sunstone_mine::systems::floor::fixtures;
use sunstone_mine::systems::floor::terrain::Terrain;
use sunstone_mine::systems::miner::pickaxe;
use sunstone_mine::systems::wilds::{passage, rot};
use sunstone_mine::systems::{Event, Mine, travel};
use sunstone_mine::values::geometry::TilePos;
use sunstone_mine::values::place::{Depth, Place};
use sunstone_store::{Archive, Replay, Session};

/// A floor's rows, and where its nodes stand.
type Look = (Vec<String>, BTreeSet<TilePos>);

fn look(terrain: &Terrain<'_>) -> Look {
    (terrain.rows(), terrain.nodes().map(|(at, _)| at).collect())
}

fn floors_in_memory(view: View<'_, Mine>) -> BTreeMap<Place, Look> {
    let places = view.state.masks().iter().map(|(&place, _)| place);
    places
        .map(|place| (place, look(&Terrain::at(view, place))))
        .collect()
}

/// Each floor generated afresh from the seed, under the state's delta mask.
fn from_seed_and_masks(state: &State<Mine>) -> BTreeMap<Place, Look> {
    let rebuilt = state.masks().iter().map(|(place, mask)| {
        let floor = Arc::new(generate(state.seed(), *place, state.tuning()));
        assert_eq!(floor.hash(), mask.origin.pristine_hash);
        (
            *place,
            look(&Terrain {
                floor,
                mask: Some(mask),
            }),
        )
    });
    rebuilt.collect()
}

fn redraw(floor: Option<&mut Look>, at: TilePos, symbol: &str) {
    floor.unwrap().0[at.y as usize].replace_range(at.x as usize..=at.x as usize, symbol);
}

/// The floors as the events tell of them, using neither masks nor `apply`.
fn from_events(replay: &Replay<'_, Mine>, tick: Tick) -> BTreeMap<Place, Look> {
    let (start, mut here) = (replay.genesis_state(), Place::Base);
    let pristine = |place| {
        look(&Terrain {
            floor: Arc::new(generate(start.seed(), place, start.tuning())),
            mask: None,
        })
    };
    let mut floors = BTreeMap::new();
    let steps = replay
        .steps()
        .map(|entry| entry.unwrap().step)
        .take_while(|step| step.tick <= tick);
    for event in steps.flat_map(|step| step.events) {
        match event {
            Event::Travel(travel::Event::FloorGenerated { depth, .. }) => {
                _ = floors.insert(Place::Floor(depth), pristine(Place::Floor(depth)))
            }
            Event::Passage(passage::Event::PlaceGenerated { place, .. }) => {
                _ = floors.insert(place, pristine(place))
            }
            Event::Travel(travel::Event::FloorEntered { depth, .. }) => here = Place::Floor(depth),
            Event::Passage(passage::Event::PlaceEntered { place, .. }) => here = place,
            Event::Travel(travel::Event::FloorPurged { depth, .. }) => {
                _ = floors.remove(&Place::Floor(depth))
            }
            Event::Rot(rot::Event::DungeonCrumbled { dungeon, .. }) => {
                _ = floors.remove(&Place::Dungeon(dungeon))
            }
            Event::Rot(rot::Event::DungeonRestocked { dungeon, tiles }) => {
                let (place, seams) = (Place::Dungeon(dungeon), pristine(Place::Dungeon(dungeon)).1);
                floors
                    .get_mut(&place)
                    .unwrap()
                    .1
                    .extend(tiles.into_iter().filter(|at| seams.contains(at)));
            }
            Event::Pickaxe(pickaxe::Event::NodeMined { at }) => {
                _ = floors.get_mut(&here).unwrap().1.remove(&at)
            }
            Event::Travel(travel::Event::NodesRegrown { depth, nodes }) => floors
                .get_mut(&Place::Floor(depth))
                .unwrap()
                .1
                .extend(nodes),
            Event::Pickaxe(pickaxe::Event::WallDug { at }) => {
                redraw(floors.get_mut(&here), at, ".")
            }
            Event::Fixtures(fixtures::Event::PlankLaid { at }) => {
                redraw(floors.get_mut(&here), at, "=")
            }
            _ => {}
        }
    }
    floors
}

/// Plays until `stop`, and sends nothing in that tick, so that the state is the tick's last.
fn play(session: &mut Session<Mine>, bot: &mut dyn Bot<Mine>, stop: Tick) {
    let mut next = session.now().after(1u32);
    while next < stop {
        session.advance_to(next).unwrap();
        let turn = bot.turn(session.view());
        turn.input
            .into_iter()
            .for_each(|input| _ = session.send(input).unwrap());
        next = next.after(turn.wait_ticks);
    }
    session.advance_to(stop).unwrap();
}

proptest! {
    #![proptest_config(Config {
        cases: crate::trials(4, 32),
        max_shrink_iters: 8,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    })]

    #[test]
    fn every_way_to_a_floor_agrees(
        seed: u64,
        is_chaos: bool,
        mut stops in prop::collection::btree_set(0..216_000u64, 5),
    ) {
        stops.insert(216_000);
        let folder = tempfile::tempdir().unwrap();
        let mut bot: Box<dyn Bot<Mine>> =
            if is_chaos { Box::new(Chaos::default()) } else { Box::new(Progress::default()) };

        let mut lived = Vec::new();
        for stop in stops.into_iter().map(Tick) {
            let mut session = Session::open_or_create(&folder, Seed(seed), Default::default()).unwrap();
            play(&mut session, bot.as_mut(), stop);
            let (live, floors) = (session.view().state.clone(), floors_in_memory(session.view()));

            let closed = session.into_archive().unwrap();
            let replay = closed.replay::<Mine>().unwrap();
            let (last, still_to_fold) = replay.resume_by(stop);
            prop_assert_eq!(still_to_fold.count(), 0);
            prop_assert!(last == live, "the last state at {:?}", stop);
            let in_sled = replay.plan_migration().unwrap();
            prop_assert_eq!(in_sled.stored_agrees, Some(true));
            prop_assert!(in_sled.before == live, "sled at {:?}", stop);
            lived.push((stop, live, floors));
        }

        // By now the early floors have been purged, and are rebuilt as they were.
        let archive = Archive::open(&folder).unwrap();
        let replay = archive.replay::<Mine>().unwrap();
        let mut used_a_snapshot = false;
        for (tick, live, floors) in &lived {
            let mut from_start = replay.genesis_state().clone();
            for entry in replay.steps().map(Result::unwrap).take_while(|e| e.step.tick <= *tick) {
                from_start.fold(&entry.step).unwrap();
            }
            let from_snapshot = replay.moment(*tick).unwrap().state;
            let before = replay.resume_by(Tick(tick.0.saturating_sub(180))).0;
            used_a_snapshot |= before != *replay.genesis_state();

            prop_assert!(from_start == *live, "the fold from the start at {:?}", tick);
            prop_assert!(from_snapshot == *live, "the fold from a snapshot at {:?}", tick);
            prop_assert!(from_seed_and_masks(&from_snapshot) == *floors, "seed plus masks at {:?}", tick);
            prop_assert!(from_events(&replay, *tick) == *floors, "the events at {:?}", tick);
        }
        prop_assert!(used_a_snapshot);
        prop_assert!(lived.iter().any(|(_, live, _)| live.masks().get(&Place::Floor(Depth::FIRST)).is_none()));
    }
}
