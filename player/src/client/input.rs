//! Where each press goes: to the screen that is shown, as a gesture, or else to the game.

use std::path::PathBuf;

use anyhow::Result;
use winit::keyboard::KeyCode;

use super::controls::{Action, Button};
use super::menu::Page;
use super::screens::{Command, Exit, Screen};
use super::ui::Gesture;
use super::{Client, viewer};

impl Client {
    /// `typed` is the text that a key gives, and `is_repeat` says that it is only being held.
    pub fn press(&mut self, button: Button, typed: &str, is_repeat: bool) -> Result<()> {
        self.is_on_pad = matches!(button, Button::Pad(_));
        let action = self.settings.keys.action(button);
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
                .for_each(|it| self.settings.keys.bind(it, code));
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
            (_, Some(Action::Pause), _)
            | (_, Some(Action::Map), Screen::Map)
            | (_, Some(Action::Freeze), Screen::Frozen)
            | (_, Some(Action::Backpack), Screen::Menu(Page::Backpack, _)) => Gesture::Back,
            (Button::Key(KeyCode::Tab), _, screen) if screen.takes_text() => Gesture::Move(0, 1),
            (Button::Key(KeyCode::Tab), ..) => Gesture::Turn(if self.is_shifted { -1 } else { 1 }),
            (Button::Pad(Action::Torch), ..) => Gesture::Turn(-1),
            (Button::Pad(Action::Crystal), ..) => Gesture::Turn(1),
            // These work in menus whatever they are bound to.
            (Button::Key(KeyCode::Enter | KeyCode::NumpadEnter), ..)
            | (_, Some(Action::Use), _) => Gesture::Accept,
            (_, Some(Action::Swing), Screen::Menu(..)) => Gesture::Alternate,
            (_, Some(Action::Swing), _) => Gesture::Accept,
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
            (Some(Action::Pause), _) => self.show(Screen::Pause),
            (Some(Action::Freeze), _) => self.show(Screen::Frozen),
            (None, Some((play, _))) if button == Button::Key(KeyCode::F7) => play.bookmark()?,
            (_, Some((play, hands))) => play.press(button, action, hands)?,
        }
        self.follow_buttons()
    }

    /// At once and not at the next tick, so that the briefest tap still turns the miner.
    pub(super) fn follow_buttons(&mut self) -> Result<()> {
        let is_running = self.screens.is_empty() && self.is_running();
        if let Some((play, hands)) = self.playing().filter(|_| is_running) {
            play.follow_buttons(hands)?;
        }
        self.open_asked_screen();
        Ok(())
    }

    pub fn release(&mut self, button: Button) -> Result<()> {
        if let Some((play, _)) = &mut self.play {
            play.release(button);
        }
        if button == Button::LeftMouse {
            self.gesture(Gesture::Release)?;
        }
        self.follow_buttons()
    }

    /// The pointer is at this pixel of the picture, or has left the window.
    pub fn point(&mut self, pointer: Option<(i32, i32)>) -> Result<()> {
        if std::mem::replace(&mut self.pointer, pointer) == pointer {
            return Ok(());
        }
        if let Some((play, hands)) = self.playing() {
            play.point(hands);
        }
        self.gesture(Gesture::Point)
    }

    pub fn scroll(&mut self, rows: i32) -> Result<()> {
        self.gesture(Gesture::Scroll(rows))
    }

    pub fn set_shifted(&mut self, is_shifted: bool) {
        self.is_shifted = is_shifted;
    }

    /// A window without the focus will not hear of keys that are let go.
    pub fn set_focus(&mut self, has_focus: bool) -> Result<()> {
        self.has_focus = has_focus;
        if let Some((Screen::Viewer(viewer), _)) = self.screens.last_mut().filter(|_| !has_focus) {
            viewer.pause();
        }
        if let Some((play, _)) = self.play.as_mut().filter(|_| !has_focus) {
            play.let_go()?;
            if self.screens.is_empty() {
                self.show(Screen::Pause);
            }
        }
        Ok(())
    }

    pub fn drop_file(&mut self, path: PathBuf) -> Result<()> {
        self.obey(Command::Dropped(path))
    }

    /// The window's own button. If the game is already asking whether to quit, this is a yes.
    pub fn ask_to_quit(&mut self) -> Result<()> {
        let abandon = Command::Abandon(Exit::Quit);
        let is_asking = matches!(self.screens.last(), Some((Screen::Dialog(it), _)) if it.answers.iter().any(|it| it.1 == abandon));
        self.obey(if is_asking {
            abandon
        } else {
            Command::Leave(Exit::Quit)
        })
    }

    fn gesture(&mut self, gesture: Gesture) -> Result<()> {
        if self.screens.is_empty() {
            return Ok(());
        }
        if let Some(command) = self.run_unseen(Some(gesture)) {
            self.obey(command)?;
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
    [Action::Up, Action::Down, Action::Left, Action::Right][index].offset()
}
