//! The real floor at the depth that is looked at, with its counts and its worth.

use sunstone_app::ui::Ui;
use sunstone_canvas::{Canvas, Colour, Font, Rect};
use sunstone_mine::values::place::Place;
use sunstone_mine_client::draw::{label, ore_colour, place_name};

use super::{SIDE, WAS, button, with_commas};
use crate::preview::{PICTURE, Shown};
use crate::{BalanceEditor, actions};

const MAP: Rect = Rect::new(SIDE.0, 46, PICTURE.0, PICTURE.1);
const ORES_LISTED: usize = 8;

pub fn run(editor: &mut BalanceEditor, ui: &mut Ui<'_>) {
    let place = |index| Rect::new(SIDE.0 + index * 103, 378, 101, 19);
    if button(ui, ("Another seed", &ui.key(actions::SEED)), place(0), true) {
        editor.turn_seed(1);
    }
    if button(ui, ("Play here", &ui.key(actions::PLAY)), place(1), true) {
        editor.play_here();
    }
}

pub fn draw(editor: &BalanceEditor, canvas: &mut Canvas) {
    canvas.well(MAP.inset(-1));
    let Some((subject, shown)) = &editor.preview.latest else {
        return;
    };
    let (title, seed) = (subject.depth.to_string(), format!("seed {}", subject.seed));
    canvas.text(MAP.x, 33, &title, Font::Heading, Colour::GOLD);
    let name = if subject.depth.is_milestone() {
        "A drawn milestone"
    } else {
        place_name(Place::Floor(subject.depth))
    };
    canvas.text(
        MAP.x + Font::Heading.width(&title) + 6,
        33,
        name,
        Font::Body,
        Colour::CREAM,
    );
    canvas.text_right(MAP.right(), 33, &seed, Font::Body, Colour::MUTED);
    match shown {
        Some(shown) => {
            canvas.paste((MAP.x, MAP.y), &shown.picture, Rect { x: 0, y: 0, ..MAP });
            draw_counts(shown, editor, canvas);
        }
        None => {
            _ = canvas.paragraph(
                MAP.x + 8,
                MAP.y + 8,
                MAP.width - 16,
                "The generator has a bug, and could not make this floor.",
                Colour::RED,
            )
        }
    }
}

/// Writes a count at the right of a cell, after what it was if that differs.
fn draw_count(
    (name, colour): (&str, Colour),
    [now, was]: [u64; 2],
    cell: Rect,
    canvas: &mut Canvas,
) {
    canvas.text(cell.x, cell.y, name, Font::Body, colour);
    canvas.text_right(
        cell.right(),
        cell.y,
        &with_commas(now),
        Font::Body,
        Colour::CREAM,
    );
    if now != was {
        canvas.text_right(
            cell.right() - Font::Body.width(&with_commas(now)) - 2,
            cell.y,
            &format!("{}→", with_commas(was)),
            Font::Body,
            WAS,
        );
    }
}

fn draw_counts(Shown { counts, was, .. }: &Shown, editor: &BalanceEditor, canvas: &mut Canvas) {
    let top = MAP.bottom() + 4;
    draw_count(
        ("Its ore is worth, in coins", Colour::GOLD),
        [counts.worth, was.worth],
        Rect { y: top, ..MAP },
        canvas,
    );
    let cell = |index: usize, top: i32| {
        Rect::new(
            MAP.x + index as i32 % 2 * 105,
            top + index as i32 / 2 * Font::LINE,
            99,
            Font::LINE,
        )
    };
    let chosen = crate::catalog::ore(&editor.key);
    let mut ores: Vec<_> = counts
        .nodes
        .keys()
        .chain(was.nodes.keys())
        .chain(&chosen)
        .copied()
        .collect();
    let count = |ore| [counts, was].map(|it| it.nodes.get(&ore).copied().unwrap_or(0) as u64);
    ores.sort_by_key(|&it| (Some(it) != chosen, std::cmp::Reverse(count(it)), it));
    ores.dedup();
    for (index, &ore) in ores.iter().take(ORES_LISTED).enumerate() {
        draw_count(
            (&label(ore.name()), ore_colour(ore).mix(Colour::CREAM, 0.25)),
            count(ore),
            cell(index, top + 14),
            canvas,
        );
    }
    for (index, (now, before)) in counts.others.iter().zip(was.others).enumerate() {
        draw_count(
            (now.0, Colour::MUTED),
            [now.1 as u64, before.1 as u64],
            cell(index, top + 61),
            canvas,
        );
    }
}
