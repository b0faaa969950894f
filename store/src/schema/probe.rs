//! Finds the type at one path within a type, by driving its `Deserialize` to there and stopping.
//!
//! No whole value is ever made, so it works on types that check their own values, and it needs no
//! samples, no list of enums and no unique names, as tracing with serde-reflection would.

use std::any::type_name;

use serde::de::value::Error;
use serde::de::{
    DeserializeOwned, DeserializeSeed, Deserializer, EnumAccess, Error as _, IntoDeserializer,
    MapAccess, SeqAccess, VariantAccess, Visitor,
};

/// A struct's field can be reached by name, but an item of a tuple or a map needs dummy values for
/// those before it. Each dummy is decoded from one of these bytes repeated, tried in turn.
const FILLERS: [u8; 8] = [0, 1, 2, 5, 10, 20, 50, 100];
const FILLER_BYTES: usize = 1 << 14;

/// A type may be read in one way from a log, and in another from JSON or TOML.
#[derive(Clone, Copy)]
pub enum Encoding<'a> {
    Stored,
    Readable,
    /// Like `Readable`, but also passes this text to the type at the path, which must be read as text.
    Text(&'a str),
}

#[derive(PartialEq)]
pub struct Node {
    pub kind: String,
    /// The name that serde knows it by, and its Rust path.
    pub name: Option<(&'static str, &'static str)>,
    pub children: Vec<String>,
}

/// Describes the type at `path`, which is a child's index at each level. With [`Encoding::Text`],
/// it fails if the type refuses the text.
pub fn probe<T: DeserializeOwned>(path: &[usize], encoding: Encoding<'_>) -> Result<Node, String> {
    let mut probe = Probe {
        path,
        encoding,
        is_checking_text: false,
        found: None,
        fillers: Vec::new(),
        filled: 0,
        may_retry: false,
    };
    loop {
        (probe.path, probe.filled, probe.may_retry) = (path, 0, false);
        let problem = T::deserialize(&mut probe).err();
        if let Some(problem) = problem.as_ref().filter(|_| probe.is_checking_text) {
            return Err(problem.to_string());
        }
        if let Some(node) = probe.found {
            return Ok(node);
        }
        if !probe.may_retry {
            return Err(problem.map_or("it reads nothing".to_owned(), |it| it.to_string()));
        }
    }
}

/// Returns a sample of the enum variant with this index, if one of the fillers decodes as one.
#[doc(hidden)]
pub fn sample_variant<T: DeserializeOwned>(index: usize) -> Option<T> {
    FILLERS.into_iter().find_map(|filler| {
        let mut bytes = postcard::to_stdvec(&index).ok()?;
        bytes.resize(FILLER_BYTES, filler);
        postcard::from_bytes(&bytes).ok()
    })
}

struct Probe<'a> {
    path: &'a [usize],
    encoding: Encoding<'a>,
    /// Whether the last thing passed to the type was the text, so that an error means it was refused.
    is_checking_text: bool,
    found: Option<Node>,
    /// The index in `FILLERS` for each dummy value. `filled` counts the dummies made in this attempt.
    fillers: Vec<usize>,
    filled: usize,
    may_retry: bool,
}

impl<'a> Probe<'a> {
    /// Returns the index of the child to descend into. At the end of the path, records this node in
    /// `found` and stops the deserializer with an error.
    fn meet(
        &mut self,
        kind: &str,
        name: Option<(&'static str, &'static str)>,
        children: impl IntoIterator<Item = impl ToString>,
    ) -> Result<usize, Error> {
        if let Some((&index, rest)) = self.path.split_first() {
            self.path = rest;
            return Ok(index);
        }
        self.found = Some(Node {
            kind: kind.to_owned(),
            name,
            children: children.into_iter().map(|it| it.to_string()).collect(),
        });
        Err(Error::custom("found"))
    }

    fn leaf<T>(&mut self, kind: &str) -> Result<T, Error> {
        self.meet(kind, None, [""; 0])?;
        Err(Error::custom("the type changes as it is read"))
    }

    fn text<'de, V: Visitor<'de>>(&mut self, visitor: V) -> Result<V::Value, Error> {
        let stop = self.leaf("text");
        match self.encoding {
            Encoding::Text(text) => {
                self.is_checking_text = true;
                visitor.visit_str(text)
            }
            Encoding::Stored | Encoding::Readable => stop,
        }
    }

    fn fill<'de, S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Error> {
        static BYTES: [[u8; FILLER_BYTES]; FILLERS.len()] = {
            let (mut all, mut index) = ([[0; FILLER_BYTES]; FILLERS.len()], 0);
            while index < FILLERS.len() {
                all[index] = [FILLERS[index]; FILLER_BYTES];
                index += 1;
            }
            all
        };
        self.fillers
            .resize(self.fillers.len().max(self.filled + 1), 0);
        let choice = &mut self.fillers[self.filled];
        self.filled += 1;
        seed.deserialize(&mut postcard::Deserializer::from_bytes(&BYTES[*choice]))
            .map_err(|_| {
                *choice += 1;
                self.may_retry = *choice < FILLERS.len();
                Error::custom("the value before it accepts no small number; make the two a struct")
            })
    }

    fn toward(&mut self, index: usize) -> Toward<'_, 'a> {
        Toward {
            probe: self,
            index,
            field: None,
        }
    }

    fn tuple<'de, V: Visitor<'de>>(
        &mut self,
        name: Option<&'static str>,
        count: usize,
        visitor: V,
    ) -> Result<V::Value, Error> {
        let name = name.map(|name| (name, type_name::<V::Value>()));
        let is_array = name.is_none() && type_name::<V::Value>().starts_with('[');
        let index = match is_array {
            true => self.meet(
                &format!("array of {count}"),
                None,
                ["each"].iter().take(count),
            )?,
            false => self.meet("tuple", name, 0..count)?,
        };
        visitor.visit_seq(self.toward(index))
    }

    fn fields<'de, V: Visitor<'de>>(
        &mut self,
        name: Option<&'static str>,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        let name = name.map(|name| (name, type_name::<V::Value>()));
        let field = Some(fields[self.meet("struct", name, fields)?]);
        visitor.visit_map(Toward {
            field,
            ..self.toward(1)
        })
    }
}

