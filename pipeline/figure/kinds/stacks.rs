//! Bars on top of each other.

use super::bars::{Chart, Cluster, Recorded, bar_end};
use crate::base::diagnostic::{Code, Result};
use crate::figure::canvas::Canvas;
use crate::figure::categories::slot;
use crate::figure::estimate::Estimate;
use crate::figure::model::{Anchor, Mark, Point, Shape, rectangle};
use crate::figure::numbers::Combination;
use crate::figure::sketch::Sketch;
use crate::figure::transform::Transform;
use crate::recipe::{MarkLabel, Stacking};
use crate::stats::Sum;

/// The series of a stack's total, in the figure's numbers.
const TOTAL: &str = "total";

/// Empties each stack that would mislead, and makes shares of the others if they are asked for.
pub fn complete(canvas: &mut Canvas, chart: &Chart, clusters: &mut [Cluster]) {
    if let Some(series) = chart.series.iter().find(|series| series.name.eq_ignore_ascii_case(TOTAL)) {
        let what = format!("stacks a segment `{}` on the others, which may count them twice", series.name);
        canvas.warn(Code::CountedTwice, &what, "leave it out; `total_label = true` writes each stack's sum");
    }
    for cluster in clusters {
        let name = cluster.group.iter().chain([&cluster.x]).map(ToString::to_string).collect::<Vec<_>>().join(", ");
        if cluster.has_failure && !cluster.bars.is_empty() {
            canvas.caveat("Not drawn: stacks in which a segment failed or had no value.");
            let help = "if such a segment is 0, say so in a view with `coalesce`";
            canvas.warn_of_case(
                Code::MissingPoints,
                "leaves out stacks in which a segment failed or had no value",
                help,
                &name,
            );
            cluster.bars.clear();
        }
        if !chart.stand_alone && (1..chart.series.len()).contains(&cluster.bars.len()) {
            canvas.caveat("A segment without rows counts as 0 in its stack.");
        }
        if chart.options.stack != Stacking::Percent || cluster.bars.is_empty() {
            continue;
        }
        let total = Sum::of(cluster.bars.iter().map(|bar| bar.estimate.value));
        if total <= 0.0 || !total.is_finite() || cluster.bars.iter().any(|bar| bar.estimate.value < 0.0) {
            canvas.caveat("Not drawn: stacks with a negative segment or a total of 0.");
            let what = "has stacks with a negative segment or a total of 0, of which no shares can be taken";
            canvas.warn_of_case(Code::NotPositive, what, "write `stack = true`, or leave them out with `where`", &name);
            cluster.bars.clear();
        }
        // A share rests on the whole stack.
        let whole = canvas.layer.share(&total_of(cluster).mark_rows);
        for bar in &mut cluster.bars {
            bar.estimate.value = bar.estimate.value / total * 100.0;
            bar.estimate.mark_rows.shared.push(whole.clone());
        }
    }
}

fn total_of(cluster: &Cluster) -> Estimate {
    let estimates = || cluster.bars.iter().map(|bar| &bar.estimate);
    let mut total = Estimate {
        value: Sum::of(estimates().map(|estimate| estimate.value)),
        absolute: estimates().map(|estimate| estimate.absolute).collect::<Option<Vec<f64>>>().map(Sum::of),
        baseline: estimates().next().and_then(|estimate| estimate.baseline),
        count: estimates().map(|estimate| estimate.count).sum(),
        ..Estimate::default()
    };

    for estimate in estimates() {
        total.mark_rows.add(&estimate.mark_rows);
    }
    let mut combination = Combination { how: "the sum over the segments".to_owned(), counted: None };
    if let Some(first) = estimates().next()
        && let Some(summary) = &first.mark_rows.combination
    {
        combination = Combination { how: format!("{} of {}", combination.how, summary.how), counted: summary.counted };
        total.count = first.count;
        total.is_summary = true;
    }
    total.mark_rows.combination = Some(Box::new(combination));
    total
}

pub fn draw(canvas: &mut Canvas, chart: &Chart, clusters: &[Cluster], sketch: &mut Sketch) -> Result<()> {
    let options = chart.options;
    if Transform::of(canvas.y_spec()) != Transform::Linear {
        canvas.method("On a log axis, segments are not in proportion to their values.");
    }
    let mut marks: Vec<Mark> =
        chart.series.iter().map(|series| Mark::new(Shape::Area, series.paint, Vec::new())).collect();
    for cluster in clusters.iter().filter(|cluster| !cluster.bars.is_empty()) {
        let Some(position) = cluster.position else { continue };
        let edges = slot(position + chart.shift, chart.pitch * 0.9, 0, 1);
        let corners = |from: f64, to: f64| {
            [Point::new(edges[0], if from == 0.0 { chart.foot } else { from }), Point::new(edges[1], to)]
        };
        // Negative segments hang down from 0.
        let side_of = |value: f64| usize::from(value < 0.0);
        let values = || cluster.bars.iter().map(|bar| bar.estimate.value);
        let ends = [0, 1].map(|side| Sum::of(values().filter(|&value| side_of(value) == side)));
        let mut reached = [0.0; 2];
        for bar in &cluster.bars {
            let series = &chart.series[bar.series];
            let labels = [("label", &options.label), ("", &MarkLabel::None)];
            let Recorded { datum, label, .. } = chart.record(canvas, &series.name, cluster, &bar.estimate, labels)?;
            let side = side_of(bar.estimate.value);
            let segment = corners(reached[side], reached[side] + bar.estimate.value);
            reached[side] += bar.estimate.value;
            marks[bar.series].paths.push(rectangle(edges, segment.map(|corner| corner.y), Some(datum)));
            let anchor = Anchor::Inside { bar: segment, stack: corners(0.0, ends[side]) };
            sketch.label(label, anchor, series.paint);
        }

        let total = total_of(cluster);
        // On top of shares, 100% says nothing.
        let of_absolute = MarkLabel::of_column(crate::figure::wording::ABSOLUTE);
        let is_plain_share = options.stack == Stacking::Percent && matches!(options.total_label, MarkLabel::Value);
        let wanted = if is_plain_share { &of_absolute } else { &options.total_label };
        let Recorded { label, .. } =
            chart.record(canvas, TOTAL, cluster, &total, [("total_label", wanted), ("", &MarkLabel::None)])?;
        let side = side_of(total.value);
        let mut end = bar_end(canvas, edges, &chart.subject(&total), wanted, label);
        (end.value, end.reach) = (ends[side], ends[side]);
        sketch.bar_ends.push(end);
    }
    sketch.marks.append(&mut marks);
    Ok(())
}
