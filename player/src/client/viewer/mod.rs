//! The replay viewer. It folds a log and draws it, runs no rule, and writes nothing.

mod bar;
mod panel;
mod tape;

use anyhow::Result;
use sunstone::qa::{Inspect, Lens, Shot};
use sunstone::{Canvas, Colour, Display, Draw, Font, Rect};
use sunstone_core::{Game, Tick, View};
use sunstone_store::{Archive, Cursor};
use winit::keyboard::KeyCode;

use self::panel::Chosen;
use self::tape::Tape;
use super::job::Job;
use super::screens::Command;
use super::shelf::Slot;
use super::ui::{Gesture, Ui};

/// In eighths of a tick for each tick of the clock.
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

#[derive(Debug, Clone, Copy, PartialEq)]
enum Control {
    /// Forward or backward, and again to pause.
    Play(i64),
    Tick(i64),
    Event(bool),
    Landmark(bool),
    Speed(isize),
    Zoom(i32),
    Seek(Tick),
    GoTo(Cursor),
    Fog,
    Deltas,
    Panel,
    Hide,
    TakeOver,
    Close,
}

impl Control {
    fn of(gesture: Gesture, direction: i64) -> Option<Self> {
        use KeyCode::*;
        let Gesture::Key { code, is_shifted } = gesture else {
            return match gesture {
                Gesture::Accept => Some(Self::Play(if direction == 0 { 1 } else { direction })),
                Gesture::Move(east, 0) => Some(Self::Tick(east.into())),
                Gesture::Move(_, south) => Some(Self::Speed(-south as isize)),
                Gesture::Turn(by) => Some(Self::Landmark(by > 0)),
                Gesture::Scroll(rows) => Some(Self::Zoom(-rows)),
                Gesture::Back => Some(Self::Close),
                _ => None,
            };
        };
        Some(match code {
            Space | Enter => return Self::of(Gesture::Accept, direction),
            KeyB => Self::Play(-1),
            ArrowLeft | ArrowRight if is_shifted => Self::Event(code == ArrowRight),
            ArrowLeft => Self::Tick(-1),
            ArrowRight => Self::Tick(1),
            ArrowUp => Self::Speed(1),
            ArrowDown => Self::Speed(-1),
            PageUp | PageDown => Self::Landmark(code == PageDown),
            Home => Self::Seek(Tick(0)),
            End => Self::Seek(Tick(u64::MAX)),
            KeyZ => Self::Zoom(if is_shifted { -1 } else { 1 }),
            KeyF => Self::Fog,
            KeyM => Self::Deltas,
            Tab => Self::Panel,
            KeyH => Self::Hide,
            KeyT => Self::TakeOver,
            _ => return None,
        })
    }
}

/// Whether holding a key down does its work again and again.
pub fn repeats(code: KeyCode) -> bool {
    use KeyCode::*;
    matches!(code, ArrowLeft | ArrowRight | PageUp | PageDown)
}

/// A viewer of any game.
pub trait Watching {
    /// Takes in what has been read, and tells whether more is to come.
    fn poll(&mut self) -> bool;
    fn cursor(&self) -> Option<Cursor>;
    fn name(&self) -> &str;
    fn is_playing(&self) -> bool;
    fn pause(&mut self);
    fn tick(&mut self);
    fn draw_world(&mut self, canvas: &mut Canvas);
    fn run(&mut self, ui: &mut Ui<'_>) -> Option<Command>;
}

enum Reading<G: Inspect> {
    Share(f32),
    Done(Result<Box<Tape<G>>>),
}

pub struct Viewer<G: Inspect> {
    /// A save folder or a bundle, with what to call it.
    source: Slot,
    reading: Job<Reading<G>>,
    share_read: f32,
    opens_at: Option<Tick>,
    tape: Option<Box<Tape<G>>>,
    failure: Option<String>,
    /// 1, -1, or 0 while it is paused.
    direction: i64,
    speed: usize,
    /// Eighths of a tick that have passed and have not yet made a whole one.
    eighths: i64,
    timeline: bar::Timeline,
    lens: Lens,
    chosen: Option<Chosen<G>>,
    shows_panel: bool,
    is_hidden: bool,
    display: Display,
    cache: <G as Game>::Cache,
    drawing: <G as Draw>::Cache,
}

impl<G: Inspect> Viewer<G> {
    /// A bug report is drawn with its own settings, and anything else with `display`.
    pub fn open(source: Slot, log: Archive, opens_at: Option<Tick>, display: Display) -> Self {
        let reading = Job::start(move |to| {
            let tape = Tape::read(log, |share| to.send(Reading::Share(share)).is_ok());
            _ = to.send(Reading::Done(tape.map(Box::new)));
        });
        Self {
            source,
            reading,
            share_read: 0.0,
            opens_at,
            tape: None,
            failure: None,
            direction: 0,
            speed: USUAL_SPEED,
            eighths: 0,
            timeline: bar::Timeline::default(),
            lens: Lens::default(),
            chosen: None,
            shows_panel: true,
            is_hidden: false,
            display,
            cache: Default::default(),
            drawing: Default::default(),
        }
    }

