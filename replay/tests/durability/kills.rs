//! `kill -9` at any moment loses no acknowledged record, and makes or loses no item.

use std::path::Path;
use std::time::Duration;

use sunstone_engine::{Cause, Game, Seed, State};
use sunstone_mine::Mine;
use sunstone_store::{Archive, Session};

use super::bot::{Bot, check_has, save_on_the_brink};
use crate::shell::{Files, Shell, files, lay_out};
use crate::trials;

const KILLS_A_SAVE: u32 = 10;

#[test]
fn a_kill_while_creating_opening_or_playing_loses_nothing_acknowledged() {
    let (shell, mut dice) = (Shell::new(), Seed(1).dice("kills", &[]));
    let (save, kills) = (shell.path("save"), trials(40, 1_000));
    let mut before_an_ack = 0;
    for round in 0..kills / KILLS_A_SAVE {
        save_on_the_brink(&save, &mut dice);
        let opening = Bot::time_to_open(&shell, "save");
        match round % 4 {
            0 => std::fs::remove_dir_all(&save).unwrap(),
            _ => save_on_the_brink(&save, &mut dice),
        }
        let mut earlier = Archive::open(&save)
            .ok()
            .map(|log| log.until(log.through()).unwrap());
        for kill in 0..KILLS_A_SAVE {
            let mut bot = Bot::start(&shell, "save");
            let acknowledged = if kill < 2 || dice.below(4) == 0 {
                bot.kill_within(opening, &mut dice)
            } else {
                assert!(
                    bot.wait_for_acks(1 + dice.below(15)),
                    "{:?}",
                    std::fs::read_to_string(shell.path("said"))
                );
                bot.kill_within(Duration::from_millis(8), &mut dice)
            };
            before_an_ack += u32::from(acknowledged.is_none());
            if (acknowledged, earlier.is_some()) == (None, false)
                && !sunstone_store::is_save_folder(&save)
            {
                continue;
            }
            check_has(&save, acknowledged.unwrap_or(0));
            let log = Archive::open(&save).unwrap();
            if let Some(earlier) = earlier.replace(log.until(log.through()).unwrap()) {
                assert_eq!(log.last_shared(&earlier).unwrap(), earlier.end());
            }
        }
        shell.ok("verify save");
    }
    println!("{kills} kills in all, {before_an_ack} of them before the first acknowledgement");
}

/// What a kill leaves at each stage of a commit, and whether the commit is then kept.
fn stages(before: &Files, after: &Files) -> [(Files, bool); 3] {
    let with = |paths: &[&str]| {
        let is_new = |path: &Path| paths.iter().any(|it| path.starts_with(it));
        let old = before.iter().filter(|(path, _)| !is_new(path));
        let both = old.chain(after.iter().filter(|(path, _)| is_new(path)));
        both.map(|(path, bytes)| (path.clone(), bytes.clone()))
            .collect::<Files>()
    };
    let mut torn = with(&["journal"]);
    torn.get_mut(Path::new("journal/tail")).unwrap().pop();
    [
        (torn, false),
        (with(&["journal"]), true),
        (with(&["journal", "sled"]), true),
    ]
}

#[test]
fn a_kill_around_every_pickup_sale_and_floor_change_keeps_the_totals() {
    let shell = Shell::new();
    shell.ok("bot --seed 4 --minutes 40 --style wilds --out bot.sunlog");
    let log = Archive::open(shell.path("bot.sunlog")).unwrap();
    let (save, killed) = (shell.path("save"), shell.path("killed"));
    let mut game = Session::<Mine>::create(&save, log.seed(), Default::default()).unwrap();
    let (replay, mut met) = (log.replay::<Mine>().unwrap(), [0; 3]);
    let mut folded = replay.genesis_state().clone();
    let steps: Vec<_> = replay.steps().map(|entry| entry.unwrap().step).collect();
    for tick in steps.chunk_by(|a, b| a.tick == b.tick) {
        let was = folded.clone();
        tick.iter().for_each(|step| folded.fold(step).unwrap());
        let (old, new) = (was.live(), folded.live());
        let changes = [
            new.place != old.place,
            new.coins != old.coins,
            new.backpack != old.backpack,
        ];
        let sort = changes
            .iter()
            .position(|&it| it)
            .filter(|&it| met[it] < trials(5, u32::MAX));
        let sort = sort.filter(|_| tick[0].tick.0 > 0);
        let settle = |game: &mut Session<Mine>| {
            game.flush().unwrap();
            // A backup may be coming and going.
            let parts = ["journal", "sled"].map(|part| (Path::new(part), files(&save.join(part))));
            let within = |(part, files): (&'static Path, Files)| {
                files
                    .into_iter()
                    .map(move |(path, bytes)| (part.join(path), bytes))
            };
            let head = ("head".into(), std::fs::read(save.join("head")).unwrap());
            parts
                .into_iter()
                .flat_map(within)
                .chain([head])
                .collect::<Files>()
        };
        let before = sort.map(|_| settle(&mut game));
        game.advance_to(tick[0].tick).unwrap();
        for step in tick {
            if let Cause::Input(input) = step.cause {
                game.send(input).unwrap();
            }
        }
        let (Some(sort), Some(before)) = (sort, before) else {
            continue;
        };
        met[sort] += 1;
        for (files, is_kept) in stages(&before, &settle(&mut game)) {
            lay_out(&killed, &files);
            let resumed = Session::<Mine>::open(&killed).unwrap();
            Mine::check_invariants(resumed.view()).unwrap();
            // The tick's steps may be in more than one commit, and a torn one is played again.
            let mut possible: Vec<State<Mine>> = vec![was.clone()];
            for step in tick {
                let mut next = possible[possible.len() - 1].clone();
                next.fold(step).unwrap();
                possible.push(next);
            }
            let from = if is_kept { tick.len() } else { 0 };
            assert!(possible[from..].contains(resumed.view().state));
        }
    }
    assert!(met.iter().all(|&count| count > 0), "{met:?}");
    println!("{met:?} floor changes, trades and pickups in all");
}
