//! Which of a log's records the viewer lists, and steps to.

use std::borrow::Cow;
use std::collections::HashMap;

use sunstone_plugin::erased::{AnyGame, AnyStep, Sort};

#[derive(Clone, Default, PartialEq)]
pub struct Filter {
    /// A kind is listed if it has any of these in it. One that starts with `-` hides those that have it.
    pub words: String,
    pub shows_movement: bool,
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct Kind {
    name: Cow<'static, str>,
    is_an_event: bool,
    /// A timer is never listed, and a refused input is listed even if it is movement.
    is_a_timer: bool,
    is_refused: bool,
}

/// The kind of every record, so that a rare one is found without reading the log again.
pub struct RecordKinds {
    first_seq: u64,
    records: Vec<u16>,
    numbers: HashMap<Kind, u16>,
    /// For each number: whether it is listed, and whether it is an event.
    listed: Vec<[bool; 2]>,
}

impl Filter {
    fn lets_through(&self, kind: &Kind, game: &AnyGame) -> bool {
        let words = self.words.to_lowercase();
        let (hidden, wanted): (Vec<_>, Vec<_>) = words
            .split([' ', ','])
            .filter(|it| !["", "-"].contains(it))
            .partition(|it| it.starts_with('-'));
        let has = |word: &&str| {
            kind.name
                .to_lowercase()
                .contains(word.trim_start_matches('-'))
                || (kind.is_refused && word.trim_start_matches('-') == "refused")
        };
        let is_movement = game.movement_kinds().contains(&&*kind.name) && !kind.is_refused;
        !kind.is_a_timer
            && !hidden.iter().any(has)
            && if wanted.is_empty() {
                self.shows_movement || !is_movement
            } else {
                wanted.iter().any(has)
            }
    }
}

impl RecordKinds {
    pub fn new() -> Self {
        Self {
            first_seq: 0,
            records: Vec::new(),
            numbers: HashMap::new(),
            listed: Vec::new(),
        }
    }

    pub fn add(&mut self, step: &dyn AnyStep) {
        for record in step.records() {
            let sort = record.sort();
            let kind = Kind {
                name: record.kind().unwrap_or_default(),
                is_an_event: sort == Sort::Event,
                is_a_timer: sort == Sort::Timer,
                is_refused: step.is_refused(),
            };
            // A game whose records are free text could have any number of kinds.
            let next = u16::try_from(self.numbers.len()).ok();
            self.records
                .push(next.map_or(0, |next| *self.numbers.entry(kind).or_insert(next)));
        }
    }

    /// Is called once all is added, with the count of the log's records.
    pub fn end_at(&mut self, records: u64) {
        self.first_seq = records.saturating_sub(self.records.len() as u64);
    }

    pub fn apply(&mut self, filter: &Filter, game: &AnyGame) {
        self.listed = vec![[false; 2]; self.numbers.len()];
        for (kind, &number) in &self.numbers {
            self.listed[usize::from(number)] = [filter.lets_through(kind, game), kind.is_an_event];
        }
    }

    /// The numbers of the listed records in a range, or of only the events among them.
    pub fn listed(
        &self,
        range: std::ops::Range<u64>,
        only_events: bool,
    ) -> impl DoubleEndedIterator<Item = u64> {
        let is_listed = move |seq: &u64| {
            let [is_listed, is_an_event] =
                self.listed[usize::from(self.records[(seq - self.first_seq) as usize])];
            is_listed && (is_an_event || !only_events)
        };
        (range.start.max(self.first_seq)..range.end.min(self.first_seq + self.records.len() as u64))
            .filter(is_listed)
    }
}
