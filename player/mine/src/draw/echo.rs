//! The echo of an earlier walk across this floor. It comes from the log and not from the state, so it is no part of a frame.

use sunstone_canvas::noise::wave;
use sunstone_canvas::{Canvas, Colour, Rect, Style};
use sunstone_engine::View;
use sunstone_mine::Mine;
use sunstone_mine::systems::miner::reach;
use sunstone_mine::values::geometry::TilePos;

use super::art::sprite;
use super::{Camera, STRIDE_TICKS};

const PALE: Colour = Colour::hex(0xa8_e0_ff);
/// How many tiles of the way are shown ahead of the miner.
const AHEAD: usize = 11;
const WALK_TICKS: u64 = 200;

/// Draws footprints along `way` from where the miner is nearest to it, and a faint figure that walks them.
pub fn draw(view: View<'_, Mine>, camera: Camera, way: &[TilePos], canvas: &mut Canvas) {
    let miner = reach::underfoot(view);
    let nearest = (0..way.len())
        .min_by_key(|&it| way[it].distance_squared(miner))
        .unwrap_or(0);
    let spots = Vec::from_iter(
        way[nearest..]
            .iter()
            .take(AHEAD)
            .map(|it| camera.show(it.centre())),
    );
    for (index, &(x, y)) in spots.iter().enumerate().skip(1) {
        let (fade, side) = (
            0.5 * (1.0 - index as f32 / AHEAD as f32) + 0.12,
            ((nearest + index) % 2) as i32 * 4 - 2,
        );
        canvas.wash(Rect::new(x + side - 1, y + side / 2 + 2, 3, 2), PALE, fade);
    }
    let time = (view.now.0 % WALK_TICKS) as f32 / WALK_TICKS as f32;
    let along = 1.5 + time * (AHEAD - 3) as f32;
    let Some(&[from, to]) = spots.get(along as usize..along as usize + 2) else {
        return;
    };
    let between = |from: i32, to: i32| from + ((to - from) as f32 * along.fract()) as i32;
    let facing = match (to.0 - from.0, to.1 - from.1) {
        (0, 1..) => "south",
        (0, _) => "north",
        _ => "east",
    };
    let style = Style {
        wash: (PALE, 0.75),
        sheer: 1.0 - 0.4 * wave(time / 2.0),
        ..Style::tinted(PALE)
    };
    let frame = view.now.0 % STRIDE_TICKS * 4 / STRIDE_TICKS;
    sprite(&format!("miner_{facing}_walk{frame}")).stand(
        canvas,
        (between(from.0, to.0), between(from.1, to.1) + 13),
        style.mirrored_if(to.0 < from.0),
    );
}
