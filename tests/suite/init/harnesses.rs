//! `init` on the files of harnesses.

use serde_json::json;

use crate::fixture::{Folder, contains};
use crate::read::harness_details::hyperfine;

fn built(folder: &Folder, data: &[&str]) -> String {
    folder.ok(&[&["init"], data].concat());
    folder.ok(&["build"]);
    folder.read("report.toml")
}

#[test]
fn each_harness_gets_its_format_and_a_table() {
    for (file, format, shown) in [
        ("gobench.txt", "gobench", "12.0 ns"),
        ("jmh.json", "jmh", "2500"),
        ("jmh.csv", "jmh", "1.50 ms"),
        ("criterion.txt", "criterion", "2.00 ms"),
        ("pytest-benchmark.json", "pytest-benchmark", "500 ms"),
        ("pyperf.json", "pyperf", "3.00 s"),
        ("nvbench.json", "nvbench", "500 ms"),
        ("nsys.csv", "nsys", "9.00 µs"),
        ("rocprof.csv", "rocprof", "8.00 ns"),
        ("lab.json", "lab", "2.50"),
        ("rebench.data", "rebench", "5.00 ms"),
        ("perfstat.txt", "perfstat", "1.25"),
        ("hyperfine.csv", "hyperfine", "250 ms"),
        ("gbench.csv", "gbench", "1.50 µs"),
    ] {
        let folder = Folder::with(&[]);
        folder.copy("tests/inputs/harness", "in");
        contains(&built(&folder, &[&format!("in/{file}")]), &[&format!("format = \"{format}\"")]);
        contains(&folder.read("build/tables/overview.csv"), &[shown]);
    }
}

#[test]
fn two_folders_are_two_tools_whose_files_are_repeats() {
    let folder = Folder::with(&[]);
    for (side, rate) in [("before", 100), ("after", 50)] {
        for run in 1..=4 {
            let stats = json!({ "score": rate + run, "scoreUnit": "ops/s" });
            let result = json!([{ "benchmark": "p.B.run", "mode": "thrpt", "primaryMetric": stats }]);
            folder.write(&format!("{side}/run{run}.json"), result.to_string());
        }
    }
    built(&folder, &["before", "after"]);
    folder.ok(&["build", "--strict"]);
    // The medians are 102.5 and 52.5.
    assert_eq!(folder.shown("main.tools main.after.speedup main.after.significant_losses", &[]), "2 0.512 1");
}

#[test]
fn named_arguments_are_in_the_scaling_plot() {
    let row =
        |size: u32| json!({ "name": format!("F/Insert/size:{size}/iterations:9"), "real_time": size, "cpu_time": 1 });
    let folder = Folder::with(&[("g.json", &json!({ "benchmarks": [row(8), row(64), row(512)] }).to_string())]);
    built(&folder, &["g.json"]);
    assert_eq!(
        folder.query("SELECT curve, size, mean FROM scaling", &[]),
        "F/Insert,8,8;F/Insert,64,64;F/Insert,512,512"
    );
    assert!(folder.path("build/figures/scaling.tex").exists());
}

#[test]
fn a_scan_with_a_reference_or_an_empty_parameter_builds() {
    let run = |flag: &str, time: u32| json!({ "command": format!("p {flag}"), "times": [time], "parameters": { "flag": flag } });
    let reference = json!({ "command": "ref", "times": [7] });
    for results in [[reference, run("1", 2), run("2", 3)], [run("", 7), run("-O1", 2), run("-O2", 3)]] {
        let folder = Folder::with(&[("r.json", &hyperfine(&results))]);
        built(&folder, &["r.json"]);
        folder.ok(&["build", "--strict"]);
        contains(&folder.read("build/tables/overview.csv"), &["7.00 s", "2.00 s", "3.00 s"]);
    }
}

#[test]
fn a_logs_own_lines_say_what_a_timed_run_was() {
    let folder = Folder::with(&[]);
    for (tool, factor) in [("old", 4), ("new", 1)] {
        let mut log = String::new();
        for (input, seconds) in [("small", 1), ("large", 9)] {
            log += &format!("input: {input}\n");
            for hundredths in [10, 20] {
                let time = (100 * seconds + hundredths) * factor;
                log += &format!("\nreal\t0m{}.{:02}0s\nuser\t0m0.500s\nsys\t0m0.100s\n", time / 100, time % 100);
            }
        }
        folder.write(&format!("logs/{tool}.log"), log);
    }
    contains(&built(&folder, &["logs"]), &["format = \"time\""]);
    assert_eq!(folder.shown("main.benchmarks main.new.speedup", &[]), "2 4.00");
}

#[test]
fn two_criterion_trees_are_compared_by_their_latest_runs_wherever_they_are() {
    let data = Folder::with(&[]);
    data.copy("tests/inputs/harness", "in");
    for (run, time) in [
        ("v1/g/a_b/4/new", "40.0"),
        ("v1/g/a_b/4/before", "900.0"),
        ("v2/g/a_b/4/new", "100.0"),
        ("v2/g/a_b/4/before", "900.0"),
    ] {
        data.write(&format!("{run}/benchmark.json"), data.read("in/benchmark.json"));
        data.write(&format!("{run}/sample.json"), data.read("in/sample.json").replace("40.0", time));
    }
    let folder = Folder::with(&[]);
    built(&folder, &[data.path("v1").to_str().unwrap(), data.path("v2").to_str().unwrap()]);
    // One iteration takes 10, and two take 40 or 100.
    assert_eq!(folder.query("SELECT baseline_value, value FROM main_changes", &[]), "15,30");
}

#[test]
fn files_of_one_name_are_one_benchmark_if_each_has_a_command_of_its_own() {
    let data = Folder::with(&[]);
    for (build, input, time) in [("old", "parse", 2), ("old", "sort", 30), ("new", "parse", 1), ("new", "sort", 15)] {
        let result = json!({ "command": format!("./{build} {input}"), "times": [time] });
        data.write(&format!("{build}/{input}.json"), hyperfine(&[result]));
    }
    let folder = Folder::with(&[]);
    built(&folder, &[data.path("old").to_str().unwrap(), data.path("new").to_str().unwrap()]);
    assert_eq!(folder.query("SELECT benchmark, ratio FROM main_ratios", &[]), "parse,2;sort,2");
}
