//! The editor's screen: where each panel is, the bar along the top, and the hints along the bottom.

mod curve;
mod floor;
mod pace;
mod plot;
mod shares;
mod sidebar;

use sunstone_app::ui::Ui;
use sunstone_canvas::{Colour, Font, Rect};
use sunstone_engine::Hundredths;
use sunstone_mine::values::place::Depth;

pub use self::plot::{Plot, Span};
use crate::{BalanceEditor, actions};

pub const SIZE: (i32, i32) = (960, 540);
/// Three pixels for each floor.
pub const CURVE: Rect = Rect::new(146, 76, 598, 150);
pub const FIELD: Rect = Rect::new(146, 243, 598, 19);
const SHARES: Rect = Rect::new(146, 308, 598, 72);
/// The left edge and the width of the column on the right.
const SIDE: (i32, i32) = (752, 204);

const BACKGROUND: Colour = Colour::hex(0x1c_15_21);
const BAR: Colour = Colour::hex(0x2a_1e_2e);
const WAS: Colour = Colour::hex(0x98_a4_bc);

/// Whether the pointer chooses a depth there.
pub fn is_on_a_chart(pointer: (i32, i32)) -> bool {
    [Rect::new(140, 50, 610, 190), SHARES.inset(-6)]
        .iter()
        .any(|it| it.contains(pointer))
}

/// Returns where a point of the curve that is shown would be drawn.
pub fn position_of(editor: &BalanceEditor, depth: Depth, value: Hundredths) -> (i32, i32) {
    (
        editor.plot().x(depth.get()),
        editor.plot().y(value.0 as f32),
    )
}

pub fn run(editor: &mut BalanceEditor, ui: &mut Ui<'_>) {
    ui.canvas.dim(BACKGROUND, 1.0);
    run_top_bar(editor, ui);
    sidebar::run(editor, ui);
    curve::run(editor, ui);
    floor::run(editor, ui);
    pace::run(editor, ui);
    if ui.is_seen() {
        curve::draw(editor, ui);
        shares::draw(editor, ui.canvas);
        floor::draw(editor, ui.canvas);
        pace::draw(editor, ui.canvas);
        draw_hints(editor, ui);
    }
}

/// A button that takes no focus, with its key beside its label.
fn button(ui: &mut Ui<'_>, (label, key): (&str, &str), area: Rect, is_enabled: bool) -> bool {
    ui.canvas.plate(area, is_enabled && ui.points_at(area));
    let gap = if key.is_empty() { 0 } else { 5 };
    let (x, y) = (
        area.middle().0 - (Font::Body.width(label) + gap + Font::Body.width(key)) / 2,
        area.middle().1 - 6,
    );
    let shade = if is_enabled { 1.0 } else { 0.55 };
    ui.canvas
        .text(x, y, label, Font::Body, Colour::CREAM.shade(shade));
    ui.canvas.text(
        x + Font::Body.width(label) + gap,
        y,
        key,
        Font::Body,
        Colour::MUTED.shade(shade),
    );
    ui.is_clicked(label, area) && is_enabled
}

fn run_top_bar(editor: &mut BalanceEditor, ui: &mut Ui<'_>) {
    ui.canvas.fill(Rect::new(0, 0, SIZE.0, 25), BAR);
    let (name, is_saved) = (
        Font::Heading.fit(&editor.file.name(), 150),
        editor.document.unsaved().is_empty(),
    );
    ui.canvas.text(8, 7, &name, Font::Heading, Colour::GOLD);
    let (state, colour) = match (is_saved, editor.file.is_there()) {
        (false, _) => ("unsaved", Colour::AMBER),
        (true, false) => ("no file yet", Colour::MUTED),
        (true, true) => ("saved", Colour::MUTED),
    };
    let x = 14 + Font::Heading.width(&name);
    ui.canvas.text(x, 7, state, Font::Body, colour);
    let (words, colour) = editor.coloured_message();
    let x = x + Font::Body.width(state) + 14;
    let lines = Font::Body.wrap(words, 620 - x);
    for (line, row) in lines.iter().zip(0..2) {
        ui.canvas.text(
            x,
            if lines.len() == 1 {
                7
            } else {
                1 + row * Font::LINE
            },
            line,
            Font::Body,
            colour,
        );
    }

    let place = |x, width| Rect::new(x, 3, width, 19);
    let control = if cfg!(target_os = "macos") {
        "Cmd"
    } else {
        "Ctrl"
    };
    for (label, letter, x, is_redo) in [("Undo", 'Z', 728, false), ("Redo", 'Y', 804, true)] {
        if button(
            ui,
            (label, &format!("{control}+{letter}")),
            place(x, 74),
            editor.document.can_undo(is_redo),
        ) {
            editor.undo(is_redo);
        }
    }
    if button(ui, ("Save", &format!("{control}+S")), place(880, 76), true) {
        editor.save();
    }
    let document = &mut editor.document;
    if button(
        ui,
        ("Compare from here", ""),
        place(624, 100),
        document.was != document.tuning,
    ) {
        document.was.clone_from(&document.tuning);
    }
}

fn draw_hints(editor: &BalanceEditor, ui: &mut Ui<'_>) {
    let key = |action| ui.key(action);
    let hints: Vec<(String, &str)> = match editor.typing {
        Some(_) => vec![
            (
                "Enter".into(),
                "take these points, each a depth and a value",
            ),
            ("Esc".into(), "leave the curve as it is"),
        ],
        None => vec![
            ("Click".into(), "add a point"),
            ("Drag".into(), "move it"),
            ("Right click".into(), "remove it"),
            ("Shift drag".into(), "slide the whole curve"),
            ("Wheel".into(), "zoom"),
            (key(actions::NEXT_POINT), "choose a point"),
            (key(actions::RESET), "the built-in curve"),
            (key(actions::TYPE), "type the points"),
        ],
    };
    ui.canvas.fill(Rect::new(0, SIZE.1 - 17, SIZE.0, 17), BAR);
    hints.into_iter().fold(8, |x, (key, words)| {
        let x = x + ui.canvas.key_cap(x, SIZE.1 - 14, &key) + 4;
        ui.canvas
            .text(x, SIZE.1 - 14, words, Font::Body, Colour::MUTED);
        x + Font::Body.width(words) + 14
    });
}

/// Writes a number with a comma between its thousands.
fn with_commas(number: u64) -> String {
    match number {
        ..1_000 => number.to_string(),
        _ => format!("{},{:03}", with_commas(number / 1_000), number % 1_000),
    }
}
