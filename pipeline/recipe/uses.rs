//! What a recipe's sections take columns for, which tells readers how to type them.

use super::Recipe;

/// Columns by their names, in whichever table.
#[derive(Clone, Default)]
pub struct Uses {
    /// Their cells tell rows apart, and so must keep their spelling.
    pub keys: Vec<String>,
    /// Tables and figures show them as names.
    pub categories: Vec<String>,
    pub measures: Vec<String>,
}

impl Recipe {
    pub fn uses(&self) -> Uses {
        let mut keys: Vec<&String> = Vec::new();
        for spec in self.consolidate.values() {
            keys.extend(spec.by.iter().chain(&spec.status));
        }
        for spec in self.compare.values() {
            keys.extend(spec.tool.iter().chain(spec.benchmark.iter()).chain(&spec.family));
            keys.extend(spec.process.iter().flat_map(|names| names.iter()));
        }
        for spec in self.view.values() {
            keys.extend(spec.key.iter());
        }
        let mut categories: Vec<&str> = self.table.values().flat_map(|spec| spec.layout.categories(&[])).collect();
        let mut measures: Vec<String> = self.compare.values().map(|spec| spec.measure.clone()).collect();
        for spec in self.consolidate.values().filter(|spec| spec.limit.is_some()) {
            measures.push(spec.measure.clone());
        }
        for spec in self.figure.values() {
            for layer in &spec.layers {
                categories.extend(spec.categories(layer));
                measures.extend(spec.measures(layer).into_iter().map(String::from));
            }
        }
        Uses {
            keys: keys.into_iter().cloned().collect(),
            categories: categories.into_iter().map(String::from).collect(),
            measures,
        }
    }
}
