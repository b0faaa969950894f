//! Opening a save to read. It writes nothing, and for a healthy save it reads as little after a
//! hundred hours as after one: the head, the journal's end, and the newest part of sled's file.

use std::path::Path;

use sunstone_engine::Tick;

use super::copies::{Access, Copies};
use super::database::image;
use super::file_tips::{self, FileTips};
use super::files::Draft;
use super::histories::Histories;
use super::lock::Lock;
use super::{bookmarks, check_is_save, head, is_file, open_bundle};
use crate::error::Result;
use crate::log::mark::Tip;
use crate::notice::describe_branch;
use crate::{Archive, Error, Notice};

const IN_USE_TRIES: u32 = 3;

pub fn read_folder(save: &Path, access: Access) -> Result<Archive> {
    // Read the journal last, so that it has every record that sled and the head count, even if a
    // writer commits or seals in between.
    let in_sled = image::latest_tip(&file_tips::database_file(save).path)?;
    let head = head::read(save)?;
    let (copies, tip) = Copies::open(save, &head, in_sled, access)?;
    let mut notices = match access {
        Access::InUse => check_not_rolled_back(&copies, &tip, in_sled).map(|()| Vec::new())?,
        _ => look_for_other_histories(save, &copies, &tip, in_sled)?,
    };
    let mut bookmarks = bookmarks::read(save)?;
    if bookmarks.is_lost() {
        notices.push(bookmarks::lost());
    }
    bookmarks
        .extras
        .annotations
        .keep_within(Tick(0)..=tip.through);
    let mut log = Archive::new(copies, tip, bookmarks.extras, access == Access::InUse)?;
    log.notices = notices;
    Ok(log)
}

/// A read is not atomic, so one of a file that is being written may see parts of several writes. Damage that is real is met each time.
pub fn read_in_use(save: &Path) -> Result<Archive> {
    let mut tries = (1..IN_USE_TRIES).map(|_| read_folder(save, Access::InUse));
    (tries.find(|it| !it.as_ref().is_err_and(Error::is_damage)))
        .unwrap_or_else(|| read_folder(save, Access::InUse))
}

/// Fails if sled has more records than the journal. A running game writes the journal first, so its
/// files have been replaced by older ones. The game rewrites them within seconds.
fn check_not_rolled_back(copies: &Copies, tip: &Tip, in_sled: Option<Tip>) -> Result<()> {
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

/// Returns notices of other histories in the folder. Fails if another file continues the log, since
/// then the save's own files have been replaced by older ones.
fn look_for_other_histories(
    save: &Path,
    copies: &Copies,
    tip: &Tip,
    in_sled: Option<Tip>,
) -> Result<Vec<Notice>> {
    let file_tips = FileTips::read(save, &copies.journal, in_sled)?;
    let mut notices: Vec<_> = file_tips.notices().collect();
    if file_tips.agree(copies, &tip.mark)? {
        return Ok(notices);
    }
    let histories = Histories::gather(save, &file_tips, Vec::new())?;
    let Some(main) = histories.main(Some(*tip)) else {
        // The log has a gap. A reader gets an error when it reaches that.
        return Ok(notices);
    };
    if main.tip.mark.records > tip.mark.records {
        return Err(Error::Lost {
            acknowledged: main.tip.mark.records,
            found: tip.mark.records,
        });
    }
    let (ours, all) = (histories.archive(&main)?, histories.all());
    let is_news = |tip: &Tip| !main.passes(&tip.mark) && !file_tips.is_kept(&tip.mark);
    for other in all.iter().filter(|it| is_news(&it.tip)) {
        let shared = histories.archive(other)?.last_shared(&ours)?;
        notices.push(Notice::Damaged(format!(
            "This save's folder also holds {}. Opening the save in the game keeps both.",
            describe_branch(&shared, other.tip.through)
        )));
    }
    for claim in &file_tips.file_tips {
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
    /// If there is no save there, it is of a newer format, or the end of its log is damaged or lost.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        if is_file(path)? {
            return open_bundle(path);
        }
        check_is_save(path)?;
        match Lock::to_read(path)? {
            Some(_held) => read_folder(path, Access::Reader),
            None => read_in_use(path),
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
