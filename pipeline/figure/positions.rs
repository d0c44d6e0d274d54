//! Where rows lie along an axis: at a name, a number or a date.

use super::canvas::Canvas;
use super::categories::Categories;
use super::layer::key_of;
use super::sketch::{Quantity, Scale};
use crate::base::diagnostic::{Code, Diagnostic, Result, excerpt};
use crate::frame::unit::{SECOND, Unit};
use crate::frame::{Cell, Column};
use crate::recipe::{ScaleKind, ScaleSpec, Share};
use crate::sniff::quantity::instant;

/// The year 3000, in Unix time.
const LATEST_DATE: f64 = 32_503_680_000.0;
/// In 1973. A smaller number without a unit is rather a year, a spreadsheet's day, or 20260301.
const EARLIEST_UNIX_TIME: f64 = 1e8;

/// A column of numbers, or of dates as seconds since 1970.
#[derive(Clone, Copy)]
pub struct Numbers<'a> {
    pub column: &'a Column,
    /// For dates, how many seconds 1 is.
    seconds: Option<f64>,
}

impl<'a> Numbers<'a> {
    /// For the x axis.
    pub fn new(canvas: &Canvas<'a>, name: &str, rows: &[u32]) -> Result<Self> {
        let table = canvas.table();
        if canvas.spec.x.scale != Some(ScaleKind::Date) {
            return Ok(Self { column: table.numbers(name)?, seconds: None });
        }
        let column = table.column(name)?;
        let unit = column.unit.as_deref().and_then(Unit::known).filter(|unit| unit.dimension == SECOND);
        let numbers = Self { column, seconds: Some(unit.as_ref().map_or(1.0, |unit| unit.factor)) };
        let is_no_date = |&&row: &&u32| match column.get(row) {
            Cell::Null => false,
            cell if unit.is_none() && cell.number().is_some_and(|number| number < EARLIEST_UNIX_TIME) => true,
            _ => numbers.at(row).is_none_or(|at| at.abs() > LATEST_DATE),
        };
        let Some(&row) = rows.iter().find(is_no_date) else { return Ok(numbers) };
        let message = format!("`{name}` must hold dates, but holds {}", excerpt(&column.get(row).to_string()));
        let help = format!(
            "write dates as 2026-03-01 or 2026-03-01T14:30:00; give Unix times their unit, as in `units = {{ {name} = \"ms\" }}`"
        );
        Err(table.at_row(row, Diagnostic::new(Code::UnfitRows, message).help(help)))
    }

    pub fn at(self, row: u32) -> Option<f64> {
        match (self.column.get(row), self.seconds) {
            (Cell::Text(text), Some(_)) => instant(text),
            (cell, seconds) => Some(cell.number()? * seconds.unwrap_or(1.0)),
        }
    }
}

/// The rows at one place of an axis.
pub struct Spot {
    /// `None` for a category that is not shown.
    pub position: Option<f64>,
    pub rows: Vec<u32>,
}

pub struct Positions<'a> {
    pub columns: Vec<&'a Column>,
    /// `None` on an axis of names.
    pub numbers: Option<Numbers<'a>>,
}

impl Canvas<'_> {
    pub fn quantity(&self, column: &Column) -> Quantity {
        let (header, unit) = self.arrangement.header(column);
        // A comparison's measure is headed by the name of the column that it came from.
        let name = if *header == column.name || header.has_markup() { header } else { self.arrangement.label(&header) };
        Quantity { names_unit: unit.is_none() || name.ends_with([')', ']']), name, unit: column.unit.clone() }
    }
}

impl<'a> Positions<'a> {
    /// The first layer on a scale decides whether it has names: if its kind wants them, or its column holds text.
    pub fn new(
        canvas: &mut Canvas<'a>,
        scale: &mut Scale,
        spec: &ScaleSpec,
        names: &[String],
        rows: &[u32],
        wants: Wants,
    ) -> Result<Self> {
        let table = canvas.table();
        let columns: Vec<&Column> = names.iter().map(|name| table.column(name)).collect::<Result<_>>()?;
        let is_text = columns[0].cells.has_text() && spec.scale != Some(ScaleKind::Date);
        if scale.quantity.is_none() && (wants != Wants::Numbers || is_text) {
            let axis = if std::ptr::eq(spec, &canvas.spec.x) { Share::X } else { Share::Y };
            let is_shared = canvas.spec.frame.share.is_some_and(|share| share == axis || share == Share::Both);
            let rows = if is_shared { &canvas.layer.rows } else { rows };
            scale.categories = Some(Categories::new(canvas, rows, names, spec, wants == Wants::Cells)?);
            scale.quantity = Some(canvas.quantity(columns[0]));
        }
        if scale.categories.is_some() {
            return Ok(Self { columns, numbers: None });
        }
        if columns.len() > 1 {
            return Err(
                Diagnostic::new(Code::UnfitRows, "an axis of numbers has only one level").help("give `x` one column")
            );
        }
        scale.show(canvas.quantity(columns[0]))?;
        Ok(Self { numbers: Some(Numbers::new(canvas, &names[0], rows)?), columns })
    }

