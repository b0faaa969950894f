//! Creatures, the four monsters, and the ways to beat one.

use super::*;
use crate::content::floor::Tile;
use crate::systems::flags;
use crate::systems::wilds::creature::{Act, Role};
use crate::values::item::Tier;

const NEAR: TilePos = at(9, 10);
const FAR: TilePos = at(9, 14);

/// The monster begins an attack on a miner who stands there. It is kept on its throne until then.
fn wound_up(context: Context, miner: TilePos) -> (Scene, Vec<TilePos>) {
    let mut lair = inside(context, "", hall(&SHRINE));
    lair.stand(miner, Direction::North).wait(60);
    for _ in 0..100 {
        lair.wait_until(lair.monster().ends());
        if let Act::WindingUp { tiles, .. } = lair.monster().act.clone() {
            return (lair, tiles);
        }
        lair.set(|live| live.wilds.creatures.present[0].to = THRONE);
    }
    panic!("the {context} monster never attacks {miner:?}");
}

#[test]
fn each_monster_has_an_attack_for_near_and_one_for_far() {
    // Tiles that it covers and that it spares, as seen from the miner.
    let attacks: [(_, _, &[_], &[_]); 8] = [
        (Context::Nest, NEAR, &[(1, 0), (0, 1)], &[(1, 1)]),
        (Context::Nest, FAR, &[(1, 0), (-1, -3)], &[(2, 0)]),
        (Context::Meteor, NEAR, &[(6, 0), (0, -6)], &[(1, 1)]),
        (Context::Meteor, FAR, &[(1, 1), (-1, 0)], &[]),
        (Context::Growth, NEAR, &[(0, -3), (2, 0)], &[(0, 2)]),
        (Context::Growth, FAR, &[(5, -5), (0, -10)], &[(0, -2)]),
        (Context::Camp, NEAR, &[(2, 1), (-2, -1)], &[(0, -2)]),
        (Context::Camp, FAR, &[(0, 1), (0, -4)], &[(1, 0)]),
    ];
    for (context, miner, covered, spared) in attacks {
        let (mut lair, tiles) = wound_up(context, miner);
        let is_shown = |&(east, south): &_| tiles.contains(&miner.offset(east, south));
        assert!(covered.iter().all(is_shown), "{context} {tiles:?}");
        assert!(!spared.iter().any(is_shown), "{context} {tiles:?}");
        assert_eq!([lair.wait(68).health(), lair.wait(1).health()], [100, 78]);

        let has_charged = (context, miner) == (Context::Nest, FAR);
        assert_eq!(lair.monster().to, if has_charged { miner } else { THRONE });
        assert_eq!(
            (&lair.monster().act, lair.monster().ticks),
            (&Act::Recovering, 96)
        );
    }
}

#[test]
fn every_attack_can_be_dodged_by_a_miner_who_takes_a_third_of_a_second_to_see_it() {
    let ways = [
        (0, 1),
        (1, 1),
        (1, 0),
        (1, -1),
        (0, -1),
        (-1, -1),
        (-1, 0),
        (-1, 1),
    ];
    for &context in Context::ALL {
        for miner in [THRONE, NEAR, at(11, 10), at(11, 11), at(13, 6), FAR] {
            let (mut lair, _) = wound_up(context, miner);
            lair.wait(20);
            let escapes = |&(east, south): &_| {
                let way = Direction::of(east, south).unwrap();
                lair.fork().walk(way, 49).health() == 100
            };
            assert!(ways.iter().any(escapes), "{context} at {miner:?}");
        }
    }
}

#[test]
fn a_guard_logs_nothing_until_it_notices_and_then_comes_and_bites() {
    let mut nest = nest(&[(at(12, 12), Feature::Post)]);
    assert_eq!(nest.seconds(60).events(), []);
    nest.stand(at(10, 10), Direction::South);
    while nest.health() == 100 && nest.now() < Tick(0).after(70 * SECOND) {
        nest.wait(10);
    }
    assert_eq!(nest.health(), 90);
    assert!(
        !nest
            .stand(at(3, 2), Direction::South)
            .seconds(3)
            .creatures()[0]
            .is_awake()
    );
}

#[test]
fn a_blow_dazes_a_guard_and_a_second_beats_it() {
    let mut nest = nest(&[(THRONE, Feature::Post)]);
    let guard = &nest.put_at(THRONE).swing().creatures()[0];
    assert_eq!((guard.hp.round(), &guard.act), (10, &Act::Dazed));
    assert_eq!(nest.swing().creatures(), []);
}

