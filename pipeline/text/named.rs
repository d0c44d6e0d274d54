//! A named value of the paper, as it is shown.

use std::sync::Arc;

use indexmap::IndexMap;

use super::Phrase;
use super::format::NumberFormat;
use super::number::{DecimalMark, Precision};
use super::numeral::{Numeral, Typography};
use crate::base::diagnostic::{Code, Diagnostic, Result};
use crate::frame::{Provenance, Value};

/// How a value with a format is shown, and so how a total of such values is.
#[derive(Debug, PartialEq)]
pub struct Formatting {
    pub format: NumberFormat,
    pub unit: Option<String>,
    pub precision: Option<Precision>,
}

#[derive(Clone, Debug, Default)]
pub struct NamedValue {
    pub value: Value,
    pub shown: String,
    /// What `shown` consists of, if it has a format or a decimal comma.
    pub numeral: Option<Numeral>,
    pub formatting: Option<Arc<Formatting>>,
    /// Goes into templates unescaped.
    pub raw: bool,
    /// Another name, and the templates in which it holds.
    pub alias: Option<(String, Vec<String>)>,
    pub provenance: Provenance,
}

impl NamedValue {
    /// `shown` is as `number::show` gives it. A whole number stays plain digits, which LaTeX can compute with.
    pub fn new(value: Value, shown: String, typography: Typography, provenance: Provenance) -> Self {
        let has_comma = typography.mark == DecimalMark::Comma && value.cell().number().is_some() && shown.contains('.');
        let numeral = has_comma.then(|| Numeral::plain(&shown).punctuated(typography));
        Self {
            value,
            shown: numeral.as_ref().map_or(shown, Numeral::to_string),
            numeral,
            provenance,
            ..Self::default()
        }
    }

    /// For the author's markup.
    pub fn phrase(&self) -> Phrase {
        match (&self.numeral, self.value.cell().number()) {
            (Some(_), _) => Phrase::number(&self.shown, self.digits()),
            (None, Some(_)) => Phrase::number(&Numeral::plain(&self.shown).to_string(), &self.shown),
            (None, None) => self.shown.as_str().into(),
        }
    }

    /// Without its format, for siunitx and its kin.
    pub fn digits(&self) -> &str {
        self.numeral.as_ref().map_or(&self.shown, |numeral| &numeral.bare)
    }
}

#[derive(Clone, Debug, Default)]
pub struct NamedValues(pub IndexMap<String, NamedValue>);

impl NamedValues {
    pub fn get(&self, key: &str) -> Result<&NamedValue> {
        self.0.get(key).ok_or_else(|| self.unknown(key))
    }

    pub fn unknown(&self, key: &str) -> Diagnostic {
        Diagnostic::new(Code::UnknownName, format!("no value is named `{key}`")).suggest(key, self.0.keys())
    }

    /// The names that values have in one template, with their keys.
    pub fn aliases_in(&self, file: &str) -> IndexMap<&str, &str> {
        let aliases = self.0.iter().filter_map(|(key, named_value)| Some((key, named_value.alias.as_ref()?)));
        let here = aliases.filter(|(_, (_, files))| files.is_empty() || files.iter().any(|listed| listed == file));
        here.map(|(key, (name, _))| (name.as_str(), key.as_str())).collect()
    }
}
