//! Runs the commands that screens send. An error with a save is shown to the player, and is not fatal.

use std::path::Path;

use anyhow::Result;
use sunstone_engine::{Seed, Tick};
use sunstone_plugin::report;
use sunstone_store::{Archive, Error};

use super::Client;
use super::presets::random_seed;
use super::screens::bundles::Bundles;
use super::screens::dialog::Dialog;
use super::screens::history::History;
use super::screens::importing::Importing;
use super::screens::slots::Slots;
use super::screens::{Command, Exit, Screen};
use super::viewer::Viewer;
use crate::games::AppGame;
use crate::open_game::OpenGame;
use crate::save_library::{Imported, Slot, TRASH_DAYS};
use sunstone_plugin::erased::AnyValue;

impl Client {
    /// Runs a command. An error that it returns is a bug in the game itself.
    pub(super) fn run_command(&mut self, command: Command) -> Result<()> {
        match command {
            Command::Close => {
                self.screens.pop();
                self.poll();
            }
            Command::Confirm(question, input) => {
                self.screens.pop();
                let answers = [
                    (question.no, Command::Close),
                    (question.yes, Command::Send(input)),
                ];
                self.ask(question.title, question.words, answers);
            }
            Command::Send(input) => self.send(&input)?,
            Command::Retreat => {
                self.screens.pop();
                if let Some((play, input)) = self.playing() {
                    let (controller, mut play) = play.control(input);
                    controller.retreat(&mut play)?;
                }
            }
            Command::ShowNewGame(game) => self.show(Screen::NewGame {
                game,
                name: String::new(),
                seed: self
                    .presets
                    .seed
                    .map(|it| it.to_string())
                    .unwrap_or_default(),
            }),
            Command::ShowSlots => self.show_slots(),
            Command::ShowSlot(slot) => self.show(Screen::Slot(slot)),
            Command::ShowRename(slot) => self.show(Screen::Rename {
                name: slot.name.clone(),
                slot,
            }),
            Command::ShowSettings => self.show(Screen::Settings(None)),
            Command::ShowImport => {
                self.show(Screen::Import(Bundles::of(&self.library, Vec::new())))
            }
            Command::ShowReplays => self.show(Screen::Replays(Bundles::of(
                &self.library,
                self.library.slots(),
            ))),
            Command::ShowReport => {
                // The screenshot is of the game, and not of the pause screen.
                self.screens.pop();
                self.ask_for_note();
            }
            Command::AskToDelete(slot) => self.ask_to_delete(slot),
            Command::Leave(exit) => self.save_and_leave(exit),
            Command::Abandon(exit) => self.leave(exit),
            other => {
                if let Err(error) = self.manage(other) {
                    self.tell_failure(&error);
                }
            }
        }
        self.follow_buttons()
    }

