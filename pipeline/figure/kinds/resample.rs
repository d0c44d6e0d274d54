//! Repeated time series, each with its own time stamps, sampled at common times.

use crate::base::diagnostic::{Code, Diagnostic, Result};
use crate::figure::canvas::Canvas;
use crate::figure::gaps::PlacedSeries;
use crate::figure::model::Shape;
use crate::figure::positions::{Positions, Spot};
use crate::figure::ticks::round_step;
use crate::frame::Column;
use crate::recipe::Lines;
use crate::text::number::tidy;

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

/// Two values at one time often mean that two repeats have one name.
fn warn_of_ties(canvas: &mut Canvas, x: &Positions, y: &Column, trace: &[(f64, u32)], repeat: &str) {
    let is_tie = |pair: &&[(f64, u32)]| pair[0].0 == pair[1].0 && y.get(pair[0].1) != y.get(pair[1].1);
    if let Some(pair) = trace.windows(2).find(is_tie) {
        let what = "has repeats with several values at one time, and takes the last";
        let help = "add what tells them apart to `repeats` or `series`, or make one row of them in a view";
        canvas.warn_of_case(Code::NotShown, what, help, &format!("{repeat} at {}", x.describe(pair[0].1)));
    }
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
        let mut traces = Vec::new();
        for repeat in repeats {
            let trace = stamped(&repeat.rows);
            warn_of_ties(canvas, x, y, &trace, format!("{} {}", part.name, repeat.name).trim_start());
            traces.push(trace);
        }
        let end = traces.iter().filter_map(|repeat| repeat.last()).fold(f64::MIN, |end, &(stamp, _)| end.max(stamp));
        let spot = |time: f64| {
            let latest = |repeat: &Vec<(f64, u32)>| {
                Some(repeat[repeat.partition_point(|&(stamp, _)| stamp <= time).checked_sub(1)?].1)
            };
            Some(Spot { position: Some(time), rows: traces.iter().map(latest).collect::<Option<_>>()? })
        };
        let spots = times.iter().copied().filter(|&time| time < end).chain([end]).filter_map(spot).collect();
        series.push(PlacedSeries { name: part.name, paint, spots });
    }
    canvas.method("Each repeat keeps its last value until its next, and after its end.");
    Ok(series)
}
