//! The games that this tool knows. The commands are written once, against the traits.

use std::fs::File;
use std::path::Path;
use std::str::FromStr;

use anyhow::{Context, Result};
use clap::ValueEnum;
use serde::de::DeserializeOwned;
use sunstone::qa::Inspect;
use sunstone_core::cube::{self, Cube};
use sunstone_core::mine::{self, Mine};
use sunstone_core::{Bot, Misfit, Seed, State, TextError, read_text};

#[derive(Clone, Copy, ValueEnum)]
pub enum Style {
    /// Plays to get somewhere
    Progress,
    /// Sends every kind of input at random, legal or not
    Chaos,
    /// As progress, but it goes out to the mine's Wilds at once, and often
    Wilds,
}

/// What the commands need of a game besides its rules and its look.
pub trait Playable: Inspect<Tuning: FromStr<Err = TextError>> {
    /// A scenario's `[setup]`.
    type Setup: DeserializeOwned;

    fn arrange(
        setup: &Self::Setup,
        seed: Seed,
        tuning: Self::Tuning,
    ) -> Result<State<Self>, Misfit>;
    fn bot(style: Style) -> Box<dyn Bot<Self>>;
}

impl Playable for Mine {
    type Setup = mine::setup::Setup;

    fn arrange(
        setup: &Self::Setup,
        seed: Seed,
        tuning: Self::Tuning,
    ) -> Result<State<Self>, Misfit> {
        setup.arrange(seed, tuning)
    }

    fn bot(style: Style) -> Box<dyn Bot<Self>> {
        match style {
            Style::Progress => Box::new(mine::bot::Progress::default()),
            Style::Chaos => Box::new(mine::bot::Chaos::default()),
            Style::Wilds => Box::new(mine::bot::Progress::adventurous()),
        }
    }
}

impl Playable for Cube {
    type Setup = cube::setup::Setup;

    fn arrange(
        setup: &Self::Setup,
        seed: Seed,
        tuning: Self::Tuning,
    ) -> Result<State<Self>, Misfit> {
        setup.arrange(seed, tuning)
    }

    fn bot(style: Style) -> Box<dyn Bot<Self>> {
        match style {
            Style::Progress | Style::Wilds => Box::new(cube::bot::Progress::default()),
            Style::Chaos => Box::new(cube::bot::Chaos::default()),
        }
    }
}

/// Calls a generic function for the game of this name.
macro_rules! for_game {
    ($name:expr, $function:ident($($argument:expr),*)) => {
        match $name {
            <sunstone_core::mine::Mine as sunstone_core::Game>::NAME => {
                $function::<sunstone_core::mine::Mine>($($argument),*)
            }
            <sunstone_core::cube::Cube as sunstone_core::Game>::NAME => {
                $function::<sunstone_core::cube::Cube>($($argument),*)
            }
            other => Err(anyhow::anyhow!("there is no game called {other:?} in this build; there are \"mine\" and \"cube\"")),
        }
    };
}

pub(crate) use for_game;

pub fn read_tuning<G: Playable>(path: Option<&Path>) -> Result<Option<G::Tuning>> {
    let Some(path) = path else { return Ok(None) };
    let read = || Ok::<_, anyhow::Error>(read_text(File::open(path)?)?.parse()?);
    read()
        .map(Some)
        .with_context(|| format!("the tuning file {path:?}"))
}

/// A place as `--place` names it.
pub fn read_place<G: sunstone_core::Game>(name: &str) -> Result<G::Place> {
    serde_json::from_value(name.into()).map_err(|problem| anyhow::anyhow!("{problem}"))
}
