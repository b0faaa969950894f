//! What is behind the title screen: a bot's game, which is kept in memory and thrown away.

use std::collections::BTreeMap;

use anyhow::Result;
use sunstone_canvas::{Canvas, Colour, Display, Rect};
use sunstone_engine::{Seed, Tick};
use sunstone_plugin::erased::{AnyBot, AnyRenderer, AnySession, Subject};

use crate::games::AppGame;

const SEED: Seed = Seed(12);
/// The player is drawn this far right of the middle, clear of the menu.
const RIGHT: i32 = 112;
const SHADE_WIDTH: i32 = 260;

/// The backdrop of each game that has been shown, by the game's name.
#[derive(Default)]
pub struct Backdrop(BTreeMap<&'static str, Show>);

#[derive(Default)]
struct Show {
    playing: Option<Playing>,
    renderer: Option<Box<dyn AnyRenderer>>,
}

struct Playing {
    session: Box<dyn AnySession>,
    bot: Option<Box<dyn AnyBot>>,
    next_turn: Tick,
}

impl Backdrop {
    /// Advances the bot's game by a tick. It restarts after an error, or after `show_seconds`.
    pub fn tick(&mut self, game: &AppGame) {
        let playing = &mut self.0.entry(game.plugin.name()).or_default().playing;
        let last = Tick(u64::from(game.info.show_seconds * Tick::PER_SECOND));
        let advanced = playing
            .take()
            .map_or_else(|| Playing::new(game), Ok)
            .and_then(Playing::advance);
        *playing = advanced
            .or_else(|_| Playing::new(game))
            .ok()
            .filter(|it| it.session.now() < last);
    }

    pub fn draw(&mut self, game: &AppGame, display: &Display, canvas: &mut Canvas) {
        if self
            .0
            .get(game.plugin.name())
            .is_none_or(|it| it.playing.is_none())
        {
            self.tick(game);
        }
        let show = self.0.entry(game.plugin.name()).or_default();
        show.renderer = show.renderer.take().or_else(|| game.renderer().ok());
        if let Some((playing, renderer)) = show.playing.as_ref().zip(show.renderer.as_mut()) {
            let subject = Subject::Session(&*playing.session);
            if !renderer.draw_scene(subject, display, RIGHT, canvas) {
                renderer.draw(subject, display, Default::default(), canvas);
                canvas.dim(Colour::NIGHT, 0.55);
            }
        }
        for x in 0..SHADE_WIDTH {
            let shade = 0.6 * ((SHADE_WIDTH - x) as f32 / 90.0).min(1.0);
            canvas.wash(Rect::new(x, 0, 1, Canvas::HEIGHT), Colour::NIGHT, shade);
        }
    }
}

impl Playing {
    fn new(game: &AppGame) -> Result<Self> {
        let session = game.plugin.in_memory(SEED, &game.plugin.default_tuning())?;
        Ok(Self {
            session,
            bot: game.plugin.first_bot(),
            next_turn: Tick(0),
        })
    }

    fn advance(mut self) -> Result<Self> {
        let now = self.session.now();
        while let Some(bot) = self.bot.as_mut().filter(|_| self.next_turn <= now) {
            self.next_turn = now.after(bot.take_turn(&mut *self.session)?);
        }
        self.session.advance_to(now.after(1u32))?;
        Ok(self)
    }
}
