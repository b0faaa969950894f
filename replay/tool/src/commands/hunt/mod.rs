//! `hunt`: explores a game for faults, and gives each as a shrunk scenario.

mod files;

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use cpu_time::ProcessTime;
use serde_json::{Value, json};
use sunstone_engine::Seed;
use sunstone_plugin::describe::{counted, inline};
use sunstone_plugin::erased::AnyGame;
use sunstone_qa::condition::{self, Condition};
use sunstone_qa::differences::look_up;
use sunstone_qa::faults::{Fault, Kind};
use sunstone_qa::names::Names;
use sunstone_qa::shrinker::Base;

use self::files::Folder;
use super::batch::note_passed_over;
use crate::games;
use crate::hunt::Hunt;
use crate::hunt::trail::{Point, Start};
use crate::output::{self, Output, Verdict};
use crate::sources::{Sources, Wanted};

const USUAL_STEPS: u64 = 1_000_000;
const MOST_FAULTS: usize = 50;

#[derive(clap::Args)]
#[command(after_help = format!("{}
The same build, seed and steps give the same hunt. The exit status is 1 if it finds a fault.

Examples:
  sunstone-replay hunt --out found
  sunstone-replay hunt reports/ --out found --when '.live.FIELD < 0'
  sunstone-replay hunt --out found --maximise FIELD --seconds 600", condition::HELP))]
pub struct Args {
    /// Start from where these saves end, and not from new games
    #[arg(value_name = "SAVE")]
    saves: Vec<PathBuf>,
    /// The folder for what it finds. Nothing in it is overwritten
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// The game [default: that of the first save, or else the first]
    #[arg(long)]
    game: Option<String>,
    /// For the hunt's own choices, and its first new game
    #[arg(long, default_value = "1", allow_negative_numbers = true, value_parser = Seed::from_typed)]
    seed: Seed,
    /// Also a fault, and one that ends the hunt
    #[arg(long, value_name = "CONDITION")]
    when: Option<String>,
    /// Make this value of the state large, and look for inputs that raise it for ever at no cost
    #[arg(long, visible_alias = "maximize", value_name = "PATH")]
    maximise: Option<String>,
    /// Stop after about so many inputs and timers [default: 1000000, or with --seconds no limit]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    steps: Option<u64>,
    /// Stop after so much processor time
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    seconds: Option<u32>,
}

/// Returns the game, and the end of each save of it.
fn starts(args: &Args) -> Result<(&'static AnyGame, Vec<Point>)> {
    let sources = Sources::find(&args.saves, (Wanted::Saves, None), note_passed_over)?;
    let (is_one, mut points) = (sources.count == Some(1), Vec::new());
    let mut game = args
        .game
        .as_deref()
        .map(|it| games::all().named(it))
        .transpose()?;
    for source in sources.saves {
        let source = source?;
        let save = &source.name;
        let mut read = || {
            let log = source.open()?;
            let own = games::of(&log)?;
            ensure!(
                game.get_or_insert(own).name() == own.name(),
                "it is of the game {:?}",
                own.name()
            );
            let base = Base {
                state: own.replay(&log)?.state_at(log.through())?,
                tick: log.through(),
            };
            Point::at(Start::Save(save.clone(), base), own)
        };
        match read() {
            Ok(point) => points.push(point),
            Err(error) if !is_one => note_passed_over(save, &format!("{error:#}")),
            // As text, so that damage is not taken for a fault that was found.
            Err(error) => anyhow::bail!("{save:?}: {error:#}"),
        }
    }
    ensure!(
        args.saves.is_empty() || !points.is_empty(),
        "every one was passed over, so there is nothing to start from"
    );
    Ok((
        game.map_or_else(|| games::all().named_or_first(None), Ok)?,
        points,
    ))
}

fn path_to_maximise(game: &'static AnyGame, written: &str) -> Result<String> {
    let state = Point::at(Start::NewGame(Seed(1)), game)?.state.json()?;
    let path = Names::of(game).resolve(written, &state)?;
    ensure!(
        look_up(&state, &path).is_none_or(Value::is_number),
        "{path} is not a number"
    );
    Ok(path)
}

