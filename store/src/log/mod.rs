//! The log's bytes, the same in a journal, in sled and in a bundle. Records make steps, steps make
//! blocks, and a frame wraps each block with a checksum.

pub mod block;
pub mod frame;
pub mod mark;
pub mod record;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::error::{Error, Result};

pub fn encode(value: &impl Serialize) -> Result<Vec<u8>> {
    postcard::to_stdvec(value).map_err(Error::unstorable)
}

/// Decodes a value that must take up all of `bytes`. postcard alone would ignore leftovers.
pub fn decode<T: DeserializeOwned>(bytes: &[u8]) -> std::result::Result<T, String> {
    match postcard::take_from_bytes(bytes) {
        Ok((value, [])) => Ok(value),
        Ok((_, rest)) => Err(format!("{} bytes are left over after a value", rest.len())),
        Err(error) => Err(format!("a value does not decode ({error})")),
    }
}
