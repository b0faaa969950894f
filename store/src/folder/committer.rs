//! Commits: the order of writes and syncs that makes an acknowledgement true.

use std::path::PathBuf;
use std::time::SystemTime;

use sunstone_core::{Game, State, Tick};

use super::backups;
use super::database::Database;
use super::head::HeadFile;
use super::journal::{self, Journal, Tail};
use crate::Error;
use crate::bundle::Bundler;
use crate::error::{Doing, Result};
use crate::log::block::Run;
use crate::log::mark::{Mark, Tip};
use crate::log::record::EncodedStep;
use crate::snapshot::{Contents, Snapshot};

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
    /// The state that this sitting last gave sled, so that the next commit writes only what differs.
    pub stored: Option<(State<G>, Contents)>,
}

impl<G: Game> Committer<G> {
    /// Makes `steps` durable, with time having run through `through`. Those that are in the log
    /// already, from a commit that failed half way, are passed over.
    pub fn commit(&mut self, steps: &[EncodedStep], through: Tick) -> Result<()> {
        // Before, since a write to files that have been replaced may fail, and after, since it may not.
        self.check_in_place()?;
        self.append(steps, through)?;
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
        let stored = self.stored.take();
        let snapshot = Snapshot::since(&self.state, tip, stored.as_ref().map(|it| (&it.0, &it.1)))?;
        if let Some(block) = &block {
            self.tail.append(block)?;
        }
        match &stored {
            Some((_, contents)) => self.database.append(block.as_ref(), &snapshot, contents)?,
            None => self.database.commit(block.as_slice(), &snapshot)?,
        }
        self.database.sync()?;
        self.stored = Some((self.state.clone(), snapshot.root.contents));
        self.head.write(&tip)?;
        self.tip = tip;
        Ok(())
    }

    /// If another program has replaced the save's files, this may be all that is left of what was
    /// acknowledged. It is put in a backup, which opening will bring the save up to.
    pub fn check_in_place(&self) -> Result<()> {
        let look = || Ok(self.tail.is_in_place()? && self.head.is_in_place()?);
        if look().doing(|| format!("look at {:?}", self.save))? {
            return Ok(());
        }
        let (mark, through) = (
            self.unsealed.end,
            self.tip.through.max(self.unsealed.end.tick),
        );
        let mut draft = backups::draft(&self.save, &mark)?;
        let mut bundler = Bundler::begin(
            &mut draft,
            &Tip {
                mark,
                through,
                ..self.tip
            },
            &Default::default(),
        )?;
        let mut next = Mark::default();
        while next != self.unsealed.start {
            let in_sled = self
                .database
                .block(next.records)
                .filter(|it| it.start == next);
            let segment =
                in_sled.map_or_else(|| journal::read_segment(&self.save, next.records), Ok)?;
            if segment.start != next || segment.end.records > self.unsealed.start.records {
                return Err(Error::damaged(
                    next.records,
                    "the save's files have been replaced",
                ));
            }
            bundler.add(&mut draft, &segment)?;
            next = segment.end;
        }
        if !self.unsealed.is_empty() {
            bundler.add(&mut draft, &self.unsealed.clone().seal()?)?;
        }
        bundler.finish(&mut draft)?;
        draft.replace()?;
        Err(Error::Io {
            action: format!("write {:?}", self.save),
            cause: std::io::Error::other("another program has replaced its files"),
        })
    }

    /// Whether this log goes through `mark`, if that can be told.
    pub fn passes(&self, mark: &Mark) -> Option<bool> {
        if mark.records >= self.tip.mark.records {
            return Some(*mark == self.tip.mark);
        }
        let around = if mark.records >= self.unsealed.start.records {
            self.unsealed.clone().cut().ok()?
        } else {
            let starts = Journal::read(&self.save).ok()?.segments;
            let first = starts.into_iter().rfind(|&first| first <= mark.records)?;
            self.database
                .block(first)
                .filter(|it| it.end.records >= mark.records)?
        };
        around.passes(mark).ok()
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
