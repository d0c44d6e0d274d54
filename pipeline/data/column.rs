//! A typed column: four or eight bytes a number, four a text.

use std::sync::Arc;

use indexmap::IndexSet;
use serde::Deserialize;

use super::format::Format;
use super::integers::Integers;
use super::{Authority, Cell, NO_ROW, Role, Value};

type Words = IndexSet<Box<str>, foldhash::fast::RandomState>;

const NULL_WORD: u32 = u32::MAX;

#[derive(Clone, Debug)]
pub enum Cells {
    Null(usize),
    Int(Integers),
    /// NaN stands for NULL.
    Real(Vec<f64>),
    Text(Vec<u32>, Arc<Words>),
    Mixed(Vec<Value>),
}

impl Default for Cells {
    fn default() -> Self {
        Cells::Null(0)
    }
}

fn code_of(words: &mut Arc<Words>, text: &str) -> u32 {
    words.get_index_of(text).unwrap_or_else(|| Arc::make_mut(words).insert_full(text.into()).0) as u32
}

pub(super) fn pick<T: Clone>(values: &[T], rows: &[u32], null: &T) -> Vec<T> {
    rows.iter().map(|&row| if row == NO_ROW { null } else { &values[row as usize] }.clone()).collect()
}

impl Cells {
    pub fn repeated(cell: Cell, count: usize) -> Self {
        match Cells::from_iter([cell]) {
            Cells::Null(_) => Cells::Null(count),
            Cells::Int(one) => Cells::Int(one.repeat(count)),
            Cells::Real(one) => Cells::Real(one.repeat(count)),
            Cells::Text(one, words) => Cells::Text(one.repeat(count), words),
            Cells::Mixed(_) => Cells::Mixed(vec![cell.to_value(); count]),
        }
    }

    pub fn len(&self) -> usize {
        match self {
            Cells::Null(count) => *count,
            Cells::Int(values) => values.len(),
            Cells::Real(values) => values.len(),
            Cells::Text(codes, _) => codes.len(),
            Cells::Mixed(values) => values.len(),
        }
    }

    #[inline]
    pub fn get(&self, row: usize) -> Cell<'_> {
        match self {
            Cells::Null(_) => Cell::Null,
            Cells::Int(values) => values.get(row).map_or(Cell::Null, Cell::Int),
            Cells::Real(values) => values[row].into(),
            Cells::Text(codes, words) => {
                words.get_index(codes[row] as usize).map_or(Cell::Null, |word| Cell::Text(word))
            }
            Cells::Mixed(values) => values[row].cell(),
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = Cell<'_>> {
        (0..self.len()).map(|row| self.get(row))
    }

    pub fn has_text(&self) -> bool {
        match self {
            Cells::Text(..) | Cells::Mixed(_) => self.iter().any(|cell| cell.text().is_some()),
            _ => false,
        }
    }

    #[inline]
    pub fn push(&mut self, cell: Cell) {
        match (&mut *self, cell) {
            (Cells::Null(count), Cell::Null) => *count += 1,
            (Cells::Int(values), Cell::Null) => values.push(None),
            (Cells::Int(values), Cell::Int(n)) if Integers::can_hold(n) => values.push(Some(n)),
            (Cells::Real(values), Cell::Null) => values.push(f64::NAN),
            (Cells::Real(values), Cell::Real(x)) => values.push(x),
            (Cells::Text(codes, _), Cell::Null) => codes.push(NULL_WORD),
            (Cells::Text(codes, words), Cell::Text(text)) => {
                let same_as_last =
                    codes.last().filter(|&&last| words.get_index(last as usize).is_some_and(|w| **w == *text));
                let code = same_as_last.copied().unwrap_or_else(|| code_of(words, text));
                codes.push(code);
            }
            (Cells::Mixed(values), _) => values.push(cell.to_value()),
            _ => self.widen_and_push(cell),
        }
    }

    #[cold]
    fn widen_and_push(&mut self, cell: Cell) {
        *self = match (&*self, cell) {
            (Cells::Null(count), Cell::Int(_)) => Cells::Int(Integers::nulls(*count)),
            (Cells::Null(count), Cell::Real(_)) => Cells::Real(vec![f64::NAN; *count]),
            (Cells::Null(count), Cell::Text(_)) => Cells::Text(vec![NULL_WORD; *count], Arc::default()),
            _ => Cells::Mixed(self.iter().map(Cell::to_value).collect()),
        };
        self.push(cell);
    }

