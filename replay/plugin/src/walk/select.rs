//! Writes only the chosen parts of a value as JSON.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::{Container, Leaf, Visitor};

/// A path into a value. A key of `None` stands for every key or item.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct PathRead {
    pub keys: Vec<Option<String>>,
    /// Otherwise all that matters is that it is there, and what sort of value it is.
    pub is_whole: bool,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Selection {
    Whole,
    Within {
        named: Vec<(String, Selection)>,
        /// For every other key or item.
        others: Option<Box<Selection>>,
    },
}

impl Selection {
    pub fn of(paths: &[PathRead]) -> Self {
        Self::below(&Vec::from_iter(paths), 0)
    }

    /// All that is under one path.
    pub fn of_keys<'a>(keys: impl IntoIterator<Item = &'a str>) -> Self {
        let keys = keys.into_iter().map(|it| Some(it.to_owned())).collect();
        Self::of(&[PathRead {
            keys,
            is_whole: true,
        }])
    }

    fn below(paths: &[&PathRead], depth: usize) -> Self {
        if paths.iter().any(|it| it.is_whole && it.keys.len() == depth) {
            return Self::Whole;
        }
        let under = |name: Option<&String>| {
            let leads_there = |it: &&PathRead| {
                it.keys
                    .get(depth)
                    .is_some_and(|key| key.is_none() || key.as_ref() == name)
            };
            let paths = Vec::from_iter(paths.iter().copied().filter(leads_there));
            (!paths.is_empty()).then(|| Self::below(&paths, depth + 1))
        };
        let names: BTreeSet<_> = paths
            .iter()
            .filter_map(|it| it.keys.get(depth)?.as_ref())
            .collect();
        Self::Within {
            named: names
                .into_iter()
                .filter_map(|it| Some((it.clone(), under(Some(it))?)))
                .collect(),
            others: under(None).map(Box::new),
        }
    }

    /// What is wanted under a key, if anything is.
    pub fn under(&self, key: &str) -> Option<&Self> {
        match self {
            Self::Whole => Some(self),
            Self::Within { named, others } => named
                .iter()
                .find(|it| it.0 == key)
                .map(|it| &it.1)
                .or(others.as_deref()),
        }
    }
}

struct Level<'a> {
    selection: &'a Selection,
    is_list: bool,
    is_empty: bool,
}

pub struct JsonWriter<'a> {
    out: &'a mut Vec<u8>,
    /// What is wanted of the value that comes next.
    next: &'a Selection,
    levels: Vec<Level<'a>>,
}

impl<'a> JsonWriter<'a> {
    pub fn new(selection: &'a Selection, out: &'a mut Vec<u8>) -> Self {
        Self {
            out,
            next: selection,
            levels: Vec::new(),
        }
    }

    fn write(&mut self, value: impl Serialize) {
        // Writing a number or a text to memory cannot fail.
        _ = serde_json::to_writer(&mut *self.out, &value);
    }
}

impl Visitor for JsonWriter<'_> {
    fn leaf(&mut self, leaf: Leaf<'_>) {
        match leaf {
            Leaf::Null => self.write(()),
            Leaf::Bool(it) => self.write(it),
            Leaf::Unsigned(it) => self.write(it),
            Leaf::Signed(it) => self.write(it),
            Leaf::Float(it) => self.write(it),
            Leaf::Text(it) | Leaf::Variant(it) => self.write(it),
        }
    }

    fn open(&mut self, container: Container) {
        let is_list = container == Container::List;
        // A name may be an item's number, so no item can be left out.
        let selection = match self.next {
            Selection::Within { named, .. } if is_list && !named.is_empty() => &Selection::Whole,
            other => other,
        };
        self.levels.push(Level {
            selection,
            is_list,
            is_empty: true,
        });
        self.out.push(if is_list { b'[' } else { b'{' });
    }

    fn enter(&mut self, key: &str) -> bool {
        let Some(level) = self.levels.last_mut() else {
            return false;
        };
        let Some(wanted) = level.selection.under(key) else {
            return false;
        };
        self.next = wanted;
        if !std::mem::take(&mut level.is_empty) {
            self.out.push(b',');
        }
        if !level.is_list {
            self.write(key);
            self.out.push(b':');
        }
        true
    }

    fn close(&mut self, container: Container) {
        self.levels.pop();
        self.out.push(if container == Container::List {
            b']'
        } else {
            b'}'
        });
    }
}
