//! What a kind of figure draws from, and where it leaves what is not a mark.

use indexmap::{IndexMap, IndexSet};

use super::layer::{Layer, MEASURE_NAME};
use super::model::{Datum, Paint, Series, Shape};
use super::numbers::{Heading, MarkRows, SheetBuilder};
use super::style::Style;
use crate::analyze::Selection;
use crate::analyze::arrange::{Arrangement, Part};
use crate::analyze::baselines::Baselines;
use crate::base::diagnostic::{Code, Diagnostic, Result, Warnings};
use crate::frame::{Cell, Column, Table};
use crate::recipe::{Colour, FigureLayer, FigureSpec, Recipe, ScaleSpec, Side};
use crate::text::{NamedValues, Phrase};

const MOST_SERIES: usize = 200;
/// Of bars on the right axis, which stand behind the rest.
const PALE: Colour = Colour(0xDDDDDD);

pub struct Canvas<'a> {
    pub recipe: &'a Recipe,
    pub spec: &'a FigureSpec,
    pub chosen: &'a Selection,
    pub named_values: &'a NamedValues,
    pub arrangement: &'a Arrangement<'a>,
    /// The layer being drawn.
    pub layer: &'a Layer<'a>,
    pub baselines: Option<&'a Baselines<'a>>,
    /// The title of the panel being drawn.
    pub title: Phrase,
    pub warnings: &'a mut Warnings,
    pub series: IndexMap<String, Series>,
    pub methods: IndexSet<String>,
    pub caveats: IndexSet<String>,
    /// By the layer's place.
    pub sheets: IndexMap<usize, SheetBuilder>,
    /// Rows that failed or lack a number, each with its table.
    pub undrawn: foldhash::HashSet<(*const Table, u32)>,
}

