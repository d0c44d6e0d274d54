//! The edits of a paper as a diff, with the lines that load the values.

use std::path::Path;

use super::edit::{Citing, Edit};
use super::{Certainty, Finding};
use crate::base::paths;
use crate::paper::documents::Document;
use crate::recipe::Backend;
use crate::write::typst;

/// The way from a document to the values file, without its ending.
fn way_to_values(document: &Document, citing: &Citing) -> String {
    let setting = &citing.recipe.setting;
    let values = citing.recipe.generated_folder().join("values");
    let folder = document.path.parent().unwrap_or(Path::new(""));
    match (setting.templates_on_disk(), citing.is_template(document), document.language) {
        (Some(templates), true, Backend::Typst) => paths::relative(&templates.join("values"), folder),
        (_, true, _) => paths::relative(&values, &setting.tex_root),
        (_, false, _) => paths::relative(&values, folder),
    }
}

fn line_at(document: &Document, at: usize, line: &str) -> Edit {
    let end = if document.source.contains("\r\n") { "\r\n" } else { "\n" };
    Edit { bytes: at..at, text: format!("{line}{end}") }
}

/// Whether a LaTeX paper inputs benchtex's values file, built or not, and not one of its own by that name.
fn inputs_values(documents: &[Document]) -> bool {
    let is_values = |name: &str| paths::stem(name) == "values";
    let has_own =
        documents.iter().any(|document| is_values(&paths::with_slashes(&document.path)) && !document.is_generated());
    let mut inputs = documents.iter().flat_map(|document| &document.lexed.inputs);
    !has_own && inputs.any(|input| is_values(&input.file.name))
}

/// A second import does no harm, so one is added unless the file has one of all that the edits use.
fn import(document: &Document, edits: &[Edit], citing: &Citing) -> Option<Edit> {
    let start = format!("#import {}:", typst::string(&(way_to_values(document, citing) + ".typ")));
    let mut imported: Vec<&str> = Vec::new();
    let mut lines = document.source.lines();
    if let Some(names) = lines.find_map(|line| line.trim_start_matches('\u{feff}').strip_prefix(&start)) {
        imported.extend(names.split(',').map(str::trim));
    }
    let is_known =
        |edit: &Edit| imported.iter().any(|&name| name == "*" || edit.text.starts_with(&format!("#{name}(")));
    let first = document.source.len() - document.source.trim_start_matches('\u{feff}').len();
    (!edits.iter().all(is_known)).then(|| line_at(document, first, &format!("{start} val, valnum")))
}

fn diff_of(document: &Document, mut edits: Vec<Edit>) -> String {
    edits.sort_by_key(|edit| (edit.bytes.start, edit.bytes.end));
    let mut patched = String::new();
    let mut done = 0;
    for Edit { bytes, text } in edits {
        if bytes.start >= done {
            patched.extend([&document.source[done..bytes.start], &text]);
            done = bytes.end;
        }
    }
    patched += &document.source[done..];
    // `patch` takes a name up to a tab, and else up to a blank.
    let name = paths::relative(&document.path, Path::new(""));
    let end = if name.contains(' ') { "\t" } else { "" };
    let lines = similar::TextDiff::from_lines(&document.source, &patched);
    lines.unified_diff().header(&format!("a/{name}{end}"), &format!("b/{name}{end}")).to_string()
}

/// For `patch -p1` or `git apply`, in the current folder. It has no guesses.
pub fn unified_diff(documents: &[Document], findings: &[Finding], citing: &Citing) -> String {
    let mut edits: Vec<Vec<Edit>> = vec![Vec::new(); documents.len()];
    for finding in findings.iter().filter(|finding| finding.certainty == Certainty::Likely) {
        edits[finding.document].extend(finding.edit.clone());
    }
    let needs_input = edits.iter().any(|edits| !edits.is_empty()) && !inputs_values(documents);
    let mut diff = String::new();
    for (document, mut edits) in documents.iter().zip(edits) {
        match (document.language, document.lexed.begin_document) {
            (Backend::Latex, Some(at))
                if needs_input && document.lexed.document_class.as_deref() != Some("subfiles") =>
            {
                edits.push(line_at(document, at, &format!("\\input{{{}}}", way_to_values(document, citing))));
            }
            (Backend::Typst, _) => edits.extend(import(document, &edits, citing)),
            _ => {}
        }
        diff += &diff_of(document, edits);
    }
    diff
}
