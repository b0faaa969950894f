//! Plans the migration of a save to this build. History is never rewritten: old records are upcast
//! as they are read, so a migration is one more step, an upgrade, at the end of the log.

use std::path::PathBuf;

use sunstone_engine::{Cause, Edition, Game, Simulation, State, Tick};

use crate::archive::CurrentState;
use crate::error::Result;
use crate::log::record::EncodedStep;
use crate::log::round_trip;
use crate::{Error, Mark, Notice, Replay};

/// A save before and after a migration.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Receipt<G: Game> {
    /// The end of the log before, with its schema and rules versions.
    pub from: Mark,
    /// The end of the log after. It equals `from` if the save was up to date.
    pub to: Mark,
    /// The state as the old build stored it, upcast. Where none is stored, as in a bundle, it is
    /// the fold of the log.
    pub before: State<G>,
    /// The fold of the whole log, upcast, and then of the upgrade.
    pub after: State<G>,
    /// Whether the stored state equals the fold of the log, if one is stored. If not, the upcasts
    /// of events and of states disagree, or the state was stale. The log is authoritative.
    pub stored_agrees: Option<bool>,
    /// Why that check could not be made, of a save that should have a stored state.
    pub unchecked: Option<&'static str>,
    /// The path of the backup from before the migration, or `None` if nothing was written.
    pub backup: Option<PathBuf>,
    /// The damage that was found or healed during the migration.
    pub notices: Vec<Notice>,
}

/// Fails if the schema or the rules at `mark` are newer than this build's.
pub(crate) fn check_playable<G: Game>(mark: &Mark) -> Result<()> {
    check_readable::<G>(mark.schema)?;
    check_rules::<G>(mark.rules)
}

pub(crate) fn check_readable<G: Game>(schema: u32) -> Result<()> {
    Error::if_newer("schema", schema, G::SCHEMA)
}

/// A log from newer rules can still be folded, but it cannot be verified or played on.
pub(crate) fn check_rules<G: Game>(rules: u32) -> Result<()> {
    Error::if_newer("rules", rules, G::RULES)
}

pub(crate) fn is_old<G: Game>(mark: &Mark) -> bool {
    mark.schema < G::SCHEMA || mark.rules < G::RULES
}

/// The upgrade that follows `end`, and the state after it.
pub(crate) fn upgrade<G: Game>(
    state: State<G>,
    end: &Mark,
    now: Tick,
) -> Result<(EncodedStep, State<G>)> {
    let edition = Edition::new(G::RULES, G::upgrade_tuning(state.tuning()));
    let mut game = Simulation::new(state, now);
    game.check_steps(round_trip::check_step);
    let step = game.run(Cause::Upgrade(edition))?;
    Ok((EncodedStep::new(end, &step)?, game.view().state.clone()))
}

impl<G: Game> Replay<'_, G> {
    /// What a migration would do, found by folding the whole log. Nothing is written.
    ///
    /// # Errors
    /// If the save is from a newer build or is damaged, or an upcaster or the upgrade fails.
    pub fn plan_migration(&self) -> Result<Receipt<G>> {
        let from = self.archive.end();
        check_playable::<G>(&from)?;
        let (stored, mut unchecked) = match self.archive.source.current_state()? {
            CurrentState::NotKept => (None, None),
            CurrentState::Whole(stored) => (Some((stored.root.at.mark, stored.upcast()?)), None),
            CurrentState::Unavailable(why) => (None, Some(why)),
        };
        // After a kill, the stored state can be a commit short of the end.
        let compare = |mark: &Mark, folded: &State<G>| {
            let here = stored.as_ref().filter(|(at, _)| at == mark);
            here.map(|(_, stored)| stored == folded)
        };
        let mut folded = self.genesis_state.clone();
        let mut stored_agrees = compare(&self.archive.start, &folded);
        for entry in self.steps() {
            let entry = entry?;
            entry.fold(&mut folded)?;
            stored_agrees = stored_agrees.or_else(|| compare(&entry.end, &folded));
        }
        if stored.is_some() && stored_agrees.is_none() {
            unchecked = Some("the database is of another history");
        }
        let stored = stored.filter(|(at, _)| *at == from || stored_agrees == Some(false));
        let before = stored.map_or_else(|| folded.clone(), |(_, state)| state);
        let (to, after) = if is_old::<G>(&from) {
            let (step, after) = upgrade(folded, &from, self.archive.through())?;
            (step.end, after)
        } else {
            (from, folded)
        };
        Ok(Receipt {
            from,
            to,
            before,
            after,
            stored_agrees,
            unchecked,
            backup: None,
            notices: Vec::new(),
        })
    }
}
