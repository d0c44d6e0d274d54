//! The number that stands for some rows, where a plain reading of them would mislead.

use crate::fixture::Folder;

const SOLVERS: &str = "solver,instance,status,time\nA,i1,ok,10\nA,i2,ok,50\nA,i3,timeout,100\nA,i4,timeout,100\n\
                       B,i1,ok,5\nB,i2,ok,20\nB,i3,ok,90\nB,i4,memout,30\n";
const UNEQUAL: &str = "tool,benchmark,seed,time\na,x,1,1\na,x,2,1\na,x,3,1\na,x,4,1\na,y,1,5\na,z,1,9\n";
const PHASES: &str = "tool,benchmark,load_s,exec_ms\nold,a,1,7000\nold,b,2,29000\nnew,a,1,2000\nnew,b,1,6000\n";
const BY_SOLVER: &str = "[table.t]\nfrom = 'runs'\nrows = ['solver']\n";

/// The rows of an output of `build`, without its header.
fn built(runs: &str, sections: &str, file: &str) -> String {
    let folder = Folder::project(runs, sections);
    folder.ok(&["build"]);
    folder.read(&format!("build/{file}.csv")).lines().skip(1).collect::<Vec<_>>().join(";")
}

fn value(runs: &str, is: &str) -> Folder {
    Folder::project(runs, &format!("[value.v]\nfrom = 'runs'\nis = {is:?}"))
}

#[test]
fn a_computed_column_serves_in_each_kind_of_section() {
    let figure = "[figure.f]\nfrom = 'runs'\nx = 'tool'\ny = 'load_s + exec_ms'\nkind = ";
    assert_eq!(built(PHASES, &format!("{figure}'bars'"), "figures/f"), ",,new,5,3,7,2;,,old,19.5,8,31,2");
    for kind in ["box", "lines", "violin"] {
        Folder::project(PHASES, &format!("{figure}'{kind}'")).ok(&["build", "--strict"]);
    }
    let table = "[table.t]\nfrom = 'runs'\nrows = ['tool', 'benchmark']\ncolumns = ['load_s + exec_ms']";
    assert_eq!(built(PHASES, table, "tables/t"), "new,a,3;new,b,7;old,a,8;old,b,31");
    Folder::project(PHASES, table).ok(&["explain", "t[old.b,load_s + exec_ms]"]).prints(&["runs.csv:3"]);
}

#[test]
fn unlike_units_meet_in_no_formula_unnoticed() {
    for is in [
        "sum(load_s) + sum(exec_ms)",
        "mean(load_s) + mean(exec_ms)",
        "mean(load_s + coalesce(exec_ms, 0))",
        "mean(max(load_s, exec_ms))",
    ] {
        value(PHASES, is).fails(&["build"], &["unlike-units", "exec_ms * 0.001"]);
    }
    assert_eq!(value(PHASES, "sum(load_s) + sum(exec_ms * 0.001)").shown("v", &[]), "49");
}

#[test]
fn a_computed_column_that_names_the_status_counts_for_failed_runs() {
    let column = |is: &str, aggregate: &str| {
        built(SOLVERS, &format!("{BY_SOLVER}columns = [{is:?}]\ndecimals = 2\naggregate = '{aggregate}'"), "tables/t")
    };
    assert_eq!(column("iif(status = 'ok', time, 200)", "mean"), "A,115.00;B,78.75");
    assert_eq!(column("status = 'ok'", "mean"), "A,0.50;B,0.75");

    let of_view = r#"[view.v]
        sql = "SELECT *, iif(status = 'ok', time, 200) AS par FROM runs"
        [table.t]
        from = "v"
        rows = ["solver"]
        columns = ["par"]
        aggregate = "mean""#;
    assert_eq!(built(SOLVERS, of_view, "tables/t"), "A,115;B,78.8");
    let unequal = "benchmark,seed,status,time\nx,1,ok,10\nx,2,ok,10\nx,3,ok,10\ny,1,timeout,100\n";
    for is in ["mean(iif(status = 'ok', time, 200))", "mean(iif(time >= 100, 200, time))"] {
        assert_eq!(value(unequal, is).shown("v", &[]), "105");
    }
    value(SOLVERS, "mean(iif(status = 'timeout', 200, time))").fails(&["build"], &["lost-outcome", "memout"]);
}

#[test]
fn a_sources_limit_is_converted_with_the_measure() {
    let compare = "[compare.c]\nfrom = 'runs'\ntool = 'tool'\nbenchmark = 'benchmark'\nmeasure = 'exec_ms'\nunit = 's'";
    let folder = Folder::project(PHASES, compare);
    folder.write("report.toml", folder.read("report.toml") + "measure = 'exec_ms'\nlimit = 10000");
    assert_eq!(folder.shown("c.old.par2 c.new.par2", &[]), "13.5 4");
}

