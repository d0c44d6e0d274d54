//! Tables, figures, values and comparisons agree, on seeded experiments with failures, absent runs and unequal repeats.

use std::collections::BTreeMap;

use fastrand::Rng;
use serde_json::Value;

use crate::fixture::Folder;

const SEEDS: u64 = 12;
const TOOLS: [&str; 3] = ["plain", "quill", "rook"];
const BENCHMARKS: [&str; 6] = ["ash", "birch", "cedar", "elm", "fir", "oak"];
const AVERAGES: [&str; 3] = ["mean", "geomean", "iqm"];

#[derive(Clone)]
struct Run {
    tool: &'static str,
    benchmark: &'static str,
    status: &'static str,
    seconds: f64,
}

/// The first benchmark is solved by every tool.
fn experiment(seed: u64) -> Vec<Run> {
    let mut rng = Rng::with_seed(seed);
    let mut runs = Vec::new();
    for tool in TOOLS {
        for benchmark in BENCHMARKS {
            let is_easy = benchmark == BENCHMARKS[0];
            for _ in 0..rng.usize(usize::from(is_easy)..=4) {
                let fails = !is_easy && rng.u8(..4) == 0;
                let status = if fails { ["timeout", "segv"][rng.usize(..2)] } else { "ok" };
                runs.push(Run { tool, benchmark, status, seconds: f64::from(rng.u32(8..800)) / 8.0 });
            }
        }
    }
    runs
}

/// `time` spells a run's time.
fn csv(runs: &[Run], time: impl Fn(&Run) -> String) -> String {
    let rows = runs.iter().map(|run| format!("{},{},{},{}\n", run.tool, run.benchmark, run.status, time(run)));
    format!("tool,benchmark,status,time\n{}", rows.collect::<String>())
}

fn in_seconds(runs: &[Run]) -> String {
    csv(runs, |run| format!("{} s", run.seconds))
}

fn recipe(average: &str) -> String {
    format!(
        r#"
        figure_images = []

        [source.runs]
        path = "runs.csv"
        convert.time = "s"
        rule = "priority"

        [consolidate.results]
        from = "runs"
        by = ["tool", "benchmark"]
        average = "{average}"

        [compare.main]
        from = "results"
        tool = "tool"
        benchmark = "benchmark"
        measure = "time"
        baseline = "plain"

        [value."own_{{tool}}"]
        from = "runs"
        is = "{average}(time)"

        [table.own]
        from = "runs"
        rows = ["tool"]
        columns = ["time"]
        aggregate = "{average}"
        population = "own"

        [table.common]
        from = "runs"
        rows = ["tool"]
        columns = ["time"]
        aggregate = "{average}"

        [figure.bars]
        kind = "bars"
        from = "runs"
        x = "tool"
        y = "time"
        aggregate = "{average}"

        [table.ratios]
        from = "runs"
        rows = ["benchmark"]
        pivot = "tool"
        columns = ["time"]
        aggregate = "{average}"
        relative_to = "plain"
        relative = "inverse"
        total = true

        [figure.speedups]
        kind = "bars"
        from = "runs"
        x = "benchmark"
        y = "time"
        series = "tool"
        aggregate = "{average}"
        relative_to = "plain"
        relative = "inverse"
        summary = "geomean"
        "#
    )
}

/// Every number that is published, by its key.
fn numbers(runs: &str, recipe: &str) -> BTreeMap<String, f64> {
    let other = "kernel,time,cut\n5.10,3,10.25\n5.1,4,9.5\n";
    let folder = Folder::with(&[("runs.csv", runs), ("other.csv", other), ("report.toml", recipe)]);
    folder.ok(&["build"]);
    let stored: Value = serde_json::from_str(&folder.read("build/values.json")).unwrap();
    let mut numbers = BTreeMap::new();
    let figures = stored["figures"].as_object().unwrap().values();
    for part in [&stored["values"], &stored["cells"]].into_iter().chain(figures) {
        for (key, entry) in part.as_object().unwrap() {
            numbers.extend(entry.as_f64().or(entry["value"].as_f64()).map(|number| (key.clone(), number)));
        }
    }
    numbers
}

#[track_caller]
fn assert_close(found: f64, expected: f64, what: &str) {
    assert!((found - expected).abs() <= 1e-9 * expected.abs(), "{what}: {found}, not {expected}");
}

/// The averages of times and of ratios, by each section.
fn averages(numbers: &BTreeMap<String, f64>) -> Vec<(String, f64)> {
    let keys = [
        "own_@",
        "own[@,time]",
        "common[@,time]",
        "bars[@]",
        "ratios[Total,@]",
        "speedups[@,geomean]",
        "main.@.speedup",
    ];
    let keys = TOOLS[1..].iter().flat_map(|tool| keys.map(|key| key.replace('@', tool)));
    keys.map(|key| (key.clone(), numbers[&key])).collect()
}

#[track_caller]
fn assert_same_averages(before: &BTreeMap<String, f64>, after: &BTreeMap<String, f64>, seed: u64) {
    for ((key, before), (_, after)) in averages(before).into_iter().zip(averages(after)) {
        assert_close(after, before, &format!("{key}, seed {seed}"));
    }
}

