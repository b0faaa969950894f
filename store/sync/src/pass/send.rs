//! Sends what the remote lacks: any segment that is missing or damaged there, and then a tip.

use std::path::Path;

use anyhow::Result;

use super::save::SaveSync;
use super::{Pass, Scope, version};
use crate::id::Id;
use crate::identity::Identity;
use crate::keys::{Key, Name, SegmentName, TipKind, TipName};
use crate::local::{self, Log};
use crate::push::{Details, Header, Push, shared_details};
use crate::record::{Copy, Cover, Life};
use crate::remote::in_parallel;
use crate::{Outcome, Synced};

/// After this many tips in a row comes a full one, which bounds the requests that a pull takes.
const LONGEST_CHAIN: usize = 64;

impl Pass<'_> {
    /// Whether a cover says all that there is to say of a copy.
    fn is_current(&self, cover: &Cover, copy: &Copy, is_playing: bool) -> bool {
        copy.tip.is_some_and(|it| it.reach() == cover.tip.reach())
            && cover.details == copy.details
            && (cover.name.device != self.device || cover.is_playing == is_playing)
    }

    /// Only a device's own tips are gone on from, since another device may remove its own at any time.
    fn can_extend(&self, cover: &Cover, copy: &Copy, log: &Log) -> bool {
        cover.name.device == self.device
            && cover.length < LONGEST_CHAIN
            && cover.details == copy.details
            && cover.base == log.cut.base
    }

    fn send_tip(
        &self,
        save: Id,
        folder: &Path,
        copy: &mut Copy,
        log: &Log,
        parent: Option<Cover>,
    ) -> Result<Key> {
        let now = (self.saves.clock)();
        let details = || Details {
            game: log.game.clone(),
            name: copy.name.clone(),
            annotations: log.annotations.clone(),
            folder: local::file_name(folder),
            device_name: local::device_name(),
        };
        let (kind, link, start) = match &parent {
            Some(parent) => (TipKind::More, parent.name.id, parent.tip.mark),
            None => (TipKind::Full, Id::short(&log.cut.base.head), log.cut.base),
        };
        let header = Header {
            kind,
            device: self.device.0,
            link: link.0,
            tip: log.tip,
            pushed_at: now,
            is_playing: log.is_in_use,
            details: parent.is_none().then(details),
        };
        let (name, bytes) = Push {
            header,
            piece: log.cut.piece_after(&start)?,
        }
        .encode()?;
        let key = Key {
            save,
            name: Name::Tip(name),
        };
        self.remote.put(&key, &bytes)?;
        copy.contains.retain(|it| name.parent() != Some(*it));
        copy.contains.insert(name.id);
        copy.cover = Some(Cover {
            name,
            tip: log.tip,
            details: copy.details,
            is_playing: log.is_in_use,
            base: log.cut.base,
            length: parent.map_or(1, |it| it.length + 1),
            since: now,
        });
        Ok(key)
    }
}

/// The usual push of a game that is being played. It reads the log from its last segment on, and makes one request. Returns
/// `None` if more than that is needed.
pub fn push_without_listing(pass: &Pass<'_>, folder: &Path) -> Result<Option<Synced>> {
    let Some(identity) = Identity::read(folder) else {
        return Ok(None);
    };
    let mut record = pass.records.read(identity.save)?;
    let is_it = |it: &&mut Copy| it.life == Life::Alive && it.folder == pass.saves.relative(folder);
    let Some((cover, copy)) = record
        .copies
        .get_mut(&identity.copy)
        .filter(is_it)
        .and_then(|it| Some((it.cover.clone()?, it)))
    else {
        return Ok(None);
    };
    // If it cannot be read, the whole pass says why.
    let Ok(log) = Log::read(folder, cover.base) else {
        return Ok(None);
    };
    let is_renamed = local::name(folder).is_some_and(|it| it != copy.name.text);
    (copy.tip, copy.details, copy.fingerprint) = (
        Some(log.tip),
        shared_details(&copy.name, &log.annotations),
        Id::default(),
    );
    // A game that has just been opened looks at the remote first, to learn whether another device is playing.
    if is_renamed
        || !cover.is_playing
        || !pass.can_extend(&cover, copy, &log)
        || !log.contains(&cover.tip)?
    {
        return Ok(None);
    }
    let mut outcome = Outcome::UpToDate;
    if !pass.is_current(&cover, copy, log.is_in_use) {
        pass.send_tip(identity.save, folder, copy, &log, Some(cover))?;
        pass.saves.before_write();
        pass.records.write(identity.save, &record)?;
        outcome = Outcome::Pushed;
    }
    Ok(Some(Synced::new(
        identity.save,
        folder.to_owned(),
        outcome,
        &record.copies[&identity.copy],
    )))
}

