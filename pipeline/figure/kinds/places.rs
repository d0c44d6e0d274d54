//! The places of an annotation: each is a number, a column, a value's key, a category or a date.

use crate::base::diagnostic::{Code, Diagnostic, Result};
use crate::figure::canvas::Canvas;
use crate::figure::numbers::MarkRows;
use crate::figure::sketch::Scale;
use crate::frame::{Cell, Column, Groups, Value};
use crate::recipe::{FigureLayer, ScaleKind};
use crate::sniff::quantity::instant;
use crate::stats::Aggregate;
use crate::text::number::in_full;

/// Of one layer in one panel.
const MOST_ANNOTATIONS: usize = 2000;

/// A key of an annotation, and the scale that it lies on.
#[derive(Clone, Copy)]
pub struct Given<'g> {
    pub key: &'static str,
    pub value: Option<&'g Value>,
    /// `None` for a plain number, such as a slope.
    pub scale: Option<&'g Scale>,
    pub is_on_x: bool,
}

/// One annotation.
pub struct Instance<const N: usize> {
    /// A position for each key that is given.
    pub places: [Option<f64>; N],
    /// The same as the figure's numbers show them.
    pub cells: [Value; N],
    /// Those that gave its places; all of the panel's if none did.
    pub rows: Vec<u32>,
    /// Nothing if the recipe gives its places.
    pub mark_rows: MarkRows,
}

impl<'g> Given<'g> {
    pub fn on_x(key: &'static str, value: Option<&'g Value>, scale: &'g Scale) -> Self {
        Self { key, value, scale: Some(scale), is_on_x: true }
    }

    pub fn on_y(key: &'static str, value: Option<&'g Value>, scale: &'g Scale) -> Self {
        Self { key, value, scale: Some(scale), is_on_x: false }
    }

    pub fn plain(key: &'static str, value: Option<&'g Value>) -> Self {
        Self { key, value, scale: None, is_on_x: false }
    }

    fn column<'a>(&self, canvas: &Canvas<'a>) -> Option<&'a Column> {
        canvas.table().find(self.value?.cell().text()?)
    }

    /// `None` if an axis of names lacks it, as that of one panel may.
    fn position(&self, canvas: &Canvas, cell: Cell) -> Result<Option<f64>> {
        if let Some(categories) = self.scale.and_then(|scale| scale.categories.as_ref()) {
            return Ok(categories.position_of(&in_full(cell)));
        }
        let Cell::Text(text) = cell else { return Ok(cell.number()) };
        if self.is_on_x
            && canvas.spec.x.scale == Some(ScaleKind::Date)
            && let Some(seconds) = instant(text)
        {
            return Ok(Some(seconds));
        }
        let known = canvas.table().columns.iter().map(|column| &column.name).chain(canvas.named_values.0.keys());
        let message = format!("`{text}` is no number, no column of numbers and no value");
        Err(Diagnostic::new(Code::UnknownName, message).suggest(text, known))
    }

    /// A column must be in the unit of its axis.
    fn check_unit(&self, canvas: &Canvas) -> Result<()> {
        let (Some(column), Some(scale)) = (self.column(canvas), self.scale) else { return Ok(()) };
        let is_measure = |layer: &FigureLayer| layer.kind.measures().contains(&column.name.as_str());
        if !self.is_on_x && canvas.layer.spec.own.from.is_none() && canvas.relative_layer().is_some_and(is_measure) {
            let message = format!("`{}` holds absolute numbers, but its axis is relative to a baseline", column.name);
            return Err(
                Diagnostic::new(Code::UnfitRows, message).help("give a number, or a column of ratios from a view")
            );
        }
        match (column.unit.as_deref(), scale.unit()) {
            (Some(own), Some(axis)) if own != axis => {
                let message = format!("`{}` is in {own}, but its axis is in {axis}", column.name);
                Err(Diagnostic::new(Code::UnfitRows, message)
                    .help("bring it to the axis's unit with `convert`, or in a view"))
            }
            _ => Ok(()),
        }
    }

    /// What it says for some rows, which agree in it unless they are aggregated.
    fn value_for(&self, canvas: &Canvas, rows: &[u32], aggregation: Option<Aggregate>) -> Result<Value> {
        let Some(value) = self.value else { return Ok(Value::Null) };
        Ok(match (self.column(canvas), aggregation) {
            (Some(column), Some(aggregation)) if rows.iter().any(|&row| column.get(row).text().is_none()) => {
                Cell::from(canvas.layer.summary_of(&column.name, rows, aggregation)?).to_value()
            }
            (Some(column), _) => column.get(rows[0]).to_value(),
            (None, _) => value
                .cell()
                .text()
                .and_then(|key| canvas.named_values.0.get(key))
                .map_or(value, |named_value| &named_value.value)
                .clone(),
        })
    }
}

