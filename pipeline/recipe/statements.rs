//! What a recipe says about runs, and which sections each statement reaches.

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Deserialize;

use super::{Buckets, Names, Recipe};
use crate::base::diagnostic::Place;
use crate::base::pattern::could_give;
use crate::base::sql::select::{self, Select};
use crate::base::sql::tokens;
use crate::frame::Rule;

/// What any section that reads runs may say of them.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Statements {
    /// The SQL condition for a run that succeeded. By default its columns tell.
    pub solved: Option<String>,
    /// The column that says how a run ended. The default is the one that `solved` names, or else `status`.
    pub status: Option<String>,
    /// A run whose `measure` is over this has failed. `inf` is no limit.
    #[serde(deserialize_with = "above_zero")]
    pub limit: Option<f64>,
    /// The column or SQL expression that `limit` is about, which a comparison also compares. The default is `time`, but a
    /// comparison must name it. In a source it is also what `unsolved` is about, and what `wide` makes.
    pub measure: Option<String>,
    /// The statuses from the best to the worst, in any letter case. By default successes come before failures.
    pub priority: Names,
    /// Which status wins among repeats: the one of highest `priority`, the one that the `majority` of runs has, or the
    /// `worst`. A tie goes by priority.
    pub rule: Option<Rule>,
}

fn above_zero<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<Option<f64>, D::Error> {
    let limit = f64::deserialize(deserializer)?;
    if limit > 0.0 { Ok(Some(limit)) } else { Err(serde::de::Error::custom("`limit` must be above 0")) }
}

impl Statements {
    pub fn measure(&self) -> &str {
        self.measure.as_deref().unwrap_or("time")
    }

    pub fn is_empty(&self) -> bool {
        self.solved.is_none()
            && self.status.is_none()
            && self.limit.is_none()
            && self.priority.is_empty()
            && self.rule.is_none()
    }

    /// Without what it says of the columns that a view makes anew.
    fn below(mut self, view: &Select) -> Self {
        let is_redefined = |sql: &str| tokens::names(sql).iter().any(|name| view.expression_of(name).is_some());
        self.solved.take_if(|solved| is_redefined(solved));
        self.status.take_if(|status| is_redefined(status));
        if is_redefined(self.measure()) {
            self.limit = None;
        }
        self
    }

    /// In terms of the columns that a view reads.
    fn above(mut self, view: &Select) -> Self {
        self.solved = self.solved.map(|solved| view.written_out(&solved));
        self.status.take_if(|status| view.expression_of(status).is_some());
        self.measure = Some(view.written_out(self.measure()));
        self
    }
}

/// The statements of one section, as they reach a table.
#[derive(Clone, Debug)]
pub struct Stated {
    pub place: Place,
    pub is_of_source: bool,
    pub statements: Statements,
    /// That of the limit, if it is not the measure's own.
    pub unit: Option<String>,
    /// The conditions of the sets and views through which the section reads the table.
    pub scope: Vec<String>,
}

/// For each table, by its name in lower case, what the sections that rest on it state.
pub type FromReaders = IndexMap<String, Vec<Stated>>;

/// A section that makes a table of runs.
struct Step<'r> {
    own: Option<Stated>,
    reads: Vec<String>,
    condition: Option<&'r str>,
    view: Option<Select<'r>>,
}

fn named<'r, T>(sections: &'r IndexMap<String, T>, table: &str) -> Option<(&'r String, &'r T)> {
    sections.iter().find(|(name, _)| name.eq_ignore_ascii_case(table))
}

impl Recipe {
    pub fn stated(&self, path: &[&str], statements: &Statements) -> Stated {
        let is_of_source = path.first() == Some(&"source");
        Stated { place: self.place(path), is_of_source, statements: statements.clone(), unit: None, scope: Vec::new() }
    }

