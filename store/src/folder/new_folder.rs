//! Writes all the files of a new save in one pass over a log. Folding, compressing snapshots and waiting for the disk each
//! have a thread. The folder has a temporary name until all is synced, so no file needs a draft.

use std::io::Write;
use std::path::Path;
use std::sync::mpsc::{self, SyncSender};
use std::thread;

use super::database::{self, Database, Phase};
use super::disk::Output;
use super::erased::{AnyGame, AnyState};
use super::lock::Lock;
use super::{bookmarks, files, head, journal, recover, snapshots};
use crate::error::{IoContext, Result};
use crate::log::block::Block;
use crate::log::mark::Mark;
use crate::log::read_ahead;
use crate::{Archive, Recording, archive};

/// How many segments may wait for the next thread.
const WAITING: usize = 8;
/// sled waits for the disk twice for each batch.
const SEGMENTS_A_BATCH: usize = 8;

pub fn write(game: AnyGame, save: &Path, log: &Archive) -> Result<()> {
    let genesis = recover::with_start(game, log.source.block_after(&Mark::default())?)?;
    let mut state = game.first_state(&genesis.genesis()?)?;
    files::make_folder(save)?;
    let _lock = Lock::to_write(save)?;
    let folders = [journal::FOLDER, snapshots::FOLDER].map(|name| save.join(name));
    folders.iter().try_for_each(|it| files::make_folder(it))?;

    let (database, commit) = thread::scope(|scope| {
        let (folded, to_compress) = mpsc::sync_channel::<(Block, AnyState)>(WAITING);
        let (compressed, to_write) = mpsc::sync_channel(WAITING);
        let compress = move || {
            let with_snapshot = |(segment, state): (Block, AnyState)| {
                Ok((snapshots::frame(&segment.end, &*state)?, segment))
            };
            to_compress
                .iter()
                .try_for_each(|it| compressed.send(with_snapshot(it)).ok())
        };
        let write = || write_segments(save, &genesis, to_write.into_iter());
        let starting = || "start a thread".to_owned();
        let compressor = thread::Builder::new()
            .spawn_scoped(scope, compress)
            .io_context(starting)?;
        let writer = thread::Builder::new()
            .spawn_scoped(scope, write)
            .io_context(starting)?;
        let commit = fold(log, &mut state, folded);
        match (compressor.join(), writer.join()) {
            (Err(panic), _) | (_, Err(panic)) => std::panic::resume_unwind(panic),
            (_, Ok(database)) => Ok::<_, crate::Error>((database?, commit?)),
        }
    })?;

    write_file(
        &save.join(journal::TAIL_FILE),
        commit.as_ref().map_or(&[], Block::frame),
    )?;
    folders.iter().try_for_each(|it| files::sync_folder(it))?;
    database.commit(
        commit.as_slice(),
        &state.snapshot(log.tip, None)?,
        Phase::Closed,
    )?;
    database.sync()?;
    drop(database);
    // sled writes its page table as it opens. Without that, all of its file is read to open the save.
    Database::open_new(&save.join(database::FOLDER))?.sync_layout()?;
    bookmarks::add(save, log.annotations())?;
    head::create(save, &log.tip)
}

/// Sends each standard segment with the state at its end, and returns the steps after the last as a commit. It stops early
/// if the writer has failed, which then has the error.
fn fold(
    log: &Archive,
    state: &mut AnyState,
    folded: SyncSender<(Block, AnyState)>,
) -> Result<Option<Block>> {
    let mut recording = Recording::after(log.start);
    for read in read_ahead::unpack(archive::blocks(&*log.source, log.start, log.end())) {
        let (block, unpacked) = read?;
        recording.copy_unpacked(&block, &unpacked, |_| true)?;
        let mut as_read = Some(unpacked);
        for segment in recording.take_segments()? {
            state.fold_block(
                as_read
                    .take_if(|_| segment == block)
                    .map_or_else(|| segment.unpack(), Ok)?,
            )?;
            if folded.send((segment, state.clone_box())).is_err() {
                return Ok(None);
            }
        }
    }
    let commit = recording.take_commit()?;
    commit
        .iter()
        .try_for_each(|it| state.fold_block(it.unpack()?))?;
    Ok(commit)
}

fn write_segments(
    save: &Path,
    genesis: &Block,
    segments: impl Iterator<Item = Result<(Vec<u8>, Block)>>,
) -> Result<Database> {
    let database = Database::open_new(&save.join(database::FOLDER))?;
    let write_segment = |it: &Block| {
        write_file(
            &save.join(journal::segment_file(it.start.records)),
            it.frame(),
        )
    };
    write_segment(genesis)?;
    let mut batch = vec![genesis.clone()];
    for next in segments {
        let (snapshot, segment) = next?;
        write_file(&save.join(snapshots::file(segment.end.records)), &snapshot)?;
        write_segment(&segment)?;
        batch.push(segment);
        if batch.len() == SEGMENTS_A_BATCH {
            database.append_blocks(&std::mem::take(&mut batch))?;
        }
    }
    database.append_blocks(&batch).map(|()| database)
}

fn write_file(path: &Path, bytes: &[u8]) -> Result<()> {
    let written =
        Output::create(path).and_then(|mut file| file.write_all(bytes).and_then(|()| file.sync()));
    written.io_context(|| format!("write {path:?}"))
}
