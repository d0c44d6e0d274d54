//! Buckets as a table: their counts, split by whichever columns are shown.

mod counts;
mod layout;

use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use self::counts::{Leaf, Part};
use super::Engine;
use super::arrange::distinct;
use super::buckets::Split;
use super::counted::Chosen;
use super::outcome::Reader;
use crate::base::diagnostic::{Code, Diagnostic, Result};
use crate::base::sql::tokens;
use crate::frame::{Column, Role, Table, hidden};
use crate::recipe::{Buckets, Display, TableSpec};

const NUMBERS: [&str; 3] = [Buckets::COUNT, Buckets::SHARE, Buckets::WHOLE];

/// Buckets that are to be counted.
pub struct Counted {
    spec: Buckets,
    splits: Vec<Arc<Split>>,
    /// What `explain` calls them.
    title: String,
}

/// What a `from` stands for.
pub enum Shown {
    Rows(Arc<Table>),
    Buckets(Box<Counted>),
}

impl Engine<'_> {
    /// The buckets that share out a set, if those of just one section do.
    fn inner_splits(&self) -> HashMap<&str, Vec<&Arc<Split>>> {
        let mut inner: HashMap<&str, Vec<&Arc<Split>>> = HashMap::default();
        for split in self.splits.values().flatten() {
            inner.entry(&split.from.name).or_default().push(split);
        }
        inner.retain(|_, splits| matches!(splits[..], [only] if only.sets.iter().map(|(_, set)| set.len()).sum::<usize>() == only.from.len()));
        inner
    }

    /// Whether another section splits one of its buckets.
    fn is_nested(&self, splits: &[Arc<Split>]) -> bool {
        let inner = self.inner_splits();
        splits.iter().flat_map(|split| &split.sets).any(|(_, set)| inner.contains_key(&*set.name))
    }

    fn parts(&self, splits: &[Arc<Split>], with_inner: bool) -> Vec<Part> {
        let inner = if with_inner { self.inner_splits() } else { HashMap::default() };
        let mut parts = Vec::new();
        for split in splits {
            let mut leaves = Vec::new();
            let mut pending: Vec<(Vec<&str>, &Arc<Table>)> =
                split.sets.iter().rev().map(|(name, set)| (vec![&**name], set)).collect();
            while let Some((path, set)) = pending.pop() {
                if let Some(splits) = inner.get(&*set.name) {
                    pending.extend(splits[0].sets.iter().rev().map(|(name, set)| ([&path[..], &[name]].concat(), set)));
                    continue;
                }
                let rows = set.all_rows().into_iter().map(|row| set.root_row(row)).collect();
                leaves.push(Leaf { bucket: path[0].to_owned(), inner: path[1.min(path.len() - 1)..].join(", "), rows });
            }
            parts.push(Part { split: split.clone(), leaves });
        }
        parts
    }

    /// Keeps the rows that meet a condition, and the groups that still have some.
    fn narrow(&mut self, parts: &mut Vec<Part>, condition: &str, reader: Reader) -> Result<()> {
        let mut chosen: HashMap<String, HashSet<u32>> = HashMap::default();
        for Part { split, leaves } in parts.iter_mut() {
            if !chosen.contains_key(&split.from.name) {
                let rows = self.rows_chosen(reader, &split.from, Some(condition))?;
                self.check_counted(&Chosen::by(&split.from, &rows, Some(condition)), reader)?;
                chosen.insert(split.from.name.clone(), rows.into_iter().map(|row| split.from.root_row(row)).collect());
            }
            for leaf in leaves {
                leaf.rows.retain(|row| chosen[&split.from.name].contains(row));
            }
        }
        parts.retain(|part| part.leaves.iter().any(|leaf| !leaf.rows.is_empty()));
        Ok(())
    }

    /// A condition is applied to the rows and taken out, unless it is about
    /// the counts.
    fn tally(
        &mut self,
        counted: &Counted,
        shown: &[&str],
        condition: &mut Option<String>,
        reader: Reader,
    ) -> Result<Table> {
        let Counted { spec, splits, title } = counted;
        let own_name = |&name: &&str| if spec.subject() == Some(name) { Buckets::BUCKET } else { name }.to_owned();
        let shown = distinct(shown.iter().filter(|name| !NUMBERS.contains(name)).map(own_name));
        let mut parts = self.parts(splits, shown.iter().any(|name| name == Buckets::INNER));

        // Groups that are not told apart by a column may hold the same rows, and so are never added up.
        let is_column = |name: &String| splits.iter().all(|split| split.from.find(name).is_some());
        let apart = Vec::from_iter(spec.variables().into_iter().filter(|name| !is_column(name)));
        let by = distinct(shown.iter().chain(&apart).cloned());
        let is_of_counts = |name: &String| {
            spec.is_level(name) || apart.contains(name) || (NUMBERS.contains(&name.as_str()) && !is_column(name))
        };
        if let Some(of_rows) = condition.take_if(|condition| !tokens::names(condition).iter().any(is_of_counts)) {
            self.at(&[reader.path, &["where"]].concat(), |engine| engine.narrow(&mut parts, &of_rows, reader))?;
        }
        for Part { split, leaves } in &parts {
            for column in by.iter().filter_map(|name| split.from.root().find(name)) {
                column.raise_doubts(leaves.iter().flat_map(|leaf| leaf.rows.iter().copied()), &mut self.warnings);
            }
        }
        let listed = if spec.each.is_some() { spec.variables() } else { Vec::new() };
        let mut table = counts::table(&parts, &by, &listed, title)?;
        if let Some((subject, buckets)) = spec.subject().zip(table.find(Buckets::BUCKET)) {
            table.columns.push(hidden(Column { name: subject.to_owned(), ..buckets.clone() }));
        }
        Ok(table)
    }

    /// The counts that a table or a figure shows by the columns `shown`. What its `where` says of rows is taken out.
    pub(super) fn counts_to_show(
        &mut self,
        counted: &Counted,
        path: &[&str],
        shown: &[&str],
        display: &mut Display,
        adds_shares: bool,
    ) -> Result<Arc<Table>> {
        let mut table = self.tally(counted, shown, &mut display.condition, Reader::stating_nothing(path))?;
        table.name = format!("the counts of [{}]", path.join("."));
        let shares = table.locate(Buckets::SHARE)?;
        table.columns[shares].is_never_summed = !adds_shares;
        let table = Arc::new(table);
        self.database.add_table(&table.name, &table)?;

        let rows = self
            .at(&[path, &["where"]].concat(), |engine| engine.rows_where(&table, display.condition.as_deref(), &[]))?;
        let by = Vec::from_iter(shown.iter().filter_map(|name| table.position(name)));
        if table.groups_among(&by, &rows).len() < rows.len() {
            let message = format!(
                "the buckets of each `{}` may hold the same rows, so they are not added up",
                table.key[table.key.len() - 1]
            );
            return Err(Diagnostic::new(Code::UnfitRows, message).help("show it too, or choose one with `where`"));
        }
        Ok(table)
    }

    fn counted(&self, section: &str) -> Counted {
        let (spec, splits) = (self.recipe.buckets[section].clone(), self.splits[section].clone());
        Counted { spec, splits, title: format!("[buckets.{section}]") }
    }

    /// If a table lacks the `count` or `share` that is asked of it, its rows are counted: by status if that is among the
    /// `categories`, and else by the first of them.
    pub(super) fn to_show(
        &mut self,
        reader: Reader,
        from: &str,
        categories: &[&str],
        measures: &[&str],
    ) -> Result<Shown> {
        let key = [reader.path, &["from"]].concat();
        if let Some(section) = self.at(&key, |engine| engine.buckets_named(from))? {
            return Ok(Shown::Buckets(Box::new(self.counted(section))));
        }
        let table = self.table_at(from, &key)?;
        let is_status = |name: &&&str| table.find(name).is_some_and(|column| column.role == Role::Status);
        let is_count = |name: &&str| NUMBERS.contains(name) && table.find(name).is_none();
        match categories.iter().find(is_status).or(categories.first()) {
            Some(by) if measures.iter().any(is_count) => {
                let spec = Buckets { by: Some(by.to_string()), ..Buckets::default() };
                let splits = vec![self.unnamed_split(&spec, &table, reader)?];
                Ok(Shown::Buckets(Box::new(Counted { spec, splits, title: format!("the `{by}` of {from}") })))
            }
            _ => Ok(Shown::Rows(table)),
        }
    }

    /// The counts of a `[table]`, whose keys get their defaults.
    pub(super) fn table_of_counts(
        &mut self,
        counted: &Counted,
        name: &str,
        spec: &mut TableSpec,
    ) -> Result<Arc<Table>> {
        let is_given = |key: &str| self.recipe.setting.find(&["table", name, key]).is_some();
        let adds_shares = layout::complete(spec, &counted.spec, self.is_nested(&counted.splits), is_given);
        // Groups first, so that rows stand in the order of their buckets.
        let mut shown = spec.layout.categories(&[]);
        shown.rotate_right(usize::from(spec.layout.group.is_some()));
        self.counts_to_show(counted, &["table", name], &shown, &mut spec.display, adds_shares)
    }

    /// What SQL and templates get: a row for each group and bucket.
    pub(super) fn table_of_buckets(&mut self, section: &str) -> Result<Arc<Table>> {
        if let Some(table) = self.tallies.get(&section.to_ascii_lowercase()) {
            return Ok(table.clone());
        }
        let counted = self.counted(section);
        let variables = counted.spec.variables();
        let shown = Vec::from_iter(variables.iter().map(String::as_str).chain([Buckets::BUCKET]));
        let table = self.tally(&counted, &shown, &mut None, Reader::stating_nothing(&["buckets", section]))?;
        let table = Arc::new(Table { name: section.to_owned(), ..table });
        self.database.add_table(section, &table)?;
        self.tallies.insert(section.to_ascii_lowercase(), table.clone());
        Ok(table)
    }
}
