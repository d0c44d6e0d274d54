//! Collecting warnings and doubts. Those of one kind are one message with a count and a few examples.

use std::fmt::Display;

use indexmap::IndexMap;

use super::wording::with_rest;
use super::{Code, Diagnostic, Place, counted};

const EXAMPLES: usize = 3;

#[derive(Clone, Debug)]
struct Cases {
    warning: Diagnostic,
    count: usize,
    examples: Vec<String>,
}

/// By their place and message.
#[derive(Clone, Debug, Default)]
pub struct Warnings(IndexMap<String, Cases>);

impl Warnings {
    fn cases_of(&mut self, warning: Diagnostic) -> &mut Cases {
        debug_assert!(warning.code.level() != super::Level::Error, "{warning} has the code of an error");
        // One section's `allow` must not hide what another section says.
        let section = warning.spans.iter().find_map(|place| place.section.as_deref());
        self.0.entry(format!("{warning}{}", section.unwrap_or(""))).or_insert(Cases {
            warning,
            count: 0,
            examples: Vec::new(),
        })
    }

    pub fn add(&mut self, warning: Diagnostic) {
        self.cases_of(warning);
    }

    pub fn say(&mut self, code: Code, message: impl Into<String>) {
        self.add(Diagnostic::new(code, message));
    }

    /// Counts one more case of a warning.
    pub fn add_case(&mut self, warning: Diagnostic, example: impl Display) {
        let cases = self.cases_of(warning);
        cases.count += 1;
        if cases.examples.len() < EXAMPLES {
            cases.examples.push(example.to_string());
        }
    }

    pub fn case(&mut self, code: Code, message: impl Into<String>, example: impl Display) {
        self.add_case(Diagnostic::new(code, message), example);
    }

    pub fn append(&mut self, other: Warnings) {
        for more in other.0.into_values() {
            let cases = self.cases_of(more.warning);
            cases.count += more.count;
            cases.examples.extend(more.examples);
            cases.examples.truncate(EXAMPLES);
        }
    }

    /// Like `append`. Those that point at no section of the recipe yet also get this place.
    pub fn append_at(&mut self, mut other: Warnings, place: &Place) {
        for cases in other.0.values_mut() {
            if cases.warning.spans.iter().all(|span| span.section.is_none()) {
                cases.warning.spans.push(place.clone());
            }
        }
        self.append(other);
    }

    /// Does `work`. Its error and its warnings get `place`, unless they have a more exact one.
    pub fn at<T>(&mut self, place: &Place, work: impl FnOnce(&mut Warnings) -> super::Result<T>) -> super::Result<T> {
        let mut own = Warnings::default();
        let result = work(&mut own);
        self.append_at(own, place);
        result.map_err(|error| error.at(place))
    }

    pub fn retain(&mut self, keep: impl Fn(&Diagnostic) -> bool) {
        self.0.retain(|_, cases| keep(&cases.warning));
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The warnings, each with its cases in its message.
    pub fn list(&self) -> Vec<Diagnostic> {
        let mut list = Vec::new();
        for Cases { warning, count, examples } in self.0.values() {
            let mut warning = warning.clone();
            if *count > 0 {
                let examples = with_rest(examples.join(", "), count - examples.len());
                warning.message = format!("{} ({}): {examples}", warning.message, counted(*count, "case"));
            }
            list.push(warning);
        }
        list
    }
}
