//! Branching: cutting a log at a tick, trimming it to a base, and finding where two logs diverge.

use sunstone_engine::{Digest, Game, Tick};

use crate::error::Result;
use crate::log::block::Block;
use crate::log::record::EncodedStep;
use crate::replay::is_recent;
use crate::{Archive, Error, Mark, Recording, Replay, archive};

impl Archive {
    /// The log as it was after every step of `tick`. It is the same bytes, so its head is the one
    /// that the save had then. [`Replay::save_as`](crate::Replay::save_as) makes it a new save.
    ///
    /// # Errors
    /// If `tick` is past the end, or the log is damaged on the way there.
    pub fn until(&self, tick: Tick) -> Result<Self> {
        self.check_reaches(tick)?;
        Ok(self.recording(tick)?.finish(tick)?.inherit(self))
    }

    /// Returns the last mark that two logs have in common. It is the end of one if the other
    /// continues it. It is at record 0 if they are different games from the start, or if one is
    /// trimmed to a base that the other does not pass through.
    ///
    /// # Errors
    /// If either is damaged before they diverge.
    pub fn last_shared(&self, other: &Self) -> Result<Mark> {
        // Copies of a log have the same segments, and those need not be inflated.
        let mut shared = Mark::default();
        for (ours, theirs) in self.blocks().zip(other.blocks()) {
            let end = ours?.end;
            if end != theirs?.end {
                break;
            }
            shared = end;
        }
        let start = self.start.records.max(other.start.records);
        let is_early =
            |step: &Result<EncodedStep>| step.as_ref().is_ok_and(|step| step.end.records < start);
        let [ours, theirs] =
            [self, other].map(|log| log.encoded_steps_from(shared).skip_while(is_early));
        for (ours, theirs) in ours.zip(theirs) {
            let end = ours?.end;
            if end != theirs?.end {
                break;
            }
            shared = end;
        }
        Ok(shared)
    }

    /// Whether this log has every record of `other`'s, given the last place that they share.
    #[doc(hidden)]
    pub fn contains(&self, other: &Self, shared: &Mark) -> bool {
        *shared == other.end()
            && self.tip.reach() >= other.tip.reach()
            && self.start.records <= other.start.records
    }

    /// Whether the log goes through `mark`.
    #[cfg(feature = "disk")]
    #[doc(hidden)]
    pub fn passes(&self, mark: &Mark) -> Result<bool> {
        let is_early =
            |block: &Result<Block>| block.as_ref().is_ok_and(|it| it.end.records < mark.records);
        let around = self.blocks().find(|block| !is_early(block));
        around.map_or(Ok(false), |block| block?.passes(mark))
    }

    /// Whether the log has had this head after so many records.
    #[doc(hidden)]
    pub fn has_had_head(&self, records: u64, head: &Digest) -> Result<bool> {
        let is_early =
            |block: &Result<Block>| block.as_ref().is_ok_and(|it| it.end.records < records);
        let around = self.blocks().find(|block| !is_early(block));
        around.map_or(Ok(false), |block| block?.has_head(records, head))
    }

    /// Follows the whole chain, and shows `visit` the mark after each step.
    #[doc(hidden)]
    pub fn for_each_mark(&self, mut visit: impl FnMut(&Mark)) -> Result<()> {
        self.blocks().try_for_each(|block| {
            block?
                .unpack()
                .map(|(_, steps)| steps.iter().for_each(|it| visit(&it.end)))
        })
    }

    /// Returns the hash of the state that the log starts from, which the chain does not cover.
    #[doc(hidden)]
    pub fn start_hash(&self) -> Digest {
        Digest::of_value(&(&self.genesis.base, &self.genesis.start))
    }

    /// Refuses a tick that is outside the log.
    #[doc(hidden)]
    pub fn check_reaches(&self, tick: Tick) -> Result<()> {
        if tick > self.through() {
            return Err(Error::PastTheEnd {
                asked: tick,
                end: self.through(),
            });
        }
        let start = self.origin().tick;
        if tick < start {
            return Err(Error::BeforeTheStart { asked: tick, start });
        }
        Ok(())
    }

    /// A copy in memory of every step up to and including those of `tick`.
    pub(crate) fn recording(&self, tick: Tick) -> Result<Recording> {
        let mut recording = Recording::default();
        for block in self.blocks() {
            let block = block?;
            recording.copy(&block, |end| end.tick <= tick)?;
            if block.end.tick > tick {
                break;
            }
        }
        Ok(recording)
    }

    /// Every step as it is stored, the genesis included.
    #[cfg(feature = "disk")]
    pub(crate) fn encoded_steps(&self) -> impl Iterator<Item = Result<EncodedStep>> {
        self.encoded_steps_from(Mark::default())
    }

    /// Every step as it is stored, from `start`, which must be the start of a block.
    fn encoded_steps_from(
        &self,
        start: Mark,
    ) -> impl Iterator<Item = Result<EncodedStep>> + use<'_> {
        archive::blocks(self.source.as_ref(), start, self.end()).flat_map(|block| {
            match block.and_then(|block| block.steps()) {
                Ok(steps) => steps.into_iter().map(Ok).collect(),
                Err(error) => vec![Err(error)],
            }
        })
    }
}

impl<G: Game> Replay<'_, G> {
    /// The log from `tick` on, with a base in place of all that came before. It keeps its heads and
    /// the numbers of its records, and enough steps before `tick` to draw it as it was.
    ///
    /// # Errors
    /// If `tick` is outside the log, the log is damaged, or the state is past the limit of a step.
    pub fn trim(&self, tick: Tick) -> Result<Archive> {
        let whole = self.archive;
        whole.check_reaches(tick)?;
        let (mut state, mut parent) = self.start_from(|mark| !is_recent(mark.tick, tick));
        for entry in self.steps_after(parent) {
            let entry = entry?;
            if is_recent(entry.step.tick, tick) {
                break;
            }
            entry.fold(&mut state)?;
            parent = entry.end;
        }
        let mut rest = Recording::opening_with(&whole.genesis.trimmed(&state, parent, tick)?)?;
        for block in whole.blocks() {
            let block = block?;
            if block.end.records > parent.records {
                rest.copy(&block, |_| true)?;
            }
        }
        let mut trimmed = rest.finish(whole.through())?;
        trimmed.tip.saved_at = whole.tip.saved_at;
        Ok(trimmed.inherit(whole))
    }
}
