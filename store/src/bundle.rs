//! The `.sunlog` bundle: a manifest frame, any extras, then the log's segments, and nothing after.

use std::collections::BTreeMap;
use std::io::{Read, Seek, SeekFrom, Write};
use std::sync::{Mutex, PoisonError};

use crate::archive::Source;
use crate::error::{IoContext, Result};
use crate::extras::Extras;
use crate::log::block::{Block, Run};
use crate::log::encode;
use crate::log::frame::{self, Flaw, Kind};
use crate::log::mark::{Mark, Tip};
use crate::{Archive, Error, limits};

const A_PART: &str = "the file is one part of a save folder; give the folder";
const A_WEB_PAGE: &str =
    "the file is a web page; if it is what a download of a save left, download that again";

/// How the files start that people are left with in place of a bundle, and what to tell them.
const OTHER_FILES: &[(&[u8], &str)] = &[
    (b"SUNH", A_PART),
    (b"SUNB", A_PART),
    (b"PK\x03\x04", "the file is a zip archive; unzip it first"),
    (
        b"\x1f\x8b",
        "the file is compressed with gzip; unpack it first",
    ),
    (
        b"7z\xbc\xaf",
        "the file is a 7-Zip archive; unpack it first",
    ),
    (b"Rar!", "the file is a RAR archive; unpack it first"),
    (
        b"\xfd7zXZ",
        "the file is compressed with xz; unpack it first",
    ),
    (
        b"\x28\xb5\x2f\xfd",
        "the file is compressed with zstd; unpack it first",
    ),
    (b"<!DOC", A_WEB_PAGE),
    (b"<!doc", A_WEB_PAGE),
    (b"<html", A_WEB_PAGE),
    (
        b"U1VOT",
        "the file is still in the base64 of a mail; save the attachment from the mail program",
    ),
    (
        b"\0\x05\x16\x07",
        "the file is what macOS keeps beside another; give the one whose name lacks the ._",
    ),
];

/// Writes the blocks of a whole log.
pub fn write(
    mut out: impl Write,
    (tip, extras): (&Tip, &Extras),
    blocks: impl IntoIterator<Item = Result<Block>>,
) -> Result<()> {
    let mut bundler = Bundler::begin(&mut out, tip, extras)?;
    for block in blocks {
        bundler.add(&mut out, &block?)?;
    }
    bundler.finish(&mut out)
}

/// Writes a bundle a block at a time. Commits that were never sealed become one last segment.
#[derive(Default)]
pub struct Bundler {
    unsealed: Run,
    bytes: u64,
    frames: usize,
}

impl Bundler {
    pub fn begin(out: &mut impl Write, tip: &Tip, extras: &Extras) -> Result<Self> {
        let mut bundler = Self::default();
        bundler.put(out, &frame::wrap(Kind::Manifest, &encode(tip)?)?)?;
        if *extras != Extras::default() {
            bundler.put(out, &frame::wrap(Kind::Extras, &encode(extras)?)?)?;
        }
        Ok(bundler)
    }

    pub fn add(&mut self, out: &mut impl Write, block: &Block) -> Result<()> {
        if block.is_sealed() || self.unsealed.is_full() {
            self.seal(out)?;
        }
        if block.is_sealed() {
            self.unsealed = Run::after(block.end);
            self.put(out, block.frame())
        } else {
            self.unsealed.push_block(block)
        }
    }

    pub fn finish(mut self, out: &mut impl Write) -> Result<()> {
        self.seal(out)?;
        out.flush().io_context(|| "write the bundle".to_owned())
    }

    fn seal(&mut self, out: &mut impl Write) -> Result<()> {
        if self.unsealed.is_empty() {
            return Ok(());
        }
        let segment = self.unsealed.seal()?;
        self.put(out, segment.frame())
    }

    fn put(&mut self, out: &mut impl Write, frame: &[u8]) -> Result<()> {
        self.bytes += frame.len() as u64;
        check_size(self.bytes, self.frames)?;
        self.frames += 1;
        out.write_all(frame)
            .io_context(|| "write the bundle".to_owned())
    }
}

pub fn check_size(bytes: u64, segments: usize) -> Result<()> {
    Error::if_past("a bundle", bytes, limits::BUNDLE_BYTES, "bytes")?;
    Error::if_past("a bundle", segments, limits::BUNDLE_SEGMENTS, "segments")
}

