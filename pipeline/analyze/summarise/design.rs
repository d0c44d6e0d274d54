//! Which rows are repeats of one run, and which are different benchmarks.

use foldhash::HashMap;

use crate::frame::{Authority, Cells, Column, Groups, Outcomes, Role, Table};
use crate::sniff::dimension::{Factor, factor_of, names_phases};
use crate::stats::Aggregate;

/// The dimensions that remain once rows are grouped by some columns.
#[derive(Default)]
pub struct Design {
    /// Positions among the table's columns, and then among those that it has dropped.
    pub dimensions: Vec<usize>,
    /// For each row of the table, a number for its cells in them. Empty if there are none.
    benchmarks: Vec<u32>,
}

/// Rows, numbered by their cells in some columns.
#[derive(Clone)]
struct Partition {
    ids: Vec<u32>,
    count: usize,
}

impl Partition {
    fn refined(&self, cells: &Cells) -> Self {
        let (ids, count) = Groups::refine(self.ids.clone(), self.count, cells);
        Self { ids, count }
    }
}

/// The values of a column in each group, and in how many groups each value is.
fn spread_over(cells: &Cells, groups: &Partition, finer: &Partition) -> (Vec<Vec<u32>>, Vec<usize>) {
    let (codes, bound) = cells.codes();
    let (mut sets, mut holders) = (vec![Vec::new(); groups.count], vec![0; bound]);
    let mut is_seen = vec![false; finer.count];
    for (row, &cell) in finer.ids.iter().enumerate() {
        if !std::mem::replace(&mut is_seen[cell as usize], true) {
            sets[groups.ids[row] as usize].push(codes[row]);
            holders[codes[row] as usize] += 1;
        }
    }
    (sets, holders)
}

/// Whether names recur from group to group, as those of a stamp do not.
fn names_recur(cells: &Cells, groups: &Partition, finer: &Partition) -> bool {
    let (_, holders) = spread_over(cells, groups, finer);
    4 * holders.iter().filter(|&&holders| holders > 1).sum::<usize>() >= finer.count
}

/// Whole numbers of a small range recur by chance, but not as the same sets, as a setting's do.
fn numbers_form_grid(cells: &Cells, groups: &Partition, finer: &Partition) -> bool {
    let (sets, holders) = spread_over(cells, groups, finer);
    let values = holders.iter().filter(|&&holders| holders > 0).count();
    let is_grid =
        groups.count > 1 && sets.iter().any(|set| set.len() == values) && 3 * finer.count >= 2 * values * groups.count;
    let mut alike: HashMap<Vec<u32>, usize> = HashMap::default();
    for mut set in sets.into_iter().filter(|set| set.len() > 1) {
        set.sort_unstable();
        *alike.entry(set).or_default() += 1;
    }
    is_grid || 4 * alike.values().filter(|&&count| count > 1).sum::<usize>() >= 3 * groups.count
}

/// Whether most groups are of one size.
fn is_even(groups: &Partition) -> bool {
    let mut sizes = vec![0usize; groups.count];
    for &id in &groups.ids {
        sizes[id as usize] += 1;
    }
    sizes.sort_unstable();
    4 * sizes.chunk_by(|a, b| a == b).map(<[usize]>::len).max().unwrap_or(0) >= 3 * groups.count
}

fn varies_among_successes(groups: &Partition, finer: &Partition, succeeded: impl Fn(usize) -> bool) -> bool {
    let mut first = vec![None; groups.count];
    (0..finer.ids.len())
        .filter(|&at| succeeded(at))
        .any(|at| *first[groups.ids[at] as usize].get_or_insert(finer.ids[at]) != finer.ids[at])
}

/// 0 or 1 and the whole numbers after it.
fn counts_up(cells: &Cells) -> bool {
    let numbers: Vec<f64> = cells.distinct().iter().filter_map(|cell| cell.number()).collect();
    let range = crate::stats::min(&numbers).zip(crate::stats::max(&numbers));
    cells.kind() == "INTEGER"
        && range.is_some_and(|(least, most)| (0.0..=1.0).contains(&least) && most - least + 1.0 == numbers.len() as f64)
}

fn column_at(table: &Table, at: usize) -> &Column {
    table.columns.get(at).unwrap_or_else(|| &table.dropped[at - table.columns.len()])
}

/// Whether run numbers or seeds tell apart the rows of each group, so that no other number does.
fn are_counted(table: &Table, factors: &[Factor], rows: &[u32], groups: &Partition) -> bool {
    let mut finer = groups.clone();
    for (column, _) in table.columns.iter().zip(factors).filter(|(_, factor)| **factor == Factor::Repeat) {
        let cells = column.names().take(rows);
        if 2 * cells.first_rows().len() <= rows.len() {
            finer = finer.refined(&cells);
        }
    }
    finer.count == rows.len()
}

