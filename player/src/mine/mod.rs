//! How the mine looks: the ground, then the things on it, then light, then effects and the HUD.

#![allow(
    missing_docs,
    reason = "this module is for the sibling crates, not a public API"
)]

mod art;
mod camera;
mod effects;
mod grain;
mod ground;
pub mod hud;
mod lighting;
pub mod map;
mod miner;
mod things;

use sunstone_core::mine::floor::terrain::Terrain;
use sunstone_core::mine::place::Place;
use sunstone_core::mine::{Event, Mine};
use sunstone_core::{Tick, View};

use self::art::Biome;
pub use self::art::place_name;
use self::camera::Camera;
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
        let (terrain, camera) = (Terrain::here(view), Camera::following(view, recent));
        let stage = Stage {
            terrain,
            place,
            biome: Biome::of(place),
            camera,
            now: view.now,
        };

        ground.draw(&stage, canvas);
        things::draw_flat(&stage, canvas);
        let miner_row = view.state.live().body.position(view.now).tile().y;
        things::draw_upright(&stage, ..=miner_row, canvas);
        miner::draw(&stage, view, canvas);
        things::draw_upright(&stage, miner_row + 1.., canvas);
        if let Some(glow) = view.state.live().sunstone.glow {
            lighting::shine(&stage, view, glow, recent, canvas);
        }
        effects::draw(&stage, view, recent, canvas);
        hud::draw(&stage, view, canvas);
    }
}

/// A whole floor in plain light, at 16 pixels a tile.
pub fn picture(terrain: Terrain<'_>, place: Place) -> Canvas {
    let tiles = &terrain.floor.tiles;
    let mut canvas = Canvas::sized(tiles.width() * TILE, tiles.height() * TILE);
    let camera = Camera::over(&canvas);
    let stage = Stage {
        terrain,
        place,
        biome: Biome::of(place),
        camera,
        now: Tick(0),
    };
    Ground::default().draw(&stage, &mut canvas);
    things::draw_flat(&stage, &mut canvas);
    things::draw_upright(&stage, .., &mut canvas);
    canvas
}
