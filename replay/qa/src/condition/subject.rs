//! The parts of a record and of the state that a condition reads, as JSON text that is kept up to date.

use std::collections::BTreeMap;
use std::io::Write;

use anyhow::Result;
use serde::Serialize;
use sunstone_engine::Digest;
use sunstone_plugin::erased::{AnyRecord, AnyState, Part, Sort};
use sunstone_plugin::walk::{JsonWriter, Selection};

use super::reads::RECORD_FIELDS;
use crate::records::RecordWithState;

#[derive(Default)]
struct Text {
    json: Vec<u8>,
    hash: Digest,
    /// The hash of what the evaluator has.
    sent: Digest,
    scratch: Vec<u8>,
}

impl Text {
    /// Returns whether it has changed.
    fn rewrite(&mut self, write: impl FnOnce(&mut Vec<u8>) -> Result<()>) -> Result<bool> {
        self.scratch.clear();
        write(&mut self.scratch)?;
        let has_changed = self.scratch != self.json;
        if has_changed {
            std::mem::swap(&mut self.json, &mut self.scratch);
            self.hash = Digest::of(&[&self.json]);
        }
        Ok(has_changed)
    }

    fn read(&mut self, state: &dyn AnyState, part: Part, selection: &Selection) -> Result<bool> {
        self.rewrite(|out| Ok(state.walk(part, &mut JsonWriter::new(selection, out))?))
    }

    /// Writes it in an array, since it may itself be null, or null if the evaluator has it.
    fn send(&mut self, out: &mut Vec<u8>) {
        match std::mem::replace(&mut self.sent, self.hash) == self.hash {
            true => out.extend(b"null"),
            false => out.extend([b"[", &self.json[..], b"]"].concat()),
        }
    }
}

#[derive(Default)]
struct Masks {
    /// It keeps the masks at their addresses, so that one with the same address is the same.
    state: Option<Box<dyn AnyState>>,
    addresses: Vec<usize>,
    /// The place, the address and the text of each one that is read.
    each: Vec<(String, usize, Text)>,
    hash: Digest,
    sent: Digest,
}

impl Masks {
    fn read(&mut self, state: &dyn AnyState, selection: &Selection) -> Result<bool> {
        let addresses = state.mask_addresses();
        if self.state.is_some() && addresses == self.addresses {
            return Ok(false);
        }
        let mut has_changed = false;
        if self
            .state
            .as_ref()
            .is_none_or(|it| !it.has_same_places(state))
        {
            let mut earlier: BTreeMap<_, _> =
                self.each.drain(..).map(|it| (it.0, (it.1, it.2))).collect();
            for place in state.mask_places().iter().map(|it| it.text()) {
                let (address, text) = earlier.remove(&place).unwrap_or_default();
                self.each.push((place, address, text));
            }
            // One that comes back must be sent again.
            self.each
                .iter_mut()
                .for_each(|it| it.2.sent = Digest::default());
            has_changed = true;
        }
        for (index, (place, address, text)) in self.each.iter_mut().enumerate() {
            if std::mem::replace(address, addresses[index]) != addresses[index]
                && let Some(wanted) = selection.under(place)
            {
                has_changed |= text.read(state, Part::Mask(index), wanted)?;
            }
        }
        (self.state, self.addresses) = (Some(state.clone_box()), addresses);
        if has_changed {
            let parts = self
                .each
                .iter()
                .flat_map(|it| [it.0.as_bytes(), it.2.hash.as_bytes()]);
            self.hash = Digest::of(&Vec::from_iter(parts));
        }
        Ok(has_changed)
    }

    fn send(&mut self, out: &mut Vec<u8>) -> Result<()> {
        if std::mem::replace(&mut self.sent, self.hash) == self.hash {
            return Ok(out.write_all(b"null")?);
        }
        out.push(b'[');
        for (index, (place, _, text)) in self
            .each
            .iter_mut()
            .filter(|it| !it.2.json.is_empty())
            .enumerate()
        {
            write!(
                out,
                "{}[{},",
                if index > 0 { "," } else { "" },
                serde_json::to_string(place)?
            )?;
            text.send(out);
            out.push(b']');
        }
        Ok(out.write_all(b"]")?)
    }
}

