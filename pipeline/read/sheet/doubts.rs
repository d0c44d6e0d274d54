//! What a reader finds doubtful about a sheet's cells. It is said only if a published number rests on them.

use indexmap::IndexMap;

use super::Sheet;
use crate::base::diagnostic::{Code, Diagnostic, Place, excerpt};
use crate::frame::names::snake_case;
use crate::frame::unit::Unit;
use crate::frame::{CellDoubt, Table};

/// The cells of a column in the row of a line, or in all rows.
#[derive(Clone, Debug)]
pub struct Target {
    pub column: String,
    pub row: Option<usize>,
}

/// Some text of a log, the cell that it is about, and its line.
#[derive(Clone, Debug)]
pub struct Sighting {
    pub target: Target,
    pub text: String,
    pub line: usize,
}

#[derive(Clone, Debug)]
struct Doubt {
    column: String,
    /// The lines of its rows; `None` stands for all.
    rows: Vec<Option<usize>>,
    message: Diagnostic,
}

#[derive(Clone, Debug, Default)]
pub struct Doubts {
    cells: Vec<Doubt>,
    pub has_final_line_end: bool,
    /// The number that the file ends in.
    pub last_number: Option<Box<Sighting>>,
    /// For each column, the different units that stand behind its numbers and were not read.
    units: Vec<Sighting>,
}

impl Doubts {
    /// A column has one message of each code: the first.
    pub fn add(&mut self, target: Target, code: Code, message: impl FnOnce() -> Diagnostic) {
        let Target { column, row } = target;
        match self.cells.iter_mut().find(|doubt| doubt.column == column && doubt.message.code == code) {
            Some(doubt) => doubt.rows.push(row),
            None => self.cells.push(Doubt { column, rows: vec![row], message: message() }),
        }
    }

    pub fn add_unit(&mut self, column: &str, unit: &str, line: usize) {
        if !self.units.iter().any(|seen| seen.target.column == column && seen.text == unit) {
            let target = Target { column: column.to_owned(), row: None };
            self.units.push(Sighting { target, text: unit.to_owned(), line });
        }
    }

    pub(super) fn rename(&mut self, old: &str, new: &str) {
        let sightings =
            self.last_number.as_deref_mut().into_iter().chain(&mut self.units).map(|seen| &mut seen.target.column);
        for column in self.cells.iter_mut().map(|doubt| &mut doubt.column).chain(sightings) {
            if snake_case(column) == old {
                new.clone_into(column);
            }
        }
    }
}

impl Sheet {
    /// Lets the cell that a file ends in be checked as a log's last number is.
    pub fn note_ending(&mut self, bytes: &[u8]) {
        self.doubts.has_final_line_end = bytes.ends_with(b"\n");
        let (Some(b'0'..=b'9' | b'.' | b',' | b';' | b'\t'), Some(row)) = (bytes.last(), self.rows().last()) else {
            return;
        };
        let lowest = self.value_lines.iter().map(|(&at, &line)| (line, at)).max();
        let (line, at) = lowest.unwrap_or((row.line(), self.columns.len().saturating_sub(1)));
        if let Some((column, _)) = self.columns.get_index(at) {
            let text = row.cell(at).to_owned();
            // An empty cell would let an earlier one stand in for it.
            let target = Target { column: column.clone(), row: (!text.is_empty()).then_some(row.line()) };
            self.doubts.last_number = Some(Box::new(Sighting { target, text, line }));
        }
    }
}

fn decimals(number: &str) -> usize {
    number.rsplit_once(['.', ',']).map_or(0, |(_, decimals)| decimals.bytes().take_while(u8::is_ascii_digit).count())
}

/// Whether the number that a file ends in has lost digits. A fixed count of decimals in the others settles it.
/// Else it has, if files like its own end their last line.
fn looks_cut(number: &str, usual_decimals: Option<usize>, others_end_lines: bool) -> bool {
    usual_decimals.map_or(others_end_lines, |usual| decimals(number) < usual)
}

