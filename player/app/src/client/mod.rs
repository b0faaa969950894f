//! The whole game but its window: buttons and ticks go in, and pictures and sounds come out.

mod bug_reports;
mod commands;
mod input;
mod job;
mod notices;
pub mod overlay;
pub mod presets;
pub mod screens;
mod viewer;

use std::path::PathBuf;

use anyhow::Result;
use sunstone_canvas::{Canvas, Display, Rect};

use self::presets::Presets;
use self::screens::Screen;
use self::screens::backdrop::Backdrop;
use self::screens::dialog::Dialog;
use self::viewer::Viewer;
use crate::App;
use crate::games::AppGame;
use crate::open_game::OpenGame;
use crate::play::HeldInput;
use crate::save_library::SaveLibrary;
use crate::settings::Settings;
use crate::sound::{Cue, Scene};
use crate::ui::{Focus, Gesture, Ui};

pub struct Client {
    pub app: &'static App,
    pub settings: Settings,
    /// The settings file's path, and the settings as last stored in it.
    stored: (PathBuf, Settings),
    pub library: SaveLibrary,
    presets: Presets,
    pub play: Option<OpenGame>,
    /// The stack of open screens, of which the last is shown. The game runs while it is empty.
    pub screens: Vec<(Screen, Focus)>,
    pointer: Option<(i32, i32)>,
    is_shifted: bool,
    is_on_pad: bool,
    has_focus: bool,
    is_reading: bool,
    /// Sound cues that are queued for the speaker.
    cues: Vec<Cue>,
    pub wants_to_quit: bool,
    /// How many games have been opened.
    pub games_opened: u32,
    /// The name of the graphics backend, for bug reports.
    pub backend: &'static str,
    backdrop: Backdrop,
    /// A throwaway canvas that a screen draws on while it handles a gesture.
    scratch: Canvas,
}

impl Client {
    /// Starts at the title screen.
    pub fn new(settings_file: PathBuf, library: SaveLibrary, presets: Presets) -> Self {
        let app = library.app;
        let (settings, trouble) = Settings::load(&settings_file, app);
        let mut client = Self {
            app,
            stored: (settings_file, settings.clone()),
            settings,
            library,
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
            games_opened: 0,
            backend: "none",
            backdrop: Backdrop::default(),
            scratch: Canvas::default(),
        };
        client.show_title();
        if let Some(words) = trouble {
            app.note(words.escape_debug());
            client.tell("Your settings were damaged", words);
        }
        client
    }

    /// Starts playing an opened game. Closes every screen except dialogs.
    pub fn begin(&mut self, play: OpenGame) {
        self.screens
            .retain(|(screen, _)| matches!(screen, Screen::Dialog(_)));
        self.library.empty_old_trash();
        self.games_opened += 1;
        self.play = Some(play);
        self.poll();
    }

    pub fn playing(&mut self) -> Option<(&mut OpenGame, HeldInput<'_>)> {
        let input = HeldInput {
            app: self.app,
            settings: &self.settings,
            is_on_pad: self.is_on_pad,
            pointer: self.pointer,
        };
        self.play.as_mut().map(|play| (play, input))
    }

