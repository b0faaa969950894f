//! `events`: what happened, a record a line.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::ops::ControlFlow;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use serde_json::Value;
use sunstone_plugin::erased::{AnyEntry, AnyGame, AnyRecord, AnyState, AnyValue, Entries, Sort};
use sunstone_qa::condition::{self, Condition};
use sunstone_qa::names::Names;
use sunstone_qa::records::{self, RecordWithState, describe_line};
use sunstone_store::Archive;

use super::Span;
use super::batch::{Batch, Report, Tally};
use super::one_or_many::{Saves, Suited};
use crate::games;
use crate::output::{self, Output, Verdict};

const FOLLOW_INTERVAL: Duration = Duration::from_millis(250);

#[derive(clap::Args)]
#[command(after_help = format!("{}\n\nExamples:
  sunstone-replay events my-save --kind KIND,KIND --from 0:05:00
  sunstone-replay events my-save --inputs --when '.record == \"refusal\"'", condition::HELP))]
pub struct Args {
    #[command(flatten)]
    saves: Saves,
    /// Only these kinds, with commas between them
    #[arg(long, value_delimiter = ',')]
    kind: Vec<String>,
    /// Only at this place, named as the listing names it
    #[arg(long, visible_alias = "depth")]
    place: Option<String>,
    #[command(flatten)]
    span: Span,
    /// Only where this holds
    #[arg(long, visible_alias = "where", value_name = "CONDITION")]
    when: Option<String>,
    /// List the inputs too, with their refusals, changes of tuning, and grants
    #[arg(long)]
    inputs: bool,
    /// Keep listing as a running game commits, until it closes the save
    #[arg(long)]
    follow: bool,
}

pub fn run(args: &Args, out: &mut Output) -> Result<Verdict> {
    args.span.check()?;
    if let Some(save) = args.saves.only() {
        return list(&super::open(&save)?, (&save, false), args, out).map(|()| Verdict::Ok);
    }
    ensure!(!args.follow, "--follow takes one save");
    let suited = Suited::by(|game| filters(game, args).map(drop))?;
    let tally =
        Batch::of(&args.saves.arguments, "reading")?.run(Tally::new(None, None), out, |job| {
            list(
                &suited.open(job.save)?,
                (&job.save.name, true),
                args,
                job.out,
            )?;
            Ok(Report {
                verdict: Verdict::Ok,
                json: Value::Null,
                words: String::new(),
            })
        })?;
    Ok(tally.worst())
}

/// Checks `--kind`, and returns `--place` and `--when`.
fn filters(
    game: &'static AnyGame,
    args: &Args,
) -> Result<(Option<AnyValue>, Option<Condition<Value>>)> {
    let kinds = Names::of(game).kinds;
    for kind in args.kind.iter().filter(|kind| !kind.is_empty()) {
        kinds.check_text(kind).context("--kind")?;
    }
    let place = args
        .place
        .as_deref()
        .map(|it| game.parse_place(it))
        .transpose()?;
    Ok((
        place,
        args.when
            .as_deref()
            .map(|it| Condition::new(game, it))
            .transpose()?,
    ))
}

fn list(
    archive: &Archive,
    (save, is_one_of_many): (&Path, bool),
    args: &Args,
    out: &mut Output,
) -> Result<()> {
    let game = games::of(archive)?;
    let (place, condition) = filters(game, args)?;
    let (mut state, steps) = records::before(&*games::replay(archive)?, args.span.from);
    let mut listing = Listing {
        args,
        out,
        named: is_one_of_many.then_some(save),
        place,
        condition,
        kinds_met: BTreeSet::new(),
        has_printed: false,
    };
    let mut goes_on = listing.print_all(&mut *state, steps)? && args.follow && archive.is_in_use();

    if !is_one_of_many {
        output::end_progress();
    }
    let mut printed = archive.end();
    while goes_on {
        listing.out.flush()?;
        std::thread::sleep(FOLLOW_INTERVAL);
        let later = Archive::open(save)?;
        if later.end().records > printed.records {
            goes_on = listing.print_all(&mut *state, game.replay(&later)?.steps_after(printed))?;
            printed = later.end();
        }
        goes_on &= later.is_in_use();
    }

    for kind in args
        .kind
        .iter()
        .filter(|kind| !is_one_of_many && !listing.kinds_met.contains(kind.as_str()))
    {
        let hint = if args.inputs {
            ""
        } else {
            " (inputs are listed only with --inputs)"
        };
        let met: Vec<_> = listing.kinds_met.iter().map(AsRef::as_ref).collect();
        output::note(format_args!(
            "nothing here is of kind {kind:?}{hint}; the kinds here are: {}",
            met.join(", ")
        ));
    }
    if let Some(condition) = listing.condition.filter(|_| !listing.has_printed) {
        super::check_meaningful(&condition)?;
    }
    Ok(())
}

struct Listing<'a> {
    args: &'a Args,
    out: &'a mut Output,
    place: Option<AnyValue>,
    /// The save, if each line is to say which.
    named: Option<&'a Path>,
    condition: Option<Condition<Value>>,
    kinds_met: BTreeSet<Cow<'static, str>>,
    has_printed: bool,
}

impl Listing<'_> {
    /// Prints the matching records. Returns `false` once the steps are past `--to`.
    fn print_all(&mut self, state: &mut dyn AnyState, steps: Entries<'_>) -> Result<bool> {
        let goes_on = self.visit_all(state, steps);
        // Print the matches that are still queued in the condition before returning any error.
        self.print_held()?;
        goes_on
    }

    fn visit_all(&mut self, state: &mut dyn AnyState, steps: Entries<'_>) -> Result<bool> {
        for entry in steps {
            let AnyEntry { seq, step, .. } = entry?;
            if self.args.span.has_ended(step.tick()) {
                return Ok(false);
            }
            records::fold_records(state, (seq, &*step), |seen| {
                self.visit(seen).map(ControlFlow::<()>::Continue)
            })?;
        }
        Ok(true)
    }

    fn visit(&mut self, seen: &RecordWithState<'_>) -> Result<()> {
        let is_listed = seen.is(Sort::Event) || (self.args.inputs && !seen.is(Sort::Timer));
        let is_here = self.place.is_none() || seen.state.is_at(seen.record, self.place.as_ref());
        if !(is_listed && is_here && self.args.span.has_begun(seen.tick)) {
            return Ok(());
        }
        let kind = seen
            .record
            .map(AnyRecord::kind)
            .transpose()?
            .unwrap_or_default();
        let is_of_kind = self.args.kind.is_empty() || self.args.kind.iter().any(|it| *it == kind);
        self.kinds_met.insert(kind);
        match &mut self.condition {
            _ if !is_of_kind => Ok(()),
            None => self.print(seen.json()?),
            Some(condition) => {
                condition.ask(seen, || seen.json())?;
                match condition.is_full() {
                    true => self.print_held(),
                    false => Ok(()),
                }
            }
        }
    }

    fn print_held(&mut self) -> Result<()> {
        while let Some(condition) = &mut self.condition
            && let Some(line) = condition.next_held()?
        {
            self.print(line)?;
        }
        Ok(())
    }

    fn print(&mut self, mut line: Value) -> Result<()> {
        self.has_printed = true;
        let Some(save) = self.named else {
            return self.out.result(&line, || describe_line(&line));
        };
        line["save"] = save.to_string_lossy().into();
        self.out
            .result(&line, || format!("{save:?}: {}", describe_line(&line)))
    }
}
