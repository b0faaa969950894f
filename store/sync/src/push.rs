//! The bytes of a tip, which is all that one push sends, and the checks on any object that comes or goes.

use anyhow::Result;
use serde::{Deserialize, Serialize};
use sunstone_store::transfer::{self, Block, Tip, Unusable};
use sunstone_store::{Annotations, Error};

use crate::id::Id;
use crate::keys::{Name, SegmentName, TipKind, TipName};

/// Steps that came to 64 KiB would be a segment.
const LARGEST_PIECE_BYTES: usize = 80 << 10;
pub const LARGEST_OBJECT_BYTES: usize = transfer::LARGEST_FRAME_BYTES + LARGEST_PIECE_BYTES;

/// What the player calls a save. Of two, the one that has been changed more often counts, and then the later in the alphabet.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct SaveName {
    pub changes: u32,
    pub text: String,
}

/// What travels with a save, outside its chain.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Details {
    pub game: String,
    pub name: SaveName,
    pub annotations: Annotations,
    /// What its folder and the device are called.
    pub folder: String,
    pub device_name: String,
}

/// The hash of the details that all devices come to agree on.
pub fn shared_details(name: &SaveName, annotations: &Annotations) -> Id {
    Id::of_value(&(name, annotations))
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Header {
    pub kind: TipKind,
    pub device: u64,
    pub link: u64,
    pub tip: Tip,
    /// Seconds since 1970 by the device's clock, and whether the save was open there. They serve only to warn.
    pub pushed_at: u64,
    pub is_playing: bool,
    /// Only a full tip has them.
    pub details: Option<Details>,
}

#[derive(Debug, Clone)]
pub struct Push {
    pub header: Header,
    /// The steps since what it links to, if there are any.
    pub piece: Option<Block>,
}

/// Why an object cannot be used.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum Flaw {
    #[error("has not arrived")]
    Absent,
    #[error("is cut short")]
    CutShort,
    #[error("is damaged: {0}")]
    Damaged(String),
    #[error("was written by a newer build")]
    TooNew,
}

impl From<Unusable> for Flaw {
    fn from(unusable: Unusable) -> Self {
        match unusable {
            Unusable::CutShort => Self::CutShort,
            Unusable::Other(Error::Version { .. }) => Self::TooNew,
            Unusable::Other(Error::Damaged { problem, .. }) => Self::Damaged(problem),
            Unusable::Other(other) => Self::Damaged(other.to_string()),
        }
    }
}

fn misnamed() -> Flaw {
    Flaw::Damaged("it is not what its name says".to_owned())
}

impl Push {
    fn name(&self, bytes: &[u8]) -> TipName {
        let Header {
            kind,
            device,
            link,
            tip,
            ..
        } = self.header;
        TipName {
            records: tip.mark.records,
            device: Id(device),
            id: Id::of_bytes(bytes),
            link: Id(link),
            kind,
        }
    }

    pub fn encode(&self) -> Result<(TipName, Vec<u8>)> {
        let mut bytes = transfer::wrap_header(&self.header)?;
        bytes.extend(self.piece.iter().flat_map(Block::frame));
        Ok((self.name(&bytes), bytes))
    }

    pub fn decode(name: &TipName, bytes: &[u8]) -> Result<Self, Flaw> {
        let (header, rest): (Header, _) = transfer::take_header(bytes)?;
        let piece = (!rest.is_empty())
            .then(|| transfer::read_block(rest))
            .transpose()?;
        let push = Self { header, piece };
        let Header {
            kind,
            tip,
            details,
            link,
            ..
        } = &push.header;
        if push.name(bytes) != *name {
            return Err(if rest.is_empty() && push.name(bytes).link == name.link {
                Flaw::CutShort
            } else {
                misnamed()
            });
        }
        let is_full = *kind == TipKind::Full;
        let start = push.piece.as_ref().map_or(tip.mark, |it| it.start);
        let fits = tip.through >= tip.mark.tick
            && push
                .piece
                .as_ref()
                .is_none_or(|it| it.end == tip.mark && *kind != TipKind::Deleted)
            && rest.len() <= LARGEST_PIECE_BYTES
            && details.is_some() == is_full
            && (!is_full || Id::short(&start.head).0 == *link);
        fits.then_some(push)
            .ok_or(Flaw::Damaged("its parts contradict each other".to_owned()))
    }
}

pub fn decode_segment(name: &SegmentName, bytes: &[u8]) -> Result<Block, Flaw> {
    Some(transfer::read_block(bytes)?)
        .filter(|it| SegmentName::of(it) == *name)
        .ok_or_else(misnamed)
}

/// Checks all that can be checked of one object: its frames, its name, and the chain over its steps.
pub fn check(name: &Name, bytes: &[u8]) -> Result<(), Flaw> {
    let block = match name {
        Name::Segment(name) => Some(decode_segment(name, bytes)?),
        Name::Tip(name) => Push::decode(name, bytes)?.piece,
    };
    block.map_or(Ok(()), |it| {
        it.unpack()
            .map(drop)
            .map_err(|error| Unusable::Other(error).into())
    })
}
