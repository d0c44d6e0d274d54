use std::os::unix::fs::PermissionsExt;
use std::process::Stdio;

use crate::fixture::{BINARY, Folder, Run, contains, eventually};

const SAVED: [&str; 1] = ["s.sweep.jsonl"];

/// Whether the process whose number a script wrote into `file` still runs.
fn is_running(folder: &Folder, file: &str) -> bool {
    let state = Run::of(&mut folder.program("cat", &[&format!("/proc/{}/stat", folder.read(file).trim())])).stdout;
    state.rsplit(") ").next().is_some_and(|state| state.starts_with(['R', 'S']))
}

#[test]
fn it_runs_boost_computes_programs_and_prints_their_report() {
    let folder = Folder::with(&[(
        "perf/perf_sort",
        "#!/bin/sh\necho \"size: $1\"; echo \"time: 9 ms\"; echo \"time: $1 us\"; echo 'host time: 7 ms'\n",
    )]);
    std::fs::set_permissions(folder.path("perf/perf_sort"), std::fs::Permissions::from_mode(0o755)).unwrap();
    let report = folder.ok(&["sweep"]).says(&["could not start", "(100 cases)"]).stdout;
    assert!(
        report
            .starts_with("running sort perf test\n=== sort with compute ===\nsize,time (ms)\n2,0.002000\n4,0.004000\n")
    );
    contains(&report, &["33554432,33554.432000\n=== sort with bolt ===\nsize,time (ms)\n2,0.000000\n"]);
    folder.write("report.txt", report);
    assert_eq!(
        folder.query("SELECT backend, failed_count FROM series", &["report.txt"]),
        "compute,0;bolt,25;tbb,25;thrust,25;stl,25"
    );
    let plot =
        folder.ok(&["sweep", "--plot-rate", "--plot-time", "--sizes", "2,4", "sort"]).says(&["sort.sweep.jsonl.1.bak"]);
    assert!(
        plot.stdout.is_empty()
            && folder.path("sort-plot/figures/sweep_time.pdf").exists()
            && !folder.path("sort-plot/figures/sweep_rate.tex").exists()
    );
}

#[test]
fn any_program_runs_without_a_shell() {
    let folder = Folder::with(&[]);
    let command = "a=echo 'took {size} s;' $HOME > x";
    folder.ok(&[
        "sweep",
        "s",
        "--command",
        command,
        "--sizes",
        "3..12",
        "--repeat",
        "2",
        "--time-regex",
        r"took (\d+) (?<unit>s); \$HOME > x",
    ]);
    assert_eq!(
        folder.query("SELECT run, group_concat(CAST(time_ms AS INTEGER), ' ') FROM points GROUP BY run", &SAVED),
        "1,3000 6000 12000;2,3000 6000 12000"
    );
    assert!(!folder.path("x").exists());
}

#[test]
fn a_program_that_misbehaves_is_a_failed_point_and_its_group_ends() {
    let programs = [
        ("sleep 100 & echo $! > hung; wait", "timed out"),
        ("echo time: 1; kill -SEGV $$", "crashed"),
        ("echo time: 1; exit 3", "exit status: 3"),
        ("yes", "printed more than 16 MiB"),
        ("sleep 100 & echo $! > left; echo time: 1", "left child processes"),
        ("echo time: 1 tick", "unknown unit"),
        ("echo time: nan ms", "no number"),
        ("true", "printed no time"),
    ];
    for (script, reason) in programs {
        let folder = Folder::with(&[("p.sh", script)]);
        let timeout = if reason == "timed out" { "1" } else { "50" };
        folder
            .ok(&["sweep", "s", "--command", "p=sh p.sh {size}", "--sizes", "1", "--timeout", timeout])
            .prints(&["1,0.000000"]);
        contains(&folder.query("SELECT reason FROM points WHERE failed", &SAVED), &[reason]);
        for child in ["hung", "left"].into_iter().filter(|child| folder.path(child).exists()) {
            eventually("the child ends", || !is_running(&folder, child));
        }
    }
}

#[test]
fn an_interrupt_loses_nothing_and_resume_goes_on() {
    let folder = Folder::with(&[(
        "p.sh",
        "echo $1 >> ran; if [ $1 = 4 ] && [ ! -e pid ]; then echo $$ > p; mv p pid; exec sleep 100; fi; echo time: $1",
    )]);
    let arguments = ["sweep", "s", "--command", "p=sh p.sh {size}", "--sizes", "1..8", "--resume"];
    let mut sweep = folder.program(BINARY, &arguments).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    eventually("the third point starts", || folder.path("pid").exists());
    rustix::process::kill_process(rustix::process::Pid::from_child(&sweep), rustix::process::Signal::INT).unwrap();
    assert_eq!(sweep.wait().unwrap().code(), Some(130));
    assert!(!is_running(&folder, "pid"));
    folder.write(SAVED[0], folder.read(SAVED[0]) + "{\"benchmark\":\"s\",\"back");
    folder.ok(&arguments).prints(&["1,1.000000\n2,2.000000\n4,4.000000\n8,8.000000\n"]);
    assert_eq!(folder.read("ran"), "1\n2\n4\n4\n8\n");
    folder.fails(&["sweep", "s", "--command", "p=true {size}", "--resume"], &["another command"]);
}

#[test]
fn version_1_of_a_saved_sweep_is_read() {
    let saved = "{\"benchtex_sweep\":1,\"commands\":{\"p\":\"p \
                 {size}\"}}\n{\"benchmark\":\"s\",\"backend\":\"p\",\"run\":1,\"size\":8,\"time_ms\":2.0,\"reason\":\
                 null}\n";
    assert_eq!(Folder::with(&[(SAVED[0], saved)]).query("SELECT size, rate_per_s FROM points", &SAVED), "8,4000");
}
