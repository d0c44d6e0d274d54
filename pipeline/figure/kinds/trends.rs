//! Lines that follow from points: a least-squares fit, and ideal scaling.

use super::annotations;
use crate::base::diagnostic::{Code, Diagnostic, Result};
use crate::figure::canvas::Canvas;
use crate::figure::model::{Mark, Point, Shape};
use crate::figure::notation::Writing;
use crate::figure::numbers::{Heading, MarkRows};
use crate::figure::positions::Numbers;
use crate::figure::sketch::{Function, Plotted, Sketch};
use crate::figure::transform::Transform;
use crate::figure::wording::{Named, Subject};
use crate::frame::Groups;
use crate::recipe::{Fit, Ideal, Relation};
use crate::stats::{self, Line};

fn require_numbers(sketch: &Sketch) -> Result<()> {
    if sketch.x.categories.is_some() || sketch.y.categories.is_some() {
        return Err(Diagnostic::new(Code::UnfitRows, "this line needs numbers on both axes, but one has names")
            .help("put it over `lines` or a `scatter` with numbers in `x`"));
    }
    Ok(())
}

pub fn fit(canvas: &mut Canvas, options: &Fit, rows: &[u32], sketch: &mut Sketch) -> Result<()> {
    require_numbers(sketch)?;
    let x = Numbers::new(canvas, &options.x, rows)?;
    let y = canvas.layer.measure()?;
    sketch.x.show(canvas.quantity(x.column))?;
    sketch.y.show(canvas.quantity(y))?;
    // A fit is straight on the page, so on a log axis it is of logarithms.
    let transforms = [&canvas.spec.x, canvas.y_spec()].map(|spec| match Transform::of(spec) {
        Transform::Log => Transform::Log,
        _ => Transform::Linear,
    });
    let [along, up] = transforms;
    let term =
        |transform, name: &str| if transform == Transform::Log { format!("log10({name})") } else { name.to_owned() };
    let subject = format!("the least-squares line of {} over {}", term(up, &y.name), term(along, &x.column.name));
    canvas.start_sheet(Heading { keys: &[], main: "slope", subject, meanings: Vec::new() });

    for (paint, part) in canvas.series(rows, Shape::Trend)? {
        let mut mark_rows = canvas.drawable(&part.rows, &[x.column, y]);
        let mut points: Vec<(Option<f64>, Vec<u32>)> = Vec::new();
        match &canvas.layer.summariser {
            Some(summariser) => {
                let spots = Groups::among(&[&x.column.cells], &part.rows);
                points = summariser.summarise(&spots, |summary| (summary.value, summary.rows));
            }
            None => points.extend(mark_rows.rows.iter().map(|&row| (y.get(row).number(), vec![row]))),
        }
        points.retain(|(value, rows)| value.is_some() && rows.first().is_some_and(|&row| x.at(row).is_some()));
        let position =
            |(value, rows): &(Option<f64>, Vec<u32>)| Some((along.forward(x.at(rows[0])?)?, up.forward((*value)?)?));
        let (xs, ys): (Vec<f64>, Vec<f64>) = points.iter().filter_map(position).unzip();
        if xs.len() < points.len() {
            canvas.caveat("A fit on a log axis leaves out values of 0 or less.");
        }
        mark_rows.rows =
            points.iter().filter(|point| position(point).is_some()).flat_map(|(_, rows)| rows).copied().collect();
        let Some(Line { slope, intercept, r_squared }) = stats::least_squares(&xs, &ys) else {
            canvas.caveat("A series with fewer than two different x has no fitted line.");
            let what = "has a series with fewer than two different x, to which no line can be fitted";
            canvas.warn_of_case(Code::NotShown, what, "leave it out with the layer's `where`", &part.name);
            continue;
        };
        let numbers =
            [("slope", Some(slope)), ("intercept", Some(intercept)), ("r2", r_squared), ("n", Some(xs.len() as f64))];
        let datum = canvas.record(&part.name, &numbers.map(|(name, value)| (name, value.into())), &mark_rows);
        let mut label = None;
        if let Some(format) = &options.label {
            let named = numbers.map(|(name, value)| Named { name, value, unit: None }).to_vec();
            let writing = Writing { format: None, unit: None };
            label =
                canvas.fill("label", format, &Subject { value: Some(slope), writing, rows: &mark_rows.rows, named })?;
        }
        let mark = Mark::new(Shape::Trend, paint, Vec::new());
        sketch.functions.push(Function { transforms, label, ..Function::line(slope, intercept, mark, datum) });
    }
    let on_logs = if transforms.contains(&Transform::Log) { ", on logarithms where the axis has them" } else { "" };
    canvas.method(format!("Straight lines are least-squares fits{on_logs}."));
    Ok(())
}

/// Of the points at the least x: the baseline's if the figure shows ratios, and else the best.
fn start_of<'s>(sketch: &'s Sketch, options: &Ideal, relation: Option<Relation>) -> Option<&'s Plotted> {
    let ratio = |plotted: &Plotted| relation.unwrap_or_default().to_ratio(plotted.point.y);
    let points = || sketch.plotted.iter().flatten().filter(|plotted| plotted.x > 0.0 && ratio(plotted) > 0.0);
    let least = points().map(|plotted| plotted.x).reduce(f64::min)?;
    let first = || points().filter(|plotted| plotted.x == least);
    let baseline = first().find(|plotted| relation.is_some() && ratio(plotted) == 1.0);
    let sign = if options.falling { -1.0 } else { 1.0 };
    baseline.or_else(|| first().max_by(|a, b| (sign * a.point.y).total_cmp(&(sign * b.point.y))))
}

pub fn ideal(canvas: &mut Canvas, options: &Ideal, sketch: &mut Sketch) -> Result<()> {
    require_numbers(sketch)?;
    let relation = canvas.relative_layer().map(|layer| layer.estimation.relative);
    let (Point { x, y, .. }, rows) = match (options.through, start_of(sketch, options, relation)) {
        (Some([x, y]), _) => (Point::new(x, y), Vec::new()),
        (None, Some(start)) if canvas.layer.spec.own.from.is_none() => (start.point, start.rows.clone()),
        (None, Some(start)) => (start.point, Vec::new()),
        (None, None) => {
            canvas.warn(
                Code::NotShown,
                "has no point of a line above 0 for its ideal line to start from",
                "add `through = [X, Y]`",
            );
            return Ok(());
        }
    };
    let subject = "the point that the ideal line goes through".to_owned();
    canvas.start_sheet(Heading { keys: &[], main: "y", subject, meanings: Vec::new() });
    let datum =
        canvas.record("", &[("x", x.into()), ("y", y.into())], &MarkRows { shared: rows, ..MarkRows::default() });
    let power = if options.falling { -1 } else { 1 };
    let mark = Mark::new(Shape::Guide, annotations::paint(canvas, Shape::Guide), Vec::new());
    // What scales is the ratio, whose 0 is a change of −100%.
    let intercept = relation.unwrap_or_default().of_ratio(0.0);
    sketch
        .functions
        .push(Function { power, ..Function::line((y - intercept) / x.powi(power), intercept, mark, datum) });
    Ok(())
}
