//! Gifts from support, at any moment of play.

use std::collections::BTreeSet;
use std::sync::Arc;

use sunstone_engine::{Bot, Cause, Edition, Game, Grant, Seed, Simulation, State, Tick};

use crate::Mine;
use crate::bots::{Chaos, Progress};
use crate::systems::input::Input;
use crate::values::ore::Ore;
use crate::values::place::Place;

/// Takes a grant in a copy of the game, and plays on a little.
fn try_a_grant(game: &Simulation<Mine>, brings_home: bool) {
    let (before, mut grant) = (game.view().state, Grant::default());
    (grant.game, grant.gift.brings_home) = (Mine::NAME.to_owned(), brings_home);
    grant
        .gift
        .items
        .extend([("silver".to_owned(), 40), ("coins".to_owned(), 7)]);
    let (mut copy, grant) = (
        Simulation::new(before.clone(), game.view().now),
        Arc::new(grant),
    );
    copy.run(Cause::Grant(grant.clone())).unwrap();
    let (was, live) = (before.live(), copy.view().state.live());
    assert_eq!(
        (live.coins, live.storage.count(Ore::Silver), &live.backpack),
        (
            was.coins + 7,
            was.storage.count(Ore::Silver) + 40,
            &was.backpack
        )
    );
    match brings_home {
        true => assert!(
            live.place == Place::Base
                && !live.is_locked()
                && !live.channel.is_open()
                && live.expedition.is_none()
        ),
        false => assert_eq!(
            (live.place, live.swing, live.task, live.channel),
            (was.place, was.swing, was.task, was.channel)
        ),
    }
    assert!(copy.view().would_refuse_grant(&grant).is_some());
    Mine::check_invariants(copy.view()).unwrap();
    copy.run(Cause::Input(Input::Stop)).unwrap();
    while copy
        .advance(game.view().now.after(600u32))
        .unwrap()
        .is_some()
    {}
    Mine::check_invariants(copy.view()).unwrap();
}

#[test]
fn a_grant_gives_and_brings_home_whatever_the_miner_is_doing() {
    let bots: [(Box<dyn Bot<Mine>>, u64); 2] = [
        (Box::new(Chaos::default()), 20),
        (Box::new(Progress::adventurous()), 120),
    ];
    let mut tried = BTreeSet::new();
    for (mut bot, minutes) in bots {
        let mut game = Simulation::new(
            State::new(Seed(4), Edition::new(Mine::RULES, Default::default())),
            Tick(0),
        );
        let mut next_turn = Tick(0);
        while next_turn < Tick(minutes * 3600) {
            while game.advance(next_turn).unwrap().is_some() {}
            let turn = bot.turn(game.view());
            turn.input.map(|it| game.run(Cause::Input(it)).unwrap());
            next_turn = next_turn.after(turn.wait_ticks);
            let live = game.view().state.live();
            let place = [
                live.place.depth().is_some(),
                live.place == Place::Wilds,
                live.place.lair().is_some(),
            ];
            if tried.insert((
                place,
                live.swing.is_some(),
                live.task.map(|it| it.chore as u8),
                live.channel.is_open(),
                live.crystal.at.is_some(),
                live.has_fallen(),
            )) {
                [false, true]
                    .into_iter()
                    .for_each(|it| try_a_grant(&game, it));
            }
        }
    }
    assert!(
        tried.iter().any(|it| it.0[2] && it.1)
            && tried.iter().any(|it| it.2.is_some())
            && tried.iter().any(|it| it.3),
        "{tried:?}"
    );
}
