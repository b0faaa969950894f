//! The title screen.

use sunstone_canvas::{Canvas, Colour, Font, Rect};

use super::bundles::Purpose;
use super::{Command, Exit};
use crate::App;
use crate::games::AppGame;
use crate::save_library::Slot;
use crate::ui::{Focus, Ui};

const MIDDLE: i32 = 128;

/// Each game that can be started, with the label of its button.
fn new_games(app: &App) -> impl Iterator<Item = (String, &AppGame)> {
    app.playable()
        .enumerate()
        .map(|(index, game)| (game.new_game_label(index == 0), game))
}

/// Returns the game of the focused button, or else the first game.
pub fn featured<'a>(app: &'a App, focus: &Focus) -> &'a AppGame {
    let chosen = focus.label();
    new_games(app)
        .find(|it| Some(it.0.as_str()) == chosen)
        .map_or(&app.games[0], |it| it.1)
}

pub fn run(app: &'static App, latest: Option<&Slot>, ui: &mut Ui<'_>) -> Option<Command> {
    match app.logo {
        Some(draw) => draw(ui.canvas, (MIDDLE, 48)),
        None => ui
            .canvas
            .caption(MIDDLE, 56, app.title, Font::Heading, Colour::GOLD),
    }
    let games: Vec<_> = new_games(app).collect();
    let resume = latest.map(|slot| ("Continue", Command::Play(slot.clone())));
    let starts = games
        .iter()
        .map(|(label, game)| (label.as_str(), Command::ShowNewGame(game)));
    let rest = [
        ("Saves", Command::ShowSlots),
        ("Replays", Command::ShowBundles(Purpose::Watch)),
        ("Settings", Command::ShowSettings),
        ("Quit", Command::Leave(Exit::Quit)),
    ];
    let first = Rect::new(MIDDLE - 58, 98, 116, 19);
    let chosen = ui.column(resume.into_iter().chain(starts).chain(rest), first);
    let motto = featured(app, ui.focus).info.motto;
    ui.canvas
        .caption(MIDDLE, 80, motto, Font::Body, Colour::CREAM);
    if let Some(slot) = latest.filter(|_| ui.focus.index == 0) {
        ui.canvas.text_outlined(
            MIDDLE + 64,
            102,
            &Font::Body.fit(&slot.name, 220),
            Font::Body,
            Colour::GOLD,
        );
    }
    ui.canvas.text(
        5,
        Canvas::HEIGHT - 14,
        app.version.unwrap_or_default(),
        Font::Body,
        Colour::MUTED.shade(0.6),
    );
    chosen
}
