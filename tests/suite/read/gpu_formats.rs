use crate::fixture::{Folder, contains};

fn inputs() -> Folder {
    let folder = Folder::with(&[]);
    folder.copy("tests/inputs", ".");
    folder
}

#[test]
fn queue_blocks_are_cleaned_merged_and_summarised() {
    let folder = inputs();
    let file = ["t--queue.csv"];
    assert_eq!(
        folder.query(
            "SELECT test, queue_type, device, param_run, num_runs, time_mean_ms, throughput_per_s FROM summary",
            &file
        ),
        "t,BWD,Example GPU,x,2,2,2000"
    );
    let sql = "SELECT enqueue_min_ns, enqueue_max_ns, enqueue_mean_ns, enqueue_success_ratio, dequeue_wrapped, \
               dequeue_mean_ns FROM summary";
    assert_eq!(folder.query(sql, &file), "40,300,150,0.75,1,");
    assert_eq!(folder.query("SELECT dequeue_min_ns, dequeue_max_ns FROM runs WHERE run = 3", &file), ",200");
    assert_eq!(folder.query("SELECT num_runs FROM summary", &["t--queue.csv", "--burn-in", "0"]), "4");
    // After the warm-up, 4 dequeues took 3 ms and 1 ms.
    assert_eq!(folder.query("SELECT round(min_per_s), max_per_s FROM throughputs", &file), "1333,4000");
    folder.write("u.csv", folder.read(file[0]));
    assert_eq!(
        folder.query("SELECT _file, count(*) FROM ops GROUP BY 1", &["t--queue.csv", "u.csv"]),
        "t--queue.csv,16;u.csv,16"
    );
    folder.ok(&["inspect", file[0]]).prints(&["format queue", "table op_summary: 4 rows"]).says(&["overflowed"]);
}

#[test]
fn damaged_files_are_refused_with_their_place() {
    let damage = [
        ("t--queue.csv", "queue", "2;3;4;80", "2;3;-4;80", ":11: `num_enqueues` is negative"),
        ("t--queue.csv", "queue", "2;3;4;80", "2;nan;4;80", ":11: `t/ms` must be a finite number"),
        (
            "t--queue.csv",
            "queue",
            "2;3;4;80",
            "2;3;4;9223372036854775807",
            ":11: a number of operations or a time overflows",
        ),
        ("t--queue.csv", "queue", "2;3;4;80;", "2;3;", ":11: this row has 16 fields"),
        ("t--queue.csv", "queue", ";o;p", "", ":7: this line names 16 columns"),
        ("t--queue.csv", "queue", "BWD;16;", "BWD;", ":2: this line has 3 values"),
        ("t--queue.csv", "queue", "x\n\n", "x\ny\n", ":3: this line must be empty"),
        ("ncu.csv", "ncu", "\"1 500,5\"", "\"-1,5\"", ":4: the duration `Duration` is negative"),
        ("ncu.csv", "ncu", "usecond", "cycle", ":4: the duration `Duration` has the unit `cycle`"),
        ("ncu.csv", "ncu", "\"1\",\"k", "\"one\",\"k", ":8: `ID` must be an integer"),
        ("ncu.csv", "ncu", ",\"0,002\",\"7\"", "", ":11: this row has 2 cells"),
        ("ncu.csv", "ncu", "\"3,0\"\n", "\"3,", ":13: a quote is still open"),
        ("ncu.csv", "ncu", "Kernel Name", "Kernel", ":2: ncu wrote no table; it said: ==WARNING== Careful"),
        ("sweep.txt", "sweep", "4,0.000000", "4,1,5", ":5: expected `SIZE,TIME`"),
        ("sweep.txt", "sweep", "4,0.000000", "2,1", ":5: the size 2 stands twice"),
        ("sweep.txt", "sweep", "2,2.5e-1\n", "", ":7: this block has no rows"),
        ("sweep.txt", "sweep", "(ms)", "(s)", ":3: expected `size,time (ms)`"),
        ("matrix.smtx", "smtx", "2, 3, 1", "2, -3, 1", ":1: expected `rows, cols, nnz`"),
    ];
    for (file, format, old, new, message) in damage {
        let folder = inputs();
        folder.replace(file, old, new);
        folder.fails(&["query", "SELECT 1", "--format", format, file], &[&format!("{file}{message}")]);
    }
    let folder = inputs();
    let mut bytes = std::fs::read(folder.path("result.7.bin")).unwrap();
    bytes[83] = 0x40;
    folder.write("result.7.bin", bytes);
    folder.fails(&["inspect", "result.7.bin"], &["result.7.bin: offset 76: the kernel name count"]);
}

