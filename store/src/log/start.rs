//! The start state of a log: what `Game::start` returned when the log was created.
//!
//! It is outside the chain, so that heads depend on the records alone. It lies in the genesis's own
//! block, so that every copy of the log has it.

use miniz_oxide::deflate::compress_to_vec;
use miniz_oxide::inflate::decompress_to_vec_with_limit;
use serde::{Deserialize, Serialize};
use sunstone_engine::{Edition, Fault, Game, Part, Seed, State};

use super::block::DEFLATE_LEVEL;
use super::{decode, decode_as, encode, round_trip};
use crate::error::{Error, Result};
use crate::limits;
use crate::migration::check_readable;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Start {
    pub schema: u32,
    pub live: Vec<u8>,
    pub flags: Vec<u8>,
}

impl Start {
    pub fn new<G: Game>(live: &G::Live) -> Result<Self> {
        Ok(Self {
            schema: G::SCHEMA,
            live: round_trip::encode(live).map_err(Fault::at_the_start)?,
            flags: round_trip::encode(&G::Flags::default()).map_err(Fault::at_the_start)?,
        })
    }

    pub fn state<G: Game>(&self, seed: Seed, edition: Edition<G>) -> Result<State<G>> {
        check_readable::<G>(self.schema)?;
        let unreadable = |problem| Error::unreadable(0, problem);
        let live = decode_as::<G, _>(Part::Live, self.schema, &self.live).map_err(unreadable)?;
        let flags = decode_as::<G, _>(Part::Flags, self.schema, &self.flags).map_err(unreadable)?;
        State::from_parts(seed, vec![edition], live, flags, Vec::new())
            .ok_or_else(|| Error::damaged(0, "the log has no edition"))
    }

    pub fn deflate(&self) -> Result<Vec<u8>> {
        let bytes = encode(self)?;
        Error::if_past("a first state", bytes.len(), limits::STATE_BYTES, "bytes")?;
        Ok(compress_to_vec(&bytes, DEFLATE_LEVEL))
    }

    pub fn inflate(deflated: &[u8]) -> Result<Self> {
        let limit = limits::STATE_BYTES;
        let bytes = decompress_to_vec_with_limit(deflated, limit).map_err(|_| {
            let problem = format!("the first state does not inflate within {limit} bytes");
            Error::damaged(0, problem)
        })?;
        decode(&bytes)
            .map_err(|problem| Error::damaged(0, format!("in the first state, {problem}")))
    }
}
