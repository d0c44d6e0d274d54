use std::io::Write;

use crate::fixture::{BINARY, Folder, Run, contains};
use crate::presets::campaign::{HERE, REPAIR_HEADER, VERIFIER_HEADER, two_kernels};

const SUMMARY: [&str; 2] = ["summary", "c"];
const TIMES: &str = "c/gpurepair/r-1.csv";
const TREE: &str = "c/gpurepair/r-snapshot-1";
const LOG: &str = "c/gpurepair/r-snapshot-1/CUDA/b/metrics.log";

#[test]
fn a_record_has_every_metric_of_its_log() {
    let folder = two_kernels();
    let log = "Blocks;7\nCommands;1\nCommands;2\nCallCommands;3\nBarriers;4\nGridLevelBarriers;5\nLoopBarriers;6\n\
               Changes;7\nSolutionCalls;8\nSolutionGrid;9\nSolutionLoop;10\nSourceWeight;11\nRepairedWeight;12\n\
               RunsAfterOpt\nRunsAfterOpt\nFailsAfterOpt\nWatch;mhs;1\nWatch;mhs;2\nWatch;MaxSAT;4\nWatch;SAT;5\n\
               Watch;Verification;6\nWatch;Optimization;7\nNovel;x\nExceptionMessage;a;b \"c\"\n";
    folder.write(LOG, log.replace('\n', "\r\n"));
    folder.write(&format!("{TREE}/CUDA/b/util.h"), "x\n");
    folder.write(&format!("{TREE}/CUDA/b/kernel.cu.bak"), "not\nsource\n");
    folder.write(&format!("{TREE}/CUDA/b/a.hill/deeper.h"), "not\nits own\n");
    folder.replace(TIMES, "/t/CUDA/b/kernel.cu", r"D:\CUDA\t\CUDA\b\kernel.cu");
    folder.ok(&["metrics", TREE, TIMES, "out.csv"]);
    let expected =
        "CUDA/b,PASS,0,0,0,0.5,0,0,7.5,8,3,7,2,3,4,5,6,7,8,9,10,11,12,2,1,2,3,1,4,1,5,1,6,1,7,3".replace(',', "\",\"");
    assert_eq!(folder.read("out.csv").lines().nth(2).unwrap(), format!("\"{expected}\",\"a;b \"\"c\"\"\""));
}

