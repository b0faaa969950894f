//! Every block that a save holds anywhere, listed without trusting any of them.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use sunstone_engine::Digest;

use super::scan;
use crate::error::Result;
use crate::folder::database::image::Image;
use crate::folder::database::{self, ReadDatabase};
use crate::folder::{backups, files, journal};
use crate::log::block::Block;
use crate::log::mark::Mark;

/// Where a block was found, in order of preference.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Holder {
    /// In its place in the journal, or in the bundle.
    Log,
    /// In sled, or carried for it by the head.
    Sled,
    /// Anywhere else: in a backup, set aside, or past damage in a file.
    Spare,
}

pub enum Location {
    File(PathBuf, u64),
    /// The tail changes while a game is played, so it is read only once.
    Memory(Box<Block>),
    Sled(Arc<Image>),
}

pub struct Piece {
    pub holder: Holder,
    /// Its file, by its path within the save.
    pub file: String,
    pub start: Mark,
    pub end: Mark,
    pub is_sealed: bool,
    /// The hash of its frame, to recognise the same bytes when they are read again.
    pub hash: Digest,
    location: Location,
}

impl Piece {
    pub fn new(holder: Holder, file: &str, block: &Block, location: Location) -> Self {
        Self {
            holder,
            file: file.to_owned(),
            start: block.start,
            end: block.end,
            is_sealed: block.is_sealed(),
            hash: Digest::of(&[block.frame()]),
            location,
        }
    }

    pub fn block(&self) -> Option<Block> {
        let block = match &self.location {
            Location::File(path, offset) => scan::block_at(path, *offset),
            Location::Memory(block) => Some(Block::clone(block)),
            Location::Sled(database) => database.block(self.start.records),
        };
        block.filter(|block| Digest::of(&[block.frame()]) == self.hash)
    }
}

pub fn in_file(holder: Holder, path: &Path, file: &str, pieces: &mut Vec<Piece>) -> Result<()> {
    scan::scan(path, |offset, block| {
        let location = Location::File(path.to_owned(), offset);
        pieces.push(Piece::new(holder, file, block, location));
    })
}

/// Adds sled's blocks to `pieces`. A key that cannot be listed may still be readable, so the starts
/// of the other pieces are tried too.
pub fn in_sled(database: &Arc<Image>, pieces: &mut Vec<Piece>) {
    let mut starts = database.block_starts();
    starts.extend(pieces.iter().map(|piece| piece.start.records).chain([0]));
    while let Some(start) = starts.pop_first() {
        if let Some(block) = database.block(start).filter(|it| it.start.records == start) {
            let location = Location::Sled(database.clone());
            pieces.push(Piece::new(Holder::Sled, database::FOLDER, &block, location));
            starts.insert(block.end.records);
        }
    }
}

/// Scans every file in the save's own folders for blocks, except the files in `shunned`. That
/// includes sled's files, where a small block is contiguous. It is a last resort, so unreadable
/// files are skipped.
pub fn spares(save: &Path, shunned: &[String]) -> Vec<Piece> {
    let folders = [
        journal::FOLDER,
        backups::FOLDER,
        database::FOLDER,
        files::DAMAGED,
    ];
    let mut left: Vec<_> = folders.into_iter().rev().map(str::to_owned).collect();
    let mut pieces = Vec::new();
    while let Some(file) = left.pop() {
        let path = save.join(&file);
        if shunned.contains(&file) {
            continue;
        }
        if !path.is_dir() {
            _ = in_file(Holder::Spare, &path, &file, &mut pieces);
        } else if !path.is_symlink() {
            let names = files::list(&path).unwrap_or_default();
            left.extend(names.iter().map(|name| format!("{file}/{name}")));
        }
    }
    pieces
}
