//! `[figure]`: each kind is a preset over one model of axes and marks.

mod axes;
mod categories;
mod compared;
mod model;
mod numeric;
mod thin;

use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};

use self::axes::{Scale, Sketch};
pub use self::model::*;
use crate::analyze::Engine;
use crate::analyze::arrange::{self, Arrangement, Part};
use crate::analyze::compare::{Comparison, VIRTUAL_BEST};
use crate::base::diagnostic::{Code, Diagnostic, Result, counted};
use crate::data::{Cell, Column, Table, TableBuilder, Value};
use crate::recipe::{FigureKind, FigureSpec};

const MOST_SERIES: usize = 200;

/// What a kind of figure draws from, and where it leaves what is not a mark.
struct Canvas<'a> {
    spec: &'a FigureSpec,
    table: &'a Arc<Table>,
    arrangement: &'a Arrangement<'a>,
    succeeded: &'a [bool],
    /// Each series with what its entry in the legend shows.
    series: IndexMap<String, Shape>,
    notes: Vec<String>,
    numbers: Option<TableBuilder>,
    /// The title of the panel being drawn.
    title: String,
    /// Rows that failed or lack a number.
    undrawn: usize,
}

impl<'a> Canvas<'a> {
    fn setting(&self, key: &str, value: &Option<Value>) -> Result<String> {
        let absent = || {
            Diagnostic::new(
                Code::BadRecipe,
                format!("a figure of the kind {:?} needs `{key}`", self.spec.kind).to_lowercase(),
            )
        };
        value.as_ref().map(|name| name.cell().to_string()).ok_or_else(absent)
    }

    fn x(&self) -> Result<&'a Column> {
        self.table.column(&self.setting("x", &self.spec.x)?)
    }

    fn y(&self) -> Result<&'a Column> {
        self.table.numbers(&self.setting("y", &self.spec.y)?)
    }

    fn optional(&self, name: &Option<String>) -> Result<Option<&'a Column>> {
        name.as_ref().map(|name| self.table.numbers(name)).transpose()
    }

    fn scale(&self, column: &Column, label: &Option<String>, log: Option<bool>) -> Scale {
        let label = label.clone().unwrap_or_else(|| arrange::with_unit(self.arrangement.header(column)));
        Scale { label, log: log.unwrap_or(false), ..Scale::default() }
    }

    fn x_scale(&self, column: &Column) -> Scale {
        self.scale(column, &self.spec.x_label, self.spec.log_x)
    }

    fn y_scale(&self, column: &Column) -> Scale {
        Scale { guides: Vec::from_iter(self.spec.reference), ..self.scale(column, &self.spec.y_label, self.spec.log_y) }
    }

    /// The rows that succeeded and have a cell in each of `columns`. The others are counted.
    fn drawable(&mut self, rows: &[u32], columns: &[&Column]) -> Vec<u32> {
        let is_drawable =
            |row: &u32| self.succeeded[*row as usize] && columns.iter().all(|column| !column.get(*row).is_null());
        let drawable: Vec<u32> = rows.iter().copied().filter(is_drawable).collect();
        self.undrawn += rows.len() - drawable.len();
        drawable
    }

    fn paint(&mut self, name: &str, shape: Shape) -> Paint {
        let entry = self.series.entry(name.to_owned());
        let paint = Paint::Series(entry.index());
        entry.or_insert(shape);
        paint
    }

    /// The rows of each series.
    fn series(&mut self, rows: &[u32], shape: Shape) -> Result<Vec<(Paint, Part)>> {
        let parts = self.arrangement.parts(self.table, &self.spec.series, rows, false)?;
        if parts.len() > MOST_SERIES {
            return Err(Diagnostic::new(
                Code::Limit,
                format!("this figure has {} series, and the limit is {MOST_SERIES}", parts.len()),
            )
            .help("narrow it with `where` or `panel`"));
        }
        Ok(parts.into_iter().map(|part| (self.paint(&part.name, shape), part)).collect())
    }

    /// Adds a row to the figure's CSV file.
    fn record<'c>(&mut self, columns: &str, series: &str, cells: impl IntoIterator<Item = Cell<'c>>) {
        let numbers = self.numbers.get_or_insert_with(|| TableBuilder::new("", &format!("panel series {columns}")));
        let cells: Vec<Cell> = cells.into_iter().collect();
        numbers.push(None, [self.title.as_str().into(), series.into()].into_iter().chain(cells.iter().copied()));
    }

    fn sketch(&mut self, rows: &[u32], comparison: Option<&Comparison>) -> Result<Sketch> {
        match (self.spec.kind, comparison) {
            (FigureKind::Cactus, Some(comparison)) => compared::cactus(self, comparison, rows),
            (FigureKind::Profile, Some(comparison)) => compared::profile(self, comparison, rows),
            (FigureKind::Scatter, Some(comparison)) => compared::scatter(self, comparison, rows),
            (FigureKind::Cactus | FigureKind::Profile, None) => {
                Err(Diagnostic::new(Code::BadRecipe, "this kind of figure needs the name of a [compare] in `from`"))
            }
            (FigureKind::Scatter, None) => numeric::scatter(self, rows),
            (FigureKind::Lines, _) => numeric::lines(self, rows),
            (FigureKind::Histogram, _) => categories::histogram(self, rows),
            (FigureKind::Bars, _) => categories::bars(self, rows),
            (FigureKind::Box, _) => categories::boxes(self, rows),
            (FigureKind::Timeline, _) => categories::timeline(self, rows),
        }
    }

    /// Names a number by its column, since `4` alone says nothing.
    fn panel_title(&self, part: &Part) -> String {
        let cells = self
            .spec
            .panel
            .iter()
            .filter_map(|name| self.table.find(name))
            .map(|column| (column, column.get(part.rows[0])));
        let described = cells.filter(|(_, cell)| !cell.is_null()).map(|(column, cell)| match cell {
            Cell::Text(text) => self.arrangement.label(text),
            number => format!("{}={number}", self.arrangement.header(column).0),
        });
        described.collect::<Vec<_>>().join(", ")
    }
}

