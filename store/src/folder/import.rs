//! Putting a log into a save folder: a new one, or one that it continues.

use std::path::{Path, PathBuf};

use sunstone_engine::Game;

use super::copies::Access;
use super::erased::{self, AnyGame};
use super::lock::Lock;
use super::read::read_folder;
use super::recover::{self, Survey};
use super::{backups, bookmarks, database, disk, fast_forward, files, new_folder, reconcile};
use crate::error::{IoContext, Result};
use crate::{Archive, Error, Mark, Notice, Replay};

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
    /// The damage that was found or healed during the import.
    pub notices: Vec<Notice>,
}

impl<G: Game> Replay<'_, G> {
    /// Makes a new save folder of this log, with the same head. It appears whole or not at all.
    ///
    /// # Errors
    /// [`Error::AlreadyExists`] unless the folder is absent or empty, or if the log is damaged or
    /// from a newer build.
    pub fn save_as(&self, folder: impl AsRef<Path>) -> Result<()> {
        self.importer().save_as(folder.as_ref())
    }

    /// Imports this log into `folder`, and never drops a step of either. If the two have diverged,
    /// the log goes in a sibling folder that is named for the branch, so that a later import of the
    /// same branch finds it again.
    ///
    /// # Errors
    /// If either is damaged or from a newer build, or the folder is in use or is not a save.
    pub fn import(&self, folder: impl AsRef<Path>) -> Result<Import> {
        self.importer().import(folder.as_ref())
    }

    /// Makes a damaged save hold this log, which has all that it ever did. What that replaces is set aside.
    #[doc(hidden)]
    pub fn restore(&self, folder: &Path) -> Result<()> {
        self.importer().restore(folder)
    }

    fn importer(&self) -> Importer<'_> {
        Importer {
            game: erased::game::<G>(),
            archive: self.archive,
        }
    }
}

struct Importer<'a> {
    game: AnyGame,
    archive: &'a Archive,
}

impl Importer<'_> {
    fn save_as(&self, folder: &Path) -> Result<()> {
        self.game.check_playable(&self.archive.end())?;
        if !is_free(folder)? {
            return Err(Error::AlreadyExists(folder.to_owned()));
        }
        let folder = &resolve(folder)?;
        files::make_folder(files::parent(folder))?;
        let unfinished = files::unused_name_beside(folder);
        new_folder::write(self.game, unfinished.path(), self.archive)?;
        // On Windows a rename cannot replace an empty folder.
        if cfg!(windows) {
            _ = std::fs::remove_dir(folder);
        }
        files::rename(unfinished.path(), folder, disk::rename)
    }

    fn restore(&self, save: &Path) -> Result<()> {
        let _lock = Lock::to_write(save)?;
        self.game.check_playable(&self.archive.end())?;
        self.game.last_state(self.archive)?;
        backups::write(save, self.archive)?;
        files::set_aside(save, &database::locate(save))?;
        reconcile::install(save, self.archive)?;
        let survey = Survey::of_new(self.game, save, self.archive.tip)?;
        recover::recover(survey, false, &mut Vec::new()).map(drop)
    }

    fn import(&self, folder: &Path) -> Result<Import> {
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
        // A save that starts at a base cannot gain the records before that base.
        let continues = import.shared == there.end()
            && self.archive.start.records >= there.start.records
            && self.archive.tip.reach() > there.tip.reach();
        if there.contains(self.archive, &import.shared) {
            import.notices = std::mem::take(&mut there.notices);
            import.arrival = Arrival::AlreadyThere;
        } else if continues {
            drop(there);
            fast_forward::fast_forward(self.game, folder, self.archive, &mut import.notices)?;
            bookmarks::add(folder, self.archive.annotations())?;
            import.arrival = Arrival::FastForwarded;
        } else {
            drop((there, lock));
            let beside = self.import(&self.branch_folder(folder, &import.shared)?)?;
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
    (folder.canonicalize()).io_context(|| format!("look at {folder:?}"))
}
