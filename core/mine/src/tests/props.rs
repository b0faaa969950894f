//! Chasms and planks, carts, chests and pockets, lampposts, and the dumbwaiter.

use super::scene::{CELL, DUMBWAITER, Scene, camp, depth};
use crate::content::floor::Tile;
use crate::content::prop::Prop;
use crate::systems::Event;
use crate::systems::input::{Departure, Input, Refusal};
use crate::systems::light::survey;
use crate::systems::miner::goods;
use crate::values::geometry::{Direction, TilePos};
use crate::values::item::{Item, Supply, Tier};
use crate::values::ore::Ore;
use crate::values::place::Place;

const IRON: Item = Item::Ore(Ore::Iron);
const GORGE: &str = "XXXXX\nX><.X\nX..^X\nX:::X\nX:::X\nX...X\nXXXXX";

#[test]
fn a_chasm_bars_the_way_until_each_tile_of_it_has_a_plank() {
    let mut mine = Scene::drawn(GORGE);
    assert_eq!(
        mine.walk(Direction::South, 60).send(Input::LayPlank),
        Err(Refusal::NotCarried)
    );
    mine.give(Supply::Plank, 3)
        .does(Input::Walk(Direction::South));
    assert_eq!(mine.does(Input::LayPlank).wait(60).position().tile().y, 3);
    assert_eq!(mine.does(Input::LayPlank).wait(60).position().tile().y, 5);
    assert_eq!(
        (
            mine.terrain().rows()[3].as_str(),
            mine.carried(Supply::Plank)
        ),
        ("X:=:X", 1)
    );
}

#[test]
fn magma_bars_the_way_and_takes_no_plank() {
    let mut mine = Scene::drawn(GORGE);
    assert_eq!(
        mine.give(Supply::Plank, 1)
            .walk(Direction::East, 60)
            .position()
            .tile()
            .x,
        2
    );
    assert_eq!(mine.send(Input::LayPlank), Err(Refusal::OutOfReach));
}

#[test]
fn a_plank_a_marker_and_a_torch_go_when_their_floor_is_purged() {
    let mut mine = Scene::drawn(GORGE);
    mine.give(Supply::Plank, 1)
        .give(Item::TORCH, 1)
        .does(Input::LayPlank)
        .does(Input::PlaceMarker(Direction::West));
    mine.put_at(TilePos::new(1, 2)).does(Input::PlaceTorch);
    let fixtures = |mine: &Scene| {
        mine.mask(1)
            .map(|mask| [mask.planks.len(), mask.markers.len(), mask.torches.len()])
    };
    assert_eq!(fixtures(mine.travel_to(5)), Some([1; 3]));
    assert_eq!(fixtures(mine.travel_to(6).travel_to(1)), Some([0; 3]));
    assert_eq!(
        (
            mine.terrain().tile(TilePos::new(2, 3)),
            mine.carried(Supply::Plank)
        ),
        (Tile::Chasm, 0)
    );
}

#[test]
fn a_cart_is_searched_once_and_holds_only_a_stone_if_its_floor_is_soon_made_anew() {
    let mut mine = camp();
    assert!(!mine.does(Input::Search).live().backpack.is_empty());
    assert_eq!(mine.send(Input::Search), Err(Refusal::OutOfReach));
    let search_again = |mine: &mut Scene| {
        mine.travel_to(0).travel_to(1).events();
        let gains = mine
            .does(Input::Search)
            .events()
            .into_iter()
            .filter_map(|event| match event {
                Event::Goods(goods::Event::ItemsGained { item, count, .. }) => Some((item, count)),
                _ => None,
            });
        gains.collect::<Vec<_>>()
    };
    let scraps = [(Ore::Stone.into(), 1)];
    assert_eq!(search_again(mine.wait(29 * 3600)), scraps);
    assert_ne!(search_again(mine.wait(3600)), scraps);
}

#[test]
fn a_relic_chest_is_rolled_as_it_is_opened() {
    let contents = |cache, opened_before| {
        let mut mine = Scene::drawn_with(CELL, "finds.cart.blueprint_percent = 40", |floor| {
            _ = floor.props.insert(TilePos::new(2, 2), cache)
        });
        let live = mine
            .set(|live| live.finds.opened = opened_before)
            .does(Input::Search)
            .live();
        (live.backpack.iter().next().unwrap().0, live.coins > 0)
    };
    let [all, in_carts] = [Prop::RelicChest, Prop::Cart]
        .map(|cache| Vec::from_iter((0..30).map(|it| contents(cache, it))));
    let spare = (Item::Blueprint(Tier::FIRST), false);
    assert!(in_carts.contains(&spare) && !all.contains(&spare));
    assert!(all.contains(&(Supply::Cog.into(), false)));
    assert!(
        all.iter()
            .any(|&(item, has_coins)| matches!(item, Item::Ore(_)) && has_coins)
    );
}

#[test]
fn thirty_five_percent_of_pockets_hold_a_blueprint() {
    let cell = Scene::drawn_with(CELL, "", |floor| floor.pockets.push(TilePos::new(5, 2)));
    let has_blueprint = |&opened_before: &u64| {
        let mut mine = cell.fork();
        mine.set(|live| (live.finds.opened, live.pickaxe.tier) = (opened_before, Tier::ALL[2]));
        assert!(
            !mine
                .walk(Direction::East, 30)
                .swing()
                .live()
                .backpack
                .is_empty()
        );
        mine.carried(Item::Blueprint(Tier::FIRST)) == 1
    };
    // Three standard deviations either side of 700.
    assert!((636..=764).contains(&(0..2000).filter(has_blueprint).count()));
}

