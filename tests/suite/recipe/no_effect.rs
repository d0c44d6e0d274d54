//! What has no effect or matches nothing gets a warning with a suggestion, and still builds.

use crate::fixture::Folder;

const RUNS: &str = "tool,benchmark,status,size,time\nold,a,ok,1,4\nold,b,ok,2,6\nnew,a,ok,1,2\nnew,b,ok,2,3\n";

#[track_caller]
fn warns(folder: &Folder, parts: &[&str]) {
    folder.ok(&["build"]).says(parts);
    folder.fails(&["build", "--strict"], &["1 warning"]);
}

#[test]
fn a_key_without_effect_is_named() {
    let compare = "[compare.c]\nfrom = \"runs\"\ntool = \"tool\"\nbenchmark = \"benchmark\"\nmeasure = \"time\"\n";
    let figure = |kind: &str| format!("[figure.f]\nkind = \"{kind}\"\nfrom = \"runs\"\nx = \"size\"\ny = \"time\"\n");
    let table = "[table.t]\nfrom = \"runs\"\n";
    let cases = [
        (figure("lines") + "bins = 3", "`bins` has no effect on the kind lines"),
        (figure("bars") + "log_x = true", "`log_x` has no effect on the kind bars"),
        (figure("lines") + "top = 1", "`top` has no effect on an axis of numbers"),
        (figure("box") + "across = 3", "`across` has no effect without `panel`"),
        (figure("bars") + "error = \"size\"\nspread = \"ci\"", "`spread` has no effect beside `error`"),
        (format!("{compare}[figure.f]\nkind = \"cactus\"\nfrom = \"c\"\nx = \"size\""), "`x` has no effect"),
        (format!("{compare}par = 10"), "`par` has no effect without `limit`"),
        (format!("{compare}limit = 9\npar = 0"), "this `par` makes an unsolved run cost nothing"),
        (format!("{compare}tie = 0.1"), "`tie` has no effect without `baseline`"),
        (format!("{compare}baseline = \"old\"\nseed = 1"), "interval = \"bootstrap\""),
        (format!("{table}subtotal = true"), "`subtotal` has no effect without `group`"),
        (format!("{table}best_in = \"row\""), "`best_in` has no effect without `best`"),
        (format!("{table}digits = 2\ndecimals = 2"), "`digits` has no effect beside `decimals`"),
        (format!("{table}columns = [{{ column = \"time\", total = \"mean\" }}]"), "add `total = true`"),
        ("[source.s]\npath = \"runs.csv\"\nburn_in = 1".to_owned(), "`burn_in` has no effect on the format csv"),
        ("[source.s]\npath = \"runs.csv\"\nformat = \"csv\"\ntake = \"sum\"".to_owned(), "`take` has no effect"),
    ];
    for (recipe, message) in cases {
        warns(&Folder::project(RUNS, &recipe), &["warning[no-effect]", message]);
    }
    Folder::project(RUNS, &format!("{compare}top = 0")).fails(&["build"], &["`top` must be 1 or more"]);
}

#[test]
fn a_name_that_matches_nothing_gets_a_suggestion() {
    let cases = [
        ("order = [\"neww\"]", "new"),
        ("labels = { tiem = \"Time\" }", "time"),
        ("[table.t]\nfrom = \"runs\"\nlabels = { Old = \"Before\" }", "old"),
        ("[figure.f]\nkind = \"bars\"\nfrom = \"runs\"\nx = \"tool\"\ny = \"time\"\norder = \"oldd\"", "old"),
        ("[set.\"n_{tool}\"]\nfrom = \"runs\"\neach = [\"old\", \"neww\"]", "new"),
        ("[value.old_n]\nis = \"1\"\n[table.t]\nfrom = \"runs\"\ncolumns = [{ value = \"{tool}_m\" }]", "old_n"),
        ("[source.s]\npath = \"runs.csv\"\ntext = \"sizes\"", "size"),
        ("[section.s]\nwhen = \"0\"\nfiles = \"tables/u.tex\"\n[table.t]\nfrom = \"runs\"", "tables/t.tex"),
        (
            "[compare.c]\nfrom = \"runs\"\ntool = \"tool\"\nbenchmark = \"benchmark\"\nmeasure = \"time\"\nrename.neww = \"N\"",
            "new",
        ),
    ];
    for (recipe, meant) in cases {
        warns(&Folder::project(RUNS, recipe), &["warning[unmatched-name]", &format!("did you mean `{meant}`?")]);
    }
    Folder::project(RUNS, "[set.\"n_{toool}\"]\nfrom = \"runs\"\neach = [\"old\"]")
        .fails(&["build"], &["doubt[unfilled-name]", "did you mean `tool`?"]);
    Folder::project(RUNS, "[params]\nwho = \"old\"\n[set.n]\nfrom = \"runs\"\nwhere = \"tool = '${whoo}'\"")
        .fails(&["build"], &["doubt[unfilled-name]", "did you mean `who`?"]);
    let typo = "[params]\nmost = 1\n[table.t]\nfrom = \"runs\"\ntop = \"${mots}\"";
    Folder::project(RUNS, typo).fails(&["build"], &["no parameter is named `mots`", "did you mean `most`?"]);
}

#[test]
fn names_that_are_filtered_out_or_only_name_a_group_are_quiet() {
    let recipe = r#"
        params = { price = 3 }
        [view.v]
        sql = "SELECT tool, time FROM runs WHERE tool = 'new'"
        [table.t]
        from = "v"
        labels = { old = "Before", Total = "All" }
        marks = { timeout = "T" }
        caption = "For ${price}."
        [set."{label}_{tool}"]
        from = "runs"
        each = "SELECT tool, upper(tool) || '1' AS label FROM runs"
        [set."n_{status}"]
        from = "runs"
        each = ["OK", "timeout"]"#;
    Folder::project(RUNS, recipe).ok(&["build", "--strict"]);
}

fn with_template(text: &str) -> Folder {
    let recipe = "templates = \"paper\"\n[value.name]\nis = \"'a_b'\"\n[value.tiny]\nis = \"0.00000123\"";
    let folder = Folder::project(RUNS, recipe);
    folder.write("paper/t.tex", text);
    folder
}

#[test]
fn a_misspelt_column_in_a_condition_is_warned_of() {
    let templates = [
        "<@ for r in rows('runs') @><@ if r.tiem @>x<@ endif @><@ endfor @>",
        "<@ for r in runs | sort(attribute='time') @><@ if r['tiem'] @>x<@ endif @><@ endfor @>",
        "<@ set first = rows('runs') | first @><@ if first.tiem @>x<@ endif @>",
    ];
    for template in templates {
        with_template(template).fails(&["build"], &["paper/t.tex:1", "`tiem`", "did you mean `time`?"]);
    }
    let fine = "<@ for r in rows('runs') @><@ if r.time and loop.first and r.odd is undefined and r.tool != 'a.b' @>x<@ endif @><@ endfor @>\
                <@ for t in benchtex.tables @>@@t.file@@<@ endfor @>";
    with_template(fine).ok(&["build", "--strict"]);
}

#[test]
fn joined_text_is_escaped_once() {
    let folder = with_template(
        "@@ '%' ~ shown('name') ~ val('name') @@ @@ (val('tiny') | digits(n=2)) ~ '_' @@ @@ (shown('name') ~ '\\\\,') | safe @@",
    );
    folder.ok(&["build"]);
    assert_eq!(folder.read("build/t.tex"), r"\%a\_ba\_b \ensuremath{1.2{\times}10^{-6}}\_ a\_b\,");
}
