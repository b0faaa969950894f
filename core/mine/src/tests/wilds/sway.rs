//! A dungeon that is left alone: culture, roamers, the weather, new sites, and raids on claims.

use super::*;
use crate::content::prop::Prop;
use crate::systems::wilds::creature::Role;
use crate::systems::wilds::raid::Event as RaidEvent;
use crate::systems::wilds::sway::claim_radius;
use crate::values::item::Supply;

/// How long a point of culture takes.
const POINT: u32 = 180;

fn homes(scene: &Scene, role: Role) -> Vec<TilePos> {
    let of_role = scene.creatures().iter().filter(|it| it.role == role);
    let mut homes: Vec<_> = of_role.map(|it| it.home).collect();
    homes.sort();
    homes
}

/// In town, with a raid just announced on the other glade.
fn threatened() -> Scene {
    let mut scene = nest(&SHRINE);
    scene.leave().claim(OTHER_GLADE).leave().seconds(4 * POINT);
    assert_eq!(
        events_of!(scene, Raid),
        [RaidEvent::RaidAnnounced {
            glade: OTHER_GLADE,
            from: NEST,
            raiders: 4,
            warning_ticks: 15 * SECOND
        }]
    );
    scene
}

#[test]
fn culture_widens_the_claim_and_sends_more_to_roam() {
    let mut wilds = quiet("");
    wilds.raise(GLADE, Context::Meteor);
    let seen = [0, 3, 1].map(|points| {
        let dungeon = wilds
            .seconds(points * POINT)
            .glade(GLADE)
            .dungeon()
            .unwrap();
        (
            dungeon.culture,
            claim_radius(&dungeon).0,
            homes(&wilds, Role::Roamer(GLADE)).len(),
        )
    });
    assert_eq!(seen, [(0, 700, 1), (3, 775, 1), (4, 800, 2)]);
}

#[test]
fn a_beaten_roamer_is_replaced_at_its_own_post() {
    let mut wilds = quiet("");
    let posts = homes(
        wilds.raise(GLADE, Context::Meteor).seconds(4 * POINT),
        Role::Roamer(GLADE),
    );
    wilds.beat(wilds.creatures()[0].id);
    wilds.face(wilds.terrain().floor.entry);
    assert_eq!(homes(&wilds, Role::Roamer(GLADE)).len(), 1);
    assert_eq!(homes(wilds.seconds(POINT), Role::Roamer(GLADE)), posts);
}

#[test]
fn the_weather_is_that_of_the_living_dungeon_with_the_most_culture() {
    let mut nest = nest(&SHRINE);
    let weather = |scene: &Scene| scene.live().wilds.sway.weather;
    assert_eq!(
        weather(nest.seconds(POINT).raise(OTHER_GLADE, Context::Camp)),
        None
    );
    assert_eq!(weather(nest.seconds(POINT)), Some(Context::Nest));
    assert_eq!(weather(nest.seconds(POINT)), Some(Context::Nest));
    assert_eq!(weather(nest.appease()), Some(Context::Camp));
}

#[test]
fn at_eight_points_it_seeds_a_site_of_its_kind_in_a_glade_with_no_claim() {
    let mut wilds = quiet("");
    (1..OTHER_GLADE).for_each(|glade| _ = wilds.claim(glade));
    wilds
        .leave()
        .raise(GLADE, Context::Nest)
        .wait(8 * POINT * SECOND - 1)
        .events();
    let ripens = wilds.wait(1).now().after(1530 * SECOND);
    assert_eq!(
        events_of!(wilds, Site),
        [wilds::site::Event::SiteAppeared {
            glade: OTHER_GLADE,
            context: Context::Nest,
            ripens,
            by: Some(NEST)
        }]
    );
}

#[test]
fn a_stake_is_crafted_and_claims_only_a_glade_that_nothing_holds() {
    let mut wilds = quiet("");
    wilds
        .plant(1, Context::Meteor, 1000)
        .raise(2, Context::Camp);
    assert_eq!(
        wilds.visit(GLADE).attempt(WildsInput::Stake),
        Err(Refusal::NotCarried)
    );
    wilds.leave().give(Supply::Plank, 6).go_to(Prop::Workshop);
    wilds
        .does(Input::Craft {
            item: Item::STAKE,
            count: 2,
        })
        .go_out();
    assert_eq!(
        [1, 2, GLADE, GLADE].map(|glade| wilds.visit(glade).attempt(WildsInput::Stake)),
        [
            Err(Refusal::Contested),
            Err(Refusal::Contested),
            Ok(()),
            Err(Refusal::NoChange)
        ]
    );
    assert_eq!(wilds.carried(Item::STAKE), 1);
}

