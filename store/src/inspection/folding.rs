//! The half of an audit that needs the game: a fresh fold, checked at every step against the
//! game's invariants, its generator, and each state that sled has stored.

use std::collections::{BTreeMap, BTreeSet};

use sunstone_core::{Game, State, View};

use super::report::{Finding, FindingKind, Remedy};
use crate::Error;
use crate::error::Result;
use crate::folder::database::{self, Database};
use crate::log::genesis::{Genesis, Origin};
use crate::log::mark::Mark;
use crate::log::record::EncodedStep;
use crate::snapshot::Snapshot;
use crate::verify::unpanicking;

/// One cause can break every step after it. Past this many, more findings tell nothing more.
const MOST_FINDINGS: usize = 100;

pub struct Folding<'a, G: Game> {
    database: Option<&'a Database>,
    /// Where sled has snapshots and where it has the current state, by their counts of records.
    stored: BTreeSet<u64>,
    current: Option<u64>,
    state: Option<State<G>>,
    cache: G::Cache,
    /// The places that had masks at the step before, and the one that the player was at.
    places: Vec<G::Place>,
    here: Option<G::Place>,
    drifted: BTreeSet<G::Place>,
    /// The finding that an invariant's break is in, while it stays broken.
    broken: Option<usize>,
    pub origin: Origin,
    pub end: Mark,
    has_stopped: bool,
    pub snapshots: u64,
    pub findings: Vec<Finding>,
}

impl<'a, G: Game> Folding<'a, G> {
    pub fn new(database: Option<&'a Database>) -> Self {
        let roots = database.map(Database::snapshot_roots).unwrap_or_default();
        let current = database.and_then(Database::current_root);
        Self {
            database,
            stored: roots.iter().map(|root| root.at.mark.records).collect(),
            current: current.map(|root| root.at.mark.records),
            state: None,
            cache: G::Cache::default(),
            places: Vec::new(),
            here: None,
            drifted: BTreeSet::new(),
            broken: None,
            origin: Origin::default(),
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
        let state = match self.fold(step) {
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
        self.check_stored(&state, span);
        self.state = Some(state);
        Ok(true)
    }

    fn fold(&mut self, stored: &EncodedStep) -> Result<State<G>> {
        let Some(mut state) = self.state.take() else {
            let genesis = Genesis::from_bytes(&stored.bytes)?;
            self.origin = genesis.origin();
            return genesis.state();
        };
        crate::Entry::new(stored.decode()?, stored).fold(&mut state)?;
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

    fn check_stored(&mut self, folded: &State<G>, span: (Mark, Mark)) {
        let Some(database) = self.database else {
            return;
        };
        let records = self.end.records;
        let snapshot = (self.stored.contains(&records)).then(|| database.snapshot(records));
        let current = (self.current == Some(records)).then(|| database.current());
        for (name, stored) in [("snapshot", snapshot), ("current state", current)] {
            // One that is off the chain is reported with the rest of sled's troubles.
            let Some(stored) = stored.flatten().filter(|it| it.root.at.mark == self.end) else {
                continue;
            };
            let mut report = |kind, problem: String, remedy| {
                self.findings
                    .push(Finding::new(kind, database::FOLDER, span, problem, remedy));
            };
            if !stored.is_whole() {
                let problem = format!("the {name} here is damaged");
                report(FindingKind::Snapshot, problem, Remedy::Play);
            } else if stored.root.schema == G::SCHEMA {
                self.snapshots += 1;
                for (kind, part) in differences(&stored, folded) {
                    let problem = format!("the {name} here does not have {part} as the log gives");
                    report(kind, problem, Remedy::Repair);
                }
            }
        }
    }
}

fn differences<G: Game>(stored: &Snapshot, folded: &State<G>) -> Vec<(FindingKind, String)> {
    let Some(stored) = stored.restore::<G>() else {
        return vec![(FindingKind::Snapshot, "its parts".to_owned())];
    };
    let mut found = Vec::new();
    let [ours, theirs] = [&stored, folded].map(|it| (it.seed(), it.editions(), it.live()));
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
