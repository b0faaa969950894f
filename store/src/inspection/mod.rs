//! Auditing and repairing: a look at every byte of a save that takes nothing for granted.

mod folding;
mod gathering;
mod judging;
mod other_histories;
mod pieces;
pub mod report;
mod scan;
mod walk;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use sunstone_core::Game;

use self::folding::Folding;
use self::judging::{Cover, Judge};
use self::other_histories::OtherFiles;
use self::pieces::Piece;
use self::report::{Audit, Recovery, Remedy};
use self::walk::Route;
use crate::error::Result;
use crate::extras::Extras;
use crate::folder::database::image::Image;
use crate::folder::{self, head::Head};
use crate::log::block::Block;
use crate::log::mark::{Mark, Tip};
use crate::migration::check_playable;
use crate::snapshot::Snapshot;
use crate::{Error, Recording, limits};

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
    /// sled's current state, and where that is.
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
    /// The game has found it to be of another branch, and told the player.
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
    pub fn audit<G: Game>(&self, progress: impl FnMut(&Mark)) -> Result<Audit> {
        Ok(self.examine::<G>(None, progress)?.0)
    }

    /// Audits the save, and gathers all of its log that can be folded from wherever it is left: the
    /// journal, sled, the backups, and files that were set aside.
    ///
    /// # Errors
    /// As for [`audit`](Self::audit), or if not even the first record is left. If the journal of a save
    /// in use is not enough, [`Error::InUse`], since sled may have the rest.
    pub fn repair<G: Game>(&self, progress: impl FnMut(&Mark)) -> Result<Recovery> {
        let mut recording = Recording::default();
        let (audit, damaged, last) = self.examine::<G>(Some(&mut recording), progress)?;
        let kept = audit.end.records;
        if self.is_in_use && kept < last.records {
            return Err(Error::InUse(self.path.clone()));
        }
        if kept == 0 {
            let problem = "no copy of it is whole, so nothing can be recovered";
            return Err(Error::damaged(0, problem));
        }
        let healed = Cover::of(damaged.0.iter().map(|it| it.start..it.end.min(kept)));
        let mut archive = recording.finish(audit.through)?;
        archive.tip.saved_at = self.goal.and_then(|goal| goal.saved_at);
        archive.extras.clone_from(&self.extras);
        (archive.extras.bookmarks).retain(|it| it.tick <= audit.through);
        archive.extras.crash.take_if(|_| kept < last.records);
        Ok(Recovery {
            branches: self.other_files.branches(&archive)?,
            archive,
            verified: healed.gaps(0..kept),
            healed: healed.0,
            lost: Cover::of(Some(kept..last.records)).0,
            was_through: (self.goal).map(|goal| goal.through.max(last.tick).max(audit.through)),
            audit,
        })
    }

    /// Gives too the records that a copy lacks, and the last place that the log is known to reach.
    fn examine<G: Game>(
        &self,
        mut recording: Option<&mut Recording>,
        mut progress: impl FnMut(&Mark),
    ) -> Result<(Audit, Cover, Mark)> {
        if let Some(found) = self.game.clone().filter(|game| game != G::NAME) {
            let expected = G::NAME;
            return Err(Error::WrongGame { found, expected });
        }
        (self.goal).map_or(Ok(()), |goal| check_playable::<G>(&goal.mark))?;
        let last_tick = self.goal.map_or(0, |goal| goal.through.0);
        Error::if_past("a log", last_tick, limits::TICKS, "ticks")?;
        let tips = self
            .head
            .and_then(|head| head.tip)
            .into_iter()
            .chain(self.root);
        let route = Route {
            pieces: &self.pieces,
            goal: self.goal.map(|goal| goal.mark),
            stops_at_goal: self.is_in_use || self.bundle.is_some(),
            marks: (tips.map(|tip| tip.mark).chain(self.other_files.marks())).collect(),
        };
        let mut folding = Folding::<G>::new(self);
        let chain = route.walk(|step, piece| {
            if folding.step(step, &piece.file)?
                && let Some(recording) = &mut recording
            {
                match step.start.records {
                    0 => {
                        **recording =
                            Recording::after_first(Block::first(step, folding.start.as_ref())?)
                    }
                    _ => recording.push_encoded(step)?,
                }
            }
            progress(&step.end);
            Ok(())
        })?;

        let others = self.other_files.findings(&chain)?;
        let judge = Judge::of(self, chain);
        let (end, last) = (folding.end, judge.end());
        let mut findings = judge.findings;
        findings.extend(folding.findings);
        if end.records < last.records && !self.is_in_use {
            // With a loss in it, the save may not open, and a repair cannot fold past the loss.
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
            origin: folding.provenance.origin,
            end,
            through: reached.fold(end.tick.max(folding.provenance.origin.tick), Ord::max),
            provenance: folding.provenance,
            snapshots: folding.snapshots,
            backups: self.backups.len() as u64,
            is_in_use: self.is_in_use,
        };
        Ok((audit, Cover::of(judge.damaged), last))
    }
}
