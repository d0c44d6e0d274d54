//! A bar for each series in each category, side by side or stacked.

use super::{stacks, summary};
use crate::base::diagnostic::Result;
use crate::figure::canvas::Canvas;
use crate::figure::categories::{orient, slot};
use crate::figure::estimate::{Estimate, Estimator};
use crate::figure::gaps::{PlacedSeries, place_series};
use crate::figure::model::{Anchor, Datum, Mark, Need, Paint, Point, Shape, error_bar, rectangle};
use crate::figure::notation::Writing;
use crate::figure::positions::{Positions, Wants};
use crate::figure::sketch::{BarEnd, Quantity, START, Sketch};
use crate::figure::wording::{ABSOLUTE, Subject};
use crate::frame::Cell;
use crate::recipe::{Bars, Kind, LabelFormat, MarkLabel, Side, Stacking};
use crate::text::Phrase;
use crate::text::notation::PERCENT;

/// A place on the axis, and what each series has there.
pub struct Cluster<'a> {
    /// `None` if it is not shown.
    pub position: Option<f64>,
    pub x: Cell<'a>,
    pub group: Option<Cell<'a>>,
    /// In the order of the series.
    pub bars: Vec<Bar>,
    /// A series has rows here that gave no bar.
    pub has_failure: bool,
    /// The series that lack their bar as their runs failed.
    pub failed: Vec<usize>,
}

pub struct Bar {
    pub series: usize,
    pub estimate: Estimate,
}

/// What the bars of one panel have in common.
pub struct Chart<'a> {
    pub options: &'a Bars,
    pub estimator: Estimator<'a>,
    pub series: Vec<PlacedSeries>,
    pub writing: Writing<'a>,
    pub pitch: f64,
    /// How far the bars stand beside their category's middle.
    pub shift: f64,
    /// The series only colour the categories.
    pub stand_alone: bool,
    /// Where bars start.
    pub foot: f64,
}

/// A bar that is recorded, with its labels.
pub struct Recorded {
    pub datum: Datum,
    pub label: Option<Phrase>,
    pub inner_label: Option<Phrase>,
}

pub fn foot(canvas: &Canvas) -> f64 {
    if canvas.y_spec().is_log() { START } else { 0.0 }
}

/// `label` is what the recipe asks for, and `text` what it gave.
pub fn bar_end(canvas: &Canvas, edges: [f64; 2], subject: &Subject, label: &MarkLabel, text: Option<Phrase>) -> BarEnd {
    let value = subject.value.expect("a bar has a value");
    let true_value = subject.writing.true_value(value, canvas.recipe.typography());
    let label_if_cut = match (label, &text) {
        (MarkLabel::Text(label), Some(text)) if label.format.fields().all(|field| field.name.is_some()) => {
            true_value + " (" + text + ")"
        }
        (_, Some(text)) => text.clone(),
        (_, None) => true_value,
    };
    BarEnd { edges, foot: foot(canvas), value, reach: value, label: text, label_if_cut, need: Need::Asked }
}

/// The part of a category that a layer's bars have.
struct Lane {
    width: f64,
    shift: f64,
}

/// With bars on both axes, each keeps to the side of its axis, or one would hide the other.
fn lane(canvas: &Canvas) -> Lane {
    let side = canvas.layer.spec.own.axis;
    if !canvas.spec.layers.iter().any(|layer| layer.own.axis != side && matches!(layer.kind, Kind::Bars(_))) {
        return Lane { width: 1.0, shift: 0.0 };
    }
    Lane { width: 0.5, shift: if side == Side::Left { -0.2 } else { 0.2 } }
}

