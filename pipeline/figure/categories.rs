//! An axis of names, on one level or on two.

use indexmap::IndexMap;

use super::canvas::Canvas;
use super::layer::key_of;
use super::notation::Writing;
use super::sketch::{Quantity, Sketch};
use crate::base::diagnostic::{Code, Result};
use crate::frame::{Cell, Column};
use crate::recipe::{ScaleSpec, Width};
use crate::text::Phrase;
use crate::text::number::in_full;

const MOST_CATEGORIES: usize = 2000;
/// With more, names down the side would not fit a page.
const MOST_DOWN_THE_SIDE: usize = 60;
/// Between two groups, in categories.
const GAP: f64 = 0.6;

#[derive(Clone)]
pub struct Category {
    /// `None` if `top` or the limit cuts it off.
    pub position: Option<f64>,
    pub label: Phrase,
    pub is_summary: bool,
}

/// The outer level.
#[derive(Clone)]
pub struct CategoryGroup {
    pub label: Phrase,
    pub first: f64,
    pub last: f64,
}

#[derive(Clone, Default)]
pub struct Categories {
    /// By their cells as text, so that layers of other tables find them.
    pub all: IndexMap<Vec<String>, Category>,
    pub groups: Vec<CategoryGroup>,
    /// The position of the last.
    pub last: f64,
    /// Cells fill the axis, where bars leave a margin.
    pub is_tight: bool,
    has_text: bool,
}

fn label_of(canvas: &Canvas, column: &Column, cell: Cell, spec: Option<&ScaleSpec>) -> Phrase {
    let text = in_full(cell);
    let label = canvas.arrangement.label(&text);
    match (cell.number(), spec.and_then(|spec| spec.format.as_ref())) {
        (Some(number), format @ Some(_)) if *label == text && !label.has_markup() => canvas
            .recipe
            .typography()
            .punctuate(&Writing { format, unit: column.unit.as_deref() }.ticks(&[number])[0])
            .into(),
        (Some(_), None) if canvas.arrangement.given(&text).is_none() => {
            canvas.recipe.typography().punctuate(&text).into()
        }
        _ => label,
    }
}

impl Categories {
    pub fn of_labels(labels: Vec<Phrase>) -> Self {
        let last = labels.len().max(1) as f64 - 1.0;
        let category = |(at, label): (usize, Phrase)| {
            (vec![at.to_string()], Category { position: Some(at as f64), label, is_summary: false })
        };
        Self { all: labels.into_iter().enumerate().map(category).collect(), last, ..Self::default() }
    }

    /// `is_tight` leaves no gaps between groups.
    pub fn new(canvas: &mut Canvas, rows: &[u32], names: &[String], spec: &ScaleSpec, is_tight: bool) -> Result<Self> {
        let table = canvas.table();
        let display = &canvas.spec.display;
        let as_given = table.ordered || display.sort.is_some();
        let columns: Vec<&Column> = names.iter().map(|name| table.column(name)).collect::<Result<_>>()?;
        let (inner, outer) = columns.split_last().expect("an axis has a column");
        Writing { format: spec.format.as_ref(), unit: inner.unit.as_deref() }.check()?;
        let named: Vec<u32> =
            rows.iter().copied().filter(|&row| columns.iter().all(|column| !column.get(row).is_null())).collect();

        let most = display.top.unwrap_or(MOST_CATEGORIES).min(MOST_CATEGORIES);
        let mut categories = Self { is_tight, has_text: columns[0].cells.has_text(), ..Self::default() };
        let mut next = 0.0;
        for group in canvas.arrangement.parts(table, &names[..outer.len()], &named, as_given)? {
            let first = next;
            for part in canvas.arrangement.parts(table, &names[outer.len()..], &group.rows, as_given)? {
                let position = (categories.all.len() < most).then_some(next);
                if position.is_some() {
                    categories.last = next;
                    next += 1.0;
                }
                let label = label_of(canvas, inner, inner.get(part.rows[0]), Some(spec));
                categories
                    .all
                    .insert(key_of(table, names, part.rows[0]), Category { position, label, is_summary: false });
            }
            if let ([outer], true) = (outer, next > first) {
                let label = label_of(canvas, outer, outer.get(group.rows[0]), None);
                categories.groups.push(CategoryGroup { label, first, last: categories.last });
                next += if is_tight { 0.0 } else { GAP };
            }
        }

        let count = categories.all.len();
        if count > most {
            canvas.caveat(format!("Only the first {most} of {count} are shown."));
            if display.top != Some(most) {
                let what = format!("shows {most} of its {count} categories, which is the limit");
                canvas.warn(
                    Code::NotShown,
                    &what,
                    &format!("choose with `where`, or with `sort` and a `top` of at most {most}"),
                );
            }
        }
        Ok(categories)
    }

