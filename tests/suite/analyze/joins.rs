//! Failed runs in SQL that joins, merges or ranks rows.

use crate::fixture::Folder;

const RUNS: &str = "instance,solver,status,time\na,old,ok,10\na,new,ok,5\nb,old,ok,20\nb,new,crash,0.1\n\
                    c,old,timeout,100\nc,new,ok,4\nd,old,ok,8\nd,new,ok,4\n";
const PAIRS: &str = "SELECT instance, a.time AS before, b.time AS after, a.time / b.time AS speedup, \
                     a.status AS status_a, b.status AS status_b, iif(a.time < b.time, 'old', 'new') AS winner \
                     FROM runs a JOIN runs b USING (instance) WHERE a.solver = 'old' AND b.solver = 'new'";
const BOTH: &str = "status_a = 'ok' AND status_b = 'ok'";
const SIZES: &str = "JOIN (SELECT DISTINCT instance, length(instance) AS size FROM runs) USING (instance)";

fn with_view(sql: &str, sections: &str) -> Folder {
    Folder::project(RUNS, &format!("[view.w]\nsql = {sql:?}\n{sections}"))
}

fn value(sql: &str, is: &str, condition: &str) -> Folder {
    with_view(sql, &format!("[value.v]\nfrom = 'w'\nis = {is:?}\nwhere = {condition:?}"))
}

fn is_refused(folder: Folder) {
    folder.fails(&["build"], &["lost-outcome", "crash", "(1 doubt)"]);
}

fn is_doubt(folder: Folder) {
    folder.fails(&["build"], &["lost-outcome", "(1 doubt)"]);
}

fn built(folder: Folder, file: &str) -> String {
    folder.ok(&["build"]);
    folder.read(&format!("build/{file}.csv")).lines().skip(1).collect::<Vec<_>>().join(";")
}

#[test]
fn a_crash_wins_no_pair() {
    for (is, condition) in [
        ("count(*)", "after < before"),
        ("count(*)", "before < after"),
        ("count(*)", "winner = 'old'"),
        ("sum(after < before)", "1"),
        ("geomean(speedup)", "status_a = 'ok'"),
    ] {
        is_refused(value(PAIRS, is, condition));
    }
    is_refused(value(&format!("{PAIRS} AND b.time < a.time"), "count(*)", "1"));
    let pivot = "SELECT instance, max(iif(solver = 'new', time, NULL)) AS after, \
                 max(iif(solver = 'new', status, NULL)) AS ended FROM runs GROUP BY instance";
    is_refused(value(pivot, "count(*)", "after < 1"));
}

#[test]
fn a_later_view_loses_no_doubt_about_a_pair() {
    for sql in ["SELECT * FROM w WHERE speedup > 1", "SELECT winner FROM w GROUP BY winner HAVING count(*) > 3"] {
        is_refused(with_view(PAIRS, &format!("[view.x]\nsql = {sql:?}\n[value.v]\nfrom = 'x'\nis = 'count(*)'")));
    }
}

#[test]
fn one_side_of_a_pair_goes_by_its_own_runs() {
    assert_eq!(value(PAIRS, "mean(after)", "status_b = 'ok'").shown("v", &[]), "4.33");
    assert_eq!(value(PAIRS, "count(*)", &format!("{BOTH} AND after < before")).shown("v", &[]), "2");
    assert_eq!(value(PAIRS, "count(*)", "1").shown("v", &[]), "4");
    let fastest = format!("[value.v]\nfrom = 'w'\nis = 'max(speedup)'\nsolved = {BOTH:?}");
    assert_eq!(with_view(PAIRS, &fastest).shown("v", &[]), "2");
}

#[test]
fn the_side_that_succeeded_keeps_its_number() {
    let table = "[table.t]\nfrom = 'w'\nrows = ['instance']\ncolumns = ['before', 'after', 'speedup']";
    let of_pairs = |section: &str| with_view(PAIRS, &format!("{section}\nsolved = {BOTH:?}"));
    assert_eq!(built(of_pairs(table), "tables/t"), "a,10,5.00,2;b,20,failed,failed;c,failed,4.00,failed;d,8,4.00,2");
    let scatter = "[figure.f]\nkind = 'scatter'\nfrom = 'w'\nx = 'before'\ny = 'after'";
    assert_eq!(built(of_pairs(scatter), "figures/f"), ",,row 1,10,5;,,row 4,8,4;,,row 2,20,;,,row 3,,4");

    let beside = "SELECT a.*, b.time AS base FROM runs a JOIN runs b USING (instance) \
                  WHERE a.solver = 'new' AND b.solver = 'old' AND b.status = 'ok'";
    let table = "[table.t]\nfrom = 'w'\nrows = ['instance']\ncolumns = ['time', 'base']";
    assert_eq!(built(with_view(beside, table), "tables/t"), "a,5.00,10;b,crash,20;d,4.00,8");
}