impl<'a> Chart<'a> {
    fn clusters(&mut self, canvas: &mut Canvas<'a>, x: &Positions<'a>) -> Result<Vec<Cluster<'a>>> {
        let mut clusters = indexmap::IndexMap::new();
        for (at, series) in self.series.iter().enumerate() {
            for spot in &series.spots {
                let row = spot.rows[0];
                let (x_cell, group) = (x.cell(row), x.group(row));
                let empty = Cluster {
                    position: spot.position,
                    x: x_cell,
                    group,
                    bars: Vec::new(),
                    has_failure: false,
                    failed: Vec::new(),
                };
                let cluster = clusters.entry((group, x_cell)).or_insert(empty);
                if spot.position.is_none() && self.options.summary.is_none() {
                    continue;
                }
                let place = || format!("{} at {}", series.name, x.describe(row)).trim_start().to_owned();
                match self.estimator.estimate(canvas, &spot.rows, &place)? {
                    Some(estimate) => cluster.bars.push(Bar { series: at, estimate }),
                    None => {
                        cluster.has_failure = true;
                        if spot.rows.iter().any(|&row| !canvas.layer.succeeded(row)) {
                            cluster.failed.push(at);
                        }
                    }
                }
            }
        }
        let mut clusters: Vec<Cluster> = clusters.into_values().collect();
        clusters.sort_by(|a, b| a.position.unwrap_or(f64::MAX).total_cmp(&b.position.unwrap_or(f64::MAX)));
        Ok(clusters)
    }

    pub fn subject<'s>(&'s self, estimate: &'s Estimate) -> Subject<'s> {
        self.estimator.subject(estimate, estimate.own_rows(), self.writing)
    }

    /// `labels` are the two that the kind asks for here, each with its key.
    pub fn record(
        &self,
        canvas: &mut Canvas,
        series: &str,
        cluster: &Cluster,
        estimate: &Estimate,
        labels: [(&str, &MarkLabel); 2],
    ) -> Result<Recorded> {
        let subject = self.subject(estimate);
        let [label, inner_label] = labels.map(|(key, label)| canvas.label(key, label, &subject));
        let (label, inner_label) = (label?, inner_label?);
        let mut cells = vec![("x", cluster.x)];
        cells.extend(self.estimator.cells(estimate, "y"));
        if self.options.x.len() > 1 {
            cells.push(("group", cluster.group.unwrap_or(Cell::Null)));
        }
        if self.options.label.is_wanted() || self.options.total_label.is_wanted() {
            cells.push(("label", label.as_deref().into()));
        }
        if self.options.inner_label.is_wanted() {
            cells.push(("inner_label", inner_label.as_deref().into()));
        }
        let datum = canvas.record(series, &cells, &estimate.mark_rows);
        Ok(Recorded { datum, label, inner_label })
    }

    fn draw_side_by_side(&self, canvas: &mut Canvas, clusters: &[Cluster], sketch: &mut Sketch) -> Result<()> {
        let options = self.options;
        let neighbours = if self.stand_alone { 1 } else { self.series.len() };
        let mut error_bars = Vec::new();
        for (nth, series) in self.series.iter().enumerate() {
            let mut outlines = Vec::new();
            for cluster in clusters {
                let found = cluster.bars.binary_search_by_key(&nth, |bar| bar.series);
                let (Some(position), Ok(at)) = (cluster.position, found) else { continue };
                let estimate = &cluster.bars[at].estimate;
                let labels = [("label", &options.label), ("inner_label", &options.inner_label)];
                let Recorded { datum, label, inner_label } =
                    self.record(canvas, &series.name, cluster, estimate, labels)?;
                let edges = slot(position + self.shift, self.pitch, nth % neighbours, neighbours);
                outlines.push(rectangle(edges, [self.foot, estimate.value], Some(datum)));

                let mut end = bar_end(canvas, edges, &self.subject(estimate), &options.label, label);
                if estimate.is_summary && end.label.is_none() {
                    (end.label, end.need) = (Some(end.label_if_cut.clone()), Need::IfRoom);
                }
                if let Some([low, high]) = estimate.ends {
                    error_bars.push(error_bar(edges[0].midpoint(edges[1]), (edges[1] - edges[0]) / 5.0, [low, high]));
                    end.reach = if estimate.value < 0.0 { low.min(end.value) } else { high.max(end.value) };
                }
                let [bar, stack] =
                    [end.value, end.reach].map(|end| [Point::new(edges[0], self.foot), Point::new(edges[1], end)]);
                sketch.label(inner_label, Anchor::Inside { bar, stack }, series.paint);
                sketch.bar_ends.push(end);
                let top = Point::new(edges[0].midpoint(edges[1]), estimate.value);
                sketch.plot(canvas.layer, &series.name, position, top, &estimate.mark_rows);
            }
            sketch.marks.push(Mark::new(Shape::Area, series.paint, outlines));
        }
        sketch.marks.push(Mark::new(Shape::Stroke, Paint::BLACK, error_bars));
        Ok(())
    }

    /// A baseline is offered to the label if all bars of the group have the same.
    fn label_groups(&self, canvas: &Canvas, clusters: &[Cluster], sketch: &mut Sketch) -> Result<()> {
        let (Some(format), Some(categories)) = (&self.options.group_label, &mut sketch.x.categories) else {
            return Ok(());
        };
        let format = &LabelFormat { format: format.format.about(&self.options.x[0]), ..format.clone() };
        for group in &mut categories.groups {
            let members = clusters
                .iter()
                .filter(|cluster| cluster.position.is_some_and(|at| (group.first..=group.last).contains(&at)));
            let estimates: Vec<&Estimate> =
                members.flat_map(|cluster| &cluster.bars).map(|bar| &bar.estimate).collect();
            let rows: Vec<u32> = estimates.iter().flat_map(|estimate| estimate.own_rows()).copied().collect();
            let baseline = estimates.first().and_then(|first| first.baseline);
            let is_common = estimates.iter().all(|estimate| estimate.baseline == baseline);
            let whole = Estimate {
                baseline: if is_common { baseline } else { None },
                count: rows.len(),
                ..Estimate::default()
            };
            let mut subject = Subject { value: None, ..self.estimator.subject(&whole, &rows, self.writing) };
            // A group has no bar of its own, so the measure is a column like any other.
            subject.named.retain(|named| named.name != ABSOLUTE);
            if let Some(label) = canvas.fill("group_label", format, &subject)? {
                group.label = label;
            }
        }
        Ok(())
    }
}

