//! Auditing and repairing: a look at every byte of a save that takes nothing for granted.

mod folding;
mod judging;
mod pieces;
pub mod report;
mod scan;
mod walk;

use std::collections::BTreeMap;
use std::io::BufReader;
use std::path::Path;

use sunstone_core::Game;

use self::folding::Folding;
use self::judging::{Cover, Judge};
use self::pieces::{Holder, Location, Piece};
use self::report::{Audit, Recovery, Remedy};
use self::walk::Route;
use crate::error::{Doing, Result};
use crate::folder::database::{self, Database};
use crate::folder::head::{self, Head};
use crate::folder::journal::{self, Journal};
use crate::folder::lock::Lock;
use crate::folder::{self, backups, disk};
use crate::log::mark::{Mark, Tip};
use crate::migration::check_playable;
use crate::{Error, Recording, bundle};

/// A save folder or a bundle in any condition, opened to audit or repair. Nothing in it is changed.
#[derive(Default)]
pub struct Inspection {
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
    database: Option<Database>,
    /// Each backup's file, with its end or what is wrong with it.
    backups: Vec<(String, std::result::Result<Mark, String>)>,
    /// What is wrong with each file that could not be read as it should be.
    flaws: BTreeMap<String, String>,
}

/// Keeps damage as words. Anything else means that the save cannot be judged at all.
fn flaw(error: Error) -> Result<String> {
    match error {
        Error::Damaged { problem, .. } => Ok(problem),
        other => Err(other),
    }
}

impl Inspection {
    /// Reads every file of a save. It works on one that is being played, too.
    ///
    /// # Errors
    /// If there is no save there, it is of a newer format or past a limit, or the disk fails.
    /// Damage is no error.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let (path, mut save) = (path.as_ref(), Self::default());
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

    fn read_bundle(&mut self, path: &Path) -> Result<()> {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let opened = folder::open_bundle(path).map(drop);
        if matches!(
            opened,
            Ok(()) | Err(Error::Damaged { .. } | Error::NotASave(_))
        ) {
            pieces::in_file(Holder::Log, path, &name, &mut self.pieces)?;
        }
        let problem = match opened {
            // Its first bytes are gone, and it is a bundle all the same.
            Err(Error::NotASave(_)) if self.pieces.len() > 1 && name.ends_with(".sunlog") => {
                Some("its manifest is gone".to_owned())
            }
            other => other.err().map(flaw).transpose()?,
        };
        let file = disk::open(path).doing(|| format!("open {path:?}"))?;
        let manifest = bundle::read_manifest(&mut BufReader::new(file));
        self.goal = manifest.ok().map(|(tip, _)| tip);
        self.flaws.extend(problem.map(|it| (name.to_string(), it)));
        self.bundle = Some(name.into_owned());
        Ok(())
    }

    fn read_folder(&mut self, save: &Path) -> Result<()> {
        // It is held until all is listed, so that no game changes a file between two looks.
        let lock = Lock::to_read(save)?;
        self.is_in_use = lock.is_none();
        let head = *self.head.insert(head::read(save)?);
        self.read_journal(save)?;
        if !self.is_in_use {
            self.database = Database::open_copy(Database::copy(save)?)?;
            let problem = match &self.database {
                _ if !save.join(database::FOLDER).exists() => Some("it is missing"),
                Some(_) => None,
                None => Some("it does not open"),
            };
            (self.flaws).extend(problem.map(|it| (database::FOLDER.to_owned(), it.to_owned())));
        }
        if let Some(database) = &self.database {
            pieces::in_sled(database, &mut self.pieces);
        }
        let root = self.database.as_ref().and_then(Database::current_root);
        let root = root.map(|root| root.at);
        let is_later = |root: &Tip| {
            head.tip
                .is_none_or(|it| it.mark == root.mark && it.through < root.through)
        };
        self.goal = root.filter(is_later).or(head.tip);
        self.read_backups(save)?;

        let kept = Cover::of(
            self.pieces
                .iter()
                .map(|it| it.start.records..it.end.records),
        );
        let is_covered = (self.goal).is_some_and(|it| kept.gaps(0..it.mark.records).is_empty());
        if !is_covered {
            self.pieces.extend(pieces::spares(save));
        }
        Ok(())
    }

