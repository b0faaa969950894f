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
    /// Set when a file of the journal has turned out to be of another log.
    prefers_sled: bool,
}

impl Source for Copies {
    fn block_after(&self, mark: &Mark) -> Result<Block> {
        let in_sled = || {
            let block = self.database.as_ref()?.block(mark.records);
            block.filter(|block| block.start == *mark)
        };
        if self.prefers_sled {
            return in_sled().ok_or_else(|| Error::damaged(mark.records, "sled lacks it"));
        }
        let segment = match self.journal.segment(mark.records) {
            Ok(block) if block.start == *mark => return Ok(block),
            Ok(_) => Error::damaged(mark.records, "the segment here belongs to another log"),
            Err(error @ Error::Version { .. }) => return Err(error),
            Err(error) => error,
        };
        let tail = &self.journal.tail;
        let in_tail = tail.get(tail.partition_point(|block| block.start.records < mark.records));
        let in_tail = in_tail.filter(|block| block.start == *mark).cloned();
        let spares = in_sled().into_iter().chain(in_tail);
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
    pub fn new(journal: Journal, database: Option<Database>) -> Self {
        Self {
            journal,
            database,
            prefers_sled: false,
        }
    }

    /// Finds where the log ends, without reading its history, and gives the blocks from the last
    /// whole segment on. A commit that is whole but was never acknowledged is kept, unless the
    /// writer is still at work on it.
    ///
    /// If one copy leads away from the other and the head, it is of another log, and is passed over.
    pub fn find_end(&mut self, head: Option<Tip>, in_use: bool) -> Result<(Tip, Vec<Block>)> {
        self.prefers_sled = false;
        let together = self.follow_chain(head, in_use);
        if together.as_ref().is_err_and(Error::is_damage)
            && head.is_some()
            && self.database.is_some()
        {
            let database = self.database.take();
            match self.follow_chain(head, in_use) {
                Ok(alone) => return Ok(alone),
                Err(_) => (self.database, self.prefers_sled) = (database, true),
            }
            match self.follow_chain(head, in_use) {
                Ok(alone) if head.is_some_and(|head| head.acknowledged() > 0) => return Ok(alone),
                _ => self.prefers_sled = false,
            }
        }
        together
    }

    /// The start of the last whole segment before the head, so that the two are known to be of one log.
    fn last_start(&self, head: Option<Tip>) -> Mark {
        let is_reached = |first: &u64| head.is_none_or(|head| *first < head.mark.records);
        let start = match self.database.as_ref().filter(|_| self.prefers_sled) {
            Some(sled) => (sled.block_starts().into_iter().rev().filter(is_reached))
                .find_map(|first| sled.block(first).filter(Block::is_sealed)),
            None => (self
                .journal
                .segments
                .iter()
                .copied()
                .rev()
                .filter(is_reached))
            .find_map(|first| self.journal.segment(first).ok()),
        };
        start.map_or(Mark::default(), |segment| segment.start)
    }

    /// Nothing else would show that the genesis is another game's, since the walk starts after it.
    fn check_genesis(&self) -> Result<()> {
        let Ok(genesis) = self.block_after(&Mark::default()) else {
            return Ok(());
        };
        let second = self.journal.segments.iter().find(|&&first| first > 0);
        let is_next =
            |&first: &u64| first <= genesis.end.records && self.journal.segment(first).is_ok();
        if self.block_after(&genesis.end).is_err() && second.is_some_and(is_next) {
            return Err(Error::damaged(
                0,
                "the first two segments are of different logs",
            ));
        }
        Ok(())
    }

    fn follow_chain(&self, head: Option<Tip>, in_use: bool) -> Result<(Tip, Vec<Block>)> {
        self.check_genesis()?;
        let mut mark = self.last_start(head);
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
        let Some(witness) = head.or(root) else {
            let problem =
                "the head file and the database are both lost, so nothing says where the log ended";
            return Err(Error::damaged(mark.records, problem));
        };
        if witness.mark.records > mark.records {
            return Err(Error::Lost {
                acknowledged: witness.mark.records,
                found: mark.records,
            });
        }
        let last = self.journal.segments.last().filter(|_| !self.prefers_sled);
        let has_more = last.is_some_and(|&first| first >= mark.records);
        if let Some(gap) = gap.filter(|_| has_more || blocks.is_empty()) {
            return Err(gap);
        }
        let around = blocks
            .iter()
            .find(|it| it.end.records >= witness.mark.records);
        if !around.map_or(Ok(false), |block| block.passes(&witness.mark))? {
            let problem = "the head file and the log are of different games or branches";
            return Err(Error::damaged(witness.mark.records, problem));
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

/// How many records both copies must have. A kill leaves at most one commit past the head, so if
/// there are more, the head has been put back.
pub fn acknowledged(head: Option<Tip>, last_blocks: &[Block]) -> u64 {
    let settled = |last: &Block| {
        Tip::after(if last.is_sealed() {
            last.end
        } else {
            last.start
        })
    };
    let tips = head.into_iter().chain(last_blocks.last().map(settled));
    tips.map(|tip| tip.acknowledged()).max().unwrap_or(0)
}
