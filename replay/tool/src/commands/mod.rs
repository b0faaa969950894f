//! One file for each command, and the arguments that several share.

pub mod account;
pub mod attest;
pub mod audit;
mod batch;
pub mod blame;
pub mod bot;
pub mod clip;
pub mod destination;
pub mod diff;
pub mod events;
pub mod export;
pub mod find;
pub mod fork;
pub mod frame;
pub mod grant;
pub mod hunt;
pub mod import;
pub mod info;
mod item_name;
mod junit;
mod keys;
pub mod link;
mod manifest;
pub mod migrate;
mod one_or_many;
mod parallel;
mod provenance;
pub mod redeem;
pub mod repair;
pub mod report;
pub mod scenario;
pub mod shrink;
pub mod state;
pub mod stats;
pub mod sync;
pub mod triage;
pub mod verify;

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use clap::ValueEnum;
use clap::builder::{PathBufValueParser, TypedValueParser};
use sunstone_engine::Tick;
use sunstone_plugin::locate;
use sunstone_plugin::report as attached;
use sunstone_plugin::report::Report;
use sunstone_qa::condition::Condition;
use sunstone_store::{Archive, Error};

use crate::output;
use crate::sources::{self, Save};

/// A save at one moment.
#[derive(clap::Args)]
pub struct At {
    /// A save folder or a .sunlog bundle
    #[arg(value_parser = save_argument())]
    save: PathBuf,
    /// A time, such as 1:30, 90s or a tick number [default: the end]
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
    /// Only from this time on
    #[arg(long, value_name = "TIME")]
    from: Option<Tick>,
    /// Only up to and including this time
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

/// Parses a `SAVE` argument. A part of a save stands for the save, and so does a folder that holds just one.
pub fn save_argument() -> impl TypedValueParser<Value = PathBuf> {
    PathBufValueParser::new().try_map(|path| {
        if sources::in_a_store(&path).is_some() {
            return Ok(path);
        }
        let save = locate::meant_save(&path)?;
        if save != path {
            note_meant(&path, &save);
        }
        anyhow::Ok(save)
    })
}

pub(crate) fn note_meant(path: &Path, save: &Path) {
    output::note(format_args!("{path:?} is taken to mean the save {save:?}"));
}

/// Opens a save, with a progress bar that follows whatever then reads it.
pub fn open(save: &Path) -> Result<Archive> {
    let archive = Save::named(save)?
        .open()
        .map_err(|error| match error.downcast_ref() {
            Some(Error::NotFound(_)) => error,
            _ => error.context(format!("{save:?}")),
        })?;
    note_troubles(save, &archive);
    let first = archive.origin().parent.map_or(0, |it| it.records);
    let bar = output::progress("reading", archive.end().records.saturating_sub(first));
    Ok(archive.observed(move |records| bar.set_position(records.saturating_sub(first))))
}

/// Prints warnings about a save that is still readable.
fn note_troubles(save: &Path, archive: &Archive) {
    for notice in archive.notices() {
        output::note(format_args!("{save:?}: {notice}"));
    }
    if archive.attachment(attached::DETAILS).is_some() && bug_report(archive).is_none() {
        let details = attached::DETAILS;
        output::note(format_args!(
            "{save:?}: its {details} cannot be read, so the player's note and settings are left out"
        ));
    }
}

fn bug_report(archive: &Archive) -> Option<Report> {
    Report::read(archive.attachment(attached::DETAILS))
}

/// Call this if a condition never held. Fails if it raised an error on every record, and warns if it did on some.
fn check_meaningful<T>(condition: &Condition<T>) -> Result<()> {
    condition
        .check_meaningful()
        .map(|warning| warning.into_iter().for_each(output::note))
}
