//! One save as a remote has it: which histories its listing shows, and their blocks.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use sunstone_engine::Digest;
use sunstone_store::transfer::Block;
use sunstone_store::{Archive, Mark};

use crate::id::Id;
use crate::keys::{Key, NO_HEAD, Name, SegmentName, TipKind, TipName};
use crate::push::{self, Flaw, Push};
use crate::remote::{Objects, in_parallel};

/// A longer chain counts as broken. That bounds what made-up names, even a ring of them, can have anyone read.
const MOST_LINKS: usize = 128;

/// An object that a history needs, and why it cannot be had.
#[derive(Debug, Clone, thiserror::Error)]
#[error("{what} {flaw}")]
pub struct Gap {
    pub what: String,
    pub flaw: Flaw,
}

/// The outer error is the remote's, and the inner one is of what it holds.
pub type Fetched<T> = Result<Result<T, Gap>>;

fn absent(what: &str) -> Gap {
    Gap {
        what: what.to_owned(),
        flaw: Flaw::Absent,
    }
}

/// The tips that no other goes on from, the longest first. A marker of deletion is none, and goes on from none.
pub fn heads<'a>(tips: impl IntoIterator<Item = &'a TipName>) -> Vec<TipName> {
    let mut heads: Vec<_> = tips
        .into_iter()
        .filter(|it| it.kind != TipKind::Deleted)
        .copied()
        .collect();
    let parents: BTreeSet<_> = heads.iter().filter_map(TipName::parent).collect();
    heads.retain(|it| !parents.contains(&it.id));
    heads.sort_by_key(|it| Reverse(*it));
    heads
}

pub struct Replica<'a> {
    remote: &'a dyn Objects,
    pub save: Id,
    tips: BTreeMap<Id, TipName>,
    /// By the head that each ends at.
    segments: BTreeMap<Id, SegmentName>,
    pushes: BTreeMap<Id, Result<Push, Gap>>,
    /// What has been read and found whole, and what cannot be used.
    pub(crate) sound: BTreeSet<Name>,
    flawed: BTreeMap<Name, Flaw>,
}

impl<'a> Replica<'a> {
    pub fn new(remote: &'a dyn Objects, save: Id, names: impl IntoIterator<Item = Name>) -> Self {
        let (tips, segments, pushes, sound, flawed) = Default::default();
        let mut replica = Self {
            remote,
            save,
            tips,
            segments,
            pushes,
            sound,
            flawed,
        };
        names.into_iter().for_each(|it| replica.add(it));
        replica
    }

    pub fn add(&mut self, name: Name) {
        self.flawed.remove(&name);
        match name {
            Name::Segment(it) => _ = self.segments.insert(it.end, it),
            Name::Tip(it) => _ = self.tips.insert(it.id, it),
        }
    }

    pub(crate) fn has(&self, name: &Name) -> bool {
        !self.flawed.contains_key(name)
            && match name {
                Name::Segment(it) => self.segments.get(&it.end) == Some(it),
                Name::Tip(it) => self.tips.get(&it.id) == Some(it),
            }
    }

    /// Whether it must be removed before it can be sent again. One that is only absent must not be: the removal could come late,
    /// and take the new one.
    pub(crate) fn is_in_the_way(&self, name: &Name) -> bool {
        self.flawed.get(name).is_some_and(|it| *it != Flaw::Absent)
    }

    pub(crate) fn note_removed(&mut self, name: Name) {
        self.flawed.insert(name, Flaw::Absent);
    }

    pub(crate) fn is_gone(&self, name: &Name) -> bool {
        self.flawed.get(name) == Some(&Flaw::Absent)
    }

    pub(crate) fn key(&self, name: Name) -> Key {
        Key {
            save: self.save,
            name,
        }
    }

    pub(crate) fn names(&self) -> impl Iterator<Item = Name> {
        (self.tips.values().map(|it| Name::Tip(*it)))
            .chain(self.segments.values().map(|it| Name::Segment(*it)))
    }

    pub fn heads(&self) -> Vec<TipName> {
        heads(self.tips.values())
    }

    /// The heads, less those that a longer one has all of. A tip that a later full one covers stays for a while, and is no branch.
    pub fn histories(&mut self) -> Result<Vec<TipName>> {
        let mut heads = self.heads();
        // Of two with the same records, the one that ran on for longer covers the other.
        let mut reach = BTreeMap::new();
        for head in heads.iter().filter(|_| heads.len() > 1) {
            reach.insert(head.id, self.push(head)?.ok().map(|it| it.header.tip));
        }
        let tip = |head: &TipName| reach.get(&head.id).copied().flatten();
        heads.sort_by_key(|it| {
            Reverse((
                it.records,
                tip(it).map(|it| (it.through, it.saved_at)),
                self.whole(it).is_some(),
            ))
        });
        let mut histories = Vec::<TipName>::new();
        for head in heads {
            let mut is_covered = false;
            if let Some(tip) = tip(&head) {
                for longer in &histories {
                    is_covered |= self.passes(longer, &tip.mark)? == Some(true);
                }
            }
            histories.extend((!is_covered).then_some(head));
        }
        Ok(histories)
    }

