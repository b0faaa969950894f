//! A state as it is stored: a small root that names its parts by their hashes, so that a mask
//! which has not changed is kept once however many snapshots have it.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use sunstone_engine::{Digest, Edition, Game, Part, Seed, State, TakenGrant};

use crate::error::{Error, Result};
use crate::log::mark::Tip;
#[cfg(feature = "disk")]
use crate::log::start::Start;
use crate::log::{decode, decode_as, encode};
use crate::migration::check_readable;

/// Stands in place of a rules version, for a grant. So a state with no grant is stored as it was before there were any.
const GRANT: u32 = u32::MAX;

/// The hash of each part of a state.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Contents {
    seed: Seed,
    /// Each rules version, with the hash of its tuning. Then each grant that was taken.
    editions: Vec<(u32, Digest)>,
    live: Digest,
    flags: Digest,
    /// Each place, as the game encodes it, with the hash of its mask.
    masks: Vec<(Vec<u8>, Digest)>,
}

impl Contents {
    /// How many editions and grants it has.
    pub fn change_count(&self) -> usize {
        self.editions.len()
    }

    #[cfg(feature = "disk")]
    pub fn parts(&self) -> impl Iterator<Item = Digest> {
        let masks = self.masks.iter().map(|&(_, mask)| mask);
        let tunings = self.editions.iter().map(|&(_, tuning)| tuning);
        tunings.chain([self.live, self.flags]).chain(masks)
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Root {
    /// The state is the fold of the log up to here.
    pub at: Tip,
    /// The schema of the build that stored it, which may be newer than the log's at that mark.
    pub schema: u32,
    pub contents: Contents,
}

#[derive(Clone)]
pub struct Snapshot {
    pub root: Root,
    pub parts: Parts,
}

#[derive(Clone, Default)]
pub struct Parts(pub BTreeMap<Digest, Vec<u8>>);

impl Parts {
    fn add(&mut self, value: &impl Serialize) -> Result<Digest> {
        let bytes = encode(value)?;
        let hash = Digest::of(&[&bytes]);
        self.0.insert(hash, bytes);
        Ok(hash)
    }

    fn get(&self, hash: Digest) -> Option<&Vec<u8>> {
        (self.0.get(&hash)).filter(|bytes| Digest::of(&[bytes]) == hash)
    }

    fn of<G: Game>(state: &State<G>) -> Result<(Contents, Self)> {
        Self::since(state, None)
    }

    /// Encodes a state's parts, leaving out the tunings and masks that it shares with `earlier`.
    fn since<G: Game>(
        state: &State<G>,
        earlier: Option<(&State<G>, &Contents)>,
    ) -> Result<(Contents, Self)> {
        let mut parts = Self::default();
        let mut editions = earlier.map_or(Vec::new(), |it| it.1.editions.clone());
        let mut grants = editions.split_off(editions.partition_point(|it| it.0 != GRANT));
        for grant in &state.grants()[grants.len()..] {
            grants.push((GRANT, parts.add(grant)?));
        }
        for edition in &state.editions()[editions.len()..] {
            editions.push((edition.rules, parts.add(&edition.tuning)?));
        }
        editions.append(&mut grants);
        let known: BTreeMap<_, _> = (earlier.into_iter())
            .flat_map(|(state, contents)| state.masks().shared().zip(&contents.masks))
            .map(|((_, mask), &(_, hash))| (Arc::as_ptr(mask), hash))
            .collect();
        let masks = state.masks().shared().map(|(place, mask)| {
            let hash = known
                .get(&Arc::as_ptr(mask))
                .map_or_else(|| parts.add(mask), |&it| Ok(it))?;
            Ok((encode(place)?, hash))
        });
        let contents = Contents {
            seed: state.seed(),
            masks: masks.collect::<Result<_>>()?,
            editions,
            live: parts.add(state.live())?,
            flags: parts.add(state.flags())?,
        };
        Ok((contents, parts))
    }

    fn grants(&self, contents: &Contents, record: u64) -> Result<Vec<TakenGrant>> {
        let grant = |&(_, hash): &(u32, Digest)| {
            decode(self.get(hash).map_or(&[], Vec::as_slice))
                .map_err(|problem| Error::damaged(record, problem))
        };
        contents
            .editions
            .iter()
            .filter(|it| it.0 == GRANT)
            .map(grant)
            .collect()
    }

    /// Decodes the state. `record` is its position in the log, for error messages.
    fn state<G: Game>(&self, contents: &Contents, schema: u32, record: u64) -> Result<State<G>> {
        check_readable::<G>(schema)?;
        let damaged = || Error::damaged(record, "a stored state lacks one of its parts");
        let bytes = |hash| self.get(hash).map(Vec::as_slice).ok_or_else(damaged);
        let at = (schema, record);
        let edition = |&(rules, hash): &(u32, Digest)| {
            let tuning = read_part::<G, _>(Part::Tuning, bytes(hash)?, at)?;
            Ok(Edition::new(rules, tuning))
        };
        let mask = |(place, hash): &(Vec<u8>, Digest)| {
            let place = read_part::<G, _>(Part::Place, place, at)?;
            Ok((place, read_part::<G, _>(Part::Mask, bytes(*hash)?, at)?))
        };
        let grants = self.grants(contents, record)?;
        let editions = contents
            .editions
            .iter()
            .filter(|it| it.0 != GRANT)
            .map(edition);
        State::from_parts(
            contents.seed,
            editions.collect::<Result<_>>()?,
            read_part::<G, _>(Part::Live, bytes(contents.live)?, at)?,
            read_part::<G, _>(Part::Flags, bytes(contents.flags)?, at)?,
            contents.masks.iter().map(mask).collect::<Result<_>>()?,
        )
        .map(|it| it.with_grants(grants))
        .ok_or_else(damaged)
    }
}

fn read_part<G: Game, T: DeserializeOwned>(
    part: Part,
    bytes: &[u8],
    (schema, record): (u32, u64),
) -> Result<T> {
    decode_as::<G, T>(part, schema, bytes).map_err(|problem| Error::unreadable(record, problem))
}

/// A whole state in one value, as a base or a snapshot file holds it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Packed {
    contents: Contents,
    /// In the order of their hashes.
    parts: Vec<Vec<u8>>,
}

impl Packed {
    pub fn of<G: Game>(state: &State<G>) -> Result<Self> {
        let (contents, parts) = Parts::of(state)?;
        let parts = parts.0.into_values().collect();
        Ok(Self { contents, parts })
    }

