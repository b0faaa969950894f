//! Verifying on several threads. They only find whether all agrees. If not, one thread finds why,
//! so the answer never depends on how many there were.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use sunstone_core::{Game, State};

use super::{Divergence, Rules};
use crate::error::Result;
use crate::{Archive, Mark, Replay};

/// Short enough that the threads end together, and long enough to be worth starting.
const STRETCHES_A_THREAD: u64 = 24;
const SHORTEST_RECORDS: u64 = 5_000;

/// The stretches of a log, which the threads take in turn.
struct Work<'a, F> {
    archive: &'a Archive,
    stretch_records: u64,
    next: AtomicU64,
    agreed: AtomicU64,
    has_failed: AtomicBool,
    progress: &'a F,
}

impl<G: Game> Replay<'_, G> {
    /// The answer of [`verify_with`](Self::verify_with), sooner. `progress` is told how many records agree so far.
    ///
    /// # Errors
    /// As for [`verify`](Self::verify).
    #[doc(hidden)]
    pub fn verify_on(
        &self,
        threads: usize,
        rules: Rules,
        progress: impl Fn(u64) + Sync,
    ) -> Result<Option<Divergence<G>>> {
        let first = self.archive.start.records;
        let length = self.archive.end().records.saturating_sub(first);
        // Under other rules the state is not the log's, so only the start will do to begin from.
        if threads > 1 && rules == Rules::Recorded && length > SHORTEST_RECORDS {
            let work = Work {
                archive: self.archive,
                stretch_records: (length / STRETCHES_A_THREAD / threads as u64)
                    .max(SHORTEST_RECORDS),
                next: first.into(),
                agreed: first.into(),
                has_failed: false.into(),
                progress: &progress,
            };
            let share = || {
                work.has_failed
                    .fetch_or(work.share::<G>().is_none(), Relaxed)
            };
            std::thread::scope(|scope| {
                // If no thread is to be had, this one takes every stretch.
                (1..threads)
                    .for_each(|_| _ = std::thread::Builder::new().spawn_scoped(scope, share));
                share();
            });
            if !work.has_failed.into_inner() {
                return Ok(None);
            }
        }
        self.verify_with(rules, |mark| progress(mark.records))
    }

    /// Moves on to the first end of a step with this many records before it. A snapshot that it
    /// jumps to is checked by whoever verifies up to there.
    fn fold_past(&self, mut from: (State<G>, Mark), records: u64) -> Option<(State<G>, Mark)> {
        let is_ahead = |mark: &Mark| (from.1.records + 1..=records).contains(&mark.records);
        let nearer = self.start_from(|mark| mark.records <= records);
        if is_ahead(&nearer.1) {
            from = nearer;
        }
        let mut steps = self.steps_after(from.1);
        while from.1.records < records {
            let entry = steps.next()?.ok()?;
            entry.fold(&mut from.0).ok()?;
            from.1 = entry.end;
        }
        Some(from)
    }
}

impl<F: Fn(u64)> Work<'_, F> {
    /// Takes stretches until none is left. Gives nothing if one does not agree, or cannot be read.
    fn share<G: Game>(&self) -> Option<()> {
        let (replay, last) = (self.archive.replay::<G>().ok()?, self.archive.end().records);
        let mut here = (replay.genesis_state.clone(), self.archive.start);
        loop {
            let from = self.next.fetch_add(self.stretch_records, Relaxed);
            if from >= last || self.has_failed.load(Relaxed) {
                return Some(());
            }
            let (until, mut reached) = (from.saturating_add(self.stretch_records), None);
            // The last stretch runs on, to see what should have come after the end.
            let goes_on = |mark: &Mark, state: &State<G>| {
                reached = (mark.records >= until && until < last).then(|| (state.clone(), *mark));
                reached.is_none()
            };
            let start = replay.fold_past(here, from)?;
            let outcome =
                replay.first_difference(Rules::Recorded, start, goes_on, &mut VecDeque::new());
            matches!(outcome, Ok(None)).then_some(())?;
            let length = until.min(last) - from;
            (self.progress)(self.agreed.fetch_add(length, Relaxed) + length);
            match reached {
                Some(end) => here = end,
                None => return Some(()),
            }
        }
    }
}
