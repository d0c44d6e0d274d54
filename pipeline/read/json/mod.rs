//! JSON and JSON Lines: each object is a run.

mod document;
pub mod records;
pub mod toml;
mod tree;
pub mod yaml;

use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;

pub use self::document::{Document, Object, cell_text};
use self::records::{POSITION, Run, VALUE, Walk};
use self::tree::{Node, Translation};
use super::File;
use super::file::LineCounter;
use super::registry::{Method, Reader};
use super::sheet::{Literals, Sheet};
use crate::base::diagnostic::{Code, Result, Warnings};
use crate::base::limits::NESTING;
use crate::frame::Table;
use crate::frame::names::snake_case;
use crate::recipe::Format;

pub const READER: Reader = Reader {
    formats: &[Format::Json, Format::Jsonl],
    extensions: &["json", "jsonl", "ndjson"],
    recognises: |file| file.is_named(READER.extensions) || file.is_json(),
    roles: &[],
    method: Method::Sheet { read: |file, request, warnings| Ok(vec![read_json(file, request, warnings)?]), combine },
};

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
#[derive(Clone)]
pub struct Field {
    header: String,
    /// Its keys as they are written.
    path: String,
    value: Value,
    /// Where it starts in the text, if it is a member.
    offset: Option<usize>,
}

impl Field {
    fn new(header: &str, value: Value) -> Self {
        Self { header: header.to_owned(), path: header.to_owned(), value, offset: None }
    }
}