macro_rules! leaves {
    ($($method:ident $kind:literal,)*) => {$(
        fn $method<V: Visitor<'de>>(self, _: V) -> Result<V::Value, Error> {
            self.leaf($kind)
        }
    )*};
}

impl<'de> Deserializer<'de> for &mut Probe<'_> {
    type Error = Error;

    leaves! {
        deserialize_unit "unit", deserialize_bool "bool", deserialize_char "char",
        deserialize_u8 "u8", deserialize_u16 "u16", deserialize_u32 "u32",
        deserialize_u64 "u64", deserialize_u128 "u128",
        deserialize_i8 "i8", deserialize_i16 "i16", deserialize_i32 "i32",
        deserialize_i64 "i64", deserialize_i128 "i128",
        deserialize_f32 "f32", deserialize_f64 "f64",
        deserialize_bytes "bytes", deserialize_byte_buf "bytes",
    }

    serde::forward_to_deserialize_any! { identifier ignored_any }

    fn is_human_readable(&self) -> bool {
        !matches!(self.encoding, Encoding::Stored)
    }

    fn deserialize_str<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        self.text(visitor)
    }

    fn deserialize_string<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        self.text(visitor)
    }

    fn deserialize_any<V: Visitor<'de>>(self, _: V) -> Result<V::Value, Error> {
        Err(Error::custom("postcard cannot hold this type"))
    }

    fn deserialize_unit_struct<V: Visitor<'de>>(self, _: &str, _: V) -> Result<V::Value, Error> {
        self.leaf("unit")
    }

    /// A newtype adds no bytes, so it is treated as its inner type.
    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _: &str,
        visitor: V,
    ) -> Result<V::Value, Error> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        self.meet("option", None, ["some"])?;
        visitor.visit_some(self)
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        let index = self.meet("list", None, ["each"])?;
        visitor.visit_seq(self.toward(index))
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        let index = self.meet("map", None, ["key", "value"])?;
        visitor.visit_map(self.toward(index))
    }

    fn deserialize_tuple<V: Visitor<'de>>(self, count: usize, to: V) -> Result<V::Value, Error> {
        self.tuple(None, count, to)
    }

    fn deserialize_tuple_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        count: usize,
        visitor: V,
    ) -> Result<V::Value, Error> {
        self.tuple(Some(name), count, visitor)
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        self.fields(Some(name), fields, visitor)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        name: &'static str,
        variants: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        let index = self.meet("enum", Some((name, type_name::<V::Value>())), variants)?;
        visitor.visit_enum(self.toward(index))
    }
}

/// Steers the deserializer into child `index` of a list, a tuple, a map or an enum, or into a
/// struct's `field`.
struct Toward<'a, 'p> {
    probe: &'a mut Probe<'p>,
    index: usize,
    field: Option<&'static str>,
}

impl Toward<'_, '_> {
    fn next<'de, S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Error> {
        if std::mem::take(&mut self.probe.is_checking_text) {
            return Err(Error::custom("accepted"));
        }
        let Some(left) = self.index.checked_sub(1) else {
            return seed.deserialize(&mut *self.probe);
        };
        self.index = left;
        match self.field {
            Some(field) => seed.deserialize(field.into_deserializer()),
            None => self.probe.fill(seed),
        }
    }
}

impl<'de> SeqAccess<'de> for Toward<'_, '_> {
    type Error = Error;

    fn next_element_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Error> {
        self.next(seed).map(Some)
    }
}

impl<'de> MapAccess<'de> for Toward<'_, '_> {
    type Error = Error;

    fn next_key_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Error> {
        self.next(seed).map(Some)
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Error> {
        self.next(seed)
    }
}

impl<'de, 'a, 'p> EnumAccess<'de> for Toward<'a, 'p> {
    type Error = Error;
    type Variant = &'a mut Probe<'p>;

    fn variant_seed<S: DeserializeSeed<'de>>(
        self,
        seed: S,
    ) -> Result<(S::Value, Self::Variant), Error> {
        let index = self.index as u32;
        Ok((seed.deserialize(index.into_deserializer())?, self.probe))
    }
}

impl<'de> VariantAccess<'de> for &mut Probe<'_> {
    type Error = Error;

    fn unit_variant(self) -> Result<(), Error> {
        self.leaf("")
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value, Error> {
        seed.deserialize(self)
    }

    fn tuple_variant<V: Visitor<'de>>(self, count: usize, visitor: V) -> Result<V::Value, Error> {
        self.tuple(None, count, visitor)
    }

    fn struct_variant<V: Visitor<'de>>(
        self,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        self.fields(None, fields, visitor)
    }
}
