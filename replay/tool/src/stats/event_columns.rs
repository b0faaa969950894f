//! The typed columns of the table of events: one for each field that several kinds of event have, such as `item` or `count`.

use std::collections::BTreeMap;

use sunstone_plugin::walk::{Container, Leaf, Visitor};
use sunstone_qa::names::event_fields;
use sunstone_store::{JsonForm, JsonType};

use super::parquet_table::{Kind, TableFile};
use crate::games;

/// A variant is given by its name alone, and a field that is a list or a struct has no column.
fn kind_of(field: &JsonType) -> Option<Kind> {
    match field.form() {
        JsonForm::Optional(inner) => kind_of(&inner),
        JsonForm::Name | JsonForm::Enum(_) => Some(Kind::Text),
        JsonForm::Scalar => match field.scalar_name()?.as_str() {
            "bool" => Some(Kind::Bool),
            name => (name.starts_with(['u', 'i'])
                && name.ends_with(|it: char| it.is_ascii_digit()))
            .then_some(Kind::Integer),
        },
        _ => None,
    }
}

/// They are those of all the program's games, so that every file has the same. `taken` are the names of the other columns.
pub fn of_all_games(taken: &[&str]) -> Vec<(String, Kind)> {
    let mut fields = BTreeMap::<_, Vec<_>>::new();
    for (name, field) in games::all().iter().flat_map(event_fields) {
        fields.entry(name).or_default().extend(kind_of(&field));
    }
    // Where the types differ, the commonest counts, and the other values are only in `data`.
    let commonest = |(name, kinds): (String, Vec<Kind>)| {
        let count = |kind: &Kind| kinds.iter().filter(|it| *it == kind).count();
        let kind = [Kind::Bool, Kind::Text, Kind::Integer]
            .into_iter()
            .max_by_key(count)?;
        (count(&kind) > 1 && !taken.contains(&name.as_str())).then_some((name, kind))
    };
    fields.into_iter().filter_map(commonest).collect()
}

/// Walks an event's data, fills its columns, and passes all on to another visitor.
pub struct FillColumns<'a, V> {
    pub next: V,
    pub file: &'a mut TableFile,
    /// The first of them is the column `first`.
    pub columns: &'a [(String, Kind)],
    pub first: usize,
    /// It is 1 only among the fields of a struct at the top.
    pub depth: u32,
    /// The column of the value that comes next.
    pub current: Option<(usize, Kind)>,
}

impl<V: Visitor> Visitor for FillColumns<'_, V> {
    fn leaf(&mut self, leaf: Leaf<'_>) {
        match (self.current.take(), leaf) {
            (Some((column, Kind::Integer)), Leaf::Unsigned(it)) => self.file.number(column, it),
            (Some((column, Kind::Integer)), Leaf::Signed(it)) => self.file.number(column, it),
            (Some((column, Kind::Bool)), Leaf::Bool(it)) => self.file.number(column, it),
            (Some((column, Kind::Text)), Leaf::Text(it) | Leaf::Variant(it)) => {
                self.file.text(column, it)
            }
            _ => {}
        }
        self.next.leaf(leaf);
    }

    fn open(&mut self, container: Container) {
        if let (Some((column, Kind::Text)), Container::Variant(name)) =
            (self.current.take(), container)
        {
            self.file.text(column, name);
        }
        self.depth += if container == Container::Struct { 1 } else { 2 };
        self.next.open(container);
    }

    fn enter(&mut self, key: &str) -> bool {
        if self.depth == 1 {
            let position = self.columns.iter().position(|it| it.0 == key);
            self.current = position.map(|it| (self.first + it, self.columns[it].1));
        }
        self.next.enter(key)
    }

    fn leave(&mut self) {
        self.next.leave();
    }

    fn close(&mut self, container: Container) {
        self.depth -= if container == Container::Struct { 1 } else { 2 };
        self.next.close(container);
    }
}
