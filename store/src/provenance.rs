//! The rules versions and tunings that a log was played under, and the grants that it has taken.

use sunstone_engine::{Cause, Edition, Game, State, Step, TakenGrant, Tick};

use crate::error::Result;
use crate::{Origin, Replay};

/// A part of a log that was played under one version of the rules and one tuning.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stretch {
    /// When it began. For the one that is in force at a base this is the base's tick, and for those
    /// before that it is not known.
    pub from: Option<Tick>,
    /// The version of the rules.
    pub rules: u32,
    /// Whether its tuning is a release's default, by [`Game::is_default_tuning`].
    pub has_default_tuning: bool,
}

/// The facts that decide whether a log is standard: its origin, its start state, its tunings and its grants.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Provenance {
    /// Where the log begins.
    pub origin: Origin,
    /// Whether its start state is one that neither [`Game::start`] nor [`Game::legacy_start`]
    /// returns. The hash chain does not cover that state, so it cannot be verified.
    pub has_other_start: bool,
    /// Oldest first.
    pub stretches: Vec<Stretch>,
    /// Oldest first, with those from before a base. Their signatures have not been checked.
    pub grants: Vec<TakenGrant>,
}

impl Provenance {
    /// Whether the log starts at a genesis, as this build starts one, and has had nothing but a
    /// release's default tuning, and no grant.
    pub fn is_standard(&self) -> bool {
        let is_default = self.stretches.iter().all(|it| it.has_default_tuning);
        is_default
            && self.grants.is_empty()
            && !self.stretches.is_empty()
            && !self.origin.has_base
            && !self.has_other_start
    }

    /// Returns the provenance of a log before its first step.
    #[doc(hidden)]
    pub fn at_the_start<G: Game>(origin: Origin, first: &State<G>) -> Self {
        let mut provenance = Self {
            origin,
            has_other_start: !origin.has_base && has_other_start(first),
            stretches: Vec::new(),
            grants: first.grants().to_vec(),
        };
        let mut editions = first.editions().iter().peekable();
        while let Some(edition) = editions.next() {
            provenance.push(editions.peek().is_none().then_some(origin.tick), edition);
        }
        provenance
    }

    /// Adds a step if it is an upgrade or a grant, and returns whether it is.
    #[doc(hidden)]
    pub fn follow<G: Game>(&mut self, step: &Step<G>) -> bool {
        match &step.cause {
            Cause::Upgrade(edition) => self.push(Some(step.tick), edition),
            Cause::Grant(grant) => self.grants.push(TakenGrant::new(step.tick, grant)),
            _ => return false,
        }
        true
    }

    fn push<G: Game>(&mut self, from: Option<Tick>, edition: &Edition<G>) {
        self.stretches.push(Stretch {
            // A trimmed log has a few steps from before the first tick that it shows.
            from: from.map(|from| from.max(self.origin.tick)),
            rules: edition.rules,
            has_default_tuning: G::is_default_tuning(&edition.tuning),
        });
    }
}

fn has_other_start<G: Game>(first: &State<G>) -> bool {
    let starts = [State::new, State::legacy];
    (starts.iter()).all(|start| *first != start(first.seed(), first.editions()[0].clone()))
}

/// Whether a log's first state is not the one that the very same rules start with today.
pub(crate) fn is_start_changed<G: Game>(origin: Origin, first: &State<G>) -> bool {
    !origin.has_base && first.rules() == G::RULES && has_other_start(first)
}

pub(crate) const CHANGED_START: &str =
    "the log starts from a state that `start` does not give, under the same version of the rules";

impl<G: Game> Replay<'_, G> {
    /// Returns the provenance of the whole log. In a save folder the snapshots show which segments
    /// have an upgrade or a grant, so only those and the last are read.
    ///
    /// # Errors
    /// If the log is damaged where it is read.
    pub fn provenance(&self) -> Result<Provenance> {
        let mut provenance = Provenance::at_the_start(self.archive.origin(), &self.genesis_state);
        let (source, mut seen) = (self.archive.source.as_ref(), self.archive.start);
        loop {
            let known = provenance.stretches.len() + provenance.grants.len();
            let (state, nearer) = self.start_from(|mark| {
                let snapshot = source.snapshot(mark).ok().flatten();
                snapshot.is_some_and(|it| it.root.contents.change_count() <= known)
            });
            if nearer.records > seen.records
                && state.editions().len() + state.grants().len() == known
            {
                seen = nearer;
            }
            let change = self.steps_after(seen).find(|entry| {
                entry
                    .as_ref()
                    .map_or(true, |it| provenance.follow(&it.step))
            });
            match change.transpose()? {
                Some(entry) => seen = entry.end,
                None => return Ok(provenance),
            }
        }
    }
}
