//! `[view]`: any SELECT as a table.

use std::sync::Arc;

use indexmap::IndexSet;

use super::Engine;
use super::columns::{describe_computed, inherit, named_in, side_of, unlike_quotient};
use super::conditions::Condition;
use super::formulas::is_test;
use super::moves::Asked;
use super::outcome::Reader;
use super::query::row_numbers;
use super::sql::Answer;
use super::view_units::keep_units_apart;
use crate::base::diagnostic::{Code, Diagnostic, Result};
use crate::base::sql::select::Select;
use crate::base::sql::tokens::{self, Token};
use crate::frame::{Authority, Cell, Column, NO_ROW, Origin, Role, Table};
use crate::recipe::View;
use crate::sniff;
use crate::sniff::dimension::{Factor, factor_of};
use crate::sniff::spelling::is_spelt_as_names;

impl Engine<'_> {
    /// The answer, and the row that each of its rows is if it only chooses and computes rows of one table.
    fn ask_numbered(&mut self, select: &Select, sql: &str) -> Result<(Answer, Option<Vec<u32>>)> {
        if let (Some([numbered, of_no_rows]), [name]) = (select.numbered(), &select.tables()[..])
            && let Ok(table) = self.table(name)
            && self.ask(&of_no_rows, &[]).is_ok_and(|answer| answer.columns[0].cells.len() == 0)
            && let Ok(mut answer) = self.ask(&numbered, &[])
        {
            let numbers = answer.columns.pop().expect("it was asked for");
            return Ok((answer, Some(row_numbers(&numbers, &table)?)));
        }
        Ok((self.ask(sql, &[])?, None))
    }

    pub(super) fn known(&self, (table, column): &(String, String)) -> Option<&Column> {
        self.tables.get(&table.to_ascii_lowercase())?.find(column)
    }

    fn columns_of_view(
        &self,
        select: &Select,
        answer: &Answer,
        rows: Option<&[u32]>,
        reads: &[Arc<Table>],
    ) -> Result<Vec<Column>> {
        let mut columns: Vec<Column> = Vec::new();
        for (mut column, source) in answer.columns.iter().cloned().zip(&answer.sources) {
            if columns.iter().any(|other| other.name.eq_ignore_ascii_case(&column.name)) {
                if column.is_place() {
                    continue;
                }
                let message = format!("the view has two columns named `{}`", column.name);
                return Err(Diagnostic::new(Code::NameClash, message).help("rename one with AS, or join with USING"));
            }
            let is_copy = |(_, other): &&(String, String)| source.as_ref().is_some_and(|(_, name)| name == other);
            let is_only_copy = answer.sources.iter().flatten().filter(is_copy).count() == 1;
            let source = source.as_ref().and_then(|source| self.known(source));
            let expression = select.expression_of(&column.name).unwrap_or(&column.name).to_owned();
            match (source, rows) {
                (Some(source), Some(rows)) => {
                    column = Column { name: column.name, cells: column.cells, ..source.about_cells(rows) }
                }
                (Some(source), None) => respell(&mut column, source),
                (None, Some(rows)) => inherit(&mut column, &expression, &reads[0], rows),
                _ => {}
            }
            let mut column = described(column, source, is_only_copy);
            if let Some(source) = source
                && (source.side_of.is_some() || (source.is_measured() && rows.is_none() && !is_only_copy))
            {
                column.side_of = Some(source.quantity());
            }
            if source.is_none() {
                let terms = Vec::from_iter(reads.iter().flat_map(|table| named_in(table, &expression)));
                describe_computed(&mut column, &expression, &terms);
                if let Some(doubt) = unlike_quotient(&expression, &terms).filter(|_| column.unit.is_none()) {
                    column.doubt_all(doubt);
                }
                if !column.is_never_summed && column.side_of.is_none() {
                    let in_full = format!("{expression}, {}", select.written_out(&expression));
                    let terms = Vec::from_iter(reads.iter().flat_map(|table| named_in(table, &in_full)));
                    column.side_of = side_of(&in_full, &terms, select.joins_a_table_to_itself());
                }
                // A whole number is not taken for a measure by its cells.
                let is_of_measures = terms.iter().any(|term| term.role.is_measure() || term.better.is_some());
                if rows.is_some()
                    && is_of_measures
                    && column.role == Role::Other
                    && !column.cells.has_text()
                    && !is_test(&expression)
                {
                    column.role = Role::Measure;
                }
                // `sum(status = 'timeout') AS timeout` is a count, though it may happen to be 0 or 1.
                if column.role.is_flag() && is_count(&expression) {
                    column.role = Role::Other;
                }
            }
            columns.push(column);
        }
        Ok(columns)
    }

    /// The dimensions that a join leaves out. It is asked again for all its columns, unless it merges rows or has them all.
    fn dropped_by_join(&mut self, select: &Select, view: &Table, answer: &Answer, reads: &[Arc<Table>]) -> Vec<Column> {
        let drops_some = reads.iter().flat_map(|table| &table.columns).any(|column| is_dropped(column, view));
        // Records that have no repeats, and whose failures count, are rightly averaged row by row.
        let are_records = reads.iter().all(|table| table.counts_failures() && !table.key.is_empty());
        let sql = select.with_columns("*").filter(|_| drops_some && !are_records && !select.merges_rows());
        let Some(whole) = sql.and_then(|sql| self.database.query(&sql, &[]).ok()) else { return Vec::new() };
        if !answer.columns.iter().zip(&whole.columns).all(|(own, again)| own.cells.iter().eq(again.cells.iter())) {
            return Vec::new();
        }
        let mut dropped = Vec::new();
        for (column, source) in whole.columns.into_iter().zip(&whole.sources).skip(answer.columns.len()) {
            let source = source.as_ref().and_then(|source| self.known(source));
            dropped.extend(source.filter(|it| is_dropped(it, view)).map(|it| it.with_cells(column.cells)));
        }
        dropped
    }

    /// The answer of a SELECT as a table, with what is doubtful about its cells and rows.
    pub(super) fn checked_select(&mut self, reader: Reader, name: &str, sql: &str) -> Result<Table> {
        let select = Select::new(sql);
        let key = [reader.path, &["sql"]].concat();
        let (mut answer, rows) = self.at(&key, |engine| engine.ask_numbered(&select, sql))?;
        let names: IndexSet<String> = answer.read.iter().map(|(table, _)| table.to_ascii_lowercase()).collect();
        let reads: Vec<Arc<Table>> = names.iter().filter_map(|name| self.tables.get(name).cloned()).collect();
        if let Some(rows) = &rows {
            self.mark_formulas(reader, &select, &reads[0], rows, &mut answer)?;
        }
        self.mark_unions(&select, &mut answer);
        let mut view = Table::new(name, self.columns_of_view(&select, &answer, rows.as_deref(), &reads)?);
        keep_units_apart(&mut view, &select, rows.as_deref(), &reads);

        let passed_on: Vec<&String> = view.columns.iter().filter_map(|column| column.note.as_ref()).collect();
        let of_columns = answer
            .read
            .iter()
            .filter_map(|read| self.known(read)?.note.as_ref())
            .filter(|note| !passed_on.contains(note));
        let notes: IndexSet<&String> = reads.iter().flat_map(|table| &table.notes).chain(of_columns).collect();
        view.notes = notes.into_iter().cloned().collect();
        view.ordered = select.is_ordered();
        let asked = Asked { sql, parameters: &[], answer: &answer };
        if let Some(rows) = &rows {
            self.carry_outcomes(reader, &select, &mut view, &reads[0], rows)?;
            let dropped = reads[0].columns.iter().chain(&reads[0].dropped).filter(|it| is_dropped(it, &view));
            view.dropped = dropped.map(|column| column.take(rows)).collect();
            self.check_limit(reader, &select)?;
            if let Some(own) = select.condition() {
                self.check_condition(reader, &reads[0], Condition::new(own))?;
            }
        } else {
            view.dropped = self.dropped_by_join(&select, &view, &answer, &reads);
            self.mark_own_numbers(reader, &mut view, asked)?;
            self.mark_suspects(reader, &mut view, asked)?;
            self.mark_further_measures(reader, &mut view, asked)?;
        }
        self.mark_empty_firsts(reader, &mut view, asked);
        view.origin = Origin::View { definition: sql.trim().to_owned(), reads };
        Ok(view)
    }

    pub(super) fn view(&mut self, name: &str, spec: &View) -> Result<()> {
        let path = ["view", name];
        let reader = Reader::new(&path, &spec.statements);
        let mut view = self.checked_select(reader, name, &spec.sql)?;
        let origin = std::mem::take(&mut view.origin);
        if let Some(wide) = &spec.wide {
            self.at(&["view", name, "wide"], |_| super::unpivot::apply(&mut view, wide))?;
        }
        view.origin = origin;
        view.key = spec.key.to_vec();
        self.at(&["view", name, "key"], |_| check_key(&view))?;
        let view = self.add_table(view)?;

        // Statements that fit neither its rows nor those that it reads are a mistake.
        if !spec.statements.is_empty() && !view.parents().iter().any(|read| self.outcomes(read, reader).is_ok()) {
            self.outcomes(&view, reader)?;
        }
        Ok(())
    }
}

