//! Warnings that a consolidation rests on doubtful statuses, or loses a column.

use super::Selected;
use crate::analyze::Remedy;
use crate::base::diagnostic::{Code, Diagnostic, Warnings};
use crate::base::sql::tokens;
use crate::frame::{Authority, Cells, Column, Groups, Role};
use crate::recipe::Recipe;
use crate::sniff::status::contradict;

/// The runs of the groups that differ in a column.
fn disputed(column: &Column, groups: &Groups) -> Vec<u32> {
    let differs = |rows: &&[u32]| rows.iter().any(|&row| column.get(row) != column.get(rows[0]));
    groups.iter().filter(differs).flatten().copied().collect()
}

/// Whether a value, a view or a table names a column of `table`.
fn is_asked_for(recipe: &Recipe, table: &str, column: &str) -> bool {
    let names = |sql: &str, name: &str| tokens::names(sql).contains(&name.to_lowercase());
    let values = recipe.value.values().filter(|spec| spec.from.as_deref() == Some(table));
    let tables = recipe.table.values().filter(|spec| spec.display.from == table);
    let mut listed = tables.flat_map(|spec| spec.layout.columns.iter().flatten());
    values.filter_map(|spec| spec.is.as_deref()).any(|sql| names(sql, column))
        || recipe.view.values().any(|spec| names(&spec.sql, table) && names(&spec.sql, column))
        || listed.any(|spec| spec.column.as_deref() == Some(column))
}

impl Selected<'_> {
    /// What a status means matters only where the runs of a group differ in it.
    pub(super) fn warn_of_doubts(&self, warnings: &mut Warnings) {
        let status = self.status.as_ref().map(|(at, _)| &self.runs.columns[*at]);
        let rows_for = |column: &Column| {
            let is_status = status.is_some_and(|status| std::ptr::eq(status, column));
            match is_status {
                true if self.spec.priority.is_empty() => disputed(column, &self.current),
                true => Vec::new(),
                false => disputed(column, &self.used),
            }
        };
        self.outcomes.warn_of_doubts(self.runs, rows_for, Remedy::Priority, warnings);
    }

    /// The record would have neither answer, and so contradict no other tool. A status that differs is flaky instead.
    pub(super) fn warn_of_contradictions(&self, warnings: &mut Warnings) {
        for (at, column) in self.runs.columns.iter().enumerate() {
            if !column.role.tells_outcome() || column.role.is_flag() || self.outcomes.status_column() == Some(at) {
                continue;
            }
            let message = format!("repeated runs contradict each other in `{}`", column.name);
            let warning =
                Diagnostic::new(Code::Contradiction, message).help("[exclude] the wrong run, or the benchmark");
            for rows in self.used.iter().filter(|rows| self.outcomes.succeeded[rows[0] as usize]) {
                let mut answers = rows.iter().map(|&row| column.get(row)).filter(|answer| !answer.is_null());
                let Some(first) = answers.next() else { continue };
                if let Some(other) =
                    answers.find(|&other| other != first && contradict(&first.to_string(), &other.to_string()))
                {
                    let name = self.runs.joined(&self.spec.by, rows[0], " ");
                    warnings.add_case(warning.clone(), format!("{name} says {first} and {other}"));
                }
            }
        }
    }

    /// Whole numbers under `kernel` or `system` are guessed to be names, which are not averaged.
    pub(super) fn warn_of_lost_measures(&self, recipe: &Recipe, warnings: &mut Warnings) {
        for column in &self.runs.columns {
            let is_doubtful = column.role_from == Authority::Guess
                && matches!(column.role, Role::Tool | Role::Benchmark | Role::Family)
                && matches!(column.cells, Cells::Int(_))
                && !self.spec.join.contains(&column.name);
            if is_doubtful && is_asked_for(recipe, self.name, &column.name) && !disputed(column, &self.used).is_empty()
            {
                let name = &column.name;
                let message = format!("`{name}` is taken for names, and is NULL in a record whose runs differ in it");
                let help =
                    format!("add it to `by`; or to average it, add to the source:\nroles = {{ {name} = \"measure\" }}");
                warnings.add(Diagnostic::new(Code::KeyCollision, message).help(help));
            }
        }
    }

    /// `column` has the name of one of this consolidation's counts. An earlier one's are meant to go.
    pub(super) fn warn_of_replaced(&self, column: &Column, warnings: &mut Warnings) {
        if column.role_from == Authority::Guess {
            let message = format!("`{}` of `{}` gives way to the count of that name", column.name, self.spec.from);
            warnings.add(Diagnostic::new(Code::KeyCollision, message).help("to keep it, rename it in a view"));
        }
    }

    /// `column` is one of the runs' own, and has the name of a spread such as `time_min`.
    pub(super) fn warn_of_false_spread(&self, column: &Column, warnings: &mut Warnings) {
        if !column.detail && self.used.iter().any(|rows| rows.len() > 1) {
            let message = format!("`{}` is the average of the runs' own column, not their spread", column.name);
            let help = "rename it in a view, or add `spread = false`";
            warnings.add(Diagnostic::new(Code::KeyCollision, message).help(help));
        }
    }
}
