//! Ways in which other games' replays have broken, tried on the mine.

use std::collections::BTreeSet;

use sunstone_engine::{Bot, Cause, Seed, Tick};
use sunstone_mine::Mine;
use sunstone_mine::systems::input::Input;
use sunstone_mine::values::geometry::Direction;
use sunstone_plugin::describe::kind_and_data;
use sunstone_store::{Archive, Session};

use crate::shell::Shell;

fn kind(input: &Input) -> String {
    kind_and_data(serde_json::json!(input), "input").0
}

/// Quits, and gives the game as it is found again.
fn quit_and_resume(game: Session<Mine>, shell: &Shell) -> Session<Mine> {
    let (state, now, end) = (game.view().state.clone(), game.now(), game.end());
    drop(game);
    let resumed = Session::<Mine>::open(shell.path("save")).unwrap();
    assert!(*resumed.view().state == state && (resumed.now(), resumed.end()) == (now, end));
    resumed
}

#[test]
fn quitting_right_after_each_kind_of_input_loses_nothing() {
    let shell = Shell::new();
    // Otherwise the bot may never come by these, or takes days to.
    let tuning = "floors.dumbwaiter_percent = [[1, 100]]
        [discovery]
        relic_percent = { pocket = 100, cart = 100 }
        charm_prices.whetstone = { from_depth = 1, coins = 1 }
        buildings = { depot = { from_depth = 1, coins = 1 }, jeweller = { from_depth = 1, coins = 1 } }";
    let tuning = tuning.parse().unwrap();
    let mut game = Session::<Mine>::create(shell.path("save"), Seed(2), tuning).unwrap();
    let (mut bot, mut tried) = (sunstone_mine::bots::Chaos::default(), BTreeSet::new());
    // serde names them all when it is given one that is not among them.
    let all = serde_json::from_str::<Input>("\"?\"")
        .unwrap_err()
        .to_string()
        .matches('`')
        .count()
        / 2
        - 1;
    // The last few take most of a day to come by.
    let wanted = crate::trials(all - 6, all);
    while tried.iter().filter(|it: &&(String, bool)| it.1).count() < wanted {
        let turn = bot.turn(game.view());
        if let Some(input) = turn.input {
            let is_accepted = game.send(input).unwrap()[0].refusal.is_none();
            if tried.insert((kind(&input), is_accepted)) {
                println!("{}: {input:?}, {is_accepted}", game.now());
                game = quit_and_resume(game, &shell);
            }
        }
        game.advance_to(game.now().after(turn.wait_ticks)).unwrap();
        assert!(
            game.now() < Tick(30 * 216_000),
            "only these were tried: {tried:?}"
        );
    }
    drop(game);
    shell.ok("verify save");
}

#[test]
fn twenty_thousand_inputs_in_one_tick_reload_equal_and_verify() {
    let shell = Shell::new();
    let mut game =
        Session::<Mine>::create(shell.path("save"), Seed(1), Default::default()).unwrap();
    for direction in Direction::ALL.into_iter().cycle().take(20_000) {
        game.send(Input::Walk(direction)).unwrap();
    }
    drop(quit_and_resume(game, &shell));
    assert_eq!(shell.json("verify save")["ticks"], 0);
    shell.ok("audit save");
}

#[test]
fn a_bots_inputs_played_as_a_scenario_give_its_head() {
    let shell = Shell::new();
    shell.ok("bot --seed 6 --minutes 90 --style chaos --out bot.sunlog");
    let log = Archive::open(shell.path("bot.sunlog")).unwrap();
    let (mut script, mut now) = (
        format!(
            "seed = {}\ngenerator = 2\nallow_refusals = true\n[[step]]\n",
            log.seed()
        ),
        0,
    );
    for step in log
        .replay::<Mine>()
        .unwrap()
        .steps()
        .map(|it| it.unwrap().step)
    {
        if let Cause::Input(input) = step.cause {
            let wait = step.tick.0 - std::mem::replace(&mut now, step.tick.0);
            script += &format!(
                "wait = {wait}\n[[step]]\ninput = {}\n",
                toml::Value::try_from(input).unwrap()
            );
        }
    }
    shell.write(
        "same.toml",
        &format!("{script}wait = {}", log.through().0 - now),
    );
    assert_eq!(
        shell.json("run same.toml")["head"],
        log.end().head.to_string()
    );
}
