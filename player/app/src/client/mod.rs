//! The whole game but its window: buttons and ticks go in, and pictures and sounds come out.

mod bug_reports;
mod commands;
mod editing;
mod files;
mod grants;
mod input;
pub mod job;
mod notices;
pub mod overlay;
pub mod presets;
mod saves;
pub mod screens;
mod sync_commands;
mod sync_news;
mod task;
mod typing;
pub(crate) mod viewer;
mod viewing;

use std::collections::VecDeque;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};
use sunstone_canvas::{Canvas, Display, Rect};
use sunstone_sync::Synced;

use self::input::Quitting;
use self::job::Job;
use self::presets::Presets;
use self::screens::Screen;
use self::screens::backdrop::Backdrop;
use self::screens::dialog::Dialog;
use self::screens::slots::Listing;
use self::task::{Step, Task};
use self::viewer::Viewer;
use crate::App;
use crate::controls::Modifiers;
use crate::desktop::{Desktop, NoDesktop};
use crate::editor::Editor;
use crate::games::AppGame;
use crate::open_game::OpenGame;
use crate::play::HeldInput;
use crate::save_library::SaveLibrary;
use crate::settings::{Settings, SettingsSync};
use crate::sound::{Cue, Scene};
use crate::sync::Syncer;
use crate::ui::text_field::TextField;
use crate::ui::{Focus, Gesture, Ui};

pub struct Client {
    pub app: &'static App,
    pub settings: Settings,
    settings_file: SettingsSync,
    pub desktop: Arc<dyn Desktop>,
    pub library: SaveLibrary,
    pub syncer: Syncer,
    /// What sync has done that the player is still to be told, and the new list of saves that it has called for.
    sync_news: Vec<Synced>,
    relisting: Option<Job<Listing>>,
    presets: Presets,
    pub play: Option<OpenGame>,
    pub editor: Option<Box<dyn Editor>>,
    /// The stack of open screens, of which the last is shown. The game runs while it is empty.
    pub screens: Vec<(Screen, Focus)>,
    /// What the player is waiting for. The first covers the screens.
    tasks: VecDeque<(Task, Focus)>,
    /// Input that came during a quick task, with the modifiers that were then held.
    early_input: VecDeque<(Modifiers, Step)>,
    dropped: VecDeque<PathBuf>,
    /// A line over any screen, until the next press.
    pub remark: Option<String>,
    /// The note of a bug report that was closed unwritten.
    unsent_note: Option<TextField>,
    /// What an input method was composing when a click ended that. The window then starts it afresh.
    kept_composition: Option<String>,
    pub(crate) must_reset_input_method: bool,
    quitting: Quitting,
    pointer: Option<(i32, i32)>,
    modifiers: Modifiers,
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
}

impl Client {
    /// Starts at the title screen.
    pub fn new(settings_file: PathBuf, library: SaveLibrary, presets: Presets) -> Self {
        let app = library.app;
        let mut client = Self {
            app,
            settings_file: SettingsSync::new(app, settings_file),
            settings: Settings::default(),
            desktop: Arc::new(NoDesktop),
            syncer: Syncer::new(&library),
            sync_news: Vec::new(),
            relisting: None,
            library,
            presets,
            play: None,
            editor: None,
            screens: Vec::new(),
            pointer: None,
            tasks: VecDeque::new(),
            early_input: VecDeque::new(),
            dropped: VecDeque::new(),
            remark: None,
            unsent_note: None,
            kept_composition: None,
            must_reset_input_method: false,
            quitting: Quitting::No,
            modifiers: Modifiers::default(),
            is_on_pad: false,
            has_focus: true,
            is_reading: false,
            cues: Vec::new(),
            wants_to_quit: false,
            games_opened: 0,
            backend: "none",
            backdrop: Backdrop::default(),
        };
        client.show_title();
        let news = client.settings_file.finish(&mut client.settings);
        client.tell_settings_news(news);
        client.offer_last_crash();
        client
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
        let subject = watched
            .or(self.play.as_ref().map(|it| it.summary().place))
            .or(self.editor.as_ref().map(|it| it.title()));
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
        let push = self
            .play
            .as_ref()
            .and_then(|it| self.last_push(Some(&it.slot)));
        let closed = self.play.take().map(|it| it.session.close()).transpose();
        push.into_iter().for_each(|it| it());
        self.store_settings();
        let news = self.settings_file.finish(&mut self.settings);
        self.tell_settings_news(news);
        if let Some(note) = self
            .editor
            .take()
            .map(|mut it| it.close())
            .transpose()?
            .flatten()
        {
            self.app.note(note);
        }
        closed
            .map(drop)
            .context("the last moments of play could not be saved")
    }

    fn show(&mut self, screen: Screen) {
        self.screens.push((screen, Focus::default()));
        self.lay_out();
    }

    fn tell(&mut self, title: &str, words: impl ToString) {
        self.show(Screen::Dialog(Dialog::message(title, words)));
    }

    fn remark(&mut self, words: impl ToString) {
        self.remark = Some(words.to_string());
    }

    /// Returns the current screen's name and its clickable areas.
    pub fn page(&self) -> (&'static str, &[(String, Rect)]) {
        if let Some((_, focus)) = self.shown_task() {
            return ("working", &focus.targets);
        }
        (self.screens.last()).map_or(("game", &[]), |(screen, focus)| {
            (screen.name(), &focus.targets)
        })
    }

    pub fn display(&self) -> Display {
        self.settings.display(self.app, self.is_on_pad)
    }

