//! Runs the program's editor in place of the title screen, and the throwaway games that it asks for.

use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result};
use sunstone_canvas::Canvas;
use sunstone_engine::Tick;
use sunstone_plugin::erased::AnyState;

use super::Client;
use super::screens::{Command, Screen};
use crate::editor::Request;
use crate::open_game::OpenGame;
use crate::save_library::Slot;
use crate::ui::{Focus, Ui};

impl Client {
    pub fn open_editor(&mut self, file: &Path) -> Result<()> {
        let open = self.app.editor.context("this program has no editor")?.open;
        self.editor = Some(open(file, &self.library.data)?);
        self.show_title_with(None);
        Ok(())
    }

    /// Whether the editor is what the window shows, perhaps under a dialog.
    pub fn shows_editor(&self) -> bool {
        matches!(self.screens.first(), Some((Screen::Editor, _)))
    }

    pub(super) fn is_editing(&self) -> bool {
        matches!(self.screens.last(), Some((Screen::Editor, _)))
    }

    pub fn picture_size(&self) -> (i32, i32) {
        self.app
            .editor
            .filter(|_| self.shows_editor())
            .map_or((Canvas::WIDTH, Canvas::HEIGHT), |it| it.size)
    }

    /// An editor watches its file, so it always has a next poll.
    pub fn next_editor_poll(&self) -> Option<Duration> {
        self.editor.as_ref().map(|it| it.next_poll())
    }

    pub(super) fn draw_editor_underneath(&mut self, canvas: &mut Canvas) {
        let (size, mut focus) = (canvas.size(), Focus::default());
        let mut ui = Ui::begin(
            (canvas, size),
            &mut focus,
            (None, None),
            (&self.settings.keys, false),
        );
        self.editor.iter_mut().for_each(|it| it.run(&mut ui));
    }

    pub(super) fn poll_editor(&mut self) -> bool {
        let is_in_front = self.shows_editor();
        let has_changed = self.editor.as_mut().is_some_and(|it| it.poll(is_in_front));
        if has_changed && is_in_front {
            self.lay_out();
        }
        self.follow_editor() || has_changed
    }

    /// Does what the editor has asked for, and returns whether it had.
    pub(super) fn follow_editor(&mut self) -> bool {
        match self.editor.as_mut().and_then(|it| it.take_request()) {
            None => return false,
            Some(Request::Quit) => self.wants_to_quit = true,
            Some(Request::Ask {
                title,
                words,
                answers,
            }) => {
                self.ask(
                    title,
                    &words,
                    Vec::from_iter(answers.iter().map(|&it| (it, Command::AnswerEditor(it)))),
                );
            }
            Some(Request::Play(game, state)) => {
                if let Err(error) = self.play_throwaway(game, &*state) {
                    self.tell_failure(&error);
                }
            }
        }
        true
    }

    fn play_throwaway(&mut self, game: &str, state: &dyn AnyState) -> Result<()> {
        let game = self.app.named(game)?;
        let slot = Slot {
            folder: Default::default(),
            name: "Trial".to_owned(),
        };
        let mut play = OpenGame::new(game, game.plugin.at_base(state, Tick(0))?, slot)?;
        play.state.is_throwaway = true;
        self.begin(play);
        self.remark("This game is not saved. Esc leads back");
        Ok(())
    }
}