#[test]
fn sql_that_mixes_failed_runs_with_others_is_a_doubt_whatever_it_names() {
    let table = "[table.t]\nfrom = 'v'\nrows = ['solver']\ncolumns = ['time']\naggregate = 'mean'";
    let with = |sql: &str| format!("[view.v]\nsql = {sql:?}\n{table}");
    for sql in [
        "WITH z AS (SELECT * FROM runs) SELECT solver, instance, time FROM z",
        "SELECT solver, sum(status = 'ok') AS n, avg(time) AS time FROM runs GROUP BY 1",
        "SELECT solver, avg(time) AS time FROM runs WHERE status <> 'timeout' GROUP BY 1",
        "SELECT solver, status, avg(time) AS time FROM runs GROUP BY 1",
        "SELECT solver, sum(time < 40) AS time FROM runs GROUP BY 1",
    ] {
        Folder::project(SOLVERS, &with(sql)).fails(&["build"], &["lost-outcome"]);
    }
    let of = |status: &str| {
        with(&format!("SELECT solver, avg(time) AS time FROM runs WHERE status = '{status}' GROUP BY 1"))
    };
    assert_eq!(built(SOLVERS, &of("ok"), "tables/t"), "A,30.0;B,38.3");
    assert_eq!(built(SOLVERS, &of("timeout"), "tables/t"), "A,100");

    let by_status = "SELECT solver, status, avg(time) AS time FROM runs GROUP BY 1, 2 ORDER BY 3";
    Folder::project(SOLVERS, &format!("[view.v]\nsql = {by_status:?}\n[table.t]\nfrom = 'v'"))
        .ok(&["build", "--strict"]);
    value(SOLVERS, "sum(time < 40)").fails(&["build"], &["lost-outcome"]);

    let answers = SOLVERS.replace("i1,ok", "i1,sat").replace("ok", "unsat");
    value(&answers, "stddev(time)").fails(&["build"], &["`status IN ('sat', 'unsat')`"]);
}

#[test]
fn an_average_follows_the_rule_within_a_formula_too() {
    assert_eq!(value(UNEQUAL, "round(mean(time) / 2, 1)").shown("v", &[]), "2.50");
    let crashed = "tool,status,time,score\na,ok,4,2.5\nb,segv,0.1,9.5\nc,ok,8,3.5\n";
    let shown = |is| value(crashed, is).shown("v", &[]);
    assert_eq!([shown("min(time)"), shown("2 * avg(time)"), shown("sum(time)")], ["4", "12", "12.1"]);
    value(crashed, "max(score)").fails(&["build"], &["lost-outcome"]);
}

#[test]
fn a_box_weighs_each_benchmark_once() {
    let folder = Folder::project(UNEQUAL, "[figure.f]\nkind = 'box'\nfrom = 'runs'\nx = 'tool'\ny = 'time'");
    folder.ok(&["build", "--strict"]);
    assert_eq!(folder.query("SELECT median FROM runs", &["build/figures/f.csv"]), "5");
}

#[test]
fn a_row_of_totals_sees_to_failures_as_any_average_does() {
    let table = "[table.t]\nfrom = 'runs'\nrows = ['instance']\npivot = 'solver'\ntotal = true\ndecimals = 2\n";
    let total =
        |keys: &str| built(SOLVERS, &format!("{table}{keys}"), "tables/t").rsplit(';').next().unwrap().to_owned();
    assert_eq!(
        total("columns = [{ column = 'time', total = 'mean' }]\npopulation = 'all'\nlimit = 100"),
        "Mean,65.00,53.75"
    );
    assert_eq!(total("columns = [{ column = 'time', total = 'median' }]\npopulation = 'own'"), "Median,,55.00");
}

#[test]
fn a_sum_over_phases_takes_them_all_and_one_of_shares_is_left_out() {
    let runs = "app,phase,time\nx,parse,11\nx,solve,110\ny,parse,20\ny,solve,200\ny,emit,30\n";
    let table = "[table.t]\nfrom = 'runs'\nrows = ['app']\ncolumns = ['time']\naggregate = 'sum'";
    assert_eq!(built(runs, table, "tables/t"), "x,121;y,250");
    value("model,val_acc\na,0.81\nb,0.82\n", "sum(val_acc)").fails(&["build"], &["summed-ratio"]);
    value("name,base_s,opt_s\na,4,2\nb,9,3\n", "sum(base_s * 1.0 / opt_s)").fails(&["build"], &["summed-ratio"]);
}

#[test]
fn repeats_without_a_geometric_mean_are_refused() {
    let compare =
        "[compare.c]\nfrom = 'runs'\ntool = 'tool'\nbenchmark = 'benchmark'\nmeasure = 'time'\nrepeats = 'geomean'";
    let runs = "tool,benchmark,time\na,x,100\na,x,0\na,x,1\nb,x,2\nb,x,8\n";
    Folder::project(runs, compare).fails(&["build"], &["a on x", "no geometric mean"]);
}

#[test]
fn benchmarks_weigh_once_though_a_view_drops_their_names_or_a_filter_chooses_them() {
    let means = "[table.t]\nfrom = 'v'\nrows = ['tool']\ncolumns = ['time']\naggregate = 'mean'";
    for sql in ["SELECT tool, time FROM runs", "SELECT tool, upper(benchmark) AS b, time FROM runs WHERE seed < 9"] {
        assert_eq!(built(UNEQUAL, &format!("[view.v]\nsql = {sql:?}\n{means}"), "tables/t"), "a,5");
    }
    let dropped = format!("[view.v]\nsql = 'SELECT solver AS tool, time FROM runs'\n{means}");
    assert_eq!(built(SOLVERS, &dropped, "tables/t"), "A,30.0;B,12.5");
    assert_eq!(value(UNEQUAL, "avg(time) FILTER (WHERE benchmark <> 'z')").shown("v", &[]), "3");
}

