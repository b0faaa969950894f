//! The world from straight above, with north at the top: the map hint, and a section's picture for QA.

use sunstone_canvas::{Canvas, Colour, Rect};
use sunstone_cube::geometry::{Square, Zone};
use sunstone_cube::works::Footing;
use sunstone_cube::world::Material;

use super::Stage;
use super::paint::{self, PINK, SLATE, STEEL, TEXELS, WATER, WHITE, inset, lit};

/// Where a square is on a plan of a zone, at so many pixels to the square.
pub fn area(zone: Zone, (left, top): (i32, i32), scale: i32, square: Square) -> Rect {
    let along = |it: i16, start: i16| (i32::from(it) - i32::from(start)) * scale;
    Rect::new(
        left + along(square.x, zone.0.x),
        top + along(square.y, zone.0.y),
        scale,
        scale,
    )
}

/// Draws the top surface of each square, brighter the higher it is.
pub fn picture(stage: &Stage<'_>, zone: Zone, canvas: &mut Canvas) {
    let world = stage.world;
    for square in zone.squares() {
        let Some(top) = stage
            .live
            .standing
            .works
            .solids(stage.world, square)
            .max_by_key(|it| it.top)
        else {
            continue;
        };
        let (corner, spot) = (area(zone, (0, 0), TEXELS, square), square.at(top.top));
        let has_cube = world
            .column(square)
            .iter()
            .any(|it| stage.live.cube_at(square.at(it.top)).is_some());
        for (column, row) in (0..TEXELS * TEXELS).map(|it| (it % TEXELS, it / TEXELS)) {
            let ground = match top.footing {
                Footing::Fixed(Material::SeaBed) => WATER,
                Footing::Fixed(material) => lit(
                    paint::top(material, square, column, row),
                    (0.72 + f32::from(top.top) / 140.0).min(1.0),
                ),
                _ if inset(column, row) == 0 => SLATE,
                _ => STEEL,
            };
            let symbol = world
                .features
                .get(&spot)
                .and_then(|&it| super::marks::symbol(stage, spot, it, column, row));
            let colour = if has_cube && inset(column, row) > 4 {
                PINK
            } else {
                symbol.unwrap_or(ground)
            };
            canvas.put(
                corner.x + column,
                corner.y + row,
                if spot.is_wet() {
                    colour.mix(WATER, 0.5)
                } else {
                    colour
                },
            );
        }
    }
}

/// Draws a map of the illusion. It shows no heights, so it has to be held against the view.
pub fn hint(stage: &Stage<'_>, corner: (i32, i32), scale: i32, canvas: &mut Canvas) {
    let world = stage.world;
    for square in stage.world.illusion.squares() {
        let (cell, column) = (
            area(stage.world.illusion, corner, scale, square),
            stage.world.column(square),
        );
        let cell = Rect {
            width: scale - 1,
            height: scale - 1,
            ..cell
        };
        let key = world
            .keys
            .iter()
            .find(|it| it.at.square() == square || it.switch.square() == square);
        let (colour, opacity) = match key.filter(|it| !stage.live.standing.works.is_open(it.opens))
        {
            Some(key) => (paint::of_key(key.colour), 1.0),
            None if stage.world.lift_at(square).is_some() => (Colour::GOLD, 1.0),
            None if column.iter().any(|it| it.material == Material::Illusion) => (WHITE, 1.0),
            None => (Colour::NIGHT, 0.25),
        };
        canvas.wash(cell, colour, opacity);
        if key.is_some() {
            canvas.outline(cell, WHITE);
        }
    }
}
