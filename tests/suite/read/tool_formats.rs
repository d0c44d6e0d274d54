use std::io::Write;

use crate::fixture::Folder;

#[test]
fn json_is_an_array_lines_or_a_named_member() {
    let folder = Folder::with(&[
        (
            "a.json",
            "[\n{\"name\": \"007\", \"m\": {\"time\": 1.5}},\n{\"name\": \"NaN\", \"m\": {\"time\": NaN}, \"ok\": \
             true}]",
        ),
        ("b.jsonl", "{\"time\": 1}\n\n{\"time\": 2}\n"),
        ("c.json", "{\"x\": [{\"time\": 1}], \"y\": [{\"time\": 2}]}"),
        ("cut.jsonl", "{\"time\": 1}\n{\"ti"),
        ("report.toml", "[source.runs]\npath = \"c.json\"\nrecords = \"y\""),
    ]);
    assert_eq!(folder.query("SELECT name, m_time, ok, _line FROM runs", &["a.json"]), "007,1.5,,2;NaN,,1,3");
    assert_eq!(folder.query("SELECT time, _line FROM runs", &["b.jsonl"]), "1,1;2,3");
    folder.fails(&["inspect", "c.json"], &["x, y", "records = "]);
    folder.fails(&["inspect", "cut.jsonl"], &["cut.jsonl:2", "ends too early"]);
    assert_eq!(folder.query("SELECT time FROM runs", &[]), "2");
}

#[test]
fn a_log_gives_its_keys_and_groups_first_last_summed_or_counted() {
    let recipe = r#"[source.all]
        path = "logs/{tool}/{benchmark}.log"
        [source.chosen]
        path = "logs/**/*.log"
        keys = { first = { key = "Step", take = "first" }, last = "Step", sum = { key = "Step", take = "sum" }, n = { key = "Step", take = "count" } }
        patterns = ['solved in (?<seconds>[0-9.]+)s']"#;
    let folder = Folder::with(&[
        ("report.toml", recipe),
        ("logs/x/a.log", "Step;1\nStep = 2\nStep: 4\nTotal time: 3 s\nsolved in 2.5s\n"),
        ("logs/x/b.log", "Total time=4.5 s\nStep="),
    ]);
    assert_eq!(folder.query("SELECT tool, benchmark, step, total_time FROM [all]", &[]), "x,a,4,3;x,b,,4.5");
    assert_eq!(folder.query("SELECT first, last, sum, seconds FROM chosen", &[]), "1,4,7,2.5;,,,");
    assert_eq!(folder.query("SELECT n FROM chosen LIMIT 1", &[]), "3");
    folder.ok(&["build"]).says(&["last line was cut off", "logs/x/b.log:2"]);
}

#[test]
fn hyperfine_has_two_layouts() {
    let old = r#"{"results": [{"command": "a 9", "stddev": null, "times": [1.5, 0.1], "exit_codes": [0, 2], "parameters": {"N": "9"}},
        {"command": "a 10", "stddev": null, "times": [3], "parameters": {"N": "10"}}]}"#;
    let new = r#"{"schema_version": 2, "results": [{"command": "./b", "name": "b", "parameters": {"N": {"value": "9"}}, "summary": {"x": {"stddev": null}},
        "measurements": [{"time_wall_clock": {"value": 2.5, "unit": "second"}, "memory_peak_resident": {"value": 64, "unit": "byte"}, "exit_code": 0}]}]}"#;
    let folder = Folder::with(&[("old.json", old), ("new.json", new)]);
    let sql = "SELECT series, n, status, time, memory_bytes FROM runs ORDER BY n, suite";
    assert_eq!(folder.query(sql, &["old.json", "new.json"]), "b,9,ok,2.5,64;a *,9,ok,1.5,;a *,9,failed,,;a *,10,ok,3,");
}

#[test]
fn google_benchmark_has_runs_aggregates_and_failures() {
    let rows = [
        r#""name": "A/8", "run_type": "iteration", "real_time": 1, "cpu_time": 1, "time_unit": "us", "Flops": NaN, "items": 5"#,
        r#""name": "A/8", "run_type": "iteration", "real_time": 3000, "cpu_time": 1, "time_unit": "ns", "Flops": -Infinity"#,
        r#""name": "A/8_mean", "run_name": "A/8", "run_type": "aggregate", "aggregate_name": "mean", "real_time": 99"#,
        r#""name": "B_mean", "run_name": "B", "run_type": "aggregate", "aggregate_name": "mean", "repetitions": 10, "real_time": 2, "time_unit": "ms""#,
        r#""name": "B_cv", "run_name": "B", "run_type": "aggregate", "aggregate_name": "cv", "aggregate_unit": "percentage", "real_time": 0.02, "time_unit": "ms""#,
        r#""name": "A_BigO", "run_name": "A", "run_type": "aggregate", "aggregate_name": "BigO""#,
        r#""name": "C", "error_occurred": true, "real_time": 0"#,
        r#""name": "D", "skipped": true, "real_time": 0"#,
        r#""name": "rolling_mean", "real_time": 7"#,
    ];
    let folder = Folder::with(&[("g.json", &format!("{{\"benchmarks\": [{{{}}}]}}", rows.join("},\n{")))]);
    let expected = "A/8,8,ok,2,2000;B,,ok,10,2000000;C,,error,0,;D,,skipped,0,;rolling_mean,,ok,1,7";
    assert_eq!(folder.query("SELECT benchmark, argument, status, n, mean_ns FROM benchmarks", &["g.json"]), expected);
    assert_eq!(
        folder.query("SELECT real_time_ns, real_fraction FROM aggregates WHERE aggregate = 'cv'", &["g.json"]),
        ",0.02"
    );
    assert_eq!(folder.query("SELECT count(*), sum(items) FROM runs", &["g.json"]), "5,5");
}

#[test]
fn benchexec_files_may_be_packed_and_split() {
    let file = |version: &str, block: &str, status: &str, time: &str| {
        let columns = format!(
            r#"<column title="status" value="{status}"/><column title="cputime" value="{time}"/><column title="memUsage" value="7"/>"#
        );
        format!(
            "<!DOCTYPE result SYSTEM 'https://example.invalid/x.dtd'>\n<result tool=\"T\" version=\"{version}\" \
             name=\"{block}\" block=\"{block}\" timelimit=\"15 min\">\n<columns><column \
             title=\"status\"/></columns><run name=\"{block}&amp;\">{columns}</run><column title=\"cputime\" \
             value=\"99s\"/></result>"
        )
    };
    let folder = Folder::with(&[("r/c.xml", &file("2", "x", "", ""))]);
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), Default::default());
    gzip.write_all(file("1", "x", "true", "8.5e-1s").as_bytes()).unwrap();
    folder.write("r/a.xml.gz", gzip.finish().unwrap());
    let mut bzip = bzip2::write::BzEncoder::new(Vec::new(), Default::default());
    bzip.write_all(file("1", "y", "TIMEOUT", "901s").as_bytes()).unwrap();
    folder.write("r/b.xml.bz2", bzip.finish().unwrap());
    let expected = "T 1,x&,unchecked,0.85,7,900,3;T 1,y&,timeout,901,7,900,3;T 2,x&,,,7,900,3";
    assert_eq!(
        folder.query("SELECT tool, benchmark, outcome, cputime, memory, time_limit, _line FROM runs", &["r"]),
        expected
    );
    folder.replace("r/c.xml", "</result>", "");
    folder.fails(&["inspect", "r/c.xml"], &["c.xml:3", "ends too early"]);
}
