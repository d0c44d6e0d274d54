//! Numbers that stand side by side, where a tool was never run on a benchmark.

use crate::fixture::Folder;

const RUNS: &str =
    "tool,benchmark,status,time\nbase,a,ok,10\nours,a,ok,20\nbase,b,timeout,300\nours,b,ok,50\nbase,c,ok,200\n";

fn built(sections: &str, file: &str) -> String {
    let folder = Folder::project(RUNS, sections);
    folder.ok(&["build"]);
    folder.read(&format!("build/{file}.csv"))
}

#[test]
fn an_absent_run_has_no_cost_in_a_total_or_a_summary() {
    let keys = "from = 'runs'\npopulation = 'all'\nlimit = 300";
    let table = format!("[table.t]\n{keys}\nrows = ['benchmark']\npivot = 'tool'\ncolumns = ['time']\ntotal = true");
    assert_eq!(built(&table, "tables/t").lines().last(), Some("Total,310,70"));
    let bars =
        format!("[figure.f]\n{keys}\nkind = 'bars'\nx = 'benchmark'\nseries = 'tool'\ny = 'time'\nsummary = 'mean'");
    assert!(built(&bars, "figures/f").contains("base,mean,155,"));
}

#[test]
fn a_sum_of_successes_counts_them_all() {
    let table = "[table.t]\nfrom = 'runs'\nrows = ['tool']\ncolumns = [\"status = 'ok'\"]\naggregate = 'sum'";
    assert!(built(table, "tables/t").ends_with("base,2\nours,2\n"));
}

#[test]
fn totals_of_ranks_cover_common_benchmarks() {
    let sections = "[view.w]\nsql = 'SELECT *, rank() OVER (PARTITION BY benchmark ORDER BY time) AS place FROM runs'\n\
                    [table.t]\nfrom = 'w'\nrows = ['benchmark']\npivot = 'tool'\ncolumns = ['place']\ntotal = true";
    assert_eq!(built(sections, "tables/t").lines().last(), Some("Total,3,3"));
}

#[test]
fn a_ratio_of_averages_is_of_the_same_benchmarks() {
    let of = |condition: &str| {
        let is = "mean(time) FILTER (WHERE tool = 'base') / mean(time) FILTER (WHERE tool = 'ours')";
        Folder::project(RUNS, &format!("[value.v]\nfrom = 'runs'\nis = {is:?}\nwhere = {condition:?}"))
    };
    of("status = 'ok'").fails(&["build"], &["lost-outcome", "different benchmarks", "[compare]"]);
    assert_eq!(of("benchmark = 'a'").shown("v", &[]), "0.500");
}
