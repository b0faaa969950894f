//! Save folders: creating one, opening one to play, and opening one to read.
//!
//! ```text
//! lock        held by the one process that writes
//! head        how much of the log has been acknowledged
//! journal/    the log: sealed segments, and a tail of commits
//! sled/       the log again, with the current masks and flags and the snapshots
//! damaged/    whatever healing has replaced
//! ```

mod committer;
mod copies;
mod database;
mod files;
mod head;
mod healing;
mod journal;
mod lock;
pub mod writer;

use std::fs::{self, File};
use std::io::{BufReader, BufWriter, ErrorKind};
use std::path::Path;

use sunstone_core::{Edition, Game, Seed, State, Tick};

use self::copies::Copies;
use self::database::Database;
use self::journal::Journal;
use self::lock::Lock;
use self::writer::Writer;
use crate::bundle::Bundle;
use crate::error::{Doing, Result};
use crate::log::block::Block;
use crate::log::mark::Tip;
use crate::log::record::Genesis;
use crate::{Archive, Error};

/// A save folder, ready to play on.
pub struct Opened<G: Game> {
    pub writer: Writer,
    pub state: State<G>,
    pub tip: Tip,
    pub recent: Vec<(Tick, G::Event)>,
    pub healed: Vec<String>,
}

/// Writing the genesis segment is what makes a folder a save. Opening builds all the rest from it,
/// so a kill at any point leaves either no save or a whole one.
pub fn create<G: Game>(folder: &Path, seed: Seed, edition: &Edition<G>) -> Result<Opened<G>> {
    let genesis = Block::of_genesis(&Genesis::new(seed, edition)?)?;
    let check_vacant = || match is_vacant(folder)? {
        true => Ok(()),
        false => Err(Error::AlreadyExists(folder.to_owned())),
    };
    check_vacant()?;
    files::make_folder(folder)?;
    let lock = Lock::to_write(folder)?;
    check_vacant()?;
    journal::write_segment(folder, &genesis)?;
    start(folder, lock)
}

pub fn open<G: Game>(folder: &Path) -> Result<Opened<G>> {
    check_is_save(folder)?;
    start(folder, Lock::to_write(folder)?)
}

fn start<G: Game>(folder: &Path, lock: Lock) -> Result<Opened<G>> {
    let healing::Whole {
        committer,
        recent,
        healed,
    } = healing::make_whole::<G>(folder)?;
    let (state, tip) = (committer.state.clone(), committer.tip);
    Ok(Opened {
        writer: Writer::spawn(committer, lock)?,
        state,
        tip,
        recent,
        healed,
    })
}

/// Whether there is nothing here but what an interrupted creation leaves.
fn is_vacant(folder: &Path) -> Result<bool> {
    if folder.is_file() {
        return Ok(false);
    }
    let only_scaffolding = files::list(folder)?
        .iter()
        .all(|name| [lock::FILE, journal::FOLDER].contains(&name.as_str()));
    let in_journal = files::list(&folder.join(journal::FOLDER))?;
    Ok(only_scaffolding && in_journal.iter().all(|name| files::is_unfinished(name)))
}

fn check_is_save(folder: &Path) -> Result<()> {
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
    if !has_journal && !folder.join(database::FOLDER).join("conf").is_file() {
        return Err(Error::NotASave("the folder has no journal in it"));
    }
    Ok(())
}

fn is_file(path: &Path) -> Result<bool> {
    match fs::metadata(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Err(Error::NotFound(path.to_owned())),
        other => Ok(!other.doing(|| format!("look at {path:?}"))?.is_dir()),
    }
}

impl Archive {
    /// Opens a save folder or a bundle. It works on a save that is being played, too.
    ///
    /// # Errors
    /// If there is no save there, it is of a newer format, or its end cannot be found whole.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        if is_file(path)? {
            let file = File::open(path).doing(|| format!("open {path:?}"))?;
            let (bundle, tip) = Bundle::open(BufReader::new(file))?;
            return Self::new(bundle, tip, false);
        }
        check_is_save(path)?;
        let lock = Lock::to_read(path)?;
        let in_use = lock.is_none();
        // In this order, whatever the head counts is in the tail or in a segment, even if the
        // writer seals in between.
        let head = head::read(path)?;
        let journal = Journal::read(path)?;
        // Opening sled writes to it, so a reader opens a copy.
        let (scratch, uncopied) = match lock.map(|_held| Database::copy(path)).transpose() {
            Ok(scratch) => (scratch, None),
            Err(error) => (None, Some(error)),
        };
        let mut copies = Copies {
            journal,
            database: scratch.and_then(Database::open_copy),
        };
        // Without the copy the journal will do, and if it will not, that is why.
        let (tip, _) = copies
            .find_end(head, in_use)
            .map_err(|error| uncopied.unwrap_or(error))?;
        Self::new(copies, tip, in_use)
    }

    /// Writes the whole log to a new bundle file, which appears whole or not at all.
    ///
    /// # Errors
    /// [`Error::AlreadyExists`] if something is at `path`, or as for
    /// [`write_bundle`](Self::write_bundle).
    pub fn export(&self, path: impl AsRef<Path>) -> Result<()> {
        files::write_new(path.as_ref(), |file| {
            self.write_bundle(BufWriter::new(file))
        })
    }
}
