use crate::fixture::{Folder, RUNS, contains};

fn table(runs: &str, settings: &str) -> (String, String) {
    let folder = Folder::project(runs, &format!("[table.t]\nfrom = \"runs\"\n{settings}"));
    folder.ok(&["build"]);
    (folder.read("build/tables/t.tex"), folder.read("build/tables/t.csv"))
}

#[test]
fn a_pivot_marks_failures_and_never_emboldens_one() {
    let (tex, csv) = table(
        RUNS,
        "rows = [\"benchmark\"]\npivot = \"tool\"\ncolumns = [{ column = \"time\", unit = \"s\" }]\nbest = \
         \"min\"\ntotal = true\norder = [\"old\"]\nlabels = { new = \"Ours\" }",
    );
    assert_eq!(
        csv,
        "benchmark,time (s): old,time (s): bad,time (s): \
         Ours\na,8,MO,2\nb,2,TO,2\nc,TO,TO,30\nd,50,TO,\nTotal,10,,4\n"
    );
    let rows = [
        "a & 8 & MO & \\textbf{2} \\\\",
        "b & \\textbf{2} & TO & \\textbf{2} \\\\",
        "d & \\textbf{50} & TO & -- \\\\",
        "Total & 10 & -- & \\textbf{4} \\\\",
    ];
    contains(&tex, &rows);
    contains(
        &tex,
        &[
            "\\multicolumn{3}{c}{time (s)}",
            "\\cmidrule(lr){2-4}",
            "MO: memout. TO: timeout.",
            "that have a number in every column (n = 2)",
        ],
    );
    assert!(!tex.contains("\\begin{table}"));
}

#[test]
fn numbers_get_significant_digits_and_align_at_the_point() {
    let (tex, csv) = table(
        "name,x\nn1,1234.567\nn2,12.344\nn3,0.1234\nn4,0.09999999999999999\nn10,0.6675\nn9,999.5\n",
        "rows = [\"name\"]\ndigits = 3",
    );
    assert_eq!(csv, "name,x\nn1,1230\nn2,12.3\nn3,0.123\nn4,0.100\nn9,1000\nn10,0.668\n");
    contains(&tex, &["1230\\phantom{.000} \\\\", "12.3\\phantom{00} \\\\", "0.123 \\\\"]);
}

#[test]
fn ties_are_as_displayed() {
    let (tex, _) = table("name,x\na,1.004\nb,1.001\nc,1.006\n", "best = \"min\"\ndigits = 3");
    contains(&tex, &["a & \\textbf{1.00}", "b & \\textbf{1.00}", "c & 1.01"]);
}

#[test]
fn groups_get_subtotals_and_a_mean_its_spread() {
    let runs = "family,name,time_ms,sd\nf,a,1500,25\nf,b,2500,0.4\ng,c,1000,\n";
    let settings = "group = \"family\"\nrows = [\"name\"]\ncolumns = [{ column = \"time_ms\", spread = \"sd\", scale \
                    = 0.001, unit = \"s\", decimals = 2 }]\nsubtotal = true\nlong = true\ncaption = \"All\"";
    let (tex, csv) = table(runs, settings);
    assert_eq!(
        csv,
        "family,name,time (s),time (s) \
         ±\nf,a,1.50,0.03\nf,b,2.50,0.0004\nf,Subtotal,4.00,\ng,c,1.00,\ng,Subtotal,1.00,\n"
    );
    contains(
        &tex,
        &["\\begin{longtable}", "\\caption{All}\\label{tab:t}", "\\emph{f}", "1.50\\,\\ensuremath{{\\pm}}\\,0.03"],
    );
}

#[test]
fn rows_that_fall_into_one_cell_are_merged_over_the_benchmarks_that_all_have() {
    let (_, csv) = table(RUNS, "where = \"tool != 'bad'\"\npivot = 'tool'\ncolumns = ['time']");
    assert_eq!(csv, "time: new,time: old\n2,5\n");
}

#[test]
fn formulas_stay_text_unless_the_guard_is_off() {
    let runs = "name,x\n=1+1,-2\n@a,3\n-5,4\n";
    assert_eq!(table(runs, "").1, "name,x\n'=1+1,-2\n'@a,3\n-5,4\n");
    let folder =
        Folder::project(runs, "formula_guard = false\n[export.\"all.csv\"]\nfrom = \"runs\"\nheaders = [\"Name\"]");
    folder.ok(&["build"]);
    assert_eq!(folder.read("build/all.csv"), "Name\n=1+1\n@a\n-5\n");
}

