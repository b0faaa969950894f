//! Playing back the player's own past: the moment of a journal entry, and the finale.

mod clips;
mod credits;

use std::collections::VecDeque;
use std::sync::mpsc::TryRecvError;

use sunstone_app::ui::{Gesture, Ui};
use sunstone_app::{Action, Play};
use sunstone_canvas::noise::{ease, speck, wave};
use sunstone_canvas::{Canvas, Colour, Display, Font, Frame, Rect, Renderer, Style};
use sunstone_engine::{Game, Tick, View};
use sunstone_mine::Mine;
use sunstone_mine::generator::cache::FloorCache;
use sunstone_mine::systems::journal::{Discovery, Entry};
use sunstone_mine::values::region::Region;

use self::clips::{Clip, Clips};
use crate::draw::{MineRenderer, place_name, place_title, sprite};
use crate::story::{self, Words};

const MIDDLE: i32 = Canvas::WIDTH / 2;
const BAR: i32 = 30;
const FADE_TICKS: f32 = 14.0;

enum Part {
    /// It waits for the player.
    Words(Words),
    /// The clips, with these words or else under each one's place.
    Clips(Option<Words>),
    Credits(Vec<(String, Font)>),
}

pub struct Flashback {
    parts: VecDeque<Part>,
    /// The ticks since the first of those began.
    age: u32,
    clips: Clips,
    clip: Option<Clip>,
    renderer: MineRenderer,
    floors: FloorCache,
    /// The row of the journal to go back to.
    row: usize,
}

impl Flashback {
    pub(super) fn of(play: &Play<'_, Mine>, entry: Entry, row: usize) -> Self {
        let (view, page) = (play.view(), |key| Part::Words(story::words("finale", key)));
        let (parts, clips) = match entry.what {
            Discovery::Note(depth) if depth.get() == Region::FINALE => {
                let parts = vec![
                    page("set_down"),
                    page("dream"),
                    Part::Clips(None),
                    page("morning"),
                    Part::Credits(credits::lines(view)),
                ];
                (parts, clips::of_the_descent(play))
            }
            what => (
                vec![Part::Clips(Some(story::of(view.state, what)))],
                clips::around(play, entry.tick),
            ),
        };
        Self {
            parts: parts.into(),
            age: 0,
            clips,
            clip: None,
            renderer: MineRenderer::default(),
            floors: FloorCache::default(),
            row,
        }
    }

    /// The tick of the past that is on the screen.
    pub fn tick(&self) -> Option<Tick> {
        self.clip.as_ref().map(|it| it.moment.tick)
    }

    fn next_part(&mut self) {
        self.parts.pop_front();
        (self.age, self.clip) = (0, None);
    }

    pub(super) fn advance(&mut self) {
        self.age = self.age.saturating_add(1);
        if !matches!(self.parts.front(), Some(Part::Clips(_)))
            || self.clip.as_mut().is_some_and(Clip::advance)
        {
            return;
        }
        match self.clips.try_recv() {
            Ok(Ok(clip)) => self.clip = Some(clip),
            Ok(Err(error)) => {
                self.clip = None;
                self.parts.push_front(Part::Words(Words {
                    title: "That cannot be played back".to_owned(),
                    text: format!("The cause: {error}."),
                }));
            }
            Err(TryRecvError::Empty) => {}
            Err(TryRecvError::Disconnected) => self.next_part(),
        }
    }

    /// Returns whether it is over.
    pub(super) fn run(&mut self, display: &Display, ui: &mut Ui<'_>) -> bool {
        let whole = Rect::new(0, 0, Canvas::WIDTH, Canvas::HEIGHT);
        if ui.is_clicked("Go on", whole) || ui.takes(Gesture::Accept) {
            match self.parts.front() {
                // The next clip of the descent follows by itself.
                Some(Part::Clips(None)) => self.clip = None,
                _ => self.next_part(),
            }
        }
        if self.parts.is_empty() || ui.takes(Gesture::Back) {
            // The journal is drawn next, and its list takes the focus back to this row.
            (0..=self.row).for_each(|row| _ = ui.spot("", Rect::new(0, 0, 0, 0), row as i32));
            ui.focus.index = self.row;
            return true;
        }
        if ui.is_seen() {
            self.draw(display, ui.canvas);
            let (x, y) = (Canvas::WIDTH - 62, Canvas::HEIGHT - 20);
            let width = ui.canvas.key_cap(x, y, &ui.key(Action::USE));
            ui.canvas
                .text(x + width + 3, y, "Go on", Font::Body, Colour::MUTED);
        }
        false
    }