#[test]
fn a_formula_that_picks_rows_is_not_moved_by_the_failures_of_others() {
    for is in ["median(time) FILTER (WHERE solver = 'B')", "median(CASE WHEN solver = 'B' THEN time END)"] {
        assert_eq!(value(SOLVERS, is).shown("v", &[]), "55");
        assert_eq!(value(&SOLVERS.replace("timeout,100", "timeout,"), is).shown("v", &[]), "55");
    }
    let ratio = "avg(time) FILTER (WHERE solver = 'A') / avg(time) FILTER (WHERE solver = 'B')";
    value(SOLVERS, ratio).fails(&["build"], &["lost-outcome"]);
}

#[test]
fn a_quick_crash_is_in_no_count_of_quick_runs_unnoticed() {
    let count = |condition: &str| format!("[value.v]\nfrom = 'runs'\nis = 'count(*)'\nwhere = {condition:?}");
    for sections in [
        &count("time < 40"),
        &count("NOT time >= 40"),
        "[set.quick]\nfrom = 'runs'\nwhere = 'time < 40'",
        "[buckets.b]\nfrom = 'runs'\ncases = { quick = 'time < 40' }\nrest = 'slow'",
        "[view.w]\nsql = 'SELECT solver FROM runs WHERE time < 40'\n[value.v]\nfrom = 'w'\nis = 'count(*)'",
        "[table.t]\nfrom = 'runs'\nrows = ['solver']\ncolumns = ['time']\naggregate = 'count'\nwhere = 'time < 40'",
    ] {
        let fix = if sections.contains("buckets") { "as the first case" } else { "`status IN ('ok')`" };
        Folder::project(SOLVERS, sections).fails(&["build"], &["lost-outcome", fix]);
    }
    for (condition, expected) in [("time < 40 AND status IN ('ok')", "3"), ("time > 40", "4"), ("time < 25", "3")] {
        assert_eq!(Folder::project(SOLVERS, &count(condition)).shown("v", &[]), expected);
    }
    let buckets =
        "[buckets.b]\nfrom = 'runs'\ncases = { failed = \"status <> 'ok'\", quick = 'time < 40' }\nrest = 'slow'";
    assert_eq!(Folder::project(SOLVERS, buckets).shown("failed quick slow", &[]), "3 3 2");
}

#[test]
fn every_median_of_a_figure_takes_a_failure_as_worse_than_any_value() {
    let figure = |keys: &str, sql: &str| {
        let folder = Folder::project(SOLVERS, &format!("[figure.f]\nfrom = 'runs'\ny = 'time'\n{keys}"));
        folder.ok(&["build"]);
        folder.query(sql, &["build/figures/f.csv"])
    };
    for kind in ["box", "violin"] {
        let keys = format!("kind = '{kind}'\nx = 'solver'");
        assert_eq!(
            figure(&keys, "SELECT x || ' ' || q1 || ' ' || median || ' ' || (q3 IS NULL) FROM runs"),
            "B 16.25 55 1"
        );
    }
    let bars = "kind = 'bars'\nx = 'instance'\nwhere = \"solver = 'B'\"\nsummary = 'median'";
    assert_eq!(figure(bars, "SELECT y FROM runs WHERE x = 'median'"), "55");
}

#[test]
fn a_label_is_averaged_as_its_mark_is() {
    let runs = "tool,benchmark,seed,time,mem\na,x,1,1,1\na,x,2,1,1\na,x,3,1,1\na,y,1,9,9\n";
    let figure = "[figure.f]\nkind = 'bars'\nfrom = 'runs'\nx = 'tool'\ny = 'time'\nlabel = '{} / {mem}'";
    assert!(built(runs, figure, "figures/f").ends_with("5 / 5"));
}

#[test]
fn a_scaled_column_is_not_in_the_unit_of_its_old_name() {
    let view = "[view.v]\nsql = 'SELECT tool, benchmark, exec_ms / 1000.0 AS exec_ms FROM runs'";
    let folder = Folder::project(PHASES, &format!("{view}\n[value.most]\nfrom = 'v'\nis = 'max(exec_ms)'\nunit = 's'"));
    assert_eq!(folder.shown("most", &[]), "29");
}

#[test]
fn benchmarks_that_are_called_repeats_weigh_by_their_runs() {
    let folder = value(UNEQUAL, "mean(time)");
    folder.write("report.toml", folder.read("report.toml") + "roles = { benchmark = 'repetition' }");
    assert_eq!(folder.shown("v", &[]), "3");
}

#[test]
fn a_value_follows_the_rule_however_it_is_spelt() {
    let runs = "tool,benchmark,seed,status,time_ms\na,x,1,ok,1000\na,x,2,ok,1000\na,x,3,ok,1000\na,y,1,ok,9000\n";
    for is in [
        "mean(time_ms) FILTER (WHERE status = 'ok')",
        "mean(time_ms) + 0 * count(DISTINCT benchmark)",
        "mean(coalesce(time_ms, 60000))",
        "-mean(-\"time_ms\")",
        "mean(\"time_ms\" / 1000.0) * 1000",
    ] {
        assert_eq!(value(runs, is).shown("v", &[]), "5000", "{is}");
    }
    let shown = |is: &str| {
        let section = format!("[value.'v.{{tool}}']\nfrom = 'runs'\nunit = 's'\nis = {is:?}");
        Folder::project(runs, &section).shown("v.a", &[])
    };
    assert_eq!([shown("mean(time_ms) FILTER (WHERE tool = :tool)"), shown("round(mean(time_ms), 1)")], ["5", "5"]);
    assert_eq!(value("name,time,ln_time\na,1,50\nb,1,70\n", "mean(ln(time))").shown("v", &[]), "0");
}

