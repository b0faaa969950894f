//! Migrating in place: the plan, a backup, and then one commit. A kill at any point leaves the old
//! log or the upgraded one.

use std::any::Any;
use std::path::{Path, PathBuf};

use sunstone_engine::Game;

use super::copies::Access;
use super::erased::{self, AnyGame};
use super::files::Draft;
use super::lock::Lock;
use super::read::read_folder;
use super::recover::{self, Recovered};
use super::{backups, is_file, open_bundle, reconcile};
use crate::error::Result;
use crate::{Archive, Error, Notice, Receipt};

/// Brings a save folder or a bundle up to this build's schema and rules. One that is up to date is
/// only read. [`Session::open`](crate::Session::open) does the same by itself.
///
/// A folder's backup goes in its `backups/`, and a bundle's beside it.
///
/// # Errors
/// If the save is in use, damaged or from a newer build, or as for
/// [`Replay::plan_migration`](crate::Replay::plan_migration). The save is then unchanged.
pub fn migrate<G: Game>(save: impl AsRef<Path>) -> Result<Receipt<G>> {
    let Migration {
        receipt,
        backup,
        notices,
    } = migrate_any(erased::game::<G>(), save.as_ref())?;
    let receipt = receipt.downcast().expect("it was planned for this game");
    Ok(Receipt {
        backup,
        notices,
        ..*receipt
    })
}

pub struct Migration {
    /// The plan, as a `Receipt` of the game.
    receipt: Box<dyn Any>,
    backup: Option<PathBuf>,
    notices: Vec<Notice>,
}

fn migrate_any(game: AnyGame, save: &Path) -> Result<Migration> {
    let log = Archive::open(save)?;
    if !game.is_old(&log.end()) {
        let receipt = game.plan_migration(&log)?;
        return Ok(Migration {
            receipt,
            backup: None,
            notices: Vec::new(),
        });
    }
    drop(log);
    if is_file(save)? {
        return migrate_bundle(game, save);
    }
    let _lock = Lock::to_write(save)?;
    let (_, migration) = open_upgraded(game, save, &mut Vec::new())?;
    // `None` means that another process migrated the save first.
    migration.ok_or_else(|| Error::InUse(save.to_owned()))
}

/// Opens a save whose lock is held, and migrates it if it is old.
pub fn open_upgraded(
    game: AnyGame,
    save: &Path,
    notices: &mut Vec<Notice>,
) -> Result<(Recovered, Option<Migration>)> {
    let mut survey = reconcile::survey(game, save, None, notices)?;
    if !game.is_old(&survey.tip.mark) {
        return Ok((recover::recover(survey, false, notices)?, None));
    }
    if survey.is_new {
        // The journal was just rewritten. Recover the other files first, since the plan reads them.
        let branches = recover::recover(survey, false, notices)?.branches;
        let (recovered, receipt) = open_upgraded(game, save, notices)?;
        return Ok((
            Recovered {
                branches,
                ..recovered
            },
            receipt,
        ));
    }
    let plan = || {
        let log = read_folder(save, Access::Writer)?;
        Ok::<_, Error>((game.plan_migration(&log)?, log))
    };
    let (receipt, log) = match plan() {
        // A backup may have what both copies have lost.
        Err(error) if error.is_damage() && !backups::all(save)?.is_empty() => {
            drop(recover::recover(survey, true, notices)?);
            survey = reconcile::survey(game, save, None, notices)?;
            plan()?
        }
        other => other?,
    };
    let backup = backups::before_upgrade(save, &log)?;
    drop(log);

    let mut recovered = recover::recover(survey, false, notices)?;
    let (tip, committer) = (recovered.committer.tip, &mut recovered.committer);
    let step = committer.state.upgrade(&tip.mark, tip.through)?;
    committer.commit(std::slice::from_ref(&step), tip.through)?;
    committer.settle()?;
    recovered.recent.push(step);

    let healed = notices.clone();
    notices.push(Notice::Migrated(format!(
        "The save was brought up to this version of the game. It is kept as it was in {backup:?}."
    )));
    let migration = Migration {
        receipt,
        backup: Some(backup),
        notices: healed,
    };
    Ok((recovered, Some(migration)))
}

fn migrate_bundle(game: AnyGame, path: &Path) -> Result<Migration> {
    let log = open_bundle(path)?;
    let receipt = game.plan_migration(&log)?;
    let (end, through) = (log.end(), log.through());

    // The head in its name keeps the backups of different logs apart.
    let mut backup = path.as_os_str().to_owned();
    backup.push(format!(".{:.8}.before-upgrade", end.head));
    let mut draft = Draft::beside(backup.as_ref())?;
    log.write_bundle(&mut draft)?;
    draft.replace()?;

    let state = game.last_state(&log)?;
    let mut upgraded = log.recording(through)?;
    upgraded.push_encoded(&state.upgrade(&end, through)?)?;
    let mut upgraded = upgraded.finish(through)?;
    upgraded.tip.saved_at = log.tip.saved_at;
    upgraded.extras.clone_from(&log.extras);
    drop(log);
    let mut draft = Draft::beside(path)?;
    upgraded.write_bundle(&mut draft)?;
    draft.replace()?;
    Ok(Migration {
        receipt,
        backup: Some(backup.into()),
        notices: Vec::new(),
    })
}
