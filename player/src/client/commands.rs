//! Carries out what the screens ask for. What goes wrong with a save is told, and ends nothing.

use std::path::Path;

use anyhow::Result;
use sunstone::qa::report;
use sunstone_core::mine::input::Input;
use sunstone_core::mine::wilds::Deed;
use sunstone_core::{Seed, Tick};
use sunstone_store::{Archive, Error, Session};

use super::Client;
use super::games::{GameName, Hosted, for_game};
use super::play::mine::Mining;
use super::presets::surprise;
use super::screens::bundles::Bundles;
use super::screens::dialog::Dialog;
use super::screens::history::History;
use super::screens::importing::Importing;
use super::screens::slots::Slots;
use super::screens::{Command, Exit, Screen};
use super::shelf::{Imported, Slot, TRASH_DAYS};
use super::viewer::{Viewer, Watching};

impl Client {
    /// An error from here is a fault in the game itself.
    pub(super) fn obey(&mut self, command: Command) -> Result<()> {
        match command {
            Command::Close => {
                self.screens.pop();
                self.poll();
            }
            Command::Send(input @ Input::Wilds(Deed::Demolish)) if self.screens.pop_if(|it| matches!(it.0, Screen::Menu(..))).is_some() => {
                self.show(Screen::Dialog(Dialog {
                    title: "Demolish this dungeon?".to_owned(),
                    words: "Its seams, its sacrifices and whatever you left inside go with it.".to_owned(),
                    answers: vec![("Leave it", Command::Close), ("Demolish it", Command::Send(input))],
                }));
            }
            Command::Send(input) => self.send(input)?,
            Command::Retreat => {
                self.screens.pop();
                self.play.iter_mut().try_for_each(|(play, _)| play.retreat())?;
            }
            Command::ShowNewGame(game) => self.show(Screen::NewGame {
                game,
                name: String::new(),
                seed: self.presets.seed.map(|it| it.to_string()).unwrap_or_default(),
            }),
            Command::ShowSlots => self.show_slots(),
            Command::ShowSlot(slot) => self.show(Screen::Slot(slot)),
            Command::ShowRename(slot) => self.show(Screen::Rename { name: slot.name.clone(), slot }),
            Command::ShowSettings => self.show(Screen::Settings(None)),
            Command::ShowImport => self.show(Screen::Import(Bundles::of(&self.shelf, Vec::new()))),
            Command::ShowReplays => self.show(Screen::Replays(Bundles::of(&self.shelf, self.shelf.slots()))),
            Command::ShowReport => {
                // The screenshot is of the game, and not of the pause screen.
                self.screens.pop();
                self.ask_for_note();
            }
            Command::AskToDelete(slot) => self.show(Screen::Dialog(Dialog {
                title: "Delete this save?".to_owned(),
                words: format!("\"{}\" will wait in the trash for {TRASH_DAYS} days, and you can bring it back until then.", slot.name),
                answers: vec![("Keep it", Command::Close), ("Delete it", Command::Delete(slot))],
            })),
            Command::Leave(exit) => match self.flush() {
                Ok(()) => self.leave(exit),
                Err(error) => self.show(Screen::Dialog(Dialog {
                    title: "Your last moments are not saved".to_owned(),
                    words: format!("If you leave now, a few seconds of play are lost. The cause: {error}"),
                    answers: vec![("Stay", Command::Close), ("Leave anyway", Command::Abandon(exit))],
                })),
            },
            Command::Abandon(exit) => self.leave(exit),
            other => {
                if let Err(error) = self.manage(other) {
                    self.tell_failure(&error);
                }
            }
        }
        self.follow_buttons()
    }

    pub(super) fn tell_failure(&mut self, error: &anyhow::Error) {
        let advice = match error.downcast_ref().is_some_and(Error::is_damage) {
            true => " sunstone-replay repair can recover all that is left of it.",
            false => "",
        };
        self.tell(
            "That did not work",
            format!("The cause: {error:#}.{advice}"),
        );
    }

