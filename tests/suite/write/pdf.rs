//! `--pdf` builds what latexmk builds, and says where a paper is at fault.

use crate::fixture::{Folder, RUNS, Run, contains};
use crate::write::latex::{document, text_of};

const BIB: &str = "@misc{k, key = {k}, author = {Example Group}, title = {Cited}, year = 2020}\n";

fn cites(database: &str) -> String {
    format!("\\cite{{k}}\\bibliographystyle{{plain}}\\bibliography{{{database}}}")
}

/// `main` is a path among the templates in `templates`.
fn paper(templates: &str, main: &str, text: &str) -> Folder {
    let folder = Folder::project(RUNS, &format!("templates = '{templates}'"));
    folder.write(&format!("{templates}/{main}"), text);
    folder
}

#[track_caller]
fn shows(folder: &Folder, pdf: &str, parts: &[&str]) {
    folder.ok(&["build", "--pdf", "--strict"]);
    contains(&text_of(folder, &format!("build/{pdf}")), parts);
}

#[test]
#[ignore = "needs LaTeX"]
fn a_bibliography_is_found_from_where_the_author_keeps_the_paper() {
    for (templates, main, database, file) in [
        ("paper", "main.tex", "./refs", "paper/refs.bib"),
        ("paper", "my-thesis.tex", "\\jobname", "paper/my-thesis.bib"),
        ("doc/paper", "main.tex", "../refs", "doc/refs.bib"),
        ("paper", "a, é/main.tex", "../refs", "paper/refs.bib"),
        ("paper", "sub/main.tex", "./refs", "paper/sub/refs.bib"),
    ] {
        let folder = paper(templates, main, &document("{article}", "", &cites(database)));
        folder.write(file, BIB);
        shows(&folder, &main.replace(".tex", ".pdf"), &["[1]", "Cited"]);
    }
}

#[test]
#[ignore = "needs LaTeX"]
fn a_bbl_file_serves_only_without_its_database() {
    let folder = paper("paper", "main.tex", &document("{article}", "", &cites("refs")));
    folder.fails(&["build", "--pdf"], &["BibTeX failed: I couldn't open database file refs.bib"]);
    folder.write("paper/main.bbl", "\\begin{thebibliography}{1}\\bibitem{k} Stored.\\end{thebibliography}");
    shows(&folder, "main.pdf", &["[1]Stored"]);
    folder.write("paper/refs.bib", BIB);
    shows(&folder, "main.pdf", &["Cited"]);
    folder.write("paper/refs.bib", "\n@misc{k, title = {A} year = 2020}\n");
    folder.fails(&["build", "--pdf"], &["paper/refs.bib:2: BibTeX failed: I was expecting"]);
}

#[test]
#[ignore = "needs LaTeX and Biber"]
fn biber_runs_and_undefined_citations_are_placed() {
    let preamble = "\\usepackage{biblatex}\\addbibresource{../refs.bib}";
    let folder =
        paper("paper", "main.tex", &document("{article}", preamble, "\\cite{k}\\input{part}\\printbibliography"));
    folder.write("refs.bib", BIB);
    folder.write("paper/part.tex", "<@ for row in runs @>\n@@row.tool@@\n<@ endfor @>\n\\cite{nosuch}\n");
    folder.ok(&["build", "--pdf"]).says(&["undefined citation (1 case): `nosuch` at paper/part.tex:4"]);
    contains(&text_of(&folder, "build/main.pdf"), &["Cited"]);
    std::fs::remove_file(folder.path("refs.bib")).unwrap();
    folder.fails(&["build", "--pdf"], &["Biber failed: Cannot find '../refs.bib'"]);
}

#[test]
#[ignore = "needs LaTeX"]
fn a_thesis_is_compiled_where_it_stands_whatever_its_folder_is_called() {
    let folder = Folder::with(&[
        ("Thèse, v2/report.toml", "main = 'thesis.tex'\n[value.v]\nis = '42'"),
        ("Thèse, v2/ch/a.tex", "Year \\the\\year, \\val{v} \\cite{k}"),
        // From a run by hand, before the citation was there.
        ("Thèse, v2/ch/a.aux", "\\relax\n"),
        ("Thèse, v2/refs.bib", BIB),
    ]);
    let body = "\\include{ch/a}\\bibliographystyle{plain}\\bibliography{refs}";
    folder.write("Thèse, v2/thesis.tex", document("{report}", "\\input{build/values}", body));
    let before = folder.snapshot("Thèse, v2/ch");
    folder.ok(&["build", "Thèse, v2", "--pdf", "--strict"]);
    let year = Run::of(&mut folder.program("date", &["+%Y"])).stdout;
    contains(&text_of(&folder, "Thèse, v2/build/thesis.pdf"), &[&format!("Year{},42[1]", year.trim()), "Cited"]);
    assert!(before == folder.snapshot("Thèse, v2/ch") && !folder.path("Thèse, v2/thesis.aux").exists());
}

