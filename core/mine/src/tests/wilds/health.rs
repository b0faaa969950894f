//! Health, camps, waking, rescue and tempering.

use super::*;
use crate::content::prop::Prop;
use crate::systems::travel::channel::Channel;
use crate::systems::wilds::health::{Camp, resurrection_point};
use crate::values::context::Spoil;

const HEARTH: TilePos = at(14, 2);
const SNARES: [TilePos; 2] = [at(5, 2), at(6, 2)];

fn trapped() -> Scene {
    let mut floor = hall(&SHRINE);
    floor.features.insert(HEARTH, Feature::Hearth);
    floor.features.extend(SNARES.map(|at| (at, Feature::Snare)));
    inside(Context::Nest, "", floor)
}

fn fall(scene: &mut Scene) -> &mut Scene {
    scene
        .wounded(99)
        .put_at(SNARES[0])
        .does(Input::Walk(Direction::South));
    assert!(scene.live().has_fallen());
    scene
}

#[test]
fn one_wound_shields_from_the_next_for_a_second() {
    for (ticks, left) in [(SECOND - 1, 88), (SECOND, 76)] {
        let mut nest = trapped();
        nest.stand(SNARES[0], Direction::East).wait(ticks);
        assert_eq!(nest.stand(SNARES[1], Direction::East).health(), left);
    }
}

#[test]
fn a_fallen_miner_can_only_wake_or_be_rescued_even_after_quitting() {
    let mut nest = trapped();
    for wilds_input in [WildsInput::WakeAtCamp, WildsInput::CallRescue] {
        assert_eq!(nest.attempt(wilds_input), Err(Refusal::NoChange));
    }
    fall(&mut nest).quit_and_resume();
    for input in [
        Input::Swing,
        Input::Return,
        Input::Wilds(WildsInput::MakeCamp),
    ] {
        assert_eq!(nest.send(input), Err(Refusal::Busy));
    }
    assert_eq!(nest.walk(Direction::South, 60).underfoot(), SNARES[0]);
    assert_eq!(nest.attempt(WildsInput::WakeAtCamp), Err(Refusal::NoCamp));
}

#[test]
fn rescue_is_to_town_at_full_health_with_the_backpack_for_no_more_than_the_miner_has() {
    for (coins, kept) in [(400, 250), (40, 0), (0, 0)] {
        let mut nest = trapped();
        fall(nest.give_coins(coins).give(Item::STAKE, 2)).wilds_input(WildsInput::CallRescue);
        assert_eq!((nest.live().place, nest.live().coins), (Place::Base, kept));
        assert_eq!((nest.health(), nest.carried(Item::STAKE)), (100, 2));
    }
}

#[test]
fn a_camp_in_a_dungeon_needs_a_hearth_heals_and_is_woken_at_with_half_health() {
    let mut nest = trapped();
    assert_eq!(nest.attempt(WildsInput::MakeCamp), Err(Refusal::NoCampSite));
    nest.wounded(70)
        .face(HEARTH)
        .wilds_input(WildsInput::MakeCamp);
    assert_eq!(
        [nest.wait(3 * SECOND - 1).health(), nest.wait(1).health()],
        [30, 100]
    );

    fall(nest.give_coins(500).give(Item::STAKE, 2)).wilds_input(WildsInput::WakeAtCamp);
    assert!(HEARTH.sides().contains(&nest.underfoot()));
    assert_eq!(
        (nest.health(), nest.live().coins, nest.carried(Item::STAKE)),
        (50, 500, 2)
    );
}

#[test]
fn a_camp_in_the_wilds_is_woken_at_from_a_dungeon() {
    let mut nest = trapped();
    let fire = nest.leave().glade(OTHER_GLADE).cairn.offset(0, 3);
    nest.face(fire).wilds_input(WildsInput::MakeCamp).seconds(3);
    fall(nest.enter(GLADE)).wilds_input(WildsInput::WakeAtCamp);
    assert_eq!(nest.live().place, Place::Wilds);
    assert!(fire.sides().contains(&nest.underfoot()));
}

#[test]
fn no_camp_is_made_while_something_is_after_the_miner() {
    let mut nest = nest(&[(at(9, 6), Feature::Hearth), (THRONE, Feature::Throne)]);
    nest.face(at(9, 6)).seconds(1);
    assert_eq!(nest.attempt(WildsInput::MakeCamp), Err(Refusal::Hunted));
}

