//! Warning of a series that lacks points which the others share: a line would run over the gap as if it were measured.

use indexmap::{IndexMap, IndexSet};

use super::canvas::Canvas;
use crate::base::diagnostic::{Code, Diagnostic, Result, some_of};
use crate::data::{Cell, Column};

type Hasher = foldhash::fast::RandomState;

/// A row that failed is no gap, as the figure's note counts it. `is_shown` says which rows have a place on the axis.
pub fn warn_of_gaps(canvas: &mut Canvas, x: &Column, rows: &[u32], is_shown: impl Fn(u32) -> bool) -> Result<()> {
    if canvas.spec.series().is_empty() {
        return Ok(());
    }
    let series = canvas.arrangement.parts(canvas.table, canvas.spec.series(), rows, false)?;
    let mut holders: IndexMap<Cell, usize, Hasher> = IndexMap::default();
    let mut points_of = Vec::new();
    for part in &series {
        let points: IndexSet<Cell, Hasher> =
            part.rows.iter().filter(|&&row| is_shown(row)).map(|&row| x.get(row)).collect();
        for &point in &points {
            *holders.entry(point).or_default() += 1;
        }
        points_of.push(points);
    }

    for (part, points) in series.iter().zip(&points_of) {
        // A series with places of its own, such as its own time stamps, is on no common grid.
        let shared = points.iter().filter(|&point| holders[point] > 1).count();
        if shared * 3 < points.len() * 2 {
            continue;
        }
        let common = holders.iter().filter(|&(_, &count)| count * 2 >= series.len());
        let lacking: Vec<String> =
            common.filter(|(point, _)| !points.contains(*point)).map(|(point, _)| point.to_string()).collect();
        if !lacking.is_empty() {
            let message = format!("in the figure `{}` a series lacks points that the others have", canvas.chosen.name);
            let warning = Diagnostic::new(Code::MissingPoints, message)
                .help("if they were left out on purpose, add `allow = \"missing-points\"`");
            let panel = if canvas.title.is_empty() { String::new() } else { format!(" ({})", canvas.title) };
            canvas
                .warnings
                .add_case(warning, format_args!("{} lacks {} = {}{panel}", part.name, x.name, some_of(&lacking, 4)));
        }
    }
    Ok(())
}
