//! The rows of a layer, ready to be drawn. Several columns of measures become one, and a column that names them.

use std::sync::Arc;

use foldhash::HashMap;

use super::numbers::{MarkRows, SharedRows};
use crate::analyze::arrange::{self, Arrangement};
use crate::analyze::baselines::Baselines;
use crate::analyze::summarise::{Marks, Summariser};
use crate::analyze::unpivot::interleaved;
use crate::analyze::{Selection, outcome};
use crate::base::diagnostic::{Result, Warnings};
use crate::frame::{Cell, Column, Outcomes, Table};
use crate::recipe::{Bars, FigureLayer, FigureSpec, Fit, Kind, Lines, Population, Stacking};
use crate::stats::Aggregate;
use crate::text::number::in_full;

/// The column that says which of several measures a row holds.
pub const MEASURE_NAME: &str = "the measure";
const MEASURE: &str = "_value";

pub struct Layer<'a> {
    /// Its place among the figure's layers.
    pub at: usize,
    pub spec: &'a FigureLayer,
    pub source: &'a Arc<Table>,
    /// Of the rows of `table`.
    pub outcomes: Arc<Outcomes>,
    /// The source, or with several measures a row for each of them.
    pub table: Arc<Table>,
    pub rows: Vec<u32>,
    /// For each row of `table`, its row in the source, unless they are the same.
    origins: Option<Vec<u32>>,
    /// The figure's panel columns that the table has.
    panel_columns: Vec<String>,
    rows_by_panel: HashMap<Vec<String>, Vec<u32>>,
    /// For the kinds that make one number of several rows.
    pub summariser: Option<Summariser>,
    /// For boxes whose geometric means are joined.
    pub geomeans: Option<Summariser>,
}

pub fn key_of(table: &Table, columns: &[String], row: u32) -> Vec<String> {
    columns.iter().filter_map(|name| table.find(name)).map(|column| in_full(column.get(row))).collect()
}

/// `rows` once for each of `measures`.
fn lengthened(table: &Table, rows: &[u32], measures: &[&str]) -> Result<(Table, Vec<u32>)> {
    let columns: Vec<&Column> = measures.iter().map(|name| table.numbers(name)).collect::<Result<_>>()?;
    let origins: Vec<u32> = rows.iter().flat_map(|&row| std::iter::repeat_n(row, columns.len())).collect();
    let pairs = || rows.iter().flat_map(|&row| columns.iter().map(move |column| (column, row)));
    let mut values = interleaved(MEASURE, &columns.iter().copied().map(Some).collect::<Vec<_>>(), rows)?;
    values.unit = values.unit.or(columns.iter().find_map(|column| column.unit.clone()));
    values.label = Some(String::new());
    let mut all = table.take(&origins);
    all.extend([Column::new(MEASURE_NAME, pairs().map(|(column, _)| Cell::from(&column.name)).collect()), values]);
    let dropped = table.dropped.iter().map(|column| column.take(&origins)).collect();
    Ok((Table { dropped, ordered: table.ordered, ..Table::new(&table.name, all) }, origins))
}

impl<'a> Layer<'a> {
    pub fn new(
        figure: &'a FigureSpec,
        chosen: &'a Selection,
        at: usize,
        arrangement: &Arrangement,
        warnings: &mut Warnings,
    ) -> Result<Self> {
        let spec = &figure.layers[at];
        let (source, mut rows, outcomes) = match at.checked_sub(1).map(|at| &chosen.layers[at]) {
            Some(layer) => (&layer.table, layer.rows.clone(), &layer.outcomes),
            None => (&chosen.table, chosen.rows.clone(), &chosen.outcomes),
        };
        if chosen.comparison.is_none() {
            for column in spec
                .kind
                .axes()
                .into_iter()
                .chain(spec.extents())
                .filter_map(|name| source.find(name))
                .filter(|column| !column.cells.has_text())
            {
                outcome::raise_doubts(outcomes, column, &rows, warnings);
            }
        }

        let mut outcomes = outcomes.clone();
        let mut table = source.clone();
        let mut origins = None;
        if let measures @ [_, _, ..] = &spec.kind.measures()[..] {
            let (long, from) = lengthened(source, &rows, measures)?;
            rows = long.all_rows();
            table = Arc::new(long);
            outcomes = Arc::new(outcomes.take(&from));
            origins = Some(from);
        }
        let panel_columns: Vec<String> =
            figure.frame.panel.iter().filter(|name| table.find(name).is_some()).cloned().collect();
        let mut layer = Self {
            at,
            spec,
            source,
            outcomes,
            table,
            rows,
            origins,
            panel_columns,
            rows_by_panel: HashMap::default(),
            summariser: None,
            geomeans: None,
        };
        let is_distribution = matches!(spec.kind, Kind::Box(_) | Kind::Violin(_));
        layer.summariser = layer.summariser(figure, is_distribution.then_some(Aggregate::Median), warnings)?;
        if matches!(&spec.kind, Kind::Box(boxes) if boxes.geomean) {
            layer.geomeans = layer.summariser(figure, Some(Aggregate::Geomean), warnings)?;
        }
        if let (0, Some(by)) = (at, &figure.display.sort) {
            let merged = layer.with_numbers_of_marks(by);
            arrange::sort(&merged, &layer.outcomes, by, figure.display.better, &mut layer.rows)?;
        }
        for part in arrangement.parts(&layer.table, &layer.panel_columns, &layer.rows, true)? {
            let panel = key_of(&layer.table, &layer.panel_columns, part.rows[0]);
            layer.rows_by_panel.entry(panel).or_default().extend(part.rows);
        }
        Ok(layer)
    }

