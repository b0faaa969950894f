//! What `sunstone-sync` needs of a log's insides: its segments, the steps since the last one, and a log made of those again.

use std::collections::BTreeMap;
use std::path::Path;

use serde::Serialize;
use serde::de::DeserializeOwned;
use sunstone_engine::TakenGrant;

use crate::archive::{self, Source};
use crate::error::Result;
use crate::extras::Extras;
use crate::folder::files::{self, Draft};
use crate::folder::{bookmarks, disk, head, lock::Lock};
pub use crate::log::block::Block;
use crate::log::block::Run;
use crate::log::frame::{self, Flaw, Kind};
pub use crate::log::mark::Tip;
use crate::log::record::EncodedStep;
use crate::log::{decode, encode};
use crate::{Annotations, Archive, Error, Mark};

pub const LARGEST_FRAME_BYTES: usize = frame::LARGEST_BYTES;

/// A log from some segment's end on, cut as every copy of it is.
pub struct Cut {
    pub segments: Vec<Block>,
    /// Where the last segment ends.
    pub base: Mark,
    rest: Vec<EncodedStep>,
}

impl Cut {
    pub fn passes(&self, mark: &Mark) -> Result<bool> {
        match self
            .segments
            .iter()
            .find(|it| it.end.records >= mark.records)
        {
            Some(segment) => segment.passes(mark),
            None => Ok(self.base == *mark || self.rest.iter().any(|it| it.end == *mark)),
        }
    }

    /// Returns the steps after `mark` as one block, if there are any. The mark is the base, or after it.
    pub fn piece_after(&self, mark: &Mark) -> Result<Option<Block>> {
        piece_after(&self.rest, mark)
    }
}

fn piece_after(steps: &[EncodedStep], mark: &Mark) -> Result<Option<Block>> {
    let mut run = Run::after(*mark);
    (steps.iter().skip_while(|it| it.start != *mark)).for_each(|it| run.push(it));
    (!run.is_empty()).then(|| run.seal()).transpose()
}

/// Returns a block's steps after a mark that it passes.
pub fn rest_of(block: &Block, mark: &Mark) -> Result<Option<Block>> {
    match block.start == *mark {
        true => Ok(Some(block.clone())),
        false => piece_after(&block.steps()?, mark),
    }
}

struct Blocks(BTreeMap<u64, Block>);

impl Source for Blocks {
    fn block_after(&self, mark: &Mark) -> Result<Block> {
        let block = self.0.get(&mark.records).filter(|it| it.start == *mark);
        (block.cloned()).ok_or_else(|| Error::damaged(mark.records, "no block starts here"))
    }
}

impl Archive {
    #[doc(hidden)]
    pub fn tip(&self) -> Tip {
        self.tip
    }

    /// Follows the chain through every block.
    #[doc(hidden)]
    pub fn check_chain(&self) -> Result<()> {
        self.for_each_mark(|_| {})
    }

    /// Cuts a save folder's log after `base`, which is the default mark or a segment's end.
    #[doc(hidden)]
    pub fn cut_after(&self, base: Mark) -> Result<Cut> {
        let (mut segments, mut rest, mut run) = (Vec::new(), Vec::new(), Run::after(base));
        for block in archive::blocks(self.source.as_ref(), base, self.end()) {
            let block = block?;
            if block.is_sealed() && run.is_empty() {
                run = Run::after(block.end);
                segments.push(block);
                continue;
            }
            // The writer may not have sealed these yet.
            for step in block.steps()? {
                run.push(&step);
                rest.push(step);
                if run.is_full() {
                    segments.push(run.seal()?);
                    rest.clear();
                }
            }
        }
        Ok(Cut {
            segments,
            base: run.start,
            rest,
        })
    }

    /// Makes a log in memory. Its blocks are checked against the chain as they are read, as a bundle's are.
    #[doc(hidden)]
    pub fn from_blocks(blocks: Vec<Block>, tip: Tip, mut annotations: Annotations) -> Result<Self> {
        let end = blocks.iter().try_fold(Mark::default(), |mark, it| {
            (it.start == mark).then_some(it.end)
        });
        if end != Some(tip.mark) || tip.through < tip.mark.tick {
            return Err(Error::damaged(0, "the blocks do not lead to the tip"));
        }
        annotations.tidy();
        let blocks = Blocks(
            blocks
                .into_iter()
                .map(|it| (it.start.records, it))
                .collect(),
        );
        Self::new(
            blocks,
            tip,
            Extras {
                annotations,
                ..Extras::default()
            },
            false,
        )
    }
}

/// Why the bytes of a frame cannot be used.
#[derive(Debug)]
pub enum Unusable {
    CutShort,
    Other(Error),
}

fn unusable(flaw: Flaw) -> Unusable {
    match flaw {
        Flaw::CutShort => Unusable::CutShort,
        other => Unusable::Other(other.at(0, "it")),
    }
}

pub fn wrap_header(header: &impl Serialize) -> Result<Vec<u8>> {
    frame::wrap(Kind::Tip, &encode(header)?)
}

/// Also returns the bytes after the frame.
pub fn take_header<T: DeserializeOwned>(bytes: &[u8]) -> std::result::Result<(T, &[u8]), Unusable> {
    let (body, rest) = frame::unwrap(Kind::Tip, bytes).map_err(unusable)?;
    Ok((decode(body).map_err(|_| unusable(Flaw::Malformed))?, rest))
}

/// Checks the frame, and not yet the steps in it.
pub fn read_block(bytes: &[u8]) -> std::result::Result<Block, Unusable> {
    Block::read(bytes).map_err(unusable)
}

/// Returns the grants that were taken before a base. It needs no game.
pub fn grants_in_base(first: &Block) -> Result<Vec<TakenGrant>> {
    first
        .genesis()?
        .base
        .map_or(Ok(Vec::new()), |it| it.state.grants())
}

/// Reads a save's head file, and nothing else.
pub fn acknowledged_tip(save: &Path) -> Result<Option<Tip>> {
    Ok(head::read(save)?.tip)
}

pub fn is_in_use(save: &Path) -> Result<bool> {
    Ok(Lock::to_read(save)?.is_none())
}

pub fn add_annotations(save: &Path, more: &Annotations) -> Result<()> {
    let _lock = Lock::to_write(save)?;
    bookmarks::add(save, more).map(drop)
}

/// Writes a file durably, and makes its folders. It appears whole or not at all.
pub fn write_file(path: &Path, bytes: &[u8], may_replace: bool) -> Result<()> {
    if !files::parent(path).is_dir() {
        files::make_folder(files::parent(path))?;
    }
    let draft = Draft::beside(path)?.holding(bytes)?;
    if may_replace {
        draft.replace()
    } else {
        draft.publish()
    }
}

/// Moves a folder durably, and makes the folders above its new place.
pub fn move_folder(from: &Path, to: &Path) -> Result<()> {
    files::make_folder(files::parent(to))?;
    files::rename(from, to, disk::rename)?;
    files::sync_folder(files::parent(from))
}
