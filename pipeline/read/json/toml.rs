//! TOML, whose whole file is one run.

use serde_json::Value;
use toml::Spanned;
use toml::de::DeValue;

use super::super::File;
use super::super::registry::{Method, Reader};
use super::tree::{Content, Node};
use crate::base::diagnostic::Result;
use crate::recipe::Format;

pub const READER: Reader = Reader {
    formats: &[Format::Toml],
    extensions: &["toml"],
    recognises: |file| file.is_named(READER.extensions) && !file.wants_log,
    roles: &[],
    method: Method::Sheet {
        read: |file, request, warnings| super::read_translated(file, &[parse(file)?], request, warnings),
        combine: super::combine,
    },
};

fn node(value: &Spanned<DeValue>, line_of: &dyn Fn(usize) -> usize) -> Node {
    let content = match value.get_ref() {
        DeValue::Table(table) => Content::Members(
            table.iter().map(|(key, value)| (key.get_ref().to_string(), node(value, line_of))).collect(),
        ),
        DeValue::Array(items) => Content::Items(items.iter().map(|item| node(item, line_of)).collect()),
        DeValue::String(text) => Content::Scalar(Value::from(&**text)),
        DeValue::Boolean(flag) => Content::Scalar(Value::from(*flag)),
        DeValue::Datetime(date) => Content::Scalar(Value::from(date.to_string())),
        DeValue::Integer(whole) => Content::Scalar(match i64::from_str_radix(whole.as_str(), whole.radix()) {
            Ok(number) => Value::from(number),
            Err(_) => Value::from(whole.to_string()),
        }),
        // `inf` and `nan` become NULL, as in JSON.
        DeValue::Float(number) => Content::Scalar(Value::from(number.as_str().parse::<f64>().ok())),
    };
    Node { line: line_of(value.span().start), content }
}

fn parse(file: &File) -> Result<Node> {
    let text = file.text()?;
    let line_ends: Vec<usize> = memchr::memchr_iter(b'\n', text.as_bytes()).collect();
    let line_of = |offset: usize| 1 + line_ends.partition_point(|&end| end < offset);
    let table = toml::de::DeTable::parse(&text).map_err(|error| {
        let line = line_of(error.span().map_or(0, |span| span.start));
        file.error_at(line, format!("this is not TOML: {}", error.message()))
    })?;
    Ok(node(&Spanned::new(table.span(), DeValue::Table(table.into_inner())), &line_of))
}
