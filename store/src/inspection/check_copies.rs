//! The half of an audit that needs no game: whether each copy has all of the chain, and nothing else.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use super::pieces::{Holder, Piece};
use super::report::{Finding, FindingKind, Remedy};
use super::walk::{Chain, Stretch};
use super::{Backup, Inspection};
use crate::folder::copies::END_MAY_BE_LOST;
use crate::folder::database::{self, ReadDatabase};
use crate::folder::{head, journal};
use crate::log::mark::{Mark, Tip};

/// A set of record numbers, as sorted ranges that neither touch nor overlap.
#[derive(Default)]
pub struct RecordRanges(pub Vec<Range<u64>>);

impl RecordRanges {
    pub fn of(ranges: impl IntoIterator<Item = Range<u64>>) -> Self {
        let mut ranges: Vec<_> = ranges.into_iter().filter(|it| !it.is_empty()).collect();
        ranges.sort_by_key(|range| range.start);
        ranges.dedup_by(|next, last| {
            let touches = next.start <= last.end;
            if touches {
                last.end = last.end.max(next.end);
            }
            touches
        });
        Self(ranges)
    }

    /// The parts of `range` that it lacks.
    pub fn gaps(&self, range: Range<u64>) -> Vec<Range<u64>> {
        let first = self.0.partition_point(|it| it.end <= range.start);
        let (mut gaps, mut next) = (Vec::new(), range.start);
        for covered in self.0[first..].iter().take_while(|it| it.start < range.end) {
            gaps.push(next..covered.start);
            next = covered.end;
        }
        gaps.push(next..range.end);
        gaps.retain(|gap| !gap.is_empty());
        gaps
    }
}

pub struct CopyCheck<'a> {
    save: &'a Inspection,
    chain: Chain,
    /// What is wrong with each file that is known to be bad.
    flaws: BTreeMap<String, String>,
    in_log: RecordRanges,
    in_sled: RecordRanges,
    acknowledged: u64,
    pub findings: Vec<Finding>,
    /// Records that one copy lacks.
    pub damaged: Vec<Range<u64>>,
}

impl<'a> CopyCheck<'a> {
    pub fn of(save: &'a Inspection, mut chain: Chain) -> Self {
        let mut flaws = save.flaws.clone();
        let mut sound: Vec<&Piece> = Vec::new();
        let unacknowledged = |it: &Piece| save.is_in_use && it.start.records >= chain.end().records;
        let kept = save
            .pieces
            .iter()
            .filter(|it| it.holder != Holder::Spare && !unacknowledged(it));
        for piece in kept.collect::<Vec<_>>() {
            match chain.flaw(piece) {
                Some(flaw) => _ = flaws.entry(piece.file.clone()).or_insert(flaw),
                None => sound.push(piece),
            }
        }
        let held = |holder| sound.iter().filter(move |piece| piece.holder == holder);
        let cover =
            |holder| RecordRanges::of(held(holder).map(|it| it.start.records..it.end.records));
        // A kill leaves at most one commit past the head.
        let last = chain.stretches.last().filter(|_| !save.is_in_use);
        let is_commit = |it: &Stretch| it.piece.is_some_and(|at| !save.pieces[at].is_sealed);
        let settled = last.map(|it| Tip::after(if is_commit(it) { it.start } else { it.end }));
        let mut judge = Self {
            acknowledged: match save.goal {
                Some(goal) if save.bundle.is_none() => {
                    (goal.acknowledged()).max(settled.map_or(0, |it| it.acknowledged()))
                }
                _ => chain.end().records,
            },
            save,
            flaws,
            in_log: cover(Holder::Log),
            in_sled: cover(Holder::Sled),
            chain,
            findings: Vec::new(),
            damaged: Vec::new(),
        };
        judge.check_stretches();
        judge.check_head();
        judge.check_current_state();
        judge.check_other_files();
        judge
    }

    pub fn end(&self) -> Mark {
        self.chain.end()
    }

    fn whole_log(&self) -> (Mark, Mark) {
        (Mark::default(), self.chain.end())
    }

