use std::process::Stdio;

use crate::fixture::{BINARY, Folder, RUNS};

#[test]
fn every_command_shows_an_example_and_bad_usage_exits_with_2() {
    let folder = Folder::with(&[]);
    for command in [
        "init",
        "build",
        "inspect",
        "query",
        "values",
        "explain",
        "diff",
        "summary",
        "metrics",
        "sweep",
        "completions",
        "schema",
    ] {
        folder.ok(&[command, "--help"]).prints(&["Example", &format!("  benchtex {command}")]);
    }
    folder.run(&["build", "--pfd"]).exits(2);
    folder.fails(&["build"], &["there is no report.toml", "benchtex init"]);
}

#[test]
fn completions_and_the_schema_know_the_commands_and_keys() {
    let folder = Folder::with(&[]);
    folder.ok(&["completions", "bash"]).prints(&["--strict"]);
    let schema = folder.ok(&["schema"]).json();
    assert_eq!(schema["additionalProperties"], false);
    assert!(schema["definitions"]["Compare"]["properties"]["baseline"]["description"].is_string());
}

#[test]
fn a_closed_pipe_is_no_error() {
    let folder = Folder::with(&[("r.csv", RUNS)]);
    let sql = "SELECT * FROM runs a, runs b, runs c, runs d";
    let mut child =
        folder.program(BINARY, &["query", sql, "r.csv"]).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty());
}

#[test]
fn no_color_turns_colours_off() {
    let folder = Folder::with(&[]);
    let is_coloured = |no_color| {
        folder
            .program(BINARY, &["build"])
            .envs([("CLICOLOR_FORCE", "1"), ("NO_COLOR", no_color)])
            .output()
            .unwrap()
            .stderr
            .contains(&0x1b)
    };
    assert!(is_coloured("") && !is_coloured("1"));
}
