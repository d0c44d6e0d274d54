//! Buckets as tables and figures.

use crate::fixture::{Folder, RUNS};

const OUTCOME: &str = "[buckets.outcome]\nfrom = 'runs'\nname = '{tool}_{bucket}'\n\
                       cases = { solved = \"status = 'ok'\", memory = \"status = 'memout'\" }\nrest = 'late'\n";
const SPEED: &str = "[buckets.speed]\nfrom = '{tool}_solved'\nname = '{tool}_solved_{bucket}'\ncases.quick = 'time < 5'\nrest = 'slow'\n";

/// The rows of the table `t`, without its header.
fn rows(sections: &str) -> String {
    let folder = Folder::project(RUNS, sections);
    folder.ok(&["build", "--strict"]);
    folder.read("build/tables/t.csv").lines().skip(1).collect::<Vec<_>>().join(";")
}

#[test]
fn each_bucket_has_a_row_and_the_total_is_the_whole() {
    let expected = "solved,0,3,3;memory,1,0,0;late,3,0,1;Total,4,3,4";
    for keys in ["", "pivot = 'tool'", "aggregate = 'count'"] {
        assert_eq!(rows(&format!("{OUTCOME}[table.t]\nfrom = 'outcome'\n{keys}")), expected);
    }
    let folder = Folder::project(RUNS, OUTCOME);
    assert_eq!(
        folder.query("SELECT bucket, count, share, whole FROM outcome WHERE tool = 'old'", &[]),
        "solved,3,75,4;memory,0,0,4;late,1,25,4"
    );
}

#[test]
fn counts_are_split_by_what_is_shown() {
    for (keys, expected) in [
        ("rows = ['bucket']", "solved,6;memory,1;late,4;Total,11"),
        ("rows = ['tool']", "bad,0,1,3;new,3,0,0;old,3,0,1"),
        ("rows = ['bucket']\npivot = 'benchmark'", "solved,2,2,1,1;memory,1,0,0,0;late,0,1,2,1;Total,3,3,3,2"),
        ("where = \"tool <> 'bad' AND benchmark > 'b'\"", "solved,1,1;memory,0,0;late,0,1;Total,1,2"),
        ("where = \"status = 'memout'\"", "solved,0,0,0;memory,1,0,0;late,0,0,0;Total,1,0,0"),
        ("columns = ['share']", "solved,0.0,100.0,75.0;memory,25.0,0.0,0.0;late,75.0,0.0,25.0;Total,100.0,100.0,100.0"),
        ("columns = ['share']\nwhere = \"bucket = 'late'\"", "late,75.0,0.0,25.0"),
    ] {
        assert_eq!(rows(&format!("{OUTCOME}[table.t]\nfrom = 'outcome'\n{keys}")), expected, "{keys}");
    }
}

#[test]
fn nested_buckets_are_groups_of_rows() {
    let table = format!("{OUTCOME}{SPEED}[table.t]\nfrom = 'outcome'\n");
    assert_eq!(
        rows(&table),
        "solved,quick,0,2,1;solved,slow,0,1,2;solved,Subtotal,0,3,3;memory,memory,1,0,0;late,late,3,0,1;,Total,4,3,4"
    );
    let outer = "solved,0,3,3;memory,1,0,0;late,3,0,1;Total,4,3,4";
    assert_eq!(rows(&format!("{table}rows = ['bucket']\npivot = 'tool'")), outer);
    let twice = SPEED.replace("speed", "again").replace("_{bucket}", "_again_{bucket}");
    assert_eq!(
        rows(&format!("{table}{}", twice.replace("quick", "later"))),
        rows(&table),
        "the first section is shown"
    );
}

#[test]
fn groups_that_share_rows_are_never_added_up() {
    let buckets = "[buckets.b]\nfrom = 'runs'\neach = [5, 60]\nname = 'in_{most}_{bucket}'\n\
                   cases.solved = \"status = 'ok' AND time < :most\"\nrest = 'not'\n[table.t]\nfrom = 'b'\n";
    assert_eq!(rows(buckets), "solved,3,6;not,8,5;Total,11,11");
    Folder::project(RUNS, &format!("{buckets}rows = ['bucket']"))
        .fails(&["build"], &["each `most` may hold the same rows"]);
    assert_eq!(rows(&format!("{buckets}rows = ['bucket']\nwhere = 'most = 5'")), "solved,3;not,8;Total,11");
}

