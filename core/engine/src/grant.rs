//! Grants: signed gifts from a game's support to one save. Each is the cause of a step, so it changes no earlier record.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::{Digest, Emitter, Game, Misfit, Tick, View};

/// What a grant gives. [`Game::on_grant`] hands it over.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Gift {
    /// How many of each item, by the names in [`Game::holdings`].
    pub items: BTreeMap<String, u64>,
    /// Whether to move the player to somewhere safe, from wherever they are stuck.
    pub brings_home: bool,
}

/// A gift for one save, with who signed it and why.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Grant {
    /// It is random. A save takes each id once.
    pub id: String,
    /// As in [`Game::NAME`].
    pub game: String,
    /// It is for the save whose log has had `head` after this many records.
    pub records: u64,
    /// That head.
    pub head: Digest,
    /// What it gives.
    pub gift: Gift,
    /// Who made it.
    pub by: String,
    /// Why.
    pub reason: String,
    /// The support ticket, or nothing.
    pub ticket: String,
    /// When it was made, in seconds since 1970.
    pub made_at: u64,
    /// An SSH signature of all the other fields, in base64. Neither the engine nor the store checks it.
    pub signature: String,
}

impl Grant {
    /// Returns the bytes that are signed: its stored form, with an empty signature.
    #[doc(hidden)]
    pub fn signed_bytes(&self) -> Vec<u8> {
        let unsigned = Self {
            signature: String::new(),
            ..self.clone()
        };
        postcard::to_stdvec(&unsigned).expect("texts and numbers encode")
    }
}

/// A grant that a save has taken.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct TakenGrant {
    /// When it was taken.
    pub tick: Tick,
    /// The grant.
    pub grant: Arc<Grant>,
}

impl TakenGrant {
    #[doc(hidden)]
    pub fn new(tick: Tick, grant: &Arc<Grant>) -> Self {
        Self {
            tick,
            grant: Arc::clone(grant),
        }
    }
}

/// Runs the game's rule for a grant that has just been added to the state's list.
pub(crate) fn hand_over<G: Game>(game: &mut Emitter<'_, G>, grant: &Grant) -> Result<(), Misfit> {
    game.state().check_grants()?;
    Misfit::unless(grant.game == G::NAME, "it is for another game")?;
    G::on_grant(game, &grant.gift)
}

impl<G: Game> View<'_, G> {
    /// Returns why a grant cannot be taken now, without changing anything. As for an input, a panic is no refusal.
    #[doc(hidden)]
    pub fn would_refuse_grant(self, grant: &Arc<Grant>) -> Option<Misfit> {
        let try_it = |game: &mut Emitter<'_, G>| {
            game.state
                .begin(self.now, &crate::Cause::Grant(Arc::clone(grant)));
            hand_over(game, grant)
        };
        std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| self.dry_run(try_it).0))
            .ok()?
            .err()
    }
}
