//! Which rows of a table are successes, for comparisons, tables and figures alike.

use super::Engine;
use crate::base::diagnostic::Result;
use crate::base::pattern::mentions;
use crate::data::Role;
use crate::data::status::looks_failed;
use crate::data::{Cell, Table};

pub struct Outcomes {
    pub succeeded: Vec<bool>,
    /// Without a status, the rows of which `solved` is plainly false rather than NULL, in order.
    refuted: Vec<u32>,
    status_column: Option<usize>,
}

impl Outcomes {
    pub fn status<'t>(&self, table: &'t Table, row: u32) -> Cell<'t> {
        self.status_column.map_or(Cell::Null, |column| table.columns[column].get(row))
    }

    /// Whether anything says how the run ended.
    pub fn is_known(&self, table: &Table, row: u32) -> bool {
        !self.status(table, row).is_null() || self.refuted.binary_search(&row).is_ok()
    }

    pub fn status_column(&self) -> Option<usize> {
        self.status_column
    }
}

/// The column named, else the one that `solved` tests, else `status` or the only one that ends so.
pub fn status_column(table: &Table, named: Option<&str>, solved: Option<&str>) -> Result<Option<usize>> {
    if let Some(name) = named {
        return table.column(name).map(|_| table.position(name));
    }
    let solved = solved.unwrap_or_default().to_lowercase();
    let tested =
        table.columns.iter().position(|column| column.role.holds_statuses() && mentions(&solved, &column.name));
    let with_role = |role: Role| (0..table.columns.len()).filter(move |&at| table.columns[at].role == role);
    let of_parts: Vec<usize> = with_role(Role::PartStatus).collect();
    let only_part = if let [only] = of_parts[..] { Some(only) } else { None };
    Ok(tested.or(with_role(Role::Status).next()).or(only_part))
}

impl Engine<'_> {
    /// By the condition `solved`; else by the table's own flag of that name; else by how each status reads.
    pub fn outcomes(&mut self, table: &Table, solved: Option<&str>, status: Option<&str>) -> Result<Outcomes> {
        let status_column = status_column(table, status, solved)?;
        let flags = table
            .with_role(Role::Solved)
            .filter(|flags| status_column.is_some() && flags.cells.iter().all(|flag| matches!(flag, Cell::Int(0 | 1))));
        let succeeded = match (solved, flags, status_column) {
            (Some(_), ..) => {
                let mut succeeded = vec![false; table.len()];
                self.rows_where(table, solved, &[])?.into_iter().for_each(|row| succeeded[row as usize] = true);
                succeeded
            }
            (_, Some(flags), _) => flags.cells.iter().map(Cell::is_true).collect(),
            (.., Some(column)) => {
                table.columns[column].cells.map_distinct(|status| !status.text().is_some_and(looks_failed))
            }
            _ => vec![true; table.len()],
        };
        let negated =
            solved.filter(|_| status_column.is_none()).map(|solved| format!("NOT {}", super::query::enclosed(solved)));
        let refuted = negated.map_or(Ok(Vec::new()), |negated| self.rows_where(table, Some(&negated), &[]))?;
        Ok(Outcomes { succeeded, refuted, status_column })
    }
}