    /// Whether a marker says that the save was deleted as it stood at this tip.
    pub fn is_deleted(&self, tip: &TipName) -> bool {
        self.markers().iter().any(|it| it.link == tip.id)
    }

    pub(crate) fn markers(&self) -> Vec<TipName> {
        self.tips
            .values()
            .filter(|it| it.kind == TipKind::Deleted)
            .copied()
            .collect()
    }

    /// A tip and those that it goes on from, as far back as they are listed, the oldest first.
    pub fn chain(&self, tip: &TipName) -> Vec<TipName> {
        let parent = |it: &TipName| self.tips.get(&it.parent()?).copied();
        let mut chain: Vec<_> = std::iter::successors(Some(*tip), parent)
            .take(MOST_LINKS)
            .collect();
        chain.reverse();
        chain
    }

    /// The segments that a full tip goes on from, the oldest first, if all are listed.
    pub fn segments_before(&self, root: &TipName) -> Option<Vec<SegmentName>> {
        let last = self
            .segments
            .get(&root.link)
            .filter(|_| root.kind == TipKind::Full);
        let earlier = |it: &SegmentName| {
            self.segments
                .get(&it.start)
                .filter(|before| before.records < it.records)
                .copied()
        };
        let mut segments: Vec<_> = std::iter::successors(last.copied(), earlier).collect();
        segments.reverse();
        (segments.first()?.start == NO_HEAD).then_some(segments)
    }

    /// Every object of a tip's history, if all are listed and none is known to be flawed.
    pub fn whole(&self, tip: &TipName) -> Option<Vec<Name>> {
        let chain = self.chain(tip);
        let segments = self
            .segments_before(&chain[0])?
            .into_iter()
            .map(Name::Segment);
        let names: Vec<_> = segments.chain(chain.into_iter().map(Name::Tip)).collect();
        names.iter().all(|it| self.has(it)).then_some(names)
    }

    fn fetch<T: Send>(
        &mut self,
        names: &[Name],
        decode: impl Fn(&Name, &[u8]) -> Result<T, Flaw> + Sync,
    ) -> Result<Vec<Result<T, Gap>>> {
        let read = in_parallel(self.remote, names, |name| {
            let key = self.key(*name);
            let decoded = self
                .remote
                .get(&key)?
                .ok_or(Flaw::Absent)
                .and_then(|it| decode(name, &it));
            Ok(decoded.map_err(|flaw| Gap {
                what: key.to_string(),
                flaw,
            }))
        })?;
        for (name, outcome) in names.iter().zip(&read) {
            match outcome {
                Ok(_) => _ = self.sound.insert(*name),
                Err(gap) if gap.flaw == Flaw::TooNew => {}
                Err(gap) => _ = self.flawed.insert(*name, gap.flaw.clone()),
            }
        }
        Ok(read)
    }

    /// Reads objects only to learn whether they are whole.
    pub(crate) fn check(&mut self, names: &[Name]) -> Result<()> {
        self.fetch(names, push::check).map(drop)
    }

    fn pushes(&mut self, tips: &[TipName]) -> Result<Vec<Result<Push, Gap>>> {
        let new: Vec<_> = tips
            .iter()
            .filter(|it| !self.pushes.contains_key(&it.id))
            .copied()
            .collect();
        let read = self.fetch(
            &Vec::from_iter(new.iter().copied().map(Name::Tip)),
            |name, bytes| match name {
                Name::Tip(name) => Push::decode(name, bytes),
                Name::Segment(_) => Err(Flaw::Absent),
            },
        )?;
        self.pushes.extend(new.iter().map(|it| it.id).zip(read));
        Ok(tips.iter().map(|it| self.pushes[&it.id].clone()).collect())
    }

    pub fn push(&mut self, tip: &TipName) -> Fetched<Push> {
        Ok(self.pushes(&[*tip])?.remove(0))
    }

    /// The full tip that a tip goes on from.
    pub fn root(&mut self, tip: &TipName) -> Fetched<Push> {
        match self.chain(tip)[0] {
            root if root.kind == TipKind::Full => self.push(&root),
            _ => Ok(Err(absent("an earlier push"))),
        }
    }

