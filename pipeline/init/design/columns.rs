//! The columns of a draft: those of its files, and one for each field of their paths.

use std::cell::RefCell;

use super::profile::{Origin, Profile};
use crate::base::diagnostic::{Code, Diagnostic, Result};
use crate::frame::names::snake_case;
use crate::frame::{Cell, Cells, Column, FILE, Groups, Table};
use crate::init::draft::Draft;
use crate::init::{cuts, toml_text};
use crate::read::json::records::VALUE;
use crate::read::table::BLOCK;
use crate::sniff::header::in_header;
use crate::sniff::header_row::is_number;

pub struct Columns {
    pub all: Vec<Profile>,
    pub rows: usize,
    pub is_unpivoted: bool,
    /// The columns that `wide` keeps, which say the same of all tools.
    pub kept: Vec<String>,
    /// The columns of the files, empty ones too.
    pub in_files: Vec<String>,
    /// What reading them warned of.

    /// The search for dimensions asks about the same columns again and again.
    groupings: RefCell<foldhash::HashMap<Vec<usize>, Grouping>>,
}

/// How some columns group the rows.
#[derive(Clone, Copy)]
pub struct Grouping {
    pub count: usize,
    /// The share of the rows that are in groups of the usual size.
    pub balance: f64,
}

/// `name`, with a number if it is taken.
pub fn unused(name: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let mut numbered = (1..).map(|nth| if nth == 1 { name.to_owned() } else { format!("{name}{nth}") });
    numbered.find(|name| !is_taken(name)).expect("there are numbers enough")
}

/// One file's `time_ms` and another's `time_s` become `time`, with the units in its cells, as `convert` will see it.
fn gather_units(table: &mut Table) {
    let headed = |column: &Column| in_header(column.label.as_ref()?).filter(|headed| !headed.stem.is_empty());
    let stems: Vec<String> = table.columns.iter().filter_map(headed).map(|headed| headed.stem).collect();
    for stem in &stems {
        let has_stem = |column: &Column| headed(column).is_some_and(|headed| headed.stem == *stem);
        let parts: Vec<&Column> = table.columns.iter().filter(|column| has_stem(column)).collect();
        let given = |row: u32| parts.iter().filter(move |part| !part.get(row).is_null());
        if parts.len() < 2
            || table.find(stem).is_some()
            || table.all_rows().into_iter().any(|row| given(row).count() > 1)
        {
            continue;
        }
        let units: Vec<String> = parts.iter().filter_map(|part| headed(part)).map(|headed| headed.unit).collect();
        let mut cells = Cells::default();
        for row in table.all_rows() {
            match parts.iter().zip(&units).find_map(|(part, unit)| Some((part.get(row).text()?, unit))) {
                Some((text, unit)) if is_number(text) => cells.push(Cell::Text(&format!("{text} {unit}"))),
                other => cells.push(other.map(|(text, _)| text).into()),
            }
        }
        table.columns.retain(|column| !has_stem(column));
        table.columns.push(Column::new(stem, cells));
    }
}

/// A column for each field of the paths, in their order.
fn of_paths(table: &Table, draft: &Draft) -> Result<Vec<Profile>> {
    let names = draft.names();
    let numbers: foldhash::HashMap<&str, u32> = names.iter().copied().zip(0..).collect();
    // The name of a sheet follows that of its workbook.
    let number = |file: &str| numbers.get(file).or_else(|| numbers.get(file.rsplit_once('[')?.0)).copied();
    let files = table.column(FILE)?.cells.map_distinct(|file| file.text().and_then(number).unwrap_or(0));
    let mut profiles: Vec<Profile> = Vec::new();
    for field in cuts::fields(&cuts::split(&names)) {
        let is_taken = |name: &str| table.find(name).is_some() || profiles.iter().any(|profile| profile.name == name);
        let name = unused(field.label.as_deref().unwrap_or("part"), is_taken);
        let cells =
            field.texts.iter().map(|text| Some(*text).filter(|text| !text.is_empty())).collect::<Cells>().take(&files);
        let column = Column { label: field.label.clone(), ..Column::new(name, cells) };
        profiles.push(Profile::new(column, Origin::Path, field.label.is_some()));
    }
    Ok(profiles)
}

