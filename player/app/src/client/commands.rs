//! Runs the commands that screens send.

use anyhow::Result;
use sunstone_plugin::erased::AnyValue;
use sunstone_store::Error;

use super::Client;
use super::screens::dialog::Dialog;
use super::screens::name_entry::LONGEST_SEED;
use super::screens::options::Options;
use super::screens::{Command, Screen};
use super::viewer::Viewer;
use crate::save_library::LONGEST_NAME;
use crate::ui::text_field::TextField;

impl Client {
    /// Runs a command. An error that it returns is a bug in the game itself.
    pub(super) fn run_command(&mut self, command: Command) -> Result<()> {
        match command {
            Command::Close => {
                if let Some((Screen::Report { note, .. }, _)) = self.screens.pop() {
                    self.unsent_note = Some(note);
                }
                self.poll_screen();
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
            Command::ShowNewGame(game) => {
                let seed = self
                    .presets
                    .seed
                    .map(|it| it.to_string())
                    .unwrap_or_default();
                let fields = Box::new([
                    TextField::new("", LONGEST_NAME),
                    TextField::new(&seed, LONGEST_SEED),
                ]);
                self.show(Screen::NewGame { game, fields });
            }
            Command::ShowSlot(slot) => self.show(Screen::Slot(slot)),
            Command::ShowRename(slot) => self.show(Screen::Rename {
                name: TextField::new(&slot.name, LONGEST_NAME),
                slot,
            }),
            Command::ShowSettings => self.show(Screen::Settings(Options::default())),
            Command::ShowSettingsProblems => self.tell_settings_problems(),
            Command::ShowReport => {
                // The screenshot is of the game, and not of the pause screen.
                self.screens.pop();
                self.ask_for_note();
            }
            Command::Report(note, screenshot) => self.report(&note, screenshot)?,
            Command::ShowGoTo => self.show(Screen::GoTo(TextField::new("", 40))),
            Command::GoTo(tick) => {
                self.remark = self.back_to_viewer().and_then(|it| it.go_to(tick))
            }
            Command::ShowSearch => self.show_search(),
            Command::Search(condition) => self.search(condition),
            Command::ShowFilter => self.show_filter(),
            Command::Filter(filter) => self
                .back_to_viewer()
                .into_iter()
                .for_each(|it| it.set_filter(filter.clone())),
            Command::ShowState => self
                .back_to_viewer()
                .into_iter()
                .for_each(Viewer::turn_to_state),
            Command::Remark(words) => self.remark(words),
            Command::FinishTyping => self.close_keyboard(),
            Command::AnswerEditor(answer) => {
                self.screens.pop();
                self.editor.iter_mut().for_each(|it| it.answer(answer));
            }
            Command::CancelTask => self.cancel_task(),

            Command::Sync(command) => self.run_sync_command(command),

            Command::TakeGrant(offer) => self.take_grant(offer),
            Command::Play(slot) => {
                self.screens.pop_if(|it| matches!(it.0, Screen::Dialog(_)));
                self.warn_or_open(slot);
            }
            Command::PlayAnyway(slot) => {
                self.screens.pop();
                self.open(slot, None);
            }
            Command::Create { game, name, seed } => self.create(game, name, seed),
            Command::ShowSlots => self.change_slots("Reading your saves", |_| Ok(())),
            Command::Rename(mut slot, name) => {
                self.change_slots("Renaming", move |_| slot.rename(&name))
            }
            Command::AskToDelete(slot) => self.ask_to_delete(slot),
            Command::Delete(slot) => {
                self.screens.pop();
                self.change_slots("Deleting", move |library| library.delete(&slot).map(drop));
            }
            Command::Undelete => self.change_slots("Bringing it back", |library| {
                library
                    .last_deleted()
                    .map_or(Ok(()), |it| library.restore(&it))
            }),
            Command::CopySeed(slot) => self.copy_seed(slot),
            Command::ShowHistory(slot) => self.show_history(slot),
            Command::Branch(slot, tick) => self.branch(slot, tick),
            Command::Leave(exit) => self.save_and_leave(exit),
            Command::Abandon(exit) => self.abandon(exit),

            Command::ShowBundles(purpose) => self.show_bundles(purpose),
            Command::ChooseFile(purpose) => self.choose_file(purpose),
            Command::Export(slot) => self.export(slot),
            Command::Import(bundle) => self.import(bundle),
            Command::AddSave(bundle, name) => {
                self.screens.pop();
                self.import_with(bundle, move |library, bundle| {
                    library.add_bundle(bundle, &name)
                });
            }
            Command::Dropped(path) => self.open_file(path),
            Command::Watch(path) => self.read_to_watch(path),
        }
        self.follow_buttons()
    }

    pub(super) fn ask(
        &mut self,
        title: &str,
        words: &str,
        answers: impl Into<Vec<(&'static str, Command)>>,
    ) {
        self.show(Screen::Dialog(Dialog {
            title: title.to_owned(),
            words: words.to_owned(),
            answers: answers.into(),
        }));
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
