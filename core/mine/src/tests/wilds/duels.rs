//! Monsters with their guard, runs and phases, what they pay and leave, gear, and offerings.

use sunstone_engine::Bot;

use super::*;
use crate::bots::Progress;
use crate::content::kit::Charm;
use crate::systems::journal::Discovery;
use crate::systems::wilds::creature::{Act, Role};
use crate::systems::wilds::pattern::{self, Attack};
use crate::systems::wilds::settlement::Stance;
use crate::systems::wilds::{blow, danger, monster};
use crate::values::context::Spoil;
use crate::values::item::Gear;
use crate::values::ore::Ore;

const NEAR: TilePos = at(9, 10);
/// What the progress bot has reached and holds at hours 3 and 20, or a little more.
const HOUR_3: &str = "depth = 33\npickaxe = 2\nupgrades = { speed = 2, damage = 2 }";
const HOUR_20: &str = "depth = 180\npickaxe = 5\nupgrades = { speed = 5, damage = 5 }";

fn lair(context: Context) -> Scene {
    inside(context, DANGERS, hall(&SHRINE))
}

/// Beside the monster of a generated dungeon with that much culture, with no guards about.
fn at_the_throne(context: Context, hour: &str, culture: u32) -> Scene {
    let mut scene = arranged(&format!("place = '{context}-1'\n{hour}"), DANGERS, None);
    scene.set(|live| {
        for glade in &mut live.wilds.glades {
            if let Occupant::Dungeon(dungeon) = &mut glade.occupant {
                dungeon.culture = culture;
            }
        }
    });
    let glade = scene
        .live()
        .wilds
        .find(Lair { context, number: 1 })
        .unwrap()
        .0;
    scene.leave().enter(glade).set(|live| {
        live.wilds
            .creatures
            .present
            .retain(|it| it.role == Role::Monster)
    });
    scene.face(scene.monster().to).wait(70);
    scene
}

fn is_over(scene: &Scene) -> bool {
    scene.live().has_fallen() || scene.live().wilds.creatures.monster().is_none()
}

#[test]
fn standing_and_swinging_loses_to_every_monster_even_with_the_best_of_everything() {
    for (&context, hour) in Context::ALL
        .iter()
        .flat_map(|it| [(it, HOUR_3), (it, HOUR_20)])
    {
        let mut scene = at_the_throne(context, hour, 0);
        for gear in [Gear::Sword, Gear::Armour, Gear::Trinket] {
            scene.give(
                Item::Gear(
                    gear,
                    if hour == HOUR_3 {
                        Ore::Gold
                    } else {
                        Ore::Mithril
                    },
                ),
                1,
            );
        }
        scene.set(|live| {
            live.wilds
                .vigour
                .tempers
                .extend(Spoil::ALL.iter().map(|&it| (it, 3)))
        });
        while !is_over(&scene) {
            // It turns to wherever the monster has landed.
            let (monster, here) = (scene.monster().to, scene.underfoot());
            let way = Direction::of(monster.x - here.x, monster.y - here.y);
            way.map(|way| scene.walk(way, 0));
            scene.swing();
        }
        let left = scene
            .monster()
            .hp
            .scaled(100, monster::full_hp(scene.view().state, scene.monster()).0);
        println!(
            "{context}: fell at {}, with {}% of it left",
            scene.now(),
            left.0
        );
        assert!(
            scene.live().has_fallen()
                && scene.saw(|it| matches!(it, Event::Monster(monster::Event::BlowGlanced { .. })))
        );
    }
}

#[test]
fn dodging_beats_every_monster_with_no_gear_at_all() {
    for (&context, (hour, culture)) in Context::ALL
        .iter()
        .flat_map(|it| [(it, (HOUR_3, 4)), (it, (HOUR_20, 24))])
    {
        let (mut scene, mut bot) = (at_the_throne(context, hour, culture), Progress::default());
        while !is_over(&scene) {
            let turn = bot.turn(scene.view());
            turn.input.map(|it| scene.send(it));
            assert!(
                scene.wait(turn.wait_ticks).now() < Tick(600 * 60),
                "{context} {hour}"
            );
        }
        println!(
            "{context}: won at {} with {} health",
            scene.now(),
            scene.health()
        );
        assert!(!scene.live().has_fallen(), "{context} {hour}");
        let phases = events_of!(scene, Monster)
            .into_iter()
            .filter(|it| matches!(it, monster::Event::PhaseBegan { .. }));
        assert_eq!(phases.count(), 2);
        assert!(
            scene.has(Discovery::Charm(danger::trophy(context)))
                && scene.carried(Item::Spoil(context.row().spoil)) > 4
        );
    }
}

