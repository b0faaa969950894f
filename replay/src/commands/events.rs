//! `events`: what happened, a record a line.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, anyhow, ensure};
use serde_json::{Value, json};
use sunstone_core::{Game, Record, State, Tick};
use sunstone_store::{Archive, Entry, Error};

use crate::games::for_game;
use crate::output::{self, Output, Verdict};
use crate::readable::{inline, record_json, record_words};

const FOLLOW_INTERVAL: Duration = Duration::from_millis(250);

#[derive(clap::Args)]
#[command(after_help = "Example: sunstone-replay events my-save --kind wall_dug --depth 3")]
pub struct Args {
    /// A save folder or a .sunlog bundle
    save: PathBuf,
    /// Only these kinds, such as node_mined,wall_dug
    #[arg(long, value_delimiter = ',')]
    kind: Vec<String>,
    /// Only at this place: a depth such as 3 or L3, or base
    #[arg(long, visible_alias = "depth")]
    place: Option<String>,
    /// Only from this tick or h:mm:ss on
    #[arg(long, value_name = "TIME")]
    from: Option<Tick>,
    /// Only up to and including this tick or h:mm:ss
    #[arg(long, value_name = "TIME")]
    to: Option<Tick>,
    /// List the inputs too, with their refusals, and changes of tuning
    #[arg(long)]
    inputs: bool,
    /// Keep listing as a running game commits, until it closes the save
    #[arg(long)]
    follow: bool,
}

pub fn run(args: &Args, out: &mut Output) -> Result<Verdict> {
    let is_in_order = args.from.zip(args.to).is_none_or(|(from, to)| from <= to);
    ensure!(is_in_order, "--from is later than --to");
    let archive = super::open(&args.save)?;
    for_game!(archive.game(), list(&archive, args, out))
}

fn list<G: Game>(archive: &Archive, args: &Args, out: &mut Output) -> Result<Verdict> {
    let place = args
        .place
        .as_deref()
        .map(|name| serde_json::from_value(json!(name)));
    let place = place.transpose().map_err(|problem| anyhow!("{problem}"))?;
    let replay = archive.replay::<G>()?;
    let (state, steps) = match args.from.and_then(|from| from.0.checked_sub(1)) {
        Some(before) => {
            let (state, steps) = replay.resume_by(Tick(before));
            (state, Box::new(steps) as Box<dyn Iterator<Item = _>>)
        }
        None => (
            replay.genesis_state().clone(),
            Box::new(replay.steps()) as _,
        ),
    };
    let mut listing = Listing {
        args,
        out,
        state,
        place,
        kinds_met: BTreeSet::new(),
    };
    let mut goes_on = listing.print_all(steps)? && args.follow && archive.is_in_use();

    let mut printed = archive.end();
    while goes_on {
        listing.out.flush()?;
        std::thread::sleep(FOLLOW_INTERVAL);
        let later = super::open(&args.save)?;
        if later.end().records > printed.records {
            goes_on = listing.print_all(later.replay::<G>()?.steps_after(printed))?;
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
    Ok(Verdict::Well)
}

struct Listing<'a, G: Game> {
    args: &'a Args,
    out: &'a mut Output,
    /// Folded as the listing goes, to know where each record happened.
    state: State<G>,
    place: Option<G::Place>,
    kinds_met: BTreeSet<String>,
}

impl<G: Game> Listing<'_, G> {
    /// Tells whether later steps could still be wanted.
    fn print_all(&mut self, steps: impl Iterator<Item = Result<Entry<G>, Error>>) -> Result<bool> {
        for entry in steps {
            let entry = entry?;
            let tick = entry.step.tick;
            if self.args.to.is_some_and(|to| tick > to) {
                return Ok(false);
            }
            self.state.begin(&entry.step.cause);
            for (record, seq) in entry.step.records().zip(entry.seq..) {
                let event = if let Record::Event(event) = &record {
                    Some(event)
                } else {
                    None
                };
                if let Some(event) = event {
                    let damaged = |misfit| Error::Damaged {
                        record: seq,
                        problem: format!("{misfit}"),
                    };
                    self.state.apply(tick, event).map_err(damaged)?;
                }
                let place = G::place(self.state.live(), event);
                let is_wanted = (event.is_some()
                    || (self.args.inputs && !matches!(record, Record::Timer(_))))
                    && self.args.from.is_none_or(|from| tick >= from)
                    && (self.place.is_none() || self.place == place);
                if is_wanted {
                    self.print(
                        json!({ "seq": seq, "tick": tick, "place": place }),
                        &record,
                        tick,
                    )?;
                }
            }
        }
        Ok(true)
    }

    fn print(&mut self, mut line: Value, record: &Record<G>, tick: Tick) -> Result<()> {
        let record = record_json(record)?;
        let kind = inline(&record["kind"]);
        let is_wanted = self.args.kind.is_empty() || self.args.kind.contains(&kind);
        self.kinds_met.insert(kind);
        if !is_wanted {
            return Ok(());
        }
        for field in ["record", "kind", "data"] {
            line[field] = record[field].clone();
        }
        self.out.result(&line, || {
            let (seq, place) = (inline(&line["seq"]), inline(&line["place"]));
            format!(
                "#{seq:<7} {tick:>8}  tick {:<8} {place:<5} {}",
                tick.0,
                record_words(&line)
            )
        })
    }
}
