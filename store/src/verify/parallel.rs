//! Verifying on several threads. They only detect whether there is a difference. If so, a single
//! thread verifies again to find it, so the result never depends on the number of threads.

use std::collections::VecDeque;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};

use sunstone_engine::{Game, State};

use super::{Divergence, Rules};
use crate::error::Result;
use crate::{Archive, Mark, Replay};

/// Sizes the stretches: short enough that the threads end together, and long enough to be worth
/// starting.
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
    /// A multithreaded [`verify_with`](Self::verify_with), with the same result. Calls `progress`
    /// with the number of records that agree so far.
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
        // Under other rules the states differ from the log's, so no thread could start midway.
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
                // If no thread can be spawned, this one takes every stretch.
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

    /// Folds on to the first step boundary at or after `records`. It may jump to a snapshot, which
    /// is checked by the thread that verifies up to there.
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
    /// Verifies stretches until none is left. Returns `None` if one differs or cannot be read.
    fn share<G: Game>(&self) -> Option<()> {
        let (replay, last) = (self.archive.replay::<G>().ok()?, self.archive.end().records);
        let mut here = (replay.genesis_state.clone(), self.archive.start);
        loop {
            let from = self.next.fetch_add(self.stretch_records, Relaxed);
            if from >= last || self.has_failed.load(Relaxed) {
                return Some(());
            }
            let (until, mut reached) = (from.saturating_add(self.stretch_records), None);
            // The last stretch does not stop early, so that a missed timer or a crash is checked too.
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
