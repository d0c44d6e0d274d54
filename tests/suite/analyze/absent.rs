//! Numbers that stand side by side, where a tool was never run on a benchmark.

use crate::fixture::Folder;

const RUNS: &str =
    "tool,benchmark,status,time\nbase,a,ok,10\nours,a,ok,20\nbase,b,timeout,300\nours,b,ok,50\nbase,c,ok,200\n";

fn built(sections: &str, file: &str) -> String {
    let folder = Folder::project(RUNS, sections);
    folder.ok(&["build"]);
    folder.read(&format!("build/{file}.csv"))
}

#[test]
fn an_absent_run_has_no_cost_in_a_total_or_a_summary() {
    let keys = "from = 'runs'\npopulation = 'all'\nlimit = 300";
    let table = format!("[table.t]\n{keys}\nrows = ['benchmark']\npivot = 'tool'\ncolumns = ['time']\ntotal = true");
    assert_eq!(built(&table, "tables/t").lines().last(), Some("Total,310,70"));
    let bars =
        format!("[figure.f]\n{keys}\nkind = 'bars'\nx = 'benchmark'\nseries = 'tool'\ny = 'time'\nsummary = 'mean'");
    assert!(built(&bars, "figures/f").contains("base,mean,155,"));
}

#[test]
fn a_sum_of_successes_counts_them_all() {
    let table = "[table.t]\nfrom = 'runs'\nrows = ['tool']\ncolumns = [\"status = 'ok'\"]\naggregate = 'sum'";
    assert!(built(table, "tables/t").ends_with("base,2\nours,2\n"));
}

#[test]
fn totals_of_ranks_cover_common_benchmarks() {
    let sections = "[view.w]\nsql = 'SELECT *, rank() OVER (PARTITION BY benchmark ORDER BY time) AS place FROM runs'\n\
                    [table.t]\nfrom = 'w'\nrows = ['benchmark']\npivot = 'tool'\ncolumns = ['place']\ntotal = true";
    assert_eq!(built(sections, "tables/t").lines().last(), Some("Total,3,3"));
    let wins = sections.replace("time) AS place", "time) = 1 AS place");
    assert_eq!(built(&wins, "tables/t").lines().last(), Some("Total,2,1"));
}

#[test]
fn a_ratio_of_averages_is_of_the_same_benchmarks() {
    let view = "[view.w]\nsql = \"SELECT benchmark, 'ok' AS status, max(iif(tool = 'base', time, NULL)) AS base, \
                max(iif(tool = 'ours', time, NULL)) AS ours FROM runs WHERE status = 'ok' GROUP BY benchmark\"";
    for (from, is) in [
        ("runs", "mean(time) FILTER (WHERE tool = 'base') / mean(time) FILTER (WHERE tool = 'ours')"),
        ("runs", "1.0 * sum(time) FILTER (WHERE tool = 'base') / sum(time) FILTER (WHERE tool = 'ours')"),
        ("runs", "avg(CASE WHEN tool = 'base' THEN time END) / avg(CASE WHEN tool = 'ours' THEN time END)"),
        ("runs", "1.0 * sum(iif(tool = 'base', time, 0)) / sum(CASE tool WHEN 'ours' THEN time ELSE 0 END)"),
        ("runs", "total(time) FILTER (WHERE tool = 'base') / total(time) FILTER (WHERE tool = 'ours')"),
        ("runs", "1.0 * sum(time * (tool = 'base')) / sum(time * (tool = 'ours'))"),
        ("w", "mean(base) / mean(ours)"),
    ] {
        let of = |condition: &str| {
            Folder::project(RUNS, &format!("{view}\n[value.v]\nfrom = {from:?}\nis = {is:?}\nwhere = {condition:?}"))
        };
        of("status = 'ok'").fails(&["build"], &["lost-outcome", "different benchmarks", "[compare]"]);
        assert_eq!(of("benchmark = 'a'").shown("v", &[]), "0.500", "{is}");
    }
}

