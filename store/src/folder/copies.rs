//! The two copies of the log read as one: whatever either has whole, the save has.

use super::database::Database;
use super::journal::Journal;
use crate::Error;
use crate::archive::Source;
use crate::error::Result;
use crate::log::block::Block;
use crate::log::mark::{Mark, Tip};
use crate::snapshot::Snapshot;

pub struct Copies {
    pub journal: Journal,
    pub database: Option<Database>,
}

impl Source for Copies {
    fn block_after(&self, mark: &Mark) -> Result<Block> {
        let segment = match self.journal.segment(mark.records) {
            Ok(block) if block.start == *mark => return Ok(block),
            Ok(_) => Error::damaged(mark.records, "the segment here belongs to another log"),
            Err(error @ Error::Version { .. }) => return Err(error),
            Err(error) => error,
        };
        let tail = &self.journal.tail;
        let in_tail = tail.get(tail.partition_point(|block| block.start.records < mark.records));
        let in_tail = in_tail.filter(|block| block.start == *mark).cloned();
        let in_sled = self
            .database
            .as_ref()
            .and_then(|database| database.block(mark.records));
        let spares = in_sled
            .filter(|block| block.start == *mark)
            .into_iter()
            .chain(in_tail);
        spares
            .max_by_key(|block| (block.is_sealed(), block.end.records))
            .ok_or(segment)
    }

    fn snapshot_marks(&self) -> Vec<Mark> {
        let Some(database) = &self.database else {
            return Vec::new();
        };
        let roots = database
            .snapshot_roots()
            .into_iter()
            .chain(database.current_root());
        let mut marks: Vec<_> = roots.map(|root| root.at.mark).collect();
        marks.sort_by_key(|mark| mark.records);
        marks.dedup();
        marks
    }

    fn snapshot(&self, mark: &Mark) -> Option<Snapshot> {
        let database = self.database.as_ref()?;
        let is_it = |snapshot: &Snapshot| snapshot.root.at.mark == *mark;
        database
            .current()
            .filter(is_it)
            .or_else(|| database.snapshot(mark.records).filter(is_it))
    }
}

impl Copies {
    /// Finds where the log ends, without reading its history, and gives the blocks from the last
    /// whole segment on. A commit that is whole but was never acknowledged is kept, unless the
    /// writer is still at work on it.
    ///
    /// If sled leads away from a journal and a head that agree, it is of another history, and is
    /// let go of.
    pub fn find_end(&mut self, head: Option<Tip>, in_use: bool) -> Result<(Tip, Vec<Block>)> {
        let together = self.follow_chain(head, in_use);
        if together.is_err() && head.is_some() {
            let database = self.database.take();
            match self.follow_chain(head, in_use) {
                Ok(alone) => return Ok(alone),
                Err(_) => self.database = database,
            }
        }
        together
    }

    fn follow_chain(&self, head: Option<Tip>, in_use: bool) -> Result<(Tip, Vec<Block>)> {
        // The walk starts no later than the head, so that the two are known to be of one log.
        let is_reached = |first: &&u64| head.is_none_or(|head| **first < head.mark.records);
        let mut segments = self.journal.segments.iter().rev().filter(is_reached);
        let last_whole = segments.find_map(|&first| self.journal.segment(first).ok());
        let mut mark = last_whole.map_or(Mark::default(), |segment| segment.start);
        let acknowledged = head.map_or(0, |head| head.mark.records);

        let mut blocks = Vec::new();
        let gap = loop {
            match self.block_after(&mark) {
                Ok(block) if in_use && !block.is_sealed() && mark.records >= acknowledged => {
                    break None;
                }
                Ok(block) => {
                    mark = block.end;
                    blocks.push(block);
                }
                Err(error) if error.is_damage() => break Some(error),
                Err(error) => return Err(error),
            }
        };

        // sled's current root counts as a second head, for when the head file is lost too.
        let root = self
            .database
            .as_ref()
            .and_then(Database::current_root)
            .map(|root| root.at);
        let witness = head.or(root);
        if let Some(witness) = witness.filter(|witness| witness.mark.records > mark.records) {
            return Err(Error::Lost {
                acknowledged: witness.mark.records,
                found: mark.records,
            });
        }
        let lacks_tail = !self.journal.has_tail && mark.records > 1;
        if witness.is_none() && (self.journal.has_leftovers || lacks_tail) {
            let problem = "the journal's tail is bad, and no head is left to say what it held";
            return Err(Error::damaged(mark.records, problem));
        }
        let has_more = self
            .journal
            .segments
            .last()
            .is_some_and(|&first| first >= mark.records);
        if let Some(gap) = gap.filter(|_| has_more || blocks.is_empty()) {
            return Err(gap);
        }
        if let Some(head) = &head {
            check_on_chain(&head.mark, &blocks)?;
        }

        let at_the_end = [root, head]
            .into_iter()
            .flatten()
            .filter(|tip| tip.mark == mark && tip.through >= mark.tick);
        let unwitnessed = Tip {
            saved_at: head.and_then(|head| head.saved_at),
            ..Tip::after(mark)
        };
        Ok((
            at_the_end
                .max_by_key(|tip| tip.through)
                .unwrap_or(unwitnessed),
            blocks,
        ))
    }
}

/// Makes sure that this is the log that the head file speaks of, and not another game's.
fn check_on_chain(head: &Mark, blocks: &[Block]) -> Result<()> {
    let Some(block) = blocks
        .iter()
        .find(|block| block.end.records >= head.records)
    else {
        return Ok(());
    };
    let agrees = [block.start, block.end].contains(head)
        || block.unpack()?.1.iter().any(|span| span.end == *head);
    if agrees {
        Ok(())
    } else {
        Err(Error::damaged(
            head.records,
            "the head file is of another log",
        ))
    }
}
