//! `[view]`: any SELECT as a table.

use std::sync::Arc;

use indexmap::IndexSet;

use super::Engine;
use crate::base::diagnostic::{Code, Diagnostic, Result};
use crate::base::sql::tokens::{self, Token};
use crate::frame::{Authority, Column, Origin, Role, Table};
use crate::recipe::View;
use crate::sniff;

impl Engine<'_> {
    pub(super) fn view(&mut self, name: &str, spec: &View) -> Result<()> {
        let answer = self.at(&["view", name, "sql"], |engine| engine.ask(&spec.sql, &[]))?;
        let known = |(table, column): &(String, String)| self.tables.get(&table.to_ascii_lowercase())?.find(column);
        let mut view = Table::new(name, Vec::new());
        let mut computed = Vec::new();
        for (column, source) in answer.columns.into_iter().zip(&answer.sources) {
            if view.columns.iter().all(|other| !other.name.eq_ignore_ascii_case(&column.name)) {
                if source.is_none() {
                    computed.push(view.columns.len());
                }
                let is_copy = |(_, other): &&(String, String)| source.as_ref().is_some_and(|(_, name)| name == other);
                let is_only_copy = answer.sources.iter().flatten().filter(is_copy).count() == 1;
                view.columns.push(described(column, source.as_ref().and_then(known), is_only_copy));
            } else if !column.is_place() {
                let message = format!("the view has two columns named `{}`", column.name);
                return Err(Diagnostic::new(Code::NameClash, message).help("rename one with AS, or join with USING"));
            }
        }
        let tokens = tokens::tokens(&spec.sql);
        for at in computed {
            let column = &mut view.columns[at];
            // `sum(status = 'timeout') AS timeout` is a count, though it may happen to be 0 or 1.
            if column.role.is_flag() && is_count(tokens::expression_named(&tokens, &column.name)) {
                column.role = Role::Other;
            }
        }

        let names: IndexSet<String> = answer.read.iter().map(|(table, _)| table.to_ascii_lowercase()).collect();
        let reads: Vec<Arc<Table>> = names.iter().filter_map(|name| self.tables.get(name).cloned()).collect();
        let passed_on: Vec<&String> = view.columns.iter().filter_map(|column| column.note.as_ref()).collect();
        let of_columns =
            answer.read.iter().filter_map(|read| known(read)?.note.as_ref()).filter(|note| !passed_on.contains(note));
        let notes: IndexSet<&String> = reads.iter().flat_map(|table| &table.notes).chain(of_columns).collect();
        view.notes = notes.into_iter().cloned().collect();
        view.ordered = tokens.windows(2).any(|pair| pair[0].is("order") && pair[1].is("by"));
        view.origin = Origin::View { definition: spec.sql.trim().to_owned(), reads };
        if let Some(wide) = &spec.wide {
            view.columns = self.at(&["view", name, "wide"], |_| super::unpivot::columns(&view, wide))?;
        }
        view.key = spec.key.to_vec();
        self.at(&["view", name, "key"], |_| check_key(&view))?;
        self.add_table(view).map(drop)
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
fn is_count(expression: &[Token]) -> bool {
    let is_any = |token: &Token, words: &[&str]| words.iter().any(|word| token.is(word));
    let adds = expression.iter().any(|token| is_any(token, &["sum", "count", "total", "avg", "mean", "+", "-"]));
    let compares = tokens::outermost(expression).any(|token| is_any(token, &["<", ">", "=", "is", "case", "iif"]));
    adds && !compares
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
            return source.with_cells(column.cells);
        }
        column.named_statuses.clone_from(&source.named_statuses);
        column.lines.clone_from(&source.lines);
        column.unit_column.clone_from(&source.unit_column);
        column.averaged_in.clone_from(&source.averaged_in);
        if let Some(unit) = &source.unit
            && source.unit_from != Authority::Guess
        {
            column.set_unit(unit, source.unit_from);
        }
    }
    sniff::complete(&mut column);
    if let Some(source) = source
        && column.role == Role::Other
        && let Some(role) = role_after_renaming(source, is_only_copy)
    {
        column.set_role(role, source.role_from);
    }
    column
}
