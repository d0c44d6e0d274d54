//! Doubts about a view whose ORDER BY may put a failed run first.

use super::Engine;
use super::moves::Asked;
use super::outcome::Reader;
use super::view_merges::placed;
use crate::base::diagnostic::{Code, Diagnostic, Result};
use crate::base::sql::select::Select;
use crate::base::sql::tokens;
use crate::frame::{Better, CellDoubt, Column, Table};

impl Engine<'_> {
    /// Says if the LIMIT of a SELECT from one table keeps a row out because a failed run looks better.
    pub(super) fn check_limit(&mut self, reader: Reader, select: &Select) -> Result<()> {
        // With all columns, its rows can be told apart.
        let Some(sql) = select.with_columns("*").filter(|_| select.has_limit()) else { return Ok(()) };
        // `*` may have made a name ambiguous.
        let Ok(answer) = &self.database.query(&sql, &[]) else { return Ok(()) };
        for suspect in self.suspects_of(reader, &sql, answer)? {
            if self.moves(&suspect, Asked { sql: &sql, parameters: &[], answer })?.keeps_out {
                self.warnings.add(suspect.message);
            }
        }
        Ok(())
    }

    /// SQL sorts an empty cell before any number, so a run without a time would rank first.
    pub(super) fn mark_empty_firsts(&mut self, reader: Reader, view: &mut Table, asked: Asked) {
        let select = Select::new(asked.sql);
        let has_gaps =
            |column: &&Column| column.better == Some(Better::Lower) && column.cells.iter().any(|cell| cell.is_null());
        let read = asked.answer.read.iter().filter_map(|read| self.known(read)).filter(|_| select.is_ordered());
        let costs = Vec::from_iter(read.filter(has_gaps).map(|column| column.name.to_lowercase()));
        let is_cost = |term: &str| {
            let names = tokens::names(&select.written_out(term));
            term.parse::<usize>().is_ok() || costs.iter().any(|cost| names.contains(cost))
        };
        let Some(cost) = costs.first().filter(|_| tokens::has_any(asked.sql, &["over", "limit"])) else { return };
        let Some(moved) = self.cells_reworded(&select.with_nulls_last(is_cost), asked) else { return };
        let message = format!("this ORDER BY puts a row whose `{cost}` is empty before all others");
        let doubt = Diagnostic::new(Code::LostOutcome, message)
            .at(&self.recipe.place(reader.path))
            .help("write `NULLS LAST` after what it sorts by, or leave such rows out");
        if (0..view.len()).any(|row| moved.iter().all(|cells| cells[row])) {
            self.warnings.add(doubt.clone());
        }
        for (at, column) in placed(view, asked) {
            column.doubts.extend(CellDoubt::new(doubt.clone(), moved[at].iter().copied()));
        }
    }
}
