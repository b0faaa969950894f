//! Save folders: creating one, opening one to play, and opening one to read.
//!
//! ```text
//! lock        held by the one process that writes
//! head        how much of the log has been acknowledged, and the commits that sled does not have yet
//! journal/    the log: sealed segments, and a tail of commits
//! sled/       the log again, with the current state, masks and flags
//! snapshots/  the state at the end of each segment, for readers
//! bookmarks   the moments that were marked and the sittings, with a second copy in journal/
//! backups/    the log as bundles, from some while ago
//! damaged/    whatever healing has replaced
//! ```

pub mod backups;
pub mod bookmarks;
mod committer;
pub mod copies;
pub mod database;
pub mod disk;
pub mod erased;
mod fast_forward;
pub mod file_tips;
pub mod files;
pub mod head;
pub mod histories;
pub mod import;
pub mod journal;
pub mod lock;
pub mod log_files;
mod maintenance;
pub mod migrate;
mod new_folder;
mod read;
mod rebuild_database;
mod reconcile;
mod recover;
mod repair_segment;
mod service;
pub mod snapshots;
#[cfg(test)]
mod tests;
pub mod unfinished;
pub mod writer;

use std::fs;
use std::io::{BufReader, ErrorKind};
use std::path::Path;

use self::erased::{AnyGame, AnyState};
use crate::log::record::EncodedStep;

use self::lock::Lock;
use self::service::Service;
use crate::bundle::Bundle;
use crate::error::{IoContext, Result};
use crate::log::block::Block;
use crate::log::genesis::Genesis;
use crate::log::mark::Tip;
use crate::{Archive, Error};

/// A save folder that has been opened for play.
pub struct Opened {
    pub service: Service,
    pub state: AnyState,
    /// The most recent steps, whose events are needed to draw the first frame.
    pub recent: Vec<EncodedStep>,
}

/// Creates a save. The folder becomes one when the genesis segment is written, after the head.
/// Opening derives the other files, so a kill at any point leaves either no save or a complete one.
pub fn create(game: AnyGame, folder: &Path, genesis: &Genesis) -> Result<Opened> {
    let genesis = Block::of_genesis(genesis)?;
    let taken = || Error::AlreadyExists(folder.to_owned());
    let check_vacant = || is_vacant(folder)?.then_some(()).ok_or_else(taken);
    check_vacant()?;
    files::make_folder(folder)?;
    let lock = Lock::to_write(folder)?;
    check_vacant()?;
    files::make_folder(&folder.join(journal::FOLDER))?;
    if is_just_created(folder)? {
        files::remove(&folder.join(head::FILE))?;
    }
    // If a save's files have appeared since the check, these writes fail and do not replace them.
    let written = head::create(folder, &Tip::after(genesis.end))
        .and_then(|()| journal::draft_segment(folder, &genesis)?.publish());
    match written {
        Err(Error::AlreadyExists(_)) => Err(taken()),
        other => other.and_then(|()| start(game, folder, lock)),
    }
}

pub fn open(game: AnyGame, folder: &Path) -> Result<Opened> {
    check_is_save(folder)?;
    start(game, folder, Lock::to_write(folder)?)
}

fn start(game: AnyGame, folder: &Path, lock: Lock) -> Result<Opened> {
    let mut notices = Vec::new();
    let (recovered, _) = migrate::open_upgraded(game, folder, &mut notices)?;
    Ok(Opened {
        state: recovered.committer.state.clone_box(),
        service: Service::new(recovered.committer, lock, notices, recovered.branches)?,
        recent: recovered.recent,
    })
}

/// Whether the folder is empty, apart from what an interrupted creation leaves.
fn is_vacant(folder: &Path) -> Result<bool> {
    if folder.is_file() {
        return Ok(false);
    }
    let mut names = files::list(folder)?;
    names.retain(|name| ![lock::FILE, journal::FOLDER, files::DRAFT].contains(&name.as_str()));
    let in_journal = files::list(&folder.join(journal::FOLDER))?;
    Ok(in_journal.iter().all(|name| name == files::DRAFT)
        && (names.is_empty() || (names == [head::FILE] && is_just_created(folder)?)))
}

fn is_just_created(folder: &Path) -> Result<bool> {
    Ok(head::read(folder)?
        .tip
        .is_some_and(|tip| tip.acknowledged() == 0))
}

/// Whether a folder has any of the files that only a save has, whatever state they are in.
pub fn is_save_folder(folder: impl AsRef<Path>) -> bool {
    check_is_save(folder.as_ref()).is_ok()
}

pub fn check_is_save(folder: &Path) -> Result<()> {
    if is_file(folder)? {
        return Err(Error::NotASave(
            "it is a file, and only a save folder can be played on",
        ));
    }
    // Fast path: nearly every save has a tail file, so no folder need be listed.
    if folder.join(journal::TAIL_FILE).is_file() {
        return Ok(());
    }
    if is_vacant(folder)? {
        return Err(Error::NotASave("the folder is empty"));
    }
    let has = |within: &str, is_ours: fn(&str) -> bool| {
        files::list(&folder.join(within)).map(|names| names.iter().any(|name| is_ours(name)))
    };
    let is_db = |name: &str| name == "conf" || name.starts_with(database::DB_FILE);
    if has(journal::FOLDER, journal::is_ours)?
        || has(database::FOLDER, is_db)?
        || has(backups::FOLDER, backups::is_ours)?
        || !snapshots::places(folder)?.is_empty()
    {
        return Ok(());
    }
    let names = files::list(folder)?;
    let is_head = |name: &String| {
        name.starts_with(head::FILE)
            && disk::read(&folder.join(name), 3).is_ok_and(|start| start == b"SUNH")
    };
    // A `backups/` with other names in it does not make this a save if other folders or bundles are
    // beside it. Then this is a folder of several saves.
    let is_no_save = |name: &String| {
        name == backups::FOLDER || (folder.join(name).is_file() && !name.contains(".sunlog"))
    };
    let has_backups = folder.join(backups::FOLDER).is_dir()
        && (folder.join(lock::FILE).is_file()
            || (names.iter().all(is_no_save) && !backups::all(folder)?.is_empty()));
    if names.iter().any(is_head) || has_backups {
        return Ok(());
    }
    Err(Error::NotASave(
        "the folder has other things in it, and no journal",
    ))
}

pub fn is_file(path: &Path) -> Result<bool> {
    match fs::metadata(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Err(Error::NotFound(path.to_owned())),
        Ok(found) if !found.is_dir() && !found.is_file() => {
            Err(Error::NotASave("it is neither a file nor a folder"))
        }
        other => Ok(other.io_context(|| format!("look at {path:?}"))?.is_file()),
    }
}

pub fn open_bundle(path: &Path) -> Result<Archive> {
    let file = disk::open(path).io_context(|| format!("open {path:?}"))?;
    Bundle::open(BufReader::new(file))
}