    pub fn append(&mut self, other: &Cells) {
        match (&mut *self, other) {
            (Cells::Null(0), _) => *self = other.clone(),
            (Cells::Int(values), Cells::Int(more)) => values.append(more),
            (Cells::Real(values), Cells::Real(more)) => values.extend(more),
            (Cells::Text(codes, words), Cells::Text(more, more_words)) => {
                let recoded: Vec<u32> = more_words.iter().map(|word| code_of(words, word)).collect();
                codes.extend(more.iter().map(|&code| recoded.get(code as usize).copied().unwrap_or(NULL_WORD)));
            }
            _ => {
                for cell in other.iter() {
                    self.push(cell);
                }
            }
        }
    }

    /// The given rows; `NO_ROW` gives NULL.
    pub fn take(&self, rows: &[u32]) -> Cells {
        match self {
            Cells::Null(_) => Cells::Null(rows.len()),
            Cells::Int(values) => Cells::Int(values.take(rows)),
            Cells::Real(values) => Cells::Real(pick(values, rows, &f64::NAN)),
            Cells::Text(codes, words) => Cells::Text(pick(codes, rows, &NULL_WORD), words.clone()),
            Cells::Mixed(values) => Cells::Mixed(pick(values, rows, &Value::Null)),
        }
    }

    /// A code for each row, equal where the cells are, and a bound on the codes.
    pub fn codes(&self) -> (Vec<u32>, usize) {
        if let Cells::Text(codes, words) = self {
            return (codes.iter().map(|&code| code.min(words.len() as u32)).collect(), words.len() + 1);
        }
        let mut seen: IndexSet<Cell, foldhash::fast::RandomState> = IndexSet::default();
        let codes = self.iter().map(|cell| seen.insert_full(cell).0 as u32).collect();
        (codes, seen.len())
    }

    /// The first row of each distinct cell.
    pub fn first_rows(&self) -> Vec<u32> {
        let (codes, bound) = self.codes();
        let mut seen = vec![false; bound];
        (0..codes.len() as u32)
            .filter(|&row| !std::mem::replace(&mut seen[codes[row as usize] as usize], true))
            .collect()
    }

    pub fn distinct(&self) -> Vec<Cell<'_>> {
        self.first_rows().into_iter().map(|row| self.get(row as usize)).collect()
    }

    /// `change` of every cell, called once for each distinct one.
    pub fn map_distinct<T: Clone>(&self, mut change: impl FnMut(Cell) -> T) -> Vec<T> {
        let (codes, bound) = self.codes();
        let mut known: Vec<Option<T>> = vec![None; bound];
        let changed =
            |(row, &code): (usize, &u32)| known[code as usize].get_or_insert_with(|| change(self.get(row))).clone();
        codes.iter().enumerate().map(changed).collect()
    }

    /// Like `map_distinct`, into a new column.
    pub fn recoded(&self, mut change: impl FnMut(Cell) -> Value) -> Cells {
        let mut changed = Cells::default();
        let rows = self.map_distinct(|cell| {
            changed.push(change(cell).cell());
            changed.len() as u32 - 1
        });
        changed.take(&rows)
    }

    /// The type's name in SQL.
    pub fn kind(&self) -> &'static str {
        match self {
            Cells::Int(_) => "INTEGER",
            Cells::Real(_) => "REAL",
            Cells::Text(..) => "TEXT",
            Cells::Null(_) | Cells::Mixed(_) => "",
        }
    }
}

impl<'a, T: Into<Cell<'a>>> FromIterator<T> for Cells {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        let mut cells = Cells::default();
        for item in items {
            cells.push(item.into());
        }
        cells
    }
}

/// The column as a detail.
pub fn hidden(column: Column) -> Column {
    Column { detail: true, ..column }
}

/// Which end of a measure is good.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, schemars::JsonSchema, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Better {
    #[default]
    #[serde(alias = "min")]
    Lower,
    #[serde(alias = "max")]
    Higher,
}

impl Better {
    pub fn word(self) -> &'static str {
        match self {
            Better::Lower => "lower",
            Better::Higher => "higher",
        }
    }

    /// A number that is least for the best.
    pub fn cost(self, x: f64) -> f64 {
        if self == Better::Lower { x } else { -x }
    }
}

/// A line for each file.
pub type Lines = Arc<foldhash::HashMap<String, usize>>;

