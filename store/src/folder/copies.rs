//! Reads the journal, and sled with what the head carries, as one log: each block comes from whichever copy has it intact.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use super::database::image::Image;
use super::database::{self, ReadDatabase};
use super::head::Head;
use super::journal::Journal;
use super::lock::Lock;
use super::snapshots;
use crate::Error;
use crate::archive::{self, CurrentState, Source};
use crate::error::Result;
use crate::log::block::Block;
use crate::log::genesis::Genesis;
use crate::log::mark::{Mark, Tip};
use crate::snapshot::Snapshot;

/// How many segments the chain is followed for, to confirm that a block in the middle of the
/// journal belongs to this log.
const SEGMENTS_FOLLOWED: u32 = 3;

/// Follows the words that the head is damaged.
pub const END_MAY_BE_LOST: &str = "and so is the journal's tail, after the game had stopped suddenly. Its last moments may be gone";

/// The kind of process that opens a save, which decides whether sled's files can be read.
#[derive(Clone, Copy, PartialEq)]
pub enum Access {
    /// The process that holds the writer's lock.
    Writer,
    /// A reader of a closed save.
    Reader,
    /// A reader of a save that is being played.
    InUse,
}

pub struct Copies {
    save: PathBuf,
    pub journal: Journal,
    pub database: Option<Arc<dyn ReadDatabase>>,
    /// The commits in the head.
    carried: Vec<Block>,
    /// sled's files, loaded lazily. If the journal alone shows the log's end, they are read only
    /// when needed, since that takes time in proportion to the history.
    later: Option<(Access, OnceLock<Option<Image>>)>,
    /// Set when a file of the journal has turned out to be of another log.
    prefers_sled: bool,
}

impl Source for Copies {
    fn block_after(&self, mark: &Mark) -> Result<Block> {
        let block = self.stored_block_after(mark)?;
        if mark.records > 0 {
            return Ok(block);
        }
        // A folder of formats 1 to 3 stores its start state only in sled.
        let genesis = block.genesis()?;
        let database = genesis.lacks_start().then(|| self.database()).transpose()?;
        match database.flatten().and_then(|it| it.start(&block.end)) {
            None => Ok(block),
            start => Block::of_genesis(&Genesis { start, ..genesis }),
        }
    }

    fn is_folder(&self) -> bool {
        true
    }

    fn snapshot_places(&self) -> Result<Vec<u64>> {
        snapshots::places(&self.save)
    }

    fn snapshot_mark(&self, records: u64) -> Result<Option<Mark>> {
        Ok(snapshots::read(&self.save, records)?.map(|file| file.mark))
    }

    fn snapshot(&self, mark: &Mark) -> Result<Option<Snapshot>> {
        let file = snapshots::read(&self.save, mark.records)?;
        Ok(file
            .filter(|it| it.mark == *mark)
            .and_then(|it| it.unpack()))
    }

    fn current_state(&self) -> Result<CurrentState> {
        let current = self.database()?.and_then(ReadDatabase::current);
        Ok(match (current.filter(Snapshot::is_whole), &self.later) {
            (Some(current), _) => CurrentState::Whole(Box::new(current)),
            (None, Some((Access::InUse, _))) => CurrentState::Unavailable("it is being played"),
            (None, _) => CurrentState::Unavailable("the database is damaged or missing"),
        })
    }
}

impl Copies {
    pub fn new(save: &Path, database: Option<Arc<dyn ReadDatabase>>) -> Result<Self> {
        Ok(Self {
            save: save.to_owned(),
            journal: Journal::read(save)?,
            database,
            carried: Vec::new(),
            later: None,
            prefers_sled: false,
        })
    }

    /// Finds the end of a save, and writes nothing. The journal alone is enough if it agrees with
    /// the head, and `in_sled`, the latest tip stored in sled, is not past it.
    pub fn open(
        save: &Path,
        head: &Head,
        in_sled: Option<Tip>,
        access: Access,
    ) -> Result<(Self, Tip)> {
        let (mut copies, in_use) = (Self::new(save, None)?, access == Access::InUse);
        copies.carried.clone_from(&head.carried);
        let mut end = copies.find_end(head.tip, in_use);
        let is_enough = |(tip, _): &(Tip, _)| {
            head.is_whole
                && in_sled.is_none_or(|it| it.reach() <= tip.reach())
                && copies.block_after(&Mark::default()).is_ok()
        };
        if !in_use && !end.as_ref().is_ok_and(is_enough) {
            let image = Image::open(&database::locate(save))?;
            copies.database = image.map(|it| Arc::new(it) as _);
            end = copies.find_end(head.tip, in_use);
        }
        copies.later = Some((access, OnceLock::new()));
        Ok((copies, end?.0))
    }

