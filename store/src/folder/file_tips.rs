//! The tip of the log according to each file of a save. In a healthy save they all lie on one
//! history, and the time to check that does not grow with the log.

use std::path::Path;

use super::copies::Copies;
use super::journal::{self, Journal};
use super::log_files::{self, Content, LogFile};
use super::{backups, database, open_bundle};
use crate::error::Result;
use crate::log::mark::{Mark, Tip};
use crate::{Error, Notice};

#[derive(Debug, Clone)]
pub struct FileTip {
    pub file: LogFile,
    pub tip: Tip,
}

impl FileTip {
    /// Returns the message for a claim whose history cannot be assembled from the folder's files.
    pub fn incomplete(&self) -> String {
        format!(
            "it is of a game that was played apart from this one or after it, up to {}, and not \
             all of that game is in this folder",
            self.tip.through
        )
    }
}

#[derive(Default)]
pub struct FileTips {
    pub file_tips: Vec<FileTip>,
    /// The bundles of other histories that the player has been told of.
    pub kept: Vec<FileTip>,
    /// The files and folders that could not be read, each with the reason.
    pub unread: Vec<(String, String)>,
}

pub fn database_file(save: &Path) -> LogFile {
    LogFile {
        path: database::locate(save).join(database::DB_FILE),
        name: format!("{}/{}", database::FOLDER, database::DB_FILE),
        content: Content::Database,
    }
}

impl FileTips {
    /// Reads the claims of all but the head file. `in_sled` is the latest tip stored in sled.
    pub fn read(save: &Path, journal: &Journal, in_sled: Option<Tip>) -> Result<Self> {
        let listing = log_files::list(save, "")?;
        let mut found = Self {
            file_tips: Vec::new(),
            kept: Vec::new(),
            unread: listing.unread,
        };
        let last_segment = (journal.segments.last())
            .map(|&first| LogFile::own(save, &journal::segment_file(first), Content::Blocks));
        for file in last_segment.into_iter().chain(listing.files) {
            match file.tip() {
                Ok(None) => {}
                Ok(Some(tip)) if backups::is_branch(&file.name) => {
                    found.kept.push(FileTip { file, tip });
                }
                Ok(Some(tip)) => found.file_tips.push(FileTip { file, tip }),
                Err(error @ Error::Version { .. }) => {
                    found.unread.push((file.name, error.to_string()));
                }
                Err(error) => return Err(error),
            }
        }
        let in_tail = journal.tail.last().map(|block| Tip::after(block.end));
        let tail = LogFile::own(save, journal::TAIL_FILE, Content::Blocks);
        for (file, tip) in [(tail, in_tail), (database_file(save), in_sled)] {
            found.file_tips.extend(tip.map(|tip| FileTip { file, tip }));
        }
        Ok(found)
    }

    /// Whether every claim lies on the log that ends at `end`, or on a branch that is kept in a
    /// bundle.
    pub fn agree(&self, copies: &Copies, end: &Mark) -> Result<bool> {
        for FileTip { tip, .. } in &self.file_tips {
            if !copies.passes(&tip.mark, end)? && !self.is_kept(&tip.mark) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Whether a kept branch's bundle passes through `mark`. A damaged or unreadable one does not
    /// count.
    pub fn is_kept(&self, mark: &Mark) -> bool {
        let mut long_enough = (self.kept.iter()).filter(|it| it.tip.mark.records >= mark.records);
        long_enough.any(|kept| {
            let passes = open_bundle(&kept.file.path).and_then(|branch| branch.passes(mark));
            passes.unwrap_or(false)
        })
    }

    pub fn notices(&self) -> impl Iterator<Item = Notice> {
        self.unread.iter().map(|(name, problem)| {
            Notice::Unchecked(format!(
                "{name:?} in this save's folder could not be read, and is left alone: {problem}."
            ))
        })
    }
}
