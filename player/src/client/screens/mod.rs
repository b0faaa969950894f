//! Everything that holds the game's clock: the title, the saves, the settings, and the menus.

mod bug_report;
pub mod bundles;
pub mod dialog;
pub mod history;
pub mod importing;
mod naming;
mod options;
mod pause;
pub mod slots;
pub mod title;

use std::path::PathBuf;

use sunstone::{Canvas, Colour, Rect};
use sunstone_core::mine::input::Input;
use sunstone_core::{Seed, Tick};

use self::bundles::Bundles;
use self::dialog::Dialog;
use self::history::History;
use self::importing::Importing;
use self::slots::Slots;
use super::controls::Action;
use super::games::GameName;
use super::menu::{Choice, Page, Stack};
use super::play::Play;
use super::play::mine::Mining;
use super::reporting::Sight;
use super::settings::Settings;
use super::shelf::Slot;
use super::ui::{Gesture, Ui};
use super::viewer::Watching;

pub enum Screen {
    /// With the save that was played last.
    Title(Option<Slot>),
    Slots(Slots),
    /// What can be done with one save.
    Slot(Slot),
    NewGame {
        game: GameName,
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
    Viewer(Box<dyn Watching>),
    Report {
        note: String,
        sight: Sight,
    },
    History(History),
    /// With the action that is waiting for a key.
    Settings(Option<Action>),
    Dialog(Dialog),
    Pause,
    /// The world and the HUD with nothing over them.
    Frozen,
    Map,
    Menu(Page, Option<Stack>),
}

/// What a screen asks of the client.
#[derive(Debug, Clone, PartialEq)]
pub enum Command {
    Close,
    Play(Slot),
    ShowNewGame(GameName),
    Create {
        game: GameName,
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
    /// Makes a bundle a save of its own, with this name.
    AddSave(PathBuf, String),
    Dropped(PathBuf),
    ShowReplays,
    /// A save folder or a bundle.
    Watch(PathBuf),
    ShowReport,
    Report(String, Sight),
    /// Of the game that is being played, if none is given.
    ShowHistory(Option<Slot>),
    Branch(Slot, Tick),
    ShowSettings,
    Send(Input),
    /// Closes the screen, and takes the game's way back to safety.
    Retreat,
    Leave(Exit),
    /// The same, though the last moments cannot be saved.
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
            Self::Map => "map",
            Self::Menu(..) => "menu",
        }
    }

    /// Whether letters are typed here, and so do not steer.
    pub fn takes_text(&self) -> bool {
        matches!(
            self,
            Self::NewGame { .. } | Self::Rename { .. } | Self::Report { .. }
        )
    }

    /// Takes in whatever has been read in the background, and tells whether more is to come.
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
        play: Option<&dyn Play>,
        settings: &mut Settings,
        ui: &mut Ui<'_>,
    ) -> Option<Command> {
        let mining = play.and_then(|it| it.as_game::<Mining>());
        match self {
            Self::Title(latest) => title::run(latest.as_ref(), ui),
            Self::Slots(slots) => slots.run(ui),
            Self::Slot(slot) => slots::actions(slot, ui),
            Self::NewGame { game, name, seed } => naming::new_game(*game, name, seed, ui),
            Self::Rename { slot, name } => naming::rename(slot, name, ui),
            Self::Import(bundles) => bundles.run("Import", Command::Import, ui),
            Self::Importing(importing) => {
                importing.draw(ui);
                None
            }
            Self::Replays(bundles) => bundles.run("Replays", Command::Watch, ui),
            Self::Viewer(viewer) => viewer.run(ui),
            Self::Report { note, sight } => bug_report::run(note, sight, ui),
            Self::History(history) => history.run(ui),
            Self::Settings(waiting) => options::run(settings, waiting, ui),
            Self::Dialog(dialog) => dialog.run(ui),
            Self::Pause => pause::run(play?, ui),
            Self::Frozen => {
                let wakes =
                    |it: &Gesture| matches!(it, Gesture::Back | Gesture::Accept | Gesture::Click);
                ui.gesture.filter(wakes).map(|_| Command::Close)
            }
            Self::Map => {
                sunstone::mine::map::draw(mining?.session.view(), ui.pointer, ui.canvas);
                ui.footer(Rect::new(336, 0, 130, 241), &[])
                    .then_some(Command::Close)
            }
            Self::Menu(page, dragged) => {
                let choice = page.run(mining?.session.view(), dragged, ui);
                // A list says beside each row why it would be refused, and a grid has no such place.
                if let (Page::Backpack | Page::Dumbwaiter, Some((_, refusal))) =
                    (*page, &mining?.sitting.refusal)
                {
                    ui.canvas
                        .tag(Canvas::WIDTH / 2, 6, None, refusal, Colour::AMBER);
                }
                Some(match choice? {
                    Choice::Send(input) => Command::Send(input),
                    Choice::Close => Command::Close,
                })
            }
        }
    }
}
