//! The screens that pause the game: the title, the saves, the settings, and the menus.

pub mod backdrop;
mod bug_report;
pub mod bundles;
pub mod dialog;
pub mod history;
pub mod importing;
mod name_entry;
mod options;
mod pause;
pub mod slots;
pub mod title;

use std::path::PathBuf;

use sunstone_engine::{Seed, Tick};

use self::bundles::Bundles;
use self::dialog::Dialog;
use self::history::History;
use self::importing::Importing;
use self::slots::Slots;
use super::bug_reports::Screenshot;
use super::viewer::Viewer;
use crate::App;
use crate::controls::Action;
use crate::games::AppGame;
use crate::open_game::OpenGame;
use crate::play::{GameScreen, HeldInput, Question, ScreenChoice};
use crate::save_library::Slot;
use crate::settings::Settings;
use crate::ui::{Gesture, Ui};
use sunstone_plugin::erased::AnyValue;

pub enum Screen {
    /// Holds the save that was played last.
    Title(Option<Slot>),
    Slots(Slots),
    /// The menu for one save.
    Slot(Slot),
    NewGame {
        game: &'static AppGame,
        name: String,
        seed: String,
    },
    Rename {
        slot: Slot,
        name: String,
    },
    Import(Bundles),
    Importing(Importing),
    Replays(Bundles),
    Viewer(Box<Viewer>),
    Report {
        note: String,
        screenshot: Screenshot,
    },
    History(History),
    /// Holds the action that is waiting for a new key, if any.
    Settings(Option<Action>),
    Dialog(Dialog),
    Pause,
    /// The world and the HUD with nothing over them.
    Frozen,
    Game(GameScreen),
}

/// What a screen asks of the client.
#[derive(Clone)]
pub enum Command {
    Close,
    Play(Slot),
    ShowNewGame(&'static AppGame),
    Create {
        game: &'static AppGame,
        name: String,
        seed: Option<Seed>,
    },
    ShowSlots,
    ShowSlot(Slot),
    ShowRename(Slot),
    Rename(Slot, String),
    AskToDelete(Slot),
    Delete(Slot),
    Undelete,
    Export(Slot),
    ShowImport,
    Import(PathBuf),
    /// Imports a bundle as a new save with this name.
    AddSave(PathBuf, String),
    Dropped(PathBuf),
    ShowReplays,
    /// Opens a save folder or a bundle in the viewer.
    Watch(PathBuf),
    ShowReport,
    Report(String, Screenshot),
    /// Shows a save's history. `None` means the game that is being played.
    ShowHistory(Option<Slot>),
    Branch(Slot, Tick),
    ShowSettings,
    Send(AnyValue),
    Confirm(Question, AnyValue),
    /// Closes the screen, and calls the controller's `retreat`.
    Retreat,
    Leave(Exit),
    /// Leaves the game even though the last moments cannot be saved.
    Abandon(Exit),
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Exit {
    ToTitle,
    Quit,
}

impl Screen {
    pub fn name(&self) -> &'static str {
        match self {
            Self::Title(_) => "title",
            Self::Slots(_) => "saves",
            Self::Slot(_) => "save",
            Self::NewGame { .. } => "new_game",
            Self::Rename { .. } => "rename",
            Self::Import(_) => "import",
            Self::Importing(_) => "importing",
            Self::Replays(_) => "replays",
            Self::Viewer(_) => "viewer",
            Self::Report { .. } => "report",
            Self::History(_) => "history",
            Self::Settings(_) => "settings",
            Self::Dialog(_) => "dialog",
            Self::Pause => "pause",
            Self::Frozen => "frozen",
            Self::Game(screen) => screen.name,
        }
    }

    /// Whether this screen has a text field, so that letter keys type and do not navigate.
    pub fn takes_text(&self) -> bool {
        matches!(
            self,
            Self::NewGame { .. } | Self::Rename { .. } | Self::Report { .. }
        )
    }

    /// Collects the results of background reading, and returns whether more are to come.
    pub fn poll(&mut self) -> bool {
        match self {
            Self::Slots(slots) => slots.poll(),
            Self::History(history) => history.poll(),
            Self::Viewer(viewer) => viewer.poll(),
            Self::Importing(_) => true,
            _ => false,
        }
    }

    pub fn run(
        &mut self,
        app: &'static App,
        play: Option<&mut OpenGame>,
        settings: &mut Settings,
        ui: &mut Ui<'_>,
    ) -> Option<Command> {
        match self {
            Self::Title(latest) => title::run(app, latest.as_ref(), ui),
            Self::Slots(slots) => slots.run(app, ui),
            Self::Slot(slot) => slots::actions(slot, ui),
            Self::NewGame { game, name, seed } => name_entry::new_game(app, game, name, seed, ui),
            Self::Rename { slot, name } => name_entry::rename(slot, name, ui),
            Self::Import(bundles) => bundles.run("Import", Command::Import, ui),
            Self::Importing(importing) => {
                importing.draw(ui);
                None
            }
            Self::Replays(bundles) => bundles.run("Replays", Command::Watch, ui),
            Self::Viewer(viewer) => viewer.run(ui),
            Self::Report { note, screenshot } => bug_report::run(note, screenshot, ui),
            Self::History(history) => history.run(ui),
            Self::Settings(waiting) => options::run(app, settings, waiting, ui),
            Self::Dialog(dialog) => dialog.run(ui),
            Self::Pause => pause::run(play?, ui),
            Self::Frozen => {
                let wakes =
                    |it: &Gesture| matches!(it, Gesture::Back | Gesture::Accept | Gesture::Click);
                ui.gesture.filter(wakes).map(|_| Command::Close)
            }
            Self::Game(_) => {
                let input = HeldInput {
                    app,
                    settings,
                    is_on_pad: ui.is_on_pad,
                    pointer: ui.pointer,
                };
                let (controller, mut play) = play?.control(input);
                Some(match controller.run_screen(&mut play, ui)? {
                    ScreenChoice::Close => Command::Close,
                    ScreenChoice::Send(input) => Command::Send(input),
                    ScreenChoice::Confirm(question, input) => Command::Confirm(question, input),
                })
            }
        }
    }
}
