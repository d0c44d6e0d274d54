//! A folder for each run.

use super::packed_files::zipped;
use crate::fixture::Folder;

const REPAIRS: &str = "folder = 'runs/{tool}/{kernel:**}'\nfiles.status = 'status'\n\
                       files.metrics = { path = 'metrics.log', keys = { time = 'Total', calls = { key = 'Call', take = 'count' } } }";
const FILES: [(&str, &str); 8] = [
    ("runs/a/s/k1/status", "ok\n"),
    ("runs/a/s/k1/metrics.log", "Call;1\nCall;2\nTotal;1.5\n"),
    ("runs/a/s/deep/k2/status", "timeout\n"),
    ("runs/a/s/README.md", "a suite"),
    ("runs/b/s/k1/logs/stdout.txt", "killed"),
    ("runs/b/s/deep/k2/status", ""),
    ("runs/b/s/deep/k2/metrics.log", "Total;2\n"),
    ("runs/b/s/k3/stdout.txt", "killed"),
];
const ROWS: &str = "a,s/deep/k2,timeout,,;a,s/k1,ok,1.5,2;b,s/deep/k2,missing,2,0;b,s/k1,missing,,;b,s/k3,missing,,";
const ALL: &str = "SELECT tool, kernel, status, time, calls FROM runs";

#[test]
fn every_folder_is_a_run_and_one_without_its_files_is_missing() {
    let folder = Folder::source(&FILES, REPAIRS);
    assert_eq!(folder.query(ALL, &[]), ROWS);
    let run =
        folder.ok(&["query", ALL]).says(&["lacks `status` and `metrics.log` (2 cases)", "lacks `status` (1 case)"]);
    assert!(!run.stderr.contains("runs/a/"), "a timeout has a reason to lack its log");
    std::fs::create_dir_all(folder.path("runs/b/s/k4")).unwrap();
    assert_eq!(folder.query(ALL, &[]), format!("{ROWS};b,s/k4,missing,,"));
}

#[test]
fn an_archive_and_a_tree_with_links_give_the_same_runs() {
    let folder = Folder::source(&[], &REPAIRS.replace("'runs/", "'all.zip/runs/"));
    folder.write("all.zip", zipped(&FILES.map(|(name, text)| (name, text.as_bytes()))));
    assert_eq!(folder.query(ALL, &[]), ROWS);
    #[cfg(unix)]
    {
        let folder = Folder::source(&FILES, REPAIRS);
        std::os::unix::fs::symlink("nowhere", folder.path("runs/a/s/k1/input")).unwrap();
        assert_eq!(folder.query(ALL, &[]), ROWS);
    }
}

#[test]
#[cfg(unix)]
fn a_link_to_the_latest_run_is_no_further_run() {
    let folder = Folder::source(&[("runs/1/time", "5")], "folder = 'runs/{run}'\nfiles.time = 'time'");
    std::os::unix::fs::symlink("1", folder.path("runs/latest")).unwrap();
    assert_eq!(folder.query("SELECT run, time FROM runs", &[]), "1,5");
}

#[test]
fn a_run_within_a_run_is_a_doubt_that_except_settles() {
    let folder = Folder::source(&FILES, REPAIRS);
    folder.write("runs/a/s/k1/backup/status", "crash\n");
    folder.write("runs/a/s/k1/backup/older/status", "crash\n");
    folder.fails(&["build"], &["doubt[unclear-run]", "runs/a/s/k1/backup"]);
    folder.replace("report.toml", "files.status", "except = '**/backup'\nfiles.status");
    assert_eq!(folder.query(ALL, &[]), ROWS);
}

