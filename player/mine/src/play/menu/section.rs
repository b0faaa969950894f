//! The mine in cross-section, beside the list of its stops.

use sunstone_canvas::{Canvas, Colour, Font, Rect};
use sunstone_engine::View;
use sunstone_mine::Mine;
use sunstone_mine::values::place::{Depth, Place};

use crate::draw::Biome;

/// From the town down to a little past the deepest floor reached, with a pointer at `chosen`.
pub fn draw(view: View<'_, Mine>, chosen: Place, area: Rect, canvas: &mut Canvas) {
    let (flags, ground) = (view.state.flags(), area.y + 8);
    let (floors, rows) = (
        u64::from(flags.deepest) + 10,
        (area.bottom() - ground) as u64,
    );
    let row_of = |depth: u32| ground + (u64::from(depth) * rows / floors) as i32;
    canvas.fill(
        Rect::new(area.x, area.y, area.width, 6),
        Colour::hex(0xe8_a8_78),
    );
    canvas.fill(
        Rect::new(area.x, area.y + 6, area.width, 2),
        Biome::of(Place::Base).ground,
    );
    for row in 0..rows {
        let depth = u32::try_from(1 + row * floors / rows)
            .ok()
            .and_then(Depth::new);
        let biome = Biome::of(depth.map_or(Place::Base, Place::Floor));
        let y = ground + row as i32;
        let tone = if y > row_of(flags.deepest) {
            0.3
        } else {
            0.62 + (row * 7 % 5) as f32 * 0.03
        };
        canvas.fill(Rect::new(area.x, y, area.width, 1), biome.face.shade(tone));
    }
    let middle = area.middle().0 + 3;
    canvas.fill(
        Rect::new(
            middle - 2,
            ground - 2,
            4,
            row_of(flags.deepest) - ground + 2,
        ),
        Colour::NIGHT,
    );
    for depth in &flags.milestones {
        let stop = Rect::new(middle - 5, row_of(depth.get()) - 2, 10, 4);
        match flags.elevators.contains(depth) {
            true => canvas.fill(stop, Colour::GOLD),
            false => canvas.outline(stop, Colour::MUTED),
        }
    }
    if let Some((depth, _)) = flags.open_hazard() {
        canvas.caption(
            middle,
            row_of(depth.get()) - 3,
            "×",
            Font::Body,
            Colour::RED,
        );
    }
    canvas.pointer(
        area.x + 4,
        row_of(chosen.depth().map_or(0, Depth::get)).max(ground),
    );
    canvas.outline(area.inset(-1), Colour::NIGHT);
}
