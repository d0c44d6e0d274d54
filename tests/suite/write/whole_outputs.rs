//! Snapshots of whole outputs. They show that something changed; the other tests say what is right.
//! `INSTA_UPDATE=always make test` writes them anew, to be reviewed as a diff.

use std::fmt::Write;

use crate::fixture::{COMPARE, Folder, RUNS};

/// The files under `root` whose paths `is_wanted` accepts, each under its name.
fn files(folder: &Folder, root: &str, is_wanted: impl Fn(&str) -> bool) -> String {
    let mut text = String::new();
    for (path, (bytes, _)) in folder.snapshot(root) {
        let name = path.to_str().unwrap();
        if is_wanted(name) {
            writeln!(text, "==== {name}\n{}", String::from_utf8(bytes).unwrap()).unwrap();
        }
    }
    text
}

/// The lines of a values file in order of their keys, as the order of sections is no result.
fn sorted_values(text: &str) -> String {
    let mut lines: Vec<&str> = text.lines().map(|line| line.trim_end_matches([',', '}'])).collect();
    lines.sort_unstable();
    lines.join("\n")
}

fn thesis() -> Folder {
    let folder = Folder::with(&[]);
    folder.copy("tests/released/thesis", ".");
    std::fs::remove_dir_all(folder.path("build")).unwrap();
    folder.replace(
        "report.toml",
        "version = 1\ntitle = \"Synthetic solvers\"",
        "draw = \"pgfplots\"\ntitle = \"Synthetic solvers\"",
    );
    folder
}

#[test]
fn every_kind_of_table_and_figure() {
    let folder = thesis();
    let printed = folder.ok(&["build"]).stdout;
    insta::assert_snapshot!("terminal", printed);
    insta::assert_snapshot!("latex", files(&folder, "build", |name| name.ends_with(".tex")));
    insta::assert_snapshot!("data_files", files(&folder, "build", |name| name.ends_with(".dat")));
    insta::assert_snapshot!("csv", files(&folder, "build", |name| name.ends_with(".csv")));
    insta::assert_snapshot!("values", sorted_values(&folder.read("build/values.json")));

    let page = folder.read("build/report.html");
    let (_, figures) = page.split_once("<h2 id=figures>").unwrap();
    insta::assert_snapshot!("svg", figures.split_once("<h2 ").unwrap().0);
}

#[test]
fn explanations() {
    let folder = thesis();
    let mut text = String::new();
    for name in ["main.k+.speedup", "main.k+.par2", "ours_median", "times[adder.adder_16,ours]", "baseline_unsolved"] {
        writeln!(text, "{}", folder.ok(&["explain", name]).stdout).unwrap();
    }
    text += &folder.ok(&["explain", "--row", "crypto_64"]).stdout;
    insta::assert_snapshot!("explanations", text);
}

#[test]
fn the_gpurepair_report() {
    let folder = Folder::with(&[]);
    folder.copy("data", "data");
    folder.ok(&["summary", "data", "--output", "out"]);
    insta::assert_snapshot!("gpurepair_report", files(&folder, "out/report", |_| true));
    insta::assert_snapshot!("gpurepair_analysis", files(&folder, "out/analysis", |_| true));
    insta::assert_snapshot!("gpurepair_summary", folder.read("out/summary.csv"));
}

#[test]
fn messages() {
    let recipes = [
        "[set.a]\nfrom = \"runs\"\nwher = \"1\"",
        "title = \"a",
        "[set.a]\nfrom = \"rns\"",
        "[value.a]\nfrom = \"runs\"\nis = \"sum(tiem)\"",
        "[set.a]\nfrom = \"b\"\n[view.b]\nsql = \"SELECT * FROM a\"",
        "[claim.c]\nthat = \"val('main.new.solved') > 3\"\nsays = \"We solve all.\"",
        "[figure.f]\nkind = \"bars\"\nfrom = \"runs\"\nx = \"tool\"\ny = \"time\"\naspect = 9",
        "[source.bad]\npath = \"bad.csv\"",
        "templates = \"paper\"",
        "[table.t]\nfrom = \"runs\"\ncaption = \"On {main.benchmark} inputs\"",
    ];
    let mut text = String::new();
    for recipe in recipes {
        let folder = Folder::project(RUNS, &format!("{recipe}\n{COMPARE}"));
        folder.write("bad.csv", "name,time\na,1\nb,2\nc,slow\n");
        folder.write("paper/p.tex", "Intro.\nWe solve @@main.new.solvd@@.\n");
        writeln!(text, "{}", folder.run(&["build", "--strict"]).exits(1).stderr).unwrap();
    }
    insta::assert_snapshot!("messages", text);
}
