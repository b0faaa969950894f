//! How the mine looks: the ground, then the things on it, then light, then effects and the HUD.

#![allow(
    missing_docs,
    reason = "this module is for the sibling crates, not a public API"
)]

mod art;
mod camera;
mod charts;
mod effects;
mod glowing;
mod grain;
mod ground;
pub mod hud;
mod lighting;
pub mod map;
mod miner;
mod prompts;
mod things;
mod town;

use sunstone_core::mine::floor::terrain::Terrain;
use sunstone_core::mine::geometry::TilePos;
use sunstone_core::mine::place::Place;
use sunstone_core::mine::{Event, Mine, hazard};
use sunstone_core::{Tick, View};

use self::art::Biome;
pub use self::art::{draw_item, item_name, place_name};
use self::camera::Camera;
pub use self::charts::charts;
use self::ground::Ground;
use crate::{Canvas, Draw};

/// Pixels along a tile.
const TILE: i32 = 16;

/// A floor, and how it is looked at.
struct Stage<'a> {
    terrain: Terrain<'a>,
    place: Place,
    biome: Biome,
    camera: Camera,
    now: Tick,
    has_working_elevator: bool,
}

impl<'a> Stage<'a> {
    fn new(view: View<'_, Mine>, terrain: Terrain<'a>, place: Place, camera: Camera) -> Self {
        let has_working_elevator = place
            .depth()
            .is_some_and(|depth| view.state.flags().elevators.contains(&depth));
        Self {
            terrain,
            place,
            biome: Biome::of(place),
            camera,
            now: view.now,
            has_working_elevator,
        }
    }

    /// The middle of the bottom edge of a tile, on the canvas.
    fn foot(&self, at: TilePos) -> (i32, i32) {
        let (x, y) = self.camera.corner(at);
        (x + TILE / 2, y + TILE)
    }

    /// The tick, kept small enough to animate by.
    fn clock(&self) -> i32 {
        (self.now.0 % 9_000_000) as i32
    }
}

impl Draw for Mine {
    type Cache = Ground;

    fn draw(
        view: View<'_, Self>,
        recent: &[(Tick, Event)],
        ground: &mut Ground,
        canvas: &mut Canvas,
    ) {
        let place = view.state.live().place;
        let recent = camera::since_arrival(recent);
        let stage = Stage::new(
            view,
            Terrain::here(view),
            place,
            Camera::following(view, recent),
        );

        ground.draw(&stage, canvas);
        things::draw_flat(&stage, canvas);
        if let Some(hazard) = hazard::below(view.state) {
            glowing::draw_closure(&stage, hazard, canvas);
        }
        let miner_row = view.state.live().body.position(view.now).tile().y;
        things::draw_upright(&stage, ..=miner_row, canvas);
        miner::draw(&stage, view, canvas);
        things::draw_upright(&stage, miner_row + 1.., canvas);
        if place != Place::Base {
            lighting::shine(&stage, view, recent, canvas);
        }
        glowing::draw_floor(&stage, canvas);
        glowing::draw_live(&stage, view, canvas);
        effects::draw(&stage, view, recent, canvas);
        prompts::draw(&stage, view, canvas);
        hud::draw(&stage, view, canvas);
    }
}

/// A whole floor in plain light, at 16 pixels a tile.
pub fn picture(view: View<'_, Mine>, terrain: Terrain<'_>, place: Place) -> Canvas {
    let tiles = &terrain.floor.tiles;
    let mut canvas = Canvas::sized(tiles.width() * TILE, tiles.height() * TILE);
    let stage = Stage::new(view, terrain, place, Camera::over(&canvas));
    Ground::default().draw(&stage, &mut canvas);
    things::draw_flat(&stage, &mut canvas);
    things::draw_upright(&stage, .., &mut canvas);
    glowing::draw_floor(&stage, &mut canvas);
    canvas
}
