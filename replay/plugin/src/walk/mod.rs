//! Walks a game's value in the shape of its JSON, without building that. A [`Visitor`] chooses the parts that it goes into,
//! so reading one field of a large state costs little more than the field.

mod select;
mod serializer;

pub use self::select::{JsonWriter, PathRead, Selection};
pub use self::serializer::walk;

#[derive(Clone, Copy)]
pub enum Leaf<'a> {
    Null,
    Bool(bool),
    Unsigned(u128),
    Signed(i128),
    Float(f64),
    Text(&'a str),
    /// A variant that holds nothing.
    Variant(&'static str),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Container {
    Struct,
    Map,
    List,
    /// A variant that holds something. It is an object with that one key.
    Variant(&'static str),
}

pub trait Visitor {
    fn leaf(&mut self, leaf: Leaf<'_>);

    fn open(&mut self, _container: Container) {}

    /// Returns whether to walk the value under a key. If so, [`leave`](Self::leave) follows. The key of a list's item is empty.
    fn enter(&mut self, key: &str) -> bool;

    fn leave(&mut self) {}

    fn close(&mut self, _container: Container) {}

    /// Is called before the value that a newtype wraps, such as a `Tick`.
    fn newtype(&mut self, _name: &'static str) {}

    /// If not, the keys of maps are not spelt out, and are empty.
    fn reads_map_keys(&self) -> bool {
        true
    }
}

/// Finds the variant that a value is, if it is of an enum.
#[derive(Default)]
pub struct VariantName(pub Option<&'static str>);

impl Visitor for VariantName {
    fn leaf(&mut self, leaf: Leaf<'_>) {
        if let Leaf::Variant(name) = leaf {
            self.0 = Some(name);
        }
    }

    fn open(&mut self, container: Container) {
        if let Container::Variant(name) = container {
            self.0 = Some(name);
        }
    }

    fn enter(&mut self, _: &str) -> bool {
        false
    }

    fn reads_map_keys(&self) -> bool {
        false
    }
}

/// Passes on only what an enum's variant holds, or null if it holds nothing.
pub struct VariantData<'a> {
    visitor: &'a mut dyn Visitor,
    depth: u32,
}

impl<'a> VariantData<'a> {
    pub fn to(visitor: &'a mut dyn Visitor) -> Self {
        Self { visitor, depth: 0 }
    }
}

impl Visitor for VariantData<'_> {
    fn leaf(&mut self, leaf: Leaf<'_>) {
        self.visitor
            .leaf(if self.depth == 0 { Leaf::Null } else { leaf });
    }

    fn open(&mut self, container: Container) {
        self.depth += 1;
        if self.depth > 1 {
            self.visitor.open(container);
        }
    }

    fn enter(&mut self, key: &str) -> bool {
        self.depth == 1 || self.visitor.enter(key)
    }

    fn leave(&mut self) {
        if self.depth > 1 {
            self.visitor.leave();
        }
    }

    fn close(&mut self, container: Container) {
        if self.depth > 1 {
            self.visitor.close(container);
        }
        self.depth -= 1;
    }
}
