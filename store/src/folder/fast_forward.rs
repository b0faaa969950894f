//! Appending to a save the rest of a log that continues it: an imported one, or a backup that is
//! ahead because every other file has been put back, as a cloud folder may do.

use std::path::Path;

use sunstone_core::Game;

use super::backups;
use super::healing::{self, Survey};
use crate::error::Result;
use crate::migration::check_playable;
use crate::{Archive, Notice};

/// How many steps are committed at a time.
const BATCH_STEPS: usize = 20_000;

/// Surveys a save whose lock is held, first bringing it up to any backup that continues it.
pub fn survey_latest<G: Game>(save: &Path, notices: &mut Vec<Notice>) -> Result<Survey> {
    let survey = Survey::of::<G>(save)?;
    let Some(backup) = backups::ahead_of(save, &survey.tip.mark)? else {
        return Ok(survey);
    };
    let was = survey.tip.through;
    fast_forward::<G>(survey, &backup, notices)?;
    notices.push(Notice::Damaged(format!(
        "The save's files had been replaced by older ones, from {was}. It was brought up to {} \
         from a backup. Any play after that is gone.",
        backup.through()
    )));
    Survey::of::<G>(save)
}

pub fn fast_forward<G: Game>(save: Survey, log: &Archive, notices: &mut Vec<Notice>) -> Result<()> {
    // All of it is known to load before any of it is written.
    check_playable::<G>(&log.end())?;
    log.replay::<G>()?.state_at(log.through())?;
    let mut committer = healing::make_whole::<G>(save, false, notices)?.committer;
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
