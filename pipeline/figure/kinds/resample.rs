//! Repeated time series, each with its own time stamps, sampled at common times.

use crate::base::diagnostic::{Code, Diagnostic, Result};
use crate::data::Column;
use crate::data::number::tidy;
use crate::figure::canvas::Canvas;
use crate::figure::gaps::PlacedSeries;
use crate::figure::model::Shape;
use crate::figure::positions::{Positions, Spot};
use crate::figure::ticks::round_step;
use crate::recipe::Lines;

const USUAL_SAMPLES: f64 = 200.0;
const MOST_SAMPLES: f64 = 100_000.0;

/// The multiples of a step between the first time stamp and the last, and the last itself.
fn common_times(stamps: &[f64], every: Option<f64>) -> Result<Vec<f64>> {
    let (Some(&first), Some(&last)) = (stamps.first(), stamps.last()) else { return Ok(Vec::new()) };
    if every.is_none() && stamps.len() as f64 <= USUAL_SAMPLES {
        return Ok(stamps.to_vec());
    }
    let step = every.unwrap_or_else(|| round_step((last - first) / USUAL_SAMPLES));
    if (last - first) / step > MOST_SAMPLES || !step.is_finite() {
        let message = format!("this gives more than {MOST_SAMPLES} samples of each series, which is the limit");
        return Err(Diagnostic::new(Code::Limit, message).help("raise `every`"));
    }
    let multiples = (0..=MOST_SAMPLES as u32).map(|at| ((first / step).ceil() + f64::from(at)) * step);
    // 3 × 0.1 is to meet a stamp of 0.3.
    let mut times: Vec<f64> =
        multiples.map(|time| tidy(time, 14).parse().unwrap_or(time)).take_while(|&time| time < last).collect();
    times.push(last);
    Ok(times)
}

/// At each time, a repeat has its latest row. A series starts once all its repeats have, and ends with the last.
pub fn resample(
    canvas: &mut Canvas,
    options: &Lines,
    x: &Positions,
    y: &Column,
    rows: &[u32],
) -> Result<Vec<PlacedSeries>> {
    let Some(numbers) = x.numbers else {
        let error = Diagnostic::new(Code::UnfitRows, "`repeats` needs numbers or dates in `x`");
        return Err(canvas.at("repeats")(error.help("for dates, add `x_scale = \"date\"`")));
    };
    let rows = canvas.drawable(rows, &[numbers.column, y]).rows;
    let stamped = |rows: &[u32]| {
        let mut stamped: Vec<(f64, u32)> = rows.iter().filter_map(|&row| Some((numbers.at(row)?, row))).collect();
        stamped.sort_by(|a, b| a.0.total_cmp(&b.0));
        stamped
    };
    let mut stamps: Vec<f64> = stamped(&rows).into_iter().map(|(stamp, _)| stamp).collect();
    stamps.dedup();
    let times = common_times(&stamps, options.every).map_err(canvas.at("every"))?;

    let mut series = Vec::new();
    for (paint, part) in canvas.series(&rows, Shape::Line)? {
        let repeats = canvas
            .arrangement
            .parts(canvas.table(), &options.repeats, &part.rows, true)
            .map_err(canvas.at("repeats"))?;
        let repeats: Vec<Vec<(f64, u32)>> = repeats.iter().map(|repeat| stamped(&repeat.rows)).collect();
        let end = repeats.iter().filter_map(|repeat| repeat.last()).fold(f64::MIN, |end, &(stamp, _)| end.max(stamp));
        let spot = |time: f64| {
            let latest = |repeat: &Vec<(f64, u32)>| {
                Some(repeat[repeat.partition_point(|&(stamp, _)| stamp <= time).checked_sub(1)?].1)
            };
            Some(Spot { position: Some(time), rows: repeats.iter().map(latest).collect::<Option<_>>()? })
        };
        let spots = times.iter().copied().filter(|&time| time < end).chain([end]).filter_map(spot).collect();
        series.push(PlacedSeries { name: part.name, paint, spots });
    }
    canvas.method("Each repeat keeps its last value until its next, and after its end.");
    Ok(series)
}
