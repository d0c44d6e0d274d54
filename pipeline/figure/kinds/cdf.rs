//! The share of rows at or below each value, or above it.

use super::lines::stepped;
use crate::analyze::summarise::checks;
use crate::base::diagnostic::Result;
use crate::figure::canvas::Canvas;
use crate::figure::model::{Mark, Point, Shape};
use crate::figure::numbers::{Heading, MarkRows};
use crate::figure::sketch::{Quantity, START, Sketch};
use crate::frame::Better;
use crate::recipe::Cdf;

pub fn draw(canvas: &mut Canvas, options: &Cdf, rows: &[u32], sketch: &mut Sketch) -> Result<()> {
    let x = canvas.layer.measure()?;
    let subject = canvas.layer.subject();
    let side = if options.complement { "above" } else { "at or below" };
    sketch.x.show(canvas.quantity(x))?;
    sketch.y.show(Quantity::named(if options.complement { "Share above" } else { "Cumulative share" }))?;
    sketch.y.from_zero = true;
    let meanings = vec![
        ("x", format!("the {subject} of this rank, from the least on")),
        ("y", format!("the share of the series' rows whose {subject} is {side} that of these")),
        ("n", format!("the number of the series' rows that have {subject} or failed")),
    ];
    canvas.start_sheet(Heading { keys: &["rank"], main: "x", subject, meanings });
    let better = canvas.spec.display.better.or(x.better);
    let is_log = canvas.y_spec().is_log();

    for (paint, part) in canvas.series(rows, Shape::Curve)? {
        let rows = canvas.drawable(&part.rows, &[x]).rows;
        let mut sorted: Vec<(f64, u32)> = x.numbers_in(&rows).into_iter().zip(rows).collect();
        sorted.sort_by(|a, b| a.0.total_cmp(&b.0));
        // Without them, a tool that gives up on the slow half would look best.
        let failed = part.rows.iter().filter(|&&row| !canvas.layer.succeeded(row)).count();
        if failed > 0 {
            if better.is_none() {
                canvas.warnings.add(checks::unknown_direction(x));
            }
            canvas.caveat(format!(
                "Rows that failed count as {} every value.",
                if better == Some(Better::Higher) { "below" } else { "above" }
            ));
        }
        let count = sorted.len() + failed;
        let share = |rank: usize| (if options.complement { count - rank } else { rank }) as f64 / count as f64;
        // A share of 0 is where a log axis starts, and needs no edge of its own.
        let height = |rank: usize| if is_log && share(rank) == 0.0 { START } else { share(rank) };
        let mut points = Vec::new();
        let first = if better == Some(Better::Higher) { failed } else { 0 };
        let mut rank = first;
        for same in sorted.chunk_by(|a, b| a.0 == b.0) {
            rank += same.len();
            let value = same[0].0;
            let cells = [("rank", rank.into()), ("x", value.into()), ("y", share(rank).into()), ("n", count.into())];
            let mark_rows = MarkRows { rows: same.iter().map(|&(_, row)| row).collect(), ..MarkRows::default() };
            points.push(Point::of(canvas.record(&part.name, &cells, &mark_rows), value, height(rank)));
        }
        if let Some(&(least, _)) = sorted.first() {
            points.insert(0, Point::new(least, height(first)));
            sketch.marks.push(Mark::new(Shape::Curve, paint, vec![stepped(&points)]));
        }
    }
    Ok(())
}
