//! Keys, plates, levers, traps, moving floors, planks, urns and seams.

use super::*;
use crate::content::floor::Tile;
use crate::systems::wilds::device::Event as DeviceEvent;
use crate::systems::wilds::peril::{self, Thrust};
use crate::tests::scene::node;
use crate::values::context::Spoil;
use crate::values::item::Supply;
use crate::values::ore::Ore;

const BARRIER: TilePos = at(12, 4);

#[test]
fn a_door_opens_to_its_own_key_and_stays_open() {
    let (key, other_key) = (at(5, 5), at(8, 5));
    let mut nest = nest(&[
        (BARRIER, Feature::Door),
        (key, Feature::Key { door: BARRIER }),
        (other_key, Feature::Key { door: at(15, 4) }),
    ]);
    nest.face(other_key).wilds_input(WildsInput::Handle);
    assert_eq!(
        nest.face(BARRIER).attempt(WildsInput::Handle),
        Err(Refusal::Locked)
    );
    assert_eq!(nest.walk(Direction::North, 60).underfoot(), at(12, 5));

    nest.face(key).wilds_input(WildsInput::Handle);
    assert_eq!(nest.attempt(WildsInput::Handle), Err(Refusal::OutOfReach));
    nest.face(BARRIER)
        .wilds_input(WildsInput::Handle)
        .go_home()
        .quit_and_resume()
        .go_out()
        .enter(GLADE);
    assert_eq!(
        nest.face(BARRIER).walk(Direction::North, 120).underfoot(),
        at(12, 1)
    );
}

#[test]
fn a_gate_opens_in_mid_stride_once_every_plate_has_been_walked_over() {
    let plates = [at(5, 4), at(10, 4)];
    let plate = Feature::Plate { gate: BARRIER };
    let mut nest = nest(&[
        (BARRIER, Feature::Gate),
        (plates[0], plate),
        (plates[1], plate),
    ]);
    assert_eq!(
        nest.put_at(at(3, 4)).walk(Direction::East, 300).underfoot(),
        at(16, 4)
    );
    assert_eq!(
        events_of!(nest, Device),
        [
            DeviceEvent::PlatePressed { at: plates[0] },
            DeviceEvent::PlatePressed { at: plates[1] },
            DeviceEvent::GateOpened { at: BARRIER },
        ]
    );
}

#[test]
fn levers_spring_back_unless_they_are_pulled_in_turn() {
    let levers = [at(5, 8), at(9, 8), at(13, 8)];
    let mut floor = hall(&[(BARRIER, Feature::Gate)]);
    for (turn, at) in (0..).zip(levers) {
        floor.features.insert(
            at,
            Feature::Lever {
                gate: BARRIER,
                sigil: turn,
                turn,
            },
        );
    }
    let mut nest = inside(Context::Nest, "", floor);
    nest.face(levers[0])
        .wilds_input(WildsInput::Handle)
        .face(levers[2])
        .wilds_input(WildsInput::Handle);
    assert!(nest.happened(DeviceEvent::LeversReset {
        levers: vec![levers[0], levers[2]]
    }));
    let is_open = levers.map(|it| {
        nest.face(it)
            .wilds_input(WildsInput::Handle)
            .terrain()
            .is_open(BARRIER)
    });
    assert_eq!(is_open, [false, false, true]);
}

#[test]
fn spikes_warn_and_then_hurt_once_a_round() {
    let mut nest = nest(&[(at(5, 2), Feature::Spikes { phase: 0 })]);
    nest.stand(at(5, 2), Direction::South);
    let seen = [74, 75, 104, 105, 254, 255].map(|tick| {
        nest.wait_until(Tick(tick));
        (
            peril::spikes(nest.view().state, nest.now(), 0),
            nest.health(),
        )
    });
    use Thrust::{Down, Up, Warning};
    assert_eq!(
        seen,
        [
            (Down, 100),
            (Warning, 100),
            (Warning, 100),
            (Up, 88),
            (Warning, 88),
            (Up, 76)
        ]
    );
}

#[test]
fn spikes_can_be_crossed_unhurt_while_they_are_down() {
    for (wait, left) in [(0, 100), (90, 88)] {
        let mut nest = nest(&[(at(5, 2), Feature::Spikes { phase: 0 })]);
        assert_eq!(nest.wait(wait).walk(Direction::East, 70).health(), left);
    }
}

#[test]
fn a_snare_springs_once() {
    let mut nest = nest(&[(at(5, 2), Feature::Snare)]);
    nest.walk(Direction::East, 120).walk(Direction::West, 120);
    assert_eq!(nest.health(), 88);
    assert_eq!(
        events_of!(nest, Device),
        [DeviceEvent::SnareSprung { at: at(5, 2) }]
    );
}