#[test]
fn a_crash_keeps_no_run_from_being_the_best() {
    let best = |more: &str| format!("time = (SELECT min(time) FROM runs o WHERE o.instance = runs.instance {more})");
    let wins = |more: &str| {
        let condition = format!("status = 'ok' AND solver = 'old' AND {}", best(more));
        let in_value = format!("[value.v]\nfrom = 'runs'\nis = 'count(*)'\nwhere = {condition:?}");
        [value(&format!("SELECT * FROM runs WHERE {condition}"), "count(*)", "1"), Folder::project(RUNS, &in_value)]
    };
    for folder in wins("") {
        is_refused(folder);
    }
    for folder in wins("AND o.status = 'ok'") {
        assert_eq!(folder.shown("v", &[]), "1");
    }
}

#[test]
fn a_crash_is_not_among_the_fastest() {
    for sql in [
        "SELECT * FROM runs ORDER BY 4 LIMIT 2",
        "SELECT solver, time FROM runs ORDER BY 2 LIMIT 2",
        "SELECT * FROM (SELECT * FROM runs ORDER BY time LIMIT 2)",
        "WITH x AS (SELECT * FROM runs) SELECT * FROM x ORDER BY time LIMIT 2",
    ] {
        is_refused(value(sql, "mean(time)", "1"));
    }
    let fast = format!("SELECT * FROM runs {SIZES} WHERE time < 6");
    is_refused(value(&fast, "count(*)", "1"));
    assert_eq!(value(&fast, "mean(time)", "solver = 'new'").shown("v", &[]), "4.33");
    for fast in [&fast, "SELECT * FROM runs WHERE time < 6"] {
        let counts = "[view.x]\nsql = 'SELECT solver, count(*) AS n FROM w GROUP BY solver'\n[table.t]\nfrom = 'x'";
        is_refused(with_view(fast, counts));
    }
}

#[test]
fn choosing_slow_or_failed_runs_is_no_doubt() {
    for (sql, count) in [
        ("SELECT DISTINCT instance FROM runs WHERE time > 15", "2"),
        ("SELECT * FROM runs WHERE instance IN (SELECT instance FROM runs WHERE time > 15)", "4"),
        (&format!("SELECT * FROM runs {SIZES} ORDER BY time DESC LIMIT 2"), "2"),
        (&format!("SELECT instance FROM runs {SIZES} WHERE status = 'crash' AND time < 1"), "1"),
    ] {
        assert_eq!(value(sql, "count(*)", "instance IS NOT NULL").shown("v", &[]), count, "{sql}");
    }
    let by_status = "SELECT status AS kind, avg(time) AS spent FROM runs GROUP BY status";
    assert_eq!(value(by_status, "sum(spent) / 2", "kind = 'timeout'").shown("v", &[]), "50");
}

#[test]
fn a_penalty_holds_through_a_join() {
    let of =
        |formula: &str| value(&format!("SELECT *, {formula} AS par FROM runs {SIZES}"), "mean(par)", "solver = 'new'");
    assert_eq!(of("iif(status = 'ok', time, 200)").shown("v", &[]), "53.3");
    of("iif(status = 'timeout', 200, time)").fails(&["build"], &["`par` takes the measure", "crash"]);
}

#[test]
fn a_status_beside_a_computed_column_speaks_for_it() {
    let sql = format!("SELECT *, time / (size + time) AS part FROM runs {SIZES}");
    with_view(&sql, "[table.t]\nfrom = 'w'\n[export.'w.csv']\nfrom = 'w'").ok(&["build", "--strict"]);
    is_refused(with_view(&sql, "[export.'w.csv']\nfrom = 'w'\nheaders = ['instance', 'part']"));
    is_refused(value(&sql, "count(*)", "part < 0.5"));
}

