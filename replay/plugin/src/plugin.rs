//! `Plugin`: registers a game with its optional renderer, bots and tuning parser.

use std::marker::PhantomData;
use std::str::FromStr;

use anyhow::Result;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use sunstone_canvas::Renderer;
use sunstone_engine::{Bot, Game, Misfit, Seed, State, parse_toml};
use toml::Spanned;

use crate::erased::{AnyGame, AnyState, AnyValue, BotOf, RendererOf, TypeOf};

type Arrange<G, S> = fn(&S, Seed, <G as Game>::Tuning) -> Result<State<G>, Misfit>;

/// A game, with its optional renderer, bots and tuning parser. Build it once, in a function that is
/// not generic, and hand it to each program.
#[must_use]
pub struct Plugin<G: Game> {
    erased: AnyGame,
    game: PhantomData<G>,
}

impl<G: Game> Default for Plugin<G> {
    fn default() -> Self {
        Self::new()
    }
}

impl<G: Game> Plugin<G> {
    /// The game alone, which is enough for every command that needs no picture.
    pub fn new() -> Self {
        Self {
            erased: AnyGame::new(&TypeOf::<G>(PhantomData)),
            game: PhantomData,
        }
    }

    /// Adds frames, clips, the pictures in a report, and the viewer.
    pub fn renderer<R: Renderer<Game = G>>(mut self) -> Self {
        self.erased.renderer = Some(&RendererOf::<R>(PhantomData));
        self
    }

    /// Adds a bot, as `bot --style NAME`. The first is the default, and plays behind the title
    /// screen. Every game
    /// also has `random`, which sends inputs made of random bytes.
    pub fn bot<B: Bot<G> + 'static>(
        mut self,
        name: &'static str,
        about: &'static str,
        new: fn() -> B,
    ) -> Self {
        let new = Box::new(move || Box::new(BotOf(new(), PhantomData)) as _);
        self.erased.bots.push((name, about, new));
        self
    }

    /// Lets `--tuning FILE` and a scenario's `tuning` be given. The file's text is parsed as the tuning.
    pub fn tuning_files(mut self) -> Self
    where
        G::Tuning: FromStr<Err: std::error::Error + Send + Sync + 'static>,
    {
        self.erased.parse_tuning = Some(|text| Ok(AnyValue::new(text.parse::<G::Tuning>()?)));
        self
    }

    /// Lets a scenario have a `[setup]` table, which `arrange` turns into the state to start from.
    #[doc(hidden)]
    pub fn setup<S: DeserializeOwned + 'static>(mut self, arrange: Arrange<G, S>) -> Self {
        #[derive(Deserialize)]
        struct Scenario<S> {
            setup: Spanned<S>,
        }
        self.erased.arrange = Some(Box::new(move |text, seed, tuning| {
            let Scenario::<S> { setup } = parse_toml(text, "")?;
            let state = arrange(setup.get_ref(), seed, tuning.get::<G::Tuning>().clone());
            Ok(state.map(|it| Box::new(it) as Box<dyn AnyState>))
        }));
        self
    }

    /// Lets a scenario name a `generator`. `tuning` is given that number and the text of a tuning
    /// file, which may be empty.
    #[doc(hidden)]
    pub fn generators(mut self, tuning: fn(u32, &str) -> Result<G::Tuning>) -> Self {
        let erased = move |version, text: &str| Ok(AnyValue::new(tuning(version, text)?));
        self.erased.generator_tuning = Some(Box::new(erased));
        self
    }

    /// Erases the game's types. The result is leaked, so it lasts as long as the program.
    #[doc(hidden)]
    pub fn erase(self) -> &'static AnyGame {
        Box::leak(Box::new(self.erased))
    }
}
