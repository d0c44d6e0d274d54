//! Finding the rows that agree in some columns.

use std::hash::{BuildHasher, Hash, Hasher};

use foldhash::HashMap;

use super::{Cell, Cells, NO_ROW};

/// Rows partitioned by equal cells. Groups and their rows keep the table's order.
#[derive(Clone, Debug, Default)]
pub struct Groups {
    starts: Vec<u32>,
    rows: Vec<u32>,
}

impl Groups {
    pub fn new(columns: &[&Cells], row_count: usize) -> Self {
        let (ids, count) = Self::ids(columns, row_count);
        let mut starts = vec![0u32; count + 1];
        for &id in ids.iter() {
            starts[id as usize + 1] += 1;
        }
        for id in 1..=count {
            starts[id] += starts[id - 1];
        }
        let mut next = starts.clone();
        let mut rows = vec![0; row_count];
        for (row, &id) in ids.iter().enumerate() {
            rows[next[id as usize] as usize] = row as u32;
            next[id as usize] += 1;
        }
        Self { starts, rows }
    }

    /// Each row's group, numbered by first appearance, and the number of groups.
    pub fn ids(columns: &[&Cells], row_count: usize) -> (Vec<u32>, usize) {
        let mut ids = vec![0u32; row_count];
        let mut count = row_count.min(1);
        for column in columns {
            (ids, count) = Self::refine(ids, count, column);
        }
        (ids, count)
    }

    /// Splits `count` groups further, by one more column.
    pub fn refine(mut ids: Vec<u32>, count: usize, column: &Cells) -> (Vec<u32>, usize) {
        let (codes, bound) = column.codes();
        let pairs = count as u64 * bound as u64;
        let mut dense = vec![NO_ROW; if pairs <= 4 * ids.len() as u64 { pairs as usize } else { 0 }];
        let mut sparse = HashMap::default();
        let mut count = 0;
        for (id, code) in ids.iter_mut().zip(codes) {
            let pair = *id as u64 * bound as u64 + code as u64;
            let slot = if dense.is_empty() { sparse.entry(pair).or_insert(NO_ROW) } else { &mut dense[pair as usize] };
            if *slot == NO_ROW {
                *slot = count as u32;
                count += 1;
            }
            *id = *slot;
        }
        (ids, count)
    }

    /// Of some rows of the columns only.
    pub fn among(columns: &[&Cells], rows: &[u32]) -> Self {
        let taken: Vec<Cells> = columns.iter().map(|cells| cells.take(rows)).collect();
        let mut groups = Self::new(&taken.iter().collect::<Vec<_>>(), rows.len());
        for row in &mut groups.rows {
            *row = rows[*row as usize];
        }
        groups
    }

    pub fn len(&self) -> usize {
        self.starts.len().saturating_sub(1)
    }

    pub fn get(&self, group: usize) -> &[u32] {
        &self.rows[self.starts[group] as usize..self.starts[group + 1] as usize]
    }

    pub fn iter(&self) -> impl Iterator<Item = &[u32]> {
        (0..self.len()).map(|group| self.get(group))
    }

    pub fn first_rows(&self) -> Vec<u32> {
        self.iter().map(|rows| rows[0]).collect()
    }

    /// Only the rows that `keep` accepts; a group may become empty.
    pub fn retain(&self, keep: impl Fn(u32) -> bool) -> Groups {
        let mut kept = Groups::default();
        for rows in self.iter() {
            kept.push(rows.iter().copied().filter(|&row| keep(row)));
        }
        kept
    }

    /// Adds a group.
    pub fn push(&mut self, rows: impl Iterator<Item = u32>) {
        if self.starts.is_empty() {
            self.starts.push(0);
        }
        self.rows.extend(rows);
        self.starts.push(self.rows.len() as u32);
    }
}

/// A hash index. It gives candidates, which the caller compares.
#[derive(Debug)]
pub struct Index {
    first: HashMap<u64, u32>,
    next: Vec<u32>,
}

fn hash<'a>(key: impl IntoIterator<Item = Cell<'a>>) -> u64 {
    let mut hasher = foldhash::fast::FixedState::default().build_hasher();
    for cell in key {
        cell.hash(&mut hasher);
    }
    hasher.finish()
}

impl Index {
    pub fn new(columns: &[&Cells], row_count: usize) -> Self {
        let mut index = Index { first: HashMap::default(), next: vec![NO_ROW; row_count] };
        for row in (0..row_count).rev() {
            let key = hash(columns.iter().map(|column| column.get(row)));
            index.next[row] = index.first.insert(key, row as u32).unwrap_or(NO_ROW);
        }
        index
    }

    /// The first candidate, or `NO_ROW`.
    pub fn first<'a>(&self, key: impl IntoIterator<Item = Cell<'a>>) -> u32 {
        self.first.get(&hash(key)).copied().unwrap_or(NO_ROW)
    }

    pub fn after(&self, row: u32) -> u32 {
        self.next[row as usize]
    }
}

#[cfg(test)]
mod tests {
    use super::Groups;

    #[test]
    fn lists_of_rows_read_back_whatever_their_lengths() {
        let mut dice = fastrand::Rng::with_seed(1);
        for _ in 0..200 {
            let lists: Vec<Vec<u32>> = (0..5).map(|_| (0..dice.usize(..3)).map(|_| dice.u32(..)).collect()).collect();
            let mut stored = Groups::default();
            for (count, list) in (1..).zip(&lists) {
                stored.push(list.iter().copied());
                assert_eq!((0..count).map(|at| stored.get(at)).collect::<Vec<_>>(), lists[..count]);
            }
        }
    }
}
