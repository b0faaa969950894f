//! Reads one value of a state again and again, at little cost while it stays the same.

use serde_json::Value;
use sunstone_plugin::erased::{AnyState, Part};
use sunstone_plugin::walk::{JsonWriter, Selection};

use crate::differences::look_up;

pub struct Watch {
    path: String,
    /// What is read of the part that the path is in, and the rest of the path within that.
    selection: Selection,
    within: String,
    text: Vec<u8>,
    scratch: Vec<u8>,
    /// For a path into the masks: the last state, which keeps them at their addresses, and the number of the place's mask.
    masks: Option<(Box<dyn AnyState>, Option<usize>)>,
}

impl Watch {
    /// The path is a full dotted one, such as `live.coins` or `masks.L3.dug`.
    pub fn new(path: &str) -> Self {
        let keys =
            Vec::from_iter(
                path.split('.')
                    .skip(if path.starts_with("masks.") { 2 } else { 1 }),
            );
        Self {
            path: path.to_owned(),
            selection: Selection::of_keys(keys.iter().copied()),
            within: keys.join("."),
            text: Vec::new(),
            scratch: Vec::new(),
            masks: None,
        }
    }

    /// Returns the value, which is null if it is absent, or `None` if it is as it was the last time.
    pub fn look(&mut self, state: &dyn AnyState) -> Option<Value> {
        let mut keys = self.path.split('.');
        let part = match (keys.next()?, keys.next()) {
            ("live", _) => Some(Part::Live),
            ("flags", _) => Some(Part::Flags),
            ("seed", _) => return Some(state.seed().to_string().into()),
            ("rules", _) => return Some(state.rules().into()),
            (_, place) => {
                let last = self.masks.as_ref();
                if last.is_some_and(|it| it.0.mask_addresses() == state.mask_addresses()) {
                    return None;
                }
                let index = match last.filter(|it| it.0.has_same_places(state)) {
                    Some((_, index)) => *index,
                    None => state
                        .mask_places()
                        .iter()
                        .position(|it| Some(it.text().as_str()) == place),
                };
                self.masks = Some((state.clone_box(), index));
                if place.is_none() {
                    return Some(state.json().ok()?["masks"].take());
                }
                index.map(Part::Mask)
            }
        };
        self.scratch.clear();
        match part {
            Some(part) => state
                .walk(
                    part,
                    &mut JsonWriter::new(&self.selection, &mut self.scratch),
                )
                .ok()?,
            None => self.scratch.extend(b"null"),
        }
        if self.scratch == self.text {
            return None;
        }
        std::mem::swap(&mut self.text, &mut self.scratch);
        let part = serde_json::from_slice(&self.text).ok()?;
        Some(look_up(&part, &self.within).cloned().unwrap_or_default())
    }
}
