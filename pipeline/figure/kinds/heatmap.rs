//! A cell for each pair of categories, coloured by an estimate.

use crate::base::diagnostic::{Code, Diagnostic, Result};
use crate::figure::canvas::Canvas;
use crate::figure::categories::Categories;
use crate::figure::estimate::Estimator;
use crate::figure::model::Point;
use crate::figure::notation::Writing;
use crate::figure::positions::{Positions, Wants};
use crate::figure::sketch::{Scale, Shading, Sketch, Tile};
use crate::frame::Cell;
use crate::recipe::Heatmap;
use crate::stats::Aggregate;

const MOST_CELLS: usize = 100_000;

/// A tile without a value for each pair that has no rows.
fn add_absent(tiles: &mut Vec<Tile>, columns: &[f64], lines: &[f64]) {
    let key = |point: Point| [point.x, point.y].map(f64::to_bits);
    let present: foldhash::HashSet<_> = tiles.iter().map(|tile| key(tile.centre)).collect();
    for &down in lines {
        for &across in columns {
            let centre = Point::new(across, down);
            if !present.contains(&key(centre)) {
                tiles.push(Tile { centre, value: None, label: None });
            }
        }
    }
}

pub fn draw(canvas: &mut Canvas, options: &Heatmap, rows: &[u32], sketch: &mut Sketch) -> Result<()> {
    let mut estimator = Estimator::new(canvas)?.without_spread();
    canvas.start_sheet(estimator.heading(canvas, &["y_group", "y", "x_group", "x"], "value"));
    let spec = canvas.spec;
    let x = Positions::new(canvas, &mut sketch.x, &spec.x, &options.x, rows, Wants::Cells).map_err(canvas.at("x"))?;
    let y = Positions::new(canvas, &mut sketch.y, &spec.y, &options.y, rows, Wants::Cells).map_err(canvas.at("y"))?;
    let writing = Writing { format: spec.colour.format.as_ref(), unit: estimator.unit };

    let places = |scale: &Scale| -> Vec<f64> {
        scale.categories.iter().flat_map(Categories::shown).map(|(position, _)| position).collect()
    };
    let [columns, lines] = [&sketch.x, &sketch.y].map(places);
    if columns.len() * lines.len() > MOST_CELLS {
        let message = format!("this heatmap has more than {MOST_CELLS} cells, which is the limit");
        return Err(Diagnostic::new(Code::Limit, message).help("round `x` and `y` to fewer values in a view"));
    }

    let mut tiles = Vec::new();
    for line in y.split(canvas, &sketch.y, rows)? {
        for spot in x.split(canvas, &sketch.x, &line.rows)? {
            let (Some(across), Some(down)) = (spot.position, line.position) else { continue };
            let row = spot.rows[0];
            let mut tile = Tile { centre: Point::new(across, down), value: None, label: None };
            if let Some(estimate) =
                estimator.estimate(canvas, &spot.rows, &|| format!("{}, {}", x.describe(row), y.describe(row)))?
            {
                tile.value = Some(estimate.value);
                tile.label = canvas.label(
                    "label",
                    &options.label,
                    &estimator.subject(&estimate, estimate.own_rows(), writing),
                )?;
                let mut cells: Vec<(&str, Cell)> = vec![("x", x.cell(row)), ("y", y.cell(row))];
                cells.extend(
                    estimator.cells(&estimate, "value").into_iter().filter(|(name, _)| !["low", "high"].contains(name)),
                );
                cells.extend(x.group(row).map(|group| ("x_group", group)));
                cells.extend(y.group(row).map(|group| ("y_group", group)));
                if options.label.is_wanted() {
                    cells.push(("label", tile.label.as_deref().into()));
                }
                tile.centre.datum = Some(canvas.record("", &cells, &estimate.mark_rows));
            }
            tiles.push(tile);
        }
    }
    // Where rows are counted, a blank is the truth.
    if canvas.layer.spec.estimation.aggregate != Some(Aggregate::Count) {
        add_absent(&mut tiles, &columns, &lines);
    }
    estimator.note_method(canvas);
    let scale = Scale { quantity: Some(estimator.quantity(canvas)), ..Scale::default() };
    sketch.shading = Some(Shading { scale, ramp: options.colors.clone(), tiles });
    Ok(())
}
