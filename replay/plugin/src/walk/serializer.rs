//! The serde serializer that drives a [`Visitor`].

use serde::ser::{self, Error as _, Serialize};
use serde_json::{Error, Result};

use super::{Container, Leaf, Visitor};

pub fn walk<T: Serialize + ?Sized>(value: &T, visitor: &mut dyn Visitor) -> Result<()> {
    value.serialize(Walker(visitor))
}

struct Walker<'a>(&'a mut dyn Visitor);

struct Parts<'a> {
    visitor: &'a mut dyn Visitor,
    container: Container,
    /// The variant that holds these parts, if one does.
    variant: Option<Container>,
    is_wanted: bool,
    key: MapKey,
}

/// A map's key as JSON spells it. It is `None` once it has shown to have parts.
struct MapKey(Option<String>);

impl Visitor for MapKey {
    fn leaf(&mut self, leaf: Leaf<'_>) {
        let Some(key) = &mut self.0 else { return };
        match leaf {
            Leaf::Text(text) | Leaf::Variant(text) => text.clone_into(key),
            Leaf::Bool(it) => *key = it.to_string(),
            Leaf::Unsigned(it) => *key = it.to_string(),
            Leaf::Signed(it) => *key = it.to_string(),
            Leaf::Float(it) => *key = it.to_string(),
            Leaf::Null => self.0 = None,
        }
    }

    fn open(&mut self, _: Container) {
        self.0 = None;
    }

    fn enter(&mut self, _: &str) -> bool {
        false
    }
}

impl<'a> Walker<'a> {
    fn leaf(self, leaf: Leaf<'_>) -> Result<()> {
        self.0.leaf(leaf);
        Ok(())
    }

    fn parts(self, variant: Option<&'static str>, container: Container) -> Result<Parts<'a>> {
        let is_wanted = variant.is_none_or(|name| {
            self.0.open(Container::Variant(name));
            self.0.enter(name)
        });
        if is_wanted {
            self.0.open(container);
        }
        Ok(Parts {
            visitor: self.0,
            container,
            variant: variant.map(Container::Variant),
            is_wanted,
            key: MapKey(Some(String::new())),
        })
    }
}

fn under<T: Serialize + ?Sized>(key: &str, value: &T, visitor: &mut dyn Visitor) -> Result<()> {
    if visitor.enter(key) {
        walk(value, visitor)?;
        visitor.leave();
    }
    Ok(())
}

impl Parts<'_> {
    fn part<T: Serialize + ?Sized>(&mut self, key: &str, value: &T) -> Result<()> {
        if self.is_wanted {
            under(key, value, self.visitor)
        } else {
            Ok(())
        }
    }

    fn finish(self) -> Result<()> {
        if self.is_wanted {
            self.visitor.close(self.container);
        }
        if let Some(variant) = self.variant {
            if self.is_wanted {
                self.visitor.leave();
            }
            self.visitor.close(variant);
        }
        Ok(())
    }
}

macro_rules! leaves {
    ($($leaf:ident: $($method:ident $type:ty),*;)*) => {$($(
        fn $method(self, value: $type) -> Result<()> {
            self.leaf(Leaf::$leaf(value.into()))
        }
    )*)*};
}

impl<'a> ser::Serializer for Walker<'a> {
    type Ok = ();
    type Error = Error;
    type SerializeSeq = Parts<'a>;
    type SerializeTuple = Parts<'a>;
    type SerializeTupleStruct = Parts<'a>;
    type SerializeTupleVariant = Parts<'a>;
    type SerializeMap = Parts<'a>;
    type SerializeStruct = Parts<'a>;
    type SerializeStructVariant = Parts<'a>;

    leaves! {
        Bool: serialize_bool bool;
        Unsigned: serialize_u8 u8, serialize_u16 u16, serialize_u32 u32, serialize_u64 u64, serialize_u128 u128;
        Signed: serialize_i8 i8, serialize_i16 i16, serialize_i32 i32, serialize_i64 i64, serialize_i128 i128;
        Float: serialize_f32 f32, serialize_f64 f64;
        Text: serialize_str &str;
    }

    fn serialize_char(self, value: char) -> Result<()> {
        self.leaf(Leaf::Text(value.encode_utf8(&mut [0; 4])))
    }

    fn serialize_bytes(self, bytes: &[u8]) -> Result<()> {
        self.collect_seq(bytes)
    }

    fn serialize_none(self) -> Result<()> {
        self.leaf(Leaf::Null)
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Result<()> {
        value.serialize(self)
    }

    fn serialize_unit(self) -> Result<()> {
        self.leaf(Leaf::Null)
    }

    fn serialize_unit_struct(self, _: &str) -> Result<()> {
        self.leaf(Leaf::Null)
    }

    fn serialize_unit_variant(self, _: &str, _: u32, variant: &'static str) -> Result<()> {
        self.leaf(Leaf::Variant(variant))
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(
        self,
        name: &'static str,
        value: &T,
    ) -> Result<()> {
        self.0.newtype(name);
        value.serialize(self)
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: &str,
        _: u32,
        variant: &'static str,
        value: &T,
    ) -> Result<()> {
        self.0.open(Container::Variant(variant));
        under(variant, value, self.0)?;
        self.0.close(Container::Variant(variant));
        Ok(())
    }

    fn serialize_seq(self, _: Option<usize>) -> Result<Parts<'a>> {
        self.parts(None, Container::List)
    }

    fn serialize_tuple(self, _: usize) -> Result<Parts<'a>> {
        self.parts(None, Container::List)
    }

    fn serialize_tuple_struct(self, _: &str, _: usize) -> Result<Parts<'a>> {
        self.parts(None, Container::List)
    }

    fn serialize_tuple_variant(
        self,
        _: &str,
        _: u32,
        variant: &'static str,
        _: usize,
    ) -> Result<Parts<'a>> {
        self.parts(Some(variant), Container::List)
    }

    fn serialize_map(self, _: Option<usize>) -> Result<Parts<'a>> {
        self.parts(None, Container::Map)
    }

    fn serialize_struct(self, _: &str, _: usize) -> Result<Parts<'a>> {
        self.parts(None, Container::Struct)
    }

    fn serialize_struct_variant(
        self,
        _: &str,
        _: u32,
        variant: &'static str,
        _: usize,
    ) -> Result<Parts<'a>> {
        self.parts(Some(variant), Container::Struct)
    }
}

macro_rules! parts {
    ($($name:ident $method:ident($($key:ident)?),)*) => {$(
        impl ser::$name for Parts<'_> {
            type Ok = ();
            type Error = Error;

            fn $method<T: Serialize + ?Sized>(&mut self, $($key: &'static str,)? value: &T) -> Result<()> {
                self.part([$($key,)? ""][0], value)
            }

            fn end(self) -> Result<()> {
                self.finish()
            }
        }
    )*};
}

parts! {
    SerializeSeq serialize_element(),
    SerializeTuple serialize_element(),
    SerializeTupleStruct serialize_field(),
    SerializeTupleVariant serialize_field(),
    SerializeStruct serialize_field(key),
    SerializeStructVariant serialize_field(key),
}

impl ser::SerializeMap for Parts<'_> {
    type Ok = ();
    type Error = Error;

    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Result<()> {
        if self.visitor.reads_map_keys() {
            walk(key, &mut self.key)
        } else {
            Ok(())
        }
    }

    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<()> {
        let key = self
            .key
            .0
            .as_deref()
            .ok_or_else(|| Error::custom("key must be a string"))?;
        under(key, value, self.visitor)
    }

    fn end(self) -> Result<()> {
        self.finish()
    }
}
