//! Which messages make up each page of sled's tree, worked out as sled does when it opens.

use std::collections::BTreeMap;
use std::fs::File;
use std::io;

use super::messages::{self, Fields, Kind, SEGMENT_BYTES, SEGMENT_HEADER_BYTES};

/// Where a message is.
#[derive(Clone, Copy)]
pub struct Address {
    /// Its position in sled's log (the LSN).
    pub place: u64,
    /// Its offset in the file.
    pub offset: u64,
}

#[derive(Default)]
pub struct PageTable {
    /// Each page's node, and then its links.
    pub pages: BTreeMap<u64, Vec<Address>>,
    /// The place in sled's log up to which this table includes every message.
    through: u64,
}

impl PageTable {
    /// Reads a `snap.*` file, which is the table as it was when sled last opened.
    pub fn from_snap(bytes: &[u8]) -> Option<Self> {
        let (rest, checksum) = bytes.split_last_chunk()?;
        let (table, _length) = rest.split_last_chunk::<8>()?;
        (crc32fast::hash(table) == u32::from_le_bytes(*checksum)).then_some(())?;
        let mut fields = Fields(table);
        let (through, _active_segment) = (fields.fixed()?.saturating_sub(1), fields.number()?);
        let address = |fields: &mut Fields<'_>| {
            let (place, is_blob, offset) = (fields.fixed()?, fields.byte()? == 1, fields.number()?);
            if is_blob {
                fields.fixed()?;
            }
            Some(Address { place, offset })
        };
        let (mut pages, mut page) = (BTreeMap::new(), 0);
        while let Some(count) = fields.byte() {
            if count == 0 {
                let _freed_at = address(&mut fields)?;
            } else {
                let sized = |_| Some((address(&mut fields)?, fields.number()?).0);
                pages.insert(page, (0..count).map(sized).collect::<Option<_>>()?);
            }
            page += 1;
        }
        Some(Self { pages, through })
    }

    /// Applies the messages that were written after the table. Returns whether the log reaches at
    /// least as far as the table did.
    ///
    /// Past the place that is known to be stable, the first gap ends the log, and with it any batch
    /// that is not complete. Before that place, a gap is a segment that has been reused.
    pub fn catch_up(&mut self, file: &File) -> io::Result<bool> {
        let segment_of = |place: u64| place - place % SEGMENT_BYTES;
        let segments = messages::segments(file)?.split_off(&segment_of(self.through));
        let stable = segments.values().map(|it| it.stable_through.max(0) as u64);
        let mut unstable = segment_of(stable.fold(self.through, u64::max));
        let (mut batch, mut batch_end, mut reached) = (Vec::new(), 0, segment_of(self.through));
        for (start, header) in segments {
            if start > unstable {
                break;
            }
            let bytes = messages::read_at(file, header.offset, SEGMENT_BYTES)?;
            let (messages, is_complete) = messages::messages(&bytes, start);
            reached = start + SEGMENT_HEADER_BYTES as u64;
            for (within, message) in messages {
                let (place, offset) = (start + within as u64, header.offset + within as u64);
                reached = place + (message.header_bytes + message.body.len()) as u64;
                if message.kind == Kind::Batch {
                    batch_end = batch_end.max(Fields(message.body).fixed().unwrap_or(u64::MAX));
                } else if place >= self.through {
                    batch.push((message.kind, message.page, Address { place, offset }));
                }
                if reached > batch_end {
                    self.apply(&mut batch);
                }
            }
            if start == unstable && !is_complete {
                break;
            }
            reached = start + SEGMENT_BYTES;
            unstable = unstable.max(reached);
            if reached > batch_end {
                self.apply(&mut batch);
            }
        }
        Ok(reached >= self.through)
    }

    fn apply(&mut self, batch: &mut Vec<(Kind, u64, Address)>) {
        for (kind, page, address) in batch.drain(..) {
            match (kind, self.pages.get_mut(&page)) {
                (Kind::Node | Kind::Internal, _) => _ = self.pages.insert(page, vec![address]),
                (Kind::Link, Some(addresses)) => addresses.push(address),
                (Kind::Free, _) => _ = self.pages.remove(&page),
                _ => {}
            }
        }
    }
}