#[test]
fn traps_lie_still_once_the_monster_has_fallen() {
    let spikes = (at(6, 2), Feature::Spikes { phase: 0 });
    let mut nest = nest(&[SHRINE[0], SHRINE[1], (at(5, 2), Feature::Snare), spikes]);
    nest.appease().stand(at(5, 2), Direction::East);
    assert_eq!(
        nest.stand(spikes.0, Direction::East).seconds(5).health(),
        100
    );
}

fn belt() -> Floor {
    hall(&[5, 6, 7, 8].map(|x| (at(x, 4), Feature::Belt(Direction::East))))
}

#[test]
fn a_moving_floor_carries_a_miner_to_its_end_and_onto_what_is_there() {
    let mut floor = belt();
    floor.features.insert(at(9, 4), Feature::Snare);
    let mut nest = inside(Context::Nest, "", floor);
    nest.stand(at(5, 4), Direction::East);
    assert_eq!(
        [Input::Swing, Input::Return].map(|it| nest.send(it)),
        [Err(Refusal::Unsteady); 2]
    );
    assert_eq!((nest.seconds(5).underfoot(), nest.health()), (at(9, 4), 88));
    assert!(!nest.live().body.leg.is_moving());
}

#[test]
fn a_moving_floor_can_be_walked_against_and_tips_nobody_into_a_chasm() {
    let mut floor = belt();
    floor.tiles.set(at(9, 4), Tile::Chasm);
    let mut nest = inside(Context::Nest, "", floor);
    assert_eq!(
        nest.stand(at(5, 4), Direction::East).seconds(5).underfoot(),
        at(8, 4)
    );
    assert_eq!(nest.walk(Direction::West, 300).underfoot(), at(2, 4));
}

#[test]
fn lumber_never_runs_out_is_laid_before_the_miners_own_and_cannot_be_carried_off() {
    let mut floor = hall(&[(at(4, 4), Feature::Lumber)]);
    (6..12).for_each(|x| floor.tiles.set(at(x, 5), Tile::Chasm));
    let mut nest = inside(Context::Nest, "", floor);
    let lay = |nest: &mut Scene, x: i32| {
        nest.stand(at(x - 1, 5), Direction::East)
            .send(Input::LayPlank)
    };
    assert_eq!(lay(&mut nest, 6), Err(Refusal::NotCarried));
    nest.face(at(4, 4)).wilds_input(WildsInput::Handle);
    assert_eq!(nest.attempt(WildsInput::Handle), Err(Refusal::ArmsFull));
    assert!(nest.live().backpack.is_empty());

    nest.give(Supply::Plank, 1);
    let own = [6, 7, 8, 9, 10].map(|x| lay(&mut nest, x).map(|()| nest.carried(Supply::Plank)));
    assert_eq!(own, [1, 1, 1, 1, 0].map(Ok));
    assert_eq!(
        lay(nest.face(at(4, 4)).wilds_input(WildsInput::Handle), 11),
        Ok(())
    );
    assert_eq!(
        nest.put_at(at(5, 5)).walk(Direction::East, 300).underfoot(),
        at(16, 5)
    );
}

#[test]
fn an_urn_holds_one_offering_which_is_given_before_a_votive() {
    let mut nest = nest(&[SHRINE[0], SHRINE[1], (at(14, 2), Feature::Urn)]);
    nest.give(Item::VOTIVE, 1)
        .face(at(14, 2))
        .wilds_input(WildsInput::Handle);
    for wilds_input in [WildsInput::Handle, WildsInput::Offer(Plea::Appease)] {
        assert_eq!(nest.attempt(wilds_input), Err(Refusal::OutOfReach));
    }
    nest.face(ALTAR);
    let votives = [(); 2].map(|()| {
        nest.wilds_input(WildsInput::Offer(Plea::Appease))
            .carried(Item::VOTIVE)
    });
    assert_eq!(votives, [1, 0]);
}

#[test]
fn a_seam_gives_its_spoil_and_no_ore() {
    let mut floor = hall(&[(at(3, 3), Feature::Seam(Spoil::Chitin))]);
    floor.nodes.insert(at(3, 3), node(Ore::Stone, 10, 1, 4));
    let mut nest = inside(Context::Nest, "", floor);
    let carried: Vec<_> = nest.swing().live().backpack.iter().collect();
    assert_eq!(carried, [(Item::Spoil(Spoil::Chitin), 4)]);
}
