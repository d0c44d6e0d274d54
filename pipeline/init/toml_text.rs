//! Writing a recipe's keys and values.

use toml::{Table as Keys, Value};

/// In double quotes and on one line, which the toml crate does not promise. TOML escapes what JSON does, and DEL.
pub fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string().replace('\x7f', "\\u007f")
}

/// What a key holds that is one text or a list of them.
pub fn texts<'a>(keys: &'a Keys, key: &str) -> Vec<&'a str> {
    match keys.get(key) {
        Some(Value::Array(items)) => items.iter().filter_map(Value::as_str).collect(),
        other => Vec::from_iter(other.and_then(Value::as_str)),
    }
}

/// One text, or a list of them.
pub fn names<S: AsRef<str>>(items: &[S]) -> Value {
    match items {
        [only] => only.as_ref().into(),
        _ => list(items),
    }
}

pub fn list<S: AsRef<str>>(items: &[S]) -> Value {
    Value::Array(items.iter().map(|item| item.as_ref().into()).collect())
}

/// A value as a recipe has it: on one line, unless it is a long list.
pub fn written(value: &Value) -> String {
    match value {
        Value::Array(items) if value.to_string().len() > 90 => {
            format!("[\n  {},\n]", items.iter().map(written).collect::<Vec<_>>().join(",\n  "))
        }
        Value::String(text) if !text.contains(['\\', '"']) || text.contains('\n') => quoted(text),
        _ => value.to_string(),
    }
}

pub fn lines(keys: &Keys) -> Vec<String> {
    keys.iter().map(|(key, value)| format!("{key} = {}", written(value))).collect()
}
