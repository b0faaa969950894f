//! The compass in the corner. It shows which way is north, and the notches of the square that the cube is covering.

use sunstone_canvas::{Canvas, Colour, Font, Rect};
use sunstone_cube::body::Pose;
use sunstone_cube::geometry::Way;
use sunstone_cube::notches::warns;
use sunstone_cube::world::Material;

use super::Stage;
use super::camera::Camera;
use super::marks::is_notch;
use super::paint::{INK, STEEL, TEXELS, WHITE};
use super::space::{Brick, Point, UP};
use super::surface::texel;

const AREA: Rect = Rect::new(Canvas::WIDTH - 66, 6, 60, 42);
const WARNING: Colour = Colour::hex(0xc0_20_30);

pub fn draw(stage: &Stage<'_>, canvas: &mut Canvas) {
    super::hud::glass(AREA, canvas);
    let standing = match stage.live.pose {
        Pose::Moving { .. } | Pose::Dying { .. } | Pose::Respawning { .. } => None,
        _ => Some(stage.live.standing),
    };
    let warned =
        Way::ALL.map(|way| standing.is_some_and(|it| warns(stage.world, &it.works, it.at, way)));
    let camera = Camera::new(Point::default(), AREA.middle(), 1.0, 0.0);
    let top = Brick::standing(-UP, 1.0, 1.0).face(sunstone_cube::faces::Side::Up);
    camera.scan(&top, |x, y, across, down| {
        let is_cut = is_notch(
            Material::Stone,
            warned,
            texel(across, TEXELS),
            texel(down, TEXELS),
        );
        canvas.put(x, y, if is_cut { INK } else { STEEL });
    });
    for (way, letter) in Way::ALL.into_iter().zip(["N", "E", "S", "W"]) {
        let (x, y) = camera.pixel(Point::toward(way) * 1.25);
        if warned[way as usize] {
            canvas.fill(Rect::new(x - 5, y - 6, 10, 11), WARNING);
        }
        let colour = if way == Way::North {
            Colour::GOLD
        } else {
            WHITE
        };
        canvas.text_centred(x, y - 6, letter, Font::Body, colour);
    }
}
