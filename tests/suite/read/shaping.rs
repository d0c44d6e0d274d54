use crate::fixture::Folder;

fn csv(text: &str, keys: &str) -> Folder {
    Folder::source(&[("r.csv", text)], &format!("path = 'r.csv'\n{keys}"))
}

fn json(text: &str, keys: &str) -> Folder {
    Folder::source(&[("r.json", text)], &format!("path = 'r.json'\n{keys}"))
}

#[test]
fn cells_are_brought_to_one_unit() {
    let cases = [
        ("ns", "900 ns|1.2 us|3µs", "900;1200;3000"),
        ("MiB", "1.5 GiB|512 KiB", "1536;0.5"),
        ("%", "86%|7.5 %", "86;7.5"),
        ("s", "1:02.5|1m2.5s|250ms", "62.5;62.5;0.25"),
        ("", "1.2k|3M|7", "1200;3000000;7"),
        ("s", "1970-01-02|1970-01-01T00:01:00Z", "86400;60"),
    ];
    for (unit, cells, numbers) in cases {
        let text = format!("name,x\na,{}\n", cells.replace('|', "\na,"));
        assert_eq!(csv(&text, &format!("convert.x = '{unit}'")).quietly("x"), numbers);
    }
    assert_eq!(csv("name,x\na,600 ± 2 ms\nb,2 s +/- 1%\n", "convert.x = 'ms'").quietly("x, x_spread"), "600,2;2000,20");
}

#[test]
fn a_time_above_a_bound_is_a_timeout_and_any_other_bound_a_doubt() {
    let text = "name,time\na,<0.01\nb,>3600\n";
    let query = ["query", "SELECT time, time_bound FROM runs"];
    csv(text, "convert.time = 's'").ok(&query).says(&["bounded-cell", "r.csv:2"]).prints(&["0.01,<\n,>"]);
    let settled = csv(text, "convert.time = 's'\nunsolved = { '>3600' = 'timeout' }\nallow = 'bounded-cell'");
    assert_eq!(settled.query("SELECT time, status FROM runs", &[]), "0.01,ok;,timeout");
}

#[test]
fn a_column_of_units_and_units_in_headers_are_applied() {
    assert_eq!(csv("name,time,unit\na,2,s\nb,30,ms\n", "convert.time = 'ms'").quietly("time"), "2000;30");
    let files = [("a.csv", "name,time_ms\na,500\n"), ("b.csv", "name,Time (s)\nb,2\n")];
    assert_eq!(Folder::source(&files, "path = '*.csv'\nconvert.time = 's'").quietly("time"), "0.5;2");
}

#[test]
fn units_that_do_not_fit_are_an_error_that_names_both() {
    let query = ["query", "SELECT * FROM runs"];
    csv("name,x\na,2 ms\nb,3 MB\n", "convert.x = 'ms'").fails(&query, &["r.csv:3", "`MB`", "`ms`"]);
    csv("name,x\na,2 ms\nb,3\n", "convert.x = 's'").fails(&query, &["r.csv:3", "has no unit", "units = "]);
}

#[test]
fn a_comparison_converts_by_a_column_of_units() {
    let compare =
        "[compare.main]\nfrom = 'runs'\ntool = 'tool'\nbenchmark = 'name'\nmeasure = 'time'\nbaseline = 'old'";
    let folder = csv("tool,name,time,unit\nold,a,2,s\nnew,a,500,ms\n", compare);
    folder.ok(&["build", "--strict"]);
    assert_eq!(folder.shown("main.new.speedup", &[]), "4.00");
}

#[test]
fn repeated_headers_are_runs_of_columns_and_a_view_is_unpivoted() {
    let folder = csv("n,A,error,B,error\n1,8,0.5,2,0.25\n", "wide = { keep = 'n', measures = ['time', 'error'] }");
    assert_eq!(folder.quietly("tool, time, error"), "A,8,0.5;B,2,0.25");
    let view = "[view.phases]\nsql = 'SELECT n, parse, solve FROM runs'\nwide = { keep = 'n', names = 'phase', measures = 'time' }";
    assert_eq!(csv("n,parse,solve\n1,8,2\n", view).query("SELECT phase, time FROM phases", &[]), "parse,8;solve,2");
}

#[test]
fn a_measure_that_comes_again_in_a_long_table_is_a_repeat() {
    let folder = csv(
        "tool,metric,value\na,time,1\na,mem,7\na,time,2\na,mem,8\n",
        "long = { names = 'metric', values = 'value' }",
    );
    assert_eq!(folder.quietly("time, mem"), "1,7;2,8");
}

