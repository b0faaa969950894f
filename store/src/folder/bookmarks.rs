//! A save's bookmarks and sittings. They are not in the log, so they have two files of their own, each a copy.

use std::path::Path;

use super::files::{self, Draft};
use crate::error::Result;
use crate::extras::Extras;
use crate::log::encode;
use crate::log::frame::{self, Kind};
use crate::{Annotations, Notice};

const FILES: [&str; 2] = ["bookmarks", "journal/bookmarks"];

#[derive(Default)]
pub struct Found {
    /// Both copies, merged.
    pub extras: Extras,
    /// The copies that exist and cannot be read. A missing or old copy is not damage: a kill
    /// between the two writes leaves that.
    pub damaged: Vec<&'static str>,
    sound: Vec<Extras>,
}

impl Found {
    pub fn is_lost(&self) -> bool {
        !self.damaged.is_empty() && self.sound.is_empty()
    }
}

pub fn lost() -> Notice {
    Notice::Damaged("Both copies of the bookmarks were damaged. No play is lost.".to_owned())
}

pub fn read(save: &Path) -> Result<Found> {
    let mut found = Found::default();
    for file in FILES {
        let Some(bytes) = files::read(&save.join(file), frame::LARGEST_BYTES)? else {
            continue;
        };
        let is_all = frame::length(Kind::Extras, &bytes) == Ok(bytes.len());
        match frame::read_value::<Extras>(Kind::Extras, &bytes) {
            Ok(copy) if is_all => {
                found.extras.annotations.merge(&copy.annotations);
                found.sound.push(copy);
            }
            _ => found.damaged.push(file),
        }
    }
    Ok(found)
}

/// Merges both copies with `more`, and writes the result to both. Returns the files that were damaged.
pub fn add(save: &Path, more: &Annotations) -> Result<Vec<&'static str>> {
    let mut found = read(save)?;
    found.extras.annotations.merge(more);
    for file in &found.damaged {
        files::set_aside(save, &save.join(file))?;
    }
    let whole = found.sound.iter().filter(|copy| **copy == found.extras);
    if !found.extras.annotations.is_empty() && whole.count() < FILES.len() {
        let bytes = frame::wrap(Kind::Extras, &encode(&found.extras)?)?;
        for file in FILES {
            Draft::within(&save.join(file))?
                .holding(&bytes)?
                .replace()?;
        }
    }
    Ok(found.damaged)
}
