//! `blame`: the events that made a value or a tile what it is, and the inputs behind them.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use anyhow::{Context, Result, bail};
use serde_json::{Value, json};
use sunstone::qa::blame::{Blame, Change};
use sunstone::qa::readable::{counted, inline, record_json, record_words, state_json, words};
use sunstone::qa::{Inspect, Tile};
use sunstone_core::{Game, State, Tick, View};
use sunstone_store::{Archive, Error};

use super::At;
use crate::differences::{self, brief, cut, look_up};
use crate::games::{for_game, read_place};
use crate::names::{Misspelt, Names};
use crate::output::{self, Output, Verdict};
use crate::records::{dated, line_words};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  sunstone-replay blame my-save coins
  sunstone-replay blame my-save live.backpack.iron --at 0:05:00
  sunstone-replay blame my-save --depth 3 --tile 57,12")]
pub struct Args {
    #[command(flatten)]
    moment: At,
    /// A value, by its path in `state --json`. `live.` and `flags.` may be left out
    #[arg(required_unless_present = "tile", conflicts_with_all = ["tile", "place"])]
    path: Option<String>,
    /// In place of a path: a tile, with y growing southward
    #[arg(long, value_name = "X,Y", value_parser = parse_tile)]
    tile: Option<Tile>,
    /// The tile's place: a depth such as 3 or L3 [default: where the player is]
    #[arg(long, visible_alias = "depth", requires = "tile")]
    place: Option<String>,
    /// List only the last so many changes [default: 20, and all of them with --json]
    #[arg(long, value_name = "N")]
    last: Option<usize>,
}

fn parse_tile(text: &str) -> Result<Tile, String> {
    let pair = text.trim_matches(['[', ']']).split_once(',');
    let tile = pair.and_then(|(x, y)| x.trim().parse().ok().zip(y.trim().parse().ok()));
    tile.ok_or_else(|| "give two whole numbers, such as 57,12".to_owned())
}

pub fn run(args: &Args, out: &mut Output) -> Result<Verdict> {
    let (archive, tick) = args.moment.open()?;
    for_game!(archive.game(), blame(&archive, tick, args, out))?;
    Ok(Verdict::Well)
}

fn blame<G: Inspect>(archive: &Archive, tick: Tick, args: &Args, out: &mut Output) -> Result<()> {
    let state = archive.replay::<G>()?.state_at(tick)?;
    let Some(tile) = args.tile else {
        let path = resolve(
            args.path.as_deref().unwrap_or_default(),
            &state_json(&state)?,
        )?;
        let checked = Names::of::<G>().check_path(&path);
        checked.with_context(|| format!("the path {path:?}"))?;
        return list(archive, (tick, &path), watcher::<G>(&path), args.last, out);
    };
    let place = match &args.place {
        Some(name) => read_place::<G>(name)?,
        None => G::place(state.live(), None).context("give --place")?,
    };
    let (name, cache) = (
        format!("{},{} on {}", tile.0, tile.1, words(&place)),
        Default::default(),
    );
    let ground = G::tile_words(View::new(&state, &cache, tick), &place, tile);
    let ground = ground.with_context(|| format!("there is no tile {name}"))?;
    let look = |state: &State<G>| G::tile_changes(state, &place, tile);
    list(
        archive,
        (tick, &format!("The tile {name} ({ground})")),
        look,
        args.last,
        out,
    )
}

/// Takes jq's way of writing a path too, and finds the part of the state that a short one is in.
fn resolve(written: &str, state: &Value) -> Result<String> {
    let path = written
        .replace('[', ".")
        .replace([']', '"'], "")
        .replace("..", ".");
    let path = path.trim().trim_start_matches('.');
    let first = path.split('.').next().unwrap_or(path);
    if state.get(first).is_some() {
        return Ok(path.to_owned());
    }
    let mut parts = ["live", "flags"].into_iter();
    if let Some(part) = parts.find(|part| state[part].get(first).is_some()) {
        return Ok(format!("{part}.{path}"));
    }
    let keys = |of: &Value| -> Vec<String> {
        let fields = of.as_object().into_iter();
        fields.flat_map(|it| it.keys().cloned()).collect()
    };
    let known = [state, &state["live"], &state["flags"]].map(keys);
    let [_, live, flags] = &known;
    bail!(
        "the path {path:?}: {}; live has {}; flags has {}; and a floor is masks.PLACE",
        Misspelt::new(first, &known.concat()),
        live.join(", "),
        flags.join(", ")
    )
}

/// Reads a path of the state, and writes out no more of the state than it must.
fn watcher<G: Game>(path: &str) -> impl FnMut(&State<G>) -> Value {
    let (part, rest) = path.split_once('.').unwrap_or((path, ""));
    let (place, within) = rest.split_once('.').unwrap_or((rest, ""));
    let pick = |whole: Value, path| look_up(&whole, path).cloned().unwrap_or_default();
    let mut last: Option<(State<G>, Value)> = None;
    move |state| {
        let is_same = |old: &State<G>| match part {
            "live" => old.live() == state.live(),
            "flags" => old.flags() == state.flags(),
            "masks" => {
                let addresses = |it: &State<G>| {
                    it.masks()
                        .shared()
                        .map(|it| Arc::as_ptr(it.1))
                        .collect::<Vec<_>>()
                };
                addresses(old) == addresses(state)
            }
            _ => old.rules() == state.rules(),
        };
        if let Some((_, value)) = last.as_ref().filter(|it| is_same(&it.0)) {
            return value.clone();
        }
        let value = match part {
            "live" => pick(json!(state.live()), rest),
            "flags" => pick(json!(state.flags()), rest),
            "masks" if !place.is_empty() => {
                let found = state.masks().iter().find(|it| words(it.0) == place);
                pick(json!(found.map(|it| it.1)), within)
            }
            _ => pick(state_json(state).unwrap_or_default(), path),
        };
        last.insert((state.clone(), value)).1.clone()
    }
}

