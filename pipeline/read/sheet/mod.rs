//! Rows of text cells, as people and spreadsheets save them.

mod bounds;
pub mod convert;
mod delimited;
pub mod doubts;
mod edit;
pub mod header;
mod marks;
mod reshape;
mod totals;
mod typing;
mod unsolved;
mod wide_units;

use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};

pub use delimited::{delimited, delimited_or_headless, looks_delimited, numbers_when_delimited};
pub use marks::Marks;
pub use reshape::rename;
pub use totals::drop_totals;
pub use typing::{STATUS, typed, typed_as_written};

use super::File;
use crate::base::diagnostic;
use crate::base::diagnostic::{Code, Diagnostic, Place, Result};
use crate::base::limits::{CELLS, COLUMNS};
use crate::frame::names::snake_case;

/// Blocks are typed in parallel.
const BLOCK_BYTES: usize = 1 << 20;

/// `C5` for the third column, which is 2, in row 5.
pub fn cell_name(column: usize, row: usize) -> String {
    let mut letters = String::new();
    let mut rest = column + 1;
    while rest > 0 {
        letters.insert(0, char::from(b'A' + ((rest - 1) % 26) as u8));
        rest = (rest - 1) / 26;
    }
    format!("{letters}{row}")
}

/// Rows of one width, with their cells end to end in one string.
#[derive(Clone, Debug, Default)]
struct Block {
    width: usize,
    text: String,
    ends: Vec<u32>,
    lines: Vec<u32>,
}

impl Block {
    fn new(width: usize) -> Self {
        Self { width, ..Self::default() }
    }

    #[inline]
    fn push<'a>(&mut self, line: usize, cells: impl IntoIterator<Item = &'a str>) {
        let mut cells = cells.into_iter();
        for _ in 0..self.width {
            self.text.push_str(cells.next().unwrap_or_default());
            self.ends.push(self.text.len() as u32);
        }
        self.lines.push(line as u32);
    }

    #[inline]
    fn cell(&self, row: usize, column: usize) -> &str {
        if column >= self.width {
            return "";
        }
        let at = row * self.width + column;
        let start = at.checked_sub(1).map_or(0, |before| self.ends[before]);
        self.text.get(start as usize..self.ends[at] as usize).unwrap_or_default()
    }
}

/// How a column's cells are written, in a format that has types.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Literals {
    /// Some at least are numbers, whose mark is always a point.
    Numbers,
    Strings,
    /// Parts of a name.
    Parts,
}

#[derive(Clone, Debug, Default)]
pub struct Sheet {
    /// Whether a column's decimal mark may settle another's. Not where commas split the cells, nor where cells have types.
    pub shares_marks: bool,
    /// In a file of one run, the line of each column's value.
    pub value_lines: foldhash::HashMap<usize, usize>,
    pub literals: foldhash::HashMap<usize, Literals>,
    /// The column and the row of each cell that says it has no value.
    nulls: Vec<(usize, usize)>,
    /// A column, and what a number that rests on its empty cells is told.
    pub of_gaps: Option<Box<(&'static str, Diagnostic)>>,
    pub doubts: doubts::Doubts,
    pub name: String,
    shown: String,
    /// Each column's name, and its header as written. Logs of one source share them.
    columns: Arc<IndexMap<String, String, foldhash::fast::RandomState>>,
    units: IndexMap<String, String>,
    /// Columns of units that `convert` has used.
    applied_units: Vec<usize>,
    /// In a workbook, each column's number, from 0.
    pub workbook_columns: Vec<usize>,
    pub header_line: usize,
    blocks: Vec<Block>,
    /// Every header met by `push_record`, in the order of `columns`.
    fields: IndexSet<String>,
    row_count: usize,
}

impl Sheet {
    pub fn new(file: &File) -> Self {
        Self {
            name: file.name.clone(),
            shown: file.shown.clone(),
            header_line: 1,
            shares_marks: true,
            ..Self::default()
        }
    }

    /// The same columns for another file. `self` has no rows.
    pub fn for_file(&self, name: &str, shown: &str) -> Self {
        Self { name: name.to_owned(), shown: shown.to_owned(), header_line: 1, ..self.clone() }
    }

    pub fn of_workbook(file: &File, sheet: &str) -> Self {
        Self { name: format!("{}[{sheet}]", file.name), shown: format!("{}[{sheet}]", file.shown), ..Self::new(file) }
    }

    pub fn len(&self) -> usize {
        self.row_count
    }

    pub fn names(&self) -> impl Iterator<Item = &String> {
        self.columns.keys()
    }

    pub fn has(&self, name: &str) -> bool {
        self.columns.contains_key(name)
    }

    pub fn error_at(&self, line: usize, cause: impl Into<String>) -> Diagnostic {
        self.place(line).error(Code::BadData, cause)
    }

    pub fn place(&self, line: usize) -> Place {
        Place::line(&self.shown, line)
    }

    /// Like `error_at`; in a workbook it also names the cell.
    fn error_in(&self, column: usize, line: usize, cause: impl Into<String>) -> Diagnostic {
        match self.workbook_columns.get(column) {
            Some(&column) => self.error_at(line, format!("cell {}: {}", cell_name(column, line), cause.into())),
            None => self.error_at(line, cause),
        }
    }

    fn has_commas(&self) -> bool {
        self.blocks.iter().any(|block| memchr::memchr(b',', block.text.as_bytes()).is_some())
    }