const AGAINST: &str = "tool,benchmark,status,time,sd\nold,a,ok,8,2\nold,b,ok,3,1\nnew,a,ok,2,1\nnew,b,ok,12,3\n";

fn relative_table(runs: &str, keys: &str) -> Folder {
    Folder::project(runs, &format!("[table.t]\nfrom = \"runs\"\nrows = [\"benchmark\"]\npivot = \"tool\"\n{keys}"))
}

#[test]
fn a_table_is_relative_to_a_baseline_in_each_of_four_ways() {
    for (relation, expected) in [
        ("ratio", "a,0.250,1.00;b,4.00,1.00;Geomean,1.00,1.00"),
        ("inverse", "a,4.00,1.00;b,0.250,1.00;Geomean,1.00,1.00"),
        ("change", "a,-75.0,0;b,300,0;Geomean,0,0"),
        ("inverse-change", "a,300,0;b,-75.0,0;Geomean,0,0"),
    ] {
        let keys = format!("columns = [\"time\"]\nrelative_to = \"old\"\nrelative = \"{relation}\"\ntotal = true");
        let folder = relative_table(AGAINST, &keys);
        folder.ok(&["build", "--strict"]);
        assert_eq!(folder.read("build/tables/t.csv").lines().skip(1).collect::<Vec<_>>().join(";"), expected);
    }
}

#[test]
fn a_ratio_stands_beside_its_number_and_is_explained_with_the_baseline() {
    let folder =
        relative_table(AGAINST, "columns = [\"time\", { column = \"time\", relative_to = \"old\", spread = \"sd\" }]");
    folder.ok(&["build", "--strict"]);
    contains(&folder.read("build/tables/t.csv"), &["a,2,0.250,0.125,8,1.00,0.25"]);
    folder.ok(&["explain", "t[a,new.time_relative]"]).prints(&[
        "time over that of tool=old",
        "runs.csv:4",
        "runs.csv:2",
    ]);
}

#[test]
fn a_total_that_is_no_sum_says_what_it_is() {
    for (total, label) in [("", "Geomean"), (", total = 'geomean'", "Geomean"), (", total = 'mean'", "Mean")] {
        let keys = format!("columns = [{{ column = 'time', relative_to = 'old'{total} }}]\ntotal = true");
        let folder = relative_table(AGAINST, &keys);
        folder.ok(&["build", "--strict"]);
        contains(&folder.read("build/tables/t.tex"), &[&format!("\n{label} & ")]);
        contains(&folder.read("build/tables/t.csv"), &[&format!("\n{label},")]);
        contains(&folder.read("build/values.json"), &["t[Total,new]"]);
    }
    let folder = relative_table(AGAINST, "columns = ['time', { column = 'sd', total = 'geomean' }]\ntotal = true");
    folder.ok(&["build", "--strict"]);
    contains(&folder.read("build/tables/t.tex"), &["\nTotal & ", "The total of sd is its geometric mean."]);
}

#[test]
fn a_ratio_of_0_leaves_the_total_blank_with_a_warning() {
    let runs = AGAINST.replace("new,a,ok,2,1", "new,a,ok,0,1");
    for relation in ["ratio", "change"] {
        let keys = format!("columns = ['time']\nrelative_to = 'old'\nrelative = '{relation}'");
        relative_table(&runs, &keys).ok(&["build", "--strict"]);

        let folder = relative_table(&runs, &format!("{keys}\ntotal = true"));
        folder.ok(&["build"]).says(&["not-positive", "no geometric mean"]);
        contains(&folder.read("build/tables/t.csv"), &["\nGeomean,,"]);
    }
}

#[test]
fn a_failed_or_absent_baseline_gives_no_ratio() {
    let keys = "columns = [\"time\"]\nrelative_to = \"old\"";
    for baseline in ["old,a,timeout,8,2\n", "old,a,ok,0,2\n", ""] {
        let folder = relative_table(&AGAINST.replace("old,a,ok,8,2\n", baseline), keys);
        folder.ok(&["build"]).says(&["no-baseline"]);
        contains(&folder.read("build/tables/t.csv"), &["\na,,"]);
    }
    relative_table(AGAINST, "relative_to = \"odl\"").fails(&["build"], &["baseline `odl`", "`old`"]);
    relative_table(AGAINST, "relative_to = { status = \"ok\" }").fails(&["build"], &["would be mixed in"]);
}
