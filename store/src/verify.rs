//! Runs the rules again on the recorded inputs, and compares every record by value.

use std::fmt;

use sunstone_core::{Cause, Edition, Fault, Game, Record, Simulation, State, Step, Tick};

use crate::error::Result;
use crate::migration::check_rules;
use crate::{Entry, Error, Mark, Replay};

/// Which version of the rules to verify against.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Rules {
    /// The version that each stretch of the log was played under.
    #[default]
    Recorded,
    /// This build's version, to see what it would have done instead.
    Latest,
}

/// Why a log and its replay part.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Reason {
    /// The rules do not produce what was recorded.
    Rules,
    /// The rules panicked.
    Fault(Fault),
    /// A stored snapshot is not what the log folds to.
    StaleSnapshot,
    /// The log cannot be read any further. The text says where.
    DamagedBytes(String),
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Rules => f.write_str("the rules do not produce what was recorded"),
            Self::Fault(fault) => fault.fmt(f),
            Self::StaleSnapshot => f.write_str("a stored snapshot is not what the log folds to"),
            Self::DamagedBytes(problem) => f.write_str(problem),
        }
    }
}

/// The first difference between a log and its replay.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Divergence<G: Game> {
    /// When they part.
    pub tick: Tick,
    /// The number of the first record that differs.
    pub seq: u64,
    /// Why.
    pub reason: Reason,
    /// What the log has there, if anything.
    pub recorded: Option<Record<G>>,
    /// What the rules give there, if anything.
    pub replayed: Option<Record<G>>,
}

impl<G: Game> Divergence<G> {
    fn new(tick: Tick, seq: u64, reason: Reason) -> Self {
        Self {
            tick,
            seq,
            reason,
            recorded: None,
            replayed: None,
        }
    }

    /// Compares the step at `seq`. One that comes earlier than the other is unmatched.
    fn between(seq: u64, recorded: Option<&Step<G>>, replayed: Option<&Step<G>>) -> Option<Self> {
        if recorded == replayed {
            return None;
        }
        let tick = recorded
            .into_iter()
            .chain(replayed)
            .map(|step| step.tick)
            .min()?;
        let [recorded, replayed] = [recorded, replayed].map(|step| {
            step.filter(|step| step.tick == tick)
                .map_or(Vec::new(), |step| step.records().collect())
        });
        let same = recorded
            .iter()
            .zip(&replayed)
            .take_while(|(a, b)| a == b)
            .count();
        Some(Self {
            recorded: recorded.into_iter().nth(same),
            replayed: replayed.into_iter().nth(same),
            ..Self::new(tick, seq + same as u64, Reason::Rules)
        })
    }
}

impl<G: Game> Replay<'_, G> {
    /// Plays the inputs again, and gives the first difference, or nothing if the log is just what
    /// the rules produce. Damage and stale snapshots count as differences.
    ///
    /// # Errors
    /// If the log cannot be looked at: the disk fails, or it needs a newer build.
    pub fn verify(&self) -> Result<Option<Divergence<G>>> {
        self.verify_with(Rules::Recorded, |_| {})
    }

    /// The same under chosen `rules`, calling `progress` after each step that agrees.
    ///
    /// # Errors
    /// As for [`verify`](Self::verify).
    pub fn verify_with(
        &self,
        rules: Rules,
        mut progress: impl FnMut(&Mark),
    ) -> Result<Option<Divergence<G>>> {
        let mut first = self.genesis_state.editions()[0].clone();
        choose_rules(&mut first, rules)?;
        let mut game = Simulation::new(State::new(self.archive.seed(), first), Tick(0));
        let snapshots = match rules {
            Rules::Recorded => self.archive.source.snapshot_marks(),
            // Other rules give another state, which says nothing against a snapshot.
            Rules::Latest => Vec::new(),
        };

        let mut agreed = self.archive.start;
        for entry in self.steps() {
            let mut entry = match entry {
                Err(error @ Error::Damaged { record, .. }) => {
                    let reason = Reason::DamagedBytes(error.to_string());
                    return Ok(Some(Divergence::new(agreed.tick, record, reason)));
                }
                other => other?,
            };
            if let Cause::Upgrade(edition) = &mut entry.step.cause {
                choose_rules(edition, rules)?;
            }
            let divergence = compare(&mut game, &entry);
            if divergence.is_some() {
                return Ok(divergence);
            }
            agreed = entry.end;
            let has_snapshot = snapshots
                .binary_search_by_key(&agreed.records, |m| m.records)
                .is_ok();
            if has_snapshot && self.is_stale(&agreed, game.view().state) {
                return Ok(Some(Divergence::new(
                    agreed.tick,
                    agreed.records,
                    Reason::StaleSnapshot,
                )));
            }
            progress(&agreed);
        }
        Ok(self.missed_timer(&mut game))
    }

    fn is_stale(&self, mark: &Mark, folded: &State<G>) -> bool {
        let stored = self
            .archive
            .source
            .snapshot(mark)
            .and_then(|snapshot| snapshot.restore());
        stored.is_some_and(|stored: State<G>| stored != *folded)
    }

    /// A timer that was due before the log's last tick and is not in it. One due in that very tick
    /// is no difference: a commit can end between two steps of a tick.
    fn missed_timer(&self, game: &mut Simulation<G>) -> Option<Divergence<G>> {
        let (due, _) = G::next_timer(game.view().state)?;
        let seq = self.archive.end().records;
        if due.max(game.view().now) >= self.archive.through() {
            return None;
        }
        match game.advance(due) {
            Ok(step) => Divergence::between(seq, None, step.as_ref()),
            Err(fault) => Some(Divergence::new(fault.tick, seq, Reason::Fault(fault))),
        }
    }
}

fn choose_rules<G: Game>(edition: &mut Edition<G>, rules: Rules) -> Result<()> {
    match rules {
        Rules::Latest => edition.rules = G::RULES,
        Rules::Recorded => check_rules::<G>(edition.rules)?,
    }
    Ok(())
}

/// Runs the step that the rules would take next, and compares it with the recorded one.
fn compare<G: Game>(game: &mut Simulation<G>, entry: &Entry<G>) -> Option<Divergence<G>> {
    let recorded = &entry.step;
    let timer = match recorded.cause {
        Cause::Upgrade(_) => game.approach(recorded.tick),
        _ => game.advance(recorded.tick),
    };
    let replayed = timer.and_then(|timer| match (timer, &recorded.cause) {
        (Some(step), _) => Ok(Some(step)),
        (None, Cause::Timer(_)) => Ok(None),
        (None, cause) => game.run(cause.clone()).map(Some),
    });
    match replayed {
        Ok(replayed) => Divergence::between(entry.seq, Some(recorded), replayed.as_ref()),
        Err(fault) => Some(Divergence {
            recorded: recorded.records().next(),
            ..Divergence::new(fault.tick, entry.seq, Reason::Fault(fault))
        }),
    }
}
