//! Numbers and tables as papers print them.

use crate::fixture::{Folder, RUNS, contains};
use crate::write::latex::{document, text_of};

const SIZES: &str = "name,bytes,time_s,share,low,high,p\na,1639232,7500,0.4797,3.94,4.36,0.0004\nb,852928,0.00412,0.031,1,2,0.03\nc,\
                     1048570,61,0.25,0.5,0.75,0.05\n";

fn built(runs: &str, keys: &str) -> Folder {
    let folder = Folder::project(runs, &format!("[table.t]\nfrom = 'runs'\n{keys}"));
    folder.ok(&["build", "--strict"]);
    folder
}

fn rows(folder: &Folder) -> String {
    folder.read("build/tables/t.csv").lines().collect::<Vec<_>>().join(";")
}

#[test]
fn a_value_takes_the_formats_of_figures() {
    for (is, keys, expected) in [
        ("1.2345", "format = '{:.2f}×'", "1.23×"),
        ("0.47967", "format = '{:.1%}'", "48.0%"),
        ("0.0312", "format = '{:+%}'\ndecimals = 1", "+3.1%"),
        ("786296", "format = '{:,}'", "786,296"),
        ("1639232", "format = '{:.1bytes}'\nunit = 'B'", "1.6 MiB"),
        ("7500", "format = 'clock'\nunit = 's'", "2 h 05 min"),
        ("0.0004", "format = 'p = {:p}'", "p < 0.001"),
        ("0.0316", "format = 'p = {:p}'", "p = 0.032"),
        ("-2.5", "format = '{}'", "−2.50"),
        ("NULL", "format = '{}×'", "--"),
    ] {
        let folder = Folder::project(RUNS, &format!("[value.v]\nis = '{is}'\n{keys}"));
        assert_eq!(folder.shown("v", &[]), expected);
    }
    let of_column = Folder::project(SIZES, "[value.v]\nfrom = 'runs'\nis = 'max(time_s)'\nformat = 'clock'");
    assert_eq!(of_column.shown("v", &[]), "2 h 05 min");
    Folder::project(SIZES, "[value.v]\nfrom = 'runs'\nis = 'max(time_s) * 1000'\nformat = 'clock'")
        .fails(&["build"], &["has no unit", "unit = \"ms\""]);
}

#[test]
fn a_decimal_comma_reaches_values_cells_ticks_and_templates() {
    let recipe = "decimal_mark = 'comma'\ntemplates = 'paper'\n[value.v]\nis = '1234.56'\nformat = '{:,.1f}'\n[value.w]\nis = \
                  '0.25'\n[table.t]\nfrom = 'runs'\nrows = ['name']\ncolumns = ['share']\nbest = 'max'\n[figure.f]\nkind = \
                  'bars'\nfrom = 'runs'\nx = 'name'\ny = 'share'\ndraw = 'native'";
    let folder = Folder::project(SIZES, recipe);
    folder.write("paper/a.tex", "@@v@@ @@w@@ @@ w | decimals(n=1) @@ @@ w | format(like='{:.1%}') @@");
    folder.ok(&["build", "--strict"]);
    assert_eq!(folder.read("build/a.tex"), "1\\,234{,}6 0{,}250 0{,}3 25{,}0\\%");
    contains(&folder.read("build/values.tex"), &["\\benchtexdigits{v}{1234.6}"]);
    contains(&folder.read("build/tables/t.tex"), &["\\textbf{0{,}480}"]);
    contains(&folder.read("build/figures/f.svg"), &["aria-label=\"0,2\""]);
}

#[test]
fn numbers_in_different_units_compete_by_their_size() {
    let folder = built(
        SIZES,
        "rows = ['name']\ncolumns = [{ column = 'bytes', unit = 'B', format = '{:.1bytes}' }]\nbest = 'min'\nsecond = true",
    );
    assert_eq!(rows(&folder), "name,bytes;a,1.6 MiB;b,832.9 KiB;c,1.0 MiB");
    contains(
        &folder.read("build/tables/t.tex"),
        &["a & 1.6~MiB", "\\textbf{832.9~KiB}", "\\underline{\\smash{1.0~MiB}}"],
    );
}

