//! `blame`: the events that made a value or a tile what it is, and the inputs behind them.

use std::collections::{BTreeMap, VecDeque};

use anyhow::{Context, Result, bail};
use serde_json::{Value, json};
use sunstone_canvas::Tile;
use sunstone_engine::Tick;
use sunstone_plugin::blame::{Blame, Change};
use sunstone_plugin::describe::{counted, describe_record, inline};
use sunstone_plugin::erased::{AnyState, Part, Subject};
use sunstone_store::Archive;

use super::At;
use crate::differences::{self, brief, cut, look_up};
use crate::games;
use crate::names::{Misspelt, Names};
use crate::output::{self, Output, Verdict};
use crate::records::{describe_line, with_tick_and_seq};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  sunstone-replay blame my-save FIELD
  sunstone-replay blame my-save live.FIELD.KEY --at 0:05:00
  sunstone-replay blame my-save --tile 57,12")]
pub struct Args {
    #[command(flatten)]
    moment: At,
    /// A value, by its path in `state --json`. `live.` and `flags.` may be left out
    #[arg(required_unless_present = "tile", conflicts_with_all = ["tile", "place"])]
    path: Option<String>,
    /// In place of a path: a tile, with y growing southward
    #[arg(long, value_name = "X,Y", value_parser = parse_tile)]
    tile: Option<Tile>,
    /// The tile's place, as `events` names it [default: where the player is]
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
    blame(&archive, tick, args, out)?;
    Ok(Verdict::Ok)
}

fn blame(archive: &Archive, tick: Tick, args: &Args, out: &mut Output) -> Result<()> {
    let game = games::of(archive)?;
    let state = game.replay(archive)?.state_at(tick)?;
    let Some(tile) = args.tile else {
        let path = resolve(args.path.as_deref().unwrap_or_default(), &state.json()?)?;
        let checked = Names::of(game).check_path(&path);
        checked.with_context(|| format!("the path {path:?}"))?;
        return list(archive, (tick, &path), &mut watcher(&path), args.last, out);
    };
    let renderer = game.require_renderer()?;
    let place = match &args.place {
        Some(name) => game.parse_place(name)?,
        None => state
            .place(None)
            .context("the player is at no place then, so give --place, if the game has places")?,
    };
    let name = format!("{},{} on {}", tile.0, tile.1, place.text());
    let ground = renderer
        .create()
        .describe_tile(Subject::State(&*state, tick), &place, tile);
    let ground = ground.with_context(|| format!("there is no tile {name}"))?;
    let look = &mut |state: &dyn AnyState| renderer.tile_changes(state, &place, tile);
    list(
        archive,
        (tick, &format!("The tile {name} ({ground})")),
        look,
        args.last,
        out,
    )
}

/// Converts a path, which may be in jq's syntax, to a full dotted one. Adds `live.` or `flags.` if
/// that was left out.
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
        "the path {path:?}: {}; live has {}; flags has {}; and a place's deltas are masks.PLACE",
        Misspelt::new(first, &known.concat()),
        live.join(", "),
        flags.join(", ")
    )
}

/// Returns a function that reads `path` from a state. It serialises only the part that the path is
/// in, and only when that has changed.
fn watcher(path: &str) -> impl FnMut(&dyn AnyState) -> Value {
    let (part, rest) = path.split_once('.').unwrap_or((path, ""));
    let (place, within) = rest.split_once('.').unwrap_or((rest, ""));
    let mut last: Option<(Box<dyn AnyState>, Value)> = None;
    move |state| {
        let is_same = |old: &dyn AnyState| match part {
            "live" => old.has_same_live(state),
            "flags" => old.has_same_flags(state),
            "masks" => old.mask_addresses() == state.mask_addresses(),
            _ => old.rules() == state.rules(),
        };
        if let Some((_, value)) = last.as_ref().filter(|it| is_same(&*it.0)) {
            return value.clone();
        }
        let (whole, path) = match part {
            "live" => (state.part_json(Part::Live).ok(), rest),
            "flags" => (state.part_json(Part::Flags).ok(), rest),
            "masks" if !place.is_empty() => {
                let found = state.mask_places().iter().position(|it| it.text() == place);
                (
                    found.and_then(|it| state.part_json(Part::Mask(it)).ok()),
                    within,
                )
            }
            _ => (state.json().ok(), path),
        };
        let value = whole
            .and_then(|it| look_up(&it, path).cloned())
            .unwrap_or_default();
        last.insert((state.clone_box(), value)).1.clone()
    }
}

fn list(
    archive: &Archive,
    (tick, name): (Tick, &str),
    look: &mut dyn FnMut(&dyn AnyState) -> Value,
    last: Option<usize>,
    out: &mut Output,
) -> Result<()> {
    let replay = games::replay(archive)?;
    let mut blame = Blame::new(games::of(archive)?, replay.genesis_state(), look);
    let (at_first, most) = (blame.value.clone(), last.or((!out.is_json()).then_some(20)));
    let (mut shown, mut count, mut sums) = (VecDeque::new(), 0, Sums::default());
    for entry in replay.steps() {
        let entry = entry?;
        if entry.step.tick() > tick {
            break;
        }
        for change in blame.fold(entry.seq, &*entry.step)? {
            let line = change_json(change);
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
            describe_state(&at_first)
        ),
        _ => format!(
            "{name} is {} at {tick}. It was {} {start}, and {} changed it.",
            describe_state(&blame.value),
            describe_state(&at_first),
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
        .try_for_each(|line| out.result(line, || describe_change(line)))?;
    sums.words().map_or(Ok(()), |words| out.narrate(words))
}

fn describe_state(value: &Value) -> String {
    match value {
        Value::Null => "absent".to_owned(),
        Value::Object(fields) if fields.is_empty() => "untouched".to_owned(),
        other => brief(other),
    }
}

fn change_json(change: Change) -> Value {
    let mut line = with_tick_and_seq(change.tick, change.seq, change.event);
    (line["before"], line["after"]) = (change.before, change.after);
    line["timer"] = json!(change.timer.map(|it| it["kind"].clone()));
    line["input"] = json!(
        change
            .input
            .map(|(tick, seq, input)| with_tick_and_seq(tick, seq, input))
    );
    line
}

fn describe_change(line: &Value) -> String {
    let changes = differences::between(&line["before"], &line["after"]);
    let changes: Vec<_> = changes
        .iter()
        .take(4)
        .map(|it| it.describe_change())
        .collect();
    let input = &line["input"];
    let cause = match (&line["timer"], input.is_null()) {
        (Value::Null, true) => "by an upgrade".to_owned(),
        (Value::Null, false) => format!("by {}", describe_record(input)),
        (timer, true) => format!("by the timer {}", inline(timer)),
        (timer, false) => format!(
            "by {} at tick {}, through the timer {}",
            describe_record(input),
            input["tick"],
            inline(timer)
        ),
    };
    let event = cut(describe_line(line), 110);
    format!("  {event}\n           {}, {cause}", changes.join(", "))
}

/// For a numeric value: the total change and the number of changes, by cause.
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