impl Document<'_> {
    fn flatten(&self, object: &RawValue, outer: &mut Vec<String>, fields: &mut Vec<Field>) -> Result<()> {
        if outer.len() >= NESTING {
            return Err(self.too_deep(self.line_of(object.get())));
        }
        for (key, value) in self.parse::<AllMembers>(object.get())?.0 {
            self.flatten_member(key, value, outer, fields)?;
        }
        Ok(())
    }

    fn flatten_member(
        &self,
        key: String,
        value: &RawValue,
        outer: &mut Vec<String>,
        fields: &mut Vec<Field>,
    ) -> Result<()> {
        if value.get().starts_with('{') {
            outer.push(key);
            self.flatten(value, outer, fields)?;
            outer.pop();
            return Ok(());
        }
        let within = |separator: &str| outer.iter().flat_map(|key| [key, separator]).collect::<String>();
        let header = within("_") + &key.trim().to_lowercase();
        let offset = Some(self.offset_of(value.get()));
        fields.push(Field { header, path: within(".") + &key, value: self.parse(value.get())?, offset });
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

fn push(sheet: &mut Sheet, line: usize, fields: &[Field]) -> Result<()> {
    let record: Vec<(&str, String)> =
        fields.iter().map(|field| (field.header.as_str(), cell_text(&field.value))).collect();
    sheet.push_record(line, &record)?;
    for field in fields {
        match field.value {
            Value::Number(_) | Value::Bool(_) => sheet.note_literal(&field.header, Literals::Numbers),
            Value::String(_) => sheet.note_literal(&field.header, Literals::Strings),
            Value::Null => sheet.note_null(&field.header),
            _ => {}
        }
    }
    Ok(())
}

/// A row for each item of the arrays in `samples`, which go side by side. A plain value is one sample.
fn push_samples(sheet: &mut Sheet, line: usize, fields: &mut Vec<Field>, samples: &[String]) -> Result<()> {
    let mut arrays = Vec::new();
    for (at, field) in fields.iter_mut().enumerate() {
        if samples.iter().any(|name| snake_case(name) == snake_case(&field.header)) {
            arrays.push(match field.value.take() {
                Value::Array(items) => (at, items),
                value => (at, vec![value]),
            });
        }
    }
    // Another array, such as that of the warm-ups, would be stored again for each sample.
    for field in fields.iter_mut().filter(|field| field.value.is_array()) {
        field.value = Value::Null;
    }
    let count = arrays.iter().map(|(_, items)| items.len()).max().unwrap_or(0).max(1);
    if fields.iter().any(|field| field.header == POSITION) {
        let cause = format!("`samples` adds the column `{POSITION}`, which this run has already");
        return Err(sheet.error_at(line, cause).help("read the array with `records` and `inherit = true`"));
    }
    fields.push(Field::new(POSITION, Value::Null));
    for nth in 0..count {
        for (at, items) in &mut arrays {
            fields[*at].value = items.get_mut(nth).map_or(Value::Null, Value::take);
        }
        fields.last_mut().expect("it was pushed").value = (nth + 1).into();
        push(sheet, line, fields)?;
    }
    Ok(())
}

/// In a file of one run, each value is cited by its own line.
fn note_lines(document: &Document, mut fields: Vec<Field>, sheet: &mut Sheet) {
    fields.sort_by_key(|field| field.offset);
    let mut lines = LineCounter::new(&document.text);
    for field in fields {
        if let Some(offset) = field.offset {
            sheet.note_line(&field.header, document.in_file(lines.at(offset)));
        }
    }
}

fn read_json(file: &File, request: &super::Request, warnings: &mut Warnings) -> Result<Sheet> {
    let document = Document::new(file)?;
    if request.is_of_run_folder && document.ends_too_early() {
        warnings.case(Code::UnfinishedFile, "a run's JSON ends too early, so it counts as absent", &file.name);
        return Ok(Sheet::new(file));
    }
    read(&document, request, warnings)
}

fn read_translated(
    file: &File,
    documents: &[Node],
    request: &super::Request,
    warnings: &mut Warnings,
) -> Result<Vec<Sheet>> {
    if documents.is_empty() && request.is_of_run_folder {
        return Ok(vec![Sheet::new(file)]);
    }
    Ok(vec![read(&Document::translated(file, Translation::of(documents)), request, warnings)?])
}

fn read(document: &Document, request: &super::Request, warnings: &mut Warnings) -> Result<Sheet> {
    let (options, file) = (&request.source.json, document.file);
    let mut sheet = Sheet::new(file);
    sheet.shares_marks = false;
    let mut lines = LineCounter::new(&document.text);
    let mut fields = Vec::new();
    let mut visit = |run: Run| {
        let line = document.in_file(lines.of(run.value.get()));
        fields.clear();
        fields.extend_from_slice(run.outer);
        match run.value.get() {
            "null" if options.records.is_some() => {}
            text if text.starts_with('{') || options.records.is_none() => {
                document.flatten(run.value, &mut Vec::new(), &mut fields)?
            }
            text => fields.push(Field::new(VALUE, document.parse(text)?)),
        }
        // A run often repeats what the objects around it say.
        for at in (0..run.outer.len()).rev() {
            if fields[at + 1..].iter().any(|own| own.header == fields[at].header && own.value == fields[at].value) {
                fields.remove(at);
            }
        }
        separate(&mut fields, format_args!("{}:{line}", file.name), warnings);
        if options.samples.is_empty() {
            push(&mut sheet, line, &fields)
        } else {
            push_samples(&mut sheet, line, &mut fields, &options.samples)
        }
    };
    if options.records.is_none() {
        for value in document.runs()? {
            visit(Run { value, outer: &[] })?;
        }
    } else {
        let steps = options.steps()?;
        let mut walk = Walk { document, options, outer: Vec::new(), visit: &mut visit };
        for top in document.tops()? {
            walk.value(top, &steps, 0)?;
        }
    }
    if sheet.len() == 1 {
        note_lines(document, fields, &mut sheet);
    }
    Ok(sheet)
}

fn combine(sheets: Vec<Sheet>, request: &super::Request, warnings: &mut Warnings) -> Result<Table> {
    let options = &request.source.json;
    let mut table = super::sheet::typed(sheets, request, warnings)?;
    // `wide` makes rows of the columns.
    if !table.is_empty() && request.source.cells.wide.is_none() {
        for name in options.samples.iter() {
            table.column(name)?;
        }
    }
    if !options.samples.is_empty() || (options.records.is_some() && table.find(VALUE).is_some()) {
        super::describe::as_counter(&mut table, POSITION);
    }
    Ok(table)
}
