//! A dungeon after its monster: rot, harvest, demolition, keeping, sacrifices and the return.

use super::*;
use crate::content::floor::Tile;
use crate::tests::scene::node;
use crate::values::context::Spoil;
use crate::values::ore::Ore;

const WALL: TilePos = at(1, 4);
const URN: TilePos = at(14, 2);
const PILLAR: TilePos = at(6, 2);
const SEAM: TilePos = at(4, 4);

fn furnished() -> Scene {
    let mut floor = hall(&SHRINE);
    floor.features.extend([
        (URN, Feature::Urn),
        (PILLAR, Feature::Pillar),
        (SEAM, Feature::Seam(Spoil::Chitin)),
    ]);
    floor.nodes.insert(SEAM, node(Ore::Stone, 20, 1, 4));
    inside(Context::Nest, "", floor)
}

/// At the door of a dungeon whose monster has just been appeased.
fn fallen() -> Scene {
    let mut scene = furnished();
    scene.appease().leave();
    scene
}

fn dig(scene: &mut Scene) -> &mut Scene {
    scene.stand(WALL.offset(1, 0), Direction::West).swing()
}

/// Asserts that the glade changes in this way after exactly so long.
#[track_caller]
fn after(scene: &mut Scene, seconds: u32, has_changed: fn(&Glade) -> bool) {
    assert!(!has_changed(&scene.wait(seconds * SECOND - 1).glade(GLADE)));
    assert!(has_changed(&scene.wait(1).glade(GLADE)));
}

fn is_ruin(glade: &Glade) -> bool {
    glade.occupant == Occupant::Ruin
}

fn is_back(glade: &Glade) -> bool {
    glade.thriving().is_some()
}

#[test]
fn while_the_monster_lives_nothing_can_be_done_to_its_walls() {
    let mut nest = furnished();
    assert_eq!(
        dig(&mut nest).swing().swing().terrain().tile(WALL),
        Tile::Wall
    );
    nest.leave()
        .give(Ore::Stone, 10)
        .give(Item::STAKE, 1)
        .give(Item::VOTIVE, 1);
    for wilds_input in [
        WildsInput::Demolish,
        WildsInput::Maintain,
        WildsInput::Stake,
        WildsInput::Sacrifice(1),
    ] {
        assert_eq!(nest.attempt(wilds_input), Err(Refusal::Contested));
    }
}

#[test]
fn it_rots_to_a_ruin_puts_the_miner_out_unhurt_and_is_forgotten_with_what_lay_in_it() {
    let mut scene = fallen();
    scene.enter(GLADE).give(Ore::Iron, 3).does(Input::Drop {
        item: Ore::Iron.into(),
        count: 3,
    });
    after(&mut scene, 1500, is_ruin);
    let cairn = scene.glade(GLADE).cairn;
    assert_eq!(
        (scene.live().place, scene.underfoot(), scene.health()),
        (Place::Wilds, cairn.offset(0, 1), 100)
    );
    assert!(
        scene
            .view()
            .state
            .masks()
            .get(&Place::Dungeon(NEST))
            .is_none()
    );
    assert!(scene.terrain().is_open(cairn.offset(1, -1)));
    assert_eq!(scene.attempt(WildsInput::Pass), Err(Refusal::OutOfReach));
}

#[test]
fn a_dug_wall_gives_stone_and_takes_a_minute_off_the_rot() {
    let mut scene = fallen();
    assert_eq!(dig(scene.enter(GLADE)).terrain().tile(WALL), Tile::Floor);
    assert_eq!(scene.carried(Ore::Stone), 2);
    assert_eq!(
        scene.glade(GLADE).rot().unwrap().crumbles,
        Tick(0).after(1440 * SECOND)
    );
}

#[test]
fn the_last_wall_brings_it_down_in_mid_swing() {
    let mut scene = fallen();
    dig(scene.enter(GLADE).seconds(1470));
    assert_eq!(
        (scene.live().place, scene.carried(Ore::Stone)),
        (Place::Wilds, 2)
    );
    assert!(is_ruin(&scene.glade(GLADE)));
}