#[test]
fn a_column_is_converted_to_a_unit_and_is_cited_with_one_that_was_chosen() {
    let runs = "name,time_ns\na,1500000\nb,2500000\nc,900000\n";
    let folder = built(runs, "rows = ['name']\ncolumns = [{ column = 'time_ns', convert = 'auto' }]");
    assert_eq!(rows(&folder), "name,time (ms);a,1.50;b,2.50;c,0.900");
    contains(&folder.read("build/values.tex"), &["{t[a,time_ns]}{1.50~ms}", "digits{t[a,time_ns]}{1500000}"]);
    assert_eq!(rows(&built(runs, "columns = [{ column = 'time_ns', convert = 'us' }]")), "time (us);1500;2500;900");

    assert_eq!(rows(&built(runs, "columns = [{ column = 'time_ns', unit = 'us' }]")), "time (us);1500;2500;900");
    Folder::project(runs, "[table.t]\nfrom = 'runs'\ncolumns = [{ column = 'time_ns', convert = 'MiB' }]")
        .fails(&["build"], &["cannot be converted"]);
}

#[test]
fn a_compound_cell_has_other_columns_and_its_total_has_none() {
    let keys = "rows = ['name']\ntotal = true\ncolumns = [{ column = 'high', format = '{:.1f} ({share:.0%})' }, { column = \
                'low', format = '{:.1f} s [{low}, {high}]', total = 'mean' }]";
    assert_eq!(
        rows(&built(SIZES, keys)),
        "name,high,low;a,4.4 (48%),\"3.9 s [3.9, 4.4]\";b,2.0 (3%),\"1.0 s [1.0, 2.0]\";c,0.8 (25%),\"0.5 s [0.5, 0.8]\";Total,7.1,1.8 s"
    );
    Folder::project(
        SIZES,
        "[table.t]\nfrom = 'runs'\ncolumns = [{ column = 'low', scale = 1000, format = '{} ({high})' }]",
    )
    .fails(&["build"], &["but not `high` beside it"]);
}

#[test]
fn a_spread_stays_beside_its_number_and_in_its_unit() {
    let runs = "name,time_ns,sd\na,1500,20\nb,120000000,3400000\nc,0.25,0.001\n";
    let plain = built(runs, "rows = ['name']\ncolumns = [{ column = 'time_ns', spread = 'sd' }]");
    contains(
        &plain.read("build/tables/t.tex"),
        &["a & 1500\\,\\ensuremath{{\\pm}}\\,20\\", "c & 0.250\\,\\ensuremath{{\\pm}}\\,0.001\\"],
    );
    let formatted =
        built(runs, "rows = ['name']\ncolumns = [{ column = 'time_ns', spread = 'sd', format = 'duration' }]");
    assert_eq!(rows(&formatted), "name,time,time ±;a,1.50 µs,0.02 µs;b,120 ms,3 ms;c,0.250 ns,0.001 ns");
    // At their points these would take 15 digits.
    let torn = built(runs, "rows = ['name']\ncolumns = ['time_ns']");
    contains(&torn.read("build/tables/t.tex"), &["b & 120000000 \\\\", "c & 0.250 \\\\"]);
}

#[test]
fn the_best_is_sought_within_each_group_of_rows() {
    let runs = "job,tool,time\nr,a,1\nr,b,2\nw,a,9\nw,b,8\n";
    for keys in ["group = 'job'\nrows = ['tool']", "rows = ['job', 'tool']\nbest_within = 'job'"] {
        let tex = built(runs, &format!("{keys}\ncolumns = ['time']\nbest = 'min'")).read("build/tables/t.tex");
        contains(&tex, &["a & \\textbf{1}", "b & 2 ", "a & 9 ", "b & \\textbf{8}"]);
    }
}