    fn ask(&mut self, title: &str, words: &str, answers: impl Into<Vec<(&'static str, Command)>>) {
        self.show(Screen::Dialog(Dialog {
            title: title.to_owned(),
            words: words.to_owned(),
            answers: answers.into(),
        }));
    }

    fn ask_to_delete(&mut self, slot: Slot) {
        let words = format!(
            "\"{}\" will wait in the trash for {TRASH_DAYS} days, \
             and you can bring it back until then.",
            slot.name
        );
        let answers = [
            ("Keep it", Command::Close),
            ("Delete it", Command::Delete(slot)),
        ];
        self.ask("Delete this save?", &words, answers);
    }

    fn save_and_leave(&mut self, exit: Exit) {
        let Err(error) = self.flush() else {
            return self.leave(exit);
        };
        let words = format!("If you leave now, a few seconds of play are lost. The cause: {error}");
        let answers = [
            ("Stay", Command::Close),
            ("Leave anyway", Command::Abandon(exit)),
        ];
        self.ask("Your last moments are not saved", &words, answers);
    }

    pub(super) fn tell_failure(&mut self, error: &anyhow::Error) {
        let advice = match error.downcast_ref().is_some_and(Error::is_damage) {
            true => format!(
                " {}-replay repair can recover all that is left of it.",
                self.app.name
            ),
            false => String::new(),
        };
        self.tell(
            "That did not work",
            format!("The cause: {error:#}.{advice}"),
        );
    }

    /// Shows the result of an import, if one has just finished.
    pub(super) fn finish_import(&mut self) {
        let Some((Screen::Importing(importing), _)) = self.screens.last_mut() else {
            return;
        };
        let Some(outcome) = importing.outcome() else {
            return;
        };
        let bundle = importing.bundle.clone();
        self.screens.pop();
        if self.play.is_none() {
            self.show_slots();
        }
        match outcome {
            Ok(Imported::Done(words)) => self.tell("Imported", words),
            Ok(Imported::Earlier { words, name }) => {
                let answers = [
                    ("No", Command::Close),
                    ("Keep it", Command::AddSave(bundle, name)),
                ];
                self.ask("Keep it as its own save?", &words, answers);
            }
            Err(error) => self.tell_failure(&error),
        }
    }

    /// Runs the commands that read or write saves.
    fn manage(&mut self, command: Command) -> Result<()> {
        match command {
            Command::Play(slot) => self.open(&slot)?,
            Command::Create { game, name, seed } => {
                self.create(game, &name, seed.unwrap_or_else(random_seed))?
            }
            Command::Rename(mut slot, name) => {
                slot.rename(&name)?;
                self.show_slots();
            }
            Command::Delete(slot) => {
                self.screens.pop();
                self.library.delete(&slot)?;
                self.show_slots();
            }
            Command::Undelete => {
                self.library
                    .last_deleted()
                    .map(|it| self.library.restore(&it))
                    .transpose()?;
                self.show_slots();
            }
            Command::Export(slot) => {
                let path = self.library.export(&slot)?;
                let words = format!(
                    "The whole game is in one file. \
                     Drop it on {}'s window anywhere to play on.\n{}",
                    self.app.title,
                    path.display()
                );
                self.tell("Exported", words);
            }
            Command::Import(bundle) => {
                // Check the file first, so that an invalid one does not close the current game.
                Archive::open(&bundle)?;
                self.flush()?;
                self.leave(Exit::ToTitle);
                let library = self.library.clone();
                self.show(Screen::Importing(Importing::start(bundle, move |it| {
                    library.import(it)
                })));
                self.is_reading = true;
            }
            Command::AddSave(bundle, name) => {
                self.screens.pop();
                let library = self.library.clone();
                let work = move |it: &Path| library.add_bundle(it, &name);
                self.show(Screen::Importing(Importing::start(bundle, work)));
                self.is_reading = true;
            }
            // One import at a time.
            Command::Dropped(_)
                if self
                    .screens
                    .iter()
                    .any(|it| matches!(it.0, Screen::Importing(_))) =>
            {
                self.tell(
                    "Still importing",
                    "Drop that file again when this one is done.",
                );
            }
            Command::Watch(path) => {
                self.flush()?;
                self.watch(&path, Archive::open(&path)?, None)?;
            }
            Command::Dropped(path) => {
                let log = Archive::open(&path)?;
                if log.attachment(report::DETAILS).is_some() || log.origin().is_synthetic {
                    return self.watch(&path, log, None);
                }
                let name = Slot::at(&path).name;
                let words = format!(
                    "\"{name}\" runs through {}. Watching changes nothing. \
                     Importing puts it with your saves.",
                    log.through()
                );
                let answers = [
                    ("Watch", Command::Watch(path.clone())),
                    ("Import", Command::Import(path)),
                    ("Cancel", Command::Close),
                ];
                self.ask("Watch it, or import it?", &words, answers);
            }
            Command::Report(note, screenshot) => self.report(&note, screenshot)?,
            Command::ShowHistory(slot) => {
                self.flush()?;
                let slot = slot.or(self.play.as_ref().map(|it| it.slot.clone()));
                slot.into_iter()
                    .for_each(|it| self.show(Screen::History(History::of(self.app, it))));
                self.is_reading = true;
            }
            Command::Branch(slot, tick) => {
                self.flush()?;
                let branch = self.library.branch(&slot, tick)?;
                let words = format!(
                    "You are playing the new save \"{}\". \"{}\" is just as it was.",
                    branch.name, slot.name
                );
                self.screens.pop_if(|it| matches!(it.0, Screen::Dialog(_)));
                self.open(&branch)?;
                self.tell("Back in time", words);
            }
            _ => {}
        }
        Ok(())
    }

    /// Opens the viewer, in place of any dialog that offered it, and of any other viewer.
    pub fn watch(&mut self, path: &Path, log: Archive, at: Option<Tick>) -> Result<()> {
        at.map(|it| log.check_reaches(it)).transpose()?;
        let game = self.app.named(log.game())?;
        game.plugin.replay(&log)?;
        let viewer = Box::new(Viewer::open(
            game.plugin,
            Slot::at(path),
            log,
            at,
            self.display(),
        )?);
        let is_replaced = |it: &mut (Screen, _)| match &it.0 {
            Screen::Dialog(dialog) => dialog.answers.len() > 1,
            other => matches!(other, Screen::Viewer(_)),
        };
        while self.screens.pop_if(is_replaced).is_some() {}
        self.show(Screen::Viewer(viewer));
        self.is_reading = true;
        Ok(())
    }

    fn create(&mut self, game: &'static AppGame, name: &str, seed: Seed) -> Result<()> {
        let mut slot = Slot::at(&self.library.new_folder());
        let tuning = self
            .presets
            .tuning_if_of(game)
            .unwrap_or_else(|| game.plugin.default_tuning());
        let session = game.plugin.create(&slot.folder, seed, &tuning)?;
        slot.rename(name)?;
        self.begin(OpenGame::new(game, session, slot)?);
        Ok(())
    }

    fn open(&mut self, slot: &Slot) -> Result<()> {
        let (game, mut session) = self
            .app
            .guess(|game| Ok((game, game.plugin.open(&slot.folder)?)))?;
        self.presets
            .tuning_if_of(game)
            .map(|it| session.retune(&it))
            .transpose()?;
        self.begin(OpenGame::new(game, session, slot.clone())?);
        Ok(())
    }

    fn flush(&mut self) -> Result<(), Error> {
        self.play.as_mut().map_or(Ok(()), |it| it.session.flush())
    }

    fn leave(&mut self, exit: Exit) {
        self.keep_name();
        match exit {
            Exit::Quit => self.wants_to_quit = true,
            Exit::ToTitle => {
                self.play = None;
                self.show_title();
            }
        }
    }

    pub fn show_title(&mut self) {
        self.screens.clear();
        self.show(Screen::Title(self.library.slots().into_iter().next()));
    }

    /// Shows the list of saves over the title screen, reloading both.
    fn show_slots(&mut self) {
        self.show_title();
        self.show(Screen::Slots(Slots::of(&self.library)));
        self.is_reading = true;
    }

    /// Sends an input that was chosen on a screen. A screen that the game then asks for replaces it.
    fn send(&mut self, chosen: &AnyValue) -> Result<()> {
        let Some((game, input)) = self.playing() else {
            return Ok(());
        };
        game.state.message = None;
        let (controller, mut play) = game.control(input);
        if controller.choose(&mut play, chosen)? || game.state.asked_screen.is_some() {
            self.screens.pop();
        }
        Ok(())
    }
}
