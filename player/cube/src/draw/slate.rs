//! Dialogue boxes, drawn as slates of tinted glass that lean, bob, and flip from page to page.

use sunstone_canvas::noise::{ease, wave};
use sunstone_canvas::{Canvas, Colour, Font, Rect};
use sunstone_cube::people::Talk;
use sunstone_cube::world::CUBES;

use super::paint::{INK, SLATE, WHITE};
use super::space::Point;
use super::{Stage, plan};

/// A slate's slope is one pixel in this many. Any steeper, and its text is hard to read.
const RUN: i32 = 12;
const FLIP_TICKS: u32 = 8;
/// How fast a page's text appears.
pub const LETTERS_PER_TICK: usize = 2;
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

    fn write(&self, (right, down): (i32, i32), text: &str, colour: Colour, canvas: &mut Canvas) {
        let mut x = self.area.x + right;
        for letter in text.chars().map(String::from) {
            let y = self.area.y + down + self.dip(x + 2);
            canvas.ink(
                x,
                y + 1,
                &letter,
                Font::Body,
                self.hue.mix(Colour::NIGHT, 0.85),
            );
            canvas.ink(x, y, &letter, Font::Body, colour);
            x += Font::Body.width(&letter) + 1;
        }
    }
}

pub fn draw(stage: &Stage<'_>, talk: Talk, canvas: &mut Canvas) {
    let Some((person, page)) = talk.parts(stage.world) else {
        return;
    };
    let age = stage.now.since(talk.page_began);
    let open = ease(age as f32 / FLIP_TICKS as f32);
    let across = |spot| stage.camera.show(Point::on(spot)).0;
    // The speech goes on the speaker's side of the screen, and the answers on the player's.
    let lean = if across(person.route[0]) > across(stage.live.standing.at) {
        1
    } else {
        -1
    };
    let bob = |phase: f32| (1.6 * wave(stage.turns(200) + phase)).round() as i32;

    let says = page
        .says
        .replace("{left}", &(CUBES - stage.live.deposited()).to_string());
    let map = (i32::from(stage.world.illusion.1.x - stage.world.illusion.0.x) + 1) * MAP_SCALE;
    let (width, room) = (236, if page.shows_map { 236 - map - 28 } else { 216 });
    let lines = Font::Body.wrap(&says, room);
    let height = if page.shows_map {
        map + 26
    } else {
        34 + lines.len() as i32 * Font::LINE
    };
    let area = Rect::new(
        (Canvas::WIDTH - width) / 2 + lean * if page.shows_map { 112 } else { 48 },
        22 + bob(0.0),
        width,
        height,
    );
    let slate = Slate {
        area,
        lean,
        hue: Colour::hex(person.colour),
    };
    slate.draw(open, canvas);
    if age < FLIP_TICKS {
        return;
    }
    slate.write((10, 6), &person.name, slate.hue.mix(WHITE, 0.45), canvas);
    let mut spoken = (age - FLIP_TICKS) as usize * LETTERS_PER_TICK;
    for (line, row) in lines.iter().zip(0..) {
        slate.write(
            (10, 20 + row * Font::LINE),
            &line.chars().take(spoken).collect::<String>(),
            WHITE,
            canvas,
        );
        spoken = spoken.saturating_sub(line.chars().count());
    }
    let key = stage.display.key("use", "E");
    if page.shows_map {
        let left = area.right() - map - 10;
        let top = area.y + 14 + slate.dip(left + map / 2);
        plan::hint(stage, (left, top), MAP_SCALE, slate.hue, canvas);
        canvas.text_centred(left + map / 2, top - 7, "NORTH", Font::Tiny, WHITE);
    }
    if page.choices.is_empty() {
        let x = if page.shows_map {
            area.x + 10
        } else {
            area.right() - Canvas::key_width(key) - 6
        };
        canvas.key_cap(x, area.bottom() - 16 + slate.dip(x), key);
        return;
    }

    let widest = page
        .choices
        .iter()
        .map(|it| Font::Body.width(&it.says))
        .max()
        .unwrap_or(0);
    let (width, height) = (
        widest + Canvas::key_width(key) + 26,
        12 + page.choices.len() as i32 * 14,
    );
    let area = Rect::new(
        (Canvas::WIDTH - width) / 2 - lean * 150,
        112 + bob(0.4),
        width,
        height,
    );
    let answers = Slate {
        area,
        lean: -lean,
        hue: SLATE.mix(WHITE, 0.3),
    };
    answers.draw(1.0, canvas);
    for (choice, row) in page.choices.iter().zip(0..) {
        let is_chosen = row == i32::from(talk.choice);
        if is_chosen {
            canvas.key_cap(
                area.x + 7,
                area.y + 6 + row * 14 + answers.dip(area.x + 12),
                key,
            );
        }
        let colour = if is_chosen {
            Colour::GOLD
        } else {
            WHITE.mix(SLATE, 0.25)
        };
        answers.write(
            (Canvas::key_width(key) + 14, 7 + row * 14),
            &choice.says,
            colour,
            canvas,
        );
    }
}
