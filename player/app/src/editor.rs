//! What a program implements to have `tune`: an editor for a tuning file, in the game's window.

use std::any::Any;
use std::path::Path;
use std::time::Duration;

use anyhow::Result;
use sunstone_plugin::erased::AnyState;

use crate::controls::Action;
use crate::ui::Ui;
use crate::ui::text_field::TextField;

#[derive(Clone, Copy)]
pub struct EditorType {
    /// Takes the file, and the program's data folder.
    pub open: fn(&Path, &Path) -> Result<Box<dyn Editor>>,
    pub actions: &'static [Action],
    /// The size of its picture.
    pub size: (i32, i32),
}

pub trait Editor: Any {
    /// For the window's title.
    fn title(&self) -> String;
    /// Handles the gesture, and draws.
    fn run(&mut self, ui: &mut Ui<'_>);
    /// The field that is being typed in, if any.
    fn field(&mut self) -> Option<&mut TextField>;
    /// Collects the results of background work, and returns whether the picture has changed.
    fn poll(&mut self, is_in_front: bool) -> bool;
    fn next_poll(&self) -> Duration;
    /// Makes it request [`Request::Quit`], perhaps after asking.
    fn ask_to_close(&mut self);
    /// Takes the answer to a [`Request::Ask`].
    fn answer(&mut self, answer: &str);
    fn take_request(&mut self) -> Option<Request>;
    /// Is called however the program ends, and waits until unsaved work is safe. Returns a note for the terminal.
    fn close(&mut self) -> Result<Option<String>>;
}

/// What an editor asks of the window.
pub enum Request {
    /// Plays a game of this name that is never saved.
    Play(&'static str, Box<dyn AnyState>),
    Ask {
        title: &'static str,
        words: String,
        answers: &'static [&'static str],
    },
    Quit,
}
