//! Asks the server for gifts from support, as a part of some passes.

use std::collections::BTreeSet;
use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::Result;
use sunstone_signing::grants;

use super::Link;
use crate::save_library::{Offer, Recipient, SaveLibrary};

/// The server is also asked at each pass that the player's own doing has hurried, as by going to the title screen.
const INTERVAL: Duration = Duration::from_secs(300);

#[derive(Clone, Default)]
pub struct GrantCheck {
    last: Option<Instant>,
    /// The ids of those that have been offered or found taken since the game started.
    settled: BTreeSet<String>,
}

impl GrantCheck {
    pub fn is_due(&self) -> bool {
        self.last.is_none_or(|it| it.elapsed() >= INTERVAL)
    }

    /// Returns those that a save here can take, and that have not been offered yet.
    pub fn run(
        &mut self,
        link: &Link,
        library: &SaveLibrary,
        open: Option<&Path>,
    ) -> Result<Vec<Offer>> {
        self.last = Some(Instant::now());
        let (Link::Server(_), mut offers) = (link, Vec::new()) else {
            return Ok(Vec::new());
        };
        for grant in link
            .server()?
            .grants()?
            .into_iter()
            .filter_map(|it| grants::from_json(it).ok())
        {
            if self.settled.contains(&grant.id) {
                continue;
            }
            match library.find_recipient(&grant, open) {
                Ok(Recipient::Waiting(offer)) => offers.push(offer),
                Ok(Recipient::HasTaken(..)) => {}
                // The save may yet arrive, or be mended.
                Ok(Recipient::NotHere) | Err(_) => continue,
            }
            self.settled.insert(grant.id.clone());
        }
        Ok(offers)
    }
}