    /// Adds a finding, or extends a recent one of the same kind that ends where this starts.
    fn report(
        &mut self,
        kind: FindingKind,
        file: &str,
        span: (Mark, Mark),
        problem: &str,
        remedy: Remedy,
    ) {
        let finding = Finding::new(kind, file, span, problem, remedy);
        let mut recent = self.findings.iter_mut().rev().take(3);
        match recent.find(|it| {
            (it.kind, &it.file, it.remedy) == (kind, &finding.file, remedy)
                && it.records.end == finding.records.start
        }) {
            Some(before) => {
                before.records.end = finding.records.end;
                before.ticks = *before.ticks.start()..=*finding.ticks.end();
            }
            None => self.findings.push(finding),
        }
    }

    fn check_stretches(&mut self) {
        let stretches = std::mem::take(&mut self.chain.stretches);
        let mut boundary = 0;
        // What a damaged head carried is not sled's to lack.
        let is_head_lost = self.save.head.as_ref().is_some_and(|it| it.tip.is_none());
        let owed = (self.save.root.filter(|_| is_head_lost)).map_or(u64::MAX, |it| it.mark.records);
        for stretch in &stretches {
            let (start, end) = (stretch.start.records, stretch.end.records);
            let records = start..end.min(self.acknowledged.max(1));
            let file = self.file_for(stretch, &mut boundary);
            let log_gaps = self.in_log.gaps(records.clone());
            let is_sled_checked = self.save.bundle.is_none() && !self.save.is_in_use;
            let sled_gaps = match is_sled_checked && self.acknowledged > 0 {
                true => self.in_sled.gaps(records.start..records.end.min(owed)),
                false => Vec::new(),
            };
            let source = stretch.piece.map(|index| &self.save.pieces[index]);
            let span = (stretch.start, stretch.end);
            let flaw = |file: &str| {
                let is_there = self.save.bundle.is_some() || self.save.path.join(file).exists();
                let missing = if is_there {
                    "it lacks these records"
                } else {
                    "it is missing"
                };
                self.flaws
                    .get(file)
                    .map_or(missing, String::as_str)
                    .to_owned()
            };
            let (in_log, in_sled) = (flaw(&file), flaw(database::FOLDER));
            let neither = match is_sled_checked {
                true => format!("{in_log}, and sled has no whole copy either"),
                false => in_log.clone(),
            };
            match source {
                None if self.save.is_in_use => {
                    self.report(
                        FindingKind::Journal,
                        &file,
                        span,
                        &in_log,
                        Remedy::CloseTheGame,
                    );
                }
                None => {
                    let remedy = Remedy::RepairWithLoss;
                    self.report(FindingKind::LostRecords, &file, span, &neither, remedy);
                }
                Some(spare) if spare.holder == Holder::Spare && !log_gaps.is_empty() => {
                    let problem = format!("{neither}, but {} has one", spare.file);
                    self.report(FindingKind::Journal, &file, span, &problem, Remedy::Repair);
                }
                Some(_) => {
                    if !log_gaps.is_empty() {
                        self.report(FindingKind::Journal, &file, span, &in_log, Remedy::Play);
                    }
                    if !sled_gaps.is_empty() {
                        let (kind, file) = (FindingKind::Database, database::FOLDER);
                        self.report(kind, file, span, &in_sled, Remedy::Play);
                    }
                }
            }
            self.damaged.extend(log_gaps.into_iter().chain(sled_gaps));
        }
        self.chain.stretches = stretches;
        if self.chain.stretches.is_empty() {
            let file = self.save.bundle.clone().unwrap_or(journal::segment_file(0));
            let (span, problem) = (self.whole_log(), "not even the first record is left");
            self.report(
                FindingKind::LostRecords,
                &file,
                span,
                problem,
                Remedy::RepairWithLoss,
            );
        }
    }

    /// The file that should hold a stretch's first record. `boundary` is kept at the last place that
    /// a segment is known to start.
    fn file_for(&self, stretch: &Stretch, boundary: &mut u64) -> String {
        if let Some(bundle) = &self.save.bundle {
            return bundle.clone();
        }
        let (first, listed) = (stretch.start.records, &self.save.segments);
        let piece = stretch.piece.map(|index| &self.save.pieces[index]);
        let sealed = piece.filter(|piece| piece.is_sealed);
        let before = listed[..listed.partition_point(|&it| it <= first)].last();
        let start = (*boundary).max(*before.unwrap_or(&0));
        let start = sealed.map_or(start, |piece| piece.start.records);
        // The last segment of a backup may be short.
        let whole = sealed.filter(|piece| piece.holder != Holder::Spare || first == 0);
        *boundary = whole.map_or(start, |piece| piece.end.records);
        if first == 0 || whole.is_some() || listed.last().is_some_and(|&last| last >= start) {
            journal::segment_file(start)
        } else {
            journal::TAIL_FILE.to_owned()
        }
    }

