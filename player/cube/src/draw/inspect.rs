//! QA views of the Mini-World. A tile is a square, in whole-world coordinates.

use serde_json::{Map, Value, json};
use sunstone_canvas::{Canvas, Colour, Display, Font, Frame, Overlays, Tile};
use sunstone_cube::geometry::{Section, Square};
use sunstone_cube::items::Whereabouts;
use sunstone_cube::works::{Footing, Works};
use sunstone_cube::world::World;
use sunstone_cube::{Cube, Live};
use sunstone_engine::{State, View};
use sunstone_plugin::describe::to_text;

use super::camera::Camera;
use super::paint::{TEXELS, inset};
use super::space::{Point, Quad, UP, height, lid};
use super::surface::texel;
use super::{Stage, plan};

fn square((x, y): Tile) -> Option<Square> {
    Some(Square {
        x: x.try_into().ok()?,
        y: y.try_into().ok()?,
    })
    .filter(|it| it.index().is_some())
}

/// Returns the things on a square that play can change.
fn contents(world: &World, live: &Live, square: Square) -> Map<String, Value> {
    let works = &live.standing.works;
    let is_here = |it: &Whereabouts| match *it {
        Whereabouts::Lying(at) => at.square() == square,
        Whereabouts::Deposited(slot) => world
            .pillars
            .get(usize::from(slot.pillar))
            .is_some_and(|it| it.square() == square),
        Whereabouts::Carried { .. } => false,
    };
    let cubes: Vec<_> = (0..)
        .zip(&live.cubes)
        .filter(|it| is_here(it.1))
        .map(|it: (u8, _)| it.0)
        .collect();
    let part = works.solids(world, square).find_map(|it| match it.footing {
        Footing::Fixed(_) => None,
        Footing::Lift(lift) => Some(("lift", json!(works.stop(lift)))),
        Footing::Block => Some(("block", json!(works.block_deck))),
        Footing::Platform(_) => Some(("platform", true.into())),
        Footing::Bridge => Some(("bridge", true.into())),
    });
    let key = world
        .keys
        .iter()
        .find(|it| it.at.square() == square && !works.holds(it.colour) && !works.is_open(it.opens));
    let switch = world
        .keys
        .iter()
        .find(|it| it.switch.square() == square && !works.is_open(it.opens));
    let fields = [
        part,
        (!cubes.is_empty()).then(|| ("cubes", json!(cubes))),
        key.map(|it| ("key", json!(it.colour))),
        switch.map(|it| ("switch", json!(it.colour))),
        (live.checkpoint.at.square() == square).then(|| ("checkpoint", true.into())),
    ];
    fields
        .into_iter()
        .flatten()
        .map(|(name, value)| (name.to_owned(), value))
        .collect()
}

/// Returns what differs on a square from the start of the game.
fn changes(world: &World, live: &Live, square: Square) -> Map<String, Value> {
    let (first, mut now) = (
        contents(world, &Live::at_start(world), square),
        contents(world, live, square),
    );
    for (name, was) in first {
        match now.get(&name) {
            Some(is) if *is == was => _ = now.remove(&name),
            Some(_) => {}
            None => _ = now.insert(name, "gone".into()),
        }
    }
    now
}

fn top(world: &World, works: &Works, square: Square) -> Quad {
    lid(square.at(works
        .solids(world, square)
        .map(|it| it.top)
        .max()
        .unwrap_or(0)))
}

fn outline(camera: Camera, quad: &Quad, colour: Colour, canvas: &mut Canvas) {
    camera.scan(quad, |x, y, across, down| {
        canvas.blend(
            x,
            y,
            colour,
            if inset(texel(across, TEXELS), texel(down, TEXELS)) < 2 {
                1.0
            } else {
                0.25
            },
        );
    });
}

pub fn draw_overlays(stage: &Stage<'_>, overlays: Overlays, canvas: &mut Canvas) {
    let (world, works) = (stage.world, &stage.live.standing.works);
    let squares = Section::ALL.into_iter().flat_map(|it| it.zone().squares());
    for square in squares.filter(|&it| {
        overlays.shows_deltas && stage.camera.sees(top(world, works, it).corner, 0.0, 1.0)
    }) {
        let names: Vec<_> = changes(world, stage.live, square)
            .keys()
            .map(|it| it.to_uppercase())
            .collect();
        if !names.is_empty() {
            let (x, y) = stage.camera.pixel(top(world, works, square).at(0.5, 0.5));
            outline(
                stage.camera,
                &top(world, works, square),
                Colour::GOLD,
                canvas,
            );
            canvas.caption(x, y - 3, &names.join(" "), Font::Tiny, Colour::GOLD);
        }
    }
    if let Some(square) = overlays.chosen.and_then(square) {
        outline(
            stage.camera,
            &top(world, works, square),
            Colour::NIGHT,
            canvas,
        );
    }
}

pub fn tile_at(frame: &Frame<'_, Cube>, pixel: (i32, i32)) -> Option<Tile> {
    let world = World::of(frame.view.state);
    let (camera, works) = (
        Camera::following(frame.view, frame.recent, 0),
        frame.view.state.live().standing.works,
    );
    let tile = |point: Point| (point.x.floor() as i32, point.y.floor() as i32);
    let is_solid = |point: &Point| {
        let mut solids = square(tile(*point))
            .into_iter()
            .flat_map(|it| works.solids(world, it));
        solids.any(|it| (height(it.bottom)..=height(it.top)).contains(&point.z))
    };
    let ray = (0..=12 * 40)
        .rev()
        .map(|step| camera.point(pixel, step as f32 / 40.0) - UP * 0.001);
    ray.into_iter().find(is_solid).map(tile)
}

pub fn tile_changes(state: &State<Cube>, tile: Tile) -> Value {
    square(tile)
        .map(|it| changes(World::of(state), state.live(), it))
        .unwrap_or_default()
        .into()
}

pub fn describe_tile(world: &World, tile: Tile) -> Option<String> {
    let square = square(tile)?;
    let spans = world.column(square).iter().rev();
    let spans = spans
        .filter(|it| it.top > 0)
        .map(|it| format!("{} at {}", to_text(&it.material).to_lowercase(), it.top));
    let lift = world
        .lift_at(square)
        .map(|it| world.lifts[usize::from(it)].name.clone());
    let all: Vec<_> = lift.into_iter().chain(spans).collect();
    Some(if all.is_empty() {
        "sea".to_owned()
    } else {
        all.join(", ")
    })
}

pub fn draw_place(view: View<'_, Cube>, section: &Section, earlier: &State<Cube>) -> Canvas {
    let (zone, display, live) = (section.zone(), Display::default(), view.state.live());
    let world = World::of(view.state);
    let far = plan::area(zone, (0, 0), TEXELS, zone.1);
    let mut canvas = Canvas::sized(far.right(), far.bottom());
    plan::picture(&Stage::new(view, &[], &display, 0), zone, &mut canvas);
    let changed = zone
        .squares()
        .filter(|&it| contents(world, live, it) != contents(world, earlier.live(), it));
    let player = Some(live.standing.at.square()).filter(|&it| zone.contains(it));
    for (square, colour) in changed
        .map(|it| (it, Colour::GOLD))
        .chain(player.map(|it| (it, Colour::CREAM)))
    {
        canvas.encircle(plan::area(zone, (0, 0), TEXELS, square), colour);
    }
    canvas
}
