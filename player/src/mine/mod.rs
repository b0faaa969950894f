//! How the mine looks: the ground, then the things on it, then light, then effects and the HUD.

#![allow(
    missing_docs,
    reason = "this module is for the sibling crates, not a public API"
)]

mod air;
mod announcements;
mod art;
mod camera;
mod charts;
mod effects;
mod flat;
mod glowing;
pub mod goal;
mod ground;
pub mod hud;
mod inspect;
mod light_map;
mod lighting;
pub mod map;
mod miner;
pub mod prompts;
mod things;
mod town;
pub mod wilds;

use sunstone_core::mine::floor::terrain::Terrain;
use sunstone_core::mine::geometry::TilePos;
use sunstone_core::mine::hazard::{self, Hazard};
use sunstone_core::mine::place::Place;
use sunstone_core::mine::town::GATE;
use sunstone_core::mine::wilds::is_open;
use sunstone_core::mine::wilds::lair::Context;
use sunstone_core::mine::{Event, Mine};
use sunstone_core::{Tick, View};

pub use self::art::{
    Biome, draw_icon, draw_item, is_gem, item_name, label, place_name, place_title,
};
pub use self::camera::Camera;
pub use self::charts::charts;
pub use self::ground::Ground;
pub use self::miner::STRIDE_TICKS;
use self::things::Standing;
pub use self::town::keeper;
use self::wilds::{creatures, dungeon, gauges, land, weather};
use crate::sprite::Style;
use crate::{Canvas, Display, Draw};

/// Pixels along a tile.
const TILE: i32 = 16;

/// A floor, and how it is looked at.
struct Stage<'a> {
    terrain: Terrain<'a>,
    place: Place,
    biome: Biome,
    camera: Camera,
    now: Tick,
    /// The events since the miner came to this place.
    recent: &'a [(Tick, Event)],
    display: &'a Display,
    has_working_elevator: bool,
    /// The town's gate, which a game from before the Wilds does not have.
    gate: Option<TilePos>,
    /// What has closed the floor below.
    hazard: Option<Hazard>,
    /// Whose weather it is, in the Wilds.
    weather: Option<Context>,
    /// Everything is in plain light, for QA.
    is_fog_off: bool,
}

impl<'a> Stage<'a> {
    fn here(view: View<'a, Mine>, recent: &'a [(Tick, Event)], display: &'a Display) -> Self {
        let camera = Camera::following(view, recent, display);
        Self {
            recent: camera::since_arrival(recent),
            hazard: hazard::below(view.state),
            ..Self::new(
                view,
                Terrain::here(view),
                view.state.live().place,
                camera,
                display,
            )
        }
    }

    fn new(
        view: View<'_, Mine>,
        terrain: Terrain<'a>,
        place: Place,
        camera: Camera,
        display: &'a Display,
    ) -> Self {
        let elevators = &view.state.flags().elevators;
        let (mut biome, weather) = (
            Biome::of(place),
            view.state
                .live()
                .wilds
                .sway
                .weather
                .filter(|_| place == Place::Wilds),
        );
        biome.dark = weather.map_or(biome.dark, weather::light);
        Self {
            terrain,
            place,
            biome,
            weather,
            camera,
            now: view.now,
            recent: &[],
            display,
            has_working_elevator: place.depth().is_some_and(|it| elevators.contains(&it)),
            gate: (place == Place::Base && is_open(view.state)).then_some(GATE),
            hazard: None,
            is_fog_off: false,
        }
    }

    /// The middle of the bottom edge of a tile, on the canvas.
    fn foot(&self, at: TilePos) -> (i32, i32) {
        let (x, y) = self.camera.corner(at);
        (x + TILE / 2, y + TILE)
    }

    fn is_explored(&self, at: TilePos) -> bool {
        self.is_fog_off
            || self.place.is_open_air()
            || (self.terrain.mask).is_none_or(|mask| mask.explored.contains(at))
    }

    /// Which round of something that repeats this is, and how far through it, from 0 to 1.
    fn cycle(&self, period_ticks: u64, phase: f32) -> (u32, f32) {
        let clock = self.now.0 % (1 << 40) + (phase * period_ticks as f32) as u64;
        let round = clock / period_ticks % 100_000;
        (
            round as u32,
            (clock % period_ticks) as f32 / period_ticks as f32,
        )
    }