#[test]
fn runs_are_counted_by_status_without_sql() {
    let stated = "priority = ['ok', 'crash', 'timeout']\nlimit = 40";
    let results = format!("[consolidate.results]\nfrom = 'runs'\nby = ['tool', 'benchmark']\n{stated}\n");
    let expected = "ok,0,3,2;crash,0,0,0;timeout,3,0,2;memout,1,0,0;Total,4,3,4";
    for table in [
        "from = 'ends'\npivot = 'tool'\n[buckets.ends]\nfrom = 'results'",
        "from = 'results'\nrows = ['status']\npivot = 'tool'\ncolumns = ['count']",
        "from = 'results'\nrows = ['status']\npivot = 'tool'\naggregate = 'count'",
    ] {
        assert_eq!(rows(&format!("{results}[table.t]\n{table}")), expected, "{table}");
    }
    let folder = Folder::project(RUNS, "[buckets.on]\nfrom = 'runs'\nby = 'benchmark'");
    assert_eq!(folder.shown("on_a on_d", &[]), "3 2");
}

#[test]
fn bars_have_a_segment_for_each_bucket_in_its_order_and_explain_leads_to_the_runs() {
    let folder = Folder::project(
        RUNS,
        &format!("{OUTCOME}[figure.f]\nkind = 'bars'\nfrom = 'outcome'\nwhere = \"tool = 'old'\"\nimages = []"),
    );
    folder.ok(&["build", "--strict"]);
    let numbers = folder.read("build/figures/f.csv");
    let starts =
        Vec::from_iter(numbers.lines().skip(1).map(|line| Vec::from_iter(line.split(',').skip(1).take(3)).join(",")));
    assert_eq!(starts, ["solved,old,3", "memory,old,0", "late,old,1", "total,old,4"]);
    folder.ok(&["explain", "f[late,old]"]).prints(&["runs.csv:4"]);
}

#[test]
fn a_table_of_the_same_name_comes_first() {
    let sections = "[buckets.late]\nfrom = 'runs'\ncases.early = \"status = 'ok'\"\nrest = 'late'";
    assert_eq!(Folder::project(RUNS, sections).query("SELECT count(status) FROM late", &[]), "5");
}

#[test]
fn where_on_a_column_of_the_rows_always_changes_the_whole() {
    let table = "[table.t]\nfrom = 'runs'\nrows = ['status']\ncolumns = ['count', 'share']\nwhere = ";
    assert_eq!(
        rows(&format!("{table}\"status <> 'timeout' AND tool <> 'new'\"")),
        "memout,1,25.0;ok,3,75.0;Total,4,100.0"
    );
}

#[test]
fn nothing_is_stated_of_runs_that_are_counted_already() {
    let folder = Folder::project(RUNS, &format!("{OUTCOME}[table.t]\nfrom = 'outcome'\nlimit = 3"));
    folder.fails(&["build"], &["buckets are counted already"]);
}

#[test]
fn a_bucket_that_where_chooses_need_not_be_shown() {
    let bars = "[figure.f]\nkind = 'bars'\nfrom = 'outcome'\nx = 'benchmark'\nseries = 'tool'\ny = 'share'\nwhere = \"bucket = 'late'\"";
    let folder = Folder::project(RUNS, &format!("{OUTCOME}{bars}"));
    folder.ok(&["build"]);
    let numbers = folder.read("build/figures/f.csv");
    let late = Vec::from_iter(numbers.lines().filter_map(|line| Some(line.split_once(",100,")?.0)));
    assert_eq!((late, numbers.lines().count()), (vec![",bad,b", ",bad,c", ",bad,d", ",old,c"], 1 + 11));
    folder.replace("report.toml", "= 'late'\"", "<> 'late'\"");
    folder.fails(&["build"], &["leaves more than one `bucket`"]);
}