#[test]
fn a_cell_that_fits_no_form_is_an_error() {
    let text = "tag,time\nlarge_4w,1\nserial,2\n";
    csv(text, "split.tag = 'large_{workers}w'").fails(&["query", "SELECT * FROM runs"], &["r.csv:3", "serial"]);
    assert_eq!(csv(text, "split.tag = ['large_{workers}w', 'serial']").quietly("workers, time"), "4,1;,2");
}

#[test]
fn keys_at_any_depth_become_columns_and_samples_rows() {
    let text = r#"{"host": "h", "v1.0": {"old": {"a": {"ms": [8, 9]}}, "new": {"a": {"ms": [2]}}}}"#;
    let folder = json(text, "records = '\"v1.0\".{tool}.{name}'\nsamples = 'ms'\ninherit = true");
    assert_eq!(folder.quietly("host, tool, name, ms, position"), "h,old,a,8,1;h,old,a,9,2;h,new,a,2,1");
    let arrays =
        json(r#"{"old": [{"t": 8}], "new": [{"t": 2}], "log": ["x"]}"#, "records = '{tool}.*'\nskip_keys = 'log'");
    assert_eq!(arrays.quietly("tool, t"), "old,8;new,2");
}

#[test]
fn wide_headers_that_agree_in_a_unit_give_it_to_the_measure() {
    let keys = "wide = { keep = 'n' }\nconvert.time = 's'";
    for headers in ["a (ms),b (ms)", "a_ms,b_ms", "a [msec],b [ms]"] {
        assert_eq!(csv(&format!("n,{headers}\nx,1500,250\n"), keys).quietly("time"), "1.5;0.25", "{headers}");
    }
    let sizes = "wide = { keep = 'n' }\nconvert.time = 'ms'";
    assert_eq!(csv("n,ViT-S,Swin-S\nx,10,20\n", sizes).quietly("time"), "10;20");
    let named = "wide = { keep = 'n', measures = 'time_ms' }\nconvert.time_ms = 's'";
    for headers in ["east_us,west_us", "ours_s,base_s", "ours (s),other"] {
        let (runs, line) = (format!("n,{headers}\nx,1500,250\n"), "units = { time_ms = \"ms\" }");
        csv(&runs, named).fails(&["build"], &["names no unit for sure", line]);
        assert_eq!(csv(&runs, &format!("{named}\n{line}")).quietly("time_ms"), "1.5;0.25");
    }
    let (pattern, line) = ("wide = { pattern = '{tool}_s', measures = 'time_ms' }", "units = { time_ms = \"s\" }");
    csv("n,ours_s,base_s\nx,2,5\n", pattern).fails(&["build"], &[line]);
    let stated = format!("{pattern}\n{line}\nconvert.time_ms = 'ms'");
    assert_eq!(csv("n,ours_s,base_s\nx,2,5\n", &stated).quietly("time_ms"), "2000;5000");
    let renamed = "wide = { keep = 'n', measures = 'time_ms' }\nrename.ours_s = 'ours_s (s)'";
    assert_eq!(csv("n,ours_s,base_s\nx,2,5\n", renamed).quietly("time_ms"), "2000;5000");
    assert_eq!(csv("n,east_us,west_eu\nx,1500,250\n", named).quietly("time_ms"), "1.5;0.25");
    assert_eq!(csv("n,east_us,west_us\nx,10,20\n", &format!("{sizes}\nunits.time = 'ms'")).quietly("time"), "10;20");
    for row in ["n,a_s,b_ms\nx,1.5,250\n", "n,a (s),b (s)\nx,1.5,0.25\n"] {
        assert_eq!(csv(row, "wide = { keep = 'n', measures = 'time_ms' }").quietly("time_ms"), "1500;250");
    }
    let open = "n,a (ms),b\nx,1500,250\n";
    csv(open, keys).fails(&["build"], &["`b` names no unit", "units = { time = \"ms\" }"]);
    assert_eq!(csv(open, &format!("{keys}\nunits.time = 'ms'")).quietly("time"), "1.5;0.25");
    assert_eq!(
        csv("n,a (ms),b (s)\nx,1500,2.5\n", "wide = { keep = 'n' }\nunits.time = 's'").quietly("time"),
        "1.5;2.5"
    );
}
