//! Bookmarks and sittings: what is noted about a log outside its chain. Two copies of them merge, in any order.

use std::cmp::Reverse;
use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};
use sunstone_engine::Tick;

/// Earlier sittings are dropped, since all of them are sent with a save.
const MOST_SITTINGS: usize = 1_000;

/// A moment that someone has marked.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Bookmark {
    /// The tick that was marked.
    pub tick: Tick,
    /// The text that describes it.
    pub label: String,
}

impl Bookmark {
    /// A longer label is cut to this many characters.
    const LONGEST_LABEL: usize = 200;

    pub(crate) fn new(tick: Tick, label: &str) -> Self {
        let label = label.chars().take(Self::LONGEST_LABEL).collect();
        Self { tick, label }
    }
}

/// One time that a save was open to play. Its times of day are seconds since 1970, by the player's clock.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Sitting {
    /// The tick at which it began.
    pub from: Tick,
    /// When that was.
    pub started_at: u64,
    /// The build of the game that was played.
    pub build: String,
    /// The tick at which the save was closed, and when that was. It is `None` if the game was killed, or is still running.
    pub end: Option<(Tick, u64)>,
}

#[cfg(feature = "disk")]
impl Sitting {
    const LONGEST_BUILD: usize = 80;

    fn seconds_now() -> u64 {
        std::time::UNIX_EPOCH.elapsed().map_or(0, |it| it.as_secs())
    }

    pub(crate) fn starting(from: Tick, build: &str) -> Self {
        Self {
            from,
            started_at: Self::seconds_now(),
            build: build.chars().take(Self::LONGEST_BUILD).collect(),
            end: None,
        }
    }

    pub(crate) fn ending(self, tick: Tick) -> Self {
        Self {
            end: Some((tick, Self::seconds_now())),
            ..self
        }
    }
}

/// Each list is sorted, with no duplicates.
#[doc(hidden)]
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Annotations {
    pub bookmarks: Vec<Bookmark>,
    pub sittings: Vec<Sitting>,
}

impl Annotations {
    pub fn is_empty(&self) -> bool {
        self.bookmarks.is_empty() && self.sittings.is_empty()
    }

    pub fn add_bookmark(&mut self, bookmark: Bookmark) {
        self.bookmarks.push(bookmark);
        self.tidy();
    }

    pub fn add_sitting(&mut self, sitting: Sitting) {
        self.sittings.push(sitting);
        self.tidy();
    }

    pub fn merge(&mut self, other: &Self) {
        self.bookmarks.extend_from_slice(&other.bookmarks);
        self.sittings.extend_from_slice(&other.sittings);
        self.tidy();
    }

    /// Of two copies of one sitting, the one with the later end is kept.
    pub(crate) fn tidy(&mut self) {
        self.bookmarks.sort();
        self.bookmarks.dedup();
        self.sittings
            .sort_by_key(|it| (it.from, it.started_at, Reverse(it.end), it.build.clone()));
        self.sittings.dedup_by_key(|it| (it.from, it.started_at));
        self.sittings
            .drain(..self.sittings.len().saturating_sub(MOST_SITTINGS));
    }

    /// Drops all that lies outside a log.
    pub fn keep_within(&mut self, ticks: RangeInclusive<Tick>) {
        self.bookmarks.retain(|it| ticks.contains(&it.tick));
        self.sittings.retain(|it| ticks.contains(&it.from));
        for sitting in &mut self.sittings {
            sitting.end.take_if(|it| !ticks.contains(&it.0));
        }
    }
}