impl<'a> Canvas<'a> {
    pub fn table(&self) -> &'a Table {
        &self.layer.table
    }

    pub fn y_spec(&self) -> &'a ScaleSpec {
        self.spec.y_of(self.layer.spec)
    }

    /// The layer whose ratios the y axis of this one shows.
    pub fn relative_layer(&self) -> Option<&'a FigureLayer> {
        let side = self.layer.spec.own.axis;
        self.spec.layers.iter().find(|layer| layer.own.axis == side && layer.estimation.relative_to.is_some())
    }

    /// Puts an error at a key of the layer.
    pub fn at(&self, key: &str) -> impl Fn(Diagnostic) -> Diagnostic + use<> {
        let place = self.recipe.place_in_layer(&self.chosen.name, self.layer.at, key);
        move |error| error.at(&place)
    }

    pub fn method(&mut self, note: impl Into<String>) {
        self.methods.insert(note.into());
    }

    pub fn caveat(&mut self, note: impl Into<String>) {
        self.caveats.insert(note.into());
    }

    /// `what` follows the figure's name.
    pub fn warning(&self, code: Code, what: &str, help: &str) -> Diagnostic {
        Diagnostic::new(code, format!("the figure `{}` {what}", self.chosen.name)).help(help)
    }

    pub fn warn(&mut self, code: Code, what: &str, help: &str) {
        self.warnings.add(self.warning(code, what, help));
    }

    /// `case` is told with the panel that it is in.
    pub fn warn_of_case(&mut self, code: Code, what: &str, help: &str, case: &str) {
        let panel = if self.title.is_empty() { String::new() } else { format!(" ({})", self.title) };
        self.warnings.add_case(self.warning(code, what, help), format_args!("{case}{panel}"));
    }

    pub fn warn_of_negatives(&mut self) {
        self.caveat("Negative values have no place on a log axis, and lie at its edge.");
        let help = "use a linear or a symlog axis, or leave them out with `where`";
        self.warn(Code::NotPositive, "has negative values, which a log axis cannot show", help);
    }

    /// `mark` is what lacks it, such as `box`.
    pub fn warn_of_no_geomean(&mut self, mark: &str, help: &str, case: &str) {
        self.caveat(format!("A {mark} with values of 0 or less has no geomean."));
        self.warn_of_case(Code::NotPositive, "has values of 0 or less, of which no geomean can be taken", help, case);
    }

    pub fn start_panel(&mut self, table: &Table, part: &Part) {
        let mut words = Vec::new();
        for column in self.spec.frame.panel.iter().filter_map(|name| table.find(name)) {
            match column.get(part.rows[0]) {
                Cell::Null => {}
                Cell::Text(text) => words.push(self.arrangement.label(text)),
                // `4` alone says nothing.
                number => words.push(self.arrangement.header(column).0 + format!("={number}")),
            }
        }
        self.title = Phrase::join(words, ", ");
    }

    pub fn optional(&self, name: Option<&str>) -> Result<Option<&'a Column>> {
        name.map(|name| self.table().numbers(name)).transpose()
    }

    pub fn leave_out(&mut self, rows: &[u32]) {
        let layer = self.layer;
        self.undrawn.extend(rows.iter().map(|&row| (std::sync::Arc::as_ptr(layer.source), layer.origin(row))));
    }

    /// The rows that succeeded and have a cell in each of `columns`. The others are counted.
    pub fn drawable(&mut self, rows: &[u32], columns: &[&Column]) -> MarkRows {
        let is_drawable =
            |&row: &u32| self.layer.succeeded(row) && columns.iter().all(|column| !column.get(row).is_null());
        let (rows, left_out): (Vec<u32>, Vec<u32>) = rows.iter().copied().partition(is_drawable);
        self.leave_out(&left_out);
        MarkRows { rows, left_out, ..MarkRows::default() }
    }

    fn label_of_series(&self, name: &str) -> Phrase {
        let label_of_part = |part: &str| match self.layer.source.find(part) {
            Some(column) if self.layer.has_several_measures() => self.arrangement.header(column).0,
            _ => self.arrangement.label(part),
        };
        let of_layer = self.layer.spec.own.name.as_ref().filter(|own| ***own == *name && own.has_markup());
        match of_layer.or(self.arrangement.given(name)) {
            Some(label) => label.clone(),
            None => Phrase::join(name.split(", ").map(label_of_part), ", "),
        }
    }

    /// `colour` is its own, whatever the other names have.
    pub fn paint_in(&mut self, name: &str, shape: Shape, colour: Option<Colour>) -> Paint {
        if let (Some(colour), "") = (colour, name) {
            return Paint::Ink(colour);
        }
        if !self.series.contains_key(name) {
            let label = self.label_of_series(name);
            let series =
                Series { name: name.to_owned(), label, colour, style: Style::nth(0, None), shapes: Vec::new() };
            self.series.insert(name.to_owned(), series);
        }
        let (at, _, series) = self.series.get_full_mut(name).expect("it was just put there");
        if !series.shapes.contains(&shape) {
            series.shapes.push(shape);
        }
        Paint::Series(at)
    }

    pub fn paint(&mut self, name: &str, shape: Shape) -> Paint {
        let own = &self.layer.spec.own;
        // In one colour, series have nothing for a legend to tell.
        if let Some(colour) = own.color
            && !name.is_empty()
        {
            return self.paint_in(own.name.as_deref().unwrap_or(""), shape, Some(colour));
        }
        let is_backdrop = name.is_empty() && own.axis == Side::Right && shape == Shape::Area;
        let colour = if is_backdrop { own.color.or(Some(PALE)) } else { own.color };
        let name = if name.is_empty() { own.name.as_deref().unwrap_or("") } else { name };
        self.paint_in(name, shape, colour)
    }

    /// The rows of each series. Several measures keep the order in which they are listed.
    pub fn split_series(&self, rows: &[u32]) -> Result<Vec<Part>> {
        let parts = self
            .arrangement
            .parts(self.table(), self.layer.spec.kind.series(), rows, self.layer.source.is_tally)
            .map_err(self.at("series"))?;
        if !self.layer.has_several_measures() {
            return Ok(parts);
        }
        let listed = self.layer.spec.kind.measures();
        let mut finer = Vec::new();
        for part in parts {
            let mut measures = self.arrangement.parts(self.table(), &[MEASURE_NAME.to_owned()], &part.rows, true)?;
            measures.sort_by_key(|measure| listed.iter().position(|&name| name == measure.name));
            for Part { name, rows } in measures {
                finer.push(Part {
                    name: if part.name.is_empty() { name } else { format!("{}, {name}", part.name) },
                    rows,
                });
            }
        }
        Ok(finer)
    }

    /// The series that are drawn.
    pub fn series(&mut self, rows: &[u32], shape: Shape) -> Result<Vec<(Paint, Part)>> {
        let mut parts = self.split_series(rows)?;
        if parts.len() > MOST_SERIES {
            self.caveat(format!("Only the first {MOST_SERIES} series of a panel are shown."));
            let what = format!("shows only the first {MOST_SERIES} series of a panel");
            let case = format!("of {}", parts.len());
            self.warn_of_case(Code::NotShown, &what, "narrow it with `where` or `panel`", &case);
            parts.truncate(MOST_SERIES);
        }
        Ok(parts.into_iter().map(|part| (self.paint(&part.name, shape), part)).collect())
    }

    /// Says what the layer's numbers are, before the first is recorded.
    pub fn start_sheet(&mut self, heading: Heading) {
        self.sheets.entry(self.layer.at).or_insert_with(|| SheetBuilder::new(heading));
    }

    /// Adds a row to the figure's numbers. All rows of a layer have the same columns.
    pub fn record(&mut self, series: &str, cells: &[(&str, Cell)], mark_rows: &MarkRows) -> Datum {
        let layer = self.layer;
        let (sheet, _, builder) = self.sheets.get_full_mut(&layer.at).expect("a kind starts its sheet first");
        let record = builder.push([&self.title, series], cells, mark_rows, |row| layer.origin(row));
        Datum { sheet: sheet as u32, record }
    }
}