#[test]
fn only_averages_of_different_tools_must_pair() {
    let of = |is: &str| {
        let runs = "tool,benchmark,threads,time\nbase,a,1,8\nbase,a,4,2\nours,a,1,4\nbase,b,1,2\nours,b,1,12\n";
        Folder::project(runs, &format!("[value.v]\nfrom = 'runs'\nis = {is:?}"))
    };
    let ratio = |a: &str, b: &str| format!("mean(time) FILTER (WHERE {a}) / mean(time) FILTER (WHERE {b})");
    assert_eq!(of(&ratio("tool = 'ours' AND benchmark = 'a'", "tool = 'ours'")).shown("v", &[]), "0.500");
    assert_eq!(of(&ratio("tool = 'base' AND threads = 1", "tool = 'ours'")).shown("v", &[]), "0.625");
    of(&ratio("tool = 'base'", "tool = 'ours'")).fails(&["build"], &["different benchmarks", "a, 4"]);
}

#[test]
fn either_leaves_out_what_none_has_solved() {
    let keys = "from = 'runs'\npopulation = 'either'\nlimit = 300";
    for (table, last) in [
        ("rows = ['benchmark']\npivot = 'tool'\ncolumns = ['time']\ntotal = true", "Total,310,70"),
        ("rows = ['tool']\ncolumns = ['time', \"status = 'ok'\"]\naggregate = 'sum'", "ours,70,2"),
    ] {
        let folder = Folder::project(
            &format!("{RUNS}ours,d,timeout,300\nbase,d,crash,1\n"),
            &format!("[table.t]\n{keys}\n{table}"),
        );
        folder.ok(&["build"]);
        assert_eq!(folder.read("build/tables/t.csv").lines().last(), Some(last));
    }
}

#[test]
fn a_formula_on_one_tool_stands_beside_the_others() {
    let columns = ["base", "ours"].map(|tool| format!("round(iif(tool = '{tool}', time, NULL), 1)"));
    let table = format!(
        "[table.t]\nfrom = 'runs'\nwhere = \"status = 'ok'\"\nrows = ['status']\ncolumns = {columns:?}\naggregate = 'sum'"
    );
    assert_eq!(built(&table, "tables/t").lines().last(), Some("ok,10,20"));
}

#[test]
fn a_measure_of_0_is_a_result() {
    let runs = "tool,benchmark,time\nbase,a,0.0\nours,a,1.0\nbase,b,6.0\nours,b,2.0\n";
    let is = "sum(iif(tool = 'base', time, 0)) / sum(iif(tool = 'ours', time, 0))";
    assert_eq!(Folder::project(runs, &format!("[value.v]\nfrom = 'runs'\nis = {is:?}")).shown("v", &[]), "2");
}

#[test]
fn sums_are_compared_only_over_equal_repeats() {
    let value = "[value.v]\nfrom = 'runs'\nis = \"sum(time) FILTER (WHERE tool = 'base') / sum(time) FILTER (WHERE tool = 'ours')\"";
    let keys = "from = 'runs'\naggregate = 'sum'\nrelative_to = 'base'";
    let table = format!("[table.t]\n{keys}\nrows = ['tool']\ncolumns = ['time']");
    let bars = format!("[figure.f]\n{keys}\nkind = 'bars'\nx = 'tool'\ny = 'time'");
    let runs = |header: &str, second: &str| {
        format!("tool,benchmark,{header},time\nbase,a,1,4.0\nbase,a,{second},4.0\nours,a,1,4.0\n")
    };
    for section in [value, &table, &bars] {
        Folder::project(&runs("run", "2"), section).fails(&["build"], &["counted-twice", "[consolidate]"]);
        Folder::project("tool,benchmark,time\nbase,a,4.0\nbase,a,4.0\nours,a,4.0\n", section)
            .fails(&["build"], &["counted-twice"]);
        Folder::project(&runs("phase", "2"), section).ok(&["build"]);
        Folder::project(&(runs("run", "2") + "ours,a,2,4.0\n"), section).ok(&["build", "--strict"]);
    }
    let merged = format!(
        "[consolidate.records]\nfrom = 'runs'\nby = ['tool', 'benchmark']\n{}",
        value.replace("'runs'", "'records'")
    );
    assert_eq!(Folder::project(&runs("run", "2"), &merged).shown("v", &[]), "1");
}

