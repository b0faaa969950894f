//! `find`: the first moment at which a condition holds.

use std::ops::ControlFlow;
use std::path::PathBuf;

use anyhow::Result;
use serde_json::{Map, Value, json};
use sunstone::qa::readable::state_json;
use sunstone_core::{Game, Tick};
use sunstone_store::Archive;

use super::Span;
use crate::condition::{self, Condition};
use crate::differences::{brief, look_up};
use crate::games::for_game;
use crate::output::{Output, Verdict};
use crate::records::{self, Seen, line_words};

#[derive(clap::Args)]
#[command(after_help = format!("{}\nThe exit status is 1 if it never holds.\n\nExamples:
  sunstone-replay find my-save --when '.live.coins > 1000'
  sunstone-replay find my-save --when '.kind == \"wall_dug\" and .place == \"L3\"'", condition::HELP))]
pub struct Args {
    /// A save folder or a .sunlog bundle
    save: PathBuf,
    /// What to look for
    #[arg(long, value_name = "CONDITION")]
    when: String,
    #[command(flatten)]
    span: Span,
}

pub fn run(args: &Args, out: &mut Output) -> Result<Verdict> {
    args.span.check()?;
    let archive = super::open(&args.save)?;
    let found = for_game!(archive.game(), find(&archive, args))?;
    let nothing = json!({ "found": false, "tick": null, "seq": null });
    out.result(found.as_ref().unwrap_or(&nothing), || {
        found.as_ref().map_or("It never holds.".to_owned(), words)
    })?;
    Ok(Verdict::well_if(found.is_some()))
}

fn find<G: Game>(archive: &Archive, args: &Args) -> Result<Option<Value>> {
    let (replay, origin) = (archive.replay::<G>()?, archive.origin());
    let mut condition = Condition::new(&args.when, replay.genesis_state())?;
    let mut look = |seen: &Seen<'_, G>| {
        Ok(match condition.holds(seen)? {
            true => ControlFlow::Break(describe(seen, &args.when)?),
            false => ControlFlow::Continue(()),
        })
    };
    // It may hold already, before any record of the span.
    let from = args.span.from.unwrap_or_default().max(origin.tick);
    let (mut state, steps) = records::before(&replay, args.span.from);
    let mut seq = archive.end().records - 1;
    let mut steps = steps.peekable();
    if let Some(Ok(first)) = steps.peek() {
        seq = first.seq - 1;
    }
    while let Some(entry) = steps.next_if(|it| it.as_ref().is_ok_and(|it| it.step.tick < from)) {
        let entry = entry?;
        records::unfold(&mut state, (entry.seq, &entry.step), |_| {
            Ok(ControlFlow::<()>::Continue(()))
        })?;
        seq = entry.end.records - 1;
    }
    let start = Seen {
        tick: from,
        seq,
        record: None,
        state: &state,
    };
    if from <= archive.through()
        && let ControlFlow::Break(found) = look(&start)?
    {
        return Ok(Some(found));
    }
    for entry in steps {
        let entry = entry?;
        if args.span.has_ended(entry.step.tick) {
            break;
        }
        if let Some(found) = records::unfold(&mut state, (entry.seq, &entry.step), &mut look)? {
            return Ok(Some(found));
        }
    }
    condition.check_meaningful().map(|()| None)
}

/// The record, with the values of the state that the condition names.
fn describe<G: Game>(seen: &Seen<'_, G>, condition: &str) -> Result<Value> {
    let (mut found, state) = (seen.json()?, state_json(seen.state)?);
    let value = |path: &str| Some((path.to_owned(), look_up(&state, path)?.clone()));
    let named = condition::paths(condition).filter(|path| path.contains('.'));
    found["values"] = named.filter_map(value).collect::<Map<_, _>>().into();
    (found["found"], found["time"]) = (true.into(), seen.tick.to_string().into());
    Ok(found)
}

fn words(found: &Value) -> String {
    let tick = Tick(found["tick"].as_u64().unwrap_or(0));
    let mut words = match found["record"] == "start" {
        true => format!("It holds from the start, at tick {} ({tick})", tick.0),
        false => format!(
            "It first holds at tick {} ({tick}), after\n  {}",
            tick.0,
            line_words(found)
        ),
    };
    for (path, value) in found["values"].as_object().into_iter().flatten() {
        words += &format!("\n  .{path} is {}", brief(value));
    }
    words
}