/// The rows of each annotation: one for each distinct place that columns give, or with `aggregate` one of all rows.
fn split(canvas: &mut Canvas, columns: &[&Column], rows: &[u32]) -> Result<Vec<Vec<u32>>> {
    if columns.is_empty() {
        // A `where` says in which panels it stands.
        let own = &canvas.layer.spec.own;
        let is_absent = rows.is_empty() && (own.from.is_some() || own.condition.is_some());
        return Ok(if is_absent { Vec::new() } else { vec![rows.to_vec()] });
    }
    let is_placed = |&row: &u32| canvas.layer.succeeded(row) && columns.iter().all(|column| !column.get(row).is_null());
    let (rows, unplaced): (Vec<u32>, Vec<u32>) = rows.iter().copied().partition(is_placed);
    let is_aggregated = canvas.layer.spec.estimation.aggregate.is_some();
    if is_aggregated {
        canvas.leave_out(&unplaced);
    }
    let telling = columns.iter().filter(|column| !is_aggregated || column.cells.has_text());
    let groups = Groups::among(&Vec::from_iter(telling.map(|column| &column.cells)), &rows);
    if groups.len() > MOST_ANNOTATIONS {
        let message = format!("this layer has more than {MOST_ANNOTATIONS} places in one panel, which is the limit");
        return Err(
            Diagnostic::new(Code::Limit, message).help("choose with `where`, or make one of them with `aggregate`")
        );
    }
    Ok(groups.iter().map(<[u32]>::to_vec).collect())
}

pub fn instances<const N: usize>(canvas: &mut Canvas, keys: [Given; N], rows: &[u32]) -> Result<Vec<Instance<N>>> {
    for given in &keys {
        given.check_unit(canvas).map_err(canvas.at(given.key))?;
    }
    let columns: Vec<&Column> = keys.iter().filter_map(|given| given.column(canvas)).collect();
    let aggregation = canvas.layer.spec.estimation.aggregate;
    let mut instances = Vec::new();
    for rows in split(canvas, &columns, rows)? {
        let mark_rows = MarkRows::of(if columns.is_empty() { &[] } else { &rows });
        let mut instance = Instance { places: [None; N], cells: [const { Value::Null }; N], rows, mark_rows };
        let mut is_placed = true;
        for (at, given) in keys.iter().enumerate().filter(|(_, given)| given.value.is_some()) {
            let value = given.value_for(canvas, &instance.rows, aggregation).map_err(canvas.at(given.key))?;
            instance.places[at] = given.position(canvas, value.cell()).map_err(canvas.at(given.key))?;
            if instance.places[at].is_none() {
                is_placed = false;
                let case = format!("{} = {}", given.key, in_full(value.cell()));
                let help = "name one category, as `GROUP, NAME` on two levels, or choose the panels with `where`";
                canvas.warn_of_case(Code::NotShown, "has an annotation with no place on its axis", help, &case);
            }
            instance.cells[at] = value;
        }
        if is_placed {
            instances.push(instance);
        }
    }
    Ok(instances)
}
