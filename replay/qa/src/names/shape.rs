//! `Shape`: the set of JSON values that are possible at one path, and its fields and items.

use std::rc::Rc;

use sunstone_plugin::erased::AnyGame;
use sunstone_store::{JsonForm, JsonType};

use super::misspelt::{LONGEST_NAME, Misspelt};

/// A condition can double the alternatives at each pipe. Past this many, the shape is unknown.
const MOST_ALTERNATIVES: usize = 4096;

#[derive(Clone)]
pub enum Shape {
    /// Anything, so every name passes.
    Unknown,
    /// Null, true or false, or a number.
    Scalar,
    /// Just this text.
    Text(Rc<str>),
    /// Any text that the type parses, such as an item.
    Name(JsonType),
    /// A place of that game.
    Place(JsonType, &'static AnyGame),
    List(Rc<Shape>),
    Tuple(Rc<[Shape]>),
    Object(Rc<[(String, Shape)]>),
    /// The keys, and the values.
    Map(Rc<(Shape, Shape)>),
    Either(Rc<[Shape]>),
    /// A game's type, expanded lazily because it may be recursive.
    Typed(JsonType),
}

impl Shape {
    pub fn text(text: &str) -> Self {
        Self::Text(text.into())
    }

    pub fn list(each: Self) -> Self {
        Self::List(Rc::new(each))
    }

    pub fn map(key: Self, value: Self) -> Self {
        Self::Map(Rc::new((key, value)))
    }

    pub fn object(fields: impl IntoIterator<Item = (impl Into<String>, Self)>) -> Self {
        let fields = fields.into_iter();
        Self::Object(fields.map(|(name, shape)| (name.into(), shape)).collect())
    }

    /// Returns the union of the alternatives. It is `Unknown` if there are none, or too many.
    pub fn either(alternatives: impl IntoIterator<Item = Self>) -> Self {
        let mut all = Vec::new();
        for shape in alternatives {
            match shape {
                Self::Unknown => return Self::Unknown,
                Self::Either(within) => all.extend(within.iter().cloned()),
                other => all.push(other),
            }
        }
        match all.len() {
            1 => all.remove(0),
            2..=MOST_ALTERNATIVES => Self::Either(all.into()),
            _ => Self::Unknown,
        }
    }

    /// Whether both are clones of one object.
    pub fn is_same_object(&self, other: &Self) -> bool {
        matches!((self, other), (Self::Object(a), Self::Object(b)) if Rc::ptr_eq(a, b))
    }

    /// Expands the shape into its alternatives, none of which is `Either` or `Typed`.
    fn alternatives(&self) -> Vec<Self> {
        match self {
            Self::Either(all) => all.iter().flat_map(Self::alternatives).collect(),
            Self::Typed(of) => Self::outermost(of).alternatives(),
            Self::Place(of, _) if !matches!(of.form(), JsonForm::Name) => {
                Self::outermost(of).alternatives()
            }
            other => vec![other.clone()],
        }
    }

    fn outermost(of: &JsonType) -> Self {
        let variant = |(name, data): (String, Option<JsonType>)| match data {
            Some(data) => Self::object([(name, Self::Typed(data))]),
            None => Self::text(&name),
        };
        match of.form() {
            JsonForm::Unknown => Self::Unknown,
            JsonForm::Scalar => Self::Scalar,
            JsonForm::Name => Self::Name(of.clone()),
            JsonForm::Optional(some) => Self::Typed(some),
            JsonForm::List(each) => Self::list(Self::Typed(each)),
            JsonForm::Tuple(items) => Self::Tuple(items.into_iter().map(Self::Typed).collect()),
            JsonForm::Struct(fields) => {
                Self::object(fields.into_iter().map(|(name, it)| (name, Self::Typed(it))))
            }
            JsonForm::Enum(variants) => Self::either(variants.into_iter().map(variant)),
            JsonForm::Map(key, value) => Self::map(Self::Typed(key), Self::Typed(value)),
        }
    }

    /// Any item of an array, or any value of an object.
    pub fn values(&self) -> Self {
        Self::either(self.alternatives().into_iter().flat_map(|it| match it {
            Self::Unknown => vec![Self::Unknown],
            Self::List(each) => vec![Self::clone(&each)],
            Self::Tuple(items) => items.to_vec(),
            Self::Object(fields) => fields.iter().map(|(_, shape)| shape.clone()).collect(),
            Self::Map(entry) => vec![entry.1.clone()],
            _ => Vec::new(),
        }))
    }