    /// Tells what came of an import, if one has just ended.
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
            Ok(Imported::Earlier { words, name }) => self.show(Screen::Dialog(Dialog {
                title: "Keep it as its own save?".to_owned(),
                words,
                answers: vec![
                    ("No", Command::Close),
                    ("Keep it", Command::AddSave(bundle, name)),
                ],
            })),
            Err(error) => self.tell_failure(&error),
        }
    }

    /// The commands that touch saves.
    fn manage(&mut self, command: Command) -> Result<()> {
        match command {
            Command::Play(slot) => self.open(&slot)?,
            Command::Create { game, name, seed } => {
                for_game!(game, self.create(&name, seed.unwrap_or_else(surprise)))?
            }
            Command::Rename(mut slot, name) => {
                slot.rename(&name)?;
                self.show_slots();
            }
            Command::Delete(slot) => {
                self.screens.pop();
                self.shelf.delete(&slot)?;
                self.show_slots();
            }
            Command::Undelete => {
                self.shelf
                    .last_deleted()
                    .map(|it| self.shelf.restore(&it))
                    .transpose()?;
                self.show_slots();
            }
            Command::Export(slot) => {
                let path = self.shelf.export(&slot)?;
                self.tell("Exported", format!("The whole game is in one file. Drop it on Sunstone's window anywhere to play on.\n{}", path.display()));
            }
            Command::Import(bundle) => {
                // A file that is no save must not put the player out of their game.
                Archive::open(&bundle)?;
                self.flush()?;
                self.leave(Exit::ToTitle);
                let shelf = self.shelf.clone();
                self.show(Screen::Importing(Importing::start(bundle, move |it| {
                    shelf.import(it)
                })));
                self.is_reading = true;
            }
            Command::AddSave(bundle, name) => {
                self.screens.pop();
                let shelf = self.shelf.clone();
                let work = move |it: &Path| shelf.add_bundle(it, &name);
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
                self.show(Screen::Dialog(Dialog {
                    title: "Watch it, or import it?".to_owned(),
                    words: format!("\"{name}\" runs through {}. Watching changes nothing. Importing puts it with your saves.", log.through()),
                    answers: vec![("Watch", Command::Watch(path.clone())), ("Import", Command::Import(path)), ("Cancel", Command::Close)],
                }));
            }
            Command::Report(note, sight) => self.report(&note, sight)?,
            Command::ShowHistory(slot) => {
                self.flush()?;
                let slot = slot.or(self.play.as_ref().map(|(_, slot)| slot.clone()));
                slot.into_iter()
                    .for_each(|it| self.show(Screen::History(History::of(it))));
                self.is_reading = true;
            }
            Command::Branch(slot, tick) => {
                self.flush()?;
                let branch = self.shelf.branch(&slot, tick)?;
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
        let viewer = for_game!(GameName::of(log.game())?, self.new_viewer(path, log, at))?;
        let is_replaced = |it: &mut (Screen, _)| match &it.0 {
            Screen::Dialog(dialog) => dialog.answers.len() > 1,
            other => matches!(other, Screen::Viewer(_)),
        };
        while self.screens.pop_if(is_replaced).is_some() {}
        self.show(Screen::Viewer(viewer));
        self.is_reading = true;
        Ok(())
    }

    fn new_viewer<G: Hosted>(
        &self,
        path: &Path,
        log: Archive,
        at: Option<Tick>,
    ) -> Result<Box<dyn Watching>> {
        log.replay::<G>()?;
        Ok(Box::new(Viewer::<G>::open(
            Slot::at(path),
            log,
            at,
            self.display(),
        )))
    }

    fn create<G: Hosted>(&mut self, name: &str, seed: Seed) -> Result<()> {
        let mut slot = Slot::at(&self.shelf.new_folder());
        let session = Session::create(
            &slot.folder,
            seed,
            self.presets.tuning_if_of::<G>().unwrap_or_default(),
        )?;
        slot.rename(name)?;
        self.begin(G::play(session), slot);
        Ok(())
    }

    fn open(&mut self, slot: &Slot) -> Result<()> {
        GameName::guessing(|game| for_game!(game, self.open_as(slot)))
    }

    fn open_as<G: Hosted>(&mut self, slot: &Slot) -> Result<()> {
        let mut session = Session::<G>::open(&slot.folder)?;
        self.presets
            .tuning_if_of::<G>()
            .map(|it| session.retune(it))
            .transpose()?;
        self.begin(G::play(session), slot.clone());
        Ok(())
    }

    fn flush(&mut self) -> Result<(), Error> {
        self.play
            .as_mut()
            .map_or(Ok(()), |(play, _)| play.parts_mut().0.flush())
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

    pub(super) fn show_title(&mut self) {
        self.screens.clear();
        self.show(Screen::Title(self.shelf.slots().into_iter().next()));
    }

    /// Read afresh, and with the title behind it read afresh too.
    fn show_slots(&mut self) {
        self.show_title();
        self.show(Screen::Slots(Slots::of(&self.shelf)));
        self.is_reading = true;
    }

    /// A menu stays open for more, unless the miner has gone, or what it was about has.
    fn send(&mut self, input: Input) -> Result<()> {
        let Some(play) = self
            .play
            .as_mut()
            .and_then(|it| it.0.as_game_mut::<Mining>())
        else {
            return Ok(());
        };
        play.sitting.refusal = None;
        let is_last = input.departure().is_some()
            || matches!(
                input,
                Input::Rest
                    | Input::SendDumbwaiter
                    | Input::RepairElevator
                    | Input::Hire(_)
                    | Input::Wilds(
                        Deed::Pass
                            | Deed::WakeAtCamp
                            | Deed::CallRescue
                            | Deed::Stake
                            | Deed::Demolish
                            | Deed::NewCharacter(_)
                            | Deed::PlayAs(_)
                    )
            );
        if (play.send(input)? && is_last) || play.screen.is_some() {
            self.screens.pop();
        }
        Ok(())
    }
}