    pub fn segments(&mut self, names: &[SegmentName]) -> Fetched<Vec<Block>> {
        let read = self.fetch(
            &Vec::from_iter(names.iter().copied().map(Name::Segment)),
            |name, bytes| match name {
                Name::Segment(name) => push::decode_segment(name, bytes),
                Name::Tip(_) => Err(Flaw::Absent),
            },
        )?;
        Ok(read.into_iter().collect())
    }

    /// The pieces of some tips of one chain.
    pub fn pieces(&mut self, tips: &[TipName]) -> Fetched<Vec<Block>> {
        Ok(self
            .pushes(tips)?
            .into_iter()
            .filter_map(|it| it.map(|it| it.piece).transpose())
            .collect())
    }

    /// The latest tip of a chain up to which every push can be read.
    pub(crate) fn arrived(&mut self, head: &TipName) -> Result<Option<TipName>> {
        let chain = self.chain(head);
        let readable = self
            .pushes(&chain)?
            .iter()
            .take_while(|it| it.is_ok())
            .count();
        Ok(chain[..readable].last().copied())
    }

    /// A tip's whole log. `at_hand` has segments that need not be fetched.
    pub fn archive(
        &mut self,
        tip: &TipName,
        at_hand: &BTreeMap<SegmentName, &Block>,
    ) -> Fetched<Archive> {
        let chain = self.chain(tip);
        let (root, last, pieces) = match (self.root(tip)?, self.push(tip)?, self.pieces(&chain)?) {
            (Ok(root), Ok(last), Ok(pieces)) => (root, last, pieces),
            (Err(gap), ..) | (_, Err(gap), _) | (.., Err(gap)) => return Ok(Err(gap)),
        };
        for &name in at_hand.keys() {
            self.segments.entry(name.end).or_insert_with(|| {
                self.flawed.insert(Name::Segment(name), Flaw::Absent);
                name
            });
        }
        let Some(names) = self.segments_before(&chain[0]) else {
            return Ok(Err(absent("a segment")));
        };
        let wanted: Vec<_> = names
            .iter()
            .filter(|it| !at_hand.contains_key(it))
            .copied()
            .collect();
        Ok(self.segments(&wanted)?.and_then(|fetched| {
            let mut fetched = fetched.into_iter();
            let segments = names.iter().filter_map(|it| {
                at_hand
                    .get(it)
                    .map(|&it| it.clone())
                    .or_else(|| fetched.next())
            });
            let annotations = root
                .header
                .details
                .map(|it| it.annotations)
                .unwrap_or_default();
            Archive::from_blocks(
                segments.chain(pieces).collect(),
                last.header.tip,
                annotations,
            )
            .map_err(|error| Gap {
                what: format!("the history of {tip}"),
                flaw: Flaw::Damaged(error.to_string()),
            })
        }))
    }

    /// Finds the part of a tip's history that reaches so many records: where it starts, and its steps if it has any.
    fn around(&mut self, tip: &TipName, records: u64) -> Result<Option<(Mark, Option<Block>)>> {
        let chain = self.chain(tip);
        let around = chain.iter().find(|it| it.records >= records).unwrap_or(tip);
        let Ok(Push { header, piece }) = self.push(around)? else {
            return Ok(None);
        };
        let start = piece.as_ref().map_or(header.tip.mark, |it| it.start);
        if records >= start.records {
            return Ok(Some((start, piece)));
        }
        let segments = self.segments_before(around).unwrap_or_default();
        let Some(&segment) = segments.iter().find(|it| it.records >= records) else {
            return Ok(None);
        };
        Ok(self
            .segments(&[segment])?
            .ok()
            .and_then(|mut it| it.pop())
            .map(|it| (it.start, Some(it))))
    }

    /// Whether a tip's history goes through a mark. It is `None` if the part that would show that cannot be had.
    pub fn passes(&mut self, tip: &TipName, mark: &Mark) -> Result<Option<bool>> {
        if mark.records > tip.records {
            return Ok(Some(false));
        }
        Ok(self.around(tip, mark.records)?.and_then(|(start, block)| {
            block.map_or(Some(start == *mark), |it| it.passes(mark).ok())
        }))
    }

    /// Whether it can be seen to have had this head after so many records.
    pub fn has_had_head(&mut self, tip: &TipName, records: u64, head: &Digest) -> Result<bool> {
        Ok(self.around(tip, records)?.is_some_and(|(start, block)| {
            (start.records, &start.head) == (records, head)
                || block.is_some_and(|it| it.has_head(records, head).unwrap_or(false))
        }))
    }
}
