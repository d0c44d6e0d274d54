//! A failed run never counts as solved in silence.

use crate::fixture::{Folder, contains};

const COMPARE: &str = "[compare.main]\nfrom = \"runs\"\ntool = \"tool\"\nbenchmark = \"benchmark\"\nmeasure = \"time\"\nbaseline = \"old\"\n";
const CONSOLIDATE: &str = "[consolidate.r]\nfrom = \"runs\"\nby = [\"tool\", \"benchmark\"]\n";
const TABLE: &str =
    "[table.t]\nfrom = \"runs\"\nrows = [\"benchmark\"]\npivot = \"tool\"\ncolumns = [\"time\"]\nbest = \"min\"\n";
const FIGURE: &str = "[figure.f]\nkind = \"bars\"\nfrom = \"runs\"\nx = \"tool\"\ny = \"time\"\n";

/// `new` takes half the time on `a`, and ends at once on `b`, with `last` in the column `column`.
fn runs(column: &str, good: &str, last: &str) -> String {
    format!("tool,benchmark,{column},time\nold,a,{good},8\nold,b,{good},6\nnew,a,{good},4\nnew,b,{last},0.5\n")
}

/// The lines that a doubt's help says to add.
fn advised(messages: &str) -> String {
    let lines = messages
        .lines()
        .map(str::trim)
        .filter(|line| ["solved = ", "status = ", "priority = "].iter().any(|key| line.starts_with(key)));
    lines.map(|line| format!("{line}\n")).collect()
}

#[test]
fn a_plain_failure_is_one_in_whatever_column_it_stands() {
    let failures = [
        ("status", "OK", "SIGABRT"),
        ("run_status", "passed", "OutOfMemory"),
        ("verdict", "safe", "time limit"),
        ("state", "COMPLETED", "FAILED"),
        ("ReturnCode", "0", "-11"),
        ("solver_exit_status", "0", "137"),
        ("success", "True", "False"),
        ("is_solved", "1", "0"),
        ("timed_out", "no", "yes"),
    ];
    for (column, good, bad) in failures {
        let folder = Folder::project(&runs(column, good, bad), &format!("{COMPARE}{TABLE}{FIGURE}"));
        folder.ok(&["build", "--strict"]);
        assert_eq!(folder.shown("main.new.solved main.new.not_solved main.new.speedup", &[]), "1 1 2.00", "{column}");
        assert!(!folder.read("build/tables/t.csv").contains("0.5"), "{column}");
        contains(&folder.read("build/figures/f.csv"), &["new,4,,,1"]);

        let repeated = runs(column, good, bad).replace("new,b", "new,a");
        assert_eq!(
            Folder::project(&repeated, CONSOLIDATE).query("SELECT time FROM r WHERE tool = 'new'", &[]),
            "4",
            "{column}"
        );
    }
}

#[test]
fn an_unknown_status_is_a_doubt_that_the_advised_line_settles() {
    for (column, good, odd, solved) in [
        ("status", "ok", "gave up", "2"),
        ("status", "ok", "0 failures", "1"),
        ("result", "sat", "stuck", "2"),
        ("rc", "0", "3", "2"),
    ] {
        let runs = runs(column, good, odd);
        let allowed = Folder::project(&runs, &format!("{COMPARE}allow = 'unrecognised-status'"));
        assert_eq!(allowed.shown("main.new.solved", &[]), solved);
        for section in [COMPARE, TABLE, FIGURE] {
            let run = Folder::project(&runs, section).run(&["build", "--strict"]).exits(1);
            let run = run.says(&["unrecognised-status", &format!("`{column}`"), &format!("is `{odd}`")]);
            Folder::project(&runs, &format!("{section}{}", advised(&run.stderr))).ok(&["build", "--strict"]);
        }

        let repeated = runs.replace("new,b", "new,a");
        Folder::project(&repeated, CONSOLIDATE).ok(&["build", "--strict"]);
        let published = format!("{}{CONSOLIDATE}", TABLE.replace("\"runs\"", "\"r\""));
        let run = Folder::project(&repeated, &published).run(&["build"]).exits(1);
        let settled = Folder::project(&repeated, &format!("{published}{}", advised(&run.stderr)));
        settled.ok(&["build", "--strict"]);
        assert_eq!(settled.query("SELECT time FROM r WHERE tool = 'new'", &[]), "4");
    }
}

