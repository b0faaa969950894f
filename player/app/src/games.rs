//! A game as registered with the window, and its text and options for the screens.

use anyhow::{Context, Result};
use sunstone_engine::{Game, Tick};
use sunstone_plugin::Plugin;
use sunstone_plugin::erased::{AnyGame, AnyRenderer};

use crate::controller::Controller;
use crate::controls::Action;
use crate::open_game::AnyController;
use crate::settings::Choice;
use crate::sound::Scene;

/// A game for an [`App`](crate::App). Its plugin must have a renderer.
pub struct AppGame {
    pub(crate) plugin: &'static AnyGame,
    pub(crate) info: GameInfo,
    pub(crate) actions: &'static [Action],
    new_controller: Option<fn() -> Box<dyn AnyController>>,
}

impl<G: Game> From<Plugin<G>> for AppGame {
    fn from(plugin: Plugin<G>) -> Self {
        Self {
            plugin: plugin.erase(),
            info: GameInfo::USUAL,
            actions: &[],
            new_controller: None,
        }
    }
}

impl AppGame {
    /// A game that is played through `C`.
    pub fn playable<C: Controller>(plugin: Plugin<C::Game>) -> Self {
        let mut game = Self {
            actions: C::ACTIONS,
            new_controller: Some(|| Box::new(C::default())),
            ..plugin.into()
        };
        C::describe(&mut game.info);
        game
    }

    pub(crate) fn renderer(&self) -> Result<Box<dyn AnyRenderer>> {
        Ok(self.plugin.require_renderer()?.create())
    }

    pub(crate) fn controller(&self) -> Result<Box<dyn AnyController>> {
        let name = self.plugin.name();
        let new = self.new_controller.with_context(|| {
            format!("the game {name:?} has no controls in this build, so it can only be watched")
        })?;
        Ok(new())
    }

    /// Returns the label of the title screen's button that starts this game.
    pub(crate) fn new_game_label(&self, is_first: bool) -> String {
        match self.info.name {
            _ if is_first => "New game".to_owned(),
            Some(name) => format!("New {name}"),
            None => format!("New {}", self.plugin.name()),
        }
    }
}

/// A game's text and options for the window's screens. [`Controller::describe`] customises it.
#[non_exhaustive]
pub struct GameInfo {
    /// A few words under the title. There are none by default.
    pub motto: &'static str,
    /// The pause screen's label for the four direction keys. The default is "Move".
    pub steering: &'static str,
    /// Whether a new game asks for a seed, as it does by default.
    pub asks_for_seed: bool,
    /// Tells the player where the items of a grant have gone.
    #[doc(hidden)]
    pub gift_note: Option<&'static str>,
    #[doc(hidden)]
    pub name: Option<&'static str>,
    #[doc(hidden)]
    pub usual_save_name: &'static str,
    /// The text of the new game screen, and its button.
    #[doc(hidden)]
    pub new_game: [&'static str; 2],
    /// How long its first bot plays behind the title screen before it starts again.
    #[doc(hidden)]
    pub show_seconds: u32,
    #[doc(hidden)]
    pub title_scene: Scene,
    /// Sound recipes, in the format of `assets/sounds.txt`.
    #[doc(hidden)]
    pub sounds: &'static str,
    #[doc(hidden)]
    pub has_hints: bool,
    #[doc(hidden)]
    pub choices: &'static [Choice],
}

impl GameInfo {
    const USUAL: Self = Self {
        motto: "",
        steering: "Move",
        asks_for_seed: true,
        gift_note: None,
        name: None,
        usual_save_name: "My game",
        new_game: [
            "It saves all the time, and resumes where it stopped.",
            "Start",
        ],
        show_seconds: 60,
        title_scene: Scene::SILENT,
        sounds: "",
        has_hints: false,
        choices: &[],
    };
}

/// A time that a player might want to go back to.
pub struct Moment {
    pub tick: Tick,
    pub label: String,
    pub detail: String,
}
