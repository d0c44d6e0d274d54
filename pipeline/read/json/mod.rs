//! JSON and JSON Lines: each object is a run.

use std::borrow::Cow;

use indexmap::IndexMap;
use serde::Deserialize;
use serde_json::value::RawValue;
use serde_json::{Map, Value};

use super::File;
use super::file::{LineCounter, line_at};
use super::registry::{Method, Reader};
use super::sheet::{Literals, Sheet};
use crate::base::diagnostic::{Code, Diagnostic, Result, Warnings, some_of};
use crate::base::limits::NESTING;
use crate::base::pattern;
use crate::recipe::Format;

pub const READER: Reader = Reader {
    formats: &[Format::Json, Format::Jsonl],
    extensions: &["json", "jsonl", "ndjson"],
    recognises: |file| file.is_named(READER.extensions) || file.is_json(),
    large_tables: &[],
    roles: &[],
    method: Method::Sheet {
        read: |file, request, warnings| Ok(vec![read(file, request, warnings)?]),
        combine: super::sheet::typed,
    },
};

pub type Object = Map<String, Value>;
type Members<'a> = IndexMap<String, &'a RawValue>;

/// A file's JSON text, from which objects are taken with their lines.
pub struct Document<'a> {
    file: &'a File,
    text: Cow<'a, str>,
}

impl<'a> Document<'a> {
    /// Bare `NaN` and `Infinity`, which C++ and Python write, become `null`.
    pub fn new(file: &'a File) -> Result<Self> {
        let mut text = file.text()?;
        if text.contains("NaN") || text.contains("Infinity") {
            let tokens = pattern::regex(r#"(?s)"(?:[^"\\]|\\.)*"?|-?(?:NaN|Infinity)"#)?;
            let replace = |token: &regex::Captures| {
                if token[0].starts_with('"') { token[0].to_owned() } else { "null".to_owned() }
            };
            text = tokens.replace_all(&text, replace).into_owned().into();
        }
        Ok(Self { file, text })
    }

    fn error(&self, part: &str, error: &serde_json::Error) -> Diagnostic {
        let line = LineCounter::new(&self.text).of(part) + error.line().saturating_sub(1);
        let message = error.to_string();
        let cause = message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause);
        match error.classify() {
            _ if cause.contains("recursion limit") => self.too_deep(line),
            serde_json::error::Category::Eof => {
                self.file.error_at(line, "the JSON ends too early").help("the file may be cut off: write it again")
            }
            _ => self.file.error_at(line, format!("this is not the JSON expected: {cause}")),
        }
    }

    fn too_deep(&self, line: usize) -> Diagnostic {
        self.file.error_at(line, format!("the JSON is nested more than {NESTING} deep, which is the limit"))
    }

    fn parse<'t, T: Deserialize<'t>>(&self, part: &'t str) -> Result<T> {
        serde_json::from_str(part).map_err(|error| self.error(part, &error))
    }

    /// The values at the top: one, or one a line.
    fn tops(&self) -> Result<Vec<&RawValue>> {
        let values = serde_json::Deserializer::from_str(&self.text).into_iter();
        let tops = values.collect::<Result<Vec<_>, _>>().map_err(|error| self.error(&self.text, &error))?;
        if tops.is_empty() { Err(self.file.error("the file is empty")) } else { Ok(tops) }
    }

    /// The items of the array at a dotted path in each top value.
    fn items_at(&self, path: &str) -> Result<Vec<&RawValue>> {
        let mut items = Vec::new();
        for mut value in self.tops()? {
            for key in path.split('.') {
                let members: Members = self.parse(value.get())?;
                let absent = || {
                    self.file.error_at(
                        LineCounter::new(&self.text).of(value.get()),
                        format!("this object has no member `{key}`"),
                    )
                };
                value = members.get(key).ok_or_else(|| absent().suggest(key, members.keys()))?;
            }
            items.extend(self.parse::<Vec<&RawValue>>(value.get())?);
        }
        Ok(items)
    }