/// A `[consolidate]` that averaged a column, and what the column is called there.
#[derive(Clone, Debug)]
pub struct Averaging {
    pub section: String,
    pub column: String,
}

#[derive(Clone, Debug, Default)]
pub struct Column {
    pub name: String,
    pub cells: Cells,
    pub role: Role,
    pub role_from: Authority,
    pub unit: Option<String>,
    pub unit_from: Authority,
    /// The column that gives each row a unit of its own, if they differ and were not applied.
    pub unit_column: Option<String>,
    /// The name less the unit that it ends in.
    pub stem: Option<String>,
    /// SQL compares its texts without regard to letter case.
    pub ignores_case: bool,
    /// If it was read from logs, the line of its value in each, which may not be the row's first.
    pub lines: Option<Lines>,
    /// Statuses that the recipe says it may hold.
    pub named_statuses: Vec<String>,
    pub averaged_in: Vec<Averaging>,
    /// A consolidation's own `limit` on it, by which a record fails wherever it is used.
    pub limit: Option<f64>,
    /// Defaults for tables and figures that show the column.
    pub label: Option<String>,
    pub best: Option<Better>,
    pub format: Option<Format>,
    /// A column whose text, where it has one, is shown in place of this one's number.
    pub mark_column: Option<String>,
    /// How it was computed, printed wherever it is shown.
    pub note: Option<String>,
    /// Left out of a table that does not list its columns.
    pub detail: bool,
}

impl Column {
    pub fn new(name: impl Into<String>, cells: Cells) -> Self {
        Self { name: name.into(), cells, ..Self::default() }
    }

    /// The same column with other cells.
    pub fn with_cells(&self, cells: Cells) -> Self {
        Self {
            name: self.name.clone(),
            cells,
            unit: self.unit.clone(),
            unit_column: self.unit_column.clone(),
            stem: self.stem.clone(),
            lines: self.lines.clone(),
            named_statuses: self.named_statuses.clone(),
            averaged_in: self.averaged_in.clone(),
            label: self.label.clone(),
            note: self.note.clone(),
            format: self.format.clone(),
            mark_column: self.mark_column.clone(),
            ..*self
        }
    }

    #[inline]
    pub fn get(&self, row: u32) -> Cell<'_> {
        self.cells.get(row as usize)
    }

    /// Whether a cell is written so, here or in the column that this one's rows were taken from.
    pub fn holds(&self, name: &str) -> bool {
        if self.named_statuses.iter().any(|status| status == name) {
            return true;
        }
        match (&self.cells, name.parse::<f64>()) {
            (Cells::Text(_, words), _) => words.contains(name),
            (Cells::Int(_) | Cells::Real(_), Err(_)) => false,
            (cells, number) => {
                cells.iter().any(|cell| cell.text() == Some(name) || cell.number().is_some_and(|x| number == Ok(x)))
            }
        }
    }

    /// The different cells among some rows, as they first come.
    pub fn distinct_in(&self, rows: &[u32]) -> IndexSet<Cell<'_>, foldhash::fast::RandomState> {
        rows.iter().map(|&row| self.get(row)).collect()
    }

    /// What brings its numbers to the unit of `other`; `None` if the two measure different things.
    pub fn factor_to(&self, other: &Column) -> Option<f64> {
        let known = |column: &Column| super::unit::Unit::known(column.unit.as_deref()?);
        match (known(self), known(other)) {
            (Some(own), Some(other)) => own.factor_to(&other),
            _ => Some(1.0),
        }
    }

    /// The numbers among some rows.
    pub fn numbers_in(&self, rows: &[u32]) -> Vec<f64> {
        rows.iter().filter_map(|&row| self.get(row).number()).collect()
    }

    /// A column that benchtex computes, and so knows the role of.
    pub fn computed(name: impl Into<String>, cells: Cells, role: Role) -> Self {
        let ignores_case = role.holds_statuses();
        Self {
            role,
            role_from: Authority::Reader,
            unit_from: Authority::Reader,
            ignores_case,
            ..Self::new(name, cells)
        }
    }

    pub fn set_role(&mut self, role: Role, authority: Authority) {
        self.role = role;
        self.role_from = authority;
    }

    pub fn set_unit(&mut self, unit: &str, authority: Authority) {
        self.unit = Some(unit.to_owned());
        self.unit_from = authority;
    }
}
