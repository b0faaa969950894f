//! The log's bytes, the same in a journal, in sled and in a bundle. Records make steps, steps make
//! blocks, and a frame wraps each block with a checksum.

pub mod block;
pub mod frame;
pub mod genesis;
pub mod mark;
pub mod read_ahead;
pub mod record;
pub mod round_trip;
pub mod start;

use serde::Serialize;
use serde::de::DeserializeOwned;
use sunstone_engine::{Game, Part, Stored};

use crate::error::{Error, Result};

pub fn encode(value: &impl Serialize) -> Result<Vec<u8>> {
    postcard::to_extend(value, Vec::new()).map_err(Error::unstorable)
}

/// Decodes a value that must take up all of `bytes`. postcard alone would ignore leftovers.
pub fn decode<T: DeserializeOwned>(bytes: &[u8]) -> std::result::Result<T, String> {
    let mut reader = postcard::Deserializer::from_bytes(bytes);
    let value = T::deserialize(&mut reader);
    match (value, reader.finalize().map_or(0, <[u8]>::len)) {
        (Ok(value), 0) => Ok(value),
        (Ok(_), left) => Err(format!("{left} bytes are left over after a value")),
        (Err(error), left) => Err(describe_failure(&error, bytes.len() - left)),
    }
}

/// Describes a decoding error. postcard drops a type's own message, so this names the byte offset.
fn describe_failure(error: &postcard::Error, read: usize) -> String {
    let why = match error {
        postcard::Error::DeserializeUnexpectedEnd => "the bytes end early",
        postcard::Error::SerdeDeCustom => "a number is out of its range, or is no variant",
        postcard::Error::WontImplement => "postcard cannot hold this type",
        _ => "the bytes are of another type",
    };
    format!("a value does not decode after {read} bytes: {why}")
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
