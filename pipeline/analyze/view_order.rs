//! Doubts about SQL whose ORDER BY may put a failed run first.

use super::Engine;
use super::moves::{Asked, Moves};
use super::outcome::Reader;
use super::view_merges::placed;
use crate::base::diagnostic::{Code, Diagnostic, Result};
use crate::base::sql::select::Select;
use crate::base::sql::tokens;
use crate::frame::{Better, CellDoubt, Table};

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

    /// SQL sorts an empty cell before any number, so a run without a time would rank first. This says so if that decides which
    /// rows an answer has, and gives the doubt with the cells that it decides.
    pub(super) fn check_empty_firsts(&mut self, reader: Reader, asked: Asked) -> Option<(Diagnostic, Moves)> {
        if !tokens::has_any(asked.sql, &["over", "limit"]) {
            return None;
        }
        let select = Select::new(asked.sql);
        let read = asked.answer.read.iter().filter_map(|read| self.known(read));
        let costs = Vec::from_iter(read.filter(|it| it.better == Some(Better::Lower)).map(|it| it.name.to_lowercase()));
        let is_cost = |term: &str| {
            let names = tokens::names(&select.written_out(term));
            (term.parse::<usize>().is_ok() && !costs.is_empty()) || costs.iter().any(|cost| names.contains(cost))
        };
        let variant = Some(select.with_nulls_last(is_cost)).filter(|variant| variant != asked.sql)?;
        let moves = self.moves_by_rewording(&variant, asked)?;
        let doubt =
            Diagnostic::new(Code::LostOutcome, "this ORDER BY puts a row whose measure is empty before all others")
                .at(&self.recipe.place(reader.path))
                .help("write `NULLS LAST` after what it sorts by, or leave such rows out");
        if moves.keeps_out || moves.let_in.contains(&true) {
            self.warnings.add(doubt.clone());
        }
        Some((doubt, moves))
    }

    pub(super) fn mark_empty_firsts(&mut self, reader: Reader, view: &mut Table, asked: Asked) {
        let Some((doubt, moves)) = self.check_empty_firsts(reader, asked) else { return };
        for (at, column) in placed(view, asked) {
            column.doubts.extend(CellDoubt::new(doubt.clone(), moves.cells[at].iter().copied()));
        }
    }
}
