//! Branches: a log cut at a moment, and the place where two logs part.

use sunstone_core::Tick;

use crate::error::Result;
#[cfg(feature = "disk")]
use crate::log::block::Block;
use crate::log::record::EncodedStep;
use crate::{Archive, Error, Mark, Recording};

impl Archive {
    /// The log as it was after every step of `tick`. It is the same bytes, so its head is the one
    /// that the save had then. [`Replay::save_as`](crate::Replay::save_as) makes it a new save.
    ///
    /// # Errors
    /// If `tick` is past the end, or the log is damaged on the way there.
    pub fn until(&self, tick: Tick) -> Result<Self> {
        self.check_reaches(tick)?;
        self.recording(tick)?.finish(tick)
    }

    /// The last place that two logs have in common. It is the end of one if the other continues it,
    /// and has no records before it if they are different games from the start.
    ///
    /// # Errors
    /// If either is damaged before they part.
    pub fn last_shared(&self, other: &Self) -> Result<Mark> {
        let mut shared = Mark::default();
        for (ours, theirs) in self.encoded_steps().zip(other.encoded_steps()) {
            let end = ours?.end;
            if end != theirs?.end {
                break;
            }
            shared = end;
        }
        Ok(shared)
    }

    /// Whether the log goes through `mark`.
    #[cfg(feature = "disk")]
    pub(crate) fn passes(&self, mark: &Mark) -> Result<bool> {
        let is_early =
            |block: &Result<Block>| block.as_ref().is_ok_and(|it| it.end.records < mark.records);
        let around = self.blocks().find(|block| !is_early(block));
        around.map_or(Ok(false), |block| block?.passes(mark))
    }

    pub(crate) fn check_reaches(&self, tick: Tick) -> Result<()> {
        if tick > self.through() {
            return Err(Error::PastTheEnd {
                asked: tick,
                end: self.through(),
            });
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
    pub(crate) fn encoded_steps(&self) -> impl Iterator<Item = Result<EncodedStep>> {
        self.blocks()
            .flat_map(|block| match block.and_then(|block| block.steps()) {
                Ok(steps) => steps.into_iter().map(Ok).collect(),
                Err(error) => vec![Err(error)],
            })
    }
}
