//! `find`: the first moment at which a condition holds.

use std::ops::ControlFlow;
use std::path::PathBuf;

use anyhow::Result;
use serde_json::{Map, Value, json};
use sunstone_engine::Tick;
use sunstone_plugin::erased::{AnyReplay, AnyState};
use sunstone_store::Archive;

use super::Span;
use crate::condition::{self, Condition};
use crate::differences::{brief, look_up};
use crate::games;
use crate::output::{Output, Verdict};
use crate::records::{self, RecordWithState, describe_line};

#[derive(clap::Args)]
#[command(after_help = format!("{}\nThe exit status is 1 if it never holds.\n\nExamples:
  sunstone-replay find my-save --when '.live.FIELD > 1000'
  sunstone-replay find my-save --when '.kind == \"KIND\" and .tick > 3600'", condition::HELP))]
pub struct Args {
    /// A save folder or a .sunlog bundle
    #[arg(value_parser = crate::commands::save_argument())]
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
    let found = find(&archive, args)?;
    let nothing = json!({ "found": false, "tick": null, "seq": null });
    out.result(found.as_ref().unwrap_or(&nothing), || {
        found.as_ref().map_or("It never holds.".to_owned(), words)
    })?;
    Ok(Verdict::ok_if(found.is_some()))
}

fn find(archive: &Archive, args: &Args) -> Result<Option<Value>> {
    let replay = games::replay(archive)?;
    let mut condition = Condition::new(games::of(archive)?, &args.when)?;
    let searched = visit_span(archive, &*replay, &args.span, |seen| {
        condition.ask(seen.json()?, seen.state, seen.state.clone_box())?;
        let held = condition.is_full().then(|| condition.next_held());
        let held = held.transpose()?.flatten();
        Ok(held.map_or(ControlFlow::Continue(()), ControlFlow::Break))
    });
    // A match that is still queued in the condition comes before the error or the end of the span.
    let found = match searched {
        Ok(Some(found)) => Some(found),
        ended => condition.next_held()?.map_or(ended, |it| Ok(Some(it)))?,
    };
    match found {
        Some((record, state)) => describe(record, &*state, &args.when).map(Some),
        None => condition.check_meaningful().map(|()| None),
    }
}

/// Calls `look` with the state at the start of the span and then with each record, until it breaks.
fn visit_span<T>(
    archive: &Archive,
    replay: &dyn AnyReplay<'_>,
    span: &Span,
    mut look: impl FnMut(&RecordWithState<'_>) -> Result<ControlFlow<T>>,
) -> Result<Option<T>> {
    // The condition may hold already, before any record of the span.
    let from = span.from.unwrap_or_default().max(archive.origin().tick);
    let (mut state, steps) = records::before(replay, span.from);
    let mut seq = archive.end().records - 1;
    let mut steps = steps.peekable();
    if let Some(Ok(first)) = steps.peek() {
        seq = first.seq - 1;
    }
    while let Some(entry) = steps.next_if(|it| it.as_ref().is_ok_and(|it| it.step.tick() < from)) {
        let entry = entry?;
        records::fold_records(&mut *state, (entry.seq, &*entry.step), |_| {
            Ok(ControlFlow::<()>::Continue(()))
        })?;
        seq = entry.end.records - 1;
    }
    let start = RecordWithState {
        tick: from,
        seq,
        record: None,
        state: &*state,
    };
    if from <= archive.through()
        && let ControlFlow::Break(found) = look(&start)?
    {
        return Ok(Some(found));
    }
    for entry in steps {
        let entry = entry?;
        if span.has_ended(entry.step.tick()) {
            break;
        }
        if let Some(found) =
            records::fold_records(&mut *state, (entry.seq, &*entry.step), &mut look)?
        {
            return Ok(Some(found));
        }
    }
    Ok(None)
}

/// The record, with the values of the state that the condition names.
fn describe(mut found: Value, state: &dyn AnyState, condition: &str) -> Result<Value> {
    let state = state.json()?;
    let tick = Tick(found["tick"].as_u64().unwrap_or(0));
    let value = |path: &str| Some((path.to_owned(), look_up(&state, path)?.clone()));
    let named = condition::paths(condition).filter(|path| path.contains('.'));
    found["values"] = named.filter_map(value).collect::<Map<_, _>>().into();
    (found["found"], found["time"]) = (true.into(), tick.to_string().into());
    Ok(found)
}

fn words(found: &Value) -> String {
    let tick = Tick(found["tick"].as_u64().unwrap_or(0));
    let mut words = match found["record"] == "start" {
        true => format!("It holds from the start, at tick {} ({tick})", tick.0),
        false => format!(
            "It first holds at tick {} ({tick}), after\n  {}",
            tick.0,
            describe_line(found)
        ),
    };
    for (path, value) in found["values"].as_object().into_iter().flatten() {
        words += &format!("\n  .{path} is {}", brief(value));
    }
    words
}