#[test]
fn a_run_with_an_unknown_status_is_in_no_count_of_fast_runs() {
    for (from, sql) in
        [("runs", PAIRS), ("w", "SELECT b.time, a.status AS x, b.status AS y FROM runs a JOIN runs b USING (instance)")]
    {
        let folder = with_view(sql, &format!("[value.v]\nfrom = '{from}'\nis = 'count(*)'\nwhere = 'time < 1'"));
        folder.replace("runs.csv", "crash", "zonked");
        folder.fails(&["build"], &["unrecognised-status", "zonked"]);
    }
}

#[test]
fn a_case_for_failed_runs_settles_a_pair() {
    let buckets =
        |cases: &str| with_view(PAIRS, &format!("[buckets.b]\nfrom = 'w'\nrest = 'lost'\ncases = {{ {cases} }}"));
    let won = "won = 'after < before'";
    is_refused(buckets(won));
    assert_eq!(buckets(&format!("failed = \"NOT ({BOTH})\", {won}")).shown("won", &[]), "2");

    let wins = "status_b = 'ok' AND (status_a != 'ok' OR after < before)";
    assert_eq!(value(PAIRS, "count(*)", wins).shown("v", &[]), "3");
    assert_eq!(value(PAIRS, "mean(iif(status_a = 'ok', before, 202))", "1").shown("v", &[]), "60");
    assert_eq!(value(PAIRS, &format!("mean(iif({BOTH}, speedup, NULL))"), "1").shown("v", &[]), "2");
    let classes =
        format!("SELECT CASE WHEN NOT ({BOTH}) THEN 'none' WHEN after < before THEN 'new' END AS best FROM w");
    let count =
        format!("[view.x]\nsql = {classes:?}\n[value.v]\nfrom = 'x'\nis = 'count(*)'\nwhere = \"best = 'new'\"");
    assert_eq!(with_view(PAIRS, &count).shown("v", &[]), "2");
}

#[test]
fn an_exclusion_of_trivial_runs_hides_no_crash() {
    let of = |condition: &str| {
        Folder::project(RUNS, &format!("[exclude.trivial]\nfrom = 'runs'\nwhere = {condition:?}\nreason = 'trivial'"))
    };
    is_refused(of("time < 5"));
    assert_eq!(of("status = 'ok' AND time < 5").shown("trivial", &[]), "2");
}

#[test]
fn a_crash_in_a_subquery_makes_no_success_a_loss() {
    let slower = "solver = 'old' AND status = 'ok' AND time > (SELECT time FROM runs b WHERE solver = 'new' AND b.instance = runs.instance";
    let of = |more: &str| Folder::project(RUNS, &format!("[set.lost]\nfrom = 'runs'\nwhere = \"{slower} {more})\""));
    is_refused(of(""));
    assert_eq!(of("AND status = 'ok'").shown("lost", &[]), "2");
    is_refused(value("SELECT * FROM runs", "count(*)", "status = 'ok' AND time > (SELECT avg(time) FROM runs)"));
    for condition in
        ["status_a = 'ok' AND speedup NOT NULL AND speedup > 1", "status_a = 'ok' AND if(speedup < 1, 0, 1)"]
    {
        is_refused(value(PAIRS, "count(*)", condition));
    }
}

#[test]
fn a_crash_is_noticed_among_large_numbers() {
    let runs = "instance,status,time_ns\na,ok,5000000000\nb,ok,20000000000\nc,crash,100000000\n";
    is_refused(Folder::project(runs, "[value.v]\nfrom = 'runs'\nis = 'count(*)'\nwhere = 'time_ns < 6e9'"));
}

