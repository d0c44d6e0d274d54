//! docs/reference/keys.md is made from the schema: `INSTA_UPDATE=always make test` writes it anew.

use std::fmt::Write;

use indexmap::{IndexMap, IndexSet};
use serde_json::Value;

use crate::fixture::Folder;

const START: &str = "# Keys

Every key that a recipe can have. This page is generated from the schema, so do not edit it.

The top of the recipe and every section also take `allow`, which [accepts warnings](messages.md). Where a key takes *names*,
give one or a list.
";

/// Each definition's heading, and the page that explains it.
const SECTIONS: [(&str, &str, &str); 29] = [
    ("Source", "`[source]`", "formats.md"),
    ("Wide", "`wide`", "shaping.md#columns-for-each-tool"),
    ("Long", "`long`", "shaping.md#a-row-for-each-measure"),
    ("Conversion", "`convert`", "shaping.md#units-in-cells"),
    ("LogKey", "A key of a log", "formats.md#a-row-for-each-file"),
    ("LogPattern", "A pattern of a log", "formats.md#a-row-for-each-file"),
    ("Consolidate", "`[consolidate]`", "recipe.md#consolidation"),
    ("Supersede", "`supersede`", "recipe.md#consolidation"),
    ("View", "`[view]`", "recipe.md#views"),
    ("Exclude", "`[exclude]`", "recipe.md#exclusions"),
    ("Set", "`[set]`", "recipe.md#sets-and-buckets"),
    ("Buckets", "`[buckets]`", "buckets.md"),
    ("ValueSpec", "`[value]`", "recipe.md#values"),
    ("ValueColumn", "A column of values", "recipe.md#values"),
    ("Compare", "`[compare]`", "compare.md"),
    ("Claim", "`[claim]`", "checking.md#claims"),
    ("Warn", "`[warn]`", "recipe.md#your-own-warnings"),
    ("Question", "`[question]`", "init.md#open-questions"),
    ("Section", "`[section]`", "recipe.md#parts-that-may-be-left-out"),
    ("Export", "`[export]`", "tables.md#csv-files"),
    ("TableSpec", "`[table]`", "tables.md"),
    ("ColumnSpec", "A column of a table", "tables.md"),
    ("FootnoteSpec", "A footnote", "tables.md#several-numbers-in-a-cell"),
    ("Highlight", "A highlight", "tables.md#several-numbers-in-a-cell"),
    ("FigureSpec", "`[figure]`", "figures.md"),
    ("FigureLayer", "A layer", "figures.md#layers"),
    ("StyleSpec", "`[style]`", "figures.md#styles"),
    ("Templates", "`templates`", "templates.md#templates"),
    ("Markup", "Markup", "numbers.md#markup"),
];

fn link(heading: &str) -> String {
    let anchor: String = heading.to_lowercase().replace(' ', "-").replace(['`', '[', ']'], "");
    format!("[{}](#{anchor})", heading.to_lowercase().replace(['[', ']'], ""))
}

struct Reference<'a> {
    definitions: &'a Value,
    page: String,
}

