//! What to type in place of a number so that the paper prints the same quantity, or why there is no such thing.

use std::ops::Range;

use indexmap::IndexMap;

use super::rank::Candidate;
use super::reading::Version;
use super::typed::Typed;
use crate::base::paths;
use crate::paper::documents::Document;
use crate::recipe::{Backend, Recipe};
use crate::report::Report;
use crate::text::NamedValue;
use crate::write::backend::{prefixed, writer};
use crate::write::latex::values::is_too_large;

#[derive(Clone)]
pub struct Edit {
    /// In the source.
    pub bytes: Range<usize>,
    pub text: String,
}

/// How a paper cites values.
pub struct Citing<'a> {
    pub recipe: &'a Recipe,
    /// Those that every values file has, as they are printed.
    named_values: IndexMap<String, NamedValue>,
    has_own_val: bool,
}

/// Whether the source can be cut out without leaving a brace or a `$` alone.
fn is_whole(source: &str) -> bool {
    let count = |c: char| source.matches(c).count();
    let closes_first = source.find('}').is_some_and(|close| !source[..close].contains('{'));
    count('{') == count('}') && !closes_first && !source.contains(['$', '*', '[', ']'])
}

/// The one number that a value shows, if that is the typed one in its unit and with its sign.
fn shown_alike<'v>(version: &'v Version, typed: &Typed) -> Option<&'v Typed> {
    let [own] = &version.shown[..] else { return None };
    let shown = &version.stored.shown;
    let has_only_number = shown[..own.bytes.start].trim_matches('+').is_empty() && own.end == shown.len();
    let is_same = (own.value - typed.value).abs() <= 0.5 * (own.step + typed.step) || typed.equals(own.value);
    let has_same_unit = own.unit.is_empty() || typed.unit.is_empty() || own.unit == typed.unit;
    (has_only_number && is_same && has_same_unit).then_some(own)
}

impl<'a> Citing<'a> {
    pub fn new(recipe: &'a Recipe, report: &Report, documents: &[Document]) -> Self {
        let mut named_values = report.analysis.named_values.0.clone();
        named_values.retain(|_, named_value| !named_value.raw);
        for table in report.tables.iter().filter(|table| !is_too_large(table)) {
            named_values.extend(table.cells().map(|(name, entry)| (name, entry.named_value())));
        }
        let has_own_val = documents.iter().any(|document| !document.is_generated() && document.lexed.defines_val);
        Self { recipe, named_values, has_own_val }
    }

    pub fn is_template(&self, document: &Document) -> bool {
        let templates = self.recipe.setting.templates_on_disk();
        templates.is_some_and(|folder| paths::resolved(&document.path).starts_with(paths::resolved(folder)))
    }

    /// `function` is `val` or `valnum`.
    pub fn citation(&self, language: Backend, function: &str, key: &str) -> String {
        let own = if self.has_own_val && language == Backend::Latex { "benchtex" } else { "" };
        let cited =
            writer(language).citation(&format!("{own}{function}"), &prefixed(self.recipe.prefix.as_deref(), key));
        cited.unwrap_or_else(|| format!("@@{key}@@"))
    }

    /// The error says why there is none, and what to do.
    pub fn edit(&self, document: &Document, typed: &Typed, best: &Candidate) -> Result<Edit, String> {
        let key = best.key;
        let Some(now) = &key.now else { return Err("the key has no value now".to_owned()) };
        let named_value =
            self.named_values.get(key.name).ok_or("it is raw, or a cell of a table with over 5000; cite it by hand")?;
        let own = match (best.version().and_then(|version| shown_alike(version, typed)), &now.shown[..]) {
            (Some(then), [own]) if then.unit == own.unit => own,
            _ => {
                return Err(format!(
                    "it is shown as {}; give it a `format` that prints what is typed",
                    named_value.shown
                ));
            }
        };
        if document.language == Backend::Markdown && !self.is_template(document) {
            return Err("Markdown can cite a value only as a template".to_owned());
        }

        let prose = &document.lexed.prose;
        let digits = prose.source_of(typed.bytes.clone());
        let is_in = |stretches: &[Range<usize>]| stretches.iter().any(|bytes| bytes.contains(&digits.start));
        if is_in(&document.lexed.code) {
            return Err("it stands in code, where a text might not serve; cite it by hand".to_owned());
        }
        let mut with_unit = typed.bytes.clone();
        if named_value.shown.starts_with('+') && prose.text[..with_unit.start].ends_with('+') {
            with_unit.start -= 1;
        }
        if !own.unit.is_empty() {
            with_unit.end = typed.end;
        }
        let with_unit = prose.source_of(with_unit);
        let is_in_siunitx = is_in(&document.lexed.plain_digits);
        let would_add_unit = typed.unit.is_empty() && !own.unit.is_empty();
        if !is_in_siunitx && !would_add_unit && is_whole(&document.source[with_unit.clone()]) {
            return Ok(self.cite(document, with_unit, "val", key.name));
        }

        // The plain digits must be the number that is shown, and outside siunitx also look like it.
        let is_that_number = named_value.digits().parse() == Ok(own.value);
        let looks_alike = is_in_siunitx || named_value.digits() == &now.stored.shown[own.bytes.clone()];
        if is_that_number
            && looks_alike
            && document.language != Backend::Markdown
            && is_whole(&document.source[digits.clone()])
        {
            return Ok(self.cite(document, digits, "valnum", key.name));
        }
        Err(format!(
            "it is shown as {}, and the markup around it cannot be replaced; cite it by hand",
            named_value.shown
        ))
    }

    fn cite(&self, document: &Document, bytes: Range<usize>, function: &str, key: &str) -> Edit {
        let mut text = self.citation(document.language, function, key);
        let after = &document.source[bytes.end..];
        let is_field = after.strip_prefix('.').is_some_and(|rest| rest.starts_with(char::is_alphabetic));
        if document.language == Backend::Typst && (after.starts_with(['(', '[', ';']) || is_field) {
            text.push(';');
        }
        Edit { bytes, text }
    }
}