#[test]
fn a_tree_a_zip_and_a_record_file_give_the_same_records() {
    let folder = two_kernels();
    folder.write(LOG, "Changes;1\nExceptionMessage;=1+1\n");
    let summary = || (folder.ok(&SUMMARY), folder.read("c/summary.csv")).1;
    let from_tree = summary();
    contains(&from_tree, &["\"'=1+1\""]);

    let mut zip = zip::ZipWriter::new(std::fs::File::create(folder.path("c/gpurepair/r-1.zip")).unwrap());
    for (name, (bytes, _)) in folder.snapshot(TREE) {
        zip.start_file(format!("r-1/{}", name.display()), zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(&bytes).unwrap();
    }
    zip.finish().unwrap();
    std::fs::remove_dir_all(folder.path(TREE)).unwrap();
    assert_eq!(summary(), from_tree);

    folder.ok(&["metrics", "c/gpurepair/r-1.zip", TIMES, "c/gpurepair/r-1.metrics.csv"]);
    assert_eq!(summary(), from_tree, "a run with a tree and a record file counts once");
    std::fs::remove_file(folder.path("c/gpurepair/r-1.zip")).unwrap();
    assert_eq!(summary(), from_tree);
    std::fs::remove_file(folder.path("c/gpurepair/r-1.metrics.csv")).unwrap();
    folder.ok(&SUMMARY).says(&["only its timings count (1 case)"]);
    assert_eq!(folder.query("SELECT total, lines FROM gpurepair", &HERE), "2,;8,");
}

#[test]
fn without_a_category_a_folder_belongs_to_the_kernel_that_ends_in_it() {
    let rows = "/x/t/b/kernel.cu,PASS,0,0,0,0,0,0,1,1\n/x/t/a/b/kernel.cu,FAIL(1),0,0,0,0,0,0,1,1\n";
    let folder = Folder::with(&[("t.csv", &format!("{REPAIR_HEADER}{rows}")), ("tree/b/metrics.log", "Blocks;5\n")]);
    folder.ok(&["metrics", "tree", "t.csv", "out.csv"]);
    assert_eq!(folder.query("SELECT kernel, blocks FROM runs", &["out.csv"]), "x/t/b,5;x/t/a/b,0");
    folder.ok(&["metrics", "tree", "t.csv", "out.csv", "--set", "categories=t,u"]);
    assert_eq!(folder.query("SELECT kernel FROM runs", &["out.csv"]), "t/b;t/a/b");
}

#[test]
fn bad_input_names_its_place_and_leaves_the_last_output() {
    let faults = [
        (TIMES, ",7.5,8", ",7.5,-8", "r-1.csv:3: `total` is -8"),
        (TIMES, ",7.5,8", ",inf,8", "r-1.csv:3: `repair` must be a finite number"),
        (TIMES, ",7.5,8", ",7.5x,8", "r-1.csv:3: `repair` must be a finite number"),
        (TIMES, ",7.5,8", "", "r-1.csv:3: this row has 8 cells, but the header has 10"),
        (TIMES, ",7.5,8", ",7.5,8,9", "r-1.csv:3: this row has 11 cells"),
        (TIMES, "cruncher", "crunch", "r-1.csv:1: the header has no column `cruncher`"),
        (TIMES, "/t/CUDA/", "/t/OpenCL/other_", "no folder of this tree matches"),
        (LOG, "Blocks;2", "Blocks;two", "metrics.log:1: expected a number"),
        ("c/autosync/a-1.csv", "5,2,1,", "5,2", "a-1.csv:2: this row has 3 cells"),
    ];
    for (file, old, new, message) in faults {
        let folder = two_kernels();
        folder.ok(&SUMMARY);
        let before = folder.snapshot("c/report");
        folder.replace(file, old, new);
        folder.fails(&SUMMARY, &[message]);
        assert_eq!(folder.snapshot("c/report"), before);
    }
    let folder = two_kernels();
    folder.write(&format!("{TREE}/old/CUDA/b/metrics.log"), "");
    folder.fails(&SUMMARY, &["`CUDA/b` and `old/CUDA/b`"]);
    Folder::with(&[("c/autosync/a.csv", "")]).fails(&SUMMARY, &["gpuverify", "no timing file"]);
}

#[test]
fn doubtful_input_gets_a_warning_with_its_count() {
    let folder = two_kernels();
    std::fs::remove_file(folder.path(&format!("{TREE}/CUDA/a/metrics.log"))).unwrap();
    folder.write(&format!("{TREE}/CUDA/killed/metrics.log"), "Blocks;1\n");
    folder.write(LOG, "Blocks;1\nBlocks;2\nWatch;Verification;10\nWatch;Verif");
    folder.write("c/gpuverify/v-2.csv", VERIFIER_HEADER);
    folder.replace(TIMES, ",1.5,2", ",1.5,2.03");
    folder.repaired("gpurepair", 1, "CUDA/slow", "PASS", 400.0, "");
    folder.repaired("gpurepair", 1, "CUDA/odd", "FAIL(203)", 1.0, "");
    folder.ok(&SUMMARY).says(&[
        "a PASS has no metrics.log, so its zeros may be false (1 case): CUDA/a",
        "a log but no timing row, as a killed run leaves it (1 case)",
        "second `Blocks` line",
        "last line was cut off, and is left out (1 case)",
        "no rows (1 case): gpuverify/v-2.csv",
        "more than 0.02 s from the sum of its stages (1 case): gpurepair/r-1.csv:2",
        "longer than the time limit, and counts with 300 s (1 case): CUDA/slow",
        "GPUVerify never ran 2 kernels",
    ]);
    assert_eq!(
        folder.query("SELECT total, ver_count FROM gpurepair WHERE kernel > 'CUDA/a' AND status = 'PASS'", &HERE),
        "8,1;300,0"
    );
    assert_eq!(folder.shown("kernel_count valid_count", &HERE), "2 2");
    folder.fails(&["summary", "c", "--strict"], &["--strict"]);
}

#[test]
fn a_killed_run_may_have_lost_digits_of_its_last_line() {
    let folder = two_kernels();
    folder.write(LOG, "Watch;Verification;10\nWatch;Verification;12");
    let time = || folder.query("SELECT ver_time FROM gpurepair WHERE kernel = 'CUDA/b'", &HERE);
    assert_eq!(time(), "22");
    folder.replace(TIMES, "b/kernel.cu,PASS", "b/kernel.cu,FAIL(7)");
    assert_eq!(time(), "10");
}

#[test]
fn the_best_status_wins_unless_majority_is_asked_for() {
    let folder = two_kernels();
    folder.repaired("gpurepair", 2, "CUDA/b", "FAIL(202)", 1.0, "ExceptionMessage;x\n");
    folder.repaired("gpurepair", 3, "CUDA/b", "FAIL(202)", 2.0, "ExceptionMessage;y\n");
    let sql = "SELECT status, total, exception_message, runs, agreeing_runs FROM gpurepair WHERE kernel = 'CUDA/b'";
    assert_eq!(folder.query(sql, &HERE), "PASS,8,,3,1");
    assert_eq!(folder.query(sql, &["-r", "c", "--set", "rule=majority"]), "FAIL(202),1.5,x;y,3,2");
}

#[test]
fn the_last_row_of_a_kernel_counts() {
    let folder = two_kernels();
    folder.repaired("gpurepair", 1, "CUDA/b", "FAIL(202)", 4.0, "Blocks;9\n");
    folder.ok(&SUMMARY).says(&["stands twice"]);
    assert_eq!(
        folder.query("SELECT status, blocks, runs FROM gpurepair WHERE kernel = 'CUDA/b'", &HERE),
        "FAIL(202),9,1"
    );
}

#[test]
fn autosync_statuses_follow_its_numbers_and_the_checks() {
    let folder = two_kernels();
    for (kernel, rest) in
        [("c", "9,-1,-1,Timeout!"), ("d", "9,-1,-1,bad, very; bad"), ("e", "9,4,-1"), ("f", "9,1,0,"), ("g", "9,3,2,")]
    {
        folder.verified(&format!("CUDA/{kernel}"), "FAIL(6)");
        folder.autosync(1, &format!("CUDA/{kernel}"), rest);
    }
    let sql = "SELECT status, time, ver_count, changes FROM autosync WHERE kernel > 'CUDA/a'";
    folder.ok(&SUMMARY).says(&["AutoSync's repairs were not re-checked on 2 kernels"]);
    contains(&folder.read("c/report/experiments/tool_comparison.tex"), &["were not re-checked"]);
    contains(&folder.read("c/generated/autosync.csv"), &["\"bad, very; bad\""]);
    let unchecked = "REPAIRED,5,2,1;TIMEOUT,300,0,0;ERROR,300,0,0;REPAIR_ERROR,9,4,0;FALSE_POSITIVE,300,0,0";
    assert_eq!(folder.query(sql, &HERE), format!("{unchecked};REPAIRED,9,3,2"));
    folder.write(
        "c/autosync/gpuverify/v.csv",
        format!("{VERIFIER_HEADER}CUDA/b,PASS,1,0,0,0,0,0,1\nCUDA/g,FAIL(6),1,0,0,0,0,0,1\n"),
    );
    assert_eq!(folder.query(sql, &HERE), format!("{unchecked};FALSE_POSITIVE,300,0,0"));
    assert!(!folder.ok(&SUMMARY).stderr.contains("re-checked"));
}

#[test]
fn absent_results_are_missing_and_win_nothing() {
    let folder = two_kernels();
    folder.verified("CUDA/no_autosync", "FAIL(6)");
    folder.repaired("gpurepair", 1, "CUDA/no_autosync", "PASS", 1.0, "Changes;1\n");
    folder.verified("CUDA/no_repair", "FAIL(6)");
    folder.autosync(1, "CUDA/no_repair", "1,2,1,");
    folder.ok(&SUMMARY).says(&[
        "GPURepair has no result for 1 ",
        "AutoSync has no result for 1 ",
        "no runs in 6 configurations",
    ]);
    contains(
        &folder.read("c/analysis/tool_comparison.csv"),
        &[r#""CUDA/no_autosync","FAIL(6)","MISSING","","","PASS""#, r#""2","MISSING","","""#],
    );
    assert_eq!(
        folder.shown("valid_count autosync_faster autosync_time gpurepair_time maxsat_time", &HERE),
        "2 1 8 10 --"
    );
    assert_eq!(
        folder.shown("cuda_repairable_gr_errors cuda_repairable_gr_missing cuda_repairable_as_missing", &HERE),
        "1 1 1"
    );
    contains(
        &folder.read("c/report/tables/results.csv"),
        &["repair,No result,1,1,0", "repair,Subtotal,3,3,0", ",Total,4,4,0"],
    );
    assert_eq!(folder.read("c/generated/gpurepair_grid.csv").lines().count(), 1);
}

#[test]
fn manual_lists_override_the_verdict_and_the_first_wins() {
    let folder = two_kernels();
    folder.write("manual/invarianterrors.csv", "CUDA/a\nCUDA/b\n");
    folder.write("manual/assertionerrors.csv", "\u{feff}CUDA/b\r\n");
    assert_eq!(
        folder.query("SELECT gv_status, as_status, gr_status FROM kernels", &HERE),
        "FAIL(6)-INV,UNCHANGED,PASS;FAIL(6)-ASSERT,REPAIRED,PASS"
    );
    folder.write("c/manual/assertionerrors.csv", "CUDA/a\nCUDA/B\n");
    folder.ok(&SUMMARY).says(&["the manual lists name 1 kernel that GPUVerify never ran: CUDA/B"]);
    assert_eq!(folder.query("SELECT gv_status FROM kernels", &HERE), "FAIL(6)-ASSERT;FAIL(6)");
}

#[test]
fn ties_round_to_even() {
    for (total, shown) in [(18.5, "20"), (19.5, "22")] {
        let folder = two_kernels();
        folder.repaired("gpurepair", 1, "CUDA/b", "PASS", total, "Barriers;2\n");
        folder.repaired("gpurepair", 2, "CUDA/b", "PASS", total, "Barriers;3\n");
        assert_eq!(folder.shown("gpurepair_time barriers_2 barriers_3", &HERE), format!("{shown} 1 0"));
    }
}

#[test]
fn a_template_folder_replaces_the_built_in_report() {
    let folder = two_kernels();
    folder.repaired("gpurepair", 1, "CUDA/extra", "FAIL(1)", 1.0, "");
    folder.write("template/main.tex", "@@inputs@@\n");
    for name in ["benchmark_summary", "source_information", "solver_comparison"] {
        folder.write(&format!("template/experiments/{name}.tex"), "$@@kernel_count@@$");
    }
    folder.ok(&SUMMARY);
    assert_eq!(
        folder.read("c/report/main.tex"),
        "\\input{experiments/benchmark_summary}\n\\input{experiments/tool_comparison}\n\\input{experiments/\
         source_information}\n"
    );
    assert_eq!(
        ["benchmark_summary", "source_information"]
            .map(|name| folder.read(&format!("c/report/experiments/{name}.tex"))),
        ["$2$", "$3$"]
    );
    assert_eq!(folder.snapshot("c/report").len(), 3);
}

#[test]
fn another_configuration_changes_no_placeholder() {
    let folder = two_kernels();
    folder.repaired("gpurepair_novel", 1, "CUDA/a", "PASS", 7.0, "");
    folder.ok(&SUMMARY).says(&["configuration novel has no result for 1 "]);
    assert_eq!(folder.shown("default_time default_repaired", &HERE), "10 1");
    contains(&folder.read("c/generated/gpurepair_novel.csv"), &["CUDA/a"]);
    assert_eq!(folder.shown("novel_time", &HERE), "--", "a sum over fewer kernels would pass for a better one");
    contains(&folder.read("c/report/experiments/configuration_comparison.tex"), &["It leaves out"]);
    folder.repaired("gpurepair_novel", 1, "CUDA/b", "PASS", 2.0, "Changes;1\n");
    folder.ok(&SUMMARY);
    assert_eq!(folder.shown("novel_time novel_repaired", &HERE), "9 1");
    contains(&folder.read("c/report/tables/configuration_comparison.csv"), &["novel,2,1,0,9,4.50"]);
}

#[test]
fn the_report_says_what_it_computes_and_omits_what_was_never_logged() {
    let folder = two_kernels();
    folder.write(&format!("{TREE}/CUDA/a/kernel.cu"), "x\n".repeat(100));
    folder.ok(&SUMMARY);
    contains(
        &folder.read("c/report/experiments/source_information.tex"),
        &["one of 100 or more by 1.", "commands were not logged", "No barriers were logged"],
    );
    assert!(!folder.path("c/report/figures/instrumentation.tex").exists());
}

#[test]
fn a_second_run_rewrites_nothing_and_threads_change_no_byte() {
    let outputs = ["1", "2"].map(|threads| {
        let folder = Folder::with(&[]);
        folder.copy("data", "c");
        Run::of(folder.program(BINARY, &SUMMARY).env("RAYON_NUM_THREADS", threads)).exits(0);
        let first = folder.snapshot("c");
        folder.ok(&SUMMARY);
        assert!(first == folder.snapshot("c"));
        first.into_iter().map(|(name, (bytes, _))| (name, bytes)).collect::<Vec<_>>()
    });
    assert!(outputs[0] == outputs[1]);
}
