//! The messages in sled 0.34's `db` file, read without sled.
//!
//! The file is a log in segments of 512 KiB, which are reused in any order. A segment's header has
//! its place in the log (sled's LSN), and its messages each replace, change or free one page of the
//! tree.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};

pub const SEGMENT_BYTES: u64 = 512 << 10;
pub const SEGMENT_HEADER_BYTES: usize = 20;
/// No message starts nearer than this to the end of its segment.
pub const LONGEST_HEADER_BYTES: usize = 32;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Cancelled,
    /// The rest of the segment is unused.
    Cap,
    /// Starts a batch. Its body is the place in the log where the batch ends.
    Batch,
    Free,
    /// One of sled's own pages.
    Internal,
    Node,
    /// One change to a node.
    Link,
}

pub struct Message<'a> {
    pub kind: Kind,
    /// Whether the body only names a file in `blobs/` that has the real one.
    pub is_blob: bool,
    pub page: u64,
    pub header_bytes: usize,
    pub body: &'a [u8],
}

/// Reads sled's integers and strings off the front of some bytes.
pub struct Fields<'a>(pub &'a [u8]);

impl<'a> Fields<'a> {
    pub fn byte(&mut self) -> Option<u8> {
        self.0.split_off_first().copied()
    }

    pub fn fixed(&mut self) -> Option<u64> {
        Some(u64::from_le_bytes(self.0.split_off(..8)?.try_into().ok()?))
    }

    pub fn number(&mut self) -> Option<u64> {
        let mut next = || self.byte().map(u64::from);
        match next()? {
            small @ ..=240 => Some(small),
            high @ 241..=248 => Some(240 + 256 * (high - 241) + next()?),
            249 => Some(2288 + 256 * next()? + next()?),
            tag => (0..tag - 247).try_fold(0, |sum, index| Some(sum | next()? << (8 * index))),
        }
    }

    pub fn bytes(&mut self) -> Option<&'a [u8]> {
        let length = usize::try_from(self.number()?).ok()?;
        self.0.split_off(..length)
    }
}

impl<'a> Message<'a> {
    /// Returns the length of the message that `bytes` starts with, according to its header.
    pub fn length(bytes: &[u8]) -> Option<u64> {
        let mut fields = Fields(bytes.get(5..)?);
        let (body_bytes, ..) = (fields.number()?, fields.number()?, fields.number()?);
        body_bytes.checked_add((bytes.len() - fields.0.len()) as u64)
    }

    /// Parses the message that `bytes` starts with, if its checksum is right and it belongs at this
    /// place in the log.
    pub fn read(bytes: &'a [u8], place: u64) -> Option<Self> {
        let (checksum, rest) = bytes.split_first_chunk()?;
        let mut fields = Fields(rest);
        let (kind, length) = (fields.byte()?, fields.number()?);
        let (segment, page) = (fields.number()?, fields.number()?);
        let header = &rest[..rest.len() - fields.0.len()];
        let body = fields.0.get(..usize::try_from(length).ok()?)?;
        let mut hasher = crc32fast::Hasher::new_with_initial(crc32fast::hash(body));
        hasher.update(header);
        let is_whole = !hasher.finalize() == u32::from_le_bytes(*checksum);
        (is_whole && segment == place / SEGMENT_BYTES).then_some(Self {
            kind: match kind {
                1 => Kind::Cancelled,
                2 => Kind::Cap,
                3 => Kind::Batch,
                4 => Kind::Free,
                5..=7 => Kind::Internal,
                8 | 9 => Kind::Node,
                10 | 11 => Kind::Link,
                _ => return None,
            },
            is_blob: matches!(kind, 7 | 9 | 11),
            page,
            header_bytes: checksum.len() + header.len(),
            body,
        })
    }

