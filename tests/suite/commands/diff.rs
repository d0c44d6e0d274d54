use serde_json::json;

use crate::fixture::{COMPARE, Folder, RUNS};
use crate::presets::campaign::two_kernels;

#[test]
fn a_repair_that_becomes_a_timeout_moves_one_kernel_and_its_totals() {
    let folder = two_kernels();
    folder.write("report.toml", "preset = \"gpurepair\"\ndata = \"c\"\ntemplates = \"paper\"");
    folder.write("paper/main.tex", "@@cuda@@\n@@cuda_repairable_gr_repaired@@\n");
    folder.ok(&["build"]);
    folder.ok(&["diff"]).prints(&["Nothing changed."]);
    folder.replace("c/gpurepair/r-1.csv", "b/kernel.cu,PASS", "b/kernel.cu,FAIL(7)");

    let diff = folder.ok(&["diff", "--json"]).json();
    let left = ["repaired_count", "repaired_unchanged", "total", "cuda_repairable_gr_repaired", "repaired"];
    let entered = ["cuda_repairable_gr_timeout"];
    assert_eq!(diff["moves"].as_array().unwrap().iter().map(|moved| &moved["row"]).collect::<Vec<_>>(), ["CUDA/b"; 2]);
    let sets = |side: &str| {
        diff["moves"]
            .as_array()
            .unwrap()
            .iter()
            .flat_map(|moved| moved[side].as_array().unwrap())
            .map(|set| set.as_str().unwrap())
            .collect::<std::collections::BTreeSet<_>>()
    };
    assert_eq!((sets("left"), sets("entered")), (left.into(), entered.into()));
    let change = |key: &str| {
        diff["values"]
            .as_array()
            .unwrap()
            .iter()
            .find(|change| change["key"] == key)
            .map(|change| json!([change["old"], change["new"], change["used_at"]]))
    };
    assert_eq!(change("cuda_repairable_gr_repaired"), Some(json!(["1", "0", ["paper/main.tex:2"]])));
    assert_eq!([change("cuda"), change("cuda_repairable"), change("gpurepair_time")], [None, None, None]);

    let before = folder.snapshot("");
    folder.fails(&["build", "--check"], &["stale: build/report/main.tex"]);
    assert!(folder.snapshot("") == before);
    folder.ok(&["build"]);
    folder.ok(&["build", "--check"]);
}

#[test]
fn a_saved_file_shows_flipped_claims_and_the_lines_with_val() {
    let folder = Folder::project(
        RUNS,
        &format!("[claim.c]\nthat = \"val('main.new.solved') = 3\"\nsays = \"a | b\"\n{COMPARE}"),
    );
    folder.write("thesis.tex", "\nWe solve \\val{main.new.solved}.\n");
    folder.ok(&["build"]);
    folder.write("submitted.json", folder.read("build/values.json"));
    folder.replace("runs.csv", "new,c,ok,30", "new,c,timeout,100");
    folder.ok(&["diff", "--against", "submitted.json"]).prints(&[
        "c is now false",
        "thesis.tex:2",
        "new, c\n    left:    main.new.solved\n    entered: main.new.timeout",
    ]);
    folder.ok(&["diff", "--markdown"]).prints(&["| `main.new.solved` | `3` | `2` | `thesis.tex:2` |", "`a \\| b`"]);
    folder.fails(&["build", "--check"], &["the claim `c` is false"]);
    folder.replace("submitted.json", "\"version\": 1", "\"version\": 2");
    folder.fails(&["diff", "--against", "submitted.json"], &["version 2"]);
}

#[test]
fn version_1_of_the_values_file_is_read() {
    let stored = r#"{"version": 1, "values": {"all": {"value": 1, "shown": "1"}}, "cells": {}, "sets": {"all": {"of": "runs", "keys": ["runs.csv:2"]}}, "claims": []}"#;
    let folder = Folder::project("x\n1\n2\n", "[set.all]\nfrom = \"runs\"");
    folder.write("old.json", stored);
    folder.ok(&["diff", "--against", "old.json"]).prints(&["all  1  ->  2", "runs.csv:3"]);
}
