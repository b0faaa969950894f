//! One file for each command, and the arguments that several share.

pub mod audit;
mod batch;
pub mod blame;
pub mod bot;
pub mod clip;
pub mod demo;
mod destination;
pub mod diff;
pub mod events;
pub mod export;
pub mod find;
pub mod floor;
pub mod fork;
pub mod frame;
pub mod import;
pub mod info;
pub mod migrate;
pub mod repair;
pub mod report;
pub mod scenario;
pub mod shrink;
pub mod state;
pub mod tuning;
pub mod verify;

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use clap::ValueEnum;
use serde_json::{Value, json};
use sunstone::qa::report::{self as attached, Report};
use sunstone_core::Tick;
use sunstone_store::{Archive, Error, Origin};

use crate::output;

/// A save at one moment.
#[derive(clap::Args)]
pub struct At {
    /// A save folder or a .sunlog bundle
    save: PathBuf,
    /// A tick number or h:mm:ss [default: the end]
    #[arg(long, value_name = "TIME")]
    at: Option<Tick>,
}

impl At {
    fn open(&self) -> Result<(Archive, Tick)> {
        let archive = open(&self.save)?;
        let tick = self.at.unwrap_or(archive.through());
        Ok((archive, tick))
    }
}

/// A stretch of a save.
#[derive(clap::Args)]
pub struct Span {
    /// Only from this tick or h:mm:ss on
    #[arg(long, value_name = "TIME")]
    from: Option<Tick>,
    /// Only up to and including this tick or h:mm:ss
    #[arg(long, value_name = "TIME")]
    to: Option<Tick>,
}

impl Span {
    fn check(&self) -> Result<()> {
        let is_in_order = self.from.zip(self.to).is_none_or(|(from, to)| from <= to);
        ensure!(is_in_order, "--from is later than --to");
        Ok(())
    }

    fn has_begun(&self, tick: Tick) -> bool {
        self.from.is_none_or(|from| tick >= from)
    }

    fn has_ended(&self, tick: Tick) -> bool {
        self.to.is_some_and(|to| tick > to)
    }
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum RulesVersion {
    /// The one that the log was played under
    Recorded,
    /// This build's
    Latest,
}

/// Whatever is then done with the save shows how far it has read.
fn open(save: &Path) -> Result<Archive> {
    let archive = Archive::open(save).map_err(|error| match error {
        Error::NotFound(_) => error.into(),
        error => anyhow::Error::new(error).context(format!("{save:?}")),
    })?;
    let first = archive.origin().parent.map_or(0, |it| it.records);
    let bar = output::progress("reading", archive.end().records.saturating_sub(first));
    Ok(archive.observed(move |records| bar.set_position(records.saturating_sub(first))))
}

fn bug_report(archive: &Archive) -> Option<Report> {
    Report::read(archive.attachment(attached::DETAILS))
}

fn base_json(origin: Origin) -> Value {
    let parent = origin
        .parent
        .map(|it| json!({ "records": it.records, "head": it.head }));
    json!(origin.has_base.then(
        || json!({ "tick": origin.tick, "synthetic": origin.is_synthetic, "parent": parent })
    ))
}

/// What a reader must know of a log that does not start at its genesis.
fn base_words(origin: Origin) -> Option<String> {
    let start = format!(
        "starts at a base at {} (tick {})",
        origin.tick, origin.tick.0
    );
    origin.has_base.then(|| match origin.is_synthetic {
        true => format!("SYNTHETIC: it {start} that a scenario or `shrink` made, so it is no record of real play"),
        false => format!("trimmed: it {start}, which is taken on trust"),
    })
}
