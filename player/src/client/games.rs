//! The games that the client plays, and what its screens need to know of each.

use std::str::FromStr;

use anyhow::{Result, anyhow};
use clap::ValueEnum;
use sunstone::qa::Inspect;
use sunstone::{Canvas, Display, Draw};
use sunstone_core::{Bot, State, TextError, Tick, View};
use sunstone_store::{Error, Replay, Session};

use super::play::Play;

#[derive(Debug, Clone, Copy, PartialEq, ValueEnum)]
pub enum GameName {
    /// The mine
    Mine,
    /// The Mini-World
    Cube,
}

/// Calls a generic function or method for a [`GameName`].
macro_rules! for_game {
    ($game:expr, $($function:ident).+($($argument:expr),*)) => {
        match $game {
            $crate::client::games::GameName::Mine => $($function).+::<sunstone_core::mine::Mine>($($argument),*),
            $crate::client::games::GameName::Cube => $($function).+::<sunstone_core::cube::Cube>($($argument),*),
        }
    };
}

pub(crate) use for_game;

impl GameName {
    /// From the name that a save gives.
    pub fn of(name: &str) -> Result<Self> {
        Self::from_str(name, false)
            .map_err(|_| anyhow!("there is no game called {name:?} in this build"))
    }

    /// Opens a save as the game that it turns out to be. The store refuses a wrong guess before it writes anything.
    pub fn guessing<T>(mut open: impl FnMut(Self) -> Result<T>) -> Result<T> {
        let outcome = open(Self::Mine);
        match outcome.as_ref().map_err(anyhow::Error::downcast_ref) {
            Err(Some(Error::WrongGame { found, .. })) => open(Self::of(found)?),
            _ => outcome,
        }
    }
}

/// A time that a player might want to go back to.
pub struct Moment {
    pub tick: Tick,
    pub label: String,
    pub detail: String,
}

/// Draws the world with no HUD, and with the player so many pixels right of the middle.
pub type DrawScene<G> = fn(
    View<'_, G>,
    &[(Tick, <G as sunstone_core::Game>::Event)],
    (&Display, i32),
    &mut <G as Draw>::Cache,
    &mut Canvas,
);

pub trait Hosted: Inspect<Tuning: FromStr<Err = TextError>> {
    /// What plays it behind the title screen, and for how long before it starts again.
    type Performer: Bot<Self> + Default;
    const SHOW_SECONDS: u32;
    const DRAW_SCENE: DrawScene<Self>;

    fn play(session: Session<Self>) -> Box<dyn Play>;

    /// For the list of saves: where the player is, and what they have.
    fn card(state: &State<Self>) -> [String; 2];

    /// The earliest first.
    fn moments(replay: &Replay<'_, Self>) -> Result<Vec<Moment>>;
}
