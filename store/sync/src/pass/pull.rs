//! Takes what is new on the remote. The chain decides whether a head is already here, continues a folder, or needs its own.

use std::collections::BTreeMap;
use std::fs;

use anyhow::{Context, Result};
use sunstone_engine::Tick;
use sunstone_plugin::erased::AnyGame;
use sunstone_store::transfer::{self, Tip};
use sunstone_store::{Archive, Arrival, Error};

use super::save::{Member, SaveSync};
use crate::id::Id;
use crate::identity::Identity;
use crate::keys::{SegmentName, TipName};
use crate::local::{self, NAME_FILE, if_present};
use crate::push::{Details, Flaw, Header, SaveName, shared_details};
use crate::record::{Copy, Cover};
use crate::replica::{Fetched, Gap};
use crate::report::Elsewhere;
use crate::{Outcome, RemoteDamage, RemoteError};

/// A tip, with all that is known of it before its steps are fetched.
struct Offer {
    name: TipName,
    header: Header,
    details: Details,
    /// Where the last segment before it ends.
    base: sunstone_store::Mark,
}

impl SaveSync<'_> {
    pub fn pull(&mut self) -> Result<()> {
        let mut gaps = Vec::new();
        for head in self.replica.heads() {
            if self.record.deleted.contains(&head.id)
                || self
                    .members
                    .iter()
                    .any(|it| it.copy.contains.contains(&head.id))
            {
                continue;
            }
            match self.take_as_much_as_has_arrived(&head) {
                Ok(gap) => gaps.extend(gap.map(|it| (head, it))),
                Err(error) if error.is::<RemoteError>() => return Err(error),
                Err(error) => self.report.failures.push(error),
            }
        }
        let furthest = self
            .members
            .iter()
            .filter_map(|it| Some(it.copy.tip?.mark.records))
            .max();
        for (head, gap) in gaps {
            let details = self
                .replica
                .root(&head)?
                .ok()
                .and_then(|it| it.header.details);
            let name = details.map_or(format!("the save {}", self.replica.save), |it| {
                format!("{:?}", called(&it))
            });
            let words = format!("not all of {name} can be taken from the remote yet: {gap}");
            match gap.flaw {
                Flaw::TooNew => self.report.failures.push(anyhow::anyhow!(words)),
                Flaw::Damaged(_) if furthest < Some(head.records) => {
                    self.report.failures.push(RemoteDamage(name, gap).into())
                }
                _ => self.report.waiting.push(words),
            }
        }
        if self.members.is_empty()
            && !self.entries.is_empty()
            && self.replica.heads().is_empty()
            && self.replica.markers().is_empty()
        {
            self.report.waiting.push(format!(
                "the remote has segments of the save {}, but no tip of it has arrived",
                self.replica.save
            ));
        }
        Ok(())
    }

    /// Returns what stands between this device and the head itself, if anything does.
    fn take_as_much_as_has_arrived(&mut self, head: &TipName) -> Result<Option<Gap>> {
        let Err(gap) = self.take(head)? else {
            return Ok(None);
        };
        // If its steps are all here, what is missing can only be a name or a bookmark, and its device may be gone for good.
        if let Ok(push) = self.replica.push(head)? {
            for member in &mut self.members {
                if member.log()?.contains(&push.header.tip)? {
                    return Ok(None);
                }
            }
        }
        if let Some(earlier) = self.replica.arrived(head)?.filter(|it| it != head) {
            _ = self.take(&earlier)?;
        }
        Ok(Some(gap))
    }

    fn offer(&mut self, name: &TipName) -> Fetched<Offer> {
        let (push, root) = (self.replica.push(name)?, self.replica.root(name)?);
        Ok(push.and_then(|push| {
            let root = root?;
            let base = root.piece.map_or(root.header.tip.mark, |it| it.start);
            let details = root.header.details.ok_or(Gap {
                what: name.to_string(),
                flaw: Flaw::Absent,
            })?;
            Ok(Offer {
                name: *name,
                header: push.header,
                details,
                base,
            })
        }))
    }

    fn take(&mut self, name: &TipName) -> Fetched<()> {
        let offer = match self.offer(name)? {
            Ok(offer) => offer,
            Err(gap) => return Ok(Err(gap)),
        };
        let (tip, mut holders) = (offer.header.tip, Vec::new());
        for (index, member) in self.members.iter_mut().enumerate() {
            holders.extend(member.log()?.contains(&tip)?.then_some(index));
        }
        if holders.is_empty() {
            if self.is_deleted(&tip)? {
                self.record.deleted.insert(name.id);
                return Ok(Ok(()));
            }
            match self.fetch(&offer).with_context(|| {
                format!("cannot take {:?} from the remote", called(&offer.details))
            })? {
                Ok(index) => holders.extend(index),
                Err(gap) => return Ok(Err(gap)),
            }
        }
        holders
            .into_iter()
            .try_for_each(|it| self.learn(it, &offer))
            .map(Ok)
    }

    /// Brings a history here, and returns the member that has it. That is `None` if it must wait until a save is closed.
    fn fetch(&mut self, offer: &Offer) -> Fetched<Option<usize>> {
        let mut continued = None;
        for index in 0..self.members.len() {
            let end = self.members[index].log()?.tip.mark;
            if self.replica.passes(&offer.name, &end)? == Some(true) {
                continued = Some(index);
            }
        }
        let is_open = |it: &Member| it.log_if_read().is_some_and(|it| it.is_in_use);
        if !self.pass.pulls() || continued.is_some_and(|it| is_open(&self.members[it])) {
            // Play that continues another branch is nothing to the open one.
            let concerned = self
                .members
                .iter_mut()
                .enumerate()
                .filter(|it| continued.is_none_or(|index| index == it.0));
            for member in concerned.map(|it| it.1).filter(|it| is_open(it)) {
                (member.is_behind, member.copy.elsewhere) = (true, Some(offer.elsewhere()));
            }
            return Ok(Ok(None));
        }
        let game = self.game_that_plays(&offer.details.game, &offer.header.tip)?;
        (self.pass.saves.on_fetch)();
        let segments = self
            .members
            .iter()
            .filter_map(Member::log_if_read)
            .flat_map(|it| &it.cut.segments);
        let at_hand: BTreeMap<_, _> = segments.map(|it| (SegmentName::of(it), it)).collect();
        let log = match self.replica.archive(&offer.name, &at_hand)? {
            Ok(log) => log,
            Err(gap) => return Ok(Err(gap)),
        };
        // With a gap on the remote that a member fills, only the whole log shows this.
        for (index, member) in self.members.iter_mut().enumerate() {
            if continued.is_none() && log.passes(&member.log()?.tip.mark)? {
                continued = Some(index);
            }
        }
        match continued {
            Some(index) => self.fast_forward(game, &log, index),
            None => self.create(game, &log, offer).map(Some),
        }
        .map(Ok)
    }

    pub fn game_that_plays(&self, name: &str, tip: &Tip) -> Result<&'static AnyGame> {
        let game = self.pass.saves.games.named(name)?;
        for (what, found, supported) in [
            ("schema", tip.mark.schema, game.schema()),
            ("rules", tip.mark.rules, game.rules()),
        ] {
            anyhow::ensure!(
                found <= supported,
                Error::Version {
                    what,
                    found,
                    supported
                }
            );
        }
        Ok(game)
    }

    fn fast_forward(
        &mut self,
        game: &AnyGame,
        log: &Archive,
        index: usize,
    ) -> Result<Option<usize>> {
        let (saves, member) = (self.pass.saves, &mut self.members[index]);
        let _held = saves.hold();
        // It may have been opened, played or deleted while the steps were on their way.
        if local::fingerprint(&member.folder)? != member.copy.fingerprint
            || transfer::is_in_use(&member.folder)?
        {
            member.is_behind = true;
            return Ok(None);
        }
        saves.before_write();
        let import = game.replay(log)?.import(&member.folder)?;
        member.read()?;
        member.note(Outcome::FastForwarded);
        Ok((import.arrival != Arrival::KeptBoth).then_some(index))
    }

    /// The save is made in a hidden folder, so that it never appears without its id.
    fn create(&mut self, game: &AnyGame, log: &Archive, offer: &Offer) -> Result<usize> {
        let saves = self.pass.saves;
        let draft = saves.own("incoming").join("save");
        if_present(fs::remove_dir_all(saves.own("incoming")))?;
        saves.before_write();
        game.replay(log)?.save_as(&draft)?;
        let identity = Identity {
            save: self.replica.save,
            copy: (saves.new_id)()?,
        }
        .write(&draft)?;
        let name = offer.name();
        if !name.text.is_empty() {
            transfer::write_file(&draft.join(NAME_FILE), name.text.as_bytes(), true)?;
        }
        let siblings = self.members.iter().map(|it| {
            Ok((
                it.folder.clone(),
                log.last_shared(&Archive::open(&it.folder)?)?,
            ))
        });
        let parted = siblings
            .collect::<Result<Vec<_>>>()?
            .into_iter()
            .max_by_key(|it| it.1.records);
        let held = saves.hold();
        let folder = local::place(
            &saves.folder,
            &offer.details.folder,
            parted.as_ref().map(|_| Id::short(&log.end().head)),
        );
        saves.before_write();
        transfer::move_folder(&draft, &folder)?;
        drop(held);
        let copy = Copy {
            folder: saves.relative(&folder),
            name,
            ..Copy::default()
        };
        let mut member = Member::new(identity.copy, folder, copy);
        member.read()?;
        member.note(if parted.is_some() {
            Outcome::KeptBoth
        } else {
            Outcome::Created
        });
        member.parted = parted;
        self.members.push(member);
        Ok(self.members.len() - 1)
    }

    /// Takes the name and the annotations of a tip whose steps a member has, and relies on that tip if it has all that the member does.
    fn learn(&mut self, index: usize, offer: &Offer) -> Result<()> {
        let (saves, member) = (self.pass.saves, &mut self.members[index]);
        let (name, is_renamed) = (offer.name(), offer.name() > member.copy.name);
        let log = member.log()?;
        let mut annotations = offer.details.annotations.clone();
        annotations.keep_within(Tick(0)..=log.tip.through);
        annotations.merge(&log.annotations);
        if is_renamed || annotations != log.annotations {
            let _held = saves.hold();
            if transfer::is_in_use(&member.folder)?
                || local::fingerprint(&member.folder)? != member.copy.fingerprint
            {
                return Ok(());
            }
            saves.before_write();
            transfer::add_annotations(&member.folder, &annotations)?;
            if is_renamed {
                transfer::write_file(&member.folder.join(NAME_FILE), name.text.as_bytes(), true)?;
                member.copy.name = name.clone();
            }
            member.read()?;
        }
        let (
            copy,
            Header {
                tip, is_playing, ..
            },
        ) = (&mut member.copy, offer.header.clone());
        copy.contains.insert(offer.name.id);
        if copy.tip.is_none_or(|it| it.reach() != tip.reach()) {
            return Ok(());
        }
        let is_foreign = offer.name.device != self.pass.device;
        let is_news = copy
            .cover
            .as_ref()
            .is_none_or(|it| it.tip.reach() < tip.reach() || it.name.device == offer.name.device);
        if is_foreign && is_news {
            copy.elsewhere = Some(offer.elsewhere());
        }
        let is_good = |it: &Cover| {
            it.tip.reach() == tip.reach()
                && it.details == copy.details
                && self.replica.whole(&it.name).is_some()
        };
        let cover = Cover {
            name: offer.name,
            tip,
            details: shared_details(&name, &offer.details.annotations),
            is_playing,
            base: offer.base,
            length: self.replica.chain(&offer.name).len(),
            since: (saves.clock)(),
        };
        if !copy.cover.as_ref().is_some_and(is_good) && cover.details == copy.details {
            copy.cover = Some(cover);
        }
        Ok(())
    }
}

fn called(details: &Details) -> String {
    local::tidy(if details.name.text.is_empty() {
        &details.folder
    } else {
        &details.name.text
    })
}

impl Offer {
    fn name(&self) -> SaveName {
        SaveName {
            text: local::tidy(&self.details.name.text),
            ..self.details.name
        }
    }

    fn elsewhere(&self) -> Elsewhere {
        Elsewhere {
            device_name: local::tidy(&self.details.device_name),
            pushed_at: self.header.pushed_at,
            is_playing: self.header.is_playing,
        }
    }
}
