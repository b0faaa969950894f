//! Commits: the order of writes and fsyncs that makes steps durable before they are acknowledged.

use std::fs::File;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::SystemTime;

use sunstone_engine::Tick;

use super::database::{self, Database, Phase, ReadDatabase};
use super::erased::{AnyGame, AnyState};
use super::head::{self, HeadFile};
use super::journal::{self, Tail};
use super::{log_files, snapshots};
use crate::Error;
use crate::error::{IoContext, Result};
use crate::log::block::{Block, Run};
use crate::log::mark::{Mark, Tip};
use crate::log::record::EncodedStep;
use crate::snapshot::Contents;

/// A state whose changes take more than this is written to sled only on sealing and closing.
const SMALL_STATE_BYTES: usize = 128 << 10;

/// The log data that stays available after a failure closes the save. If its folder has been
/// removed or replaced, this may be the only copy of the acknowledged steps.
pub struct RetainedLog {
    /// sled's open `db` file. Unix only, since Windows cannot rename a folder with a file open in it.
    database: Option<(Arc<File>, PathBuf)>,
    unsealed: Run,
}

impl RetainedLog {
    pub fn blocks(&self) -> Result<Vec<Block>> {
        let mut blocks = Vec::new();
        if let Some((file, folder)) = &self.database {
            let file = file.try_clone().io_context(|| format!("read {folder:?}"))?;
            blocks = log_files::blocks_in_db(file, folder)?;
        }
        if !self.unsealed.is_empty() {
            blocks.push(self.unsealed.clone().cut()?);
        }
        Ok(blocks)
    }
}

/// A healthy save, open to write. After any error it must be dropped, and the save opened again.
pub struct Committer {
    pub game: AnyGame,
    pub save: PathBuf,
    pub tail: Tail,
    pub database: Database,
    pub head: HeadFile,
    /// Every step since the last segment.
    pub unsealed: Run,
    /// Folded from the encoded steps and not taken from the game, so that what is acknowledged is
    /// known to load, and the stored masks and flags match the log.
    pub state: AnyState,
    pub tip: Tip,
    /// The commits that are in the head and not yet in sled.
    pub carried: Vec<Block>,
    /// `None` until the first commit, and after closing.
    pub stored: Option<Stored>,
}

/// The state that this session last wrote to sled, so that the next write has only what differs.
pub struct Stored {
    state: (AnyState, Contents),
    at: Tip,
    /// How much of it had to be written.
    bytes: usize,
}

impl Committer {
    /// Makes `steps` durable, and records that play has reached the tick `through`. Skips steps
    /// that a commit which failed half way has already put in the log.
    pub fn commit(&mut self, steps: &[EncodedStep], through: Tick) -> Result<()> {
        self.append(steps, through)?;
        // A write can succeed though another program has replaced the file, so check for that.
        self.check_in_place()
    }

    fn append(&mut self, steps: &[EncodedStep], through: Tick) -> Result<()> {
        let done = steps.partition_point(|step| step.end.records <= self.tip.mark.records);
        let mut pending = Run::after(self.tip.mark);
        for step in &steps[done..] {
            if self.unsealed.is_full() {
                let through = self.tip.through.clamp(pending.end.tick, step.end.tick);
                self.write(&mut pending, through)?;
                self.seal()?;
            }
            if step.start != pending.end {
                return Err(Error::unstorable("a step does not follow the save's last"));
            }
            self.state.fold_step(step).map_err(Error::unstorable)?;
            pending.push(step);
            self.unsealed.push(step);
        }
        self.write(&mut pending, through)
    }

