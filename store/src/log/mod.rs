//! The log's bytes, the same in a journal, in sled and in a bundle. Records make steps, steps make
//! blocks, and a frame wraps each block with a checksum.

pub mod block;
mod explain;
pub mod frame;
pub mod genesis;
pub mod mark;
pub mod record;
pub mod round_trip;
pub mod start;

use serde::Serialize;
use serde::de::DeserializeOwned;
use sunstone_core::{Game, Part, Stored};

use crate::error::{Error, Result};

pub fn encode(value: &impl Serialize) -> Result<Vec<u8>> {
    postcard::to_stdvec(value).map_err(Error::unstorable)
}

/// Decodes a value that must take up all of `bytes`. postcard alone would ignore leftovers.
pub fn decode<T: DeserializeOwned>(bytes: &[u8]) -> std::result::Result<T, String> {
    match postcard::take_from_bytes(bytes) {
        Ok((value, [])) => Ok(value),
        Ok((_, rest)) => Err(format!("{} bytes are left over after a value", rest.len())),
        Err(error) => {
            let why = explain::explain::<T>(bytes).unwrap_or_else(|| error.to_string());
            Err(format!("a value does not decode ({why})"))
        }
    }
}

/// Decodes one of a game's values that was stored under `schema`, upcasting it if that is old.
pub fn decode_as<G: Game, T: DeserializeOwned>(
    part: Part,
    schema: u32,
    bytes: &[u8],
) -> std::result::Result<T, String> {
    let value = match schema == G::SCHEMA {
        true => decode(bytes),
        false => Stored::upcast::<G>(part, schema, bytes)
            .map_err(|misfit| format!("a value does not upcast ({misfit})"))
            .and_then(|upcast| decode(&upcast)),
    };
    value.map_err(|problem| {
        let name = std::any::type_name::<T>();
        format!("in the {part:?} `{name}` of schema {schema}, {problem}")
    })
}
