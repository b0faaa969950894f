//! Draws any menu.

use sunstone::mine::{draw_item, hud, item_name};
use sunstone::{Canvas, Colour, Font, Rect};
use sunstone_core::View;
use sunstone_core::mine::Mine;
use sunstone_core::mine::goods::at_hand;
use sunstone_core::mine::input::Refusal;
use sunstone_core::mine::item::Pile;

use super::{Cursor, Menu, Row};
use crate::window::overlay::wrap;

const AREA: Rect = Rect::new(70, 62, 500, 244);
const LEFT: i32 = AREA.x + 12;
const RIGHT: i32 = AREA.x + AREA.width - 12;
const LIST_TOP: i32 = AREA.y + 70;
const ROW_HEIGHT: i32 = 14;
const COST_HEIGHT: i32 = 23;
const ROWS_SHOWN: usize = 10;
/// Where the left part of the list ends, and the chosen row's cost begins.
const DIVIDE: i32 = AREA.x + 322;

pub fn draw(view: View<'_, Mine>, cursor: Cursor, canvas: &mut Canvas) {
    let menu = cursor.menu(view);
    let area = Rect {
        height: height(&menu),
        ..AREA
    };
    canvas.fill(area.inset(1), Colour::NIGHT);
    canvas.panel(area);
    draw_heading(&menu, cursor.tab, canvas);

    let first = cursor
        .row
        .saturating_sub(ROWS_SHOWN / 2)
        .min(menu.rows.len().saturating_sub(ROWS_SHOWN));
    for ((index, row), line) in menu
        .rows
        .iter()
        .enumerate()
        .skip(first)
        .zip(0..ROWS_SHOWN as i32)
    {
        let y = LIST_TOP + line * ROW_HEIGHT;
        if index == cursor.row {
            let bar = Rect::new(LEFT - 4, y - 2, DIVIDE - LEFT, ROW_HEIGHT);
            canvas.fill(bar.inset(1), Colour::hex(0x3c_2f_44));
            canvas.outline(bar, Colour::GOLD);
        }
        let colour = if refusal(view, row).is_some() {
            Colour::MUTED.shade(0.8)
        } else {
            Colour::CREAM
        };
        row.icon
            .into_iter()
            .for_each(|item| draw_item(canvas, (LEFT + 5, y + 5), item));
        canvas.text(LEFT + 15, y, &row.label, Font::Body, colour);
        canvas.text_right(DIVIDE - 9, y, &row.note, Font::Body, Colour::MUTED);
    }
    if menu.rows.len() > ROWS_SHOWN {
        let (track, count) = (ROWS_SHOWN as i32 * ROW_HEIGHT, menu.rows.len() as i32);
        let thumb = Rect::new(
            DIVIDE - 1,
            LIST_TOP - 2 + track * first as i32 / count,
            2,
            track * ROWS_SHOWN as i32 / count,
        );
        canvas.fill(thumb, Colour::MUTED);
    } else if menu.rows.is_empty() && !menu.tabs.is_empty() {
        canvas.text(
            LEFT + 15,
            LIST_TOP,
            "Nothing yet.",
            Font::Body,
            Colour::MUTED,
        );
    }

    let chosen = menu.rows.get(cursor.row);
    match (&menu.beside, chosen) {
        (Some((name, pile)), _) => draw_pile(name, pile, canvas),
        (None, Some(row)) => draw_cost(view, row, canvas),
        (None, None) => {}
    }
    let keys = [
        (!menu.tabs.is_empty()).then(|| "A/D tabs".to_owned()),
        chosen.map(|_| "W/S choose   E does it".to_owned()),
        chosen
            .and_then(|row| row.bulk)
            .map(|(words, _)| format!("Space {words}")),
        Some("Esc closes".to_owned()),
    ];
    let help = keys.into_iter().flatten().collect::<Vec<_>>().join("   ");
    canvas.text(
        LEFT,
        area.y + area.height - 17,
        &help,
        Font::Body,
        Colour::MUTED,
    );
}

