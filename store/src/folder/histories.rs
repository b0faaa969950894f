//! Assembles every history from the blocks in a save's folder, whichever files they are in. It
//! reads all the files, so it is used only when they disagree.

use std::cmp::Reverse;
use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, VecDeque};
use std::path::Path;

use sunstone_engine::Digest;

use super::file_tips::{self, FileTip, FileTips};
use super::journal::{self, Journal};
use super::log_files::{self, Content, LogFile};
use super::{files, head};
use crate::error::Result;
use crate::log::block::Block;
use crate::log::mark::{Mark, Tip};
use crate::{Annotations, Archive, Error, Recording, limits};

type Key = (u64, Digest);

fn key(mark: &Mark) -> Key {
    (mark.records, mark.head)
}

/// A chain of blocks from a log's first record to its tip.
#[derive(Clone)]
pub struct History {
    pub blocks: Vec<Block>,
    pub tip: Tip,
}

impl History {
    pub fn passes(&self, mark: &Mark) -> bool {
        let around =
            (self.blocks).get((self.blocks).partition_point(|it| it.end.records < mark.records));
        around.is_some_and(|block| block.passes(mark).unwrap_or(false))
    }

    /// The record count at the end of its first block. For a trimmed log, that includes all the
    /// records that the base replaces.
    fn trimmed_records(&self) -> u64 {
        self.blocks.first().map_or(0, |first| first.end.records)
    }
}

#[derive(Default)]
pub struct Histories {
    /// The blocks, by their start.
    blocks: BTreeMap<Key, Vec<Block>>,
    bytes: u64,
    /// For each place that can be reached from a first record, the start of the block that leads there.
    reached: BTreeMap<Key, Mark>,
    /// The tips that are stored in head files, databases and bundles.
    tips: Vec<Tip>,
    annotations: Vec<(Mark, Annotations)>,
}

impl Histories {
    /// Reads every block in the folder. `more` are blocks that a running game still has.
    pub fn gather(save: &Path, file_tips: &FileTips, more: Vec<Block>) -> Result<Self> {
        let mut found = Self::default();
        found.add(more)?;
        let head = head::read(save)?;
        found.tips.extend(head.tip);
        found.add(head.carried)?;
        let segments = Journal::read(save)?.segments.into_iter();
        let own = (segments.map(journal::segment_file))
            .map(|name| LogFile::own(save, &name, Content::Blocks))
            .chain([file_tips::database_file(save)]);
        // A file in `damaged/` may be the missing part of a history whose other files came later.
        for file in own.chain(log_files::list(save, files::DAMAGED)?.files) {
            found.add(file.read()?.0)?;
        }
        for FileTip { file, tip } in file_tips.file_tips.iter().chain(&file_tips.kept) {
            if file.content != Content::Blocks {
                found.tips.push(*tip);
            }
            if !file.is_own() || file.name == journal::TAIL_FILE {
                let (blocks, extras) = file.read()?;
                found.add(blocks)?;
                found.annotations.push((tip.mark, extras.annotations));
            }
        }
        found.search();
        Ok(found)
    }

    fn add(&mut self, blocks: Vec<Block>) -> Result<()> {
        for block in blocks {
            let siblings = self.blocks.entry(key(&block.start)).or_default();
            match siblings.iter_mut().find(|it| it.end == block.end) {
                // Of two genesis blocks with the same head, the longer one includes the start state.
                Some(known)
                    if block.start.records == 0 && block.frame().len() > known.frame().len() =>
                {
                    *known = block;
                }
                Some(_) => {}
                None => {
                    self.bytes += block.frame().len() as u64;
                    siblings.push(block);
                }
            }
        }
        let what = "the play in one save's folder";
        Error::if_past(what, self.bytes, limits::BUNDLE_BYTES, "bytes")
    }

    /// Fills `reached`. Untrimmed logs go first, so a place that a trimmed log also reaches is
    /// traced back to the genesis.
    fn search(&mut self) {
        let mut firsts: Vec<_> = (self
            .blocks
            .get(&key(&Mark::default()))
            .into_iter()
            .flatten())
        .collect();
        firsts.sort_by_key(|block| block.end.records);
        for first in firsts {
            let mut left = VecDeque::from([first]);
            while let Some(block) = left.pop_front() {
                if let Entry::Vacant(place) = self.reached.entry(key(&block.end)) {
                    place.insert(block.start);
                    left.extend(self.blocks.get(&key(&block.end)).into_iter().flatten());
                }
            }
        }
    }

    /// Returns the history that ends exactly at `end`, if a block ends there.
    pub fn up_to(&self, end: &Mark) -> Option<History> {
        self.up_to_key(key(end))
    }

    fn up_to_key(&self, mut next: Key) -> Option<History> {
        let mut blocks = Vec::new();
        while next.0 > 0 {
            let start = key(self.reached.get(&next)?);
            let block = self.blocks[&start].iter().find(|it| key(&it.end) == next)?;
            blocks.push(block.clone());
            next = start;
        }
        let end = blocks.first()?.end;
        blocks.reverse();
        let named =
            (self.tips.iter().copied()).filter(|it| it.mark == end && it.through >= end.tick);
        let tip = named.max_by_key(Tip::reach).unwrap_or(Tip::after(end));
        Some(History { blocks, tip })
    }

    /// Returns the histories that no other continues: least trimmed first, and then longest first.
    pub fn all(&self) -> Vec<History> {
        let ends = (self.reached.keys()).filter(|end| !self.blocks.contains_key(end));
        let mut found: Vec<History> = Vec::new();
        for history in ends.rev().filter_map(|end| self.up_to_key(*end)) {
            let covers = |longer: &History| {
                longer.passes(&history.tip.mark)
                    && longer.trimmed_records() <= history.trimmed_records()
            };
            if !found.iter().any(covers) {
                found.push(history);
            }
        }
        found.sort_by_key(|it| (it.trimmed_records(), Reverse(it.tip.reach())));
        found
    }

    /// Returns the history that the save continues with: the first of `all` that passes through
    /// `saved`. If `saved` is `None`, the tip of any head file, database or bundle will do.
    pub fn main(&self, saved: Option<Tip>) -> Option<History> {
        let witnesses = saved.as_ref().map_or(&self.tips[..], std::slice::from_ref);
        let is_witnessed = |it: &History| witnesses.iter().any(|tip| it.passes(&tip.mark));
        self.all().into_iter().find(is_witnessed)
    }

    /// Converts a history to an archive, checking its chain and cutting it into the standard segments.
    pub fn archive(&self, history: &History) -> Result<Archive> {
        let mut recording = Recording::default();
        (history.blocks.iter()).try_for_each(|block| recording.copy(block, |_| true))?;
        let mut log = recording.finish(history.tip.through)?;
        log.tip.saved_at = history.tip.saved_at;
        for (_, annotations) in self.annotations.iter().filter(|it| history.passes(&it.0)) {
            log.extras.annotations.merge(annotations);
        }
        Ok(log)
    }
}
