//! How the Mini-World looks: the sea and the land, what is marked on it, what moves, and then the HUD.

#![allow(
    missing_docs,
    reason = "this module is for the sibling crates, not a public API"
)]

mod camera;
mod daylight;
mod effects;
mod figures;
mod hub;
mod hud;
mod inspect;
mod land;
mod machines;
mod marks;
mod motion;
mod paint;
mod panel;
mod plan;
mod slate;
mod space;
mod surface;

use sunstone_core::cube::{Cube, Event, Live};
use sunstone_core::{Tick, View};

use self::camera::Camera;
use self::land::Land;
pub use self::slate::LETTERS_PER_TICK;
use self::space::{Point, UP};
use self::surface::Buffers;
use crate::grain::wave;
use crate::{Canvas, Display, Draw};

/// What is kept from frame to frame.
#[derive(Default)]
pub struct Scenery {
    land: Option<Land>,
    buffers: Buffers,
}

/// Pink light in the air, if its source can be seen.
struct Glow {
    at: Point,
    radius: f32,
}

/// A moment, and how it is looked at.
struct Stage<'a> {
    view: View<'a, Cube>,
    live: &'a Live,
    now: Tick,
    recent: &'a [(Tick, Event)],
    display: &'a Display,
    camera: Camera,
    /// Cubes show through what hides them, for QA.
    is_fog_off: bool,
}

impl<'a> Stage<'a> {
    fn new(
        view: View<'a, Cube>,
        recent: &'a [(Tick, Event)],
        display: &'a Display,
        right: i32,
    ) -> Self {
        Self {
            view,
            live: view.state.live(),
            now: view.now,
            recent,
            display,
            camera: Camera::following(view, recent, right),
            is_fog_off: false,
        }
    }

    /// How far through its round something that repeats is, from 0 to 1.
    fn turns(&self, period_ticks: u64) -> f32 {
        (self.now.0 % period_ticks) as f32 / period_ticks as f32
    }

    /// From 0 to 1 and back, or steady for a player who has asked for that.
    fn pulse(&self, period_ticks: u64) -> f32 {
        if self.display.reduced_flicker {
            0.5
        } else {
            0.5 + 0.5 * wave(self.turns(period_ticks))
        }
    }

    /// How many ticks ago the last such event was.
    fn age_of(&self, is_wanted: impl Fn(&Event) -> bool) -> Option<u32> {
        self.recent
            .iter()
            .rfind(|it| is_wanted(&it.1))
            .map(|it| self.now.since(it.0))
    }

    fn draw_world(&self, scenery: &mut Scenery, canvas: &mut Canvas) {
        let is_revealed = self.view.state.flags().is_revealed;
        let land = scenery.land.get_or_insert_with(|| Land::new(is_revealed));
        land.reveal(is_revealed);
        let (mut surface, mut glows) = (
            land.draw(self.camera, self.now, &mut scenery.buffers),
            Vec::new(),
        );
        marks::draw(self, &mut surface);
        hub::draw(self, &mut surface, &mut glows);
        machines::draw(self, &mut surface);
        figures::draw(self, &mut surface, &mut glows);
        effects::draw(self, &mut surface);
        surface.copy_to(canvas);
        for glow in glows.iter().filter(|it| surface.shows(it.at)) {
            let radius = -self.camera.reach(UP * glow.radius).1;
            canvas.halo(
                self.camera.pixel(glow.at),
                radius as i32 + 1,
                paint::PINK,
                0.3 + 0.1 * self.pulse(100),
            );
        }
    }
}

impl Draw for Cube {
    type Cache = Scenery;

    fn draw(
        view: View<'_, Self>,
        recent: &[(Tick, Event)],
        display: &Display,
        scenery: &mut Scenery,
        canvas: &mut Canvas,
    ) {
        let stage = Stage::new(view, recent, display, 0);
        stage.draw_world(scenery, canvas);
        hud::draw(&stage, canvas);
    }
}

/// The world with no HUD and no words, and with the player so many pixels right of the middle.
pub fn draw_scene(
    view: View<'_, Cube>,
    recent: &[(Tick, Event)],
    (display, right): (&Display, i32),
    scenery: &mut Scenery,
    canvas: &mut Canvas,
) {
    Stage::new(view, recent, display, right).draw_world(scenery, canvas);
}