#[test]
fn sides_that_a_with_has_averaged_are_totalled_over_common_benchmarks() {
    let sections = "[view.w]\nsql = \"WITH m AS (SELECT tool, benchmark, avg(time) AS t FROM runs WHERE status = 'ok' GROUP BY 1, 2) \
                    SELECT a.benchmark, a.t AS base, b.t AS ours FROM m a LEFT JOIN m b \
                    ON a.benchmark = b.benchmark AND b.tool = 'ours' WHERE a.tool = 'base'\"\n\
                    [table.t]\nfrom = 'w'\ntotal = true";
    assert_eq!(built(sections, "tables/t").lines().last(), Some("Total,10,20"));
}

#[test]
fn only_an_unsolved_run_needs_a_cost() {
    let table = |keys: &str| {
        format!("[table.t]\nfrom = 'runs'\nrows = ['tool']\ncolumns = ['time']\npopulation = 'all'\n{keys}")
    };
    assert!(built(&table("where = \"benchmark = 'a'\""), "tables/t").ends_with("base,10\nours,20\n"));
    Folder::project(RUNS, &table("")).fails(&["build"], &["add `limit`"]);
    Folder::project(RUNS, &table("better = 'higher'")).fails(&["build"], &["by a formula"]);
}

#[test]
fn shares_and_rates_need_no_equal_repeats() {
    let runs = "tool,benchmark,run,time,work_mb\nbase,a,1,3.0,6\nbase,a,2,3.0,6\nours,a,1,2.0,16\n";
    let sum = |measure: &str, tool: &str| format!("sum(iif(tool = '{tool}', {measure}, 0))");
    let (base, ours) = (sum("time", "base"), sum("time", "ours"));
    for (is, expected) in [
        (format!("{base} / ({base} + {ours})"), "0.750"),
        (format!("{base} / ({ours} + {base})"), "0.750"),
        (format!("({} / {base}) / ({} / {ours})", sum("work_mb", "base"), sum("work_mb", "ours")), "0.250"),
    ] {
        let folder = Folder::project(runs, &format!("[value.v]\nfrom = 'runs'\nis = {is:?}"));
        assert_eq!(folder.shown("v", &[]), expected);
    }
}

#[test]
fn tools_pair_whatever_their_benchmarks_are_called() {
    let is = "sum(time) FILTER (WHERE tool = 'base') / sum(time) FILTER (WHERE tool = 'ours')";
    for name in ["program", "query", "graph", "puzzle"] {
        let runs = format!("tool,{name},time\nbase,a,10.0\nbase,b,100.0\nours,a,5.0\n");
        let value = format!("[value.v]\nfrom = 'runs'\nis = {is:?}");
        Folder::project(&runs, &value).fails(&["build"], &["different benchmarks", "`b`"]);
        assert_eq!(Folder::project(&(runs + "ours,b,50.0\n"), &value).shown("v", &[]), "2");
    }
}

#[test]
fn a_ratio_of_two_values_is_of_the_same_runs() {
    let of = |last: &str, each: &str, is: &str| {
        let runs = format!("tool,benchmark,status,time\nbase,a,ok,10.0\nbase,b,ok,100.0\nours,a,ok,5.0\n{last}");
        let sections = format!("[value.'{{tool}}']\nfrom = 'runs'\nis = {each:?}\n[value.v]\nis = {is:?}");
        Folder::project(&runs, &sections)
    };
    let ratio = "val('base') / val('ours')";
    for each in ["sum(time)", "mean(time)", "sum(time) / 5.0", "round(mean(time) / 5, 3)"] {
        of("ours,b,crash,1.0\n", each, ratio).fails(&["build"], &["lost-outcome"]);
        of("", each, ratio).fails(&["build"], &["different benchmarks", "`b`"]);
        assert_eq!(of("ours,b,ok,50.0\n", each, ratio).shown("v", &[]), "2");
    }
    of("ours,b,crash,1.0\n", "mean(time)", ratio).fails(&["build"], &["different benchmarks"]);
    for last in ["base,c,timeout,300.0\n", "base,c,timeout,\n"] {
        let folder = of(&format!("ours,b,ok,50.0\nours,c,ok,70.0\n{last}"), "median(time)", ratio);
        assert_eq!(folder.shown("v", &[]), "2");
    }
    of("ours,b,ok,50.0\nours,b,ok,50.0\n", "sum(time)", ratio).fails(&["build"], &["counted-twice"]);
    assert_eq!(
        of("ours,b,ok,50.0\nours,b,ok,50.0\nours,a,ok,5.0\n", "sum(time) / count(*)", ratio).shown("v", &[]),
        "2"
    );
    assert_eq!(of("ours,b,crash,1.0\n", "sum(time)", "val('base') + val('ours')").shown("v", &[]), "116");
    for (sections, is_doubt) in [
        ("[value.w]\nis = \"val('v') / val('ours')\"", true),
        ("[claim.c]\nthat = \"val('base') / val('ours') > 8\"", true),
        ("[claim.c]\nthat = \"val('base') > val('ours')\"", true),
        ("[claim.c]\nthat = \"val('base') > val('ours')\"\nallow = 'lost-outcome'", false),
        ("[claim.c]\nthat = \"val('base') > 1 AND val('ours') > 1\"", false),
    ] {
        let folder = of("", "mean(time)", "val('base')");
        folder.write("report.toml", folder.read("report.toml") + sections);
        if is_doubt {
            folder.fails(&["build"], &["different benchmarks"]);
        } else {
            folder.ok(&["build"]);
        }
    }
    assert_eq!(of("", "sum(time)", "val('base') + val('ours')").shown("v", &[]), "115");
    assert_eq!(of("", "count(*)", ratio).shown("v", &[]), "2");
}

