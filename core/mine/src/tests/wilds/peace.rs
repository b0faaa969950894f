//! The Wilds are optional, and nothing of them hurts a miner in the town or the mine.

use sunstone_engine::{Edition, State};

use super::*;
use crate::systems::wilds::Wilds;
use crate::systems::wilds::health::{self, Harm};
use crate::values::context::Meteor;

#[test]
fn nothing_stirs_until_the_first_visit_and_sites_grow_from_then() {
    let mut mine = Scene::generated(1);
    mine.seconds(10 * 3600).go_home();
    assert_eq!(mine.live().wilds, Wilds::default());

    let now = mine.go_out().now();
    let sites = mine.live().wilds.glades.iter().filter_map(Glade::site);
    let mut seconds: Vec<_> = sites.map(|it| it.ripens.since(now) / SECOND).collect();
    seconds.sort_unstable();
    assert_eq!(seconds, [144, 720, 1170, 1530]);
}

#[test]
fn the_mine_has_no_combat_however_the_wilds_thrive() {
    let mut mine = Scene::generated(1);
    mine.go_home().go_out().leave().travel_to(1).events();
    mine.seconds(3600);
    let dungeons = mine.live().wilds.glades.iter().filter_map(Glade::thriving);
    assert!(dungeons.count() >= 4);
    assert!(!mine.saw(|it| matches!(it, Event::Health(_) | Event::Creature(_) | Event::Peril(_))));

    let hurt = health::Event::MinerHurt {
        damage: 1,
        by: Harm::Creature,
        shield_ticks: 0,
    };
    assert!(
        mine.view()
            .state
            .clone()
            .apply(mine.now(), &hurt.into())
            .is_err()
    );
    assert_eq!(mine.attempt(WildsInput::MakeCamp), Err(Refusal::NoCampSite));
    assert_eq!(mine.attempt(WildsInput::Pass), Err(Refusal::OutOfReach));
}

#[test]
fn an_outing_is_no_expedition() {
    let mut town = Scene::generated(1);
    town.go_home().go_out();
    assert_eq!(
        (town.live().place, &town.live().expedition),
        (Place::Wilds, &None)
    );
    for input in [Input::Descend, Input::Ascend, Input::Travel(Place::Base)] {
        assert_eq!(town.send(input), Err(Refusal::OutOfReach));
    }
    assert_eq!(town.go_home().live().expeditions, 1);
}

#[test]
fn under_older_rules_the_gate_is_shut() {
    for rules in [1, 2] {
        let state = State::new(Seed(1), Edition::new(rules, "".parse().unwrap()));
        let mut town = Scene::begin(state, None);
        town.go_home().put_at(town::GATE.offset(0, -1));
        assert_eq!(crate::systems::miner::prompt::prompt(town.view()), None);
        for wilds_input in [
            WildsInput::Pass,
            WildsInput::NewCharacter(Meteor::Wandering),
        ] {
            assert_eq!(town.attempt(wilds_input), Err(Refusal::NoSuchOffer));
        }
    }
}
