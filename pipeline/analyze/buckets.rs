//! `[buckets]`: sets that share out the rows of a table.

use std::sync::Arc;

use foldhash::HashMap;
use indexmap::IndexMap;

use super::Engine;
use super::conditions::Condition;
use super::counted::Chosen;
use super::each::{Group, GroupRows};
use super::each_checks::Grouped;
use super::outcome::Reader;
use super::query::row_numbers;
use super::sql::quoted;
use crate::base::diagnostic::{Code, Diagnostic, Result, counted};
use crate::base::limits::GROUPS;
use crate::base::sql::select::enclosed;
use crate::frame::{Cell, Table};
use crate::recipe::Buckets;

/// The buckets of one group.
pub struct Split {
    pub group: Group,
    pub from: Arc<Table>,
    /// Each bucket's name and set.
    pub sets: Vec<(String, Arc<Table>)>,
}

struct Bucket {
    name: String,
    rows: Vec<u32>,
    /// What its rows have in common, in terms that all hold.
    condition: Vec<String>,
}

/// The buckets that the values of a column give, and which of them each row of a table is in.
#[derive(Default)]
struct Levels {
    subject: String,
    /// Statuses that differ only in letter case are the same.
    is_status: bool,
    /// Each as it is first spelt.
    names: IndexMap<String, String>,
    of_row: Vec<usize>,
}

impl Levels {
    fn add(&mut self, name: String) -> usize {
        let entry = self.names.entry(if self.is_status { name.trim().to_lowercase() } else { name.clone() });
        let at = entry.index();
        entry.or_insert(name);
        at
    }

    fn buckets_of(&self, rows: &[u32]) -> Vec<Bucket> {
        let empty = |name: &String| Bucket {
            name: name.clone(),
            rows: Vec::new(),
            condition: vec![format!("{} = {name}", self.subject)],
        };
        let mut buckets: Vec<Bucket> = self.names.values().map(empty).collect();
        for &row in rows {
            buckets[self.of_row[row as usize]].rows.push(row);
        }
        buckets
    }
}

/// The SQL for the position of a row's case. The rest comes last.
fn case_number(spec: &Buckets) -> String {
    let cases: String =
        spec.cases.values().enumerate().map(|(at, case)| format!("WHEN {} THEN {at} ", enclosed(case))).collect();
    format!("CASE WHEN 0 THEN 0 {cases}ELSE {} END", spec.cases.len())
}