    /// The table in which each row has its mark's number, in the measures among the keys of `sort`. A stack is one mark,
    /// unless `sort` names its segments.
    fn with_numbers_of_marks(&self, sort: &[String]) -> Table {
        let table = &self.table;
        let Some(own) = &self.summariser else { return table.with_columns(Vec::new()) };
        let keys = Vec::from_iter(sort.iter().filter_map(|name| table.position(name.trim_start_matches('-'))));
        let (mut by, mut segments) = self.mark_columns();
        if segments.iter().any(|at| keys.contains(at)) {
            by.append(&mut segments);
        }
        let marks = table.groups_among(&by, &self.rows);
        let mut merged = Vec::new();
        for at in keys {
            let column = &table.columns[at];
            let is_result = column.is_measured() || self.spec.kind.measures().contains(&column.name.as_str());
            if !is_result || by.contains(&at) || marks.len() == self.rows.len() {
                continue;
            }
            let other = Summariser::new(table, &self.outcomes, &own.design, at, own.aggregate);
            let summariser = if at == own.measure { own } else { &other };
            let mut numbers = vec![None; table.len()];
            for rows in marks.iter() {
                let terms = summariser.summarise(&table.groups_among(&segments, rows), |summary| summary.value);
                let number = terms.into_iter().flatten().reduce(|a, b| a + b);
                for &row in rows {
                    numbers[row as usize] = number;
                }
            }
            merged.push(column.with_cells(numbers.into_iter().map(Cell::from).collect()));
        }
        table.with_columns(merged)
    }

    fn positions(&self, names: &[String]) -> Vec<usize> {
        names.iter().filter_map(|name| self.table.position(name)).collect()
    }

    /// The columns in which the rows of a mark agree, and those that part a stack into segments.
    fn mark_columns(&self) -> (Vec<usize>, Vec<usize>) {
        let place = [self.positions(&self.panel_columns), self.positions(&self.place_columns())].concat();
        let series = self.positions(&self.series_columns());
        if self.is_stacked() { (place, series) } else { ([place, series].concat(), Vec::new()) }
    }

    /// The columns that give a mark its place.
    fn place_columns(&self) -> Vec<String> {
        let mut names: Vec<String> = self.spec.kind.categories().into_iter().map(String::from).collect();
        if let Kind::Lines(Lines { x, .. }) | Kind::Fit(Fit { x, .. }) = &self.spec.kind {
            names.push(x.to_string());
        }
        names
    }

    /// `aggregate` overrules the layer's own.
    fn summariser(
        &self,
        figure: &FigureSpec,
        aggregate: Option<Aggregate>,
        warnings: &mut Warnings,
    ) -> Result<Option<Summariser>> {
        let (table, kind) = (&self.table, &self.spec.kind);
        // A fit goes through the points that the figure draws.
        let estimation = match (kind, figure.kind()) {
            (Kind::Bars(_) | Kind::Lines(_) | Kind::Heatmap(_) | Kind::Box(_) | Kind::Violin(_), _) => {
                &self.spec.estimation
            }
            (Kind::Fit(_), Kind::Lines(lines)) if self.spec.own.from.is_none() && lines.repeats.is_empty() => {
                &figure.layers[0].estimation
            }
            _ => return Ok(None),
        };
        let panels = self.positions(&self.panel_columns);
        let (by, segments) = self.mark_columns();
        let named = [vec![&*self.measure()?.name], kind.measures(), self.spec.extents()].concat();
        let measures: Vec<usize> = named.iter().filter_map(|name| table.position(name)).collect();
        // Resampled repeats have a row each at every point, so no rows are left to find dimensions in.
        let rows = if matches!(kind, Kind::Lines(lines) if !lines.repeats.is_empty()) { &[] } else { &self.rows[..] };
        let (apart, aggregate) =
            ([&by[..], &segments].concat(), aggregate.or(estimation.aggregate).unwrap_or_default());
        let mut summariser = Summariser::over(table, &self.outcomes, rows, &apart, &measures, aggregate);
        summariser.better = figure.display.better.or(summariser.better);
        let is_of_quartiles = aggregate == Aggregate::Median && matches!(kind, Kind::Box(_) | Kind::Violin(_));
        let population = if is_of_quartiles { Some(Population::Own) } else { figure.display.population };
        let marks =
            Marks { by: &by, panels: &panels, segments: &segments, is_relative: estimation.relative_to.is_some() };
        summariser.for_marks(&self.rows, &marks, population, warnings).map(Some)
    }

