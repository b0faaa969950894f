//! `blame`: the events that made a value or a tile what it is, and the inputs behind them.

use std::collections::{BTreeMap, VecDeque};

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};
use sunstone_canvas::Tile;
use sunstone_engine::Tick;
use sunstone_plugin::blame::{Blame, Change, Look};
use sunstone_plugin::describe::{counted, describe_record, inline};
use sunstone_plugin::erased::{AnyState, Subject};
use sunstone_qa::differences::{self, brief, cut, look_up};
use sunstone_qa::names::{Misspelt, Names};
use sunstone_qa::records::{describe_line, with_tick_and_seq};
use sunstone_qa::watch::Watch;
use sunstone_store::Archive;

use super::{At, item_name};
use crate::games;
use crate::output::{self, Output, Verdict};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  sunstone-replay blame my-save FIELD
  sunstone-replay blame my-save live.FIELD.KEY --at 0:05:00
  sunstone-replay blame my-save --item ITEM --from 1:00:00
  sunstone-replay blame my-save --tile 57,12")]
pub struct Args {
    #[command(flatten)]
    moment: At,
    /// A value, by its path in `state --json`. `live.` and `flags.` may be left out
    #[arg(required_unless_present_any = ["tile", "item"], conflicts_with_all = ["tile", "place", "item"])]
    path: Option<String>,
    /// In place of a path: one item, through all that can hold it
    #[arg(long, conflicts_with_all = ["tile", "place"])]
    item: Option<String>,
    /// Only the changes from this time on
    #[arg(long, value_name = "TIME")]
    from: Option<Tick>,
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
    ensure!(
        args.from.is_none_or(|from| from <= tick),
        "--from is later than {tick}, which is where the changes end"
    );
    if let Some(item) = &args.item {
        return list_item(archive, (tick, &*state), item, args, out);
    }
    let Some(tile) = args.tile else {
        let path =
            Names::of(game).resolve(args.path.as_deref().unwrap_or_default(), &state.json()?)?;
        let mut watch = Watch::new(&path);
        return list(
            archive,
            (tick, &path),
            &mut |state| watch.look(state),
            args,
            out,
        )
        .map(drop);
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
    let look = &mut |state: &dyn AnyState| Some(renderer.tile_changes(state, &place, tile));
    list(
        archive,
        (tick, &format!("The tile {name} ({ground})")),
        look,
        args,
        out,
    )
    .map(drop)
}

fn list_item(
    archive: &Archive,
    (tick, state): (Tick, &dyn AnyState),
    written: &str,
    args: &Args,
    out: &mut Output,
) -> Result<()> {
    let known = Vec::from_iter(state.holdings().into_keys());
    let misspelt = || match item_name::nearest(state, written) {
        Some(near) => Misspelt::new(written, &[near]),
        None => Misspelt::new(written, &known).listing(known.clone()),
    };
    let item = item_name::resolve(state, written);
    let item = &*item.with_context(|| format!("--item: {}", misspelt()))?;
    let mut last = None;
    let look = &mut |state: &dyn AnyState| {
        let holders = state.holders(item);
        (holders != last).then(|| {
            last = holders;
            json!(last)
        })
    };
    if list(archive, (tick, item), look, args, out)? == 0 && !known.iter().any(|it| it == item) {
        output::note(format_args!(
            "nobody holds any; what is held is: {}",
            known.join(", ")
        ));
    }
    Ok(())
}

/// Returns the count of changes.
fn list(
    archive: &Archive,
    (tick, name): (Tick, &str),
    look: Look<'_>,
    args: &Args,
    out: &mut Output,
) -> Result<u64> {
    let replay = games::replay(archive)?;
    let (mut blame, mut steps) = (
        Blame::new(games::of(archive)?, replay.genesis_state(), look),
        replay.steps().peekable(),
    );
    // The input behind a change can be from before `--from`, so the fold does not start at a snapshot.
    while let Some(entry) =
        steps.next_if(|it| it.as_ref().is_ok_and(|it| Some(it.step.tick()) < args.from))
    {
        entry
            .map_err(Into::into)
            .and_then(|it| blame.skip(it.seq, &*it.step))?;
    }
    blame.look_again();
    let (at_first, most) = (
        blame.value.clone(),
        args.last.or((!out.is_json()).then_some(20)),
    );
    let (mut shown, mut count, mut sums) = (VecDeque::new(), 0, Sums::default());
    for entry in steps {
        let entry = entry?;
        if entry.step.tick() > tick {
            break;
        }
        for change in blame.fold(entry.seq, &*entry.step)? {
            let line = change_json(change);
            count += 1;
            sums.add(&line, args.item.is_some());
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
    let start = match args.from {
        Some(from) => format!("before {from}"),
        None if archive.origin().has_base => "at the base".to_owned(),
        None => "at the start".to_owned(),
    };
    let describe = |value: &Value| {
        if args.item.is_some() {
            describe_holders(value)
        } else {
            describe_state(value)
        }
    };
    let [first, last] = [&at_first, &blame.value].map(describe);
    out.narrate(match count {
        0 => format!("{name} is {first} at {tick}, as it was {start}. Nothing has changed it."),
        _ => format!(
            "{name} is {last} at {tick}. It was {first} {start}, and {} changed it.",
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
    sums.words()
        .map_or(Ok(()), |words| out.narrate(words))
        .map(|()| count)
}

fn total(holders: &Value) -> f64 {
    holders
        .as_object()
        .into_iter()
        .flat_map(|it| it.values())
        .filter_map(Value::as_f64)
        .fold(0.0, |sum, it| sum + it)
}

fn describe_holders(holders: &Value) -> String {
    let each = Vec::from_iter(
        holders
            .as_object()
            .into_iter()
            .flatten()
            .map(|(holder, count)| format!("{holder} {count}")),
    );
    if each.is_empty() {
        "0".to_owned()
    } else {
        format!("{} ({})", total(holders), each.join(", "))
    }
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
    line["grant"] = json!(change.grant.map(|it| it["data"].clone()));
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
        _ if !line["grant"].is_null() => format!(
            "by a grant from {}, with the ticket {}",
            line["grant"]["by"], line["grant"]["ticket"]
        ),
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
    /// For an item, the value is its total over the holders.
    fn add(&mut self, line: &Value, is_of_an_item: bool) {
        let number = |it: &Value| {
            if is_of_an_item {
                Some(total(it))
            } else {
                it.as_f64().or(it.is_null().then_some(0.0))
            }
        };
        if let Some((before, after)) = number(&line["before"]).zip(number(&line["after"])) {
            let cause = match line["grant"].is_null() {
                true => inline(look_up(line, "input.kind").unwrap_or(&line["timer"])),
                false => "a grant".to_owned(),
            };
            let sink = line["data"]["sink"].as_str().filter(|_| is_of_an_item);
            let sink = sink.map(|it| format!(" ({it})")).unwrap_or_default();
            let what = format!("{}{sink} after {cause}", inline(&line["kind"]));
            let sum = self.0.entry(what).or_default();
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