    /// In the order of the axis. Rows without a place are counted.
    pub fn split(&self, canvas: &mut Canvas, scale: &Scale, rows: &[u32]) -> Result<Vec<Spot>> {
        let (rows, nameless): (Vec<u32>, Vec<u32>) =
            rows.iter().partition(|&&row| self.columns.iter().all(|column| !column.get(row).is_null()));
        canvas.leave_out(&nameless);
        let Some(categories) = &scale.categories else {
            let numbers = self.numbers.expect("an axis has names or numbers");
            let mut placed: Vec<(f64, u32)> = rows.iter().filter_map(|&row| Some((numbers.at(row)?, row))).collect();
            placed.sort_by(|a, b| a.0.total_cmp(&b.0));
            let spot = |same: &[(f64, u32)]| Spot {
                position: Some(same[0].0),
                rows: same.iter().map(|&(_, row)| row).collect(),
            };
            return Ok(placed.chunk_by(|a, b| a.0 == b.0).map(spot).collect());
        };

        let names: Vec<String> = self.columns.iter().map(|column| column.name.clone()).collect();
        let mut spots = std::collections::BTreeMap::new();
        for part in canvas.arrangement.parts(canvas.table(), &names, &rows, true)? {
            match categories.all.get_full(&key_of(canvas.table(), &names, part.rows[0])) {
                Some((at, _, category)) => {
                    spots
                        .entry(at)
                        .or_insert(Spot { position: category.position, rows: Vec::new() })
                        .rows
                        .extend(part.rows);
                }
                None => {
                    canvas.caveat("Some points have no place on the axis, and are not drawn.");
                    let help = "the figure's own kind gives the categories; leave the others out with `where`";
                    canvas.warn_of_case(
                        Code::NotShown,
                        "has a layer with categories that its axis lacks",
                        help,
                        &part.name,
                    );
                }
            }
        }
        Ok(spots.into_values().collect())
    }

    /// The least distance between two positions.
    pub fn pitch(&self, rows: &[u32]) -> f64 {
        let Some(numbers) = self.numbers else { return 1.0 };
        let sorted = crate::stats::sorted(&rows.iter().filter_map(|&row| numbers.at(row)).collect::<Vec<_>>());
        sorted.windows(2).map(|pair| pair[1] - pair[0]).filter(|&gap| gap > 0.0).reduce(f64::min).unwrap_or(1.0)
    }

    /// Whether the series only colour the categories, and so need no room beside each other.
    pub fn tells_series(&self, canvas: &Canvas) -> bool {
        let is_on_axis = |series: &Column| self.columns.iter().any(|&column| std::ptr::eq(column, series));
        canvas.layer.series_columns().iter().all(|name| canvas.table().find(name).is_some_and(is_on_axis))
    }

    /// The cell of the inner level.
    pub fn cell(&self, row: u32) -> Cell<'a> {
        self.columns[self.columns.len() - 1].get(row)
    }

    /// The cell of the outer level, if there is one.
    pub fn group(&self, row: u32) -> Option<Cell<'a>> {
        if let [outer, _] = self.columns[..] { Some(outer.get(row)) } else { None }
    }

    pub fn name(&self, row: u32) -> String {
        self.columns.iter().map(|column| column.get(row).to_string()).collect::<Vec<_>>().join("/")
    }

    /// As in `threads = 4`.
    pub fn describe(&self, row: u32) -> String {
        self.columns
            .iter()
            .map(|column| format!("{} = {}", column.name, column.get(row)))
            .collect::<Vec<_>>()
            .join(", ")
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Wants {
    Numbers,
    Names,
    /// Names without gaps or margins.
    Cells,
}