    pub fn shown(&self) -> impl Iterator<Item = (f64, &Category)> {
        self.all.values().filter_map(|category| Some((category.position?, category)))
    }

    /// The position of the one category that has this name or label.
    pub fn position_of(&self, name: &str) -> Option<f64> {
        let mut named = self.all.iter().filter(|(key, category)| key.join(", ") == name || *category.label == *name);
        let (_, category) = named.next()?;
        if named.next().is_some() { None } else { category.position }
    }

    /// Adds categories that are set apart at the end, and gives the position of the first.
    pub fn add_summary(&mut self, labels: &[Phrase], group: Option<Phrase>) -> f64 {
        let first = self.last + 1.0 + GAP;
        for (at, label) in labels.iter().enumerate() {
            self.last = first + at as f64;
            // No category of the data has so long a key.
            let key = vec![String::new(), String::new(), label.to_string()];
            self.all.insert(key, Category { position: Some(self.last), label: label.clone(), is_summary: true });
        }
        if let Some(label) = group {
            self.groups.push(CategoryGroup { label, first, last: self.last });
        }
        first
    }
}

/// The left and right of the `nth` of `count` neighbours at a position, where positions are `pitch` apart.
pub fn slot(position: f64, pitch: f64, nth: usize, count: usize) -> [f64; 2] {
    [nth, nth + 1].map(|edge| position + pitch * (0.8 * edge as f64 / count as f64 - 0.4))
}

/// Unless `horizontal` says otherwise, names that would run into each other under the axis go down the side.
pub fn orient(canvas: &Canvas, sketch: &mut Sketch, horizontal: Option<bool>) {
    let (0, Some(categories)) = (canvas.layer.at, &sketch.x.categories) else { return };
    let letters_across = match canvas.spec.page.width {
        Some(Width::Text) => 120,
        Some(Width::Slide) => 80,
        Some(Width::Points(points)) => points as usize / 5,
        Some(Width::Column) | None => 60,
    };
    let room = if canvas.spec.frame.panel.is_empty() { letters_across } else { letters_across * 3 / 5 };
    let names = || categories.shown().filter(|(_, category)| !category.is_summary);
    let count = names().count();
    // A name may take two lines.
    let letters =
        |label: &str| label.split(' ').map(|word| word.chars().count()).fold(label.chars().count() / 2, usize::max);
    let longest = names().map(|(_, category)| letters(&category.label) + 1).max().unwrap_or(0);
    let is_crowded = longest * count > room && count <= MOST_DOWN_THE_SIDE && categories.groups.is_empty();
    let has_other_runs = canvas.spec.layers[1..].iter().any(|layer| !layer.kind.is_annotation());
    sketch.transposed = horizontal.unwrap_or((is_crowded || count == 1) && !has_other_runs);
    // Names down the side and names of groups speak for themselves.
    if categories.has_text && (sketch.transposed || !categories.groups.is_empty()) {
        sketch.x.quantity = Some(Quantity::default());
    }
}