    /// Whether the game, the viewer or the title's backdrop needs ticks.
    pub fn is_running(&self) -> bool {
        if self.is_working() {
            return false;
        }
        if let Some(viewer) = self.viewer() {
            return viewer.is_playing();
        }
        match &self.play {
            Some(play) if matches!(self.screens.last(), Some((Screen::Game(_), _))) => {
                play.controller.is_animating()
            }
            Some(play) => self.screens.is_empty() && !play.is_waiting_for_disk(),
            None => self.has_focus && self.screens.len() == 1 && self.editor.is_none(),
        }
    }

    /// Returns how soon [`poll`](Self::poll) should be called, if any background work is pending.
    pub fn next_poll(&self) -> Option<Duration> {
        let is_saving = self.play.as_ref().is_some_and(|play| !play.is_saved());
        match self.shown_task() {
            Some(_) => Some(Duration::from_millis(30)),
            None if self.is_working() => Some(Duration::from_millis(3)),
            None => (self.is_reading
                || self.relisting.is_some()
                || is_saving
                || self.settings_file.is_busy())
            .then_some(Duration::from_millis(50)),
        }
    }

    pub fn tick(&mut self) -> Result<()> {
        if let Some((Screen::Viewer(viewer), _)) = self.screens.last_mut() {
            self.cues.extend(viewer.tick());
            return Ok(());
        }
        let shows_its_own_screen = matches!(self.screens.last(), Some((Screen::Game(_), _)));
        match self.playing() {
            Some((play, _)) if shows_its_own_screen => play.controller.animate(),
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
    pub fn poll(&mut self) -> Result<bool> {
        let mut has_changed = self.poll_tasks() | self.handle_early_input()?;
        self.go_on_quitting();
        if self.viewer().is_none() {
            self.take_dropped_file();
        }
        // A task may close the screen that it was started from, so no dialog is put over that meanwhile.
        if !self.is_working() {
            if let Some(news) = self.settings_file.poll(&mut self.settings) {
                self.tell_settings_news(news);
                self.lay_out();
                has_changed = true;
            }
            has_changed |=
                self.poll_screen() | self.poll_saving() | self.poll_editor() | self.poll_sync();
        }
        Ok(has_changed)
    }

    fn poll_screen(&mut self) -> bool {
        let was_reading = self.is_reading;
        self.is_reading = self
            .screens
            .last_mut()
            .is_some_and(|(screen, _)| screen.poll());
        if was_reading {
            self.lay_out();
        }
        was_reading
    }

    fn poll_saving(&mut self) -> bool {
        let Some(play) = &mut self.play else {
            return false;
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
        has_changed
    }

    pub fn take_cues(&mut self) -> Vec<Cue> {
        let of_play = self
            .play
            .iter_mut()
            .flat_map(|play| play.state.cues.drain(..));
        self.cues.drain(..).chain(of_play).collect()
    }

    /// Returns the sound scene. It is silent while the window is in the background.
    pub fn scene(&self) -> Scene {
        match &self.play {
            _ if !self.has_focus || self.shows_editor() => Scene::SILENT,
            _ if self
                .screens
                .iter()
                .any(|it| matches!(it.0, Screen::Viewer(_))) =>
            {
                self.viewer().map_or(Scene::SILENT, Viewer::scene)
            }
            Some(play) => play.controller.scene(play.session.state()),
            None => self.app.games[0].info.title_scene,
        }
    }

    /// Gives the canvas the size of the picture, and draws on it.
    pub fn draw(&mut self, canvas: &mut Canvas) {
        let (width, height) = self.picture_size();
        if canvas.size() != (width, height) {
            *canvas = Canvas::sized(width, height);
        }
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
        } else if !self.shows_editor() {
            self.backdrop.draw(featured, &display, canvas);
        } else if !self.is_editing() || self.shown_task().is_some() {
            self.draw_editor_underneath(canvas);
        }
        self.run_screen(None, canvas);
        if let Some(play) = &self.play {
            overlay::draw_save_warning(play, canvas);
        }
        self.remark
            .iter()
            .for_each(|it| overlay::draw_remark(it, canvas));
    }

    fn run_screen(
        &mut self,
        gesture: Option<Gesture>,
        canvas: &mut Canvas,
    ) -> Option<screens::Command> {
        let canvas = (canvas, self.picture_size());
        let (input, keys) = ((gesture, self.pointer), self.settings.keys.clone());
        if let Some((task, focus)) = self.tasks.front_mut().filter(|it| it.0.is_shown) {
            let mut ui = Ui::begin(canvas, focus, input, (&keys, self.is_on_pad));
            let command = task.run(&mut ui);
            self.cues.extend(ui.end().map(Cue::new));
            return command;
        }
        let (screen, focus) = self.screens.last_mut()?;
        let mut ui = Ui::begin(canvas, focus, input, (&keys, self.is_on_pad));
        ui.is_shifted = self.modifiers.shift;
        if let (Screen::Editor, Some(editor)) = (&screen, &mut self.editor) {
            editor.run(&mut ui);
        }
        let settings = (&mut self.settings, self.settings_file.problems.len());
        let command = screen.run(
            self.app,
            self.play.as_mut(),
            settings,
            &self.syncer,
            &mut ui,
        );
        self.cues.extend(ui.end().map(Cue::new));
        command
    }

    fn run_unseen(&mut self, gesture: Option<Gesture>) -> Option<screens::Command> {
        self.run_screen(gesture, &mut Canvas::sized(1, 1))
    }

    /// Recomputes the screen's layout, for the next gesture.
    fn lay_out(&mut self) {
        self.run_unseen(None);
    }

    fn store_settings(&mut self) {
        self.settings_file.store(&self.settings);
    }
}
