//! The second stage: the recipe's sections, evaluated on demand as a graph, give tables and values.

pub mod arrange;
pub mod baselines;
mod buckets;
mod calls;
mod checks;
mod cited;
mod columns;
pub mod compare;
mod conditions;
mod consolidate;
mod counted;
mod display;
mod each;
mod each_checks;
mod exports;
mod formulas;
mod graph;
pub mod merge;
mod moves;
pub mod outcome;
mod pairing;
mod query;
mod sets;
mod sources;
pub mod sql;
pub mod summarise;
mod suspects;
mod tally;
pub mod unpivot;
mod value_rows;
mod values;
mod view;
mod view_holds;
mod view_merges;
mod view_order;
mod view_outcomes;
mod view_units;

use std::sync::Arc;

use indexmap::IndexMap;

pub use checks::CheckedClaim;
use compare::Comparison;
pub use display::{Picked, Selection};
pub use exports::Export;
use graph::Graph;

use crate::base::diagnostic::{Code, Diagnostic, Result, Warnings};
use crate::frame::{Provenance, Table, Value};
use crate::recipe::Recipe;
use crate::text::number::{self, Precision};
use crate::text::{NamedValue, NamedValues};

/// Tables by their names in lower case, as SQL does not tell cases apart.
pub type Tables = IndexMap<String, Arc<Table>>;

/// All that a recipe computes. Nothing in it changes afterwards, and nothing after it runs SQL.
pub struct Analysis {
    pub tables: Tables,
    pub named_values: NamedValues,
    pub comparisons: IndexMap<String, Arc<Comparison>>,
    pub verdicts: Vec<CheckedClaim>,
    /// What each `[table]` and `[figure]` shows, if it is made.
    pub printed: Vec<Selection>,
    pub figures: Vec<Selection>,
    pub exports: Vec<Export>,
    /// The files of sections that are left out.
    pub left_out: Vec<String>,
    /// The data files that were read, but for those inside run trees.
    pub files: Vec<std::path::PathBuf>,
    pub warnings: Warnings,
}

pub struct Engine<'r> {
    recipe: &'r Recipe,
    tables: Tables,
    pub named_values: NamedValues,
    /// By the value's key.
    taken: IndexMap<String, cited::Taken>,
    comparisons: IndexMap<String, Arc<Comparison>>,
    /// What each `[buckets]` has shared out, and the table of its counts if that was asked for.
    splits: IndexMap<String, Vec<Arc<buckets::Split>>>,
    tallies: IndexMap<String, Arc<Table>>,
    pub warnings: Warnings,
    database: sql::Database,
    graph: Graph<'r>,
    /// Tables that were read but not yet asked for.
    inputs: IndexMap<String, Table>,
    unread: IndexMap<String, sources::Unread>,
    /// The sources without a `format` whose files were found to be a harness's.
    recognised: IndexMap<String, crate::recipe::Format>,
    /// A format's main table also has its source's own name.
    aliases: IndexMap<String, String>,
    files: Vec<std::path::PathBuf>,
    probes: conditions::SectionProbes,
}

impl<'r> Engine<'r> {
    pub fn new(recipe: &'r Recipe) -> Result<Self> {
        let mut engine = Self {
            recipe,
            tables: Tables::new(),
            named_values: NamedValues::default(),
            taken: IndexMap::new(),
            comparisons: IndexMap::new(),
            splits: IndexMap::new(),
            tallies: IndexMap::new(),
            warnings: recipe.warnings.clone(),
            database: sql::Database::new(recipe.rounding)?,
            graph: Graph::new(recipe),
            inputs: IndexMap::new(),
            unread: IndexMap::new(),
            recognised: IndexMap::new(),
            aliases: IndexMap::new(),
            files: Vec::new(),
            probes: Default::default(),
        };
        for (name, param) in &recipe.params {
            let value = match param {
                serde_json::Value::Bool(flag) => Value::Int((*flag).into()),
                other => serde_json::from_value(other.clone()).unwrap_or_else(|_| Value::Text(other.to_string())),
            };
            let provenance = Provenance::defined_as("a parameter of the recipe");
            let shown = number::in_full(value.cell());
            engine.add_value(name, NamedValue::new(value, shown, recipe.typography(), provenance))?;
        }
        Ok(engine)
    }

