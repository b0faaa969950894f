//! Repairs damage in older segments, which opening does not check, one segment at a time.

use std::path::Path;

use super::database::ReadDatabase;
use super::{backups, files, journal};
use crate::error::Result;
use crate::log::block::Block;
use crate::log::mark::Mark;
use crate::{Error, Notice};

/// Returns the segment that starts at `start`, from the journal, sled or a backup, and rewrites the
/// journal's file if need be. The sealed part of the log ends at `sealed`.
pub fn repair_segment(
    save: &Path,
    database: Option<&dyn ReadDatabase>,
    (start, sealed): (Mark, Mark),
    notices: &mut Vec<Notice>,
) -> Result<Block> {
    let is_next = |block: &Block| block.start == start && block.end.records <= sealed.records;
    let in_journal = match journal::read_segment(save, start.records) {
        Err(error) if error.is_damage() => None,
        other => Some(other?).filter(is_next),
    };
    let in_sled = database.and_then(|database| database.block(start.records));
    let in_sled = in_sled.filter(|block| block.is_sealed() && is_next(block));
    let leads_on = |block: &Block| {
        block.end == sealed
            || journal::read_segment(save, block.end.records).is_ok_and(|n| n.start == block.end)
    };
    let (segment, source) = match (in_journal, in_sled) {
        // The copies diverge within this segment, and sled's is the one that the log continues from.
        (Some(ours), Some(theirs)) if ours.end != theirs.end && leads_on(&theirs) => {
            (theirs, "the database")
        }
        (Some(whole), _) => return Ok(whole),
        (None, Some(spare)) => (spare, "the database"),
        (None, None) => {
            let later = journal::Journal::read(save)?.segments.into_iter();
            let end = later.filter(|&first| first > start.records).min();
            let end = end.unwrap_or(sealed.records).min(sealed.records);
            let lost = || {
                let problem = format!("no copy has records {} to {}", start.records, end - 1);
                Error::damaged(start.records, problem)
            };
            let spare = backups::segment(save, &start, end);
            (spare.ok_or_else(lost)?, "a backup")
        }
    };
    notices.push(restore_segment(save, &segment, source)?);
    Ok(segment)
}

pub fn restore_segment(save: &Path, segment: &Block, source: &str) -> Result<Notice> {
    let path = save.join(journal::segment_file(segment.start.records));
    files::copy_aside(save, &path)?;
    journal::draft_segment(save, segment)?.replace()?;
    let (from, to) = (segment.start.tick, segment.end.tick);
    Ok(Notice::Healed(format!(
        "The journal from {from} to {to} was damaged, and was restored from {source}."
    )))
}
