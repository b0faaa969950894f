//! The full map: every tile of this floor that has been explored.

use std::collections::BTreeMap;

use sunstone_core::View;
use sunstone_core::mine::Mine;
use sunstone_core::mine::floor::Tile;
use sunstone_core::mine::floor::terrain::Terrain;
use sunstone_core::mine::geometry::TilePos;

use super::art::{self, Biome, label};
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
        };
        canvas.fill(cell(at), colour);
    }
    let mut counts = BTreeMap::new();
    for (at, node) in terrain.nodes().filter(|&(at, _)| is_known(at)) {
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
    let ladder = live
        .place
        .depth()
        .map(|_| (terrain.floor.entry, "^", "Ladder up", LADDER));
    let shaft = (terrain.floor.exit, "v", "Shaft down", SHAFT);
    let miner = (
        live.body.position(view.now).tile(),
        "@",
        "You",
        Colour::GOLD,
    );
    for (at, symbol, name, colour) in ladder.into_iter().chain([shaft, miner]) {
        if is_known(at) {
            let spot = cell(at);
            pin(
                (spot.x + scale / 2, spot.y + scale / 2),
                symbol,
                colour,
                canvas,
            );
            pin((x + 5, y + 4), symbol, colour, canvas);
            canvas.text(x + 16, y, name, Font::Body, Colour::CREAM);
            y += 15;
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
