//! Reads every file of a save into an [`Inspection`], and works out how far its log is known to
//! have gone. The checks come later.

use std::io::BufReader;
use std::path::Path;
use std::sync::Arc;

use super::check_copies::RecordRanges;
use super::other_histories::OtherFiles;
use super::pieces::{self, Holder, Location, Piece};
use super::{Backup, Inspection};
use crate::error::{IoContext, Result};
use crate::folder::database::image::Image;
use crate::folder::database::{self, ReadDatabase};
use crate::folder::journal::{self, Journal};
use crate::folder::lock::Lock;
use crate::folder::{self, backups, bookmarks, disk, head};
use crate::log::mark::Mark;
use crate::{Archive, Error, bundle};

/// Returns the message of a damage error. Any other error is passed on, and ends the inspection.
fn flaw(error: Error) -> Result<String> {
    match error {
        Error::Damaged { problem, .. } => Ok(problem),
        other => Err(other),
    }
}

fn why_unreadable(path: &Path) -> Option<String> {
    let error = disk::open(path).err().filter(disk::is_unreadable)?;
    Some(format!("it cannot be read: {error}"))
}

impl Inspection {
    pub(super) fn read_bundle(&mut self, path: &Path) -> Result<()> {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let opened = folder::open_bundle(path).map(drop);
        if matches!(
            opened,
            Ok(()) | Err(Error::Damaged { .. } | Error::NotASave(_))
        ) {
            pieces::in_file(Holder::Log, path, &name, &mut self.pieces)?;
        }
        let problem = match opened {
            // The signature is destroyed, but the name and the blocks show that it is a bundle.
            Err(Error::NotASave(_)) if self.pieces.len() > 1 && name.ends_with(".sunlog") => {
                Some("its manifest is gone".to_owned())
            }
            other => other.err().map(flaw).transpose()?,
        };
        let file = disk::open(path).io_context(|| format!("open {path:?}"))?;
        let mut file = BufReader::new(file);
        if let Ok((tip, mut offset)) = bundle::read_manifest(&mut file) {
            self.goal = Some(tip);
            self.extras = bundle::read_extras(&mut file, &mut offset).unwrap_or_default();
        }
        self.flaws.extend(problem.map(|it| (name.to_string(), it)));
        self.bundle = Some(name.into_owned());
        Ok(())
    }

    pub(super) fn read_folder(&mut self, save: &Path) -> Result<()> {
        // The lock is held until all is listed, so that no game changes a file between two reads.
        let lock = Lock::to_read(save)?;
        self.is_in_use = lock.is_none();
        let head = self.head.insert(head::read(save)?).clone();
        self.read_journal(save)?;
        if !self.is_in_use {
            self.read_sled(save)?;
            for block in &head.carried {
                let location = Location::Memory(Box::new(block.clone()));
                (self.pieces).push(Piece::new(Holder::Sled, head::FILE, block, location));
            }
        }
        self.goal = head.tip.or(self.root);
        let bookmarks = bookmarks::read(save)?;
        (self.extras, self.damaged_bookmarks) = (bookmarks.extras, bookmarks.damaged);
        let branches = self.read_backups(save)?;
        if !self.is_in_use {
            self.other_files = OtherFiles::read(save, &head)?;
        }
        // If another file continues the log, the save's own files have been replaced by older ones.
        let main = self.other_files.main(head.tip.or(self.root));
        if let Some(main) = &main
            && self
                .goal
                .is_none_or(|goal| goal.mark.records < main.tip.mark.records)
            && !self.pieces.iter().any(|piece| piece.end == main.tip.mark)
        {
            self.goal = Some(main.tip);
        }

        let kept = self
            .pieces
            .iter()
            .map(|it| it.start.records..it.end.records);
        let kept = RecordRanges::of(kept);
        if (self.goal).is_none_or(|goal| !kept.gaps(0..goal.mark.records).is_empty()) {
            // Leave out a trimmed copy's base, which would seem to cover the records that it replaces.
            let starts = self.pieces.iter().map(|it| it.start.records);
            let second = starts.filter(|&it| it > 0).min().unwrap_or(u64::MAX);
            let spares = pieces::spares(save, &branches).into_iter();
            (self.pieces)
                .extend(spares.filter(|it| it.start.records > 0 || it.end.records <= second));
            // If the save's own history is not whole, another one may still have its first record.
            let blocks = main.map_or_else(
                || Vec::from_iter(self.other_files.first_block()),
                |main| main.blocks,
            );
            for block in blocks {
                let location = Location::Memory(Box::new(block.clone()));
                (self.pieces).push(Piece::new(Holder::Spare, "another file", &block, location));
            }
        }
        Ok(())
    }

