//! The transition into a place: a circle that opens out from the miner.

use sunstone_canvas::{Canvas, Colour, blend};
use sunstone_engine::View;
use sunstone_mine::Mine;

use super::{Stage, camera};

const IRIS_TICKS: u32 = 30;
const RIM: f32 = 14.0;

#[derive(Clone, Copy)]
pub struct Iris {
    middle: (i32, i32),
    radius: f32,
}

impl Iris {
    /// There is none at the start of a new game, so that its first frame is not black.
    pub fn of(stage: &Stage<'_>, view: View<'_, Mine>) -> Option<Self> {
        let age = stage
            .age_of(camera::is_arrival)
            .filter(|&age| age < IRIS_TICKS && view.now.0 > age.into())?;
        let time = age as f32 / IRIS_TICKS as f32;
        Some(Self {
            middle: stage.camera.show(view.state.live().body.position(view.now)),
            radius: 22.0 + time * time * 300.0,
        })
    }

    /// Whether it hides all that is within `reach` of a pixel.
    pub fn hides(self, (x, y): (i32, i32), reach: i32) -> bool {
        let (across, down, far) = (
            (x - self.middle.0) as f32,
            (y - self.middle.1) as f32,
            self.radius + reach as f32,
        );
        across * across + down * down > far * far
    }

    pub fn draw(self, canvas: &mut Canvas) {
        let Self {
            middle: (x, y),
            radius,
        } = self;
        for (row, down) in canvas.rows_mut().zip(-y..) {
            for (pixel, across) in row.iter_mut().zip(-x..) {
                // Compare squared distances, and take a square root only on the rim.
                let squared = (across * across + down * down) as f32;
                if squared >= radius * radius {
                    pixel[..3].copy_from_slice(&Colour::NIGHT.0);
                } else if squared > (radius - RIM) * (radius - RIM) {
                    blend(pixel, Colour::NIGHT, (squared.sqrt() - radius) / RIM + 1.0);
                }
            }
        }
    }
}
