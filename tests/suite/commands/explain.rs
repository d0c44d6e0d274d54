use crate::fixture::{COMPARE, Folder, RUNS};
use crate::presets::campaign::{HERE, two_kernels};

#[test]
fn a_placeholder_leads_to_the_lines_of_its_own_runs() {
    let folder = two_kernels();
    folder.repaired("gpurepair", 2, "CUDA/b", "FAIL(7)", 300.0, "");
    let explained = folder.ok(&["explain", "cuda_repairable_gr_repaired", "-r", "c", "--json"]).json();
    let chain: Vec<String> = explained[0]["chain"]
        .as_array()
        .unwrap()
        .iter()
        .map(|step| format!("{} {}", step["count"], step["name"].as_str().unwrap()))
        .collect();
    assert_eq!(chain, ["2 treated_gr", "1 cuda_repairable_gr", "1 cuda_repairable_gr_repaired"]);
    let mut runs: Vec<String> = explained[0]["rows"][0]["runs"]
        .as_array()
        .unwrap()
        .iter()
        .map(|run| format!("{}:{} {} {}", run["file"], run["line"], run["status"], run["fate"]).replace('"', ""))
        .collect();
    runs.sort();
    assert_eq!(
        runs,
        [
            "c/autosync/a-1.csv:2 REPAIRED used",
            "c/gpurepair/r-1.csv:3 PASS used",
            "c/gpurepair/r-2.csv:2 FAIL(7) set_aside",
            "c/gpuverify/v-1.csv:3 FAIL(6) used"
        ]
    );
    folder.ok(&["explain", "--row", "CUDA/b", "-r", "c"]).prints(&[
        "4 runs",
        "r-2.csv:2",
        "cuda_repairable_gr_repaired\n",
        "autosync_faster\n",
    ]);
    folder
        .ok(&["explain", "kernel_count", "-r", "c"])
        .prints(&["kernel_count = 2", "kernel_count in experiments/source_information.tex"]);
    folder.fails(&["explain", "--row", "CUDA/bb", "-r", "c"], &["did you mean `CUDA/b`"]);
}

#[test]
fn a_cell_a_ratio_and_a_view_without_a_key_are_explained() {
    let more = "[table.t]\nfrom = \"main_tools\"\n[view.sums]\nsql = \"SELECT tool, sum(time) AS time FROM runs GROUP \
                BY tool\"\n[value.most]\nfrom = \"sums\"\nis = \"max(time)\"";
    let folder = Folder::project(RUNS, &format!("prefix = \"ch\"\n{COMPARE}{more}"));
    folder.ok(&["explain", "t[new,solved]"]).prints(&["t[new,solved] = 3", "runs.csv:8"]);
    folder.ok(&["explain", "t[2,3]"]).prints(&["t[old,solved] = 3"]);
    folder.ok(&["explain", "ch.main.new.speedup"]).prints(&[
        "2 rows:",
        "ratio=4",
        "new, c: the baseline did not solve it",
        "new, d: the tool never ran it",
    ]);
    folder.ok(&["explain", "most"]).prints(&["most = 301", "sums has no key", "GROUP BY tool"]);
    folder.ok(&["explain", "--row", "d"]).prints(&["2 runs", "main.new.missing (as new, d)"]);
}

#[test]
fn in_random_campaigns_counts_equal_their_rows_and_buckets_add_up() {
    for seed in 0..5 {
        let mut random = fastrand::Rng::with_seed(seed);
        let folder = two_kernels();
        for number in 0..25 {
            let kernel = format!("{}/k{number}", random.choice(["CUDA", "OpenCL", "Bugged"]).unwrap());
            folder.verified(&kernel, random.choice(["PASS", "FAIL(6)", "FAIL(6)", "FAIL(2)"]).unwrap());
            for run in 1..=random.u32(0..3) {
                let log = format!("Changes;{}\nSolutionGrid;{}\n", random.u8(0..2), random.u8(0..2));
                folder.repaired(
                    "gpurepair",
                    run,
                    &kernel,
                    random.choice(["PASS", "FAIL(202)", "FAIL(201)", "FAIL(7)"]).unwrap(),
                    1.0,
                    &log,
                );
            }
            for run in 1..=random.u32(0..3) {
                folder.autosync(
                    run,
                    &kernel,
                    random.choice(["1,1,0,", "1,2,1,", "1,2,-1,", "1,-1,-1,x", "1,-1,-1,Timeout!"]).unwrap(),
                );
            }
        }
        let values = folder.ok(&["values", "--json", HERE[0], HERE[1]]).json();
        let count = |key: &str| values[key]["value"].as_u64().unwrap();
        let mut buckets = Vec::new();
        for (language, tool) in [("cuda", "as"), ("cuda", "gr"), ("opencl", "gr")] {
            let parents = ["verified", "repairable", "unrepairable"].map(|verdict| format!("{language}_{verdict}"));
            assert_eq!(parents.iter().map(|parent| count(parent)).sum::<u64>(), count(language));
            for parent in parents {
                // The original's buckets. It has no `changed` for AutoSync.
                let endings = match (parent.split_once('_').unwrap().1, tool) {
                    ("verified", "as") => "unchanged timeout errors",
                    ("verified", _) => "unchanged changed timeout errors",
                    ("repairable", _) => "repaired repaired_grid repairerror timeout errors",
                    (_, "as") => "errors falsepositives others",
                    _ => "changed timeout refused",
                };
                let own = Vec::from_iter(endings.split(' ').map(|ending| format!("{parent}_{tool}_{ending}")));
                assert_eq!(own.iter().map(|key| count(key)).sum::<u64>(), count(&parent), "seed {seed}: {own:?}");
                buckets.extend(own);
            }
        }
        for key in &random.choose_multiple(buckets, 8) {
            let explained = folder.ok(&["explain", key, "--json", HERE[0], HERE[1]]).json();
            assert_eq!(explained[0]["rows"].as_array().unwrap().len() as u64, count(key), "seed {seed}: {key}");
        }
    }
}

