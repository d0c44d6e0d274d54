//! Whether the rows that a condition chooses rest on what is doubtful.

use std::sync::Arc;

use super::Engine;
use super::columns::named_in;
use super::formulas::has_cases;
use super::moves::Asked;
use super::outcome::Reader;
use super::query::{Parameters, row_numbers, rows_query};
use super::sql::quoted;
use super::suspects::blanked;
use crate::base::diagnostic::Result;
use crate::base::sql::select::enclosed;
use crate::base::sql::tokens::has_any;
use crate::frame::{Column, Table};

impl Engine<'_> {
    /// Says if some SQL lacks rows because a failed run looks better than they do.
    pub(super) fn check_kept_out(&mut self, reader: Reader, sql: &str, parameters: Parameters) -> Result<()> {
        let Ok(answer) = &self.database.query(sql, parameters) else { return Ok(()) };
        for suspect in self.suspects_of(reader, sql, answer)? {
            let moves = self.moves(&suspect, Asked { sql, parameters, answer })?;
            if moves.keeps_out || (!suspect.is_of_outcomes && moves.let_in.contains(&true)) {
                self.warnings.add(suspect.message);
            }
        }
        Ok(())
    }

    /// Says what is doubtful about the cells that decide whether a row of those `among` meets a condition.
    fn check_deciding_cells(
        &mut self,
        table: &Arc<Table>,
        [among, condition]: [&str; 2],
        parameters: Parameters,
    ) -> Result<()> {
        let doubtful = Vec::from_iter(named_in(table, condition).filter(|column| !column.doubts.is_empty()));
        if doubtful.is_empty() {
            return Ok(());
        }
        let blank = |column: &&Column| blanked(column, |row| column.doubts.iter().any(|doubt| doubt.rows[row]));
        let undecided = self.undecided.entry((table.name.clone(), condition.to_owned()));
        let undecided = undecided.or_insert_with(|| Arc::new(table.with_columns(doubtful.iter().map(blank).collect())));
        let undecided = undecided.clone();
        // With NULL in their place, a condition is NULL just where they decide it, unless it has words for a NULL.
        let is_open = if has_cases(condition) || has_any(condition, &["is", "isnull", "notnull", "select"]) {
            format!("{among} AND {} IS NOT FALSE", enclosed(condition))
        } else {
            format!("{among} AND {} IS NULL", enclosed(condition))
        };
        let sql = rows_query(table, &is_open);
        let mut rows = self.rows_where(table, Some(&is_open), parameters)?;
        if let Some(answer) = self.answer_on(&undecided, &sql, parameters)? {
            rows.extend(row_numbers(&answer.columns[0], table)?);
        }
        for column in doubtful {
            column.raise_doubts_of_filled(&rows, &mut self.warnings);
        }
        Ok(())
    }

    /// The rows that meet a section's `where`. `among` is the condition of its group.
    pub(super) fn rows_chosen(
        &mut self,
        reader: Reader,
        table: &Arc<Table>,
        [among, own]: [Option<&str>; 2],
        parameters: Parameters,
    ) -> Result<Vec<u32>> {
        let rows = self.rows_where(table, conjunction(among, own).as_deref(), parameters)?;
        for column in named_in(table, among.unwrap_or("")) {
            column.raise_doubts_of_filled(&rows, &mut self.warnings);
        }
        if let Some(own) = own {
            self.check_condition(reader, table, [among.unwrap_or("1"), own], parameters)?;
        }
        Ok(rows)
    }

    /// Says what is doubtful about which of the rows `among` meet a condition.
    pub(super) fn check_condition(
        &mut self,
        reader: Reader,
        table: &Arc<Table>,
        [among, condition]: [&str; 2],
        parameters: Parameters,
    ) -> Result<()> {
        if has_any(condition, &["select"]) {
            let sql = format!("SELECT * FROM {} WHERE {among} AND {}", quoted(&table.name), enclosed(condition));
            self.check_kept_out(reader, &sql, parameters)?;
        }
        self.check_deciding_cells(table, [among, condition], parameters)
    }
}

pub fn conjunction(among: Option<&str>, own: Option<&str>) -> Option<String> {
    match (among, own.map(enclosed)) {
        (Some(among), Some(own)) => Some(format!("{among} AND {own}")),
        (among, own) => own.or(among.map(String::from)),
    }
}