fn mean(numbers: &[f64]) -> Option<f64> {
    (!numbers.is_empty()).then(|| numbers.iter().sum::<f64>() / numbers.len() as f64)
}

#[test]
fn the_means_are_those_of_a_plain_model() {
    for seed in 0..SEEDS {
        let runs = experiment(seed);
        let result = |tool: &str, benchmark: &str| {
            let solved = runs.iter().filter(|run| run.tool == tool && run.benchmark == benchmark && run.status == "ok");
            mean(&solved.map(|run| run.seconds).collect::<Vec<_>>())
        };
        let over_benchmarks = |term: &dyn Fn(&str) -> Option<f64>| {
            mean(&BENCHMARKS.into_iter().filter_map(term).collect::<Vec<_>>()).unwrap()
        };
        let is_common = |benchmark: &str| TOOLS.iter().all(|tool| result(tool, benchmark).is_some());
        let numbers = numbers(&in_seconds(&runs), &recipe("mean"));
        for tool in &TOOLS[1..] {
            let own = over_benchmarks(&|benchmark| result(tool, benchmark));
            let common = over_benchmarks(&|benchmark| result(tool, benchmark).filter(|_| is_common(benchmark)));
            let speedup =
                over_benchmarks(&|benchmark| Some((result("plain", benchmark)? / result(tool, benchmark)?).ln())).exp();
            assert_close(numbers[&format!("own_{tool}")], own, &format!("own, seed {seed}"));
            assert_close(numbers[&format!("bars[{tool}]")], common, &format!("common, seed {seed}"));
            assert_close(numbers[&format!("main.{tool}.speedup")], speedup, &format!("speed-up, seed {seed}"));
        }
    }
}

#[test]
fn a_value_a_table_a_figure_and_a_comparison_give_one_number() {
    let twins = [
        ["own_@", "own[@,time]"],
        ["common[@,time]", "bars[@]"],
        ["ratios[Total,@]", "main.@.speedup"],
        ["speedups[@,geomean]", "main.@.speedup"],
    ];
    for seed in 0..SEEDS {
        let numbers = numbers(&in_seconds(&experiment(seed)), &recipe(AVERAGES[seed as usize % AVERAGES.len()]));
        for tool in &TOOLS[1..] {
            for [one, other] in twins.map(|keys| keys.map(|key| key.replace('@', tool))) {
                assert_close(numbers[&one], numbers[&other], &format!("{one} and {other}, seed {seed}"));
            }
        }
    }
}

#[test]
fn an_unrelated_section_or_source_changes_no_number() {
    let unrelated = r#"
        [source.other]
        path = "other.csv"

        [table.kernels]
        from = "other"
        rows = ["time", "kernel"]

        [table.quick]
        from = "runs"
        rows = ["tool"]
        columns = ["time"]
        aggregate = "count"
        limit = 5"#;
    for seed in 0..SEEDS {
        let (runs, recipe) = (in_seconds(&experiment(seed)), recipe("mean"));
        let after = numbers(&runs, &format!("{recipe}{unrelated}"));
        for (key, before) in numbers(&runs, &recipe) {
            assert_eq!(after[&key], before, "{key}, seed {seed}");
        }
    }
}

#[test]
fn repeating_the_runs_of_one_tool_on_one_benchmark_changes_no_average() {
    for seed in 0..SEEDS {
        let mut runs = experiment(seed);
        let recipe = recipe(AVERAGES[seed as usize % 2]);
        let before = numbers(&in_seconds(&runs), &recipe);
        let chosen = runs[Rng::with_seed(seed).usize(..runs.len())].clone();
        runs.extend(
            runs.clone().into_iter().filter(|run| (run.tool, run.benchmark) == (chosen.tool, chosen.benchmark)),
        );
        assert_same_averages(&before, &numbers(&in_seconds(&runs), &recipe), seed);
    }
}

#[test]
fn restating_a_tools_times_in_another_unit_changes_no_average() {
    for seed in 0..SEEDS {
        let (runs, recipe) = (experiment(seed), recipe("geomean"));
        let restated = csv(&runs, |run| match run.tool {
            "quill" => format!("{} ms", run.seconds * 1e3),
            _ => format!("{} s", run.seconds),
        });
        let without_convert = recipe.replace("convert.time = \"s\"", "");
        let before = numbers(&in_seconds(&runs), &recipe);
        assert_same_averages(&before, &numbers(&restated, &recipe), seed);
        let after = numbers(&restated, &without_convert);
        for key in ["ratios[Total,quill]", "speedups[quill,geomean]", "main.quill.speedup"] {
            assert_close(after[key], before[key], &format!("{key}, seed {seed}"));
        }
    }
}

#[test]
fn the_time_of_a_failed_run_enters_no_average() {
    for seed in 0..SEEDS {
        let runs = experiment(seed);
        let recipe = recipe(["mean", "geomean", "iqm", "min"][seed as usize % 4]);
        let sudden = csv(&runs, |run| format!("{} s", if run.status == "ok" { run.seconds } else { 0.01 }));
        assert_same_averages(&numbers(&in_seconds(&runs), &recipe), &numbers(&sudden, &recipe), seed);
    }
}
