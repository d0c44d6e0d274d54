//! The further keys of `metrics.log` that a recipe names, and the further columns of record files.

use super::record;
use crate::base::diagnostic::{Code, Diagnostic, Result, Warnings};
use crate::base::spreadsheet;
use crate::frame::names::snake_case;
use crate::frame::{Authority, Cell, Column, NO_ROW, Role, Table};
use crate::read::log::{self, CRASH_MESSAGE, CRASH_OUTCOME};
use crate::read::sheet::{self, Sheet};
use crate::read::{File, Request};
use crate::recipe::{Source, Take};
use crate::sniff::role::role_of_name;

/// The columns that consolidation adds to a record.
const OF_CAMPAIGN: [&str; 3] = ["configuration", "runs", "agreeing_runs"];

fn is_own(name: &str) -> bool {
    OF_CAMPAIGN.contains(&name) || record::headers().iter().any(|header| snake_case(header) == name)
}

/// The source that reads a log for its further keys. As for the others, the last of a key's lines counts.
pub fn source(campaign: &Source) -> Result<Source> {
    if let Some(name) = campaign.log.keys.keys().find(|name| is_own(&snake_case(name))) {
        let message = format!("a record has the column `{name}` already");
        return Err(Diagnostic::new(Code::NameClash, message).help("give it another name in `keys`"));
    }
    let mut source = Source { numbers: campaign.numbers.clone(), ..Source::default() };
    source.log.keys.clone_from(&campaign.log.keys);
    source.log.take = Some(Take::Last);
    Ok(source)
}

/// The cells of some records, before they are typed together.
#[derive(Default)]
pub struct Further {
    sheets: Vec<Sheet>,
    /// For each record, its row among those of all sheets.
    rows: Vec<u32>,
    row_count: u32,
}

impl Further {
    pub fn add_empty(&mut self) {
        self.rows.push(NO_ROW);
    }

    pub fn add_log(&mut self, log: &File, request: &Request) -> Result<()> {
        // That a log has none of the keys is no news.
        self.sheets.push(log::read(log, request, &mut Warnings::default())?);
        self.rows.push(self.row_count);
        self.row_count += 1;
        Ok(())
    }

    /// `rows` are those of the record file that count.
    pub fn of_records(records: &Sheet, file: &File, rows: impl Iterator<Item = usize>) -> Result<Self> {
        let further = Vec::from_iter(records.names().enumerate().filter(|(_, name)| !is_own(name)));
        let mut sheet = Sheet::new(file);
        if further.is_empty() {
            return Ok(Self { rows: rows.map(|_| NO_ROW).collect(), ..Self::default() });
        }
        for row in records.rows() {
            let cells = further.iter().map(|&(at, name)| (name, spreadsheet::unguarded(row.cell(at))));
            sheet.push_record(row.line(), &Vec::from_iter(cells))?;
        }
        let rows = rows.map(|row| row as u32).collect();
        Ok(Self { row_count: sheet.len() as u32, sheets: vec![sheet], rows })
    }

    pub fn append(&mut self, mut other: Self) {
        self.sheets.append(&mut other.sheets);
        self.rows.extend(other.rows.iter().map(|&row| if row == NO_ROW { NO_ROW } else { self.row_count + row }));
        self.row_count += other.row_count;
    }

    /// Puts the columns behind the 37 of the records. Each named key has one, even if nothing gives it.
    pub fn add_to(self, records: &mut Table, request: &Request, warnings: &mut Warnings) -> Result<()> {
        let table = sheet::typed(self.sheets, request, warnings)?;
        let mut names = Vec::from_iter(request.source.log.keys.keys().map(|name| snake_case(name)));
        for column in table.columns.iter().filter(|column| !column.is_place()) {
            if !names.contains(&column.name) && ![CRASH_OUTCOME, CRASH_MESSAGE].contains(&column.name.as_str()) {
                names.push(column.name.clone());
            }
        }
        for name in names {
            let mut column = match table.find(&name) {
                Some(column) => Column { places: None, label: None, ..column.take(&self.rows) },
                None => Column::new(&name, self.rows.iter().map(|_| None::<f64>).collect()),
            };
            // Whatever they are called, they are what a run gave, and not what tells runs apart.
            if column.cells.has_text() {
                column.set_role(Role::Label, Authority::Reader);
            } else if !role_of_name(&name).is_measure() {
                column.set_role(Role::Measure, Authority::Reader);
            }
            records.add_before_places(column);
        }
        Ok(())
    }
}

/// A key that no run has is most likely misspelt. One that is counted may also be a rare event.
pub fn check_keys(records: &Table, source: &Source, warnings: &mut Warnings) -> Result<()> {
    for (name, key) in &source.log.keys {
        let is_count = key.take == Some(Take::Count);
        let is_given = |cell: Cell| if is_count { cell.number() > Some(0.0) } else { !cell.is_null() };
        if records.is_empty() || records.column(name)?.cells.iter().any(is_given) {
            continue;
        }
        let message = format!("no metrics.log has the key `{}`, and no record file has a value for `{name}`", key.key);
        let help = "correct the key; a record file has it only if `benchtex metrics` was given this recipe with `-r`";
        if !is_count {
            return Err(Diagnostic::new(Code::UnknownName, message).help(help));
        }
        warnings.add(Diagnostic::new(Code::UnmatchedName, message).help(help));
    }
    Ok(())
}
