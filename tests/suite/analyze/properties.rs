//! What must hold for any input. Each test tries seeded random ones, and a failure names its seed.

use std::collections::BTreeMap;

use fastrand::Rng;
use serde_json::{Map, Value, json};

use crate::fixture::Folder;
use crate::recipe::every_key::Cases;

const SEEDS: u64 = 24;
const TOOLS: [&str; 3] = ["old", "new", "third"];
const BENCHMARKS: [&str; 5] = ["a", "b", "c", "d", "e"];
const RECIPE: &str = r#"
figure_images = []
consolidate.r = { from = "runs", by = ["tool", "benchmark"], rule = "priority" }
value.total = { from = "runs", is = "sum(time)" }
value."median_{tool}" = { from = "r", is = "median(time)" }
table.t = { from = "r", rows = ["benchmark"], pivot = "tool", columns = ["time"], best = "min", sort = ["benchmark"] }
figure.f = { kind = "bars", from = "runs", x = "tool", y = "time", rule = "priority", population = "own" }
[compare.main]
from = "r"
tool = "tool"
benchmark = "benchmark"
measure = "time"
limit = 100
baseline = "old"
interval = "bootstrap"
"#;

/// A way to write how a run ended.
struct Style {
    header: &'static [&'static str],
    success: &'static [&'static str],
    failures: [&'static [&'static str]; 2],
}

const STYLES: [Style; 6] = [
    Style { header: &["status"], success: &["ok"], failures: [&["timeout"], &["SIGSEGV"]] },
    Style { header: &["result"], success: &["sat"], failures: [&["memout"], &["error"]] },
    Style { header: &["exit_code"], success: &["0"], failures: [&["124"], &["-11"]] },
    Style { header: &["success"], success: &["True"], failures: [&["False"], &["False"]] },
    Style { header: &["timeout", "memout"], success: &["0", "0"], failures: [&["1", "0"], &["0", "1"]] },
    Style { header: &["status", "solved"], success: &["ok", "1"], failures: [&["ok", "0"], &["error", "0"]] },
];

/// A file of runs. Its first columns are the tool, the benchmark and the time; then come those of its style.
#[derive(Clone)]
struct Runs {
    style: &'static Style,
    delimiter: char,
    header: Vec<String>,
    rows: Vec<Vec<String>>,
}

impl Runs {
    fn random(seed: u64, rng: &mut Rng) -> Self {
        let style = &STYLES[seed as usize % STYLES.len()];
        let header = ["tool", "benchmark", "time"].iter().chain(style.header).map(ToString::to_string).collect();
        let mut runs = Self { style, delimiter: rng.choice([',', ';', '\t']).unwrap(), header, rows: Vec::new() };
        for tool in TOOLS {
            for benchmark in BENCHMARKS {
                for _ in 0..rng.usize(1..=3) {
                    // With three decimals, a point could as well separate thousands.
                    let time = format!("{}.{:03}", rng.u32(1..120), rng.u32(0..1000));
                    let mut row = vec![tool.to_owned(), benchmark.to_owned(), time];
                    row.extend(style.success.iter().map(ToString::to_string));
                    runs.rows.push(row);
                    if rng.u32(0..5) == 0 {
                        runs.fail(runs.rows.len() - 1, rng);
                    }
                }
            }
        }
        runs
    }

    /// A failed run may have ended at once.
    fn fail(&mut self, row: usize, rng: &mut Rng) {
        let failure = self.style.failures[rng.usize(0..2)];
        self.rows[row].truncate(3);
        self.rows[row].extend(failure.iter().map(ToString::to_string));
        if rng.bool() {
            self.rows[row][2] = "1.001".to_owned();
        }
    }

    fn add_unrelated_column(&mut self, rng: &mut Rng) {
        let names = ["note", "gpus", "system", "kernel", "version", "host", "gb_s", "seed", "x"];
        let pools: [&[&str]; 6] = [
            &["0,1", "2,3", "1,2"],
            &["0,1,2", "all", "none"],
            &["007", "3.10", "1e3"],
            &["0", "1"],
            &["true", "false", ""],
            &["9.5", "10.25", "1000"],
        ];
        let pool = pools[rng.usize(0..pools.len())];
        let unused = names.into_iter().filter(|name| !self.header.iter().any(|taken| taken == name));
        let name = rng.choice(Vec::from_iter(unused)).unwrap();
        self.header.push(name.to_owned());
        // A column that differs between repeats could be a setting.
        let mut cells = BTreeMap::new();
        for row in &mut self.rows {
            let cell = *cells.entry(row[..2].to_vec()).or_insert_with(|| pool[rng.usize(0..pool.len())]);
            row.push(cell.to_owned());
        }
    }

    fn shuffle_columns(&mut self, rng: &mut Rng) {
        let seed = rng.u64(..);
        for cells in self.rows.iter_mut().chain([&mut self.header]) {
            Rng::with_seed(seed).shuffle(cells);
        }
    }