#[test]
fn a_run_without_a_time_ranks_first_in_no_view() {
    let of = |sql: &str, condition: &str| {
        let folder = value(sql, "count(*)", condition);
        folder.replace("runs.csv", "0.1", "");
        folder.replace("runs.csv", "100", "");
        folder
    };
    let ranks =
        |order: &str| format!("SELECT *, rank() OVER (PARTITION BY instance ORDER BY time {order}) AS place FROM runs");
    let wins = "place = 1 AND status = 'ok' AND solver = 'new'";
    of(&ranks(""), wins).fails(&["build"], &["lost-outcome", "NULLS LAST"]);
    assert_eq!(of(&ranks("NULLS LAST"), wins).shown("v", &[]), "3");
    let mean_rank =
        with_view(&ranks("NULLS LAST"), "[value.v]\nfrom = 'w'\nis = 'avg(place)'\nwhere = \"solver = 'new'\"");
    mean_rank.write("runs.csv", RUNS.replace("0.1", "").replace("100", ""));
    assert_eq!(mean_rank.shown("v", &[]), "1.25");
    of("SELECT instance, time AS t FROM runs ORDER BY t LIMIT 3", "1").fails(&["build"], &["NULLS LAST"]);
    of(&format!("SELECT * FROM ({}) WHERE {wins}", ranks("")), "1").fails(&["build"], &["NULLS LAST"]);
    let fastest = "instance IN (SELECT instance FROM w ORDER BY time LIMIT 1)";
    of("SELECT * FROM runs", fastest).fails(&["build"], &["NULLS LAST"]);
    assert_eq!(of("SELECT * FROM runs ORDER BY time DESC LIMIT 3", "1").shown("v", &[]), "3");
}

#[test]
fn what_holds_for_a_failed_run_holds_through_later_joins() {
    let penalties = "SELECT solver, instance, status, iif(status = 'ok', time, 200) AS par FROM runs";
    let of = |sql: &str, is: &str| {
        with_view(
            penalties,
            &format!("[view.x]\nsql = {sql:?}\n[value.v]\nfrom = 'x'\nis = {is:?}\nwhere = \"solver = 'old'\""),
        )
    };
    assert_eq!(of(&format!("SELECT * FROM w {SIZES}"), "mean(par)").shown("v", &[]), "59.5");
    for sql in ["par) AS place FROM w", "iif(status = 'ok', time, 200)) AS place FROM runs"] {
        let ranks = format!("SELECT solver, instance, status, rank() OVER (PARTITION BY instance ORDER BY {sql}");
        assert_eq!(of(&ranks, "mean(place)").shown("v", &[]), "1.75");
    }
    let sized =
        "SELECT * FROM runs JOIN (SELECT DISTINCT instance, unicode(instance) - 96 AS vars FROM runs) USING (instance)";
    assert_eq!(of(sized, "mean(vars)").shown("v", &[]), "2.50");
}

#[test]
fn a_failure_of_one_side_does_not_count_against_the_other() {
    for is in ["median(speedup)", "median(after)", "sum(after < before)"] {
        is_doubt(with_view(PAIRS, &format!("solved = {BOTH:?}\n[value.v]\nfrom = 'w'\nis = {is:?}")));
    }
    let totals = format!(
        "solved = {BOTH:?}\n[table.t]\nfrom = 'w'\nrows = ['instance']\ncolumns = ['before', 'after']\ntotal = true"
    );
    assert!(built(with_view(PAIRS, &totals), "tables/t").ends_with("Total,18,9.00"));
    let own = totals + "\npopulation = 'own'";
    assert!(built(with_view(PAIRS, &own), "tables/t").ends_with("Total,38,13.0"));
    let beside = "SELECT a.*, b.time AS base, b.status AS base_status FROM runs a JOIN runs b USING (instance) \
                  WHERE a.solver = 'new' AND b.solver = 'old'";
    is_doubt(value(beside, "mean(base)", "base_status = 'ok'"));
    assert_eq!(value(beside, "mean(iif(base_status = 'ok', base, 202))", "1").shown("v", &[]), "60");
}

#[test]
fn a_second_source_goes_by_the_runs_that_it_is_joined_to() {
    let of = |sql: &str, is: &str| {
        let folder = with_view(
            sql,
            &format!(
                "[value.v]\nfrom = 'w'\nis = {is:?}\n[source.more]\npath = 'more.csv'\n[source.sizes]\npath = 'sizes.csv'"
            ),
        );
        folder.write("more.csv", "solver,instance,memory_mb\nnew,a,30\nnew,b,1\nnew,c,60\nnew,d,90\n");
        folder.write("sizes.csv", "instance,vars\na,1\nb,10\nc,2\nd,3\n");
        folder
    };
    let memory = |columns: &str| format!("SELECT {columns} FROM runs JOIN more USING (solver, instance)");
    is_doubt(of(&memory("instance, memory_mb"), "mean(memory_mb)"));
    is_doubt(of(&memory("avg(memory_mb) AS m"), "m"));
    assert_eq!(of(&memory("runs.*, memory_mb"), "mean(memory_mb)").shown("v", &[]), "60");
    assert_eq!(of(&(memory("memory_mb") + " WHERE status = 'ok'"), "mean(memory_mb)").shown("v", &[]), "60");
    assert_eq!(
        of("SELECT * FROM runs JOIN sizes USING (instance) WHERE solver = 'new'", "mean(vars)").shown("v", &[]),
        "4"
    );
}

