//! Commits: the order of writes and syncs that makes an acknowledgement true.

use std::path::PathBuf;
use std::time::SystemTime;

use sunstone_core::{Game, State, Tick};

use super::database::Database;
use super::head::HeadFile;
use super::journal::{self, Tail};
use crate::Error;
use crate::error::Result;
use crate::log::block::Run;
use crate::log::mark::Tip;
use crate::log::record::EncodedStep;
use crate::snapshot::Snapshot;

/// A whole save, open to write. After any error it must be dropped, and the save opened again.
pub struct Committer<G: Game> {
    pub save: PathBuf,
    pub tail: Tail,
    pub database: Database,
    pub head: HeadFile,
    /// Every step since the last segment.
    pub unsealed: Run,
    /// Folded from the encoded steps and not taken from the game, so that what is acknowledged is
    /// known to load, and the stored masks and flags are the log's.
    pub state: State<G>,
    pub tip: Tip,
}

impl<G: Game> Committer<G> {
    /// Makes `steps` durable, with time having run through `through`. Those that are in the log
    /// already, from a commit that failed half way, are passed over.
    pub fn commit(&mut self, steps: &[EncodedStep], through: Tick) -> Result<()> {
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
            self.state
                .fold(&step.decode().map_err(Error::unstorable)?)
                .map_err(Error::unstorable)?;
            pending.push(step);
            self.unsealed.push(step);
        }
        self.write(&mut pending, through)
    }

    /// Both copies are synced before the head is written, so the head never counts a record that
    /// only one of them has.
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
        let block = (!pending.is_empty()).then(|| pending.cut()).transpose()?;
        if let Some(block) = &block {
            self.tail.append(block)?;
        }
        self.database
            .commit(block.as_slice(), &Snapshot::of(&self.state, tip)?)?;
        self.database.sync()?;
        self.head.write(&tip)?;
        self.tip = tip;
        Ok(())
    }

    /// The tail is emptied last, when both copies have its records as a segment.
    fn seal(&mut self) -> Result<()> {
        let segment = self.unsealed.seal()?;
        journal::draft_segment(&self.save, &segment)?.replace()?;
        self.database.seal(
            &segment,
            &Snapshot::of(&self.state, Tip::after(segment.end))?,
        )?;
        self.database.sync()?;
        self.tail.clear()
    }
}
