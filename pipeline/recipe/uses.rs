//! What a recipe's sections take columns for, which tells readers how to type them.

use super::Recipe;
use crate::data::names::snake_case;

/// Columns by their names in snake case.
#[derive(Clone, Default)]
pub struct Uses {
    /// Their cells tell rows apart, and so must keep their spelling.
    pub keys: Vec<String>,
}

impl Recipe {
    pub fn uses(&self) -> Uses {
        let mut keys: Vec<&String> = Vec::new();
        for spec in self.consolidate.values() {
            keys.extend(spec.by.iter().chain(&spec.status));
        }
        for spec in self.compare.values() {
            keys.extend(spec.tool.iter().chain(spec.benchmark.iter()).chain(&spec.family));
        }
        for spec in self.view.values() {
            keys.extend(spec.key.iter());
        }
        Uses { keys: keys.into_iter().map(|name| snake_case(name)).collect() }
    }
}