#[test]
fn benchmarks_weigh_once_under_any_name_when_one_tool_is_chosen() {
    for name in ["dataset", "app", "size"] {
        let names = if name == "size" { ["10", "20"] } else { ["x", "y"] };
        let rows = |tool: &str| {
            format!("{tool},{0},1,1\n{tool},{0},2,1\n{tool},{0},3,1\n{tool},{1},1,9\n", names[0], names[1])
        };
        let runs = format!("model,{name},seed,time\n{}{}", rows("A"), rows("B"));
        let sections = "[value.v]\nfrom = 'runs'\nis = 'mean(time)'\nwhere = \"model = 'B'\"";
        assert_eq!(Folder::project(&runs, sections).shown("v", &[]), "5", "{name}");
        let table = "[table.t]\nfrom = 'runs'\nrows = ['model']\ncolumns = ['time']\naggregate = 'mean'\nwhere = \"model = 'B'\"";
        assert_eq!(built(&runs, table, "tables/t"), "B,5", "{name}");
    }
}

#[test]
fn whole_numbers_that_runs_gave_fail_with_them_and_those_of_a_benchmark_do_not() {
    let runs = "tool,benchmark,status,time,splits,clauses\na,x,ok,4,100,10\na,y,segv,0.1,0,30\nb,x,ok,5,300,10\nb,y,ok,10,500,30\n";
    let of_a = |from: &str, is: &str| {
        let view = "[view.w]\nsql = 'SELECT tool, benchmark, round(100 / time) AS pace FROM runs'";
        let section = format!("{view}\n[value.v]\nfrom = '{from}'\nis = '{is}'\nwhere = \"tool = 'a'\"");
        Folder::project(runs, &section).shown("v", &[])
    };
    assert_eq!(
        [of_a("runs", "mean(splits)"), of_a("runs", "mean(clauses)"), of_a("w", "mean(pace)")],
        ["100", "20", "25"]
    );
}

#[test]
fn a_number_that_a_formula_gives_a_failed_run_stays_through_every_merge() {
    let par = "[view.v]\nsql = \"SELECT *, iif(status = 'ok', time, 200) AS par FROM runs WHERE time > 0\"\n";
    let last =
        |sections: &str| built(SOLVERS, &format!("{par}{sections}"), "tables/t").rsplit(';').next().unwrap().to_owned();
    let pivot = "[table.t]\nrows = ['instance']\npivot = 'solver'\ntotal = true\ndecimals = 2\n";
    let total = |average: &str| format!("columns = [{{ column = 'par', total = '{average}' }}]");
    assert_eq!(last(&format!("{pivot}from = 'v'\naggregate = 'mean'\n{}", total("mean"))), "Mean,115.00,78.75");
    assert_eq!(last(&format!("{pivot}from = 'v'\n{}", total("median"))), "Median,125,55");
    let records = "[consolidate.r]\nfrom = 'v'\nby = ['solver', 'instance']\n";
    assert_eq!(last(&format!("{records}{pivot}from = 'r'\n{}", total("mean"))), "Mean,115.00,78.75");
    assert_eq!(
        last("[table.t]\nfrom = 'v'\nrows = ['solver']\ncolumns = ['par / 5.0']\naggregate = 'mean'\ndecimals = 2"),
        "B,15.75"
    );

    let untimed = SOLVERS.replace("timeout,100", "timeout,").replace("memout,30", "memout,");
    for filled in ["coalesce(time, 200)", "ifnull(time, 200)"] {
        let table = format!("{BY_SOLVER}columns = ['{filled}']\naggregate = 'mean'\ndecimals = 2");
        assert_eq!(built(&untimed, &table, "tables/t"), "A,115.00;B,78.75");
    }
}

#[test]
fn a_share_of_runs_is_one_number_in_a_value_and_a_table() {
    let runs = "tool,benchmark,seed,status,time\na,x,1,ok,1\na,x,2,ok,1\na,x,3,ok,1\na,y,1,timeout,60\n";
    for share in ["status = 'ok'", "time < 10"] {
        assert_eq!(value(runs, &format!("mean({share})")).shown("v", &[]), "0.500");
        let table = format!("[table.t]\nfrom = 'runs'\nrows = ['tool']\ncolumns = [{share:?}]\naggregate = 'mean'");
        assert_eq!(built(runs, &table, "tables/t"), "a,0.500");
    }
    value(SOLVERS, "mean(time < 40)").fails(&["build"], &["lost-outcome"]);
}

