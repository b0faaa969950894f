//! The sums over all the saves of one game, and the tables that they make. They do not grow with the number of saves.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use sunstone_engine::{Measure, Tick};

use super::summary::{OwnFigure, Summary};
use super::table::{Cell, Plot, Table};

pub const HOUR_TICKS: u64 = 3600 * Tick::PER_SECOND as u64;
/// A build's name comes from a player's machine, so past this many the rest are counted as one.
const MOST_BUILDS: usize = 200;

/// How many times there are of each length, in seconds to four significant digits.
#[derive(Default)]
struct Times(BTreeMap<u64, u64>);

impl Times {
    fn add(&mut self, ticks: u64) {
        let seconds = ticks / u64::from(Tick::PER_SECOND);
        let unit = 10u64.pow(seconds.max(1).ilog10().saturating_sub(3));
        *self.0.entry(seconds / unit * unit).or_default() += 1;
    }

    fn count(&self) -> u64 {
        self.0.values().sum()
    }

    /// The least time that so many quarters of them are within.
    fn quartile(&self, quarters: u64) -> Cell {
        let (wanted, mut seen) = ((self.count() * quarters).div_ceil(4), 0);
        let is_reached = |(_, count): &(&u64, &u64)| {
            seen += **count;
            seen >= wanted
        };
        self.0
            .iter()
            .find(is_reached)
            .map_or(Cell::Empty, |it| Cell::Seconds(*it.0))
    }
}

#[derive(Default)]
struct Stage {
    reached: u64,
    stopped: u64,
    still_playing: u64,
    sittings_ended: u64,
}

#[derive(Default)]
struct Build {
    lengths: Times,
    ticks: u64,
    not_closed: u64,
}

#[derive(Default)]
struct Row {
    sums: [u64; 2],
    times: Times,
}

#[derive(Default)]
pub struct Totals {
    pub saves: u64,
    pub ticks: u64,
    pub events: u64,
    pub sittings: u64,
    stages: BTreeMap<String, Stage>,
    builds: BTreeMap<String, Build>,
    inputs: BTreeMap<String, u64>,
    refusals: BTreeMap<[String; 2], u64>,
    figures: BTreeMap<OwnFigure, BTreeMap<String, Row>>,
}

/// Sorts so that L9 comes before L10.
fn in_natural_order<T>(rows: &BTreeMap<String, T>) -> Vec<(&String, &T)> {
    let parts = |name: &str| {
        Vec::from_iter(
            name.as_bytes()
                .chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit())
                .map(|it| {
                    (
                        if it[0].is_ascii_digit() { it.len() } else { 0 },
                        it.to_vec(),
                    )
                }),
        )
    };
    let mut rows = Vec::from_iter(rows);
    rows.sort_by_cached_key(|it| parts(it.0));
    rows
}

fn hours(ticks: u64) -> Cell {
    Cell::ratio(ticks, HOUR_TICKS, Cell::Decimal)
}

fn table(
    (name, title): (&str, &str),
    headings: &[&str],
    plot: Plot,
    rows: impl IntoIterator<Item = Vec<Cell>>,
) -> Table {
    Table {
        name: name.to_owned(),
        title: title.to_owned(),
        headings: headings.iter().map(|&it| it.to_owned()).collect(),
        rows: rows.into_iter().collect(),
        plot,
    }
}

impl Totals {
    /// A save that was played at `playing_since` or later is still being played.
    pub fn add(&mut self, save: Summary, playing_since: u64) {
        (self.saves, self.ticks, self.events) = (
            self.saves + 1,
            self.ticks + save.ticks_played,
            self.events + save.events,
        );
        save.stages
            .into_iter()
            .for_each(|it| self.stages.entry(it).or_default().reached += 1);
        let last = self.stages.entry(save.stage).or_default();
        *if save.last_played >= Some(playing_since) {
            &mut last.still_playing
        } else {
            &mut last.stopped
        } += 1;
        for sitting in save.sittings {
            self.stages.entry(sitting.stage).or_default().sittings_ended += 1;
            let has_room =
                self.builds.len() < MOST_BUILDS || self.builds.contains_key(&sitting.build);
            let (build, ticks) = (
                self.builds
                    .entry(if has_room {
                        sitting.build
                    } else {
                        "others".to_owned()
                    })
                    .or_default(),
                sitting.ticks_played,
            );
            build.lengths.add(ticks);
            (self.sittings, build.ticks, build.not_closed) = (
                self.sittings + 1,
                build.ticks + ticks,
                build.not_closed + u64::from(sitting.ended_at.is_none()),
            );
        }
        save.inputs
            .into_iter()
            .for_each(|(kind, count)| *self.inputs.entry(kind).or_default() += count);
        save.refusals
            .into_iter()
            .for_each(|(kinds, count)| *self.refusals.entry(kinds).or_default() += count);
        for (figure, rows) in save.figures {
            let (is_a_time, all) = (
                figure.measure == Measure::TimeTo,
                self.figures.entry(figure).or_default(),
            );
            for (name, amounts) in rows {
                let row = all.entry(name).or_default();
                match is_a_time {
                    true => row.times.add(amounts[0]),
                    false => row.sums = [0, 1].map(|it| row.sums[it].saturating_add(amounts[it])),
                }
            }
        }
    }

