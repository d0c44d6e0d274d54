//! A named value of the paper, with what it rests on.

use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};

use super::format::NumberFormat;
use super::number::{DecimalMark, Precision};
use super::numeral::{Numeral, Typography};
use super::{Better, Column, Phrase, Table, Value};
use crate::base::diagnostic::{Code, Diagnostic, Result};

/// Some rows of a table.
#[derive(Clone, Debug)]
pub struct Rows {
    pub table: Arc<Table>,
    pub rows: Arc<[u32]>,
}

impl Rows {
    pub fn new(table: &Arc<Table>, rows: impl Into<Arc<[u32]>>) -> Self {
        Self { table: table.clone(), rows: rows.into() }
    }

    /// Each row of any of `parts` once. `None` unless they are all of one table, or of subsets of it.
    pub fn union(parts: &[&Rows]) -> Option<Self> {
        let root = parts.first()?.table.root();
        let mut rows = IndexSet::new();
        for part in parts {
            if !Arc::ptr_eq(part.table.root(), root) {
                return None;
            }
            rows.extend(part.rows.iter().map(|&row| part.table.root_row(row)));
        }
        Some(Self::new(root, Vec::from_iter(rows)))
    }

    /// From the best of a column on, so that a least or a greatest value leads its rows. Those without one come last.
    pub fn led_by(&self, column: &Column, end: Better) -> Self {
        let cost = |row: u32| column.get(row).number().map_or(f64::INFINITY, |number| end.cost(number));
        let mut rows = self.rows.to_vec();
        rows.sort_by(|&a, &b| cost(a).total_cmp(&cost(b)));
        Self::new(&self.table, rows)
    }
}

#[derive(Clone, Debug, Default)]
pub struct Basis {
    pub definition: String,
    pub rows: Option<Rows>,
    /// Other rows of the same table, and why they do not count.
    pub left_out: Arc<[(u32, &'static str)]>,
    /// The keys of other values.
    pub uses: Vec<String>,
    /// The value counts `rows`, and `diff` follows them.
    pub is_set: bool,
}

impl Basis {
    pub fn defined_as(definition: impl Into<String>) -> Self {
        Self { definition: definition.into(), ..Self::default() }
    }
}

/// What each cell of a column rests on, where that is less than its row does.
#[derive(Debug)]
pub struct ColumnBasis {
    pub definition: String,
    pub cells: Vec<Option<CellBasis>>,
}

#[derive(Debug)]
pub struct CellBasis {
    pub rows: Rows,
    pub left_out: Arc<[(u32, &'static str)]>,
}

impl ColumnBasis {
    pub fn of(&self, row: u32) -> Option<Basis> {
        let CellBasis { rows, left_out } = self.cells[row as usize].as_ref()?;
        Some(Basis { rows: Some(rows.clone()), left_out: left_out.clone(), ..Basis::defined_as(&self.definition) })
    }
}

/// How a value with a format is shown, and so how a total of such values is.
#[derive(Debug, PartialEq)]
pub struct Formatting {
    pub format: NumberFormat,
    pub unit: Option<String>,
    pub precision: Option<Precision>,
}

#[derive(Clone, Debug, Default)]
pub struct Fact {
    pub value: Value,
    pub shown: String,
    /// What `shown` consists of, if it has a format or a decimal comma.
    pub numeral: Option<Numeral>,
    pub formatting: Option<Arc<Formatting>>,
    /// Goes into templates unescaped.
    pub raw: bool,
    /// Another name, and the templates in which it holds.
    pub alias: Option<(String, Vec<String>)>,
    pub basis: Basis,
}

impl Fact {
    /// `shown` is as `number::show` gives it. A whole number stays plain digits, which LaTeX can compute with.
    pub fn new(value: Value, shown: String, typography: Typography, basis: Basis) -> Self {
        let has_comma = typography.mark == DecimalMark::Comma && value.cell().number().is_some() && shown.contains('.');
        let numeral = has_comma.then(|| Numeral::plain(&shown).punctuated(typography));
        Self { value, shown: numeral.as_ref().map_or(shown, Numeral::to_string), numeral, basis, ..Self::default() }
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
pub struct Facts(pub IndexMap<String, Fact>);

impl Facts {
    pub fn get(&self, key: &str) -> Result<&Fact> {
        self.0.get(key).ok_or_else(|| self.unknown(key))
    }

    pub fn unknown(&self, key: &str) -> Diagnostic {
        Diagnostic::new(Code::UnknownName, format!("no value is named `{key}`")).suggest(key, self.0.keys())
    }

    /// The names that values have in one template, with their keys.
    pub fn aliases_in(&self, file: &str) -> IndexMap<&str, &str> {
        let aliases = self.0.iter().filter_map(|(key, fact)| Some((key, fact.alias.as_ref()?)));
        let here = aliases.filter(|(_, (_, files))| files.is_empty() || files.iter().any(|listed| listed == file));
        here.map(|(key, (name, _))| (name.as_str(), key.as_str())).collect()
    }
}
