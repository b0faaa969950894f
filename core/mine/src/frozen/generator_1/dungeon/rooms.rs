//! The drawn rooms of `maps/dungeons/rooms.txt`.

use std::sync::LazyLock;

use serde::Deserialize;
use serde::de::IntoDeserializer;
use serde::de::value::Error;

use crate::content::floor::Role;
use crate::frozen::generator_1::drawing::Drawing;

/// Every room is this many tiles from its middle to its walls.
pub const REACH: i32 = 5;

pub struct Template {
    pub name: &'static str,
    pub role: Role,
    /// A context for a room of its own. For a room that bars the way on, the symbol of its door or
    /// gate, which a vault has too, for the lock that it opens.
    pub tag: Option<&'static str>,
    pub drawing: Drawing,
}

pub fn all() -> &'static [Template] {
    static ALL: LazyLock<Vec<Template>> = LazyLock::new(|| {
        let read = |text: &'static str| {
            let (heading, rows) = text.split_once('\n')?;
            let mut words = heading.split_whitespace();
            let (name, role) = (words.next()?, words.next()?);
            let role = role.into_deserializer();
            let role = Role::deserialize(role).map_err(|_: Error| ()).ok()?;
            Some(Template {
                name,
                role,
                tag: words.next(),
                drawing: Drawing(rows),
            })
        };
        let rooms = include_str!("../maps/dungeons/rooms.txt")
            .split("\n= ")
            .skip(1);
        rooms
            .map(|text| read(text).expect("the embedded rooms are valid"))
            .collect()
    });
    &ALL
}