    /// Every value in full, and the lines of the table and of the figure's data in any order.
    fn numbers(&self) -> BTreeMap<String, Value> {
        let mut writer = csv::WriterBuilder::new().delimiter(self.delimiter as u8).from_writer(Vec::new());
        writer.write_record(&self.header).unwrap();
        for row in &self.rows {
            writer.write_record(row).unwrap();
        }
        let folder = Folder::project(&String::from_utf8(writer.into_inner().unwrap()).unwrap(), RECIPE);
        folder.ok(&["build"]);
        let stored: Value = serde_json::from_str(&folder.read("build/values.json")).unwrap();
        let mut numbers = BTreeMap::new();
        for (key, fact) in stored["values"].as_object().unwrap() {
            numbers.insert(key.clone(), fact["value"].clone());
        }
        for file in ["build/tables/t.csv", "build/figures/f.csv"] {
            let text = folder.read(file);
            let mut lines: Vec<&str> = text.lines().collect();
            lines.sort_unstable();
            numbers.insert(file.to_owned(), json!(lines));
        }
        numbers
    }
}

#[track_caller]
fn assert_same(before: &BTreeMap<String, Value>, runs: &Runs, seed: u64) {
    let after = runs.numbers();
    for key in before.keys().chain(after.keys()) {
        assert_eq!(before.get(key), after.get(key), "{key}, seed {seed}, columns {:?}", runs.header);
    }
}

#[test]
fn adding_renaming_or_moving_an_unrelated_column_changes_no_number() {
    for seed in 0..SEEDS {
        let rng = &mut Rng::with_seed(seed);
        let mut runs = Runs::random(seed, rng);
        let before = runs.numbers();
        runs.add_unrelated_column(rng);
        runs.add_unrelated_column(rng);
        assert_same(&before, &runs, seed);
        *runs.header.last_mut().unwrap() = rng.choice(["devices", "compiler", "id", "Load (%)"]).unwrap().to_owned();
        assert_same(&before, &runs, seed);
        runs.shuffle_columns(rng);
        assert_same(&before, &runs, seed);
    }
}

#[test]
fn shuffling_rows_changes_no_number() {
    for seed in 0..SEEDS {
        let rng = &mut Rng::with_seed(seed);
        let mut runs = Runs::random(seed, rng);
        let before = runs.numbers();
        rng.shuffle(&mut runs.rows);
        assert_same(&before, &runs, seed);
    }
}

#[test]
fn failing_runs_never_raises_solved_nor_lowers_par() {
    for seed in 0..SEEDS {
        let rng = &mut Rng::with_seed(seed);
        let mut runs = Runs::random(seed, rng);
        let chosen = rng.usize(0..runs.rows.len());
        let names = runs.rows[chosen][..2].to_vec();
        let score = |runs: &Runs, statistic: &str| runs.numbers()[&format!("main.{}.{statistic}", names[0])].as_f64();
        let solved = score(&runs, "solved").unwrap();
        let par = score(&runs, "par2").unwrap();

        runs.fail(chosen, rng);
        assert!(score(&runs, "solved").unwrap() <= solved, "seed {seed}");
        for row in 0..runs.rows.len() {
            if runs.rows[row][..2] == names {
                runs.fail(row, rng);
            }
        }
        let left = score(&runs, "solved").unwrap();
        assert!(left <= solved && left < BENCHMARKS.len() as f64, "seed {seed}");
        assert!(score(&runs, "par2").unwrap() >= par, "seed {seed}");
    }
}

/// Mostly of the type of `usual`, so that it gets past the parser.
fn random_value(usual: &Value, rng: &mut Rng) -> Value {
    let numbers = json!([0, 1, -1, 255, 65535, i64::MAX, 0.5, -0.5, 1e-300, 1e300]);
    let texts =
        json!(["", " ", "time", "tool", "status", "_line", "{", "{tool}", "${n}", "'", "*", "(", "NULL", "é", "-"]);
    let pick = |pool: &Value, rng: &mut Rng| rng.choice(pool.as_array().unwrap()).unwrap().clone();
    match usual {
        _ if rng.u32(0..6) == 0 => pick(&json!([true, 0, "", [], {}, [[]], [1, "a"]]), rng),
        Value::Number(_) => pick(&numbers, rng),
        Value::Array(items) => (0..rng.usize(0..3)).map(|_| random_value(&items[0], rng)).collect(),
        Value::Object(keys) => keys.iter().map(|(key, usual)| (key.clone(), random_value(usual, rng))).collect(),
        Value::Bool(_) => rng.bool().into(),
        _ => pick(&texts, rng),
    }
}

#[test]
fn random_values_for_recipe_keys_never_panic() {
    let cases = Cases::load();
    // More seeds make a longer search.
    let seeds = std::env::var("RECIPE_SEEDS").map_or(1, |seeds| seeds.parse().unwrap());
    for seed in 0..seeds {
        let rng = &mut Rng::with_seed(seed);
        for case in &cases.case {
            let usual = cases.changes(case);
            for (key, value) in &usual {
                let mut changes = Map::from_iter(rng.choose_multiple(usual.clone(), 2));
                changes.insert(key.clone(), random_value(value, rng));
                let folder = cases.folder(case, changes);
                let run = folder.run(&["build"]);
                let is_refused =
                    run.status == Some(1) && run.stderr.contains("error[") && !run.stderr.contains("[internal]");
                assert!(run.status == Some(0) || is_refused, "{}\n{}", folder.read("report.toml"), run.stderr);
            }
        }
    }
}
