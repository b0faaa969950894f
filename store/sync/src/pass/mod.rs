//! One pass of sync: lists the remote, and then takes each save in turn. Every step can be repeated, so a pass that is cut off
//! is finished by the next.

mod collect;
mod delete;
mod heal;
mod pull;
mod save;
mod send;

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use anyhow::{Context, Result};

use self::save::SaveSync;
use crate::id::Id;
use crate::identity::Folders;
use crate::keys::Key;
use crate::record::Records;
use crate::remote::{Entry, Objects};
use crate::{Remote, RemoteError, Report, Saves};

#[derive(Clone, Copy, PartialEq)]
pub enum Scope<'a> {
    All { reads_everything: bool },
    Push(&'a Path),
}

/// What every save in a pass shares.
pub struct Pass<'a> {
    saves: &'a Saves,
    remote: &'a dyn Objects,
    records: Records,
    device: Id,
    scope: Scope<'a>,
}

/// Is the same for two listings of an object that has not been touched.
fn version(entry: &Entry) -> u32 {
    Id::of_value(&(entry.key.to_string(), entry.size, entry.stamp)).0 as u32
}

pub fn run(saves: &Saves, remote: &Remote, scope: Scope<'_>) -> Result<Report> {
    let (_lock, device) = saves.lock()?;
    let pass = Pass {
        saves,
        remote: remote.objects(),
        records: saves.records(remote),
        device,
        scope,
    };
    let mut report = Report::default();
    if let Scope::Push(folder) = scope
        && let Some(synced) = send::push_without_listing(&pass, folder)?
    {
        report.saves.push(synced);
        return Ok(report);
    }
    let mut records = pass.records.read_all()?;
    let mut folders = Folders::find(saves, &records)?;
    report.failures.extend(
        folders
            .failed
            .drain(..)
            .map(|(folder, error)| error.context(format!("{folder:?}"))),
    );
    let only = match scope {
        Scope::Push(folder) => {
            let found = folders.live.iter().find(|it| it.1 == folder);
            Some(
                found
                    .with_context(|| {
                        format!("{folder:?} is not one of the saves in {:?}", saves.folder)
                    })?
                    .0
                    .save,
            )
        }
        Scope::All { .. } => None,
    };
    let mut listing = BTreeMap::<Id, Vec<Entry>>::new();
    for entry in pass.remote.list(only)? {
        listing.entry(entry.key.save).or_default().push(entry);
    }
    let mut copies = records.values().flat_map(|it| it.copies.values());
    report.was_emptied =
        only.is_none() && listing.is_empty() && copies.any(|it| it.cover.is_some());
    let known = folders
        .live
        .keys()
        .map(|it| it.save)
        .chain(listing.keys().chain(records.keys()).copied());
    let ids: BTreeSet<_> = known.filter(|id| only.is_none_or(|it| it == *id)).collect();
    let (mut garbage, mut sent) = (Vec::new(), BTreeSet::new());
    for id in ids {
        let entries = listing.remove(&id).unwrap_or_default();
        let mut save = SaveSync::new(
            &pass,
            id,
            records.remove(&id).unwrap_or_default(),
            entries,
            &mut report,
        );
        let outcome = save.run(&folders);
        sent.extend(save.finish());
        match outcome {
            Ok(unneeded) => garbage.extend(unneeded),
            Err(error) => {
                let is_about_all = error.is::<RemoteError>()
                    && !["storage_full", "forbidden"]
                        .iter()
                        .any(|it| RemoteError::is(&error, it));
                report.failures.push(error);
                if is_about_all {
                    return Ok(report);
                }
            }
        }
    }
    report.saves.sort_by(|a, b| a.folder.cmp(&b.folder));
    report.failures.extend(pass.tidy_up(&garbage, &sent).err());
    Ok(report)
}

impl Pass<'_> {
    fn pulls(&self) -> bool {
        matches!(self.scope, Scope::All { .. })
    }

    /// Removes what is no longer needed, and notes the stamps of what was sent, so that the next pass need not read it back.
    fn tidy_up(&self, garbage: &[Key], sent: &BTreeSet<Key>) -> Result<()> {
        if !garbage.is_empty() {
            self.remote.remove(garbage)?;
        }
        if sent.is_empty() || !self.pulls() {
            return Ok(());
        }
        let mut entries = self.remote.list(None)?;
        entries.retain(|it| sent.contains(&it.key));
        entries.sort_by_key(|it| it.key);
        for of_one_save in entries.chunk_by(|a, b| a.key.save == b.key.save) {
            let mut record = self.records.read(of_one_save[0].key.save)?;
            record.checked.extend(of_one_save.iter().map(version));
            self.saves.before_write();
            self.records.write(of_one_save[0].key.save, &record)?;
        }
        Ok(())
    }
}
