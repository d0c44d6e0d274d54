//! A LaTeX template names the files and floats beside it plainly. `tex_root` and `prefix` change their real names.

use std::sync::LazyLock;

use regex::bytes::{Captures, Regex};

use super::{Content, Origin, Outputs, Renderer, latex};
use crate::base::paths;

/// A command of LaTeX or pgfplots that reads a file, with its options, and then the file.
static PATH: LazyLock<Regex> = LazyLock::new(|| {
    let command = r"\\(?:input|include|includegraphics|pgfplotstable[a-z]+)\*?|\b(?:table|file)";
    Regex::new(&format!(r"(?<before>(?:{command})\s*(?:\[[^\]]*\]\s*)?\{{)(?<name>[^{{}}\\]+)"))
        .expect("it is a constant")
});
/// The label of a float as an argument, or as one of a list.
static LABEL: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?<before>\\label\{|[{\[,]\s*)(?<name>(?:tab|fig):[^,{}\]\s]+)").expect("it is a constant")
});

/// Changes each `name` that `change` has a new one for. That is also given the text before the name.
fn replace(text: &[u8], regex: &Regex, change: impl Fn(&str, &str) -> Option<String>) -> Vec<u8> {
    let replaced = |found: &Captures| {
        let (before, name) = (String::from_utf8_lossy(&found["before"]), String::from_utf8_lossy(&found["name"]));
        change(&before, &name).map_or(found[0].to_vec(), |name| [&found["before"], name.as_bytes()].concat())
    };
    regex.replace_all(text, replaced).into_owned()
}

impl Renderer<'_> {
    /// Whether the main file stands outside the output folder, so that paths from there differ from a template's.
    pub(super) fn serves_outer_document(&self) -> bool {
        let setting = &self.recipe.setting;
        self.recipe.tex_root.is_some()
            && !paths::resolved(&setting.tex_root).starts_with(paths::resolved(&setting.output))
    }

    /// The label of the generated float that `tab:NAME` or `fig:NAME` means.
    fn label_of(&self, name: &str, outputs: &Outputs) -> Option<String> {
        let (kind, float) = name.split_once(':')?;
        let (folder, has_caption) = match kind {
            "tab" => ("tables", self.report.tables.iter().any(|table| table.name == float && table.caption.is_some())),
            "fig" => {
                ("figures", self.report.figures.iter().any(|figure| figure.name == float && figure.caption.is_some()))
            }
            _ => return None,
        };
        let origin = outputs.origins.get(&format!("{}{folder}/{float}.tex", self.folder));
        (has_caption && matches!(origin, Some(Origin::Section(_))))
            .then(|| latex::label(kind, self.recipe.prefix.as_deref(), float))
    }

    /// The path from `tex_root` of the output that `name` means. LaTeX adds the ending.
    fn path_of(&self, name: &str, outputs: &Outputs) -> Option<String> {
        let is_output = |ending: &&str| outputs.files.contains_key(&format!("{}{name}{ending}", self.folder));
        ["", ".tex", ".pdf", ".png", ".jpg"].iter().any(is_output).then(|| format!("{}{name}", self.from_main))
    }

    /// Makes the rendered templates' paths start from `tex_root`, and gives their references the `prefix`.
    pub(super) fn complete_references(&self, outputs: &mut Outputs) {
        let has_outer_root = self.serves_outer_document();
        if !has_outer_root && self.recipe.prefix.is_none() {
            return;
        }
        for template in self.templates.iter().filter(|template| template.name.ends_with(".tex")) {
            let path = format!("{}{}", self.folder, template.name);
            let Some(text) = outputs.files.get(&path).and_then(Content::bytes) else { continue };
            let label =
                |before: &str, name: &str| if before.contains("label") { None } else { self.label_of(name, outputs) };
            let mut completed = replace(text, &LABEL, label);
            if has_outer_root {
                completed = replace(&completed, &PATH, |_, name| self.path_of(name, outputs));
            }
            outputs.files.insert(path, Content::Bytes(completed));
        }
    }
}