    fn turns(&self, period_ticks: u64) -> f32 {
        self.cycle(period_ticks, 0.0).1
    }

    /// An unsteadiness, or none for a player who has asked for that.
    fn flicker(&self, amount: f32) -> f32 {
        if self.display.reduced_flicker {
            0.0
        } else {
            amount
        }
    }

    /// How many ticks ago the last such event was.
    fn age_of(&self, is_wanted: impl Fn(&Event) -> bool) -> Option<u32> {
        let (tick, _) = self.recent.iter().rfind(|(_, event)| is_wanted(event))?;
        Some(self.now.since(*tick))
    }

    /// Draws what lies on the ground, and gives what stands on it and belongs to the place.
    fn draw_floor(&self, view: View<'_, Mine>, canvas: &mut Canvas) -> Vec<Standing> {
        land::draw_flat(self, view, canvas);
        flat::draw(self, canvas);
        dungeon::draw_flat(self, view, canvas);
        let all = [
            things::standing(self),
            land::standing(self, view),
            dungeon::standing(self),
        ];
        all.into_iter().flatten().collect()
    }

    fn draw_world(&self, view: View<'_, Mine>, ground: &mut Ground, canvas: &mut Canvas) {
        canvas.awaits_light = !self.is_fog_off;
        ground.draw(self, canvas);
        let mut standing = self.draw_floor(view, canvas);
        creatures::draw_flat(self, view, canvas);
        standing.extend(miner::standing(self, view));
        standing.extend(creatures::standing(self, view));
        standing.extend(view.state.live().crystal.at.map(|at| {
            let (x, y) = self.foot(at);
            Standing::new(
                "placed_crystal",
                (x, y - 3),
                Style::glowing(glowing::CRYSTAL),
            )
        }));
        things::draw_standing(standing, canvas);
        if self.is_fog_off {
            canvas.rows_mut().flatten().for_each(|pixel| pixel[3] = 255);
        } else {
            lighting::shine(self, view, canvas);
        }
        glowing::draw_floor(self, canvas);
        glowing::draw_live(self, view, canvas);
        land::draw_glow(self, view, canvas);
        dungeon::draw_glow(self, view, canvas);
        creatures::draw_glow(self, view, canvas);
        air::draw(self, canvas);
        effects::draw(self, view, canvas);
        gauges::draw_pain(self, view, canvas);
    }

    fn draw_words(&self, view: View<'_, Mine>, canvas: &mut Canvas) {
        announcements::draw(self, view, canvas);
        prompts::draw(self, view, canvas);
        hud::draw(self, view, canvas);
    }
}

impl Draw for Mine {
    type Cache = Ground;

    fn draw(
        view: View<'_, Self>,
        recent: &[(Tick, Event)],
        display: &Display,
        ground: &mut Ground,
        canvas: &mut Canvas,
    ) {
        let stage = Stage::here(view, recent, display);
        stage.draw_world(view, ground, canvas);
        stage.draw_words(view, canvas);
    }
}

/// The world with no HUD and no words, and with the miner so many pixels right of the middle.
pub fn draw_scene(
    view: View<'_, Mine>,
    recent: &[(Tick, Event)],
    (display, right): (&Display, i32),
    ground: &mut Ground,
    canvas: &mut Canvas,
) {
    let mut stage = Stage::here(view, recent, display);
    stage.camera.left -= right;
    stage.draw_world(view, ground, canvas);
}

/// A whole floor in plain light, at 16 pixels a tile.
pub fn picture(view: View<'_, Mine>, terrain: Terrain<'_>, place: Place) -> Canvas {
    let (tiles, display) = (&terrain.floor.tiles, Display::default());
    let mut canvas = Canvas::sized(tiles.width() * TILE, tiles.height() * TILE);
    let stage = Stage::new(view, terrain, place, Camera::over(&canvas), &display);
    Ground::default().draw(&stage, &mut canvas);
    things::draw_standing(stage.draw_floor(view, &mut canvas), &mut canvas);
    glowing::draw_floor(&stage, &mut canvas);
    canvas.rows_mut().flatten().for_each(|pixel| pixel[3] = 255);
    canvas
}
