//! Recipes over the GPURepair preset.

use crate::fixture::{Folder, contains};
use crate::manual::pages::follow;
use crate::presets::campaign::two_kernels;

const OVER: &str = "preset = 'gpurepair'\ndata = 'c'\nallow = 'recipe-warning'\n";

/// Each column of the results table: the sum of its buckets, and its total.
fn sums_and_totals(table: &str) -> Vec<(u32, u32)> {
    let mut columns = vec![(0, 0); 3];
    for row in csv::Reader::from_reader(table.as_bytes()).records().map(Result::unwrap) {
        for (column, cell) in columns.iter_mut().zip(row.iter().skip(2)) {
            match &row[1] {
                "Subtotal" => {}
                "Total" => column.1 = cell.parse().unwrap(),
                _ => column.0 += cell.parse().unwrap_or(0),
            }
        }
    }
    columns
}

#[test]
fn after_the_page_on_extending_it_the_totals_still_add_up() {
    let folder = Folder::with(&[]);
    folder.copy("data", "data");
    follow("docs/how-to/extend-gpurepair.md", &folder, false);
    contains(
        &folder.read("evaluation/build/summary.csv"),
        &["\"exception-message\",\"peak-memory\",\"runs\"", "\"64\",\"3\""],
    );
    let results = || folder.read("evaluation/build/report/tables/results.csv");
    // The campaign has 20 kernels in each language.
    assert_eq!(sums_and_totals(&results()), [(20, 20); 3]);

    // Every kernel that GPURepair could not repair now fails an assertion, so that the new bucket is not empty.
    let unrepaired =
        folder.shown("cuda_repairable_gr_repairerror opencl_repairable_gr_repairerror", &["-r", "evaluation"]);
    assert_eq!(unrepaired, "1 2");
    for run in ["1.metrics", "2", "3"] {
        folder.replace(&format!("evaluation/campaign/gpurepair/gpurepair-{run}.csv"), "FAIL(202)", "FAIL(201)");
    }
    folder.ok(&["build", "evaluation", "--strict"]);
    contains(&results(), &["Found no repair,0,0,0", "\"Repaired, in the CUDA samples\""]);
    assert!(!results().contains("An assertion failed,0,0,0"));
    assert_eq!(sums_and_totals(&results()), [(20, 20); 3]);
}

#[test]
fn further_keys_survive_in_record_files_with_their_units() {
    let folder = two_kernels();
    folder.repaired("gpurepair", 1, "CUDA/b", "PASS", 8.0, "Peak;1 MB\nPeak;900 MB\nWatch;Z3;5\nWatch;Z3;6");
    folder.repaired("gpurepair", 2, "CUDA/b", "PASS", 8.0, "Peak;1.1 GB\n");
    folder.ok(&["summary", "c"]).says(&["the key `Peak`, which is not read (2 cases)", "keys.watch_z3 = \"Watch;Z3\""]);
    assert_eq!(folder.read("c/generated/gpurepair.csv").lines().next().unwrap().split(',').count(), 37);

    folder.write(
        "report.toml",
        format!("{OVER}[source.runs.keys]\npeak = 'Peak'\nz3 = {{ key = 'Watch;Z3', take = 'sum' }}"),
    );
    let further = || folder.query("SELECT peak, z3 FROM runs_gpurepair WHERE kernel = 'CUDA/b'", &[]);
    assert_eq!(further(), "900,11;1100,");
    for run in [1, 2] {
        let [tree, times, records] = ["snapshot-#", "#.csv", "#.metrics.csv"]
            .map(|name| format!("c/gpurepair/r-{name}").replace('#', &run.to_string()));
        folder.ok(&["metrics", "-r", ".", &tree, &times, &records]);
        std::fs::remove_dir_all(folder.path(&tree)).unwrap();
        assert_eq!(further(), "900,11;1100,");
    }
    folder.write("report.toml", OVER);
    assert_eq!(further(), "900,11;1100,");
    folder.write("report.toml", format!("{OVER}[source.runs.keys]\nother = 'Othr'"));
    folder.fails(&["build"], &["no metrics.log has the key `Othr`"]);
}

#[test]
fn an_added_case_that_earlier_ones_empty_is_a_doubt() {
    let folder = two_kernels();
    folder.write("report.toml", format!("{OVER}[buckets.repairable.cases]\nslow = \"outcome = 'PASS' AND total > 5\""));
    folder.fails(&["build"], &["`slow` is 0, as the rows that meet it go to the earlier case `repaired`"]);
}

#[test]
fn the_chapter_leads_from_tex_root_and_its_references_have_the_prefix() {
    let folder = two_kernels();
    folder.write("report.toml", format!("tex_root = '.'\nprefix = 'ev'\n{OVER}"));
    folder.ok(&["build"]);
    contains(&folder.read("build/report/chapter.tex"), &["\\input{build/report/experiments/tool_comparison}"]);
    let section = folder.read("build/report/experiments/tool_comparison.tex");
    contains(&section, &["\\input{build/report/tables/results}", "\\ref{tab:ev:results}", "\\ref{fig:ev:time_total}"]);
    contains(&folder.read("build/report/values.tex"), &["ev.kernel_count"]);
}

#[test]
fn the_figure_of_calls_counts_the_kernels_that_the_text_does() {
    let folder = two_kernels();
    // Both tools repair it, but it is no candidate.
    folder.verified("CUDA/c", "FAIL(3)");
    folder.autosync(1, "CUDA/c", "5,3,1,");
    folder.repaired("gpurepair", 1, "CUDA/c", "PASS", 8.0, "Watch;Verification;1\nChanges;1\n");
    assert_eq!(folder.shown("repaired_count", &["-r", "c"]), "1");
    assert_eq!(folder.query("SELECT sum(n) FROM calls WHERE scope = 'fixes'", &["-r", "c"]), "1");
}

#[test]
fn init_starts_over_the_preset_and_a_copy_does_without_the_original() {
    let folder = two_kernels();
    folder.ok(&["init", "c"]);
    assert_eq!(folder.shown("valid_count", &[]), "2");
    std::fs::remove_file(folder.path("report.toml")).unwrap();
    folder.ok(&["init", "--preset", "gpurepair", "c"]);
    folder.replace("report.toml", ", \"parts/original.toml\"", "");
    std::fs::remove_dir_all(folder.path("template/figures")).unwrap();
    folder.ok(&["build"]);
    contains(&folder.read("build/report/experiments/tool_comparison.tex"), &["both repaired 1 and"]);
}

#[test]
fn only_what_latex_reads_or_refers_to_is_completed() {
    let sections = "templates = 'paper'\ntex_root = '.'\nprefix = 'p'\n[table.t]\nfrom = 'runs'\ncaption = 'T'\n\
                    [figure.g]\nkind = 'bars'\nfrom = 'runs'\nx = 'name'\ny = 'time'\ncaption = 'G'";
    let folder = Folder::project("name,time\na,1\n", sections);
    let text = r"\cref{tab:t, fig:g,tab:own} \hyperref[tab:t]{x} \includegraphics[width=1cm]{figures/g} \texttt{tables/t.csv} \input{own}";
    folder.write("paper/a.tex", text);
    folder.ok(&["build"]);
    assert_eq!(
        folder.read("build/a.tex"),
        r"\cref{tab:p:t, fig:p:g,tab:own} \hyperref[tab:p:t]{x} \includegraphics[width=1cm]{build/figures/g} \texttt{tables/t.csv} \input{own}"
    );
}