#[test]
fn a_text_that_may_tell_cases_apart_is_named_with_the_line_that_settles_it() {
    let runs = "tool,program,day,time\nbase,a,mon,8.0\nbase,a,tue,8.0\nbase,b,mon,4.0\nbase,b,tue,4.0\n\
                ours,a,mon,4.0\nours,a,mon,4.0\nours,b,mon,2.0\nours,b,tue,2.0\n";
    let is = "mean(time) FILTER (WHERE tool = 'base') / mean(time) FILTER (WHERE tool = 'ours')";
    let folder = Folder::project(runs, &format!("[value.v]\nfrom = 'runs'\nis = {is:?}"));
    let line = "roles = { \"day\" = \"repetition\" }";
    folder.fails(&["build"], &["only some have `a, tue`", line]);
    folder.write("report.toml", folder.read("report.toml") + line);
    assert_eq!(folder.shown("v", &[]), "2");
}

#[test]
fn two_tools_values_pair_from_sets_from_sources_and_beside_a_call() {
    let runs = "tool,benchmark,time\nbase,a,10.0\nbase,b,100.0\nours,a,5.0\n";
    let sum = |name: &str, from: &str| format!("[value.{name}]\nfrom = '{from}'\nis = 'sum(time)'\n");
    let set = |tool: &str| format!("[set.of_{tool}]\nfrom = 'runs'\nwhere = \"tool = '{tool}'\"\n");
    let of_base = sum("base", "runs") + "where = \"tool = 'base'\"\n";
    let ratio = "[value.v]\nis = \"val('base') / val('ours')\"";
    for sections in [
        [set("base"), set("ours"), sum("base", "of_base"), sum("ours", "of_ours")].concat() + ratio,
        format!("{of_base}[value.v]\nfrom = 'runs'\nwhere = \"tool = 'ours'\"\nis = \"val('base') / sum(time)\""),
    ] {
        Folder::project(runs, &sections).fails(&["build"], &["different benchmarks", "`b`"]);
        assert_eq!(Folder::project(&format!("{runs}ours,b,50.0\n"), &sections).shown("v", &[]), "2");
    }
    let share = format!("{of_base}{}[value.v]\nis = \"115 * val('base') / val('whole')\"", sum("whole", "runs"));
    assert_eq!(Folder::project(runs, &share).shown("v", &[]), "110");

    let files = |unit: &str, ours: &str, ratio: &str| {
        let own = format!("[source.own]\npath = 'own.csv'\nunits.time = '{unit}'\n");
        let sections = sum("base", "runs") + &sum("ours", "own") + &own + ratio;
        let folder = Folder::project("benchmark,time\na,10.0 s\nb,100.0 s\n", &sections);
        folder.write("own.csv", format!("benchmark,time\n{ours}"));
        folder
    };
    files("s", "a,5.0\n", ratio).fails(&["build"], &["different benchmarks", "`b`"]);
    let in_ms = "a,5000.0\nb,50000.0\n";
    files("ms", in_ms, ratio).fails(&["build"], &["unlike-units", "the one in s by 1000.0"]);
    assert_eq!(files("ms", in_ms, &ratio.replace(" /", " * 1000.0 /")).shown("v", &[]), "2");
}