    /// A report opens at the moment that it is about. Anything else plays from its start.
    fn begin(&mut self, mut tape: Box<Tape<G>>) -> Result<()> {
        match self.opens_at.or(tape.report.as_ref().map(|_| tape.end())) {
            Some(tick) => tape.seek(tick)?,
            None => self.direction = 1,
        }
        if let Some(report) = &tape.report {
            self.display = report.display();
        }
        self.tape = Some(tape);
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

    /// A second click on a tile lets go of it.
    fn choose(&mut self, pixel: (i32, i32)) {
        let earlier = self.chosen.take().map(|it| (it.place, it.tile));
        self.chosen = self.tape.as_ref().and_then(|tape| {
            let shot = shot(tape, &self.cache, &self.display);
            let spot = G::place(tape.moment.state.live(), None).zip(G::tile_at(&shot, pixel));
            let (place, tile) = spot.filter(|it| Some(it) != earlier.as_ref())?;
            let ground = G::tile_words(shot.view, &place, tile)?;
            Some(Chosen::new(
                self.source.folder.clone(),
                (place, tile),
                ground,
            ))
        });
        self.shows_panel |= self.chosen.is_some();
    }

    fn obey(&mut self, control: Control) -> Option<Command> {
        let tape = self.tape.as_mut()?;
        if matches!(
            control,
            Control::Tick(_) | Control::Event(_) | Control::GoTo(_) | Control::TakeOver
        ) {
            self.direction = 0;
        }
        let mut outcome = Ok(());
        match control {
            Control::Play(way) if way == self.direction => self.direction = 0,
            Control::Play(way) => {
                if way > 0 && tape.cursor.tick == tape.end() {
                    outcome = tape.seek(tape.start);
                }
                self.direction = way;
            }
            Control::Tick(ticks) => outcome = tape.step_ticks(ticks),
            Control::Event(is_forward) => outcome = tape.step_event(is_forward),
            Control::Landmark(is_forward) => outcome = tape.step_landmark(is_forward),
            Control::Seek(tick) => outcome = tape.seek(tick),
            Control::GoTo(cursor) => outcome = tape.go_to(cursor),
            Control::Speed(by) => {
                self.speed = self.speed.saturating_add_signed(by).min(SPEEDS.len() - 1)
            }
            Control::Zoom(by) => self.timeline.zoom(by, tape),
            Control::Fog => self.lens.is_fog_off ^= true,
            Control::Deltas => self.lens.shows_deltas ^= true,
            Control::Panel => self.shows_panel ^= self.chosen.take().is_none(),
            Control::Hide => self.is_hidden ^= true,
            Control::TakeOver => {
                return Some(Command::Branch(self.source.clone(), tape.cursor.tick));
            }
            Control::Close if self.chosen.is_some() => self.chosen = None,
            Control::Close => return Some(Command::Close),
        }
        self.note(outcome);
        None
    }
}

impl<G: Inspect> Watching for Viewer<G> {
    fn poll(&mut self) -> bool {
        while let Some(news) = self.reading.next_result() {
            match news {
                Reading::Share(share) => self.share_read = share,
                Reading::Done(tape) => {
                    let begun = tape.and_then(|tape| self.begin(tape));
                    self.note(begun);
                }
            }
        }
        !self.reading.is_done() | self.chosen.as_mut().is_some_and(Chosen::poll)
    }

    fn cursor(&self) -> Option<Cursor> {
        self.tape.as_ref().map(|tape| tape.cursor)
    }

    fn name(&self) -> &str {
        &self.source.name
    }

    fn is_playing(&self) -> bool {
        self.direction != 0
    }

    fn pause(&mut self) {
        (self.direction, self.timeline.is_dragged) = (0, false);
    }

    fn tick(&mut self) {
        let Some(tape) = self.tape.as_mut().filter(|_| !self.timeline.is_dragged) else {
            return;
        };
        self.eighths += SPEEDS[self.speed].0;
        let ticks = self.eighths / 8 * self.direction;
        self.eighths %= 8;
        let outcome = if ticks == 0 {
            Ok(())
        } else {
            tape.step_ticks(ticks)
        };
        if tape.cursor.tick
            == if self.direction > 0 {
                tape.end()
            } else {
                tape.start
            }
        {
            self.direction = 0;
        }
        self.note(outcome);
    }

    fn draw_world(&mut self, canvas: &mut Canvas) {
        let Some(tape) = &self.tape else {
            return canvas.dim(Colour::NIGHT, 1.0);
        };
        let here = G::place(tape.moment.state.live(), None);
        let chosen = self
            .chosen
            .as_ref()
            .filter(|it| Some(&it.place) == here.as_ref());
        let lens = Lens {
            chosen: chosen.filter(|_| !self.is_hidden).map(|it| it.tile),
            ..self.lens
        };
        G::draw_through(
            &shot(tape, &self.cache, &self.display),
            lens,
            &mut self.drawing,
            canvas,
        );
    }

    fn run(&mut self, ui: &mut Ui<'_>) -> Option<Command> {
        let Some(tape) = self.tape.as_deref().filter(|_| self.failure.is_none()) else {
            return self.run_waiting(ui);
        };
        let mut control = ui.gesture.and_then(|it| Control::of(it, self.direction));
        if self.is_hidden {
            let wakes = ui.takes(Gesture::Click) || control == Some(Control::Close);
            control = if wakes { Some(Control::Hide) } else { control };
        } else {
            if self.shows_panel {
                control = control.or(match &self.chosen {
                    Some(chosen) => chosen.run(tape, ui),
                    None => panel::records(tape, ui),
                });
            }
            control = control.or(bar::run(self, tape, ui));
            control = control.or(self.timeline.run(tape, ui));
            if let Some(pixel) = ui.pointer.filter(|_| ui.gesture == Some(Gesture::Click)) {
                self.choose(pixel);
            }
        }
        self.obey(control?)
    }
}

fn shot<'a, G: Inspect>(
    tape: &'a Tape<G>,
    cache: &'a <G as Game>::Cache,
    display: &'a Display,
) -> Shot<'a, G> {
    Shot {
        view: View::new(&tape.moment.state, cache, tape.moment.tick),
        recent: &tape.moment.recent,
        display,
    }
}
