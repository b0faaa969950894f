//! Wearing charms, and what each changes.

use super::scene::{AHEAD, CELL, Scene, depth, node};
use crate::content::building::Building;
use crate::content::kit::{Charm, Tool};
use crate::content::prop::Prop;
use crate::systems::input::{Input, Refusal};
use crate::systems::journal::{Discovery, trip};
use crate::systems::light::sunstone::Glow;
use crate::systems::light::survey;
use crate::systems::miner::movement;
use crate::systems::town::guild;
use crate::systems::travel::channel::Channel;
use crate::systems::travel::hazard::Hazard;
use crate::values::geometry::{Direction, TilePos};
use crate::values::ore::Ore;
use crate::values::region::Region;

#[test]
fn two_charms_fit_and_are_changed_in_town_and_the_jeweller_and_two_sets_add_slots() {
    let mut mine = Scene::generated(1);
    assert_eq!(
        mine.send(Input::Wear(Charm::OwlEye)),
        Err(Refusal::NotCarried)
    );
    Charm::ALL
        .iter()
        .for_each(|&it| _ = mine.own(Discovery::Charm(it)));
    assert_eq!(
        mine.send(Input::Wear(Charm::OwlEye)),
        Err(Refusal::NotInTown)
    );
    let wear_all = |mine: &mut Scene| {
        Charm::ALL
            .iter()
            .filter(|&&it| mine.send(Input::Wear(it)).is_ok())
            .count()
    };
    assert_eq!(wear_all(mine.go_home()), 2);
    assert_eq!(
        mine.send(Input::Wear(Charm::OwlEye)),
        Err(Refusal::NoFreeSlot)
    );
    mine.does(Input::TakeOff(Charm::MoleClaw))
        .does(Input::Wear(Charm::OwlEye));
    Region::ALL
        .iter()
        .for_each(|&it| _ = mine.own(Discovery::Set(it)));
    assert_eq!(
        wear_all(mine.own(Discovery::Building(Building::Jeweller))),
        3
    );
    assert_eq!(
        mine.travel_to(1).send(Input::TakeOff(Charm::OwlEye)),
        Err(Refusal::NotInTown)
    );
}

/// A charm, what it changes, and that figure without it and with it. The magpie's feather is with the relics.
type Case = (Charm, fn(&mut Scene) -> u64, [u64; 2]);

#[test]
fn each_charm_changes_its_figure() {
    let cases: [Case; 17] = [
        (
            Charm::MoleClaw,
            |it| {
                it.put_at(TilePos::new(2, 2))
                    .walk(Direction::West, 1)
                    .swing()
                    .mask(1)
                    .unwrap()
                    .hp_left[&TilePos::new(1, 2)]
                    .0
            },
            [2_000, 1_000],
        ),
        (
            Charm::HareFoot,
            |it| movement::speed(it.view()) as u64,
            [72, 80],
        ),
        (
            Charm::MuleShoe,
            |it| movement::speed(it.give(Ore::Iron, 200).view()) as u64,
            [61, 72],
        ),
        (
            Charm::Whetstone,
            |it| it.swing().live().pickaxe.primary.0,
            [59_500, 59_700],
        ),
        (
            Charm::HomingPin,
            |it| match it.does(Input::Return).live().channel {
                Channel::Open { completes, .. } => completes.0,
                _ => 0,
            },
            [300, 120],
        ),
        (
            Charm::OwlEye,
            |it| survey::radius(it.view().state, Glow::Bright).0,
            [700, 910],
        ),
        (
            Charm::SmithThumb,
            |it| it.swing().carried(Ore::Iron).into(),
            [20, 23],
        ),
        (
            Charm::GemLoupe,
            |it| {
                it.walk(Direction::East, 1)
                    .swing()
                    .carried(Ore::Quartz)
                    .into()
            },
            [17, 20],
        ),
        (
            Charm::ShortFuse,
            |it| {
                it.own(Discovery::Tool(Tool::Fork))
                    .does(Input::UseTool(Tool::Fork))
                    .live()
                    .kit
                    .ready(Tool::Fork)
                    .0
            },
            [2_700, 1_350],
        ),
        (
            Charm::LuckyPenny,
            |it| {
                it.give(Ore::Iron, 50)
                    .go_home()
                    .go_to(Prop::Shop)
                    .does(Input::Sell {
                        item: Ore::Iron.into(),
                        count: 50,
                    })
                    .live()
                    .coins
            },
            [100, 108],
        ),
        (Charm::Woodpecker, |it| it.swing().now().0, [48, 41]),
        (
            Charm::EmberHeart,
            |it| it.wait(6_000).travel_to(2).charges()[0].into(),
            [12_900, 15_735],
        ),
        (
            Charm::DeepBreath,
            |it| trip::bonus_percent(it.travel_to(5).view().state).into(),
            [12, 18],
        ),
        (
            Charm::StarIron,
            |it| {
                it.put_at(TilePos::new(2, 4))
                    .swing()
                    .mask(1)
                    .unwrap()
                    .hp_left[&TilePos::new(2, 5)]
                    .0
            },
            [9_000, 8_750],
        ),
        (
            Charm::Mandible,
            |it| {
                it.put_at(TilePos::new(4, 4))
                    .walk(Direction::East, 1)
                    .swing()
                    .swing()
                    .swing()
                    .carried(Ore::Gold)
                    .into()
            },
            [3, 6],
        ),
        (
            Charm::LivingRoot,
            |it| {
                it.does(Input::Search)
                    .live()
                    .backpack
                    .iter()
                    .map(|it| u64::from(it.1))
                    .sum()
            },
            [11, 17],
        ),
        (
            Charm::WarBanner,
            |it| {
                guild::offer(it.view().state, depth(31), Hazard::Gas, 0)
                    .unwrap()
                    .coins
            },
            [4_000, 2_800],
        ),
    ];
    for (charm, figure, expected) in cases {
        let mut plain = Scene::drawn_with(CELL, "", |floor| {
            floor.nodes.extend([
                (AHEAD, node(Ore::Iron, 5, 5, 20)),
                (TilePos::new(4, 2), node(Ore::Quartz, 5, 5, 20)),
                (TilePos::new(2, 5), node(Ore::Iron, 100, 5, 20)),
            ]);
            floor.veins.insert(TilePos::new(5, 4), (Ore::Gold, 3));
            floor.props.insert(TilePos::new(4, 1), Prop::RelicChest);
        });
        let mut charmed = plain.fork();
        assert_eq!(
            [figure(&mut plain), figure(charmed.wear(charm))],
            expected,
            "{charm}"
        );
    }
}
