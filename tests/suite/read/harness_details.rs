//! hyperfine, Google Benchmark, BenchExec and ncu, where a file says more than it seems to.

use serde_json::{Value, json};

use crate::fixture::Folder;

pub fn hyperfine(results: &[Value]) -> String {
    let complete = |result: &Value| {
        let mut result = result.clone();
        result["stddev"] = Value::Null;
        result
    };
    json!({ "results": results.iter().map(complete).collect::<Vec<_>>() }).to_string()
}

#[test]
fn hyperfines_memory_is_a_commands_own_only_if_it_is_the_highest_so_far() {
    let command = |name: &str, bytes: [u32; 2]| json!({ "command": name, "times": [1, 1], "memory_usage_byte": bytes });
    let folder = Folder::with(&[
        ("kept.json", &hyperfine(&[command("a", [50, 50]), command("b", [50, 50]), command("c", [70, 70])])),
        ("own.json", &hyperfine(&[command("a", [50, 50]), command("b", [20, 21])])),
    ]);
    let sql = "SELECT command, max(memory_bytes), max(memory_high_water_bytes) FROM runs GROUP BY command";
    assert_eq!(folder.query(sql, &["kept.json"]), "a,50,50;b,,50;c,70,70");
    assert_eq!(folder.query(sql, &["own.json"]), "a,50,50;b,21,21");
}

#[test]
fn some_exit_codes_may_mean_success() {
    let file = hyperfine(&[json!({ "command": "sat", "times": [1, 2, 3], "exit_codes": [10, 20, 0] })]);
    let folder = Folder::source(&[("r.json", &file)], "path = 'r.json'\nsuccess_codes = [10, 20]");
    assert_eq!(folder.query("SELECT time FROM runs WHERE status = 'ok'", &[]), "1;2");
    assert_eq!(folder.query("SELECT n, mean FROM runs_measurements", &[]), "2,1.5");
    assert_eq!(folder.query("SELECT sum(time) FROM runs", &["r.json", "--success-codes", "0,10"]), "4");
    folder.ok(&["query", "SELECT 1 FROM runs", "r.json"]).says(&["success_codes"]);
}

#[test]
fn parameters_keep_what_tells_them_apart() {
    let run =
        |parameters: Value| json!({ "command": format!("p {parameters}"), "times": [1], "parameters": parameters });
    let folder = Folder::with(&[
        ("a.json", &hyperfine(&[run(json!({ "py": "3.1", "share": "0.50", "n": "3", "N": "4" }))])),
        ("b.json", &hyperfine(&[run(json!({ "py": "3.10", "share": "0.25", "n": "5", "N": "6" }))])),
    ]);
    let files = ["a.json", "b.json"];
    assert_eq!(folder.query("SELECT py, share, n, n_2 FROM runs", &files), "3.1,0.5,3,4;3.10,0.25,5,6");
    assert_eq!(folder.query("SELECT py, param_n, param_n_2 FROM measurements", &files), "3.1,3,4;3.10,5,6");
}

#[test]
fn a_recipe_keeps_a_table_that_is_named_like_a_common_one() {
    let file = hyperfine(&[json!({ "command": "a", "times": [1, 3] })]);
    let keys = "path = '{benchmark}.json'\n[view.runs_samples]\nsql = 'SELECT sum(time) FROM runs'";
    let folder = Folder::source(&[("r.json", &file)], keys);
    folder.ok(&["build"]);
    assert_eq!(folder.query("SELECT * FROM runs_samples", &[]), "4");
    assert_eq!(folder.query("SELECT benchmark, own_benchmark FROM runs_measurements", &[]), "r,a");
}

#[test]
fn a_name_of_google_benchmark_is_family_arguments_and_options() {
    let names = ["F/Insert/8", "F/Erase/size:16/2/iterations:100/real_time/threads:4", "G/repeats:3"];
    let mut rows: Vec<Value> =
        names.iter().map(|name| json!({ "name": name, "real_time": 1, "cpu_time": 1 })).collect();
    let fit = json!({ "name": "F/Insert_BigO", "run_name": "F/Insert", "run_type": "aggregate", "aggregate_name": "BigO",
        "cpu_coefficient": 2, "real_coefficient": 3, "big_o": "NlgN", "time_unit": "us" });
    let error = json!({ "name": "F/Insert_RMS", "run_name": "F/Insert", "run_type": "aggregate", "aggregate_name": "RMS",
        "aggregate_unit": "percentage", "rms": 0.04 });
    rows.extend([fit, error]);
    let folder = Folder::with(&[("g.json", &json!({ "benchmarks": rows }).to_string())]);
    assert_eq!(
        folder.query("SELECT family, argument, series FROM benchmarks", &["g.json"]),
        "F/Insert,8,F/Insert/*;F/Erase,16,F/Erase/size:*/2/iterations:100/real_time/threads:4;G,,"
    );
    let sql = "SELECT argument, size, argument_2, threads FROM measurements WHERE is_primary";
    assert_eq!(folder.query(sql, &["g.json"]), "8,,,;,16,2,4;,,,");
    let sql = "SELECT big_o, real_coefficient_ns, cpu_coefficient_ns, cpu_fraction FROM aggregates";
    assert_eq!(folder.query(sql, &["g.json"]), "NlgN,3000,2000,;,,,0.04");
}

