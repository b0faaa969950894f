//! The replay viewer. It folds a log and draws it, runs no rule, and writes nothing.

mod bar;
pub mod controls;
mod filter;
mod panel;
mod playback;
pub mod search;
mod state_panel;

use std::path::PathBuf;

use anyhow::Result;
use sunstone_canvas::{Canvas, Colour, Display, Font, Overlays, Rect};
use sunstone_engine::Tick;
use sunstone_plugin::describe::describe_record;
use sunstone_plugin::erased::{AnyGame, AnyRenderer, AnySimulation, Subject};
use sunstone_store::{Archive, Cursor};

use self::controls::Control;
pub use self::filter::Filter;
use self::panel::Chosen;
use self::playback::Playback;
use self::search::Matches;
use self::state_panel::StatePanel;
use super::job::Job;
use super::screens::Command;
use crate::games::AppGame;
use crate::open_game::AnyController;
use crate::save_library::Slot;
use crate::sound::{Cue, Scene};
use crate::ui::{Gesture, Ui};

/// Playback speeds, in eighths of normal speed, with their labels.
const SPEEDS: [(i64, &str); 9] = [
    (1, "1/8"),
    (2, "1/4"),
    (4, "1/2"),
    (8, "1×"),
    (16, "2×"),
    (32, "4×"),
    (128, "16×"),
    (512, "64×"),
    (2048, "256×"),
];
const USUAL_SPEED: usize = 3;
/// Any faster, the sounds would only be a din.
const FASTEST_HEARD: usize = 4;

enum ReadProgress {
    Share(f32),
    Done(Result<Box<Playback>>),
}

pub struct Viewer {
    /// The save folder or bundle, with its display name.
    source: Slot,
    game: &'static AnyGame,
    reading: Job<ReadProgress>,
    share_read: f32,
    opens_at: Option<Tick>,
    playback: Option<Box<Playback>>,
    failure: Option<String>,
    /// 1, -1, or 0 while it is paused.
    direction: i64,
    speed: usize,
    /// Elapsed eighths of a tick that do not yet add up to a whole tick.
    eighths: i64,
    timeline: bar::Timeline,
    overlays: Overlays,
    chosen: Option<Chosen>,
    shows_panel: bool,
    shows_state: bool,
    state_panel: StatePanel,
    pub filter: Filter,
    pub matches: Matches,
    /// What chooses the sounds, if the game can be played, and a simulation that is kept only for its cache.
    sounds: Option<(Box<dyn AnyController>, Box<dyn AnySimulation>)>,
    is_hidden: bool,
    display: Display,
    renderer: Box<dyn AnyRenderer>,
}

impl Viewer {
    /// A bug report is drawn with the display settings stored in it, and any other log with `display`.
    pub fn open(
        app_game: &'static AppGame,
        source: Slot,
        log: Archive,
        opens_at: Option<Tick>,
        display: Display,
    ) -> Result<Self> {
        let game = app_game.plugin;
        let sounds = app_game
            .controller()
            .ok()
            .zip(Some(game.simulation(game.replay(&log)?.genesis_state())));
        let reading = Job::start(move |to| {
            let playback = Playback::read(game, log, |share| {
                to.send(ReadProgress::Share(share)).is_ok()
            });
            _ = to.send(ReadProgress::Done(playback.map(Box::new)));
        });
        Ok(Self {
            source,
            reading,
            share_read: 0.0,
            opens_at,
            playback: None,
            failure: None,
            direction: 0,
            speed: USUAL_SPEED,
            eighths: 0,
            timeline: bar::Timeline::default(),
            overlays: Overlays::default(),
            chosen: None,
            shows_panel: true,
            shows_state: false,
            state_panel: StatePanel::new(game.shown_state()),
            filter: Filter::default(),
            matches: Matches::default(),
            game,
            sounds,
            is_hidden: false,
            display,
            renderer: game.require_renderer()?.create(),
        })
    }

    /// A bug report opens at the moment that it reports. Any other log plays from its start.
    fn begin(&mut self, mut playback: Box<Playback>) -> Result<()> {
        match self
            .opens_at
            .or(playback.report.as_ref().map(|_| playback.end()))
        {
            Some(tick) => playback.seek(tick)?,
            None => self.direction = 1,
        }
        if let Some(report) = &playback.report {
            self.display = report.display();
        }
        self.playback = Some(playback);
        Ok(())
    }

    fn note(&mut self, outcome: Result<()>) {
        if let Err(error) = outcome {
            (self.failure, self.direction) = (Some(format!("{error:#}")), 0);
        }
    }

    fn run_waiting(&self, ui: &mut Ui<'_>) -> Option<Command> {
        let room = ui.board(Rect::centred(320, 120), &self.source.name);
        match &self.failure {
            Some(failure) => {
                let words = format!("It cannot be watched: {failure}");
                let lines = Font::Body.wrap(&words, room.width);
                ui.canvas.paragraph(
                    room.x,
                    room.y,
                    room.width,
                    &lines[..lines.len().min(6)].join("\n"),
                    Colour::AMBER,
                );
            }
            None => {
                ui.canvas.text(
                    room.x,
                    room.y + 10,
                    "Reading the log…",
                    Font::Body,
                    Colour::CREAM,
                );
                ui.canvas.bar(
                    Rect::new(room.x, room.y + 28, room.width, 9),
                    self.share_read,
                    Colour::GOLD,
                );
            }
        }
        ui.footer(room, &[]).then_some(Command::Close)
    }

