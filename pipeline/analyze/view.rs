//! `[view]`: any SELECT as a table.

use std::sync::Arc;

use indexmap::IndexSet;

use super::Engine;
use super::columns::{describe_computed, inherit, named_in};
use super::counted::{Chosen, Flattered, Probe};
use super::formulas::is_test;
use super::outcome::{self, Reader};
use super::query::{Parameters, row_numbers};
use super::sql::{Answer, operands};
use super::summarise::checks;
use super::suspects::{StatusUse, may_be_suspect, suspects};
use crate::base::diagnostic::{Code, Diagnostic, Result};
use crate::base::sql::select::Select;
use crate::base::sql::tokens::{self, Token};
use crate::frame::{Authority, Cell, CellDoubt, Column, NO_ROW, OnFailure, Origin, Outcomes, Role, Table};
use crate::recipe::{Statements, View};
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

    fn known(&self, (table, column): &(String, String)) -> Option<&Column> {
        self.tables.get(&table.to_ascii_lowercase())?.find(column)
    }

    /// What a section states is about the tables that its SQL reads as far as it fits them, and about its own rows.
    fn outcomes_read(&mut self, reader: Reader, table: &Arc<Table>) -> Result<Arc<Outcomes>> {
        self.outcomes(table, reader).or_else(|_| self.outcomes(table, Reader::new(reader.path, &Statements::default())))
    }

    /// Marks the cells of an answer that rest on failed runs or on doubtful cells.
    pub(super) fn mark_suspects(
        &mut self,
        reader: Reader,
        sql: &str,
        parameters: Parameters,
        answer: &mut Answer,
    ) -> Result<()> {
        let place = self.recipe.place(reader.path);
        for table_name in answer.read.iter().map(|(table, _)| table.clone()).collect::<IndexSet<_>>() {
            let Some(table) = self.tables.get(&table_name.to_ascii_lowercase()).cloned() else { continue };
            let read: Vec<&Column> = answer
                .read
                .iter()
                .filter(|(own, _)| *own == table_name)
                .filter_map(|(_, column)| table.find(column))
                .collect();
            if !read.iter().any(|column| may_be_suspect(&table, column)) {
                continue;
            }
            let outcomes = self.outcomes_read(reader, &table)?;
            let is_evidence =
                |(own, column): &(String, String)| *own == table_name && outcomes.evidence.contains(column);
            // The status of a group, or of a window's row, says nothing of the other runs in it.
            let merges = tokens::has_any(sql, &["group", "over"]);
            let passes_on = !merges && answer.sources.iter().flatten().any(is_evidence);
            let status_use = if passes_on { StatusUse::PassesOn } else { StatusUse::of(sql, &table, &outcomes) };
            let mut suspects = suspects(&table, &outcomes, &read, status_use);
            for suspect in &mut suspects {
                suspect.message.spans.push(place.clone());
                let moved = self.moved_by(suspect, &table_name, sql, parameters, answer)?;
                for (column, doubt) in answer.columns.iter_mut().zip(moved) {
                    column.doubts.extend(doubt);
                }
            }
        }
        Ok(())
    }

    /// Says what the formulas of a view, which has some `rows` of a table, are worth where a run has failed.
    fn mark_formulas(
        &mut self,
        reader: Reader,
        select: &Select,
        table: &Arc<Table>,
        rows: &[u32],
        answer: &mut Answer,
    ) -> Result<()> {
        for (column, _) in answer.columns.iter_mut().zip(&answer.sources).filter(|(_, source)| source.is_none()) {
            let (Some(formula), Some(from)) = (select.expression_of(&column.name), select.only_table()) else {
                continue;
            };
            let on_failure = self.on_failure(table, from, formula)?;
            let is_class = is_test(formula) || column.cells.has_text();
            if !column.cells.has_text() {
                column.on_failure = rows.iter().filter_map(|&row| on_failure.get(row as usize).copied()).collect();
            }
            // `time < 10 AS fast` is no measure, so no later section would ask how its run ended.
            if is_class && !on_failure.is_empty() && named_in(table, formula).any(|term| term.better.is_some()) {
                let outcomes = self.outcomes_read(reader, table)?;
                let is_taken = |(at, &row): (u32, &u32)| {
                    on_failure[row as usize] == OnFailure::InDoubt
                        && !outcomes.succeeded(row)
                        && !column.get(at).is_null()
                };
                let taken: Vec<bool> = (0..).zip(rows).map(is_taken).collect();
                if let Some(at) = taken.iter().position(|&is_taken| is_taken) {
                    let doubt = outcomes.of(rows[at]).taken_by(column).at(&self.recipe.place(reader.path));
                    column.doubts.extend(CellDoubt::new(doubt, taken));
                }
            }
        }
        Ok(())
    }

    /// The column whose unit each column of a SELECT has.
    fn unit_sources(&self, sql: &str) -> Vec<(String, Option<&Column>)> {
        let Ok(answer) = self.database.query(&format!("{sql}\nLIMIT 0"), &[]) else { return Vec::new() };
        let select = Select::new(sql);
        let source = |(column, source): (&Column, &Option<(String, String)>)| {
            let expression = select.expression_of(&column.name).unwrap_or(&column.name);
            let names = tokens::names(expression);
            let keeps_unit = !tokens::has_any(expression, &["*", "/", "count", "<", ">", "="]);
            let term = answer.read.iter().find(|(_, name)| keeps_unit && names.contains(&name.to_lowercase()));
            (column.name.clone(), source.as_ref().or(term).and_then(|source| self.known(source)))
        };
        answer.columns.iter().zip(&answer.sources).map(source).collect()
    }

    /// A UNION puts numbers into one column as they are.
    fn mark_unions(&self, select: &Select, answer: &mut Answer) {
        for [above, below] in select.united() {
            for ((name, first), (_, other)) in self.unit_sources(&above).into_iter().zip(self.unit_sources(&below)) {
                let Some((first, other)) = first.zip(other) else { continue };
                let Some(factor) = other.factor_to(first).filter(|&factor| factor != 1.0) else { continue };
                let is_passed_on = answer.columns.iter().any(|column| column.name == name);
                for column in &mut answer.columns {
                    if column.name == name || !(is_passed_on || column.cells.has_text()) {
                        column.doubt_all(operands::unlike_units(first, other, factor));
                    }
                }
            }
        }
    }

    /// The outcomes stay with the rows, unless the view says anew how they ended or has chosen failures on purpose.
    fn carry_outcomes(
        &mut self,
        reader: Reader,
        select: &Select,
        view: &mut Table,
        parent: &Arc<Table>,
        rows: &[u32],
    ) -> Result<()> {
        let outcomes = self.outcomes_read(reader, parent)?;
        let is_anew = |column: &Column| match select.expression_of(&column.name) {
            Some(expression) if parent.find(expression).is_none() => column.role.tells_outcome(),
            Some(expression) => column.role.tells_outcome() && !outcomes.are_named_in(expression),
            None => false,
        };
        let chosen = Chosen::by(parent, rows, select.condition());
        if !view.columns.iter().any(is_anew) && !chosen.are_failures_on_purpose(&outcomes) && !parent.counts_failures()
        {
            let mut carried = Arc::unwrap_or_clone(outcome::carried(&outcomes, rows));
            if let Some(Flattered { doubt, rows: flattered }) =
                self.flattered(&chosen, &mut Probe::new(outcomes.clone()))?
            {
                let doubt = doubt.at(&self.recipe.place(reader.path));
                let is_flattered: Vec<bool> = rows.iter().map(|row| flattered.contains(row)).collect();
                carried.revise(&is_flattered, |outcome, is_it| {
                    if is_it {
                        outcome.doubt_of_count = Some(doubt.clone())
                    }
                });
            }
            let renamed = |name: &mut String| {
                if let Some(column) =
                    view.columns.iter().find(|column| select.expression_of(&column.name) == Some(name))
                {
                    name.clone_from(&column.name);
                }
            };
            for name in carried.evidence.iter_mut().chain(&mut carried.status_column) {
                renamed(name);
            }
            carried.limit.take_if(|limit| select.expression_of(&limit.column).is_some());
            view.outcomes = Some(Arc::new(carried));
        }
        Ok(())
    }

    fn columns_of_view(
        &self,
        select: &Select,
        answer: &mut Answer,
        rows: Option<&[u32]>,
        reads: &[Arc<Table>],
    ) -> Result<Vec<Column>> {
        let mut columns: Vec<Column> = Vec::new();
        for (mut column, source) in std::mem::take(&mut answer.columns).into_iter().zip(&answer.sources) {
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
                (Some(source), Some(rows))
                    if source.spelling.is_some() || !source.on_failure.is_empty() || !source.doubts.is_empty() =>
                {
                    Column { spelling: column.spelling, on_failure: column.on_failure, doubts: column.doubts, .. } =
                        source.take(rows);
                }
                (Some(source), None) => respell(&mut column, source),
                (None, Some(rows)) => inherit(&mut column, &expression, &reads[0], rows),
                _ => {}
            }
            let mut column = described(column, source, is_only_copy);
            if source.is_none() {
                let terms = Vec::from_iter(reads.iter().flat_map(|table| named_in(table, &expression)));
                describe_computed(&mut column, &expression, &terms);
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

    pub(super) fn view(&mut self, name: &str, spec: &View) -> Result<()> {
        let select = Select::new(&spec.sql);
        let (mut answer, rows) = self.at(&["view", name, "sql"], |engine| engine.ask_numbered(&select, &spec.sql))?;
        let names: IndexSet<String> = answer.read.iter().map(|(table, _)| table.to_ascii_lowercase()).collect();
        let reads: Vec<Arc<Table>> = names.iter().filter_map(|name| self.tables.get(name).cloned()).collect();
        let path = ["view", name];
        let reader = Reader::new(&path, &spec.statements);
        match &rows {
            Some(rows) => self.mark_formulas(reader, &select, &reads[0], rows, &mut answer)?,
            None => self.mark_suspects(reader, &spec.sql, &[], &mut answer)?,
        }
        self.mark_unions(&select, &mut answer);
        let mut view = Table::new(name, self.columns_of_view(&select, &mut answer, rows.as_deref(), &reads)?);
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
        if let Some(rows) = &rows {
            self.carry_outcomes(reader, &select, &mut view, &reads[0], rows)?;
            let is_dropped =
                |column: &&Column| factor_of(column) <= Factor::Likely && view.find(&column.name).is_none();
            let dropped = reads[0].columns.iter().chain(&reads[0].dropped).filter(is_dropped);
            view.dropped = dropped.map(|column| column.take(rows)).collect();
        }
        if let Some(wide) = &spec.wide {
            self.at(&["view", name, "wide"], |_| super::unpivot::apply(&mut view, wide))?;
        }
        view.origin = Origin::View { definition: spec.sql.trim().to_owned(), reads: reads.clone() };
        view.key = spec.key.to_vec();
        self.at(&["view", name, "key"], |_| check_key(&view))?;
        let view = self.add_table(view)?;

        // Statements that fit neither its rows nor those that it reads are a mistake.
        if !spec.statements.is_empty() && !reads.iter().any(|read| self.outcomes(read, reader).is_ok()) {
            self.outcomes(&view, reader)?;
        }
        Ok(())
    }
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

/// Numbers that go by a column of units are in doubt if the view drops that column, and may have mixed them.
fn keep_units_apart(view: &mut Table, select: &Select, rows: Option<&[u32]>, reads: &[Arc<Table>]) {
    let kept: Vec<String> = view.columns.iter().map(|column| column.name.clone()).collect();
    for column in &mut view.columns {
        let expression = select.expression_of(&column.name).unwrap_or(&column.name).to_owned();
        for table in reads {
            let telling = |term: &Column| {
                [term.unit_column.clone(), table.with_role(Role::Metric).map(|metric| metric.name.clone())]
            };
            for term in named_in(table, &expression)
                .filter(|term| !telling(term).iter().flatten().any(|name| kept.contains(name)))
            {
                let may_have_chosen = rows.is_none() && select.condition().is_some();
                let converts = telling(term).iter().flatten().any(|name| tokens::names(&expression).contains(name));
                if term.unit_column.is_some()
                    && !may_have_chosen
                    && !converts
                    && let Some(doubt) = checks::unlike_units(table, term, rows.unwrap_or(&table.all_rows()))
                {
                    column.doubt_all(doubt);
                }
            }
        }
    }
    view.settle_units();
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
    let compares = |token: &Token| token.is_any(&["<", ">", "=", "is", "case", "iif"]);
    tokens::has_any(expression, &["sum", "count", "total", "avg", "mean", "+", "-"])
        && !tokens::outermost(&tokens::tokens(expression)).any(compares)
}

/// The role that a column has under a name that suggests none.
fn role_after_renaming(source: &Column, is_only_copy: bool) -> Option<Role> {
    match source.role {
        // With a copy for each tool, none speaks for the row, but a failure in any is warned of.
        Role::ExitCode if !is_only_copy => Some(Role::ExitStatus),
        Role::ExitCode => Some(Role::ExitCode),
        flag if flag.is_flag() && is_only_copy => Some(flag),
        role if !role.tells_outcome() && source.role_from == Authority::Recipe => Some(role),
        _ => None,
    }
}

/// A column that a view passes on stays what it was. Under a new name its role is guessed anew.
fn described(mut column: Column, source: Option<&Column>, is_only_copy: bool) -> Column {
    if let Some(source) = source {
        if source.name == column.name {
            let Column { cells, spelling, on_failure, doubts, .. } = column;
            return Column { spelling, on_failure, doubts, ..source.with_cells(cells) };
        }
        column.named_statuses.clone_from(&source.named_statuses);
        column.lines.clone_from(&source.lines);
        column.unit_column.clone_from(&source.unit_column);
        column.is_never_summed = source.is_never_summed;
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
        && let Some(role) = role_after_renaming(source, is_only_copy)
    {
        column.set_role(role, source.role_from);
    }
    column
}
