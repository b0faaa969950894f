//! How the mine looks: the ground, then the things on it, then light, then effects and the HUD.

mod air;
mod announcements;
mod art;
mod camera;
mod cards;
mod charts;
pub mod echo;
mod effects;
mod flat;
mod glowing;
pub mod goal;
mod ground;
pub mod hud;
mod inspect;
mod iris;
mod kit;
mod landmark;
mod light_map;
mod lighting;
pub mod map;
mod miner;
pub mod prompts;
mod renderer;
mod things;
mod town;
mod wildlife;
pub mod wilds;

use sunstone_engine::{Tick, View};
use sunstone_mine::systems::floor::terrain::Terrain;
use sunstone_mine::systems::journal::Journal;
use sunstone_mine::systems::town::{GATE, has_grown};
use sunstone_mine::systems::travel::hazard::{self, Hazard};
use sunstone_mine::systems::wilds::is_open;
use sunstone_mine::values::context::Context;
use sunstone_mine::values::geometry::TilePos;
use sunstone_mine::values::place::Place;
use sunstone_mine::{Event, Mine};

pub use self::art::{
    Biome, draw_icon, draw_item, draw_logo, draw_program_icon, item_name, label, ore_colour,
    place_name, place_title, sprite,
};
pub use self::camera::Camera;
pub use self::cards::has_card;
pub use self::charts::charts;
use self::ground::Ground;
use self::iris::Iris;
pub use self::miner::STRIDE_TICKS;
pub use self::renderer::MineRenderer;
use self::things::PlacedSprite;
pub use self::town::keeper;
use sunstone_canvas::{Canvas, Display, Style};

use self::wilds::{creatures, dungeon, gauges, land, mechanisms, sites, weather};

/// The size of a tile, in pixels.
const TILE: i32 = 16;

/// The context for drawing a floor: its terrain, the camera and the display settings.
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
    /// The journal, unless the game is a classic one. Then there is no wildlife, and nothing has aged.
    journal: Option<&'a Journal>,
    /// The hazard on the floor below.
    hazard: Option<Hazard>,
    /// The context that controls the weather, in the Wilds.
    weather: Option<Context>,
    /// Turns off fog and darkness, for QA.
    is_fog_off: bool,
    /// Leaves out what the tools point to, behind a title or in a flashback.
    is_a_backdrop: bool,
}

impl<'a> Stage<'a> {
    fn here(view: View<'a, Mine>, recent: &'a [(Tick, Event)], display: &'a Display) -> Self {
        let camera = Camera::following(view, recent, display);
        let mut stage = Self {
            recent: camera::since_arrival(recent),
            hazard: hazard::below(view.state),
            ..Self::new(
                view,
                Terrain::here(view),
                view.state.live().place,
                camera,
                display,
            )
        };
        stage.biome.dark = stage.biome.dark.shade(lighting::memory(&stage, view));
        stage
    }

    fn new(
        view: View<'a, Mine>,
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
            journal: has_grown(view.state).then_some(&view.state.flags().journal),
            hazard: None,
            is_fog_off: false,
            is_a_backdrop: false,
        }
    }

    /// The middle of the bottom edge of a tile, on the canvas.
    fn foot(&self, at: TilePos) -> (i32, i32) {
        let (x, y) = self.camera.corner(at);
        (x + TILE / 2, y + TILE)
    }

    /// Returns the sprite of a cart, rails or a timber here.
    fn aged(&self, name: &str) -> String {
        self.journal
            .map_or(name.to_owned(), |_| art::aged(name, self.place))
    }

    fn is_explored(&self, at: TilePos) -> bool {
        self.is_fog_off
            || self.place.is_open_air()
            || (self.terrain.mask).is_none_or(|mask| mask.explored.contains(at))
    }

    /// Returns the number of the current cycle of an animation, and the progress through it, from 0 to 1.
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

    /// Returns `amount`, or 0 if the player has chosen reduced flicker.
    fn flicker(&self, amount: f32) -> f32 {
        if self.display.reduced_flicker {
            0.0
        } else {
            amount
        }
    }

    /// Returns the ticks since the last event that matches.
    fn age_of(&self, is_wanted: impl Fn(&Event) -> bool) -> Option<u32> {
        let (tick, _) = self.recent.iter().rfind(|(_, event)| is_wanted(event))?;
        Some(self.now.since(*tick))
    }

    /// Draws what lies flat on the ground, and returns the place's upright sprites.
    fn draw_floor(&self, view: View<'_, Mine>, canvas: &mut Canvas) -> Vec<PlacedSprite> {
        land::draw_flat(self, view, canvas);
        flat::draw(self, canvas);
        landmark::draw_marks(self, canvas);
        dungeon::draw_flat(self, view, canvas);
        mechanisms::draw_flat(self, canvas);
        sites::draw_flat(self, view, canvas);
        let all = [
            things::standing(self),
            landmark::standing(self, view),
            land::standing(self, view),
            dungeon::standing(self),
            mechanisms::standing(self),
            sites::standing(self, view),
        ];
        all.into_iter().flatten().collect()
    }

    fn draw_world(&self, view: View<'_, Mine>, ground: &mut Ground, canvas: &mut Canvas) {
        canvas.awaits_light = !self.is_fog_off;
        let iris = Iris::of(self, view);
        ground.draw(self, iris, canvas);
        let mut standing = self.draw_floor(view, canvas);
        creatures::draw_flat(self, view, canvas);
        standing.extend(miner::standing(self, view));
        standing.extend(creatures::standing(self, view));
        standing.extend(wildlife::standing(self, view));
        standing.extend(kit::standing(self, view));
        standing.extend(view.state.live().crystal.at.map(|at| {
            let (x, y) = self.foot(at);
            PlacedSprite::new(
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
        mechanisms::draw_glow(self, canvas);
        sites::draw_glow(self, view, canvas);
        weather::draw_dangers(self, view, canvas);
        creatures::draw_glow(self, view, canvas);
        air::draw(self, canvas);
        if !self.is_a_backdrop {
            kit::draw(self, view, canvas);
        }
        effects::draw(self, view, canvas);
        iris.into_iter().for_each(|it| it.draw(canvas));
        gauges::draw_pain(self, view, canvas);
    }

    fn draw_words(&self, view: View<'_, Mine>, canvas: &mut Canvas) {
        announcements::draw(self, view, canvas);
        prompts::draw(self, view, canvas);
        hud::draw(self, view, canvas);
        cards::draw(self, view, canvas);
    }
}

/// Draws a whole floor with no fog or darkness, at 16 pixels a tile.
pub fn picture(view: View<'_, Mine>, terrain: Terrain<'_>, place: Place) -> Canvas {
    let (tiles, display) = (&terrain.floor.tiles, Display::default());
    let mut canvas = Canvas::sized(tiles.width() * TILE, tiles.height() * TILE);
    let stage = Stage::new(view, terrain, place, Camera::over(&canvas), &display);
    Ground::default().draw(&stage, None, &mut canvas);
    things::draw_standing(stage.draw_floor(view, &mut canvas), &mut canvas);
    glowing::draw_floor(&stage, &mut canvas);
    mechanisms::draw_glow(&stage, &mut canvas);
    canvas.rows_mut().flatten().for_each(|pixel| pixel[3] = 255);
    canvas
}
