//! The title screen, over a miner who is hard at work.

use sunstone::mine::{Ground, draw_icon, draw_scene};
use sunstone::{Canvas, Colour, Display, Font, Rect};
use sunstone_core::mine::Mine;
use sunstone_core::mine::bot::Progress;
use sunstone_core::{Bot, Seed, Tick};
use sunstone_store::Session;

use super::{Command, Exit};
use crate::client::shelf::Slot;
use crate::client::ui::Ui;

const MIDDLE: i32 = 128;
/// The show starts again after this long, while the light is still good.
const SHOW_TICKS: u64 = 150 * Tick::PER_SECOND as u64;

pub fn run(latest: Option<&Slot>, ui: &mut Ui<'_>) -> Option<Command> {
    draw_icon(ui.canvas, (MIDDLE, 52), "logo");
    ui.canvas.caption(
        MIDDLE,
        84,
        "A cozy, endless mine",
        Font::Body,
        Colour::CREAM,
    );
    let choices = [
        latest.map(|slot| ("Continue", Command::Play(slot.clone()))),
        Some(("New game", Command::ShowNewGame)),
        Some(("Saves", Command::ShowSlots)),
        Some(("Replays", Command::ShowReplays)),
        Some(("Settings", Command::ShowSettings)),
        Some(("Quit", Command::Leave(Exit::Quit))),
    ];
    let first = Rect::new(MIDDLE - 58, 104, 116, 21);
    let chosen = ui.column(choices.into_iter().flatten(), first);
    if let Some(slot) = latest.filter(|_| ui.focus.index == 0) {
        ui.canvas.text_outlined(
            MIDDLE + 64,
            109,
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

/// A bot's game, which is kept in memory and thrown away.
#[derive(Default)]
pub struct Backdrop {
    game: Option<(Session<Mine>, Progress)>,
    next_turn: Tick,
    ground: Ground,
}

impl Backdrop {
    pub fn tick(&mut self) {
        if self.advance().is_none() {
            (self.game, self.next_turn) = (None, Tick(0));
        }
    }

    fn advance(&mut self) -> Option<()> {
        if self.game.is_none() {
            self.game = Some((
                Session::in_memory(Seed(12), Default::default()).ok()?,
                Progress::default(),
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
        (session.now().0 < SHOW_TICKS).then_some(())
    }

    pub fn draw(&mut self, display: &Display, canvas: &mut Canvas) {
        if self.game.is_none() {
            self.tick();
        }
        if let Some((session, _)) = &self.game {
            draw_scene(
                session.view(),
                session.recent(),
                (display, 112),
                &mut self.ground,
                canvas,
            );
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