#[test]
fn a_camp_in_a_summoning_circle_is_void() {
    let mut wilds = quiet("");
    let fire = wilds
        .plant(GLADE, Context::Camp, 10)
        .glade(GLADE)
        .cairn
        .offset(0, 2);
    wilds
        .face(fire)
        .wilds_input(WildsInput::MakeCamp)
        .seconds(9);
    assert_eq!(
        resurrection_point(wilds.live()),
        Some(Camp {
            place: Place::Wilds,
            fire
        })
    );
    assert_eq!(
        wilds.seconds(1).attempt(WildsInput::MakeCamp),
        Err(Refusal::NoCampSite)
    );
    assert_eq!(
        wilds
            .wounded(50)
            .seconds(15)
            .attempt(WildsInput::WakeAtCamp),
        Err(Refusal::NoCamp)
    );
}

#[test]
fn a_camp_in_a_dungeon_that_is_gone_is_void() {
    let mut nest = trapped();
    nest.face(HEARTH)
        .wilds_input(WildsInput::MakeCamp)
        .seconds(3)
        .appease()
        .leave();
    assert_eq!(resurrection_point(nest.live()).unwrap().fire, HEARTH);
    assert_eq!(
        resurrection_point(nest.wilds_input(WildsInput::Demolish).live()),
        None
    );
}

#[test]
fn town_heals_by_the_gate_or_by_the_channel() {
    assert_eq!(quiet("").wounded(70).leave().health(), 100);
    assert_eq!(trapped().wounded(70).leave().health(), 30);
    assert_eq!(trapped().wounded(70).go_home().health(), 100);
}

#[test]
fn damage_cancels_the_channel() {
    let mut nest = nest(&[(at(5, 2), Feature::Spikes { phase: 0 })]);
    nest.put_at(at(5, 2)).does(Input::Return).wait(104);
    assert!(nest.live().channel.is_open());
    assert!(matches!(
        nest.wait(1).live().channel,
        Channel::Cooling { .. }
    ));
    assert_eq!(nest.seconds(5).live().place, Place::Dungeon(NEST));
}

#[test]
fn the_workshop_tempers_with_spoils_three_times() {
    let mut town = quiet("");
    let temper = WildsInput::Temper(Spoil::Heartwood);
    assert_eq!(town.leave().attempt(temper), Err(Refusal::OutOfReach));
    for (spoils, health) in [(6, 115), (12, 130), (20, 145)] {
        town.go_to(Prop::Workshop)
            .give(Item::Spoil(Spoil::Heartwood), spoils - 1);
        assert_eq!(town.attempt(temper), Err(Refusal::CannotAfford));
        assert_eq!(
            town.give(Item::Spoil(Spoil::Heartwood), 1)
                .wilds_input(temper)
                .health(),
            health
        );
    }
    assert_eq!(town.attempt(temper), Err(Refusal::NoSuchOffer));
}

#[test]
fn chitin_softens_wounds_starshard_hardens_blows_and_ember_hides_the_miner() {
    let tempered = |spoil| {
        let mut nest = trapped();
        nest.set(|live| _ = live.wilds.vigour.tempers.insert(spoil, 2));
        let health = nest.stand(SNARES[0], Direction::South).health();
        let is_seen = nest.face(at(9, 4)).wait(61).monster().is_awake();
        (
            health,
            is_seen,
            nest.face(THRONE).swing().monster().hp.round(),
        )
    };
    assert_eq!(
        [Spoil::Chitin, Spoil::Starshard, Spoil::Ember].map(tempered),
        [(92, true, 190), (88, true, 187), (88, false, 190)]
    );
}

#[test]
fn no_camp_is_made_within_a_living_dungeons_claim() {
    let mut scene = quiet("wilds.combat.notice_tiles = 1");
    let door = scene.raise(0, Context::Nest).glade(0).cairn;
    let refusal = scene
        .stand(door.offset(0, 6), Direction::North)
        .attempt(WildsInput::MakeCamp);
    assert_eq!(refusal, Err(Refusal::Contested));
    let gate = scene.terrain().floor.entry;
    scene
        .stand(gate.offset(0, 1), Direction::South)
        .wilds_input(WildsInput::MakeCamp);
}
