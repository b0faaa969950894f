//! Runs the rules again on the recorded inputs, and compares every record by value.

#[cfg(feature = "disk")]
mod checkpoint;
mod parallel;

use std::collections::VecDeque;
use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind};

use sunstone_engine::{Cause, Fault, Game, Misfit, Record, Simulation, State, Step, Tick, View};

use crate::archive::CurrentState;
use crate::error::Result;
use crate::log::round_trip;
use crate::migration::check_rules;
use crate::provenance::{CHANGED_START, is_start_changed};
use crate::snapshot::Snapshot;
use crate::{Entry, Error, Mark, Replay};

/// How many of the inputs before a difference are kept to show.
const INPUTS_SHOWN: usize = 8;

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

/// Why a replay diverges from its log.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Reason {
    /// The rules do not produce what was recorded.
    Rules,
    /// The generator no longer produces the place that was played on. The text says which.
    DriftedGenerator(String),
    /// The rules panicked.
    Fault(Fault),
    /// A stored snapshot is not what the log folds to.
    StaleSnapshot,
    /// The log cannot be read any further. The text says where.
    DamagedBytes(String),
    /// The log's first state is not what [`Game::start`] returns, though the version of the rules
    /// is the same. Either `start` has changed without a new version, or the state was forged.
    ChangedStart,
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Rules => f.write_str("the rules do not produce what was recorded"),
            Self::Fault(fault) => fault.fmt(f),
            Self::StaleSnapshot => f.write_str("a stored snapshot is not what the log folds to"),
            Self::ChangedStart => f.write_str(CHANGED_START),
            Self::DamagedBytes(problem) | Self::DriftedGenerator(problem) => f.write_str(problem),
        }
    }
}

/// The first difference between a log and its replay.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Divergence<G: Game> {
    /// The tick at which they diverge.
    pub tick: Tick,
    /// The number of the first record that differs.
    pub seq: u64,
    /// The reason for the difference.
    pub reason: Reason,
    /// What the log has there, if anything.
    pub recorded: Option<Record<G>>,
    /// What the rules produce there, if anything.
    pub replayed: Option<Record<G>>,
    /// The last few inputs up to there, oldest first, each with what came of it in the log.
    pub inputs: Vec<Entry<G>>,
    /// For a stale snapshot or a changed start: the state that is stored, and the one that should be.
    pub states: Option<Box<[State<G>; 2]>>,
    /// Where the rules differ: all the records of the recorded step, and of the replayed one.
    #[doc(hidden)]
    pub steps: Box<[Vec<Record<G>>; 2]>,
}

impl<G: Game> Divergence<G> {
    fn new(tick: Tick, seq: u64, reason: Reason) -> Self {
        Self {
            tick,
            seq,
            reason,
            recorded: None,
            replayed: None,
            inputs: Vec::new(),
            states: None,
            steps: Box::default(),
        }
    }

    /// Compares the recorded and replayed steps at `seq`. If their ticks differ, the earlier step
    /// is compared with nothing.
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
            recorded: recorded.get(same).cloned(),
            replayed: replayed.get(same).cloned(),
            steps: Box::new([recorded, replayed]),
            ..Self::new(tick, seq + same as u64, Reason::Rules)
        })
    }
}

