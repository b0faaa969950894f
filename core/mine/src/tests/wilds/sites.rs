//! Sites: how they grow, are pushed back or supported, and summon a dungeon.

use super::*;
use crate::systems::miner::movement::footprint;
use crate::systems::wilds::creature::{Act, Role};
use crate::systems::wilds::passage;
use crate::systems::wilds::site::Event as SiteEvent;
use crate::values::item::Supply;
use crate::values::ore::Ore;

fn contexts(scene: &Scene) -> Vec<Context> {
    let sites = scene.live().wilds.glades.iter().filter_map(Glade::site);
    let mut contexts: Vec<_> = sites.map(|it| it.context).collect();
    contexts.sort();
    contexts
}

#[test]
fn the_first_visit_finds_one_site_of_each_context() {
    assert_eq!(
        contexts(&arranged("place = 'wilds'", "", None)),
        Context::ALL
    );
}

#[test]
fn a_site_widens_with_play_time_and_logs_nothing_as_it_does() {
    let mut wilds = quiet("");
    let site = wilds
        .plant(GLADE, Context::Growth, 1800)
        .glade(GLADE)
        .site()
        .unwrap();
    let radii = [0, 900, 899].map(|seconds| {
        let now = wilds.seconds(seconds).now();
        site.radius(now, &wilds.tuning().wilds.sites).0
    });
    assert_eq!(radii, [150, 425, 700]);
    assert_eq!(wilds.events(), []);
}

#[test]
fn a_blow_pushes_any_site_back_and_the_meteor_and_the_growth_give_something_up() {
    for (context, iron, planks) in [
        (Context::Nest, 0, 0),
        (Context::Meteor, 1, 0),
        (Context::Growth, 0, 1),
        (Context::Camp, 0, 0),
    ] {
        let mut wilds = quiet("");
        wilds.plant(GLADE, context, 100).visit(GLADE).swing();
        assert_eq!(
            wilds.glade(GLADE).site().unwrap().ripens,
            Tick(0).after(190 * SECOND)
        );
        assert_eq!(
            (wilds.carried(Ore::Iron), wilds.carried(Supply::Plank)),
            (iron, planks)
        );
    }
}

#[test]
fn a_site_that_is_pushed_back_to_nothing_is_gone_and_pays_a_bounty() {
    let mut wilds = quiet("");
    wilds
        .plant(GLADE, Context::Meteor, 1650)
        .visit(GLADE)
        .swing();
    assert_eq!(
        (contexts(&wilds), wilds.live().coins),
        (vec![Context::Meteor], 0)
    );
    wilds.swing().swing();
    assert_eq!((contexts(&wilds), wilds.live().coins), (vec![], 120));
    assert_eq!(wilds.carried(Ore::Iron), 2);
}

#[test]
fn a_context_that_has_died_out_comes_back() {
    let mut wilds = quiet("");
    for (glade, context) in (0..).zip([Context::Nest, Context::Meteor, Context::Camp]) {
        wilds.plant(glade, context, 1700);
    }
    wilds
        .set(|live| live.wilds.next_site = Some(Tick(1)))
        .wait(1);
    assert_eq!(contexts(&wilds), Context::ALL);
    assert_eq!(contexts(wilds.seconds(900)), Context::ALL);
}

#[test]
fn only_a_camp_can_be_supported_which_hastens_it_and_earns_a_votive() {
    let mut wilds = quiet("");
    wilds
        .plant(GLADE, Context::Camp, 400)
        .plant(OTHER_GLADE, Context::Nest, 400);
    assert_eq!(
        wilds.visit(GLADE).attempt(WildsInput::SupportCamp),
        Err(Refusal::CannotAfford)
    );
    wilds.give_coins(180).visit(OTHER_GLADE);
    assert_eq!(
        wilds.attempt(WildsInput::SupportCamp),
        Err(Refusal::NoSuchOffer)
    );

    let site = wilds
        .visit(GLADE)
        .wilds_input(WildsInput::SupportCamp)
        .glade(GLADE)
        .site()
        .unwrap();
    assert_eq!(
        (site.ripens, site.summons),
        (Tick(0).after(100 * SECOND), None)
    );
    let site = wilds
        .wilds_input(WildsInput::SupportCamp)
        .glade(GLADE)
        .site()
        .unwrap();
    assert_eq!(site.summons, Some(Tick(0).after(15 * SECOND)));
    assert_eq!(
        wilds.attempt(WildsInput::SupportCamp),
        Err(Refusal::NoSuchOffer)
    );
    assert_eq!((wilds.live().coins, wilds.carried(Item::VOTIVE)), (60, 2));
}

