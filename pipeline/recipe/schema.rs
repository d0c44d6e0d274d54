//! The JSON Schema of a recipe as it is written, with the keys of each figure kind and each format.

use std::borrow::Cow;

use clap::ValueEnum;
use indexmap::IndexSet;
use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde_json::{Map, Value, json};

use super::figure::entries::{COMMON, ESTIMATION, KINDS, KindEntry, LAYER, OF_LAYER, Usage};
use super::keys::Group;
use super::regroup::TABLE_GROUPS;
use super::source::SOURCE_GROUPS;
use super::{FigureSpec, Format, Recipe, Source, TableSpec};
use crate::base::diagnostic::Code;

pub fn schema() -> Value {
    // A recipe over a preset gives only the keys that it changes, so none is required.
    let optional = RecursiveTransform(|schema: &mut Schema| drop(schema.remove("required")));
    let mut schema =
        SchemaSettings::draft07().with_transform(optional).into_generator().into_root_schema_for::<Recipe>().to_value();
    add_allow(&mut schema);
    for heading in super::HEADINGS {
        let reference =
            schema["properties"][heading]["additionalProperties"]["$ref"].as_str().expect("a section has a definition");
        let section = schema.pointer_mut(&reference.replace('#', "")).expect("the definition is there");
        match section.get_mut("anyOf") {
            Some(Value::Array(variants)) => {
                for variant in variants {
                    add_allow(variant);
                }
            }
            _ => add_allow(section),
        }
    }
    let code = json!({ "enum": Code::allowable().map(Code::name).collect::<Vec<_>>() });
    schema["definitions"]["Allow"] = json!({
        "description": "The codes of doubts and warnings to accept.",
        "anyOf": [code, { "type": "array", "items": code }],
    });
    schema
}

/// No struct has this key, as it is taken out before they are read.
fn add_allow(section: &mut Value) {
    section["properties"][super::allow::KEY] = json!({ "$ref": "#/definitions/Allow" });
}

/// A section with the keys of all these groups.
fn flat(title: &str, groups: &[Group], generator: &mut SchemaGenerator) -> Value {
    let mut properties = Map::new();
    for group in groups {
        if let Some(Value::Object(own)) = (group.schema)(generator).remove("properties") {
            properties.extend(own);
        }
    }
    json!({ "title": title, "type": "object", "properties": properties, "additionalProperties": false })
}

impl JsonSchema for TableSpec {
    fn schema_name() -> Cow<'static, str> {
        "TableSpec".into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        flat("table", &TABLE_GROUPS, generator).try_into().expect("a section is an object")
    }
}

impl JsonSchema for FigureSpec {
    fn schema_name() -> Cow<'static, str> {
        "FigureSpec".into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        let mut layers = Vec::new();
        for kind in KINDS.iter().filter(|kind| kind.may_be_layer()) {
            layers.push(of_kind(kind, &OF_LAYER, &kind.layer_keys(), generator));
        }
        generator.definitions_mut().insert("FigureLayer".to_owned(), json!({ "anyOf": layers }));
        let layers = json!({
            "description": "What is drawn over the figure's own kind, on the same axes.",
            "type": "array",
            "items": { "$ref": "#/definitions/FigureLayer" },
        });
        let mut kinds = Vec::new();
        for kind in KINDS.iter().filter(|kind| kind.usage != Usage::Layer) {
            let keys = kind.figure_keys();
            let mut schema = of_kind(kind, &COMMON, &keys, generator);
            if keys.contains(LAYER) {
                schema["properties"][LAYER] = layers.clone();
            }
            kinds.push(schema);
        }
        json_schema!({ "description": "A figure.", "anyOf": kinds })
    }
}

/// A figure or a layer of one kind, with those of its groups' keys that it takes.
fn of_kind(kind: &KindEntry, groups: &[Group], keys: &IndexSet<&str>, generator: &mut SchemaGenerator) -> Value {
    let mut schema = flat(kind.group.field, &[groups, &[ESTIMATION, kind.group]].concat(), generator);
    if let Some(properties) = schema["properties"].as_object_mut() {
        properties.retain(|key, _| keys.contains(key.as_str()));
    }
    schema["properties"]["kind"] = json!({ "enum": [kind.name] });
    schema
}

impl JsonSchema for Source {
    fn schema_name() -> Cow<'static, str> {
        "Source".into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        let mut detected = flat("detected", &SOURCE_GROUPS, generator);
        detected["properties"]["format"] = json!(false);
        let mut formats = vec![detected];
        for format in Format::value_variants() {
            let mut schema = flat(&format.to_string(), format.groups(), generator);
            schema["properties"]["format"] = json!({ "const": format.to_string() });
            formats.push(schema);
        }
        json_schema!({ "description": "Files that become SQL tables.", "anyOf": formats })
    }
}
