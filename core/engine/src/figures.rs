//! A game's own figures, which `stats` gathers from each save and sums over all.

use std::collections::BTreeMap;
use std::fmt::Display;

use serde::{Deserialize, Serialize};

use crate::Tick;

#[doc(hidden)]
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Measure {
    TimeTo,
    Hourly,
    Share,
    Total,
    Series,
}

/// Names one table of `stats`, and says how its rows are summed. `name` is that of its file, so keep to letters, digits and
/// `_`. The headings are those of its columns, and the first says what a row is.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Figure {
    #[doc(hidden)]
    pub measure: Measure,
    #[doc(hidden)]
    pub name: &'static str,
    #[doc(hidden)]
    pub title: &'static str,
    headings: [&'static str; 3],
}

impl Figure {
    /// How long players take to [`reach`](Figures::reach) each row.
    pub const fn time_to(name: &'static str, title: &'static str, row: &'static str) -> Self {
        Self {
            measure: Measure::TimeTo,
            name,
            title,
            headings: [row, "", ""],
        }
    }

    /// The sum of what is [added](Figures::add) to each row.
    pub const fn total(
        name: &'static str,
        title: &'static str,
        [row, amount]: [&'static str; 2],
    ) -> Self {
        Self {
            measure: Measure::Total,
            name,
            title,
            headings: [row, amount, ""],
        }
    }

    /// As `total`, but its rows keep the order of their names, where a total has the largest first.
    pub const fn series(
        name: &'static str,
        title: &'static str,
        headings: [&'static str; 2],
    ) -> Self {
        Self {
            measure: Measure::Series,
            ..Self::total(name, title, headings)
        }
    }

    /// That sum, for each hour that is spent in the row after [`enter`](Figures::enter).
    pub const fn hourly(
        name: &'static str,
        title: &'static str,
        [row, amount]: [&'static str; 2],
    ) -> Self {
        Self {
            measure: Measure::Hourly,
            name,
            title,
            headings: [row, amount, ""],
        }
    }

    /// That sum, as a share of what is [offered](Figures::offer).
    pub const fn share(
        name: &'static str,
        title: &'static str,
        headings: [&'static str; 3],
    ) -> Self {
        Self {
            measure: Measure::Share,
            name,
            title,
            headings,
        }
    }

    #[doc(hidden)]
    pub fn headings(&self) -> [&'static str; 3] {
        self.headings
    }
}

#[derive(Debug, Default)]
struct Table {
    /// Each row's sum or first tick, and then what it has been offered or the ticks that were spent in it.
    rows: BTreeMap<String, [u64; 2]>,
    /// The row that time counts toward, and since when.
    entered: Option<(String, Tick)>,
}

impl Table {
    fn add(&mut self, row: String, column: usize, amount: u64) {
        let sum = &mut self.rows.entry(row).or_default()[column];
        *sum = sum.saturating_add(amount);
    }

    fn leave(&mut self, now: Tick) {
        if let Some((row, since)) = self.entered.take() {
            self.add(row, 1, now.0.saturating_sub(since.0));
        }
    }
}

/// The figures of one save, as far as it has been read. See [`Game::measure`](crate::Game::measure).
#[derive(Debug, Default)]
pub struct Figures {
    #[doc(hidden)]
    pub now: Tick,
    tables: BTreeMap<Figure, Table>,
}

impl Figures {
    fn table(&mut self, figure: Figure) -> &mut Table {
        self.tables.entry(figure).or_default()
    }

    /// Notes that the player has got this far. Only the first time counts.
    pub fn reach(&mut self, figure: Figure, row: impl Display) {
        let now = self.now.0;
        self.table(figure)
            .rows
            .entry(row.to_string())
            .or_insert([now, 0]);
    }

    /// Adds to a row's sum.
    pub fn add(&mut self, figure: Figure, row: impl Display, amount: u64) {
        self.table(figure).add(row.to_string(), 0, amount);
    }

    /// Adds to what a row's sum is a share of.
    pub fn offer(&mut self, figure: Figure, row: impl Display, amount: u64) {
        self.table(figure).add(row.to_string(), 1, amount);
    }

    /// From now on, time counts toward this row, or with `None` toward no row.
    pub fn enter(&mut self, figure: Figure, row: Option<impl Display>) {
        let now = self.now;
        let table = self.table(figure);
        table.leave(now);
        table.entered = row.map(|it| (it.to_string(), now));
    }

    /// Returns each table's rows, for a log that runs through `end`.
    #[doc(hidden)]
    pub fn finish(self, end: Tick) -> Vec<(Figure, BTreeMap<String, [u64; 2]>)> {
        let finish = |(figure, mut table): (Figure, Table)| {
            table.leave(end);
            (figure, table.rows)
        };
        self.tables.into_iter().map(finish).collect()
    }
}