#[test]
fn a_table_sorts_a_crash_as_the_slowest() {
    let table = "[table.t]\nfrom = 'runs'\nwhere = \"solver = 'new'\"\nrows = ['instance']\ncolumns = ['time']\nsort = ['time']";
    assert_eq!(built(Folder::project(RUNS, table), "tables/t"), "c,4.00;d,4.00;a,5.00;b,crash");
}

#[test]
fn a_failed_run_without_a_time_keeps_its_point() {
    let scatter = format!("solved = {BOTH:?}\n[figure.f]\nkind = 'scatter'\nfrom = 'w'\nx = 'before'\ny = 'after'");
    let folder = with_view(PAIRS, &scatter);
    folder.replace("runs.csv", "100", "");
    assert!(built(folder, "figures/f").ends_with(",,row 3,,4"));
}

#[test]
fn a_second_source_merges_no_crashed_repeat_unnoticed() {
    let of = |sections: &str| {
        let runs = "solver,instance,seed,status\nx,a,1,ok\nx,a,2,crash\nx,a,3,ok\n";
        let rest = "[value.v]\nfrom = 'w'\nis = 'max(memory_mb)'\n[source.more]\npath = 'more.csv'";
        let folder = Folder::project(runs, &format!("{sections}\n{rest}"));
        folder.write("more.csv", "solver,instance,seed,memory_mb\nx,a,1,30\nx,a,2,1\nx,a,3,50\n");
        folder
    };
    let merged =
        |name: &str, from: &str| format!("[consolidate.{name}]\nfrom = '{from}'\nby = ['solver', 'instance']\n");
    let join = "[view.w]\nsql = 'SELECT c.*, memory_mb FROM c JOIN m USING (solver, instance)'";
    of(&(merged("c", "runs") + &merged("m", "more") + join)).fails(&["build"], &["lost-outcome", "run by run"]);
    of(&(merged("c", "runs") + &join.replace("JOIN m ", "JOIN more ")))
        .fails(&["build"], &["lost-outcome", "run by run"]);
    let join = "[view.j]\nsql = 'SELECT runs.*, memory_mb FROM runs JOIN more USING (solver, instance, seed)'";
    assert_eq!(of(&(merged("w", "j") + join)).shown("v", &[]), "40");
}

#[test]
fn a_ratio_to_the_best_fails_with_its_run() {
    let sql = "SELECT *, time / min(time) FILTER (WHERE status = 'ok') OVER (PARTITION BY instance) AS r FROM runs";
    assert_eq!(value(sql, "mean(r)", "solver = 'old'").shown("v", &[]), "1.67");
}

#[test]
fn totals_of_any_columns_can_cover_common_rows() {
    let table =
        "[table.t]\nfrom = 'runs'\nrows = ['benchmark']\ncolumns = ['one', 'two']\ntotal = true\npopulation = 'common'";
    let folder = Folder::project("benchmark,one,two\na,1,2\nb,,20\nc,3,4\n", table);
    assert!(built(folder, "tables/t").ends_with("Total,4,6"));
}

