//! The text of a chapter, and the templates that give it.

use serde::Serialize;
use toml::Table as Keys;

use super::draft::Draft;
use super::toml_text::{self};
use crate::base::diagnostic::{Code, Diagnostic, Result, counted};
use crate::base::paths;
use crate::recipe::builtin;
use crate::write::{latex, template, typst};

/// One part of the recipe and of the paper.
#[derive(Serialize)]
pub struct Chapter {
    /// As LaTeX, and as Typst.
    pub title: String,
    pub typst_title: String,
    pub recipe: String,
    /// The name of its comparison.
    pub comparison: Option<String>,
    pub has_failures: bool,
    pub has_benchmarks: bool,
    pub has_gaps: bool,
    pub inputs: Vec<String>,
    /// What `init` says of it.
    #[serde(skip)]
    pub summary: String,
}

pub fn fill(template: &str, context: &impl Serialize) -> Result<String> {
    let text = builtin::text(&format!("init/{template}")).replace("%>\n", "%>");
    template::tera_with(["<%", "%>", "<<", ">>", "<!", "!>"])
        .and_then(|tera| tera.render_str(&text, &tera::Context::from_serialize(context)?, false))
        .map_err(|error| Diagnostic::new(Code::Internal, format!("the built-in template {template} failed: {error}")))
}

/// What the names of some files start with.
pub fn title(files: &[&str]) -> String {
    let stems: Vec<&str> = files.iter().map(|file| paths::stem(file).trim_end_matches(".results")).collect();
    let mut starts = stems[0].char_indices().rev().map(|(at, c)| &stems[0][..at + c.len_utf8()]);
    let title = match starts.find(|start| stems.iter().all(|stem| stem.starts_with(start))) {
        Some(start) if stems.iter().all(|stem| *stem == start) => start,
        Some(start) => start.rsplit_once(['-', '_', '.']).map_or("", |(words, _)| words),
        None => "",
    };
    if title.len() < 3 { "Results" } else { title }.to_owned()
}

/// For a comment, which ends at a line end.
pub fn on_one_line(text: &str) -> String {
    text.replace(char::is_control, " ")
}

impl Chapter {
    pub fn new(title: &str, recipe: String, summary: String) -> Self {
        let input = |line: &str| {
            ["table", "figure"].iter().find_map(|kind| {
                Some(format!("{kind}s/{}", line.strip_prefix(&format!("[{kind}."))?.split_once(']')?.0))
            })
        };
        let inputs = recipe.lines().filter_map(input).collect();
        Self {
            // A template would take two of them for a placeholder.
            title: latex::breakable(title).replace('@', "{@}"),
            typst_title: typst::escape(title),
            inputs,
            recipe,
            summary,
            comparison: None,
            has_failures: false,
            has_benchmarks: false,
            has_gaps: false,
        }
    }

    /// A built-in recipe's sections, reading the files of `location`.
    pub fn of_preset(draft: &Draft, location: &Keys) -> Self {
        let format = draft.format;
        let text = builtin::recipe(&format.to_string()).expect("the format has a built-in recipe");
        let title = text.lines().find_map(|line| line.strip_prefix("title = ")).unwrap_or_default().trim_matches('"');
        let sections = text.split_once("\n\n").map_or(text, |(_, sections)| sections);
        let summary =
            format!("{} in the format {format}: using its built-in recipe.", counted(draft.files.len(), "file"));
        let mut recipe = String::new();
        for question in &draft.questions {
            recipe += &format!("[question.{format}_{}]\nask = {}\n\n", question.name, toml_text::quoted(&question.ask));
        }
        recipe += &sections.replacen("path = \".\"", &toml_text::lines(location).join("\n"), 1);
        Self::new(title, recipe, summary)
    }
}

/// A source's lines: its format, where its files are, and how they are read.
pub fn source_lines(draft: &Draft, location: &Keys) -> Vec<String> {
    [vec![format!("format = \"{}\"", draft.format)], toml_text::lines(location), toml_text::lines(&draft.keys)].concat()
}
