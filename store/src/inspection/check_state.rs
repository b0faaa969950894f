//! The half of an audit that needs the game: a fresh fold, checked at every step against the
//! game's invariants, its generator, and each state that is stored.

use std::collections::{BTreeMap, BTreeSet};

use sunstone_engine::{Game, State, View};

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
use crate::verify::catch_panic;
use crate::{Error, Provenance};

/// The cap on invariant and generator findings, since one cause can break every step after it.
const MOST_FINDINGS: usize = 100;

pub struct StateCheck<'a, G: Game> {
    save: &'a Inspection,
    /// The end of each segment that should have a snapshot, by its count of records.
    segment_ends: BTreeMap<u64, Mark>,
    state: Option<State<G>>,
    cache: G::Cache,
    /// The places that had masks at the step before, and the one that the player was at.
    places: Vec<G::Place>,
    here: Option<G::Place>,
    drifted: BTreeSet<G::Place>,
    /// The index of the finding for a broken invariant, while it stays broken.
    broken: Option<usize>,
    has_stopped: bool,
    results: Results,
}

#[derive(Default)]
pub struct Results {
    /// The log's start state, if a copy of its first block has it.
    pub start: Option<Start>,
    pub provenance: Provenance,
    pub end: Mark,
    pub snapshots: u64,
    pub findings: Vec<Finding>,
}

/// A [`StateCheck`] of any game.
pub trait CheckSteps {
    /// Folds and checks a step. Returns `false` if it, or an earlier step, could not be folded.
    fn step(&mut self, step: &EncodedStep, file: &str) -> Result<bool>;
    fn results(&mut self) -> &mut Results;
}

impl<'a, G: Game> StateCheck<'a, G> {
    pub fn new(save: &'a Inspection) -> Self {
        let has_snapshots = save
            .head
            .as_ref()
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
            has_stopped: false,
            results: Results::default(),
        }
    }

    fn fold(&mut self, stored: &EncodedStep, file: &str, span: (Mark, Mark)) -> Result<State<G>> {
        let Some(mut state) = self.state.take() else {
            return self.begin(stored, file, span);
        };
        let entry = crate::Entry::new(stored.decode()?, stored);
        entry.fold(&mut state)?;
        self.results.provenance.follow(&entry.step);
        Ok(state)
    }

    /// Returns the log's start state, from any intact copy of its first block, or from sled in an
    /// old folder.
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
        self.results.snapshots += u64::from(genesis.start.is_some() && self.save.bundle.is_none());
        self.results.start.clone_from(&genesis.start);
        self.results.provenance = Provenance::at_the_start(genesis.origin(), &state);
        if is_start_changed(genesis.origin(), &state) {
            let kind = FindingKind::ChangedStart;
            (self.results.findings).push(Finding::new(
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
        let view = View::new(state, &self.cache, self.results.end.tick);
        for place in places() {
            let is_entered = here != self.here && here.as_ref() == Some(place);
            if (is_entered || self.places.binary_search(place).is_err())
                && let Err(problem) = catch_panic(|| G::check_pristine(view, place))
                && self.drifted.insert(place.clone())
            {
                let kind = FindingKind::DriftedGenerator;
                self.results
                    .findings
                    .push(Finding::new(kind, file, span, problem, Remedy::Report));
            }
        }
        (self.places, self.here) = (places().cloned().collect(), here);
    }

    fn check_invariants(&mut self, state: &State<G>, file: &str, span: (Mark, Mark)) {
        let view = View::new(state, &self.cache, self.results.end.tick);
        match (catch_panic(|| G::check_invariants(view)), self.broken) {
            (Ok(()), _) => self.broken = None,
            (Err(_), Some(index)) => {
                let finding = &mut self.results.findings[index];
                finding.records.end = self.results.end.records;
                finding.ticks = *finding.ticks.start()..=self.results.end.tick;
            }
            (Err(problem), None) => {
                self.broken = Some(self.results.findings.len());
                let kind = FindingKind::Invariant;
                self.results
                    .findings
                    .push(Finding::new(kind, file, span, problem, Remedy::Report));
            }
        }
    }

    fn check_stored(&mut self, folded: &State<G>, span: (Mark, Mark)) -> Result<()> {
        let save = self.save;
        // A current state that is off the chain is reported by `CopyCheck`.
        if let Some(current) =
            (save.current.as_ref()).filter(|it| it.root.at.mark == self.results.end)
        {
            self.compare(
                Some(current),
                folded,
                ("current state", database::FOLDER),
                span,
            )?;
        }
        if self.segment_ends.get(&self.results.end.records) == Some(&self.results.end) {
            let found = snapshots::read(&save.path, self.results.end.records)?;
            let found = found.filter(|it| it.mark == self.results.end);
            if found.as_ref().is_none_or(|it| it.has_state()) {
                let (stored, file) = (
                    found.and_then(|it| it.unpack()),
                    snapshots::file(self.results.end.records),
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
            (self.results.findings).push(Finding::new(kind, file, span, problem, remedy));
        };
        match stored.filter(|it| it.is_whole()) {
            None => {
                let problem = format!("the {name} here is damaged or missing");
                report(FindingKind::Snapshot, problem, Remedy::Play);
            }
            // An interrupted migration, or a fork by a newer build, can leave a state of a newer
            // schema. It is never used.
            Some(stored) if stored.root.schema > G::SCHEMA => {}
            Some(stored) => {
                for (kind, part) in differences(&stored.upcast()?, folded) {
                    let problem = format!("the {name} here does not have {part} as the log gives");
                    report(kind, problem, Remedy::Repair);
                }
                self.results.snapshots += 1;
            }
        }
        Ok(())
    }
}

impl<G: Game> CheckSteps for StateCheck<'_, G> {
    fn step(&mut self, step: &EncodedStep, file: &str) -> Result<bool> {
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
                self.results
                    .findings
                    .push(Finding::new(kind, file, span, problem, remedy));
                self.has_stopped = true;
                return Ok(false);
            }
            Err(error) => return Err(error),
        };
        self.results.end = step.end;
        if self.results.findings.len() < MOST_FINDINGS {
            self.check_places(&state, file, span);
            self.check_invariants(&state, file, span);
        }
        self.check_stored(&state, span)?;
        self.state = Some(state);
        Ok(true)
    }

    fn results(&mut self) -> &mut Results {
        &mut self.results
    }
}

fn differences<G: Game>(stored: &State<G>, folded: &State<G>) -> Vec<(FindingKind, String)> {
    let mut found = Vec::new();
    let [ours, theirs] =
        [stored, folded].map(|it| (it.seed(), it.editions(), it.grants(), it.live()));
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
