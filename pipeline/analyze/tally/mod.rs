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

fn is_own_column(name: &str) -> bool {
    NUMBERS.contains(&name) || [Buckets::BUCKET, Buckets::INNER].contains(&name)
}

/// Buckets that are to be counted.
pub struct Sharing {
    spec: Buckets,
    splits: Vec<Arc<Split>>,
    /// What `explain` calls them.
    title: String,
}

/// What a `from` stands for.
pub enum Shown {
    Rows(Arc<Table>),
    Buckets(Box<Sharing>),
}

impl Engine<'_> {
    /// For each table by its name, the first buckets of the recipe that share out all of it.
    fn inner_splits(&self) -> HashMap<&str, &Arc<Split>> {
        let mut inner = HashMap::default();
        for split in self.recipe.buckets.keys().filter_map(|section| self.splits.get(section)).flatten() {
            if split.sets.iter().map(|(_, set)| set.len()).sum::<usize>() == split.from.len() {
                inner.entry(&*split.from.name).or_insert(split);
            }
        }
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
                if let Some(split) = inner.get(&*set.name) {
                    pending.extend(split.sets.iter().rev().map(|(name, set)| ([&path[..], &[name]].concat(), set)));
                    continue;
                }
                let rows = set.all_rows().into_iter().map(|row| set.root_row(row)).collect();
                leaves.push(Leaf { bucket: path[0].to_owned(), inner: path[1.min(path.len() - 1)..].join(", "), rows });
            }
            parts.push(Part { split: split.clone(), leaves });
        }
        parts
    }

    /// Keeps the rows that meet a condition. A group or a bucket that is left empty stays, unless the condition is about it.
    fn narrow(&mut self, parts: &mut Vec<Part>, spec: &Buckets, condition: &str, reader: Reader) -> Result<()> {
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
        let tested = tokens::names(condition);
        if spec.variables().iter().any(|variable| tested.contains(&variable.to_lowercase())) {
            parts.retain(|part| part.leaves.iter().any(|leaf| !leaf.rows.is_empty()));
        }
        if spec.subject().is_some_and(|subject| tested.contains(&subject.to_lowercase())) {
            let leaves = parts.iter().flat_map(|part| &part.leaves);
            let filled: HashSet<String> =
                leaves.filter(|leaf| !leaf.rows.is_empty()).map(|leaf| leaf.bucket.clone()).collect();
            for part in parts {
                part.leaves.retain(|leaf| filled.contains(&leaf.bucket));
            }
        }
        Ok(())
    }

    /// A condition is applied to the rows and taken out, unless it names what only the counts have.
    fn tally(
        &mut self,
        sharing: &Sharing,
        shown: &[&str],
        condition: &mut Option<String>,
        reader: Reader,
    ) -> Result<Table> {
        let Sharing { spec, splits, title } = sharing;
        let own_name = |&name: &&str| if spec.subject() == Some(name) { Buckets::BUCKET } else { name }.to_owned();
        let is_column = |name: &String| splits.iter().all(|split| split.from.find(name).is_some());
        // A bucket that `where` chooses need not be shown.
        let mut tested = tokens::names(condition.as_deref().unwrap_or(""));
        tested.retain(|name| [Buckets::BUCKET, Buckets::INNER].contains(&name.as_str()) && !is_column(name));
        let shown = distinct(shown.iter().filter(|name| !NUMBERS.contains(name)).map(own_name).chain(tested));
        let mut parts = self.parts(splits, shown.iter().any(|name| name == Buckets::INNER));

        // Groups that are not told apart by a column may hold the same rows, and so are never added up.
        let apart = Vec::from_iter(spec.variables().into_iter().filter(|name| !is_column(name)));
        let by = distinct(shown.iter().chain(&apart).cloned());
        let is_of_counts = |name: &String| apart.contains(name) || (is_own_column(name) && !is_column(name));
        if let Some(of_rows) = condition.take_if(|condition| !tokens::names(condition).iter().any(is_of_counts)) {
            self.at(&[reader.path, &["where"]].concat(), |engine| engine.narrow(&mut parts, spec, &of_rows, reader))?;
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
        sharing: &Sharing,
        path: &[&str],
        shown: &[&str],
        display: &mut Display,
        adds_shares: bool,
    ) -> Result<Arc<Table>> {
        let mut table = self.tally(sharing, shown, &mut display.condition, Reader::stating_nothing(path))?;
        table.name = format!("the counts of [{}]", path.join("."));
        let shares = table.locate(Buckets::SHARE)?;
        table.columns[shares].is_never_summed = !adds_shares;
        let wholes = Vec::from_iter(table.key.iter().map(String::as_str).filter(|name| !is_own_column(name)));
        if !adds_shares && !wholes.is_empty() {
            table.columns[shares].note = Some(format!("Shares are of each {}.", wholes.join(" and ")));
        }
        let table = Arc::new(table);
        self.database.add_table(&table.name, &table)?;

        let in_rows =
            "a `where` on the counts sees only what is shown; choose the rows with a [set], and share that out";
        let rows = self.at(&[path, &["where"]].concat(), |engine| {
            engine.rows_where(&table, display.condition.as_deref(), &[]).map_err(|error| error.help(in_rows))
        })?;
        let by = Vec::from_iter(shown.iter().filter_map(|name| table.position(name)));
        if table.groups_among(&by, &rows).len() < rows.len() {
            let varies = |name: &&String| table.groups_among(&Vec::from_iter(table.position(name)), &rows).len() > 1;
            let hidden = table.key.iter().filter(|name| !shown.contains(&name.as_str())).rfind(varies);
            let message = match hidden.expect("the key tells all counts apart").as_str() {
                level if is_own_column(level) => format!("`where` leaves more than one `{level}`, which is not shown"),
                group => format!("the buckets of each `{group}` may hold the same rows, so they are not added up"),
            };
            return Err(Diagnostic::new(Code::UnfitRows, message).help("show it too, or choose one with `where`"));
        }
        Ok(table)
    }

    fn sharing(&self, section: &str) -> Sharing {
        let (spec, splits) = (self.recipe.buckets[section].clone(), self.splits[section].clone());
        Sharing { spec, splits, title: format!("[buckets.{section}]") }
    }

    /// If a table lacks the `count` or `share` that is asked of it, its rows are counted: by status if that is among the
    /// `categories`, and else by the first of them, which is the innermost.
    pub(super) fn rows_or_buckets(
        &mut self,
        reader: Reader,
        from: &str,
        categories: &[&str],
        measures: &[&str],
    ) -> Result<Shown> {
        let key = [reader.path, &["from"]].concat();
        if let Some(section) = self.at(&key, |engine| engine.buckets_named(from))? {
            if !reader.own.is_empty() {
                let error = self
                    .recipe
                    .place(reader.path)
                    .error(Code::BadRecipe, "buckets are counted already, so nothing can be stated of their runs here");
                return Err(error.help(
                    "move `solved`, `status`, `limit`, `priority` and `rule` to the source or the consolidation",
                ));
            }
            return Ok(Shown::Buckets(Box::new(self.sharing(section))));
        }
        let table = self.table_at(from, &key)?;
        let is_status = |name: &&&str| table.find(name).is_some_and(|column| column.role == Role::Status);
        let is_count = |name: &&str| NUMBERS.contains(name) && table.find(name).is_none();
        match categories.iter().find(is_status).or(categories.first()) {
            Some(by) if measures.iter().any(is_count) => {
                let spec = Buckets { by: Some(by.to_string()), ..Buckets::default() };
                let splits = vec![self.unnamed_split(&spec, &table, reader)?];
                Ok(Shown::Buckets(Box::new(Sharing { spec, splits, title: format!("the `{by}` of {from}") })))
            }
            _ => Ok(Shown::Rows(table)),
        }
    }

    /// The counts of a `[table]`, whose keys get their defaults.
    pub(super) fn table_of_counts(
        &mut self,
        sharing: &Sharing,
        name: &str,
        spec: &mut TableSpec,
    ) -> Result<Arc<Table>> {
        let is_given = |key: &str| self.recipe.setting.find(&["table", name, key]).is_some();
        layout::complete(spec, &sharing.spec, self.is_nested(&sharing.splits), is_given);
        let adds_shares = layout::totals_are_wholes(&spec.layout, &sharing.spec);
        // Groups first, so that rows stand in the order of their buckets.
        let mut shown = spec.layout.categories(&[]);
        shown.rotate_right(usize::from(spec.layout.group.is_some()));
        self.counts_to_show(sharing, &["table", name], &shown, &mut spec.display, adds_shares)
    }

    /// What SQL and templates get: a row for each group and bucket.
    pub(super) fn table_of_buckets(&mut self, section: &str) -> Result<Arc<Table>> {
        if let Some(table) = self.tallies.get(&section.to_ascii_lowercase()) {
            return Ok(table.clone());
        }
        let sharing = self.sharing(section);
        let variables = sharing.spec.variables();
        let shown = Vec::from_iter(variables.iter().map(String::as_str).chain([Buckets::BUCKET]));
        let table = self.tally(&sharing, &shown, &mut None, Reader::stating_nothing(&["buckets", section]))?;
        let table = Arc::new(Table { name: section.to_owned(), ..table });
        self.database.add_table(section, &table)?;
        self.tallies.insert(section.to_ascii_lowercase(), table.clone());
        Ok(table)
    }
}
