//! Citing a value in place of a typed number, as a diff.

use std::ops::Range;
use std::path::Path;

use super::keys::{Key, Version};
use super::typed::Typed;
use super::{Certainty, Finding};
use crate::base::paths;
use crate::paper::documents::Document;
use crate::recipe::{Backend, Recipe};
use crate::write::{latex_values, typst};

fn is_template(document: &Document, recipe: &Recipe) -> bool {
    recipe
        .setting
        .templates_on_disk()
        .is_some_and(|folder| paths::resolved(&document.path).starts_with(paths::resolved(folder)))
}

/// How a document cites a key with `val` or `valnum`. Markdown can only as a template.
pub fn citation(language: Backend, function: &str, key: &str, recipe: &Recipe) -> String {
    let prefixed = latex_values::prefixed(recipe.prefix.as_deref(), key);
    match language {
        // The second spelling, with `\#`, also serves within a definition.
        Backend::Latex => {
            format!("\\{function}{{{}}}", latex_values::spellings(&prefixed)[usize::from(key.contains('#'))])
        }
        Backend::Typst => format!("#{function}({})", typst::string(&prefixed)),
        Backend::Markdown => format!("@@{key}@@"),
    }
}

/// Whether the source can be cut out without leaving a brace or a `$` alone.
fn is_whole(source: &str) -> bool {
    let count = |c: char| source.matches(c).count();
    let first_bracket = source.find(['{', '}']).map(|at| &source[at..=at]);
    count('{') == count('}') && first_bracket != Some("}") && count('$') == 0 && !source.contains(['*', '[', ']'])
}

/// Whether a value is shown in the typed number's unit and with its sign, so that it can stand in its place.
fn is_shown_alike(version: &Version, typed: &Typed) -> bool {
    let [own] = &version.shown[..] else { return false };
    let has_only_number =
        version.stored.shown[..own.bytes.start].trim_matches('+').is_empty() && own.end == version.stored.shown.len();
    let is_rounded_more = (own.value - typed.value).abs() <= 0.5 * (own.step + typed.step) || typed.equals(own.value);
    has_only_number && is_rounded_more && (own.unit.is_empty() || typed.unit.is_empty() || own.unit == typed.unit)
}

/// `None` unless the citation prints the same quantity as what it replaces.
pub(super) fn edit(
    document: &Document,
    typed: &Typed,
    key: &Key,
    is_stale: bool,
    recipe: &Recipe,
) -> Option<(Range<usize>, String)> {
    let now = key.now.as_ref()?;
    let matched = if is_stale { key.then.as_ref()? } else { now };
    let [own] = &now.shown[..] else { return None };
    let language = document.language;
    if !is_shown_alike(matched, typed)
        || matched.shown[0].unit != own.unit
        || (language == Backend::Markdown && !is_template(document, recipe))
    {
        return None;
    }
    let prose = &document.lexed.prose;
    let has_plus = now.stored.shown.starts_with('+') && prose.text[..typed.bytes.start].ends_with('+');
    let digits = prose.source_of(typed.bytes.clone());
    let all = prose.source_of(
        typed.bytes.start - usize::from(has_plus)..if own.unit.is_empty() { typed.bytes.end } else { typed.end },
    );
    let is_in_siunitx = document.lexed.plain_digits.iter().any(|group| group.contains(&digits.start));
    let wants_digits = is_in_siunitx || (typed.unit.is_empty() && !own.unit.is_empty());
    let has_same_digits = ["", "%", "×"].contains(&own.unit.as_str());

    let (bytes, function) = match is_whole(&document.source[all.clone()]) {
        true if !wants_digits => (all, "val"),
        _ if has_same_digits && language != Backend::Markdown && is_whole(&document.source[digits.clone()]) => {
            (digits, "valnum")
        }
        _ => return None,
    };
    let mut text = citation(language, function, key.name, recipe);
    if language == Backend::Typst {
        let line = document.source[..bytes.start].rsplit('\n').next().unwrap_or_default();
        let after = &document.source[bytes.end..];
        // In code a number may be computed with, which a text cannot.
        if line.trim_start().starts_with("#let") && line.trim_end().ends_with('=') {
            return None;
        }
        if after.starts_with(['(', '[', ';'])
            || after.strip_prefix('.').is_some_and(|rest| rest.starts_with(char::is_alphabetic))
        {
            text.push(';');
        }
    }
    Some((bytes, text))
}

/// The way from a document to the values file, without its ending.
fn way_to_values(document: &Document, recipe: &Recipe) -> String {
    let values = recipe.setting.output.join(recipe.tex_folder()).join("values");
    let folder = document.path.parent().unwrap_or(Path::new(""));
    match recipe.setting.templates_on_disk() {
        Some(templates) if is_template(document, recipe) && document.language == Backend::Typst => {
            paths::relative(&templates.join("values"), folder)
        }
        _ if is_template(document, recipe) => paths::relative(&values, &recipe.setting.tex_root),
        _ => paths::relative(&values, folder),
    }
}

/// The line that makes `val` known, and its place, if the document needs one.
fn loading(
    documents: &[Document],
    at: usize,
    is_edited: impl Fn(usize) -> bool,
    recipe: &Recipe,
) -> Option<(Range<usize>, String)> {
    let document = &documents[at];
    let way = way_to_values(document, recipe);
    let loads_values =
        |document: &Document| document.lexed.inputs.iter().any(|input| paths::stem(&input.file.name) == "values");
    let line_end = if document.source.contains("\r\n") { "\r\n" } else { "\n" };
    match document.language {
        Backend::Latex if (0..documents.len()).any(&is_edited) && !documents.iter().any(loads_values) => {
            document.lexed.begin_document.map(|at| (at..at, format!("\\input{{{way}}}{line_end}")))
        }
        Backend::Typst if is_edited(at) && !loads_values(document) => {
            let start = document.source.len() - document.source.trim_start_matches('\u{feff}').len();
            Some((start..start, format!("#import {}: val, valnum{line_end}", typst::string(&(way + ".typ")))))
        }
        _ => None,
    }
}

pub fn is_patched(finding: &Finding) -> bool {
    finding.certainty == Certainty::Likely && finding.edit.is_some()
}

/// For `patch -p1` or `git apply`, in the current folder. It has no guesses.
pub fn unified_diff(documents: &[Document], findings: &[Finding], recipe: &Recipe) -> String {
    let of = |at: usize| findings.iter().filter(move |finding| finding.document == at && is_patched(finding));
    let mut diff = String::new();
    for (at, document) in documents.iter().enumerate() {
        let mut edits: Vec<_> = of(at).filter_map(|finding| finding.edit.clone()).collect();
        edits.extend(loading(documents, at, |at| of(at).next().is_some(), recipe));
        edits.sort_by_key(|(bytes, _)| (bytes.start, bytes.end));
        let mut patched = String::new();
        let mut done = 0;
        for (bytes, text) in edits {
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
        diff += &lines.unified_diff().header(&format!("a/{name}{end}"), &format!("b/{name}{end}")).to_string();
    }
    diff
}