#[test]
fn totals_of_a_column_for_each_tool_cover_common_rows() {
    let totals = |sql: &str, columns: &str| {
        let table = format!("[table.t]\nfrom = 'w'\nrows = ['instance']\ncolumns = [{columns}]\ntotal = true");
        built(with_view(sql, &table), "tables/t").rsplit(';').next().unwrap().to_owned()
    };
    let cases = "SELECT instance, max(iif(solver = 'old' AND status = 'ok', time, NULL)) AS before, \
                 max(iif(solver = 'new' AND status = 'ok', time, NULL)) AS after, \
                 sum(solver = 'old' AND status = 'ok' AND time < 50) AS quick FROM runs GROUP BY instance";
    assert_eq!(totals(cases, "'before', 'after', 'quick'"), "Total,18,9,3");
    let joins = "SELECT i.instance, a.time AS before, b.time AS after FROM (SELECT DISTINCT instance FROM runs) i \
                 LEFT JOIN runs a ON a.instance = i.instance AND a.solver = 'old' AND a.status = 'ok' \
                 LEFT JOIN runs b ON b.instance = i.instance AND b.solver = 'new' AND b.status = 'ok'";
    assert_eq!(totals(joins, "'before', 'after'"), "Total,18,9");
    let by_status = "SELECT instance, sum(iif(status = 'ok', time, NULL)) AS used, \
                     sum(iif(status = 'timeout', time, NULL)) AS lost FROM runs GROUP BY instance";
    assert_eq!(totals(by_status, "'used', 'lost'"), "Total,51,100");
}

#[test]
fn a_crash_is_not_first_among_its_own_kind() {
    for sql in [
        "SELECT *, rank() OVER (PARTITION BY instance, status ORDER BY time) AS r FROM runs",
        "SELECT *, rank() OVER w AS r FROM runs WINDOW w AS (PARTITION BY instance, status ORDER BY time)",
        "SELECT *, 1.0 * time / min(time) OVER (PARTITION BY instance, status) AS r FROM runs",
    ] {
        assert_eq!(value(sql, "mean(r)", "solver = 'old'").shown("v", &[]), "1.67", "{sql}");
    }
}

#[test]
fn nobody_is_best_on_a_benchmark_that_all_have_failed() {
    for (formula, mean) in [
        ("1.0 * time / min(time) OVER (PARTITION BY instance)", "2"),
        ("rank() OVER (PARTITION BY instance ORDER BY time)", "2"),
        ("time = min(time) OVER (PARTITION BY instance)", "0"),
    ] {
        let folder = value(&format!("SELECT *, {formula} AS r FROM runs"), "mean(r)", "solver = 'old'");
        let runs = "instance,solver,status,time\na,old,ok,10\na,new,ok,5\nc,old,timeout,100\nc,new,timeout,100\n";
        folder.write("runs.csv", runs);
        assert_eq!(folder.shown("v", &[]), mean, "{formula}");
    }
}

#[test]
fn a_crash_chooses_no_rows_in_a_filter() {
    let of = |among: &str| {
        let fastest = format!("SELECT instance FROM w WHERE {among} ORDER BY time LIMIT 1");
        value("SELECT * FROM runs", &format!("mean(time) FILTER (WHERE instance IN ({fastest}))"), "solver = 'old'")
    };
    of("1").fails(&["build"], &["lost-outcome", "crash"]);
    assert_eq!(of("status = 'ok' AND instance <> 'c'").shown("v", &[]), "8");
}

#[test]
fn a_status_that_a_view_has_given_reaches_a_second_source() {
    let of = |condition: &str| {
        let sections = format!(
            "[source.more]\npath = 'more.csv'\n\
             [view.ended]\nsql = \"SELECT *, iif(time >= 100, 'timeout', 'ok') AS status FROM runs\"\n\
             [view.w]\nsql = \"SELECT solver, instance, memory_mb FROM ended JOIN more USING (solver, instance) WHERE {condition}\"\n\
             [value.v]\nfrom = 'w'\nis = 'mean(memory_mb)'"
        );
        let folder = Folder::project("solver,instance,time\nx,a,1\nx,b,100\n", &sections);
        folder.write("more.csv", "solver,instance,memory_mb\nx,a,30\nx,b,1\n");
        folder
    };
    is_doubt(of("1"));
    assert_eq!(of("status = 'ok'").shown("v", &[]), "30");
}

#[test]
fn a_gap_in_one_measure_leaves_the_totals_of_another() {
    let sql = "SELECT instance, a.time AS ta, b.time AS tb, a.memory_mb AS ma, b.memory_mb AS mb \
               FROM runs a JOIN runs b USING (instance) WHERE a.solver = 'old' AND b.solver = 'new'";
    let folder =
        with_view(sql, "[table.t]\nfrom = 'w'\nrows = ['instance']\ncolumns = ['ta', 'tb', 'ma', 'mb']\ntotal = true");
    folder.write("runs.csv", "instance,solver,time,memory_mb\na,old,10,1\na,new,5,\nb,old,20,2\nb,new,10,3\n");
    assert!(built(folder, "tables/t").ends_with("Total,30,15,2,3"));
}

