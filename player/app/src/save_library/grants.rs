//! Finds the save that a grant is for.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result};
use sunstone_engine::{Grant, Tick};
use sunstone_signing::grants;
use sunstone_store::Archive;

use super::{SaveLibrary, Slot};

/// A grant with a good signature, and a save that can take it.
#[derive(Clone)]
pub struct Offer {
    pub grant: Arc<Grant>,
    pub slot: Slot,
}

pub enum Recipient {
    Waiting(Offer),
    HasTaken(Slot, Tick),
    NotHere,
}

impl SaveLibrary {
    /// Of a save and its branches, the one that is `open` comes first, and then the latest. If any has taken the grant, no
    /// other is offered it. It reads every save, so do not call it on the window's thread.
    pub fn find_recipient(&self, grant: &Arc<Grant>, open: Option<&Path>) -> Result<Recipient> {
        grants::signer(grant).context("the gift cannot be taken")?;
        let mut slots = Vec::from_iter(open.map(Slot::at));
        slots.extend(
            self.slots()
                .into_iter()
                .filter(|it| Some(it.folder.as_path()) != open),
        );
        let mut first = None;
        for slot in slots {
            // A save that cannot be read says so itself, when it is opened.
            let Some(log) = Archive::open(&slot.folder)
                .ok()
                .filter(|it| grants::is_for(grant, it).unwrap_or(false))
            else {
                continue;
            };
            let state = self.replay(&log)?.state_at(log.through())?;
            if let Some(taken) = state.grants().iter().find(|it| it.grant.id == grant.id) {
                return Ok(Recipient::HasTaken(slot, taken.tick));
            }
            first.get_or_insert(slot);
        }
        Ok(first.map_or(Recipient::NotHere, |slot| {
            Recipient::Waiting(Offer {
                grant: grant.clone(),
                slot,
            })
        }))
    }
}
