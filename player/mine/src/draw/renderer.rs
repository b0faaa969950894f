//! The mine's implementation of `Renderer`.

use serde_json::Value;
use sunstone_canvas::{Canvas, Frame, Renderer, Tile};
use sunstone_engine::{State, View};
use sunstone_mine::content::kit::Tool;
use sunstone_mine::systems::flags;
use sunstone_mine::systems::input::{Departure, Input};
use sunstone_mine::systems::wilds::{WildsInput, health, raid, rot, site};
use sunstone_mine::values::place::Place;
use sunstone_mine::{Event, Mine, Timer};

use super::{Camera, Ground, Stage, inspect};

#[derive(Default)]
pub struct MineRenderer {
    ground: Ground,
}

impl Renderer for MineRenderer {
    type Game = Mine;

    const MOVEMENT_KINDS: &'static [&'static str] =
        &["walk", "stop", "steered", "moved", "tiles_explored"];
    const SHOWN_STATE: &'static [&'static str] =
        &["live.coins", "live.backpack", "live.storage", "flags"];

    const HAS_OVERLAYS: bool = true;

    fn draw(&mut self, frame: &Frame<'_, Mine>, canvas: &mut Canvas) {
        let mut stage = Stage::here(frame.view, frame.recent, frame.display);
        stage.is_fog_off = frame.overlays.is_fog_off;
        stage.draw_world(frame.view, &mut self.ground, canvas);
        inspect::draw_overlays(&stage, frame.overlays, canvas);
        stage.draw_words(frame.view, canvas);
    }

    fn draw_scene(&mut self, frame: &Frame<'_, Mine>, right: i32, canvas: &mut Canvas) -> bool {
        let mut stage = Stage::here(frame.view, frame.recent, frame.display);
        stage.camera.left -= right;
        stage.is_a_backdrop = true;
        stage.draw_world(frame.view, &mut self.ground, canvas);
        true
    }

    fn draw_place(view: View<'_, Mine>, place: &Place, earlier: &State<Mine>) -> Option<Canvas> {
        Some(inspect::draw_place(view, place, earlier))
    }

    fn tile_at(frame: &Frame<'_, Mine>, pixel: (i32, i32)) -> Option<Tile> {
        let at = Camera::following(frame.view, frame.recent, frame.display).tile_at(pixel);
        Some((at.x, at.y))
    }

    fn describe_tile(view: View<'_, Mine>, place: &Place, tile: Tile) -> Option<String> {
        inspect::describe_tile(view, place, tile)
    }

    fn tile_changes(state: &State<Mine>, place: &Place, tile: Tile) -> Value {
        inspect::tile_changes(state, place, tile)
    }

    fn held_inputs(state: &State<Mine>) -> Vec<&'static str> {
        let live = state.live();
        let (east, south) = live.body.heading.map_or((0, 0), |it| it.offset());
        let all = [
            (east < 0, "←"),
            (south < 0, "↑"),
            (south > 0, "↓"),
            (east > 0, "→"),
            (live.swing.is_some(), "swing"),
            (live.channel.is_open(), "return"),
        ];
        all.into_iter().filter(|it| it.0).map(|it| it.1).collect()
    }

    fn sets_timer(input: &Input, timer: &Timer) -> bool {
        match timer {
            Timer::LegEnds | Timer::Survey | Timer::PerilComes => {
                matches!(input, Input::Walk(_) | Input::Stop)
            }
            Timer::SwingLands | Timer::SwingEnds => *input == Input::Swing,
            Timer::TaskEnds => matches!(
                input,
                Input::PlaceCrystal
                    | Input::Repair
                    | Input::Rest
                    | Input::Wilds(WildsInput::MakeCamp)
            ),
            Timer::ChargeBlows => *input == Input::UseTool(Tool::Charge),
            Timer::ScanCompletes => *input == Input::PlaceCrystal,
            Timer::VentBursts | Timer::ChannelCompletes => {
                input.departure() == Some(Departure::Return)
            }
            // The other timers are not set by any input.
            _ => false,
        }
    }

    /// `DepthReached` gets no mark since the timeline shows places already, and `FloorFoundSafe` is too common.
    fn is_landmark(event: &Event) -> bool {
        use flags::Event::{DepthReached, FloorFoundSafe};
        match event {
            Event::Progress(it) => !matches!(it, DepthReached { .. } | FloorFoundSafe { .. }),
            Event::Site(site::Event::DungeonSummoned { .. })
            | Event::Raid(raid::Event::RaidBegan { .. })
            | Event::Health(health::Event::MinerFell)
            | Event::Rot(rot::Event::MonsterReturned { .. } | rot::Event::DungeonCrumbled { .. }) => {
                true
            }
            _ => false,
        }
    }
}
