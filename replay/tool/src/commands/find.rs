//! `find`: the first moment at which a condition holds.

use std::ops::ControlFlow::{Break, Continue};

use anyhow::{Context, Result};
use serde_json::{Map, Value, json};
use sunstone_engine::Tick;
use sunstone_plugin::erased::AnyState;
use sunstone_qa::condition::{self, Condition};
use sunstone_qa::differences::{brief, look_up};
use sunstone_qa::records::describe_line;
use sunstone_qa::search::{self, Position};
use sunstone_store::Archive;

use super::Span;
use super::batch::{self, Batch, PassedOver, Report, Tally};
use super::one_or_many::{Saves, Suited};
use crate::games;
use crate::output::{Output, Verdict};

#[derive(clap::Args)]
#[command(after_help = format!("{}\nThe exit status is 1 if it never holds in any save, and 2 if one could not be searched.\n\nExamples:
  sunstone-replay find my-save --when '.live.FIELD > 1000'
  sunstone-replay find reports/ --when '.kind == \"KIND\" and .tick > 3600'", condition::HELP))]
pub struct Args {
    #[command(flatten)]
    saves: Saves,
    /// What to look for
    #[arg(long, value_name = "CONDITION")]
    when: String,
    #[command(flatten)]
    span: Span,
}

/// A status of 1 says that the condition never holds, so damage is never that.
pub fn run(args: &Args, out: &mut Output) -> Result<Verdict> {
    args.span.check()?;
    if let Some(save) = args.saves.only() {
        return match super::open(&save).and_then(|it| report(&it, args)) {
            Ok(Report {
                json,
                words,
                verdict,
            }) => out.result(&json, || words).map(|()| verdict),
            Err(error) => Ok(Verdict::report(&error).max(Verdict::CouldNotRun)),
        };
    }
    let suited = Suited::by(|game| Condition::<()>::new(game, &args.when).map(drop))?;
    let tally = Tally::new(Some(["save", "match", "do not"]), None);
    let tally =
        Batch::of(&args.saves.arguments, "searching")?.run(tally, out, |job| {
            match suited.open(job.save).and_then(|it| report(&it, args)) {
                Err(error) if !error.is::<PassedOver>() => Ok(Report {
                    verdict: Verdict::CouldNotRun,
                    ..batch::failure(&error)
                }),
                other => other,
            }
        })?;
    Ok(match tally.worst() {
        Verdict::CouldNotRun => Verdict::CouldNotRun,
        _ => Verdict::ok_if(tally.count(Verdict::Ok) > 0),
    })
}

fn report(archive: &Archive, args: &Args) -> Result<Report> {
    Ok(match find(archive, args)? {
        Some(found) => Report {
            verdict: Verdict::Ok,
            words: words(&found),
            json: found,
        },
        None => Report {
            verdict: Verdict::Finding,
            json: json!({ "found": false, "tick": null, "seq": null }),
            words: "It never holds.".to_owned(),
        },
    })
}

fn find(archive: &Archive, args: &Args) -> Result<Option<Value>> {
    let (game, span) = (
        games::of(archive)?,
        search::Span {
            from: args.span.from,
            to: args.span.to,
        },
    );
    let mut condition = Condition::new(game, &args.when)?;
    let Some(position) = search::matches(game, archive, span, &mut condition, Break)? else {
        return super::check_meaningful(&condition).map(|()| None);
    };
    // To keep each state until its answer has come would cost more than to fold up to this one again.
    let there = search::Span {
        from: Some(position.tick),
        to: None,
    };
    let found = search::visit_span(
        game,
        archive,
        if position.is_start { span } else { there },
        |seen| match Position::of(seen) == position {
            true => describe(seen.json()?, seen.state, &args.when).map(Break),
            false => Ok(Continue(())),
        },
    );
    found?
        .context("the save changed while it was read")
        .map(Some)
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
