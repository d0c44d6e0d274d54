//! Which files are about the same things.

use indexmap::IndexMap;

/// Joins the files that have a key in common.
pub fn clusters(keys: Vec<Vec<String>>) -> Vec<Vec<usize>> {
    // Each file points to an earlier one of its cluster, or to itself.
    let mut earlier: Vec<usize> = (0..keys.len()).collect();
    let first_of = |earlier: &[usize], mut at: usize| {
        while earlier[at] != at {
            at = earlier[at];
        }
        at
    };
    let mut file_with: foldhash::HashMap<String, usize> = foldhash::HashMap::default();
    for (at, keys) in keys.into_iter().enumerate() {
        for key in keys {
            let other = first_of(&earlier, *file_with.entry(key).or_insert(at));
            let own = first_of(&earlier, at);
            earlier[own.max(other)] = own.min(other);
        }
    }
    let mut clusters: IndexMap<usize, Vec<usize>> = IndexMap::new();
    for at in 0..earlier.len() {
        clusters.entry(first_of(&earlier, at)).or_default().push(at);
    }
    clusters.into_values().collect()
}