fn is_dropped(column: &Column, view: &Table) -> bool {
    factor_of(column) <= Factor::Likely && view.find(&column.name).is_none()
}

/// Gives numbers the spelling that they have in their source. SQL takes `3.1` and `3.10` for one number.
fn respell(column: &mut Column, source: &Column) {
    let Some(spelling) = &source.spelling else { return };
    let firsts = spelling.first_rows();
    let row_of: foldhash::HashMap<Cell, u32> = firsts.iter().map(|&row| (source.get(row), row)).collect();
    let rows: Vec<u32> = column.cells.iter().map(|cell| row_of.get(&cell).copied().unwrap_or(NO_ROW)).collect();
    column.spelling = Some(spelling.take(&rows));
    if row_of.len() < firsts.len() && is_spelt_as_names(spelling) {
        let message =
            format!("`{}` has cells that are written differently, but are one number to this SQL", source.name);
        let doubt = Diagnostic::new(Code::PooledSetting, message)
            .help(format!("add to the source:\ntext = [{:?}]", source.name));
        column.doubt_all(doubt);
    }
}

fn check_key(view: &Table) -> Result<()> {
    if view.key.is_empty() {
        return Ok(());
    }
    let groups = view.groups(&view.key)?;
    let Some(rows) = groups.iter().find(|rows| rows.len() > 1) else { return Ok(()) };
    let cause =
        format!("the key of `{}` is not unique: {} rows have `{}`", view.name, rows.len(), view.row_name(rows[0]));
    Err(Diagnostic::new(Code::UnfitRows, cause)
        .help("a join may multiply rows: consolidate its tables first, or add a column to `key`"))
}

