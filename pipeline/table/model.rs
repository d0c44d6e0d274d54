//! A table as it is printed. Every backend, CSV, HTML and the terminal write this.

use std::sync::Arc;

use crate::frame::{Provenance, Rows, Table, Value};
use crate::recipe::{Colour, TablePage};
use crate::text::numeral::Numeral;
use crate::text::{NamedValue, NamedValues, Phrase};

pub struct PrintTable {
    pub name: String,
    pub caption: Option<Phrase>,
    pub notes: Vec<Phrase>,
    pub footnotes: Vec<Footnote>,
    pub page: TablePage,
    pub heads: Vec<Head>,
    /// How many of the first columns label a row.
    pub label_columns: usize,
    /// The header of the column that the sections come from.
    pub section_head: Option<Phrase>,
    pub sections: Vec<Section>,
    /// How many more rows it would have without `top`.
    pub cut_rows: usize,
    pub is_transposed: bool,
    pub source: Arc<Table>,
}

#[derive(Clone)]
pub struct Footnote {
    pub sign: String,
    pub text: Phrase,
}

#[derive(Clone, Default)]
pub struct Head {
    /// How `explain` names the column.
    pub id: String,
    pub label: Phrase,
    /// A header over this column and its neighbours with the same one.
    pub group: Option<Phrase>,
    pub is_numeric: bool,
    /// Raised after the label.
    pub signs: String,
}

/// Rows between two rules.
#[derive(Default)]
pub struct Section {
    pub heading: Option<Phrase>,
    pub rows: Vec<Row>,
}

#[derive(Default)]
pub struct Row {
    /// How `explain` names the row.
    pub id: String,
    pub is_total: bool,
    pub entries: Vec<Entry>,
    /// Its cells in `best_within`.
    pub contest: String,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Content {
    #[default]
    Text,
    Number,
    /// Stands for a failure.
    Mark,
    Absent,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Rank {
    Best,
    Second,
    #[default]
    Other,
}

#[derive(Clone, Default)]
pub struct Entry {
    pub content: Content,
    /// As CSV and the values file have it.
    pub text: Phrase,
    /// What follows `±`.
    pub spread: Option<String>,
    pub value: Value,
    /// A number as it is typeset, and what follows it: its spread, and the rest of a compound cell.
    pub numeral: Option<Numeral>,
    pub addition: String,
    /// A unit that only the header has, and that benchtex chose.
    pub unit: Option<&'static str>,
    /// Raised after it: stars, and the letters of footnotes.
    pub signs: String,
    pub rank: Rank,
    pub shade: Option<Colour>,
    /// A failure, or a total that lacks some rows: never the best.
    pub is_flawed: bool,
    pub trace: Option<Trace>,
}

#[derive(Clone)]
pub enum Trace {
    NamedValue(String),
    /// What was taken of which rows of the source.
    Rows(Arc<str>, Vec<u32>),
    /// It rests on other rows than the source's, as a count in a summary does.
    Provenance(Box<Provenance>),
}

impl Entry {
    pub fn text(text: impl Into<Phrase>) -> Self {
        Self { text: text.into(), ..Self::default() }
    }

    pub fn with_spread(&self) -> String {
        self.spread.as_ref().map_or(self.text.to_string(), |spread| format!("{} ± {spread}", self.text))
    }

    /// As the values file has it.
    pub fn stored(&self) -> String {
        self.with_unit(&self.with_spread())
    }

    /// Adds the unit that `convert = "auto"` chose, which a cell leaves to its header.
    pub fn with_unit(&self, number: &str) -> String {
        match self.unit {
            Some(unit) => format!("{number} {unit}"),
            None => number.to_owned(),
        }
    }

    pub fn typeset(&self) -> String {
        self.numeral.as_ref().map_or(self.text.to_string(), |numeral| format!("{numeral}{}", self.addition))
    }

    /// Its text where a paper cites it.
    pub fn shown(&self) -> String {
        self.with_unit(&self.typeset())
    }

    /// As a paper cites it.
    pub fn named_value(&self) -> NamedValue {
        let shown = self.shown();
        let value = match self.content {
            Content::Text | Content::Mark => Value::Text(shown.clone()),
            Content::Number | Content::Absent => self.value.clone(),
        };
        NamedValue { value, shown, numeral: self.numeral.clone(), ..NamedValue::default() }
    }
}

fn without_double_blanks(name: &str) -> String {
    let mut name = name.to_owned();
    while name.contains("  ") {
        name = name.replace("  ", " ");
    }
    name
}

impl PrintTable {
    pub fn rows(&self) -> impl Iterator<Item = &Row> {
        self.sections.iter().flat_map(|section| &section.rows)
    }

    pub fn all_columns(&self) -> Vec<usize> {
        (0..self.heads.len()).collect()
    }

    /// The upper header over some columns: each group, or `None`, with how many it spans. Empty if there are no groups.
    pub fn head_groups(&self, columns: &[usize]) -> Vec<(Option<&Phrase>, usize)> {
        let group_of = |&column: &usize| self.heads[column].group.as_ref();
        if columns.iter().all(|column| group_of(column).is_none()) {
            return Vec::new();
        }
        columns.chunk_by(|a, b| group_of(a) == group_of(b)).map(|span| (group_of(&span[0]), span.len())).collect()
    }

    pub fn cell_name(&self, row: &Row, column: usize) -> String {
        let (first, second) = (&row.id, &self.heads[column].id);
        if self.is_transposed {
            format!("{}[{second},{first}]", self.name)
        } else {
            format!("{}[{first},{second}]", self.name)
        }
    }

    /// By name, without the labels that are only text. A cell whose row has the labels of an earlier one ends in `#2`.
    /// So does one whose name differs only in its blanks, which LaTeX does not see.
    pub fn cells(&self) -> impl Iterator<Item = (String, &Entry)> {
        let mut counts: foldhash::HashMap<String, usize> = foldhash::HashMap::default();
        let columns = move |row| (0..self.heads.len()).map(move |column| (row, column));
        let is_cell =
            |&(row, column): &(&Row, usize)| column >= self.label_columns || row.entries[column].trace.is_some();
        self.rows().flat_map(columns).filter(is_cell).map(move |(row, column)| {
            let name = self.cell_name(row, column);
            let count = counts.entry(without_double_blanks(&name)).or_default();
            *count += 1;
            (if *count > 1 { format!("{name}#{count}") } else { name }, &row.entries[column])
        })
    }

    /// Whether a column is set to the right.
    pub fn is_numeric(&self, column: usize) -> bool {
        self.heads[column].is_numeric && column >= self.label_columns
    }

    pub fn is_shaded(&self) -> bool {
        self.rows().flat_map(|row| &row.entries).any(|entry| entry.shade.is_some())
    }

    /// What an entry rests on. `None` for a label, or a cell that no row fills.
    pub fn provenance(&self, entry: &Entry, named_values: &NamedValues) -> Option<Provenance> {
        Some(match entry.trace.as_ref()? {
            Trace::NamedValue(key) => {
                let provenance = &named_values.0.get(key)?.provenance;
                Provenance { definition: format!("{key}, {}", provenance.definition), ..provenance.clone() }
            }
            Trace::Rows(definition, rows) => Provenance::of(&**definition, Rows::new(&self.source, &rows[..])),
            Trace::Provenance(provenance) => (**provenance).clone(),
        })
    }
}