impl Columns {
    pub fn read(draft: &Draft) -> Result<Self> {
        let mut table = draft.read()?;
        if table.is_empty() {
            return Err(Diagnostic::new(Code::CannotGuess, "there are no rows"));
        }
        let rows = table.len();
        let from_paths = of_paths(&table, draft)?;
        table.columns.retain(|column| !column.name.starts_with('_'));
        let in_files = table.columns.iter().map(|column| column.name.clone()).collect();
        gather_units(&mut table);

        let is_keyed = draft.keys.contains_key("records");
        let mut all = Vec::new();
        for column in table.columns {
            let is_made = draft.unnamed.contains(&column.name) || column.name == BLOCK;
            let is_headless = column.label.as_deref() == Some("") || (column.name == VALUE && is_keyed);
            all.push(Profile::new(column, if is_made { Origin::Key } else { Origin::Cells }, !is_made && !is_headless));
        }
        // The parts of a cell take its place.
        let is_split = |name: &str| draft.keys.get("split").is_some_and(|split| split.get(name).is_some());
        all.retain(|profile| !profile.texts.is_empty() && !is_split(&profile.name));
        all.extend(from_paths);
        let wide = draft.keys.get("wide").and_then(toml::Value::as_table);
        let kept = wide.iter().flat_map(|wide| toml_text::texts(wide, "keep")).map(String::from).collect();
        Ok(Self { all, rows, is_unpivoted: wide.is_some(), kept, in_files, groupings: RefCell::default() })
    }

    pub fn position(&self, name: &str) -> Result<usize> {
        self.all.iter().position(|profile| profile.name == snake_case(name) || profile.header == name).ok_or_else(
            || {
                let names = self.all.iter().map(|profile| &profile.name);
                Diagnostic::new(Code::Usage, format!("the data has no column `{name}`")).suggest(name, names)
            },
        )
    }

    pub fn names(&self, positions: &[usize]) -> Vec<String> {
        positions.iter().map(|&at| self.all[at].name.clone()).collect()
    }

    pub fn unused(&self, name: &str) -> String {
        unused(name, |name| {
            self.in_files.iter().chain(self.all.iter().map(|profile| &profile.name)).any(|own| own == name)
        })
    }

    pub fn grouping(&self, by: &[usize]) -> Grouping {
        let mut key = by.to_vec();
        key.sort_unstable();
        *self.groupings.borrow_mut().entry(key).or_insert_with(|| {
            let (ids, count) = Groups::ids(&by.iter().map(|&at| &self.all[at].cells).collect::<Vec<_>>(), self.rows);
            let mut sizes = vec![0; count];
            for id in ids {
                sizes[id as usize] += 1;
            }
            let mut rows_by_size: foldhash::HashMap<usize, usize> = foldhash::HashMap::default();
            for size in sizes {
                *rows_by_size.entry(size).or_default() += size;
            }
            Grouping { count, balance: rows_by_size.into_values().max().unwrap_or(0) as f64 / self.rows as f64 }
        })
    }

    pub fn count(&self, by: &[usize]) -> usize {
        self.grouping(by).count
    }

    pub fn groups(&self, by: &[usize]) -> Groups {
        Groups::new(&by.iter().map(|&at| &self.all[at].cells).collect::<Vec<_>>(), self.rows)
    }

    pub fn leave_out(&mut self, is_left_out: &[bool]) {
        let rows: Vec<u32> =
            (0..).zip(is_left_out).filter(|(_, is_left_out)| !**is_left_out).map(|(row, _)| row).collect();
        self.all = self.all.iter().map(|profile| profile.take(&rows)).collect();
        self.rows = rows.len();
        self.groupings.get_mut().clear();
    }
}
