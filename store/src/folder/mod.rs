//! Save folders: creating one, opening one to play, and opening one to read.
//!
//! ```text
//! lock        held by the one process that writes
//! head        how much of the log has been acknowledged
//! journal/    the log: sealed segments, and a tail of commits
//! sled/       the log again, with the current masks and flags and the snapshots
//! bookmarks   the moments that were marked, with a second copy in journal/
//! backups/    the log as bundles, from some while ago
//! damaged/    whatever healing has replaced
//! ```

pub mod backups;
pub mod bookmarks;
mod committer;
mod continuing;
mod copies;
pub mod database;
pub mod disk;
pub mod files;
pub mod head;
mod healing;
pub mod importing;
pub mod journal;
pub mod lock;
mod mending;
pub mod migrating;
mod rebuilding;
mod service;
#[cfg(test)]
mod tests;
mod upkeep;
pub mod writer;

use std::fs;
use std::io::{BufReader, ErrorKind};
use std::path::Path;

use sunstone_core::{Edition, Game, Seed, State, Tick};

use self::copies::Copies;
use self::database::Database;
use self::files::Draft;
use self::journal::Journal;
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
    /// It is last, so that it is let go of after the files.
    pub lock: Lock,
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
        service: Service::new(whole.committer, notices),
        recent: whole.recent,
        lock,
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
    if is_vacant(folder)? {
        return Err(Error::NotASave("the folder is empty"));
    }
    let has_journal = files::list(&folder.join(journal::FOLDER))?
        .iter()
        .any(|name| journal::is_ours(name));
    let has_head = || disk::read(&folder.join(head::FILE), 3).is_ok_and(|start| start == b"SUNH");
    let has_sled = folder.join(database::FOLDER).join("conf").is_file();
    let has_backups = || folder.join(lock::FILE).is_file() && folder.join(backups::FOLDER).is_dir();
    if !has_journal && !has_sled && !has_head() && !has_backups() {
        return Err(Error::NotASave(
            "the folder has other things in it, and no journal",
        ));
    }
    Ok(())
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

/// Without the lock, a game is at work on the save, and sled cannot be copied.
fn read_folder(save: &Path, lock: Option<Lock>) -> Result<Archive> {
    let in_use = lock.is_none();
    // In this order, whatever the head counts is in the tail or in a segment, even if the writer
    // seals in between.
    let head = head::read(save)?;
    let journal = Journal::read(save)?;
    let scratch = lock.map(|_held| Database::copy(save));
    let (database, uncopied) = match scratch.map(|it| Database::open_copy(it?)).transpose() {
        Ok(database) => (database.flatten(), None),
        Err(error) => (None, Some(error)),
    };
    let mut copies = Copies::new(journal, database);
    // Without the copy the journal will do, and if it will not, that is why.
    let (tip, _) = copies
        .find_end(head.tip, in_use)
        .map_err(|error| uncopied.unwrap_or(error))?;
    if !in_use && let Some(backup) = backups::ahead_of(save, &tip.mark)? {
        return Err(Error::Lost {
            acknowledged: backup.end().records,
            found: tip.mark.records,
        });
    }
    let mut extras = bookmarks::read(save)?.extras;
    extras.bookmarks.retain(|it| it.tick <= tip.through);
    Archive::new(copies, tip, extras, in_use)
}

impl Archive {
    /// Opens a save folder or a bundle. It works on a save that is being played, too.
    ///
    /// # Errors
    /// If there is no save there, it is of a newer format, or its end cannot be found whole.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        if is_file(path)? {
            return open_bundle(path);
        }
        check_is_save(path)?;
        read_folder(path, Lock::to_read(path)?)
    }

    /// Writes the whole log to a new bundle file, which appears whole or not at all.
    ///
    /// # Errors
    /// [`Error::AlreadyExists`] if something is at `path`, or as for
    /// [`write_bundle`](Self::write_bundle).
    pub fn export(&self, path: impl AsRef<Path>) -> Result<()> {
        let mut draft = Draft::beside(path.as_ref())?;
        self.write_bundle(&mut draft)?;
        draft.publish()
    }
}
