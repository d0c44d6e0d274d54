//! A LaTeX template names the files and floats beside it plainly. `tex_root` and `prefix` change their real names.

use std::sync::LazyLock;

use regex::bytes::{Captures, Regex};

use super::{Content, Origin, Outputs, Renderer, latex};
use crate::base::paths;

/// An argument, and the command before it if that is one that inputs or refers.
static ARGUMENT: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?<command>\\(?:input|include|[a-zA-Z]*ref\*?)\s*)?\{(?<name>[^{}\\\s]+)\}").expect("it is a constant")
});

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

    fn completed(&self, found: &Captures, has_outer_root: bool, outputs: &Outputs) -> Option<String> {
        let command = found.name("command").map_or("", |command| str::from_utf8(command.as_bytes()).unwrap_or(""));
        let name = str::from_utf8(&found["name"]).ok()?;
        let is_output = |ending: &str| outputs.files.contains_key(&format!("{}{name}{ending}", self.folder));
        if command.contains("ref") {
            return Some(format!("{command}{{{}}}", self.label_of(name, outputs)?));
        }
        // Under any other command, a bare `{main.tex}` may be meant as text.
        let is_file =
            if command.is_empty() { name.contains('/') && is_output("") } else { is_output("") || is_output(".tex") };
        (has_outer_root && is_file).then(|| format!("{command}{{{}{name}}}", self.from_main))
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
            let complete = |found: &Captures| {
                self.completed(found, has_outer_root, outputs).map_or(found[0].to_vec(), String::into_bytes)
            };
            let completed = ARGUMENT.replace_all(text, complete).into_owned();
            outputs.files.insert(path, Content::Bytes(completed));
        }
    }
}
