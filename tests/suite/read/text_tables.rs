use crate::fixture::Folder;

fn table(text: &str, keys: &str) -> Folder {
    Folder::source(&[("r.res", text)], &format!("path = 'r.res'\nformat = 'table'\n{keys}"))
}

#[test]
fn one_table_reads_alike_however_it_is_drawn() {
    let drawings = [
        "name       time\nmerge sort  1.5\nheap         20\n",
        "\"name\" \"time\"\n\"merge sort\" 1.5\n\"heap\" 20\n",
        "# name\ttime\n\"merge sort\" 1.5\nheap 20\n",
        "Run 7 of 9\n\n| name | time |\n|:--|--:|\n| merge sort | **1.5** |\n| heap | 20 |\n\nThat is all.\n",
        "*** Bench 1.2 ***\n+------------+------+\n| name       | time |\n+============+======+\n| merge sort |  1.5 |\n| heap       |   20 |\n+------------+------+\n",
        "┌────────────┬──────┐\n│ name       │ time │\n├────────────┼──────┤\n│ merge sort │  1.5 │\n│ heap       │   20 │\n└────────────┴──────┘\n",
        "name;time\r\nmerge sort;1,5\r\nheap;20\r\n",
    ];
    for drawing in drawings {
        assert_eq!(table(drawing, "").quietly("name, time"), "merge sort,1.5;heap,20", "{drawing}");
    }
}

#[test]
fn a_table_without_a_header_keeps_its_first_row() {
    for text in ["a sat 1.5\nb unsat 2\n", "a,sat,1.5\nb,unsat,2\n"] {
        assert_eq!(table(text, "").quietly("column_1, column_3, _line"), "a,1.5,1;b,2,2");
        assert_eq!(table(text, "columns = ['name', 'answer', 'time']").quietly("sum(time)"), "3.5");
    }
}

#[test]
fn settings_may_be_the_header_and_a_header_may_have_two_rows() {
    let threads =
        table("lock,1,2,4\nspin,1013,1987,3561\nticket,977,1843,2999\n", "wide = { keep = 'lock', names = 'n' }");
    assert_eq!(threads.quietly("count(*), sum(n * (time = 3561))"), "6,4");
    let two_rows = table(",old,,new,\nname,time,mem,time,mem\na,8,30,2,10\nb,9,31,3,11\n", "");
    assert_eq!(two_rows.quietly("name, old_time, new_mem"), "a,8,10;b,9,11");
}

#[test]
fn blocks_are_named_by_their_titles_or_counted() {
    let titled = table(include_str!("../../inputs/blocks.dat"), "");
    assert_eq!(titled.quietly("block, threads, time"), "lock free,1,8.5;lock free,2,4.5;locked,1,9;locked,2,7.25");
    assert_eq!(table("1 8\n2 4\n\n\n1 9\n2 7\n", "").quietly("block, column_2"), "0,8;0,4;1,9;1,7");
}

#[test]
fn a_line_that_does_not_fit_is_named() {
    let folder = table("n time\n1 8.5\n2 4.5\nkilled by signal 9\n8 1.5\n16 1.25\n", "");
    folder.ok(&["query", "SELECT count(*) FROM runs"]).says(&["skipped-line", "r.res:4"]).prints(&["\n4\n"]);
}

#[test]
fn the_content_decides_and_not_the_extension() {
    let folder = Folder::with(&[("results", "n time\n1 8.5\n2 4.5\n"), ("r.out", "n time\n1 8.5\n2 4.5\n")]);
    for file in ["results", "r.out"] {
        assert_eq!(folder.query("SELECT sum(time) FROM runs", &[file]), "13");
    }
}

#[test]
fn a_short_or_failed_row_after_a_gap_is_no_title_or_header() {
    let short = table("name n time\na 1 8.5\nb 2 4.5\n\nccccccccccccc 5\nd 8 1.5\n", "");
    short.ok(&["query", "SELECT count(*) FROM runs"]).says(&["skipped-line", "r.res:5"]);
    let failed = table("name time n\na 8.5 1\nb 4.5 2\n\nc segv 5\nd 1.5 8\n", "");
    failed.fails(&["query", "SELECT sum(time) FROM runs"], &["r.res:5", "unsolved = [\"segv\"]"]);
}
