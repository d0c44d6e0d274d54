//! Groups of keys. A section is written flat, and is read into a struct for each group.

use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::de::value::Error;
use serde::de::{DeserializeOwned, Error as _, Visitor};
use serde::{Deserializer, forward_to_deserialize_any};

/// The keys of one struct.
#[derive(Clone, Copy)]
pub struct Group {
    /// The field or the variant that holds the struct.
    pub field: &'static str,
    pub keys: fn() -> &'static [&'static str],
    pub schema: fn(&mut SchemaGenerator) -> Schema,
}

impl Group {
    pub const fn of<T: DeserializeOwned + JsonSchema>(field: &'static str) -> Self {
        Self { field, keys: keys_of::<T>, schema: T::json_schema }
    }
}

/// The keys that serde takes for a struct, aliases included.
fn keys_of<T: DeserializeOwned>() -> &'static [&'static str] {
    let mut keys = None;
    T::deserialize(Probe(&mut keys)).ok();
    keys.expect("a group is a struct")
}

/// Notes which fields it is asked for, and gives none.
struct Probe<'a>(&'a mut Option<&'static [&'static str]>);

impl<'de> Deserializer<'de> for Probe<'_> {
    type Error = Error;

    fn deserialize_any<V: Visitor<'de>>(self, _: V) -> Result<V::Value, Error> {
        Err(Error::custom("only a probe"))
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        *self.0 = Some(fields);
        self.deserialize_any(visitor)
    }

    forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf option unit unit_struct
        newtype_struct seq tuple tuple_struct map enum identifier ignored_any
    }
}
