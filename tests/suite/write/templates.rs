use crate::fixture::{COMPARE, Folder, RUNS};

fn project(name: &str, template: &str) -> Folder {
    let values = "[value.low]\nis = \"9.5\"\ndecimals = 2\n[value.high]\nis = \"10.0\"\ndecimals = \
                  2\n[value.text]\nis = \"'a_b & <c>'\"\n[set.slow]\nfrom = \"runs\"\nwhere = \"time BETWEEN 30 AND \
                  50\"\n";
    let folder = Folder::project(RUNS, &format!("templates = \"paper\"\n{values}{COMPARE}"));
    folder.write(&format!("paper/{name}"), template);
    folder
}

fn rendered(name: &str, template: &str) -> String {
    let folder = project(name, template);
    folder.ok(&["build"]);
    folder.read(&format!("build/{name}"))
}

#[test]
fn a_name_is_shown_and_val_is_the_number() {
    let cases = [
        ("@@low@@ @@ high @@ @@main.old.solved@@ @@main.old.time_common@@", "9.50 10.00 3 --"),
        ("<@ if val('low') < val(\"high\") and low < high @>less<@ endif @>", "less"),
        ("@@ val('main.new.par2') | digits(n=2) @@ @@ (low / 3) | decimals(n=1) @@ @@ low + 0.1 @@", "59 3.2 9.6"),
        (
            "@@text@@ @@ text | upper @@ @@ '\\\\bf' | safe @@",
            "a\\_b \\& \\textless{}c\\textgreater{} A\\_B \\& \\textless{}C\\textgreater{} \\bf",
        ),
        (
            "@@slow@@:\n  <@ for row in slow @>\n@@row.tool@@ & @@ row.time @@\\\\\n  <@ endfor @>\n<@# why #@>\nend",
            "2:\nold & 50\\\\\nnew & 30\\\\\nend",
        ),
        ("<@ for r in slow @><@ for r in [{'k': 1}] @><@ if r.k @>y<@ endif @><@ endfor @><@ endfor @>", "yy"),
        ("\\\\@@low@@ \\quad@@low@@ 5\\% @@low@@ % @@low@@", "\\\\9.50 \\quad9.50 5\\% 9.50 % 9.50"),
    ];
    for (template, expected) in cases {
        assert_eq!(rendered("t.tex", template), expected);
    }
    assert_eq!(rendered("t.html", "@@text@@"), "a_b &amp; &lt;c&gt;");
}

#[test]
fn latex_of_its_own_stays_as_it_is() {
    let latex = "\\ifnum1<#1 {{x}} {% y\n\\@@input a \\@@input b\n\\let\\x\\pgf@@a \\pgf@@b\nalone @@ \
                 here\n\\begin{tabular}{@{}l<{x}@{}}\n% @@gone@@ <@ if gone @>\n\\ifx<@tempa\n";
    assert_eq!(rendered("t.tex", &format!("{latex}<@ if true @>@@low@@<@ endif @>")), format!("{latex}9.50"));
    for copied in ["a.cls", "a.sty", "a.bst", "a.bib", "a.png"] {
        assert_eq!(rendered(copied, "@@gone@@\r\n"), "@@gone@@\r\n");
    }
}

#[test]
fn an_unknown_name_is_an_error_with_its_line() {
    let mistakes = [
        ("\n@@hihg@@", "did you mean `high`"),
        ("\n<@ if hihg @>x<@ endif @>", "did you mean `high`"),
        ("\n@@ val('main.old.solvd') @@", "did you mean `main.old.solved`"),
        ("<@ for row in slow @>\n@@ row.tiem @@\n<@ endfor @>", "tiem"),
        ("<@ for row in slow @>\n<@ if row.tiem @>x<@ endif @><@ endfor @>", "did you mean `time`"),
        ("\n<@ if low", "never closed"),
    ];
    for (template, cause) in mistakes {
        project("t.tex", template).fails(&["build"], &["t.tex:2: ", cause]);
    }
}
