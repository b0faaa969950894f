//! A registered game, and the list of them that a program has.

use std::ops::Deref;
use std::path::Path;

use anyhow::{Context, Result, anyhow, bail, ensure};
use sunstone_engine::{Misfit, Seed};
use sunstone_store::Error;

use super::{AnyBot, AnyRecord, AnySession, AnyState, AnyValue, GameType, RendererType};

type NewBot = Box<dyn Fn() -> Box<dyn AnyBot> + Sync>;
/// Builds a start state from a scenario's text. The outer error is a parse error, and the inner one
/// means that the setup is impossible.
type Arrange =
    Box<dyn Fn(&str, Seed, &AnyValue) -> Result<Result<Box<dyn AnyState>, Misfit>> + Sync>;
type GeneratorTuning = Box<dyn Fn(u32, &str) -> Result<AnyValue> + Sync>;

const RANDOM_BOT: (&str, &str) = ("random", "Sends inputs made of random bytes");

pub struct AnyGame {
    game_type: &'static dyn GameType,
    pub renderer: Option<&'static dyn RendererType>,
    /// Each with its name and its help.
    pub(crate) bots: Vec<(&'static str, &'static str, NewBot)>,
    pub(crate) parse_tuning: Option<fn(&str) -> Result<AnyValue>>,
    pub arrange: Option<Arrange>,
    pub(crate) generator_tuning: Option<GeneratorTuning>,
}

impl Deref for AnyGame {
    type Target = dyn GameType;

    fn deref(&self) -> &Self::Target {
        self.game_type
    }
}

impl AnyGame {
    pub(crate) fn new(game_type: &'static dyn GameType) -> Self {
        Self {
            game_type,
            renderer: None,
            bots: Vec::new(),
            parse_tuning: None,
            arrange: None,
            generator_tuning: None,
        }
    }

    /// Returns the renderer, or an error if the game has none.
    pub fn require_renderer(&self) -> Result<&'static dyn RendererType> {
        let name = self.name();
        self.renderer.with_context(|| {
            format!("the game {name:?} has no renderer in this build, so it cannot be drawn")
        })
    }

    pub fn has_overlays(&self) -> bool {
        self.renderer.is_some_and(RendererType::has_overlays)
    }

    pub fn movement_kinds(&self) -> &'static [&'static str] {
        self.renderer.map_or(&[], RendererType::movement_kinds)
    }

    pub fn shown_state(&self) -> &'static [&'static str] {
        self.renderer
            .map_or(&["live", "flags"], RendererType::shown_state)
    }

    pub fn takes_tuning_files(&self) -> bool {
        self.parse_tuning.is_some()
    }

    pub fn is_landmark(&self, record: AnyRecord<'_>) -> bool {
        self.renderer
            .map_or_else(|| record.is_progression(), |it| it.is_landmark(record))
    }

    /// The name and the help of each bot.
    pub fn bot_styles(&self) -> Vec<(&'static str, &'static str)> {
        let own = self.bots.iter().map(|it| (it.0, it.1));
        own.chain([RANDOM_BOT]).collect()
    }

    /// The game's own first bot, if it has one.
    pub fn first_bot(&self) -> Option<Box<dyn AnyBot>> {
        self.bots.first().map(|it| it.2())
    }

    pub fn bot(&self, style: Option<&str>) -> Result<Box<dyn AnyBot>> {
        let styles = self.bot_styles();
        let style = style.unwrap_or(styles[0].0);
        match self.bots.iter().find(|it| it.0 == style) {
            Some((.., new)) => Ok(new()),
            None if style == RANDOM_BOT.0 => Ok(self.random_bot()),
            None => {
                let names: Vec<_> = styles.iter().map(|it| it.0).collect();
                bail!(
                    "the game {:?} has no bot called {style:?}; it has: {}",
                    self.name(),
                    names.join(", ")
                )
            }
        }
    }

    /// Parses the text of a tuning file.
    pub fn parse_tuning(&self, text: &str) -> Result<AnyValue> {
        let parse = self
            .parse_tuning
            .with_context(|| format!("the game {:?} takes no tuning files", self.name()))?;
        parse(text)
    }

    /// The tuning of a scenario, from its `generator` and the text of its tuning file.
    pub fn scenario_tuning(&self, generator: Option<u32>, text: Option<&str>) -> Result<AnyValue> {
        match (&self.generator_tuning, generator) {
            (Some(tuning), _) => tuning(generator.unwrap_or(1), text.unwrap_or_default()),
            (None, None | Some(1)) => {
                text.map_or(Ok(self.default_tuning()), |it| self.parse_tuning(it))
            }
            (None, Some(other)) => bail!("there is no generator {other}: this build's newest is 1"),
        }
    }

    /// Parses a `--place` argument, which is the place's JSON. A string's quotes may be left out.
    pub fn parse_place(&self, name: &str) -> Result<AnyValue> {
        ensure!(
            self.place_from_json(().into()).is_err(),
            "the game {:?} has no places",
            self.name()
        );
        self.place_from_json(name.into()).or_else(|problem| {
            let other = serde_json::from_str(name).and_then(|json| self.place_from_json(json));
            other.map_err(|_| anyhow!("{problem}"))
        })
    }

    /// As `Session::open_or_create`.
    pub fn open_or_create(
        &self,
        folder: &Path,
        seed: Seed,
        tuning: &AnyValue,
    ) -> Result<Box<dyn AnySession>, Error> {
        match self.create(folder, seed, tuning) {
            Err(Error::AlreadyExists(_)) => self.open(folder),
            other => other,
        }?()
    }
}

/// A program's games. The first is the default.
#[derive(Default)]
pub struct Games(Vec<&'static AnyGame>);

impl Games {
    /// # Panics
    /// If there is a game of that name already.
    pub fn add(&mut self, game: &'static AnyGame) {
        assert!(
            self.named(game.name()).is_err(),
            "two games are called {:?}",
            game.name()
        );
        self.0.push(game);
    }

    pub fn iter(&self) -> impl Iterator<Item = &'static AnyGame> {
        self.0.iter().copied()
    }

    pub fn named(&self, name: &str) -> Result<&'static AnyGame> {
        self.iter().find(|it| it.name() == name).with_context(|| {
            let names: Vec<_> = self.iter().map(|it| format!("{:?}", it.name())).collect();
            let verb = if names.len() == 1 { "is" } else { "are" };
            format!(
                "there is no game called {name:?} in this build; there {verb} {}",
                names.join(" and ")
            )
        })
    }

    pub fn named_or_first(&self, name: Option<&str>) -> Result<&'static AnyGame> {
        name.map_or_else(
            || self.iter().next().context("this program has no game"),
            |it| self.named(it),
        )
    }

    /// Calls `open` with the default game, and on `WrongGame` again with the save's own. The store
    /// refuses the wrong game before it writes anything.
    pub fn guess<T>(&self, mut open: impl FnMut(&'static AnyGame) -> Result<T>) -> Result<T> {
        let outcome = open(self.named_or_first(None)?);
        match outcome.as_ref().map_err(anyhow::Error::downcast_ref) {
            Err(Some(Error::WrongGame { found, .. })) => open(self.named(found)?),
            _ => outcome,
        }
    }
}
