//! What each drawing and text of a scene is for, so that a page can hide a series or zoom a panel.

use super::{Drawing, Text};

/// Panels are counted on their page, and series in their figure.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Part {
    /// Titles, captions and colour bars.
    #[default]
    Surround,
    /// Spines, ticks and grid lines.
    Axes {
        panel: usize,
    },
    Marks {
        panel: usize,
        series: Option<usize>,
    },
    /// What stands beside marks.
    Labels {
        panel: usize,
    },
    Legend {
        series: usize,
    },
}

impl Part {
    /// Takes those that no other part has yet.
    pub(super) fn claim(self, drawings: &mut [Drawing], texts: &mut [Text]) {
        let of_drawings = drawings.iter_mut().map(|drawing| &mut drawing.part);
        for part in of_drawings.chain(texts.iter_mut().map(|text| &mut text.part)) {
            if *part == Self::Surround {
                *part = self;
            }
        }
    }
}
