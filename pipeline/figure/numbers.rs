//! The numbers that a figure shows, each with the rows behind it: for its CSV file, `explain` and `diff`.

use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};

use super::wording::ABSOLUTE;
use crate::frame::{Cell, Column, Groups, Provenance, Rows, Table, TableBuilder};
use crate::text::number::write_in_full;

pub const PANEL: &str = "panel";
pub const SERIES: &str = "series";
const LAYER: &str = "layer";

/// What the columns of a layer's numbers mean.
#[derive(Clone)]
pub struct Heading {
    /// The columns that tell a series' rows apart.
    pub keys: &'static [&'static str],
    /// The column that an address without one stands for.
    pub main: &'static str,
    /// What is measured, such as `time`.
    pub subject: String,
    /// A column that is not listed is "COLUMN of SUBJECT".
    pub meanings: Vec<(&'static str, String)>,
}

impl Heading {
    fn meaning(&self, column: &str) -> String {
        match self.meanings.iter().find(|(name, _)| *name == column) {
            Some((_, meaning)) => meaning.clone(),
            None => format!("{column} of {}", self.subject),
        }
    }
}

/// A record that is made of others, as a total or a summary is.
#[derive(Clone)]
pub struct Combination {
    /// As in "the geomean over 5 categories".
    pub how: String,
    /// What its `n` counts, if that is not rows.
    pub counted: Option<&'static str>,
}

/// The rows behind a record.
#[derive(Default)]
pub struct MarkRows {
    pub rows: Vec<u32>,
    /// They failed, or have no value.
    pub left_out: Vec<u32>,
    /// Further rows that many records rest on, such as a baseline's.
    pub shared: Vec<Arc<SharedRows>>,
    pub combination: Option<Box<Combination>>,
}

/// They are rows of the layer's source already.
pub struct SharedRows {
    pub rows: Vec<u32>,
    pub left_out: Vec<u32>,
}

impl SharedRows {
    fn len(&self) -> usize {
        self.rows.len() + self.left_out.len()
    }
}

impl MarkRows {
    pub fn of(rows: &[u32]) -> Self {
        Self { rows: rows.to_vec(), ..Self::default() }
    }

    pub fn add(&mut self, other: &Self) {
        self.rows.extend(&other.rows);
        self.left_out.extend(&other.left_out);
        self.shared.extend(other.shared.iter().cloned());
    }
}

type RowSet = IndexSet<u32, foldhash::fast::RandomState>;

/// The rows behind all records of a sheet.
#[derive(Default)]
struct Backing {
    rows: Groups,
    left_out: Groups,
    /// In the order of their records.
    shared: Vec<(u32, Arc<SharedRows>)>,
    combinations: foldhash::HashMap<u32, Box<Combination>>,
}

impl Backing {
    fn shared_by(&self, record: u32) -> impl Iterator<Item = &Arc<SharedRows>> {
        let first = self.shared.partition_point(|&(owner, _)| owner < record);
        self.shared[first..].iter().take_while(move |&&(owner, _)| owner == record).map(|(_, shared)| shared)
    }

    /// Each row comes once, though a baseline rests on its own rows twice.
    fn of(&self, record: u32, most_shared: usize) -> SharedRows {
        let mut rows: RowSet = self.rows.get(record as usize).iter().copied().collect();
        let mut left_out: RowSet = self.left_out.get(record as usize).iter().copied().collect();
        for shared in self.shared_by(record).filter(|shared| shared.len() <= most_shared) {
            rows.extend(&shared.rows);
            left_out.extend(&shared.left_out);
        }
        SharedRows { rows: Vec::from_iter(rows), left_out: Vec::from_iter(left_out) }
    }
}

pub struct SheetBuilder {
    heading: Heading,
    /// The first record gives the columns.
    table: Option<TableBuilder>,
    backing: Backing,
}

impl SheetBuilder {
    pub fn new(heading: Heading) -> Self {
        Self { heading, table: None, backing: Backing::default() }
    }

    /// `origin` leads from a row of the evidence to one of the source. Gives the record's number.
    pub fn push(
        &mut self,
        names: [&str; 2],
        cells: &[(&str, Cell)],
        mark_rows: &MarkRows,
        origin: impl Fn(u32) -> u32,
    ) -> u32 {
        let table = self.table.get_or_insert_with(|| {
            let columns: Vec<&str> = [PANEL, SERIES].into_iter().chain(cells.iter().map(|&(name, _)| name)).collect();
            TableBuilder::new("", &columns.join(" "))
        });
        table.push(
            None,
            names
                .map(|name| if name.is_empty() { Cell::Null } else { Cell::Text(name) })
                .into_iter()
                .chain(cells.iter().map(|&(_, cell)| cell)),
        );
        let record = self.backing.rows.len() as u32;
        self.backing.rows.push(mark_rows.rows.iter().map(|&row| origin(row)));
        self.backing.left_out.push(mark_rows.left_out.iter().map(|&row| origin(row)));
        self.backing.shared.extend(mark_rows.shared.iter().map(|shared| (record, shared.clone())));
        if let Some(combination) = &mark_rows.combination {
            self.backing.combinations.insert(record, combination.clone());
        }
        record
    }

    pub fn finish(self, figure: &str, layer: String, source: &Arc<Table>, condition: String) -> Sheet {
        let Self { heading, table, backing } = self;
        let table = table.map_or_else(|| Table::new("", Vec::new()), TableBuilder::finish).into();
        Sheet { figure: figure.to_owned(), layer, table, heading, source: source.clone(), condition, backing }
    }
}

