//! Whether the rows that a condition chooses rest on what is doubtful.

use std::rc::Rc;
use std::sync::Arc;

use foldhash::HashMap;

use super::Engine;
use super::columns::{named_in, unlike_quotient};
use super::counted::Probe;
use super::formulas::has_cases;
use super::moves::Asked;
use super::outcome::Reader;
use super::query::{Parameters, row_numbers, rows_query};
use super::sql::quoted;
use super::suspects::{Suspect, blanked};
use crate::base::diagnostic::Result;
use crate::base::sql::select::enclosed;
use crate::base::sql::tokens::{has_any, text_of, tokens};
use crate::frame::{Column, Outcomes, Table};

#[derive(Clone, Copy)]
pub struct Condition<'a> {
    /// What the recipe says.
    pub own: &'a str,
    /// The condition for the rows that it chooses among, such as those of a group.
    pub among: Option<&'a str>,
    pub parameters: Parameters<'a>,
}

impl<'a> Condition<'a> {
    pub fn new(own: &'a str) -> Self {
        Self { own, among: None, parameters: &[] }
    }

    /// `test` follows the recipe's part.
    fn tested(&self, test: &str) -> String {
        let own = enclosed(self.own) + test;
        self.among.map_or(own.clone(), |among| format!("{among} AND {own}"))
    }

    pub fn sql(&self) -> String {
        self.tested("")
    }
}

/// The changed tables that the groups of one section share.
#[derive(Default)]
pub struct SectionProbes {
    section: String,
    /// By table.
    pub counts: HashMap<String, Probe>,
    /// By table and condition, the table without the doubtful cells that the condition names.
    undecided: HashMap<(String, String), Arc<Table>>,
    /// By their SQL.
    subqueries: HashMap<String, Rc<Subquery>>,
}

struct Subquery {
    suspects: Vec<Suspect>,
    /// Those of the table that the condition chooses from.
    outcomes: Arc<Outcomes>,
}

impl Engine<'_> {
    pub(super) fn probes(&mut self, reader: Reader) -> &mut SectionProbes {
        let section = reader.path.join(".");
        if self.probes.section != section {
            self.probes = SectionProbes { section, ..SectionProbes::default() };
        }
        &mut self.probes
    }

    /// Says if a failed run's measure, or a doubtful cell, decides which other rows a subquery lets in or keeps out.
    fn check_subquery(&mut self, reader: Reader, table: &Arc<Table>, condition: Condition) -> Result<()> {
        let (whole, parameters) = (condition.sql(), condition.parameters);
        let sql = format!("SELECT * FROM {} WHERE {whole} ORDER BY _rowid_", quoted(&table.name));
        let shared = match self.probes(reader).subqueries.get(&sql) {
            Some(shared) => shared.clone(),
            None => {
                // Without rows, an answer still tells what the condition reads.
                let of_no_rows = self.ask(&(rows_query(table, &whole) + " LIMIT 0"), parameters)?;
                Rc::new(Subquery {
                    suspects: self.suspects_of(reader, &sql, &of_no_rows)?,
                    outcomes: self.outcomes_read(reader, table)?,
                })
            }
        };
        self.probes(reader).subqueries.insert(sql.clone(), shared.clone());
        let Subquery { suspects, outcomes } = &*shared;
        if suspects.is_empty() && !has_any(condition.own, &["order"]) {
            return Ok(());
        }
        let answer = &self.ask(&sql, parameters)?;
        let rows = self.rows_where(table, Some(&whole), parameters)?;
        let asked = Asked { sql: &sql, parameters, answer };
        self.check_empty_firsts(reader, asked);
        for suspect in suspects {
            let moves = self.moves(suspect, asked)?;
            // A failed run that is let in matters only to a count, which checks that itself.
            let lets_in = rows.iter().zip(&moves.let_in).any(|(&row, &is_it)| is_it && outcomes.succeeded(row));
            if moves.keeps_out || lets_in {
                self.warnings.add(suspect.message.clone());
            }
        }
        Ok(())
    }

    /// Says what is doubtful about the cells that decide whether a row meets a condition.
    fn check_deciding_cells(&mut self, reader: Reader, table: &Arc<Table>, condition: Condition) -> Result<()> {
        let Condition { own, parameters, .. } = condition;
        let doubtful = Vec::from_iter(named_in(table, own).filter(|column| !column.doubts.is_empty()));
        if doubtful.is_empty() {
            return Ok(());
        }
        let blank = |column: &&Column| blanked(column, |row| column.doubts.iter().any(|doubt| doubt.rows[row]));
        let undecided = self.probes(reader).undecided.entry((table.name.clone(), own.to_owned()));
        let undecided = undecided.or_insert_with(|| Arc::new(table.with_columns(doubtful.iter().map(blank).collect())));
        let undecided = undecided.clone();
        let mut rows_on_undecided = |test: &str| {
            let answer = self.answer_on(&undecided, &rows_query(table, &condition.tested(test)), parameters)?;
            answer.map_or(Ok(Vec::new()), |answer| row_numbers(&answer.columns[0], table))
        };
        // With NULL in their place, a condition is NULL where they decide it. One that has cases may hide that.
        let mut open = rows_on_undecided(" IS NULL")?;
        let mut still_chosen = if has_cases(own) { Vec::new() } else { rows_on_undecided("")? };
        still_chosen.sort_unstable();
        let chosen = self.rows_where(table, Some(&condition.sql()), parameters)?;
        open.extend(chosen.iter().filter(|row| still_chosen.binary_search(row).is_err()));
        for column in doubtful {
            column.raise_doubts_of_filled(&open, &mut self.warnings);
        }
        Ok(())
    }

    /// Says what is doubtful about which rows meet a condition.
    pub(super) fn check_condition(&mut self, reader: Reader, table: &Arc<Table>, condition: Condition) -> Result<()> {
        for test in tokens(condition.own).split(|token| token.is_any(&["and", "or"])) {
            let Some(test) = text_of(condition.own, test) else { continue };
            if let Some(doubt) = unlike_quotient(test, &Vec::from_iter(named_in(table, test))) {
                self.warnings.add(doubt);
            }
        }
        if has_any(condition.own, &["select"]) {
            self.check_subquery(reader, table, condition)?;
        }
        self.check_deciding_cells(reader, table, condition)
    }

    /// The rows that meet a section's `where`, if it has one.
    pub(super) fn rows_chosen(&mut self, reader: Reader, table: &Arc<Table>, own: Option<&str>) -> Result<Vec<u32>> {
        let rows = self.rows_where(table, own, &[])?;
        if let Some(own) = own {
            self.check_condition(reader, table, Condition::new(own))?;
        }
        Ok(rows)
    }
}