/// The count of decimals that all these numbers have, if there are several and it is not 0.
fn usual_decimals<'a>(numbers: impl Iterator<Item = &'a str>) -> Option<usize> {
    let mut counts = numbers.filter(|number| !number.is_empty()).map(decimals).peekable();
    let first = counts.next().filter(|&first| first > 0)?;
    (counts.peek().is_some() && counts.all(|count| count == first)).then_some(first)
}

pub fn cut_off(place: &Place, number: &str) -> Diagnostic {
    let what = if number.is_empty() { "its last cell".to_owned() } else { excerpt(number) };
    place
        .error(Code::CutOff, format!("the file ends in mid-line, so {what} may be cut short"))
        .help("if its run was killed, leave the file out with `except`; if the line is whole, end it")
}

fn of_last_numbers(sheets: &mut [Sheet]) {
    let others_end_lines = sheets.iter().any(|sheet| sheet.doubts.has_final_line_end);
    let mut usual: IndexMap<String, Option<usize>> = IndexMap::new();
    for last in sheets.iter().filter_map(|sheet| sheet.doubts.last_number.as_ref()) {
        let column = &last.target.column;
        if !usual.contains_key(column) {
            let whole = sheets.iter().flat_map(|sheet| {
                let count = sheet.len().saturating_sub(usize::from(sheet.doubts.last_number.is_some()));
                sheet.cells(sheet.find(column).unwrap_or(usize::MAX)).take(count)
            });
            usual.insert(column.clone(), usual_decimals(whole));
        }
    }
    for sheet in sheets {
        if let Some(Sighting { target, text, line }) = sheet.doubts.last_number.take().map(|last| *last)
            && looks_cut(&text, usual[&target.column], others_end_lines)
        {
            let message = cut_off(&sheet.place(line), &text);
            sheet.doubts.add(target, Code::CutOff, || message);
        }
    }
}

fn of_units(sheets: &mut [Sheet]) {
    let mut first: IndexMap<(String, String), String> = IndexMap::new();
    let mut unlike: IndexMap<String, Diagnostic> = IndexMap::new();
    for sheet in sheets.iter() {
        for Sighting { target: Target { column, .. }, text, line } in &sheet.doubts.units {
            let unit = Unit::any(text);
            let other = first.entry((column.clone(), unit.dimension.clone())).or_insert_with(|| text.clone());
            if Unit::any(other) != unit && !unlike.contains_key(column) {
                let message = format!("`{column}` is in `{text}` here, but in `{other}` elsewhere");
                let help = format!("write `{other}` behind its field in the pattern, and other units are converted");
                unlike.insert(column.clone(), sheet.place(*line).error(Code::UnlikeUnits, message).help(help));
            }
        }
    }
    for (column, message) in unlike {
        for sheet in sheets.iter_mut() {
            sheet.doubts.add(Target { column: column.clone(), row: None }, message.code, || message.clone());
        }
    }
}

/// Finds the doubts that only all files together show.
pub fn settle(sheets: &mut [Sheet]) {
    of_last_numbers(sheets);
    of_units(sheets);
}

/// Gives them to the table that the sheets have become. A column that was reshaped leaves its doubt to all of its row.
pub fn attach(sheets: &[Sheet], table: &mut Table) {
    let mut merged: IndexMap<(Option<usize>, &str), CellDoubt> = IndexMap::new();
    let mut start = 0;
    for sheet in sheets {
        for Doubt { column, rows, message } in &sheet.doubts.cells {
            let key = (table.position(&snake_case(column)), message.code.name());
            let all = merged.entry(key).or_insert_with(|| CellDoubt {
                message: message.clone(),
                rows: vec![false; table.len()],
                is_of_reading: true,
            });
            let meant: foldhash::HashSet<&Option<usize>> = rows.iter().collect();
            for (is_meant, line) in all.rows[start..].iter_mut().zip(sheet.lines()) {
                *is_meant |= meant.contains(&None) || meant.contains(&Some(line));
            }
        }
        start += sheet.len();
    }
    for ((position, _), doubt) in merged.into_iter().filter(|(_, doubt)| doubt.rows.contains(&true)) {
        for (at, column) in table.columns.iter_mut().enumerate() {
            if position.map_or(!column.is_place(), |position| position == at) {
                column.doubts.push(doubt.clone());
            }
        }
    }
}
