//! Routes each button press: to the current screen as a gesture, or else to the game.

use anyhow::Result;
use winit::keyboard::KeyCode;

use super::screens::bundles::Purpose;
use super::screens::{Command, Exit, Screen};
use super::{Client, viewer};
use crate::controls::{Action, Button, Modifiers, PadButton, american_label};
use crate::ui::Gesture;

/// How far the window's close button has got.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Quitting {
    No,
    Asked,
    Saving,
}

impl Client {
    /// `typed` is the text that the key types. `is_repeat` is true for auto-repeat of a held button.
    pub fn press(&mut self, button: Button, typed: &str, is_repeat: bool) -> Result<()> {
        let typed = typed.to_owned();
        self.when_idle(move |client| client.route(button, &typed, is_repeat))
    }

    /// Handles input now, or during a task that is not shown yet, once that is over.
    pub(super) fn when_idle(
        &mut self,
        handle: impl FnOnce(&mut Self) -> Result<()> + Send + 'static,
    ) -> Result<()> {
        if !self.is_working() || self.shown_task().is_some() {
            return handle(self);
        }
        self.early_input
            .push_back((self.modifiers, Box::new(handle)));
        Ok(())
    }

    /// Returns whether there was any.
    pub(super) fn handle_early_input(&mut self) -> Result<bool> {
        let mut has_changed = false;
        while !self.is_working()
            && let Some((modifiers, handle)) = self.early_input.pop_front()
        {
            let now = std::mem::replace(&mut self.modifiers, modifiers);
            let outcome = handle(self);
            (self.modifiers, has_changed) = (now, true);
            outcome?;
        }
        Ok(has_changed)
    }

    /// What was pressed at the start of a long task was not meant for whatever comes after it.
    pub(super) fn forget_early_input(&mut self) {
        self.early_input.clear();
        self.play.iter_mut().for_each(|it| it.forget_buttons());
    }

    /// Takes note of what a key types, for its label. What is typed into a field says nothing of the layout that is played with.
    pub fn learn_label(&mut self, code: KeyCode, typed: &str) {
        if !self.screens.last().is_some_and(|it| it.0.takes_text()) && self.caret_area().is_none() {
            self.settings.keys.learn(code, typed);
        }
    }

    fn actions(&self) -> Vec<Action> {
        match &self.play {
            _ if self.viewer().is_some() => viewer::controls::group(),
            _ if self.is_editing() => self.app.editor_group(),
            Some(play) => play.actions(),
            None => self.app.actions(),
        }
    }

    /// Returns the modifiers that make a shortcut. In play, one that the player has bound to an action is just a button.
    fn shortcut_keys(&self) -> Modifiers {
        let is_bound = |codes: [KeyCode; 2]| {
            self.screens.is_empty()
                && codes.iter().any(|&it| {
                    self.settings
                        .keys
                        .action(Button::Key(it), &self.actions())
                        .is_some()
                })
        };
        Modifiers {
            command: self.modifiers.command
                && !is_bound([KeyCode::ControlLeft, KeyCode::ControlRight]),
            alt: self.modifiers.alt && !is_bound([KeyCode::AltLeft, KeyCode::AltRight]),
            ..self.modifiers
        }
    }

