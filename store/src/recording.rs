//! A log that is kept in memory, compressed as it grows.

use sunstone_engine::{Edition, Game, Seed, Step, Tick};

use crate::error::Result;
use crate::log::block::{Block, Run};
use crate::log::genesis::Genesis;
use crate::log::mark::{Mark, Tip};
use crate::log::record::EncodedStep;
use crate::{Archive, bundle};

/// An in-memory log. It accepts any steps without running the rules, so tests can forge a log with it.
#[derive(Clone, Default)]
pub struct Recording {
    pub(crate) segments: Vec<Block>,
    pub(crate) run: Run,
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
        Self {
            run: Run::after(block.end),
            segments: vec![block],
        }
    }

    /// Adds a step.
    pub fn push<G: Game>(&mut self, step: &Step<G>) -> Result<()> {
        self.push_encoded(&EncodedStep::new(&self.end(), step)?)
    }

    pub(crate) fn push_encoded(&mut self, step: &EncodedStep) -> Result<()> {
        self.run.push(step);
        if self.run.is_full() {
            self.segments.push(self.run.seal()?);
        }
        Ok(())
    }

    /// Copies, byte for byte, the steps of a block that come next and are `wanted`. They are cut
    /// into the standard segments, whatever the block's own boundaries were.
    pub(crate) fn copy(&mut self, block: &Block, wanted: impl Fn(&Mark) -> bool) -> Result<()> {
        let steps = block.steps()?;
        if block.start == self.end() && self.run.is_empty() && block.is_sealed() {
            let mut whole = Run::after(block.start);
            steps.iter().for_each(|step| whole.push(step));
            if whole.is_full() && wanted(&block.end) {
                self.segments.push(block.clone());
                self.run = Run::after(block.end);
                return Ok(());
            }
        }
        for step in steps {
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
            self.segments.into_iter().map(Ok).chain(last),
        )?;
        Archive::from_bundle(bytes)
    }
}
