//! Which section gives a name, and running each section once, when it is first needed.

use std::sync::Arc;

use indexmap::IndexSet;

use super::Engine;
use super::outcome::Reader;
use crate::base::diagnostic::{Code, Diagnostic, Level, Result};
use crate::base::limits::NESTING;
use crate::base::pattern::{could_give, fill};
use crate::frame::Table;
use crate::recipe::Recipe;
use crate::text::NamedValue;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Source,
    Consolidate,
    View,
    Exclude,
    Set,
    Buckets,
    Compare,
    Value,
    Section,
}

impl Kind {
    fn heading(self) -> &'static str {
        match self {
            Kind::Source => "source",
            Kind::Consolidate => "consolidate",
            Kind::View => "view",
            Kind::Exclude => "exclude",
            Kind::Set => "set",
            Kind::Buckets => "buckets",
            Kind::Compare => "compare",
            Kind::Value => "value",
            Kind::Section => "section",
        }
    }
}

struct Node<'r> {
    kind: Kind,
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
        let mut add =
            |kind, name: &'r String, tables, values| nodes.push(Node { kind, name, tables, values, done: false });
        for name in recipe.source.keys() {
            add(Kind::Source, name, vec![name.clone(), format!("{name}_{{table}}")], vec![]);
        }
        for name in recipe.consolidate.keys() {
            add(Kind::Consolidate, name, vec![name.clone()], vec![]);
        }
        for name in recipe.view.keys() {
            add(Kind::View, name, vec![name.clone()], vec![]);
        }
        for name in recipe.exclude.keys() {
            add(Kind::Exclude, name, vec![name.clone()], vec![name.clone()]);
        }
        for name in recipe.set.keys() {
            add(Kind::Set, name, vec![name.clone()], vec![name.clone()]);
        }
        for (name, spec) in &recipe.buckets {
            add(Kind::Buckets, name, spec.set_names(), spec.set_names());
        }
        for (name, spec) in &recipe.compare {
            let own = spec.tables().into_iter().map(|table| format!("{name}_{table}"));
            let tables = own.chain(spec.whole_table.clone()).collect();
            add(Kind::Compare, name, tables, vec![format!("{name}.{{key}}")]);
        }
        for name in recipe.value.keys() {
            add(Kind::Value, name, vec![], vec![name.clone()]);
        }
        for name in recipe.section.keys() {
            add(Kind::Section, name, vec![], vec![format!("section.{name}")]);
        }
        Self { nodes, running: Vec::new() }
    }

    /// Whether a section gives a table of just this name.
    pub fn declares(&self, table: &str) -> bool {
        self.nodes.iter().flat_map(|node| &node.tables).any(|own| own.eq_ignore_ascii_case(table))
    }

    fn pending(&self) -> impl Iterator<Item = (usize, &Node<'r>)> {
        self.nodes.iter().enumerate().filter(|(_, node)| !node.done)
    }

    /// The sections not yet run that may give `name`, the most exact pattern first.
    fn candidates(&self, name: &str, patterns: for<'n> fn(&'n Node<'r>) -> &'n [String]) -> Vec<usize> {
        let mut found = Vec::new();
        for (at, node) in self.pending() {
            let fitting = patterns(node).iter().filter(|pattern| could_give(pattern, name));
            if let Some(exactness) = fitting.map(|pattern| fill(pattern, |_| Some(String::new())).len()).max() {
                found.push((at, exactness));
            }
        }
        found.sort_by_key(|&(_, exactness)| std::cmp::Reverse(exactness));
        found.into_iter().map(|(at, _)| at).collect()
    }

    fn cycle(&self, node: usize) -> Diagnostic {
        let path = self.running.iter().skip_while(|&&running| running != node).chain([&node]);
        let path: Vec<String> =
            path.map(|&at| format!("[{}.{}]", self.nodes[at].kind.heading(), self.nodes[at].name)).collect();
        Diagnostic::new(Code::Cycle, format!("these sections need each other in a cycle: {}", path.join(" -> ")))
    }
}

impl<'r> Engine<'r> {
    /// `asked` is the name that the node is run for.
    fn run(&mut self, node: usize, asked: &str) -> Result<()> {
        let Node { kind, name, done, .. } = self.graph.nodes[node];
        if done {
            return Ok(());
        }
        if self.graph.running.contains(&node) {
            return Err(self.graph.cycle(node));
        }
        if self.graph.running.len() > NESTING {
            let message = format!("sections need each other more than {NESTING} deep, which is the limit");
            return Err(Diagnostic::new(Code::Limit, message));
        }
        self.graph.running.push(node);
        let recipe = self.recipe;
        let result = self.at(&[kind.heading(), name], |engine| match kind {
            Kind::Source => engine.source(name, asked),
            Kind::Consolidate => engine.consolidate(name, &recipe.consolidate[name]),
            Kind::View => engine.view(name, &recipe.view[name]),
            // An exclusion is applied when its table is made.
            Kind::Exclude => engine.table_at(&recipe.exclude[name].from, &["exclude", name, "from"]).map(drop),
            Kind::Set => engine.set(name, &recipe.set[name]),
            Kind::Buckets => engine.buckets(name, &recipe.buckets[name]),
            Kind::Compare => engine.compare(name, &recipe.compare[name]),
            Kind::Value => engine.value(name, &recipe.value[name]),
            Kind::Section => engine.section(name, &recipe.section[name]),
        });
        self.graph.running.pop();
        self.graph.nodes[node].done = result.is_ok();
        result
    }

