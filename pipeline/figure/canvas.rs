//! What a kind of figure draws from, and where it leaves what is not a mark.

use indexmap::{IndexMap, IndexSet};

use super::axes::Scale;
use super::model::{Paint, Shape};
use crate::analyze::Chosen;
use crate::analyze::arrange::{self, Arrangement, Part};
use crate::base::diagnostic::{Code, Diagnostic, Result, Warnings};
use crate::data::number::Rounding;
use crate::data::{Cell, Column, Table, TableBuilder};
use crate::recipe::{FigureSpec, Recipe};

const MOST_SERIES: usize = 200;

pub struct Canvas<'a> {
    pub spec: &'a FigureSpec,
    pub chosen: &'a Chosen,
    pub table: &'a Table,
    pub rounding: Rounding,
    pub arrangement: &'a Arrangement<'a>,
    pub warnings: &'a mut Warnings,
    /// Each series with what its entry in the legend shows.
    pub series: IndexMap<String, Shape>,
    pub notes: IndexSet<String>,
    pub numbers: Option<TableBuilder>,
    /// The title of the panel being drawn.
    pub title: String,
    /// Rows that failed or lack a number.
    pub undrawn: usize,
}

impl<'a> Canvas<'a> {
    pub fn new(
        recipe: &'a Recipe,
        chosen: &'a Chosen,
        arrangement: &'a Arrangement<'a>,
        warnings: &'a mut Warnings,
    ) -> Self {
        Self {
            spec: &recipe.figure[&chosen.name],
            rounding: recipe.rounding,
            chosen,
            table: &chosen.table,
            arrangement,
            warnings,
            series: IndexMap::new(),
            notes: IndexSet::new(),
            numbers: None,
            title: String::new(),
            undrawn: 0,
        }
    }

    pub fn note(&mut self, note: impl Into<String>) {
        self.notes.insert(note.into());
    }

    pub fn warn_of_negatives(&mut self) {
        self.note("Negative values have no place on a log axis, and lie at its edge.");
        let message = format!("the figure `{}` has negative values, which a log axis cannot show", self.chosen.name);
        self.warnings
            .add(Diagnostic::new(Code::NotPositive, message).help("use a linear axis, or leave them out with `where`"));
    }

    pub fn start_panel(&mut self, part: &Part) {
        let mut words = Vec::new();
        for column in self.spec.frame.panel.iter().filter_map(|name| self.table.find(name)) {
            match column.get(part.rows[0]) {
                Cell::Null => {}
                Cell::Text(text) => words.push(self.arrangement.label(text)),
                // `4` alone says nothing.
                number => words.push(format!("{}={number}", self.arrangement.header(column).0)),
            }
        }
        self.title = words.join(", ");
    }

    pub fn optional(&self, name: Option<&str>) -> Result<Option<&'a Column>> {
        name.map(|name| self.table.numbers(name)).transpose()
    }

    pub fn header(&self, column: &Column) -> String {
        arrange::with_unit(self.arrangement.header(column))
    }

    /// `label` holds unless the figure gives its own.
    pub fn x_scale(&self, label: &str, log: bool) -> Scale {
        Scale { label: self.spec.frame.x_label.as_deref().unwrap_or(label).to_owned(), log, ..Scale::default() }
    }

    pub fn y_scale(&self, label: &str, log: bool, reference: Option<f64>) -> Scale {
        let label = self.spec.frame.y_label.as_deref().unwrap_or(label).to_owned();
        Scale { label, log, guides: Vec::from_iter(reference), ..Scale::default() }
    }

    pub fn succeeded(&self, row: u32) -> bool {
        self.chosen.outcomes.succeeded[row as usize]
    }

    /// The rows that succeeded and have a cell in each of `columns`. The others are counted.
    pub fn drawable(&mut self, rows: &[u32], columns: &[&Column]) -> Vec<u32> {
        let is_drawable = |&row: &u32| self.succeeded(row) && columns.iter().all(|column| !column.get(row).is_null());
        let drawable: Vec<u32> = rows.iter().copied().filter(is_drawable).collect();
        self.undrawn += rows.len() - drawable.len();
        drawable
    }

    pub fn paint(&mut self, name: &str, shape: Shape) -> Paint {
        let entry = self.series.entry(name.to_owned());
        let paint = Paint::Series(entry.index());
        entry.or_insert(shape);
        paint
    }

    /// The rows of each series.
    pub fn series(&mut self, rows: &[u32], shape: Shape) -> Result<Vec<(Paint, Part)>> {
        let parts = self.arrangement.parts(self.table, self.spec.series(), rows, false)?;
        if parts.len() > MOST_SERIES {
            let message = format!("this figure has {} series, and the limit is {MOST_SERIES}", parts.len());
            return Err(Diagnostic::new(Code::Limit, message).help("narrow it with `where` or `panel`"));
        }
        Ok(parts.into_iter().map(|part| (self.paint(&part.name, shape), part)).collect())
    }

    /// Adds a row to the figure's CSV file.
    pub fn record(&mut self, columns: &str, series: &str, cells: &[Cell]) {
        let numbers = self.numbers.get_or_insert_with(|| TableBuilder::new("", &format!("panel series {columns}")));
        numbers.push(None, [self.title.as_str().into(), series.into()].into_iter().chain(cells.iter().copied()));
    }
}
