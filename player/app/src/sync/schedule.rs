//! When the next push or sync is due.

use std::time::{Duration, Instant};

use sunstone_engine::Tick;

/// Under half a minute, so that with the commit before it and the push itself no more than that is ever only on the disk.
const PUSH_INTERVAL: Duration = Duration::from_secs(28);
/// Progression is pushed at once, but no more often than this.
const SHORTEST_INTERVAL: Duration = Duration::from_secs(3);
const PULL_INTERVAL: Duration = Duration::from_secs(20);
const FIRST_RETRY: Duration = Duration::from_secs(4);
const SLOWEST_RETRY: Duration = Duration::from_secs(120);

/// How far an open game has been saved.
#[derive(Clone, Copy, PartialEq)]
pub struct Position {
    pub records: u64,
    pub through: Tick,
    /// The count of records after its last progression event.
    pub progressed_by: u64,
}

#[derive(Default)]
pub struct Schedule {
    /// When the last pass began, and where the game then was. It is `None` if one is wanted at once.
    last: Option<(Instant, Option<Position>)>,
    failures: u32,
    retry_at: Option<Instant>,
}

impl Schedule {
    /// Something has changed that is worth a pass at once. A pause that a server has asked for is kept by its client.
    pub fn hurry(&mut self) {
        (self.last, self.retry_at) = (None, None);
    }

    pub fn is_hurried(&self) -> bool {
        self.last.is_none()
    }

    /// Returns `None` if there is nothing to do, however long is waited. At the title screen, `position` is `None`.
    pub fn due(&self, position: Option<Position>, now: Instant) -> Option<Instant> {
        let (None, Some((began, before))) = (self.retry_at, self.last) else {
            return Some(self.retry_at.unwrap_or(now));
        };
        match (before, position) {
            (None, None) => Some(began + PULL_INTERVAL),
            (Some(before), Some(position))
                if (before.records, before.through) == (position.records, position.through) =>
            {
                None
            }
            (Some(before), Some(position))
                if (before.records + 1..=position.records).contains(&position.progressed_by) =>
            {
                Some(began + SHORTEST_INTERVAL)
            }
            (Some(_), Some(_)) => Some(began + PUSH_INTERVAL),
            _ => Some(now),
        }
    }

    pub fn begin(&mut self, position: Option<Position>, now: Instant) {
        (self.last, self.retry_at) = (Some((now, position)), None);
    }

    /// The remote has answered. If some save was not done even so, that is tried again at the usual pace.
    pub fn succeed(&mut self, is_all_done: bool) {
        self.failures = 0;
        if let Some((_, Some(position))) = self.last.as_mut().filter(|_| !is_all_done) {
            position.through.0 = u64::MAX;
        }
    }

    /// Each failure in a row doubles the wait. `spread`, from 0 to 1, keeps many players from all coming back at once.
    pub fn fail(&mut self, asked: Option<Duration>, spread: f32, now: Instant) {
        let wait = (FIRST_RETRY * (1 << self.failures.min(8)))
            .min(SLOWEST_RETRY)
            .mul_f32(1.0 - spread / 2.0);
        (self.failures, self.retry_at) = (
            self.failures + 1,
            Some(now + wait.max(asked.unwrap_or_default())),
        );
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn play_is_pushed_within_half_a_minute_and_progression_sooner_and_failures_back_off() {
        let (start, mut schedule) = (Instant::now(), Schedule::default());
        let at = |records, progressed_by| {
            Some(Position {
                records,
                through: Tick(records),
                progressed_by,
            })
        };
        let wait = |schedule: &Schedule, position| {
            schedule
                .due(position, start)
                .map(|it| (it - start).as_secs())
        };
        assert_eq!(wait(&schedule, None), Some(0));
        schedule.begin(None, start);
        assert_eq!(
            [None, at(9, 0)].map(|it| wait(&schedule, it)),
            [Some(20), Some(0)]
        );
        schedule.begin(at(9, 5), start);
        // The third has progression that is not on the disk yet.
        let positions = [at(9, 5), at(20, 5), at(20, 21), at(21, 21), None];
        assert_eq!(
            positions.map(|it| wait(&schedule, it)),
            [None, Some(28), Some(28), Some(3), Some(0)]
        );

        schedule.succeed(false);
        assert_eq!(wait(&schedule, at(9, 5)), Some(28));

        let waits = [None, None, Some(900), None, None, None, None].map(|asked| {
            schedule.fail(asked.map(Duration::from_secs), 0.0, start);
            wait(&schedule, at(9, 5)).unwrap()
        });
        assert_eq!(waits, [4, 8, 900, 32, 64, 120, 120]);
    }
}
