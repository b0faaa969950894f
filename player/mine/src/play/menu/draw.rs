//! Runs any menu that is a list: the rows on the left, and the chosen one's details on the right.

use crate::play::actions;
use sunstone_app::controls::Action;
use sunstone_app::ui::Ui;
use sunstone_canvas::{Canvas, Colour, Font, Rect};
use sunstone_engine::View;
use sunstone_mine::Mine;
use sunstone_mine::systems::input::{Input, Refusal};
use sunstone_mine::systems::journal::needs::owned;
use sunstone_mine::systems::miner::goods::at_hand;

use super::{Choice, Menu, Row, describe, section};
use crate::draw::{draw_icon, draw_item, hud, item_name, keeper};

const ROW_HEIGHT: i32 = 15;
const LIST_WIDTH: i32 = 250;

pub fn run(menu: &Menu, view: View<'_, Mine>, ui: &mut Ui<'_>) -> Option<Choice> {
    let is_small = menu.tabs.is_empty() && menu.rows.iter().all(is_plain);
    let area = match is_small {
        true => Rect::centred(320, 98 + ROW_HEIGHT * menu.rows.len() as i32),
        false => Rect::centred(440, if menu.is_short { 176 } else { 246 }),
    };
    let room = ui.board(area, &menu.title);
    ui.tabs(menu.tabs, (room.right(), area.y + 8), true);
    let top = draw_blurb(menu, room, ui.canvas).max(room.y + if is_small { 44 } else { 28 });

    let width = if is_small { room.width } else { LIST_WIDTH };
    let list = Rect::new(room.x, top, width, room.bottom() - top);
    let (labels, mut choice): (Vec<_>, _) = (
        menu.rows.iter().map(|row| row.label.clone()).collect(),
        None,
    );
    if !is_small {
        ui.canvas.well(list);
    }
    ui.list(
        list.inset(i32::from(!is_small) * 2),
        &labels,
        ROW_HEIGHT,
        |canvas, index, area, response| {
            let row = &menu.rows[index];
            draw_row(view, row, area, response.has_focus, canvas);
            if response.is_chosen {
                choice = match (row.input, row.entry) {
                    (Some(input), _) => Some(Choice::Send(input)),
                    (_, Some(entry)) => Some(Choice::PlayBack(entry)),
                    _ => row.about.is_none().then_some(Choice::Close),
                };
            } else if let (true, Some((_, input))) = (response.is_alternate, row.bulk) {
                choice = Some(Choice::Send(input));
            }
        },
    );
    if labels.is_empty() && !is_small {
        ui.canvas.text_centred(
            list.middle().0,
            list.y + 20,
            "Nothing yet.",
            Font::Body,
            Colour::MUTED,
        );
    }

    let chosen = menu.rows.get(ui.focus.index);
    let side = Rect::new(
        list.right() + 10,
        top,
        room.right() - list.right() - 10,
        list.height,
    );
    if !is_small {
        if chosen.is_none_or(|it| it.entry.is_none()) {
            draw_purse(view, side, ui.canvas);
        }
        chosen
            .into_iter()
            .for_each(|row| draw_details(view, (menu, row), side, ui.canvas));
    }
    let keys = [
        chosen.and_then(verb).map(|it| (Action::USE, it)),
        chosen
            .and_then(|row| row.bulk)
            .map(|(words, _)| (actions::SWING, words)),
    ];
    if chosen.is_some_and(|row| row.bulk.is_some()) && !ui.is_on_pad {
        ui.canvas.text(
            room.x + 170,
            room.bottom() + 5,
            "or a left and a right click",
            Font::Body,
            Colour::MUTED,
        );
    }
    let is_closed = ui.footer(room, &keys.into_iter().flatten().collect::<Vec<_>>());
    let is_dismissed = is_small && labels.is_empty() && ui.takes(sunstone_app::ui::Gesture::Accept);
    choice.or((is_closed || is_dismissed).then_some(Choice::Close))
}

fn verb(row: &Row) -> Option<&'static str> {
    match (row.input, row.entry) {
        (Some(input), _) => Some(describe::verb(input)),
        (_, Some(_)) => Some("Watch it"),
        _ => row.about.is_none().then_some("Choose"),
    }
}

/// Whether a row has no details beyond its label.
fn is_plain(row: &Row) -> bool {
    row.about.is_none() && matches!(row.input, None | Some(Input::Anyway(_)))
}

fn draw_blurb(menu: &Menu, room: Rect, canvas: &mut Canvas) -> i32 {
    let Some(name) = menu.keeper.and_then(keeper) else {
        return canvas.paragraph(room.x, room.y, room.width, &menu.blurb, Colour::CREAM) + 4;
    };
    draw_icon(canvas, (room.x + 10, room.y + 12), &format!("{name}_0"));
    canvas.paragraph(
        room.x + 26,
        room.y + 1,
        room.width - 26,
        &menu.blurb,
        Colour::CREAM,
    ) + 4
}