/// A menu with tabs keeps one size, so that it does not jump. Any other is as tall as it needs.
fn height(menu: &Menu) -> i32 {
    let cost_lines =
        |row: &Row| row.cost.items.iter().count() as i32 + i32::from(row.cost.coins > 0);
    let costs = menu
        .rows
        .iter()
        .map(|row| cost_lines(row) * COST_HEIGHT + 24)
        .max()
        .unwrap_or(0);
    let needed = LIST_TOP - AREA.y + costs.max(menu.rows.len() as i32 * ROW_HEIGHT) + 24;
    if menu.tabs.is_empty() {
        needed.min(AREA.height)
    } else {
        AREA.height
    }
}

/// Why a row cannot be used. A warning is no reason: choosing the row leads to it.
fn refusal(view: View<'_, Mine>, row: &Row) -> Option<Refusal> {
    view.would_refuse(&row.input?)
        .filter(|refusal| !matches!(refusal, Refusal::WouldLoseItems(_)))
}

fn draw_heading(menu: &Menu, current: usize, canvas: &mut Canvas) {
    canvas.text(LEFT, AREA.y + 8, &menu.title, Font::Heading, Colour::GOLD);
    let mut x = RIGHT;
    for (index, name) in menu.tabs.iter().enumerate().rev() {
        let width = Font::Body.width(name);
        x -= width;
        canvas.text(
            x,
            AREA.y + 12,
            name,
            Font::Body,
            if index == current {
                Colour::GOLD
            } else {
                Colour::MUTED
            },
        );
        if index == current {
            canvas.fill(Rect::new(x, AREA.y + 23, width, 1), Colour::GOLD);
        }
        x -= 14;
    }
    for (line, row) in wrap(&menu.blurb, RIGHT - LEFT).iter().zip(0..3) {
        canvas.text(
            LEFT,
            AREA.y + 32 + row * 11,
            line,
            Font::Body,
            Colour::CREAM,
        );
    }
}

fn draw_pile(name: &str, pile: &Pile, canvas: &mut Canvas) {
    canvas.text(DIVIDE + 10, LIST_TOP, name, Font::Body, Colour::GOLD);
    for ((item, count), line) in pile.iter().zip(1..ROWS_SHOWN as i32) {
        let y = LIST_TOP + line * ROW_HEIGHT;
        draw_item(canvas, (DIVIDE + 14, y + 5), item);
        canvas.text(DIVIDE + 23, y, &item_name(item), Font::Body, Colour::CREAM);
        canvas.text_right(RIGHT, y, &count.to_string(), Font::Body, Colour::MUTED);
    }
}

/// What the row needs, against what the miner has, and why it cannot be used if it cannot.
fn draw_cost(view: View<'_, Mine>, row: &Row, canvas: &mut Canvas) {
    let (live, x) = (view.state.live(), DIVIDE + 10);
    let items = row.cost.items.iter().map(|(item, n)| {
        (
            Some(item),
            item_name(item),
            at_hand(live, item).into(),
            n.into(),
        )
    });
    let coins =
        (row.cost.coins > 0).then(|| (None, "Coins".to_owned(), live.coins, row.cost.coins));
    let mut y = LIST_TOP;
    for (icon, name, held, needed) in items.chain(coins) {
        icon.into_iter()
            .for_each(|item| draw_item(canvas, (x + 4, y + 5), item));
        canvas.text(x + 13, y, &name, Font::Body, Colour::CREAM);
        let colour = if held >= needed {
            Colour::GREEN
        } else {
            Colour::RED
        };
        canvas.text(
            x + 13,
            y + 10,
            &format!("{} (have {})", hud::coins(needed), hud::coins(held)),
            Font::Body,
            colour,
        );
        y += COST_HEIGHT;
    }
    let reason = refusal(view, row)
        .map(|refusal| refusal.to_string())
        .unwrap_or_default();
    for (line, row) in wrap(&reason, RIGHT - x).iter().zip(0..) {
        canvas.text(x, y + 2 + row * 11, line, Font::Body, Colour::MUTED);
    }
}
