//! A log that is kept in memory, compressed as it grows.

use std::sync::Arc;

use sunstone_engine::{Edition, Game, Seed, Step, Tick};

use crate::error::Result;
use crate::log::block::{Block, Run, Sealing, Unpacked, fill_a_segment};
use crate::log::genesis::Genesis;
use crate::log::mark::{Mark, Tip};
use crate::log::read_ahead::HAS_ANOTHER_CORE;
use crate::log::record::EncodedStep;
use crate::{Archive, bundle};

/// An in-memory log. It accepts any steps without running the rules, so tests can forge a log with it.
#[derive(Clone, Default)]
pub struct Recording {
    segments: Vec<Block>,
    /// The segment after those, which another core compresses while the next one fills.
    sealing: Option<Arc<Sealing>>,
    run: Run,
}

impl Recording {
    /// A log of just the genesis.
    pub fn new<G: Game>(seed: Seed, edition: &Edition<G>) -> Result<Self> {
        Self::opening_with(&Genesis::new(seed, edition)?)
    }

    /// A log of just the first record of `log`, with the schema that it was written under.
    #[doc(hidden)]
    pub fn opening_as(log: &Archive) -> Result<Self> {
        let first = log.source.block_after(&Mark::default());
        first.map(Self::after_first)
    }

    pub(crate) fn opening_with(genesis: &Genesis) -> Result<Self> {
        Block::of_genesis(genesis).map(Self::after_first)
    }

    pub(crate) fn after_first(block: Block) -> Self {
        let rest = Self::after(block.end);
        Self {
            segments: vec![block],
            ..rest
        }
    }

    /// The part of a log that follows the end of a segment.
    pub(crate) fn after(start: Mark) -> Self {
        Self {
            run: Run::after(start),
            ..Self::default()
        }
    }

    /// Adds a step.
    pub fn push<G: Game>(&mut self, step: &Step<G>) -> Result<()> {
        self.push_encoded(&EncodedStep::new(&self.end(), step)?)
    }

    pub(crate) fn push_encoded(&mut self, step: &EncodedStep) -> Result<()> {
        self.run.push(step);
        if self.run.is_full() {
            self.finish_sealing()?;
            let sealing = Arc::clone(self.sealing.insert(Arc::new(self.run.take_to_seal())));
            if *HAS_ANOTHER_CORE {
                // If no thread starts, `finish_sealing` does the work.
                _ = std::thread::Builder::new().spawn(move || _ = sealing.compress());
            }
        }
        Ok(())
    }

    fn finish_sealing(&mut self) -> Result<()> {
        let segment = self.sealing.take().map(|it| it.finish()).transpose()?;
        self.segments.extend(segment);
        Ok(())
    }

    /// Takes out the segments that have been filled so far.
    pub(crate) fn take_segments(&mut self) -> Result<Vec<Block>> {
        self.finish_sealing()?;
        Ok(std::mem::take(&mut self.segments))
    }

    /// Takes out the steps after the last segment, if there are any.
    #[cfg(feature = "disk")]
    pub(crate) fn take_commit(&mut self) -> Result<Option<Block>> {
        (!self.run.is_empty()).then(|| self.run.cut()).transpose()
    }

    /// Copies, byte for byte, the steps of a block that come next and are `wanted`. They are cut
    /// into the standard segments, whatever the block's own boundaries were.
    pub(crate) fn copy(&mut self, block: &Block, wanted: impl Fn(&Mark) -> bool) -> Result<()> {
        self.copy_unpacked(block, &block.unpack()?, wanted)
    }

    pub(crate) fn copy_unpacked(
        &mut self,
        block: &Block,
        unpacked: &Unpacked,
        wanted: impl Fn(&Mark) -> bool,
    ) -> Result<()> {
        let is_standard = block.is_sealed() && fill_a_segment(&block.start, &unpacked.0);
        if is_standard && block.start == self.end() && self.run.is_empty() && wanted(&block.end) {
            self.finish_sealing()?;
            self.segments.push(block.clone());
            self.run = Run::after(block.end);
            return Ok(());
        }
        for step in block.steps_of(unpacked) {
            if step.start == self.end() && wanted(&step.end) {
                self.push_encoded(&step)?;
            }
        }
        Ok(())
    }

    pub(crate) fn end(&self) -> Mark {
        self.run.end
    }

    /// Ends the log at `through`, and opens it as a bundle.
    pub fn finish(mut self, through: Tick) -> Result<Archive> {
        let tip = Tip {
            mark: self.end(),
            through,
            saved_at: None,
        };
        let last = (!self.run.is_empty()).then(|| self.run.seal());
        let mut bytes = Vec::new();
        bundle::write(
            &mut bytes,
            (&tip, &Default::default()),
            self.take_segments()?.into_iter().map(Ok).chain(last),
        )?;
        Archive::from_bundle(bytes)
    }
}
