//! Verifying a log a stretch at a time, as it arrives.

use std::collections::VecDeque;

use sunstone_engine::{Game, State};

use super::{Divergence, Rules};
use crate::error::Result;
use crate::log::block::Block;
use crate::{Error, Mark, Replay};

impl<G: Game> Replay<'_, G> {
    /// Verifies the log, and returns a first block that can stand in for all of it. A state that is too large for a base has none.
    #[doc(hidden)]
    pub fn verify_to_checkpoint(
        &self,
    ) -> Result<std::result::Result<Option<Block>, Divergence<G>>> {
        let (end, mut last) = (self.archive.end(), self.genesis_state.clone());
        let keep_the_last = |mark: &Mark, state: &State<G>| {
            if *mark == end {
                last = state.clone();
            }
            true
        };
        let start = (self.genesis_state.clone(), self.archive.start);
        if let Some(divergence) =
            self.first_difference(Rules::Recorded, start, keep_the_last, &mut VecDeque::new())?
        {
            return Ok(Err(divergence));
        }
        match self
            .archive
            .genesis
            .trimmed(&last, end, end.tick)
            .and_then(|it| Block::of_genesis(&it))
        {
            Err(Error::TooLarge { .. }) => Ok(Ok(None)),
            other => other.map(Some).map(Ok),
        }
    }
}
