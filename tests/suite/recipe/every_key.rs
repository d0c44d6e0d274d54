//! Every key of the schema changes some output. The cases are in `every_key.toml`.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use serde::Deserialize;
use serde_json::{Map, Value};

use crate::fixture::{BINARY, Folder, Run};

/// One piece of code serves these in all kinds of figure, so they are tried on lines.
const OF_EVERY_FIGURE: [&str; 9] =
    ["draw", "hatch", "images", "layer", "legend", "notes", "placement", "share", "width"];
const OF_EVERY_SUMMARY: [&str; 7] = ["better", "limit", "measure", "population", "priority", "rule", "status"];
const KINDS: [&str; 8] = ["bars", "box", "cdf", "heatmap", "histogram", "scatter", "timeline", "violin"];
const OF_EVERY_SCALE: [&str; 6] = ["min", "max", "ticks", "format", "scale", "threshold"];

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Cases {
    /// Every case has these files.
    files: BTreeMap<String, String>,
    /// Changes that cases share, by name.
    shared: BTreeMap<String, Map<String, Value>>,
    pub case: Vec<Case>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Case {
    /// The schema's definition, or a figure kind.
    pub of: String,
    recipe: String,
    /// A JSON pointer to the table that is changed.
    at: String,
    /// Each is tried alone.
    #[serde(default)]
    change: Map<String, Value>,
    #[serde(default)]
    refused: Map<String, Value>,
    #[serde(default)]
    shared: Vec<String>,
    #[serde(default)]
    flags: Vec<String>,
}

impl Cases {
    pub fn load() -> Self {
        toml::from_str(include_str!("every_key.toml")).unwrap()
    }

    pub fn changes(&self, case: &Case) -> Map<String, Value> {
        let mut changes = Map::new();
        for name in &case.shared {
            changes.extend(self.shared[name].clone());
        }
        changes.extend(case.change.clone());
        changes
    }

    /// A folder with the case's recipe, in which `changes` are made.
    pub fn folder(&self, case: &Case, changes: Map<String, Value>) -> Folder {
        let mut recipe: Value = toml::from_str(&case.recipe).unwrap();
        if recipe.get("source").is_none() {
            recipe["source"]["runs"]["path"] = "runs.csv".into();
        }
        // Drawing them would take most of the test's time.
        recipe["figure_images"] = serde_json::json!([]);
        // A column that is tried as the status may have words of any kind.
        if changes.contains_key("status") {
            recipe["allow"] = serde_json::json!(["unrecognised-status", "ignored-failure"]);
        }
        recipe.pointer_mut(&case.at).unwrap().as_object_mut().unwrap().extend(changes);
        let folder = Folder::with(&[("report.toml", &toml::to_string(&recipe).unwrap())]);
        for (name, text) in &self.files {
            folder.write(name, text);
        }
        if case.recipe.contains("gpurepair") {
            folder.copy("data", "campaign");
        }
        if case.recipe.contains("in/") {
            folder.copy("tests/inputs", "in");
        }
        folder
    }
}

#[derive(PartialEq)]
struct Outputs {
    files: BTreeMap<PathBuf, Vec<u8>>,
    printed: String,
    warnings: Vec<String>,
}

fn build(folder: &Folder, flags: &[String]) -> Result<Outputs, String> {
    let mut command = folder.program(BINARY, &["build"]);
    if !flags.is_empty() {
        folder.write("bin/latexmk", include_str!("../latexmk.sh"));
        folder.program("chmod", &["+x", "bin/latexmk"]).status().unwrap();
        command.env("PATH", format!("{}:{}", folder.path("bin").display(), std::env::var("PATH").unwrap()));
    }
    let run = Run::of(command.args(flags));
    // A refusal, or a warning that the key has no effect, is not the key's effect.
    if run.status != Some(0) || run.stderr.contains("[no-effect]") || run.stderr.contains("[unmatched-name]") {
        return Err(run.stderr);
    }
    let mut files = BTreeMap::new();
    for (path, (bytes, _)) in folder.snapshot("build") {
        // These quote the recipe, and so would differ whatever the key does.
        let quotes_recipe = path.ends_with("report.html") || path.to_string_lossy().starts_with('.');
        if !quotes_recipe {
            files.insert(path, bytes);
        }
    }
    let is_warning = |line: &&str| line.starts_with("warning[") || line.contains("= help:");
    let warnings = run.stderr.lines().filter(is_warning).map(String::from).collect();
    Ok(Outputs { files, printed: run.stdout, warnings })
}

#[test]
fn each_change_changes_an_output() {
    let cases = Cases::load();
    let mut faults = Vec::new();
    for case in &cases.case {
        let before = build(&cases.folder(case, Map::new()), &case.flags);
        let before = before.unwrap_or_else(|messages| panic!("{}:\n{messages}", case.of));
        assert!(build(&cases.folder(case, Map::new()), &case.flags).is_ok_and(|again| again == before), "{}", case.of);
        for (key, value) in cases.changes(case) {
            match build(&cases.folder(case, Map::from_iter([(key.clone(), value)])), &case.flags) {
                Ok(after) if after != before => {}
                Ok(_) => faults.push(format!("{}.{key} changes nothing", case.of)),
                Err(messages) => faults.push(format!("{}.{key}:\n{messages}", case.of)),
            }
        }
        for change in case.refused.clone() {
            cases.folder(case, Map::from_iter([change])).run(&["build"]).exits(1);
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

fn add_keys(owner: &str, schema: &Value, keys: &mut BTreeSet<String>) {
    for key in schema["properties"].as_object().into_iter().flat_map(Map::keys) {
        keys.insert(format!("{owner}.{key}"));
    }
}

#[test]
fn each_key_of_the_schema_has_a_change() {
    let schema = Folder::with(&[]).ok(&["schema"]).json();
    let mut keys = BTreeSet::new();
    add_keys("Recipe", &schema, &mut keys);
    for (name, definition) in schema["definitions"].as_object().unwrap() {
        add_keys(name, definition, &mut keys);
        for variant in definition["anyOf"].as_array().into_iter().flatten() {
            // Formats share the code behind a key. Figure kinds do not.
            let owner = if name == "FigureSpec" { variant["title"].as_str().unwrap() } else { name };
            add_keys(owner, variant, &mut keys);
        }
    }
    // One piece of code serves `allow` in all sections, and `kind` in all figures.
    keys.retain(|key| !key.ends_with(".allow") || key == "Recipe.allow" || key == "Compare.allow");
    keys.retain(|key| !key.ends_with(".kind") || key == "bars.kind");

    let is_of_scale = |key: &str| {
        key.split_once('_').is_some_and(|(scale, rest)| ["x", "y"].contains(&scale) && OF_EVERY_SCALE.contains(&rest))
    };
    let is_shared = |key: &str| OF_EVERY_FIGURE.contains(&key) || is_of_scale(key);
    keys.retain(|key| {
        key.split_once('.').is_some_and(|(owner, key)| ["Recipe", "lines"].contains(&owner) || !is_shared(key))
    });
    keys.retain(|key| {
        key.split_once('.').is_some_and(|(kind, key)| !KINDS.contains(&kind) || !OF_EVERY_SUMMARY.contains(&key))
    });
    // A layer of a kind that a figure can be runs the figure's code.
    let of_kinds: BTreeSet<String> = ["lines", "bars", "box", "scatter", "cdf"]
        .iter()
        .flat_map(|kind| {
            keys.iter().filter_map(move |key| key.strip_prefix(kind)).map(|key| format!("FigureLayer{key}"))
        })
        .collect();
    keys.retain(|key| !of_kinds.contains(key));

    let cases = Cases::load();
    let mut changed = BTreeSet::new();
    for case in &cases.case {
        changed.extend(cases.changes(case).keys().chain(case.refused.keys()).map(|key| format!("{}.{key}", case.of)));
    }
    assert_eq!(keys.difference(&changed).collect::<Vec<_>>(), [""; 0]);
}
