//! The half of an audit that needs the game: a fresh fold, checked at every step against the
//! game's invariants, its generator, and each state that is stored.

use std::collections::{BTreeMap, BTreeSet};

use sunstone_core::{Cause, Game, State, View};

use super::Inspection;
use super::pieces::{Holder, Piece};
use super::report::{Finding, FindingKind, Remedy};
use crate::error::Result;
use crate::folder::database::{self, ReadDatabase};
use crate::folder::snapshots;
use crate::log::genesis::Genesis;
use crate::log::mark::Mark;
use crate::log::record::EncodedStep;
use crate::log::start::Start;
use crate::provenance::{CHANGED_START, is_start_changed};
use crate::snapshot::Snapshot;
use crate::verify::unpanicking;
use crate::{Error, Provenance};

/// One cause can break every step after it. Past this many, more findings tell nothing more.
const MOST_FINDINGS: usize = 100;

pub struct Folding<'a, G: Game> {
    save: &'a Inspection,
    /// The end of each segment that should have a snapshot, by its count of records.
    segment_ends: BTreeMap<u64, Mark>,
    state: Option<State<G>>,
    cache: G::Cache,
    /// The places that had masks at the step before, and the one that the player was at.
    places: Vec<G::Place>,
    here: Option<G::Place>,
    drifted: BTreeSet<G::Place>,
    /// The finding that an invariant's break is in, while it stays broken.
    broken: Option<usize>,
    /// What the log starts from, if a copy of its first block says.
    pub start: Option<Start>,
    pub provenance: Provenance,
    pub end: Mark,
    has_stopped: bool,
    pub snapshots: u64,
    pub findings: Vec<Finding>,
}

impl<'a, G: Game> Folding<'a, G> {
    pub fn new(save: &'a Inspection) -> Self {
        let has_snapshots = save
            .head
            .is_some_and(|head| head.tip.is_some() && !head.has_old_layout);
        let segments = (save.pieces.iter())
            .filter(|it| it.holder != Holder::Spare && it.is_sealed && it.start.records > 0)
            .filter(|_| has_snapshots);
        Self {
            save,
            segment_ends: segments.map(|it| (it.end.records, it.end)).collect(),
            state: None,
            cache: G::Cache::default(),
            places: Vec::new(),
            here: None,
            drifted: BTreeSet::new(),
            broken: None,
            start: None,
            provenance: Provenance::default(),
            end: Mark::default(),
            has_stopped: false,
            snapshots: 0,
            findings: Vec::new(),
        }
    }

    /// Tells whether the step could be folded. After one that cannot, none can.
    pub fn step(&mut self, step: &EncodedStep, file: &str) -> Result<bool> {
        if self.has_stopped {
            return Ok(false);
        }
        let span = (
            Mark {
                tick: step.end.tick,
                ..step.start
            },
            step.end,
        );
        let state = match self.fold(step, file, span) {
            Ok(state) => state,
            Err(Error::Damaged { problem, .. }) => {
                let (kind, remedy) = (FindingKind::BadRecord, Remedy::RepairWithLoss);
                self.findings
                    .push(Finding::new(kind, file, span, problem, remedy));
                self.has_stopped = true;
                return Ok(false);
            }
            Err(error) => return Err(error),
        };
        self.end = step.end;
        if self.findings.len() < MOST_FINDINGS {
            self.check_places(&state, file, span);
            self.check_invariants(&state, file, span);
        }
        self.check_stored(&state, span)?;
        self.state = Some(state);
        Ok(true)
    }

    fn fold(&mut self, stored: &EncodedStep, file: &str, span: (Mark, Mark)) -> Result<State<G>> {
        let Some(mut state) = self.state.take() else {
            return self.begin(stored, file, span);
        };
        let entry = crate::Entry::new(stored.decode()?, stored);
        entry.fold(&mut state)?;
        if let Cause::Upgrade(edition) = &entry.step.cause {
            self.provenance.push(Some(entry.step.tick), edition);
        }
        Ok(state)
    }

    /// What the log starts from is in any whole copy of its first block, or in the sled of an old folder.
    fn begin(&mut self, first: &EncodedStep, file: &str, span: (Mark, Mark)) -> Result<State<G>> {
        let copies =
            (self.save.pieces.iter()).filter(|it| (it.start, it.end) == (first.start, first.end));
        let mut start = None;
        for block in copies.filter_map(Piece::block) {
            start = start.or(block.genesis()?.start);
        }
        let mut genesis = Genesis::from_bytes(&first.bytes)?;
        if genesis.base.is_none() {
            genesis.start = start.or_else(|| self.save.database.as_ref()?.start(&first.end));
        }
        let state = genesis.state()?;
        self.snapshots += u64::from(genesis.start.is_some() && self.save.bundle.is_none());
        self.start.clone_from(&genesis.start);
        self.provenance = Provenance::at_the_start(genesis.origin(), &state);
        if is_start_changed(genesis.origin(), &state) {
            let kind = FindingKind::ChangedStart;
            (self.findings).push(Finding::new(
                kind,
                file,
                span,
                CHANGED_START,
                Remedy::Report,
            ));
        }
        Ok(state)
    }

