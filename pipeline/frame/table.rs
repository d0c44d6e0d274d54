//! A table of typed columns that knows where its rows came from.

use std::sync::{Arc, Mutex, PoisonError};

use foldhash::HashMap;

use super::names::snake_case;
use super::{Authority, Cell, Cells, Column, ColumnProvenance, Groups, Index, Outcomes, Provenance, Role};
use crate::base::diagnostic::{Code, Diagnostic, Place, Result, excerpt};

pub const FILE: &str = "_file";
pub const LINE: &str = "_line";
pub const NO_ROW: u32 = u32::MAX;

/// What consolidation did with a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Fate {
    Used,
    SetAside,
    Replaced,
}

impl Fate {
    /// Why a run does not count; nothing if it does.
    pub fn reason(self) -> &'static str {
        match self {
            Self::Used => "",
            Self::SetAside => "set aside: another status won",
            Self::Replaced => "replaced by a rerun",
        }
    }
}

#[derive(Debug, Default)]
pub enum Origin {
    /// Read from files.
    #[default]
    Source,
    /// Some rows of the parent, unchanged.
    Subset { parent: Arc<Table>, rows: Vec<u32>, condition: String },
    /// A record for each group of runs; `fates` has an entry for each run.
    Consolidated { runs: Arc<Table>, groups: Groups, fates: Vec<Fate>, rule: String },
    /// Traced by its key into the tables that it reads.
    View { definition: String, reads: Vec<Arc<Table>> },
    /// Each row is computed from `per_row` rows of the parent, some of which may be `NO_ROW`.
    Derived { parent: Arc<Table>, rows: Vec<u32>, per_row: usize, definition: String },
}

#[derive(Debug, Default)]
pub struct Table {
    pub name: String,
    pub columns: Vec<Column>,
    /// The columns that name a row; empty if none do.
    pub key: Vec<String>,
    pub origin: Origin,
    /// The columns that a view left out, and that may be dimensions: rows that differ in one are still no repeats.
    pub dropped: Vec<Column>,
    /// How its runs ended, if that was settled on the way here. Its own columns may no longer tell.
    pub outcomes: Option<Arc<Outcomes>>,
    /// By the rules of its format, the numbers of a failed run count like any other's.
    pub failures_count: bool,
    /// Exclusions and rules that must be printed wherever the rows are.
    pub notes: Vec<String>,
    /// The rows are in an order that someone chose.
    pub ordered: bool,
    /// Its rows count the parts of wholes, so a part without a row takes nothing from a total.
    pub is_tally: bool,
    /// Rows for print under the others, which are no part of the data.
    pub footer: Option<Arc<Table>>,
    /// A cell is also the value `PREFIX.KEY.COLUMN`, if that exists.
    pub value_prefix: Option<String>,
    /// By the column's name. A subset leaves them to its parent.
    pub provenances: HashMap<String, ColumnProvenance>,
    pub indexes: Mutex<HashMap<Vec<usize>, Arc<Index>>>,
}

impl Table {
    pub fn new(name: impl Into<String>, columns: Vec<Column>) -> Self {
        Self { name: name.into(), columns, ..Self::default() }
    }

