//! What the camera really shows, pixel by pixel: that no deadly edge poses as a way on, and that what should be seen is.

use std::collections::BTreeSet;

use sunstone_cube::checkpoint::Death;
use sunstone_cube::geometry::Spot;
use sunstone_cube::geometry::Way;
use sunstone_cube::items::Whereabouts;
use sunstone_cube::setup::Setup;
use sunstone_cube::works::Stop;
use sunstone_cube::world::Feature;
use sunstone_cube::world::Material;
use sunstone_engine::{Seed, State};

use super::space::{Brick, EAST, SEA, SOUTH, height};
use super::*;

fn state(at: Option<Spot>, is_solved: bool) -> Option<State<Cube>> {
    let names = World::newest().lifts.iter().map(|it| it.name.clone());
    let setup = Setup {
        at,
        open: names.filter(|_| is_solved).collect(),
        block_seated: is_solved,
        ..Setup::default()
    };
    setup.arrange(Seed(1), Default::default()).ok()
}

/// Draws the land round a spot, and lets `look` draw more on it and examine it.
fn looking<T>(
    state: &State<Cube>,
    at: Spot,
    land: &mut Land,
    look: impl FnOnce(&Stage<'_>, &mut surface::Surface<'_>) -> T,
) -> T {
    let (display, mut buffers) = (Display::default(), Buffers::default());
    let mut stage = Stage::new(View::new(state, &(), Tick(0)), &[], &display, 0);
    stage.camera = Camera::new(
        Point::on(at),
        (Canvas::WIDTH / 2, Canvas::HEIGHT / 2),
        1.0,
        0.0,
    );
    let mut surface = land.draw(stage.camera, stage.now, &mut buffers);
    machines::draw(&stage, &mut surface);
    look(&stage, &mut surface)
}

/// The middle of a square, and four points half-way from there to its edges.
fn samples(spot: Spot) -> [Point; 5] {
    [Point::default(), EAST, SOUTH, -EAST, -SOUTH].map(|it| Point::on(spot) + it * 0.28)
}

/// At how many of its five samples a spot's own top is what is drawn.
fn seen(surface: &surface::Surface<'_>, spot: Spot) -> usize {
    samples(spot)
        .into_iter()
        .filter(|&it| (surface.drawn_at(it).0 - height(spot.z)).abs() < 0.02)
        .count()
}

#[test]
fn every_deadly_edge_that_is_drawn_as_a_way_on_has_a_notch_and_none_is_out_of_sight_unwarned() {
    let world = World::newest();
    let (mut land, mut notches) = (Land::new(world, false), Notches::new(world));
    let (mut posing, mut unwarned) = (BTreeSet::new(), BTreeSet::new());
    for (&at, is_solved) in world
        .reachable()
        .iter()
        .flat_map(|it| [(it, false), (it, true)])
    {
        let Some(state) = state(Some(at), is_solved) else {
            continue;
        };
        let deadly = Way::ALL
            .into_iter()
            .filter(|&way| state.live().standing.would_die(world, way));
        let deadly = Vec::from_iter(deadly);
        // Only the lifts differ once all is solved.
        if deadly.is_empty()
            || (is_solved
                && world
                    .lifts
                    .iter()
                    .all(|it| it.at.distance(at.square()) > 14))
        {
            continue;
        }
        looking(&state, at, &mut land, |stage, surface| {
            let notch = |way: Way| Point::on(at) + Point::toward(way) * 0.4;
            let bare = Way::ALL.map(|way| surface.drawn_at(notch(way)));
            let is_hidden = seen(surface, at) == 0;
            marks::draw(stage, &mut notches, surface);
            for way in deadly {
                let next = samples(at.step(way)).map(|it| surface.drawn_at(it).0);
                let poses =
                    next[0] > SEA - 0.7 && next.iter().all(|it| (it - next[0]).abs() < 0.005);
                let is_in_sight = (bare[way as usize].0 - height(at.z)).abs() < 0.02;
                let is_on_the_compass =
                    compass::warnings(world, state.live()).is_some_and(|it| it[way as usize]);
                assert!(
                    is_on_the_compass
                        || (is_in_sight && world.material(at) == Some(Material::Illusion)),
                    "{at:?}"
                );
                let is_notched = match is_in_sight && world.material(at).is_some() {
                    true => surface.drawn_at(notch(way)).1 != bare[way as usize].1,
                    false => is_on_the_compass,
                };
                posing.extend(poses.then_some((at, way)));
                unwarned.extend(
                    ((poses && !is_notched) || (is_hidden && !is_on_the_compass))
                        .then_some((at.x, at.y, at.z, way, is_hidden)),
                );
            }
        });
    }
    assert_eq!(unwarned, BTreeSet::new());
    println!("{} deadly edges are drawn as a way on", posing.len());
    for (x, y, z, way) in [
        (10, 46, 10, Way::South),
        (63, 41, 15, Way::South),
        (56, 51, 20, Way::South),
        (30, 22, 10, Way::North),
    ] {
        let state = state(Some(Spot { x, y, z }), false).unwrap();
        let standing = state.live().standing;
        assert!(
            sunstone_cube::notches::warns(world, &standing.works, standing.at, way),
            "{x},{y}"
        );
    }
    assert!(posing.len() > 50);
}