#[test]
fn a_failure_in_any_column_is_a_doubt_beside_a_success() {
    let beside_a_status = runs("status,exit_code", "ok,0", "ok,139");
    for runs in [beside_a_status, runs("ended", "ok", "crashed"), runs("a_status,b_status", "ok,ok", "ok,error")] {
        let run = Folder::project(&runs, COMPARE)
            .run(&["build", "--strict"])
            .exits(1)
            .says(&["ignored-failure", "runs.csv:5"]);
        let settled = Folder::project(&runs, &format!("{COMPARE}{}", advised(&run.stderr)));
        settled.ok(&["build", "--strict"]);
        assert_eq!(settled.shown("main.new.solved", &[]), "1");
    }
}

#[test]
fn columns_that_tell_nothing_of_the_outcome_are_quiet() {
    let harmless = [
        ("category", "graph", "error-handling"),
        ("result", "42", "17"),
        ("device", "n/a", "unknown"),
        ("log", "error.txt", "fail.txt"),
        ("status,exit_code", "sat,10", "sat,10"),
    ];
    for (column, usual, other) in harmless {
        let folder = Folder::project(&runs(column, usual, other), &format!("{COMPARE}{TABLE}{FIGURE}"));
        folder.ok(&["build", "--strict"]);
        assert_eq!(folder.shown("main.new.solved", &[]), "2", "{column}");
    }
    let counts = "[view.v]\nsql = \"SELECT outcome, count(*) AS n, sum(outcome = 'timeout') AS timeout FROM runs GROUP BY 1\"\n\
                  [figure.f]\nkind = \"bars\"\nfrom = \"v\"\nx = \"outcome\"\ny = \"n\"";
    let folder = Folder::project(&runs("outcome", "ok", "timeout"), counts);
    folder.ok(&["build", "--strict"]);
    contains(&folder.read("build/figures/f.csv"), &["ok,3", "timeout,1"]);
}

#[test]
fn an_unknown_flag_is_a_doubt_only_if_it_marks_runs_that_are_too_good() {
    let flagged = runs("mangled", "0", "1");
    Folder::project(&flagged, COMPARE).fails(&["build"], &["ignored-failure", "`mangled`"]);
    assert_eq!(Folder::project(&flagged.replace("0.5", "3"), COMPARE).shown("main.new.speedup", &[]), "2.00");
}

#[test]
fn a_role_in_the_recipe_overrules_the_guess_that_inspect_shows() {
    let folder = Folder::project(&runs("good", "1", "0").replace("0.5", "3"), COMPARE);
    folder.ok(&["inspect", "runs.csv"]).prints(&["tool?", "time?"]);
    assert_eq!(folder.shown("main.new.solved", &[]), "2");
    folder.write("report.toml", folder.read("report.toml") + "roles = { good = \"solved\" }");
    assert_eq!(folder.shown("main.new.solved", &[]), "1");
}

#[test]
fn tools_that_contradict_each_other_are_a_doubt() {
    for (column, one, other) in [("status", "UNSAT", "SAT"), ("answer", "true", "false"), ("said", "safe", "unsafe")] {
        let folder = Folder::project(&runs(column, one, other), &format!("{COMPARE}solved = \"1\""));
        folder.fails(&["build", "--strict"], &[&format!("on b old says {one} and new says {other}")]);
    }
}

#[test]
fn a_status_that_the_recipe_names_has_a_count_of_zero() {
    let compare = COMPARE.replace("\"runs\"", "\"r\"");
    let recipe = format!(
        "{CONSOLIDATE}priority = [\"ok\", \"gave up\"]\n{compare}statuses = \"crash\"\n[set.\"n_{{status}}\"]\nfrom = \"r\""
    );
    let folder = Folder::project(&runs("status", "ok", "ok"), &recipe);
    assert_eq!(folder.shown("main.new.gave_up main.new.crash main.new.timeout main.new.memout n_ok", &[]), "0 0 0 0 4");
    assert_eq!(folder.query("SELECT count(*) FROM \"n_gave up\"", &[]), "0");
    folder.fails(&["values", "main.new.ok"], &["no value matches"]);
    // Beside `TO`, a count of no timeouts would be false.
    Folder::project(&runs("status", "ok", "TO"), COMPARE).fails(&["values", "main.new.timeout"], &["no value matches"]);
}

const STRADDLING: &str = "tool,benchmark,time\nold,a,60\nold,a,60\nnew,a,60\nnew,a,90\nnew,a,20\n";

