//! Tiers, upgrades and repairs.

use sunstone_engine::Hundredths;

use super::scene::{CELL, Scene, camp, depth};
use crate::content::prop::Prop;
use crate::content::tuning::Tuning;
use crate::generator::node_at_depth;
use crate::systems::balance;
use crate::systems::input::{Input, Refusal};
use crate::systems::miner::tools::{self, Pickaxe, Upgrade, Upgrades};
use crate::values::geometry::Direction;
use crate::values::item::Tier;
use crate::values::ore::Ore;

fn wear(mine: &mut Scene, primary: u64, critical: u64) -> &mut Scene {
    mine.set(|live| {
        (live.pickaxe.primary, live.pickaxe.critical) =
            (Hundredths::whole(primary), Hundredths::whole(critical))
    })
}

fn pools(mine: &Scene) -> (u64, u64) {
    (
        mine.live().pickaxe.primary.round(),
        mine.live().pickaxe.critical.round(),
    )
}

#[test]
fn tiers_start_at_1_16_40_79_and_142_with_their_blueprint_and_ore_five_floors_above() {
    let tuning = Tuning::default();
    assert_eq!(
        Tier::ALL.map(|tier| tools::band_start(tier, &tuning)),
        [1, 16, 40, 79, 142]
    );
    assert_eq!(
        tuning
            .pickaxe
            .tiers
            .each_ref()
            .map(|tier| tier.damage.get().round()),
        [10, 20, 35, 55, 80]
    );
    for tier in &Tier::ALL[1..] {
        let (first, ore) = (
            tools::band_start(*tier, &tuning) - 5,
            tuning.ore(tuning.pickaxe.tiers[tier.index()].ore),
        );
        assert_eq!(
            [first - 1, first]
                .map(|d| tools::tiers_found_at(depth(d), &tuning).any(|found| found == *tier)),
            [false, true]
        );
        assert_eq!(
            (ore.curve.start(), ore.tier.get()),
            (Some(depth(first)), tier.get() - 1)
        );
    }
}

#[test]
fn a_matched_pickaxe_takes_about_as_long_at_any_depth() {
    let tuning = Tuning::default();
    for floor in (1..=200).chain([u32::MAX]).map(depth) {
        let seconds =
            balance::seconds_to_mine(balance::matched_tier(floor, &tuning), floor, &tuning);
        assert!((250..=650).contains(&seconds.0), "{floor}: {seconds} s");
    }
}

#[test]
fn only_tiers_4_and_5_break_a_node_in_one_swing_and_only_of_the_shallowest_ores() {
    let tuning = Tuning::default();
    let best_third = Pickaxe::new(Tier::ALL[2], Hundredths::ONE).damage(
        &Upgrades([(Upgrade::Damage, 5)].into()),
        1,
        &tuning,
    );
    for &ore in Ore::ALL {
        let first = tuning.ore(ore).curve.start().unwrap();
        assert!(node_at_depth(ore, first, &tuning).hp > best_third, "{ore}");
        assert!(
            balance::swings_to_mine(Tier::ALL[4], ore, first, &tuning) > 1
                || tuning.ore(ore).tier.get() == 1,
            "{ore}"
        );
    }
    assert_eq!(
        balance::swings_to_mine(Tier::ALL[3], Ore::Stone, depth(1), &tuning),
        1
    );
}

#[test]
fn diamond_is_hardness_8_and_about_14_at_its_depth() {
    let hardness = |floor| node_at_depth(Ore::Diamond, depth(floor), &Tuning::default()).hardness;
    assert_eq!([hardness(1), hardness(120)], [8, 14].map(Hundredths::whole));
}

#[test]
fn a_swing_takes_0_8_seconds_and_at_any_speed_never_under_a_quarter() {
    let ticks = |level, text: &str| {
        tools::swing_ticks(
            &Upgrades([(Upgrade::Speed, level)].into()),
            &text.parse().unwrap(),
        )
    };
    assert_eq!(
        [
            ticks(0, ""),
            ticks(5, ""),
            ticks(5, "upgrades.speed_percent = 1000")
        ],
        [48, 30, 15]
    );
}