    /// Selects the tile at a pixel, or deselects it if it was already selected.
    fn choose(&mut self, pixel: (i32, i32)) {
        let earlier = self.chosen.take();
        self.chosen = self.playback.as_ref().and_then(|playback| {
            let (subject, state) = (Subject::Moment(&*playback.moment), playback.moment.state());
            let (place, tile) =
                state
                    .place(None)
                    .zip(self.renderer.tile_at(subject, &self.display, pixel))?;
            let is_again =
                earlier.is_some_and(|it| it.tile == tile && state.is_at(None, Some(&it.place)));
            let ground = self
                .renderer
                .describe_tile(subject, &place, tile)
                .filter(|_| !is_again)?;
            Some(Chosen::new(
                playback.game,
                self.source.folder.clone(),
                (place, tile),
                ground,
            ))
        });
        self.shows_panel |= self.chosen.is_some();
    }

    fn run_command(&mut self, control: Control) -> Option<Command> {
        let playback = self.playback.as_mut()?;
        if matches!(
            control,
            Control::Tick(_)
                | Control::Event(_)
                | Control::GoTo(_)
                | Control::AskForTime
                | Control::Search
                | Control::Filter
                | Control::Match(_)
                | Control::TakeOver
        ) {
            self.direction = 0;
        }
        let mut outcome = Ok(());
        match control {
            Control::Play(way) if way == self.direction => self.direction = 0,
            Control::Play(way) => {
                if way > 0 && playback.cursor.tick == playback.end() {
                    outcome = playback.seek(playback.start);
                }
                self.direction = way;
            }
            Control::Tick(ticks) => outcome = playback.step_ticks(ticks),
            Control::Event(is_forward) => outcome = playback.step_event(is_forward),
            Control::Landmark(is_forward) => outcome = playback.step_landmark(is_forward),
            Control::Seek(tick) => outcome = playback.seek(tick),
            Control::GoTo(cursor) => outcome = playback.go_to(cursor),
            Control::Speed(by) => {
                self.speed = self.speed.saturating_add_signed(by).min(SPEEDS.len() - 1)
            }
            Control::Zoom(by) => self.timeline.zoom(by, playback),
            Control::AskForTime => return Some(Command::ShowGoTo),
            Control::Search => return Some(Command::ShowSearch),
            Control::Match(_) if self.matches.cursors.is_empty() => {
                return Some(Command::ShowSearch);
            }
            Control::Match(is_forward) => {
                return Some(Command::Remark(self.go_to_match(is_forward)));
            }
            Control::Filter => return Some(Command::ShowFilter),
            Control::Log => self.shows_state = false,
            Control::State => self.turn_to_state(),
            Control::Fog => self.overlays.is_fog_off ^= true,
            Control::Deltas => self.overlays.shows_deltas ^= true,
            Control::Panel => self.shows_panel ^= self.chosen.take().is_none(),
            Control::Hide => self.is_hidden ^= true,
            Control::TakeOver => {
                return Some(Command::Branch(self.source.clone(), playback.cursor.tick));
            }
            Control::Close if self.chosen.is_some() => self.chosen = None,
            Control::Close => return Some(Command::Close),
        }
        self.note(outcome);
        None
    }

    /// Goes as near to a tick as the log does, and returns why if that is not there.
    pub fn go_to(&mut self, tick: Tick) -> Option<String> {
        let (start, end) = self.playback.as_ref().map(|it| (it.start, it.end()))?;
        self.run_command(Control::Seek(tick));
        (tick < start || tick > end).then(|| format!("This log runs from {start} through {end}"))
    }

    /// Shows the state, or its next page, or after the last one the log again.
    pub fn turn_to_state(&mut self) {
        let was_shown = self.shows_state && self.shows_panel && self.chosen.take().is_none();
        (self.shows_state, self.shows_panel, self.chosen) =
            (!was_shown || self.state_panel.turn_page(), true, None);
    }

    pub fn set_filter(&mut self, filter: Filter) {
        let outcome = self
            .playback
            .as_mut()
            .map_or(Ok(()), |it| it.set_filter(&filter));
        (self.filter, self.shows_state, self.shows_panel, self.chosen) =
            (filter, false, true, None);
        self.note(outcome);
    }

    pub fn log(&self) -> (&'static AnyGame, PathBuf) {
        (self.game, self.source.folder.clone())
    }

    /// Goes to the next of them, and returns what to say of it.
    pub fn show_matches(&mut self, mut matches: Matches) -> String {
        // A save that is being played has grown since it was opened.
        matches
            .cursors
            .retain(|cursor| self.playback.as_ref().is_some_and(|it| it.has(*cursor)));
        self.matches = matches;
        self.go_to_match(true)
    }