#[test]
fn the_limit_applies_to_each_run() {
    let compare = format!("{}limit = 60\n", COMPARE.replace("\"runs\"", "\"r\""));
    Folder::project(STRADDLING, &format!("{CONSOLIDATE}{compare}")).fails(&["build"], &["mostly-failed", "new a"]);
    let folder = Folder::project(STRADDLING, &format!("{CONSOLIDATE}rule = \"priority\"\n{compare}"));
    assert_eq!(folder.shown("main.new.time_solved main.old.timeout", &[]), "20 1");
    folder.ok(&["build"]).says(&["flaky-status", "new on a"]);

    let majority = Folder::project(STRADDLING, &format!("{CONSOLIDATE}rule = \"majority\"\n{compare}"));
    assert_eq!(majority.shown("main.new.solved main.new.par2", &[]), "0 120");
}

#[test]
fn a_limit_reaches_the_runs_behind_a_view() {
    let rest = format!("[view.v]\nsql = \"SELECT * FROM r\"\n{}limit = 60\n", COMPARE.replace("\"runs\"", "\"v\""));
    let folder = Folder::project(STRADDLING, &format!("{CONSOLIDATE}rule = \"priority\"\n{rest}"));
    assert_eq!(folder.shown("main.new.time_solved", &[]), "20");
}

#[test]
fn init_takes_no_unknown_status_for_a_success() {
    let folder = Folder::with(&[("r.csv", &runs("status", "ok", "stuck"))]);
    folder.ok(&["init", "r.csv"]).says(&["unsolved: stuck"]);
    folder.fails(&["build", "--strict"], &["open-question", "stuck is a success"]);
}

#[test]
fn a_consolidated_flag_stays_a_share() {
    let runs = "tool,benchmark,solved,time\nnew,a,1,4\nnew,a,0,100\nnew,a,0,100\nnew,a,1,6\n";
    assert_eq!(Folder::project(runs, CONSOLIDATE).query("SELECT solved, time, agreeing_runs FROM r", &[]), "0.5,5,2");
}

#[test]
fn runs_that_failed_in_different_ways_make_no_solved_record() {
    let runs = "tool,benchmark,timeout,memout,time\nold,a,0,0,8\nnew,a,1,0,2\nnew,a,0,1,1\n";
    for setting in ["", "average = \"min\"\n", "rule = \"majority\"\n"] {
        let folder = Folder::project(runs, &format!("{CONSOLIDATE}{setting}{}", COMPARE.replace("\"runs\"", "\"r\"")));
        assert_eq!(folder.shown("main.old.solved main.new.solved", &[]), "1 0", "{setting}");
    }
}

#[test]
fn a_run_that_the_verdict_fails_is_not_averaged_in() {
    let runs = "tool,benchmark,status,solved,time\nold,a,ok,1,100\nold,a,ok,0,1\nold,b,done,0,1\nold,b,ok,1,50\n";
    assert_eq!(Folder::project(runs, CONSOLIDATE).query("SELECT time, solved FROM r", &[]), "100,1;50,1");
}

#[test]
fn a_run_that_does_not_say_how_it_ended_is_a_doubt() {
    let cases = [
        (runs("status", "ok", ""), "`status` is empty"),
        (runs("result", "sat", ""), "`result` is empty"),
        (runs("exit_code", "0", ""), "`exit_code` is empty"),
        (runs("result,exit_code", "sat,10", ",1"), "`exit_code` is `1`"),
    ];
    for (runs, message) in cases {
        for section in [COMPARE, TABLE, FIGURE] {
            Folder::project(&runs, section).fails(&["build"], &["doubt[unrecognised-status]", message, "runs.csv:5"]);
        }
    }
    Folder::project(&runs("result,exit_code", "sat,10", "sat,10"), COMPARE).ok(&["build", "--strict"]);
}

#[test]
fn a_view_passes_failures_on() {
    let solved = |columns: &str, grouping: &str| {
        let view = format!("[view.v]\nsql = \"SELECT tool, benchmark, {columns} FROM runs {grouping}\"\n");
        let recipe = view + &COMPARE.replace("\"runs\"", "\"v\"");
        Folder::project(&runs("rc", "0", "139"), &recipe).shown("main.new.solved", &[])
    };
    assert_eq!(solved("time, rc AS code", ""), "1");
    assert_eq!(solved("min(time) AS time, max(rc = 0) AS solved", "GROUP BY 1, 2"), "1");
    assert_eq!(solved("min(time) AS time, sum(rc = 0) > 0 AS solved", "GROUP BY 1, 2"), "1");
    assert_eq!(solved("time", ""), "1");
}