    fn route(&mut self, button: Button, typed: &str, is_repeat: bool) -> Result<()> {
        self.is_on_pad = matches!(button, Button::Pad(_));
        if !is_repeat {
            self.remark = None;
        }
        if !matches!(button, Button::Key(_)) {
            self.keep_composition();
        }
        let (action, held) = (
            self.settings.keys.action(button, &self.actions()),
            self.shortcut_keys(),
        );
        let shortcut = shortcut_letter(button, typed).filter(|_| held.command && !held.alt);
        let is_free = !self.is_working();
        let is_typing = self.caret_area().is_some();
        if is_free
            && (self.rebind(button, (true, is_repeat)) || self.edit_text(button, typed, shortcut))
        {
            return Ok(());
        }
        match (button, shortcut, self.screens.last()) {
            (Button::Key(KeyCode::Enter | KeyCode::NumpadEnter), ..) if held.alt => {
                self.toggle_fullscreen(is_repeat)
            }
            // Alt+Tab and Alt+F4 are the window manager's.
            (Button::Key(_), ..) if held.alt => {}
            (_, Some('q' | 'o' | 'c'), _) if is_repeat => {}
            (_, Some('q'), _) => self.ask_to_quit()?,
            (
                _,
                Some('o'),
                None
                | Some((
                    Screen::Title(_)
                    | Screen::Slots(_)
                    | Screen::Bundles(_)
                    | Screen::Pause
                    | Screen::Viewer(_),
                    _,
                )),
            ) if is_free && self.editor.is_none() => {
                self.run_command(Command::ChooseFile(Purpose::Open))?;
            }
            (_, Some('c'), Some((Screen::Pause, _))) if is_free => self.copy_seed(None),
            (_, Some('c'), Some((Screen::Dialog(dialog), _))) if is_free => {
                self.copy_text(dialog.words.clone(), "The message")
            }
            (_, None, None) if is_free => {
                if !is_repeat {
                    self.press_in_game(button, action)?;
                }
            }
            (_, Some(letter), Some((Screen::Editor, _))) if is_free => {
                self.gesture(Gesture::Shortcut(letter))?
            }
            (_, Some(_), _) => {}
            // A dead key types nothing yet, and must not act as the direction that is at its place.
            (Button::Key(_), ..) if is_typing => {
                let is_anywhere = |it: &Action| {
                    matches!(*it, Action::PAUSE | Action::FULLSCREEN | Action::REPORT)
                };
                self.press_on_screen(button, action.filter(is_anywhere), is_repeat)?;
            }
            _ => self.press_on_screen(button, action, is_repeat)?,
        }
        Ok(())
    }

    /// Returns whether the settings screen was waiting for a key. Alt and the logo key start the window manager's shortcuts, so
    /// they count only when they are let go, with no other key pressed meanwhile.
    fn rebind(&mut self, button: Button, (is_down, is_repeat): (bool, bool)) -> bool {
        let (Some((Screen::Settings(options), _)), Button::Key(code)) =
            (self.screens.last_mut(), button)
        else {
            return false;
        };
        let was_waiting = options.waiting.is_some();
        let is_a_starter = matches!(
            code,
            KeyCode::AltLeft | KeyCode::AltRight | KeyCode::SuperLeft | KeyCode::SuperRight
        );
        let is_a_cancel = code == KeyCode::Escape || (is_down && self.modifiers.alt);
        if let Some(action) = options
            .waiting
            .take_if(|_| !is_repeat && is_down != is_a_starter)
            .filter(|_| !is_a_cancel)
        {
            let keys = &mut self.settings.keys;
            let moved = keys.bind(action, code, &self.app.key_groups());
            let describe = |it: &Action| match keys.of(*it).first() {
                Some(&now) => format!(
                    "\"{}\", which is now on {}",
                    self.app.label(*it),
                    keys.label_of(now)
                ),
                None => format!("\"{}\", which now has no key", self.app.label(*it)),
            };
            let moved: Vec<_> = moved.iter().map(describe).collect();
            self.remark = (!moved.is_empty()).then(|| {
                format!(
                    "{} was for {}",
                    keys.label_of(code),
                    moved.join(", and for ")
                )
            });
            self.store_settings();
        }
        was_waiting
    }

    fn toggle_fullscreen(&mut self, is_repeat: bool) {
        self.settings.fullscreen ^= !is_repeat;
        self.store_settings();
    }

