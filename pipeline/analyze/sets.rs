//! `[set]`, `[buckets]` and `[exclude]`: tables that are some rows of another, and whose names are their counts.

use std::sync::Arc;

use super::Engine;
use super::query::{enclosed, row_numbers};
use super::sql::quoted;
use crate::base::diagnostic::{Code, Diagnostic, Result, counted};
use crate::data::number::Precision;
use crate::data::{Basis, Rows, Table, Value};
use crate::recipe::{Buckets, Exclude, Set};

impl Engine<'_> {
    fn add_set(&mut self, set: Table) -> Result<()> {
        let set = self.add_table(set)?;
        let definition = format!("the number of rows of {}", set.name);
        let basis = Basis { definition, rows: Some(Rows::new(&set, set.all_rows())), is_set: true, ..Basis::default() };
        self.add_fact(&set.name, self.fact(Value::Int(set.len() as i64), Precision::Automatic, basis))
    }

    pub(super) fn set(&mut self, name: &str, spec: &Set) -> Result<()> {
        // All groups are found before any is stored, so that an attempt which meets a cycle leaves nothing.
        let mut sets = Vec::new();
        for group in self.groups(name, "", Some(&spec.from), spec.each.as_ref())? {
            let found = self.selection(&spec.from, spec.condition.as_deref(), &group, ["set", name])?;
            sets.push(found.table.subset(&group.fill(name), found.rows, found.description.join(" AND ")));
        }
        sets.into_iter().try_for_each(|set| self.add_set(set))
    }

    pub(super) fn buckets(&mut self, name: &str, spec: &Buckets) -> Result<()> {
        let pattern = &spec.name;
        let cases: String =
            spec.cases.values().enumerate().map(|(at, case)| format!("WHEN {} THEN {at} ", enclosed(case))).collect();
        let mut sets = Vec::new();
        for group in self.groups(pattern, "bucket", Some(&spec.from), spec.each.as_ref())? {
            let found = self.selection(&spec.from, None, &group, ["buckets", name])?;
            let (table, condition) = (quoted(&found.table.name), found.condition.as_deref().unwrap_or("1"));
            let sql = format!(
                "SELECT _rowid_, CASE WHEN 0 THEN 0 {cases}ELSE {} END FROM {table} WHERE {condition}",
                spec.cases.len()
            );
            let answer = self
                .ask(&sql, &group.parameters())
                .map_err(|error| error.at(&self.recipe.place(&["buckets", name, "cases"])))?;
            let mut buckets = vec![Vec::new(); spec.cases.len() + 1];
            for (row, case) in
                row_numbers(&answer.columns[0], &found.table)?.into_iter().zip(answer.columns[1].cells.iter())
            {
                buckets[(case.number().unwrap_or_default() as usize).min(spec.cases.len())].push(row);
            }
            if let (None, [first, others @ ..]) = (&spec.rest, &buckets[spec.cases.len()][..]) {
                let cause = format!(
                    "no case fits {}, such as `{}`",
                    counted(others.len() + 1, "row"),
                    found.table.row_name(*first)
                );
                return Err(Diagnostic::new(Code::UnfitRows, cause).help("name a bucket for them: `rest = \"other\"`"));
            }
            for (at, (case, rows)) in spec.cases.keys().chain(&spec.rest).zip(buckets).enumerate() {
                let earlier: Vec<&str> = spec.cases.values().take(at).map(|case| case.trim()).collect();
                let unlike_earlier = (at > 0).then(|| format!("none of: {}", earlier.join("; ")));
                let terms =
                    found.description.iter().cloned().chain(spec.cases.get(case).cloned()).chain(unlike_earlier);
                sets.push(found.table.subset(
                    &group.fill_with(pattern, "bucket", case),
                    rows,
                    terms.collect::<Vec<_>>().join(" AND "),
                ));
            }
        }
        sets.into_iter().try_for_each(|set| self.add_set(set))
    }

    pub(super) fn apply_exclusions(&mut self, mut table: Arc<Table>) -> Result<Arc<Table>> {
        let recipe = self.recipe;
        for (name, spec) in &recipe.exclude {
            if self.own_name(&spec.from).eq_ignore_ascii_case(&table.name) {
                table = self
                    .exclude(name, spec, &table)
                    .map_err(|error| error.at(&recipe.place(&["exclude", name, "where"])))?;
            }
        }
        Ok(table)
    }

    fn exclude(&mut self, name: &str, spec: &Exclude, table: &Arc<Table>) -> Result<Arc<Table>> {
        let excluded = self.rows_where(table, Some(&spec.condition), &[])?;
        if excluded.is_empty() {
            return Err(Diagnostic::new(Code::UnfitRows, format!("this exclusion matches no row of `{}`", table.name))
                .help("correct it, or remove it"));
        }
        let kept = table.all_rows().into_iter().filter(|row| excluded.binary_search(row).is_err()).collect();
        let mut rest = table.subset(&table.name, kept, format!("not excluded as {name} ({})", spec.reason));
        rest.notes.push(format!(
            "Excluded: {} of {} ({}).",
            excluded.len(),
            counted(table.len(), "run"),
            spec.reason.trim_end_matches('.')
        ));
        self.add_set(table.subset(name, excluded, spec.condition.clone()))?;
        self.store(rest)
    }
}