pub fn run(args: &Args, out: &mut Output) -> Result<Verdict> {
    let (game, saves) = starts(args)?;
    args.when
        .as_deref()
        .map(|it| Condition::<()>::new(game, it))
        .transpose()?;
    let maximised = args
        .maximise
        .as_deref()
        .map(|it| path_to_maximise(game, it))
        .transpose()
        .context("--maximise")?;
    let folder = Folder::open(&args.out, game)?;
    let mut hunt = Hunt::new(
        game,
        args.seed,
        saves,
        [args.when.clone(), maximised.clone()],
    );
    let most_steps = args.steps.unwrap_or(if args.seconds.is_some() {
        u64::MAX
    } else {
        USUAL_STEPS
    });
    let (bar, started) = (output::progress("hunting", 1_000), ProcessTime::try_now()?);
    let (mut met, mut faults, mut has_a_loop, mut share) =
        (Vec::<Fault>::new(), Vec::new(), false, 0.0);
    while share < 1.0
        && faults.len() < MOST_FAULTS
        && met.iter().all(|it| it.kind != Kind::Condition)
    {
        let (round, before) = (hunt.play_round(most_steps - hunt.steps)?, faults.len());
        for (fault, trail) in round.faults {
            if !met.iter().any(|it| it.is_like(&fault, game)) {
                faults.push(folder.write_fault(&fault, &trail, args.when.as_deref())?);
                met.push(fault);
            }
        }
        if let Some((endless, path)) = round
            .endless
            .zip(maximised.as_deref())
            .filter(|_| !has_a_loop)
        {
            faults.push(folder.write_loop(endless, path)?);
            has_a_loop = true;
        }
        for fault in &mut faults[before..] {
            fault["steps"] = hunt.steps.into();
            out.narrate(describe_fault(fault))?;
        }
        let time = args
            .seconds
            .map(|it| {
                started
                    .try_elapsed()
                    .map(|used| used.as_secs_f64() / f64::from(it))
            })
            .transpose()?;
        share = (hunt.steps as f64 / most_steps as f64).max(time.unwrap_or(0.0));
        bar.set_position((share * 1_000.0) as u64);
    }
    if met.iter().all(|it| it.kind != Kind::Condition) {
        hunt.check_condition()?.into_iter().for_each(output::note);
    }
    let highest = hunt
        .highest
        .as_ref()
        .zip(maximised)
        .map(|(it, path)| folder.write_highest(it, &path))
        .transpose()?;
    let mut never = Names::of(game).event_kinds.texts();
    never.retain(|it| !hunt.event_kinds.contains(it.as_str()));
    never.sort();
    never.dedup();
    let result = json!({
        "game": game.name(),
        "seed": args.seed,
        "steps": hunt.steps,
        "kinds_reached": hunt.event_kinds,
        "kinds_never_reached": never,
        "faults": faults,
        "highest": highest,
    });
    output::end_progress();
    out.result(&result, || describe(&result))?;
    Ok(Verdict::ok_if(faults.is_empty()))
}

fn describe_fault(fault: &Value) -> String {
    let field = |name: &str| inline(&fault[name]);
    format!(
        "After {} steps, {}\n  {}, which takes {}\n  {} has all the play that led there",
        field("steps"),
        field("description"),
        fault["scenario"],
        counted(fault["count"].as_u64().unwrap_or(0), "input"),
        fault["whole"]
    )
}

fn describe(result: &Value) -> String {
    let list =
        |name: &str| Vec::from_iter(result[name].as_array().into_iter().flatten().map(inline));
    let (faults, reached, never) = (
        list("faults").len(),
        list("kinds_reached").len(),
        list("kinds_never_reached"),
    );
    let mut words = format!(
        "{} steps found {}, and reached {reached} of {} kinds of event.",
        result["steps"],
        counted(faults as u64, "fault"),
        reached + never.len()
    );
    words.extend((!never.is_empty()).then(|| format!("\nNever reached: {}.", never.join(", "))));
    if let highest @ Value::Object(_) = &result["highest"] {
        words += &format!(
            "\nThe highest {} was {}, at {} of {}.",
            inline(&highest["path"]),
            highest["value"],
            inline(&highest["time"]),
            highest["log"]
        );
    }
    words
}
