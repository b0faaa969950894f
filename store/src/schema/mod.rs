//! A game's stored types as text, so that a test can tell when they change.

mod json_type;
mod probe;

use std::fmt::Write;

use serde::de::DeserializeOwned;
use sunstone_engine::Game;

pub use self::json_type::{JsonForm, JsonType};
pub use self::probe::sample_variant;
use self::probe::{Encoding, Node, probe};
use crate::Error;
use crate::error::Result;

/// Lists every field and variant of `G`'s stored types, in the order that they are stored in.
///
/// Keep the listing in a file named for [`Game::SCHEMA`], and compare the two in a test. A change
/// that would make old saves read wrongly then fails that test until the schema is raised.
///
/// # Errors
/// If a type is one that postcard cannot hold, such as an untagged enum.
pub fn schema_listing<G: Game>() -> Result<String> {
    let mut listing = Listing {
        text: format!("{}, schema {}\n", G::NAME, G::SCHEMA),
        named: Vec::new(),
    };
    listing.add::<G::Tuning>("Tuning")?;
    listing.add::<G::Input>("Input")?;
    listing.add::<G::Refusal>("Refusal")?;
    listing.add::<G::Timer>("Timer")?;
    listing.add::<G::Event>("Event")?;
    listing.add::<G::Live>("Live")?;
    listing.add::<G::Flags>("Flags")?;
    listing.add::<G::Place>("Place")?;
    listing.add::<G::Mask>("Mask")?;
    Ok(listing.text)
}

struct Listing {
    text: String,
    /// The name and the Rust path of each type that has been listed. Its fields are listed only once.
    named: Vec<(&'static str, &'static str)>,
}

impl Listing {
    fn add<T: DeserializeOwned>(&mut self, label: &str) -> Result<()> {
        self.text.push('\n');
        self.descend::<T>(label, &mut Vec::new())
    }

    fn descend<T: DeserializeOwned>(&mut self, label: &str, path: &mut Vec<usize>) -> Result<()> {
        let Node {
            kind,
            name,
            mut children,
        } = probe::<T>(path, Encoding::Stored)
            .map_err(|problem| Error::unstorable(format!("{label}: {problem}")))?;
        let mut words = kind;
        if let Some(name) = name {
            if self.named.contains(&name) {
                children.clear();
            } else {
                self.named.push(name);
            }
            // Types of one name in different modules are told apart by the order they are met in.
            let namesakes = self.named.iter().filter(|other| other.0 == name.0);
            words = match namesakes.take_while(|other| **other != name).count() {
                0 => format!("{words} {}", name.0),
                before => format!("{words} {}#{}", name.0, before + 1),
            };
        }
        let colon = if words.is_empty() { "" } else { ": " };
        let indent = 2 * path.len();
        _ = writeln!(self.text, "{:indent$}{label}{colon}{words}", "");
        for (index, label) in children.iter().enumerate() {
            path.push(index);
            self.descend::<T>(label, path)?;
            path.pop();
        }
        Ok(())
    }
}