    fn go_to_match(&mut self, is_forward: bool) -> String {
        let number = self
            .cursor()
            .and_then(|it| self.matches.beside(it, is_forward));
        number
            .into_iter()
            .for_each(|it| _ = self.run_command(Control::GoTo(self.matches.cursors[it])));
        self.matches.describe(number)
    }

    /// The lines of the side panel's page, as text.
    pub fn panel_lines(&self) -> Vec<String> {
        match self.shows_state {
            true => self
                .state_panel
                .rows()
                .map(|it| format!("{} {}", it.name, it.value).trim().to_owned())
                .collect(),
            false => self
                .playback
                .iter()
                .flat_map(|it| &it.records)
                .map(|it| describe_record(&it.json))
                .collect(),
        }
    }

    fn is_heard(&self) -> bool {
        self.direction > 0 && self.speed <= FASTEST_HEARD
    }

    pub fn scene(&self) -> Scene {
        let heard = self
            .sounds
            .as_ref()
            .zip(self.playback.as_ref())
            .filter(|_| self.is_heard());
        heard.map_or(Scene::SILENT, |((controller, _), playback)| {
            controller.scene(playback.moment.state())
        })
    }

    /// Collects the results of background reading, and returns whether more are to come.
    pub fn poll(&mut self) -> bool {
        while let Some(news) = self.reading.next_result() {
            match news {
                ReadProgress::Share(share) => self.share_read = share,
                ReadProgress::Done(playback) => {
                    let begun = playback.and_then(|playback| self.begin(playback));
                    self.note(begun);
                }
            }
        }
        !self.reading.is_done() | self.chosen.as_mut().is_some_and(Chosen::poll)
    }

    pub fn cursor(&self) -> Option<Cursor> {
        self.playback.as_ref().map(|playback| playback.cursor)
    }

    pub fn name(&self) -> &str {
        &self.source.name
    }

    pub fn is_playing(&self) -> bool {
        self.direction != 0
    }

    pub fn pause(&mut self) {
        (self.direction, self.timeline.is_dragged) = (0, false);
    }

    /// Returns the sounds of what it has played through.
    pub fn tick(&mut self) -> Vec<Cue> {
        let is_heard = self.is_heard();
        let Some(playback) = self.playback.as_mut().filter(|_| !self.timeline.is_dragged) else {
            return Vec::new();
        };
        let before = playback.cursor.tick;
        self.eighths += SPEEDS[self.speed].0;
        let ticks = self.eighths / 8 * self.direction;
        self.eighths %= 8;
        let outcome = if ticks == 0 {
            Ok(())
        } else {
            playback.step_ticks(ticks)
        };
        if playback.cursor.tick
            == if self.direction > 0 {
                playback.end()
            } else {
                playback.start
            }
        {
            self.direction = 0;
        }
        let sounds = self.sounds.as_ref().filter(|_| is_heard);
        let cues = sounds.map(|(controller, simulation)| {
            controller.cues_after(before, &*playback.moment, simulation.cache())
        });
        self.note(outcome);
        cues.unwrap_or_default()
    }

    pub fn draw_world(&mut self, canvas: &mut Canvas) {
        let Some(playback) = &self.playback else {
            return canvas.dim(Colour::NIGHT, 1.0);
        };
        let is_shown =
            |it: &&Chosen| !self.is_hidden && playback.moment.state().is_at(None, Some(&it.place));
        self.overlays.chosen = self.chosen.as_ref().filter(is_shown).map(|it| it.tile);
        self.renderer.draw(
            Subject::Moment(&*playback.moment),
            &self.display,
            self.overlays,
            canvas,
        );
    }

    pub fn run(&mut self, ui: &mut Ui<'_>) -> Option<Command> {
        let Some(playback) = self.playback.as_deref().filter(|_| self.failure.is_none()) else {
            return self.run_waiting(ui);
        };
        let mut control = ui.gesture.and_then(|it| Control::of(it, self.direction));
        if self.is_hidden {
            let wakes = ui.takes(Gesture::Click) || control == Some(Control::Close);
            control = if wakes { Some(Control::Hide) } else { control };
        } else {
            match &self.chosen {
                _ if !self.shows_panel => {}
                Some(chosen) => control = control.or(chosen.run(playback, ui)),
                None if self.shows_state => {
                    let pressed = panel::tabs(true, ui);
                    self.state_panel.run(playback, ui);
                    // The wheel may have been the panel's.
                    control = pressed.or(control.filter(|_| ui.gesture.is_some()));
                }
                None => {
                    control = control.or(panel::tabs(false, ui)).or(panel::records(
                        playback,
                        &self.filter,
                        ui,
                    ))
                }
            }
            control = control.or(bar::run(self, playback, ui));
            control = control.or(self.timeline.run(playback, &self.matches.cursors, ui));
            if let Some(pixel) = ui.pointer.filter(|_| ui.gesture == Some(Gesture::Click)) {
                self.choose(pixel);
            }
        }
        self.run_command(control?)
    }
}
