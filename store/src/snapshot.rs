//! A state as it is stored: a small root that names its parts by their hashes, so that a mask
//! which has not changed is kept once however many snapshots have it.

use std::collections::BTreeMap;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use sunstone_core::{Digest, Game, Seed, State};

use crate::error::Result;
use crate::log::mark::Tip;
use crate::log::{decode, encode};

/// The hash of each part of a state.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Contents {
    seed: Seed,
    editions: Digest,
    live: Digest,
    flags: Digest,
    /// Each place, as the game encodes it, with the hash of its mask.
    masks: Vec<(Vec<u8>, Digest)>,
}

impl Contents {
    #[cfg(feature = "disk")]
    pub fn parts(&self) -> impl Iterator<Item = Digest> {
        let masks = self.masks.iter().map(|&(_, mask)| mask);
        [self.editions, self.live, self.flags]
            .into_iter()
            .chain(masks)
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Root {
    /// The state is the fold of the log up to here.
    pub at: Tip,
    pub schema: u32,
    pub contents: Contents,
}

pub struct Snapshot {
    pub root: Root,
    pub parts: Parts,
}

#[derive(Default)]
pub struct Parts(pub BTreeMap<Digest, Vec<u8>>);

impl Parts {
    fn add(&mut self, value: &impl Serialize) -> Result<Digest> {
        let bytes = encode(value)?;
        let hash = Digest::of(&[&bytes]);
        self.0.insert(hash, bytes);
        Ok(hash)
    }

    fn get<T: DeserializeOwned>(&self, hash: Digest) -> Option<T> {
        decode(
            self.0
                .get(&hash)
                .filter(|bytes| Digest::of(&[bytes]) == hash)?,
        )
        .ok()
    }

    fn of<G: Game>(state: &State<G>) -> Result<(Contents, Self)> {
        let mut parts = Self::default();
        let masks = state
            .masks()
            .iter()
            .map(|(place, mask)| Ok((encode(place)?, parts.add(mask)?)));
        let contents = Contents {
            seed: state.seed(),
            masks: masks.collect::<Result<_>>()?,
            editions: parts.add(&state.editions())?,
            live: parts.add(state.live())?,
            flags: parts.add(state.flags())?,
        };
        Ok((contents, parts))
    }
}

/// One hash for a whole state.
pub fn state_hash<G: Game>(state: &State<G>) -> Result<Digest> {
    Ok(Digest::of(&[&encode(&Parts::of(state)?.0)?]))
}

impl Snapshot {
    #[cfg(feature = "disk")]
    pub fn of<G: Game>(state: &State<G>, at: Tip) -> Result<Self> {
        let (contents, parts) = Parts::of(state)?;
        Ok(Self {
            root: Root {
                at,
                schema: G::SCHEMA,
                contents,
            },
            parts,
        })
    }

    /// The state, unless the snapshot is damaged or of another schema. A snapshot is only a cache,
    /// so then the caller folds the log instead.
    pub fn restore<G: Game>(&self) -> Option<State<G>> {
        let (contents, parts) = (&self.root.contents, &self.parts);
        if self.root.schema != G::SCHEMA {
            return None;
        }
        let masks = (contents.masks.iter())
            .map(|(place, mask)| Some((decode(place).ok()?, parts.get(*mask)?)))
            .collect::<Option<_>>()?;
        let (editions, live) = (parts.get(contents.editions)?, parts.get(contents.live)?);
        State::from_parts(
            contents.seed,
            editions,
            live,
            parts.get(contents.flags)?,
            masks,
        )
    }
}