#[test]
fn at_its_threshold_a_site_summons_a_dungeon_and_no_blow_stops_that() {
    let mut wilds = quiet("");
    wilds
        .plant(GLADE, Context::Nest, 10)
        .seconds(10)
        .visit(GLADE)
        .swing();
    wilds.leave().wait_until(Tick(0).after(25 * SECOND - 1));
    assert_eq!(
        events_of!(wilds, Site),
        [SiteEvent::SummoningBegan {
            glade: GLADE,
            context: Context::Nest,
            ticks: 15 * SECOND
        }]
    );
    assert_eq!(
        events_of!(wilds.wait(1), Site),
        [SiteEvent::DungeonSummoned {
            glade: GLADE,
            dungeon: NEST,
            culture_ticks: 180 * SECOND
        }]
    );
    assert_eq!(
        wilds.go_out().enter(GLADE).live().place,
        Place::Dungeon(NEST)
    );
    assert_eq!(
        wilds.leave().underfoot(),
        wilds.glade(GLADE).cairn.offset(0, 1)
    );
}

#[test]
fn a_miner_in_the_circle_turns_to_fireflies_lands_outside_and_can_die_of_it() {
    for (wounds, left) in [(0, 40), (39, 1), (40, 0)] {
        let mut wilds = quiet("");
        let (glade, from) = (wilds.glade(GLADE), wilds.glade(GLADE).cairn.offset(1, -1));
        wilds
            .wounded(wounds)
            .put_at(from)
            .does(Input::Swing)
            .raise(GLADE, Context::Meteor);
        let to = wilds.underfoot();
        assert!(wilds.happened(passage::Event::TurnedToFireflies { from, to }));
        assert!(!glade.encircles(wilds.position()) && wilds.terrain().is_open(to));
        assert_eq!(
            (wilds.health(), wilds.live().has_fallen()),
            (left, left == 0)
        );
        assert_eq!(wilds.live().swing, None);
    }
}

#[test]
fn a_miner_outside_the_circle_is_unhurt_and_walks_up_to_the_new_wall_and_no_further() {
    let mut wilds = quiet("");
    let cairn = wilds.glade(GLADE).cairn;
    wilds
        .put_at(cairn.offset(1, -5))
        .does(Input::Walk(Direction::South));
    wilds.raise(GLADE, Context::Meteor).wait(55);
    assert_eq!(
        (wilds.health(), wilds.underfoot()),
        (100, cairn.offset(1, -3))
    );
    assert!(
        footprint(wilds.position())
            .iter()
            .all(|&it| wilds.terrain().is_open(it))
    );
}

#[test]
fn a_struck_nest_sends_out_a_defender_which_is_not_walled_up_by_the_summoning() {
    let mut wilds = quiet("");
    let cairn = wilds
        .plant(GLADE, Context::Nest, 1)
        .visit(GLADE)
        .glade(GLADE)
        .cairn;
    for _ in 0..15 {
        if wilds.creatures().is_empty() {
            wilds.swing();
        }
    }
    assert_eq!(wilds.creatures()[0].role, Role::Roamer(GLADE));
    wilds.face(wilds.terrain().floor.entry).set(|live| {
        let (defender, within) = (&mut live.wilds.creatures.present[0], cairn.offset(0, -1));
        (defender.act, defender.from, defender.to) = (Act::Pacing, within.centre(), within);
    });
    let [roamer] = wilds.raise(GLADE, Context::Nest).creatures() else {
        panic!("one roams round a new dungeon");
    };
    assert_eq!(roamer.from.tile(), cairn.offset(-4, 2));
}
