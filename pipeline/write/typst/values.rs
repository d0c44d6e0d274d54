//! `values.typ`, which defines `val("key")` and `valnum("key")`.

use indexmap::IndexMap;

use crate::recipe::builtin;
use crate::report::Report;
use crate::table::PrintTable;
use crate::text::NamedValue;
use crate::write::backend::prefixed;
use crate::write::typst::{self, GENERATED, string};

pub fn write(report: &Report, prefix: Option<&str>) -> String {
    // By the key as Typst reads it, which must be unique.
    let mut entries = IndexMap::new();
    let mut add = |key: &str, named_value: &NamedValue| {
        let entry = format!("({}, {})", string(&typst::shown(named_value)), string(named_value.digits()));
        entries.entry(string(&prefixed(prefix, key))).or_insert(entry);
    };
    for (key, named_value) in report.analysis.named_values.0.iter().filter(|(_, named_value)| !named_value.raw) {
        add(key, named_value);
    }
    for (name, entry) in report.tables.iter().flat_map(PrintTable::cells) {
        add(&name, &entry.named_value());
    }
    let lines: String = entries.iter().map(|(key, entry)| format!("  {key}: {entry},\n")).collect();
    format!("{GENERATED}#let values = (:\n{lines})\n{}", builtin::text("typst/val.typ"))
}
