//! One style for each name, in all figures.

use foldhash::{HashMap, HashSet};
use indexmap::IndexSet;

use super::model::{Figure, Series};
use crate::analyze::Analysis;
use crate::analyze::compare::VIRTUAL_BEST;
use crate::recipe::{Colour, Dash, Hatch, Marker, Recipe, StyleSpec};

/// Okabe and Ito's colours for the colour-blind, less yellow, each with a tint for areas. The tints differ in grey.
const COLOURS: [(u32, u32); 7] = [
    (0x0072B2, 0x0072B2),
    (0xE69F00, 0xE69F00),
    (0x009E73, 0x1FAE85),
    (0xCC79A7, 0xE8B9D4),
    (0x000000, 0x262626),
    (0x56B4E9, 0xD3ECFA),
    (0xD55E00, 0x7A3200),
];
/// The lengths of these lists share no factor with that of the colours, so styles repeat late.
const MARKERS: [Marker; 10] = [
    Marker::Circle,
    Marker::Square,
    Marker::Triangle,
    Marker::Diamond,
    Marker::Cross,
    Marker::OpenCircle,
    Marker::OpenSquare,
    Marker::OpenTriangle,
    Marker::OpenDiamond,
    Marker::Plus,
];
const DASHES: [Dash; 5] = [Dash::Solid, Dash::Dashed, Dash::Chain, Dash::Dotted, Dash::Long];
const HATCHES: [Hatch; 6] =
    [Hatch::None, Hatch::Rising, Hatch::Falling, Hatch::Crossed, Hatch::Horizontal, Hatch::Vertical];

#[derive(Clone, Copy, PartialEq)]
pub struct Style {
    pub colour: Colour,
    /// Of areas.
    pub tint: Colour,
    pub marker: Marker,
    /// Of a line with markers.
    pub line: Dash,
    /// Of a line without.
    pub curve: Dash,
    pub hatch: Hatch,
}

impl Style {
    pub fn nth(nth: usize, is_hatched: Option<bool>) -> Self {
        let (colour, tint) = COLOURS[nth % COLOURS.len()];
        let round = nth / COLOURS.len();
        let hatch = match is_hatched {
            Some(true) => nth,
            Some(false) => 0,
            None => round,
        };
        Self {
            colour: Colour(colour),
            tint: Colour(tint),
            marker: MARKERS[nth % MARKERS.len()],
            line: DASHES[round % DASHES.len()],
            curve: DASHES[nth % DASHES.len()],
            hatch: HATCHES[hatch % HATCHES.len()],
        }
    }

    pub fn plain(colour: Colour) -> Self {
        Self { colour, tint: colour, ..Self::nth(0, None) }
    }

    fn with(self, given: &StyleSpec) -> Self {
        Self {
            colour: given.color.unwrap_or(self.colour),
            tint: given.color.unwrap_or(self.tint),
            marker: given.marker.unwrap_or(self.marker),
            line: given.dash.unwrap_or(self.line),
            curve: given.dash.unwrap_or(self.curve),
            hatch: given.hatch.unwrap_or(self.hatch),
        }
    }
}

/// The names that stand beside each other. A comparison's tools do whether drawn or not, so results move no colours.
fn companies<'a>(figures: &'a [Figure], analysis: &'a Analysis, order: &[String]) -> Vec<IndexSet<&'a str>> {
    let mut companies: Vec<IndexSet<&str>> = Vec::new();
    for comparison in analysis.comparisons.values() {
        let mut tools: Vec<&str> = comparison.grid.tools.iter().map(String::as_str).chain([VIRTUAL_BEST]).collect();
        tools.sort_by_key(|tool| order.iter().position(|listed| listed == tool).unwrap_or(usize::MAX));
        companies.push(tools.into_iter().collect());
    }
    for figure in figures {
        let uncoloured = figure.series.iter().filter(|series| series.colour.is_none());
        companies.push(uncoloured.map(|series| series.name.as_str()).collect());
    }
    companies
}

/// A name gets the first style that no name has which it ever stands beside.
pub fn assign_styles(figures: &mut [Figure], analysis: &Analysis, recipe: &Recipe) {
    let companies = companies(figures, analysis, &recipe.order);
    let mut styles: HashMap<String, usize> = HashMap::default();
    // A name that is given one of the colours takes it from the others.
    for (name, given) in &recipe.style {
        if let Some(nth) = COLOURS.iter().position(|&(colour, _)| given.color == Some(Colour(colour))) {
            styles.insert(name.clone(), nth);
        }
    }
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
    for figure in figures {
        for Series { name, colour, style, .. } in &mut figure.series {
            *style = colour.map_or_else(|| Style::nth(styles[name], figure.page.hatch), Style::plain);
            if let Some(given) = recipe.style.get(name) {
                *style = style.with(given);
            }
        }
    }
}
