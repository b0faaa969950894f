//! New characters, their meteors and their gifts.

use super::*;
use crate::values::context::Meteor;
use crate::values::item::Tier;
use crate::values::ore::Ore;

fn to_the_well(scene: &mut Scene) -> &mut Scene {
    let terrain = scene.terrain();
    let beside = town::WELL
        .sides()
        .into_iter()
        .find(|&it| terrain.is_open(it));
    scene.put_at(beside.unwrap())
}

fn on_offer(scene: &Scene) -> Vec<Meteor> {
    let all = Meteor::ALL.iter().copied();
    all.filter(|it| it.is_on_offer(scene.view().state))
        .collect()
}

#[test]
fn a_meteor_is_on_offer_while_a_dungeon_of_its_context_holds_sway() {
    let mut scene = nest(&SHRINE);
    assert_eq!(on_offer(scene.seconds(359)), [Meteor::Wandering]);
    assert_eq!(
        on_offer(scene.seconds(1)),
        [Meteor::Wandering, Meteor::Burrowing]
    );
    assert_eq!(on_offer(scene.appease()), [Meteor::Wandering]);
    let wilds_input = WildsInput::NewCharacter(Meteor::Burrowing);
    assert_eq!(
        to_the_well(scene.go_home()).attempt(wilds_input),
        Err(Refusal::NoSuchOffer)
    );
}

#[test]
fn each_meteor_brings_its_own_gift_once_in_a_world() {
    for (context, meteor, coins, item, count) in [
        (Context::Nest, Meteor::Wandering, 50, "torch", 6),
        (Context::Nest, Meteor::Burrowing, 200, "iron_ingot", 12),
        (Context::Meteor, Meteor::Throned, 900, "cog", 1),
        (Context::Growth, Meteor::Verdant, 200, "stake", 3),
        (Context::Camp, Meteor::Burning, 400, "votive", 6),
    ] {
        let mut town = quiet("");
        to_the_well(town.leave().raise(GLADE, context).seconds(360));
        let live = town.wilds_input(WildsInput::NewCharacter(meteor)).live();
        let carried: Vec<_> = live.backpack.iter().collect();
        assert_eq!(
            (live.coins, carried),
            (coins, vec![(item.parse().unwrap(), count)])
        );
        let live = town
            .quit_and_resume()
            .wilds_input(WildsInput::NewCharacter(meteor))
            .live();
        assert_eq!((live.coins, live.backpack.is_empty()), (0, true));
    }
}

#[test]
fn backpack_coins_and_pickaxe_are_a_characters_and_the_rest_is_the_worlds() {
    let setup = "depth = 0\npickaxe = 3\ncoins = 700\nbackpack = { gold = 5 }\n\
                 storage = { iron = 9 }\nblueprints = [2]\nelevators = [10]";
    let mut town = arranged(setup, "", None);
    let (before, flags) = (to_the_well(&mut town).live().clone(), town.flags().clone());
    town.wilds_input(WildsInput::NewCharacter(Meteor::Wandering));
    assert_eq!(
        (
            town.live().coins,
            town.live().pickaxe.tier,
            town.carried(Ore::Gold)
        ),
        (50, Tier::FIRST, 0)
    );
    assert_eq!(town.live().storage, before.storage);
    assert_eq!(
        (&town.flags().blueprints, &town.flags().elevators),
        (&flags.blueprints, &flags.elevators)
    );

    let live = town
        .quit_and_resume()
        .wilds_input(WildsInput::PlayAs(0))
        .live();
    assert_eq!(
        (live.coins, &live.pickaxe, &live.backpack),
        (700, &before.pickaxe, &before.backpack)
    );
    assert_eq!(town.wilds_input(WildsInput::PlayAs(1)).live().coins, 50);
}

#[test]
fn they_are_made_and_changed_only_at_the_well_and_there_are_at_most_eight() {
    let (mut town, new) = (quiet(""), WildsInput::NewCharacter(Meteor::Wandering));
    assert_eq!(town.attempt(new), Err(Refusal::OutOfReach));
    assert_eq!(town.leave().attempt(new), Err(Refusal::OutOfReach));
    (1..8).fold(to_the_well(&mut town), |town, _| town.wilds_input(new));
    assert_eq!(town.attempt(new), Err(Refusal::NoRoom));
    assert_eq!(
        [7, 8].map(|it| town.attempt(WildsInput::PlayAs(it))),
        [Err(Refusal::NoSuchOffer); 2]
    );
    assert_eq!(
        town.go_out().attempt(WildsInput::PlayAs(0)),
        Err(Refusal::OutOfReach)
    );
}