#[test]
fn upkeep_adds_up_and_a_lapsed_claim_can_be_paid_again_until_a_site_takes_it() {
    let mut wilds = quiet("");
    assert_eq!(
        wilds.claim(GLADE).attempt(WildsInput::PayUpkeep),
        Err(Refusal::CannotAfford)
    );
    wilds
        .give_coins(300)
        .wilds_input(WildsInput::PayUpkeep)
        .wait(7200 * SECOND - 1);
    assert!(wilds.glade(GLADE).is_claimed());
    assert!(!wilds.wait(1).glade(GLADE).is_claimed());
    assert!(
        wilds
            .wilds_input(WildsInput::PayUpkeep)
            .glade(GLADE)
            .is_claimed()
    );
    wilds.seconds(3600).plant(GLADE, Context::Camp, 1000);
    assert_eq!(
        wilds.attempt(WildsInput::PayUpkeep),
        Err(Refusal::Contested)
    );
    assert_eq!(wilds.live().coins, 100);
}

#[test]
fn a_raid_waits_for_the_miner_to_come_out_and_then_gives_warning() {
    let mut scene = threatened();
    scene
        .travel_to(1)
        .seconds(5 * POINT)
        .go_home()
        .go_out()
        .wait(15 * SECOND - 1);
    assert_eq!(events_of!(scene, Raid), []);
    assert_eq!(
        events_of!(scene.wait(1), Raid),
        [RaidEvent::RaidBegan { ticks: 90 * SECOND }]
    );
    assert_eq!(homes(&scene, Role::Raider).len(), 4);
}

#[test]
fn a_lost_raid_costs_the_claims_upkeep_and_nothing_else() {
    let mut scene = threatened();
    scene
        .give_coins(77)
        .give(Item::VOTIVE, 1)
        .go_out()
        .seconds(15 + 90);
    assert!(scene.happened(RaidEvent::RaidLost));
    assert_eq!(scene.glade(OTHER_GLADE).claim.unwrap().lapses, None);
    assert_eq!(
        (
            scene.live().coins,
            scene.carried(Item::VOTIVE),
            scene.health()
        ),
        (77, 1, 100)
    );
    assert_eq!(homes(&scene, Role::Raider), []);
}

#[test]
fn a_raid_that_is_kept_waiting_ends_when_its_claim_lapses() {
    let mut scene = threatened();
    let lapses = scene.glade(OTHER_GLADE).claim.unwrap().lapses.unwrap();
    let left = lapses.since(scene.view().now);
    assert!(scene.wait(left - 1).live().wilds.raid.is_some());
    assert_eq!(events_of!(scene.wait(1), Raid), [RaidEvent::RaidLost]);
    assert!(!scene.glade(OTHER_GLADE).is_claimed());
    assert_eq!(events_of!(scene.go_out().seconds(20), Raid), []);
}

#[test]
fn beating_every_raider_keeps_the_claim_and_the_beaten_do_not_come_back() {
    let mut scene = threatened();
    scene.go_out().seconds(15);
    for left in (1..=4).rev() {
        assert_eq!(homes(scene.leave().go_out(), Role::Raider).len(), left);
        scene.beat(
            scene
                .creatures()
                .iter()
                .find(|it| it.role == Role::Raider)
                .unwrap()
                .id,
        );
    }
    assert!(scene.happened(RaidEvent::RaidRepelled));
    assert!(scene.seconds(90).glade(OTHER_GLADE).is_claimed());
}

#[test]
fn a_raid_is_called_off_when_its_monster_falls() {
    let mut scene = threatened();
    scene.go_out().enter(GLADE).appease().leave().seconds(200);
    assert_eq!(events_of!(scene, Raid), [RaidEvent::RaidRepelled]);
}

#[test]
fn a_new_miner_can_run_through_wilds_that_were_long_left_alone_and_into_a_dungeon() {
    for minutes in [60, 90, 120, 180, 300] {
        let (mut scene, mut bot) = (
            arranged("place = 'wilds'", DANGERS, None),
            crate::bots::Progress::adventurous(),
        );
        scene.leave().seconds(minutes * 60).go_out();
        assert!(scene.creatures().len() > 20, "{minutes}");
        let deadline = scene.now().after(120 * SECOND);
        while scene.live().dungeon().is_none() {
            let turn = sunstone_engine::Bot::turn(&mut bot, scene.view());
            turn.input.map(|it| scene.send(it));
            assert!(scene.wait(turn.wait_ticks).now() < deadline, "{minutes}");
            assert!(!scene.live().has_fallen(), "{minutes}");
        }
    }
}