    /// Headers that differ only in signs, as `k` and `k+` do, keep their spelling as their name.
    fn add_column(&mut self, header: &str, line: usize) -> Result<()> {
        let mut name = snake_case(header);
        if header.is_empty() {
            name = format!("column_{}", self.columns.len() + 1);
        } else if name.is_empty() {
            name = header.to_owned();
        } else if let Some((position, _, earlier)) = self.columns.get_full(&name) {
            if name == header.to_lowercase() && !earlier.eq_ignore_ascii_case(header) {
                let earlier = earlier.to_lowercase();
                // Fails only if that name is taken as well, which the check below reports.
                Arc::make_mut(&mut self.columns).replace_index(position, earlier).ok();
            }
            name = header.to_lowercase();
        }
        if self.columns.len() == COLUMNS - 2 {
            return Err(self.error_at(line, format!("there are more than {} columns, which is the limit", COLUMNS - 2)));
        }
        match Arc::make_mut(&mut self.columns).insert(name, header.to_owned()) {
            Some(_) => Err(self.error_at(line, format!("two columns are named `{header}`")).help(
                "rename one of them, or read the file with `format = \"table\"` or `--format table`, which numbers them",
            )),
            None => Ok(()),
        }
    }

    /// Adds a row of named cells. A name not met before adds a column.
    pub fn push_record<K: AsRef<str>, V: AsRef<str>>(&mut self, line: usize, record: &[(K, V)]) -> Result<()> {
        let mut cells = vec![""; self.columns.len()];
        for (field, value) in record {
            let position = match self.fields.get_index_of(field.as_ref()) {
                Some(position) => position,
                None => {
                    self.add_column(field.as_ref(), line)?;
                    cells.push("");
                    self.fields.insert_full(field.as_ref().to_owned()).0
                }
            };
            cells[position] = value.as_ref();
        }
        self.push_row(line, cells)
    }

    /// The columns of another header than the first, which are added if they are new. One without a name keeps its place.
    pub fn positions_of(&mut self, headers: &[&str], line: usize) -> Result<Vec<usize>> {
        let mut positions = Vec::new();
        for (at, header) in headers.iter().enumerate() {
            let known = if header.is_empty() { Some(at) } else { self.find(header) };
            match known {
                Some(position) if !positions.contains(&position) => positions.push(position),
                _ => {
                    self.add_column(header, line)?;
                    positions.push(self.columns.len() - 1);
                }
            }
        }
        Ok(positions)
    }

    pub fn push_at(&mut self, line: usize, positions: &[usize], cells: &[&str]) -> Result<()> {
        let mut row = vec![""; self.columns.len()];
        for (&position, cell) in positions.iter().zip(cells) {
            row[position] = cell;
        }
        self.push_row(line, row)
    }

    /// Adds a row with a cell for each column.
    #[inline]
    pub fn push_row<'a>(&mut self, line: usize, cells: impl IntoIterator<Item = &'a str>) -> Result<()> {
        let width = self.columns.len();
        if self.blocks.last().is_none_or(|block| block.width != width || block.text.len() > BLOCK_BYTES) {
            // Most sheets have one block, and there may be a million sheets.
            self.blocks.reserve_exact(usize::from(self.blocks.is_empty()));
            self.blocks.push(Block::new(width));
        }
        self.row_count += 1;
        if self.row_count * width > CELLS {
            return Err(self.error_at(line, format!("the table has more than {CELLS} cells, which is the limit")));
        }
        if let Some(block) = self.blocks.last_mut() {
            block.push(line, cells);
        }
        Ok(())
    }

    /// `field` was in a record.
    pub fn note_literal(&mut self, field: &str, literal: Literals) {
        let position = self.fields.get_index_of(field).expect("the record was pushed");
        if literal == Literals::Numbers || !self.literals.contains_key(&position) {
            self.literals.insert(position, literal);
        }
    }

    /// `field` was in the last record, as `null` or `NaN`.
    pub fn note_null(&mut self, field: &str) {
        self.nulls.push((self.fields.get_index_of(field).expect("the record was pushed"), self.row_count - 1));
    }

    /// `field` was in the one record.
    pub fn note_line(&mut self, field: &str, line: usize) {
        self.value_lines.insert(self.fields.get_index_of(field).expect("the record was pushed"), line);
    }

    fn literals(&self, column: usize) -> Option<Literals> {
        self.literals.get(&column).copied()
    }

    pub fn set_unit(&mut self, header: &str, unit: &str) {
        self.units.entry(snake_case(header)).or_insert_with(|| unit.to_owned());
    }

    fn find(&self, name: &str) -> Option<usize> {
        self.columns.get_index_of(&name.to_lowercase()).or_else(|| self.columns.get_index_of(&snake_case(name)))
    }

    pub fn position(&self, name: &str) -> Result<usize> {
        let absent = || {
            let headers: Vec<&String> = self.columns.values().collect();
            let cause = format!("the header has no column `{name}`; it has {}", diagnostic::some_of(&headers, 12));
            self.error_at(self.header_line, cause).help("add the column, or correct its name")
        };
        self.find(name).ok_or_else(absent)
    }

    pub fn cells(&self, column: usize) -> impl Iterator<Item = &str> {
        self.blocks.iter().flat_map(move |block| (0..block.lines.len()).map(move |row| block.cell(row, column)))
    }

    pub fn lines(&self) -> impl Iterator<Item = usize> {
        self.blocks.iter().flat_map(|block| &block.lines).map(|&line| line as usize)
    }
}
