//! A game whose rules panic, in a program of its own.

use std::cell::Cell;
use std::sync::LazyLock;

use serde::{Deserialize, Serialize};
use sunstone_app::{Action, App, AppGame, Controller, Play, Plugin, Result};
use sunstone_canvas::{Canvas, Colour, Frame, Renderer};
use sunstone_engine::{Emitter, Game, Masks, Misfit, State, Tick};

thread_local! {
    /// Whether this thread's rules have had their bugs mended.
    pub static IS_MENDED: Cell<bool> = const { Cell::new(false) };
}

pub static APP: LazyLock<App> = LazyLock::new(|| {
    App::new("fragile", "Fragile").game(AppGame::playable::<Front>(
        Plugin::new().renderer::<Front>(),
    ))
});

#[derive(Debug, Clone, PartialEq)]
pub struct Fragile;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Input {
    /// It panics at once.
    Drop,
    /// Its timer panics.
    LightFuse,
    Wave,
}

impl Game for Fragile {
    const NAME: &'static str = "fragile";
    type Tuning = ();
    type Input = Input;
    type Refusal = ();
    type Timer = ();
    /// Both are the tick at which the fuse burns down.
    type Event = Option<Tick>;
    type Live = Option<Tick>;
    type Flags = ();
    type Place = ();
    type Mask = ();
    type Cache = ();

    fn start((): &()) -> Option<Tick> {
        None
    }

    fn on_input(game: &mut Emitter<'_, Self>, input: &Input) -> Result<(), ()> {
        match input {
            Input::Drop => assert!(IS_MENDED.get(), "a planted bug"),
            Input::LightFuse => game.emit(game.now().after(30u32)),
            Input::Wave => {}
        }
        Ok(())
    }

    fn next_timer(state: &State<Self>) -> Option<(Tick, ())> {
        state.live().map(|due| (due, ()))
    }

    fn on_timer(game: &mut Emitter<'_, Self>, (): &()) {
        assert!(IS_MENDED.get(), "a planted bug");
        game.emit(None);
    }

    fn apply(
        live: &mut Option<Tick>,
        _: &mut Masks<Self>,
        _: Tick,
        event: &Option<Tick>,
    ) -> Result<(), Misfit> {
        *live = *event;
        Ok(())
    }
}

#[derive(Default)]
struct Front;

impl Renderer for Front {
    type Game = Fragile;

    fn draw(&mut self, _: &Frame<'_, Fragile>, canvas: &mut Canvas) {
        canvas.dim(Colour::GREEN, 1.0);
    }
}

impl Controller for Front {
    type Game = Fragile;

    fn press(&mut self, play: &mut Play<'_, Fragile>, action: Action) -> Result<()> {
        let input = match action {
            Action::DOWN => Input::Drop,
            Action::USE => Input::LightFuse,
            _ => Input::Wave,
        };
        play.send(input).map(drop)
    }
}
