//! Dialogue boxes, drawn as slates of tinted glass that lean, bob, and flip from page to page.

use sunstone_canvas::noise::{ease, wave};
use sunstone_canvas::{Canvas, Colour, Font, Rect};
use sunstone_cube::people::Talk;
use sunstone_cube::world::CUBES;

use super::paint::{INK, SLATE, WHITE};
use super::space::Point;
use super::symbols::{self, LAG_LETTERS, LETTERS_PER_TICK};
use super::{Stage, figures, plan};

/// A slate stands at 45 degrees to the camera, as a wall does, so its slope is one pixel in two.
const RUN: i32 = 2;
/// From one line of text to the next, which on a slope needs more room than usual.
const PITCH: i32 = Font::LINE + 2;
const FLIP_TICKS: u32 = 8;
const WIDTH: i32 = 132;
const MAP_SCALE: i32 = 6;

struct Slate {
    area: Rect,
    /// 1 leans down to the right, and -1 up.
    lean: i32,
    hue: Colour,
}

impl Slate {
    fn dip(&self, x: i32) -> i32 {
        ((x - self.area.middle().0) * self.lean).div_euclid(RUN)
    }

    /// Makes a slate whose higher top corner is at `top`.
    fn new(middle: i32, top: i32, (width, height): (i32, i32), lean: i32, hue: Colour) -> Self {
        let area = Rect::new(middle - width / 2, top + width / 2 / RUN, width, height);
        Self { area, lean, hue }
    }

    /// Draws the slate. `open` goes from 0, edge-on, to 1, facing the player.
    fn draw(&self, open: f32, canvas: &mut Canvas) {
        let (area, reach) = (self.area, (self.area.width as f32 / 2.0 * open) as i32 + 1);
        let (left, right) = (area.middle().0 - reach, area.middle().0 + reach);
        let (glass, edge) = (self.hue.mix(INK, 0.68), self.hue.mix(WHITE, 0.55));
        for x in left..=right {
            let top = area.y + self.dip(x);
            for row in 0..area.height {
                let is_gleam = matches!((x - left + row) % 170, 22..34 | 38..41);
                let light = 0.22 * (1.0 - row as f32 / area.height as f32)
                    + if is_gleam { 0.1 } else { 0.0 };
                canvas.blend(x, top + row, glass.mix(self.hue, light), 0.88);
            }
            canvas.wash(
                Rect::new(
                    x,
                    top,
                    1,
                    if x == left || x == right {
                        area.height
                    } else {
                        1
                    },
                ),
                edge,
                0.9,
            );
            canvas.wash(Rect::new(x, top - 3, 1, 3), edge, 0.55);
            canvas.blend(x, top + area.height, edge, 0.8);
            canvas.wash(Rect::new(x, top + area.height + 1, 1, 3), INK, 0.2);
        }
    }

    /// Writes along the slope. The first `spoken` letters are shown, and the last few of those are still symbols.
    fn write(
        &self,
        (right, down): (i32, i32),
        text: &str,
        spoken: usize,
        colour: Colour,
        canvas: &mut Canvas,
    ) {
        let (mut x, shade) = (self.area.x + right, self.hue.mix(Colour::NIGHT, 0.85));
        for (index, letter) in text.chars().enumerate().take(spoken) {
            let y = self.area.y + down;
            if spoken - index <= LAG_LETTERS {
                for (right, down) in symbols::pixels(letter) {
                    canvas.blend(
                        x + right,
                        y + 2 + down + self.dip(x + 2),
                        self.hue.mix(WHITE, 0.5),
                        1.0,
                    );
                }
            } else {
                for (below, colour) in [(1, shade), (0, colour)] {
                    canvas.ink(
                        x,
                        y + below + self.dip(x + 2),
                        &letter.to_string(),
                        Font::Body,
                        colour,
                    );
                }
            }
            x += Font::Body.width(&letter.to_string()) + 1;
        }
    }

