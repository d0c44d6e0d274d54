//! An output folder names no folder above the data, and holds no column that the recipe does not use.

use std::collections::BTreeSet;
use std::io::Read;

use base64::Engine;

use crate::fixture::{Folder, contains};
use crate::presets::campaign::two_kernels;

const MARKER: &str = "xyzzy";

/// A format, its sample in `tests/inputs`, a measure of its first table, and the texts that the marker is put behind.
const SAMPLES: [(&str, &str, &str, &[&str]); 32] = [
    ("yaml", "config.yaml", "seed", &["adam", "two"]),
    ("toml", "config.toml", "seed", &["warm"]),
    ("value", "value.txt", "value", &[]),
    ("csv", "private.csv", "time", &["node", "--fast"]),
    ("tsv", "private.tsv", "time", &["node", "--fast"]),
    ("table", "drawn.md", "old_time", &["a b"]),
    ("xlsx", "book.xlsx", "time", &[]),
    ("ods", "book.ods", "time", &[]),
    ("json", "private.jsonl", "time", &["node", "--fast"]),
    ("jsonl", "private.jsonl", "time", &["node", "--fast"]),
    ("log", "run.log", "blocks", &["SAT"]),
    ("benchexec", "benchexec.xml", "cputime", &["tool=\"T", "name=\"a"]),
    ("hyperfine", "hyperfine.json", "time", &["\"a"]),
    ("gbench", "harness/gbench.txt", "mean_ns", &["\nA", "no input"]),
    ("gobench", "harness/gobench.txt", "mean", &["Example", "example.org/", "Find", "linux"]),
    ("jmh", "harness/jmh.json", "mean", &["p.B", "\"8"]),
    ("criterion", "harness/criterion.txt", "mean", &["sort"]),
    ("libtest", "harness/libtest.txt", "median", &["copy"]),
    ("pytest-benchmark", "harness/pytest-benchmark.json", "mean", &["Example", "Linux", "test_a"]),
    ("pyperf", "harness/pyperf.json", "mean", &["only"]),
    ("time", "harness/time.log", "time", &["prog"]),
    ("perfstat", "harness/perfstat.txt", "time", &["prog"]),
    ("nvbench", "harness/nvbench.json", "mean", &["Example", "copy", "no memory"]),
    ("nsys", "harness/nsys.csv", "mean", &["fill"]),
    ("rocprof", "harness/rocprof.csv", "mean", &["add"]),
    ("lab", "harness/lab.json", "total_time", &["\"r/", "\"d"]),
    ("rebench", "harness/rebench.data", "mean", &["Sort", "vm", "micro"]),
    ("queue", "t--queue.csv", "time_mean_ms", &["Example", "amdgpu", "BWD"]),
    ("oneprof", "result.7.bin", "total_ns", &[]),
    ("ncu", "ncu.csv", "total_ms", &["other"]),
    ("smtx", "matrix.smtx", "nnz", &[]),
    ("sweep", "sweep.txt", "time_ms", &["sort", "compute"]),
];

fn unpacked(html: &str) -> String {
    let packed = html.split_once("id=data>").unwrap().1.split_once('<').unwrap().0;
    let bytes = base64::engine::general_purpose::STANDARD.decode(packed).unwrap();
    let mut text = String::new();
    flate2::read::GzDecoder::new(&bytes[..]).read_to_string(&mut text).unwrap();
    text
}

/// The files under `output` that have the marker, in their name, their bytes or their packed data.
fn leaks(folder: &Folder, output: &str) -> Vec<String> {
    let mut leaks = Vec::new();
    for (name, (bytes, _)) in folder.snapshot(output) {
        let name = name.display().to_string();
        let mut text = format!("{name} {}", String::from_utf8_lossy(&bytes));
        if name == "report.html" {
            text += &unpacked(&text);
        }
        if let Some(at) = text.find(MARKER) {
            leaks
                .push(format!("{name}: {}", &text[text.floor_char_boundary(at.saturating_sub(80))..at + MARKER.len()]));
        }
    }
    leaks
}

#[test]
fn each_format_has_a_sample() {
    let schema = Folder::with(&[]).ok(&["schema"]).json();
    let formats = BTreeSet::from_iter(
        schema["definitions"]["Format"]["enum"].as_array().unwrap().iter().map(|name| name.as_str().unwrap()),
    );
    assert_eq!(formats, SAMPLES.iter().map(|sample| sample.0).chain(["gpurepair"]).collect());
}

#[test]
fn no_format_leaks_its_path_or_an_unused_column() {
    let mut all = Vec::new();
    for (format, sample, measure, marked) in SAMPLES {
        let folder = Folder::with(&[]);
        folder.copy("tests/inputs", "samples");
        for text in marked {
            folder.replace(&format!("samples/{sample}"), text, &format!("{text}{MARKER}"));
        }
        let name = sample.rsplit('/').next().unwrap();
        let bytes = std::fs::read(folder.path(&format!("samples/{sample}"))).unwrap();
        folder.write(&format!("home/{MARKER}/results/{name}"), bytes);
        // The path is absolute, and its marker is an unused column too.
        let path = folder.path("home").display().to_string().replace('\\', "/");
        let recipe = format!(
            "backends = ['latex', 'typst', 'markdown']\nallow = ['unlike-units', 'pooled-setting']\n\
             source.runs = {{ format = '{format}', path = '{path}/{{owner}}/results/{name}' }}\n\
             view.timed.sql = 'SELECT *, 1 AS one FROM runs WHERE {measure} IS NOT NULL'\n\
             value.most = {{ from = 'timed', is = 'count({measure})' }}\n\
             table.t = {{ from = 'timed', rows = ['one'], columns = ['{measure}'], aggregate = 'count' }}\n\
             figure.f = {{ kind = 'bars', from = 'timed', x = 'one', y = '{measure}', aggregate = 'count' }}\n\
             export.'e.csv' = {{ from = 'runs', headers = ['_file', '{measure}'] }}\n"
        );
        folder.write("paper/report.toml", recipe);
        folder.ok(&["build", "paper"]);
        folder.ok(&["explain", "most", "-r", "paper"]).prints(&[MARKER]);
        contains(&unpacked(&folder.read("paper/build/report.html")), &[name]);
        all.extend(leaks(&folder, "paper/build").iter().map(|leak| format!("{format}: {leak}")));
    }
    assert_eq!(all, [""; 0]);
}