    fn check_head(&mut self) {
        let Some(found) = &self.save.head else {
            return;
        };
        let (problem, remedy) = match found.tip {
            Some(tip) if self.chain.misses(&tip.mark) => {
                ("it is of another game or branch", Remedy::Repair)
            }
            // A slot that a running game is writing can be read half done.
            Some(_) if self.save.is_in_use => return,
            Some(tip) if found.is_whole && tip.acknowledged() >= self.acknowledged => return,
            Some(_) if found.is_whole => ("it is older than the log", Remedy::Play),
            Some(_) => ("one of its two slots is damaged", Remedy::Play),
            None if self.save.goal.is_some() => ("it is damaged or missing", Remedy::Play),
            None => (
                "it is damaged or missing, and nothing else says where the log ended",
                Remedy::RepairWithLoss,
            ),
        };
        let may_have_lost_its_end = !found.is_whole
            && self.flaws.contains_key(journal::TAIL_FILE)
            && self
                .save
                .database
                .as_ref()
                .is_some_and(|it| it.is_left_open());
        let problem = match may_have_lost_its_end {
            true => &format!("{problem}, {END_MAY_BE_LOST}"),
            false => problem,
        };
        self.report(
            FindingKind::Head,
            head::FILE,
            self.whole_log(),
            problem,
            remedy,
        );
    }

    /// Checks that sled's current state exists and is on the chain. `StateCheck` checks its contents.
    fn check_current_state(&mut self) {
        let is_reported = self.findings.iter().any(|it| it.file == database::FOLDER);
        if self.save.database.is_none() || is_reported {
            return;
        }
        let current = self.save.root.map(|root| root.mark);
        // While a save is played, its state in sled may be as old as the last segment.
        let is_left_open = self
            .save
            .database
            .as_ref()
            .is_some_and(|it| it.is_left_open());
        let segments = self
            .save
            .pieces
            .iter()
            .filter(|it| it.holder == Holder::Sled && it.is_sealed);
        let sealed = segments
            .map(|it| it.end.records)
            .max()
            .filter(|_| is_left_open);
        let is_behind = current.map_or(0, |mark| mark.records)
            < sealed.unwrap_or(u64::MAX).min(self.acknowledged);
        let (mark, problem) = match current {
            Some(mark) if self.chain.misses(&mark) => {
                (mark, "it has a state of another game or branch")
            }
            _ if is_behind && self.damaged.is_empty() => {
                (self.end(), "the current state is missing or old")
            }
            _ => return,
        };
        let before = Mark {
            records: mark.records.saturating_sub(1),
            ..mark
        };
        let (kind, span) = (FindingKind::Snapshot, (before, mark));
        self.report(kind, database::FOLDER, span, problem, Remedy::Play);
    }

    /// Reports damaged files that cost no records.
    fn check_other_files(&mut self) {
        let reported: BTreeSet<_> = self.findings.iter().map(|it| it.file.clone()).collect();
        for (file, flaw) in std::mem::take(&mut self.flaws) {
            // Bad bytes in the tail after the acknowledged records are a torn write, and not damage.
            let is_leftover = file == journal::TAIL_FILE || self.acknowledged == 0;
            let (kind, remedy) = match &self.save.bundle {
                _ if reported.contains(&file) => continue,
                Some(_) if self.save.goal.is_none() => {
                    (FindingKind::Bundle, Remedy::RepairWithLoss)
                }
                Some(_) => (FindingKind::Bundle, Remedy::Repair),
                None if is_leftover => continue,
                None if file == database::FOLDER => (FindingKind::Database, Remedy::Play),
                None => (FindingKind::Journal, Remedy::Repair),
            };
            self.report(kind, &file, self.whole_log(), &flaw, remedy);
        }
        for file in &self.save.damaged_bookmarks {
            let (kind, span) = (FindingKind::Bookmarks, self.whole_log());
            self.report(kind, file, span, "it is damaged", Remedy::Play);
        }
        for (file, backup) in &self.save.backups {
            if let Backup::Damaged(flaw) = backup {
                let (kind, span) = (FindingKind::Backup, self.whole_log());
                self.report(kind, file, span, flaw, Remedy::Play);
            }
        }
    }
}