    /// The tail is synced before the head is written, so the head never counts a record that the
    /// journal lacks. The second copy is in the head itself for as long as it fits, and then in sled.
    fn write(&mut self, pending: &mut Run, through: Tick) -> Result<()> {
        if pending.is_empty() && through == self.tip.through {
            return Ok(());
        }
        let now = SystemTime::UNIX_EPOCH
            .elapsed()
            .ok()
            .map(|elapsed| elapsed.as_secs());
        let tip = Tip {
            mark: pending.end,
            through,
            saved_at: now,
        };
        if !pending.is_empty() {
            let block = pending.cut()?;
            self.tail.append(&block)?;
            self.carried.push(block);
        }
        match &self.stored {
            Some(_) if head::can_carry(&self.carried) => {}
            Some(stored) if stored.bytes > SMALL_STATE_BYTES => {
                self.database
                    .append_blocks(&std::mem::take(&mut self.carried))?;
                self.database.sync()?;
            }
            // The first commit always comes here, so sled is marked before the head carries anything.
            _ => self.store(tip, Phase::Playing)?,
        }
        self.head.write(&tip, &self.carried)?;
        self.tip = tip;
        Ok(())
    }

    /// Gives sled the carried commits and the state, which is that at `at`.
    fn store(&mut self, at: Tip, phase: Phase) -> Result<()> {
        let (blocks, earlier) = (
            std::mem::take(&mut self.carried),
            self.stored.take().map(|it| it.state),
        );
        let snapshot = self.state.snapshot(at, earlier.as_ref())?;
        match &earlier {
            Some((_, contents)) => self.database.append(&blocks, &snapshot, contents, phase)?,
            None => self.database.commit(&blocks, &snapshot, phase)?,
        }
        self.database.sync()?;
        self.stored = (phase == Phase::Playing).then(|| Stored {
            bytes: snapshot.parts.0.values().map(Vec::len).sum(),
            state: (self.state.clone_box(), snapshot.root.contents),
            at,
        });
        Ok(())
    }

    /// Leaves all of the log and the last state in sled, as in a save that is closed.
    pub fn settle(&mut self) -> Result<()> {
        if self.stored.is_some() {
            self.store(self.tip, Phase::Closed)?;
            self.head.write(&self.tip, &[])?;
        }
        self.check_in_place()
    }

    /// Fails if another program has replaced or removed the files that are being written.
    pub fn check_in_place(&self) -> Result<()> {
        let look = || {
            if self.tail.is_in_place()?
                && self.head.is_in_place()?
                && self.database.is_in_place()?
            {
                return Ok(());
            }
            Err(std::io::Error::other(
                "another program has replaced its files",
            ))
        };
        look().io_context(|| format!("write {:?}", self.save))
    }

    /// Closes the save, and keeps what is needed to restore the log if its folder is lost.
    pub fn into_remains(self) -> RetainedLog {
        let file = (self.database.file, self.save.join(database::FOLDER));
        RetainedLog {
            database: cfg!(unix).then_some(file),
            unsealed: self.unsealed,
        }
    }

    /// Returns whether this log goes through `mark`, or `None` if the block there cannot be read.
    pub fn passes(&self, mark: &Mark) -> Option<bool> {
        if mark.records >= self.tip.mark.records {
            return Some(*mark == self.tip.mark);
        }
        let around = if mark.records >= self.unsealed.start.records {
            self.unsealed.clone().cut().ok()?
        } else {
            let starts = self.database.block_starts().into_iter();
            let first = starts.rev().find(|&first| first <= mark.records)?;
            self.database
                .block(first)
                .filter(|it| it.end.records >= mark.records)?
        };
        around.passes(mark).ok()
    }

    /// Seals the unsealed steps into a segment. The snapshot is written first, so that a segment
    /// without one is always damage. The tail is emptied last, when both copies have the segment.
    fn seal(&mut self) -> Result<()> {
        if self.stored.as_ref().is_some_and(|it| it.at != self.tip) {
            self.store(self.tip, Phase::Playing)?;
        }
        let segment = self.unsealed.clone().seal()?;
        snapshots::write(&self.save, &segment.end, &*self.state)?;
        journal::draft_segment(&self.save, &segment)?.replace()?;
        self.database.seal(&segment)?;
        self.database.sync()?;
        self.unsealed = Run::after(segment.end);
        self.tail.clear()
    }
}