    /// What is under a key, which for an array is a number. It fails if no alternative has one.
    pub fn field(&self, key: &str) -> Result<Self, Misspelt> {
        let alternatives = self.alternatives();
        let found: Vec<_> = alternatives.iter().filter_map(|it| it.under(key)).collect();
        if !found.is_empty() {
            return Ok(Self::either(found));
        }
        let mut fields = Vec::new();
        let mut keys = Vec::new();
        for shape in &alternatives {
            match shape {
                Self::Object(all) => fields.extend(all.iter().map(|(name, _)| name.clone())),
                Self::Map(entry) => keys.extend(entry.0.texts_near(key)),
                _ => {}
            }
        }
        let misspelt = Misspelt::new(key, &[&fields[..], &keys[..]].concat());
        Err(match alternatives[..] {
            [Self::Object(_)] => misspelt.listing(fields),
            _ => misspelt,
        })
    }

    fn under(&self, key: &str) -> Option<Self> {
        match self {
            Self::Unknown => Some(Self::Unknown),
            Self::List(each) => key.parse::<usize>().ok().map(|_| Self::clone(each)),
            Self::Tuple(items) => items.get(key.parse::<usize>().ok()?).cloned(),
            Self::Object(fields) => fields.iter().find(|it| it.0 == key).map(|it| it.1.clone()),
            Self::Map(entry) => {
                // A key is always text in JSON, so a number is written out.
                let is_scalar = key.parse::<f64>().is_ok() || key.parse::<bool>().is_ok();
                let fits = |it: &Self| match it {
                    Self::Scalar => is_scalar,
                    Self::Text(_) | Self::Name(_) | Self::Place(..) => it.can_be(key),
                    // A variant with data is no key, and a place with parts is written as text.
                    _ => true,
                };
                entry
                    .0
                    .alternatives()
                    .iter()
                    .any(fits)
                    .then(|| entry.1.clone())
            }
            _ => None,
        }
    }

    /// Fails if the shape is a set of names and `text` is not one of them.
    pub fn check_text(&self, text: &str) -> Result<(), Misspelt> {
        let alternatives = self.alternatives();
        let is_a_name = |it: &Self| matches!(it, Self::Text(_) | Self::Name(_) | Self::Place(..));
        if alternatives.iter().any(is_a_name) && !alternatives.iter().any(|it| it.can_be(text)) {
            let known = self.texts_near(text);
            return Err(Misspelt::new(text, &known).listing(known));
        }
        Ok(())
    }

    fn can_be(&self, text: &str) -> bool {
        match self {
            Self::Unknown => true,
            Self::Text(only) => **only == *text,
            Self::Name(of) => of.accepts(text),
            Self::Place(_, game) => spell(game, text).is_some_and(|it| it == text),
            _ => false,
        }
    }

    /// Returns the texts that it can be, of those that can be listed.
    pub fn texts(&self) -> Vec<String> {
        let text = |shape| match shape {
            Self::Text(only) => Some(only.to_string()),
            _ => None,
        };
        self.alternatives().into_iter().filter_map(text).collect()
    }

    /// Returns valid texts for this shape, as candidates for the nearest to `text`.
    fn texts_near(&self, text: &str) -> Vec<String> {
        let near = |shape: Self| match shape {
            Self::Text(only) => vec![only.to_string()],
            Self::Name(of) => respellings(text, &of).filter(|it| of.accepts(it)).collect(),
            Self::Place(of, game) => respellings(text, &of)
                .filter_map(|it| spell(game, &it))
                .collect(),
            _ => Vec::new(),
        };
        self.alternatives().into_iter().flat_map(near).collect()
    }
}

/// Returns guesses at what `text` meant, since a type that parses text cannot list what it accepts:
/// the text itself, each name within the type, and the text with one word changed to such a name.
fn respellings(text: &str, of: &JsonType) -> impl Iterator<Item = String> + use<> {
    let text = text
        .chars()
        .take(LONGEST_NAME)
        .collect::<String>()
        .to_lowercase();
    let mut all = vec![text.clone()];
    for name in of.stored_names().iter().map(|it| it.to_lowercase()) {
        let words = text.split(['_', '-']);
        all.extend(words.map(|word| text.replacen(word, &name, 1)));
        all.push(name);
    }
    all.into_iter()
}

/// The one spelling that JSON has for a place, such as `L3` for `3`.
fn spell(game: &AnyGame, name: &str) -> Option<String> {
    game.parse_place(name).ok().map(|place| place.text())
}