    /// Returns the keys that a message sets or, with no value, removes. The keys omit a common
    /// prefix, which a node stores for itself and for its links.
    pub fn changes(kind: Kind, body: &'a [u8]) -> Option<Changes<'a>> {
        let (mut fields, mut changes) = (Fields(body), Changes::default());
        match kind {
            Kind::Link => match fields.byte()? {
                0 => (changes.entries).push((fields.bytes()?, Some(fields.bytes()?))),
                1 => changes.entries.push((fields.bytes()?, None)),
                _ => {}
            },
            Kind::Node => {
                let _neighbours = (fields.number()?, fields.number()?, fields.byte()?);
                let (prefix_bytes, lowest) = (fields.byte()?, fields.bytes()?);
                changes.prefix = lowest.get(..prefix_bytes.into())?;
                let (_highest, is_leaf) = (fields.bytes()?, fields.byte()? == 0);
                let count = if is_leaf { fields.number()? } else { 0 };
                let keys: Vec<_> = (0..count).map(|_| fields.bytes()).collect::<Option<_>>()?;
                for key in keys {
                    changes.entries.push((key, Some(fields.bytes()?)));
                }
            }
            _ => {}
        }
        Some(changes)
    }
}

#[derive(Default)]
pub struct Changes<'a> {
    pub prefix: &'a [u8],
    pub entries: Vec<(&'a [u8], Option<&'a [u8]>)>,
}

pub struct SegmentHeader {
    /// The segment's offset in the file.
    pub offset: u64,
    /// How far the log was known to be on the disk when this segment was begun.
    pub stable_through: i64,
}

/// Returns a segment's place in the log and its `stable_through`, or `None` if the header is bad.
pub fn read_segment_header(bytes: &[u8]) -> Option<(u64, i64)> {
    let (checksum, rest) = bytes.get(..SEGMENT_HEADER_BYTES)?.split_first_chunk()?;
    let mut fields = Fields(rest);
    let (place, stable) = (fields.fixed()?, fields.fixed()?);
    let place = u64::try_from(place as i64 ^ i64::MAX).ok()?;
    let is_whole = !crc32fast::hash(rest) == u32::from_le_bytes(*checksum);
    (is_whole && place.is_multiple_of(SEGMENT_BYTES)).then_some((place, stable as i64 ^ i64::MAX))
}

/// The segments of a file, by their places in the log.
pub fn segments(file: &File) -> io::Result<BTreeMap<u64, SegmentHeader>> {
    let mut found = BTreeMap::new();
    for offset in (0..file.metadata()?.len()).step_by(SEGMENT_BYTES as usize) {
        let bytes = read_at(file, offset, SEGMENT_HEADER_BYTES as u64)?;
        if let Some((place, stable_through)) = read_segment_header(&bytes) {
            let header = SegmentHeader {
                offset,
                stable_through,
            };
            found.insert(place, header);
        }
    }
    Ok(found)
}

/// Returns a segment's messages with their offsets in it, and whether all up to its end were valid.
pub fn messages(segment: &[u8], place: u64) -> (Vec<(usize, Message<'_>)>, bool) {
    let (mut found, mut offset) = (Vec::new(), SEGMENT_HEADER_BYTES);
    while offset + LONGEST_HEADER_BYTES <= SEGMENT_BYTES as usize {
        match (segment.get(offset..)).and_then(|rest| Message::read(rest, place)) {
            None => return (found, false),
            Some(message) if message.kind == Kind::Cap => break,
            Some(message) => {
                let length = message.header_bytes + message.body.len();
                found.push((offset, message));
                offset += length;
            }
        }
    }
    (found, true)
}

/// Reads `length` bytes at `offset`, up to one segment's worth. Returns fewer at the end of the file.
pub fn read_at(mut file: &File, offset: u64, length: u64) -> io::Result<Vec<u8>> {
    let length = length.min(SEGMENT_BYTES);
    let mut bytes = Vec::with_capacity(length as usize);
    file.seek(SeekFrom::Start(offset))?;
    file.take(length).read_to_end(&mut bytes)?;
    Ok(bytes)
}