pub fn lay_out(engine: &mut Engine, name: &str, spec: &FigureSpec) -> Result<Figure> {
    let recipe = engine.recipe;
    let at = |key| move |error: Diagnostic| error.at(&recipe.place(&["figure", name, key]));
    let comparison = engine.comparisons.get(&spec.from).cloned();
    let table = comparison
        .as_ref()
        .map_or_else(|| engine.table(&spec.from), |comparison| Ok(comparison.runs.clone()))
        .map_err(at("from"))?;
    let mut rows = engine.rows_where(&table, spec.condition.as_deref(), &[]).map_err(at("where"))?;
    arrange::sort(&table, spec.sort.as_deref().unwrap_or_default(), &mut rows).map_err(at("sort"))?;
    let succeeded = engine.outcomes(&table, spec.solved.as_deref(), None).map_err(at("solved"))?.succeeded;
    if spec.aspect.is_some_and(|aspect| !(0.05..=3.0).contains(&aspect)) {
        return Err(at("aspect")(Diagnostic::new(Code::BadRecipe, "`aspect` must lie between 0.05 and 3")));
    }
    let arrangement = Arrangement::new(recipe, &spec.labels, &spec.order);
    let mut canvas = Canvas {
        spec,
        table: &table,
        arrangement: &arrangement,
        succeeded: &succeeded,
        series: IndexMap::new(),
        notes: Vec::new(),
        numbers: None,
        title: String::new(),
        undrawn: 0,
    };

    let mut parts = arrangement.parts(&table, &spec.panel, &rows, table.ordered).map_err(at("panel"))?;
    let most = spec.max_panels.unwrap_or(24).max(1);
    if parts.len() > most {
        canvas.notes.push(format!("Only the first {most} of {} panels are shown.", parts.len()));
        engine.warnings.say(
            Code::NotShown,
            format!(
                "the figure `{name}` shows {most} of its {} panels; choose some with `where`, or raise `max_panels`",
                parts.len()
            ),
        );
        parts.truncate(most);
    }
    let across = usize::from(spec.across.unwrap_or(2)).clamp(1, parts.len().max(1));
    let mut panels = Vec::new();
    for part in &parts {
        canvas.title = canvas.panel_title(part);
        panels.push(canvas.sketch(&part.rows, comparison.as_deref())?.into_panel(canvas.title.clone(), spec.aspect));
    }
    if parts.is_empty() {
        panels.push(canvas.sketch(&[], comparison.as_deref())?.into_panel(String::new(), spec.aspect));
        engine.warnings.say(Code::EmptyFigure, format!("the figure `{name}` has no rows to show"));
    }

    let Canvas { series, mut notes, numbers, undrawn, .. } = canvas;
    notes.extend((undrawn > 0).then(|| format!("Not drawn: {} that failed or had no value.", counted(undrawn, "row"))));
    notes.extend(thin::thin(&mut panels).then(|| "Points that cover each other are drawn once.".to_owned()));
    let of_columns =
        [&spec.x, &spec.y].into_iter().flatten().filter_map(|name| table.find(&name.cell().to_string())?.note.clone());
    let note = crate::analyze::arrange::with_values(engine, spec.note.as_deref());
    Ok(Figure {
        name: name.to_owned(),
        caption: crate::analyze::arrange::with_values(engine, spec.caption.as_deref()),
        notes: crate::analyze::arrange::distinct(
            note.into_iter().chain(notes).chain(of_columns).chain(table.notes.iter().cloned()),
        ),
        panels,
        across,
        series: series
            .into_iter()
            .map(|(name, shape)| Series { label: arrangement.label(&name), name, style: Style::default(), shape })
            .collect(),
        numbers: numbers.map(TableBuilder::finish),
        legend_inside: spec.legend_inside,
        own_pdf: spec.pdf.unwrap_or(recipe.figure_pdfs),
    })
}

/// Gives each name one style in all figures: the first that no name has which it ever stands beside.
///
/// A comparison's tools stand beside each other whether drawn or not, so results do not move their colours.
pub fn assign_styles(figures: &mut [Figure], engine: &Engine) {
    let mut companies: Vec<IndexSet<&str>> = Vec::new();
    for comparison in engine.comparisons.values() {
        let mut tools: Vec<&str> = comparison.tools.iter().map(String::as_str).chain([VIRTUAL_BEST]).collect();
        tools.sort_by_key(|tool| engine.recipe.order.iter().position(|listed| listed == tool).unwrap_or(usize::MAX));
        companies.push(tools.into_iter().collect());
    }
    companies.extend(figures.iter().map(|figure| figure.series.iter().map(|series| series.name.as_str()).collect()));
    let mut styles: foldhash::HashMap<String, usize> = foldhash::HashMap::default();
    for &name in companies.iter().flatten() {
        if !styles.contains_key(name) {
            let neighbours = companies.iter().filter(|company| company.contains(name)).flatten();
            let taken: foldhash::HashSet<usize> =
                neighbours.filter_map(|&neighbour| styles.get(neighbour).copied()).collect();
            styles.insert(name.to_owned(), (0..=taken.len()).find(|style| !taken.contains(style)).unwrap_or_default());
        }
    }
    figures
        .iter_mut()
        .flat_map(|figure| &mut figure.series)
        .for_each(|series| series.style = Style(styles[&series.name]));
}
