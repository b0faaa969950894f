//! A save's `backups/`: bundles named for how many records they hold.

use std::io::BufReader;
use std::path::{Path, PathBuf};

use super::files::{self, Draft};
use super::{disk, open_bundle};
use crate::error::{IoContext, Result};
use crate::log::block::Block;
use crate::log::mark::{Mark, Tip};
use crate::{Archive, Error, bundle};

pub const FOLDER: &str = "backups";
const BUNDLE: &str = ".sunlog";
const BRANCH: &str = "branch-";
/// A branch's bundle has this prefix until the save has opened, so that if opening fails, the next
/// opening finds the branch and reports it again.
const UNREPORTED_BRANCH: &str = "parted-";
const BEFORE_UPGRADE: &str = "before-upgrade-";
/// How many rotating backups are kept. The older ones matter only if the newest is damaged.
const KEPT: usize = 3;

/// Every backup, by its path within the save.
pub fn all(save: &Path) -> Result<Vec<String>> {
    let names = files::list(&save.join(FOLDER))?.into_iter();
    let bundles = names.filter(|name| name.ends_with(BUNDLE) && !name.starts_with('.'));
    Ok(bundles.map(|name| format!("{FOLDER}/{name}")).collect())
}

/// Returns the record count in the name of a rotating backup, or `None` for any other file.
fn number(file: &str) -> Option<u64> {
    files::number_in(file.strip_prefix(FOLDER)?.strip_prefix('/')?, BUNDLE)
}

pub fn is_rotating(file: &str) -> bool {
    number(file).is_some()
}

/// Whether a name in `backups/` is one that the store writes, or a sync tool's conflict copy of one.
pub fn is_ours(name: &str) -> bool {
    let is_numbered = (name.get(..12)).is_some_and(|it| it.bytes().all(|it| it.is_ascii_digit()));
    let prefixes = [BRANCH, UNREPORTED_BRANCH, BEFORE_UPGRADE];
    name.contains(BUNDLE) && (is_numbered || prefixes.iter().any(|it| name.starts_with(it)))
}

/// Returns the rotating backups, oldest first.
fn rotating(save: &Path) -> Result<Vec<PathBuf>> {
    let numbered = all(save)?.into_iter().filter(|file| is_rotating(file));
    Ok(numbered.map(|file| save.join(file)).collect())
}

/// Where a backup ends, going by its manifest alone.
fn tip(path: &Path) -> Option<Tip> {
    let mut file = BufReader::new(disk::open(path).ok()?);
    Some(bundle::read_manifest(&mut file).ok()?.0)
}

pub fn newest(save: &Path) -> Result<Option<Tip>> {
    Ok(rotating(save)?.pop().and_then(|path| tip(&path)))
}

fn path(save: &Path, prefix: &str, end: &Mark) -> PathBuf {
    (save.join(FOLDER)).join(format!("{prefix}{:012}{BUNDLE}", end.records))
}

fn branch_path(save: &Path, prefix: &str, end: &Mark) -> PathBuf {
    (save.join(FOLDER)).join(format!("{prefix}{:.8}{BUNDLE}", end.head))
}

/// Starts the next rotating backup. If a backup of another history has its name, that is renamed
/// first.
pub fn draft(save: &Path, end: &Mark) -> Result<Draft> {
    files::make_own_folder(save, FOLDER)?;
    let path = path(save, "", end);
    if let Some(other) = tip(&path).filter(|it| it.mark != *end) {
        let untold = branch_path(save, UNREPORTED_BRANCH, &other.mark);
        files::rename(&path, &untold, disk::rename)?;
    }
    Draft::within(&path)
}

fn finish(mut draft: Draft, log: &Archive) -> Result<()> {
    log.write_bundle(&mut draft)?;
    draft.replace()
}

pub fn write(save: &Path, log: &Archive) -> Result<()> {
    finish(draft(save, &log.end())?, log)
}

/// Removes all but the newest `KEPT` rotating backups. One that is not known to be of this log may
/// be the only copy of another history, so it stays for the next opening to find.
pub fn rotate(save: &Path, is_ours: impl Fn(&Mark) -> bool) -> Result<()> {
    let mut found = rotating(save)?;
    found.retain(|path| tip(path).is_some_and(|it| is_ours(&it.mark)));
    (found.iter().rev().skip(KEPT)).try_for_each(|path| files::remove(path))
}

/// Writes the backup that a migration starts with, and returns its path. It is never rotated out.
pub fn before_upgrade(save: &Path, log: &Archive) -> Result<PathBuf> {
    files::make_own_folder(save, FOLDER)?;
    let path = path(save, BEFORE_UPGRADE, &log.end());
    finish(Draft::within(&path)?, log).map(|()| path)
}

/// Writes another history as a bundle that is never rotated out. Returns the path that it will have
/// once [`mark_as_reported`] is called.
pub fn write_branch(save: &Path, log: &Archive) -> Result<PathBuf> {
    files::make_own_folder(save, FOLDER)?;
    finish(
        Draft::within(&branch_path(save, UNREPORTED_BRANCH, &log.end()))?,
        log,
    )?;
    Ok(branch_path(save, BRANCH, &log.end()))
}

pub fn mark_as_reported(branch: &Path) -> Result<()> {
    let name = branch.file_name().unwrap_or_default().to_string_lossy();
    let untold = branch.with_file_name(name.replacen(BRANCH, UNREPORTED_BRANCH, 1));
    files::rename(&untold, branch, disk::rename)
}

/// Returns the segment from `start` to the record before `end`, from any backup that has it intact.
pub fn segment(save: &Path, start: &Mark, end: u64) -> Option<Block> {
    all(save).ok()?.into_iter().find_map(|file| {
        let backup = open_bundle(&save.join(file)).ok()?;
        let block = backup.source.block_after(start).ok()?;
        (block.end.records == end).then_some(block)
    })
}

/// Whether a path within a save is that of another history which the player has been told of.
pub fn is_branch(file: &str) -> bool {
    (file
        .strip_prefix(FOLDER)
        .and_then(|it| it.strip_prefix('/')))
    .is_some_and(|name| name.starts_with(BRANCH))
}

/// The bundles of the other histories that have been found in a save's folder.
///
/// # Errors
/// If its `backups/` cannot be listed.
pub fn branches(save: &Path) -> Result<Vec<PathBuf>> {
    let found = all(save)?.into_iter().filter(|file| is_branch(file));
    Ok(found.map(|file| save.join(file)).collect())
}

/// Opens a backup and checks all of it. The inner error says why it is bad. Returns `None` if the
/// file is gone, as when a running game has just rotated it out.
pub fn open(save: &Path, file: &str) -> Result<Option<Result<Archive>>> {
    match open_bundle(&save.join(file)) {
        Err(Error::Io { cause, action }) if !disk::is_unreadable(&cause) => {
            files::if_present(Err(cause)).io_context(|| action)
        }
        other => Ok(Some(other)),
    }
}
