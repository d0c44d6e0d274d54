//! `[buckets]`: sets that share out the rows of a table.

use super::Engine;
use super::conditions::Condition;
use super::counted::Chosen;
use super::each::{Group, GroupRows};
use super::each_checks::Grouped;
use super::outcome::Reader;
use super::query::row_numbers;
use super::sql::quoted;
use crate::base::diagnostic::{Code, Diagnostic, Result, counted};
use crate::base::sql::select::enclosed;
use crate::recipe::Buckets;

/// The SQL for the position of a row's case. The rest comes last.
fn case_number(spec: &Buckets) -> String {
    let cases: String =
        spec.cases.values().enumerate().map(|(at, case)| format!("WHEN {} THEN {at} ", enclosed(case))).collect();
    format!("CASE WHEN 0 THEN 0 {cases}ELSE {} END", spec.cases.len())
}

impl Engine<'_> {
    pub(super) fn buckets(&mut self, name: &str, spec: &Buckets) -> Result<()> {
        let mut sets = Vec::new();
        let section = Grouped {
            heading: "buckets",
            name,
            from: Some(&spec.from),
            each: spec.each.as_ref(),
            sql: spec.cases.values().collect(),
        };
        let path = ["buckets", name];
        let reader = Reader::stating_nothing(&path);
        for group in self.checked_groups(&spec.name, "bucket", &section)? {
            let found = self.selection(&spec.from, None, &group, reader)?;
            let buckets = self.at(&["buckets", name, "cases"], |engine| engine.share_out(spec, &found, &group))?;
            for (at, case) in spec.cases.values().enumerate() {
                let unsorted =
                    format!("{} AND {} >= {at}", found.condition.as_deref().unwrap_or("1"), case_number(spec));
                self.check_condition(
                    reader,
                    &found.table,
                    Condition { own: case, among: Some(&unsorted), parameters: &group.parameters() },
                )?;
            }
            let unfit = &buckets[spec.cases.len()];
            if spec.rest.is_none()
                && let Some(&first) = unfit.first()
            {
                let message =
                    format!("no case fits {}, such as `{}`", counted(unfit.len(), "row"), found.table.row_name(first));
                return Err(
                    Diagnostic::new(Code::UnfitRows, message).help("name a bucket for them: `rest = \"other\"`")
                );
            }
            for (at, (case, rows)) in spec.cases.keys().chain(&spec.rest).zip(buckets).enumerate() {
                let condition =
                    format!("{} AND {} = {at}", found.condition.as_deref().unwrap_or("1"), case_number(spec));
                let (parameters, intent) = (&group.parameters(), spec.cases.get(case).map(String::as_str));
                let chosen = Chosen { parameters, intent, ..Chosen::by(&found.table, &rows, Some(&condition)) };
                self.check_counted(&chosen, reader)?;
                let mut terms = found.description.clone();
                terms.extend(spec.cases.get(case).cloned());
                if at > 0 {
                    let earlier: Vec<&str> = spec.cases.values().take(at).map(|case| case.trim()).collect();
                    terms.push(format!("none of: {}", earlier.join("; ")));
                }
                sets.push(found.table.subset(&group.fill_with(&spec.name, "bucket", case), rows, terms.join(" AND ")));
            }
        }
        self.add_sets(sets)
    }

    /// The rows of each case, and last those of none.
    fn share_out(&mut self, spec: &Buckets, found: &GroupRows, group: &Group) -> Result<Vec<Vec<u32>>> {
        let rest = spec.cases.len();
        let table = quoted(&found.table.name);
        let condition = found.condition.as_deref().unwrap_or("1");
        let sql = format!("SELECT _rowid_, {} FROM {table} WHERE {condition}", case_number(spec));
        let answer = self.ask(&sql, &group.parameters())?;
        let mut buckets = vec![Vec::new(); rest + 1];
        for (row, case) in
            row_numbers(&answer.columns[0], &found.table)?.into_iter().zip(answer.columns[1].cells.iter())
        {
            buckets[case.number().map_or(rest, |case| rest.min(case as usize))].push(row);
        }
        Ok(buckets)
    }
}
