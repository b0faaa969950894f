//! Draws a table's rows as upright bars, in SVG.

use maud::{Markup, html};

use super::table::{Cell, Plot, Table, with_commas};

const HEIGHT: f64 = 230.0;
/// The room around the bars: left, right, above and below.
const MARGINS: [f64; 4] = [72.0, 8.0, 10.0, 26.0];
const WIDEST_BAR: f64 = 48.0;
/// About how wide a letter of a label is.
const LETTER: f64 = 6.6;

/// A round step that cuts the height into at most five parts, and the label of each multiple of it.
fn scale(most: f64, cell: &Cell) -> (f64, impl Fn(f64) -> String) {
    let (unit, suffix) = match cell {
        Cell::Seconds(_) if most > 3.0 * 3600.0 => (3600.0, " h"),
        Cell::Seconds(_) if most > 180.0 => (60.0, " min"),
        Cell::Seconds(_) => (1.0, " s"),
        _ => (1.0, ""),
    };
    let least = (most / unit / 5.0).max(1.0);
    let power = 10f64.powf(least.log10().floor());
    let step = [1.0, 2.0, 5.0]
        .map(|it| it * power)
        .into_iter()
        .find(|it| *it >= least)
        .unwrap_or(10.0 * power);
    (step * unit, move |value: f64| {
        with_commas((value / unit).round() as u64) + suffix
    })
}

fn round(number: f64) -> f64 {
    (number * 10.0).round() / 10.0
}

pub fn columns(table: &Table, width: f64) -> Markup {
    let (main, on_top, range) = match table.plot {
        Plot::Columns(main, on_top) => (main, on_top, None),
        Plot::Ranges(main, range) => (main, None, Some(range)),
        Plot::Bars(main) => (main, None, None),
    };
    let [left, right, above, below] = MARGINS;
    let most = table
        .rows
        .iter()
        .map(|row| range.map_or(table.size(row), |it| row[it[1]].number()))
        .fold(1.0, f64::max);
    let (step, label) = scale(most, &table.rows[0][main]);
    let lines = (most / step).ceil();
    let y = |value: f64| round(above + (HEIGHT - above - below) * (1.0 - value / (lines * step)));
    let pitch = (width - left - right) / table.rows.len() as f64;
    let bar = (pitch * 0.72).min(WIDEST_BAR);
    let longest = table
        .rows
        .iter()
        .map(|it| it[0].to_string().chars().count())
        .max()
        .unwrap_or(1);
    let every = ((longest as f64 * LETTER + 10.0) / pitch).ceil() as usize;
    let describe = |row: &[Cell]| {
        Vec::from_iter(
            row.iter()
                .enumerate()
                .map(|(column, it)| format!("{}: {it}", table.heading(column))),
        )
        .join("\n")
    };
    html! {
        svg viewBox={ "0 0 " (width) " " (HEIGHT) } role="img" aria-label=(table.title) {
            @for value in (0..=lines as u32).map(|it| f64::from(it) * step) {
                line .grid x1=(left) x2=(width - right) y1=(y(value)) y2=(y(value)) {}
                text x=(left - 8.0) y=(y(value) + 4.0) text-anchor="end" { (label(value)) }
            }
            @for (index, row) in table.rows.iter().enumerate() {
                @let (middle, size) = (round(left + pitch * (index as f64 + 0.5)), row[main].number());
                g {
                    title { (describe(row)) }
                    rect .hover x=(round(middle - pitch / 2.0)) width=(round(pitch)) y=(above) height=(HEIGHT - above - below) {}
                    rect .main x=(round(middle - bar / 2.0)) width=(round(bar)) y=(y(size)) height=(round(y(0.0) - y(size))) {}
                    @if on_top.is_some() {
                        rect .on-top x=(round(middle - bar / 2.0)) width=(round(bar)) y=(y(table.size(row))) height=(round(y(size) - y(table.size(row)))) {}
                    }
                    @if let Some([from, to]) = range.map(|it| it.map(|column| y(row[column].number()))) {
                        path .range d={ "M" (round(middle - 3.0)) " " (from) "h6m-3 0V" (to) "m-3 0h6" } {}
                    }
                    @if index % every == 0 { text x=(middle) y=(HEIGHT - 8.0) text-anchor="middle" { (row[0]) } }
                }
            }
        }
    }
}