    fn step(&self, table: &str) -> Step<'_> {
        let mut step = Step { own: None, reads: Vec::new(), condition: None, view: None };
        if let Some((name, spec)) = named(&self.consolidate, table) {
            step.own = Some(self.stated(&["consolidate", name], &spec.statements));
            step.reads.push(spec.from.to_lowercase());
        } else if let Some((name, spec)) = named(&self.view, table) {
            let view = Select::new(&spec.sql);
            step.own = Some(self.stated(&["view", name], &spec.statements));
            step.reads = view.tables();
            step.condition = view.condition();
            step.view = Some(view);
        } else if let Some((_, spec)) =
            named(&self.set, table).or_else(|| self.set.iter().find(|(name, _)| could_give(name, table)))
        {
            step.reads.push(spec.from.to_lowercase());
            step.condition = spec.condition.as_deref();
        } else {
            let is_given_by = |spec: &&Buckets| spec.set_names().iter().any(|name| could_give(name, table));
            step.reads.extend(self.buckets.values().filter(is_given_by).map(|spec| spec.from.to_lowercase()));
            let with_prefix =
                || self.source.iter().find(|(name, _)| step.reads.is_empty() && table.starts_with(&format!("{name}_")));
            if let Some((name, source)) = named(&self.source, table).or_else(with_prefix) {
                step.own = Some(self.stated(&["source", name], &source.statements));
                step.reads.clear();
            }
        }
        step
    }

    /// Carries what comparisons state up to every table that they rest on. Of a consolidation, that is which status wins.
    pub(super) fn statements_of_readers(&self) -> FromReaders {
        let mut pending = Vec::new();
        for (name, spec) in &self.consolidate {
            let Statements { priority, rule, .. } = spec.statements.clone();
            let winning = Statements { priority, rule, ..Statements::default() };
            pending.push((spec.from.to_lowercase(), self.stated(&["consolidate", name], &winning)));
        }
        for (name, spec) in &self.compare {
            let stated = Stated { unit: spec.unit.clone(), ..self.stated(&["compare", name], &spec.statements) };
            pending.push((spec.from.to_lowercase(), stated));
        }
        pending.retain(|(_, stated)| !stated.statements.is_empty());

        let mut found = FromReaders::new();
        while let Some((table, stated)) = pending.pop() {
            let step = self.step(&table);
            let here = found.entry(table).or_default();
            // A cycle is reported when its sections are run.
            if here.iter().any(|other| other.place.section == stated.place.section) {
                continue;
            }
            here.insert(0, stated.clone());
            let mut above = stated;
            if let Some(view) = &step.view {
                above.statements = above.statements.above(view);
            }
            // A set of the quick records says nothing of which runs are over the limit.
            let is_about_measure =
                |condition: &&str| !tokens::names(condition).is_disjoint(&tokens::names(above.statements.measure()));
            above.scope.extend(step.condition.filter(|condition| !is_about_measure(condition)).map(select::enclosed));
            pending.extend(step.reads.into_iter().map(|read| (read, above.clone())));
        }
        found
    }

    /// What is stated of a table's runs, the nearest first. Statements that stand equally near may differ.
    pub fn statements_on(&self, table: &str) -> Vec<Vec<Stated>> {
        let mut levels = Vec::new();
        let mut views: Vec<Select> = Vec::new();
        let mut tables = vec![table.to_lowercase()];
        let mut at = 0;
        while let Some(table) = tables.get(at) {
            let step = self.step(table);
            for mut level in [Vec::from_iter(step.own), self.from_readers.get(table).cloned().unwrap_or_default()] {
                for stated in &mut level {
                    for view in &views {
                        stated.statements = std::mem::take(&mut stated.statements).below(view);
                    }
                }
                level.retain(|stated| !stated.statements.is_empty());
                levels.push(level);
            }
            views.extend(step.view);
            for read in step.reads {
                if !tables.contains(&read) {
                    tables.push(read);
                }
            }
            at += 1;
        }
        levels.retain(|level| !level.is_empty());
        levels
    }
}
