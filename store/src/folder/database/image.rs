//! sled's keys and values, read straight from its files.
//!
//! sled has no read-only mode: opening it writes, and after damage makes the loss permanent. So
//! everything but the writer reads it through this module. `tests.rs` compares it with sled itself.

use std::collections::BTreeMap;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use super::layout::{ReadDatabase, Table};
use super::messages::{self, Fields, Kind, LONGEST_HEADER_BYTES, Message, SEGMENT_BYTES};
use super::pages::{Address, PageTable};
use super::{DB_FILE, guard};
use crate::error::{IoContext, Result};
use crate::folder::{disk, files};
use crate::limits;
use crate::log::frame;
use crate::log::mark::Tip;

enum Value {
    /// Its offset and length in the file.
    InFile(u64, u64),
    /// The bytes of a value that was in a blob file, which is rare.
    InMemory(Vec<u8>),
}

enum DbFile {
    Open(Mutex<File>),
    /// It is opened for each read. Windows cannot rename a folder with a file open in it, and the writer may have to replace this one.
    At(PathBuf),
}

impl DbFile {
    fn read_at(&self, offset: u64, length: u64) -> io::Result<Vec<u8>> {
        match self {
            Self::Open(file) => messages::read_at(
                &file.lock().unwrap_or_else(PoisonError::into_inner),
                offset,
                length,
            ),
            Self::At(path) => messages::read_at(&disk::open(path)?, offset, length),
        }
    }
}

pub struct Image {
    file: DbFile,
    values: BTreeMap<Vec<u8>, Value>,
    /// What is wrong with sled's own structures, if anything. `values` still has all that was
    /// readable.
    pub flaw: Option<&'static str>,
}

impl Image {
    /// Reads a sled folder. Returns `None` if it has no readable `db`.
    pub fn open(folder: &Path) -> Result<Option<Self>> {
        let Some(file) = files::open(&folder.join(DB_FILE))? else {
            return Ok(None);
        };
        let (table, flaw) = read_side_files(folder)?;
        let image = unless_damaged(Self::read(file, table, folder), folder)?;
        Ok(image.map(|image| Self {
            flaw: flaw.or(image.flaw),
            file: if cfg!(windows) {
                DbFile::At(folder.join(DB_FILE))
            } else {
                image.file
            },
            values: image.values,
        }))
    }

    /// Reads a `db` file alone, ignoring the `snap.*` in its folder, which may be another database's.
    pub fn of_file(file: File, folder: &Path) -> Result<Option<Self>> {
        unless_damaged(Self::read(file, PageTable::default(), folder), folder)
    }

    fn read(file: File, mut table: PageTable, folder: &Path) -> io::Result<Self> {
        let mut flaw = (!table.catch_up(&file)?).then_some("it has less than when it last opened");
        // After a kill in the middle of a merge, two pages can have the same key. The later one wins.
        let mut pages: Vec<_> = table.pages.into_values().collect();
        pages.sort_by_key(|addresses| addresses.last().map(|it| it.place));
        let mut values = BTreeMap::new();
        for addresses in pages {
            let mut page = Page::default();
            for address in addresses {
                if page.apply(&file, address, folder)?.is_none() {
                    flaw = Some("one of its pages is damaged");
                    break;
                }
            }
            values.extend(page.values);
        }
        let file = DbFile::Open(Mutex::new(file));
        Ok(Self { file, values, flaw })
    }

    fn under<'a>(&'a self, prefix: &'a [u8]) -> impl Iterator<Item = (&'a Vec<u8>, &'a Value)> {
        (self.values.range(prefix.to_vec()..)).take_while(|(key, _)| key.starts_with(prefix))
    }
}

impl ReadDatabase for Image {
    fn get(&self, key: &[u8]) -> Option<Vec<u8>> {
        let chunks = self.under(key).map(|(_, value)| match value {
            Value::InFile(offset, length) => self.file.read_at(*offset, *length).ok(),
            Value::InMemory(bytes) => Some(bytes.clone()),
        });
        let chunks: Vec<_> = chunks.collect::<Option<_>>()?;
        (!chunks.is_empty()).then(|| chunks.concat())
    }

    fn keys(&self, table: Table) -> Vec<Vec<u8>> {
        let prefix = table.key(&[]);
        self.under(&prefix).map(|(key, _)| key.clone()).collect()
    }
}

#[derive(Default)]
struct Page {
    prefix: Vec<u8>,
    values: BTreeMap<Vec<u8>, Value>,
}

