//! What each context is at its site, and the creatures that travel.

use super::*;
use crate::systems::wilds::brambles::Brambles;
use crate::systems::wilds::creature::{Act, Role};
use crate::systems::wilds::settlement::{self, Settler, Stance};
use crate::systems::wilds::{meteor, raid};
use crate::values::context::Spoil;

/// The first sites of a new game, of which only this context's is left. The miner is at the gate.
fn site_of(context: Context) -> (Scene, u8) {
    let mut scene = arranged("place = 'wilds'", DANGERS, None);
    let is_its = |it: &(u8, Glade)| it.1.site().is_some_and(|site| site.context == context);
    let glade = scene.live().wilds.numbered().find(is_its).unwrap().0;
    scene.set(|live| {
        live.wilds.next_site = Some(NEVER);
        for (number, it) in (0..).zip(&mut live.wilds.glades) {
            match &mut it.occupant {
                Occupant::Site(site) if number == glade => site.ripens = Tick(900 * 60),
                other => *other = Occupant::Nothing,
            }
        }
        live.venture.meteors.retain(|&it, _| it == glade);
    });
    scene.leave().go_out().events();
    (scene, glade)
}

#[test]
fn a_monster_lies_at_its_nest_and_the_nest_goes_with_it() {
    let (mut scene, glade) = site_of(Context::Nest);
    let young = scene.creatures()[0].clone();
    assert_eq!((young.role, young.hp.round()), (Role::Young(glade), 80));
    assert!(scene.fork().visit(glade).seconds(6).health() < 100);
    scene
        .set(|live| live.wilds.creatures.present[0].hp = Hundredths(1))
        .beat(young.id);
    assert_eq!(
        (
            scene.glade(glade).occupant,
            scene.live().coins,
            scene.carried(Item::Spoil(Spoil::Chitin))
        ),
        (Occupant::Nothing, 120, 2)
    );
}

#[test]
fn a_throned_monster_calls_its_meteor_down_on_seeing_the_miner_and_only_then_can_that_be_mined() {
    let (mut scene, glade) = site_of(Context::Meteor);
    let (seat, iron) = (scene.creatures()[0].to, crate::values::ore::Ore::Iron);
    assert_eq!(scene.seconds(2).visit(glade).swing().carried(iron), 0);
    let falls = scene.live().venture.meteors[&glade];
    assert!(falls.since(scene.now()) <= meteor::WARNING_TICKS);
    let before = scene.wait_until(Tick(falls.0 - 1)).health();
    assert!(
        before - scene.wait(1).health() >= 30
            && scene.happened(meteor::Event::MeteorFell { glade })
    );
    assert_eq!(
        (
            scene.wounded(0).swing().carried(iron),
            scene.creatures()[0].to
        ),
        (1, seat)
    );
}

#[test]
fn brambles_spread_slow_the_miner_and_can_be_cut_until_they_grow_back() {
    let (mut scene, glade) = site_of(Context::Growth);
    let covered = |scene: &Scene| {
        let (brambles, terrain) = (Brambles::of(scene.view()), scene.terrain());
        Vec::from_iter(
            scene
                .glade(glade)
                .cairn
                .square(14)
                .filter(|&it| brambles.cover(&terrain, it)),
        )
    };
    let (early, late) = (covered(&scene), covered(scene.seconds(400)));
    assert!(late.len() > early.len() * 4 / 3 && early.iter().all(|it| late.contains(it)));

    let start = *late
        .iter()
        .find(|it| it.y > scene.glade(glade).cairn.y && late.contains(&it.offset(1, 0)))
        .unwrap();
    let walked = |scene: &mut Scene| {
        scene.put_at(start).walk(Direction::East, 10).position().x - start.centre().x
    };
    let (ripens, through_them) = (
        scene.glade(glade).site().unwrap().ripens,
        walked(&mut scene),
    );
    assert!(scene.swing().glade(glade).site().unwrap().ripens > ripens);
    assert_eq!((through_them, walked(&mut scene)), (320, 720));
    assert_eq!(walked(scene.seconds(300)), 320);
}

