//! Fast-forwards a save: appends the new steps of an imported log that continues it.

use std::path::Path;

use super::erased::AnyGame;

use super::{reconcile, recover};
use crate::error::Result;
use crate::{Archive, Notice};

/// How many steps are committed at a time.
const BATCH_STEPS: usize = 20_000;

pub fn fast_forward(
    game: AnyGame,
    save: &Path,
    log: &Archive,
    notices: &mut Vec<Notice>,
) -> Result<()> {
    // Check that the log loads before writing any of it.
    game.check_playable(&log.end())?;
    game.last_state(log)?;
    let survey = reconcile::survey(game, save, None, notices)?;
    let mut committer = recover::recover(survey, false, notices)?.committer;
    let mut batch = Vec::new();
    for step in log.encoded_steps() {
        let step = step?;
        let tick = step.end.tick;
        if step.end.records > committer.tip.mark.records {
            batch.push(step);
        }
        if batch.len() == BATCH_STEPS {
            committer.commit(&std::mem::take(&mut batch), tick)?;
        }
    }
    committer.commit(&batch, log.through())?;
    committer.settle()
}
