//! The full map: every tile of this floor that has been explored.

use std::collections::BTreeMap;

use sunstone_core::View;
use sunstone_core::mine::Mine;
use sunstone_core::mine::floor::terrain::Terrain;
use sunstone_core::mine::floor::{Beacon, Prop, Tile};
use sunstone_core::mine::geometry::TilePos;
use sunstone_core::mine::light::{survey, torch};

use super::art::{self, Biome, label};
use super::glowing;
use crate::{Canvas, Colour, Font, Rect};

const CHART: Rect = Rect::new(10, 10, 460, 340);
const LEGEND: Rect = Rect::new(476, 10, 154, 340);
const LADDER: Colour = Colour::GREEN;
const SHAFT: Colour = Colour::RED;

pub fn draw(view: View<'_, Mine>, canvas: &mut Canvas) {
    let live = view.state.live();
    let (terrain, biome) = (Terrain::here(view), Biome::of(live.place));
    let tiles = &terrain.floor.tiles;
    let is_known = |at| terrain.mask.is_none_or(|mask| mask.explored.contains(at));
    let scale = (CHART.width / tiles.width())
        .min(CHART.height / tiles.height())
        .clamp(1, 8);
    let left = CHART.x + (CHART.width - tiles.width() * scale) / 2;
    let top = CHART.y + (CHART.height - tiles.height() * scale) / 2;
    let cell = |at: TilePos| Rect::new(left + at.x * scale, top + at.y * scale, scale, scale);

    canvas.dim(Colour::NIGHT, 1.0);
    canvas.panel(CHART);
    for at in tiles.positions().filter(|&at| is_known(at)) {
        let colour = match terrain.tile(at) {
            Tile::Void => continue,
            Tile::Bedrock => Colour::hex(0x45_44_58),
            Tile::Wall => biome.rock,
            Tile::Floor => biome.ground.shade(0.85),
            Tile::Water => biome.water,
            Tile::Chasm => Colour::hex(0),
            Tile::Plank => Colour::hex(0xd1_a0_5e),
            Tile::Magma => Colour::hex(0xf8_78_20),
        };
        canvas.fill(cell(at), colour);
    }
    let mut counts = BTreeMap::new();
    for (at, node) in survey::logged_nodes(&terrain) {
        canvas.outline(cell(at).inset(-1), Colour::NIGHT);
        canvas.fill(cell(at), art::ore_look(node.ore).colour);
        *counts.entry(node.ore).or_insert(0) += 1;
    }

    canvas.panel(LEGEND);
    let (x, mut y) = (LEGEND.x + 10, LEGEND.y + 44);
    canvas.text(
        x,
        LEGEND.y + 6,
        &label(&live.place.to_string()),
        Font::Heading,
        Colour::GOLD,
    );
    canvas.text(
        x,
        LEGEND.y + 25,
        art::place_name(live.place),
        Font::Body,
        Colour::MUTED,
    );
    let middle = |at| (cell(at).x + scale / 2, cell(at).y + scale / 2);
    for (&at, &pointing) in terrain.mask.into_iter().flat_map(|mask| &mask.markers) {
        glowing::draw_arrow(middle(at), pointing, 3, canvas);
    }
    for (name, symbol, colour, tiles) in landmarks(view, &terrain) {
        if !tiles.is_empty() {
            tiles
                .into_iter()
                .for_each(|at| pin(middle(at), symbol, colour, canvas));
            pin((x + 5, y + 4), symbol, colour, canvas);
            canvas.text(x + 16, y, name, Font::Body, Colour::CREAM);
            y += 14;
        }
    }
    for (ore, count) in counts {
        art::draw_item(canvas, (x + 5, y + 10), ore.into());
        canvas.text(x + 16, y + 6, &label(ore.name()), Font::Body, Colour::CREAM);
        canvas.text_right(
            LEGEND.x + LEGEND.width - 10,
            y + 6,
            &count.to_string(),
            Font::Body,
            Colour::MUTED,
        );
        y += 13;
    }
    canvas.text(
        x,
        LEGEND.y + LEGEND.height - 16,
        "M closes the map",
        Font::Body,
        Colour::MUTED,
    );
}

/// Each kind of landmark, with where the known ones are.
fn landmarks(
    view: View<'_, Mine>,
    terrain: &Terrain<'_>,
) -> [(&'static str, &'static str, Colour, Vec<TilePos>); 11] {
    let (live, floor) = (view.state.live(), &terrain.floor);
    let known = |tiles: &mut dyn Iterator<Item = TilePos>| {
        tiles
            .filter(|&at| terrain.mask.is_none_or(|mask| mask.explored.contains(at)))
            .collect()
    };
    let props = |kinds: &[Prop]| {
        known(
            &mut terrain
                .props()
                .filter(|(at, prop)| kinds.contains(prop) && !terrain.is_used(*at))
                .map(|(at, _)| at),
        )
    };
    let mut beams = survey::beacons(terrain)
        .filter(|&(_, beacon)| beacon == Beacon::Sunbeam)
        .map(|(at, _)| at);
    [
        (
            "Ladder up",
            "^",
            LADDER,
            live.place
                .depth()
                .map(|_| floor.entry)
                .into_iter()
                .collect(),
        ),
        (
            "Shaft down",
            "v",
            SHAFT,
            known(&mut [floor.exit].into_iter()),
        ),
        ("Elevator", "E", Colour::CREAM, props(&[Prop::Elevator])),
        ("Workbench", "W", Colour::CREAM, props(&[Prop::Workbench])),
        ("Dumbwaiter", "D", Colour::CREAM, props(&[Prop::Dumbwaiter])),
        (
            "Not searched",
            "$",
            Colour::CREAM,
            props(&[Prop::Cart, Prop::RelicChest]),
        ),
        ("Sunbeam", "*", Colour::GOLD, known(&mut beams)),
        (
            "Torch",
            "!",
            Colour::hex(0xff_a0_48),
            torch::burning(terrain).map(|(at, _)| at).collect(),
        ),
        (
            "Unknown resource",
            "?",
            glowing::CRYSTAL,
            terrain
                .mask
                .into_iter()
                .flat_map(|m| &m.scanned)
                .copied()
                .collect(),
        ),
        (
            "Your crystal",
            "C",
            glowing::CRYSTAL,
            Vec::from_iter(live.crystal.at),
        ),
        (
            "You",
            "@",
            Colour::GOLD,
            vec![live.body.position(view.now).tile()],
        ),
    ]
}

fn pin((x, y): (i32, i32), symbol: &str, colour: Colour, canvas: &mut Canvas) {
    canvas.ellipse((x, y), (6, 6), colour, 1.0);
    canvas.ellipse((x, y), (5, 5), Colour::NIGHT, 1.0);
    canvas.text(
        x - 2,
        y - if symbol == "^" { 2 } else { 5 },
        symbol,
        Font::Body,
        colour,
    );
}