    /// Evaluates the whole recipe, and makes the tables among `also_wanted`, which are the words of the templates.
    pub fn analyze(mut self, also_wanted: &[String]) -> Result<Analysis> {
        self.run_published()?;
        for name in also_wanted {
            if self.unread.contains_key(name) || self.graph.declares(name) || self.recipe.buckets.contains_key(name) {
                let table = self.table(name)?;
                for column in table.columns.iter().filter(|column| also_wanted.contains(&column.name)) {
                    column.raise_doubts_of_filled(&table.all_rows(), &mut self.warnings);
                }
            }
        }
        let verdicts = self.verdicts()?;
        let left_out = self.files_left_out()?;
        let printed = self.choose_tables(&left_out)?;
        let figures = self.choose_figures(&left_out)?;
        let exports = self.choose_exports()?;
        self.run_rest()?;
        let Self { mut tables, tallies, named_values, comparisons, warnings, files, .. } = self;
        tables.extend(tallies);
        Ok(Analysis {
            tables,
            named_values,
            comparisons,
            verdicts,
            printed,
            figures,
            exports,
            left_out,
            files,
            warnings,
        })
    }

    /// Does `work`. Its error and its warnings point at this key of the recipe, unless they have a more exact place.
    fn at<T>(&mut self, key: &[&str], work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let earlier = std::mem::take(&mut self.warnings);
        let result = work(self);
        let own = std::mem::replace(&mut self.warnings, earlier);
        if !own.is_empty() {
            self.warnings.append_at(own, &self.recipe.place(key));
        }
        result.map_err(|error| error.at(&self.recipe.place(key)))
    }

    /// A value as it is shown unless its section says otherwise.
    fn named_value(&self, value: Value, precision: Precision, provenance: Provenance) -> NamedValue {
        let shown = number::show(value.cell(), precision, self.recipe.rounding);
        NamedValue::new(value, shown, self.recipe.typography(), provenance)
    }

    fn add_value(&mut self, key: &str, named_value: NamedValue) -> Result<()> {
        self.database.add_value(key, &named_value.value);
        self.named_values.0.insert(key.to_owned(), named_value).map_or(Ok(()), |_| Err(named_twice("values", key)))
    }

    fn add_plain(&mut self, key: &str, value: Value, provenance: Provenance) -> Result<()> {
        self.add_value(key, self.named_value(value, Precision::Automatic, provenance))
    }

    fn own_name(&self, name: &str) -> String {
        let name = name.to_ascii_lowercase();
        self.aliases.get(&name).cloned().unwrap_or(name)
    }

    /// The table's own name in lower case, and any other that it has.
    fn names_of<'a>(&'a self, own: &'a String) -> impl Iterator<Item = &'a String> {
        self.aliases.iter().filter(move |(_, other)| *other == own).map(|(alias, _)| alias).chain([own])
    }

    fn let_sql_read(&self, own_name: &String, table: &Arc<Table>) -> Result<()> {
        for name in self.names_of(own_name) {
            self.database.add_table(name, table)?;
        }
        Ok(())
    }

    /// Makes a table known, in place of any of its name.
    fn store(&mut self, table: Table) -> Result<Arc<Table>> {
        let name = table.name.to_ascii_lowercase();
        let table = Arc::new(table);
        self.let_sql_read(&name, &table)?;
        for name in Vec::from_iter(self.names_of(&name).cloned()) {
            self.tables.insert(name, table.clone());
        }
        Ok(table)
    }

    /// Makes a new table known, less the rows that are excluded from it.
    fn add_table(&mut self, table: Table) -> Result<Arc<Table>> {
        let name = self.own_name(&table.name);
        if self.tables.contains_key(&name) || self.inputs.contains_key(&name) {
            return Err(named_twice("tables", &table.name));
        }
        let table = self.store(table)?;
        self.apply_exclusions(table)
    }
}

fn named_twice(kind: &str, name: &str) -> Diagnostic {
    Diagnostic::new(Code::NameClash, format!("two {kind} are named `{name}`"))
        .help("rename one; for tables, letter case makes no difference")
}
