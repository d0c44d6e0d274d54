//! `values.typ`, which defines `val("key")` and `valnum("key")`.

use indexmap::IndexMap;

use crate::recipe::builtin;
use crate::report::Report;
use crate::table::PrintTable;
use crate::text::Fact;
use crate::write::backend::prefixed;
use crate::write::typst::{self, GENERATED, string};

pub fn write(report: &Report, prefix: Option<&str>) -> String {
    // By the key as Typst reads it, which must be unique.
    let mut entries = IndexMap::new();
    let mut add = |key: &str, fact: &Fact| {
        let entry = format!("({}, {})", string(&typst::shown(fact)), string(fact.digits()));
        entries.entry(string(&prefixed(prefix, key))).or_insert(entry);
    };
    for (key, fact) in report.analysis.facts.0.iter().filter(|(_, fact)| !fact.raw) {
        add(key, fact);
    }
    for (name, entry) in report.tables.iter().flat_map(PrintTable::cells) {
        add(&name, &entry.fact());
    }
    let lines: String = entries.iter().map(|(key, entry)| format!("  {key}: {entry},\n")).collect();
    format!("{GENERATED}#let values = (:\n{lines})\n{}", builtin::text("typst/val.typ"))
}