#[test]
fn medians_side_by_side_rank_failures_and_lose_no_benchmark() {
    let runs = "solver,instance,status,time\nA,i1,ok,1\nA,i2,ok,2\nA,i3,timeout,9\nB,i1,ok,3\nB,i2,ok,4\nB,i3,ok,5\n";
    assert_eq!(built(runs, &format!("{BY_SOLVER}columns = ['time']\naggregate = 'median'"), "tables/t"), "A,2;B,4");
    let pivot = "[table.t]\nfrom = 'runs'\nrows = ['instance']\npivot = 'solver'\ntotal = true\ncolumns = [{ column = 'time', total = 'median' }]";
    assert!(built(runs, pivot, "tables/t").ends_with("Median,2,4"));
    let bars =
        "[figure.f]\nkind = 'bars'\nfrom = 'runs'\nx = 'instance'\ny = 'time'\nseries = 'solver'\nsummary = 'median'";
    let folder = Folder::project(runs, bars);
    folder.ok(&["build"]);
    assert_eq!(
        folder.query("SELECT group_concat(y, ' ') FROM runs WHERE x = 'median'", &["build/figures/f.csv"]),
        "2 4"
    );
    Folder::project(runs, &format!("{bars}\nstack = true")).fails(&["build"], &["summary = \"mean\""]);
}

#[test]
fn a_sum_fails_with_any_of_its_terms() {
    let runs = "tool,benchmark,phase,status,time\nold,b,parse,ok,20\nold,b,solve,ok,200\nnew,b,parse,ok,20\nnew,b,solve,timeout,300\n";
    let pivot = "[table.t]\nrows = ['benchmark']\npivot = 'tool'\ncolumns = ['time']\n";
    assert_eq!(built(runs, &format!("{pivot}from = 'runs'\naggregate = 'sum'"), "tables/t"), "b,TO,220");
    let records = "[consolidate.r]\nfrom = 'runs'\nby = ['tool', 'benchmark']\naverage = 'sum'\n";
    assert_eq!(built(runs, &format!("{records}{pivot}from = 'r'"), "tables/t"), "b,TO,220");

    let repeats =
        "tool,seed,status,time\na,1,ok,50\na,2,ok,50\na,3,ok,50\nb,1,timeout,60\nb,2,timeout,60\nb,3,timeout,60\n";
    let table = "[table.t]\nfrom = 'runs'\nrows = ['tool']\ncolumns = ['time']\naggregate = 'sum'\npopulation = 'all'\nlimit = 60";
    assert_eq!(built(repeats, table, "tables/t"), "a,150;b,180");
}

#[test]
fn no_spelling_of_a_count_hides_a_quick_crash() {
    let flag = "[view.w]\nsql = 'SELECT solver, time < 40 AS fast FROM runs'\n";
    for sections in [
        "[buckets.b]\nfrom = 'runs'\ncases = { slow = 'time >= 40' }\nrest = 'fast'",
        "[buckets.b]\nfrom = 'runs'\ncases = { to = \"status = 'timeout'\", fast = 'time < 40' }\nrest = 'slow'",
        "[value.v]\nfrom = 'runs'\nis = 'sum(1)'\nwhere = 'time < 40'",
        "[value.v]\nfrom = 'runs'\nis = 'instance'\nwhere = 'time = (SELECT min(time) FROM runs WHERE time > 25)'",
        "[view.w]\nsql = 'SELECT *, time AS t FROM runs ORDER BY t LIMIT 4'\n[value.v]\nfrom = 'w'\nis = 'count(*)'",
        &format!("{flag}[value.v]\nfrom = 'w'\nis = 'sum(fast)'"),
        &format!("{flag}[set.quick]\nfrom = 'w'\nwhere = 'fast'"),
    ] {
        Folder::project(SOLVERS, sections).fails(&["build"], &["lost-outcome", "memout"]);
    }
    value(SOLVERS, "count(*) FILTER (WHERE time < 40)").fails(&["build"], &["runs.csv:9"]);
    let on_purpose = "[set.early]\nfrom = 'runs'\nwhere = \"status <> 'ok' AND time < 40\"";
    assert_eq!(Folder::project(SOLVERS, on_purpose).shown("early", &[]), "1");
}

#[test]
fn unlike_units_meet_in_no_union_and_no_wide_file() {
    for sql in [
        "SELECT tool, load_s AS t FROM runs UNION ALL SELECT tool, exec_ms FROM runs",
        "SELECT load_s * 1.0 AS t FROM runs UNION ALL SELECT exec_ms FROM runs",
        "SELECT iif(load_s > 1, load_s, exec_ms) AS t FROM runs",
        "SELECT sum(load_s) AS t FROM runs UNION ALL SELECT sum(exec_ms) FROM runs",
        "WITH r AS (SELECT * FROM runs) SELECT load_s AS t FROM r UNION ALL SELECT exec_ms FROM r",
    ] {
        let of =
            |is: &str| Folder::project(PHASES, &format!("[view.w]\nsql = '{sql}'\n[value.v]\nfrom = 'w'\nis = '{is}'"));
        of("sum(t)").fails(&["build"], &["unlike-units"]);
        of("count(*)").ok(&["build"]);
    }
    for runs in [
        "benchmark,ours (s),base (ms)\nx,2,8000\n",
        "benchmark,ours_s,base_ms\nx,2,8000\n",
        "benchmark,ours_gb_s,base_mb_s\nx,2,8000\n",
        "benchmark,ours_sec,base_ms\nx,2,8000\n",
        "benchmark,ours (min),base_s\nx,2,30\n",
        "benchmark,time_s_ours,time_ms_base\nx,2,8000\n",
        "benchmark;a (s);b (ms)\nx;2,5;10000,0\n",
    ] {
        let folder = value(runs, "max(time) / min(time)");
        folder.write("report.toml", folder.read("report.toml") + "wide = { keep = 'benchmark' }");
        assert_eq!(folder.shown("v", &[]), "4");
    }
}

