//! What differs between two builds.

use indexmap::{IndexMap, IndexSet};
use serde::Serialize;

use super::snapshot::{Snapshot, Stored};
use crate::data::Value;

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
pub struct Flip {
    pub name: String,
    pub sentence: String,
    pub holds: bool,
    pub evidence: String,
}

#[derive(Serialize)]
pub struct Diff {
    pub values: Vec<Change>,
    /// Values that changed, but not as they are shown.
    pub below_precision: Vec<String>,
    pub moves: Vec<Move>,
    pub claims: Vec<Flip>,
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
    let claims = flipped.map(|claim| Flip {
        name: claim.name.clone(),
        sentence: claim.sentence.clone(),
        holds: claim.holds,
        evidence: claim.evidence.clone(),
    });
    Diff { values, below_precision, moves: moves(old, new), claims: claims.collect() }
}

impl Diff {
    pub fn is_empty(&self) -> bool {
        self.values.is_empty() && self.below_precision.is_empty() && self.moves.is_empty() && self.claims.is_empty()
    }
}
