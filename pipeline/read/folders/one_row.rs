//! From the rows that a run's file has to its one cell in each column.

use std::sync::Arc;

use crate::base::diagnostic::{Code, Diagnostic};
use crate::frame::{Cell, CellDoubt, Cells, Column, FILE, Groups, LINE, NO_ROW, Places, Role, Table};
use crate::read::find::Found;
use crate::recipe::Take;
use crate::sniff::status::{Interpreter, Meaning};
use crate::stats::Aggregate;

pub struct RowsOfRuns<'a> {
    table: &'a Table,
    /// The name of each run.
    folders: &'a Cells,
    /// For each run, its rows in the table.
    groups: Groups,
}

fn is_written(column: &Column, row: u32) -> bool {
    !column.get(row).is_null() || column.is_written.get(row as usize) == Some(&true)
}

impl<'a> RowsOfRuns<'a> {
    /// The table was read from `found`, of which each belongs to one of `runs`.
    pub fn new(table: &'a Table, found: &[Found], runs: &[usize], folders: &'a Cells) -> Self {
        let run_of: foldhash::HashMap<&str, usize> =
            found.iter().map(|file| file.name.as_str()).zip(runs.iter().copied()).collect();
        // The name of a sheet follows that of its workbook.
        let run =
            |file: Cell| run_of.get(file.text()?).or_else(|| run_of.get(file.text()?.rsplit_once('[')?.0)).copied();
        let run_of_row = table.find(FILE).map_or(Vec::new(), |files| files.cells.map_distinct(run));
        let mut rows: Vec<(usize, u32)> =
            run_of_row.into_iter().zip(0..).filter_map(|(run, row)| Some((run?, row))).collect();
        rows.sort_unstable();
        let mut groups = Groups::default();
        let mut rest = &rows[..];
        for run in 0..folders.len() {
            let own;
            (own, rest) = rest.split_at(rest.iter().take_while(|(other, _)| *other == run).count());
            groups.push(own.iter().map(|&(_, row)| row));
        }
        Self { table, folders, groups }
    }

    /// For each run, whether it has any.
    pub fn are_there(&self) -> Vec<bool> {
        self.groups.iter().map(|rows| !rows.is_empty()).collect()
    }

    fn places(&self, column: &Column, rows: &[u32]) -> Option<Arc<Places>> {
        let files = self.table.find(FILE)?.cells.take(rows);
        let mut lines = self.table.find(LINE)?.cells.take(rows);
        if let Some(places) = &column.places {
            let own = |at: usize| Some(places.of(files.get(at).text()?)?.1);
            lines = (0..rows.len()).map(|at| own(at).map_or(lines.get(at), Cell::from)).collect();
        }
        Some(Arc::new(Places::new(self.folders.clone(), files, lines)))
    }

    /// If a file has several cells that differ, and nothing says which counts.
    fn doubt(&self, column: &Column, entry: &str) -> Option<CellDoubt> {
        let differing = |rows: &[u32]| {
            let mut filled = rows.iter().copied().filter(|&row| is_written(column, row));
            let first = filled.next()?;
            filled.find(|&row| column.get(row) != column.get(first))
        };
        let row = self.groups.iter().find_map(differing)?;
        let message = format!("a run has `{}` several times, and nothing says which counts", column.name);
        let doubt = Diagnostic::new(Code::RepeatedMatch, message)
            .help(format!("add `take` to `files.{entry}`: \"first\", \"last\", \"sum\" or \"count\""));
        CellDoubt::new(self.table.at_row(row, doubt), self.groups.iter().map(|rows| differing(rows).is_some()))
    }
}

/// An empty cell is passed over, as a file may log each of its columns on lines of its own. A `NaN` is not.
pub fn for_each_run(of_runs: &RowsOfRuns, column: &Column, mut take: Option<Take>, entry: &str) -> Column {
    let groups = &of_runs.groups;
    let is_filled = |row: &&u32| is_written(column, **row);
    // A sum fails with any of its terms, and words have none.
    let mut has_failed = Vec::new();
    if take == Some(Take::Sum) && column.role.tells_outcome() {
        let interpreter = Interpreter::new(column);
        has_failed = column.cells.map_distinct(|cell| interpreter.meaning(cell) != Meaning::Success);
        take = Some(Take::Last);
    } else if take == Some(Take::Sum) && column.cells.has_text() {
        take = None;
    }
    let cited = |rows: &[u32]| {
        let taken = match take {
            Some(Take::Last) | None => rows.iter().rfind(is_filled).or(rows.last()),
            Some(_) => rows.iter().find(is_filled).or(rows.first()),
        };
        let failure = rows.iter().find(|&&row| has_failed.get(row as usize) == Some(&true));
        failure.or(taken).copied().unwrap_or(NO_ROW)
    };
    let rows: Vec<u32> = groups.iter().map(cited).collect();
    let mut taken = match take {
        Some(Take::Count) => {
            let count = |rows: &[u32]| (!rows.is_empty()).then(|| rows.iter().filter(is_filled).count());
            Column::computed(&column.name, groups.iter().map(count).collect(), Role::Other)
        }
        Some(Take::Sum) => {
            let sum = |rows: &[u32]| {
                let terms = column.numbers_in(rows);
                if terms.is_empty() || terms.len() < rows.iter().filter(is_filled).count() {
                    Cell::Null
                } else {
                    Cell::from(Aggregate::Sum.of(&terms))
                }
            };
            let mut sums = column.with_cells(groups.iter().map(sum).collect());
            for doubt in &column.doubts {
                let is_meant = |rows: &[u32]| rows.iter().any(|&row| doubt.rows[row as usize]);
                sums.doubts.extend(CellDoubt::new(doubt.message.clone(), groups.iter().map(is_meant)));
            }
            sums
        }
        _ => column.take(&rows),
    };
    if take.is_none() {
        taken.doubts.extend(of_runs.doubt(column, entry));
    }
    // What is doubtful here is how a file is read.
    for doubt in &mut taken.doubts {
        doubt.is_of_reading |= doubt.message.code != Code::NegativeTime;
    }
    taken.places = of_runs.places(column, &rows);
    taken
}