#[test]
fn it_can_be_demolished_once_for_its_stone() {
    let mut scene = fallen();
    assert!(is_ruin(
        &scene.wilds_input(WildsInput::Demolish).glade(GLADE)
    ));
    assert_eq!(
        scene.attempt(WildsInput::Demolish),
        Err(Refusal::NoSuchOffer)
    );
    assert_eq!(scene.carried(Ore::Stone), 30);
}

#[test]
fn maintenance_puts_off_the_ruin_and_sacrifices_can_be_prepaid() {
    let mut scene = fallen();
    scene.give(Item::VOTIVE, 2);
    assert_eq!(
        scene.attempt(WildsInput::Sacrifice(1)),
        Err(Refusal::NotKept)
    );
    assert_eq!(
        scene.attempt(WildsInput::Maintain),
        Err(Refusal::CannotAfford)
    );
    scene.give(Ore::Stone, 10).wilds_input(WildsInput::Maintain);
    assert_eq!(
        [0, 3, 2].map(|spells| scene.attempt(WildsInput::Sacrifice(spells))),
        [Err(Refusal::NoChange), Err(Refusal::CannotAfford), Ok(())]
    );
    assert_eq!(
        scene.glade(GLADE).rot().unwrap().returns,
        Tick(0).after(5400 * SECOND)
    );
    assert!(scene.live().backpack.is_empty());
    after(&mut scene, 3300, is_ruin);
}

#[test]
fn a_claim_holds_off_the_rot_which_starts_afresh_when_it_lapses() {
    let mut scene = fallen();
    scene
        .claim(GLADE)
        .give(Item::VOTIVE, 2)
        .wilds_input(WildsInput::Sacrifice(2));
    after(&mut scene, 3600 + 1500, is_ruin);
}

#[test]
fn a_kept_dungeons_monster_returns_a_full_spell_after_the_keeping_began() {
    let mut by_claim = fallen();
    after(by_claim.seconds(1000).claim(GLADE), 1800, is_back);
    let mut by_work = fallen();
    after(
        by_work
            .seconds(1000)
            .give(Ore::Stone, 10)
            .wilds_input(WildsInput::Maintain),
        1800,
        is_back,
    );
}

#[test]
fn it_returns_whole_with_its_urns_and_pillars_and_can_be_beaten_again() {
    let mut scene = furnished();
    scene
        .face(THRONE)
        .swing()
        .face(URN)
        .wilds_input(WildsInput::Handle)
        .face(PILLAR)
        .swing();
    scene
        .face(ALTAR)
        .wilds_input(WildsInput::Offer(Plea::Oppose))
        .appease()
        .leave()
        .claim(GLADE)
        .enter(GLADE);
    assert_eq!(scene.seconds(1800).monster().hp.round(), 200);
    assert_eq!(
        [URN, PILLAR].map(|it| scene.terrain().is_used(it)),
        [false; 2]
    );
    assert_eq!(dig(&mut scene).terrain().tile(WALL), Tile::Wall);
    assert_eq!(scene.appease().flags().victories[&Context::Nest], 2);
}

#[test]
fn no_pillar_comes_back_over_the_miner() {
    let mut scene = fallen();
    scene
        .claim(GLADE)
        .enter(GLADE)
        .face(PILLAR)
        .swing()
        .put_at(PILLAR);
    assert!(is_back(&scene.seconds(1800).glade(GLADE)));
    assert!(scene.terrain().is_open(PILLAR));
}

#[test]
fn seams_grow_back_whole_in_a_kept_dungeon_only() {
    for (is_kept, chitin) in [(true, 8), (false, 4)] {
        let mut scene = fallen();
        if is_kept {
            scene.claim(GLADE);
        }
        scene
            .enter(GLADE)
            .face(SEAM)
            .swing()
            .swing()
            .leave()
            .seconds(1200);
        scene.enter(GLADE).face(SEAM).swing().swing();
        assert_eq!(scene.carried(Item::Spoil(Spoil::Chitin)), chitin);
    }
}