#[test]
fn a_box_is_checked_and_averaged_as_bars_are() {
    let boxes = "[figure.f]\nkind = 'box'\nfrom = 'runs'\nx = 'tool'\ny = 'value'";
    let mixed = "tool,metric,unit,value\na,time,s,2.5\na,memory,MB,800\n";
    Folder::project(mixed, boxes).fails(&["build"], &["unlike-units"]);

    let runs = "tool,benchmark,status,time\na,x,ok,1\na,y,ok,4\na,z,timeout,99\nb,x,ok,2\nb,y,ok,8\nb,z,ok,50\n";
    let folder = Folder::project(runs, &format!("{}\ngeomean = true", boxes.replace("value", "time")));
    folder.ok(&["build"]);
    assert_eq!(folder.query("SELECT group_concat(geomean, ' ') FROM runs", &["build/figures/f.csv"]), "2 4");
}

#[test]
fn a_value_can_be_told_which_end_is_good() {
    let runs = "tool,benchmark,status,accuracy\na,x,ok,0.5\na,y,ok,0.75\na,z,crash,0\n";
    value(runs, "median(1 - accuracy)").fails(&["build"], &["unknown-direction"]);
    let section = "[value.v]\nfrom = 'runs'\nis = 'median(1 - accuracy)'\nbetter = 'lower'";
    assert_eq!(Folder::project(runs, section).shown("v", &[]), "0.500");
}

#[test]
fn a_formula_is_seen_through_however_its_view_is_written() {
    let means = format!("{}columns = ['par']\naggregate = 'mean'\ndecimals = 2", BY_SOLVER.replace("runs", "v"));
    let of = |sql: &str| format!("[view.v]\nsql = {sql:?}\n{means}");
    let without_as = "SELECT *, CASE WHEN status = 'ok' THEN time ELSE 200 END par FROM runs";
    assert_eq!(built(SOLVERS, &of(without_as), "tables/t"), "A,115.00;B,78.75");
    let without_status = "SELECT solver, instance, iif(status = 'timeout', 200, time) AS par FROM runs";
    Folder::project(SOLVERS, &of(without_status)).fails(&["build"], &["lost-outcome"]);

    let bins = "[view.v]\nsql = \"SELECT solver, time, iif(time < 40, 'fast', 'slow') AS bin FROM runs\"\n";
    let counts = "[table.t]\nfrom = 'v'\nrows = ['bin']\ncolumns = ['time']\naggregate = 'count'";
    Folder::project(SOLVERS, &format!("{bins}{counts}")).fails(&["build"], &["lost-outcome"]);
    Folder::project(SOLVERS, "[value.v]\nis = '(SELECT avg(time) FROM runs)'").fails(&["build"], &["lost-outcome"]);
}

#[test]
fn no_result_of_a_crash_passes_for_a_number_of_the_formulas_own() {
    let runs = "name,status,time,work\na,ok,10,100\nb,segv,1,0\nc,ok,4,80\n";
    assert_eq!(value(runs, "mean(iif(work > 0, work / time, 0))").shown("v", &[]), "15");
    assert_eq!(value(runs, "mean(work)").shown("v", &[]), "90");
    let two = "name,status,gpu_time,cpu_time\na,ok,5,1\nb,segv,0.01,4\nc,ok,6,2\n";
    value(two, "mean(gpu_time < cpu_time)").fails(&["build"], &["lost-outcome"]);
    Folder::project(two, "[set.wins]\nfrom = 'runs'\nwhere = 'gpu_time < cpu_time'")
        .fails(&["build"], &["lost-outcome"]);
}

#[test]
fn what_describes_a_benchmark_holds_for_its_failed_runs() {
    let runs = "tool,benchmark,status,time,density\na,x,ok,4,0.05\na,y,segv,0.1,0.07\nb,x,ok,5,0.05\nb,y,ok,10,0.07\n";
    let shown = |is| value(runs, is).shown("v", &[]);
    assert_eq!([shown("sum(density < 0.1)"), shown("100 * mean(density) FILTER (WHERE tool = 'a')")], ["4", "6.00"]);
}

#[test]
fn a_baselines_own_number_is_a_baseline() {
    let table = "[table.t]\nfrom = 'runs'\nrows = ['instance']\npivot = 'solver'\nrelative_to = 'A'\ndecimals = 2\n";
    let rows = built(SOLVERS, &format!("{table}columns = [\"iif(status = 'ok', time, 200)\"]"), "tables/t");
    assert!(rows.ends_with("i3,1.00,0.45;i4,1.00,1.00"), "{rows}");
}