impl Design {
    /// `by` are the columns that keep rows apart already, and `measures` those that are summarised.
    pub fn new(
        table: &Table,
        outcomes: &Outcomes,
        rows: &[u32],
        by: &[usize],
        measures: &[usize],
        aggregate: Aggregate,
    ) -> Self {
        let factors: Vec<Factor> = table.columns.iter().chain(&table.dropped).map(factor_of).collect();
        // The phases of a run are the terms of its sum.
        let is_term = |at: usize| aggregate == Aggregate::Sum && names_phases(column_at(table, at));
        let is_free = |at: &usize| !by.contains(at) && !measures.contains(at) && !is_term(*at);
        let mut candidates: Vec<usize> =
            (0..factors.len()).filter(|at| is_free(at) && factors[*at] <= Factor::Unknown).collect();
        // A column that a view has left may say the same as one that it dropped, and so is tried first.
        candidates.sort_by_key(|&at| if at < table.columns.len() { factors[at] } else { Factor::Likely });
        if candidates.is_empty() {
            return Self::default();
        }
        let taken = |at: usize| column_at(table, at).names().take(rows);
        let mut groups = Partition { ids: vec![0; rows.len()], count: rows.len().min(1) };
        for &at in by {
            groups = groups.refined(&taken(at));
        }

        let mut dimensions = Vec::new();
        // A reader that names the benchmark has named the settings too.
        let is_told = |column: &Column| column.role == Role::Benchmark && column.role_from == Authority::Reader;
        let mut are_all_repeats = table.columns.iter().any(is_told).then_some(true);
        for at in candidates {
            if groups.count == rows.len() {
                break;
            }
            let column = column_at(table, at);
            let is_name = column.role == Role::Label || column.cells.has_text();
            let may_be_result = factors[at] >= Factor::Likely && !is_name;
            if may_be_result && *are_all_repeats.get_or_insert_with(|| are_counted(table, &factors, rows, &groups)) {
                continue;
            }
            let cells = taken(at);
            let finer = groups.refined(&cells);
            let has_benchmarks = by.iter().chain(&dimensions).any(|&known| factors[known] == Factor::Benchmark);
            let is_dimension = match factors[at] {
                _ if finer.count == groups.count => false,
                // A failed run often has 0 for its counts.
                _ if may_be_result && !varies_among_successes(&groups, &finer, |at| outcomes.succeeded(rows[at])) => {
                    false
                }
                // With one group, as with one tool chosen, there is nothing to recur in.
                Factor::Likely if groups.count == 1 => {
                    2 * finer.count <= rows.len()
                        || (is_name && matches!(column.role, Role::Tool | Role::Benchmark | Role::Family))
                }
                Factor::Likely if is_name => names_recur(&cells, &groups, &finer),
                Factor::Likely => numbers_form_grid(&cells, &groups, &finer),
                Factor::Unknown => {
                    numbers_form_grid(&cells, &groups, &finer)
                        && is_even(&finer)
                        && !(has_benchmarks && counts_up(&cells))
                }
                _ => true,
            };
            if is_dimension {
                dimensions.push(at);
                groups = finer;
            }
        }
        let cells: Vec<&Cells> = dimensions.iter().map(|&at| column_at(table, at).names()).collect();
        let benchmarks = if cells.is_empty() { Vec::new() } else { Groups::ids(&cells, table.len()).0 };
        Self { dimensions, benchmarks }
    }

    pub fn columns<'t>(&self, table: &'t Table) -> impl Iterator<Item = &'t Column> {
        self.dimensions.iter().map(|&at| column_at(table, at))
    }

    /// Those that the table still has.
    pub fn own_columns<'t>(&self, table: &'t Table) -> impl Iterator<Item = &'t Column> {
        self.dimensions.iter().filter_map(|&at| table.columns.get(at))
    }

    /// A text that only its cells show to be a dimension.
    pub fn guessed_dimension<'t>(&self, table: &'t Table) -> Option<&'t Column> {
        let is_guessed = |column: &&Column| column.role == Role::Other && column.cells.has_text();
        self.columns(table).find(is_guessed)
    }

    pub fn benchmark(&self, row: u32) -> u32 {
        self.benchmarks.get(row as usize).copied().unwrap_or(0)
    }

    /// Gives each benchmark among some rows, with its repeats, to `visit`.
    pub fn for_each_benchmark(&self, rows: &[u32], mut visit: impl FnMut(u32, &[u32])) {
        if self.dimensions.is_empty() {
            return visit(0, rows);
        }
        let mut sorted = rows.to_vec();
        sorted.sort_by_key(|&row| self.benchmark(row));
        for repeats in sorted.chunk_by(|&a, &b| self.benchmark(a) == self.benchmark(b)) {
            visit(self.benchmark(repeats[0]), repeats);
        }
    }
}
