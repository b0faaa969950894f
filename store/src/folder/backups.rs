//! A save's `backups/`: bundles named for how many records they hold.

use std::io::BufReader;
use std::path::{Path, PathBuf};

use super::files::{self, Draft};
use super::{disk, open_bundle};
use crate::bundle;
use crate::error::{Doing, Result};
use crate::log::block::Block;
use crate::log::mark::{Mark, Tip};
use crate::{Archive, Error};

pub const FOLDER: &str = "backups";
const BUNDLE: &str = ".sunlog";
const BRANCH: &str = "branch-";
/// Each holds all that the older ones do, so those are only against damage to the newest.
const KEPT: usize = 3;

/// Every backup, by its path within the save.
pub fn all(save: &Path) -> Result<Vec<String>> {
    let names = files::list(&save.join(FOLDER))?.into_iter();
    let bundles = names.filter(|name| name.ends_with(BUNDLE) && !name.starts_with('.'));
    Ok(bundles.map(|name| format!("{FOLDER}/{name}")).collect())
}

/// Those that take turns, oldest first, each with the count of records in its name.
fn rotating(save: &Path) -> Result<Vec<(u64, PathBuf)>> {
    let numbered = |file: String| {
        let digits = file.strip_suffix(BUNDLE)?.get(FOLDER.len() + 1..)?;
        Some((digits.parse().ok()?, save.join(&file)))
    };
    let mut found: Vec<_> = all(save)?.into_iter().filter_map(numbered).collect();
    found.sort();
    Ok(found)
}

/// Where the newest backup ends, going by its manifest alone.
pub fn newest(save: &Path) -> Option<Tip> {
    let (_, path) = rotating(save).ok()?.pop()?;
    let mut file = BufReader::new(disk::open(&path).ok()?);
    Some(bundle::read_manifest(&mut file).ok()?.0)
}

pub fn draft(save: &Path, end: &Mark) -> Result<Draft> {
    draft_named(save, "", end).map(|(draft, _)| draft)
}

fn draft_named(save: &Path, prefix: &str, end: &Mark) -> Result<(Draft, PathBuf)> {
    files::make_folder(&save.join(FOLDER))?;
    let name = format!("{prefix}{:012}{BUNDLE}", end.records);
    let path = save.join(FOLDER).join(name);
    Ok((Draft::within(&path)?, path))
}

/// Removes the oldest, once a newer one is safely there.
pub fn rotate(save: &Path) -> Result<()> {
    let found = rotating(save)?;
    let mut surplus = found.iter().rev().skip(KEPT);
    surplus.try_for_each(|(_, path)| files::remove(path))
}

/// The backup that a migration starts with. It takes no turn, and is kept for good.
pub fn before_upgrade(save: &Path, log: &Archive) -> Result<PathBuf> {
    let (mut draft, path) = draft_named(save, "before-upgrade-", &log.end())?;
    log.write_bundle(&mut draft)?;
    draft.replace()?;
    Ok(path)
}

/// The segment from `start` to the record before `end`, from any backup that has it whole.
pub fn segment(save: &Path, start: &Mark, end: u64) -> Option<Block> {
    all(save).ok()?.into_iter().find_map(|file| {
        let backup = open_bundle(&save.join(file)).ok()?;
        let block = backup.source.block_after(start).ok()?;
        (block.end.records == end).then_some(block)
    })
}

/// The furthest backup that continues a log which ends at `end`. Only names are looked at, unless
/// one of them says that it goes further.
pub fn ahead_of(save: &Path, end: &Mark) -> Result<Option<Archive>> {
    let backups = rotating(save)?.into_iter().rev();
    Ok(backups
        .take_while(|(records, _)| *records > end.records)
        .filter_map(|(_, path)| open_bundle(&path).ok())
        .find(|it| it.end().records > end.records && it.passes(end).unwrap_or(false)))
}

/// Takes a backup of another branch out of the rotation, since it may be the only copy of that.
pub fn keep_branch(save: &Path, file: &str, end: &Mark) -> Result<String> {
    let kept = format!("{FOLDER}/{BRANCH}{:.8}{BUNDLE}", end.head);
    files::rename(&save.join(file), &save.join(&kept), disk::rename)?;
    Ok(kept)
}

pub fn is_branch(file: &str) -> bool {
    file[FOLDER.len() + 1..].starts_with(BRANCH)
}

/// Reads all of one backup, which may turn out bad. A running game may have just rotated it out.
pub fn open(save: &Path, file: &str) -> Result<Option<Result<Archive>>> {
    match open_bundle(&save.join(file)) {
        Err(Error::Io { cause, action }) if !disk::is_unreadable(&cause) => {
            files::if_present(Err(cause)).doing(|| action)
        }
        other => Ok(Some(other)),
    }
}