impl Page {
    /// Applies the message at `address` to this page. Returns `None` if the message is damaged.
    fn apply(&mut self, file: &File, address: Address, folder: &Path) -> io::Result<Option<()>> {
        let header = messages::read_at(file, address.offset, LONGEST_HEADER_BYTES as u64)?;
        let bytes = messages::read_at(file, address.offset, Message::length(&header).unwrap_or(0))?;
        let Some(message) = Message::read(&bytes, address.place) else {
            return Ok(None);
        };
        let blob = (message.is_blob.then(|| read_blob(&message, folder))).transpose()?;
        let body = blob.as_ref().map_or(Some(message.body), Option::as_deref);
        let Some(changes) = body.and_then(|body| Message::changes(message.kind, body)) else {
            return Ok(None);
        };
        if message.kind == Kind::Node {
            self.prefix = changes.prefix.to_vec();
        }
        let locate = |value: &[u8]| match message.is_blob {
            true => Value::InMemory(value.to_vec()),
            false => {
                let within = value.as_ptr().addr() - bytes.as_ptr().addr();
                Value::InFile(address.offset + within as u64, value.len() as u64)
            }
        };
        for (key, value) in changes.entries {
            let key = [&self.prefix, key].concat();
            match value {
                Some(value) => self.values.insert(key, locate(value)),
                None => self.values.remove(&key),
            };
        }
        Ok(Some(()))
    }
}

fn read_blob(message: &Message<'_>, folder: &Path) -> io::Result<Option<Vec<u8>>> {
    let number = Fields(message.body).fixed().unwrap_or(0);
    let path = folder.join("blobs").join(number.to_string());
    let bytes = files::if_present(disk::read(&path, frame::LARGEST_BYTES))?;
    Ok(bytes.and_then(|bytes| {
        let (checksum, rest) = bytes.split_first_chunk()?;
        let (_kind, body) = rest.split_first()?;
        (crc32fast::hash(rest) == u32::from_le_bytes(*checksum)).then(|| body.to_vec())
    }))
}

fn unless_damaged<T>(result: io::Result<T>, path: &Path) -> Result<Option<T>> {
    match result {
        Err(error) if guard::is_damage(&error) => Ok(None),
        other => other.map(Some).io_context(|| format!("read {path:?}")),
    }
}

/// Returns the page table in the newest `snap.*`, and what is wrong with that file or with `conf`.
/// A missing file is no flaw, since sled opens without it.
pub fn read_side_files(folder: &Path) -> Result<(PageTable, Option<&'static str>)> {
    let read = |path: PathBuf| files::read(&path, limits::STATE_BYTES);
    let is_conf_whole = read(folder.join("conf"))?.is_none_or(|bytes| {
        let checked = bytes.split_last_chunk();
        checked.is_some_and(|(text, sum)| crc32fast::hash(text) == u32::from_le_bytes(*sum))
    });
    let is_snap = |name: &String| name.starts_with("snap.") && !name.ends_with(".generating");
    let newest = files::list(folder)?.into_iter().rfind(is_snap);
    let snap = newest.map(|name| read(folder.join(name))).transpose()?;
    Ok(match snap.flatten().map(|it| PageTable::from_snap(&it)) {
        Some(None) => (PageTable::default(), Some("its page table is damaged")),
        table => (
            table.flatten().unwrap_or_default(),
            (!is_conf_whole).then_some("its settings are damaged"),
        ),
    })
}

/// Returns the latest tip stored in a `db`, from the newest sled segment that has a root in it. The
/// other segments' bodies are not read.
pub fn latest_tip(path: &Path) -> Result<Option<Tip>> {
    let Some(file) = files::open(path)? else {
        return Ok(None);
    };
    let search = || {
        for (place, header) in messages::segments(&file)?.into_iter().rev() {
            let bytes = messages::read_at(&file, header.offset, SEGMENT_BYTES)?;
            let (messages, _) = messages::messages(&bytes, place);
            let inline = messages.iter().map(|it| &it.1).filter(|it| !it.is_blob);
            let values = (inline.filter_map(|it| Message::changes(it.kind, it.body)))
                .flat_map(|changes| changes.entries)
                .filter_map(|(_, value)| value.filter(|it| it.starts_with(b"SUNR")));
            // A long root is in several chunks, and its tip is in the first.
            let tips =
                values.filter_map(|it| postcard::from_bytes(it.get(frame::PREFIX_BYTES..)?).ok());
            if let Some(tip) = tips.max_by_key(Tip::reach) {
                return Ok(Some(tip));
            }
        }
        Ok(None)
    };
    Ok(unless_damaged(search(), path)?.flatten())
}

/// Whether a file that starts with these bytes may be a `db`. A free segment's header is zeros.
pub fn may_be_db(start: &[u8]) -> bool {
    messages::read_segment_header(start).is_some() || start == [0; messages::SEGMENT_HEADER_BYTES]
}