/// The keys of the rows that a name rests on, in their order.
fn rows_of(folder: &Folder, name: &str) -> Vec<String> {
    let explained = folder.ok(&["explain", name, "--json"]).json();
    explained[0]["rows"].as_array().unwrap().iter().map(|row| row["key"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn a_count_in_a_family_and_a_total_of_counts_list_what_was_counted() {
    let runs = "tool,benchmark,kind,status,time\nold,a,x,ok,8\nold,b,x,timeout,100\nold,c,y,ok,3\nnew,a,x,ok,2\n\
                new,b,x,ok,9\nnew,c,y,timeout,100\n";
    let tables = "family = 'kind'\nmin_family = 1\n\
                  [table.families]\nfrom = 'main_families'\nrows = ['family']\npivot = 'tool'\ncolumns = ['solved']\n\
                  total = true\n[table.tools]\nfrom = 'main_tools'\ncolumns = ['unique']\ntotal = true\n";
    let folder = Folder::project(runs, &format!("{COMPARE}{tables}"));
    assert_eq!(rows_of(&folder, "families[x,old]"), ["old, a"]);
    assert_eq!(rows_of(&folder, "families[Total,old]"), ["old, a", "old, c"]);
    let mut unique = rows_of(&folder, "tools[Total,unique]");
    unique.sort();
    assert_eq!(unique, ["new, b", "old, c"]);
}

#[test]
fn a_least_or_greatest_value_leads_its_rows() {
    let longest = "[value.longest]\nfrom = 'main_runs'\nwhere = \"tool = 'old'\"\nis = 'max(value)'\n";
    let folder = Folder::project(RUNS, &format!("{COMPARE}{longest}"));
    assert_eq!(rows_of(&folder, "longest"), ["old, d", "old, a", "old, b", "old, c"]);
    assert_eq!(rows_of(&folder, "main.new.speedup_min")[0], "new, b");
    assert_eq!(rows_of(&folder, "main.new.speedup_max")[0], "new, a");
}

#[test]
fn a_view_that_picks_within_its_groups_says_that_it_lists_more_runs() {
    let views = "[view.all]\nkey = 'tool'\nsql = 'SELECT tool, sum(time) AS t FROM runs GROUP BY tool'\n\
                 [view.some]\nkey = 'tool'\nsql = 'SELECT tool, sum(time) AS t FROM runs WHERE time < 9 GROUP BY tool'\n\
                 [table.all]\nfrom = 'all'\n[table.some]\nfrom = 'some'\n";
    let folder = Folder::project(RUNS, views);
    folder.ok(&["explain", "some[old,t]"]).prints(&["may leave out some of them"]);
    assert!(!folder.ok(&["explain", "all[old,t]"]).stdout.contains("may leave out"));
}

#[test]
fn notes_count_what_their_table_counts() {
    let runs = "tool,benchmark,kind,status,time\nold,a,x,ok,8\nold,b,x,ok,1\nold,c,y,ok,3\nnew,a,x,ok,2\n\
                new,b,x,ok,9\nnew,c,y,ok,1\n";
    let table = "family = 'kind'\nmin_family = 1\n\
                 [table.t]\nfrom = 'main_families'\ngroup = 'family'\ncolumns = ['par2', 'time_common']\ntop = 1\n";
    let folder = Folder::project(runs, &format!("{COMPARE}{table}"));
    folder.ok(&["build"]);
    let notes = ["first row of each group is shown", "mean over all benchmarks of the family", "ran in the family."];
    crate::fixture::contains(&folder.read("build/tables/t.tex"), &notes);
}