    /// Runs candidates until `found`. One that only looked like a match may need the asker: that is no cycle.
    fn run_until(&mut self, asked: &str, candidates: Vec<usize>, found: impl Fn(&Self) -> bool) -> Result<()> {
        let mut cycle = None;
        for node in candidates {
            match self.run(node, asked) {
                Err(error) if error.code == Code::Cycle => cycle = cycle.or(Some(error)),
                result => result?,
            }
            if found(self) {
                return Ok(());
            }
        }
        cycle.map_or(Ok(()), Err)
    }

    /// Reads the sources, and evaluates every section that gives values, with all that it rests on.
    pub fn run_published(&mut self) -> Result<()> {
        let sources = self.recipe.source.len();
        for node in 0..sources {
            self.run(node, "")?;
        }
        while let Some(name) = self.inputs.keys().next().cloned() {
            self.table(&name)?;
        }
        for (name, source) in self.recipe.source.iter().filter(|(_, source)| !source.statements.is_empty()) {
            let table = self.table(name)?;
            self.outcomes(&table, Reader::new(&["source", name], &source.statements))?;
        }
        for node in sources..self.graph.nodes.len() {
            if !matches!(self.graph.nodes[node].kind, Kind::Consolidate | Kind::View) {
                self.run(node, "")?;
            }
        }
        self.check_warnings()
    }

    /// Evaluates the sections that nothing has asked for. No published number rests on them, so they raise no doubt.
    pub fn run_rest(&mut self) -> Result<()> {
        let published = std::mem::take(&mut self.warnings);
        for node in 0..self.graph.nodes.len() {
            self.run(node, "")?;
        }
        let mut rest = std::mem::replace(&mut self.warnings, published);
        rest.retain(|message| message.code.level() != Level::Doubt);
        self.warnings.append(rest);
        Ok(())
    }

    fn has_table(&self, name: &str) -> bool {
        let key = self.own_name(name);
        self.tables.contains_key(&key) || self.inputs.contains_key(&key) || self.unread.contains_key(&key)
    }

    /// Runs the sections that may give a table, until one has.
    fn seek_table(&mut self, name: &str) -> Result<()> {
        if self.has_table(name) {
            return Ok(());
        }
        self.run_until(name, self.graph.candidates(name, |node| &node.tables), |engine| engine.has_table(name))
    }

    /// Runs the `[buckets]` of this name, and gives its name, unless another table is called so.
    pub(super) fn buckets_named(&mut self, name: &str) -> Result<Option<&'r str>> {
        let Some(node) = self.graph.nodes.iter().position(|node| node.kind == Kind::Buckets && node.name == name)
        else {
            return Ok(None);
        };
        match self.seek_table(name) {
            // A section that only looked like a match may be the one that asks.
            Err(error) if error.code == Code::Cycle => {}
            result => result?,
        }
        if self.has_table(name) {
            return Ok(None);
        }
        self.run(node, "")?;
        Ok(Some(self.graph.nodes[node].name))
    }

    /// Runs the `[buckets]` that gives sets of this pattern, and gives its name.
    pub(super) fn buckets_giving(&mut self, pattern: &str) -> Result<Option<&'r str>> {
        let gives = |(at, node): &(usize, &Node)| {
            node.kind == Kind::Buckets
                && self.recipe.buckets[node.name].gives(pattern)
                && self.graph.running.last() != Some(at)
        };
        let Some((node, _)) = self.graph.nodes.iter().enumerate().find(gives) else { return Ok(None) };
        self.run(node, "")?;
        Ok(Some(self.graph.nodes[node].name))
    }

    pub fn table(&mut self, name: &str) -> Result<Arc<Table>> {
        if let Some(section) = self.buckets_named(name)? {
            return self.table_of_buckets(section);
        }
        self.seek_table(name)?;
        let key = self.own_name(name);
        self.read_large_table(&key)?;
        if let Some(input) = self.inputs.shift_remove(&key) {
            return self.add_table(input);
        }
        self.tables.get(&key).cloned().ok_or_else(|| {
            let mut known: IndexSet<&String> = self.tables.keys().chain(self.inputs.keys()).collect();
            known.extend(self.aliases.keys().chain(self.unread.keys()).chain(self.recipe.buckets.keys()));
            known.extend(self.graph.pending().flat_map(|(_, node)| &node.tables));
            Diagnostic::new(Code::UnknownName, format!("no table is named `{name}`")).suggest(name, known)
        })
    }

    /// Like `table`, for the name that a key of the recipe gives.
    pub fn table_at(&mut self, name: &str, key: &[&str]) -> Result<Arc<Table>> {
        self.at(key, |engine| engine.table(name))
    }

    pub fn find_value(&mut self, key: &str) -> Result<&NamedValue> {
        let is_known = |engine: &Self| engine.named_values.0.contains_key(key);
        if !is_known(self) {
            self.run_until(key, self.graph.candidates(key, |node| &node.values), is_known)?;
        }
        self.named_values.0.get(key).ok_or_else(|| {
            let declared = self.graph.pending().flat_map(|(_, node)| &node.values);
            Diagnostic::new(Code::UnknownName, format!("no value is named `{key}`"))
                .suggest(key, self.named_values.0.keys().chain(declared))
        })
    }
}
