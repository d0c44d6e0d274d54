//! Warning of a mark whose rows do not belong together, or are not those of its baseline.

use foldhash::HashMap;
use indexmap::IndexSet;

use super::canvas::Canvas;
use super::layer::Layer;
use crate::base::diagnostic::Code;
use crate::frame::{Cell, Column, Role};
use crate::recipe::Aggregation;

type Names<'a> = IndexSet<Cell<'a>, foldhash::fast::RandomState>;

/// Compares what a mark and its baseline were run on: without the slowest benchmark, any tool looks fast.
pub struct Workloads<'a> {
    /// Those of the layer's source that may name a benchmark.
    columns: Vec<&'a Column>,
    /// By a baseline's first row, its names in each column.
    of_baselines: HashMap<u32, Vec<Names<'a>>>,
}

fn may_name_benchmarks(column: &Column) -> bool {
    match column.role {
        _ if column.name.starts_with('_') => false,
        Role::Benchmark | Role::Family => true,
        Role::Label | Role::Other => column.cells.has_text(),
        _ => false,
    }
}

fn names_in<'a>(column: &'a Column, rows: &[u32]) -> Names<'a> {
    let mut names = column.distinct_in(rows);
    names.shift_remove(&Cell::Null);
    names
}

impl<'a> Workloads<'a> {
    pub fn new(layer: &'a Layer) -> Self {
        // The baseline of a segment has all segments.
        let series: Vec<usize> =
            layer.spec.kind.series().iter().filter_map(|name| layer.source.position(name)).collect();
        let mut columns = Vec::new();
        for (at, column) in layer.source.columns.iter().enumerate() {
            if !series.contains(&at) && may_name_benchmarks(column) {
                columns.push(column);
            }
        }
        Self { columns, of_baselines: HashMap::default() }
    }

    fn difference(&mut self, own: &[u32], baseline: &[u32]) -> Option<String> {
        let of_baseline = self
            .of_baselines
            .entry(*baseline.first()?)
            .or_insert_with(|| self.columns.iter().map(|column| names_in(column, baseline)).collect());
        for (column, theirs) in self.columns.iter().zip(of_baseline) {
            let ours = names_in(column, own);
            // Names of which they share none, such as commits, belong to the tools.
            if !ours.iter().any(|name| theirs.contains(name)) {
                continue;
            }
            if let Some(name) = theirs.iter().find(|&name| !ours.contains(name)) {
                return Some(format!("lacks {} = {name}", column.name));
            }
            if let Some(name) = ours.iter().find(|&name| !theirs.contains(name)) {
                return Some(format!("has {} = {name}, which its baseline lacks", column.name));
            }
        }
        None
    }

    /// `own` are rows of the layer's table, and `baseline` of its source.
    pub fn compare(&mut self, canvas: &mut Canvas, own: &[u32], baseline: &[u32], place: &dyn Fn() -> String) {
        if own.len() <= 1 && baseline.len() <= 1 {
            return;
        }
        let layer = canvas.layer;
        let own: Vec<u32> = own.iter().map(|&row| layer.origin(row)).collect();
        // Repeats may differ in number, but a geomean is taken over benchmarks.
        let must_be_as_many = layer.spec.estimation.aggregate == Some(Aggregation::Geomean) && !layer.is_stacked();
        let difference = match self.difference(&own, baseline) {
            Some(difference) => difference,
            None if must_be_as_many && own.len() != baseline.len() => {
                format!("has {} against {} rows of its baseline", own.len(), baseline.len())
            }
            None => return,
        };
        let what = "has ratios whose two sides are of different benchmarks, as some failed or are absent";
        let help = "keep those that all have with `where`, or put the benchmarks in `x`";
        canvas.warn_of_case(Code::MissingRuns, what, help, &format!("{} {difference}", place()));
    }
}

/// A layer does not inherit the figure's series, and so may average them unasked.
pub fn warn_of_mixed_series(canvas: &mut Canvas, rows: &[u32]) {
    let layer = canvas.layer;
    if layer.at == 0 || layer.spec.estimation.aggregate.is_some() {
        return;
    }
    for column in canvas.spec.kind().series().iter().filter_map(|name| layer.table.find(name)) {
        if rows.iter().any(|&row| column.get(row) != column.get(rows[0])) {
            let what = format!("has a layer that averages rows which differ in `{}`", column.name);
            let help =
                format!("give the layer `series = {:?}`, or `aggregate = \"mean\"` if that is meant", column.name);
            canvas.warn(Code::MixedSeries, &what, &help);
        }
    }
}
