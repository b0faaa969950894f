//! A finished table, as text, as JSON and as CSV.

use std::fmt;

use anyhow::Result;
use serde_json::{Map, Value, json};
use sunstone_engine::Tick;

/// A terminal shows so many rows of a longer table.
const ROWS_SHOWN: usize = 20;

pub enum Cell {
    Text(String),
    Count(u64),
    Decimal(f64),
    Percent(f64),
    /// It is written as h:mm:ss for people, and otherwise in seconds.
    Seconds(u64),
    Empty,
}

/// How a table is drawn. Columns are given by their positions.
pub enum Plot {
    /// An upright bar for each row, with a paler one of another column on top of it.
    Columns(usize, Option<usize>),
    /// An upright bar with a line from one other column to another.
    Ranges(usize, [usize; 2]),
    /// A bar beside each row.
    Bars(usize),
}

pub struct Table {
    pub name: String,
    pub title: String,
    pub headings: Vec<String>,
    pub rows: Vec<Vec<Cell>>,
    pub plot: Plot,
}

pub fn with_commas(number: u64) -> String {
    let digits = number.to_string();
    Vec::from_iter(
        digits
            .as_bytes()
            .rchunks(3)
            .rev()
            .map(String::from_utf8_lossy),
    )
    .join(",")
}

impl Cell {
    pub fn ratio(part: u64, whole: u64, cell: impl Fn(f64) -> Self) -> Self {
        if whole == 0 {
            Self::Empty
        } else {
            cell(part as f64 / whole as f64)
        }
    }

    pub fn percent(part: u64, whole: u64) -> Self {
        Self::ratio(part, whole, |it| Self::Percent(100.0 * it))
    }

    pub fn number(&self) -> f64 {
        match *self {
            Self::Count(it) | Self::Seconds(it) => it as f64,
            Self::Decimal(it) | Self::Percent(it) => it,
            Self::Text(_) | Self::Empty => 0.0,
        }
    }

    fn json(&self) -> Value {
        match self {
            Self::Text(it) => json!(it),
            Self::Count(it) | Self::Seconds(it) => json!(it),
            Self::Decimal(it) | Self::Percent(it) => json!((it * 100.0).round() / 100.0),
            Self::Empty => Value::Null,
        }
    }

    /// A spreadsheet would run a text that starts as a formula does, and a build's name comes from a player's machine.
    fn csv(&self) -> String {
        match self.json() {
            Value::String(it)
                if it.trim_start().starts_with(['=', '+', '-', '@'])
                    || it.starts_with(['\t', '\r']) =>
            {
                format!("'{it}")
            }
            Value::String(it) => it,
            Value::Null => String::new(),
            other => other.to_string(),
        }
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&match *self {
            Self::Text(ref it) => it.replace('\n', " "),
            Self::Count(it) => with_commas(it),
            Self::Decimal(it) if it >= 100.0 => with_commas(it.round() as u64),
            Self::Decimal(it) => format!("{it:.1}"),
            Self::Percent(it) => format!("{it:.1}%"),
            Self::Seconds(it) => Tick(it.saturating_mul(Tick::PER_SECOND.into())).to_string(),
            Self::Empty => "-".to_owned(),
        })
    }
}

impl Table {
    /// A column's heading for people.
    pub fn heading(&self, column: usize) -> String {
        self.headings[column]
            .trim_end_matches("_seconds")
            .replace('_', " ")
    }

    pub fn is_text(&self, column: usize) -> bool {
        self.rows
            .iter()
            .all(|it| matches!(it[column], Cell::Text(_)))
    }

    /// The height of a row's bar.
    pub fn size(&self, row: &[Cell]) -> f64 {
        match self.plot {
            Plot::Columns(column, on_top) => {
                row[column].number() + on_top.map_or(0.0, |it| row[it].number())
            }
            Plot::Ranges(column, _) | Plot::Bars(column) => row[column].number(),
        }
    }

    pub fn json(&self) -> Value {
        let row = |cells: &Vec<Cell>| {
            Map::from_iter(
                self.headings
                    .iter()
                    .cloned()
                    .zip(cells.iter().map(Cell::json)),
            )
        };
        json!({ "title": self.title, "rows": Vec::from_iter(self.rows.iter().map(row)) })
    }

    pub fn csv(&self) -> Result<Vec<u8>> {
        let mut writer = csv::Writer::from_writer(Vec::new());
        writer.write_record(&self.headings)?;
        self.rows
            .iter()
            .try_for_each(|it| writer.write_record(it.iter().map(Cell::csv)))?;
        Ok(writer.into_inner()?)
    }

    /// Of a long table, it has the rows with the largest bars, or for times the first.
    pub fn text(&self) -> String {
        let mut shown = Vec::from_iter(self.rows.iter().enumerate());
        if !matches!(self.plot, Plot::Ranges(..)) {
            shown.sort_by(|a, b| self.size(b.1).total_cmp(&self.size(a.1)));
        }
        shown.truncate(if self.rows.len() > ROWS_SHOWN + 4 {
            ROWS_SHOWN
        } else {
            usize::MAX
        });
        shown.sort_by_key(|it| it.0);
        let columns = 0..self.headings.len();
        let mut lines = vec![Vec::from_iter(columns.clone().map(|it| self.heading(it)))];
        lines.extend(
            shown
                .iter()
                .map(|it| it.1.iter().map(Cell::to_string).collect()),
        );
        let widths = Vec::from_iter(columns.map(|column| {
            lines
                .iter()
                .map(|it| it[column].chars().count())
                .max()
                .unwrap_or(0)
        }));
        let cell = |(column, (text, &width)): (usize, (&String, &usize))| {
            if self.is_text(column) {
                format!("  {text:<width$}")
            } else {
                format!("  {text:>width$}")
            }
        };
        let lines = lines.iter().map(|it| {
            format!(
                "\n{}",
                it.iter()
                    .zip(&widths)
                    .enumerate()
                    .map(cell)
                    .collect::<String>()
            )
        });
        let more = Some(self.rows.len() - shown.len())
            .filter(|it| *it > 0)
            .map(|it| format!("\n  and {it} more rows, which --csv and --html have"));
        [self.title.clone()]
            .into_iter()
            .chain(lines)
            .chain(more)
            .collect()
    }
}
