//! The Dermin's invasion of a mine floor.

use super::*;
use crate::content::prop::Prop;
use crate::systems::flags::Invasion;
use crate::systems::town::guild;
use crate::systems::travel::hazard::Hazard;
use crate::tests::scene::depth;

/// A dungeon tries to invade with each point of culture.
const EAGER: &str =
    "[wilds.sway]\ninvasion_culture = 1\nseed_culture = 10000\n[hazards]\npercent_per_floor = 0";
const POINT: u32 = 180;

/// In town, with elevators down to L50, as a dungeon rises.
fn overshadowed(context: Context) -> Scene {
    let drawn = Some((Place::Dungeon(NEST), hall(&SHRINE)));
    let mut scene = arranged("place = 'wilds'\nelevators = [30, 40, 50]", EAGER, drawn);
    scene.hush().leave().raise(GLADE, context);
    scene
}

/// As if every floor from L32 down to L50 had had a hazard, but for these and the milestones.
fn spare(scene: &mut Scene, floors: &[u32]) {
    let cleared = (32..50).filter(|it| *it != 40 && !floors.contains(it));
    scene.set_flags(|flags| flags.clearances.extend(cleared.map(depth)));
}

fn invaded() -> Scene {
    let mut town = overshadowed(Context::Nest);
    spare(&mut town, &[35]);
    assert_eq!(
        town.seconds(POINT).flags().invasion,
        Some(Invasion {
            depth: depth(35),
            dungeon: NEST
        })
    );
    town
}

/// What comes of taking the elevator from town to L30, L40 and L50.
fn rides(town: &Scene) -> [Result<(), Refusal>; 3] {
    [30, 40, 50].map(|floor| {
        let entrance = town.terrain().floor.exit;
        town.fork()
            .put_at(entrance)
            .send(Input::Travel(Place::Floor(depth(floor))))
    })
}

#[test]
fn an_invaded_floor_blocks_the_shaft_into_it_and_every_elevator_below_it() {
    let (mut mine, closed) = (invaded(), Err(Refusal::Hazard(depth(35))));
    assert_eq!(rides(mine.quit_and_resume()), [Ok(()), closed, closed]);
    mine.put_at(mine.terrain().floor.exit)
        .does(Input::Travel(Place::Floor(depth(30))));
    assert_eq!(
        mine.go_to(Prop::Elevator)
            .send(Input::Travel(Place::Floor(depth(40)))),
        closed
    );
    let shaft = mine.travel_to(34).terrain().floor.exit;
    assert_eq!(mine.put_at(shaft).send(Input::Descend), closed);
}

#[test]
fn a_contract_lifts_it_and_leaves_the_dungeon_standing() {
    let mut town = invaded();
    let cost = guild::contract(depth(35), Hazard::Dermin, 0, town.tuning()).unwrap();
    town.go_to(Hazard::Dermin.contact())
        .give_cost(&cost)
        .does(Input::Hire(0));
    assert_eq!((town.flags().invasion, rides(&town)), (None, [Ok(()); 3]));
    assert!(town.glade(GLADE).thriving().is_some());
    assert_eq!(
        town.go_out().enter(GLADE).appease().flags().open_hazard(),
        None
    );
}

#[test]
fn clearing_the_dungeon_lifts_it_by_force_or_by_offerings() {
    for is_by_force in [true, false] {
        let mut scene = invaded();
        scene.go_out().enter(GLADE);
        if is_by_force {
            scene.beat(scene.monster().id);
        } else {
            scene.appease();
        }
        assert_eq!(
            (scene.go_home().flags().invasion, rides(&scene)),
            (None, [Ok(()); 3])
        );
    }
}

#[test]
fn it_is_announced_and_waits_for_the_expedition_to_end() {
    let mut mine = overshadowed(Context::Nest);
    spare(&mut mine, &[35]);
    mine.travel_to(1).seconds(3 * POINT);
    assert!(mine.happened(wilds::sway::Event::InvasionGathered { dungeon: NEST }));
    assert_eq!(mine.flags().open_hazard(), None);
    assert_eq!(
        mine.go_home().flags().open_hazard(),
        Some((depth(35), Hazard::Dermin))
    );
}

#[test]
fn there_is_one_at_a_time_and_a_calm_between_them() {
    let mut town = overshadowed(Context::Nest);
    spare(&mut town, &[35, 45]);
    let first = town.seconds(POINT).flags().invasion.unwrap().depth;
    assert_eq!(town.fork().seconds(6000).flags().hazards.len(), 1);

    let cost = guild::contract(first, Hazard::Dermin, 0, town.tuning()).unwrap();
    town.go_to(Hazard::Dermin.contact())
        .give_cost(&cost)
        .does(Input::Hire(0));
    assert_eq!(town.seconds(5399).flags().invasion, None);
    assert_eq!(
        town.seconds(1).flags().invasion.unwrap().depth,
        depth(80 - first.get())
    );
}

#[test]
fn no_milestone_no_floor_down_to_l31_and_none_that_had_a_hazard_is_invaded() {
    let mut town = overshadowed(Context::Nest);
    spare(&mut town, &[35]);
    town.set_flags(|flags| _ = flags.hazards.insert(depth(35), Hazard::Gas));
    assert_eq!(town.seconds(3 * POINT).flags().invasion, None);

    for (deepest, floor) in [(31, None), (32, Some(32))] {
        let mut wilds = arranged(&format!("place = 'wilds'\ndepth = {deepest}"), EAGER, None);
        wilds.hush().raise(GLADE, Context::Nest).seconds(POINT);
        assert_eq!(wilds.flags().invasion.map(|it| it.depth.get()), floor);
    }
}

#[test]
fn only_the_dermin_invade() {
    for context in [Context::Meteor, Context::Growth, Context::Camp] {
        assert_eq!(
            overshadowed(context).seconds(2 * POINT).flags().invasion,
            None
        );
    }
}
