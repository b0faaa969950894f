//! Marks on squares: painted symbols that show what they do, and notches, which are hints.

use sunstone_canvas::Colour;
use sunstone_cube::faces::Side;
use sunstone_cube::geometry::{Section, Spot, Way};
use sunstone_cube::notches::{points_to_a_cube, safe_rolls, warns};
use sunstone_cube::works::Works;
use sunstone_cube::world::{Feature, Material, World};

use super::Stage;
use super::paint::{self, INK, SLATE, TEXELS, WHITE, inset, lit};
use super::space::{Brick, Point, UP, lid};
use super::surface::Surface;

const SPAWN: Colour = Colour::hex(0x20_d0_c0);

/// The surfaces that can have a notch. The sides that are warned of are worked out as each comes into view, and kept until a
/// lift or a block moves.
pub struct Notches {
    works: Option<Works>,
    surfaces: Vec<(Spot, Material, Option<[bool; 4]>)>,
}

impl Notches {
    pub fn new(world: &World) -> Self {
        Self {
            works: None,
            surfaces: notchable(world)
                .into_iter()
                .map(|(spot, material)| (spot, material, None))
                .collect(),
        }
    }
}

fn notchable(world: &World) -> Vec<(Spot, Material)> {
    let squares = Section::ALL.into_iter().flat_map(|it| it.zone().squares());
    let tops = squares.flat_map(|square| {
        world
            .column(square)
            .iter()
            .map(move |it| (square.at(it.top), it.material))
    });
    let can_have_one = |(spot, material): &(Spot, Material)| {
        matches!(material, Material::Ice | Material::Carved) || world.reachable().contains(spot)
    };
    tops.filter(can_have_one).collect()
}

/// Returns a texel's distance from the edge on that side, and from the centre line that runs to that edge.
fn from_edge(way: Way, column: i32, row: i32) -> (i32, i32) {
    let last = TEXELS - 1;
    let (depth, along) = [
        (row, column),
        (last - column, row),
        (last - row, column),
        (column, row),
    ][way as usize];
    (depth, (2 * along - last).abs() / 2)
}

/// A controller's symbol.
pub fn arrow(way: Way, column: i32, row: i32) -> Option<Colour> {
    let (depth, aside) = from_edge(way, column, row);
    let is_arrow =
        ((3..8).contains(&depth) && aside <= depth - 3) || ((8..13).contains(&depth) && aside < 2);
    (inset(column, row) > 0).then_some(if is_arrow { Colour::GOLD } else { SLATE })
}

/// Returns the colour of a texel of a square's symbol, or `None` where the ground shows.
pub fn symbol(
    stage: &Stage<'_>,
    spot: Spot,
    feature: Feature,
    column: i32,
    row: i32,
) -> Option<Colour> {
    let (works, ring) = (&stage.live.standing.works, inset(column, row));
    match feature {
        Feature::Spawn => {
            let (east, south) = (2 * column + 1 - TEXELS, 2 * row + 1 - TEXELS);
            let is_current = stage.live.checkpoint.at == spot;
            let colour = if is_current {
                SPAWN.mix(WHITE, 0.3 * stage.pulse(80))
            } else {
                SLATE
            };
            matches!(east * east + south * south, ..24 | 100..200).then_some(colour)
        }
        Feature::Key(key) if !works.is_open(key.opens) && !works.holds(key.colour) => (ring > 0)
            .then(|| {
                paint::of_key(key.colour).mix(
                    WHITE,
                    match ring {
                        1 => 0.55,
                        // A bright stud tells a key from a hole.
                        6.. => 0.85,
                        _ => 0.15 * stage.pulse(70),
                    },
                )
            }),
        Feature::KeySwitch(key) if !works.is_open(key.opens) => {
            let colour = paint::of_key(key.colour);
            match (ring, works.holds(key.colour)) {
                (1..=3, true) => Some(colour),
                (4.., true) => Some(colour.mix(WHITE, 0.6 + 0.4 * stage.pulse(40))),
                (2..=3, false) => Some(colour.mix(SLATE, 0.35)),
                _ => None,
            }
        }
        Feature::Switch(lift) if !works.is_open(lift) => {
            (ring > 0).then_some(if (3..5).contains(&ring) || ring > 5 {
                WHITE
            } else {
                SLATE
            })
        }
        Feature::Controller(way) if !works.is_block_seated(stage.world) => arrow(way, column, row),
        Feature::Step => Some(lit(WHITE, if ring == 2 { 0.85 } else { 1.0 })),
        _ => None,
    }
}

pub fn draw(stage: &Stage<'_>, kept: &mut Notches, surface: &mut Surface<'_>) {
    let is_seen = |spot: Spot| stage.camera.sees(Point::on(spot), 0.0, 1.0);
    for (&spot, &feature) in stage.world.features.iter().filter(|it| is_seen(*it.0)) {
        surface.decal(&lid(spot), |column, row| {
            symbol(stage, spot, feature, column, row)
        });
    }
    let works = &stage.live.standing.works;
    if kept.works.replace(*works) != Some(*works) {
        kept.surfaces.iter_mut().for_each(|it| it.2 = None);
    }
    for (spot, material, warned) in kept.surfaces.iter_mut().filter(|it| is_seen(it.0)) {
        let warned =
            warned.get_or_insert_with(|| Way::ALL.map(|way| warns(stage.world, works, *spot, way)));
        notches(stage, (*spot, *material), *warned, surface);
    }
    for &doorway in stage.world.doorways.iter().filter(|it| is_seen(it.from)) {
        let wall = Brick::on(doorway.from.step(doorway.way).step(Way::South)).moved(UP * 0.5);
        let count = safe_rolls(stage.world, doorway) as i32;
        surface.decal(
            &wall.face(Side::of(doorway.way.opposite())),
            |column, row| {
                let is_notch = column % 5 > 1 && row % 5 > 1 && row / 5 * 3 + column / 5 < count;
                is_notch.then_some(INK)
            },
        );
    }
}

fn notches(
    stage: &Stage<'_>,
    (spot, material): (Spot, Material),
    warned: [bool; 4],
    surface: &mut Surface<'_>,
) {
    let has_middle = matches!(material, Material::Ice | Material::Carved)
        && points_to_a_cube(stage.world, stage.live, spot);
    if !has_middle && !warned.contains(&true) {
        return;
    }
    let cut = lit(
        paint::plain(material, spot.square()).1,
        if material == Material::Ice { 0.5 } else { 0.36 },
    );
    surface.decal(&lid(spot), |column, row| {
        (is_notch(material, warned, column, row) || (has_middle && inset(column, row) > 5))
            .then_some(cut)
    });
}

/// Whether a texel is cut by a notch on one of the `warned` sides.
pub fn is_notch(material: Material, warned: [bool; 4], column: i32, row: i32) -> bool {
    Way::ALL
        .into_iter()
        .filter(|&way| warned[way as usize])
        .any(|way| {
            let (depth, aside) = from_edge(way, column, row);
            match material {
                Material::Carved => depth < 6 && aside == 0,
                Material::Walkway | Material::Illusion => depth < 4 && aside < 3,
                _ => depth + aside * 3 / 2 < 5,
            }
        })
}
