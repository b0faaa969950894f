//! Sends keys, the clipboard and an input method to the text field that has the focus.

use anyhow::Result;
use sunstone_canvas::Rect;
use winit::keyboard::KeyCode;

use super::Client;
use super::screens::Screen;
use super::screens::keyboard::Keyboard;
use super::task::Cancel;
use crate::controls::{Button, PadButton};
use crate::ui::text_field::{Motion, TextField};

const BACKWARD: Motion = Motion::Letter { is_forward: false };

impl Client {
    fn field(&mut self) -> Option<&mut TextField> {
        match self.screens.last_mut()? {
            (Screen::Editor, _) => self.editor.as_mut()?.field(),
            (screen, focus) => screen.field(focus),
        }
    }

    /// Where the caret is, if a field has the focus. An input method is wanted only then.
    pub fn caret_area(&mut self) -> Option<Rect> {
        self.field()?.caret_area()
    }

    /// Types what an input method has finished, or a key that has no known place.
    pub fn type_text(&mut self, text: String) -> Result<()> {
        self.when_idle(move |client| {
            // Some input methods hand over what they were composing when they are reset.
            if client.kept_composition.take().is_none_or(|it| it != text) {
                client.insert(&text);
            }
            Ok(())
        })
    }

    /// A click ends what is being composed, and the field keeps it as it stands.
    pub(super) fn keep_composition(&mut self) {
        let composed = self.field().map(|it| std::mem::take(&mut it.preedit));
        if let Some(text) = composed.filter(|it| !it.is_empty()) {
            self.insert(&text);
            (self.kept_composition, self.must_reset_input_method) = (Some(text), true);
        }
    }

    /// Shows what an input method is composing.
    pub fn compose(&mut self, text: String) {
        self.kept_composition.take_if(|_| !text.is_empty());
        if let Some(field) = self.field() {
            field.preedit = text.chars().take(field.longest).collect();
        }
        self.lay_out();
    }

    fn insert(&mut self, text: &str) {
        if let Some(longest) = self
            .field()
            .and_then(|field| (!field.insert(text)).then_some(field.longest))
        {
            self.remark(format!("There is room for only {longest} letters"));
        }
        self.lay_out();
    }

    /// Returns whether the button was one for editing the field. `shortcut` is the letter of a key that was pressed with Ctrl.
    pub(super) fn edit_text(
        &mut self,
        button: Button,
        typed: &str,
        shortcut: Option<char>,
    ) -> bool {
        let (keys, is_on_keyboard) = (
            self.modifiers,
            matches!(self.screens.last(), Some((Screen::Keyboard(_), _))),
        );
        let Some(field) = self.field() else {
            return false;
        };
        let step = |is_forward| {
            if keys.by_words {
                Motion::Word { is_forward }
            } else {
                Motion::Letter { is_forward }
            }
        };
        use KeyCode::{
            ArrowDown, ArrowLeft, ArrowRight, ArrowUp, Backspace, Delete, End, Home, Insert,
        };
        match (button, shortcut) {
            (_, Some('a')) => field.select_all(),
            (_, Some('c')) => self.copy_selection(false),
            (_, Some('x')) => self.copy_selection(true),
            (_, Some('v')) => self.paste(),
            (_, Some(letter @ ('y' | 'z'))) => field.undo(letter == 'y' || keys.shift),
            (_, Some(_)) => return false,
            // The number pad's keys type digits under Num Lock, so text comes before the keys that are named.
            (Button::Key(_), _) if !typed.is_empty() && !typed.contains(char::is_control) => {
                self.insert(typed)
            }
            (Button::Key(KeyCode::Enter | KeyCode::NumpadEnter), _)
                if keys.shift && field.has_lines =>
            {
                self.insert("\n")
            }
            (Button::Key(Insert), _) if keys.shift => self.paste(),
            (Button::Key(Insert), _) if keys.command => self.copy_selection(false),
            (Button::Key(Delete), _) if keys.shift => self.copy_selection(true),
            (Button::Key(code @ (Backspace | Delete)), _) => field.delete(step(code == Delete)),
            (Button::Key(code @ (ArrowLeft | ArrowRight)), _) if keys.command && !keys.by_words => {
                field.move_caret(
                    Motion::LineEnd {
                        is_forward: code == ArrowRight,
                    },
                    keys.shift,
                );
            }
            (Button::Key(code @ (ArrowLeft | ArrowRight)), _) => {
                field.move_caret(step(code == ArrowRight), keys.shift)
            }
            (Button::Key(code @ (Home | End)), _) => {
                let is_forward = code == End;
                field.move_caret(
                    if keys.command {
                        Motion::TextEnd { is_forward }
                    } else {
                        Motion::LineEnd { is_forward }
                    },
                    keys.shift,
                );
            }
            (Button::Key(code @ (ArrowUp | ArrowDown)), _) => {
                if !field.change_line(if code == ArrowUp { -1 } else { 1 }, keys.shift) {
                    return false;
                }
            }
            (Button::Pad(PadButton::X), _) => field.delete(BACKWARD),
            (Button::Pad(PadButton::Y), _) => self.insert(" "),
            (Button::Pad(side @ (PadButton::LeftBumper | PadButton::RightBumper)), _) => {
                field.move_caret(step(side == PadButton::RightBumper), false);
            }
            (Button::Pad(PadButton::A), _) if !is_on_keyboard => {
                let keyboard = Keyboard::new(field.clone());
                self.show(Screen::Keyboard(keyboard));
            }
            _ => return false,
        }
        self.lay_out();
        true
    }

    /// Closes the on-screen keyboard, and gives its text to the field that it was opened from.
    pub(super) fn close_keyboard(&mut self) {
        if let Some((Screen::Keyboard(keyboard), _)) = self.screens.pop()
            && let Some(field) = self.field()
        {
            *field = keyboard.field;
        }
    }

    /// A cut takes the text away only once the clipboard has it.
    fn copy_selection(&mut self, cuts: bool) {
        let Some(text) = self
            .field()
            .map(|it| it.selected().to_owned())
            .filter(|it| !it.is_empty())
        else {
            return;
        };
        let desktop = self.desktop.clone();
        self.start_task(
            ("Copying", "Waiting for the clipboard…", Cancel::Forgets),
            move || desktop.copy(&text),
            move |client, ()| {
                client
                    .field()
                    .filter(|_| cuts)
                    .into_iter()
                    .for_each(|it| it.delete(BACKWARD));
                Ok(())
            },
        );
    }

    pub(super) fn copy_text(&mut self, text: String, what: &'static str) {
        let desktop = self.desktop.clone();
        self.start_task(
            ("Copying", "Waiting for the clipboard…", Cancel::Forgets),
            move || desktop.copy(&text),
            move |client, ()| {
                client.remark(format!("{what} is on the clipboard"));
                Ok(())
            },
        );
    }

    fn paste(&mut self) {
        let desktop = self.desktop.clone();
        self.start_task(
            ("Pasting", "Waiting for the clipboard…", Cancel::Forgets),
            move || desktop.paste(),
            |client, text| {
                client.insert(&text);
                Ok(())
            },
        );
    }
}
