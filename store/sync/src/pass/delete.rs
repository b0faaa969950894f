//! Deleting: a save in the trash leaves a marker on the remote, and a marker sends other copies to their trash.

use anyhow::Result;
use sunstone_store::Mark;
use sunstone_store::transfer::{self, Tip};

use super::save::SaveSync;
use crate::id::Id;
use crate::identity::{Folders, Identity};
use crate::keys::{Name, TipKind, TipName};
use crate::local::{self, Log};
use crate::push::{Header, Push};
use crate::record::{Copy, Life};
use crate::{Outcome, Synced};

impl SaveSync<'_> {
    fn trashed<'f>(&self, folders: &'f Folders, copy: Id) -> Option<&'f std::path::PathBuf> {
        folders.trashed.get(&Identity {
            save: self.replica.save,
            copy,
        })
    }

    fn report_deleted(&mut self, folder: std::path::PathBuf, copy: &Copy, was_deleted_here: bool) {
        self.report.saves.push(Synced {
            was_deleted_here,
            ..Synced::new(self.replica.save, folder, Outcome::Deleted, copy)
        });
    }

    /// Tells the remote of each folder that has gone to the trash. One that is just gone is forgotten, and so is pulled again.
    pub fn send_markers(&mut self, folders: &Folders) -> Result<()> {
        let absent: Vec<_> = self
            .record
            .copies
            .keys()
            .filter(|id| self.members.iter().all(|it| it.id != **id))
            .copied()
            .collect();
        for id in absent {
            let (mut copy, trashed) = (self.record.copies[&id].clone(), self.trashed(folders, id));
            match (copy.life, trashed) {
                (Life::Deleted, _) => continue,
                (Life::Alive, None) => {
                    self.record.copies.remove(&id);
                    continue;
                }
                _ => copy.life = Life::Deleting,
            }
            // From here on, bringing it back makes it a new save, which no marker is about.
            self.record.copies.insert(id, copy.clone());
            self.store()?;
            let log = trashed.and_then(|it| Log::read(it, Mark::default()).ok());
            for head in self.replica.heads() {
                let Ok(Push { header, .. }) = self.replica.push(&head)? else {
                    continue;
                };
                let was_its = log
                    .as_ref()
                    .map_or(Ok(copy.contains.contains(&head.id)), |it| {
                        it.contains(&header.tip)
                    })?;
                let mut is_anothers = false;
                for member in &mut self.members {
                    is_anothers |= member.log()?.contains(&header.tip)?;
                }
                if was_its && !is_anothers && !self.is_deleted(&header.tip)? {
                    self.send_marker(&head, header.tip)?;
                }
            }
            trashed
                .into_iter()
                .for_each(|it| self.report_deleted(it.clone(), &copy, true));
            self.record
                .copies
                .entry(id)
                .and_modify(|it| it.life = Life::Deleted);
        }
        Ok(())
    }

    fn send_marker(&mut self, head: &TipName, tip: Tip) -> Result<()> {
        let header = Header {
            kind: TipKind::Deleted,
            device: self.pass.device.0,
            link: head.id.0,
            tip,
            pushed_at: (self.pass.saves.clock)(),
            is_playing: false,
            details: None,
        };
        let (name, bytes) = Push {
            header,
            piece: None,
        }
        .encode()?;
        self.pass
            .remote
            .put(&self.replica.key(Name::Tip(name)), &bytes)?;
        self.replica.add(Name::Tip(name));
        Ok(())
    }

    /// Whether a marker deletes all the play up to a tip. It is `None` if that cannot be told yet.
    fn deletes(&mut self, marker: &TipName, tip: &Tip) -> Result<Option<bool>> {
        if tip.mark.records > marker.records {
            return Ok(Some(false));
        }
        match self.replica.push(marker)? {
            Ok(push) if tip.reach() > push.header.tip.reach() => Ok(Some(false)),
            Ok(push) if tip.mark == push.header.tip.mark => Ok(Some(true)),
            Ok(_) => self.replica.passes(marker, &tip.mark),
            Err(_) => Ok(None),
        }
    }

    pub fn is_deleted(&mut self, tip: &Tip) -> Result<bool> {
        for marker in self.replica.markers() {
            if self.deletes(&marker, tip)? == Some(true) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Moves to the trash each folder that has been deleted elsewhere, and has not been played since.
    pub fn obey_markers(&mut self) -> Result<()> {
        for marker in self.replica.markers() {
            for index in (0..self.members.len()).rev() {
                let copy = &self.members[index].copy;
                let Some(tip) = copy.tip.filter(|_| !copy.outlives.contains(&marker.id)) else {
                    continue;
                };
                match self.deletes(&marker, &tip)? {
                    Some(true) => self.trash(index)?,
                    Some(false) => _ = self.members[index].copy.outlives.insert(marker.id),
                    None => {}
                }
            }
        }
        Ok(())
    }

    fn trash(&mut self, index: usize) -> Result<()> {
        let (saves, member) = (self.pass.saves, &self.members[index]);
        let _held = saves.hold();
        if transfer::is_in_use(&member.folder)?
            || local::fingerprint(&member.folder)? != member.copy.fingerprint
        {
            return Ok(());
        }
        saves.before_write();
        let folder = local::move_to_trash(&member.folder, &saves.trash)?;
        let mut member = self.members.remove(index);
        member.copy.life = Life::Deleted;
        self.report_deleted(folder, &member.copy, false);
        self.record.deleted.extend(&member.copy.contains);
        self.record.copies.insert(member.id, member.copy);
        self.has_trashed = true;
        self.store()
    }

    /// Once a deleted save has left the trash, and nothing else of it lives, returns all of it on the remote but its markers.
    pub fn purge(&mut self, folders: &Folders) -> Vec<Name> {
        let is_gone = |(id, copy): (&Id, &Copy)| {
            copy.life == Life::Deleted && self.trashed(folders, *id).is_none()
        };
        let is_due = !self.has_trashed
            && self.members.is_empty()
            && !self.record.copies.is_empty()
            && self.record.copies.iter().all(is_gone);
        let heads = self.replica.heads();
        // With no head in sight, these may be the first objects of a push that is under way.
        if !is_due
            || heads.is_empty()
            || !heads.iter().all(|it| self.record.deleted.contains(&it.id))
        {
            return Vec::new();
        }
        // The segments go first, so that a removal that is cut off leaves a head by which it is taken up again.
        let mut names: Vec<_> = self
            .replica
            .names()
            .filter(|it| !matches!(it, Name::Tip(tip) if tip.kind == TipKind::Deleted))
            .collect();
        names.sort();
        names
    }
}