impl Engine<'_> {
    pub(super) fn buckets(&mut self, name: &str, spec: &Buckets) -> Result<()> {
        let section = Grouped {
            heading: "buckets",
            name,
            from: Some(&spec.from),
            each: spec.each.as_ref(),
            sql: spec.cases.values().collect(),
        };
        let path = ["buckets", name];
        let reader = Reader::stating_nothing(&path);
        // All groups are found before any is stored, so that an attempt which meets a cycle leaves nothing.
        let mut shared_out = Vec::new();
        let mut levels: HashMap<String, Levels> = HashMap::default();
        for group in self.checked_groups(&spec.name, Buckets::BUCKET, &section)? {
            let found = self.selection(&spec.from, None, &group, reader)?;
            let buckets = if spec.listed().is_empty() {
                if !levels.contains_key(&found.table.name) {
                    let of_table =
                        self.at(&["buckets", name, "by"], |engine| engine.levels(spec, &found.table, reader))?;
                    levels.insert(found.table.name.clone(), of_table);
                }
                levels[&found.table.name].buckets_of(&found.rows)
            } else {
                self.by_cases(spec, &found, &group, reader)?
            };
            shared_out.push((group, found, buckets));
        }
        for (at, case) in spec.cases.keys().enumerate() {
            if shared_out.iter().all(|(_, _, buckets)| buckets[at].rows.is_empty()) {
                self.check_added_case(name, spec, case, &shared_out)?;
            }
        }
        let mut splits = Vec::new();
        for (group, found, buckets) in shared_out {
            let mut sets = Vec::new();
            for Bucket { name, rows, condition } in buckets {
                let terms = [&found.description[..], &condition].concat();
                let set =
                    found.table.subset(&group.fill_with(&spec.name, Buckets::BUCKET, &name), rows, terms.join(" AND "));
                sets.push((name, self.add_set(set)?));
            }
            splits.push(Arc::new(Split { group, from: found.table, sets }));
        }
        self.splits.insert(name.to_owned(), splits);
        Ok(())
    }

    /// The buckets of a table or a figure that counts the rows of `from` itself. They are no sets of the recipe.
    pub(super) fn unnamed_split(&mut self, spec: &Buckets, from: &Arc<Table>, reader: Reader) -> Result<Arc<Split>> {
        let mut sets = Vec::new();
        for Bucket { name, rows, condition } in self.levels(spec, from, reader)?.buckets_of(&from.all_rows()) {
            sets.push((name, Arc::new(from.subset("", rows, condition.concat()))));
        }
        Ok(Arc::new(Split { group: Group::default(), from: from.clone(), sets }))
    }

    /// A case that is added to a preset's comes last, where it may be 0 only because the others have taken its rows.
    fn check_added_case(
        &mut self,
        name: &str,
        spec: &Buckets,
        case: &str,
        shared_out: &[(Group, GroupRows, Vec<Bucket>)],
    ) -> Result<()> {
        let place = self.recipe.place(&["buckets", name, "cases", case]);
        if place.file == self.recipe.place(&["buckets", name, "cases"]).file {
            return Ok(());
        }
        for (group, found, buckets) in shared_out {
            let condition =
                format!("{} AND {}", found.condition.as_deref().unwrap_or("1"), enclosed(&spec.cases[case]));
            let met = self.rows_where(&found.table, Some(&condition), &group.parameters())?;
            if let Some(taker) = buckets.iter().find(|bucket| met.first().is_some_and(|row| bucket.rows.contains(row)))
            {
                let message =
                    format!("`{case}` is 0, as the rows that meet it go to the earlier case `{}`", taker.name);
                let from = spec.name.replace("{bucket}", &taker.name);
                let help = format!("to split that bucket, write a [buckets] of your own with `from = {from:?}`");
                self.warnings.add(place.error(Code::ShadowedCase, message).help(help));
                break;
            }
        }
        Ok(())
    }

    fn by_cases(&mut self, spec: &Buckets, found: &GroupRows, group: &Group, reader: Reader) -> Result<Vec<Bucket>> {
        let of_cases = self.at(&[reader.path, &["cases"]].concat(), |engine| engine.share_out(spec, found, group))?;
        let (among, parameters) = (found.condition.as_deref().unwrap_or("1"), &group.parameters());
        for (at, case) in spec.cases.values().enumerate() {
            let unsorted = format!("{among} AND {} >= {at}", case_number(spec));
            self.check_condition(reader, &found.table, Condition { own: case, among: Some(&unsorted), parameters })?;
        }
        let unfit = &of_cases[spec.cases.len()];
        if spec.rest.is_none()
            && let Some(&first) = unfit.first()
        {
            let message =
                format!("no case fits {}, such as `{}`", counted(unfit.len(), "row"), found.table.row_name(first));
            return Err(Diagnostic::new(Code::UnfitRows, message).help("name a bucket for them: `rest = \"other\"`"));
        }
        let mut buckets = Vec::new();
        for (at, (name, rows)) in spec.listed().into_iter().zip(of_cases).enumerate() {
            let whole_condition = format!("{among} AND {} = {at}", case_number(spec));
            let intent = spec.cases.get(name).map(String::as_str);
            let chosen = Chosen { parameters, intent, ..Chosen::by(&found.table, &rows, Some(&whole_condition)) };
            self.check_counted(&chosen, reader)?;
            let mut condition = Vec::from_iter(spec.cases.get(name).cloned());
            if at > 0 {
                let earlier: Vec<&str> = spec.cases.values().take(at).map(|case| case.trim()).collect();
                condition.push(format!("none of: {}", earlier.join("; ")));
            }
            buckets.push(Bucket { name: name.clone(), rows, condition });
        }
        Ok(buckets)
    }

    /// They are those of the whole table that `table` is part of, so that a bucket which a set has emptied keeps its name.
    fn levels(&mut self, spec: &Buckets, table: &Arc<Table>, reader: Reader) -> Result<Levels> {
        let root = table.root();
        let (outcomes, priority) = self.ranked_outcomes(table, reader)?;
        let name = spec.by.as_ref().or(outcomes.status_column.as_ref());
        let column = name.map(|name| table.column(name)).transpose()?;
        let is_status = spec.by.is_none() || column.map(|column| &column.name) == outcomes.status_column.as_ref();
        if column.is_none() && outcomes.evidence.is_empty() && outcomes.limit.is_none() && outcomes.solved.is_none() {
            let message = format!("nothing says how the rows of `{}` ended", table.name);
            return Err(Diagnostic::new(Code::BadRecipe, message).help("give `cases`, or name a column in `by`"));
        }
        let mut levels =
            Levels { subject: name.map_or("status", String::as_str).to_owned(), is_status, ..Levels::default() };
        if let Some(column) = column {
            column.raise_doubts_of_filled(&table.all_rows(), &mut self.warnings);
            let mut met = root.column(&column.name)?.names().distinct();
            met.retain(|cell| !cell.is_null());
            met.sort_by(|a, b| a.order(*b));
            let listed = if is_status { priority } else { Vec::new() };
            for name in
                listed.into_iter().chain(met.iter().map(Cell::to_string)).chain(column.named_statuses.iter().cloned())
            {
                levels.add(name);
            }
        }
        for row in table.all_rows() {
            let cell = match column {
                Some(column) if !is_status => column.names().get(row as usize),
                _ => outcomes.status(row),
            };
            let name = match cell {
                Cell::Null if is_status && !outcomes.succeeded(row) => "failed".to_owned(),
                Cell::Null => if column.is_some() { "null" } else { "ok" }.to_owned(),
                cell => cell.to_string(),
            };
            let level = levels.add(name);
            levels.of_row.push(level);
        }
        // Without a status, a run that is not understood would be called `ok`.
        if column.is_none() {
            for row in table.all_rows() {
                if let Some(doubt) = &outcomes.of(row).doubt {
                    self.warnings.add(doubt.clone());
                }
            }
        }
        if levels.names.len() > GROUPS {
            return Err(Diagnostic::new(
                Code::Limit,
                format!("there are more than {GROUPS} buckets, which is the limit"),
            ));
        }
        Ok(levels)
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
