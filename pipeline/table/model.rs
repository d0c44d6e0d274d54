//! A table as it is printed. LaTeX, CSV, HTML and the terminal all write this.

use std::sync::Arc;

use crate::data::{Basis, Phrase, Rows, Table, Value};

pub struct PrintTable {
    pub name: String,
    pub caption: Option<Phrase>,
    pub notes: Vec<Phrase>,
    pub long: bool,
    pub heads: Vec<Head>,
    /// How many of the first columns label a row.
    pub label_columns: usize,
    /// The header of the column that the sections come from.
    pub section_head: Option<Phrase>,
    pub sections: Vec<Section>,
    pub source: Arc<Table>,
}

#[derive(Clone, Default)]
pub struct Head {
    /// How `explain` names the column.
    pub id: String,
    pub label: Phrase,
    /// A header over this column and its neighbours with the same one.
    pub group: Option<Phrase>,
    pub is_numeric: bool,
}

/// Rows between two rules.
#[derive(Default)]
pub struct Section {
    pub heading: Option<Phrase>,
    pub rows: Vec<Row>,
}

pub struct Row {
    /// How `explain` names the row.
    pub id: String,
    pub is_total: bool,
    pub entries: Vec<Entry>,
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

#[derive(Clone, Default)]
pub struct Entry {
    pub content: Content,
    pub text: Phrase,
    /// What follows `±`.
    pub spread: Option<String>,
    pub value: Value,
    pub bold: bool,
    /// A failure, or a total that lacks some rows: never the best.
    pub is_flawed: bool,
    pub trace: Option<Trace>,
}

#[derive(Clone)]
pub enum Trace {
    Fact(String),
    /// What was taken of which rows of the source.
    Rows(Arc<str>, Vec<u32>),
}

impl Entry {
    pub fn text(text: impl Into<Phrase>) -> Self {
        Self { text: text.into(), ..Self::default() }
    }

    pub fn with_spread(&self) -> String {
        self.spread.as_ref().map_or(self.text.to_string(), |spread| format!("{} ± {spread}", self.text))
    }
}

impl PrintTable {
    pub fn rows(&self) -> impl Iterator<Item = &Row> {
        self.sections.iter().flat_map(|section| &section.rows)
    }

    /// The upper header: each group, or `None`, with the columns it spans. Empty if there are no groups.
    pub fn head_groups(&self) -> Vec<(Option<&Phrase>, usize)> {
        if self.heads.iter().all(|head| head.group.is_none()) {
            return Vec::new();
        }
        self.heads.chunk_by(|a, b| a.group == b.group).map(|heads| (heads[0].group.as_ref(), heads.len())).collect()
    }

    pub fn cell_name(&self, row: &Row, column: usize) -> String {
        format!("{}[{},{}]", self.name, row.id, self.heads[column].id)
    }

    pub fn basis(&self, definition: &str, rows: &[u32]) -> Basis {
        Basis { definition: definition.to_owned(), rows: Some(Rows::new(&self.source, rows)), ..Basis::default() }
    }
}