#[test]
fn each_kind_of_file_gives_its_columns() {
    let files = [
        ("r/1/.cfg/c.yaml", "model:\n  name: mlp\noptim:\n  name: adam\n"),
        ("r/1/m.json", r#"{"test": {"acc": 0.9}, "history": [{"loss": 1}, {"loss": 2}]}"#),
        ("r/1/s.toml", "[grid]\nsize = 4\n"),
        ("r/1/params/lr", "0.1"),
        ("r/1/params/net/depth", "3"),
        ("r/1/out.txt", "wall: 2.5\nrss = 7\n"),
        ("r/1/slurm-17.out", "Elapsed: 9\n"),
        ("r/1/steps.csv", "epoch,Val Loss\n1,0.7\n2,0.4\n3,\n"),
    ];
    let keys = "folder = 'r/{run}'\nfiles.config = '.cfg/c.yaml'\nfiles.m = 'm.json'\nfiles.params = 'params/**'\n\
                files.s = { path = 's.toml', keys.size = 'grid.size' }\nfiles.out = 'out.txt'\n\
                files.job = { path = 'slurm-*.out', keys.elapsed = 'Elapsed' }\n\
                files.steps = { path = 'steps.csv', keys = { loss = 'Val Loss', epochs = { key = 'epoch', take = 'count' } }, take = 'last' }";
    let columns = "config_model_name, config_optim_name, m_test_acc, size, params_lr, params_net_depth, out_wall, out_rss, \
                   elapsed, loss, epochs, status";
    assert_eq!(Folder::source(&files, keys).quietly(columns), "mlp,adam,0.9,4,0.1,3,2.5,7,9,0.4,3,ok");
}

#[test]
fn a_large_file_is_read_whole() {
    let log = "Call;1\n".repeat(50_000) + "Total;3\n";
    let folder = Folder::source(&[("runs/a/k/status", "ok"), ("runs/a/k/metrics.log", &log)], REPAIRS);
    assert_eq!(folder.quietly("time, calls"), "3,50000");
}

#[test]
fn what_no_folder_has_is_an_error_unless_it_is_optional() {
    for (old, new, message) in [
        ("'Total'", "'Totl'", "no folder has `Totl` in its `metrics.log`"),
        ("'Call'", "'Cal'", "no folder has `Cal`"),
        ("'metrics.log'", "'metric.log'", "no folder has a file `metric.log`"),
    ] {
        let folder = Folder::source(&FILES, &REPAIRS.replace(old, new));
        folder.fails(&["build"], &[message, "optional = true"]);
        folder.replace("report.toml", "{ path", "{ optional = true, path");
        folder.ok(&["query", ALL]);
    }
    let folder = Folder::source(
        &[("r/1/m.json", r#"{"acc": 1}"#)],
        "folder = 'r/*'\nfiles.m = { path = 'm.json', keys.x = 'ac' }",
    );
    folder.fails(&["build"], &["no folder has `ac`", "`acc`"]);
}

#[test]
fn a_key_in_the_wrong_place_is_refused() {
    for (more, message) in [
        ("\ntake = 'last'", "`take` belongs to one of `files`"),
        ("\nfiles.x = { path = 'x', limit = 3 }", "`limit` is about whole runs"),
        ("\nfiles.x = '../x'", "needs a `path` within the run's folder"),
        ("\nfiles.tool = 'status'", "give `tool` twice"),
    ] {
        Folder::source(&FILES, &format!("{REPAIRS}{more}")).fails(&["build"], &[message]);
    }
}

#[test]
fn several_values_and_text_among_numbers_are_doubts_where_they_are_used() {
    let files = [("r/1/p/a", "1\n2\n"), ("r/1/p/b", "5"), ("r/1/p/c", "7"), ("r/2/p/b", "None"), ("r/2/p/c", "8")];
    let folder = Folder::source(&files, "folder = 'r/{run}'\nfiles.p = 'p/*'");
    assert_eq!(folder.quietly("p_c"), "7;8");
    for (column, doubt) in [("p_a", "repeated-match"), ("p_b", "mixed-column")] {
        let set = format!(
            "[source.runs]\nfolder = 'r/{{run}}'\nfiles.p = 'p/*'\n[set.s]\nfrom = 'runs'\nwhere = '{column} > 1'\n"
        );
        folder.write("report.toml", &set);
        folder.fails(&["build"], &[&format!("doubt[{doubt}]")]);
        folder.replace("report.toml", "'p/*'", "{ path = 'p/*', take = 'last', missing = 'None' }");
        assert_eq!(folder.shown("s", &[]), "1");
    }
}

#[test]
fn a_failure_in_any_file_is_no_result() {
    let files = [
        ("r/1/exit_code", "0"),
        ("r/1/time", "10"),
        ("r/2/exit_code", "139"),
        ("r/2/time", "1"),
        ("r/3/exit_code", "0"),
        ("r/4/note", ""),
    ];
    let keys = "folder = 'r/{run}'\nfiles.exit_code = 'exit_code'\nfiles.time = 'time'\n[value.best]\nfrom = 'runs'\nis = 'min(time)'";
    let folder = Folder::source(&files, keys);
    assert_eq!(folder.query("SELECT status FROM runs", &[]), "ok;\"\";missing;missing");
    assert_eq!(folder.shown("best", &[]), "10");
}

#[test]
fn a_deleted_run_does_not_pass_for_a_result() {
    let files = [
        ("r/1/meta.yaml", "status: 3\nlifecycle_stage: active\n"),
        ("r/1/acc", "0.9"),
        ("r/2/meta.yaml", "status: 3\nlifecycle_stage: deleted\n"),
        ("r/2/acc", "0.1"),
    ];
    let keys =
        "folder = 'r/{run}'\nfiles.meta = 'meta.yaml'\nfiles.acc = 'acc'\n[value.a]\nfrom = 'runs'\nis = 'avg(acc)'";
    Folder::source(&files, keys).fails(&["values"], &["though its `meta_lifecycle_stage` is `deleted`"]);
}

#[test]
fn explain_cites_the_file_and_line_of_each_cell() {
    let files = [
        ("r/1/status", "\nok\n"),
        ("r/1/c.yaml", "a: 1\nb:\n  size: 4\n"),
        ("r/1/m.json", "{\n\"x\": 0,\n\"time\": 2\n}"),
    ];
    let keys = "folder = 'r/{run}'\nfiles = { status = 'status', c = 'c.yaml', m = 'm.json' }\n\
                [value.v]\nfrom = 'runs'\nis = 'sum(m_time * c_b_size)'";
    Folder::source(&files, keys).ok(&["explain", "v"]).prints(&["r/1/m.json:3", "r/1/c.yaml:3", "r/1/status:2"]);
}

#[test]
fn a_folder_that_stands_where_no_run_does_is_a_doubt_and_an_archive_is_named() {
    let folder = Folder::source(&FILES, REPAIRS);
    for file in
        ["new/README", "new/k5/stdout.txt", "new/k6/stdout.txt", "s/deep/k7/tmp/a", "s/deep/k7/out/b", "s/k8.zip"]
    {
        folder.write(&format!("runs/b/{file}"), "x");
    }
    folder.fails(
        &["build"],
        &["where no other run does (2 cases): runs/b/new/k5, runs/b/new/k6", "not read (1 case): runs/b/s/k8.zip"],
    );
    folder.replace("report.toml", "files.status", "except = ['runs/b/new', '**/*.zip']\nfiles.status");
    assert!(!folder.ok(&["build"]).stderr.contains("zip"));
    assert_eq!(folder.query(ALL, &[]), ROWS.replace("b,s/k1", "b,s/deep/k7,missing,,;b,s/k1"));
}

#[test]
fn except_leaves_out_one_file_of_a_run() {
    let folder = Folder::source(&FILES, &format!("except = ['runs/a/s/status', 'runs/b/*/*/*/*.log']\n{REPAIRS}"));
    folder.write("runs/a/s/status", "done");
    assert_eq!(folder.query(ALL, &[]), ROWS.replace("missing,2,0", "missing,,"));
}

#[test]
fn a_run_that_diverged_or_failed_keeps_no_earlier_number() {
    let files = [
        ("r/1/p.jsonl", "{\"loss\": 0.5}\n{\"loss\": 0.25}\n{\"acc\": 1}\n"),
        ("r/1/phases.csv", "phase,status,time\na,ok,1\nb,ok,2\n"),
        ("r/2/p.jsonl", "{\"loss\": 0.1}\n{\"loss\": NaN}\n"),
        ("r/2/phases.csv", "phase,status,time\na,ok,1\nb,timeout,600\nc,ok,1\n"),
    ];
    let keys = "folder = 'r/{run}'\nfiles.p = { path = 'p.jsonl', take = 'last' }\nfiles.all = { path = 'phases.csv', take = 'sum' }";
    assert_eq!(Folder::source(&files, keys).quietly("p_loss, all_status, all_time"), "0.25,ok,3;,timeout,602");
}

#[test]
fn a_file_that_a_kill_cut_off_gives_no_number() {
    let files =
        [("r/1/m.json", "{\"acc\": 0.9}"), ("r/2/m.json", "{\"acc\": 0."), ("r/3/m.json", "{\"acc\": 0.5, \"lo")];
    let folder = Folder::source(&files, "folder = 'r/{run}'\nfiles.m = 'm.json'");
    assert_eq!(folder.query("SELECT m_acc, status FROM runs", &[]), "0.9,ok;,missing;,missing");

    let files = [("r/1/p.csv", "epoch,acc\n1,0.5\n2,0.85\n"), ("r/2/p.csv", "epoch,acc\n1,0.6\n2,0.")];
    let keys =
        "folder = 'r/{run}'\nfiles.p = { path = 'p.csv', take = 'last' }\n[value.v]\nfrom = 'runs'\nis = 'mean(p_acc)'";
    Folder::source(&files, keys).fails(&["values"], &["doubt[cut-off]"]);

    let files = [("r/1/log", "Start;1\nTotal;2\n"), ("r/2/log", "Start;1\n")];
    let folder = Folder::source(
        &files,
        "folder = 'r/{run}'\nfiles.log = { path = 'log', keys = { time = 'Total', s = 'Start' } }",
    );
    assert_eq!(folder.query("SELECT run FROM runs WHERE status = 'ok'", &[]), "1");
}

#[test]
fn whole_numbers_of_a_failed_run_stay_out_of_a_mean() {
    let folder = Folder::with(&[]);
    for (run, status, number) in [(1, "ok", 10), (2, "ok", 20), (3, "timeout", 600)] {
        folder.write(&format!("r/{run}/status"), status);
        for name in ["time", "nodes"] {
            folder.write(&format!("r/{run}/m/{name}"), format!("17 {number} 0\n"));
        }
    }
    let source = "[source.runs]\nfolder = 'r/{run}'\nfiles.status = 'status'\n\
                  files.m = { path = 'm/*', lines = '{stamp} {value} {step}' }\n[value.v]\nfrom = 'runs'\nis = 'mean(m_time)'";
    folder.write("report.toml", source);
    assert_eq!(folder.shown("v", &[]), "15");
    folder.replace("report.toml", "m_time", "m_nodes");
    folder.fails(&["values"], &["may be a setting or a result", "roles = { m_nodes = \"measure\" }"]);
    folder.replace("report.toml", "[value", "roles = { m_nodes = \"measure\" }\n[value");
    assert_eq!(folder.shown("v", &[]), "15");

    for (column, formula) in [("nodes", "nodes / 1000.0"), ("iterations", "iterations"), ("iteration", "iteration")] {
        let runs = format!("bench,status,{column}\na,ok,10\nb,ok,20\nc,timeout,600\n");
        let keys = format!("path = 'r.csv'\n[value.v]\nfrom = 'runs'\nis = 'mean({formula})'");
        Folder::source(&[("r.csv", &runs)], &keys).fails(&["values"], &["may be a setting or a result"]);
    }
}

const MEAN_LOSS: &str = "[value.v]\nfrom = 'runs'\nis = 'mean(p_loss)'";

#[test]
fn a_cut_in_the_last_line_is_a_doubt_in_any_format_unless_the_run_failed() {
    for (name, whole, cut) in [
        ("p.csv", "epoch,loss\n1,3.5\n2,1.5\n", "epoch,loss\n1,9.5\n2,"),
        ("p.yaml", "n: 1\nloss: 1.5\n", "n: 1\nloss: 0."),
        ("p.toml", "n = 1\nloss = 1.5\n", "n = 1\nloss = 2"),
        ("p/loss", "1.5\n", "0."),
    ] {
        let path = name.replace("/loss", "/*");
        let keys =
            format!("folder = 'r/{{run}}'\nfiles.status = 'status'\nfiles.p = {{ path = '{path}', take = 'last' }}");
        let folder = Folder::source(&[("r/1/status", "ok"), ("r/2/status", "ok")], &format!("{keys}\n{MEAN_LOSS}"));
        folder.write(&format!("r/1/{name}"), whole);
        folder.write(&format!("r/2/{name}"), cut);
        folder.fails(&["values"], &["doubt[cut-off]"]);
        folder.write("r/2/status", "timeout");
        assert_eq!(folder.shown("v", &[]), "1.50", "{name}");
    }
}

#[test]
fn a_file_that_a_cut_leaves_unreadable_is_absent_but_any_other_fault_is_an_error() {
    for (name, whole, cut) in
        [("p.csv", "a,b,loss\n1,2,1.5\n", "a,b,loss\n1,2,9\n2,3"), ("p.toml", "loss = 1.5\n", "loss = 9\nb = \"ha")]
    {
        let folder = Folder::source(&[], &format!("folder = 'r/{{run}}'\nfiles.p = '{name}'"));
        folder.write(&format!("r/1/{name}"), whole);
        folder.write(&format!("r/2/{name}"), cut);
        assert_eq!(folder.query("SELECT p_loss, status FROM runs", &[]), "1.5,ok;,missing");
        folder.write(&format!("r/2/{name}"), format!("{cut}\n"));
        folder.fails(&["build"], &["error[bad-data]"]);
    }
}

#[test]
fn a_nan_is_null_in_a_table_and_a_doubt_if_a_pattern_passes_it_over() {
    let files = [("r/1/p.csv", "epoch,loss\n1,3.5\n2,1.5\n"), ("r/2/p.csv", "epoch,loss\n1,9.5\n2,nan\n")];
    let keys = "folder = 'r/{run}'\nfiles.p = { path = 'p.csv', take = 'last' }";
    assert_eq!(Folder::source(&files, keys).quietly("run, p_loss"), "1,1.5;2,");

    let files = [("r/1/log", "loss=3.5\nloss=1.5\n"), ("r/2/log", "loss=9.5\nloss=nan\n")];
    let keys = "folder = 'r/{run}'\nfiles.p = { path = 'log', patterns = ['loss=(?<p_loss>[0-9.]+)'], take = 'last' }";
    let folder = Folder::source(&files, &format!("{keys}\n{MEAN_LOSS}"));
    folder.fails(&["values"], &["doubt[skipped-line]", "loss=nan"]);
    folder.replace("report.toml", "[0-9.]+", "\\S+");
    assert_eq!(folder.shown("v", &[]), "1.50");
}

#[test]
fn a_suite_does_not_pass_for_one_missing_run() {
    let files = [("r/k1/time", "1"), ("r/suite/k2/time", "2"), ("r/killed/k3/out", "x"), ("r/killed/k4/out", "x")];
    let folder = Folder::source(&files, "folder = 'r/{kernel}'\nfiles.time = 'time'");
    folder.fails(&["build"], &["but a folder within it has (1 case): r/suite/k2", "{name:**}"]);
    folder.replace("report.toml", "files.time", "except = 'r/suite/k2'\nfiles.time");
    assert!(!folder.ok(&["build"]).stderr.contains("matches no file"));
    folder.replace("report.toml", "except = 'r/suite/k2'\n", "");
    folder.replace("report.toml", "{kernel}'", "{kernel:**}'");
    folder.fails(&["build"], &["(2 cases): r/killed/k3, r/killed/k4"]);
}

#[test]
fn except_names_a_folder_however_it_is_written() {
    for pattern in ["./runs/b", "runs/b/", "runs/b/**", "**/b/**"] {
        let folder = Folder::source(&FILES, &format!("except = '{pattern}'\n{REPAIRS}"));
        assert_eq!(folder.quietly("tool, kernel"), "a,s/deep/k2;a,s/k1", "{pattern}");
    }
}

#[test]
fn an_archive_that_is_read_beside_the_folders_gets_no_warning() {
    let keys = "folder = ['r/{tool}/{k}', 'r/more.zip/{tool}/{k}']\nfiles.time = 'time'";
    let folder = Folder::source(&[("r/a/k1/time", "1")], keys);
    folder.write("r/more.zip", zipped(&[("b/k1/time", b"2".as_slice())]));
    assert_eq!(folder.quietly("tool, time"), "a,1;b,2");
}
