//! Auditing and repairing: reads and checks every byte of a save, assuming that any may be damaged.

mod check_copies;
mod check_state;
mod other_histories;
mod pieces;
mod read_files;
pub mod report;
mod scan;
mod walk;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use sunstone_engine::{Game, Tick};

use self::check_copies::{CopyCheck, RecordRanges};
use self::check_state::{CheckSteps, StateCheck};
use self::other_histories::OtherFiles;
use self::pieces::{Holder, Location, Piece};
use self::report::{Audit, Recovery, Remedy};
use self::walk::Route;
use crate::error::Result;
use crate::extras::Extras;
use crate::folder::database::image::Image;
use crate::folder::head::Head;
use crate::log::block::Block;
use crate::log::mark::{Mark, Tip};
use crate::migration::check_playable;
use crate::snapshot::Snapshot;
use crate::{Archive, Error, Recording, folder, limits};

/// A save folder or a bundle in any condition, opened to audit or repair. Nothing in it is changed.
#[derive(Default)]
pub struct Inspection {
    path: PathBuf,
    game: Option<String>,
    /// The file's name, if it is a bundle.
    bundle: Option<String>,
    is_in_use: bool,
    pieces: Vec<Piece>,
    /// How far the log is known to have gone.
    goal: Option<Tip>,
    head: Option<Head>,
    /// The first record of each segment file, ascending.
    segments: Vec<u64>,
    database: Option<Arc<Image>>,
    /// sled's current state. `root` is its tip.
    current: Option<Snapshot>,
    root: Option<Tip>,
    backups: Vec<(String, Backup)>,
    other_files: OtherFiles,
    extras: Extras,
    damaged_bookmarks: Vec<&'static str>,
    /// What is wrong with each file that could not be read as it should be.
    flaws: BTreeMap<String, String>,
}

enum Backup {
    Whole,
    Damaged(String),
    /// A bundle of another branch, which the game has already reported to the player.
    KeptBranch,
}

