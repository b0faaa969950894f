//! QA views of the mine: the overlay of deltas, and descriptions of tiles.

use serde_json::{Map, Value, json};
use sunstone_canvas::{Canvas, Colour, Font, Overlays, Rect, Tile};
use sunstone_engine::{State, View};
use sunstone_mine::Mine;
use sunstone_mine::systems::floor::mask::Mask;
use sunstone_mine::systems::floor::terrain::Terrain;
use sunstone_mine::values::geometry::TilePos;
use sunstone_mine::values::place::Place;
use sunstone_plugin::describe::to_text;

use super::{Camera, Stage, TILE};

/// Each change that a tile can have, with the letter and the colour that the overlay gives it.
const CHANGES: [(&str, &str, Colour); 10] = [
    ("mined", "M", Colour::GOLD),
    ("dug", "D", Colour::AMBER),
    ("hp_left", "H", Colour::RED),
    ("loot", "I", Colour::GREEN),
    ("plank", "P", Colour::hex(0xd8_b0_80)),
    ("torch", "T", Colour::hex(0xff_f0_a0)),
    ("marker", "G", Colour::hex(0x70_d8_ff)),
    ("used", "U", Colour::hex(0xe0_90_ff)),
    ("scanned", "S", Colour::hex(0xa0_a8_ff)),
    ("picked_over", "O", Colour::MUTED),
];

/// Returns a tile's changes, in the order of [`CHANGES`].
fn changes(mask: &Mask, at: TilePos) -> [Option<Value>; 10] {
    let flag = |is_set: bool| is_set.then_some(Value::Bool(true));
    [
        flag(mask.mined.contains_key(&at)),
        flag(mask.dug.contains(&at)),
        mask.hp_left.get(&at).map(|it| json!(it)),
        mask.loot.get(&at).map(|it| json!(it)),
        flag(mask.planks.contains(&at)),
        mask.torches.get(&at).map(|it| json!(it.flame)),
        mask.markers.get(&at).map(|it| json!(it)),
        flag(mask.used.contains(&at)),
        flag(mask.scanned.contains(&at)),
        flag(mask.picked_over.contains(&at)),
    ]
}

fn square(camera: Camera, at: TilePos) -> Rect {
    let (x, y) = camera.corner(at);
    Rect::new(x, y, TILE, TILE)
}

/// Draws a letter on each changed tile, an outline of the explored area, and a legend of the letters in view.
fn draw_deltas(camera: Camera, mask: &Mask, canvas: &mut Canvas) {
    let (edge, mut is_in_view) = (Colour::hex(0x70_d8_ff), [false; CHANGES.len()]);
    for at in camera.tiles(0) {
        let area = square(camera, at);
        let is_explored = |east, south| mask.explored.contains(at.offset(east, south));
        if is_explored(0, 0) != is_explored(0, -1) {
            canvas.wash(Rect { height: 1, ..area }, edge, 0.6);
        }
        if is_explored(0, 0) != is_explored(-1, 0) {
            canvas.wash(Rect { width: 1, ..area }, edge, 0.6);
        }
        let found = changes(mask, at).into_iter().enumerate();
        for ((index, _), count) in found.filter(|it| it.1.is_some()).zip(0..) {
            let (_, letter, colour) = CHANGES[index];
            is_in_view[index] = true;
            canvas.wash(area, colour, 0.25);
            canvas.outline(area, colour);
            let (x, y) = (area.x + 2 + count % 3 * 4, area.y + 2 + count / 3 * 6);
            canvas.text_outlined(x, y, letter, Font::Tiny, colour);
        }
    }
    let key = CHANGES.iter().zip(is_in_view).filter(|it| it.1);
    let key = key.map(|((name, letter, colour), _)| (format!("{letter} {name}"), *colour));
    for ((line, colour), row) in key.chain([("- explored".to_owned(), edge)]).zip(0..) {
        let line = line.replace('_', " ").to_uppercase();
        canvas.text_outlined(6, 60 + row * 8, &line, Font::Tiny, colour);
    }
}

pub fn draw_overlays(stage: &Stage<'_>, overlays: Overlays, canvas: &mut Canvas) {
    if let Some(mask) = stage.terrain.mask.filter(|_| overlays.shows_deltas) {
        draw_deltas(stage.camera, mask, canvas);
    }
    if let Some((x, y)) = overlays.chosen {
        let area = square(stage.camera, TilePos::new(x, y));
        canvas.outline(area.inset(-2), Colour::NIGHT);
        canvas.outline(area.inset(-1), Colour::CREAM);
    }
}

pub fn tile_changes(state: &State<Mine>, place: &Place, (x, y): Tile) -> Value {
    let (at, mut fields) = (TilePos::new(x, y), Map::new());
    if let Some(mask) = state.masks().get(place) {
        fields.extend(
            mask.explored
                .contains(at)
                .then(|| ("explored".to_owned(), true.into())),
        );
        let named = CHANGES.iter().zip(changes(mask, at));
        fields.extend(named.filter_map(|(change, value)| Some((change.0.to_owned(), value?))));
    }
    if (state.live().place, state.live().crystal.at) == (*place, Some(at)) {
        fields.insert("crystal".to_owned(), true.into());
    }
    fields.into()
}

pub fn describe_tile(view: View<'_, Mine>, place: &Place, (x, y): Tile) -> Option<String> {
    let (floor, at) = (Terrain::at(view, *place).floor, TilePos::new(x, y));
    let is_on = (0..floor.tiles.width()).contains(&x) && (0..floor.tiles.height()).contains(&y);
    let things = [
        floor
            .nodes
            .get(&at)
            .map(|node| format!("{} node", floor.yield_of(at, *node))),
        floor.veins.get(&at).map(|(ore, _)| format!("{ore} vein")),
        floor.pockets.contains(&at).then(|| "pocket".to_owned()),
        floor.props.get(&at).map(to_text),
        floor.features.get(&at).map(to_text),
        (at == floor.entry).then(|| "entry".to_owned()),
        (at == floor.exit).then(|| "exit".to_owned()),
    ];
    let ground = to_text(&floor.tile(at)).to_lowercase();
    is_on.then(|| {
        things
            .into_iter()
            .flatten()
            .fold(ground, |all, thing| format!("{all}, {thing}"))
    })
}

pub fn draw_place(view: View<'_, Mine>, place: &Place, earlier: &State<Mine>) -> Canvas {
    let mut canvas = super::picture(view, Terrain::at(view, *place), *place);
    let camera = Camera::over(&canvas);
    let look = |state: &State<Mine>, at| {
        let mask = state.masks().get(place);
        mask.map(|mask| changes(mask, at)).unwrap_or_default()
    };
    let mut ring = |at, colour| canvas.encircle(square(camera, at), colour);
    let changed = camera
        .tiles(0)
        .filter(|&at| look(view.state, at) != look(earlier, at));
    changed.for_each(|at| ring(at, Colour::GOLD));
    if view.state.live().place == *place {
        ring(
            view.state.live().body.position(view.now).tile(),
            Colour::CREAM,
        );
    }
    canvas
}