#[test]
fn stars_footnotes_and_shades_go_to_their_cells() {
    let keys = "rows = ['name']\ncolumns = [{ column = 'share', significance = 'p', shade = 'value' }, 'low']\nhighlight = \
                [{ where = \"name = 'c'\", column = 'low', color = 'yellow' }]\nfootnotes = [{ where = '0', text = 'Never.' }, \
                { where = \"name = 'b'\", text = 'Rerun.' }, { column = 'low', text = 'At least.' }]";
    let folder = built(SIZES, keys);
    let tex = folder.read("build/tables/t.tex");
    contains(
        &tex,
        &[
            "low\\textsuperscript{a} \\\\",
            "a & \\cellcolor[HTML]{9ECAE1}0.480\\rlap{\\textsuperscript{$\\ast$$\\ast$$\\ast$}}",
            "b\\textsuperscript{b} & 0.0310\\rlap{\\textsuperscript{$\\ast$}}",
            "0.250\\phantom{0}\\hphantom",
            "\\cellcolor[HTML]{F0E442}0.500",
            "\\textsuperscript{b}\\,Rerun.",
        ],
    );
    assert!(!tex.contains("Never"));
    contains(&folder.read("build/packages.tex"), &["colortbl"]);
}

#[test]
fn a_transposed_table_keeps_the_names_of_its_cells() {
    let keys = "rows = ['benchmark']\npivot = 'tool'\ncolumns = ['time']\nwhere = \"benchmark < 'c' AND tool != 'bad'\"\ntotal = true";
    let folder = built(RUNS, &format!("{keys}\ntranspose = true"));
    assert_eq!(rows(&folder), ",benchmark,a,b,Total;time,new,2,2,4;time,old,8,2,10");
    folder.ok(&["explain", "t[a,old]"]).prints(&["t[a,old] = 8", "runs.csv:2"]);
    contains(&folder.read("build/values.tex"), &["{t[a,old]}{8}", "{t[Total,old]}{10}"]);
}

#[test]
fn markup_is_the_recipes_alone() {
    let recipe = "[labels]\na = { text = 'A', tex = '\\textsc{A}' }\nb = '\\textsc{B}'\n[value.n]\nis = \"'5%'\"\n[table.t]\nfrom = \
                  'runs'\ncaption = { text = 'On {n}', tex = '\\emph{n} is {n}' }";
    let folder = Folder::project("name,x\na,1\nb,2\nA,3\n\\textsc{c},4\n", recipe);
    folder.ok(&["build", "--strict"]);
    contains(
        &folder.read("build/tables/t.tex"),
        &[
            "{\\textsc{A}} & 1",
            "\\textbackslash{}textsc\\{B\\} & 2",
            "\nA & 3",
            "\\textbackslash{}textsc\\{c\\} & 4",
            "\\emph{n} is 5\\%",
        ],
    );
    contains(&folder.read("build/tables/t.csv"), &["\nA,1"]);
    for (tex, cause) in
        [("'50% more'", "start a comment"), ("'\\textsc{a'", "no partner"), ("\"\\textsc{a}\"", "single quotes")]
    {
        Folder::project(RUNS, &format!("[labels]\nold = {{ text = 'Old', tex = {tex} }}")).fails(&["build"], &[cause]);
    }
}

fn wide_table(columns: usize, rows: usize, keys: &str) -> Folder {
    let header: String = (0..columns).map(|column| format!(",c{column}")).collect();
    let row = |row: usize| {
        format!(
            "row{row}{}\n",
            (0..columns).map(|column| format!(",{}", 100_000 + 100 * row + column)).collect::<String>()
        )
    };
    let runs = format!("name{header}\n{}", (0..rows).map(row).collect::<String>());
    let folder = Folder::project(
        &runs,
        &format!("templates = 'paper'\n[table.t]\nfrom = 'runs'\nrows = ['name']\ncaption = 'C'\n{keys}"),
    );
    let class = if keys.contains("long") { "{article}" } else { "[twocolumn]{article}" };
    folder.write("paper/main.tex", document(class, "\\input{packages}", "\\input{tables/t}"));
    folder
}