    fn press_on_screen(
        &mut self,
        button: Button,
        action: Option<Action>,
        is_repeat: bool,
    ) -> Result<()> {
        let screen = self
            .screens
            .last()
            .map(|it| &it.0)
            .filter(|_| !self.is_working());
        let is_shifted = self.modifiers.shift;
        let gesture = match (button, action, screen) {
            (Button::LeftMouse, ..) => Gesture::Click,
            (Button::RightMouse, ..) => Gesture::RightClick { is_shifted },
            (_, Some(Action::PAUSE), _) | (_, Some(Action::FREEZE), Some(Screen::Frozen)) => {
                Gesture::Back
            }
            (_, Some(action), Some(Screen::Viewer(_) | Screen::Editor))
                if action != Action::FULLSCREEN =>
            {
                Gesture::Act { action, is_shifted }
            }
            (_, Some(_), Some(Screen::Game(screen))) if screen.closed_by == action => Gesture::Back,
            (Button::Key(KeyCode::Tab), _, Some(screen)) if screen.takes_text() => {
                Gesture::Move(0, if is_shifted { -1 } else { 1 })
            }
            (Button::Key(KeyCode::Tab), ..) => Gesture::Turn(if is_shifted { -1 } else { 1 }),
            (Button::Pad(PadButton::LeftBumper), ..) => Gesture::Turn(-1),
            (Button::Pad(PadButton::RightBumper), ..) => Gesture::Turn(1),
            // These work in menus whatever they are bound to.
            (
                Button::Key(KeyCode::Enter | KeyCode::NumpadEnter) | Button::Pad(PadButton::A),
                ..,
            ) => Gesture::Accept,
            (_, Some(it), Some(Screen::Game(_))) if it.is_primary() => Gesture::Alternate,
            (_, Some(it), _) if it == Action::USE || it.is_primary() => Gesture::Accept,
            _ => match (arrow(button).or(action.and_then(Action::offset)), action) {
                (Some((east, south)), _) => Gesture::Move(east, south),
                (None, Some(Action::FULLSCREEN)) => {
                    self.toggle_fullscreen(is_repeat);
                    return Ok(());
                }
                (None, Some(Action::REPORT)) if !is_repeat && !self.is_working() => {
                    self.ask_for_note();
                    return Ok(());
                }
                _ => match pages(button) {
                    Some(pages) => Gesture::Page(pages),
                    None => return Ok(()),
                },
            },
        };
        let repeats = match gesture {
            Gesture::Act { action, .. } => action.repeats,
            other => matches!(other, Gesture::Move(..) | Gesture::Page(_)),
        };
        if repeats || !is_repeat {
            self.gesture(gesture)?;
        }
        Ok(())
    }