/// Reads the manifest that a bundle starts with. Returns the log's tip and the manifest's length.
pub fn read_manifest(file: &mut (impl Read + Seek)) -> Result<(Tip, u64)> {
    let first = read_frame(file, Kind::Manifest)?;
    if let Some((_, what)) = OTHER_FILES.iter().find(|it| first.starts_with(it.0)) {
        return Err(Error::NotASave(what));
    }
    let manifest = frame::read_value::<Tip>(Kind::Manifest, &first).map_err(|flaw| match flaw {
        _ if first.is_empty() => Error::NotASave("the file is empty"),
        // With only one byte of the signature wrong, it counts as a damaged bundle.
        Flaw::Foreign if first.iter().zip(b"SUNM").filter(|(a, b)| a == b).count() < 3 => {
            Error::NotASave("the file is not a .sunlog bundle")
        }
        flaw => flaw.at(0, "the bundle's manifest"),
    });
    if !matches!(manifest, Err(Error::NotASave(_))) {
        let mut measure = || {
            let bytes = file.seek(SeekFrom::End(0))?;
            file.seek(SeekFrom::Start(first.len() as u64))
                .map(|_| bytes)
        };
        check_size(measure().io_context(|| "read the bundle".to_owned())?, 0)?;
    }
    Ok((manifest?, first.len() as u64))
}

/// Reads the extras frame at `offset`, if there is one, and advances `offset` past it.
pub fn read_extras(file: &mut (impl Read + Seek), offset: &mut u64) -> Result<Extras> {
    let bytes = read_frame(file, Kind::Extras)?;
    if !bytes.starts_with(b"SUNX") {
        let back = file.seek(SeekFrom::Start(*offset));
        return back
            .map(|_| Extras::default())
            .io_context(|| "read the bundle".to_owned());
    }
    let place = format!("the frame of bookmarks and attachments at byte {offset}");
    *offset += bytes.len() as u64;
    frame::read_value(Kind::Extras, &bytes).map_err(|flaw| flaw.at(0, place))
}

/// A bundle whose every frame has been checked. Segments are read from the file on demand, and are
/// not kept in memory.
pub struct Bundle<R> {
    file: Mutex<R>,
    /// The file offset of each segment, by the number of its first record.
    offsets: BTreeMap<u64, u64>,
}

impl<R: Read + Seek + Send + 'static> Bundle<R> {
    pub fn open(mut file: R) -> Result<Archive> {
        let (tip, mut offset) = read_manifest(&mut file)?;
        let extras = read_extras(&mut file, &mut offset)?;
        let (mut offsets, mut mark) = (BTreeMap::new(), Mark::default());
        while mark.records < tip.mark.records {
            let block = read_block(&mut file, &mark, offset)?;
            offsets.insert(mark.records, offset);
            check_size(offset, offsets.len())?;
            (mark, offset) = (block.end, offset + block.frame().len() as u64);
        }
        if mark != tip.mark || tip.through < mark.tick {
            return Err(Error::damaged(
                mark.records,
                "the log does not end as the manifest says",
            ));
        }
        if !read_frame(&mut file, Kind::Block)?.is_empty() {
            let problem = format!("the bundle should end at byte {offset}, and goes on");
            return Err(Error::damaged(mark.records, problem));
        }
        let file = Mutex::new(file);
        Archive::new(Self { file, offsets }, tip, extras, false)
    }
}

impl<R: Read + Seek + Send> Source for Bundle<R> {
    fn block_after(&self, mark: &Mark) -> Result<Block> {
        let missing = || Error::damaged(mark.records, "no segment of the bundle starts here");
        let &offset = self.offsets.get(&mark.records).ok_or_else(missing)?;
        let mut file = self.file.lock().unwrap_or_else(PoisonError::into_inner);
        file.seek(SeekFrom::Start(offset))
            .io_context(|| "read the bundle".to_owned())?;
        read_block(&mut *file, mark, offset)
    }
}

fn read_block(file: &mut impl Read, start: &Mark, offset: u64) -> Result<Block> {
    let place = format!("the bundle's segment at byte {offset}");
    let block = Block::read(&read_frame(file, Kind::Block)?);
    let block = block.map_err(|flaw| match flaw {
        Flaw::CutShort => Error::damaged(
            start.records,
            format!("{place} is cut short, as when a download or a copy has not finished"),
        ),
        flaw => flaw.at(start.records, &place),
    })?;
    if block.start != *start {
        return Err(Error::damaged(
            start.records,
            format!("{place} is not the next in the chain"),
        ));
    }
    Ok(block)
}

/// Reads the next frame, or as much of it as there is. The caller validates it.
pub fn read_frame(file: &mut impl Read, kind: Kind) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let mut read = |count: usize, bytes: &mut Vec<u8>| {
        file.take(count as u64)
            .read_to_end(bytes)
            .io_context(|| "read the bundle".to_owned())
    };
    read(frame::PREFIX_BYTES, &mut bytes)?;
    if let Ok(length) = frame::length(kind, &bytes) {
        read(length - frame::PREFIX_BYTES, &mut bytes)?;
    }
    Ok(bytes)
}