#[test]
fn a_blueprint_is_learned_the_first_time_and_carried_after_that() {
    let mut mine = Scene::new(
        3,
        "finds.cart.blueprint_percent = 100\nfloors.carts = [[1, 3]]",
        None,
    );
    let floor = mine.start_at(10).travel_to(11).terrain().floor;
    let second = Tier::ALL[1];
    for ((&cart, _), spares) in floor
        .props
        .iter()
        .filter(|(_, prop)| **prop == Prop::Cart)
        .zip(0..2)
    {
        mine.put_at(
            cart.sides()
                .into_iter()
                .find(|&side| floor.is_open(side))
                .unwrap(),
        )
        .does(Input::Search);
        assert_eq!(
            (
                mine.flags().knows(second),
                mine.carried(Item::Blueprint(second))
            ),
            (true, spares)
        );
    }
    assert_eq!(
        (
            mine.flags().blueprints.len(),
            mine.carried(Item::Blueprint(second))
        ),
        (1, 1)
    );
}

#[test]
fn a_lamppost_is_lit_with_fuel_and_maps_what_it_lights() {
    let mut mine = Scene::drawn_with(super::light::TWO_TUNNELS, "", |floor| {
        _ = floor.props.insert(TilePos::new(30, 4), Prop::Lamppost)
    });
    mine.wait(315 * 60).put_at(TilePos::new(29, 4));
    assert_eq!(mine.send(Input::LightLamppost), Err(Refusal::NotCarried));
    assert!(
        mine.give(Supply::Fuel, 2)
            .does(Input::LightLamppost)
            .is_explored(35, 4)
            && !mine.is_explored(36, 4)
    );
    assert_eq!(
        (
            survey::beacon_lit(&mine.terrain()),
            mine.send(Input::LightLamppost)
        ),
        (11, Err(Refusal::OutOfReach))
    );
}

#[test]
fn a_dumbwaiter_takes_six_slots_and_gives_them_back_until_it_is_sent() {
    let mut mine = camp();
    assert_eq!(
        mine.give(Ore::Iron, 150).send(Input::SendDumbwaiter),
        Err(Refusal::NoChange)
    );
    assert_eq!(
        mine.send(Input::Deposit {
            item: IRON,
            count: 121
        }),
        Err(Refusal::NoRoom)
    );
    mine.does(Input::Deposit {
        item: IRON,
        count: 120,
    })
    .does(Input::Withdraw {
        item: IRON,
        count: 5,
    });
    assert_eq!(
        (
            mine.does(Input::SendDumbwaiter).live().storage.count(IRON),
            mine.carried(IRON)
        ),
        (115, 35)
    );
    assert_eq!(
        mine.send(Input::Deposit {
            item: IRON,
            count: 1
        }),
        Err(Refusal::OutOfReach)
    );
}

#[test]
fn a_sent_dumbwaiter_is_gone_for_the_expedition_even_through_a_purge() {
    let mut mine = camp();
    mine.give(Ore::Iron, 9)
        .does(Input::Deposit {
            item: IRON,
            count: 1,
        })
        .does(Input::SendDumbwaiter);
    let is_there = |mine: &Scene| mine.terrain().props().any(|(at, _)| at == DUMBWAITER);
    assert!(!is_there(mine.travel_to(6).travel_to(1)));
    assert!(is_there(mine.go_home().travel_to(1)));
}

#[test]
fn any_move_that_would_purge_a_loaded_dumbwaiter_is_refused_unless_it_is_made_anyway() {
    for (floor, input) in [
        (1, Input::Return),
        (1, Input::Ascend),
        (5, Input::Descend),
        (3, Input::Return),
    ] {
        let mut mine = camp();
        mine.give(Ore::Iron, 9)
            .does(Input::Deposit {
                item: IRON,
                count: 4,
            })
            .travel_to(floor);
        let anchors = mine.terrain().floor;
        mine.put_at(if input == Input::Descend {
            anchors.exit
        } else {
            anchors.entry
        });
        assert_eq!(
            mine.send(input),
            Err(Refusal::WouldLoseItems(depth(1))),
            "{input:?} on L{floor}"
        );
        let departure: Departure = input.departure().unwrap();
        assert_ne!(
            mine.does(Input::Anyway(departure)).wait(300).live().place,
            Place::Floor(depth(floor))
        );
        assert_eq!(
            (mine.mask(1), mine.live().ledger.items[&IRON].spent),
            (None, 4)
        );
    }
}

#[test]
fn digging_out_a_dumbwaiter_spills_what_it_held() {
    let mut mine = camp();
    mine.give(Ore::Iron, 9)
        .does(Input::Deposit {
            item: IRON,
            count: 9,
        })
        .walk(Direction::West, 0)
        .swing()
        .swing()
        .swing();
    assert_eq!(mine.does(Input::PickUp).carried(IRON), 9);
    assert_eq!(mine.walk(Direction::West, 30).position().tile(), DUMBWAITER);
}
