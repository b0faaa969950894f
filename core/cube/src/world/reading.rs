//! Reads the map's text, whose own comments describe its format.

use std::collections::BTreeMap;

use serde::Deserialize;
use sunstone_engine::parse_toml;

use super::*;
use crate::geometry::{EDGE, WORLD_SQUARES};

/// A rolling cube is as tall as its diagonal.
const PASSAGE_HEIGHT: i16 = 7;
const WALKWAY_THICKNESS: i16 = 2;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Map {
    spawns: Vec<Spot>,
    cubes: [Spot; CUBES],
    pillars: [Spot; 6],
    lifts: [Lift; LIFTS],
    keys: Vec<Key<String>>,
    switches: Vec<Switch>,
    doorways: Vec<Approach>,
    illusion: Illusion,
    block: Block,
    platform: Platform,
    bridge: Bridge,
    triplets: Arena,
    layers: Vec<Layer>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Switch {
    at: Spot,
    opens: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Illusion {
    zone: Zone,
    reveal: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Layer {
    corner: Square,
    rows: String,
}

fn lay(column: &mut Vec<Span>, cell: &str) -> Option<()> {
    let [height, letter] = *cell.as_bytes() else {
        return None;
    };
    let top = char::from(height).to_digit(36)? as i16 * EDGE;
    let (material, top) = match letter {
        b'g' | b't' => (Material::Grass, top),
        b's' => (Material::Stone, top),
        b'a' => (Material::Sand, top),
        b'n' => (Material::Snow, top),
        b'b' => (Material::Building, top),
        b'i' => (Material::Ice, top),
        b'c' => (Material::Carved, top),
        b'y' => (Material::Yard, top),
        b'p' => (Material::Plinth, top + 1),
        b'w' => (Material::Walkway, top),
        b'v' => (Material::Illusion, top),
        _ => return None,
    };
    let under = column.last()?.top;
    let bottom = match material {
        Material::Walkway | Material::Illusion => top - WALKWAY_THICKNESS,
        _ if under == 0 => column.pop()?.top,
        _ => under + PASSAGE_HEIGHT,
    };
    (under <= bottom && bottom < top).then(|| {
        column.push(Span {
            bottom,
            top,
            material,
        })
    })?;
    if letter == b't' {
        column.push(Span {
            bottom: top,
            top: top + TREE_HEIGHT,
            material: Material::Tree,
        });
    }
    Some(())
}

fn columns(map: &Map) -> Result<Vec<Vec<Span>>, String> {
    let bed = Span {
        bottom: -EDGE,
        top: 0,
        material: Material::SeaBed,
    };
    let mut columns = vec![vec![bed]; (WORLD_SQUARES * WORLD_SQUARES) as usize];
    for layer in &map.layers {
        for (row, south) in layer.rows.lines().zip(0..) {
            for (cell, east) in row.split_whitespace().zip(0..).filter(|it| it.0 != ".") {
                let square = layer.corner.offset(east, south);
                let laid = square
                    .index()
                    .and_then(|index| lay(&mut columns[index], cell));
                laid.ok_or(format!("{cell:?} cannot be laid at {square:?}"))?;
            }
        }
    }
    for foot in map.pillars {
        let index = foot
            .square()
            .index()
            .ok_or("a pillar is outside the world")?;
        columns[index].push(Span {
            bottom: foot.z,
            top: foot.z + PILLAR_HEIGHT,
            material: Material::Pillar,
        });
    }
    Ok(columns)
}

pub fn read(text: &str) -> Result<World, String> {
    let map: Map = parse_toml(text, "").map_err(|error| error.to_string())?;
    let lift = |name: &str| {
        let found = (0..).zip(&map.lifts).find(|it| it.1.name == name);
        found
            .map(|it| it.0)
            .ok_or(format!("there is no lift called {name:?}"))
    };
    let number = |it: &Key<String>| {
        Ok(Key {
            colour: it.colour,
            at: it.at,
            switch: it.switch,
            zone: it.zone,
            opens: lift(&it.opens)?,
        })
    };
    let keys = map
        .keys
        .iter()
        .map(number)
        .collect::<Result<Vec<_>, String>>()?;

    let mut listed: Vec<_> = map.spawns.iter().map(|&at| (at, Feature::Spawn)).collect();
    listed.extend(
        (0..)
            .zip(map.cubes)
            .map(|(cube, at)| (at, Feature::Home(cube))),
    );
    listed.extend(keys.iter().flat_map(|&it| {
        [
            (it.at, Feature::Key(it)),
            (it.switch, Feature::KeySwitch(it)),
        ]
    }));
    listed.extend(Way::ALL.map(|way| (map.block.controls.step(way), Feature::Controller(way))));
    listed.extend(map.triplets.steps.iter().map(|&at| (at, Feature::Step)));
    for switch in &map.switches {
        listed.push((switch.at, Feature::Switch(lift(&switch.opens)?)));
    }
    let (columns, mut features) = (columns(&map)?, BTreeMap::new());
    for (at, feature) in listed {
        let column = at.square().index().map_or(&[][..], |index| &columns[index]);
        if !column.iter().any(|it| it.top == at.z) || features.insert(at, feature).is_some() {
            return Err(format!("{at:?} has no ground of its own for {feature:?}"));
        }
    }
    let mut lift_numbers = vec![None; columns.len()];
    for (number, lift) in (0..).zip(&map.lifts) {
        lift_numbers[lift.at.index().ok_or("a lift is outside the world")?] = Some(number);
    }
    Ok(World {
        version: 0,
        reveal: lift(&map.illusion.reveal)?,
        start: *map.spawns.first().ok_or("there is no spawn point")?,
        columns,
        lift_numbers,
        features,
        homes: map.cubes,
        pillars: map.pillars,
        lifts: map.lifts,
        keys,
        doorways: map.doorways,
        illusion: map.illusion.zone,
        block: map.block,
        platform: map.platform,
        bridge: map.bridge,
        arena: map.triplets,
        people: Vec::new(),
        arena_distances: Default::default(),
        reachable: Default::default(),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mistake_in_the_map_is_named() {
        let text = include_str!("../frozen/map_2.toml");
        for (right, wrong, named) in [
            ("2g", "2q", "\"2q\" cannot be laid"),
            (
                "opens = \"hub door\"",
                "opens = \"hub\"",
                "no lift called \"hub\"",
            ),
            (
                "[35, 33, 25]",
                "[35, 33, 30]",
                "no ground of its own for Spawn",
            ),
        ] {
            let problem = read(&text.replacen(right, wrong, 1)).err().unwrap();
            assert!(problem.contains(named), "{problem}");
        }
    }
}
