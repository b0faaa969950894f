//! The sync of one save: its folders here, its histories on the remote, and the order in which they are brought together.

use std::collections::BTreeSet;
use std::path::PathBuf;

use anyhow::{Context, Result};
use sunstone_store::{Error, Mark, transfer};

use super::{Pass, version};
use crate::id::Id;
use crate::identity::Folders;
use crate::keys::{Key, Name};
use crate::local::{self, Log};
use crate::push::{SaveName, shared_details};
use crate::record::{Copy, Record};
use crate::remote::Entry;
use crate::replica::Replica;
use crate::{Outcome, Report, Synced};

/// One of the save's folders.
pub struct Member {
    pub id: Id,
    pub folder: PathBuf,
    pub copy: Copy,
    /// It is read only if it has changed, or something on the remote must be compared with it.
    log: Option<Log>,
    pub outcome: Option<Outcome>,
    pub parted: Option<(PathBuf, Mark)>,
    pub is_behind: bool,
}

impl Member {
    pub fn new(id: Id, folder: PathBuf, copy: Copy) -> Self {
        Self {
            id,
            folder,
            copy,
            log: None,
            outcome: None,
            parted: None,
            is_behind: false,
        }
    }

    pub fn note(&mut self, outcome: Outcome) {
        self.outcome = self.outcome.max(Some(outcome));
    }

    pub fn log_if_read(&self) -> Option<&Log> {
        self.log.as_ref()
    }

    pub fn log(&mut self) -> Result<&Log> {
        if self.log.is_none() {
            self.read()?;
        }
        self.log.as_ref().context("the save was not read")
    }

    /// Reads the folder, and brings what is remembered of it up to date.
    pub fn read(&mut self) -> Result<()> {
        let read = || {
            anyhow::Ok((
                local::fingerprint(&self.folder)?,
                Log::read(&self.folder, Mark::default())?,
            ))
        };
        let (fingerprint, log) = read().with_context(|| format!("{:?}", self.folder))?;
        let copy = &mut self.copy;
        if copy.tip.map(|it| log.contains(&it)).transpose()? == Some(false) {
            // Older or other files have been put in its place, so what the remote has is news again.
            *copy = Copy {
                folder: copy.folder.clone(),
                name: copy.name.clone(),
                ..Copy::default()
            };
        }
        if let Some(text) = local::name(&self.folder).filter(|it| *it != copy.name.text) {
            copy.name = SaveName {
                changes: copy.name.changes.saturating_add(1),
                text,
            };
        }
        (copy.tip, copy.details) = (Some(log.tip), shared_details(&copy.name, &log.annotations));
        // Closing a save may change none of its files, and must be noticed.
        copy.fingerprint = if log.is_in_use {
            Id::default()
        } else {
            fingerprint
        };
        self.log = Some(log);
        Ok(())
    }
}

pub struct SaveSync<'a> {
    pub pass: &'a Pass<'a>,
    pub replica: Replica<'a>,
    pub entries: Vec<Entry>,
    /// The members' copies are taken out of it while they are worked on.
    pub record: Record,
    stored: Record,
    pub members: Vec<Member>,
    pub sent: BTreeSet<Key>,
    /// Whether this pass has put a folder in the trash.
    pub has_trashed: bool,
    pub report: &'a mut Report,
}

impl<'a> SaveSync<'a> {
    pub fn new(
        pass: &'a Pass<'a>,
        save: Id,
        record: Record,
        entries: Vec<Entry>,
        report: &'a mut Report,
    ) -> Self {
        Self {
            pass,
            replica: Replica::new(pass.remote, save, entries.iter().map(|it| it.key.name)),
            entries,
            stored: record.clone(),
            record,
            members: Vec::new(),
            sent: BTreeSet::new(),
            has_trashed: false,
            report,
        }
    }

    /// Returns the objects that are no longer needed.
    pub fn run(&mut self, folders: &Folders) -> Result<Vec<Key>> {
        self.read_members(folders)?;
        if self.pass.pulls() {
            self.send_markers(folders)?;
        }
        self.pull()?;
        if self.pass.pulls() {
            self.obey_markers()?;
            self.check_covers()?;
        }
        let replaced = self.send().with_context(|| {
            let unsent = self
                .members
                .iter()
                .filter(|it| it.outcome.is_none())
                .chain(&self.members);
            format!(
                "{:?} was not sent",
                unsent
                    .map(|it| it.folder.clone())
                    .next()
                    .unwrap_or_default()
            )
        })?;
        let mut garbage = self.covered_tips(&replaced);
        if self.pass.pulls() {
            garbage.extend(self.purge(folders));
        }
        self.forget_what_is_gone();
        Ok(garbage.into_iter().map(|it| self.replica.key(it)).collect())
    }

    fn read_members(&mut self, folders: &Folders) -> Result<()> {
        let save = self.replica.save;
        for (identity, folder) in folders.live.iter().filter(|it| it.0.save == save) {
            let mut member = Member::new(
                identity.copy,
                folder.clone(),
                self.record
                    .copies
                    .get(&identity.copy)
                    .cloned()
                    .unwrap_or_default(),
            );
            member.copy.folder = self.pass.saves.relative(folder);
            let has_changed = local::fingerprint(folder).ok() != Some(member.copy.fingerprint);
            let reads_everything = self.pass.scope
                == super::Scope::All {
                    reads_everything: true,
                };
            match (has_changed || reads_everything).then(|| member.read()) {
                Some(Err(error))
                    if error.downcast_ref().is_some_and(Error::is_damage)
                        && self.pass.pulls()
                        && !transfer::is_in_use(folder)? =>
                {
                    self.heal(member, error)?
                }
                Some(Err(error)) => return Err(error),
                _ => self.members.push(member),
            }
        }
        Ok(())
    }

    pub fn store(&mut self) -> Result<()> {
        self.record
            .copies
            .extend(self.members.iter().map(|it| (it.id, it.copy.clone())));
        if self.record != self.stored {
            self.pass.saves.before_write();
            self.pass.records.write(self.replica.save, &self.record)?;
            self.stored = self.record.clone();
        }
        Ok(())
    }

    fn forget_what_is_gone(&mut self) {
        let is_listed = |id: &Id| {
            self.replica
                .names()
                .any(|name| matches!(name, Name::Tip(it) if it.id == *id))
        };
        self.record.deleted.retain(is_listed);
        self.members
            .iter_mut()
            .for_each(|it| it.copy.contains.retain(is_listed));
        let is_whole = |it: &&Entry| {
            let name = &it.key.name;
            self.replica.sound.contains(name)
                || (self.record.checked.contains(&version(it)) && self.replica.has(name))
        };
        self.record.checked = self.entries.iter().filter(is_whole).map(version).collect();
    }

    /// Stores what has been learnt, whether or not all went well, and reports on each folder. Returns what was sent.
    pub fn finish(mut self) -> BTreeSet<Key> {
        let stored = self.store();
        self.report.failures.extend(stored.err());
        for member in self.members {
            if let Some(outcome) = member.outcome {
                let synced = Synced::new(self.replica.save, member.folder, outcome, &member.copy);
                self.report.saves.push(Synced {
                    parted: member.parted,
                    is_behind: member.is_behind,
                    ..synced
                });
            }
        }
        self.sent
    }
}