impl Reference<'_> {
    /// The forms that a value may have.
    fn forms(&self, schema: &Value) -> IndexSet<String> {
        let one = |form: &str| IndexSet::from([form.to_owned()]);
        if let Some(name) = schema["$ref"].as_str().and_then(|path| path.rsplit('/').next()) {
            return match SECTIONS.iter().find(|(known, ..)| *known == name) {
                Some((_, heading, _)) => one(&link(heading)),
                None if name == "Names" => one("names"),
                None if name == "Role" => one("[roles](formats.md#roles-and-units)"),
                None => self.forms(&self.definitions[name]),
            };
        }
        if let Some(choices) = ["anyOf", "oneOf", "allOf"].iter().find_map(|key| schema[key].as_array()) {
            return choices.iter().flat_map(|choice| self.forms(choice)).collect();
        }
        if let Some(words) = schema["enum"].as_array().cloned().or(schema.get("const").map(|word| vec![word.clone()])) {
            return words.iter().map(|word| format!("`{}`", word.to_string().trim_matches('"'))).collect();
        }
        let types = schema["type"].as_array().cloned().unwrap_or(vec![schema["type"].clone()]);
        let mut forms = IndexSet::new();
        for kind in types.iter().filter_map(Value::as_str) {
            forms.extend(match kind {
                "string" => one("text"),
                "integer" | "number" => one("number"),
                "boolean" => IndexSet::from(["`true`", "`false`"].map(String::from)),
                "array" => one(&self.of("list", &schema["items"])),
                "object" => one(&self.of("map", &schema["additionalProperties"])),
                _ => IndexSet::new(),
            });
        }
        forms
    }

    fn of(&self, container: &str, item: &Value) -> String {
        let forms = Vec::from_iter(self.forms(item));
        if forms.is_empty() { container.to_owned() } else { format!("{container} of {}", forms.join(" or ")) }
    }

    /// Each key with the cells that follow it.
    fn rows(&self, section: &Value) -> IndexMap<String, String> {
        let mut rows = IndexMap::new();
        for (key, schema) in section["properties"].as_object().unwrap() {
            let is_section = SECTIONS.iter().any(|(_, heading, _)| *heading == format!("`[{key}]`"));
            if ["allow", "kind"].contains(&key.as_str()) || (is_section && schema.get("description").is_none()) {
                continue;
            }
            if key == "format" && (schema.get("const").is_some() || *schema == false) {
                continue;
            }
            let meaning = schema["description"].as_str().unwrap_or_else(|| panic!("`{key}` has no description"));
            let forms = Vec::from_iter(self.forms(schema)).join(", ");
            rows.insert(key.clone(), format!("{forms} | {}", meaning.replace('\n', " ")));
        }
        rows
    }

    fn table<'r>(&mut self, rows: impl IntoIterator<Item = (&'r String, &'r String)>) {
        self.page += "\n| Key | Takes | Meaning |\n|---|---|---|\n";
        for (key, cells) in rows {
            writeln!(self.page, "| `{key}` | {cells} |").unwrap();
        }
    }

    /// A table for each set of formats that have keys in common.
    fn sources(&mut self, formats: &[Value]) {
        let named = &formats[1..];
        let title = |format: &Value| format!("`{}`", format["title"].as_str().unwrap());
        let all: Vec<String> = named.iter().map(title).collect();
        writeln!(
            self.page,
            "\n`format` is one of {}.\nWithout it, the format is told from the content.",
            all.join(", ")
        )
        .unwrap();
        let mut by_formats: IndexMap<Vec<String>, IndexMap<String, String>> = IndexMap::new();
        for (key, cells) in self.rows(&formats[0]) {
            let takers = named.iter().filter(|format| format["properties"].get(&key).is_some()).map(title).collect();
            by_formats.entry(takers).or_default().insert(key, cells);
        }
        for (takers, rows) in by_formats {
            let others: Vec<&str> = all.iter().filter(|format| !takers.contains(format)).map(String::as_str).collect();
            let takers = match others.len() {
                0 => "every format".to_owned(),
                _ if takers.is_empty() => "[run folders](run-folders.md), which have no `format`".to_owned(),
                1..=4 => format!("every format but {}", others.join(", ")),
                _ => takers.join(", "),
            };
            writeln!(self.page, "\nFor {takers}:").unwrap();
            self.table(&rows);
        }
    }

    /// The keys that most kinds have, and then each kind's own.
    fn kinds(&mut self, kinds: &[Value], noun: &str) {
        let all: Vec<_> = kinds.iter().map(|kind| self.rows(kind)).collect();
        let mut common = IndexMap::new();
        for (key, cells) in all.iter().flatten() {
            if 2 * all.iter().filter(|rows| rows.get(key) == Some(cells)).count() > kinds.len() {
                common.insert(key.clone(), cells.clone());
            }
        }
        writeln!(self.page, "\n`kind` chooses one of the kinds below. Most kinds take these keys:").unwrap();
        self.table(&common);
        for (kind, rows) in kinds.iter().zip(&all) {
            let name = kind["properties"]["kind"]["enum"][0].as_str().unwrap();
            let of_what = if kind["title"] == "versus" { " of a comparison" } else { "" };
            writeln!(self.page, "\n### The {noun} `{name}`{of_what}").unwrap();
            let own: Vec<_> = rows.iter().filter(|(key, cells)| common.get(*key) != Some(cells)).collect();
            if !own.is_empty() {
                self.table(own);
            }
            let lacking: Vec<_> =
                common.keys().filter(|key| !rows.contains_key(*key)).map(|key| format!("`{key}`")).collect();
            if !lacking.is_empty() {
                writeln!(self.page, "\nIt does not take {}.", lacking.join(", ")).unwrap();
            }
        }
    }
}

#[test]
fn the_page_of_keys_is_that_of_the_schema() {
    let schema = Folder::with(&[]).ok(&["schema"]).json();
    let mut reference = Reference { definitions: &schema["definitions"], page: START.to_owned() };
    let links: Vec<String> =
        SECTIONS.iter().filter(|(_, heading, _)| heading.contains('[')).map(|(_, heading, _)| link(heading)).collect();
    writeln!(reference.page, "\nThe sections are {}.\n\n## The top of the recipe", links.join(", ")).unwrap();
    reference.table(&reference.rows(&schema));
    for (name, heading, page) in &SECTIONS {
        writeln!(reference.page, "\n## {heading}\n\n[How it works]({page})").unwrap();
        let definition = &schema["definitions"][name];
        match (*name, definition["anyOf"].as_array()) {
            ("Source", Some(formats)) => reference.sources(formats),
            ("FigureSpec", Some(kinds)) => reference.kinds(kinds, "figure"),
            ("FigureLayer", Some(kinds)) => reference.kinds(kinds, "layer"),
            _ => reference.table(&reference.rows(definition)),
        }
    }
    for (name, definition) in schema["definitions"].as_object().unwrap() {
        let is_listed = SECTIONS.iter().any(|(known, ..)| known == name);
        assert!(is_listed || definition.get("properties").is_none(), "the keys of {name} are on no page");
    }

    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/reference/keys.md");
    if std::env::var("INSTA_UPDATE").is_ok_and(|update| update == "always") {
        std::fs::write(path, &reference.page).unwrap();
    }
    assert!(std::fs::read_to_string(path).unwrap() == reference.page, "{path} is stale");
}
