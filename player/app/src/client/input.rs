//! Routes each button press: to the current screen as a gesture, or else to the game.

use std::path::PathBuf;

use anyhow::Result;
use winit::keyboard::KeyCode;

use super::screens::{Command, Exit, Screen};
use super::{Client, viewer};
use crate::controls::{Action, Button, PadButton};
use crate::ui::Gesture;

impl Client {
    /// `typed` is the text that the key types. `is_repeat` is true for auto-repeat of a held key.
    pub fn press(&mut self, button: Button, typed: &str, is_repeat: bool) -> Result<()> {
        self.is_on_pad = matches!(button, Button::Pad(_));
        let actions = self
            .play
            .as_ref()
            .map_or_else(|| self.app.actions(), |it| it.actions());
        let action = self.settings.keys.action(button, &actions);
        let is_rebinding = matches!(self.screens.last(), Some((Screen::Settings(Some(_)), _)));
        if button == Button::Key(KeyCode::F8) && action.is_none() && !is_rebinding && !is_repeat {
            self.ask_for_note();
            return Ok(());
        }
        let Some((screen, _)) = self.screens.last_mut() else {
            return if is_repeat {
                Ok(())
            } else {
                self.press_in_game(button, action)
            };
        };
        if let (Screen::Settings(waiting @ Some(_)), Button::Key(code), false) =
            (&mut *screen, button, is_repeat)
        {
            let action = waiting.take().filter(|_| code != KeyCode::Escape);
            action
                .into_iter()
                .for_each(|it| self.settings.keys.bind(it, code, &self.app.actions()));
            self.store_settings();
            return Ok(());
        }
        if let (Screen::Viewer(_), Button::Key(code)) = (&*screen, button)
            && code != KeyCode::Escape
        {
            let is_shifted = self.is_shifted;
            let counts = !is_repeat || viewer::repeats(code);
            return if counts {
                self.gesture(Gesture::Key { code, is_shifted })
            } else {
                Ok(())
            };
        }
        if screen.takes_text() && !typed.is_empty() && !typed.contains(char::is_control) {
            return typed
                .chars()
                .try_for_each(|letter| self.gesture(Gesture::Type(letter)));
        }
        let gesture = match (button, action, &*screen) {
            (Button::LeftMouse, ..) => Gesture::Click,
            (Button::RightMouse, ..) => Gesture::RightClick {
                is_shifted: self.is_shifted,
            },
            (Button::Key(KeyCode::Backspace), ..) => Gesture::Erase,
            (_, Some(Action::PAUSE), _) | (_, Some(Action::FREEZE), Screen::Frozen) => {
                Gesture::Back
            }
            (_, Some(_), Screen::Game(screen)) if screen.closed_by == action => Gesture::Back,
            (Button::Key(KeyCode::Tab), _, screen) if screen.takes_text() => Gesture::Move(0, 1),
            (Button::Key(KeyCode::Tab), ..) => Gesture::Turn(if self.is_shifted { -1 } else { 1 }),
            (Button::Pad(PadButton::LeftBumper), ..) => Gesture::Turn(-1),
            (Button::Pad(PadButton::RightBumper), ..) => Gesture::Turn(1),
            // These work in menus whatever they are bound to.
            (Button::Key(KeyCode::Enter | KeyCode::NumpadEnter), ..)
            | (_, Some(Action::USE), _) => Gesture::Accept,
            (_, Some(it), Screen::Game(_)) if it.is_primary() => Gesture::Alternate,
            (_, Some(it), _) if it.is_primary() => Gesture::Accept,
            _ => match arrow(button).or(action.and_then(Action::offset)) {
                Some((east, south)) => Gesture::Move(east, south),
                None => return Ok(()),
            },
        };
        if !is_repeat || matches!(gesture, Gesture::Move(..) | Gesture::Erase) {
            self.gesture(gesture)?;
        }
        Ok(())
    }

