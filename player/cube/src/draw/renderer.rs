//! The Mini-World's implementation of `Renderer`.

use serde_json::Value;
use sunstone_canvas::{Canvas, Frame, Renderer, Tile};
use sunstone_cube::geometry::{Section, Way};
use sunstone_cube::world::World;
use sunstone_cube::{Cube, Event, Input, Timer, checkpoint, items, works};
use sunstone_engine::{State, View};

use super::{CubeRenderer, Stage, hud, inspect};

impl Renderer for CubeRenderer {
    type Game = Cube;

    const MOVEMENT_KINDS: &'static [&'static str] = &[
        "steer",
        "let_go",
        "steered",
        "leaned",
        "moved",
        "landed",
        "rested",
        "triplet_rolled",
    ];
    const SHOWN_STATE: &'static [&'static str] =
        &["flags", "live.deaths", "live.standing", "live.cubes"];

    const HAS_OVERLAYS: bool = true;

    fn draw(&mut self, frame: &Frame<'_, Cube>, canvas: &mut Canvas) {
        let mut stage = Stage::new(frame.view, frame.recent, frame.display, 0);
        stage.is_fog_off = frame.overlays.is_fog_off;
        stage.draw_world(self, canvas);
        inspect::draw_overlays(&stage, frame.overlays, canvas);
        hud::draw(&stage, canvas);
    }

    fn draw_scene(&mut self, frame: &Frame<'_, Cube>, right: i32, canvas: &mut Canvas) -> bool {
        Stage::new(frame.view, frame.recent, frame.display, right).draw_world(self, canvas);
        true
    }

    fn draw_place(
        view: View<'_, Cube>,
        section: &Section,
        earlier: &State<Cube>,
    ) -> Option<Canvas> {
        Some(inspect::draw_place(view, section, earlier))
    }

    fn tile_at(frame: &Frame<'_, Cube>, pixel: (i32, i32)) -> Option<Tile> {
        inspect::tile_at(frame, pixel)
    }

    fn describe_tile(view: View<'_, Cube>, _: &Section, tile: Tile) -> Option<String> {
        inspect::describe_tile(World::of(view.state), tile)
    }

    fn tile_changes(state: &State<Cube>, _: &Section, tile: Tile) -> Value {
        inspect::tile_changes(state, tile)
    }

    fn held_inputs(state: &State<Cube>) -> Vec<&'static str> {
        let name = |way: Way| ["north", "east", "south", "west"][way as usize];
        state.live().held.map(name).into_iter().collect()
    }

    fn sets_timer(input: &Input, timer: &Timer) -> bool {
        *input != Input::LetGo && !matches!(timer, Timer::TripletLands(_))
    }

    fn is_landmark(event: &Event) -> bool {
        matches!(
            event,
            Event::Progress(_)
                | Event::Checkpoint(checkpoint::Event::Died { .. })
                | Event::Items(items::Event::CubePickedUp { .. })
                | Event::Works(works::Event::KeyUsed { .. } | works::Event::SwitchPressed { .. })
        )
    }
}
