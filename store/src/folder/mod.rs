//! Save folders: creating one, opening one to play, and opening one to read.
//!
//! ```text
//! lock        held by the one process that writes
//! head        how much of the log has been acknowledged
//! journal/    the log: sealed segments, and a tail of commits
//! sled/       the log again, with the current state, masks and flags
//! snapshots/  the state at the end of each segment, for readers
//! bookmarks   the moments that were marked, with a second copy in journal/
//! backups/    the log as bundles, from some while ago
//! damaged/    whatever healing has replaced
//! ```

pub mod backups;
pub mod bookmarks;
pub mod claims;
mod committer;
pub mod copies;
pub mod database;
pub mod disk;
mod fast_forward;
pub mod files;
pub mod head;
mod healing;
pub mod histories;
pub mod importing;
pub mod journal;
pub mod lock;
pub mod log_files;
mod mending;
pub mod migrating;
mod reading;
mod rebuilding;
mod reconcile;
mod service;
pub mod snapshots;
#[cfg(test)]
mod tests;
pub mod unfinished;
mod upkeep;
pub mod writer;

use std::fs;
use std::io::{BufReader, ErrorKind};
use std::path::Path;

use sunstone_core::{Edition, Game, Seed, State, Tick};

use self::lock::Lock;
use self::service::Service;
use crate::bundle::Bundle;
use crate::error::{Doing, Result};
use crate::log::block::Block;
use crate::log::genesis::Genesis;
use crate::log::mark::Tip;
use crate::{Archive, Error};

/// A save folder, ready to play on.
pub struct Opened<G: Game> {
    pub service: Service<G>,
    pub state: State<G>,
    pub recent: Vec<(Tick, G::Event)>,
}

/// Writing the genesis segment, after its head, is what makes a folder a save. Opening builds all the rest from it,
/// so a kill at any point leaves either no save or a whole one.
pub fn create<G: Game>(folder: &Path, seed: Seed, edition: &Edition<G>) -> Result<Opened<G>> {
    let genesis = Block::of_genesis(&Genesis::new(seed, edition)?)?;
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
    // A save that only seemed to be missing has its files in the way.
    let written = head::create(folder, &Tip::after(genesis.end))
        .and_then(|()| journal::draft_segment(folder, &genesis)?.publish());
    match written {
        Err(Error::AlreadyExists(_)) => Err(taken()),
        other => other.and_then(|()| start(folder, lock)),
    }
}

pub fn open<G: Game>(folder: &Path) -> Result<Opened<G>> {
    check_is_save(folder)?;
    start(folder, Lock::to_write(folder)?)
}

fn start<G: Game>(folder: &Path, lock: Lock) -> Result<Opened<G>> {
    let mut notices = Vec::new();
    let (whole, _) = migrating::open_upgraded::<G>(folder, &mut notices)?;
    Ok(Opened {
        state: whole.committer.state.clone(),
        service: Service::new(whole.committer, lock, notices, whole.branches)?,
        recent: whole.recent,
    })
}

/// Whether there is nothing here but what an interrupted creation leaves.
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
    // Nearly every save has this, and then no folder need be listed.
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
    {
        return Ok(());
    }
    let names = files::list(folder)?;
    let is_head = |name: &String| {
        name.starts_with(head::FILE)
            && disk::read(&folder.join(name), 3).is_ok_and(|start| start == b"SUNH")
    };
    // Beside other folders or bundles, a `backups/` with other names in it is a part of a collection.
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
        other => Ok(other.doing(|| format!("look at {path:?}"))?.is_file()),
    }
}

pub fn open_bundle(path: &Path) -> Result<Archive> {
    let file = disk::open(path).doing(|| format!("open {path:?}"))?;
    Bundle::open(BufReader::new(file))
}
