//! `[set]` and `[exclude]`: tables that are some rows of another, and whose names are their counts.

use std::sync::Arc;

use super::Engine;
use super::counted::Chosen;
use super::each_checks::Grouped;
use super::outcome::Reader;
use crate::base::diagnostic::{Code, Diagnostic, Result, counted};
use crate::frame::{Provenance, Rows, Table, Value};
use crate::recipe::{Exclude, Set};

impl Engine<'_> {
    pub(super) fn add_set(&mut self, set: Table) -> Result<Arc<Table>> {
        let set = self.add_table(set)?;
        let definition = format!("the number of rows of {}", set.name);
        let provenance = Provenance { is_set: true, ..Provenance::of(definition, Rows::new(&set, set.all_rows())) };
        self.add_plain(&set.name, Value::Int(set.len() as i64), provenance)?;
        Ok(set)
    }

    pub(super) fn set(&mut self, name: &str, spec: &Set) -> Result<()> {
        // All groups are found before any is stored, so that an attempt which meets a cycle leaves nothing.
        let mut sets = Vec::new();
        let section = Grouped {
            heading: "set",
            name,
            from: Some(&spec.from),
            each: spec.each.as_ref(),
            sql: Vec::from_iter(&spec.condition),
        };
        for group in self.checked_groups(name, "", &section)? {
            let found =
                self.selection(&spec.from, spec.condition.as_deref(), &group, Reader::stating_nothing(&["set", name]))?;
            self.check_counted(&found.chosen(&group.parameters()), Reader::stating_nothing(&["set", name]))?;
            sets.push(found.table.subset(&group.fill(name), found.rows, found.description.join(" AND ")));
        }
        for set in sets {
            self.add_set(set)?;
        }
        Ok(())
    }

    pub(super) fn apply_exclusions(&mut self, mut table: Arc<Table>) -> Result<Arc<Table>> {
        let recipe = self.recipe;
        for (name, spec) in &recipe.exclude {
            if self.own_name(&spec.from).eq_ignore_ascii_case(&table.name) {
                table = self.at(&["exclude", name, "where"], |engine| engine.exclude(name, spec, &table))?;
            }
        }
        Ok(table)
    }

    fn exclude(&mut self, name: &str, spec: &Exclude, table: &Arc<Table>) -> Result<Arc<Table>> {
        let path = ["exclude", name];
        let reader = Reader::stating_nothing(&path);
        let excluded = self.rows_chosen(reader, table, Some(&spec.condition))?;
        self.check_counted(&Chosen::by(table, &excluded, Some(&spec.condition)), reader)?;
        if excluded.is_empty() {
            return Err(Diagnostic::new(Code::UnfitRows, format!("this exclusion matches no row of `{}`", table.name))
                .help("correct it, or remove it"));
        }
        let kept = table.all_rows().into_iter().filter(|row| excluded.binary_search(row).is_err()).collect();
        let mut rest = table.subset(&table.name, kept, format!("not excluded as {name} ({})", spec.reason));
        rest.notes.push(format!(
            "Excluded: {} of {} ({}).",
            excluded.len(),
            counted(table.len(), table.noun()),
            spec.reason.trim_end_matches('.')
        ));
        self.add_set(table.subset(name, excluded, spec.condition.clone()))?;
        self.store(rest)
    }
}