impl Inspection {
    /// Reads every file of a save. It works on one that is being played, too.
    ///
    /// # Errors
    /// If there is no save there, it is of a newer format or past a limit, or the disk fails.
    /// Damage is no error.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let mut save = Self {
            path: path.to_owned(),
            ..Self::default()
        };
        if folder::is_file(path)? {
            save.read_bundle(path)?;
        } else {
            folder::check_is_save(path)?;
            save.read_folder(path)?;
        }
        let first = save.pieces.iter().filter(|piece| piece.start.records == 0);
        let genesis = first
            .filter_map(Piece::block)
            .find_map(|it| it.genesis().ok());
        save.game = genesis.map(|genesis| genesis.game);
        Ok(save)
    }

    /// Takes a log that is in memory, as if it were a bundle of this name.
    ///
    /// # Errors
    /// If its blocks cannot be read.
    #[doc(hidden)]
    pub fn of_archive(name: &str, log: &Archive) -> Result<Self> {
        let piece = |block: Block| {
            Piece::new(
                Holder::Log,
                name,
                &block,
                Location::Memory(Box::new(block.clone())),
            )
        };
        Ok(Self {
            game: Some(log.game().to_owned()),
            bundle: Some(name.to_owned()),
            pieces: log
                .blocks()
                .map(|it| it.map(piece))
                .collect::<Result<_>>()?,
            goal: Some(log.tip),
            ..Self::default()
        })
    }

    /// The name of the game, as in [`Game::NAME`], unless no copy of the first record is left.
    pub fn game(&self) -> Option<&str> {
        self.game.as_deref()
    }

    /// How many records the save is known to have had.
    pub fn records(&self) -> u64 {
        let last = self.pieces.iter().map(|piece| piece.end.records).max();
        self.goal
            .map(|goal| goal.mark.records)
            .or(last)
            .unwrap_or(0)
    }

    /// Checks every byte of the log in both copies, the chain, the head and the backups. Folds the
    /// log afresh, and checks the game's invariants, its generator and each stored state against
    /// that. It calls `progress` after each step.
    ///
    /// # Errors
    /// If the save is of another game, or from a newer build.
    pub fn audit<G: Game>(&self, mut progress: impl FnMut(&Mark)) -> Result<Audit> {
        Ok(self
            .examine(&mut self.state_check::<G>()?, None, &mut progress)?
            .0)
    }

    /// Audits the save, and gathers all of its log that can be folded from wherever it is left: the
    /// journal, sled, the backups, and files that were set aside.
    ///
    /// # Errors
    /// As for [`audit`](Self::audit), or if not even the first record is left. If the journal of a save
    /// in use is not enough, [`Error::InUse`], since sled may have the rest.
    pub fn repair<G: Game>(&self, mut progress: impl FnMut(&Mark)) -> Result<Recovery> {
        self.recover(&mut self.state_check::<G>()?, &mut progress)
    }

    fn recover(
        &self,
        state_check: &mut dyn CheckSteps,
        progress: &mut dyn FnMut(&Mark),
    ) -> Result<Recovery> {
        let mut recording = Recording::default();
        let (audit, damaged, last) = self.examine(state_check, Some(&mut recording), progress)?;
        let kept = audit.end.records;
        if self.is_in_use && kept < last.records {
            return Err(Error::InUse(self.path.clone()));
        }
        if kept == 0 {
            let problem = "no copy of it is whole, so nothing can be recovered";
            return Err(Error::damaged(0, problem));
        }
        let healed = RecordRanges::of(damaged.0.iter().map(|it| it.start..it.end.min(kept)));
        let mut archive = recording.finish(audit.through)?;
        archive.tip.saved_at = self.goal.and_then(|goal| goal.saved_at);
        archive.extras.clone_from(&self.extras);
        archive
            .extras
            .annotations
            .keep_within(Tick(0)..=audit.through);
        archive.extras.crash.take_if(|_| kept < last.records);
        Ok(Recovery {
            branches: self.other_files.branches(&archive)?,
            archive,
            verified: healed.gaps(0..kept),
            healed: healed.0,
            lost: RecordRanges::of(Some(kept..last.records)).0,
            was_through: (self.goal).map(|goal| goal.through.max(last.tick).max(audit.through)),
            audit,
        })
    }

    fn state_check<G: Game>(&self) -> Result<StateCheck<'_, G>> {
        if let Some(found) = self.game.clone().filter(|game| game != G::NAME) {
            let expected = G::NAME;
            return Err(Error::WrongGame { found, expected });
        }
        (self.goal).map_or(Ok(()), |goal| check_playable::<G>(&goal.mark))?;
        Ok(StateCheck::new(self))
    }

    /// Runs the audit. Also returns the records that a copy lacks, and the log's last known mark.
    fn examine(
        &self,
        state_check: &mut dyn CheckSteps,
        mut recording: Option<&mut Recording>,
        progress: &mut dyn FnMut(&Mark),
    ) -> Result<(Audit, RecordRanges, Mark)> {
        let last_tick = self.goal.map_or(0, |goal| goal.through.0);
        Error::if_past("a log", last_tick, limits::TICKS, "ticks")?;
        let tips = self
            .head
            .as_ref()
            .and_then(|head| head.tip)
            .into_iter()
            .chain(self.root);
        let route = Route {
            pieces: &self.pieces,
            goal: self.goal.map(|goal| goal.mark),
            stops_at_goal: self.is_in_use || self.bundle.is_some(),
            marks: (tips.map(|tip| tip.mark).chain(self.other_files.marks())).collect(),
        };
        let chain = route.walk(|step, piece| {
            if state_check.step(step, &piece.file)?
                && let Some(recording) = &mut recording
            {
                match step.start.records {
                    0 => {
                        **recording = Recording::after_first(Block::first(
                            step,
                            state_check.results().start.as_ref(),
                        )?)
                    }
                    _ => recording.push_encoded(step)?,
                }
            }
            progress(&step.end);
            Ok(())
        })?;

        let folded = std::mem::take(state_check.results());
        let others = self.other_files.findings(&chain)?;
        let copies = CopyCheck::of(self, chain);
        let (end, last) = (folded.end, copies.end());
        let mut findings = copies.findings;
        findings.extend(folded.findings);
        if end.records < last.records && !self.is_in_use {
            // With records lost, the save may not open, and a repair cannot fold past the loss.
            for finding in &mut findings {
                finding.remedy = match finding.remedy {
                    Remedy::Report => Remedy::Report,
                    _ if finding.records.start < end.records => Remedy::Repair,
                    _ => Remedy::RepairWithLoss,
                };
            }
        }
        findings.extend(others);
        findings.sort_by_key(|finding| finding.records.start);
        let tips = self.goal.into_iter().chain(self.root);
        let reached = tips.filter(|tip| tip.mark == end).map(|tip| tip.through);
        let audit = Audit {
            findings,
            origin: folded.provenance.origin,
            end,
            through: reached.fold(end.tick.max(folded.provenance.origin.tick), Ord::max),
            provenance: folded.provenance,
            snapshots: folded.snapshots,
            backups: self.backups.len() as u64,
            is_in_use: self.is_in_use,
        };
        Ok((audit, RecordRanges::of(copies.damaged), last))
    }
}