impl SaveSync<'_> {
    /// Reads those objects of each cover that are new or have been touched, so that damage on the remote is found and mended.
    pub fn check_covers(&mut self) -> Result<()> {
        let covers = self
            .members
            .iter()
            .filter_map(|it| self.replica.whole(&it.copy.cover.as_ref()?.name));
        let needed: std::collections::BTreeSet<_> = covers
            .flatten()
            .filter(|it| !self.replica.sound.contains(it))
            .collect();
        let reads_everything = self.pass.scope
            == Scope::All {
                reads_everything: true,
            };
        let doubtful = self
            .entries
            .iter()
            .filter(|it| reads_everything || !self.record.checked.contains(&version(it)));
        let names: Vec<_> = doubtful
            .map(|it| it.key.name)
            .filter(|it| needed.contains(it))
            .collect();
        self.replica.check(&names)
    }

    /// Returns the whole covers that it has sent others in place of.
    pub fn send(&mut self) -> Result<Vec<TipName>> {
        let mut replaced = Vec::new();
        for index in 0..self.members.len() {
            let is_whole = |save: &Self| {
                save.members[index]
                    .copy
                    .cover
                    .as_ref()
                    .is_some_and(|it| save.replica.whole(&it.name).is_some())
            };
            let is_current = |save: &Self| {
                let member = &save.members[index];
                let is_playing = member.log_if_read().is_some_and(|it| it.is_in_use);
                member
                    .copy
                    .cover
                    .as_ref()
                    .is_some_and(|it| save.pass.is_current(it, &member.copy, is_playing))
            };
            if !is_whole(self) || !is_current(self) {
                self.members[index].log()?;
                // A copy must be on record before any of it is on the remote, or deleting it would go unnoticed.
                if !self.record.copies.contains_key(&self.members[index].id) {
                    self.store()?;
                }
                self.send_segments(index)?;
            }
            let (was_whole, was_current) = (is_whole(self), is_current(self));
            if !was_whole || !was_current {
                replaced.extend(
                    self.members[index]
                        .copy
                        .cover
                        .as_ref()
                        .filter(|_| was_whole)
                        .map(|it| it.name),
                );
                self.send_next_tip(index, was_whole)?;
            }
            self.members[index].note(Outcome::UpToDate);
        }
        Ok(replaced)
    }

    fn send_segments(&mut self, index: usize) -> Result<()> {
        let (remote, replica) = (self.pass.remote, &self.replica);
        let segments = self.members[index]
            .log_if_read()
            .into_iter()
            .flat_map(|it| &it.cut.segments);
        let named = segments.map(|it| (replica.key(Name::Segment(SegmentName::of(it))), it));
        let lacking: Vec<_> = named.filter(|it| !replica.has(&it.0.name)).collect();
        let keys: Vec<_> = lacking.iter().map(|it| it.0).collect();
        let damaged: Vec<_> = keys
            .iter()
            .filter(|it| replica.is_in_the_way(&it.name))
            .copied()
            .collect();
        if !damaged.is_empty() {
            remote.remove(&damaged)?;
        }
        in_parallel(remote, &lacking, |(key, segment)| {
            remote.put(key, segment.frame())
        })?;
        keys.into_iter().for_each(|it| self.note_sent(index, it));
        Ok(())
    }

    /// The new tip may have the name of a damaged one, and would then not replace it.
    fn remove_damaged_tips(&mut self, index: usize) -> Result<()> {
        let own = self.members[index]
            .copy
            .cover
            .iter()
            .filter(|it| it.name.device == self.pass.device);
        let chain = own
            .flat_map(|it| self.replica.chain(&it.name))
            .map(Name::Tip);
        let damaged: Vec<_> = chain
            .filter(|it| self.replica.is_in_the_way(it))
            .map(|it| self.replica.key(it))
            .collect();
        if !damaged.is_empty() {
            self.pass.remote.remove(&damaged)?;
        }
        damaged
            .iter()
            .for_each(|it| self.replica.note_removed(it.name));
        Ok(())
    }

    fn send_next_tip(&mut self, index: usize, is_cover_whole: bool) -> Result<()> {
        self.remove_damaged_tips(index)?;
        let member = &self.members[index];
        let (mut copy, Some(log)) = (member.copy.clone(), member.log_if_read()) else {
            return Ok(());
        };
        let parent = copy
            .cover
            .clone()
            .filter(|it| is_cover_whole && self.pass.can_extend(it, &copy, log));
        let key = self
            .pass
            .send_tip(self.replica.save, &member.folder, &mut copy, log, parent)?;
        copy.elsewhere
            .take_if(|it| !it.was_playing_a_moment_ago() && !member.is_behind);
        self.members[index].copy = copy;
        self.note_sent(index, key);
        Ok(())
    }

    fn note_sent(&mut self, index: usize, key: Key) {
        self.replica.add(key.name);
        self.sent.insert(key);
        self.members[index].note(Outcome::Pushed);
    }
}