#[test]
fn a_oneprof_launch_is_its_span_in_either_layout() {
    let folder = inputs();
    for (file, layout) in [("result.7.bin", "current"), ("result.8.bin", "old")] {
        assert_eq!(folder.query("SELECT layout, pid FROM info", &[file]), format!("{layout},7"));
        assert_eq!(
            folder.query("SELECT demangle(kernel_base), simd_width, calls, total_ns, min_ns FROM kernels", &[file]),
            "Foo,32,2,40,10;copy,,0,0,"
        );
        assert_eq!(folder.query("SELECT max(end_ns) FROM intervals", &[file]), "1152921504606847026");
    }
}

#[test]
fn a_oneprof_interval_on_an_unlisted_device_is_warned_of() {
    let folder = inputs();
    let query = ["query", "SELECT max(sub_device_id) FROM intervals", "result.7.bin"];
    assert_eq!(folder.ok(&query).prints(&["\n1\n"]).stderr, "");

    // The file lists two devices; this byte is the device of the second interval of three.
    let mut bytes = std::fs::read(folder.path("result.7.bin")).unwrap();
    bytes[206] = 2;
    folder.write("result.7.bin", bytes);
    folder.ok(&query).prints(&["\n2\n"]).says(&["`sub_device_id` is not below the number of devices"]);
}

#[test]
fn ncu_parts_of_all_three_layouts_add_up() {
    let folder = inputs();
    let file = ["ncu.csv"];
    assert_eq!(
        folder.query("SELECT part, block_threads, duration_ms FROM launches", &file),
        "1,128,1.5005;1,128,;2,,2"
    );
    assert_eq!(folder.query("SELECT unit, value FROM metrics WHERE metric = 'Rate'", &file), "byte/s,2500000000");
    assert_eq!(
        folder.query("SELECT launch_count, timed_count, total_ms, min_ms FROM kernels", &file),
        "2,1,1.5005,1.5005;11,11,32,1.5"
    );
    folder.ok(&["inspect", file[0]]).says(&["==WARNING== Careful", "12 of 13 timed"]).prints(&["table rules: 1 row"]);
    folder.replace(file[0], "\"\",\"\",\"s\",\"ms\"\n", "");
    folder
        .ok(&["query", "SELECT duration_ms IS NULL FROM launches WHERE part = 2", file[0]])
        .says(&["no row of units"])
        .prints(&["\n1\n"]);
}

#[test]
fn an_ncu_file_may_have_been_through_a_spreadsheet() {
    let folder = Folder::with(&[
        ("a.csv", "METRIC VALUE; metric unit;Metric_Name;KERNEL NAME;id\n2,5; ms; Duration; k; 0\n"),
        ("own.csv", "id,kernel_name,time\n1,k,2\n"),
    ]);
    assert_eq!(folder.query("SELECT kernel_name, total_ms FROM kernels", &["a.csv"]), "k,2.5");
    assert_eq!(folder.query("SELECT time FROM runs", &["own.csv"]), "2");
}

#[test]
fn a_sweep_time_of_zero_is_a_failure() {
    assert_eq!(
        inputs().query("SELECT run, size, time_ms, rate_per_s, failed FROM points", &["sweep.txt"]),
        "1,2,0.5,4000,0;1,4,,,1;2,2,0.25,8000,0"
    );
}

