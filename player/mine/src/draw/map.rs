//! The full map: every tile of this floor that has been explored.

use std::collections::BTreeMap;

use sunstone_canvas::{Canvas, Colour, Font, Rect};
use sunstone_engine::View;
use sunstone_mine::content::building::Building;
use sunstone_mine::content::floor::Tile;
use sunstone_mine::content::prop::{Prop, Purpose};
use sunstone_mine::content::scenery::Beacon;
use sunstone_mine::systems::floor::terrain::Terrain;
use sunstone_mine::systems::light::{survey, torch};
use sunstone_mine::systems::{Mine, town, wilds};
use sunstone_mine::values::geometry::TilePos;
use sunstone_mine::values::place::Place;

use super::art::{self, Biome, label};
use super::glowing;
use super::wilds::marks;

const AREA: Rect = Rect::new(4, 4, 472, 262);
const CHART: Rect = Rect::new(10, 10, 318, 250);
const LEGEND: Rect = Rect::new(336, 10, 132, 232);
const LADDER: Colour = Colour::GREEN;
const SHAFT: Colour = Colour::RED;

/// A kind of landmark: its name, symbol and colour, and where the known ones are.
pub(super) type Landmark = (&'static str, &'static str, Colour, Vec<TilePos>);

/// Draws it as large as the explored part allows, and names whatever the pointer is on.
pub fn draw(view: View<'_, Mine>, pointer: Option<(i32, i32)>, canvas: &mut Canvas) {
    let (terrain, place) = (Terrain::here(view), view.state.live().place);
    let is_known = |at: &TilePos| terrain.mask.is_none_or(|mask| mask.explored.contains(*at));
    let known: Vec<_> = terrain.floor.tiles.positions().filter(is_known).collect();
    let span = |axis: fn(&TilePos) -> i32| {
        let scanned = || terrain.mask.into_iter().flat_map(|mask| &mask.scanned);
        let all = || known.iter().chain(scanned()).map(axis);
        (all().min().unwrap_or(0), all().max().unwrap_or(0) + 1)
    };
    let ((west, east), (north, south)) = (span(|at| at.x), span(|at| at.y));
    let scale = ((CHART.width - 12) / (east - west))
        .min((CHART.height - 12) / (south - north))
        .clamp(1, 8);
    let left = CHART.middle().0 - (west + east) * scale / 2;
    let top = CHART.middle().1 - (north + south) * scale / 2;
    let cell = |at: TilePos| Rect::new(left + at.x * scale, top + at.y * scale, scale, scale);

    canvas.frame(AREA);
    canvas.well(CHART);
    for &at in &known {
        canvas.fill(cell(at), tile_colour(&terrain, at, place));
    }
    marks::draw_influence(view, cell, canvas);
    let (mut counts, mut named) = (BTreeMap::new(), None);
    let mut name_if_pointed = |at: TilePos, name: &str| {
        if pointer.is_some_and(|it| cell(at).inset(-3).contains(it)) {
            named = Some((cell(at).middle(), label(name)));
        }
    };
    for (at, node) in survey::logged_nodes(&terrain) {
        let item = terrain.floor.yield_of(at, node);
        if scale >= 6 || item != node.ore.into() {
            art::draw_item(canvas, cell(at).middle(), item);
        } else {
            canvas.outline(cell(at).inset(-1), Colour::NIGHT);
            canvas.fill(cell(at), art::ore_colour(node.ore));
        }
        name_if_pointed(at, &item.to_string());
        *counts.entry(item).or_insert(0) += 1;
    }
    for (&at, &pointing) in terrain.mask.into_iter().flat_map(|mask| &mask.markers) {
        glowing::draw_arrow(cell(at).middle(), pointing, 3, canvas);
    }

    let title = art::place_title(place);
    canvas.text(LEGEND.x, LEGEND.y + 3, &title, Font::Heading, Colour::GOLD);
    canvas.text(
        LEGEND.x,
        LEGEND.y + 17,
        art::place_name(place),
        Font::Body,
        Colour::MUTED,
    );
    let mut marks = match place.is_outside() {
        true => marks::landmarks(view, &terrain),
        false => landmarks(view, &terrain),
    };
    marks.push((
        "You",
        "",
        Colour::CREAM,
        vec![view.state.live().body.position(view.now).tile()],
    ));
    marks.retain(|it| !it.3.is_empty());
    let pitch = ((LEGEND.height - 36) / (marks.len() + counts.len()).max(1) as i32).clamp(8, 14);
    let mut lines = (LEGEND.y + 34..).step_by(pitch as usize);
    let mut entry = |name: &str, count: usize, canvas: &mut Canvas| {
        let y = lines.next().unwrap_or_default();
        canvas.text(LEGEND.x + 16, y, name, Font::Body, Colour::CREAM);
        canvas.text_right(
            LEGEND.right() - 2,
            y,
            &count.to_string(),
            Font::Body,
            Colour::MUTED,
        );
        (LEGEND.x + 6, y + 5)
    };
    for (name, symbol, colour, tiles) in marks {
        for &at in &tiles {
            pin(cell(at).middle(), symbol, colour, canvas);
            name_if_pointed(at, name);
        }
        pin(entry(name, tiles.len(), canvas), symbol, colour, canvas);
    }
    for (item, count) in counts {
        let spot = entry(&art::item_name(item), count, canvas);
        art::draw_item(canvas, spot, item);
    }
    if let Some(((x, y), name)) = named {
        canvas.tag(x, (y - 24).max(0), None, &name, Colour::CREAM);
    }
}