pub struct Subject {
    /// What is read of each of the record's fields, for those that are.
    fields: Vec<(&'static str, Selection)>,
    record: Text,
    live: Option<(Selection, Text)>,
    flags: Option<(Selection, Text)>,
    masks: Option<(Selection, Masks)>,
    /// The number of the record that would follow the last one seen.
    next_seq: Option<u64>,
}

fn write_field(
    name: &str,
    selection: &Selection,
    seen: &RecordWithState<'_>,
    out: &mut Vec<u8>,
) -> Result<()> {
    fn write(out: &mut Vec<u8>, value: impl Serialize) -> Result<()> {
        Ok(serde_json::to_writer(out, &value)?)
    }
    match (name, seen.record) {
        ("seq", _) => write(out, seen.seq),
        ("tick", _) => write(out, seen.tick),
        ("place", record) => write(out, seen.state.place_json(record)?),
        ("seed", _) => write(out, seen.state.seed()),
        ("rules", _) => write(out, seen.state.rules()),
        ("record", Some(record)) => write(out, record.sort().name()),
        ("kind", Some(record)) => write(out, record.kind()?),
        ("data", Some(record)) => Ok(record.write_data(selection, out)?),
        ("data", None) => write(out, ()),
        _ => write(out, "start"),
    }
}

impl Subject {
    pub fn new(selection: &Selection) -> Self {
        let wanted = |field| selection.under(field).cloned();
        Self {
            fields: RECORD_FIELDS
                .into_iter()
                .filter_map(|it| Some((it, wanted(it)?)))
                .collect(),
            record: Text::default(),
            live: wanted("live").map(|it| (it, Text::default())),
            flags: wanted("flags").map(|it| (it, Text::default())),
            masks: wanted("masks").map(|it| (it, Masks::default())),
            next_seq: None,
        }
    }

    /// Reads a record and the state after it, and returns whether any of that differs from the last time.
    pub fn read(&mut self, seen: &RecordWithState<'_>) -> Result<bool> {
        let follows =
            self.next_seq.replace(seen.seq + 1) == Some(seen.seq) && seen.record.is_some();
        let mut has_changed = self.record.rewrite(|out| {
            out.push(b'{');
            for (name, selection) in &self.fields {
                out.extend(if out.len() > 1 { &b",\""[..] } else { b"\"" });
                out.extend(name.as_bytes());
                out.extend(b"\":");
                write_field(name, selection, seen, out)?;
            }
            out.push(b'}');
            Ok(())
        })?;
        // Only an event changes the state, and only one of progression the flags.
        if follows && !seen.is(Sort::Event) {
            return Ok(has_changed);
        }
        if let Some((selection, text)) = &mut self.live {
            has_changed |= text.read(seen.state, Part::Live, selection)?;
        }
        if let Some((selection, text)) = &mut self.flags
            && (!follows || seen.record.is_some_and(AnyRecord::is_progression))
        {
            has_changed |= text.read(seen.state, Part::Flags, selection)?;
        }
        if let Some((selection, masks)) = &mut self.masks {
            has_changed |= masks.read(seen.state, selection)?;
        }
        Ok(has_changed)
    }

    /// Stands for all that was last read.
    pub fn hash(&self) -> Digest {
        let texts = [&self.live, &self.flags].map(|it| it.as_ref().map(|it| &it.1.hash));
        let hashes = texts.into_iter().chain([
            Some(&self.record.hash),
            self.masks.as_ref().map(|it| &it.1.hash),
        ]);
        Digest::of(&Vec::from_iter(
            hashes.flatten().map(|it| &it.as_bytes()[..]),
        ))
    }

    /// Returns what was last read as the line of a [`Question`](super::messages::Question).
    pub fn question(&mut self) -> Result<Vec<u8>> {
        let mut line = [b"{\"record\":", &self.record.json[..]].concat();
        for (name, part) in [("live", &mut self.live), ("flags", &mut self.flags)] {
            if let Some((_, text)) = part {
                write!(line, ",\"{name}\":")?;
                text.send(&mut line);
            }
        }
        if let Some((_, masks)) = &mut self.masks {
            line.extend(b",\"masks\":");
            masks.send(&mut line)?;
        }
        line.push(b'}');
        Ok(line)
    }
}