fn list<G: Inspect>(
    archive: &Archive,
    (tick, name): (Tick, &str),
    look: impl FnMut(&State<G>) -> Value,
    last: Option<usize>,
    out: &mut Output,
) -> Result<()> {
    let replay = archive.replay::<G>()?;
    let mut blame = Blame::new(replay.genesis_state().clone(), look);
    let (at_first, most) = (blame.value.clone(), last.or((!out.is_json()).then_some(20)));
    let (mut shown, mut count, mut sums) = (VecDeque::new(), 0, Sums::default());
    for entry in replay.steps() {
        let entry = entry?;
        if entry.step.tick > tick {
            break;
        }
        let changes = blame.fold(entry.seq, &entry.step);
        let damaged = |misfit| Error::Damaged {
            record: entry.seq,
            problem: format!("{misfit}"),
        };
        for change in changes.map_err(damaged)? {
            let line = change_json(&change)?;
            count += 1;
            sums.add(&line);
            match most {
                None => out.result(&line, String::new)?,
                Some(most) => {
                    shown.push_back(line);
                    shown.drain(..shown.len().saturating_sub(most));
                }
            }
        }
    }
    output::end_progress();
    let start = if archive.origin().has_base {
        "at the base"
    } else {
        "at the start"
    };
    out.narrate(match count {
        0 => format!(
            "{name} is {} at {tick}, as it was {start}. Nothing has changed it.",
            state_words(&at_first)
        ),
        _ => format!(
            "{name} is {} at {tick}. It was {} {start}, and {} changed it.",
            state_words(&blame.value),
            state_words(&at_first),
            counted(count, "event")
        ),
    })?;
    if count > shown.len() as u64 {
        out.narrate(format_args!(
            "The last {}, of which --last N shows more:",
            shown.len()
        ))?;
    }
    shown
        .iter()
        .try_for_each(|line| out.result(line, || change_words(line)))?;
    sums.words().map_or(Ok(()), |words| out.narrate(words))
}

fn state_words(value: &Value) -> String {
    match value {
        Value::Null => "absent".to_owned(),
        Value::Object(fields) if fields.is_empty() => "untouched".to_owned(),
        other => brief(other),
    }
}

fn change_json<G: Inspect>(change: &Change<G>) -> Result<Value> {
    let mut line = dated(change.tick, change.seq, &change.event)?;
    let input = change.input.as_ref().map(|it| dated(it.0, it.1, &it.2));
    line["before"] = change.before.clone();
    line["after"] = change.after.clone();
    line["timer"] = json!(
        change
            .timer
            .as_ref()
            .map(record_json)
            .transpose()?
            .map(|it| it["kind"].clone())
    );
    line["input"] = json!(input.transpose()?);
    Ok(line)
}

fn change_words(line: &Value) -> String {
    let changes = differences::between(&line["before"], &line["after"]);
    let changes: Vec<_> = changes.iter().take(4).map(|it| it.change_words()).collect();
    let input = &line["input"];
    let cause = match (&line["timer"], input.is_null()) {
        (Value::Null, true) => "by an upgrade".to_owned(),
        (Value::Null, false) => format!("by {}", record_words(input)),
        (timer, true) => format!("by the timer {}", inline(timer)),
        (timer, false) => format!(
            "by {} at tick {}, through the timer {}",
            record_words(input),
            input["tick"],
            inline(timer)
        ),
    };
    let event = cut(line_words(line), 110);
    format!("  {event}\n           {}, {cause}", changes.join(", "))
}

/// For a number: how much each sort of cause has added or taken, and how many times.
#[derive(Default)]
struct Sums(BTreeMap<String, (f64, u64)>);

impl Sums {
    fn add(&mut self, line: &Value) {
        let number = |it: &Value| it.as_f64().or(it.is_null().then_some(0.0));
        if let Some((before, after)) = number(&line["before"]).zip(number(&line["after"])) {
            let cause = look_up(line, "input.kind").unwrap_or(&line["timer"]);
            let sum = (self
                .0
                .entry(format!("{} after {}", inline(&line["kind"]), inline(cause))))
            .or_default();
            *sum = (sum.0 + after - before, sum.1 + 1);
        }
    }

    fn words(&self) -> Option<String> {
        let mut sums: Vec<_> = self.0.iter().collect();
        sums.sort_by(|a, b| b.1.0.total_cmp(&a.1.0));
        let line = |(cause, (sum, times)): (&String, &(f64, u64))| {
            format!(
                "\n  {:>+10}  {cause}, {}",
                (sum * 100.0).round() / 100.0,
                counted(*times, "time")
            )
        };
        (!sums.is_empty())
            .then(|| format!("In all:{}", sums.into_iter().map(line).collect::<String>()))
    }
}