#[test]
fn a_sum_takes_each_benchmark_whole_or_not_at_all() {
    let runs = "tool,benchmark,phase,status,time\nA,p,parse,ok,6\nA,p,solve,ok,20\nA,q,parse,ok,4\nA,q,solve,ok,40\n\
                B,p,parse,ok,2\nB,p,solve,ok,10\nB,q,parse,ok,4\nB,q,solve,memout,7\n";
    let table = "[table.t]\nfrom = 'runs'\nrows = ['tool']\ncolumns = ['time']\naggregate = 'sum'";
    assert_eq!(built(runs, table, "tables/t"), "A,26;B,12");

    let answers = "solver,seed,status,time\na,1,sat,10\na,2,optimal,50\na,3,sat,1\nb,1,sat,5\nb,2,timeout,99\n";
    let records =
        "[consolidate.r]\nfrom = 'runs'\nby = ['solver']\naverage = 'sum'\npriority = ['sat', 'optimal', 'timeout']";
    let table = "[table.t]\nfrom = 'r'\nrows = ['solver']\ncolumns = ['time']";
    assert_eq!(built(answers, &format!("{records}\n{table}"), "tables/t"), "a,61;b,TO");
}

#[test]
fn a_trace_with_an_uneven_mix_must_say_how_it_weighs() {
    let rows = |system: &str| format!("{system},GET,1\n").repeat(60) + &format!("{system},PUT,5\n").repeat(20);
    let runs = format!("system,op,latency\n{}{}", rows("a"), rows("b"));
    for (role, expected) in [("repetition", "2"), ("benchmark", "3")] {
        let folder = value(&runs, "mean(latency)");
        let line = format!("roles = {{ op = {role:?} }}");
        folder.fails(&["build"], &["pooled-setting", &line]);
        folder.write("report.toml", folder.read("report.toml") + &line);
        assert_eq!(folder.shown("v", &[]), expected);
    }
}

#[test]
fn convert_joins_the_measures_that_wide_has_named_by_their_units() {
    let folder = value("benchmark,ours_time_s,base_time_ms\na,1.5,3000\nb,2,5000\n", "sum(time)");
    let keys = "wide = { pattern = '{tool}_{measure}' }\nconvert = { time = 's' }";
    folder.write("report.toml", folder.read("report.toml") + keys);
    assert_eq!(folder.shown("v", &[]), "11.5");
}

#[test]
fn the_status_of_one_side_of_a_join_does_not_speak_for_the_other() {
    let runs = "solver,instance,status,time\nold,a,ok,10\nold,b,ok,100\nnew,a,ok,5\nnew,b,segv,0.1\n";
    let of = |sql: &str| {
        Folder::project(runs, &format!("[view.w]\nsql = {sql:?}\n[value.v]\nfrom = 'w'\nis = 'geomean(speedup)'"))
    };
    let join = "SELECT a.*, a.time / b.time AS speedup FROM runs a, runs b \
                WHERE a.instance = b.instance AND a.solver = 'old' AND b.solver = 'new'";
    let nested =
        "SELECT r.*, time / (SELECT min(time) FROM runs b WHERE b.instance = r.instance) AS speedup FROM runs r";
    for sql in [join, nested, &join.replace("a.*", "a.*, a.status AS again")] {
        of(sql).fails(&["build"], &["lost-outcome", "segv"]);
    }
    assert_eq!(of(&format!("{join} AND b.status = 'ok'")).shown("v", &[]), "2");
}

#[test]
fn a_bin_made_by_arithmetic_takes_in_no_crash_unnoticed() {
    let of = |bin: &str| {
        let count = "[value.v]\nfrom = 'w'\nis = 'count(*)'\nwhere = \"solver = 'B' AND bin = 0\"";
        Folder::project(SOLVERS, &format!("[view.w]\nsql = \"SELECT *, {bin} AS bin FROM runs\"\n{count}"))
    };
    of("CAST(time / 60 AS INT)").fails(&["build"], &["lost-outcome", "`bin`"]);
    assert_eq!(of("iif(status = 'ok', CAST(time / 60 AS INT), -1)").shown("v", &[]), "2");
}

#[test]
fn a_word_that_only_looks_like_a_unit_converts_nothing_under_wide() {
    let of = |runs: &str, keys: &str| {
        let folder = value(runs, "max(time) / min(time)");
        folder.write("report.toml", folder.read("report.toml") + "wide = { keep = 'benchmark' }\n" + keys);
        folder
    };
    for headers in ["a_ms,b_ms,c_min,c_max", "64 kB,512 MB,1 GB,2 GB", "5 ms,50 ms,1 s,2 min"] {
        assert_eq!(of(&format!("benchmark,{headers}\nx,2,3,4,8\n"), "").shown("v", &[]), "4", "{headers}");
    }
    for headers in [
        "a_ms,a_min,b_ms,b_min",
        "ours_s,base_ms,other,last",
        "a_ops_sec,b_ops_min,c_ops_sec,d_ops_sec",
        "a_ops_sec,b_ops_min,c_ops_max,d_ops_sec",
        "wait_5_ms,wait_50_ms,wait_1_s,wait_2_s",
    ] {
        of(&format!("benchmark,{headers}\nx,2,3,4,8\n"), "").fails(&["build"], &["names no unit for sure"]);
    }
    for (headers, open) in
        [("ours_s,base_h", "`base_h`"), ("ours_ms,base_min", "`base_min`"), ("ours_s,base_min", "`base_min`")]
    {
        of(&format!("benchmark,{headers}\nx,2,3\n"), "")
            .fails(&["build"], &[&format!("{open} names no unit for sure")]);
    }
    assert_eq!(of("benchmark,vit_s,vit_b,vit_h\nx,2,3,8\n", "").shown("v", &[]), "4");
    let queues = "benchmark,queue_ms,queue_lcrq,queue_ns\nx,2,3,8\n";
    of(queues, "").fails(&["build"], &["`queue_lcrq` names no unit", "units = { time = \"ms\" }"]);
    assert_eq!(of(queues, "units = { time = \"ms\" }").shown("v", &[]), "4");
    assert_eq!(of(queues, "rename = { \"queue_lcrq\" = \"queue_lcrq (ms)\" }").shown("v", &[]), "375000");
}