    fn press_in_game(&mut self, button: Button, action: Option<Action>) -> Result<()> {
        match (action, self.playing()) {
            (_, None) => return Ok(()),
            (Some(Action::PAUSE), _) => self.show(Screen::Pause),
            (Some(Action::FREEZE), _) => self.show(Screen::Frozen),
            (Some(Action::REPORT), _) => self.ask_for_note(),
            (Some(Action::FULLSCREEN), _) => self.toggle_fullscreen(false),
            (Some(Action::BOOKMARK), Some((play, _))) => play.bookmark()?,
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
        self.when_idle(move |client| {
            client.rebind(button, (false, false));
            client.play.iter_mut().for_each(|it| it.release(button));
            if button == Button::LeftMouse {
                client.gesture(Gesture::Release)?;
            }
            client.follow_buttons()
        })
    }

    /// Sets the pointer's position in canvas pixels, or `None` when it has left the window.
    pub fn point(&mut self, pointer: Option<(i32, i32)>) -> Result<()> {
        self.when_idle(move |client| {
            if std::mem::replace(&mut client.pointer, pointer) == pointer {
                return Ok(());
            }
            if let Some((play, input)) = client.playing() {
                let (controller, mut play) = play.control(input);
                controller.point(&mut play);
            }
            client.gesture(Gesture::Point)
        })
    }

    /// Says where a pointer is that has not been moved, and so chooses nothing.
    pub fn find_pointer(&mut self, pointer: (i32, i32)) {
        self.pointer = Some(pointer);
    }

    /// Takes on a fullscreen that the window manager has turned on or off.
    pub fn adopt_fullscreen(&mut self, is_fullscreen: bool) {
        self.settings.fullscreen = is_fullscreen;
        self.store_settings();
    }

    pub fn scroll(&mut self, rows: i32) -> Result<()> {
        self.when_idle(move |client| client.gesture(Gesture::Scroll(rows)))
    }

    pub fn set_modifiers(&mut self, modifiers: Modifiers) {
        self.modifiers = modifiers;
    }

    /// Losing the focus pauses and releases every button, since an unfocused window gets no key releases. On its return the
    /// settings are read again, since they may have been edited meanwhile.
    pub fn set_focus(&mut self, has_focus: bool) -> Result<()> {
        if !std::mem::replace(&mut self.has_focus, has_focus) && has_focus {
            self.settings_file.reload();
            // The player may be back from another machine.
            if self.play.is_none() {
                self.syncer.schedule.hurry();
            }
        }
        if has_focus {
            return Ok(());
        }
        self.store_settings();
        self.forget_early_input();
        match self.screens.last_mut() {
            Some((Screen::Viewer(viewer), _)) => viewer.pause(),
            Some((Screen::Settings(options), _)) => options.waiting = None,
            _ => {}
        }
        // A task may be closing the save, and then nothing more can be sent.
        let is_working = self.is_working();
        if let Some((play, input)) = self.playing() {
            if !is_working {
                play.release_all(input)?;
            }
            if self.screens.is_empty() {
                self.show(Screen::Pause);
            }
        }
        Ok(())
    }

    /// Handles the window's close button. A second press, while the first is waiting or being asked about, quits at once.
    pub fn ask_to_quit(&mut self) -> Result<()> {
        let is_abandon = |it: &(_, Command)| {
            matches!(
                it.1,
                Command::Abandon(Exit::Quit) | Command::AnswerEditor(_)
            )
        };
        let is_asking = matches!(self.screens.last(), Some((Screen::Dialog(it), _)) if it.answers.iter().any(is_abandon));
        if is_asking || (self.quitting != Quitting::No && self.shown_task().is_some()) {
            self.wants_to_quit = true;
        } else if self.quitting == Quitting::No {
            self.cancel_task();
            self.quitting = Quitting::Asked;
            self.go_on_quitting();
        }
        Ok(())
    }

    /// Starts to leave once the tasks that were under way are over.
    pub(super) fn go_on_quitting(&mut self) {
        match self.quitting {
            _ if self.is_working() => {}
            Quitting::Asked => {
                self.quitting = Quitting::Saving;
                self.save_and_leave(Exit::Quit);
            }
            _ => self.quitting = Quitting::No,
        }
    }

    fn gesture(&mut self, gesture: Gesture) -> Result<()> {
        if self.screens.is_empty() && !self.is_working() {
            return Ok(());
        }
        if let Some(command) = self.run_unseen(Some(gesture)) {
            self.run_command(command)?;
        }
        self.follow_editor();
        self.is_reading |= self.viewer().is_some();
        self.store_settings();
        self.lay_out();
        Ok(())
    }
}

/// Returns the letter that a key stands for in a shortcut. In a layout of another script, that is the one at its place.
fn shortcut_letter(button: Button, typed: &str) -> Option<char> {
    let Button::Key(code) = button else {
        return None;
    };
    let is_ascii = typed.len() == 1 && typed.chars().all(|it| it.is_ascii_graphic());
    let name = if is_ascii {
        typed.to_owned()
    } else {
        american_label(code)
    };
    name.to_ascii_lowercase()
        .parse()
        .ok()
        .filter(char::is_ascii_graphic)
}

fn pages(button: Button) -> Option<i32> {
    match button {
        Button::Key(KeyCode::PageUp) | Button::Pad(PadButton::LeftTrigger) => Some(-1),
        Button::Key(KeyCode::PageDown) | Button::Pad(PadButton::RightTrigger) => Some(1),
        Button::Key(KeyCode::Home) => Some(-i32::MAX),
        Button::Key(KeyCode::End) => Some(i32::MAX),
        _ => None,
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
