//! A column's whole numbers, in four bytes each for as long as they fit.

const NULL_NARROW: i32 = i32::MIN;
const NULL_WIDE: i64 = i64::MIN;

#[derive(Clone, Debug)]
pub enum Integers {
    Narrow(Vec<i32>),
    Wide(Vec<i64>),
}

impl Integers {
    pub fn nulls(count: usize) -> Self {
        Self::Narrow(vec![NULL_NARROW; count])
    }

    /// The least number of all stands for NULL.
    pub fn can_hold(number: i64) -> bool {
        number != NULL_WIDE
    }

    pub fn len(&self) -> usize {
        match self {
            Self::Narrow(numbers) => numbers.len(),
            Self::Wide(numbers) => numbers.len(),
        }
    }

    #[inline]
    pub fn get(&self, row: usize) -> Option<i64> {
        match self {
            Self::Narrow(numbers) => (numbers[row] != NULL_NARROW).then(|| numbers[row].into()),
            Self::Wide(numbers) => (numbers[row] != NULL_WIDE).then(|| numbers[row]),
        }
    }

    #[inline]
    pub fn push(&mut self, number: Option<i64>) {
        match (&mut *self, number) {
            (Self::Wide(numbers), _) => numbers.push(number.unwrap_or(NULL_WIDE)),
            (Self::Narrow(numbers), None) => numbers.push(NULL_NARROW),
            (Self::Narrow(numbers), Some(number)) if number.unsigned_abs() <= i32::MAX as u64 => {
                numbers.push(number as i32)
            }
            (Self::Narrow(_), Some(_)) => {
                *self = Self::Wide((0..self.len()).map(|row| self.get(row).unwrap_or(NULL_WIDE)).collect());
                self.push(number);
            }
        }
    }

    pub fn append(&mut self, other: &Self) {
        match (&mut *self, other) {
            (Self::Narrow(numbers), Self::Narrow(more)) => numbers.extend(more),
            (Self::Wide(numbers), Self::Wide(more)) => numbers.extend(more),
            _ => {
                for row in 0..other.len() {
                    self.push(other.get(row));
                }
            }
        }
    }

    pub fn repeat(&self, count: usize) -> Self {
        match self {
            Self::Narrow(numbers) => Self::Narrow(numbers.repeat(count)),
            Self::Wide(numbers) => Self::Wide(numbers.repeat(count)),
        }
    }

    /// The given rows; `NO_ROW` gives NULL.
    pub fn take(&self, rows: &[u32]) -> Self {
        match self {
            Self::Narrow(numbers) => Self::Narrow(super::cells::pick(numbers, rows, &NULL_NARROW)),
            Self::Wide(numbers) => Self::Wide(super::cells::pick(numbers, rows, &NULL_WIDE)),
        }
    }
}

impl FromIterator<i64> for Integers {
    fn from_iter<I: IntoIterator<Item = i64>>(numbers: I) -> Self {
        let mut integers = Self::nulls(0);
        for number in numbers {
            integers.push(Some(number));
        }
        integers
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_and_nulls_survive_widening() {
        let edges = [None, Some(0), Some((1 << 31) - 1), Some(1 - (1 << 31)), Some(-(1 << 31)), Some(1 << 31), None];
        for cut in 0..=edges.len() {
            let [mut first, second] = [&edges[..cut], &edges[cut..]].map(|numbers| {
                let mut integers = Integers::nulls(0);
                for &number in numbers {
                    integers.push(number);
                }
                integers
            });
            first.append(&second);
            assert_eq!((0..first.len()).map(|row| first.get(row)).collect::<Vec<_>>(), edges);
        }
    }
}