#[test]
fn a_rate_after_a_number_in_wide_headers_is_asked_about() {
    let of = |keys: &str| {
        let compare = "[compare.c]\nfrom = 'runs'\ntool = 'tool'\nbenchmark = 'benchmark'\nmeasure = 'time'\nbaseline = 'gcc_12_gflops'";
        let folder = Folder::project("benchmark,gcc_12_gflops,gcc_13_gflops\na,1,2\nb,2,4\n", compare);
        folder.replace(
            "report.toml",
            "[source.runs]",
            &format!("[source.runs]\nwide = {{ keep = 'benchmark' }}\n{keys}"),
        );
        folder
    };
    of("").fails(&["build"], &["`gcc_12_gflops` names no unit for sure", "a rate"]);
    assert_eq!(of("units = { time = 'gflops' }").shown("c.gcc_13_gflops.speedup", &[]), "2.00");
    assert_eq!(of("units = { time = 's' }").shown("c.gcc_13_gflops.speedup", &[]), "0.500");
}

#[test]
fn a_converted_number_stands_under_no_other_unit() {
    let table = "[table.t]\nfrom = 'runs'\nrows = ['benchmark']\npivot = 'tool'";
    let folder = Folder::project("benchmark,ours (s),base (ms)\na,1,2000\n", table);
    folder.replace("report.toml", "[source.runs]", "[source.runs]\nwide = { keep = 'benchmark' }");
    folder.ok(&["build"]);
    assert_eq!(folder.read("build/tables/t.csv"), "benchmark,time (s): base,time (s): ours\na,2,1\n");
}

#[test]
fn a_size_beside_the_times_of_tools_is_no_tool() {
    let of = |wide: &str, is: &str| {
        let folder = value("benchmark,size (MB),ours (s),base (ms)\nx,700,2,8000\n", is);
        folder.write("report.toml", folder.read("report.toml") + "wide = " + wide);
        folder
    };
    of("{ keep = 'benchmark' }", "max(time)").fails(&["build"], &["`size (MB)` and `ours (s)`", "`keep`"]);
    assert_eq!(of("{ keep = ['benchmark', 'size (MB)'] }", "max(time)").shown("v", &[]), "8");
    assert_eq!(of("{ keep = 'benchmark', names = 'metric' }", "count(*)").shown("v", &[]), "3");
}

#[test]
fn a_header_that_may_be_a_rate_or_a_time_is_printed_as_written() {
    let table = "[table.t]\nfrom = 'runs'\nrows = ['tool']\ncolumns = ['widgets_s', 'load_s', 'Ours (s)']";
    let folder = Folder::project("tool,widgets_s,load_s,Ours (s)\na,2,3,4\n", table);
    folder.ok(&["build"]);
    assert_eq!(folder.read("build/tables/t.csv").lines().next(), Some("tool,widgets_s,load (s),Ours (s)"));
}

#[test]
fn a_rate_in_wide_headers_is_no_time() {
    let compare = "[compare.c]\nfrom = 'runs'\ntool = 'tool'\nbenchmark = 'benchmark'\nmeasure = 'time'\nbaseline = 'base (ops/s)'\n";
    let folder = Folder::project("benchmark,ours (ops/s),base (ops/s)\nx,8,4\ny,6,3\n", compare);
    folder.write("report.toml", folder.read("report.toml") + "\nwide = { keep = 'benchmark' }");
    assert_eq!(folder.shown("c.best", &[]), "ours (ops/s)");
}

#[test]
fn a_tool_whose_name_is_like_a_plural_has_no_rate() {
    let runs = "benchmark,ours_s,base_ms\nx,2,8000\n";
    let compare = "[compare.c]\nfrom = 'runs'\ntool = 'tool'\nbenchmark = 'benchmark'\nmeasure = 'widgets_s'";
    Folder::project("tool,benchmark,widgets_s\na,x,2\nb,x,4\n", compare).fails(&["build"], &["unknown-direction"]);
    let table = "[table.t]\nfrom = 'runs'\nrows = ['benchmark']\ncolumns = ['ours_s + base_ms']";
    assert_eq!(built(runs, table, "tables/t"), "x,10");
}

#[test]
fn a_subquery_beside_an_average_leaves_its_rule_alone() {
    assert_eq!(value(UNEQUAL, "mean(time) * 9 / (SELECT max(time) FROM runs)").shown("v", &[]), "5");
    assert_eq!(value(UNEQUAL, "mean(time) / (SELECT mean(time) FROM runs)").shown("v", &[]), "1");
}

#[test]
fn a_failed_run_shows_no_memory_that_its_total_lacks() {
    let runs = "benchmark,status,memory\na,ok,700\nb,crash,3\nc,ok,200\n";
    let table = "[table.t]\nfrom = 'runs'\nrows = ['benchmark']\ncolumns = ['memory']\ntotal = true";
    assert_eq!(built(runs, table, "tables/t"), "a,700;b,crash;c,200;Total,900");
}