    fn objects<'d>(&'d self, items: Vec<&'d RawValue>) -> impl Iterator<Item = Result<(usize, Object)>> {
        let mut lines = LineCounter::new(&self.text);
        items.into_iter().map(move |item| Ok((lines.of(item.get()), self.parse(item.get())?)))
    }

    pub fn objects_at(&self, path: &str) -> Result<Vec<(usize, Object)>> {
        self.objects(self.items_at(path)?).collect()
    }

    /// The runs of a file that names no path: its lines, its array, its one array of objects, or itself.
    fn runs(&self) -> Result<Vec<&RawValue>> {
        let tops = self.tops()?;
        if tops[0].get().starts_with('[') {
            return Ok(tops.iter().map(|top| self.parse::<Vec<_>>(top.get())).collect::<Result<Vec<_>>>()?.concat());
        }
        let holds_objects =
            |value: &RawValue| value.get().strip_prefix('[').is_some_and(|rest| rest.trim_start().starts_with('{'));
        let members: Members = self.parse(tops[0].get())?;
        let arrays: Vec<&String> =
            members.iter().filter(|(_, value)| holds_objects(value)).map(|(key, _)| key).collect();
        match arrays[..] {
            [only] if tops.len() == 1 => self.parse(members[only].get()),
            [first, _, ..] if tops.len() == 1 => {
                let cause = format!("the runs could be any of {}", some_of(&arrays, 6));
                Err(self
                    .file
                    .error_at(line_at(&self.text, 0), cause)
                    .help(format!("set `records = {first:?}` in the source")))
            }
            _ => Ok(tops),
        }
    }
}

/// A value as a cell's text. Arrays stay JSON, for SQL's `json_each`.
pub fn cell_text(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::Bool(flag) => u8::from(*flag).to_string(),
        Value::String(text) => text.trim().to_owned(),
        other => other.to_string(),
    }
}

/// An object's members as they are written, even those with one key.
struct AllMembers<'a>(Vec<(String, &'a RawValue)>);

impl<'de> Deserialize<'de> for AllMembers<'de> {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Collector;
        impl<'de> serde::de::Visitor<'de> for Collector {
            type Value = AllMembers<'de>;

            fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
                f.write_str("a map")
            }

            fn visit_map<A: serde::de::MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
                let mut members = Vec::new();
                while let Some(member) = map.next_entry()? {
                    members.push(member);
                }
                Ok(AllMembers(members))
            }
        }
        deserializer.deserialize_map(Collector)
    }
}

/// A value of a run, however deeply it is nested.
struct Field {
    header: String,
    /// Its keys as they are written.
    path: String,
    value: Value,
}

impl Document<'_> {
    fn flatten(&self, object: &RawValue, outer: &mut Vec<String>, fields: &mut Vec<Field>) -> Result<()> {
        if outer.len() >= NESTING {
            return Err(self.too_deep(LineCounter::new(&self.text).of(object.get())));
        }
        for (key, value) in self.parse::<AllMembers>(object.get())?.0 {
            if value.get().starts_with('{') {
                outer.push(key);
                self.flatten(value, outer, fields)?;
                outer.pop();
                continue;
            }
            let within = |separator: &str| outer.iter().flat_map(|key| [key, separator]).collect::<String>();
            let header = within("_") + &key.trim().to_lowercase();
            fields.push(Field { header, path: within(".") + &key, value: self.parse(value.get())? });
        }
        Ok(())
    }
}

/// Of fields with one header the last keeps it, and the others get a number.
fn separate(fields: &mut [Field], place: impl std::fmt::Display, warnings: &mut Warnings) {
    let mut later: foldhash::HashMap<String, (usize, usize)> = foldhash::HashMap::default();
    for at in (0..fields.len()).rev() {
        let (last, count) = later.entry(fields[at].header.clone()).or_insert((at, 0));
        *count += 1;
        if *count > 1 {
            let header = format!("{}_{count}", fields[at].header);
            let message = format!(
                "the keys `{}` and `{}` give one column, so the first is `{header}`",
                fields[at].path, fields[*last].path
            );
            warnings.case(Code::KeyCollision, message, &place);
            fields[at].header = header;
        }
    }
}

fn read(file: &File, request: &super::Request, warnings: &mut Warnings) -> Result<Sheet> {
    let document = Document::new(file)?;
    let items = match &request.source.json.records {
        Some(path) => document.items_at(path)?,
        None => document.runs()?,
    };
    let mut sheet = Sheet::new(file);
    sheet.shares_marks = false;
    let mut lines = LineCounter::new(&document.text);
    let mut fields = Vec::new();
    for item in items {
        let line = lines.of(item.get());
        fields.clear();
        document.flatten(item, &mut Vec::new(), &mut fields)?;
        separate(&mut fields, format_args!("{}:{line}", file.name), warnings);
        let record: Vec<(&str, String)> =
            fields.iter().map(|field| (field.header.as_str(), cell_text(&field.value))).collect();
        sheet.push_record(line, &record)?;
        for field in &fields {
            match field.value {
                Value::Number(_) | Value::Bool(_) => sheet.note_literal(&field.header, Literals::Numbers),
                Value::String(_) => sheet.note_literal(&field.header, Literals::Strings),
                _ => {}
            }
        }
    }
    Ok(sheet)
}