#[test]
fn a_consolidation_keeps_a_column_of_the_datas_own() {
    let runs = "tool,benchmark,runs,time\nold,a,3,8\nold,a,5,6\n";
    assert_eq!(Folder::project(runs, CONSOLIDATE).query("SELECT runs, runs_consolidated FROM r", &[]), "4,2");
    let runs = runs.replace(",runs,", ",kernel,");
    let folder = Folder::project(&runs, &format!("{CONSOLIDATE}[value.v]\nfrom = \"r\"\nis = \"mean(kernel)\"\n"));
    folder.write("report.toml", folder.read("report.toml") + "roles = { kernel = \"measure\" }\n");
    assert_eq!(folder.ok(&["values", "--json"]).json()["v"]["value"], 4.0);
}

#[test]
fn an_exit_code_passes_for_no_time_and_takes_no_run_from_the_timeouts() {
    let runs = "tool,benchmark,exit_code,time\nold,a,0,1\nnew,a,139,2\nnew,b,124,9\nnew,c,137,301\nnew,d,0,302\n";
    let folder = Folder::project(runs, &format!("{COMPARE}limit = 300\n{TABLE}"));
    assert_eq!(folder.shown("main.new.timeout", &[]), "3");
    folder.ok(&["build"]);
    contains(&folder.read("build/tables/t.csv"), &["code 139", "TO"]);
}

#[test]
fn a_record_over_its_consolidations_limit_has_failed_everywhere() {
    let runs = "tool,benchmark,status,time\nold,a,ok,2\nnew,a,ok,1\nold,b,timeout,300\nnew,b,ok,400\n";
    let sections = format!("{COMPARE}{TABLE}").replace("\"runs\"", "\"r\"");
    let folder = Folder::project(runs, &format!("{CONSOLIDATE}limit = 300\n{sections}"));
    assert_eq!(folder.shown("main.new.solved main.new.timeout", &[]), "1 1");
    folder.ok(&["build"]);
    contains(&folder.read("build/tables/t.csv"), &["b,TO,TO"]);
}

#[test]
fn a_comparisons_solved_keeps_a_failed_run_out_of_the_average_before_it() {
    let cases = [("checked", "1", "0", "checked"), ("status,exit_code", "ok,0", "ok,139", "exit_code = 0")];
    for (columns, good, bad, solved) in cases {
        let runs = format!("tool,benchmark,{columns},time\nold,a,{good},10\nold,a,{bad},1\n");
        let sections = format!("{CONSOLIDATE}{}solved = '{solved}'", COMPARE.replace("\"runs\"", "\"r\""));
        assert_eq!(Folder::project(&runs, &sections).shown("main.old.time_solved", &[]), "10");
    }
}

#[test]
fn repeated_runs_that_contradict_each_other_are_a_doubt() {
    let runs = "tool,benchmark,status,answer,time\nold,a,ok,sat,10\nold,a,ok,unsat,10\n";
    let sections = format!("{CONSOLIDATE}{}", COMPARE.replace("\"runs\"", "\"r\""));
    Folder::project(runs, &sections).fails(&["build"], &["doubt[contradiction]", "with sat and unsat"]);
}

#[test]
fn an_error_bar_or_a_count_of_one_fails_no_row() {
    let bars = Folder::project("tool,error,time\na,1,5\nb,0,4\n", &format!("{FIGURE}error = \"error\"\n"));
    bars.ok(&["build", "--strict"]);
    let summary = Folder::project("tool,solved,timeout,time\na,30,1,5\nb,31,0,4\n", FIGURE);
    summary.ok(&["build", "--strict"]);
    for folder in [bars, summary] {
        assert_eq!(folder.read("build/figures/f.csv").lines().count(), 3);
    }
}

#[test]
fn a_failure_in_one_of_two_renamed_exit_codes_is_a_doubt() {
    let sql = "SELECT a.tool, a.time, a.rc AS mine, b.rc AS theirs FROM runs a JOIN runs b USING (benchmark)";
    let sections = format!("[view.v]\nsql = \"{sql}\"\n{}", FIGURE.replace("\"runs\"", "\"v\""));
    Folder::project(&runs("rc", "0", "139"), &sections).fails(&["build"], &["lost-outcome", "`rc` 139"]);
}

#[test]
fn no_is_an_answer_only_beside_yes() {
    Folder::project(&runs("status", "ok", "no"), COMPARE).fails(&["build"], &["unrecognised-status", "IN ('ok')"]);
}

#[test]
fn solved_is_applied_alike_to_many_runs() {
    let rows: String = (0..1500).map(|n| format!("old,b{n},{},1\n", ["fine", "GOOD", "stuck"][n % 3])).collect();
    let recipe = format!("{COMPARE}solved = \"runs.status IN ('fine', 'good')\"");
    assert_eq!(
        Folder::project(&format!("tool,benchmark,status,time\n{rows}"), &recipe).shown("main.old.solved", &[]),
        "1000"
    );
}
