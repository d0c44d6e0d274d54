//! What release a2021d6 stored opens with the same values.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::fixture::Folder;

fn released(name: &str) -> Folder {
    let folder = Folder::with(&[]);
    folder.copy(&format!("tests/released/{name}"), ".");
    folder
}

/// That release approximated p-values even for a few pairs.
const P_VALUES: [&str; 2] = [".p", ".p_holm"];

/// Without the cells that CHANGELOG.md says have other keys in the preset.
fn without_rekeyed_cells(stored: &str) -> String {
    let mut stored: Value = serde_json::from_str(stored).unwrap();
    let is_rekeyed = |key: &str| key.starts_with("results[") || key.starts_with("benchmark_summary[");
    stored["cells"].as_object_mut().unwrap().retain(|key, _| !is_rekeyed(key));
    stored.to_string()
}

/// Every stored value and cell is still there, and is shown as it was. `corrected` lists the keys that were wrong.
#[track_caller]
fn assert_same_values(stored: &str, built: &str, corrected: &[&str]) {
    let stored: Value = serde_json::from_str(stored).unwrap();
    let built: Value = serde_json::from_str(built).unwrap();
    for part in ["values", "cells"] {
        for (key, old) in stored[part].as_object().unwrap() {
            // Keys no longer have the folder that all files share.
            let new = &built[part][key.replace("[logs/", "[")];
            if corrected.iter().any(|ending| key.ends_with(ending)) {
                assert!(new["value"].is_number(), "{key} is gone");
                continue;
            }
            assert_eq!(new["shown"], old["shown"], "{key}");
            match (old["value"].as_f64(), new["value"].as_f64()) {
                (Some(old), Some(new)) => assert!((old - new).abs() <= old.abs() * 1e-13, "{key}: {old}, {new}"),
                _ => assert_eq!(new["value"], old["value"], "{key}"),
            }
        }
    }
    for (name, set) in stored["sets"].as_object().unwrap() {
        let members =
            |set: &Value| BTreeSet::from_iter(set["keys"].as_array().into_iter().flatten().map(Value::to_string));
        assert!(built["sets"][name].is_object(), "{name} is gone");
        assert_eq!(members(&built["sets"][name]), members(set), "{name}");
    }
    assert_eq!(built["claims"], stored["claims"]);
}

#[test]
fn an_output_folder_is_taken_over_with_its_manifest() {
    let folder = released("thesis");
    let stored = folder.read("build/values.json");
    let files = folder.snapshot("build");
    folder.ok(&["diff"]);

    let messages = folder.ok(&["build"]).stderr;
    assert!(!messages.contains("replaced"), "{messages}");
    // It added up other benchmarks for each solver.
    let subtotals = ["Subtotal,ours]", "Subtotal,baseline]", "Subtotal,rival]"];
    assert_same_values(&stored, &folder.read("build/values.json"), &[&P_VALUES[..], &subtotals].concat());
    for name in files.keys() {
        // Only pgfplots needs them.
        assert_eq!(
            folder.path("build").join(name).exists(),
            name.extension().is_none_or(|ending| ending != "dat"),
            "{name:?}"
        );
    }
}

#[test]
fn a_hand_edit_is_still_told_from_the_stored_manifest() {
    let folder = released("thesis");
    folder.write("build/tables/overview.tex", "mine");
    folder.fails(&["build"], &["edited by hand"]);
}

#[test]
fn a_recipe_from_init_gives_its_values() {
    let folder = released("guessed");
    folder.ok(&["build", "--strict"]);
    assert_same_values(&folder.read("values.json"), &folder.read("build/values.json"), &P_VALUES);
}

#[test]
fn the_gpurepair_values_come_from_the_copied_recipe_and_from_the_built_in_one() {
    let folder = released("gpurepair");
    folder.copy("data", "data");
    folder.fails(&["build"], &["truncated-division", "div(a, b)"]);
    folder.replace("report.toml", "n / 10", "div(n, 10)");
    folder.ok(&["build"]);
    assert_same_values(&folder.read("values.json"), &folder.read("build/values.json"), &[]);
    folder.ok(&["summary", "data"]);
    assert_same_values(&without_rekeyed_cells(&folder.read("values.json")), &folder.read("data/values.json"), &[]);
}

#[test]
fn a_record_file_is_written_alike_and_stands_for_its_tree() {
    let folder = released("gpurepair");
    folder.copy("data", "data");
    let tree = "data/gpurepair/gpurepair-snapshot-1";
    folder.ok(&["metrics", tree, "data/gpurepair/gpurepair-1.csv", "again.csv"]);
    assert_eq!(folder.read("again.csv"), folder.read("gpurepair-1.metrics.csv"));

    std::fs::remove_dir_all(folder.path(tree)).unwrap();
    folder.write("data/gpurepair/gpurepair-1.metrics.csv", folder.read("gpurepair-1.metrics.csv"));
    folder.ok(&["summary", "data"]);
    assert_same_values(&without_rekeyed_cells(&folder.read("values.json")), &folder.read("data/values.json"), &[]);
}

#[test]
#[cfg(unix)]
fn a_saved_sweep_is_read_and_resumed() {
    let folder = released("sweep");
    let commands = ["--command", "a=echo time: {size} ms", "--command", "b=echo time: {size}0 us"];
    folder.ok(&[&["sweep", "s", "--resume", "--sizes", "2,4,8"], &commands[..]].concat());
    assert_eq!(
        folder.query("SELECT backend, size, time_ms FROM points ORDER BY 1, 2", &["s.sweep.jsonl"]),
        "a,2,2;a,4,4;a,8,8;b,2,0.02;b,4,0.04;b,8,0.08"
    );
}
