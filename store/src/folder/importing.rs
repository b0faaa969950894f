//! Putting a log into a save folder: a new one, or one that it continues.

use std::path::{Path, PathBuf};

use sunstone_core::Game;

use super::copies::Access;
use super::healing::{self, Survey};
use super::lock::Lock;
use super::reading::read_folder;
use super::{bookmarks, disk, fast_forward, files, reconcile};
use crate::error::{Doing, Result};
use crate::migration::check_playable;
use crate::{Error, Mark, Notice, Replay};

/// What an import found, and so what it did.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Arrival {
    /// There was no save, and now there is.
    Created,
    /// The log continues the save, which now has the rest of it.
    FastForwarded,
    /// The save has all of the log already, and was left alone.
    AlreadyThere,
    /// Each has steps that the other lacks. The save was left alone, and the log is in another.
    KeptBoth,
}

/// The outcome of [`Replay::import`].
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Import {
    /// What was done.
    pub arrival: Arrival,
    /// The folder that holds the log now.
    pub save: PathBuf,
    /// The last place that the log and the save which was there had in common.
    pub shared: Mark,
    /// What was healed on the way.
    pub notices: Vec<Notice>,
}

impl<G: Game> Replay<'_, G> {
    /// Makes a new save folder of this log, with the same head. It appears whole or not at all.
    ///
    /// # Errors
    /// [`Error::AlreadyExists`] unless the folder is absent or empty, or if the log is damaged or
    /// from a newer build.
    pub fn save_as(&self, folder: impl AsRef<Path>) -> Result<()> {
        let folder = folder.as_ref();
        check_playable::<G>(&self.archive.end())?;
        if !is_free(folder)? {
            return Err(Error::AlreadyExists(folder.to_owned()));
        }
        let folder = &resolve(folder)?;
        files::make_folder(files::parent(folder))?;
        let unfinished = files::unused_name_beside(folder);
        self.build(unfinished.path())?;
        // Only there can a rename not take the place of an empty folder.
        if cfg!(windows) {
            _ = std::fs::remove_dir(folder);
        }
        files::rename(unfinished.path(), folder, disk::rename)
    }

    /// Writes the journal. Opening derives all the rest from that.
    fn build(&self, save: &Path) -> Result<()> {
        files::make_folder(save)?;
        let _lock = Lock::to_write(save)?;
        reconcile::install(save, self.archive)?;
        let survey = Survey::of_new(save, self.archive.tip)?;
        healing::make_whole::<G>(survey, false, &mut Vec::new()).map(drop)
    }

    /// Brings this log to `folder`, and never drops a step of either. Where the two have parted, the
    /// log goes in a folder beside it that is named for the branch, so that a later import of the
    /// same branch finds it again.
    ///
    /// # Errors
    /// If either is damaged or from a newer build, or the folder is in use or is not a save.
    pub fn import(&self, folder: impl AsRef<Path>) -> Result<Import> {
        let folder = folder.as_ref();
        let mut import = Import {
            arrival: Arrival::Created,
            save: folder.to_owned(),
            shared: Mark::default(),
            notices: Vec::new(),
        };
        if is_free(folder)? {
            return self.save_as(folder).map(|()| import);
        }
        super::check_is_save(folder)?;
        let lock = Lock::to_write(folder)?;
        let mut there = read_folder(folder, Access::Writer)?;
        import.shared = self.archive.last_shared(&there)?;
        // A save with a base cannot take in what came before that.
        let continues = import.shared == there.end()
            && self.archive.start.records >= there.start.records
            && self.archive.tip.reach() > there.tip.reach();
        if there.contains(self.archive, &import.shared) {
            import.notices = std::mem::take(&mut there.notices);
            import.arrival = Arrival::AlreadyThere;
        } else if continues {
            drop(there);
            fast_forward::fast_forward::<G>(folder, self.archive, &mut import.notices)?;
            bookmarks::add(folder, self.archive.bookmarks())?;
            import.arrival = Arrival::FastForwarded;
        } else {
            drop((there, lock));
            let beside = self.import(self.branch_folder(folder, &import.shared)?)?;
            (import.arrival, import.save) = (Arrival::KeptBoth, beside.save);
        }
        Ok(import)
    }

    fn branch_folder(&self, folder: &Path, shared: &Mark) -> Result<PathBuf> {
        let is_shared =
            |end: &Result<Mark>| end.as_ref().is_ok_and(|it| it.records <= shared.records);
        let mut ends = self.archive.encoded_steps().map(|step| Ok(step?.end));
        let first = ends.find(|end| !is_shared(end)).transpose()?;
        let folder = resolve(folder)?;
        let mut name = folder.file_name().unwrap_or_default().to_owned();
        name.push(format!("-branch-{:.8}", first.unwrap_or(*shared).head));
        Ok(folder.with_file_name(name))
    }
}

fn is_free(folder: &Path) -> Result<bool> {
    Ok(!folder.exists() || (folder.is_dir() && files::list(folder)?.is_empty()))
}

/// A path that ends in the folder's own name, and not in `.` or a link.
fn resolve(folder: &Path) -> Result<PathBuf> {
    if folder.file_name().is_some() && !folder.is_symlink() {
        return Ok(folder.components().collect());
    }
    (folder.canonicalize()).doing(|| format!("look at {folder:?}"))
}
