//! The benchmarks that numbers which stand side by side have in common.

use foldhash::{HashMap, HashSet};

use super::{Design, Marks, Summariser};
use crate::frame::{Cells, Groups, Table};
use crate::recipe::Population;
use crate::sniff::dimension::{Factor, factor_of};
use crate::stats::Aggregate;

/// How many benchmarks some numbers cover, for the note that says so.
#[derive(Clone, Copy, Default)]
pub struct Coverage {
    /// The fewest and the most.
    range: Option<[usize; 2]>,
    is_partial: bool,
}

impl Coverage {
    pub fn add(&mut self, covered: usize, all: usize) {
        let [fewest, most] = self.range.unwrap_or([covered; 2]);
        self.range = Some([fewest.min(covered), most.max(covered)]);
        self.is_partial |= covered < all;
    }

    /// A sentence that starts with `rule`, if something was left out.
    pub fn note(&self, rule: &str) -> Option<String> {
        let [fewest, most] = self.range.filter(|_| self.is_partial)?;
        Some(if fewest == most { format!("{rule} (n = {most}).") } else { format!("{rule} (n = {fewest} to {most}).") })
    }
}

/// The population of numbers that stand side by side, given what the section says. `is_paired` is true of ratios.
pub fn chosen(given: Option<Population>, aggregate: Aggregate, is_paired: bool) -> Population {
    match given {
        _ if aggregate == Aggregate::Count => Population::Own,
        None if is_paired => Population::Both,
        None if aggregate.takes_all_terms() => Population::Common,
        None => Population::Own,
        Some(Population::Both) if !is_paired => Population::Common,
        Some(given) => given,
    }
}

/// Whether numbers that stand side by side cover the same benchmarks. Unsolved runs may have a cost, but absent ones have none.
pub fn is_shared(population: Population, is_paired: bool) -> bool {
    population == Population::Common || (population != Population::Own && !is_paired)
}

fn leader(leaders: &mut [usize], mut mark: usize) -> usize {
    while leaders[mark] != mark {
        leaders[mark] = leaders[leaders[mark]];
        mark = leaders[mark];
    }
    mark
}

/// What a row's benchmark is known by, among marks that stand side by side.
fn benchmark_key(table: &Table, design: &Design, Marks { by, panels, .. }: &Marks) -> impl Fn(u32) -> (u32, u32) {
    let names_benchmarks = |at: &&usize| factor_of(&table.columns[**at]) == Factor::Benchmark;
    let telling: Vec<&Cells> =
        by.iter().filter(names_benchmarks).chain(*panels).map(|&at| table.columns[at].names()).collect();
    let (peers, _) = Groups::ids(&telling, table.len());
    move |row| (peers[row as usize], design.benchmark(row))
}

/// Those of some rows on whose benchmark none has succeeded.
pub fn solved_by_none(summariser: &Summariser, rows: &[u32], marks: &Marks) -> Vec<u32> {
    let key = benchmark_key(&summariser.table, &summariser.design, marks);
    let solved =
        HashSet::from_iter(rows.iter().filter(|&&row| summariser.outcomes.succeeded(row)).map(|&row| key(row)));
    rows.iter().copied().filter(|&row| !solved.contains(&key(row))).collect()
}

/// For each row of the table, whether it is of a benchmark that some mark beside its own has no result for.
///
/// Marks stand side by side if they share a benchmark, and agree in their panel and in every column of `by` that names
/// benchmarks: `p01` of one family is not that of another. A mark without any result takes nothing from the others.
pub fn uncommon(
    table: &Table,
    design: &Design,
    groups: &Groups,
    marks: &Marks,
    has_result: impl Fn(&[u32]) -> bool,
) -> Vec<bool> {
    let key = benchmark_key(table, design, marks);
    let mut leaders: Vec<usize> = (0..groups.len()).collect();
    let mut first_mark = HashMap::default();
    let mut results: HashMap<(u32, u32), usize> = HashMap::default();
    let mut with_results = HashSet::default();
    for (mark, rows) in groups.iter().enumerate() {
        design.for_each_benchmark(rows, |_, repeats| {
            let other = leader(&mut leaders, *first_mark.entry(key(repeats[0])).or_insert(mark));
            let own = leader(&mut leaders, mark);
            leaders[own] = other;
            if has_result(repeats) {
                *results.entry(key(repeats[0])).or_default() += 1;
                with_results.insert(mark);
            }
        });
    }
    let mut sizes = vec![0; groups.len()];
    for mark in with_results {
        sizes[leader(&mut leaders, mark)] += 1;
    }

    let mut uncommon = vec![false; table.len()];
    for (mark, rows) in groups.iter().enumerate() {
        let size = sizes[leader(&mut leaders, mark)];
        for &row in rows {
            uncommon[row as usize] = size > 1 && results.get(&key(row)) != Some(&size);
        }
    }
    uncommon
}
