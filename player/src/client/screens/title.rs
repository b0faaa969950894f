//! The title screen, over a bot that is hard at work.

use sunstone::mine::draw_icon;
use sunstone::{Canvas, Colour, Display, Draw, Font, Rect};
use sunstone_core::cube::Cube;
use sunstone_core::mine::Mine;
use sunstone_core::{Bot, Seed, Tick};
use sunstone_store::Session;

use super::{Command, Exit};
use crate::client::games::{GameName, Hosted};
use crate::client::shelf::Slot;
use crate::client::ui::{Focus, Ui};

const MIDDLE: i32 = 128;
const NEW_MINI_WORLD: &str = "New Mini-World";

/// The game that the chosen button is about.
pub fn featured(focus: &Focus) -> GameName {
    match focus.targets.get(focus.index) {
        Some((label, _)) if label == NEW_MINI_WORLD => GameName::Cube,
        _ => GameName::Mine,
    }
}

pub fn run(latest: Option<&Slot>, ui: &mut Ui<'_>) -> Option<Command> {
    draw_icon(ui.canvas, (MIDDLE, 48), "logo");
    let choices = [
        latest.map(|slot| ("Continue", Command::Play(slot.clone()))),
        Some(("New game", Command::ShowNewGame(GameName::Mine))),
        Some((NEW_MINI_WORLD, Command::ShowNewGame(GameName::Cube))),
        Some(("Saves", Command::ShowSlots)),
        Some(("Replays", Command::ShowReplays)),
        Some(("Settings", Command::ShowSettings)),
        Some(("Quit", Command::Leave(Exit::Quit))),
    ];
    let first = Rect::new(MIDDLE - 58, 98, 116, 19);
    let chosen = ui.column(choices.into_iter().flatten(), first);
    let motto = match featured(ui.focus) {
        GameName::Mine => "A cozy, endless mine",
        GameName::Cube => "A world of puzzles for a rolling cube",
    };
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
        env!("CARGO_PKG_VERSION"),
        Font::Body,
        Colour::MUTED.shade(0.6),
    );
    chosen
}

#[derive(Default)]
pub struct Backdrop {
    mine: Show<Mine>,
    cube: Show<Cube>,
}

impl Backdrop {
    pub fn tick(&mut self, game: GameName) {
        match game {
            GameName::Mine => self.mine.tick(),
            GameName::Cube => self.cube.tick(),
        }
    }

    pub fn draw(&mut self, game: GameName, display: &Display, canvas: &mut Canvas) {
        match game {
            GameName::Mine => self.mine.draw(display, canvas),
            GameName::Cube => self.cube.draw(display, canvas),
        }
        for x in 0..260 {
            canvas.wash(
                Rect::new(x, 0, 1, Canvas::HEIGHT),
                Colour::NIGHT,
                0.6 * ((260 - x) as f32 / 90.0).min(1.0),
            );
        }
    }
}

/// A bot's game, which is kept in memory and thrown away.
struct Show<G: Hosted> {
    game: Option<(Session<G>, G::Performer)>,
    next_turn: Tick,
    drawing: <G as Draw>::Cache,
}

impl<G: Hosted> Default for Show<G> {
    fn default() -> Self {
        Self {
            game: None,
            next_turn: Tick(0),
            drawing: Default::default(),
        }
    }
}

impl<G: Hosted> Show<G> {
    fn tick(&mut self) {
        if self.advance().is_none() {
            (self.game, self.next_turn) = (None, Tick(0));
        }
    }

    fn advance(&mut self) -> Option<()> {
        if self.game.is_none() {
            self.game = Some((
                Session::in_memory(Seed(12), Default::default()).ok()?,
                Default::default(),
            ));
        }
        let (session, bot) = self.game.as_mut()?;
        while self.next_turn <= session.now() {
            let turn = bot.turn(session.view());
            turn.input
                .map(|input| session.send(input))
                .transpose()
                .ok()?;
            self.next_turn = session.now().after(turn.wait_ticks);
        }
        session.advance_to(session.now().after(1u32)).ok()?;
        (session.now().0 < u64::from(G::SHOW_SECONDS * Tick::PER_SECOND)).then_some(())
    }

    fn draw(&mut self, display: &Display, canvas: &mut Canvas) {
        if self.game.is_none() {
            self.tick();
        }
        if let Some((session, _)) = &self.game {
            G::DRAW_SCENE(
                session.view(),
                session.recent(),
                (display, 112),
                &mut self.drawing,
                canvas,
            );
        }
    }
}