/// Dense takes 8 ms. At sparsity 0.9 wmma takes 4 and 1 ms, so its speed-ups are 2 and 8; at 0.95 it takes 16.
pub fn vector_sparse() -> Folder {
    let folder =
        Folder::with(&[("report.toml", "preset = \"vectorsparse\""), ("dlmc/0.9/l_1.smtx", "100000, 50000, 7\n")]);
    let profile = |name: &str, metrics: &[(&str, &str, &str)]| {
        let rows =
            metrics.iter().map(|(metric, unit, value)| format!("\"0\",\"k\",\"{metric}\",\"{unit}\",\"{value}\"\n"));
        folder.write(
            &format!("csv/{name}.csv"),
            format!(
                "\"ID\",\"Kernel Name\",\"Metric Name\",\"Metric Unit\",\"Metric Value\"\n{}",
                rows.collect::<String>()
            ),
        );
    };
    for (matrix, nanoseconds) in
        [("0.9/l_1", "4,000,000"), ("0.9/l_2", "1,000,000"), ("0.95/l_1", "16,000,000"), ("0.95/l_2", "0")]
    {
        profile(&format!("sddmm/dlmc/{matrix}_dense_half_k256_v4"), &[("Duration", "msecond", "8")]);
        profile(
            &format!("sddmm/dlmc/{matrix}_wmma_half_sort_mma_reg_k256_v4"),
            &[("Duration", "nsecond", nanoseconds)],
        );
    }
    profile("sddmm/dlmc/0.9/l_1_wmma_half_wmma_k64_v4", &[("Duration", "us", "5")]);
    profile(
        "mem/spmm/dlmc/0.9/l_1_blocked_ell_half_k256_v4",
        &[("hits", "%", "9"), ("read", "Kbyte", "3"), ("written", "byte", "1")],
    );
    folder
}

#[test]
fn the_vector_sparse_study() {
    let folder = vector_sparse();
    let sql = "SELECT job, matrix, kernel, precision, sorted, alg, k, v, sparsity, problem_size, sparse_size FROM \
               runs WHERE time_ms = 4";
    assert_eq!(folder.query(sql, &[]), "sddmm,dlmc/0.9/l_1,wmma,half,1,mma_reg,256,4,0.9,5120000000000,7168");
    assert_eq!(
        folder.query("SELECT k, sparsity, geomean, n FROM geomeans", &[]),
        "256,0.9,4,2;256,0.95,0.5,1;64,0.9,,0"
    );
    assert_eq!(folder.query("SELECT mem, kernel, bytes FROM memory", &[]), "1,blocked_ell,3000");
    folder.ok(&["build"]).says(&["leave out 2 runs"]);
    contains(&folder.read("build/tables/geomeans.csv"), &["sddmm half wmma mma_reg sorted k256 v4,4"]);
    assert_eq!(
        folder.query("SELECT q1, median, q3, geomean FROM runs WHERE n = 2", &["build/figures/speedups.csv"]),
        "3.5,5,6.5,4"
    );
}

#[test]
fn a_sources_tables_exist_whatever_the_recipe_mentions() {
    let folder = Folder::with(&[
        ("report.toml", "templates = \"paper\"\n[source.q]\npath = \"t--queue.csv\"\n[set.n]\nfrom = \"q_summary\""),
        ("paper/n.txt", "@@n@@ @@ rows('q_runs') | length @@"),
        ("t--queue.csv", include_str!("../../inputs/t--queue.csv")),
    ]);
    folder.ok(&["build"]);
    assert_eq!(folder.read("build/n.txt"), "1 4");
    assert_eq!(folder.query("SELECT count(*) FROM q, q_raw, q_runs", &[]), "16");

    // A source that a query does not need is not read.
    folder.write("report.toml", folder.read("report.toml") + "\n[source.absent]\npath = \"absent.csv\"");
    assert_eq!(folder.query("SELECT count(*) FROM q_runs", &[]), "4");
}
