//! `relative_to`: finding the rows that a row is set against, for tables and figures alike.

use indexmap::IndexSet;

use super::arrange::Arrangement;
use crate::base::diagnostic::{Code, Diagnostic, Result, some_of};
use crate::frame::{Cell, Column, Table};
use crate::recipe::RelativeTo;
use crate::text::Phrase;

/// A column, and the cell that the baseline has in it.
struct Pin<'a> {
    column: &'a Column,
    cell: Cell<'a>,
}

pub struct Baselines<'a> {
    pins: Vec<Pin<'a>>,
    /// A row and its baseline agree in these.
    matched: Vec<&'a Column>,
    rows: foldhash::HashMap<Vec<Cell<'a>>, Vec<u32>>,
}

fn pin<'a>(column: &'a Column, rows: &[u32], name: &str) -> Option<Pin<'a>> {
    let number = name.parse::<f64>().ok();
    let is_it = |cell: &Cell| cell.text() == Some(name) || (number.is_some() && cell.number() == number);
    rows.iter().map(|&row| column.get(row)).find(is_it).map(|cell| Pin { column, cell })
}

fn no_such_baseline(name: &str, columns: &[&Column], rows: &[u32]) -> Diagnostic {
    let names: Vec<&str> = columns.iter().map(|column| column.name.as_str()).collect();
    let message = format!("no row that is shown has the baseline `{name}` in {}", some_of(&names, 8));
    let known = columns.iter().flat_map(|column| column.distinct_in(rows)).map(|cell| cell.to_string());
    Diagnostic::new(Code::UnknownName, message).suggest(name, known.take(1000))
}

fn pins<'a>(table: &'a Table, rows: &[u32], naming: &[&'a Column], given: &RelativeTo) -> Result<Vec<Pin<'a>>> {
    let mut pins = Vec::new();
    match given {
        RelativeTo::Name(name) => {
            pins.extend(naming.iter().filter_map(|column| pin(column, rows, name)));
            match &pins[..] {
                [] => return Err(no_such_baseline(name, naming, rows)),
                [_] => {}
                [first, second, ..] => {
                    let [first, second] = [first, second].map(|pin| &pin.column.name);
                    let message = format!("the baseline `{}` is in both `{first}` and `{second}`", name.0);
                    return Err(Diagnostic::new(Code::UnfitRows, message)
                        .help(format!("say which, as in `relative_to = {{ {first} = {:?} }}`", name.0)));
                }
            }
        }
        RelativeTo::Cells(cells) => {
            for (column, name) in cells {
                let column = table.column(column)?;
                if !naming.iter().any(|known| std::ptr::eq(*known, column)) {
                    let message =
                        format!("`{}` tells nothing apart here, so the baseline would be mixed in", column.name);
                    return Err(Diagnostic::new(Code::UnfitRows, message)
                        .help("put it in `series`, `x` or `panel`; for a table in `pivot`, `rows` or `group`"));
                }
                pins.push(pin(column, rows, name).ok_or_else(|| no_such_baseline(name, &[column], rows))?);
            }
        }
    }
    Ok(pins)
}

impl<'a> Baselines<'a> {
    /// `naming` are the columns that tell one point or cell from another.
    pub fn new(table: &'a Table, rows: &[u32], naming: &[String], given: &RelativeTo) -> Result<Self> {
        let positions: IndexSet<usize> = naming.iter().map(|name| table.locate(name)).collect::<Result<_>>()?;
        let mut matched: Vec<&Column> = positions.into_iter().map(|at| &table.columns[at]).collect();
        let pins = if rows.is_empty() { Vec::new() } else { pins(table, rows, &matched, given)? };
        matched.retain(|column| !pins.iter().any(|pin| std::ptr::eq(pin.column, *column)));

        let mut baselines = Self { pins, matched, rows: Default::default() };
        for &row in rows {
            if baselines.is_baseline(row) {
                let key = baselines.key(row);
                baselines.rows.entry(key).or_default().push(row);
            }
        }
        Ok(baselines)
    }

    fn key(&self, row: u32) -> Vec<Cell<'a>> {
        self.matched.iter().map(|column| column.get(row)).collect()
    }

    pub fn is_baseline(&self, row: u32) -> bool {
        self.pins.iter().all(|pin| pin.column.get(row) == pin.cell)
    }

    /// Failed or not.
    pub fn of(&self, row: u32) -> &[u32] {
        self.rows.get(&self.key(row)).map_or(&[], Vec::as_slice)
    }

    /// The baseline's cell in a column, if that is one of those which choose it.
    pub fn pinned(&self, column: &Column) -> Option<Cell<'a>> {
        self.pins.iter().find(|pin| std::ptr::eq(pin.column, column)).map(|pin| pin.cell)
    }

    pub fn pin_count(&self) -> usize {
        self.pins.len()
    }

    /// As a reader is told.
    pub fn label(&self, arrangement: &Arrangement) -> Phrase {
        let label = |pin: &Pin| match pin.cell {
            Cell::Text(text) => arrangement.label(text),
            number => arrangement.header(pin.column).0 + format!("={number}"),
        };
        Phrase::join(self.pins.iter().map(label), ", ")
    }

    /// As the data has it.
    pub fn condition(&self) -> String {
        self.pins.iter().map(|pin| format!("{}={}", pin.column.name, pin.cell)).collect::<Vec<_>>().join(", ")
    }
}
