//! The drawn rooms of `maps/dungeons/`, and turning one to face a way.

use serde::Deserialize;
use serde::de::IntoDeserializer;
use serde::de::value::Error;

use crate::content::floor::Role;
use crate::frozen::generator_1::drawing::Drawing;
use crate::frozen::generator_1::dungeon::layout::BELTS;
use crate::values::geometry::{Direction, TilePos};

pub const SHARED: &str = include_str!("../maps/dungeons/shared.txt");

#[derive(Clone, Copy)]
pub struct Template {
    pub name: &'static str,
    pub role: Role,
    pub drawing: Drawing,
}

pub fn read(file: &'static str) -> Vec<Template> {
    let room = |text: &'static str| {
        let (heading, rows) = text.split_once('\n')?;
        let (name, role) = heading.trim_end().split_once(' ')?;
        let role = Role::deserialize(role.into_deserializer())
            .map_err(|_: Error| ())
            .ok()?;
        Some(Template {
            name,
            role,
            drawing: Drawing(rows),
        })
    };
    file.split("\n= ")
        .skip(1)
        .map(|text| room(text).expect("the embedded rooms are valid"))
        .collect()
}

/// Turns an offset clockwise by so many quarters.
pub fn turned((east, south): (i32, i32), quarters: usize) -> (i32, i32) {
    (0..quarters).fold((east, south), |(east, south), _| (-south, east))
}

impl Template {
    /// Returns its cells with the way in at `door`, mirrored and then turned.
    pub fn placed(
        &self,
        door: TilePos,
        quarters: usize,
        is_mirrored: bool,
    ) -> Vec<(TilePos, char)> {
        let origin = self
            .drawing
            .cells()
            .find(|it| it.1 == '[')
            .map_or(TilePos::default(), |it| it.0);
        let turn = |(east, south): (i32, i32)| {
            turned((if is_mirrored { -east } else { east }, south), quarters)
        };
        let swaps_slants = is_mirrored != (quarters % 2 == 1);
        let place = |(at, symbol): (TilePos, char)| {
            let (east, south) = turn((at.x - origin.x, at.y - origin.y));
            let belt = BELTS.iter().position(|&it| it == symbol).and_then(|index| {
                let way = turn(Direction::CARDINAL[index].offset());
                Direction::CARDINAL.iter().position(|it| it.offset() == way)
            });
            let symbol = match symbol {
                '/' if swaps_slants => '\\',
                '\\' if swaps_slants => '/',
                _ => belt.map_or(symbol, |it| BELTS[it]),
            };
            (door.offset(east, south), symbol)
        };
        self.drawing.cells().map(place).collect()
    }
}
