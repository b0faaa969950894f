//! Swings, drops, wear and walls.

use sunstone_engine::Hundredths;

use super::scene::{AHEAD, CELL, Scene, node};
use crate::content::floor::Tile;
use crate::systems::input::{Input, Refusal};
use crate::systems::miner::goods::{self, Holder, Source};
use crate::systems::miner::pickaxe;
use crate::systems::miner::pickaxe::Event::*;
use crate::systems::miner::tools::Condition;
use crate::systems::miner::tools::Event::*;
use crate::values::geometry::Direction::{East, North, SouthEast};
use crate::values::geometry::TilePos;
use crate::values::item::Tier;
use crate::values::ore::Ore;

fn drops_per_swing(mine: &mut Scene, swings: usize) -> Vec<u32> {
    let swing = |_| {
        let before = mine.live().backpack.count(Ore::Iron);
        mine.swing().live().backpack.count(Ore::Iron) - before
    };
    (0..swings).map(swing).collect()
}

#[test]
fn a_node_drops_its_ore_in_four_stages() {
    for (abundance, drops) in [(7, [1, 1, 1, 4]), (3, [0, 0, 0, 3]), (20, [3, 3, 4, 10])] {
        let mut mine = Scene::facing(node(Ore::Iron, 40, 2, abundance));
        assert_eq!(drops_per_swing(&mut mine, 4), drops);
        assert_eq!(mine.terrain().node(AHEAD), None);
    }
}

#[test]
fn one_hit_across_several_thresholds_drops_them_all() {
    assert_eq!(
        drops_per_swing(&mut Scene::facing(node(Ore::Iron, 13, 2, 20)), 2),
        [10, 10]
    );
    assert_eq!(
        drops_per_swing(&mut Scene::facing(node(Ore::Iron, 50, 2, 20)), 5),
        [0, 3, 3, 4, 10]
    );
}

#[test]
fn a_swing_is_these_events_at_these_ticks() {
    let mut mine = Scene::facing(node(Ore::Iron, 10, 8, 3));
    let (item, source) = (Ore::Iron.into(), Source::Node(AHEAD));
    let events: Vec<_> = mine
        .swing()
        .timed_events()
        .into_iter()
        .map(|(at, event)| (at.0, event))
        .collect();
    assert_eq!(
        events,
        [
            (
                0,
                SwingBegan {
                    target: AHEAD,
                    ticks: 48
                }
                .into()
            ),
            (
                24,
                NodeStruck {
                    at: AHEAD,
                    damage: Hundredths(1000),
                    hp_left: Hundredths(0)
                }
                .into()
            ),
            (
                24,
                PickaxeWorn {
                    by: Hundredths(800)
                }
                .into()
            ),
            (24, NodeMined { at: AHEAD }.into()),
            (
                24,
                goods::Event::ItemsGained {
                    item,
                    count: 3,
                    source,
                    into: Holder::Backpack
                }
                .into()
            ),
            (48, SwingEnded.into()),
        ]
    );
    assert_eq!(mine.live().pickaxe.primary, Hundredths::whole(592));
}

#[test]
fn bedrock_costs_half_a_point_and_air_costs_nothing() {
    let mut mine = Scene::drawn(CELL);
    assert_eq!(mine.swing().live().pickaxe.primary, Hundredths::whole(600));
    mine.walk(North, 60).swing().swing();
    assert_eq!(mine.live().pickaxe.primary, Hundredths::whole(599));
    assert_eq!(mine.terrain().tile(TilePos::new(3, 0)), Tile::Bedrock);
}

#[test]
fn a_second_swing_must_wait_for_the_first() {
    let mut mine = Scene::drawn(CELL);
    assert_eq!(
        mine.does(Input::Swing).wait(47).send(Input::Swing),
        Err(Refusal::Busy)
    );
    assert_eq!(mine.wait(1).send(Input::Swing), Ok(()));
}

#[test]
fn the_pickaxe_goes_critical_then_impaired_and_never_breaks() {
    let mut mine = Scene::facing(node(Ore::Iron, 1000, 350, 1));
    let mut hits = Vec::new();
    for _ in 0..6 {
        let before = mine.terrain().hp_left(AHEAD, Hundredths::whole(1000));
        let damage = before.minus(mine.swing().terrain().hp_left(AHEAD, Hundredths::ZERO));
        hits.push((damage.0, mine.live().pickaxe.condition()));
    }
    let [intact, critical, impaired] =
        [Condition::Intact, Condition::Critical, Condition::Impaired];
    assert_eq!(
        hits,
        [
            (1000, intact),
            (1000, critical),
            (500, critical),
            (500, impaired),
            (250, impaired),
            (250, impaired)
        ]
    );
    let events = mine.events();
    assert!(
        [critical, impaired]
            .iter()
            .all(|&to| events.contains(&PickaxeDegraded { to }.into()))
    );
}

#[test]
fn base_damage_35_under_tier_and_critical_is_8_75() {
    let mut mine = Scene::facing(node(Ore::Diamond, 100, 8, 3));
    mine.set(|live| (live.pickaxe.tier, live.pickaxe.primary) = (Tier::ALL[2], Hundredths::ZERO))
        .swing();
    assert_eq!(
        mine.terrain().hp_left(AHEAD, Hundredths::ZERO),
        Hundredths(9125)
    );
}

#[test]
fn a_wall_falls_in_three_hits_and_can_be_walked_through() {
    let (mut mine, wall) = (Scene::drawn(CELL), TilePos::new(5, 2));
    mine.walk(East, 60).swing().swing();
    assert_eq!(
        (mine.terrain().tile(wall), mine.position().tile().x),
        (Tile::Wall, 4)
    );
    assert_eq!(mine.swing().terrain().tile(wall), Tile::Floor);
    assert_eq!(mine.walk(East, 60).position().tile(), wall);
    assert_eq!(mine.live().pickaxe.primary, Hundredths::whole(597));
    assert!(mine.mask(1).unwrap().hp_left.is_empty() && mine.live().backpack.is_empty());
}

#[test]
fn a_wall_gives_what_is_embedded_in_it_when_it_falls() {
    let mut mine = Scene::drawn_with(CELL, "", |floor| {
        _ = floor.veins.insert(TilePos::new(5, 2), (Ore::Gold, 3))
    });
    assert_eq!(mine.walk(East, 60).swing().swing().carried(Ore::Gold), 0);
    assert_eq!(mine.swing().carried(Ore::Gold), 3);
}

#[test]
fn yield_is_a_little_less_under_tier_and_a_little_more_over() {
    for (tier, count) in [(0, 17), (1, 20), (2, 22)] {
        let mut mine = Scene::facing(node(Ore::Gold, 5, 1, 20));
        assert_eq!(
            mine.set(|live| live.pickaxe.tier = Tier::ALL[tier])
                .swing()
                .carried(Ore::Gold),
            count
        );
    }
}

#[test]
fn nothing_is_struck_through_a_diagonal_crack() {
    let mut mine = Scene::drawn_with("XXXXX\nX<..X\nX.#.X\nX#..X\nXXXXX", "", |floor| {
        floor
            .nodes
            .insert(TilePos::new(2, 3), node(Ore::Iron, 10, 1, 1));
    });
    assert_eq!(
        pickaxe::target(mine.walk(SouthEast, 0).view()),
        TilePos::new(2, 2)
    );
    mine.swing().swing().swing();
    assert_eq!(pickaxe::target(mine.view()), TilePos::new(2, 3));
}
