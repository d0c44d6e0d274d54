//! One style for each name, in all figures.

use foldhash::{HashMap, HashSet};
use indexmap::IndexSet;

use super::model::{Figure, Style};
use crate::analyze::Analysis;
use crate::analyze::compare::VIRTUAL_BEST;

/// A name gets the first style that no name has which it ever stands beside.
///
/// A comparison's tools stand beside each other whether drawn or not, so results do not move their colours.
pub fn assign_styles(figures: &mut [Figure], analysis: &Analysis, order: &[String]) {
    let mut companies: Vec<IndexSet<&str>> = Vec::new();
    for comparison in analysis.comparisons.values() {
        let mut tools: Vec<&str> = comparison.grid.tools.iter().map(String::as_str).chain([VIRTUAL_BEST]).collect();
        tools.sort_by_key(|tool| order.iter().position(|listed| listed == tool).unwrap_or(usize::MAX));
        companies.push(tools.into_iter().collect());
    }
    for figure in figures.iter() {
        companies.push(figure.series.iter().map(|series| series.name.as_str()).collect());
    }

    let mut styles: HashMap<String, usize> = HashMap::default();
    for &name in companies.iter().flatten() {
        if styles.contains_key(name) {
            continue;
        }
        let neighbours = companies.iter().filter(|company| company.contains(name)).flatten();
        let taken: HashSet<usize> = neighbours.filter_map(|&neighbour| styles.get(neighbour).copied()).collect();
        let mut style = 0;
        while taken.contains(&style) {
            style += 1;
        }
        styles.insert(name.to_owned(), style);
    }
    for series in figures.iter_mut().flat_map(|figure| &mut figure.series) {
        series.style = Style(styles[&series.name]);
    }
}