#[test]
#[ignore = "needs LaTeX and Typst"]
fn a_wide_table_is_tightened_split_or_turned_before_it_is_shrunk() {
    for main in ["main.tex", "main.typ"] {
        let build = |columns, rows, keys: &str| {
            let folder = wide_table(columns, rows, keys);
            folder.write(
                "paper/main.typ",
                "#set page(paper: \"us-letter\", margin: 1in, columns: 2)\n#set text(10pt)\n#include \"tables/t.typ\"",
            );
            folder.write("report.toml", format!("main = '{main}'\n{}", folder.read("report.toml")));
            let messages = folder.ok(&["build", "--pdf"]).stderr;
            let text = text_of(&folder, "build/main.pdf");
            contains(&text, &[&(100_000 + 100 * (rows - 1) + columns - 1).to_string()]);
            (text.matches("row0").count(), messages)
        };
        for (columns, rows, keys, parts) in
            [(5, 3, "", 1), (10, 3, "", 2), (10, 14, "fit = 'turn'", 1), (10, 3, "width = 'text'", 1)]
        {
            let (found, messages) = build(columns, rows, keys);
            assert!(
                found == parts && !messages.contains("warning"),
                "{main}, {columns} columns, {keys}: {found}\n{messages}"
            );
        }
        let (_, messages) = build(10, 3, "fit = 'shrink'");
        contains(&messages, &["warning[shrunk-table]: the table `t` is shrunk to ", "[table.t]"]);
    }
    let long = wide_table(16, 70, "long = true");
    long.ok(&["build", "--pdf", "--strict"]);
    assert_eq!(text_of(&long, "build/main.pdf").matches("row69").count(), 2);
}

#[test]
#[ignore = "needs LaTeX"]
fn values_and_cells_go_into_siunitx_and_formulas() {
    let recipe = "templates = 'paper'\n[value.n]\nis = '786296'\nformat = '{:,} B'\n[value.tiny]\nis = '6.7e-7'\n[value.p]\nis = \
                  '0.0001'\nformat = 'p = {:p}'\n[table.t]\nfrom = 'runs'\nrows = ['name']\ncolumns = [{ column = 'share', format = '{:.1%}' }]";
    let folder = Folder::project(SIZES, recipe);
    let body = "A\\val{n}B\\num{\\valnum{n}}C\\num{\\valnum{tiny}}D\\qty{\\valnum{t[a,share]}}{\\percent}E$\\val{p}$F\\section{\\val{t[b,share]}}";
    folder.write("paper/main.tex", document("{article}", "\\usepackage{siunitx}\\input{values}", body));
    folder.ok(&["build", "--pdf", "--strict"]);
    contains(&text_of(&folder, "build/main.pdf"), &["A786,296BB786296C6.70×10−7D48.0%Ep<0.001F", "3.1%"]);
    // siunitx would read 786.296.
    folder.replace("report.toml", "{:,} B", "{:,}");
    folder.replace("paper/main.tex", "\\num{\\valnum{n}}", "\\num{\\val{n}}");
    folder.fails(&["build", "--pdf"], &["Invalid number"]);
}

#[test]
fn a_spread_and_an_error_bar_are_brought_to_the_unit_of_their_number() {
    let runs = "tool,time_s,sd_ms,sd_pct\nA,2.5,40,1.6\n";
    let figure = "[figure.f]\nkind = 'bars'\nfrom = 'runs'\nx = 'tool'\ny = 'time_s'\nerror = 'sd_ms'";
    let folder = built(runs, &format!("columns = [{{ column = 'time_s', spread = 'sd_ms' }}]\n{figure}"));
    assert_eq!(rows(&folder), "time (s),time (s) ±;2.50,0.04");
    contains(&folder.read("build/figures/f.csv"), &["2.46,2.54"]);
    Folder::project(runs, "[table.t]\nfrom = 'runs'\ncolumns = [{ column = 'time_s', spread = 'sd_pct' }]")
        .fails(&["build", "--strict"], &["another kind of unit"]);
}

#[test]
fn a_total_of_values_has_their_format() {
    let values = "[value.'t.{tool}']\nfrom = 'runs'\nis = 'max(time_ms)'\nformat = 'duration'\n[value.'r.{tool}']\nfrom = 'runs'\nis = 'max(rate)'\nformat = '{:.1%}'";
    let keys = format!(
        "rows = ['tool']\ntotal = true\ncolumns = [{{ value = 't.{{tool}}' }}, {{ value = 'r.{{tool}}', total = 'mean' }}]\n{values}"
    );
    contains(
        &rows(&built("tool,time_ms,rate\nA,1500,0.5\nB,2500,0.7\n", &keys)),
        &["A,1.50 s,50.0%;B,2.50 s,70.0%;Total,4 s,60.0%"],
    );
}