    fn draw(&mut self, display: &Display, canvas: &mut Canvas) {
        canvas.dim(Colour::NIGHT, 1.0);
        match (self.parts.front(), &self.clip) {
            (Some(Part::Words(words)), _) => draw_words(words, self.age, canvas),
            (Some(Part::Credits(lines)), _) => {
                draw_motes(self.age, canvas);
                credits::draw(lines, self.age, canvas);
            }
            (
                Some(Part::Clips(words)),
                Some(Clip {
                    moment, start, end, ..
                }),
            ) => {
                let view = View::new(&moment.state, &self.floors, moment.tick);
                self.renderer
                    .draw_scene(&Frame::new(view, &moment.recent, display), 0, canvas);
                canvas.dim(Colour::hex(0xff_c8_78), 0.08);
                let edge = moment.tick.since(*start).min(end.since(moment.tick));
                canvas.dim(Colour::NIGHT, 1.0 - ease(edge as f32 / FADE_TICKS));
                for y in [0, Canvas::HEIGHT - BAR] {
                    canvas.fill(Rect::new(0, y, Canvas::WIDTH, BAR), Colour::NIGHT);
                }
                let place = moment.state.live().place;
                let heading = words.as_ref().map_or(place_name(place), |it| &it.title);
                words.iter().for_each(|it| draw_caption(&it.text, canvas));
                let played = Tick(
                    moment
                        .tick
                        .0
                        .saturating_sub(Mine::skipped_ticks(&moment.state)),
                );
                canvas.text_centred(MIDDLE, 10, heading, Font::Heading, Colour::GOLD);
                canvas.text_centred(
                    MIDDLE,
                    Canvas::HEIGHT - 20,
                    &format!("{}, at {played}", place_title(place)),
                    Font::Body,
                    Colour::MUTED,
                );
            }
            _ => canvas.text_centred(MIDDLE, 128, "Remembering…", Font::Body, Colour::MUTED),
        }
    }
}

fn draw_caption(text: &str, canvas: &mut Canvas) {
    let lines = Vec::from_iter(text.split('\n').flat_map(|it| Font::Body.wrap(it, 440)));
    let top = Canvas::HEIGHT - BAR - 13 * lines.len() as i32 + 2;
    canvas.fill(
        Rect::new(0, top - 6, Canvas::WIDTH, Canvas::HEIGHT - top),
        Colour::NIGHT,
    );
    for (line, row) in lines.iter().zip(0..) {
        canvas.text_centred(MIDDLE, top + 13 * row, line, Font::Body, Colour::CREAM);
    }
}

/// Specks of light, all sinking toward the Sleeper.
fn draw_motes(age: u32, canvas: &mut Canvas) {
    for mote in 0..60 {
        let time = (age as f32 / (500.0 + 500.0 * speck(mote, 0, 68)) + speck(mote, 1, 68)).fract();
        let across = (speck(mote, 2, 68) - 0.5) * Canvas::WIDTH as f32 * (1.0 - 0.6 * time)
            + 6.0 * wave(time * 3.0);
        let spot = (
            MIDDLE + across as i32,
            (time * Canvas::HEIGHT as f32) as i32,
        );
        canvas.halo(spot, 4, Colour::GOLD, 0.6 * wave(time / 2.0));
    }
}

fn draw_words(words: &Words, age: u32, canvas: &mut Canvas) {
    draw_motes(age, canvas);
    canvas.halo(
        (MIDDLE, 76),
        110,
        Colour::hex(0xff_b0_60),
        0.4 + 0.08 * wave(age as f32 / 240.0),
    );
    sprite("landmark_sleeper").stand(canvas, (MIDDLE, 128), Style::default());
    let shown = ease(age as f32 / 40.0);
    canvas.text_centred(
        MIDDLE,
        144,
        &words.title,
        Font::Heading,
        Colour::NIGHT.mix(Colour::GOLD, shown),
    );
    for (line, row) in Font::Body.wrap(&words.text, 340).iter().zip(0..) {
        canvas.text_centred(
            MIDDLE,
            166 + row * 13,
            line,
            Font::Body,
            Colour::NIGHT.mix(Colour::CREAM, shown),
        );
    }
}
