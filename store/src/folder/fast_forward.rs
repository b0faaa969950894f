//! Appending to a save the rest of an imported log that continues it.

use std::path::Path;

use sunstone_core::Game;

use super::{healing, reconcile};
use crate::error::Result;
use crate::migration::check_playable;
use crate::{Archive, Notice};

/// How many steps are committed at a time.
const BATCH_STEPS: usize = 20_000;

pub fn fast_forward<G: Game>(save: &Path, log: &Archive, notices: &mut Vec<Notice>) -> Result<()> {
    // All of it is known to load before any of it is written.
    check_playable::<G>(&log.end())?;
    log.replay::<G>()?.state_at(log.through())?;
    let survey = reconcile::survey::<G>(save, None, notices)?;
    let mut committer = healing::make_whole::<G>(survey, false, notices)?.committer;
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
    committer.commit(&batch, log.through())
}
