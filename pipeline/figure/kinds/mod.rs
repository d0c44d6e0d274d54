//! A file for each kind of figure: from its options and rows to marks in the data's own values.

mod bars;
mod boxes;
mod cactus;
mod compared;
mod histogram;
mod lines;
mod profile;
mod scatter;
mod timeline;
mod versus;

use self::compared::Runs;
use super::axes::Sketch;
use super::canvas::Canvas;
use crate::base::diagnostic::Result;
use crate::data::Table;
use crate::recipe::Audit;
use crate::recipe::Kind;

pub fn sketch(canvas: &mut Canvas, rows: &[u32]) -> Result<Sketch> {
    let chosen = canvas.chosen;
    let runs = || Runs::new(chosen.comparison.as_deref().expect("the kind was resolved for a comparison"), rows);
    match &canvas.spec.kind {
        Kind::Cactus(options) => Ok(cactus::sketch(canvas, options, &runs())),
        Kind::Profile(options) => Ok(profile::sketch(canvas, options, &runs())),
        Kind::Versus(options) => versus::sketch(canvas, options, &runs()),
        Kind::Scatter(options) => scatter::sketch(canvas, options, rows),
        Kind::Bars(options) => bars::sketch(canvas, options, rows),
        Kind::Lines(options) => lines::sketch(canvas, options, rows),
        Kind::Box(options) => boxes::sketch(canvas, options, rows),
        Kind::Histogram(options) => histogram::sketch(canvas, options, rows),
        Kind::Timeline(options) => timeline::sketch(canvas, options, rows),
    }
}

/// Warns of the keys that turn out to have no effect on this table.
pub fn check_keys(kind: &Kind, table: &Table, audit: &mut Audit) -> Result<()> {
    match kind {
        Kind::Lines(options) => lines::check_keys(options, table, audit),
        _ => Ok(()),
    }
}