fn tile_colour(terrain: &Terrain<'_>, at: TilePos, place: Place) -> Colour {
    let biome = Biome::of(place);
    let is_rim = at.ring().iter().any(|&near| !terrain.is_opaque(near));
    match terrain.tile(at) {
        Tile::Void | Tile::Chasm => Colour::NIGHT,
        Tile::Bedrock if place.is_open_air() => biome.face,
        Tile::Floor if place.is_open_air() && terrain.floor.dressing.contains_key(&at) => {
            Colour::hex(0xc4_b4_9c)
        }
        Tile::Bedrock => Colour::hex(0x45_44_58),
        Tile::Wall if is_rim => biome.rock.shade(1.15),
        Tile::Wall => biome.rock.shade(0.7),
        Tile::Floor if terrain.floor.props.contains_key(&at) => biome.ground.shade(0.55),
        Tile::Floor if terrain.is_opaque(at.offset(0, -1)) => biome.ground.shade(0.75),
        Tile::Floor => biome.ground.shade(0.92),
        Tile::Water => biome.water,
        Tile::Plank => Colour::hex(0xd1_a0_5e),
        Tile::Magma => Colour::hex(0xf8_78_20),
    }
}

fn landmarks(view: View<'_, Mine>, terrain: &Terrain<'_>) -> Vec<Landmark> {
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
    let built = |it: Building| match view.state.flags().journal.is_built(it) {
        true => props(&[it.row().keeper]),
        false => Vec::new(),
    };
    let mut beams = survey::beacons(terrain)
        .filter(|&(_, beacon)| beacon == Beacon::Sunbeam)
        .map(|(at, _)| at);
    let in_town = |at| {
        Vec::from_iter((live.place == Place::Base && wilds::is_open(view.state)).then_some(at))
    };
    vec![
        (
            "Ladder up",
            "↑",
            LADDER,
            live.place
                .depth()
                .map(|_| floor.entry)
                .into_iter()
                .collect(),
        ),
        (
            "Shaft down",
            "↓",
            SHAFT,
            known(&mut [floor.exit].into_iter()),
        ),
        ("Shop", "S", Colour::CREAM, props(&[Prop::Shop])),
        ("Workshop", "W", Colour::CREAM, props(&[Prop::Workshop])),
        (
            "Guild",
            "G",
            Colour::CREAM,
            props(&[Prop::Alchemist, Prop::Aarinaq, Prop::Adventurer]),
        ),
        ("Tinker", "T", Colour::CREAM, props(&[Prop::Tinker])),
        ("Museum", "M", Colour::CREAM, built(Building::Museum)),
        ("Inn", "I", Colour::CREAM, built(Building::Inn)),
        ("Jeweller", "J", Colour::CREAM, built(Building::Jeweller)),
        ("Smeltery", "F", Colour::CREAM, built(Building::Smeltery)),
        ("Sun tower", "U", Colour::CREAM, built(Building::SunTower)),
        ("Depot", "D", Colour::CREAM, built(Building::Depot)),
        (
            "Observatory",
            "O",
            Colour::CREAM,
            built(Building::Observatory),
        ),
        ("Belfry", "B", Colour::CREAM, built(Building::Belfry)),
        (
            "Landmark",
            "+",
            Colour::GOLD,
            known(&mut floor.landmark.map(|it| it.0).into_iter()),
        ),
        ("Elevator", "E", Colour::CREAM, props(&[Prop::Elevator])),
        ("Workbench", "W", Colour::CREAM, props(&[Prop::Workbench])),
        ("Dumbwaiter", "D", Colour::CREAM, props(&[Prop::Dumbwaiter])),
        (
            "Cart or chest",
            "$",
            Colour::CREAM,
            props(&Prop::all_for(Purpose::Search)),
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
        ("The Wilds", "↓", Colour::GREEN, in_town(town::GATE)),
        ("Star well", "*", Colour::GOLD, in_town(town::WELL)),
    ]
}

fn pin((x, y): (i32, i32), symbol: &str, colour: Colour, canvas: &mut Canvas) {
    // The miner has no symbol, and is shown by their helmet.
    if symbol.is_empty() {
        canvas.ellipse((x, y), (5, 5), Colour::NIGHT, 1.0);
        canvas.ellipse((x, y), (4, 4), Colour::GOLD, 1.0);
        canvas.fill(Rect::new(x - 6, y + 1, 13, 2), Colour::AMBER);
        canvas.fill(Rect::new(x - 3, y + 3, 7, 2), colour);
        return canvas.fill(Rect::new(x - 1, y - 2, 3, 2), colour);
    }
    canvas.ellipse((x, y), (6, 6), colour, 1.0);
    canvas.ellipse((x, y), (5, 5), Colour::NIGHT, 1.0);
    canvas.ink(
        x - Font::Body.width(symbol) / 2,
        y - 5,
        symbol,
        Font::Body,
        colour,
    );
}
