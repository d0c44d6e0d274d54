//! The manual's commands and recipes run, and its links lead somewhere.

use std::path::{Path, PathBuf};

use regex::Regex;

use crate::fixture::{BINARY, Folder, Run, contains};

/// These pages of the reference add to one recipe, in this order.
const ONE_RECIPE: [&str; 7] = ["recipe", "compare", "numbers", "tables", "figures", "templates", "checking"];

/// They take many minutes, and a verdict of theirs would depend on the machine.
const NOT_IN_CI: [&str; 3] = ["make bench", "fuzz", ".ci/run"];

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// By their paths from the root.
fn pages() -> Vec<String> {
    let mut pages = vec!["README.md".to_owned()];
    for file in walkdir::WalkDir::new(root().join("docs")).sort_by_file_name() {
        let path = file.unwrap().path().strip_prefix(root()).unwrap().to_str().unwrap().replace('\\', "/");
        if path.ends_with(".md") {
            pages.push(path);
        }
    }
    pages
}

fn read(page: impl AsRef<Path>) -> String {
    std::fs::read_to_string(root().join(page)).unwrap()
}

/// What follows each opening fence, and the block.
fn blocks(text: &str) -> impl Iterator<Item = (&str, &str)> {
    text.split("```").skip(1).step_by(2).map(|block| block.split_once('\n').unwrap())
}

/// Follows a page from top to bottom in `folder`, and gives the number of blocks that it ran.
///
/// A block `sh` is run, `toml FILE` and the like are added to FILE, and `text` must be in the last output.
pub fn follow(page: &str, folder: &Folder, with_latex: bool) -> usize {
    let path = format!("{}:{}", Path::new(BINARY).parent().unwrap().display(), std::env::var("PATH").unwrap());
    let mut output = String::new();
    let mut commands = 0;
    for (info, block) in blocks(&read(page)) {
        match info.split_once(' ').unwrap_or((info, "")) {
            ("sh", "") if !with_latex && block.contains("latexmk") => {}
            ("sh", "") => {
                println!("{page}:\n{block}");
                let script = if with_latex { block.to_owned() } else { block.replace(" --pdf", "") };
                let run = Run::of(folder.program("sh", &["-ec", &script]).env("PATH", &path)).exits(0);
                output = run.stderr + &run.stdout;
                commands += 1;
            }
            ("text", "") => contains(&output, &block.lines().collect::<Vec<_>>()),
            (_, "") => {}
            (_, file) => {
                folder.write(file, std::fs::read_to_string(folder.path(file)).unwrap_or_default() + "\n" + block)
            }
        }
    }
    commands
}

fn follow_all(with_latex: bool) {
    let with_examples = || {
        let folder = Folder::with(&[]);
        folder.copy("docs/examples", ".");
        folder.copy("docs/gallery", ".");
        folder.copy("data", "data");
        folder
    };
    let chained = ONE_RECIPE.map(|name| format!("docs/reference/{name}.md"));
    let folder = with_examples();
    let mut commands: usize = chained.iter().map(|page| follow(page, &folder, with_latex)).sum();
    for page in pages().iter().filter(|page| !chained.contains(page)) {
        commands += follow(page, &with_examples(), with_latex);
    }
    assert!(commands > 40, "only {commands} blocks were run");
}

#[test]
fn the_commands_of_every_page_run() {
    follow_all(false);
}

#[test]
#[ignore = "needs LaTeX and Typst"]
fn the_commands_of_every_page_run_and_compile() {
    follow_all(true);
}

/// A `console` block has the commands that build and test benchtex itself, which cannot run within its tests.
#[test]
fn the_other_commands_are_those_of_ci() {
    let ci = read(".ci/run");
    for page in pages() {
        for (info, block) in blocks(&read(&page)) {
            assert!(!info.is_empty() && !["bash", "shell"].contains(&info), "{page} has a block that is not run");
            for command in block.lines().filter_map(|line| line.strip_prefix("$ ")) {
                let is_run =
                    ci.lines().any(|line| !line.starts_with('#') && line.trim_end_matches(')').ends_with(command));
                assert!(is_run || NOT_IN_CI.iter().any(|slow| command.contains(slow)), "{page}: {command}");
            }
        }
    }
}

fn anchors(text: &str) -> Vec<String> {
    let headings = text.lines().filter(|line| line.starts_with('#')).map(|line| line.trim_start_matches('#').trim());
    let kept = |letter: &char| letter.is_alphanumeric() || ['-', '_'].contains(letter);
    headings.map(|heading| heading.to_lowercase().replace(' ', "-").chars().filter(kept).collect()).collect()
}

#[test]
fn every_link_leads_to_a_file_and_a_heading_and_every_page_is_linked() {
    let link = Regex::new(r"\]\(([^)#:]*)(?:#([^)]*))?\)").unwrap();
    let mut reached: Vec<PathBuf> = Vec::new();
    for page in pages() {
        let own = root().join(&page);
        for found in link.captures_iter(&read(&page)) {
            let target = if found[1].is_empty() { own.clone() } else { own.with_file_name(&found[1]) };
            assert!(target.exists(), "{page}: {}", &found[0]);
            if let Some(anchor) = found.get(2) {
                assert!(anchors(&read(&target)).contains(&anchor.as_str().to_owned()), "{page}: {}", &found[0]);
            }
            reached.push(target.canonicalize().unwrap());
        }
    }
    for page in pages() {
        assert!(reached.contains(&root().join(&page).canonicalize().unwrap()), "no page links to {page}");
    }
}
