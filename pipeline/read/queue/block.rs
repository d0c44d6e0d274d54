//! The number, total, shortest and longest time of some operations, cleaned of anyq's sentinels and overflows.

/// What anyq leaves in `shortest` when it loses the minimum.
const LOST: i64 = i32::MIN as i64;

/// Times are in ns. All are `None` if the block is wrapped; `min` alone if it was lost.
#[derive(Clone, Copy, Debug)]
pub struct Block {
    pub number: i64,
    pub total: Option<i64>,
    pub min: Option<i64>,
    pub max: Option<i64>,
}

impl Block {
    pub const EMPTY: Block = Block { number: 0, total: Some(0), min: None, max: None };

    /// `None` if scaling overflows.
    pub fn clean(number: i64, [total, shortest, longest]: [i64; 3], tick_ns: i64) -> Option<Block> {
        if number == 0 {
            return Some(Block::EMPTY);
        }
        if total < 0 || (shortest < 0 && (shortest != LOST || longest >= 1 << 30)) {
            return Some(Block { number, total: None, min: None, max: None });
        }
        let min = if shortest == LOST { None } else { Some(shortest.checked_mul(tick_ns)?) };
        Some(Block { number, total: Some(total.checked_mul(tick_ns)?), min, max: Some(longest.checked_mul(tick_ns)?) })
    }

    /// `None` if adding overflows.
    pub fn merge(self, other: Block) -> Option<Block> {
        if self.number == 0 || other.number == 0 {
            return Some(if self.number == 0 { other } else { self });
        }
        let total = match self.total.zip(other.total) {
            Some((a, b)) => Some(a.checked_add(b)?),
            None => None,
        };
        let min = self.min.zip(other.min).map(|(a, b)| a.min(b));
        let max = self.max.zip(other.max).map(|(a, b)| a.max(b));
        Some(Block { number: self.number.checked_add(other.number)?, total, min, max })
    }

    pub fn wrapped(self) -> bool {
        self.total.is_none()
    }

    pub fn mean(self) -> Option<f64> {
        if self.number > 0 { Some(self.total? as f64 / self.number as f64) } else { None }
    }
}
