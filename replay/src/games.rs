//! The games that this tool knows. The commands are written once, against the traits.

use std::fs::File;
use std::path::Path;

use anyhow::{Context, Result};
use clap::ValueEnum;
use sunstone::Draw;
use sunstone_core::mine::{self, Mine};
use sunstone_core::{Bot, TextError, read_text};

#[derive(Clone, Copy, ValueEnum)]
pub enum Style {
    /// Plays to get somewhere
    Progress,
    /// Sends every kind of input at random, legal or not
    Chaos,
}

/// What the commands need of a game besides its rules and its look.
pub trait Playable: Draw {
    fn bot(style: Style) -> Box<dyn Bot<Self>>;
    fn parse_tuning(text: &str) -> Result<Self::Tuning, TextError>;
}

impl Playable for Mine {
    fn bot(style: Style) -> Box<dyn Bot<Self>> {
        match style {
            Style::Progress => Box::new(mine::bot::Progress::default()),
            Style::Chaos => Box::new(mine::bot::Chaos::default()),
        }
    }

    fn parse_tuning(text: &str) -> Result<Self::Tuning, TextError> {
        text.parse()
    }
}

/// Calls a generic function for the game of this name.
macro_rules! for_game {
    ($name:expr, $function:ident($($argument:expr),*)) => {
        match $name {
            <sunstone_core::mine::Mine as sunstone_core::Game>::NAME => {
                $function::<sunstone_core::mine::Mine>($($argument),*)
            }
            other => Err(anyhow::anyhow!("there is no game called {other:?} in this build; there is \"mine\"")),
        }
    };
}

pub(crate) use for_game;

pub fn read_tuning<G: Playable>(path: Option<&Path>) -> Result<Option<G::Tuning>> {
    let Some(path) = path else { return Ok(None) };
    let read = || Ok::<_, anyhow::Error>(G::parse_tuning(&read_text(File::open(path)?)?)?);
    read()
        .map(Some)
        .with_context(|| format!("the tuning file {path:?}"))
}
