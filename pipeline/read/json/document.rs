//! A JSON file, parsed only as deep as it is asked, so that each part knows its line.

use std::borrow::Cow;

use indexmap::IndexMap;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::value::RawValue;
use serde_json::{Map, Value};

use super::super::File;
use super::super::file::{LineCounter, line_at};
use super::tree::Translation;
use crate::base::diagnostic::{Diagnostic, Result, some_of};
use crate::base::limits::NESTING;
use crate::base::pattern;

pub type Object = Map<String, Value>;
type Members<'a> = IndexMap<String, &'a RawValue>;

/// A file's JSON text, from which objects are taken with their lines.
pub struct Document<'a> {
    pub(super) file: &'a File,
    pub(super) text: Cow<'a, str>,
    /// If the text is a translation, the file's line for each of its own.
    lines: Vec<usize>,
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
        Ok(Self { file, text, lines: Vec::new() })
    }

    pub(super) fn translated(file: &'a File, Translation { text, lines }: Translation) -> Self {
        Self { file, text: text.into(), lines }
    }

    /// The line of the file that a line of the text stands for.
    pub(super) fn in_file(&self, line: usize) -> usize {
        self.lines.get(line - 1).copied().unwrap_or(line)
    }

    /// Where a part of the text starts in it.
    pub(super) fn offset_of(&self, part: &str) -> usize {
        (part.as_ptr() as usize).saturating_sub(self.text.as_ptr() as usize)
    }

    pub(super) fn line_of(&self, part: &str) -> usize {
        self.in_file(line_at(&self.text, self.offset_of(part)))
    }

    fn error(&self, part: &str, error: &serde_json::Error) -> Diagnostic {
        let line = self.line_of(part) + error.line().saturating_sub(1);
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

    pub(super) fn too_deep(&self, line: usize) -> Diagnostic {
        self.file.error_at(line, format!("the JSON is nested more than {NESTING} deep, which is the limit"))
    }

    pub fn parse<'t, T: Deserialize<'t>>(&self, part: &'t str) -> Result<T> {
        serde_json::from_str(part).map_err(|error| self.error(part, &error))
    }

    /// The values at the top: one, or one a line.
    pub fn tops(&self) -> Result<Vec<&RawValue>> {
        let values = serde_json::Deserializer::from_str(&self.text).into_iter();
        let tops = values.collect::<Result<Vec<_>, _>>().map_err(|error| self.error(&self.text, &error))?;
        if tops.is_empty() { Err(self.file.error("the file is empty")) } else { Ok(tops) }
    }

    pub(super) fn ends_too_early(&self) -> bool {
        let mut values = serde_json::Deserializer::from_str(&self.text).into_iter::<serde::de::IgnoredAny>();
        // A number that is cut after its point is a syntax error at the very end.
        let is_at_end = |error: &serde_json::Error| {
            error.is_eof() || (self.text.ends_with(['.', '-', 'e']) && error.line() == line_at(&self.text, usize::MAX))
        };
        values.find_map(|value| value.err()).is_some_and(|error| is_at_end(&error))
    }

    /// Some values of the text, in its order, each with its line.
    pub fn each<'d, T: Deserialize<'d>>(&'d self, items: Vec<&'d RawValue>) -> Result<Vec<(usize, T)>> {
        let mut lines = LineCounter::new(&self.text);
        items.into_iter().map(|item| Ok((lines.of(item.get()), self.parse(item.get())?))).collect()
    }

    pub fn whole<'d, T: Deserialize<'d>>(&'d self) -> Result<T> {
        self.parse(&self.text)
    }

    /// The items of the arrays at the top.
    pub fn items<'d, T: Deserialize<'d>>(&'d self) -> Result<Vec<(usize, T)>> {
        let arrays: Vec<Vec<&RawValue>> =
            self.tops()?.iter().map(|top| self.parse(top.get())).collect::<Result<_>>()?;
        self.each(arrays.concat())
    }

    /// The items of the array that is a member of each value at the top.
    pub fn items_in<'d, T: Deserialize<'d>>(&'d self, key: &str) -> Result<Vec<(usize, T)>> {
        let mut items = Vec::new();
        for top in self.tops()? {
            let members: Members = self.parse(top.get())?;
            let absent = || self.file.error_at(self.line_of(top.get()), format!("this object has no member `{key}`"));
            let array = members.get(key).ok_or_else(|| absent().suggest(key, members.keys()))?;
            items.extend(self.parse::<Vec<&RawValue>>(array.get())?);
        }
        self.each(items)
    }

    /// A member of the first value at the top.
    pub fn member<T: DeserializeOwned>(&self, key: &str) -> Result<Option<T>> {
        let members: Members = self.parse(self.tops()?[0].get())?;
        members.get(key).map(|value| self.parse(value.get())).transpose()
    }

    /// The runs of a file that names no path: its lines, its array, its one array of objects, or itself.
    pub(super) fn runs(&self) -> Result<Vec<&RawValue>> {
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
                    .help(format!("set `records = {first:?}` in the source, or `records = \"{{tool}}\"` for all of them; the flag is `--records`")))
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
