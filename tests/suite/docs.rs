//! The commands and recipes in the documentation run.

use std::path::Path;

use crate::fixture::{BINARY, Folder, Run};

/// Follows a page from top to bottom in `folder`.
///
/// A block `sh` is run, `toml FILE` and the like are added to FILE, and `text` must be in the last output.
pub fn follow(page: &str, folder: &Folder, with_latex: bool) {
    let text = std::fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join(page)).unwrap();
    let path = format!("{}:{}", Path::new(BINARY).parent().unwrap().display(), std::env::var("PATH").unwrap());
    let mut output = String::new();
    let mut commands = 0;
    for (info, block) in text.split("```").skip(1).step_by(2).map(|block| block.split_once('\n').unwrap()) {
        match info.split_once(' ').unwrap_or((info, "")) {
            ("sh", "") => {
                let script = if with_latex { block.to_owned() } else { block.replace(" --pdf", "") };
                let run = Run::of(folder.program("sh", &["-ec", &script]).env("PATH", &path)).exits(0);
                (output, commands) = (run.stderr + &run.stdout, commands + 1);
            }
            ("text", "") => crate::fixture::contains(&output, &block.lines().collect::<Vec<_>>()),
            (_, "") => {}
            (_, file) => {
                folder.write(file, std::fs::read_to_string(folder.path(file)).unwrap_or_default() + "\n" + block)
            }
        }
    }
    assert!(commands > 0, "{page} has no commands");
}

fn with_examples() -> Folder {
    let folder = Folder::with(&[]);
    folder.copy("docs/tutorial", ".");
    folder
}

#[test]
fn the_tutorial_runs() {
    follow("docs/tutorial.md", &with_examples(), false);
}

#[test]
#[ignore = "needs LaTeX"]
fn the_tutorial_compiles() {
    let folder = with_examples();
    follow("docs/tutorial.md", &folder, true);
    assert!(folder.path("build/main.pdf").exists());
}

#[test]
fn the_page_on_changes_runs() {
    let folder = Folder::with(&[]);
    folder.copy("docs/changes", ".");
    follow("docs/changes.md", &folder, false);
}

#[test]
fn the_reference_pages_run() {
    for page in ["commands", "init", "shaping", "gpurepair", "sweep", "typst-and-markdown"] {
        let folder = with_examples();
        folder.copy("data", "data");
        follow(&format!("docs/{page}.md"), &folder, false);
    }
    let folder = with_examples();
    for page in ["recipe", "compare", "numbers-and-markup", "tables-and-figures", "figures", "templates", "checking"] {
        follow(&format!("docs/{page}.md"), &folder, false);
    }
}