#[test]
fn a_campaign_does_not_leak_its_folder() {
    let folder = two_kernels();
    std::fs::create_dir(folder.path(MARKER)).unwrap();
    let campaign = folder.path(&format!("{MARKER}/c"));
    std::fs::rename(folder.path("c"), &campaign).unwrap();
    folder.ok(&["summary", campaign.to_str().unwrap()]);
    assert!(folder.path(&format!("{MARKER}/c/report/main.tex")).is_file());
    assert_eq!(leaks(&folder, &format!("{MARKER}/c/report")), [""; 0]);
}

fn programs() -> Folder {
    let mut rows = "tool,benchmark,host,time\n".to_owned();
    for (tool, time) in [("old", 8), ("new", 2)] {
        for input in ["sat/a.cnf", "unsat/a.cnf"] {
            rows += &format!(
                "/home/{MARKER}/bin/{tool} -q,C:\\Users\\{MARKER}\\{},{MARKER}-pc,{time}\n",
                input.replace('/', "\\")
            );
        }
    }
    Folder::with(&[(&format!("{MARKER}/runs.csv"), &rows)])
}

#[test]
fn what_init_writes_has_names_from_below_their_shared_folder() {
    let folder = programs();
    folder.ok(&["init", &format!("{MARKER}/runs.csv")]);
    folder.ok(&["build"]);
    assert_eq!(leaks(&folder, "build"), [""; 0]);
    contains(&folder.read("build/tables/details.csv"), &["new -q", "\nsat\\a.cnf", "unsat\\a.cnf"]);
}

#[test]
fn the_recipe_can_show_a_column_and_keep_the_paths() {
    let source = format!("source.runs.path = '{MARKER}/runs.csv'");
    for keys in [
        "table.t = { from = 'runs', rows = ['host'], columns = ['time'], aggregate = 'count' }",
        "full_paths = true\nvalue.v = { from = 'runs', is = 'count(*)' }",
    ] {
        let folder = programs();
        folder.write("report.toml", format!("{source}\n{keys}"));
        folder.ok(&["build"]);
        assert!(leaks(&folder, "build").iter().any(|leak| leak.starts_with("report.html")), "{keys}");
    }
}

#[test]
#[ignore = "needs LaTeX"]
fn compiling_leaks_no_folder() {
    let folder = Folder::with(&[
        (&format!("{MARKER}/r.csv"), "tool,time\na,1\n"),
        (&format!("{MARKER}/report.toml"), "source.runs.path = 'r.csv'\ntable.t.from = 'runs'"),
    ]);
    folder.ok(&["build", folder.path(MARKER).to_str().unwrap(), "--pdf"]);
    assert_eq!(leaks(&folder, &format!("{MARKER}/build")), [""; 0]);
}

#[test]
fn paths_of_several_kinds_lose_their_folders_and_addresses_do_not() {
    let shown = |names: [&str; 3]| {
        let rows = format!("name,time\n{},1\n{},2\n{},3\n", names[0], names[1], names[2]);
        let folder = Folder::project(&rows, "export.'e.csv' = { from = 'runs', headers = ['name'] }");
        folder.ok(&["build"]);
        Vec::from_iter(folder.read("build/e.csv").lines().skip(1)).join(" ")
    };
    assert_eq!(shown(["/home/me/w/x/a", "/home/me/w/y/a", "/home/you/b"]), "x/a y/a b");
    assert_eq!(shown(["/scratch/me/ours", "/usr/bin/z3", "~me/old"]), "ours z3 old");
    assert_eq!(shown(["GET /api/v1/a", "PUT /api/v1/b", "c"]), "GET /api/v1/a PUT /api/v1/b c");
    assert_eq!(shown(["file:///data/me/a", "file:///data/me/b", "c"]), "file://a file://b c");
    assert_eq!(shown(["/users/list", "/orders/new", "/health/ready"]), "/users/list /orders/new /health/ready");
}

#[test]
fn neither_a_status_nor_an_earlier_build_keeps_a_path() {
    let folder = programs();
    let runs = format!("{MARKER}/runs.csv");
    let failure = format!("error: no /home/{MARKER}/x.cfg");
    let rows =
        |time: u32| format!("tool,benchmark,status,time\n/{MARKER}/old,a,ok,{time}\n/{MARKER}/new,a,{failure},1\n");
    let compare = "compare.main = { from = 'runs', tool = 'tool', benchmark = 'benchmark', measure = 'time', solved = \"status = 'ok'\" }";
    for (time, full_paths) in [(8, true), (9, true), (9, false)] {
        folder.write(&runs, rows(time));
        folder.write("report.toml", format!("full_paths = {full_paths}\nsource.runs.path = '{runs}'\n{compare}"));
        folder.ok(&["build"]);
    }
    assert_eq!(leaks(&folder, "build"), [""; 0]);
}
