//! Running SQL, which may need tables and values that are not made yet; and `[view]`.

use std::sync::Arc;

use indexmap::IndexSet;

use super::Engine;
use super::sql::{Answer, Failure, quoted};
use crate::base::diagnostic::{Code, Diagnostic, Result};
use crate::data::{Authority, guess};
use crate::data::{Cell, Column, FILE, LINE, Origin, Table, Value};
use crate::recipe::View;

pub type Parameters<'a> = &'a [(&'a str, Cell<'a>)];

/// In parentheses, and safe from a `--` comment at its end.
pub fn enclosed(expression: &str) -> String {
    format!("({expression}\n)")
}

impl Engine<'_> {
    pub(super) fn ask(&mut self, sql: &str, parameters: Parameters) -> Result<Answer> {
        let mut provided = IndexSet::new();
        loop {
            match self.database.query(sql, parameters) {
                Ok(answer) => return Ok(answer),
                Err(Failure::NeedsTable(name)) if provided.insert(name.clone()) => drop(self.table(&name)?),
                Err(Failure::NeedsTable(name)) => {
                    return Err(Diagnostic::new(Code::Sql, format!("SQL: `{name}` is no table in this query")));
                }
                Err(Failure::NeedsValue(key)) => _ = self.find_fact(&key)?,
                Err(Failure::NoColumn(name)) => return Err(self.no_column(sql, &name)),
                Err(Failure::Other(cause)) => return Err(Diagnostic::new(Code::Sql, format!("SQL: {cause}"))),
            }
        }
    }

    fn no_column(&self, sql: &str, message: &str) -> Diagnostic {
        let (name, in_double_quotes) =
            message.split_once(" - should").map_or((message, false), |(name, _)| (name.trim_matches('"'), true));
        let named = super::sql::tokens::names(sql);
        let tables = self.tables.iter().filter(|(name, _)| named.contains(*name));
        let columns: IndexSet<&String> =
            tables.flat_map(|(_, table)| &table.columns).map(|column| &column.name).collect();
        let mut error = Diagnostic::new(Code::UnknownName, format!("SQL: there is no column `{name}`"))
            .suggest(name.rsplit('.').next().unwrap_or(name), columns);
        if in_double_quotes {
            error.help = Some(format!(
                "a text needs 'single quotes'; if it is a column, {}",
                error.help.as_deref().unwrap_or("check its name")
            ));
        }
        error
    }

    /// The result of any SELECT.
    pub fn select(&mut self, sql: &str) -> Result<Table> {
        Ok(Table::new("", self.ask(sql, &[])?.columns))
    }

    /// The value of an expression, and the keys of the values that it used.
    pub(super) fn scalar(&mut self, expression: &str, parameters: Parameters) -> Result<(Value, Vec<String>)> {
        let answer = self.ask(&format!("SELECT {}", enclosed(expression)), parameters)?;
        Ok((answer.columns[0].cells.iter().next().map_or(Value::Null, Cell::to_value), answer.values))
    }

    /// Whether the condition at a key of the recipe is true or absent.
    pub fn holds(&mut self, condition: Option<&str>, key: &[&str]) -> Result<bool> {
        let truth = condition.map_or(Ok(true), |condition| Ok(self.scalar(condition, &[])?.0.cell().is_true()));
        truth.map_err(|error: Diagnostic| error.at(&self.recipe.place(key)))
    }

    /// The rows that meet a condition, in order; all of them if there is none.
    pub fn rows_where(&mut self, table: &Table, condition: Option<&str>, parameters: Parameters) -> Result<Vec<u32>> {
        let Some(condition) = condition else { return Ok(table.all_rows()) };
        let answer = self
            .ask(&format!("SELECT _rowid_ FROM {} WHERE {}", quoted(&table.name), enclosed(condition)), parameters)?;
        let mut rows = row_numbers(&answer.columns[0], table)?;
        rows.sort_unstable();
        Ok(rows)
    }

    pub(super) fn view(&mut self, name: &str, spec: &View) -> Result<()> {
        let recipe = self.recipe;
        let answer = self.ask(&spec.sql, &[]).map_err(|error| error.at(&recipe.place(&["view", name, "sql"])))?;
        let known = |(table, column): &(String, String)| self.tables.get(&table.to_ascii_lowercase())?.find(column);
        let mut view = Table::new(name, Vec::new());
        for (column, source) in answer.columns.into_iter().zip(&answer.sources) {
            if view.columns.iter().all(|other| !other.name.eq_ignore_ascii_case(&column.name)) {
                view.columns.push(described(column, source.as_ref().and_then(known)));
            } else if ![FILE, LINE].contains(&column.name.as_str()) {
                return Err(Diagnostic::new(
                    Code::NameClash,
                    format!("the view has two columns named `{}`", column.name),
                )
                .help("rename one with AS, or join with USING"));
            }
        }

        let names: IndexSet<String> = answer.read.iter().map(|(table, _)| table.to_ascii_lowercase()).collect();
        let reads: Vec<Arc<Table>> = names.iter().filter_map(|name| self.tables.get(name).cloned()).collect();
        let passed_on: Vec<&String> = view.columns.iter().filter_map(|column| column.note.as_ref()).collect();
        let of_columns =
            answer.read.iter().filter_map(|read| known(read)?.note.as_ref()).filter(|note| !passed_on.contains(note));
        let notes: IndexSet<&String> = reads.iter().flat_map(|table| &table.notes).chain(of_columns).collect();
        view.notes = notes.into_iter().cloned().collect();
        view.ordered = spec.sql.to_ascii_lowercase().contains("order by");
        view.origin = Origin::View { definition: spec.sql.trim().to_owned(), reads };
        view.key = spec.key.to_vec();
        check_key(&view).map_err(|error| error.at(&recipe.place(&["view", name, "key"])))?;
        self.add_table(view).map(drop)
    }
}

pub fn row_numbers(column: &Column, table: &Table) -> Result<Vec<u32>> {
    let row = |cell: Cell| cell.number().filter(|&row| row >= 0.0 && row < table.len() as f64).map(|row| row as u32);
    column
        .cells
        .iter()
        .map(row)
        .collect::<Option<_>>()
        .ok_or_else(|| Diagnostic::new(Code::Sql, "SQL: this must be one condition on a row"))
}

fn check_key(view: &Table) -> Result<()> {
    let groups = view.groups(&view.key)?;
    match groups.iter().find(|rows| rows.len() > 1).filter(|_| !view.key.is_empty()) {
        Some(rows) => {
            let cause = format!(
                "the key of `{}` is not unique: {} rows have `{}`",
                view.name,
                rows.len(),
                view.row_name(rows[0])
            );
            Err(Diagnostic::new(Code::UnfitRows, cause)
                .help("a join may multiply rows: consolidate its tables first, or add a column to `key`"))
        }
        None => Ok(()),
    }
}

/// A column that a view passes on stays what it was. Under a new name it keeps only a unit that was no guess.
fn described(mut column: Column, source: Option<&Column>) -> Column {
    if let Some(source) = source {
        if source.name == column.name {
            return source.with_cells(column.cells);
        }
        if let Some(unit) = &source.unit
            && source.unit_from != Authority::Guess
        {
            column.set_unit(unit, source.unit_from);
        }
    }
    guess::complete(&mut column);
    column
}