    /// Those that have no rows are left out.
    pub fn tables(&self) -> Vec<Table> {
        let own = self
            .figures
            .iter()
            .map(|(figure, rows)| own_table(figure, rows));
        [self.stops()]
            .into_iter()
            .chain(own)
            .chain([self.refused(), self.by_build()])
            .filter(|it| !it.rows.is_empty())
            .collect()
    }

    fn stops(&self) -> Table {
        let row = |(name, it): (&String, &Stage)| {
            vec![
                Cell::Text(name.clone()),
                Cell::Count(it.reached),
                Cell::Count(it.stopped),
                Cell::Count(it.still_playing),
                Cell::percent(it.stopped, it.reached),
                Cell::Count(it.sittings_ended),
            ]
        };
        let headings = [
            "stage",
            "reached",
            "stopped",
            "still_playing",
            "percent_stopped",
            "sittings_ended",
        ];
        table(
            ("stops", "Where players stop"),
            &headings,
            Plot::Columns(2, Some(3)),
            in_natural_order(&self.stages).into_iter().map(row),
        )
    }

    fn refused(&self) -> Table {
        let mut rows = Vec::from_iter(&self.refusals);
        rows.sort_by_key(|it| Reverse(it.1));
        let row = |([input, reason], &count): (&[String; 2], &u64)| {
            vec![
                Cell::Text(input.clone()),
                Cell::Text(reason.clone()),
                Cell::Count(count),
                Cell::percent(count, self.inputs.get(input).copied().unwrap_or(0)),
            ]
        };
        table(
            ("refusals", "What is refused most"),
            &["input", "reason", "times", "percent_of_tries"],
            Plot::Bars(2),
            rows.into_iter().map(row),
        )
    }

    fn by_build(&self) -> Table {
        let row = |(name, it): (&String, &Build)| {
            vec![
                Cell::Text(name.clone()),
                Cell::Count(it.lengths.count()),
                hours(it.ticks),
                it.lengths.quartile(2),
                Cell::Count(it.not_closed),
            ]
        };
        let headings = ["build", "sittings", "hours", "median_seconds", "not_closed"];
        table(
            ("sittings", "Sittings, by build"),
            &headings,
            Plot::Bars(1),
            in_natural_order(&self.builds).into_iter().map(row),
        )
    }
}

fn own_table(figure: &OwnFigure, rows: &BTreeMap<String, Row>) -> Table {
    let ([row, amount, whole], mut rows) = (
        figure.headings.each_ref().map(String::as_str),
        in_natural_order(rows),
    );
    match figure.measure {
        Measure::Total => rows.sort_by_key(|it| Reverse(it.1.sums[0])),
        Measure::Share => rows.sort_by_key(|it| Reverse(it.1.sums[1])),
        Measure::TimeTo | Measure::Hourly | Measure::Series => {}
    }
    let total = rows
        .iter()
        .fold(0, |sum: u64, it| sum.saturating_add(it.1.sums[0]));
    let (headings, plot): (&[&str], _) = match figure.measure {
        Measure::TimeTo => (
            &[
                row,
                "saves",
                "quick_seconds",
                "median_seconds",
                "slow_seconds",
            ],
            Plot::Ranges(3, [2, 4]),
        ),
        Measure::Hourly => (&[row, amount, "hours", "an_hour"], Plot::Columns(3, None)),
        Measure::Share => (&[row, amount, whole, "percent"], Plot::Bars(3)),
        Measure::Total | Measure::Series => (&[row, amount, "percent"], Plot::Bars(1)),
    };
    let cells = |(
        name,
        Row {
            sums: [sum, other],
            times,
        },
    ): (&String, &Row)| {
        let rest = match figure.measure {
            Measure::TimeTo => vec![
                Cell::Count(times.count()),
                times.quartile(1),
                times.quartile(2),
                times.quartile(3),
            ],
            Measure::Hourly => vec![
                Cell::Count(*sum),
                hours(*other),
                Cell::ratio(*sum, *other, |it| Cell::Decimal(it * HOUR_TICKS as f64)),
            ],
            Measure::Share => vec![
                Cell::Count(*sum),
                Cell::Count(*other),
                Cell::percent(*sum, *other),
            ],
            Measure::Total | Measure::Series => vec![Cell::Count(*sum), Cell::percent(*sum, total)],
        };
        [Cell::Text(name.clone())].into_iter().chain(rest).collect()
    };
    table(
        (&figure.name, &figure.title),
        headings,
        plot,
        rows.into_iter().map(cells),
    )
}
