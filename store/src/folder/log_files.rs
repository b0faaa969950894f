//! Finds the files in a save, besides its own journal, head and sled, that hold part of a log:
//! backups, and whatever a sync tool or a person has left there. They are recognised by their first
//! bytes.

use std::fs::File;
use std::io::{self, BufReader, Read};
use std::path::{Path, PathBuf};

use super::database::image::{self, Image};
use super::database::{self, ReadDatabase};
use super::{backups, disk, files, head, journal, lock, snapshots};
use crate::bundle::read_frame;
use crate::error::{IoContext, Result};
use crate::extras::Extras;
use crate::limits;
use crate::log::block::Block;
use crate::log::frame::{self, Flaw, Kind};
use crate::log::genesis::Genesis;
use crate::log::mark::Tip;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Content {
    Head,
    /// A segment or a tail.
    Blocks,
    Bundle,
    /// sled's `db`.
    Database,
}

#[derive(Debug, Clone)]
pub struct LogFile {
    pub path: PathBuf,
    /// Its path within the save, for messages.
    pub name: String,
    pub content: Content,
}

#[derive(Default)]
pub struct Listing {
    pub files: Vec<LogFile>,
    /// The files and folders that could not be read, each with the reason.
    pub unread: Vec<(String, String)>,
}

/// Whether a path is one of the store's own working or temporary files, which the search skips.
fn is_own(name: &str) -> bool {
    match name.split_once('/') {
        _ if name.ends_with(".unfinished") => true,
        None => [lock::FILE, head::FILE, snapshots::FOLDER, files::DAMAGED].contains(&name),
        Some((journal::FOLDER, file)) => file == "tail" || journal::segment_number(file).is_some(),
        Some((database::FOLDER, file)) => {
            [database::DB_FILE, "conf", "blobs"].contains(&file) || file.starts_with("snap.")
        }
        Some(_) => false,
    }
}

/// Searches one folder of a save, or with "" all of it, at any depth. Links to folders are not followed.
pub fn list(save: &Path, within: &str) -> Result<Listing> {
    let (mut listing, mut looked_at) = (Listing::default(), 0);
    let mut left = vec![(save.join(within), within.to_owned())];
    while let Some((folder, prefix)) = left.pop() {
        let entries = match files::if_present(disk::list(&folder)) {
            Err(error) if disk::is_unreadable(&error) => {
                listing.unread.push((prefix, error.to_string()));
                continue;
            }
            other => other.io_context(|| format!("list {folder:?}"))?,
        };
        for entry in entries.into_iter().flatten() {
            let name = format!("{prefix}/{}", entry.to_string_lossy());
            let (name, path) = (name.trim_start_matches('/').to_owned(), folder.join(entry));
            if is_own(&name) {
                continue;
            }
            looked_at += 1;
            if looked_at > limits::OTHER_FILES {
                let problem = format!("only {} other files are looked at", limits::OTHER_FILES);
                listing.unread.push((name, problem));
                return Ok(listing);
            }
            if path.is_dir() && (!path.is_symlink() || name == backups::FOLDER) {
                left.push((path, name));
            } else if path.is_file() {
                match files::if_present(content_of(&path)) {
                    Err(error) if disk::is_unreadable(&error) => {
                        listing.unread.push((name, error.to_string()));
                    }
                    other => {
                        let content = other.io_context(|| format!("read {path:?}"))?.flatten();
                        (listing.files).extend(content.map(|content| LogFile {
                            path,
                            name,
                            content,
                        }));
                    }
                }
            }
        }
    }
    Ok(listing)
}

fn content_of(path: &Path) -> io::Result<Option<Content>> {
    let mut start = Vec::new();
    disk::open(path)?.take(20).read_to_end(&mut start)?;
    Ok(match start.first_chunk() {
        Some(b"SUNH") => Some(Content::Head),
        Some(b"SUNB") => Some(Content::Blocks),
        Some(b"SUNM") => Some(Content::Bundle),
        _ => image::may_be_db(&start).then_some(Content::Database),
    })
}

impl LogFile {
    /// One of the save's own files.
    pub fn own(save: &Path, name: &str, content: Content) -> Self {
        Self {
            path: save.join(name),
            name: name.to_owned(),
            content,
        }
    }

    pub fn is_own(&self) -> bool {
        is_own(&self.name)
    }

    /// Returns `None` if the file is missing or permanently unreadable.
    fn open(&self) -> Result<Option<BufReader<File>>> {
        Ok(files::open(&self.path)?.map(BufReader::new))
    }

    /// Returns the tip of the log according to this file. Only a little of a database or bundle is
    /// read.
    pub fn tip(&self) -> Result<Option<Tip>> {
        match self.content {
            Content::Head => Ok(head::read_file(&self.path)?.tip),
            Content::Database => image::latest_tip(&self.path),
            Content::Blocks => Ok(self.read()?.0.last().map(|block| Tip::after(block.end))),
            Content::Bundle => {
                let Some(mut file) = self.open()? else {
                    return Ok(None);
                };
                match frame::read_value(Kind::Manifest, &read_frame(&mut file, Kind::Manifest)?) {
                    Err(flaw @ Flaw::Format { .. }) => Err(flaw.at(0, &self.name)),
                    other => Ok(other.ok()),
                }
            }
        }
    }

    /// Returns the file's blocks up to the first damaged one, and a bundle's extras.
    pub fn read(&self) -> Result<(Vec<Block>, Extras)> {
        let (mut blocks, mut extras) = (Vec::new(), Extras::default());
        let Some(mut file) = self.open()? else {
            return Ok((blocks, extras));
        };
        match self.content {
            Content::Head => return Ok((head::read_file(&self.path)?.carried, extras)),
            Content::Database => {
                let blocks = blocks_in_db(file.into_inner(), files::parent(&self.path))?;
                return Ok((blocks, extras));
            }
            Content::Bundle => {
                let mut offset = read_frame(&mut file, Kind::Manifest)?.len() as u64;
                match crate::bundle::read_extras(&mut file, &mut offset) {
                    Err(error) if error.is_damage() => {}
                    other => extras = other?,
                }
            }
            Content::Blocks => {}
        }
        let mut file = file.take(limits::BUNDLE_BYTES);
        while let Ok(block) = Block::read(&read_frame(&mut file, Kind::Block)?) {
            blocks.push(block);
        }
        Ok((blocks, extras))
    }
}

/// Returns every block in a `db` file from `folder`. The genesis block includes the start state.
pub fn blocks_in_db(file: File, folder: &Path) -> Result<Vec<Block>> {
    let Some(image) = Image::of_file(file, folder)? else {
        return Ok(Vec::new());
    };
    let starts = image.block_starts().into_iter();
    let blocks = starts.filter_map(|first| image.block(first));
    (blocks.map(|block| match block.start.records {
        0 => match (block.genesis(), image.start(&block.end)) {
            (Ok(genesis), start @ Some(_)) if genesis.lacks_start() => {
                Block::of_genesis(&Genesis { start, ..genesis })
            }
            _ => Ok(block),
        },
        _ => Ok(block),
    }))
    .collect()
}
