//! Opening a save to read. It writes nothing, and for a healthy save it reads as little after a
//! hundred hours as after one: the head, the journal's end, and the newest part of sled's file.

use std::path::Path;

use super::claims::{self, Claims};
use super::copies::{Access, Copies};
use super::database::image;
use super::files::Draft;
use super::histories::Histories;
use super::lock::Lock;
use super::{bookmarks, check_is_save, head, is_file, open_bundle};
use crate::error::Result;
use crate::log::mark::Tip;
use crate::notice::describe_branch;
use crate::{Archive, Error, Notice};

pub fn read_folder(save: &Path, access: Access) -> Result<Archive> {
    // In this order, whatever one file names is in those that are read after it, even if a writer
    // commits or seals in between.
    let in_sled = image::latest_tip(&claims::database_file(save).path)?;
    let head = head::read(save)?;
    let (copies, tip) = Copies::open(save, &head, in_sled, access)?;
    let mut notices = match access {
        Access::InUse => check_not_put_back(&copies, &tip, in_sled).map(|()| Vec::new())?,
        _ => look_for_other_histories(save, &copies, &tip, in_sled)?,
    };
    let mut bookmarks = bookmarks::read(save)?;
    if bookmarks.is_lost() {
        notices.push(bookmarks::lost());
    }
    (bookmarks.extras.bookmarks).retain(|it| it.tick <= tip.through);
    let mut log = Archive::new(copies, tip, bookmarks.extras, access == Access::InUse)?;
    log.notices = notices;
    Ok(log)
}

/// A running game writes the journal before sled, and puts back what is replaced within seconds.
fn check_not_put_back(copies: &Copies, tip: &Tip, in_sled: Option<Tip>) -> Result<()> {
    let in_tail = copies.journal.tail.last().map_or(0, |it| it.end.records);
    let found = in_tail.max(tip.mark.records);
    match in_sled.map(|it| it.mark.records) {
        Some(acknowledged) if acknowledged > found => Err(Error::Lost {
            acknowledged,
            found,
        }),
        _ => Ok(()),
    }
}

/// Fails if another file continues the log, since then the save's own have been put back.
fn look_for_other_histories(
    save: &Path,
    copies: &Copies,
    tip: &Tip,
    in_sled: Option<Tip>,
) -> Result<Vec<Notice>> {
    let claims = Claims::read(save, &copies.journal, in_sled)?;
    let mut notices: Vec<_> = claims.notices().collect();
    if claims.agree(copies, &tip.mark)? {
        return Ok(notices);
    }
    let histories = Histories::gather(save, &claims, Vec::new())?;
    let Some(main) = histories.main(Some(*tip)) else {
        // The log has a hole, which whoever reads that far is told of.
        return Ok(notices);
    };
    if main.tip.mark.records > tip.mark.records {
        return Err(Error::Lost {
            acknowledged: main.tip.mark.records,
            found: tip.mark.records,
        });
    }
    let (ours, all) = (histories.archive(&main)?, histories.all());
    let is_news = |tip: &Tip| !main.passes(&tip.mark) && !claims.is_kept(&tip.mark);
    for other in all.iter().filter(|it| is_news(&it.tip)) {
        let shared = histories.archive(other)?.last_shared(&ours)?;
        notices.push(Notice::Damaged(format!(
            "This save's folder also holds {}. Opening the save in the game keeps both.",
            describe_branch(&shared, other.tip.through)
        )));
    }
    for claim in &claims.claims {
        if !all.iter().any(|it| it.passes(&claim.tip.mark)) {
            notices.push(Notice::Damaged(format!(
                "{:?}: {}.",
                claim.file.name,
                claim.incomplete()
            )));
        }
    }
    Ok(notices)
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
        match Lock::to_read(path)? {
            Some(_held) => read_folder(path, Access::Reader),
            None => read_folder(path, Access::InUse),
        }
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