#[test]
fn beaten_guards_stay_beaten_until_the_miner_leaves() {
    let mut nest = nest(&[(THRONE, Feature::Post), (at(15, 15), Feature::Post)]);
    nest.beat(nest.creatures()[0].id)
        .put_at(at(3, 2))
        .seconds(200);
    assert_eq!(
        (
            nest.glade(GLADE).dungeon().unwrap().culture,
            nest.creatures().len()
        ),
        (1, 1)
    );
    assert_eq!(nest.leave().enter(GLADE).creatures().len(), 2);
}

#[test]
fn nothing_sees_charges_or_is_struck_through_a_shut_gate() {
    let mut floor = hall(&SHRINE);
    (2..17).for_each(|x| floor.tiles.set(at(x, 8), Tile::Wall));
    floor.tiles.set(at(9, 8), Tile::Floor);
    floor.features.insert(at(9, 8), Feature::Gate);
    let mut nest = inside(Context::Nest, "", floor);
    nest.stand(at(9, 7), Direction::South).seconds(10).swing();
    assert_eq!(events_of!(nest, Creature), []);

    let now = nest.now();
    nest.set(|live| {
        let monster = &mut live.wilds.creatures.present[0];
        (monster.act, monster.since) = (Act::Startled, now);
    });
    assert_eq!(
        (nest.seconds(10).health(), nest.monster().to),
        (100, THRONE)
    );
}

#[test]
fn a_better_head_adds_a_little_and_a_ruined_one_still_bites() {
    let damage = |change: fn(&mut crate::systems::miner::tools::Pickaxe)| {
        let mut nest = nest(&SHRINE);
        nest.set(|live| change(&mut live.pickaxe))
            .face(THRONE)
            .swing();
        Hundredths::whole(200).minus(nest.monster().hp)
    };
    assert_eq!(damage(|_| {}), Hundredths(1000));
    assert_eq!(damage(|it| it.tier = Tier::ALL[4]), Hundredths(1600));
    assert_eq!(
        damage(|it| (it.primary, it.critical) = (Hundredths::ZERO, Hundredths::ZERO)),
        Hundredths(250)
    );
}

#[test]
fn a_toppled_pillar_wounds_and_dazes_only_a_monster_that_is_near_it() {
    let (near, far) = (at(9, 11), at(15, 13));
    let mut nest = nest(&[SHRINE[1], (near, Feature::Pillar), (far, Feature::Pillar)]);
    assert_eq!(nest.face(far).swing().monster().hp.round(), 200);
    assert!(nest.terrain().is_open(far));
    let monster = nest.face(near).swing().monster();
    assert_eq!(
        (monster.hp.round(), &monster.act, monster.ticks),
        (170, &Act::Dazed, 180)
    );
}

#[test]
fn a_monster_keeps_its_wounds_and_its_defeat_pays_and_disbands_its_guards() {
    let mut nest = nest(&[SHRINE[1], (at(16, 1), Feature::Post)]);
    nest.face(THRONE).swing().leave().enter(GLADE);
    assert_eq!(nest.monster().hp.round(), 190);
    assert_eq!(nest.creatures()[0].role, Role::Guard);
    nest.beat(nest.monster().id);
    assert!(nest.happened(flags::Event::MonsterDefeated {
        dungeon: NEST,
        was_appeased: false
    }));
    assert_eq!((nest.live().coins, nest.creatures()), (600, &[][..]));
}

#[test]
fn four_offerings_appease_it_which_counts_as_defeat() {
    let mut nest = nest(&SHRINE);
    assert_eq!(
        nest.attempt(WildsInput::Offer(Plea::Appease)),
        Err(Refusal::NotCarried)
    );
    nest.appease();
    assert!(nest.happened(flags::Event::MonsterDefeated {
        dungeon: NEST,
        was_appeased: true
    }));
    assert_eq!(
        (nest.live().coins, nest.flags().victories[&Context::Nest]),
        (600, 1)
    );
    assert_eq!(
        nest.give(Item::VOTIVE, 1)
            .attempt(WildsInput::Offer(Plea::Appease)),
        Err(Refusal::NoChange)
    );
}

#[test]
fn offerings_against_it_wound_it_but_never_to_death() {
    let mut nest = nest(&SHRINE);
    nest.give(Item::VOTIVE, 7);
    let left = [(); 6].map(|()| {
        nest.wilds_input(WildsInput::Offer(Plea::Oppose))
            .monster()
            .hp
            .round()
    });
    assert_eq!(left, [170, 140, 110, 80, 50, 20]);
    assert_eq!(
        nest.attempt(WildsInput::Offer(Plea::Oppose)),
        Err(Refusal::NoChange)
    );
    assert_eq!(nest.carried(Item::VOTIVE), 1);
}