    fn read_journal(&mut self, save: &Path) -> Result<()> {
        let journal = Journal::read(save)?;
        for &first in &journal.segments {
            let file = journal::segment_file(first);
            match journal.segment(first) {
                Ok(block) => {
                    let location = Location::File(save.join(&file), 0);
                    self.pieces
                        .push(Piece::new(Holder::Log, &file, &block, location));
                }
                Err(error) => {
                    let problem = flaw(error)?.replacen(&file, "it", 1);
                    self.flaws.insert(file, problem);
                }
            }
        }
        if journal.has_leftovers || !journal.has_tail {
            let whole: usize = journal.tail.iter().map(|block| block.frame().len()).sum();
            let problem = match journal.has_tail {
                true => format!("it is damaged from byte {whole} on"),
                false => "it is missing".to_owned(),
            };
            self.flaws.insert(journal::TAIL_FILE.to_owned(), problem);
        }
        for block in journal.tail {
            let location = Location::Memory(Box::new(block.clone()));
            self.pieces.push(Piece::new(
                Holder::Log,
                journal::TAIL_FILE,
                &block,
                location,
            ));
        }
        self.segments = journal.segments;
        Ok(())
    }

    /// One of this game that goes further than the head means that the head has been put back.
    fn read_backups(&mut self, save: &Path) -> Result<()> {
        for file in backups::all(save)? {
            let end = match backups::open(save, &file)? {
                None => continue,
                Some(Err(flaw)) => Err(flaw.to_string()),
                Some(Ok(backup)) => {
                    let genesis = self.pieces.iter().find(|piece| piece.start.records == 0);
                    let is_ours = genesis.is_none_or(|piece| piece.end == backup.start);
                    let reached = self.pieces.iter().map(|piece| piece.end.records).max();
                    let reached = reached.max(self.goal.map(|goal| goal.mark.records));
                    if is_ours && Some(backup.end().records) > reached && !self.is_in_use {
                        self.goal = Some(backup.tip);
                    }
                    Ok(backup.end())
                }
            };
            self.backups.push((file, end));
        }
        Ok(())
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
    /// As for [`audit`](Self::audit), or if not even the first record is left.
    pub fn repair<G: Game>(&self, progress: impl FnMut(&Mark)) -> Result<Recovery> {
        let mut recording = Recording::default();
        let (audit, damaged, last) = self.examine::<G>(Some(&mut recording), progress)?;
        let kept = audit.end.records;
        if kept == 0 {
            let problem = "no copy of it is whole, so nothing can be recovered";
            return Err(Error::damaged(0, problem));
        }
        let healed = Cover::of(damaged.0.iter().map(|it| it.start..it.end.min(kept)));
        let mut archive = recording.finish(audit.through)?;
        archive.tip.saved_at = self.goal.and_then(|goal| goal.saved_at);
        Ok(Recovery {
            archive,
            verified: healed.gaps(0..kept),
            healed: healed.0,
            lost: Cover::of(Some(kept..last.records)).0,
            was_through: self.goal.map(|goal| goal.through.max(last.tick)),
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
        let sled = self.database.iter();
        let roots =
            sled.flat_map(|sled| sled.snapshot_roots().into_iter().chain(sled.current_root()));
        let backups = self
            .backups
            .iter()
            .filter_map(|(_, end)| end.as_ref().ok().copied());
        let head = self.head.and_then(|head| head.tip).map(|tip| tip.mark);
        let route = Route {
            pieces: &self.pieces,
            goal: self.goal.map(|goal| goal.mark),
            stops_at_goal: self.is_in_use || self.bundle.is_some(),
            marks: (roots.map(|root| root.at.mark).chain(backups).chain(head)).collect(),
        };
        let mut folding = Folding::<G>::new(self.database.as_ref());
        let chain = route.walk(|step, piece| {
            if folding.step(step, &piece.file)?
                && let Some(recording) = &mut recording
            {
                recording.push_encoded(step)?;
            }
            progress(&step.end);
            Ok(())
        })?;

        let judge = Judge::of(self, chain);
        let (end, last) = (folding.end, judge.end());
        let mut findings = judge.findings;
        findings.extend(folding.findings);
        findings.sort_by_key(|finding| finding.records.start);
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
        let reached = self.goal.filter(|goal| goal.mark == end);
        let audit = Audit {
            findings,
            end,
            through: reached.map_or(end.tick, |goal| goal.through.max(end.tick)),
            snapshots: folding.snapshots,
            backups: self.backups.len() as u64,
            is_in_use: self.is_in_use,
        };
        Ok((audit, Cover::of(judge.damaged), last))
    }
}