#[test]
fn every_attack_is_in_some_run_and_can_be_escaped_by_a_miner_who_takes_a_third_of_a_second_to_see_it()
 {
    let mut met = std::collections::BTreeSet::new();
    for &context in Context::ALL {
        let attacks = (0..3)
            .flat_map(|phase| pattern::runs(context, phase))
            .flat_map(|it| it.iter());
        for (&attack, miner) in attacks.flat_map(|it| {
            [THRONE, NEAR, at(11, 10), at(13, 6), at(9, 14)].map(|miner| (it, miner))
        }) {
            // In the last phase, whose warnings are the shortest, the attack follows one that covers nothing.
            let (mut scene, act) = (
                lair(context),
                Act::Attacking {
                    attack,
                    tiles: Vec::new(),
                    lands: THRONE,
                    then: vec![attack],
                },
            );
            let now = scene.put_at(miner).now();
            scene.set(|live| {
                let monster = &mut live.wilds.creatures.present[0];
                (monster.act, monster.since, monster.ticks, monster.hp) =
                    (act, now, 1, Hundredths(100));
                if let Occupant::Dungeon(dungeon) = &mut live.wilds.glades[0].occupant {
                    dungeon.delve.monster_wounds = Hundredths::whole(199);
                }
            });
            assert_eq!(scene.wait(21).monster().ticks, 59);
            let is_out_of_range =
                attack.is_short() && miner.distance_squared(THRONE) > pattern::NEAR;
            assert!(
                scene.fork().wait(39).health() < 100 || is_out_of_range,
                "{attack} misses one who stands at {miner:?}"
            );
            let walks_clear = Direction::ALL
                .into_iter()
                .any(|way| scene.fork().walk(way, 39).health() == 100);
            let jumps_clear = scene
                .wait(20)
                .wilds_input(WildsInput::Jump)
                .wait(19)
                .health()
                == 100;
            assert!(
                walks_clear != attack.is_low() || is_out_of_range,
                "{attack} at {miner:?}"
            );
            assert!(
                jumps_clear == attack.is_low() || is_out_of_range,
                "{attack} at {miner:?}"
            );
            met.insert(attack);
        }
    }
    assert_eq!(met.len(), Attack::ALL.len());
}

#[test]
fn a_monster_is_open_only_after_a_miss_and_a_trinket_keeps_it_open_longer() {
    let after = |is_dodged: bool, gear: Option<Gear>| {
        let mut scene = lair(Context::Meteor);
        gear.map(|it| scene.give(Item::Gear(it, Ore::Titanium), 1));
        scene.stand(NEAR, Direction::North);
        while scene.monster().act.marked().is_empty() {
            scene.wait(1);
        }
        let safe = NEAR
            .square(2)
            .find(|it| !scene.monster().act.marked().contains(it))
            .unwrap();
        let lands = scene.monster().ends();
        scene
            .put_at(if is_dodged { safe } else { NEAR })
            .wait_until(lands);
        let (act, ticks, health) = (
            scene.monster().act.clone(),
            scene.monster().ticks,
            scene.health(),
        );
        assert!(blow::quarry(scene.face(THRONE).view()).is_some());
        (
            act,
            ticks,
            health,
            Hundredths::whole(200).minus(scene.swing().monster().hp).0,
        )
    };
    assert_eq!(after(false, None), (Act::Recovering, 48, 78, 50));
    assert_eq!(after(true, None), (Act::Open, 150, 100, 1000));
    assert_eq!(
        after(true, Some(Gear::Trinket)),
        (Act::Open, 195, 100, 1000)
    );
    assert_eq!(after(true, Some(Gear::Sword)), (Act::Open, 150, 100, 1600));
    assert_eq!(
        after(false, Some(Gear::Armour)),
        (Act::Recovering, 48, 84, 50)
    );
}

#[test]
fn strength_and_bounty_grow_with_depth_and_culture() {
    let figures = [
        ("depth = 1", 0),
        (HOUR_3, 0),
        (HOUR_3, 10),
        (HOUR_20, 10),
        (HOUR_20, 500),
    ]
    .map(|(hour, culture)| {
        let scene = at_the_throne(Context::Nest, hour, culture);
        (
            scene.monster().hp.round(),
            danger::bounty(scene.view().state, culture),
        )
    });
    assert_eq!(figures.map(|it| it.0), [200, 264, 324, 618, 702]);
    println!("{figures:?}");
    assert!(figures.is_sorted_by(|one, other| one.1 < other.1) && figures[3].1 > 10 * figures[0].1);
}

#[test]
fn no_monster_accepts_every_offering_and_the_warlord_makes_peace_only_with_a_supporter() {
    let spurned = |scene: &mut Scene| {
        scene.give(Item::VOTIVE, 4);
        Vec::from_iter(
            Plea::ALL
                .iter()
                .copied()
                .filter(|&it| scene.attempt(WildsInput::Offer(it)) == Err(Refusal::Spurned)),
        )
    };
    let each = Context::ALL.iter().map(|&it| spurned(&mut lair(it)));
    assert_eq!(
        Vec::from_iter(each),
        [
            [Plea::Dare],
            [Plea::Appease],
            [Plea::Oppose],
            [Plea::Appease]
        ]
    );
    assert_eq!(
        spurned(
            lair(Context::Camp)
                .set(|live| _ = live.venture.stances.insert(GLADE, Stance::Supported))
        ),
        []
    );
}

#[test]
fn peace_pays_half_and_leaves_no_trophy_and_a_ward_and_a_dare_trade_harm_against_bounty() {
    let mut peace = lair(Context::Growth);
    let bounty = danger::bounty(peace.view().state, 0);
    assert_eq!(
        (
            peace.appease().live().coins,
            peace.has(Discovery::Charm(Charm::LivingRoot))
        ),
        (bounty / 2, false)
    );
    for (plea, harm, percent) in [(Plea::Ward, 8, 100), (Plea::Dare, 48, 220)] {
        let mut scene = lair(Context::Growth);
        scene.give(Item::VOTIVE, 4);
        let answers = [(); 4].map(|()| scene.attempt(WildsInput::Offer(plea)));
        assert_eq!(answers, [Ok(()), Ok(()), Ok(()), Err(Refusal::NoChange)]);
        scene.stand(NEAR, Direction::North);
        while scene.health() == 100 {
            scene.wait(1);
        }
        assert_eq!(100 - scene.health(), harm);
        scene.set(|live| live.wilds.creatures.present[0].hp = Hundredths(1));
        scene.beat(scene.monster().id);
        assert_eq!(
            (scene.live().coins, scene.live().venture.favours.len()),
            (bounty * percent / 100, 0)
        );
    }
}