    fn read_journal(&mut self, save: &Path) -> Result<()> {
        let journal = Journal::read(save)?;
        for &first in &journal.segments {
            let file = journal::segment_file(first);
            match journal.segment(first) {
                Ok(block) => {
                    let location = Location::File(save.join(&file), 0);
                    (self.pieces).push(Piece::new(Holder::Log, &file, &block, location));
                }
                Err(error) => {
                    let problem = flaw(error)?.replacen(&file, "it", 1);
                    let problem = why_unreadable(&save.join(&file)).unwrap_or(problem);
                    self.flaws.insert(file, problem);
                }
            }
        }
        if journal.has_leftovers || !journal.has_tail {
            let whole: usize = journal.tail.iter().map(|block| block.frame().len()).sum();
            let problem = match journal.has_tail {
                true => format!("it is damaged from byte {whole} on"),
                false => "it is missing".to_owned(),
            };
            let problem = why_unreadable(&save.join(journal::TAIL_FILE)).unwrap_or(problem);
            self.flaws.insert(journal::TAIL_FILE.to_owned(), problem);
        }
        for block in journal.tail {
            let location = Location::Memory(Box::new(block.clone()));
            (self.pieces).push(Piece::new(
                Holder::Log,
                journal::TAIL_FILE,
                &block,
                location,
            ));
        }
        self.segments = journal.segments;
        Ok(())
    }

    fn read_sled(&mut self, save: &Path) -> Result<()> {
        let folder = database::locate(save);
        self.database = Image::open(&folder)?.map(Arc::new);
        let problem = match &self.database {
            _ if !folder.exists() => "it is missing",
            None => "its `db` is missing or cannot be read",
            Some(database) => {
                pieces::in_sled(database, &mut self.pieces);
                self.current = database.current();
                self.root = self.current.as_ref().map(|it| it.root.at);
                let Some(flaw) = database.flaw else {
                    return Ok(());
                };
                flaw
            }
        };
        (self.flaws).insert(database::FOLDER.to_owned(), problem.to_owned());
        Ok(())
    }

    /// Reads the backups. One that continues the log becomes the goal, since the other files are
    /// then older copies. Returns the backups of other branches, which a repair must not use.
    fn read_backups(&mut self, save: &Path) -> Result<Vec<String>> {
        let mut branches = Vec::new();
        for file in backups::all(save)? {
            let found = match backups::open(save, &file)? {
                // A backup of a newer format is reported with the unreadable files.
                Some(Err(Error::Version { .. })) if !self.is_in_use => continue,
                None => continue,
                Some(Err(error)) => {
                    Backup::Damaged(flaw(error).unwrap_or_else(|it| it.to_string()))
                }
                Some(Ok(_)) if backups::is_branch(&file) => Backup::KeptBranch,
                Some(Ok(backup)) => {
                    let latest = self.latest_known(u64::MAX);
                    let is_ahead = backup.end().records > latest.records;
                    if !self.agrees_with(&backup) {
                        branches.push(file.clone());
                    } else if is_ahead && !self.is_in_use {
                        self.goal = Some(backup.tip);
                    }
                    Backup::Whole
                }
            };
            branches.extend(matches!(found, Backup::KeptBranch).then(|| file.clone()));
            self.backups.push((file, found));
        }
        Ok(branches)
    }

    /// Returns the last mark in the save's own files that is at or before `records`.
    fn latest_known(&self, records: u64) -> Mark {
        let ends = self
            .pieces
            .iter()
            .flat_map(|piece| [piece.start, piece.end]);
        let marks = ends.chain(self.goal.map(|goal| goal.mark));
        let early_enough = marks.filter(|mark| mark.records <= records);
        early_enough
            .max_by_key(|mark| mark.records)
            .unwrap_or_default()
    }

    fn agrees_with(&self, backup: &Archive) -> bool {
        let known = self.latest_known(backup.end().records);
        backup.passes(&known).unwrap_or(false)
    }
}
