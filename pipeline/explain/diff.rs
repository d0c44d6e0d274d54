//! What differs between two builds.

use indexmap::{IndexMap, IndexSet};
use serde::Serialize;

use super::plotted::Numbers;
use super::snapshot::{Snapshot, Stored};
use crate::analyze::CheckedClaim;
use crate::frame::Value;
use crate::text::number::{in_full, tidy};

#[derive(Serialize)]
pub struct Change {
    pub key: String,
    /// As shown; `None` where the value does not exist.
    pub old: Option<String>,
    pub new: Option<String>,
    pub old_value: Option<Value>,
    pub new_value: Option<Value>,
    /// `file:line` of each use in a template or in the paper.
    pub used_at: Vec<String>,
}

#[derive(Default, Serialize)]
pub struct Move {
    pub row: String,
    pub left: Vec<String>,
    pub entered: Vec<String>,
}

#[derive(Serialize)]
pub struct FigureChange {
    pub figure: String,
    /// How many it has or had.
    pub numbers: usize,
    /// From the greatest change on.
    pub changes: Vec<Change>,
}

#[derive(Serialize)]
pub struct Diff {
    pub values: Vec<Change>,
    pub figures: Vec<FigureChange>,
    /// Values that changed, but not as they are shown.
    pub below_precision: Vec<String>,
    pub moves: Vec<Move>,
    pub claims: Vec<CheckedClaim>,
}

fn moves(old: &Snapshot, new: &Snapshot) -> Vec<Move> {
    let mut moves: IndexMap<(&str, &str), Move> = IndexMap::new();
    for (here, there, is_old) in [(old, new, true), (new, old, false)] {
        for (name, set) in &here.sets {
            let others: foldhash::HashSet<&String> = there.sets.get(name).iter().flat_map(|set| &set.keys).collect();
            for key in set.keys.iter().filter(|key| !others.contains(key)) {
                let moved = moves.entry((&set.of, key)).or_insert_with(|| Move { row: key.clone(), ..Move::default() });
                if is_old { &mut moved.left } else { &mut moved.entered }.push(name.clone());
            }
        }
    }
    moves.into_values().collect()
}

/// No figure can show a finer difference.
const PLOTTED_DIGITS: usize = 6;

impl Change {
    /// As a part of the greater value. One that came or went counts as whole, and a label, which follows its number, as none.
    fn size(&self) -> f64 {
        let number = |value: &Option<Value>| value.as_ref()?.cell().number();
        match (number(&self.old_value), number(&self.new_value)) {
            (Some(old), Some(new)) => (new - old).abs() / old.abs().max(new.abs()),
            (None, None) => 0.0,
            _ => 1.0,
        }
    }
}

fn figure_changes(old: &Snapshot, new: &Snapshot, below_precision: &mut Vec<String>) -> Vec<FigureChange> {
    let (Some(old), Some(new)) = (&old.figures, &new.figures) else { return Vec::new() };
    let shown = |value: &Value| match value {
        Value::Real(number) if number.abs() < 1e6 => tidy(*number, PLOTTED_DIGITS),
        Value::Real(number) if number.abs() < 1e15 => format!("{number:.0}"),
        other => in_full(other.cell()),
    };
    let none = Numbers::new();
    let mut figures = Vec::new();
    for figure in new.keys().chain(old.keys()).collect::<IndexSet<_>>() {
        let [old, new] = [old, new].map(|figures| figures.get(figure).unwrap_or(&none));
        let keys: IndexSet<&String> = new.keys().chain(old.keys()).collect();
        let mut changes = Vec::new();
        for &key in &keys {
            let [before, after] = [old.get(key), new.get(key)];
            if before.map(Value::cell) == after.map(Value::cell) {
                continue;
            }
            let change = Change {
                key: key.clone(),
                old: before.map(shown),
                new: after.map(shown),
                old_value: before.cloned(),
                new_value: after.cloned(),
                used_at: Vec::new(),
            };
            if change.old == change.new { below_precision.push(change.key) } else { changes.push(change) }
        }
        changes.sort_by(|a, b| b.size().total_cmp(&a.size()));
        if !changes.is_empty() {
            figures.push(FigureChange { figure: figure.clone(), numbers: keys.len(), changes });
        }
    }
    figures
}

pub fn diff(old: &Snapshot, new: &Snapshot, used_at: impl Fn(&str) -> Vec<String>) -> Diff {
    let mut values = Vec::new();
    let mut below_precision = Vec::new();
    for (old, new) in [(&old.values, &new.values), (&old.cells, &new.cells)] {
        for key in new.keys().chain(old.keys()).collect::<IndexSet<_>>() {
            let [before, after] = [old.get(key), new.get(key)];
            let shown = |stored: Option<&Stored>| stored.map(|stored| stored.shown.clone());
            let value = |stored: Option<&Stored>| stored.map(|stored| stored.value.clone());
            if shown(before) != shown(after) {
                values.push(Change {
                    key: key.clone(),
                    old: shown(before),
                    new: shown(after),
                    old_value: value(before),
                    new_value: value(after),
                    used_at: used_at(key),
                });
            } else if before.map(|stored| stored.value.cell()) != after.map(|stored| stored.value.cell()) {
                below_precision.push(key.clone());
            }
        }
    }
    // A false claim fails a build, so one that is new is taken to have held.
    let flipped = new.claims.iter().filter(|claim| {
        old.claims.iter().find(|before| before.name == claim.name).is_none_or(|before| before.holds) != claim.holds
    });
    let figures = figure_changes(old, new, &mut below_precision);
    Diff { values, figures, below_precision, moves: moves(old, new), claims: flipped.cloned().collect() }
}

impl Diff {
    pub fn is_empty(&self) -> bool {
        self.values.is_empty()
            && self.figures.is_empty()
            && self.below_precision.is_empty()
            && self.moves.is_empty()
            && self.claims.is_empty()
    }
}
