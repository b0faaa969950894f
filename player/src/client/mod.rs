//! The whole game but its window: buttons and ticks go in, and pictures and sounds come out.

mod commands;
pub mod controls;
pub mod games;
mod input;
mod job;
mod menu;
mod notices;
mod overlay;
pub mod play;
pub mod presets;
mod reporting;
mod screens;
pub mod settings;
pub mod shelf;
#[cfg(test)]
mod tests;
mod ui;
mod viewer;

use std::path::PathBuf;

use anyhow::Result;
use sunstone::{Canvas, Display, Rect};
use sunstone_core::mine::place::{Depth, Place};

use self::games::GameName;
use self::play::{Hands, Play};
use self::presets::Presets;
use self::screens::Screen;
use self::screens::dialog::Dialog;
use self::screens::title::Backdrop;
use self::settings::Settings;
use self::shelf::{Shelf, Slot};
use self::ui::{Focus, Gesture, Ui};
use self::viewer::Watching;
use crate::sound::{Cue, Scene};

pub struct Client {
    pub settings: Settings,
    /// Where the settings are kept, and what is there now.
    stored: (PathBuf, Settings),
    shelf: Shelf,
    presets: Presets,
    play: Option<(Box<dyn Play>, Slot)>,
    /// The last is the one that is shown. With none, the game goes on.
    screens: Vec<(Screen, Focus)>,
    pointer: Option<(i32, i32)>,
    is_shifted: bool,
    is_on_pad: bool,
    has_focus: bool,
    is_reading: bool,
    /// Sounds that have been made, until they are taken.
    cues: Vec<Cue>,
    pub wants_to_quit: bool,
    /// How many games have been opened.
    pub sittings: u32,
    /// What puts the picture in the window, for a bug report.
    pub backend: &'static str,
    backdrop: Backdrop,
    /// What a screen is drawn on while it takes a gesture.
    scratch: Canvas,
}

impl Client {
    /// Starts at the title screen.
    pub fn new(settings_file: PathBuf, shelf: Shelf, presets: Presets) -> Self {
        let (settings, trouble) = Settings::load(&settings_file);
        let mut client = Self {
            stored: (settings_file, settings.clone()),
            settings,
            shelf,
            presets,
            play: None,
            screens: Vec::new(),
            pointer: None,
            is_shifted: false,
            is_on_pad: false,
            has_focus: true,
            is_reading: false,
            cues: Vec::new(),
            wants_to_quit: false,
            sittings: 0,
            backend: "none",
            backdrop: Backdrop::default(),
            scratch: Canvas::default(),
        };
        client.show_title();
        if let Some(words) = trouble {
            eprintln!("sunstone: {}", words.escape_debug());
            client.tell("Your settings were damaged", words);
        }
        client
    }

    /// Plays a game that has been opened. What is waiting to be told is still told.
    pub fn begin(&mut self, play: Box<dyn Play>, slot: Slot) {
        self.screens
            .retain(|(screen, _)| matches!(screen, Screen::Dialog(_)));
        self.shelf.empty_old_trash();
        self.sittings += 1;
        self.play = Some((play, slot));
        self.poll();
    }

    pub fn play(&self) -> Option<&dyn Play> {
        self.play.as_ref().map(|(play, _)| &**play)
    }

    fn playing(&mut self) -> Option<(&mut dyn Play, Hands<'_>)> {
        let hands = Hands {
            settings: &self.settings,
            is_on_pad: self.is_on_pad,
            pointer: self.pointer,
        };
        self.play.as_mut().map(|(play, _)| (&mut **play, hands))
    }

    /// The game that is shown behind the title screen.
    fn featured(&self) -> GameName {
        match self.screens.first() {
            Some((Screen::Title(_), focus)) => screens::title::featured(focus),
            _ => GameName::Mine,
        }
    }

    pub fn viewer(&self) -> Option<&dyn Watching> {
        match self.screens.last() {
            Some((Screen::Viewer(viewer), _)) => Some(&**viewer),
            _ => None,
        }
    }

    /// Stores the settings, commits what is left and closes the save, if one is still open.
    pub fn close(&mut self) -> Result<()> {
        if self.viewer().is_none() {
            self.store_settings();
        }
        self.play.take().map(|(play, _)| play.close()).transpose()?;
        Ok(())
    }

    fn show(&mut self, screen: Screen) {
        self.screens.push((screen, Focus::default()));
        self.lay_out();
    }

    fn tell(&mut self, title: &str, words: impl ToString) {
        self.show(Screen::Dialog(Dialog::message(title, words)));
    }

    /// The name of what is shown, and all that can be clicked on it.
    pub fn page(&self) -> (&'static str, &[(String, Rect)]) {
        (self.screens.last()).map_or(("game", &[]), |(screen, focus)| {
            (screen.name(), &focus.targets)
        })
    }

