//! Migrating in place: the plan, a backup, and then one commit. A kill at any point leaves the old
//! log or the upgraded one.

use std::path::Path;

use sunstone_core::Game;

use super::copies::Access;
use super::files::Draft;
use super::healing::{self, Whole};
use super::lock::Lock;
use super::reading::read_folder;
use super::{backups, is_file, open_bundle, reconcile};
use crate::error::Result;
use crate::migration::{self, is_old};
use crate::{Archive, Error, Notice, Receipt};

/// Brings a save folder or a bundle up to this build's schema and rules. One that is up to date is
/// only read. [`Session::open`](crate::Session::open) does the same by itself.
///
/// A folder's backup goes in its `backups/`, and a bundle's beside it.
///
/// # Errors
/// If the save is in use, damaged or from a newer build, or as for
/// [`Replay::plan_migration`](crate::Replay::plan_migration). It is then as it was.
pub fn migrate<G: Game>(save: impl AsRef<Path>) -> Result<Receipt<G>> {
    let save = save.as_ref();
    let log = Archive::open(save)?;
    if !is_old::<G>(&log.end()) {
        return log.replay()?.plan_migration();
    }
    drop(log);
    if is_file(save)? {
        return migrate_bundle(save);
    }
    let _lock = Lock::to_write(save)?;
    match open_upgraded::<G>(save, &mut Vec::new())? {
        (_, Some(receipt)) => Ok(receipt),
        // Another process was quicker.
        (_, None) => Err(Error::InUse(save.to_owned())),
    }
}

/// Opens a save whose lock is held, and migrates it if it is old.
pub fn open_upgraded<G: Game>(
    save: &Path,
    notices: &mut Vec<Notice>,
) -> Result<(Whole<G>, Option<Receipt<G>>)> {
    let mut survey = reconcile::survey::<G>(save, None, notices)?;
    if !is_old::<G>(&survey.tip.mark) {
        return Ok((healing::make_whole(survey, false, notices)?, None));
    }
    if survey.is_new {
        // The journal has just been written again, and the plan is made from a whole save.
        let branches = healing::make_whole::<G>(survey, false, notices)?.branches;
        let (whole, receipt) = open_upgraded(save, notices)?;
        return Ok((Whole { branches, ..whole }, receipt));
    }
    let plan = || {
        let log = read_folder(save, Access::Writer)?;
        Ok::<_, Error>((log.replay::<G>()?.plan_migration()?, log))
    };
    let (mut receipt, log) = match plan() {
        // A backup may have what both copies have lost.
        Err(error) if error.is_damage() && !backups::all(save)?.is_empty() => {
            drop(healing::make_whole::<G>(survey, true, notices)?);
            survey = reconcile::survey::<G>(save, None, notices)?;
            plan()?
        }
        other => other?,
    };
    let backup = backups::before_upgrade(save, &log)?;
    drop(log);

    let mut whole = healing::make_whole::<G>(survey, false, notices)?;
    let (tip, committer) = (whole.committer.tip, &mut whole.committer);
    let (step, _) = migration::upgrade(committer.state.clone(), &tip.mark, tip.through)?;
    committer.commit(std::slice::from_ref(&step), tip.through)?;
    let events = step.decode::<G>()?.events.into_iter();
    whole
        .recent
        .extend(events.map(|event| (tip.through, event)));

    receipt.notices.clone_from(notices);
    notices.push(Notice::Migrated(format!(
        "The save was brought up to this version of the game. It is kept as it was in {backup:?}."
    )));
    receipt.backup = Some(backup);
    Ok((whole, Some(receipt)))
}

fn migrate_bundle<G: Game>(path: &Path) -> Result<Receipt<G>> {
    let log = open_bundle(path)?;
    let mut receipt = log.replay::<G>()?.plan_migration()?;
    let (end, through) = (log.end(), log.through());

    // The head in its name keeps the backups of different logs apart.
    let mut backup = path.as_os_str().to_owned();
    backup.push(format!(".{:.8}.before-upgrade", end.head));
    let mut draft = Draft::beside(backup.as_ref())?;
    log.write_bundle(&mut draft)?;
    draft.replace()?;

    let state = log.replay::<G>()?.state_at(through)?;
    let mut upgraded = log.recording(through)?;
    upgraded.push_encoded(&migration::upgrade(state, &end, through)?.0)?;
    let mut upgraded = upgraded.finish(through)?;
    upgraded.tip.saved_at = log.tip.saved_at;
    upgraded.extras.clone_from(&log.extras);
    drop(log);
    let mut draft = Draft::beside(path)?;
    upgraded.write_bundle(&mut draft)?;
    draft.replace()?;
    receipt.backup = Some(backup.into());
    Ok(receipt)
}