#[test]
#[ignore = "needs XeLaTeX and LuaLaTeX"]
fn the_engine_comes_from_a_comment_or_from_the_recipe() {
    let text = document("{article}", "\\usepackage{fontspec}\\usepackage{iftex}", "\\ifXeTeX By Xe\\else By Lua\\fi");
    let folder = paper("paper", "main.tex", &format!("% !TeX program = XeLaTeX\n{text}"));
    shows(&folder, "main.pdf", &["ByXe"]);
    folder.write("report.toml", format!("engine = 'lualatex'\n{}", folder.read("report.toml")));
    let writes = format!(
        "\\directlua{{local _, why = io.open('{}', 'w') tex.print(why) os.remove('{}')}}By Lua",
        folder.path("escaped").display(),
        folder.path("runs.csv").display()
    );
    folder.replace("paper/main.tex", "By Lua", &writes);
    shows(&folder, "main.pdf", &["writeonlytoitsscratchfolder", "ByLua"]);
    assert!(!folder.path("escaped").exists() && folder.path("runs.csv").exists());
}

#[test]
#[ignore = "needs LaTeX"]
fn a_chapter_of_subfiles_is_never_the_main_file() {
    let folder = paper("paper", "thesis.tex", &document("{report}", "\\usepackage{subfiles}", "Whole \\subfile{a}"));
    folder.write("paper/a.tex", document("[thesis]{subfiles}", "", "part"));
    folder.write("paper/a-note.tex", "% \\documentclass{article}\n");
    shows(&folder, "thesis.pdf", &["Wholepart"]);
}

#[test]
#[ignore = "needs LaTeX"]
fn an_error_in_markup_is_at_its_section_and_xcolor_may_follow_the_packages() {
    let preamble = "\\input{packages}\\usepackage[table, dvipsnames,svgnames,x11names]{xcolor}";
    let body = "\\textcolor{BrickRed}{a}\\textcolor{DarkKhaki}{b}\\textcolor{Azure4}{c}\\rowcolors{1}{red}{blue}\\input{tables/t}";
    let folder = paper("paper", "main.tex", &document("{article}", preamble, body));
    folder.write(
        "report.toml",
        folder.read("report.toml") + "[table.t]\nfrom = 'runs'\nlabels.old = { text = 'Old', tex = '\\oops' }",
    );
    folder.fails(&["build", "--pdf"], &["Undefined control sequence `\\oops`", "[table.t]"]);
    folder.replace("report.toml", "\\oops", "\\textsc{Old}");
    shows(&folder, "main.pdf", &["abc"]);
    assert!(!folder.read("build/.benchtex/latex/main.log").contains("compatibility mode"));
}

#[test]
#[ignore = "needs LaTeX"]
fn the_main_file_is_none_that_another_inputs_and_a_missing_list_is_named() {
    let folder =
        paper("paper", "top.tex", "\\documentclass{article}\\usepackage{nomencl}\\makenomenclature\\input{body}");
    folder.write("paper/body.tex", "\\begin{document}Body\\nomenclature{a}{b}\\printnomenclature\\end{document}");
    folder.ok(&["build", "--pdf"]).says(&["top.pdf", "is left out", "top.nls"]);
}

#[test]
#[ignore = "needs LaTeX"]
fn a_figure_with_markup_is_set_in_the_paper_that_has_its_macros() {
    let folder =
        paper("paper", "main.tex", &document("{article}", "\\input{packages}\\def\\tool{Mine}", "\\input{figures/f}"));
    let figure = "[figure.f]\nkind = 'bars'\nfrom = 'runs'\nx = 'tool'\ny = 'time'\nlabels.new = { text = 'New', tex = '\\tool' }";
    folder.write("report.toml", folder.read("report.toml") + figure);
    shows(&folder, "main.pdf", &["Mine"]);
}