    fn check_places(&mut self, state: &State<G>, file: &str, span: (Mark, Mark)) {
        let places = || state.masks().iter().map(|(place, _)| place);
        let here = G::place(state.live(), None);
        if here == self.here && places().eq(&self.places) {
            return;
        }
        let view = View::new(state, &self.cache, self.end.tick);
        for place in places() {
            let is_entered = here != self.here && here.as_ref() == Some(place);
            if (is_entered || self.places.binary_search(place).is_err())
                && let Err(problem) = unpanicking(|| G::check_pristine(view, place))
                && self.drifted.insert(place.clone())
            {
                let kind = FindingKind::DriftedGenerator;
                self.findings
                    .push(Finding::new(kind, file, span, problem, Remedy::Report));
            }
        }
        (self.places, self.here) = (places().cloned().collect(), here);
    }

    fn check_invariants(&mut self, state: &State<G>, file: &str, span: (Mark, Mark)) {
        let view = View::new(state, &self.cache, self.end.tick);
        match (unpanicking(|| G::check_invariants(view)), self.broken) {
            (Ok(()), _) => self.broken = None,
            (Err(_), Some(index)) => {
                let finding = &mut self.findings[index];
                finding.records.end = self.end.records;
                finding.ticks = *finding.ticks.start()..=self.end.tick;
            }
            (Err(problem), None) => {
                self.broken = Some(self.findings.len());
                let kind = FindingKind::Invariant;
                self.findings
                    .push(Finding::new(kind, file, span, problem, Remedy::Report));
            }
        }
    }

    fn check_stored(&mut self, folded: &State<G>, span: (Mark, Mark)) -> Result<()> {
        let save = self.save;
        // One that is off the chain is reported with the rest of sled's troubles.
        if let Some(current) = (save.current.as_ref()).filter(|it| it.root.at.mark == self.end) {
            self.compare(
                Some(current),
                folded,
                ("current state", database::FOLDER),
                span,
            )?;
        }
        if self.segment_ends.get(&self.end.records) == Some(&self.end) {
            let found = snapshots::read(&save.path, self.end.records)?;
            let found = found.filter(|it| it.mark == self.end);
            if found.as_ref().is_none_or(|it| it.has_state()) {
                let (stored, file) = (
                    found.and_then(|it| it.unpack()),
                    snapshots::file(self.end.records),
                );
                self.compare(stored.as_ref(), folded, ("snapshot", &file), span)?;
            }
        }
        Ok(())
    }

    fn compare(
        &mut self,
        stored: Option<&Snapshot>,
        folded: &State<G>,
        (name, file): (&str, &str),
        span: (Mark, Mark),
    ) -> Result<()> {
        let mut report = |kind, problem: String, remedy| {
            (self.findings).push(Finding::new(kind, file, span, problem, remedy));
        };
        match stored.filter(|it| it.is_whole()) {
            None => {
                let problem = format!("the {name} here is damaged or missing");
                report(FindingKind::Snapshot, problem, Remedy::Play);
            }
            // A migration that was cut off, or a fork by a newer build, leaves such a one unused.
            Some(stored) if stored.root.schema > G::SCHEMA => {}
            Some(stored) => {
                for (kind, part) in differences(&stored.upcast()?, folded) {
                    let problem = format!("the {name} here does not have {part} as the log gives");
                    report(kind, problem, Remedy::Repair);
                }
                self.snapshots += 1;
            }
        }
        Ok(())
    }
}

fn differences<G: Game>(stored: &State<G>, folded: &State<G>) -> Vec<(FindingKind, String)> {
    let mut found = Vec::new();
    let [ours, theirs] = [stored, folded].map(|it| (it.seed(), it.editions(), it.live()));
    if ours != theirs {
        found.push((FindingKind::Snapshot, "the live state".to_owned()));
    }
    if stored.flags() != folded.flags() {
        found.push((FindingKind::Flags, "the global flags".to_owned()));
    }
    let masks: BTreeMap<_, _> = stored.masks().iter().chain(folded.masks().iter()).collect();
    let differs = |place: &&G::Place| stored.masks().get(place) != folded.masks().get(place);
    let name = |place| (FindingKind::Mask, format!("the mask of {place:?}"));
    found.extend(masks.into_keys().filter(differs).map(name));
    found
}