    pub fn len(&self) -> usize {
        self.columns.first().map_or(0, |column| column.cells.len())
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub fn all_rows(&self) -> Vec<u32> {
        (0..self.len() as u32).collect()
    }

    /// `_file` and `_line` stay last.
    pub fn add_before_places(&mut self, column: Column) {
        let at = self.columns.iter().position(Column::is_place).unwrap_or(self.columns.len());
        self.columns.insert(at, column);
    }

    /// Finds a column by its name, or by the header that was turned into its name.
    pub fn position(&self, name: &str) -> Option<usize> {
        let named = |name: &str| self.columns.iter().position(|column| column.name.eq_ignore_ascii_case(name));
        if name.starts_with('_') { named(name) } else { named(name).or_else(|| named(&snake_case(name))) }
    }

    pub fn find(&self, name: &str) -> Option<&Column> {
        self.position(name).map(|position| &self.columns[position])
    }

    /// The first column that has this role.
    pub fn with_role(&self, role: Role) -> Option<&Column> {
        self.columns.iter().find(|column| column.role == role)
    }

    /// Like `position`, for a column that must be there.
    pub fn locate(&self, name: &str) -> Result<usize> {
        self.position(name).ok_or_else(|| {
            let names = self.columns.iter().map(|column| &column.name);
            Diagnostic::new(Code::UnknownName, format!("`{}` has no column `{name}`", self.name)).suggest(name, names)
        })
    }

    pub fn column(&self, name: &str) -> Result<&Column> {
        Ok(&self.columns[self.locate(name)?])
    }

    /// The cells of columns that serve as names.
    pub fn cells_of(&self, names: &[String]) -> Result<Vec<&Cells>> {
        names.iter().map(|name| Ok(self.column(name)?.names())).collect()
    }

    /// A column that must hold numbers; the error points at the first text in it.
    pub fn numbers(&self, name: &str) -> Result<&Column> {
        let column = self.column(name)?;
        if !column.cells.has_text() {
            return Ok(column);
        }
        let texts = || column.cells.iter().enumerate().filter_map(|(row, cell)| Some((row, cell.text()?)));
        let (row, text) =
            texts().find(|(_, text)| text.parse::<f64>().is_err()).or_else(|| texts().next()).unwrap_or_default();
        let error = Diagnostic::new(
            Code::UnfitRows,
            format!("`{name}` must hold numbers, but holds the text {}", excerpt(text)),
        )
        .help(super::unit::help_for_text(&column.name, text));
        Err(self.at_cell(column, row as u32, error))
    }

    /// Some rows, grouped by the names that they have in the columns at `by`.
    pub fn groups_among(&self, by: &[usize], rows: &[u32]) -> Groups {
        Groups::among(&by.iter().map(|&at| self.columns[at].names()).collect::<Vec<_>>(), rows)
    }

    pub fn groups(&self, by: &[String]) -> Result<Groups> {
        Ok(Groups::new(&self.cells_of(by)?, self.len()))
    }

    /// Where a row was read, if it still carries that.
    pub fn place(&self, row: u32) -> Option<Place> {
        let file = self.find(FILE)?.get(row).text()?.to_owned();
        let line = self.find(LINE).and_then(|lines| lines.get(row).number()).map(|line| line as usize);
        Some(Place { line, ..Place::file(file) })
    }

    /// Points a diagnostic at a row, if that carries its place.
    pub fn at_row(&self, row: u32, diagnostic: Diagnostic) -> Diagnostic {
        match self.place(row) {
            Some(place) => diagnostic.at(&place),
            None => diagnostic,
        }
    }

    /// Like `at_row`, and at the cell's own file and line if those are known.
    pub fn at_cell(&self, column: &Column, row: u32, diagnostic: Diagnostic) -> Diagnostic {
        let own = self.place(row).zip(column.places.as_ref()).and_then(|(of_row, places)| places.of(&of_row.file));
        match own {
            Some((file, line)) => diagnostic.at(&Place { line: Some(line), ..Place::file(file) }),
            None => self.at_row(row, diagnostic),
        }
    }

    /// A name for each of some rows that differ in `columns`. Names that would be the same say which cell is which.
    pub fn names_of(&self, columns: &[String], rows: &[u32], separator: &str) -> Vec<String> {
        let mut names: Vec<String> = rows.iter().map(|&row| self.joined(columns, row, separator)).collect();
        if columns.len() < 2 {
            return names;
        }
        let mut counts: HashMap<&str, usize> = HashMap::default();
        for name in &names {
            *counts.entry(name).or_default() += 1;
        }
        let colliding: Vec<usize> = (0..names.len()).filter(|&at| counts[names[at].as_str()] > 1).collect();
        for at in colliding {
            let given =
                columns.iter().filter_map(|name| self.find(name)).filter(|column| !column.get(rows[at]).is_null());
            names[at] = given
                .map(|column| format!("{}={}", column.name, column.get(rows[at])))
                .collect::<Vec<_>>()
                .join(separator);
        }
        names
    }

    /// A row's key; without one its place, or its number.
    pub fn row_name(&self, row: u32) -> String {
        if self.key.is_empty() {
            return self.place(row).map_or_else(|| format!("row {}", row + 1), |place| place.to_string());
        }
        self.joined(&self.key, row, ", ")
    }

    pub fn row_names(&self, rows: &[u32]) -> Vec<String> {
        match self.cells_of(&self.key) {
            Ok(key) if !key.is_empty() => {
                rows.iter().map(|&row| join(key.iter().map(|cells| cells.get(row as usize)), ", ")).collect()
            }
            _ => rows.iter().map(|&row| self.row_name(row)).collect(),
        }
    }

    /// The cells of some columns as one text, without the NULLs.
    pub fn joined(&self, columns: &[String], row: u32, separator: &str) -> String {
        join(
            columns.iter().filter_map(|name| self.find(name)).map(|column| column.names().get(row as usize)),
            separator,
        )
    }

    pub fn index(&self, columns: &[usize]) -> Arc<Index> {
        let mut indexes = self.indexes.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(index) = indexes.get(columns) {
            return index.clone();
        }
        let cells: Vec<&Cells> = columns.iter().map(|&column| &self.columns[column].cells).collect();
        indexes.entry(columns.to_vec()).or_insert(Arc::new(Index::new(&cells, self.len()))).clone()
    }

    pub fn take(&self, rows: &[u32]) -> Vec<Column> {
        self.columns.iter().map(|column| column.take(rows)).collect()
    }

    pub fn subset(self: &Arc<Self>, name: &str, rows: Vec<u32>, condition: String) -> Table {
        self.subset_with(name, self.take(&rows), rows, condition)
    }

    fn subset_with(self: &Arc<Self>, name: &str, columns: Vec<Column>, rows: Vec<u32>, condition: String) -> Table {
        let mut subset = Table {
            key: self.key.clone(),
            dropped: self.dropped.iter().map(|column| column.take(&rows)).collect(),
            notes: self.notes.clone(),
            ordered: self.ordered,
            is_tally: self.is_tally,
            footer: self.footer.clone(),
            value_prefix: self.value_prefix.clone(),
            outcomes: self.outcomes.as_ref().map(|outcomes| Arc::new(outcomes.take(&rows))),
            origin: Origin::Subset { parent: self.clone(), rows, condition },
            ..Table::new(name, columns)
        };
        subset.settle_units();
        subset
    }

    /// The same rows, with these columns in place of those of their names, or beside them.
    pub fn with_columns(self: &Arc<Self>, columns: Vec<Column>) -> Table {
        let mut all = self.columns.clone();
        for column in columns {
            match all.iter_mut().find(|other| other.name == column.name) {
                Some(other) => *other = column,
                None => all.push(column),
            }
        }
        self.subset_with(&self.name, all, self.all_rows(), String::new())
    }

    /// Numbers whose column of units has only one get that unit.
    pub fn settle_units(&mut self) {
        for at in 0..self.columns.len() {
            let column = &self.columns[at];
            let Some(units) = column.unit_column.as_ref().and_then(|name| self.find(name)) else { continue };
            if let (None, [Cell::Text(only)]) = (&column.unit, &units.cells.distinct()[..]) {
                let unit = (*only).to_owned();
                self.columns[at].set_unit(&unit, Authority::Reader);
            }
        }
    }

    /// The table that a chain of subsets starts from.
    pub fn root(self: &Arc<Self>) -> &Arc<Table> {
        match &self.origin {
            Origin::Subset { parent, .. } => parent.root(),
            _ => self,
        }
    }

    /// What its rows are called.
    pub fn noun(&self) -> &'static str {
        match &self.origin {
            Origin::Source => "run",
            Origin::Subset { parent, .. } => parent.noun(),
            Origin::Consolidated { .. } => "record",
            Origin::View { .. } | Origin::Derived { .. } => "row",
        }
    }

