//! Settings that may be written in a short or a long form.

use std::borrow::Cow;
use std::fmt;
use std::marker::PhantomData;
use std::ops::Deref;

use indexmap::IndexMap;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::de::value::MapAccessDeserializer;
use serde::de::{MapAccess, Visitor};
use serde::{Deserialize, Deserializer};

use crate::frame::Value;

#[derive(Deserialize, JsonSchema)]
#[serde(untagged, expecting = "a number or a text, or a list of them")]
enum OneOrMany {
    Many(Vec<Value>),
    One(Value),
}

/// One name or a list of them.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(from = "OneOrMany")]
pub struct Names(pub Vec<String>);

impl From<OneOrMany> for Names {
    fn from(given: OneOrMany) -> Self {
        let values = match given {
            OneOrMany::Many(values) => values,
            OneOrMany::One(value) => vec![value],
        };
        Names(values.iter().map(|value| value.cell().to_string()).collect())
    }
}

impl Deref for Names {
    type Target = [String];

    fn deref(&self) -> &[String] {
        &self.0
    }
}

/// One name, which may be written as a number.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(from = "Value")]
pub struct Name(pub String);

impl From<Value> for Name {
    fn from(value: Value) -> Self {
        Name(value.cell().to_string())
    }
}

impl Deref for Name {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

/// The groups of a section whose name has braces.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "a list of groups, a map from names to groups, or a SELECT")]
pub enum Each {
    Query(String),
    List(Vec<Value>),
    Aliases(IndexMap<String, Value>),
}

/// A table of settings, or a text that stands for its main one.
#[derive(Clone, Debug, Default)]
pub struct Short<T>(pub T);

impl<T> Deref for Short<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

// Not `untagged`, which would hide which key of the table is wrong.
impl<'de, T: Deserialize<'de> + From<String>> Deserialize<'de> for Short<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Either<T>(PhantomData<T>);
        impl<'de, T: Deserialize<'de> + From<String>> Visitor<'de> for Either<T> {
            type Value = T;

            fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.write_str("a text or a table")
            }

            fn visit_str<E>(self, text: &str) -> Result<T, E> {
                Ok(text.to_owned().into())
            }

            fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<T, A::Error> {
                T::deserialize(MapAccessDeserializer::new(map))
            }
        }
        deserializer.deserialize_any(Either(PhantomData)).map(Short)
    }
}

impl<T: JsonSchema> JsonSchema for Short<T> {
    fn schema_name() -> Cow<'static, str> {
        format!("TextOr{}", T::schema_name()).into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        json_schema!({ "anyOf": [{ "type": "string" }, generator.subschema_for::<T>()] })
    }
}
