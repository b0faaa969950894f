//! What is shown of a save. It is read from the save each time, so it is never out of date, and travels with it.

use std::path::Path;

use anyhow::Result;
use sunstone_canvas::{Canvas, Colour, Rect};
use sunstone_engine::Tick;
use sunstone_plugin::erased::Subject;
use sunstone_store::Archive;
use sunstone_sync::{Status, seconds_now};

use crate::games::AppGame;
use crate::sync::Connection;
use crate::{App, open_game};

pub const PICTURE: Rect = Rect::centred(104, 52);

pub struct Card {
    picture: Canvas,
    pub place: String,
    pub progress: String,
    pub through: Tick,
    pub played: Tick,
    pub when: String,
    /// Whether it is safe elsewhere, if sync is on.
    pub safety: Option<(String, Colour)>,
    /// The other device that its last play came from.
    pub from: Option<String>,
}

impl Card {
    pub fn read(app: &App, folder: &Path, connection: Option<&Connection>) -> Result<Self> {
        let log = Archive::open(folder)?;
        let game = app.named(log.game())?;
        let state = game.plugin.replay(&log)?.state_at(log.through())?;
        let summary = open_game::summary(game, &*state);
        let played = summary.played(log.through());
        let [place, progress] = summary.card.unwrap_or([summary.place, summary.progress]);
        let status = connection.map(|it| it.status(folder));
        Ok(Self {
            picture: thumbnail(game, Subject::State(&*state, log.through()))?,
            place,
            progress,
            through: log.through(),
            played,
            when: match log.is_in_use() {
                true => "being played now".to_owned(),
                false => log
                    .tip()
                    .saved_at
                    .map_or("not yet played here".to_owned(), ago),
            },
            safety: status.as_ref().map(safety),
            from: status.and_then(|it| Some(it.elsewhere?.device_name)),
        })
    }

    pub fn draw_picture(&self, (x, y): (i32, i32), canvas: &mut Canvas) {
        canvas.paste(
            (x, y),
            &self.picture,
            Rect {
                x: 0,
                y: 0,
                ..PICTURE
            },
        );
    }
}

fn safety(status: &Status) -> (String, Colour) {
    let playing = status
        .elsewhere
        .as_ref()
        .filter(|it| it.was_playing_a_moment_ago());
    match (playing, status.safe) {
        (Some(other), _) => (
            format!(
                "{} was playing it {}",
                other.device_name,
                ago(other.pushed_at)
            ),
            Colour::AMBER,
        ),
        (_, Some((_, since))) if status.is_current => (
            format!("✓ Safe elsewhere, copied {}", ago(since)),
            Colour::GREEN,
        ),
        (_, Some((through, since))) => (
            format!("Safe elsewhere only up to {through}, copied {}", ago(since)),
            Colour::AMBER,
        ),
        (_, None) => ("Not yet safe elsewhere".to_owned(), Colour::AMBER),
    }
}

/// The middle of the game's scene, or else its whole frame made small.
fn thumbnail(game: &AppGame, subject: Subject<'_>) -> Result<Canvas> {
    let (mut renderer, display) = (game.renderer()?, Default::default());
    let (mut whole, mut small) = (
        Canvas::default(),
        Canvas::sized(PICTURE.width, PICTURE.height),
    );
    if renderer.draw_scene(subject, &display, 0, &mut whole) {
        small.paste((0, 0), &whole, PICTURE.moved(0, -5));
        return Ok(small);
    }
    renderer.draw(subject, &display, Default::default(), &mut whole);
    for y in 0..PICTURE.height {
        for x in 0..PICTURE.width {
            let from = Rect::new(
                x * Canvas::WIDTH / PICTURE.width,
                y * Canvas::HEIGHT / PICTURE.height,
                1,
                1,
            );
            small.paste((x, y), &whole, from);
        }
    }
    Ok(small)
}

/// Takes seconds since 1970.
pub fn ago(time: u64) -> String {
    match seconds_now().saturating_sub(time) / 60 {
        0..2 => "just now".to_owned(),
        minutes @ ..120 => format!("{minutes} minutes ago"),
        minutes @ ..2880 => format!("{} hours ago", minutes / 60),
        minutes => format!("{} days ago", minutes / 1440),
    }
}
