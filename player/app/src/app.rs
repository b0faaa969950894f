//! A program with a window: its name and its games.

use std::io::Write;
use std::process::ExitCode;

use anyhow::Result;
use sunstone_canvas::{Canvas, Colour, Font, Rect};
use sunstone_plugin::erased::Games;

use crate::client::viewer::controls as viewer;
use crate::controls::{self, Action};
use crate::editor::EditorType;
use crate::games::AppGame;
use crate::settings::Choice;

type DrawLogo = fn(&mut Canvas, (i32, i32));

/// A program that plays some games, and shows their replays.
#[must_use]
pub struct App {
    pub(crate) name: &'static str,
    pub(crate) title: &'static str,
    pub(crate) about: Option<&'static str>,
    pub(crate) version: Option<&'static str>,
    pub(crate) build: &'static str,
    pub(crate) logo: Option<DrawLogo>,
    icon: Option<fn(&mut Canvas)>,
    pub(crate) editor: Option<EditorType>,
    pub(crate) without_display: Option<&'static str>,
    pub(crate) server: &'static str,
    pub(crate) games: Vec<AppGame>,
    pub(crate) plugins: Games,
}

impl App {
    /// `name` is the program's command name, and messages call its replay tool `NAME-replay`. `title` is the window's
    /// title. It also names the folders for saves and settings, so it must not change.
    pub fn new(name: &'static str, title: &'static str) -> Self {
        Self {
            name,
            title,
            about: None,
            version: None,
            build: name,
            logo: None,
            icon: None,
            editor: None,
            without_display: None,
            server: "",
            games: Vec::new(),
            plugins: Games::default(),
        }
    }

    /// Sets the version that `--version` prints, the title screen shows and a bug report gives as its build.
    pub fn version(mut self, version: &'static str) -> Self {
        self.version = Some(version);
        self.build(version)
    }

    /// Sets only the build that a bug report gives.
    #[doc(hidden)]
    pub fn build(mut self, build: &'static str) -> Self {
        self.build = build;
        self
    }

    /// Sets the first line of `--help`.
    #[doc(hidden)]
    pub fn about(mut self, about: &'static str) -> Self {
        self.about = Some(about);
        self
    }

    /// Draws the title screen's logo, centred on a point, in place of the title.
    #[doc(hidden)]
    pub fn logo(mut self, draw: DrawLogo) -> Self {
        self.logo = Some(draw);
        self
    }

    /// Sets the icon of the window and of the desktop entry. `draw` is given a transparent canvas of 16 by 16 pixels.
    /// Without this, the icon is the title's first letter.
    pub fn icon(mut self, draw: fn(&mut Canvas)) -> Self {
        self.icon = Some(draw);
        self
    }

    /// Returns the icon, enlarged a whole number of times.
    pub(crate) fn draw_icon(&self, times: i32) -> Canvas {
        let (mut small, mut large) = (Canvas::sized(16, 16), Canvas::sized(16 * times, 16 * times));
        small.rgba_mut().fill(0);
        match self.icon {
            Some(draw) => draw(&mut small),
            None => {
                let letter: String = self.title.chars().take(1).collect();
                small.plate(Rect::new(0, 0, 16, 16), true);
                small.text_centred(8, 2, &letter, Font::Body, Colour::CREAM);
            }
        }
        for (pixel, at) in large.rgba_mut().chunks_exact_mut(4).zip(0..) {
            let (x, y) = (at % (16 * times) / times, at / (16 * times) / times);
            pixel.copy_from_slice(&small.rgba()[4 * (16 * y + x) as usize..][..4]);
        }
        large
    }

    /// Sets the address that is offered to a player who turns on sync with a server. Nothing is sent until they do.
    pub fn server(mut self, url: &'static str) -> Self {
        self.server = url;
        self
    }

    /// Gives the program the command `tune`.
    #[doc(hidden)]
    pub fn editor(mut self, editor: EditorType) -> Self {
        self.editor = Some(editor);
        self
    }

    /// Sets the advice that is printed when there is no display to open a window on.
    #[doc(hidden)]
    pub fn without_display(mut self, advice: &'static str) -> Self {
        self.without_display = Some(advice);
        self
    }

    /// Adds a game: a [`Plugin`](crate::Plugin) for the viewer alone, or an [`AppGame::playable`].
    /// The first is the default.
    ///
    /// # Panics
    /// If there is a game of that name already.
    pub fn game(mut self, game: impl Into<AppGame>) -> Self {
        let game = game.into();
        self.plugins.add(game.plugin);
        self.games.push(game);
        self
    }

    /// Reads the command line, and runs until the window is closed. Call it first in `main`: the viewer's search starts the
    /// same program again.
    pub fn run(self) -> ExitCode {
        crate::program::main(Box::leak(Box::new(self)))
    }

    #[doc(hidden)]
    pub fn named(&self, name: &str) -> Result<&AppGame> {
        let name = self.plugins.named(name)?.name();
        Ok(self
            .games
            .iter()
            .find(|it| it.plugin.name() == name)
            .expect("both lists have every game"))
    }

    /// Calls `open` with the default game, and again with the save's own game if that turns out to be another.
    pub(crate) fn guess<'a, T>(
        &'a self,
        mut open: impl FnMut(&'a AppGame) -> Result<T>,
    ) -> Result<T> {
        self.plugins.guess(|it| open(self.named(it.name())?))
    }

    pub(crate) fn playable(&self) -> impl Iterator<Item = &AppGame> {
        self.games.iter().filter(|it| it.controller().is_ok())
    }

    /// Returns the actions of all games, in the order of the settings screen.
    pub(crate) fn actions(&self) -> Vec<Action> {
        controls::with_common(self.games.iter().flat_map(|it| it.actions))
    }

    /// Returns every action that has a key: those of the games, of the viewer and of the editor.
    pub(crate) fn key_table(&self) -> Vec<Action> {
        self.actions()
            .into_iter()
            .chain(viewer::actions())
            .chain(self.editor.iter().flat_map(|it| it.actions).copied())
            .collect()
    }

    /// Returns an action's label in the table of keys.
    pub(crate) fn label(&self, action: Action) -> String {
        match action.offset() {
            Some(_) => format!("{} {}", self.games[0].info.steering, action.name()),
            None => action.words().to_owned(),
        }
    }

    /// Returns each set of actions that are wanted at the same time. Two in one set may not share a key.
    pub(crate) fn key_groups(&self) -> Vec<Vec<Action>> {
        let of_games = self
            .games
            .iter()
            .map(|it| controls::with_common(it.actions));
        of_games
            .chain([viewer::group(), self.editor_group()])
            .collect()
    }

    /// Returns all the actions that work in the editor.
    pub(crate) fn editor_group(&self) -> Vec<Action> {
        self.editor
            .iter()
            .flat_map(|it| it.actions)
            .chain(&[Action::FULLSCREEN, Action::PAUSE])
            .copied()
            .collect()
    }

    pub(crate) fn choices(&self) -> impl Iterator<Item = &Choice> {
        self.games.iter().flat_map(|it| it.info.choices)
    }

    /// The text of each file of sound recipes.
    #[doc(hidden)]
    pub fn sounds(&self) -> Vec<&'static str> {
        let own = self.games.iter().map(|it| it.info.sounds);
        [crate::sound::RECIPES].into_iter().chain(own).collect()
    }

    /// Prints a line to standard error.
    pub(crate) fn note(&self, message: impl std::fmt::Display) {
        _ = writeln!(std::io::stderr(), "{}: {message}", self.name);
    }
}