/// Whether an expression adds things up, and does not go on to compare the result.
fn is_count(expression: &str) -> bool {
    let compares = |token: &Token| token.is_any(&["<", ">", "=", "is", "case", "if", "iif"]);
    tokens::has_any(expression, &["sum", "count", "total", "avg", "mean", "+", "-"])
        && !tokens::outermost(&tokens::tokens(expression)).any(compares)
}

/// The role that a column has under a name that suggests none.
fn role_after_renaming(source: &Column) -> Option<Role> {
    match source.role {
        Role::ExitCode => Some(Role::ExitCode),
        flag if flag.is_flag() => Some(flag),
        role if !role.tells_outcome() && source.role_from == Authority::Recipe => Some(role),
        _ => None,
    }
}

/// A column that a view passes on stays what it was. Under a new name its role is guessed anew.
fn described(mut column: Column, source: Option<&Column>, is_only_copy: bool) -> Column {
    if let Some(source) = source {
        if source.name == column.name {
            let Column { cells, spelling, on_failure, of_other_runs, doubts, .. } = column;
            return Column { spelling, on_failure, of_other_runs, doubts, ..source.with_cells(cells) };
        }
        column.named_statuses.clone_from(&source.named_statuses);
        column.places.clone_from(&source.places);
        column.unit_column.clone_from(&source.unit_column);
        column.is_never_summed = source.is_never_summed;
        column.is_rank = source.is_rank;
        if let Some(unit) = &source.unit
            && source.unit_from != Authority::Guess
        {
            column.set_unit(unit, source.unit_from);
        }
    }
    sniff::complete(&mut column);
    if let Some(source) = source {
        column.better = column.better.or(source.better);
        // `time_ms AS time` is still in ms.
        column.unit = column.unit.take().or(source.unit.clone());
    }
    if let Some(source) = source
        && column.role == Role::Other
        && let Some(role) = role_after_renaming(source)
    {
        column.set_role(role, source.role_from);
    }
    // With a copy for each tool, none speaks for the row. The cells of their failed runs have doubts of their own.
    if source.is_some() && !is_only_copy && column.role.tells_outcome() && column.role != Role::Status {
        column.role = Role::Other;
    }
    column
}