    fn press_in_game(&mut self, button: Button, action: Option<Action>) -> Result<()> {
        match (action, self.playing()) {
            (_, None) => return Ok(()),
            (Some(Action::PAUSE), _) => self.show(Screen::Pause),
            (Some(Action::FREEZE), _) => self.show(Screen::Frozen),
            (None, Some((play, _))) if button == Button::Key(KeyCode::F7) => play.bookmark()?,
            (_, Some((play, input))) => {
                let (controller, mut play) = play.control(input);
                controller.press(&mut play, button, action)?;
            }
        }
        self.follow_buttons()
    }

    /// Passes the held buttons to the controller now and not at the next tick, so that the briefest tap still counts.
    pub(super) fn follow_buttons(&mut self) -> Result<()> {
        let is_running = self.screens.is_empty() && self.is_running();
        if let Some((play, input)) = self.playing().filter(|_| is_running) {
            let (controller, mut play) = play.control(input);
            controller.follow_buttons(&mut play)?;
        }
        self.open_asked_screen();
        Ok(())
    }

    pub fn release(&mut self, button: Button) -> Result<()> {
        if let Some(play) = &mut self.play {
            play.release(button);
        }
        if button == Button::LeftMouse {
            self.gesture(Gesture::Release)?;
        }
        self.follow_buttons()
    }

    /// Sets the pointer's position in canvas pixels, or `None` when it has left the window.
    pub fn point(&mut self, pointer: Option<(i32, i32)>) -> Result<()> {
        if std::mem::replace(&mut self.pointer, pointer) == pointer {
            return Ok(());
        }
        if let Some((play, input)) = self.playing() {
            let (controller, mut play) = play.control(input);
            controller.point(&mut play);
        }
        self.gesture(Gesture::Point)
    }

    pub fn scroll(&mut self, rows: i32) -> Result<()> {
        self.gesture(Gesture::Scroll(rows))
    }

    pub fn set_shifted(&mut self, is_shifted: bool) {
        self.is_shifted = is_shifted;
    }

    /// Losing the focus pauses and releases every button, since an unfocused window gets no key releases.
    pub fn set_focus(&mut self, has_focus: bool) -> Result<()> {
        self.has_focus = has_focus;
        if let Some((Screen::Viewer(viewer), _)) = self.screens.last_mut().filter(|_| !has_focus) {
            viewer.pause();
        }
        if let Some((play, input)) = self.playing().filter(|_| !has_focus) {
            play.release_all(input)?;
            if self.screens.is_empty() {
                self.show(Screen::Pause);
            }
        }
        Ok(())
    }

    pub fn drop_file(&mut self, path: PathBuf) -> Result<()> {
        self.run_command(Command::Dropped(path))
    }

    /// Handles the window's close button. If the "Leave anyway" dialog is already open, this confirms it.
    pub fn ask_to_quit(&mut self) -> Result<()> {
        let is_abandon = |it: &(_, Command)| matches!(it.1, Command::Abandon(Exit::Quit));
        let is_asking = matches!(self.screens.last(), Some((Screen::Dialog(it), _)) if it.answers.iter().any(is_abandon));
        self.run_command(if is_asking {
            Command::Abandon(Exit::Quit)
        } else {
            Command::Leave(Exit::Quit)
        })
    }

    fn gesture(&mut self, gesture: Gesture) -> Result<()> {
        if self.screens.is_empty() {
            return Ok(());
        }
        if let Some(command) = self.run_unseen(Some(gesture)) {
            self.run_command(command)?;
        }
        if self.viewer().is_some() {
            self.is_reading = true;
        } else {
            self.store_settings();
        }
        self.lay_out();
        Ok(())
    }
}

fn arrow(button: Button) -> Option<(i32, i32)> {
    let arrows = [
        KeyCode::ArrowUp,
        KeyCode::ArrowDown,
        KeyCode::ArrowLeft,
        KeyCode::ArrowRight,
    ];
    let index = arrows
        .iter()
        .position(|&code| button == Button::Key(code))?;
    [Action::UP, Action::DOWN, Action::LEFT, Action::RIGHT][index].offset()
}
