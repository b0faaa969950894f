//! Turns real time into ticks.

use std::time::{Duration, Instant};

use sunstone_engine::Tick;

const TICK: Duration = Duration::from_nanos(1_000_000_000 / Tick::PER_SECOND as u64);
/// The limit on catching up: enough for a slow frame, while the time of a suspend or a long stall is dropped.
const MOST_TICKS_AT_ONCE: u32 = 10;

#[derive(Default)]
pub struct Clock {
    next_tick: Option<Instant>,
}

impl Clock {
    /// How many ticks to run now. A stopped clock starts from `now`.
    pub fn ticks_due(&mut self, now: Instant) -> u32 {
        let next = self.next_tick.get_or_insert(now + TICK);
        let mut due = 0;
        while *next <= now {
            due += 1;
            *next = if due < MOST_TICKS_AT_ONCE {
                *next + TICK
            } else {
                now + TICK
            };
        }
        due
    }

    pub fn stop(&mut self) {
        self.next_tick = None;
    }

    pub fn next_tick(&self) -> Option<Instant> {
        self.next_tick
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_second_is_sixty_ticks_but_a_suspend_is_no_burst() {
        let (start, mut clock) = (Instant::now(), Clock::default());
        let at = |millis| start + Duration::from_millis(millis);
        assert_eq!(
            (0..=20)
                .map(|frame| clock.ticks_due(at(frame * 50)))
                .sum::<u32>(),
            60
        );
        assert_eq!(clock.ticks_due(at(3_600_000)), MOST_TICKS_AT_ONCE);
        assert_eq!(clock.ticks_due(at(3_600_020)), 1);
        clock.stop();
        assert_eq!(clock.ticks_due(at(7_200_000)), 0);
    }
}
