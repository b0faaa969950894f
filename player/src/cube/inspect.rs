//! The Mini-World as the QA tools see it. A tile is a square, numbered across the whole world.

use serde_json::{Map, Value, json};
use sunstone_core::cube::geometry::{Section, Square, Way};
use sunstone_core::cube::items::Whereabouts;
use sunstone_core::cube::works::{Footing, Works};
use sunstone_core::cube::world::world;
use sunstone_core::cube::{Cube, Event, Input, Live, Timer, checkpoint, items, works};
use sunstone_core::{State, View};

use super::camera::Camera;
use super::paint::{TEXELS, inset};
use super::space::{Point, Quad, UP, height, lid};
use super::surface::texel;
use super::{Scenery, Stage, hud, plan};
use crate::qa::readable::words;
use crate::qa::{Inspect, Lens, Shot, Tile};
use crate::{Canvas, Colour, Display, Font};

fn square((x, y): Tile) -> Option<Square> {
    Some(Square {
        x: x.try_into().ok()?,
        y: y.try_into().ok()?,
    })
    .filter(|it| it.index().is_some())
}

/// What is on a square that play can change.
fn contents(live: &Live, square: Square) -> Map<String, Value> {
    let (world, works) = (world(), &live.standing.works);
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
    let part = works.solids(square).find_map(|it| match it.footing {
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

/// Each thing that is not as it was at the start.
fn changes(live: &Live, square: Square) -> Map<String, Value> {
    let (first, mut now) = (contents(&Live::default(), square), contents(live, square));
    for (name, was) in first {
        match now.get(&name) {
            Some(is) if *is == was => _ = now.remove(&name),
            Some(_) => {}
            None => _ = now.insert(name, "gone".into()),
        }
    }
    now
}

fn top(works: &Works, square: Square) -> Quad {
    lid(square.at(works.solids(square).map(|it| it.top).max().unwrap_or(0)))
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

impl Inspect for Cube {
    fn draw_through(shot: &Shot<'_, Self>, lens: Lens, scenery: &mut Scenery, canvas: &mut Canvas) {
        let stage = Stage {
            is_fog_off: lens.is_fog_off,
            ..Stage::new(shot.view, shot.recent, shot.display, 0)
        };
        let works = &stage.live.standing.works;
        stage.draw_world(scenery, canvas);
        let squares = Section::ALL.into_iter().flat_map(|it| it.zone().squares());
        for square in squares
            .filter(|&it| lens.shows_deltas && stage.camera.sees(top(works, it).corner, 0.0, 1.0))
        {
            let names: Vec<_> = changes(stage.live, square)
                .keys()
                .map(|it| it.to_uppercase())
                .collect();
            if !names.is_empty() {
                let (x, y) = stage.camera.pixel(top(works, square).at(0.5, 0.5));
                outline(stage.camera, &top(works, square), Colour::GOLD, canvas);
                canvas.caption(x, y - 3, &names.join(" "), Font::Tiny, Colour::GOLD);
            }
        }
        if let Some(square) = lens.chosen.and_then(square) {
            outline(stage.camera, &top(works, square), Colour::NIGHT, canvas);
        }
        hud::draw(&stage, canvas);
    }

    fn tile_at(shot: &Shot<'_, Self>, pixel: (i32, i32)) -> Option<Tile> {
        let (camera, works) = (
            Camera::following(shot.view, shot.recent, 0),
            shot.view.state.live().standing.works,
        );
        let tile = |point: Point| (point.x.floor() as i32, point.y.floor() as i32);
        let is_solid = |point: &Point| {
            let mut solids = square(tile(*point))
                .into_iter()
                .flat_map(|it| works.solids(it));
            solids.any(|it| (height(it.bottom)..=height(it.top)).contains(&point.z))
        };
        let ray = (0..=12 * 40)
            .rev()
            .map(|step| camera.point(pixel, step as f32 / 40.0) - UP * 0.001);
        ray.into_iter().find(is_solid).map(tile)
    }

    fn tile_changes(state: &State<Self>, _: &Section, tile: Tile) -> Value {
        square(tile)
            .map(|it| changes(state.live(), it))
            .unwrap_or_default()
            .into()
    }

    fn tile_words(_: View<'_, Self>, _: &Section, tile: Tile) -> Option<String> {
        let (world, square) = (world(), square(tile)?);
        let spans = world.column(square).iter().rev();
        let spans = spans
            .filter(|it| it.top > 0)
            .map(|it| format!("{} at {}", words(&it.material).to_lowercase(), it.top));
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

    fn picture(view: View<'_, Self>, section: &Section, earlier: &State<Self>) -> Canvas {
        let (zone, display, live) = (section.zone(), Display::default(), view.state.live());
        let far = plan::area(zone, (0, 0), TEXELS, zone.1);
        let mut canvas = Canvas::sized(far.right(), far.bottom());
        plan::picture(&Stage::new(view, &[], &display, 0), zone, &mut canvas);
        let changed = zone
            .squares()
            .filter(|&it| contents(live, it) != contents(earlier.live(), it));
        let player = Some(live.standing.at.square()).filter(|&it| zone.contains(it));
        for (square, colour) in changed
            .map(|it| (it, Colour::GOLD))
            .chain(player.map(|it| (it, Colour::CREAM)))
        {
            canvas.encircle(plan::area(zone, (0, 0), TEXELS, square), colour);
        }
        canvas
    }

    fn held(state: &State<Self>) -> Vec<&'static str> {
        let name = |way: Way| ["north", "east", "south", "west"][way as usize];
        state.live().held.map(name).into_iter().collect()
    }

    fn sets(input: &Input, timer: &Timer) -> bool {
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
