//! Warning of a series that lacks points which the others share: a line would run over the gap as if it were measured.

use indexmap::IndexMap;

use super::canvas::Canvas;
use super::model::Paint;
use super::positions::{Positions, Spot};
use super::sketch::Scale;
use crate::base::diagnostic::{Code, Diagnostic, Result, some_of};
use crate::figure::model::Shape;
use crate::stats::Aggregate;

/// A series, with its rows at each place of the x axis.
pub struct PlacedSeries {
    pub name: String,
    pub paint: Paint,
    pub spots: Vec<Spot>,
}

/// How many series have a place, and a row that is there.
struct Holders {
    count: usize,
    row: u32,
}

pub fn place_series(
    canvas: &mut Canvas,
    x: &Positions,
    scale: &Scale,
    rows: &[u32],
    shape: Shape,
) -> Result<Vec<PlacedSeries>> {
    let mut series = Vec::new();
    for (paint, part) in canvas.series(rows, shape)? {
        series.push(PlacedSeries { spots: x.split(canvas, scale, &part.rows)?, name: part.name, paint });
    }
    if series.len() > 1 && !x.tells_series(canvas) {
        warn_of_gaps(canvas, x, &series);
    }
    Ok(series)
}

/// A row that failed is no gap, as the figure's note counts it.
fn warn_of_gaps(canvas: &mut Canvas, x: &Positions, series: &[PlacedSeries]) {
    let place = |spot: &Spot| Some((spot.position? + 0.0).to_bits());
    let mut holders: IndexMap<u64, Holders, foldhash::fast::RandomState> = IndexMap::default();
    for spot in series.iter().flat_map(|series| &series.spots) {
        if let Some(place) = place(spot) {
            holders.entry(place).or_insert(Holders { count: 0, row: spot.rows[0] }).count += 1;
        }
    }
    let common: Vec<(&u64, &Holders)> =
        holders.iter().filter(|(_, holders)| holders.count * 2 >= series.len()).collect();

    for PlacedSeries { name, spots, .. } in series {
        let places: foldhash::HashSet<u64> = spots.iter().filter_map(place).collect();
        // A series with places of its own, such as its own time stamps, is on no common grid.
        let shared = places.iter().filter(|&place| holders[place].count > 1).count();
        if shared * 3 < places.len() * 2 && !canvas.layer.is_stacked() {
            continue;
        }
        let lacking = common.iter().filter(|(place, _)| !places.contains(place));
        let lacking: Vec<String> = lacking.map(|(_, holders)| x.name(holders.row)).collect();
        // Where nothing was counted, there is no row.
        if !lacking.is_empty() && canvas.layer.spec.estimation.aggregate != Some(Aggregate::Count) {
            let message = format!("in the figure `{}` a series lacks points that the others have", canvas.chosen.name);
            let warning = Diagnostic::new(Code::MissingPoints, message)
                .help("if they were left out on purpose, add `allow = \"missing-points\"`");
            let panel = if canvas.title.is_empty() { String::new() } else { format!(" ({})", canvas.title) };
            let columns: Vec<&str> = x.columns.iter().map(|column| column.name.as_str()).collect();
            let case = format!("{name} lacks {} = {}{panel}", columns.join("/"), some_of(&lacking, 4));
            canvas.warnings.add_case(warning, case);
        }
    }
}
