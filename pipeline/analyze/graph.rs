//! Which section gives a name, and running each section once, when it is first needed.

use std::sync::Arc;

use super::Engine;
use crate::base::diagnostic::{Code, Diagnostic, Result};
use crate::base::limits::NESTING;
use crate::base::pattern::{could_give, fill};
use crate::data::{Fact, Table};
use crate::recipe::Recipe;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Consolidate,
    View,
    Exclude,
    Set,
    Buckets,
    Compare,
    Value,
    Section,
}

struct Node<'r> {
    kind: Kind,
    heading: &'static str,
    name: &'r str,
    /// Patterns of the tables and the values that it may give.
    tables: Vec<String>,
    values: Vec<String>,
    done: bool,
}

pub struct Graph<'r> {
    nodes: Vec<Node<'r>>,
    /// The nodes being run, the innermost last.
    running: Vec<usize>,
}

impl<'r> Graph<'r> {
    pub fn new(recipe: &'r Recipe) -> Self {
        let mut nodes = Vec::new();
        let mut add = |kind, heading, name: &'r String, tables, values| {
            nodes.push(Node { kind, heading, name, tables, values, done: false })
        };
        let own = |name: &String| vec![name.clone()];
        recipe.consolidate.keys().for_each(|name| add(Kind::Consolidate, "consolidate", name, own(name), vec![]));
        recipe.view.keys().for_each(|name| add(Kind::View, "view", name, own(name), vec![]));
        recipe.exclude.keys().for_each(|name| add(Kind::Exclude, "exclude", name, own(name), own(name)));
        recipe.set.keys().for_each(|name| add(Kind::Set, "set", name, own(name), own(name)));
        for (name, spec) in &recipe.buckets {
            let named = |case: &String| fill(&spec.name, |variable| (variable == "bucket").then(|| case.clone()));
            let sets: Vec<String> = spec.cases.keys().chain(&spec.rest).map(named).collect();
            add(Kind::Buckets, "buckets", name, sets.clone(), sets);
        }
        for name in recipe.compare.keys() {
            let tables = crate::recipe::Compare::TABLES.iter().map(|table| format!("{name}_{table}")).collect();
            add(Kind::Compare, "compare", name, tables, vec![format!("{name}.{{key}}")]);
        }
        recipe.value.keys().for_each(|name| add(Kind::Value, "value", name, vec![], own(name)));
        recipe
            .section
            .keys()
            .for_each(|name| add(Kind::Section, "section", name, vec![], vec![format!("section.{name}")]));
        Self { nodes, running: Vec::new() }
    }

    /// The sections not yet run that may give `name`, the most exact pattern first.
    fn candidates(&self, name: &str, patterns: for<'n> fn(&'n Node<'r>) -> &'n [String]) -> Vec<usize> {
        let exactness =
            |pattern: &String| could_give(pattern, name).then(|| fill(pattern, |_| Some(String::new())).len());
        let pending = self.nodes.iter().enumerate().filter(|(_, node)| !node.done);
        let mut found: Vec<(usize, usize)> =
            pending.filter_map(|(at, node)| Some((at, patterns(node).iter().filter_map(exactness).max()?))).collect();
        found.sort_by_key(|&(_, exactness)| std::cmp::Reverse(exactness));
        found.into_iter().map(|(at, _)| at).collect()
    }

    fn cycle(&self, node: usize) -> Diagnostic {
        let path = self.running.iter().skip_while(|&&running| running != node).chain([&node]);
        let path: Vec<String> =
            path.map(|&at| format!("[{}.{}]", self.nodes[at].heading, self.nodes[at].name)).collect();
        Diagnostic::new(Code::Cycle, format!("these sections need each other in a cycle: {}", path.join(" -> ")))
    }
}

impl Engine<'_> {
    fn run(&mut self, node: usize) -> Result<()> {
        let Node { kind, heading, name, done, .. } = self.graph.nodes[node];
        if done {
            return Ok(());
        } else if self.graph.running.contains(&node) {
            return Err(self.graph.cycle(node));
        } else if self.graph.running.len() > NESTING {
            return Err(Diagnostic::new(
                Code::Limit,
                format!("sections need each other more than {NESTING} deep, which is the limit"),
            ));
        }
        self.graph.running.push(node);
        let recipe = self.recipe;
        let result = match kind {
            Kind::Consolidate => self.consolidate(name, &recipe.consolidate[name]),
            Kind::View => self.view(name, &recipe.view[name]),
            // An exclusion is applied when its table is made.
            Kind::Exclude => self.table_at(&recipe.exclude[name].from, &["exclude", name, "from"]).map(drop),
            Kind::Set => self.set(name, &recipe.set[name]),
            Kind::Buckets => self.buckets(name, &recipe.buckets[name]),
            Kind::Compare => self.compare(name, &recipe.compare[name]),
            Kind::Value => self.value(name, &recipe.value[name]),
            Kind::Section => self.section(name, &recipe.section[name]),
        };
        self.graph.running.pop();
        self.graph.nodes[node].done = result.is_ok();
        result.map_err(|error| error.at(&recipe.place(&[heading, name])))
    }

    /// Runs candidates until `found`. One that only looked like a match may need the asker: that is no cycle.
    fn run_until(&mut self, candidates: Vec<usize>, found: impl Fn(&Self) -> bool) -> Result<bool> {
        let mut cycle = None;
        for node in candidates {
            match self.run(node) {
                Err(error) if error.code == Code::Cycle => _ = cycle.get_or_insert(error),
                result => result?,
            }
            if found(self) {
                return Ok(true);
            }
        }
        cycle.map_or(Ok(false), Err)
    }

    /// Evaluates every section that computes.
    pub fn run_all(&mut self) -> Result<()> {
        while let Some(name) = self.inputs.keys().next().cloned() {
            self.table(&name)?;
        }
        for node in 0..self.graph.nodes.len() {
            self.run(node)?;
        }
        self.check_warnings()
    }

    pub fn table(&mut self, name: &str) -> Result<Arc<Table>> {
        let key = self.own_name(name);
        if let Some(input) = self.inputs.shift_remove(&key) {
            return self.add_table(input);
        }
        if !self.tables.contains_key(&key) {
            self.run_until(self.graph.candidates(&key, |node| &node.tables), |engine| {
                engine.tables.contains_key(&key)
            })?;
        }
        self.tables.get(&key).cloned().ok_or_else(|| {
            let declared = self.graph.nodes.iter().filter(|node| !node.done).flat_map(|node| &node.tables);
            let known = self.tables.keys().chain(self.inputs.keys()).chain(self.aliases.keys()).chain(declared);
            Diagnostic::new(Code::UnknownName, format!("no table is named `{name}`"))
                .suggest(name, known.collect::<indexmap::IndexSet<_>>())
        })
    }

    /// Like `table`, for the name that a key of the recipe gives.
    pub fn table_at(&mut self, name: &str, key: &[&str]) -> Result<Arc<Table>> {
        self.table(name).map_err(|error| error.at(&self.recipe.place(key)))
    }

    pub fn find_fact(&mut self, key: &str) -> Result<&Fact> {
        if !self.facts.0.contains_key(key)
            && !self
                .run_until(self.graph.candidates(key, |node| &node.values), |engine| engine.facts.0.contains_key(key))?
        {
            let declared = self.graph.nodes.iter().filter(|node| !node.done).flat_map(|node| &node.values);
            return Err(Diagnostic::new(Code::UnknownName, format!("no value is named `{key}`"))
                .suggest(key, self.facts.0.keys().chain(declared)));
        }
        self.facts.get(key)
    }
}