    /// The tables that it is made from.
    pub fn parents(&self) -> &[Arc<Table>] {
        match &self.origin {
            Origin::Source => &[],
            Origin::Subset { parent, .. }
            | Origin::Derived { parent, .. }
            | Origin::Consolidated { runs: parent, .. } => std::slice::from_ref(parent),
            Origin::View { reads, .. } => reads,
        }
    }

    /// Whether it rests on a source whose rules say what becomes of failed runs.
    pub fn counts_failures(&self) -> bool {
        self.failures_count || self.parents().iter().any(|parent| parent.counts_failures())
    }

    /// A row's number in `root`.
    pub fn root_row(&self, row: u32) -> u32 {
        match &self.origin {
            Origin::Subset { parent, rows, .. } => parent.root_row(rows[row as usize]),
            _ => row,
        }
    }

    /// What a cell rests on, if that is less than its row does.
    pub fn provenance_of(&self, column: &str, row: u32) -> Option<Provenance> {
        match &self.origin {
            Origin::Subset { parent, rows, .. } => parent.provenance_of(column, rows[row as usize]),
            _ => self.provenances.get(column)?.of(row),
        }
    }
}

/// Without the NULLs.
pub fn join<'a>(cells: impl Iterator<Item = Cell<'a>>, separator: &str) -> String {
    let mut text = String::with_capacity(48);
    for cell in cells.filter(|cell| !cell.is_null()) {
        text.push_str(if text.is_empty() { "" } else { separator });
        cell.write_to(&mut text);
    }
    text
}
