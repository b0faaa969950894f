//! `events`: what happened, a record a line.

use std::collections::BTreeSet;
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result};
use serde_json::Value;
use sunstone_plugin::describe::inline;
use sunstone_plugin::erased::{AnyEntry, AnyState, AnyValue, Entries, Sort};
use sunstone_store::Archive;

use super::Span;
use crate::condition::{self, Condition};
use crate::games;
use crate::names::Names;
use crate::output::{self, Output, Verdict};
use crate::records::{self, RecordWithState, describe_line};

const FOLLOW_INTERVAL: Duration = Duration::from_millis(250);

#[derive(clap::Args)]
#[command(after_help = format!("{}\n\nExamples:
  sunstone-replay events my-save --kind KIND,KIND --from 0:05:00
  sunstone-replay events my-save --inputs --when '.record == \"refusal\"'", condition::HELP))]
pub struct Args {
    /// A save folder or a .sunlog bundle
    #[arg(value_parser = crate::commands::save_argument())]
    save: PathBuf,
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
    /// List the inputs too, with their refusals, and changes of tuning
    #[arg(long)]
    inputs: bool,
    /// Keep listing as a running game commits, until it closes the save
    #[arg(long)]
    follow: bool,
}

pub fn run(args: &Args, out: &mut Output) -> Result<Verdict> {
    args.span.check()?;
    let archive = super::open(&args.save)?;
    list(&archive, args, out)
}

fn list(archive: &Archive, args: &Args, out: &mut Output) -> Result<Verdict> {
    let game = games::of(archive)?;
    let kinds = Names::of(game).kinds;
    for kind in args.kind.iter().filter(|kind| !kind.is_empty()) {
        kinds.check_text(kind).context("--kind")?;
    }
    let (mut state, steps) = records::before(&*games::replay(archive)?, args.span.from);
    let mut listing = Listing {
        args,
        out,
        place: args
            .place
            .as_deref()
            .map(|it| game.parse_place(it))
            .transpose()?,
        condition: args
            .when
            .as_deref()
            .map(|it| Condition::new(game, it))
            .transpose()?,
        kinds_met: BTreeSet::new(),
        has_printed: false,
    };
    let mut goes_on = listing.print_all(&mut *state, steps)? && args.follow && archive.is_in_use();

    output::end_progress();
    let mut printed = archive.end();
    while goes_on {
        listing.out.flush()?;
        std::thread::sleep(FOLLOW_INTERVAL);
        let later = Archive::open(&args.save)?;
        if later.end().records > printed.records {
            goes_on = listing.print_all(&mut *state, game.replay(&later)?.steps_after(printed))?;
            printed = later.end();
        }
        goes_on &= later.is_in_use();
    }

    for kind in args
        .kind
        .iter()
        .filter(|kind| !listing.kinds_met.contains(*kind))
    {
        let hint = if args.inputs {
            ""
        } else {
            " (inputs are listed only with --inputs)"
        };
        let met: Vec<_> = listing.kinds_met.iter().map(String::as_str).collect();
        output::note(format_args!(
            "nothing here is of kind {kind:?}{hint}; the kinds here are: {}",
            met.join(", ")
        ));
    }
    if let Some(condition) = listing.condition.filter(|_| !listing.has_printed) {
        condition.check_meaningful()?;
    }
    Ok(Verdict::Ok)
}

struct Listing<'a> {
    args: &'a Args,
    out: &'a mut Output,
    place: Option<AnyValue>,
    condition: Option<Condition>,
    kinds_met: BTreeSet<String>,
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
        let line = seen.json()?;
        let kind = inline(&line["kind"]);
        let is_of_kind = self.args.kind.is_empty() || self.args.kind.contains(&kind);
        self.kinds_met.insert(kind);
        match &mut self.condition {
            _ if !is_of_kind => Ok(()),
            None => self.print(&line),
            Some(condition) => {
                condition.ask(line, seen.state, ())?;
                match condition.is_full() {
                    true => self.print_held(),
                    false => Ok(()),
                }
            }
        }
    }

    fn print_held(&mut self) -> Result<()> {
        while let Some(condition) = &mut self.condition
            && let Some((line, ())) = condition.next_held()?
        {
            self.print(&line)?;
        }
        Ok(())
    }

    fn print(&mut self, line: &Value) -> Result<()> {
        self.has_printed = true;
        self.out.result(line, || describe_line(line))
    }
}
