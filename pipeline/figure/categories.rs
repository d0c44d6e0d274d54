//! An axis of names.

use indexmap::IndexSet;

use super::axes::{Scale, Sketch};
use super::canvas::Canvas;
use super::model::Mark;
use crate::base::diagnostic::{Code, Diagnostic, Result};
use crate::data::number::in_full;
use crate::data::{Cell, Column};
use crate::recipe::MOST_CATEGORIES;

pub struct Categories<'a> {
    pub column: &'a Column,
    pub cells: IndexSet<Cell<'a>>,
    pub labels: Vec<String>,
}

impl<'a> Categories<'a> {
    pub fn new(canvas: &mut Canvas<'a>, rows: &[u32], column: &'a Column) -> Result<Self> {
        let display = &canvas.spec.display;
        let as_given = canvas.table.ordered || display.sort.is_some();
        let mut parts = canvas.arrangement.parts(canvas.table, std::slice::from_ref(&column.name), rows, as_given)?;
        if let Some(at) = parts.iter().position(|part| column.get(part.rows[0]).is_null()) {
            canvas.undrawn += parts.remove(at).rows.len();
        }
        let most = display.top.unwrap_or(MOST_CATEGORIES).min(MOST_CATEGORIES);
        if parts.len() > most {
            canvas.note(format!("Only the first {most} of {} are shown.", parts.len()));
            if display.top != Some(most) {
                let message = format!(
                    "the figure `{}` shows {most} of its {} categories, which is the limit",
                    canvas.chosen.name,
                    parts.len()
                );
                let help = format!("choose with `where`, or with `sort` and a `top` of at most {most}");
                canvas.warnings.add(Diagnostic::new(Code::NotShown, message).help(help));
            }
        }
        let cells: IndexSet<Cell> = parts.iter().take(most).map(|part| column.get(part.rows[0])).collect();
        let labels = cells.iter().map(|&cell| canvas.arrangement.label(&in_full(cell))).collect();
        Ok(Self { column, cells, labels })
    }

    pub fn position(&self, row: u32) -> Option<usize> {
        self.cells.get_index_of(&self.column.get(row))
    }

    /// The rows of each category.
    pub fn split(&self, rows: &[u32]) -> Vec<Vec<u32>> {
        let mut split = vec![Vec::new(); self.cells.len()];
        for &row in rows {
            if let Some(at) = self.position(row) {
                split[at].push(row);
            }
        }
        split
    }
}

/// The left and right of the `nth` of `count` neighbours in a category.
pub fn slot(category: usize, nth: usize, count: usize) -> [f64; 2] {
    [nth, nth + 1].map(|edge| category as f64 - 0.4 + 0.8 * edge as f64 / count as f64)
}

/// Unless `horizontal` says otherwise, names that would run into each other under the axis go down the side.
pub fn sketch(
    canvas: &Canvas,
    x: &Column,
    labels: Vec<String>,
    horizontal: Option<bool>,
    y: Scale,
    marks: Vec<Mark>,
) -> Sketch {
    let room = if canvas.spec.frame.panel.is_empty() { 50 } else { 30 };
    let is_crowded = labels.iter().map(|label| label.chars().count() + 1).max().unwrap_or(0) * labels.len() > room;
    let transposed = horizontal.unwrap_or(is_crowded || labels.len() == 1);
    // Names down the side speak for themselves.
    let label = if transposed && x.cells.has_text() { String::new() } else { canvas.header(x) };
    let x = Scale { categories: Some(labels), ..canvas.x_scale(&label, false) };
    Sketch { x, y, marks, transposed, diagonal: false }
}
