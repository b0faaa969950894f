//! Overlays that the window draws during play: hints, refusals and the save status. None of them is in a replay.

use sunstone_canvas::{Canvas, Colour, Font, Rect};
use sunstone_engine::Tick;

use crate::open_game::OpenGame;
use crate::play::HeldInput;
use crate::ui::draw_icon;

const MIDDLE: i32 = Canvas::WIDTH / 2;
const MESSAGE_TICKS: u32 = 2 * Tick::PER_SECOND;

pub(super) fn draw_playing(game: &mut OpenGame, input: HeldInput<'_>, canvas: &mut Canvas) {
    let (controller, mut play) = game.control(input);
    controller.draw_over(&mut play, canvas);
    let message = game.state.message.as_ref();
    if let Some((_, words)) = message.filter(|it| game.session.now().since(it.0) < MESSAGE_TICKS) {
        canvas.tag(MIDDLE, 180, None, words, Colour::AMBER);
    }
}

pub fn draw_hint(keys: &[String], words: &str, canvas: &mut Canvas) {
    let caps: i32 = keys.iter().map(|key| Canvas::key_width(key) + 2).sum();
    let width = caps + Font::Body.width(words) + 16;
    let area = Rect::new(MIDDLE - width / 2, 200, width, 20);
    canvas.panel(area);
    canvas.outline(area, Colour::GOLD.shade(0.8));
    let x = keys.iter().fold(area.x + 6, |x, key| {
        x + canvas.key_cap(x, area.y + 4, key) + 2
    });
    canvas.text(x + 2, area.y + 4, words, Font::Body, Colour::CREAM);
}

pub(super) fn draw_remark(words: &str, canvas: &mut Canvas) {
    let mut lines = Font::Body.wrap(words, Canvas::WIDTH - 40);
    lines.truncate(3);
    let width = lines
        .iter()
        .map(|it| Font::Body.width(it))
        .max()
        .unwrap_or(0)
        + 14;
    let height = 8 + Font::LINE * lines.len() as i32;
    let area = Rect::new((canvas.size().0 - width) / 2, 3, width, height);
    canvas.well(area);
    canvas.outline(area, Colour::AMBER);
    canvas.paragraph(
        area.x + 7,
        area.y + 3,
        width,
        &lines.join("\n"),
        Colour::CREAM,
    );
}

pub fn draw_saved(words: &str, canvas: &mut Canvas) {
    let (x, y) = (
        Canvas::WIDTH - 7 - Font::Body.width(words),
        Canvas::HEIGHT - 16,
    );
    draw_icon(canvas, (x - 8, y + 5), "saved");
    canvas.text_outlined(x, y, words, Font::Body, Colour::MUTED);
}

/// Draws a banner if saving has failed or the disk is slow. It covers menus too.
pub fn draw_save_warning(play: &OpenGame, canvas: &mut Canvas) {
    let (headline, detail) = match &play.state.saving.failure {
        Some(failure) => (
            "Saving has failed!",
            format!("The game keeps trying, and waits if it falls behind. The cause: {failure}"),
        ),
        None if play.is_waiting_for_disk() => (
            "The disk is slow",
            "The game will go on when your progress is safe.".to_owned(),
        ),
        None => return,
    };
    let lines = Font::Body.wrap(&detail, Canvas::WIDTH - 16);
    let area = Rect::new(
        0,
        0,
        Canvas::WIDTH,
        24 + Font::LINE * lines.len().min(4) as i32,
    );
    canvas.fill(area, Colour::hex(0x78_18_20));
    canvas.fill(Rect::new(0, area.bottom(), area.width, 2), Colour::GOLD);
    draw_icon(canvas, (14, 11), "warning");
    canvas.text(26, 6, headline, Font::Heading, Colour::CREAM);
    for (line, row) in lines.iter().zip(0..4) {
        canvas.text(8, 20 + row * Font::LINE, line, Font::Body, Colour::CREAM);
    }
}
