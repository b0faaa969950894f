//! Audits what a save's folder holds besides its own history: branches that diverged from it, and
//! files that could not be read.

use std::path::Path;

use super::report::{Finding, FindingKind, Remedy};
use super::walk::Chain;
use crate::Archive;
use crate::error::Result;
use crate::folder::backups;
use crate::folder::copies::{Access, Copies};
use crate::folder::database::image;
use crate::folder::file_tips::{self, FileTips};
use crate::folder::head::Head;
use crate::folder::histories::{Histories, History};
use crate::folder::journal::Journal;
use crate::log::block::Block;
use crate::log::mark::{Mark, Tip};
use crate::notice::describe_branch;

#[derive(Default)]
pub struct OtherFiles {
    file_tips: FileTips,
    /// It is empty if all the files agree.
    histories: Histories,
}

impl OtherFiles {
    pub fn read(save: &Path, head: &Head) -> Result<Self> {
        let in_sled = image::latest_tip(&file_tips::database_file(save).path)?;
        let file_tips = FileTips::read(save, &Journal::read(save)?, in_sled)?;
        let agree = match Copies::open(save, head, in_sled, Access::Reader) {
            Ok((copies, tip)) => file_tips.agree(&copies, &tip.mark)?,
            Err(error) if error.is_damage() => false,
            Err(error) => return Err(error),
        };
        let histories = match agree {
            true => Histories::default(),
            false => Histories::gather(save, &file_tips, Vec::new())?,
        };
        Ok(Self {
            file_tips,
            histories,
        })
    }

    pub fn main(&self, saved: Option<Tip>) -> Option<History> {
        self.histories.main(saved)
    }

    pub fn first_block(&self) -> Option<Block> {
        self.histories.all().first()?.blocks.first().cloned()
    }

    /// Returns the marks that `findings` will look up in the chain.
    pub fn marks(&self) -> impl Iterator<Item = Mark> {
        let ends = self.histories.all().into_iter().map(|it| it.tip.mark);
        ends.chain(self.file_tips.file_tips.iter().map(|it| it.tip.mark))
    }

    pub fn findings(&self, chain: &Chain) -> Result<Vec<Finding>> {
        let kind = |file: &str| match file.starts_with(backups::FOLDER) {
            true => FindingKind::Backup,
            false => FindingKind::Branch,
        };
        let (all, whole_log) = (self.histories.all(), (Mark::default(), chain.end()));
        let ours = all.iter().find(|it| !chain.misses(&it.tip.mark));
        let ours = ours.map(|it| self.histories.archive(it)).transpose()?;
        let is_news = |mark: &Mark| chain.misses(mark) && !self.file_tips.is_kept(mark);
        let news: Vec<_> = (self
            .file_tips
            .file_tips
            .iter()
            .filter(|it| is_news(&it.tip.mark)))
        .collect();
        let mut findings = Vec::new();
        for other in all.iter().filter(|it| is_news(&it.tip.mark)) {
            let log = self.histories.archive(other)?;
            let shared = (ours.as_ref()).map_or(Ok(Mark::default()), |it| it.last_shared(&log))?;
            let within = news.iter().filter(|it| other.passes(&it.tip.mark));
            let furthest = within.max_by_key(|it| it.tip.reach());
            let file = furthest.map_or("journal", |it| &it.file.name);
            let problem = format!("it has {}", describe_branch(&shared, log.through()));
            let span = (shared, log.end());
            findings.push(Finding::new(kind(file), file, span, problem, Remedy::Play));
        }
        // Problems in the save's own files are reported by `CopyCheck`.
        for claim in news.iter().filter(|it| !it.file.is_own()) {
            if !all.iter().any(|it| it.passes(&claim.tip.mark)) {
                let (file, problem) = (&claim.file.name, claim.incomplete());
                findings.push(Finding::new(
                    kind(file),
                    file,
                    whole_log,
                    problem,
                    Remedy::FindTheRest,
                ));
            }
        }
        for (file, problem) in &self.file_tips.unread {
            let (kind, problem) = (
                FindingKind::Unread,
                format!("it could not be read: {problem}"),
            );
            findings.push(Finding::new(
                kind,
                file,
                whole_log,
                problem,
                Remedy::LookAtIt,
            ));
        }
        Ok(findings)
    }

    /// Every history in the folder that `recovered` does not have.
    pub fn branches(&self, recovered: &Archive) -> Result<Vec<Archive>> {
        let mut logs = Vec::new();
        for history in self.histories.all() {
            logs.push(self.histories.archive(&history)?);
        }
        for kept in &self.file_tips.kept {
            match crate::folder::open_bundle(&kept.file.path) {
                Ok(log) if !logs.iter().any(|it| it.passes(&log.end()).unwrap_or(false)) => {
                    logs.push(log)
                }
                // A damaged bundle is skipped, since the audit reports it.
                Err(error) if !error.is_damage() => return Err(error),
                _ => {}
            }
        }
        logs.retain(|log| !recovered.passes(&log.end()).unwrap_or(false));
        Ok(logs)
    }
}