#[test]
fn the_workshop_repairs_at_once_for_ore_by_the_share_of_both_pools_that_is_gone() {
    for (primary, critical, cost) in [(599, 600, 1), (0, 600, 6), (0, 0, 12)] {
        let mut mine = Scene::drawn(CELL);
        assert_eq!(
            wear(&mut mine, primary, critical)
                .give(Ore::Iron, cost - 1)
                .send(Input::Repair),
            Err(Refusal::OutOfReach)
        );
        _ = mine.go_home().go_to(Prop::Workshop).send(Input::StoreAll);
        assert_eq!(mine.send(Input::Repair), Err(Refusal::CannotAfford));
        assert_eq!(
            pools(mine.give(Ore::Iron, 1).does(Input::Repair)),
            (600, 600)
        );
        assert!(mine.live().backpack.is_empty() && mine.live().storage.is_empty());
        assert_eq!(mine.send(Input::Repair), Err(Refusal::Undamaged));
    }
}

#[test]
fn a_camp_repair_costs_three_times_as_much_up_front_and_takes_four_seconds_whatever_is_pressed() {
    let mut mine = camp();
    assert_eq!(
        wear(&mut mine, 0, 0)
            .give(Ore::Iron, 35)
            .send(Input::Repair),
        Err(Refusal::CannotAfford)
    );
    let start = mine.give(Ore::Iron, 1).does(Input::Repair).position();
    assert_eq!(
        (mine.carried(Ore::Iron), mine.send(Input::Return)),
        (0, Err(Refusal::Busy))
    );
    assert_eq!(
        (pools(mine.walk(Direction::South, 239)), mine.position()),
        ((0, 0), start)
    );
    assert_eq!(pools(mine.wait(1)), (600, 600));
}

#[test]
fn forging_needs_the_blueprint_the_ore_and_the_coins() {
    let (mut mine, tier) = (Scene::drawn(CELL), Tier::ALL[1]);
    let cost = tools::forge_cost(tier, mine.tuning());
    assert_eq!(
        mine.go_home()
            .go_to(Prop::Workshop)
            .send(Input::Forge(tier)),
        Err(Refusal::NoBlueprint)
    );
    assert_eq!(
        mine.set_flags(|flags| _ = flags.blueprints.insert(tier))
            .send(Input::Forge(tier)),
        Err(Refusal::CannotAfford)
    );
    mine.give_cost(&cost).does(Input::Forge(tier));
    assert_eq!(
        (mine.live().pickaxe.tier, pools(&mine), mine.live().coins),
        (tier, (1300, 1300), 0)
    );
    assert_eq!(
        tools::repair_cost(wear(&mut mine, 0, 0).view().state)
            .items
            .count(Ore::Copper),
        14
    );
}

#[test]
fn each_upgrade_has_five_levels_and_does_what_it_says() {
    let mut mine = Scene::drawn(CELL);
    mine.go_home().go_to(Prop::Workshop);
    for &upgrade in Upgrade::ALL {
        while let Some(cost) = tools::upgrade_cost(mine.view().state, upgrade) {
            mine.give_cost(&cost).does(Input::Upgrade(upgrade));
        }
        assert_eq!(
            (
                mine.live().upgrades.level(upgrade),
                mine.send(Input::Upgrade(upgrade))
            ),
            (5, Err(Refusal::NoSuchOffer))
        );
    }
    let load = crate::systems::miner::backpack::Load::of(mine.view().state);
    assert_eq!(
        (
            pools(&mine),
            load.slots,
            load.share(crate::values::item::Weight::Heavy).1
        ),
        ((1200, 1200), 40, 16)
    );
    let began = mine.travel_to(1).walk(Direction::East, 60).now();
    assert_eq!(mine.swing().now().since(began), 30);
    assert!(
        mine.mask(1)
            .unwrap()
            .hp_left
            .values()
            .eq(&[Hundredths(1750)])
    );
}
