//! `stats --html`: one page of plots, which loads nothing and has no script.

use maud::{DOCTYPE, Markup, PreEscaped, html};
use sunstone_qa::pages::foreign;

use super::plot;
use super::table::{Cell, Plot, Table, with_commas};
use super::totals::{HOUR_TICKS, Totals};
use crate::games;

/// A longer table of bars has the rest behind a click.
const BARS_SHOWN: usize = 10;

pub struct GameTables<'a> {
    pub game: &'a str,
    pub totals: &'a Totals,
    pub tables: Vec<Table>,
}

fn rows(table: &Table, rows: &[Vec<Cell>]) -> Markup {
    let most = table
        .rows
        .iter()
        .map(|it| table.size(it))
        .fold(f64::MIN_POSITIVE, f64::max);
    let has_bars = matches!(table.plot, Plot::Bars(_));
    html! {
        table {
            thead { tr {
                @for column in 0..table.headings.len() { th .number[!table.is_text(column)] { (table.heading(column)) } }
                @if has_bars { th {} }
            } }
            tbody { @for row in rows { tr {
                @for (column, cell) in row.iter().enumerate() { td .number[!table.is_text(column)] { (foreign(&cell.to_string())) } }
                @if has_bars { td .bar { span style={ "width:" (format!("{:.1}", 100.0 * table.size(row) / most)) "%" } {} } }
            } } }
        }
    }
}

fn card(table: &Table, idle_days: u32) -> Markup {
    let is_wide = matches!(table.plot, Plot::Columns(_, Some(_)));
    let shown = if matches!(table.plot, Plot::Bars(_)) {
        table.rows.len().min(BARS_SHOWN)
    } else {
        0
    };
    html! {
        section .card .wide[is_wide] {
            h3 { (table.title) }
            @match table.plot {
                Plot::Bars(_) => div .scroll { (rows(table, &table.rows[..shown])) },
                Plot::Columns(_, Some(_)) => p .key { i .main {} "Stopped here" i .on-top {} "Here, and played in the last " (idle_days) " days" },
                Plot::Columns(..) => p .key { i .main {} (table.heading(1)) " an hour" },
                Plot::Ranges(..) => p .key { i .main {} "The median" i .range {} "The middle half of the saves that got there" },
            }
            @if shown == 0 { (plot::columns(table, if is_wide { 1180.0 } else { 570.0 })) }
            @if shown < table.rows.len() {
                details { summary { "All " (table.rows.len()) " rows" } div .scroll { (rows(table, &table.rows)) } }
            }
        }
    }
}

pub fn render(games: &[GameTables<'_>], idle_days: u32, left_out: &str) -> Markup {
    html! {
        (DOCTYPE)
        html lang="en" class="sunstone-stats" {
            head {
                meta charset="utf-8";
                meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; img-src data:";
                meta name="viewport" content="width=device-width, initial-scale=1";
                link rel="icon" href="data:,";
                title { "How it is played · " (games::program().name) }
                style { (PreEscaped(include_str!("page.css"))) }
            }
            body {
                header {
                    span .gem {}
                    h1 { "How it is played" }
                    nav { @for (number, it) in games.iter().enumerate() { a href={ "#game-" (number) } { (it.game) } } }
                }
                main {
                    @if !left_out.is_empty() { p .notice { (left_out) } }
                    @for (number, GameTables { game, totals, tables }) in games.iter().enumerate() {
                        h2 #{ "game-" (number) } { (game) }
                        ul .figures {
                            li { strong { (with_commas(totals.saves)) } "saves" }
                            li { strong { (Cell::ratio(totals.ticks, HOUR_TICKS, Cell::Decimal)) } "hours played" }
                            li { strong { (with_commas(totals.sittings)) } "sittings" }
                            li { strong { (with_commas(totals.events)) } "events" }
                        }
                        div .cards { @for table in tables { (card(table, idle_days)) } }
                    }
                }
            }
        }
    }
}
