//! The screens that pause the game: the title, the saves, the settings, and the menus.

pub mod backdrop;
mod bug_report;
pub mod bundles;
pub mod card;
pub mod dialog;
mod go_to;
pub mod history;
pub mod keyboard;
pub mod log_forms;
pub mod name_entry;
pub mod options;
mod pause;
pub mod slots;
pub mod sync;
pub mod title;

use std::path::PathBuf;

use sunstone_engine::{Seed, Tick};
use sunstone_plugin::erased::AnyValue;
use sunstone_sync::api::Account;

use self::bundles::{Bundles, Purpose};
use self::dialog::Dialog;
use self::history::History;
use self::keyboard::Keyboard;
use self::log_forms::{FilterForm, SearchForm};
use self::options::Options;
use self::slots::Slots;
use self::sync::SyncCommand;
use self::sync::apart::Apart;
use self::sync::forms::{self, JoinCode, RecoveryCode};
use super::bug_reports::Screenshot;
use super::viewer::{Filter, Viewer};
use crate::App;
use crate::games::AppGame;
use crate::open_game::OpenGame;
use crate::play::{GameScreen, HeldInput, Question, ScreenChoice};
use crate::save_library::{Offer, Slot};
use crate::settings::Settings;
use crate::sync::Syncer;
use crate::ui::text_field::TextField;
use crate::ui::{Focus, Gesture, Ui};

pub enum Screen {
    /// Holds the save that was played last.
    Title(Option<Slot>),
    Slots(Slots),
    /// The menu for one save.
    Slot(Slot),
    NewGame {
        game: &'static AppGame,
        /// The name and the seed.
        fields: Box<[TextField; 2]>,
    },
    Rename {
        slot: Slot,
        name: TextField,
    },
    Keyboard(Keyboard),
    Bundles(Bundles),
    Viewer(Box<Viewer>),
    /// Asks for a time for the viewer under it.
    GoTo(TextField),
    Search(Box<SearchForm>),
    Filter(Box<FilterForm>),
    Report {
        note: TextField,
        screenshot: Screenshot,
    },
    History(History),
    Settings(Options),
    Sync,
    SyncFolder(TextField),
    /// The address, and for joining the code.
    SyncServer(Vec<TextField>),
    RecoveryCode(RecoveryCode),
    JoinCode(JoinCode),
    Devices(Account),
    Apart(Box<Apart>),
    Dialog(Dialog),
    Pause,
    /// The client runs this one itself, since an editor outlives the games that it starts.
    Editor,
    /// The world and the HUD with nothing over them.
    Frozen,
    Game(GameScreen),
}

