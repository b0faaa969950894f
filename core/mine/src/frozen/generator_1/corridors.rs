//! Joins the rooms with winding tunnels: a tree that reaches them all, then loops.

use sunstone_engine::Dice;

use super::noise::Noise;
use super::{Draft, MARGIN};
use crate::content::floor::Room;
use crate::values::geometry::{Point, TilePos};

type Link = (usize, usize);

const NARROWEST: i32 = Point::PER_TILE * 4 / 5;
/// A room with one way in gets a second this often, whatever the tuning says of other loops.
const DEAD_END_LOOP_PERCENT: u32 = 85;

pub fn dig(draft: &mut Draft<'_>, dice: &mut Dice) {
    let rooms = draft.floor.rooms.clone();
    let mut links = spanning_tree(&rooms);
    add_loops(
        &mut links,
        &rooms,
        draft.tuning.floors.loop_percent.whole(draft.depth),
        dice,
    );

    let widths = Noise::new(draft, 5, dice);
    for (from, to) in links {
        let course = wind(draft, rooms[from].centre, rooms[to].centre, dice);
        for leg in course.windows(2) {
            bore(draft, leg[0], leg[1], &widths);
        }
    }
}

fn length_squared(rooms: &[Room], (from, to): Link) -> i32 {
    rooms[from].centre.distance_squared(rooms[to].centre)
}

/// The shortest set of links that joins every room.
fn spanning_tree(rooms: &[Room]) -> Vec<Link> {
    let mut joined = vec![0];
    let mut links = Vec::new();
    while let Some(link) = (0..rooms.len())
        .filter(|to| !joined.contains(to))
        .flat_map(|to| joined.iter().map(move |&from| (from, to)))
        .min_by_key(|&link| length_squared(rooms, link))
    {
        joined.push(link.1);
        links.push(link);
    }
    links
}

/// Adds short cuts between neighbours, which are rooms with no third room between them.
fn add_loops(links: &mut Vec<Link>, rooms: &[Room], percent: u32, dice: &mut Dice) {
    let length = |link| length_squared(rooms, link);
    let mut candidates: Vec<Link> = (0..rooms.len())
        .flat_map(|from| (0..from).map(move |to| (from, to)))
        .filter(|&(a, b)| !links.contains(&(a, b)) && !links.contains(&(b, a)))
        .filter(|&(a, b)| {
            (0..rooms.len()).all(|c| length((a, c)) + length((c, b)) >= length((a, b)))
        })
        .collect();
    candidates.sort_by_key(|&link| length(link));

    for (rank, (a, b)) in candidates.into_iter().enumerate() {
        let is_dead_end = |room| links.iter().filter(|l| l.0 == room || l.1 == room).count() == 1;
        let needed = is_dead_end(a) || is_dead_end(b);
        if rank == 0
            || dice.chance(if needed {
                DEAD_END_LOOP_PERCENT
            } else {
                percent
            })
        {
            links.push((a, b));
        }
    }
}

/// A curve between two rooms: midpoints pushed sideways twice over, then the corners rounded.
fn wind(draft: &Draft<'_>, from: TilePos, to: TilePos, dice: &mut Dice) -> Vec<Point> {
    let winding = draft.tuning.floors.winding.whole(draft.depth).cast_signed();
    let tiles = &draft.floor.tiles;
    let first = TilePos::new(MARGIN + 1, MARGIN + 1).centre();
    let last = TilePos::new(tiles.width() - MARGIN - 2, tiles.height() - MARGIN - 2).centre();

    let mut course = vec![from.centre(), to.centre()];
    for _ in 0..2 {
        course = refine(&course, |a, b| {
            let side = if dice.chance(50) { 1 } else { -1 };
            let push = side * dice.within(winding / 4..=winding / 2);
            let bend = between(a, b, 50).offset((a.y - b.y) * push / 100, (b.x - a.x) * push / 100);
            [
                Point {
                    x: bend.x.clamp(first.x, last.x),
                    y: bend.y.clamp(first.y, last.y),
                },
                b,
            ]
        });
    }
    for _ in 0..2 {
        course = refine(&course, |a, b| [between(a, b, 25), between(a, b, 75)]);
        course.push(to.centre());
    }
    course
}

/// Keeps the first point, and replaces each leg with the two points that `split` gives.
fn refine(course: &[Point], mut split: impl FnMut(Point, Point) -> [Point; 2]) -> Vec<Point> {
    let rest = course.windows(2).flat_map(|leg| split(leg[0], leg[1]));
    std::iter::once(course[0]).chain(rest).collect()
}

fn between(a: Point, b: Point, percent: i32) -> Point {
    a.offset((b.x - a.x) * percent / 100, (b.y - a.y) * percent / 100)
}

/// Drags a round brush along a leg. The brush is never so small that it leaves a diagonal squeeze.
fn bore(draft: &mut Draft<'_>, from: Point, to: Point, widths: &Noise) {
    let breadth = 25
        + draft
            .tuning
            .floors
            .tunnel_width
            .whole(draft.depth)
            .cast_signed();
    let steps = (to.x - from.x).abs().max((to.y - from.y).abs()) * 2 / Point::PER_TILE + 1;
    for step in 0..=steps {
        let brush = from.offset(
            (to.x - from.x) * step / steps,
            (to.y - from.y) * step / steps,
        );
        let radius =
            NARROWEST + (widths.at(brush.tile()) + 100) * breadth * Point::PER_TILE / 25_000;
        for at in brush.tile().square(2) {
            if at.centre().distance_squared(brush) <= radius.pow(2).unsigned_abs().into() {
                draft.carve(at);
            }
        }
    }
}
