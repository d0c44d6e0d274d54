//! Cells of the measure that stand for a failure.

use crate::recipe::{DecimalMark, Unsolved};
use crate::sniff::numbers;

struct StandIn<'a> {
    text: &'a str,
    number: Option<f64>,
    status: &'a str,
}

#[derive(Default)]
pub struct StandIns<'a>(Vec<StandIn<'a>>);

impl<'a> StandIns<'a> {
    pub fn new(unsolved: &'a Unsolved) -> Self {
        let stand_in = |text: &'a String, status| StandIn { text, number: numbers::plain(text), status };
        Self(match unsolved {
            Unsolved::Statuses(statuses) => {
                statuses.iter().map(|(cell, status)| stand_in(cell, status.as_str())).collect()
            }
            Unsolved::Cells(cells) => cells.iter().map(|cell| stand_in(cell, "unsolved")).collect(),
        })
    }

    #[inline]
    pub fn status_for(&self, cell: &str, mark: DecimalMark) -> Option<&'a str> {
        let fits = |known: &&StandIn| {
            known.text.eq_ignore_ascii_case(cell)
                || (known.number.is_some() && known.number == numbers::parse(cell, mark))
        };
        self.0.iter().find(fits).map(|known| known.status)
    }

    pub fn statuses(&self) -> Vec<String> {
        self.0.iter().map(|known| known.status.to_owned()).collect()
    }
}