#[test]
fn converted_columns_compete_in_one_unit_and_are_stored_in_their_own() {
    let runs = "name,parse_s,solve_s\na,0.912,1.51\nb,0.735,2\n";
    let keys = "rows = ['name']\nbest = 'min'\nbest_in = 'row'\ntotal = true\ncolumns = [{ column = 'parse_s', convert = 'auto' }, { column = 'solve_s', convert = 'auto' }]";
    let folder = built(runs, keys);
    contains(&folder.read("build/tables/t.tex"), &["a & \\textbf{912} & 1.51", "Total & \\textbf{1647} & 3.51"]);
    folder.replace("runs.csv", "0.912", "1.5");
    folder.ok(&["diff"]).prints(&["912 ms  ->  1.50 s"]);

    let header = |label: &str| {
        Folder::project(
            runs,
            &format!(
                "[table.t]\nfrom = 'runs'\ncolumns = [{{ column = 'solve_s', convert = 'ms', label = '{label}' }}]"
            ),
        )
    };
    header("Solve (s)").fails(&["build"], &["take the unit out of its `label`"]);
    for (label, expected) in
        [("Solve (median)", "Solve (median) (ms);1510;2000"), ("Solve [ms]", "Solve [ms];1510;2000")]
    {
        let folder = header(label);
        folder.ok(&["build", "--strict"]);
        assert_eq!(rows(&folder), expected);
    }
    let interval = built(runs, "columns = [{ column = 'parse_s', format = '{:duration} [{solve_s}]' }]");
    contains(&rows(&interval), &["912 ms [1.51 s]"]);
}

#[test]
fn totals_side_by_side_cover_the_rows_that_all_have() {
    let runs = "tool,b,status,time\nx,1,ok,9\nx,2,ok,9\ny,1,ok,1\ny,2,timeout,99\n";
    let folder = built(runs, "rows = ['b']\npivot = 'tool'\ncolumns = ['time']\nbest = 'min'\ntotal = true");
    contains(&folder.read("build/tables/t.tex"), &["Total & 9 & \\textbf{1} "]);
}

#[test]
fn a_value_stays_one_number_in_markup_and_in_data_files() {
    let recipe = "templates = 'paper'\n[value.n]\nis = '1247'\nformat = '{:,}'\n[value.tiny_p]\nis = '1.53e-6'\n[table.t]\nfrom = \
                  'runs'\ncaption = { text = 'C', tex = '\\num{{n}} $n={n}$ $p={tiny_p}$' }";
    let folder = Folder::project(RUNS, recipe);
    folder.write("paper/a.tex", "\\qty[mode=text]{@@n@@}{\\second}");
    folder.write("paper/a.typ", "$@@n@@/2 \"@@n@@\"$ costs \\$@@n@@");
    folder.ok(&["build", "--strict"]);
    contains(
        &folder.read("build/tables/t.tex"),
        &["\\num{1247} $n=1{,}247$ $p=1.53\\ensuremath{{\\times}}10\\ensuremath{^{-6}}$"],
    );
    assert_eq!(folder.read("build/a.tex"), "\\qty[mode=text]{1247}{\\second}");
    assert_eq!(folder.read("build/a.typ"), "$#\"1,247\";/2 \"1\\u{2c}247\"$ costs \\$1\\u{2c}247");
    folder.replace("report.toml", "$p={tiny_p}$", "$\\approx{tiny_p}$");
    folder.fails(&["build", "--strict"], &["write `{{tiny_p}}`"]);

    let with_comma = Folder::project(RUNS, "decimal_mark = 'comma'\ntemplates = 'paper'\n[value.v]\nis = '2.5'");
    with_comma.write("paper/a.csv", "@@v@@,@@ v | decimals(n=1) @@");
    with_comma.ok(&["build", "--strict"]);
    assert_eq!(with_comma.read("build/a.csv"), "2.50,2.5");
}
