//! The gallery of the manual has every kind of figure. Its pictures are their SVG snapshots:
//! `INSTA_UPDATE=always make test` draws them anew.

use std::path::Path;

use crate::fixture::{Folder, Run, contains};
use crate::manual::pages::follow;
use crate::write::latex::{document, pdflatex, text_of};

fn gallery() -> Folder {
    let folder = Folder::with(&[]);
    folder.copy("docs/gallery", ".");
    follow("docs/gallery.md", &folder, false);
    folder
}

fn pictures() -> Vec<String> {
    let links = regex::Regex::new(r"\(gallery/(\S+)\.svg\)").unwrap();
    links.captures_iter(include_str!("../../../docs/gallery.md")).map(|link| link[1].to_owned()).collect()
}

#[test]
fn the_pictures_are_those_of_the_recipes_and_show_every_kind() {
    let folder = gallery();
    for name in pictures() {
        let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("docs/gallery/{name}.svg"));
        let drawn = folder.read(&format!("build/figures/{name}.svg"));
        if std::env::var("INSTA_UPDATE").is_ok_and(|update| update == "always") {
            std::fs::write(&path, &drawn).unwrap();
        }
        assert!(std::fs::read_to_string(&path).unwrap() == drawn, "{} is stale", path.display());
    }

    let schema = folder.ok(&["schema"]).json();
    let recipe = folder.read("report.toml");
    for definition in ["FigureSpec", "FigureLayer"] {
        for kind in schema["definitions"][definition]["anyOf"].as_array().unwrap() {
            match kind["title"].as_str().unwrap() {
                "parts" => contains(&recipe, &["parts = "]),
                "versus" => contains(&recipe, &["kind = \"scatter\"\nfrom = \"main\""]),
                kind => contains(&recipe, &[&format!("kind = \"{kind}\"")]),
            }
        }
    }
}

#[test]
#[ignore = "needs LaTeX"]
fn pictures_embed_their_fonts_and_have_the_size_that_was_asked_for() {
    let folder = gallery();
    let tool = |name: &str, file: &str| Run::of(&mut folder.program(name, &[file])).exits(0).stdout;
    for name in pictures() {
        let fonts = tool("pdffonts", &format!("build/figures/{name}.pdf"));
        assert!(fonts.lines().count() > 2 && !fonts.contains("Type 3"), "{fonts}");
        assert!(fonts.lines().skip(2).all(|font| font.contains(" yes yes ")), "{fonts}");
    }
    // 12 cm, in the points of PDF and in pixels at 300 to the inch.
    contains(&tool("pdfinfo", "build/figures/slowdown.pdf"), &[" 340.1", "PDF version:     1.5"]);
    let png = std::fs::read(folder.path("build/figures/slowdown.png")).unwrap();
    assert_eq!(png[16..20], 1418u32.to_be_bytes());
    contains(&text_of(&folder, "build/figures/slowdown.pdf"), &["geomean", "Slowdown"]);
}

fn compiles_both_ways(class: &str, figure_width: &str, around: [&str; 2]) {
    let folder = gallery();
    folder.replace(
        "report.toml",
        "figure_width = \"column\"",
        &format!("figure_width = \"{figure_width}\"\ntex_root = \".\""),
    );
    folder.replace("report.toml", "]\nkind = ", "]\ncaption = \"Synthetic\"\nkind = ");
    folder.replace("report.toml", "]\nparts = ", "]\ncaption = \"Synthetic\"\nparts = ");
    let [before, after] = around;
    let inputs: String =
        pictures().iter().map(|name| format!("{before}\\input{{build/figures/{name}}}{after}\n")).collect();
    folder.write(
        "main.tex",
        document(class, "\\input{build/packages}\\title{Gallery}", &format!("\\maketitle\n{inputs}")),
    );
    let recipe = folder.read("report.toml");
    for draw in ["native", "pgfplots"] {
        folder.write("report.toml", format!("draw = \"{draw}\"\n{recipe}"));
        folder.ok(&["build"]);
        assert_eq!(folder.read("build/figures/tuning.tex").contains("\\addplot"), draw == "pgfplots");
        let log = pdflatex(&folder, ".").exits(0).stdout;
        assert!(!log.contains("Overfull \\hbox") && !log.contains("too large"), "{draw}: {log}");
        contains(&text_of(&folder, "main.pdf"), &["geomean", "compute-bound", "Allinstances", "Download"]);
    }
}

const PAGES: [&str; 2] = ["Text.\n\n", "\\clearpage"];

#[test]
#[ignore = "needs LaTeX"]
fn every_kind_compiles_in_ieeetran() {
    compiles_both_ways("[conference]{IEEEtran}", "column", PAGES);
}

#[test]
#[ignore = "needs LaTeX"]
fn every_kind_compiles_in_acmart() {
    compiles_both_ways("[sigconf]{acmart}", "column", PAGES);
}

#[test]
#[ignore = "needs LaTeX"]
fn every_kind_compiles_in_llncs() {
    compiles_both_ways("{llncs}", "text", PAGES);
}

#[test]
#[ignore = "needs LaTeX"]
fn every_kind_compiles_in_beamer() {
    compiles_both_ways("[aspectratio=169]{beamer}", "slide", ["\\begin{frame}{Results}", "\\end{frame}"]);
}