fn draw_row(view: View<'_, Mine>, row: &Row, area: Rect, has_focus: bool, canvas: &mut Canvas) {
    canvas.row(area, has_focus);
    let colour = match refusal(view, row) {
        Some(_) => Colour::MUTED.shade(0.8),
        None => Colour::CREAM,
    };
    row.icon
        .into_iter()
        .for_each(|item| draw_item(canvas, (area.x + 15, area.y + 7), item));
    if let Some(name) = row.sprite.as_deref().filter(|_| row.icon.is_none()) {
        // A relic is too tall for a row, and is shown beside the list.
        let name = if name.starts_with("relic_") {
            "relic_chest"
        } else {
            name
        };
        draw_icon(canvas, (area.x + 15, area.y + 7), name);
    }
    let x = area.x
        + if row.icon.is_some() || row.sprite.is_some() {
            26
        } else {
            10
        };
    let label = Font::Body.fit(
        &row.label,
        area.right() - x - 10 - Font::Body.width(&row.note),
    );
    canvas.text(x, area.y + 2, &label, Font::Body, colour);
    canvas.text_right(
        area.right() - 5,
        area.y + 2,
        &row.note,
        Font::Body,
        Colour::MUTED,
    );
}

/// Returns why a row cannot be used. `WouldLoseItems` does not count, as choosing the row asks for confirmation.
fn refusal(view: View<'_, Mine>, row: &Row) -> Option<Refusal> {
    view.would_refuse(&row.input?)
        .filter(|refusal| !matches!(refusal, Refusal::WouldLoseItems(_)))
}

fn draw_purse(view: View<'_, Mine>, side: Rect, canvas: &mut Canvas) {
    let (coins, y) = (hud::coins(view.state.live().coins), side.bottom() - 11);
    draw_icon(
        canvas,
        (side.right() - Font::Body.width(&coins) - 8, y + 5),
        "coin",
    );
    canvas.text_right(side.right(), y, &coins, Font::Body, Colour::GOLD);
}

/// What the row is, what it needs against what the miner has, and why it cannot be used if it cannot.
fn draw_details(view: View<'_, Mine>, (menu, row): (&Menu, &Row), side: Rect, canvas: &mut Canvas) {
    let (live, mut text) = (view.state.live(), side);
    if let Some(Input::Travel(place)) = row.input {
        section::draw(view, place, Rect { width: 34, ..side }, canvas);
        (text.x, text.width) = (side.x + 42, side.width - 42);
    }
    let mut y = canvas.paragraph(text.x, text.y, text.width, &row.label, Colour::GOLD) + 2;
    if let Some(relic) = row.sprite.as_deref().filter(|it| it.starts_with("relic_")) {
        draw_icon(canvas, (text.x + 12, y + 12), relic);
        y += 26;
    }
    let about = match (&row.about, row.icon) {
        (Some(about), _) => about.clone(),
        (_, Some(item)) => describe::item(view, item),
        _ => row.input.map_or("", describe::input).to_owned(),
    };
    y = canvas.paragraph(text.x, y, text.width, &about, Colour::CREAM) + 5;

    let held = |item| {
        if menu.counts_storage {
            owned(view.state, item)
        } else {
            at_hand(live, item)
        }
    };
    let items = (row.cost.items.iter()).map(|(item, n)| (Some(item), held(item).into(), n.into()));
    let coins = (row.cost.coins > 0).then_some((None, live.coins, row.cost.coins));
    for (item, held, needed) in items.chain(coins) {
        match item {
            Some(item) => draw_item(canvas, (text.x + 5, y + 5), item),
            None => draw_icon(canvas, (text.x + 5, y + 5), "coin"),
        }
        let (amount, colour) = match held >= needed {
            true => (format!("{} ✓", hud::coins(needed)), Colour::GREEN),
            false => (
                format!("{}/{}", hud::coins(held), hud::coins(needed)),
                Colour::RED,
            ),
        };
        let name = item.map_or("Coins".to_owned(), item_name);
        let name = Font::Body.fit(&name, text.width - 18 - Font::Body.width(&amount));
        canvas.text(text.x + 14, y, &name, Font::Body, Colour::CREAM);
        canvas.text_right(text.right(), y, &amount, Font::Body, colour);
        y += 13;
    }
    let reason = refusal(view, row)
        .map(|it| it.to_string())
        .unwrap_or_default();
    canvas.paragraph(text.x, y + 3, text.width, &reason, Colour::AMBER);
}
