//! What the window adds to a frame: menus, hints and the state of saving. None of it is in a replay.

use sunstone::mine::{hud, map};
use sunstone::{Canvas, Colour, Font, Rect};
use sunstone_core::Tick;
use sunstone_store::Notice;

use super::keys::HELP;
use super::menu;
use super::play::{Mode, Play};

const MIDDLE: i32 = Canvas::WIDTH / 2;
const REFUSAL_TICKS: u32 = 2 * Tick::PER_SECOND;
const GREETING_TICKS: u32 = 12 * Tick::PER_SECOND;

pub fn draw(play: &Play, canvas: &mut Canvas) {
    let view = play.session.view();
    let is_greeting = view.now.since(play.resumed_at) < GREETING_TICKS;
    match play.mode {
        Mode::Title => pause_screen("SUNSTONE", play, canvas),
        Mode::Paused | Mode::Quitting => pause_screen("Paused", play, canvas),
        Mode::Map => map::draw(view, canvas),
        Mode::Menu(cursor) => menu::draw(view, cursor, canvas),
        Mode::Playing if is_greeting => {
            let words = "WASD walk  Space dig  E use  R return  M map  Esc help";
            hud::tag(MIDDLE, 274, None, words, Colour::CREAM, canvas);
        }
        Mode::Playing => {}
    }
    if let Some((_, refusal)) = play
        .refusal
        .filter(|(tick, _)| view.now.since(*tick) < REFUSAL_TICKS)
    {
        hud::tag(
            MIDDLE,
            222,
            None,
            &refusal.to_string(),
            Colour::CREAM,
            canvas,
        );
    }

    if let Some(failure) = &play.saving.failure {
        banner(
            "Saving has failed. The game keeps trying, and waits if it falls behind.",
            failure,
            canvas,
        );
    } else if play.is_waiting_for_disk() {
        banner(
            "The disk is slow.",
            "The game will go on when your progress is safe.",
            canvas,
        );
    } else if let Some(notice) = play.news() {
        let headline = match notice {
            Notice::Healed(_) => "Your save was damaged, and has been healed. Nothing is lost.",
            Notice::Damaged(_) => "Your save is damaged.",
            Notice::Migrated(_) => "Welcome to a new version.",
            _ => "Your game is being saved, but something went wrong.",
        };
        banner(headline, &notice.to_string(), canvas);
    }
}

fn pause_screen(title: &str, play: &Play, canvas: &mut Canvas) {
    let area = Rect::centred(320, 244);
    canvas.dim(Colour::NIGHT, 0.45);
    canvas.panel(area);
    canvas.text_centred(MIDDLE, area.y + 12, title, Font::Heading, Colour::GOLD);
    let state = play.session.view().state;
    let standing = format!(
        "Played {}, deepest floor L{}",
        play.session.now(),
        state.flags().deepest
    );
    canvas.text_centred(MIDDLE, area.y + 34, &standing, Font::Body, Colour::MUTED);
    for ((keys, action), row) in HELP.into_iter().zip(0..) {
        let y = area.y + 58 + row * 14;
        canvas.text_right(area.x + 104, y, keys, Font::Body, Colour::GOLD);
        canvas.text(area.x + 116, y, action, Font::Body, Colour::CREAM);
    }
    canvas.text_centred(
        MIDDLE,
        area.y + 208,
        "Enter plays. Q quits.",
        Font::Body,
        Colour::CREAM,
    );
    let (words, colour) = if play.is_saved() {
        ("All saved", Colour::GREEN)
    } else {
        ("Saving", Colour::MUTED)
    };
    canvas.text_centred(MIDDLE, area.y + 224, words, Font::Body, colour);
}

fn banner(headline: &str, detail: &str, canvas: &mut Canvas) {
    let lines = wrap(detail, Canvas::WIDTH - 30);
    let area = Rect::new(6, 60, Canvas::WIDTH - 12, 22 + 11 * lines.len() as i32);
    canvas.panel(area);
    canvas.outline(area, Colour::RED);
    canvas.text_centred(MIDDLE, area.y + 5, headline, Font::Body, Colour::GOLD);
    for (line, row) in lines.iter().zip(0..) {
        canvas.text_centred(
            MIDDLE,
            area.y + 18 + row * 11,
            line,
            Font::Body,
            Colour::CREAM,
        );
    }
}

/// Breaks text into lines that fit a width, between words where it can.
pub fn wrap(text: &str, width: i32) -> Vec<String> {
    let columns = (width / Font::Body.width(" ")).max(1) as usize;
    let mut lines: Vec<String> = Vec::new();
    for word in text
        .split_whitespace()
        .map(|word| word.chars().collect::<Vec<_>>())
    {
        for piece in word.chunks(columns).map(String::from_iter) {
            match lines.last_mut() {
                Some(line) if line.chars().count() + piece.chars().count() < columns => {
                    *line += &format!(" {piece}")
                }
                _ => lines.push(piece),
            }
        }
    }
    lines
}