    fn display(&self) -> Display {
        self.settings.display(self.is_on_pad)
    }

    /// Whether ticks are wanted, by the game, the viewer or the title's backdrop.
    pub fn is_running(&self) -> bool {
        if let Some(viewer) = self.viewer() {
            return viewer.is_playing();
        }
        match &self.play {
            Some((play, _)) => self.screens.is_empty() && !play.is_waiting_for_disk(),
            None => self.has_focus && self.screens.len() == 1,
        }
    }

    /// Whether something is going on that [`poll`](Self::poll) will hear of.
    pub fn is_busy(&self) -> bool {
        self.is_reading || self.play.as_ref().is_some_and(|(play, _)| !play.is_saved())
    }

    pub fn tick(&mut self) -> Result<()> {
        if let Some((Screen::Viewer(viewer), _)) = self.screens.last_mut() {
            viewer.tick();
            return Ok(());
        }
        match self.playing() {
            Some((play, hands)) => play.tick(hands)?,
            None => self.backdrop.tick(self.featured()),
        }
        self.open_asked_screen();
        Ok(())
    }

    fn open_asked_screen(&mut self) {
        if let Some(screen) = self.play.as_mut().and_then(|(play, _)| play.take_screen()) {
            self.show(screen);
        }
    }

    /// Hears how saving and reading are going, and tells whether the picture may have changed.
    pub fn poll(&mut self) -> bool {
        let was_reading = self.is_reading;
        self.finish_import();
        self.is_reading = self
            .screens
            .last_mut()
            .is_some_and(|(screen, _)| screen.poll());
        if was_reading {
            self.lay_out();
        }
        let Some((play, _)) = &mut self.play else {
            return was_reading;
        };
        let (log, sitting) = play.parts_mut();
        let before = std::mem::replace(&mut sitting.saving, log.status());
        let (has_changed, news) = (
            before != sitting.saving,
            sitting.saving.notices[before.notices.len()..].to_vec(),
        );
        if before.failure.is_none() && sitting.saving.failure.is_some() {
            self.cues.push(Cue::new("alarm"));
        }
        news.iter()
            .rev()
            .for_each(|notice| self.tell_notice(notice));
        has_changed || was_reading
    }

    pub fn take_cues(&mut self) -> Vec<Cue> {
        let of_play = self
            .play
            .iter_mut()
            .flat_map(|(play, _)| play.parts_mut().1.cues.drain(..));
        self.cues.drain(..).chain(of_play).collect()
    }

    /// The viewer is silent, and so is a window that is in the background.
    pub fn scene(&self) -> Scene {
        match self.play() {
            _ if !self.has_focus || self.viewer().is_some() => Scene::default(),
            Some(play) => play.scene(),
            None => play::mine::scene(Place::Floor(Depth::FIRST)),
        }
    }

    pub fn draw(&mut self, canvas: &mut Canvas) {
        let (display, featured, is_clear) =
            (self.display(), self.featured(), self.screens.is_empty());
        let viewer = self
            .screens
            .iter_mut()
            .rev()
            .find_map(|it| match &mut it.0 {
                Screen::Viewer(viewer) => Some(viewer),
                _ => None,
            });
        if let Some(viewer) = viewer {
            viewer.draw_world(canvas);
        } else if let Some((play, hands)) = self.playing() {
            play.draw(&display, canvas);
            if is_clear {
                overlay::draw_playing(play, hands, canvas);
            }
        } else {
            self.backdrop.draw(featured, &display, canvas);
        }
        self.run_screen(None, canvas);
        if let Some(play) = self.play() {
            overlay::draw_trouble(play, canvas);
        }
    }

    fn run_screen(
        &mut self,
        gesture: Option<Gesture>,
        canvas: &mut Canvas,
    ) -> Option<screens::Command> {
        let ((screen, focus), keys) = (self.screens.last_mut()?, self.settings.keys.clone());
        let mut ui = Ui::begin(
            canvas,
            focus,
            (gesture, self.pointer),
            (&keys, self.is_on_pad),
        );
        let command = screen.run(
            self.play.as_ref().map(|it| &*it.0),
            &mut self.settings,
            &mut ui,
        );
        self.cues.extend(ui.end().map(Cue::new));
        command
    }

    fn run_unseen(&mut self, gesture: Option<Gesture>) -> Option<screens::Command> {
        let mut scratch = std::mem::take(&mut self.scratch);
        let command = self.run_screen(gesture, &mut scratch);
        self.scratch = scratch;
        command
    }

    /// Finds where the screen's parts are now, for the next gesture.
    fn lay_out(&mut self) {
        self.run_unseen(None);
    }

    fn store_settings(&mut self) {
        if self.stored.1 != self.settings {
            self.stored.1.clone_from(&self.settings);
            if let Err(error) = self.settings.store(&self.stored.0) {
                self.tell("Your settings could not be kept", format!("{error:#}"));
            }
        }
    }
}