/// What a screen asks of the client.
#[derive(Clone)]
pub enum Command {
    Close,
    Play(Slot),
    /// Plays it, whatever another device is doing.
    PlayAnyway(Slot),
    Sync(SyncCommand),
    TakeGrant(Offer),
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
    /// `None` means the game that is being played.
    CopySeed(Option<Slot>),
    ShowBundles(Purpose),
    /// Opens the system's file dialog.
    ChooseFile(Purpose),
    Import(PathBuf),
    /// Imports a bundle as a new save with this name.
    AddSave(PathBuf, String),
    Dropped(PathBuf),
    /// Opens a save folder or a bundle in the viewer.
    Watch(PathBuf),
    ShowGoTo,
    GoTo(Tick),
    ShowSearch,
    Search(String),
    ShowFilter,
    Filter(Filter),
    ShowState,
    Remark(String),
    ShowReport,
    Report(String, Screenshot),
    /// Shows a save's history. `None` means the game that is being played.
    ShowHistory(Option<Slot>),
    Branch(Slot, Tick),
    ShowSettings,
    ShowSettingsProblems,
    /// Closes the on-screen keyboard.
    FinishTyping,
    CancelTask,
    AnswerEditor(&'static str),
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
            Self::Keyboard(_) => "keyboard",
            Self::Bundles(it) if it.purpose == Purpose::Import => "import",
            Self::Bundles(_) => "replays",
            Self::GoTo(_) => "go_to",
            Self::Search(_) => "search",
            Self::Filter(_) => "filter",
            Self::Viewer(_) => "viewer",
            Self::Report { .. } => "report",
            Self::History(_) => "history",
            Self::Settings(_) => "settings",
            Self::Sync => "sync",
            Self::SyncFolder(_) => "sync_folder",
            Self::SyncServer(_) => "sync_server",
            Self::RecoveryCode(_) => "recovery_code",
            Self::JoinCode(_) => "join_code",
            Self::Devices(_) => "devices",
            Self::Apart(_) => "apart",
            Self::Dialog(_) => "dialog",
            Self::Pause => "pause",
            Self::Editor => "editor",
            Self::Frozen => "frozen",
            Self::Game(screen) => screen.name,
        }
    }

    /// Whether this screen has a text field, so that letter keys type and do not navigate.
    pub fn takes_text(&self) -> bool {
        matches!(
            self,
            Self::NewGame { .. }
                | Self::Rename { .. }
                | Self::Report { .. }
                | Self::Keyboard(_)
                | Self::GoTo(_)
                | Self::Search(_)
                | Self::Filter(_)
                | Self::SyncFolder(_)
                | Self::SyncServer(_)
                | Self::RecoveryCode(_)
        )
    }

    /// Returns the field that typing goes to. A screen's fields are its first spots.
    pub fn field(&mut self, focus: &Focus) -> Option<&mut TextField> {
        match self {
            Self::NewGame { game, fields } => {
                fields[..1 + usize::from(game.info.asks_for_seed)].get_mut(focus.index)
            }
            Self::Rename { name: field, .. }
            | Self::Report { note: field, .. }
            | Self::SyncFolder(field)
            | Self::RecoveryCode(RecoveryCode { typed: field, .. })
            | Self::GoTo(field) => (focus.index == 0).then_some(field),
            Self::Search(form) => (focus.index == 0).then_some(&mut form.condition),
            Self::Filter(form) => (focus.index == 0).then_some(&mut form.words),
            Self::SyncServer(fields) => fields.get_mut(focus.index),
            Self::Keyboard(keyboard) => Some(&mut keyboard.field),
            _ => None,
        }
    }

    /// Collects the results of background reading, and returns whether more are to come.
    pub fn poll(&mut self) -> bool {
        match self {
            Self::Slots(slots) => slots.poll(),
            Self::Viewer(viewer) => viewer.poll(),
            _ => false,
        }
    }

    /// `problems` counts what is wrong with the settings file.
    pub fn run(
        &mut self,
        app: &'static App,
        play: Option<&mut OpenGame>,
        (settings, problems): (&mut Settings, usize),
        syncer: &Syncer,
        ui: &mut Ui<'_>,
    ) -> Option<Command> {
        match self {
            Self::Title(latest) => {
                sync::draw_headline(syncer, ui.canvas);
                title::run(app, latest.as_ref(), ui)
            }
            Self::Sync => sync::run(syncer, ui),
            Self::SyncFolder(path) => forms::folder(path, ui),
            Self::SyncServer(fields) => forms::server(fields, ui),
            Self::RecoveryCode(code) => code.run(ui),
            Self::JoinCode(code) => code.run(ui),
            Self::Devices(account) => sync::devices(account, ui),
            Self::Apart(apart) => apart.run(ui),
            Self::Slots(slots) => slots.run(app, ui),
            Self::Slot(slot) => slots::actions(slot, ui),
            Self::NewGame { game, fields } => name_entry::new_game(app, game, fields, ui),
            Self::Rename { slot, name } => name_entry::rename(slot, name, ui),
            Self::Keyboard(keyboard) => keyboard.run(ui),
            Self::Bundles(bundles) => bundles.run(ui),
            Self::GoTo(time) => go_to::run(time, ui),
            Self::Search(form) => form.run(ui),
            Self::Filter(form) => form.run(ui),
            Self::Viewer(viewer) => viewer.run(ui),
            Self::Report { note, screenshot } => bug_report::run(note, screenshot, ui),
            Self::History(history) => history.run(ui),
            Self::Settings(options) => options.run(app, settings, problems, ui),
            Self::Dialog(dialog) => dialog.run(ui),
            Self::Editor => None,
            Self::Pause => {
                let chosen = pause::run(play?, ui);
                syncer
                    .trouble
                    .iter()
                    .for_each(|_| sync::draw_warning(syncer, ui.canvas));
                chosen
            }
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