#[test]
fn a_sort_follows_the_direction_that_its_section_states() {
    let of = |sort: &str| {
        let table = format!(
            "[table.t]\nfrom = 'runs'\nrows = ['instance']\ncolumns = ['drag']\nbetter = 'lower'\nsort = {sort:?}"
        );
        let lines = built(
            Folder::project("instance,status,drag\na,ok,5.5\nb,crash,1.5\nc,ok,3.5\nd,timeout,9.5\n", &table),
            "tables/t",
        );
        String::from_iter(lines.split(';').map(|line| &line[..1]))
    };
    assert_eq!(of("drag"), "cabd");
    assert_eq!(of("-drag"), "dacb");
}

#[test]
fn single_runs_take_no_average_that_has_a_crashed_repeat() {
    let of = |more: &str, from: &str| {
        let runs = "solver,instance,seed,status\nx,a,1,ok\nx,a,2,crash\nx,a,3,ok\n";
        let sections = format!(
            "[source.more]\npath = 'more.csv'\n[consolidate.merged]\nfrom = 'more'\nby = ['solver', 'instance']\n\
             [set.good]\nfrom = 'runs'\nwhere = \"status = 'ok'\"\n\
             [view.w]\nsql = 'SELECT solver, instance, r.seed, status, memory_mb FROM {from} USING (solver, instance)'\n\
             [value.v]\nfrom = 'w'\nis = 'mean(memory_mb)'"
        );
        let folder = Folder::project(runs, &sections);
        folder.write("more.csv", format!("solver,instance,seed,memory_mb\n{more}"));
        folder
    };
    for from in ["runs r JOIN merged", "runs r JOIN more", "good r JOIN merged"] {
        of("x,a,1,30\nx,a,2,1\nx,a,3,50\n", from).fails(&["build"], &["lost-outcome", "run by run"]);
        assert_eq!(of("x,a,1,30\nx,a,3,50\n", from).shown("v", &[]), "40", "{from}");
    }
}

#[test]
fn a_formula_that_reads_other_rows_is_checked_as_a_view_is() {
    let window = |filter: &str| format!("1.0 * time / min(time) {filter} OVER (PARTITION BY instance)");
    let subquery =
        |more: &str| format!("1.0 * time / (SELECT min(time) FROM runs b WHERE b.instance = runs.instance {more})");
    let table = |formula: &str| {
        let table = format!("[table.t]\nfrom = 'runs'\nrows = ['instance']\npivot = 'solver'\ncolumns = [{formula:?}]");
        Folder::project(RUNS, &table)
    };
    let value = |is: String| {
        let value = format!("[value.v]\nfrom = 'runs'\nis = {is:?}\nwhere = \"solver = 'old' AND status = 'ok'\"");
        Folder::project(RUNS, &value)
    };
    is_refused(table(&window("")));
    is_refused(table(&subquery("")));
    for statistic in ["mean", "max", "sum"] {
        is_refused(value(format!("{statistic}({})", subquery(""))));
    }
    for formula in [window("FILTER (WHERE status = 'ok')"), subquery("AND b.status = 'ok'")] {
        assert_eq!(built(table(&formula), "tables/t"), "a,1.00,2.00;b,crash,1.00;c,1.00,TO;d,1.00,2.00", "{formula}");
    }
    for formula in [window("FILTER (WHERE status = 'ok')"), subquery("AND b.status = 'ok'")] {
        assert_eq!(value(format!("mean({formula})")).shown("v", &[]), "1.67", "{formula}");
    }
}

#[test]
fn a_number_that_a_subquery_fetches_fails_with_its_run() {
    let memory = "(SELECT memory_mb FROM more m WHERE m.instance = runs.instance AND m.solver = runs.solver)";
    let sql = &format!("SELECT *, {memory} AS memory_mb FROM runs");
    let folder = with_view(sql, "[source.more]\npath = 'more.csv'\n[value.v]\nfrom = 'w'\nis = 'mean(memory_mb)'");
    folder.write("more.csv", "instance,solver,memory_mb\na,new,10\nb,new,1\nc,new,30\n");
    assert_eq!(folder.shown("v", &[]), "20");
    folder.replace(
        "report.toml",
        "from = 'w'\nis = 'mean(memory_mb)'",
        &format!("from = 'runs'\nis = 'mean({memory})'"),
    );
    assert_eq!(folder.shown("v", &[]), "20");
}

