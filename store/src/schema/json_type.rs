//! What a stored type looks like in JSON, a level at a time, so that a tool can tell a misspelt
//! name from one that a log happens not to have.

use serde::de::DeserializeOwned;

use super::probe::{Encoding, Node, probe};

/// How far into a type [`JsonType::stored_names`] looks. It ends the search in a recursive type.
const NAME_LEVELS: usize = 4;

/// A type, or a part of one.
#[derive(Clone)]
pub struct JsonType {
    probe: fn(&[usize], Encoding<'_>) -> Result<Node, String>,
    path: Vec<usize>,
}

/// The outermost level of a [`JsonType`].
pub enum JsonForm {
    /// It may be anything: free text, or a type with a custom JSON form.
    Unknown,
    /// Null, true or false, or a number.
    Scalar,
    /// Text that the type parses. [`JsonType::accepts`] tests a given text.
    Name,
    /// Null, or this.
    Optional(JsonType),
    /// An array with any number of these.
    List(JsonType),
    /// An array with one of each.
    Tuple(Vec<JsonType>),
    /// An object with these fields.
    Struct(Vec<(String, JsonType)>),
    /// A variant that holds nothing is its name. Any other is an object with that one field.
    Enum(Vec<(String, Option<JsonType>)>),
    /// An object with these keys and these values.
    Map(JsonType, JsonType),
}

impl JsonType {
    /// Returns the JSON type of `T`.
    pub fn of<T: DeserializeOwned>() -> Self {
        Self {
            probe: probe::<T>,
            path: Vec::new(),
        }
    }

    fn node(&self, encoding: Encoding<'_>) -> Option<Node> {
        (self.probe)(&self.path, encoding).ok()
    }

    fn child(&self, index: usize) -> Self {
        Self {
            probe: self.probe,
            path: [&self.path[..], &[index]].concat(),
        }
    }

    /// Its outermost level.
    pub fn form(&self) -> JsonForm {
        let node = match (self.node(Encoding::Stored), self.node(Encoding::Readable)) {
            (Some(stored), Some(readable)) if stored == readable => stored,
            (Some(_), Some(readable)) if readable.kind == "text" => return JsonForm::Name,
            _ => return JsonForm::Unknown,
        };
        let children = node.children.into_iter().enumerate();
        let children = children.map(|(index, name)| (name, self.child(index)));
        let holds_data = |it: &Self| {
            it.node(Encoding::Stored)
                .is_none_or(|it| !it.kind.is_empty())
        };
        match node.kind.as_str() {
            "text" | "char" | "bytes" | "array of 0" => JsonForm::Unknown,
            "option" => JsonForm::Optional(self.child(0)),
            kind if kind == "list" || kind.starts_with("array") => JsonForm::List(self.child(0)),
            "tuple" => JsonForm::Tuple(children.map(|(_, child)| child).collect()),
            "struct" => JsonForm::Struct(children.collect()),
            "enum" => JsonForm::Enum(
                children
                    .map(|(name, child)| (name, Some(child).filter(holds_data)))
                    .collect(),
            ),
            "map" => JsonForm::Map(self.child(0), self.child(1)),
            _ => JsonForm::Scalar,
        }
    }

    /// Returns the name of a [`JsonForm::Scalar`], such as `u32` or `bool`.
    pub fn scalar_name(&self) -> Option<String> {
        self.node(Encoding::Readable).map(|it| it.kind)
    }

    /// Whether a [`JsonForm::Name`] parses this text.
    pub fn accepts(&self, text: &str) -> bool {
        self.node(Encoding::Text(text)).is_some()
    }

    /// Returns the variant and field names of its stored form. Most texts that a [`JsonForm::Name`]
    /// accepts are made of these.
    pub fn stored_names(&self) -> Vec<String> {
        let mut names = Vec::new();
        let mut level = vec![self.clone()];
        for _ in 0..NAME_LEVELS {
            for part in std::mem::take(&mut level) {
                let children = part.node(Encoding::Stored).map(|it| it.children);
                let children = children.unwrap_or_default();
                level.extend((0..children.len()).map(|index| part.child(index)));
                names.extend(children);
            }
        }
        names
    }
}
