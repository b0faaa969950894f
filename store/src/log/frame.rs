//! The wrapper around everything that is stored: a signature, a version, a length and a checksum.

use std::fmt;

use sunstone_engine::Digest;

use crate::{Error, limits};

const SIGNATURE: &[u8; 3] = b"SUN";
/// The signature, the kind, the format and the body's length.
pub const PREFIX_BYTES: usize = 9;
const CHECKSUM_BYTES: usize = 16;
#[cfg(feature = "disk")]
pub const LARGEST_BYTES: usize = PREFIX_BYTES + limits::FRAME_BODY_BYTES + CHECKSUM_BYTES;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[repr(u8)]
pub enum Kind {
    Block = b'B',
    Manifest = b'M',
    Extras = b'X',
    #[cfg(feature = "disk")]
    Head = b'H',
    #[cfg(feature = "disk")]
    Root = b'R',
    #[cfg(feature = "disk")]
    Snapshot = b'S',
    #[cfg(feature = "disk")]
    Tip = b'T',
}

impl Kind {
    /// The newest format. Every earlier one is read too.
    fn format(self) -> u8 {
        match self {
            // The head's format is the version of the folder's layout. In 2, the snapshots are
            // files and are not in sled.
            #[cfg(feature = "disk")]
            Self::Head => 2,
            // Only a block with a grant has 2, so that builds from before grants refuse just those logs.
            Self::Block => 2,
            _ => 1,
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Flaw {
    Foreign,
    CutShort,
    Checksum,
    Malformed,
    TooLong,
    /// The checksum is right, but this build does not know the format.
    Format {
        found: u8,
        supported: u8,
    },
}

impl Flaw {
    /// The error for finding this flaw in `place`, where the records from `record` on should be.
    pub fn at(self, record: u64, place: impl fmt::Display) -> Error {
        let problem = match self {
            Self::Foreign => "does not start as it should",
            Self::CutShort => "is cut short",
            Self::Checksum => "does not match its checksum",
            Self::Malformed => "does not decode",
            Self::TooLong => &format!(
                "says that it is longer than a frame's limit of {} bytes",
                limits::FRAME_BODY_BYTES
            ),
            Self::Format { found, supported } => {
                let (found, supported) = (found.into(), supported.into());
                return Error::Version {
                    what: "format",
                    found,
                    supported,
                };
            }
        };
        Error::damaged(record, format!("{place} {problem}"))
    }
}

pub fn wrap(kind: Kind, body: &[u8]) -> Result<Vec<u8>, Error> {
    wrap_in_format(kind, kind.format(), body)
}

pub fn wrap_in_format(kind: Kind, format: u8, body: &[u8]) -> Result<Vec<u8>, Error> {
    Error::if_past("a frame", body.len(), limits::FRAME_BODY_BYTES, "bytes")?;
    let length = (body.len() as u32).to_le_bytes();
    let mut frame = [SIGNATURE, &[kind as u8, format][..], &length, body].concat();
    let checksum = Digest::of(&[&frame]);
    frame.extend(&checksum.as_bytes()[..CHECKSUM_BYTES]);
    Ok(frame)
}

/// The length of the whole frame that `bytes` starts with, going by its prefix alone.
pub fn length(kind: Kind, bytes: &[u8]) -> Result<usize, Flaw> {
    let start = [SIGNATURE[0], SIGNATURE[1], SIGNATURE[2], kind as u8];
    if bytes
        .iter()
        .zip(start)
        .any(|(&found, expected)| found != expected)
    {
        return Err(Flaw::Foreign);
    }
    let &[.., a, b, c, d] = bytes.first_chunk::<PREFIX_BYTES>().ok_or(Flaw::CutShort)?;
    let body = u32::from_le_bytes([a, b, c, d]) as usize;
    if body > limits::FRAME_BODY_BYTES {
        return Err(Flaw::TooLong);
    }
    Ok(PREFIX_BYTES + body + CHECKSUM_BYTES)
}

/// Checks the frame that `bytes` starts with. Returns its body, and the bytes after the frame.
pub fn unwrap(kind: Kind, bytes: &[u8]) -> Result<(&[u8], &[u8]), Flaw> {
    let (frame, rest) = bytes
        .split_at_checked(length(kind, bytes)?)
        .ok_or(Flaw::CutShort)?;
    let (checked, checksum) = frame.split_at(frame.len() - CHECKSUM_BYTES);
    if Digest::of(&[checked]).as_bytes()[..CHECKSUM_BYTES] != *checksum {
        return Err(Flaw::Checksum);
    }
    match (format(frame), kind.format()) {
        (found, supported) if (1..=supported).contains(&found) => Ok((body(frame), rest)),
        (found, supported) => Err(Flaw::Format { found, supported }),
    }
}

/// The format of a frame that has been checked.
pub fn format(frame: &[u8]) -> u8 {
    frame[4]
}

/// The body of a frame that has been checked.
pub fn body(frame: &[u8]) -> &[u8] {
    &frame[PREFIX_BYTES..frame.len() - CHECKSUM_BYTES]
}

/// Unwraps a frame whose body is one value.
pub fn read_value<T: serde::de::DeserializeOwned>(kind: Kind, bytes: &[u8]) -> Result<T, Flaw> {
    super::decode(unwrap(kind, bytes)?.0).map_err(|_| Flaw::Malformed)
}
