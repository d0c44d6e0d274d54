//! Adding up without losing digits, so that the order of the rows does not show in a result.

/// Neumaier's compensated sum.
#[derive(Clone, Copy, Default)]
pub struct Sum {
    rounded: f64,
    lost: f64,
}

impl Sum {
    pub fn of(terms: impl IntoIterator<Item = f64>) -> f64 {
        let mut sum = Self::default();
        for term in terms {
            sum.add(term);
        }
        sum.total()
    }

    pub fn add(&mut self, term: f64) {
        let next = self.rounded + term;
        self.lost +=
            if self.rounded.abs() >= term.abs() { self.rounded - next + term } else { term - next + self.rounded };
        self.rounded = next;
    }

    pub fn total(self) -> f64 {
        if self.rounded.is_finite() { self.rounded + self.lost } else { self.rounded }
    }
}
