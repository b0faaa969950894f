//! How the Mini-World looks: the sea and the land, what is marked on it, what moves, and then the HUD.

mod band;
mod calls;
mod camera;
mod compass;
mod cores;
mod daylight;
mod deaths;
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
mod pixels;
mod plan;
mod renderer;
mod slate;
mod space;
mod surface;
mod symbols;
#[cfg(test)]
mod tests;

use sunstone_cube::world::World;
use sunstone_cube::{Cube, Event, Live};
use sunstone_engine::{Tick, View};

pub use self::calls::{Shout, shouts};
use self::camera::Camera;
use self::land::Land;
use self::marks::Notches;
pub use self::symbols::LETTERS_PER_TICK;
use sunstone_canvas::noise::wave;
use sunstone_canvas::{Canvas, Display};

use self::space::{Point, UP};
use self::surface::Buffers;

/// What is kept from frame to frame.
#[derive(Default)]
pub struct CubeRenderer {
    land: Option<(Land, Notches)>,
    buffers: Buffers,
}

/// A pink halo, drawn if its source is visible.
struct Glow {
    at: Point,
    radius: f32,
}

/// The context for drawing one frame: the state, the tick and the display settings.
struct Stage<'a> {
    view: View<'a, Cube>,
    world: &'static World,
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
            world: World::of(view.state),
            live: view.state.live(),
            now: view.now,
            recent,
            display,
            camera: Camera::following(view, recent, right),
            is_fog_off: false,
        }
    }

    /// Returns the progress through a repeating cycle, from 0 to 1.
    fn turns(&self, period_ticks: u64) -> f32 {
        (self.now.0 % period_ticks) as f32 / period_ticks as f32
    }

    /// Returns a value that pulses between 0 and 1, or a constant if the player has chosen reduced flicker.
    fn pulse(&self, period_ticks: u64) -> f32 {
        if self.display.reduced_flicker {
            0.5
        } else {
            0.5 + 0.5 * wave(self.turns(period_ticks))
        }
    }

    /// Returns the ticks since the last event that matches.
    fn age_of(&self, is_wanted: impl Fn(&Event) -> bool) -> Option<u32> {
        self.recent
            .iter()
            .rfind(|it| is_wanted(&it.1))
            .map(|it| self.now.since(it.0))
    }

    fn draw_world(&self, cache: &mut CubeRenderer, canvas: &mut Canvas) {
        let is_revealed = self.view.state.flags().is_revealed;
        cache
            .land
            .take_if(|it| !std::ptr::eq(it.0.world, self.world));
        let (land, notches) = cache
            .land
            .get_or_insert_with(|| (Land::new(self.world, is_revealed), Notches::new(self.world)));
        land.reveal(is_revealed);
        let (mut surface, mut glows) = (
            land.draw(self.camera, self.now, &mut cache.buffers),
            Vec::new(),
        );
        marks::draw(self, notches, &mut surface);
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
