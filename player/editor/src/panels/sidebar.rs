//! The list of curves.

use sunstone_app::ui::Ui;
use sunstone_canvas::{Colour, Font, Rect};
use sunstone_mine_client::draw::draw_item;

use crate::{BalanceEditor, catalog, document};

const LIST: Rect = Rect::new(4, 68, 112, 450);

pub fn run(editor: &mut BalanceEditor, ui: &mut Ui<'_>) {
    let keys: Vec<_> = editor
        .tuning()
        .curves()
        .into_iter()
        .map(|it| it.0)
        .collect();
    let (open_tab, unsaved, mut chosen) =
        (catalog::tab(&editor.key), editor.document.unsaved(), None);
    // What differs from the built-in tuning is named in gold.
    let changed: Vec<_> = keys
        .iter()
        .filter(|it| !document::is_built_in(editor.tuning(), it))
        .collect();
    let ink = |is_changed| {
        if is_changed {
            Colour::GOLD
        } else {
            Colour::CREAM
        }
    };
    for (tab, name) in catalog::TABS.into_iter().enumerate() {
        let area = Rect::new(
            LIST.x + tab as i32 % 2 * 57,
            30 + tab as i32 / 2 * 18,
            55,
            17,
        );
        ui.canvas.plate(area, tab == open_tab);
        ui.canvas.text_centred(
            area.middle().0,
            area.y + 2,
            name,
            Font::Body,
            ink(changed.iter().any(|it| catalog::tab(it) == tab)),
        );
        if ui.is_clicked(name, area) && tab != open_tab {
            chosen = keys.iter().find(|it| catalog::tab(it) == tab);
        }
    }
    ui.canvas.well(LIST);
    let rows: Vec<_> = keys
        .iter()
        .enumerate()
        .filter(|it| catalog::tab(it.1) == open_tab)
        .collect();
    let pitch = ((LIST.height - 4) / rows.len().max(1) as i32).min(22);
    for ((index, key), row) in rows.into_iter().zip(0..) {
        let area = Rect::new(LIST.x + 1, LIST.y + 2 + row * pitch, LIST.width - 2, pitch);
        let (name, y) = (catalog::name(key), area.middle().1);
        if *key == editor.key || ui.points_at(area) {
            ui.canvas.wash(
                area,
                Colour::GOLD,
                if *key == editor.key { 0.25 } else { 0.1 },
            );
        }
        let x = match catalog::ore(key) {
            Some(ore) => {
                draw_item(ui.canvas, (area.x + 11, y), ore.into());
                area.x + 23
            }
            None => {
                ui.canvas.fill(
                    Rect::new(area.x + 2, y - 4, 2, 8),
                    catalog::colour(key, index),
                );
                area.x + 7
            }
        };
        let flaws = || {
            editor
                .flaws
                .iter()
                .filter(|it| it.0.place.as_ref().is_some_and(|it| it.0 == *key))
        };
        let mark = match flaws().map(|it| it.1).max() {
            Some(is_refused) => Some((
                "!",
                if is_refused {
                    Colour::RED
                } else {
                    Colour::AMBER
                },
            )),
            None => unsaved.contains_key(key).then_some(("*", Colour::GOLD)),
        };
        ui.canvas.text(
            x,
            y - 6,
            &Font::Body.fit(&name, area.right() - x - if mark.is_some() { 9 } else { 1 }),
            Font::Body,
            ink(changed.contains(&key)),
        );
        mark.into_iter().for_each(|(mark, colour)| {
            ui.canvas
                .text_right(area.right() - 3, y - 5, mark, Font::Heading, colour)
        });
        if ui.is_clicked(&name, area) {
            chosen = Some(key);
        }
    }
    chosen
        .into_iter()
        .for_each(|key| editor.choose_curve(key.clone()));
}