#[test]
fn every_lift_is_seen_where_it_is_boarded_and_every_mark_on_the_ground() {
    let world = World::newest();
    let (mut land, state) = (Land::new(world, false), state(None, true).unwrap());
    let lifts = world.lifts.iter().map(|it| it.at.at(it.height(Stop::Near)));
    let marks = world
        .features
        .iter()
        .filter(|it| !matches!(it.1, Feature::Home(_)))
        .map(|it| *it.0);
    let unseen: Vec<_> = lifts
        .chain(marks)
        .filter(|&at| looking(&state, at, &mut land, |_, surface| seen(surface, at)) < 2)
        .collect();
    assert_eq!(unseen, []);
}

#[test]
fn only_cubes_that_the_document_hides_are_out_of_sight() {
    let world = World::newest();
    let (mut land, state) = (Land::new(world, false), state(None, true).unwrap());
    let pink = |cube: &Whereabouts| {
        let Whereabouts::Lying(at) = *cube else {
            unreachable!()
        };
        let count = looking(&state, at, &mut land, |stage, surface| {
            let around = (0..576).map(|it| stage.camera.point((228 + it % 24, 118 + it / 24), 0.0));
            let before: Vec<_> = around.clone().map(|it| surface.drawn_at(it).0).collect();
            surface.brick(
                &Brick::standing(Point::on(at) + UP * 0.14, 0.36, 0.36),
                |_, _, _| paint::PINK,
            );
            around
                .zip(before)
                .filter(|(it, before)| surface.drawn_at(*it).0 != *before)
                .count()
        });
        (at, count)
    };
    let counts: Vec<_> = state.live().cubes.iter().map(pink).collect();
    let hidden = counts
        .iter()
        .filter(|it| it.1 < 30)
        .map(|it| sunstone_cube::geometry::Section::of(it.0.square()).to_string());
    assert_eq!(
        Vec::from_iter(hidden),
        ["S6", "S6", "S9", "S9"],
        "{counts:?}"
    );
}

#[test]
fn each_kind_of_death_looks_different() {
    let on = |z| Brick::on(Spot { x: 0, y: 0, z });
    let deaths = [
        (10, Death::Fell),
        (0, Death::Fell),
        (0, Death::Drowned),
        (10, Death::Caught),
        (10, Death::GaveUp),
    ];
    let shapes = deaths.map(|(z, death)| {
        let pieces = deaths::dying(on(z), death, 0.5).into_iter();
        format!(
            "{:.1?}",
            Vec::from_iter(pieces.map(|it| it.0.middle - on(z).middle))
        )
    });
    assert_eq!(BTreeSet::from(shapes).len(), deaths.len());
}