    /// The game that is shown behind the title screen.
    fn featured(&self) -> &'static AppGame {
        match self.screens.first() {
            Some((Screen::Title(_), focus)) => screens::title::featured(self.app, focus),
            _ => &self.app.games[0],
        }
    }

    pub fn viewer(&self) -> Option<&Viewer> {
        match self.screens.last() {
            Some((Screen::Viewer(viewer), _)) => Some(viewer),
            _ => None,
        }
    }

    pub fn window_title(&self) -> String {
        let watched = self.viewer().map(|it| format!("watching {}", it.name()));
        let subject = watched.or(self.play.as_ref().map(|it| it.summary().place));
        let mut motto = self.app.games[0].info.motto.to_owned();
        if let Some(first) = motto.get_mut(..1) {
            first.make_ascii_lowercase();
        }
        match subject.unwrap_or(motto) {
            subject if subject.is_empty() => self.app.title.to_owned(),
            subject => format!("{} - {subject}", self.app.title),
        }
    }

    /// Stores the settings, commits what is left and closes the save, if one is still open.
    pub fn close(&mut self) -> Result<()> {
        if self.viewer().is_none() {
            self.store_settings();
        }
        self.play.take().map(|it| it.session.close()).transpose()?;
        Ok(())
    }

    fn show(&mut self, screen: Screen) {
        self.screens.push((screen, Focus::default()));
        self.lay_out();
    }

    fn tell(&mut self, title: &str, words: impl ToString) {
        self.show(Screen::Dialog(Dialog::message(title, words)));
    }

    /// Returns the current screen's name and its clickable areas.
    pub fn page(&self) -> (&'static str, &[(String, Rect)]) {
        (self.screens.last()).map_or(("game", &[]), |(screen, focus)| {
            (screen.name(), &focus.targets)
        })
    }

    pub fn display(&self) -> Display {
        self.settings.display(self.app, self.is_on_pad)
    }

    /// Whether the game, the viewer or the title's backdrop needs ticks.
    pub fn is_running(&self) -> bool {
        if let Some(viewer) = self.viewer() {
            return viewer.is_playing();
        }
        match &self.play {
            Some(play) => self.screens.is_empty() && !play.is_waiting_for_disk(),
            None => self.has_focus && self.screens.len() == 1,
        }
    }

    /// Whether background work is pending, so that [`poll`](Self::poll) should be called.
    pub fn is_busy(&self) -> bool {
        self.is_reading || self.play.as_ref().is_some_and(|play| !play.is_saved())
    }

    pub fn tick(&mut self) -> Result<()> {
        if let Some((Screen::Viewer(viewer), _)) = self.screens.last_mut() {
            viewer.tick();
            return Ok(());
        }
        match self.playing() {
            Some((play, input)) => play.tick(input)?,
            None => self.backdrop.tick(self.featured()),
        }
        self.open_asked_screen();
        Ok(())
    }

    fn open_asked_screen(&mut self) {
        if let Some(screen) = self
            .play
            .as_mut()
            .and_then(|it| it.state.asked_screen.take())
        {
            self.show(screen);
        }
    }

    /// Polls saving and background work, and returns whether the picture may have changed.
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
        let Some(play) = &mut self.play else {
            return was_reading;
        };
        let state = &mut play.state;
        let before = std::mem::replace(&mut state.saving, play.session.status());
        let (has_changed, news) = (
            before != state.saving,
            state.saving.notices[before.notices.len()..].to_vec(),
        );
        if before.failure.is_none() && state.saving.failure.is_some() {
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
            .flat_map(|play| play.state.cues.drain(..));
        self.cues.drain(..).chain(of_play).collect()
    }

    /// Returns the sound scene. It is silent in the viewer, and while the window is in the background.
    pub fn scene(&self) -> Scene {
        match &self.play {
            _ if !self.has_focus || self.viewer().is_some() => Scene::SILENT,
            Some(play) => play.controller.scene(play.session.state()),
            None => self.app.games[0].info.title_scene,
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
        } else if let Some((play, input)) = self.playing() {
            play.draw(&display, canvas);
            if is_clear {
                overlay::draw_playing(play, input, canvas);
            }
        } else {
            self.backdrop.draw(featured, &display, canvas);
        }
        self.run_screen(None, canvas);
        if let Some(play) = &self.play {
            overlay::draw_save_warning(play, canvas);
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
        let command = screen.run(self.app, self.play.as_mut(), &mut self.settings, &mut ui);
        self.cues.extend(ui.end().map(Cue::new));
        command
    }

    fn run_unseen(&mut self, gesture: Option<Gesture>) -> Option<screens::Command> {
        let mut scratch = std::mem::take(&mut self.scratch);
        let command = self.run_screen(gesture, &mut scratch);
        self.scratch = scratch;
        command
    }

    /// Recomputes the screen's layout, for the next gesture.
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