    /// Whether both copies of the commits past sled's are damaged. Call it with sled's copy read.
    pub fn may_have_lost_its_end(&self, head: &Head) -> bool {
        let is_tail_damaged = self.journal.has_leftovers || !self.journal.has_tail;
        !head.is_whole
            && is_tail_damaged
            && self.database.as_ref().is_some_and(|it| it.is_left_open())
    }

    /// Takes out and returns sled's copy, if it has been read, and turns off lazy loading of it.
    pub fn without_sled(mut self) -> (Self, Option<Arc<dyn ReadDatabase>>) {
        let database = self.database.take();
        self.later = None;
        (self, database)
    }

    /// Returns sled's copy, loading it first if it has not been read yet.
    fn database(&self) -> Result<Option<&dyn ReadDatabase>> {
        let (None, Some((access, image))) = (&self.database, &self.later) else {
            return Ok(self.database.as_deref());
        };
        if image.get().is_none() {
            let lock = match access {
                Access::Writer => Some(Lock::already_held()),
                Access::Reader => Lock::to_read(&self.save)?,
                Access::InUse => None,
            };
            let read = lock.map(|_held| Image::open(&database::locate(&self.save)));
            _ = image.set(read.transpose()?.flatten());
        }
        Ok(image.get().and_then(Option::as_ref).map(|it| it as _))
    }

    fn stored_block_after(&self, mark: &Mark) -> Result<Block> {
        let in_sled = |database: Option<&dyn ReadDatabase>| {
            let carried = || self.carried.iter().find(|it| it.start == *mark).cloned();
            let stored = database.and_then(|it| it.block(mark.records));
            stored.filter(|block| block.start == *mark).or_else(carried)
        };
        if self.prefers_sled {
            return in_sled(self.database.as_deref())
                .ok_or_else(|| Error::damaged(mark.records, "sled lacks it"));
        }
        let segment = match self.journal.segment(mark.records) {
            Ok(block) if block.start == *mark => return Ok(block),
            Ok(_) => Error::damaged(mark.records, "the segment here belongs to another log"),
            Err(error) if error.is_damage() => error,
            Err(error) => return Err(error),
        };
        // Commits that have since been sealed may be left in any of the copies, and stop short of their segment's end.
        if self.journal.is_within_a_segment(mark) {
            return Err(Error::damaged(mark.records, "no block starts here"));
        }
        let tail = &self.journal.tail;
        let in_tail = tail.get(tail.partition_point(|block| block.start.records < mark.records));
        let in_tail = in_tail.filter(|block| block.start == *mark).cloned();
        // If the mark is within the tail, loading sled cannot help: the tail has the block, or the
        // mark is inside a commit and starts no block in either copy.
        let is_in_the_tail = (tail.first().zip(tail.last()))
            .is_some_and(|(a, z)| (a.start.records..z.end.records).contains(&mark.records));
        let database = match is_in_the_tail {
            true => self.database.as_deref(),
            false => self.database()?,
        };
        (in_sled(database).into_iter().chain(in_tail))
            .max_by_key(|block| (block.is_sealed(), block.end.records))
            .ok_or(segment)
    }

    /// Whether the log that ends at `end` goes through `mark`, judged from the blocks around it.
    /// Those could be another history's, so the chain must go on from them for `SEGMENTS_FOLLOWED`
    /// segments, or to `end`.
    pub fn passes(&self, mark: &Mark, end: &Mark) -> Result<bool> {
        if mark.records >= end.records {
            return Ok(mark == end);
        }
        let search = || {
            let mut earlier = (self.journal.segments.iter().rev()).filter(|&&it| it < mark.records);
            let before = earlier.find_map(|&first| self.journal.segment(first).ok());
            let mut block = before.map_or_else(|| self.block_after(&Mark::default()), Ok)?;
            while block.end.records < mark.records {
                block = self.block_after(&block.end)?;
            }
            let mut later = archive::blocks(self, block.end, *end);
            let mut segments = 0;
            while let Some(next) = later.next().filter(|_| segments < SEGMENTS_FOLLOWED) {
                segments += u32::from(next?.is_sealed());
            }
            Ok::<_, Error>(block.end.records <= end.records && block.passes(mark)?)
        };
        match search() {
            Err(error) if error.is_damage() => Ok(false),
            other => other,
        }
    }

    /// Finds where the log ends, without reading all of it. Returns the tip, and the blocks from
    /// the last intact segment on. A complete commit that was never acknowledged is kept, unless
    /// the save is `in_use`.
    ///
    /// If one copy disagrees with both the other and the head, it is of another log, and is ignored.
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

    /// Returns the start of the last intact segment before the head. Following the chain from there
    /// checks that the segment and the head are of the same log.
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

    /// Checks that the genesis and the next segment are of the same log. `follow_chain` starts
    /// later, and would not notice.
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
            .and_then(|database| database.current_root())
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

/// Returns how many records both copies must have. A kill leaves at most one commit past the head,
/// so if there are more, the head file has been replaced by an older one.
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