pub fn draw<'a>(canvas: &mut Canvas<'a>, options: &'a Bars, rows: &[u32], sketch: &mut Sketch) -> Result<()> {
    let mut estimator = Estimator::new(canvas)?;
    let mut quantity = estimator.quantity(canvas);
    let mut heading = estimator.heading(canvas, &["group", "x"], "y");
    if options.stack != Stacking::None {
        estimator = estimator.without_spread();
    }
    if options.stack == Stacking::Percent {
        (estimator.unit, estimator.is_relative) = (Some(PERCENT), true);
        quantity = Quantity { name: "Share".into(), unit: Some(PERCENT.into()), names_unit: false };
        heading.meanings.insert(0, ("y", format!("the share in percent that {} has of its stack", heading.subject)));
        sketch.y.ceiling = Some(100.0);
    }
    sketch.y.show(quantity)?;
    sketch.y.from_zero = true;
    canvas.start_sheet(heading);

    let rows = estimator.draw_baseline(canvas, rows, sketch, true);
    let x = Positions::new(canvas, &mut sketch.x, &canvas.spec.x, &options.x, &rows, Wants::Names)
        .map_err(canvas.at("x"))?;
    let series = place_series(canvas, &x, &sketch.x, &rows, Shape::Area)?;
    let writing = Writing { format: canvas.y_spec().format.as_ref(), unit: estimator.unit };
    let pitch = x.pitch(&rows);
    let lane = lane(canvas);
    let mut chart = Chart {
        options,
        estimator,
        series,
        writing,
        pitch: pitch * lane.width,
        shift: pitch * lane.shift,
        stand_alone: x.tells_series(canvas),
        foot: foot(canvas),
    };
    let mut clusters = chart.clusters(canvas, &x)?;
    chart.estimator.note_method(canvas);
    chart.label_groups(canvas, &clusters, sketch)?;
    if options.stack != Stacking::None {
        stacks::complete(canvas, &chart, &mut clusters);
    }
    if let (Some(summary), Some(categories)) = (options.summary, &mut sketch.x.categories) {
        let summaries = summary::clusters(canvas, &mut chart, summary, &clusters, categories);
        clusters.extend(summaries);
    }
    match options.stack {
        Stacking::None => chart.draw_side_by_side(canvas, &clusters, sketch)?,
        _ => stacks::draw(canvas, &chart, &clusters, sketch)?,
    }
    orient(canvas, sketch, options.horizontal);
    Ok(())
}