    pub fn has_grants(&self) -> bool {
        self.contents.editions.iter().any(|it| it.0 == GRANT)
    }

    #[cfg(feature = "disk")]
    pub fn grants(&self) -> Result<Vec<TakenGrant>> {
        self.named_parts().grants(&self.contents, 0)
    }

    pub fn unpack<G: Game>(&self, schema: u32) -> Result<State<G>> {
        self.named_parts().state(&self.contents, schema, 0)
    }

    fn named_parts(&self) -> Parts {
        let named = |bytes: &Vec<u8>| (Digest::of(&[bytes]), bytes.clone());
        Parts(self.parts.iter().map(named).collect())
    }

    #[cfg(feature = "disk")]
    pub fn into_snapshot(self, at: Tip, schema: u32) -> Snapshot {
        Snapshot {
            parts: self.named_parts(),
            root: Root {
                at,
                schema,
                contents: self.contents,
            },
        }
    }
}

/// One hash for a whole state.
pub fn state_hash<G: Game>(state: &State<G>) -> Result<Digest> {
    Ok(Digest::of(&[&encode(&Parts::of(state)?.0)?]))
}

impl Snapshot {
    /// Makes a snapshot with only the parts that may have changed since `earlier`.
    #[cfg(feature = "disk")]
    pub fn since<G: Game>(
        state: &State<G>,
        at: Tip,
        earlier: Option<(&State<G>, &Contents)>,
    ) -> Result<Self> {
        let (contents, parts) = Parts::since(state, earlier)?;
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
        (self.root.schema == G::SCHEMA).then(|| self.upcast().ok())?
    }

    /// The state, even if it is of an older schema.
    pub fn upcast<G: Game>(&self) -> Result<State<G>> {
        let Root { at, schema, .. } = self.root;
        (self.parts).state(&self.root.contents, schema, at.mark.records)
    }

    /// Converts a snapshot that was taken at a genesis to the log's start state.
    #[cfg(feature = "disk")]
    pub fn to_start(&self) -> Option<Start> {
        Some(Start {
            schema: self.root.schema,
            live: self.parts.get(self.root.contents.live)?.clone(),
            flags: self.parts.get(self.root.contents.flags)?.clone(),
        })
    }

    /// Whether every part is present and matches its hash in the root.
    #[cfg(feature = "disk")]
    pub fn is_whole(&self) -> bool {
        (self.root.contents.parts()).all(|hash| self.parts.get(hash).is_some())
    }
}