#[test]
fn no_win_is_lost_to_a_crash() {
    let wins = |condition: &str| {
        let pairs =
            "SELECT instance FROM runs a JOIN runs b USING (instance) WHERE a.solver = 'old' AND b.solver = 'new'";
        value(&format!("{pairs} AND a.status = 'ok' AND {condition}"), "count(*)", "1")
    };
    is_refused(wins("a.time < b.time"));
    assert_eq!(wins("(b.status <> 'ok' OR a.time < b.time)").shown("v", &[]), "1");
    assert_eq!(wins("b.time > 4.5").shown("v", &[]), "1");
}

#[test]
fn columns_for_each_tool_cover_common_benchmarks_however_they_were_made() {
    for sql in [
        "SELECT instance, 'all' AS family, iif(a.status = 'ok', a.time, NULL) AS before, \
         iif(b.status = 'ok', b.time, NULL) AS after \
         FROM runs a JOIN runs b USING (instance) WHERE a.solver = 'old' AND b.solver = 'new'",
        "WITH m AS (SELECT solver, instance, avg(time) AS t FROM runs WHERE status = 'ok' GROUP BY solver, instance) \
         SELECT instance, 'all' AS family, max(iif(solver = 'old', t, NULL)) AS before, \
         max(iif(solver = 'new', t, NULL)) AS after FROM m GROUP BY instance",
    ] {
        let table = |keys: &str| {
            built(with_view(sql, &format!("[table.t]\nfrom = 'w'\ncolumns = ['before', 'after']\n{keys}")), "tables/t")
        };
        assert!(table("rows = ['instance']\ntotal = true").ends_with("Total,18,9"), "{sql}");
        assert_eq!(table("rows = ['family']\naggregate = 'mean'"), "all,9,4.50", "{sql}");
        assert_eq!(table("rows = ['family']\naggregate = 'sum'\npopulation = 'own'"), "all,38,13", "{sql}");
    }
}

#[test]
fn a_benchmark_weighs_once_though_a_join_drops_its_name() {
    let sections = "[source.more]\npath = 'more.csv'\n\
                    [view.w]\nsql = 'SELECT solver, time, memory_mb FROM runs JOIN more USING (solver, instance, seed)'\n\
                    [value.v]\nfrom = 'w'\nis = 'mean(time)'";
    let folder = Folder::project("solver,instance,seed,time\nx,a,1,1\nx,a,2,2\nx,a,3,3\nx,b,1,10\n", sections);
    folder.write("more.csv", "solver,instance,seed,memory_mb\nx,b,1,9\nx,a,1,5\nx,a,2,5\nx,a,3,5\n");
    assert_eq!(folder.shown("v", &[]), "6");
}

#[test]
fn a_formula_with_a_subquery_still_gives_failed_runs_their_number() {
    for (formula, mean) in [("status IN (SELECT 'ok')", "0.750"), ("iif(status = 'ok', time, (SELECT 200))", "59.5")] {
        let value = format!("[value.v]\nfrom = 'runs'\nis = \"mean({formula})\"\nwhere = \"solver = 'old'\"");
        assert_eq!(Folder::project(RUNS, &value).shown("v", &[]), mean, "{formula}");
    }
}

#[test]
fn any_join_on_the_seed_is_run_by_run() {
    let sections = "[source.memory]\npath = 'more.csv'\n[view.w]\nsql = 'SELECT runs.*, memory FROM runs JOIN memory m \
                    ON (runs.solver, runs.instance, runs.seed) = (m.solver, m.instance, m.seed)'\n\
                    [value.v]\nfrom = 'w'\nis = 'mean(memory)'";
    let folder = Folder::project("solver,instance,seed,status\nx,a,1,ok\nx,a,2,crash\nx,a,3,ok\n", sections);
    folder.write("more.csv", "solver,instance,seed,memory\nx,a,1,30\nx,a,2,1\nx,a,3,50\n");
    assert_eq!(folder.shown("v", &[]), "40");
}