#[test]
fn a_camp_has_tents_and_people_who_heal_and_take_support_until_it_summons() {
    let (mut scene, glade) = site_of(Context::Camp);
    let [captain, cook] = [Settler::Captain, Settler::Cook].map(|it| it.tile(&scene.glade(glade)));
    let tent = scene.glade(glade).cairn.offset(0, -4);
    assert!(!scene.terrain().is_open(tent) && !scene.terrain().is_open(captain));
    assert_eq!(
        scene
            .wounded(40)
            .face(cook)
            .wilds_input(WildsInput::ShareMeal)
            .health(),
        100
    );
    assert_eq!(
        scene.attempt(WildsInput::MakeCamp),
        Err(Refusal::NoCampSite)
    );
    scene
        .give_coins(60)
        .face(captain)
        .wilds_input(WildsInput::SupportCamp);
    assert_eq!(
        settlement::stance(scene.live(), glade),
        Some(Stance::Supported)
    );
    scene.leave().seconds(700).go_out();
    assert!(scene.terrain().is_open(tent) && scene.glade(glade).dungeon().is_some());
    assert_eq!(scene.live().venture.stances[&glade], Stance::Supported);
}

#[test]
fn an_opposed_camp_will_not_talk_and_breaks_up_when_its_defenders_are_beaten() {
    let (mut scene, glade) = site_of(Context::Camp);
    let captain = Settler::Captain.tile(&scene.glade(glade));
    scene
        .give_coins(60)
        .face(captain)
        .wilds_input(WildsInput::OpposeCamp);
    assert!(scene.creatures().len() == 3 && scene.creatures().iter().all(Creature::is_awake));
    assert!(
        scene
            .fork()
            .visit(glade)
            .attempt(WildsInput::SupportCamp)
            .is_err()
            && settlement::in_reach(scene.view()).is_err()
    );
    while let Some(id) = scene.creatures().first().map(|it| it.id) {
        scene.beat(id);
    }
    assert!(
        scene.glade(glade).is_empty()
            && !settlement::is_pitched(&scene.terrain(), &scene.glade(glade))
    );
}

#[test]
fn a_dungeon_sends_a_wanderer_to_other_glades_who_attacks_on_the_way() {
    let mut scene = quiet(&format!("{DANGERS}wilds.sway.sway_culture = 99"));
    let wanderer = |scene: &Scene| {
        scene
            .creatures()
            .iter()
            .find(|it| it.role == Role::Wanderer(GLADE))
            .unwrap()
            .clone()
    };
    scene.raise(GLADE, Context::Camp).seconds(180).events();
    let visited = (0..150).filter_map(|_| {
        let at = wanderer(scene.seconds(1)).position(scene.now()).tile();
        assert!(scene.terrain().is_open(at));
        scene
            .live()
            .wilds
            .numbered()
            .find(|it| it.1.cairn.distance_squared(at) < 30)
            .map(|it| it.0)
    });
    assert!(std::collections::BTreeSet::from_iter(visited).len() >= 4);
    assert!(scene.events().len() < 45);
    let Act::Travelling { goal, .. } = wanderer(&scene).act else {
        panic!("it has stopped")
    };
    assert!(scene.stand(goal, Direction::North).seconds(45).health() < 100);
}

#[test]
fn raiders_march_from_their_dungeon_to_the_claim_and_the_time_for_that_is_added() {
    let mut scene = quiet(&format!("{DANGERS}wilds.sway.sway_culture = 99"));
    scene
        .raise(GLADE, Context::Nest)
        .claim(OTHER_GLADE)
        .leave()
        .seconds(4 * 180)
        .go_out()
        .seconds(15);
    let near = |scene: &Scene, glade| {
        let raiders = scene
            .creatures()
            .iter()
            .filter(|it| it.role == Role::Raider);
        raiders
            .filter(|it| {
                it.position(scene.now())
                    .tile()
                    .distance_squared(scene.glade(glade).cairn)
                    < 50
            })
            .count()
    };
    let began = events_of!(scene, Raid).into_iter().find_map(|it| match it {
        raid::Event::RaidBegan { ticks } => Some(ticks),
        _ => None,
    });
    assert_eq!((near(&scene, GLADE), near(&scene, OTHER_GLADE)), (4, 0));
    assert_eq!(
        near(scene.wait(began.unwrap() - 85 * SECOND), OTHER_GLADE),
        4
    );
}
