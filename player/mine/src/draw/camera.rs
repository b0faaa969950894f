//! The trailing camera. It is stateless: it averages the miner's positions over the recent events.

use sunstone_canvas::{Canvas, Display};
use sunstone_engine::{Tick, View};
use sunstone_mine::systems::miner::movement::{self, Leg};
use sunstone_mine::systems::miner::pickaxe;
use sunstone_mine::systems::wilds::{device, health, passage, site};
use sunstone_mine::systems::{Event, Mine, kit, travel};
use sunstone_mine::values::geometry::{Point, TilePos};

use super::TILE;

const TRAIL_TICKS: u64 = 24;
const SHAKE: [(i32, i32); 5] = [(0, 2), (-1, -1), (1, 1), (-1, 0), (0, 1)];

#[derive(Clone, Copy)]
pub struct Camera {
    /// The pixel of the floor that is at the canvas's top left.
    pub left: i32,
    pub top: i32,
    size: (i32, i32),
}

/// Returns the events since the miner last changed place.
pub fn since_arrival(recent: &[(Tick, Event)]) -> &[(Tick, Event)] {
    &recent[recent
        .iter()
        .rposition(|(_, event)| is_arrival(event))
        .unwrap_or(0)..]
}

pub fn is_arrival(event: &Event) -> bool {
    use travel::Event::{FloorEntered, ReturnedToBase};
    matches!(
        event,
        Event::Travel(FloorEntered { .. } | ReturnedToBase { .. })
            | Event::Passage(passage::Event::PlaceEntered { .. })
    )
}

impl Camera {
    pub(super) fn over(canvas: &Canvas) -> Self {
        Self {
            left: 0,
            top: 0,
            size: canvas.size(),
        }
    }

    pub fn following(view: View<'_, Mine>, recent: &[(Tick, Event)], display: &Display) -> Self {
        let recent = since_arrival(recent);
        let legs: Vec<Leg> = (recent.iter())
            .filter_map(|(since, event)| match *event {
                Event::Movement(movement::Event::Moved {
                    from,
                    velocity,
                    ticks,
                    ..
                }) => Some(Leg {
                    from,
                    since: *since,
                    velocity,
                    ticks,
                }),
                _ => None,
            })
            .collect();
        let position = |tick: Tick| {
            let leg = legs.iter().rfind(|leg| leg.since <= tick).or(legs.first());
            leg.unwrap_or(&view.state.live().body.leg).position(tick)
        };

        // The camera trails the miner by whole pixels, so that the miner never jitters on the screen.
        let here = position(view.now);
        let (mut east, mut south, mut total) = (0, 0, 0);
        for age in 0..TRAIL_TICKS {
            let then = position(Tick(view.now.0.saturating_sub(age)));
            let weight = (TRAIL_TICKS - age) as i32;
            east += (then.x - here.x) * weight;
            south += (then.y - here.y) * weight;
            total += weight;
        }
        let trailing = |sum: i32| sum / total * TILE / Point::PER_TILE;
        let (x, y) = pixel(here);
        let (shake_x, shake_y) = shake(view.now, if display.reduced_shake { &[] } else { recent });
        Self {
            left: x + trailing(east) - Canvas::WIDTH / 2 + shake_x,
            top: y + trailing(south) - Canvas::HEIGHT / 2 + shake_y,
            size: (Canvas::WIDTH, Canvas::HEIGHT),
        }
    }

    /// Where a point of the floor is on the canvas.
    pub fn show(self, point: Point) -> (i32, i32) {
        let (x, y) = pixel(point);
        (x - self.left, y - self.top)
    }

    /// Where a tile's top left is on the canvas.
    pub fn corner(self, at: TilePos) -> (i32, i32) {
        (at.x * TILE - self.left, at.y * TILE - self.top)
    }

    /// The tile that a pixel of the canvas is on.
    pub(super) fn tile_at(self, (x, y): (i32, i32)) -> TilePos {
        TilePos::new(
            (x + self.left).div_euclid(TILE),
            (y + self.top).div_euclid(TILE),
        )
    }

    /// Whether a tile is on the canvas, or within `margin` tiles of it.
    pub fn sees(self, at: TilePos, margin: i32) -> bool {
        let ((x, y), slack) = (self.corner(at), margin * TILE);
        (-TILE - slack..self.size.0 + slack).contains(&x)
            && (-TILE - slack..self.size.1 + slack).contains(&y)
    }

    /// Every tile that is on the canvas, or within `margin` tiles of it.
    pub fn tiles(self, margin: i32) -> impl Iterator<Item = TilePos> {
        let span = move |from: i32, length: i32| {
            from.div_euclid(TILE) - margin..=(from + length - 1).div_euclid(TILE) + margin
        };
        span(self.top, self.size.1)
            .flat_map(move |y| span(self.left, self.size.0).map(move |x| TilePos::new(x, y)))
    }
}

fn pixel(point: Point) -> (i32, i32) {
    (
        point.x * TILE / Point::PER_TILE,
        point.y * TILE / Point::PER_TILE,
    )
}

fn shake(now: Tick, recent: &[(Tick, Event)]) -> (i32, i32) {
    use pickaxe::Event::{BedrockStruck, NodeMined, WallDug};
    let jolt = recent.iter().rfind(|(_, event)| {
        matches!(
            event,
            Event::Pickaxe(BedrockStruck { .. } | NodeMined { .. } | WallDug { .. })
                | Event::Kit(kit::Event::ChargeBlew { .. })
                | Event::Health(health::Event::MinerHurt { .. })
                | Event::Device(device::Event::PillarToppled { .. })
                | Event::Site(site::Event::DungeonSummoned { .. })
                | Event::Monster(sunstone_mine::systems::wilds::monster::Event::PhaseBegan { .. })
        )
    });
    jolt.and_then(|&(tick, _)| SHAKE.get(now.since(tick) as usize / 2))
        .copied()
        .unwrap_or_default()
}
