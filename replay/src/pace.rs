//! `pace`: bots play two tunings of the mine on several seeds, and their times and earnings are compared.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use anyhow::Result;
use rayon::prelude::*;
use serde_json::{Value, json};
use sunstone_engine::{Seed, Tick};
use sunstone_mine::bots::pace::{self, Figure, Pacer, Run, STRETCH, Spread};
use sunstone_mine::content::tuning::Tuning;
use sunstone_mine::systems::balance::DESIGNED_DEPTH;
use sunstone_tool::games::read_tuning;
use sunstone_tool::output::{self, Output, Verdict};

#[derive(clap::Args)]
#[command(
    after_help = "Example: sunstone-replay pace --tuning new.toml --against old.toml --seeds 5"
)]
pub struct Args {
    /// The tuning to measure [default: the built-in one]
    #[arg(long, value_name = "FILE")]
    tuning: Option<PathBuf>,
    /// The tuning to compare it with [default: the built-in one]
    #[arg(long, value_name = "FILE")]
    against: Option<PathBuf>,
    /// How many seeds, counting up from 1
    #[arg(long, value_name = "K", default_value_t = 3, value_parser = clap::value_parser!(u64).range(1..=1_000))]
    seeds: u64,
    /// The floor to play down to
    #[arg(long, value_name = "N", default_value_t = DESIGNED_DEPTH, value_parser = clap::value_parser!(u32).range(2..=1_000))]
    depth: u32,
}

pub fn run(args: &Args, out: &mut Output) -> Result<Verdict> {
    let read = |path: &Option<PathBuf>| {
        read_tuning(path.as_deref(), |text| Ok(text.parse::<Tuning>()?))
            .map(Option::unwrap_or_default)
    };
    let mut tunings = vec![read(&args.tuning)?, read(&args.against)?];
    tunings.dedup();
    let bar = output::progress(
        "playing",
        tunings.len() as u64 * args.seeds * u64::from(args.depth),
    );
    let play = |tuning: &Tuning, seed| {
        let mut pacer = Pacer::new(Seed(seed), tuning.clone(), args.depth);
        while !pacer.run.is_over() {
            let before = pacer.run.deepest;
            pacer.play_on();
            bar.inc((pacer.run.deepest - before).into());
        }
        pacer.run
    };
    let runs: Vec<Vec<Run>> = (tunings.par_iter())
        .map(|tuning| {
            (1..=args.seeds)
                .into_par_iter()
                .map(|seed| play(tuning, seed))
                .collect()
        })
        .collect();
    let (new, old) = (&runs[0], &runs[runs.len() - 1]);
    let is_ok = new.iter().all(|it| it.trouble.is_none());
    let result = json!({ "ok": is_ok, "seeds": args.seeds, "depth": args.depth, "tuning": to_json(new), "against": to_json(old) });
    out.result(&result, || {
        table(args, new, (runs.len() > 1).then_some(old))
    })?;
    Ok(Verdict::ok_if(is_ok))
}

fn stopped(runs: &[Run]) -> impl Iterator<Item = (u64, u32, &String)> {
    runs.iter()
        .zip(1..)
        .filter_map(|(run, seed)| Some((seed, run.deepest, run.trouble.as_ref()?)))
}

fn to_json(runs: &[Run]) -> Value {
    let stopped: Value = stopped(runs)
        .map(|(seed, depth, why)| json!({ "seed": Seed(seed), "depth": depth, "why": why }))
        .collect();
    let (mut elevators, mut tiers, mut coins, mut goal) =
        (Vec::new(), Vec::new(), Vec::new(), None);
    for (figure, spread) in pace::spreads(runs) {
        match figure {
            Figure::Elevator(depth) => elevators.push(json!({ "depth": depth, "ticks": spread })),
            Figure::Tier(tier) => tiers.push(json!({ "tier": tier, "ticks": spread })),
            Figure::CoinsAnHour(end) => coins
                .push(json!({ "from": (end - STRETCH).max(1), "to": end - 1, "coins": spread })),
            Figure::Goal => goal = Some(spread),
        }
    }
    json!({ "elevators": elevators, "tiers": tiers, "goal": goal, "coins_an_hour": coins, "stopped": stopped })
}

fn table(args: &Args, new: &[Run], old: Option<&Vec<Run>>) -> String {
    let (after, before) = (
        pace::spreads(new),
        old.map_or(BTreeMap::new(), |it| pace::spreads(it)),
    );
    let line = |[name, new, old, change]: [&str; 4]| {
        format!("{name:<25}{new:<38}{old:<38}{change:>6}")
            .trim_end()
            .to_owned()
    };
    let mut lines = vec![
        format!(
            "The median of seeds 1 to {}, then the least and the most. Times are game time.",
            args.seeds
        ),
        line(if old.is_some() {
            ["", "tuning", "against", "change"]
        } else {
            ["", "tuning", "", ""]
        }),
    ];
    for &figure in after.keys().chain(before.keys()).collect::<BTreeSet<_>>() {
        let name = match figure {
            Figure::Elevator(depth) => format!("Elevator on L{depth}"),
            Figure::Tier(tier) => format!("Tier {tier} pickaxe"),
            Figure::Goal => format!("L{} reached", args.depth),
            Figure::CoinsAnHour(end) => {
                format!("Coins an hour, L{}-{}", (end - STRETCH).max(1), end - 1)
            }
        };
        let amount = |it: u64| {
            if matches!(figure, Figure::CoinsAnHour(_)) {
                it.to_string()
            } else {
                Tick(it).to_string()
            }
        };
        let cell = |spread: Option<&Spread>| {
            spread.map_or("never".to_owned(), |it| {
                let few = if it.seeds < new.len() {
                    format!(" {} of {}", it.seeds, new.len())
                } else {
                    String::new()
                };
                format!(
                    "{:>8} ({} to {}){few}",
                    amount(it.median),
                    amount(it.least),
                    amount(it.most)
                )
            })
        };
        let (after, before) = (after.get(&figure), before.get(&figure));
        let change = after.zip(before).and_then(|(after, before)| {
            let doubt = if after.overlaps(before) { "?" } else { "" };
            Some(format!("{doubt}{:+}%", after.percent_over(before)?))
        });
        lines.push(line([
            &name,
            &cell(after),
            &old.map(|_| cell(before)).unwrap_or_default(),
            &change.unwrap_or_default(),
        ]));
    }
    if old.is_some() {
        lines.push(
            "A change with ? is within the spread, so it may be chance. More --seeds can tell."
                .to_owned(),
        );
    }
    for (name, runs) in [
        ("the tuning", new),
        ("the one against", old.map_or(&[], Vec::as_slice)),
    ] {
        lines.extend(stopped(runs).map(|(seed, depth, why)| {
            format!("With {name}, seed {seed} stopped at L{depth}: {why}.")
        }));
    }
    lines.join("\n")
}
