//! The names of the objects on a remote. A listing alone shows which histories are there, and whether each is whole.

use std::fmt;

use serde::{Deserialize, Serialize};
use sunstone_store::transfer::Block;

use crate::id::Id;

/// At the top of a server's store, this says which layout its keys have.
pub const LAYOUT_KEY: &str = "sunstone-layout";
pub const LAYOUT: &str = "1\n";

/// Stands for the head before a log's first record.
pub const NO_HEAD: Id = Id(0);

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct SegmentName {
    /// How many records the log has at its end.
    pub records: u64,
    /// The heads that it ends and starts at.
    pub end: Id,
    pub start: Id,
}

impl SegmentName {
    pub fn of(segment: &Block) -> Self {
        Self {
            records: segment.end.records,
            end: Id::short(&segment.end.head),
            start: Id::short(&segment.start.head),
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum TipKind {
    /// It has every step since a segment, and links to that.
    Full,
    /// It has the steps since another tip, and links to that.
    More,
    /// It says that the save was deleted as it stood at the tip that it links to.
    Deleted,
}

const ENDINGS: [(TipKind, &str); 3] = [
    (TipKind::Full, "full"),
    (TipKind::More, "more"),
    (TipKind::Deleted, "deleted"),
];

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct TipName {
    pub records: u64,
    pub device: Id,
    /// The start of the hash of its bytes.
    pub id: Id,
    pub link: Id,
    pub kind: TipKind,
}

impl TipName {
    pub fn parent(&self) -> Option<Id> {
        (self.kind != TipKind::Full).then_some(self.link)
    }
}

impl fmt::Display for TipName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self {
            records,
            device,
            id,
            link,
            kind,
        } = self;
        write!(
            f,
            "{records:012}-{device}-{id}-{link}.{}",
            ENDINGS[*kind as usize].1
        )
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Name {
    Segment(SegmentName),
    Tip(TipName),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Key {
    pub save: Id,
    pub name: Name,
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "saves/{}/", self.save)?;
        match self.name {
            Name::Segment(SegmentName {
                records,
                end,
                start,
            }) => write!(f, "segments/{records:012}-{end}-{start}.segment"),
            Name::Tip(tip) => write!(f, "tips/{tip}"),
        }
    }
}

impl Key {
    /// Returns `None` for any text that is not exactly how a key is written.
    pub fn parse(text: &str) -> Option<Self> {
        let ["saves", save, _, file] = text.split('/').collect::<Vec<_>>()[..] else {
            return None;
        };
        let (stem, ending) = file.split_once('.')?;
        let (records, ids) = stem.split_once('-')?;
        let (records, ids): (_, Option<Vec<Id>>) = (
            records.parse().ok()?,
            ids.split('-').map(|it| it.parse().ok()).collect(),
        );
        let name = match ids?[..] {
            [end, start] => Name::Segment(SegmentName {
                records,
                end,
                start,
            }),
            [device, id, link] => Name::Tip(TipName {
                records,
                device,
                id,
                link,
                kind: ENDINGS.iter().find(|it| it.1 == ending)?.0,
            }),
            _ => return None,
        };
        Some(Self {
            save: save.parse().ok()?,
            name,
        })
        .filter(|it| it.to_string() == text)
    }
}
