//! The compass in the corner. It shows which way is north, and which ways are deadly from here, since the cube covers its own
//! square's notches and may cover the next. In an illusion it shows none, and the notches and the map have to do.

use sunstone_canvas::{Canvas, Colour, Font, Rect};
use sunstone_cube::Live;
use sunstone_cube::body::Pose;
use sunstone_cube::faces::Side;
use sunstone_cube::geometry::Way;
use sunstone_cube::world::{Material, World};

use super::Stage;
use super::camera::Camera;
use super::marks::is_notch;
use super::paint::{STEEL, TEXELS, WHITE};
use super::space::{Brick, Point, UP};
use super::surface::texel;

pub const AREA: Rect = Rect::new(Canvas::WIDTH - 78, 6, 72, 42);
const WARNING: Colour = Colour::hex(0xe0_28_38);

/// Whether each way is deadly, or `None` in an illusion.
pub fn warnings(world: &World, live: &Live) -> Option<[bool; 4]> {
    let is_still = !matches!(live.pose, Pose::Moving { .. }) && !live.pose.is_dead();
    (world.material(live.standing.at) != Some(Material::Illusion))
        .then(|| Way::ALL.map(|way| is_still && live.standing.would_die(world, way)))
}

pub fn draw(stage: &Stage<'_>, canvas: &mut Canvas) {
    super::hud::glass(AREA, canvas);
    let (warnings, (x, y)) = (warnings(stage.world, stage.live), AREA.middle());
    let warned = warnings.unwrap_or_default();
    let top = Brick::standing(-UP, 1.0, 1.0).face(Side::Up);
    Camera::new(Point::default(), (x, y), 1.0, 0.0).scan(&top, |x, y, across, down| {
        let is_cut = is_notch(
            Material::Stone,
            warned,
            texel(across, TEXELS),
            texel(down, TEXELS),
        );
        canvas.put(x, y, if is_cut { WARNING } else { STEEL });
    });
    if warnings.is_none() {
        canvas.caption(x, y - 6, "?", Font::Body, WHITE);
    }
    for (way, word) in Way::ALL.into_iter().zip(["NORTH", "EAST", "SOUTH", "WEST"]) {
        let (east, south) = way.offset();
        let (x, y) = (
            x + i32::from(east - south) * 19,
            y + i32::from(east + south) * 13 - 3,
        );
        if warned[way as usize] {
            canvas.fill(Rect::new(x - 13, y - 2, 26, 10), WARNING);
        }
        canvas.text_centred(
            x,
            y,
            word,
            Font::Tiny,
            if way == Way::North {
                Colour::GOLD
            } else {
                WHITE
            },
        );
    }
}