#[test]
fn google_benchmarks_csv_is_read_as_its_json_is() {
    let file = "Run on (2 X 2600 MHz CPU s)\n\
        name,iterations,real_time,cpu_time,time_unit,bytes_per_second,items_per_second,label,error_occurred,error_message,\"hits\"\n\
        \"A\",9,1,1,us,,,,,,5\n\"A\",9,3,3,us,,,,,,7\n\"A_mean\",2,2,2,us,,,,,,6\n\"A_stddev\",2,1.4,1.4,us,,,,,,1\n\
        \"A_cv\",2,7e+07,7e+07,us,,,,,,1\n\"B\",,,,,,,,true,\"no, never\"\n";
    let folder = Folder::with(&[("g.csv", file), ("plain.csv", file.split_once('\n').unwrap().1)]);
    let sql = "SELECT benchmark, metric, status, n, mean FROM measurements WHERE metric != 'cpu_time'";
    assert_eq!(folder.query(sql, &["g.csv"]), "A,time,ok,2,2000;A,hits,ok,2,6;B,time,error,0,");
    folder.replace("plain.csv", "never\"", "never\",");
    assert_eq!(folder.query("SELECT real_time FROM runs LIMIT 1", &["plain.csv", "--format", "csv"]), "1");
}

/// `runs` have a task's attributes, and then its further columns.
fn benchexec(root: &str, cpu: &str, runs: &[(&str, &str)]) -> String {
    let mut text = format!("<result {root}>\n<systeminfo hostname='h'><cpu model='{cpu}'/></systeminfo>\n");
    for (attributes, columns) in runs {
        text += &format!(
            "<run {attributes}><column title='status' value='true'/><column title='category' value='correct'/>\
             <column title='cputime' value='2s'/><column title='memory' value='7B'/>{columns}</run>\n"
        );
    }
    text + "</result>\n"
}

#[test]
fn a_users_column_replaces_none_of_benchexecs() {
    let columns = |host: &str| {
        format!(
            "<column title='Status' value='mine'/><column title='Memory' value='1 MB'/><column title='Version' value='9'/>\
             <column title='host' value='12h'/><column title='node' value='{host}'/>"
        )
    };
    let file = benchexec("tool='T' version='1'", "X", &[("name='a'", &columns("12h")), ("name='b'", &columns("13k"))]);
    let folder = Folder::source(&[("r.xml", &file)], "path = 'r.xml'");
    assert_eq!(
        folder.quietly("status, status_2, memory, memory_2, version, version_2, host, node"),
        "true,mine,7,1000000,1,9,12h,12h;true,mine,7,1000000,1,9,12h,13k"
    );
}

#[test]
fn benchexec_warns_of_an_interrupted_file_and_of_unlike_machines() {
    let run = [("name='a'", "")];
    let folder = Folder::with(&[
        ("a.xml", &benchexec("tool='A'", "Xeon", &run)),
        ("b.xml", &benchexec("tool='B'", "Xeon", &run)),
        ("c.xml", &benchexec("tool='C' error='interrupted'", "EPYC", &run)),
    ]);
    assert_eq!(folder.ok(&["query", "SELECT 1 FROM runs", "a.xml", "b.xml"]).stderr, "");
    folder
        .ok(&["query", "SELECT 1 FROM runs", "a.xml", "c.xml"])
        .says(&["c.xml (interrupted)", "a.xml on Xeon, c.xml on EPYC"]);
}

#[test]
fn benchexecs_tools_and_tasks_do_not_depend_on_how_the_files_were_split() {
    let file = |definition: &str, task: &str, property: &str| {
        let task = format!("name='{task}' properties='{property}'");
        benchexec(&format!("tool='T' name='{definition}'"), "X", &[(&task, "")])
    };
    let folder = Folder::with(&[
        ("one/a.xml", &file("first", "../t", "reach")),
        ("one/b.xml", &file("second", "../../t", "memsafety")),
        ("two/a.xml", &file("fast_reach", "t", "reach")),
        ("two/b.xml", &file("fast_memsafety", "t", "memsafety")),
        ("two/c.xml", &file("slow_reach", "t", "reach")),
        ("k.xml", &benchexec("tool='T'", "X", &[("name='t' options='-k 1'", ""), ("name='t' options='-k 2'", "")])),
    ]);
    assert_eq!(folder.query("SELECT tool, benchmark FROM runs", &["one"]), "T,../t;T,../t");
    assert_eq!(folder.query("SELECT tool FROM runs", &["two"]), "T fast;T fast;T slow");
    assert_eq!(folder.query("SELECT substr(run_options, 2) FROM runs", &["k.xml"]), "k 1;k 2");
}

#[test]
fn ncus_ranges_are_no_metrics_and_its_body_items_tell_rows_apart() {
    let raw = "\"ID\",\"Process ID\",\"thread Domain:Push/Pop_Range:PL_Type\",\"Id:Domain:Start/Stop_Range:PL_Type\",\"Kernel Name\",\"gpu__time_duration.sum\"\n\
               \"\",\"\",\"\",\"\",\"\",\"ms\"\n\"0\",\"1\",\"1 step\",\"\",\"k\",\"2\"\n";
    let details = "\"ID\",\"Process ID\",\"Kernel Name\",\"Section Name\",\"Body Item Label\",\"Metric Name\",\"Metric Unit\",\"Metric Value\"\n\
                   \"0\",\"1\",\"k\",\"Roofline\",\"Single\",\"Peak\",\"\",\"8\"\n\"0\",\"1\",\"k\",\"Roofline\",\"Double\",\"Peak\",\"\",\"4\"\n";
    let folder = Folder::with(&[("raw.csv", raw), ("details.csv", details)]);
    assert_eq!(folder.query("SELECT metric FROM metrics", &["raw.csv"]), "gpu__time_duration.sum");
    assert_eq!(folder.query("SELECT nvtx_push_pop, duration_ms FROM launches", &["raw.csv"]), "1 step,2");
    assert_eq!(folder.query("SELECT body_item, value FROM metrics", &["details.csv"]), "Single,8;Double,4");
}