    fn key_cap(&self, (right, down): (i32, i32), key: &str, canvas: &mut Canvas) {
        let x = self.area.x + right;
        canvas.key_cap(
            x,
            self.area.y + down + self.dip(x + Canvas::key_width(key) / 2),
            key,
        );
    }
}

pub fn draw(stage: &Stage<'_>, talk: Talk, canvas: &mut Canvas) {
    let Some((person, page)) = talk.parts(stage.world) else {
        return;
    };
    let (age, key) = (
        stage.now.since(talk.page_began),
        stage.display.key("use", "E"),
    );
    let across = |point| stage.camera.show(point).0;
    // The speech goes on the speaker's side of the screen, and the answers on the player's.
    let speaker = figures::bodies(stage, talk.person)[0].0.middle;
    let side = if across(speaker) > across(Point::on(stage.live.standing.at)) {
        1
    } else {
        -1
    };
    let bob = |phase: f32| (1.6 * wave(stage.turns(200) + phase)).round() as i32;

    let says = page
        .says
        .replace("{left}", &(CUBES - stage.live.deposited()).to_string());
    let lines = Font::Body.wrap(&says, WIDTH - 18);
    let size = (WIDTH, 42 + lines.len() as i32 * PITCH);
    let slate = Slate::new(
        Canvas::WIDTH / 2 + side * 100,
        8 + bob(0.0),
        size,
        side,
        Colour::hex(person.colour),
    );
    slate.draw(ease(age as f32 / FLIP_TICKS as f32), canvas);
    if age < FLIP_TICKS {
        return;
    }
    slate.write(
        (9, 7),
        &person.name,
        usize::MAX,
        slate.hue.mix(WHITE, 0.45),
        canvas,
    );
    let mut spoken = (age - FLIP_TICKS) as usize * LETTERS_PER_TICK;
    for (line, row) in lines.iter().zip(0..) {
        slate.write((9, 23 + row * PITCH), line, spoken, WHITE, canvas);
        spoken = spoken.saturating_sub(line.chars().count());
    }
    if page.shows_map {
        draw_map(stage, -side, slate.hue, canvas);
    }
    if page.choices.is_empty() {
        return slate.key_cap(
            (WIDTH - Canvas::key_width(key) - 7, size.1 - 18),
            key,
            canvas,
        );
    }

    let widest = page
        .choices
        .iter()
        .map(|it| Font::Body.width(&it.says))
        .max()
        .unwrap_or(0);
    let size = (
        widest + Canvas::key_width(key) + 26,
        14 + page.choices.len() as i32 * 16,
    );
    let answers = Slate::new(
        Canvas::WIDTH / 2 - side * 100,
        24 + bob(0.4),
        size,
        -side,
        SLATE.mix(WHITE, 0.3),
    );
    answers.draw(1.0, canvas);
    for (choice, row) in page.choices.iter().zip(0..) {
        let is_chosen = row == i32::from(talk.choice);
        if is_chosen {
            answers.key_cap((7, 8 + row * 16), key, canvas);
        }
        let colour = if is_chosen {
            Colour::GOLD
        } else {
            WHITE.mix(SLATE, 0.25)
        };
        answers.write(
            (Canvas::key_width(key) + 14, 9 + row * 16),
            &choice.says,
            usize::MAX,
            colour,
            canvas,
        );
    }
}

/// The map of the illusion faces the camera squarely, at the edge of the screen, so that the real thing can be seen beside it.
fn draw_map(stage: &Stage<'_>, side: i32, hue: Colour, canvas: &mut Canvas) {
    let width = (i32::from(stage.world.illusion.1.x - stage.world.illusion.0.x) + 1) * MAP_SCALE;
    let area = Rect::new(
        Canvas::WIDTH / 2 + side * 178 - width / 2 - 6,
        144,
        width + 11,
        width + 20,
    );
    canvas.wash(area, hue.mix(INK, 0.68), 0.92);
    canvas.outline(area, hue.mix(WHITE, 0.55));
    canvas.text_centred(area.middle().0, area.y + 4, "NORTH", Font::Tiny, WHITE);
    plan::hint(stage, (area.x + 6, area.y + 14), MAP_SCALE, canvas);
}