impl<G: Game> Replay<'_, G> {
    /// Plays the inputs again, and returns the first difference, or `None` if the log is exactly
    /// what the rules produce. Damage and stale snapshots count as differences, and so does a
    /// [`Crash`](crate::Crash) that happens again.
    ///
    /// # Errors
    /// If the log cannot be read: the disk fails, or it needs a newer build.
    pub fn verify(&self) -> Result<Option<Divergence<G>>> {
        self.verify_with(Rules::Recorded, |_| {})
    }

    /// Like [`verify`](Self::verify), under the chosen `rules`. Calls `progress` after each step
    /// that agrees.
    ///
    /// # Errors
    /// As for [`verify`](Self::verify).
    pub fn verify_with(
        &self,
        rules: Rules,
        mut progress: impl FnMut(&Mark),
    ) -> Result<Option<Divergence<G>>> {
        let (mut inputs, start) = (
            VecDeque::new(),
            (self.genesis_state.clone(), self.archive.start),
        );
        let goes_on = |mark: &Mark, _: &State<G>| {
            progress(mark);
            true
        };
        let Some(mut divergence) = self.first_difference(rules, start, goes_on, &mut inputs)?
        else {
            return Ok(None);
        };
        divergence.inputs = inputs.into();
        if divergence.reason == Reason::Rules
            && let Some(drift) = self.drift_at(divergence.seq)
        {
            divergence.reason = Reason::DriftedGenerator(drift.to_string());
        }
        Ok(Some(divergence))
    }

    fn first_difference(
        &self,
        rules: Rules,
        (first, mut agreed): (State<G>, Mark),
        mut goes_on: impl FnMut(&Mark, &State<G>) -> bool,
        inputs: &mut VecDeque<Entry<G>>,
    ) -> Result<Option<Divergence<G>>> {
        if agreed == self.archive.start && is_start_changed(self.archive.origin(), &first) {
            let given = State::new(first.seed(), first.editions()[0].clone());
            return Ok(Some(Divergence {
                states: Some(Box::new([first, given])),
                ..Divergence::new(Tick(0), 0, Reason::ChangedStart)
            }));
        }
        let version = rules.version::<G>(first.rules())?;
        let mut game = Simulation::new(first.under_rules(version), agreed.tick);
        let (snapshots, current) = match rules {
            Rules::Recorded => (
                &self.snapshot_places[..],
                self.archive.source.current_state()?,
            ),
            // Other rules produce a different state, so the stored states are not compared.
            Rules::Latest => (&[][..], CurrentState::NotKept),
        };

        for entry in self.steps_after(agreed) {
            let mut entry = match entry {
                Err(error @ Error::Damaged { record, .. }) => {
                    let reason = Reason::DamagedBytes(error.to_string());
                    return Ok(Some(Divergence::new(agreed.tick, record, reason)));
                }
                other => other?,
            };
            if let Cause::Upgrade(edition) = &mut entry.step.cause {
                edition.rules = rules.version::<G>(edition.rules)?;
            }
            let divergence = compare(&mut game, &entry);
            agreed = entry.end;
            let is_in_time = divergence.as_ref().is_none_or(|it| it.tick == agreed.tick);
            if is_in_time && matches!(entry.step.cause, Cause::Input(_)) {
                inputs.drain(..inputs.len().saturating_sub(INPUTS_SHOWN - 1));
                inputs.push_back(entry);
            }
            if divergence.is_some() {
                return Ok(divergence);
            }
            let snapshot = match snapshots.binary_search(&agreed.records) {
                Ok(_) => self.archive.source.snapshot(&agreed)?,
                Err(_) => None,
            };
            let current = match &current {
                CurrentState::Whole(current) if current.root.at.mark == agreed => Some(&**current),
                _ => None,
            };
            let mut stored = snapshot.iter().chain(current);
            if let Some(stale) = stored.find_map(|it| stale(it, game.view().state)) {
                return Ok(Some(stale));
            }
            if !goes_on(&agreed, game.view().state) {
                return Ok(None);
            }
        }
        match self.missed_timer(&mut game) {
            None => self.crash_again(&mut game),
            missed => Ok(missed),
        }
    }

    /// Folds the log through the step with record `seq`, and returns the misfit if the generator no
    /// longer produces the player's place.
    fn drift_at(&self, seq: u64) -> Option<Misfit> {
        let (mut state, start) = self.start_from(|mark| mark.records <= seq);
        let steps = self.steps_after(start).map_while(Result::ok);
        for entry in steps.take_while(|entry| entry.seq <= seq) {
            entry.fold(&mut state).ok()?;
        }
        let (cache, here) = (G::Cache::default(), G::place(state.live(), None)?);
        let view = View::new(&state, &cache, Tick(0));
        catch_panic(|| G::check_pristine(view, &here)).err()
    }

    /// Tries the step that was discarded after the end of the log.
    fn crash_again(&self, game: &mut Simulation<G>) -> Result<Option<Divergence<G>>> {
        let Some(crash) = self.archive.crash() else {
            return Ok(None);
        };
        let (input, tick) = (crash.input::<G>()?, crash.tick.min(self.archive.through()));
        game.check_steps(round_trip::check_step);
        let failure = |fault: Fault, record| Divergence {
            recorded: record,
            ..Divergence::new(fault.tick, self.archive.end().records, Reason::Fault(fault))
        };
        loop {
            let timer = G::next_timer(game.view().state).map(|(_, timer)| Record::Timer(timer));
            match game.advance(tick) {
                Ok(Some(_)) => {}
                Ok(None) => break,
                Err(fault) => return Ok(Some(failure(fault, timer))),
            }
        }
        Ok(input.and_then(|input| {
            let fault = game.run(Cause::Input(input.clone())).err()?;
            Some(failure(fault, Some(Record::Input(input))))
        }))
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

fn stale<G: Game>(snapshot: &Snapshot, folded: &State<G>) -> Option<Divergence<G>> {
    let (stored, mark): (State<G>, _) = (snapshot.restore()?, snapshot.root.at.mark);
    (stored != *folded).then(|| Divergence {
        states: Some(Box::new([stored, folded.clone()])),
        ..Divergence::new(mark.tick, mark.records, Reason::StaleSnapshot)
    })
}

impl Rules {
    /// The version to run, for a stretch that was played under `recorded`.
    fn version<G: Game>(self, recorded: u32) -> Result<u32> {
        match self {
            Self::Latest => Ok(G::RULES),
            Self::Recorded => check_rules::<G>(recorded).map(|()| recorded),
        }
    }
}

/// Runs one of the game's own checks, and turns a panic into a misfit. A forged log can reach
/// states that the check was never written for.
pub fn catch_panic(
    check: impl FnOnce() -> std::result::Result<(), Misfit>,
) -> std::result::Result<(), Misfit> {
    catch_unwind(AssertUnwindSafe(check))
        .unwrap_or_else(|_| Err(Misfit::new("the game's own check panicked")))
}

/// Runs the step that the rules would take next, and compares it with the recorded one.
fn compare<G: Game>(game: &mut Simulation<G>, entry: &Entry<G>) -> Option<Divergence<G>> {
    let recorded = &entry.step;
    let timer = match recorded.cause {
        Cause::Upgrade(_) | Cause::Grant(_) => game.approach(recorded.tick),
        _ => game.advance(recorded.tick),
    };
    let replayed = timer.and_then(|timer| match (timer, &recorded.cause) {
        (Some(step), _) => Ok(Some(step)),
        (None, Cause::Timer(_)) => Ok(None),
        (None, Cause::Grant(grant)) if game.view().would_refuse_grant(grant).is_some() => Ok(None),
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