/// The numbers of one layer.
pub struct Sheet {
    pub figure: String,
    /// Empty for the figure's own kind.
    pub layer: String,
    pub table: Arc<Table>,
    heading: Heading,
    source: Arc<Table>,
    /// Empty, or as in " where tool = 'a'".
    condition: String,
    backing: Backing,
}

/// Figures are compared without their sheets, so a sheet need only equal itself.
impl PartialEq for Sheet {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl Sheet {
    pub fn main(&self) -> &'static str {
        self.heading.main
    }

    /// Those that are no part of an address.
    pub fn value_columns(&self) -> impl Iterator<Item = &Column> {
        let is_key = |name: &str| [PANEL, SERIES].contains(&name) || self.heading.keys.contains(&name);
        self.table.columns.iter().filter(move |column| !is_key(&column.name))
    }

    fn name_by(&self, record: u32, keys: &[&str]) -> String {
        let cell =
            |name: &str| self.table.columns.iter().find(|column| column.name == name).map(|column| column.get(record));
        let parts = [cell(PANEL), Some(Cell::from(&self.layer)), cell(SERIES)];
        let mut name = String::new();
        for part in parts.into_iter().chain(keys.iter().map(|key| cell(key))).flatten() {
            if !part.is_null() && part != Cell::Text("") {
                name.push_str(if name.is_empty() { "" } else { "," });
                write_in_full(part, &mut name);
            }
        }
        name
    }

    /// The records of each series, under its panel, layer and name.
    pub fn series(&self) -> IndexMap<String, Vec<u32>> {
        let names: Vec<&Column> = [PANEL, SERIES].iter().filter_map(|name| self.table.find(name)).collect();
        let records: Vec<u32> = (0..self.table.len() as u32).collect();
        let mut series: IndexMap<String, Vec<u32>> = IndexMap::new();
        for run in records.chunk_by(|&a, &b| names.iter().all(|column| column.get(a) == column.get(b))) {
            series.entry(self.name_by(run[0], &[])).or_default().extend(run);
        }
        series
    }

    /// What stands in the brackets of `FIGURE[…]`.
    pub fn address(&self, record: u32) -> String {
        self.name_by(record, self.heading.keys)
    }

    pub fn name(&self, address: &str, column: &str) -> String {
        match (column == self.main(), address.is_empty()) {
            (true, false) => format!("{}[{address}]", self.figure),
            (_, true) => format!("{}[{column}]", self.figure),
            (false, false) => format!("{}[{address},{column}]", self.figure),
        }
    }

    /// All that a record holds, as in `ours: x = 4, y = 1.5`.
    pub fn describe(&self, record: u32) -> String {
        let mut text = self.name_by(record, &[]);
        let mut separator = if text.is_empty() { "" } else { ": " };
        for column in self.table.columns.iter().filter(|column| ![PANEL, SERIES].contains(&column.name.as_str())) {
            let cell = column.get(record);
            if !cell.is_null() && cell != Cell::Text("") {
                text.extend([separator, &column.name, " = "]);
                write_in_full(cell, &mut text);
                separator = ", ";
            }
        }
        text
    }

    pub fn provenance(&self, record: u32, column: &str) -> Provenance {
        self.provenance_within(record, column, usize::MAX)
    }

    /// The lists of more than `most` rows that a record shares with others.
    pub fn long_shared_lists(&self, record: u32, most: usize) -> impl Iterator<Item = &SharedRows> {
        self.backing.shared_by(record).map(|shared| &**shared).filter(move |shared| shared.len() > most)
    }

    /// Without the lists of more than `most_shared` rows that the record shares with others.
    pub fn provenance_within(&self, record: u32, column: &str, most_shared: usize) -> Provenance {
        let mut meaning = self.heading.meaning(column);
        if let Some(combination) = self.backing.combinations.get(&record) {
            if column == self.main() || column == ABSOLUTE {
                meaning = format!("{} of: {meaning}", combination.how);
            } else if let ("n", Some(counted)) = (column, combination.counted) {
                meaning = format!("the number of {counted}");
            }
        }
        self.provenance_of_rows(meaning, &self.backing.of(record, most_shared))
    }

    pub fn provenance_of_rows(&self, meaning: String, SharedRows { rows, left_out }: &SharedRows) -> Provenance {
        if rows.is_empty() {
            return Provenance::defined_as(meaning);
        }
        Provenance {
            definition: format!("{meaning}{}", self.condition),
            rows: Some(Rows::new(&self.source, &rows[..])),
            left_out: left_out.iter().map(|&row| (row, "failed, has no value, or is outside the population")).collect(),
            ..Provenance::default()
        }
    }
}

/// All sheets as the one table of the figure's CSV file.
pub fn all_numbers(figure: &str, sheets: &[Arc<Sheet>]) -> Arc<Table> {
    let filled: Vec<&Sheet> = sheets.iter().map(|sheet| &**sheet).filter(|sheet| !sheet.table.is_empty()).collect();
    if let [only] = filled[..]
        && only.layer.is_empty()
        && only.figure == figure
    {
        return only.table.clone();
    }
    let mut tables = Vec::new();
    for sheet in filled {
        let mut columns = sheet.table.columns.clone();
        let repeated =
            |name: &str, text: &str| Column::new(name, crate::frame::Cells::repeated(text.into(), sheet.table.len()));
        if !sheet.layer.is_empty() {
            columns.push(repeated(LAYER, &sheet.layer));
        }
        if sheet.figure != figure {
            columns.insert(0, repeated("part", &sheet.figure));
        }
        tables.push(Table::new("", columns));
    }
    if tables.is_empty() {
        return TableBuilder::new("", &format!("{PANEL} {SERIES}")).finish().into();
    }
    Table::concat("", tables).into()
}