    /// The number that stands for some rows in a column, counted as the layer's own are.
    pub fn summary_of(&self, name: &str, rows: &[u32], aggregate: Aggregate) -> Result<Option<f64>> {
        let at = self.table.locate(&self.table.numbers(name)?.name)?;
        let summariser = match &self.summariser {
            Some(own) => Summariser::new(&self.table, &self.outcomes, &own.design, at, aggregate),
            None => Summariser::over(&self.table, &self.outcomes, rows, &[], &[at], aggregate),
        };
        Ok(summariser.summary(rows).value)
    }

    /// Its rows in the panel that has this row of the first layer.
    pub fn rows_beside(&self, first: &Table, row: u32) -> &[u32] {
        self.rows_by_panel.get(&key_of(first, &self.panel_columns, row)).map_or(&[], Vec::as_slice)
    }

    pub fn origin(&self, row: u32) -> u32 {
        self.origins.as_ref().map_or(row, |origins| origins[row as usize])
    }

    pub fn share(&self, mark_rows: &MarkRows) -> Arc<SharedRows> {
        let origins = |rows: &[u32]| rows.iter().map(|&row| self.origin(row)).collect();
        Arc::new(SharedRows { rows: origins(&mark_rows.rows), left_out: origins(&mark_rows.left_out) })
    }

    /// The rows of the figure's own table that it stands for; none if the layer has another.
    pub fn origins(&self, mark_rows: &MarkRows) -> Vec<Arc<SharedRows>> {
        if self.spec.own.from.is_some() {
            return Vec::new();
        }
        let mut origins = vec![self.share(mark_rows)];
        origins.extend(mark_rows.shared.iter().cloned());
        origins
    }

    pub fn succeeded(&self, row: u32) -> bool {
        self.outcomes.succeeded(row)
    }

    pub fn row_name(&self, row: u32) -> String {
        self.source.row_name(self.origin(row))
    }

    pub fn has_several_measures(&self) -> bool {
        self.origins.is_some()
    }

    pub fn measure(&self) -> Result<&Column> {
        self.table.numbers(if self.has_several_measures() { MEASURE } else { self.spec.kind.measures()[0] })
    }

    /// The measures, as an explanation names them.
    pub fn subject(&self) -> String {
        let names = self.spec.kind.measures().join(" or ");
        if self.has_several_measures() { format!("the series' column ({names})") } else { names }
    }

    /// What tells its numbers from those of the other layers.
    pub fn title(&self, figure: &FigureSpec) -> String {
        if self.at == 0 {
            return String::new();
        }
        let title = |layer: &FigureLayer| layer.own.name.as_deref().unwrap_or(&layer.kind_name).to_owned();
        match figure.layers[1..=self.at].iter().filter(|other| title(other) == title(self.spec)).count() {
            1 => title(self.spec),
            nth => format!("{} {nth}", title(self.spec)),
        }
    }

    /// What chose its rows, as it follows a definition.
    pub fn condition(&self, figure: &FigureSpec) -> String {
        let own = &self.spec.own;
        let of_figure = if own.from.is_some() { &None } else { &figure.display.condition };
        match (of_figure, &own.condition) {
            (Some(first), Some(second)) => format!(", where ({first}) AND ({second})"),
            (Some(only), None) | (None, Some(only)) => format!(", where {only}"),
            (None, None) => String::new(),
        }
    }

    pub fn series_columns(&self) -> Vec<String> {
        let mut columns = self.spec.kind.series().to_vec();
        if self.has_several_measures() {
            columns.push(MEASURE_NAME.to_owned());
        }
        columns
    }

    pub fn is_stacked(&self) -> bool {
        matches!(self.spec.kind, Kind::Bars(Bars { stack, .. }) if stack != Stacking::None)
    }

    /// The baseline of a segment is a whole stack.
    pub fn baselines(&self) -> Result<Option<Baselines<'_>>> {
        let Some(given) = &self.spec.estimation.relative_to else { return Ok(None) };
        let mut naming = self.panel_columns.clone();
        if !self.is_stacked() {
            naming.extend(self.series_columns());
        }
        naming.extend(self.place_columns());
        Baselines::new(&self.table, &self.rows, &naming, given).map(Some)
    }
}
