//! A file for each kind of figure: from its options and rows to marks in the data's own values.

mod annotations;
mod bars;
mod boxes;
mod cactus;
mod cdf;
mod compared;
mod heatmap;
mod histogram;
mod lines;
mod places;
mod profile;
mod resample;
mod samples;
mod scatter;
mod stacks;
mod summary;
mod timeline;
mod trends;
mod versus;
mod violins;

use self::compared::Runs;
use super::canvas::Canvas;
use super::sketch::Sketch;
use crate::base::diagnostic::Result;
use crate::recipe::Kind;

/// Adds the canvas's layer to a panel.
pub fn draw(canvas: &mut Canvas, rows: &[u32], sketch: &mut Sketch) -> Result<()> {
    let chosen = canvas.chosen;
    let runs = || Runs::new(chosen.comparison.as_deref().expect("the kind was resolved for a comparison"), rows);
    match &canvas.layer.spec.kind {
        Kind::Cactus(options) => cactus::draw(canvas, options, &runs(), sketch),
        Kind::Profile(_) => profile::draw(canvas, &runs(), sketch),
        Kind::Versus(options) => versus::draw(canvas, options, &runs(), sketch),
        Kind::Scatter(options) => scatter::draw(canvas, options, rows, sketch),
        Kind::Bars(options) => bars::draw(canvas, options, rows, sketch),
        Kind::Lines(options) => lines::draw(canvas, options, rows, sketch),
        Kind::Box(options) => boxes::draw(canvas, options, rows, sketch),
        Kind::Violin(options) => violins::draw(canvas, options, rows, sketch),
        Kind::Histogram(options) => histogram::draw(canvas, options, rows, sketch),
        Kind::Cdf(options) => cdf::draw(canvas, options, rows, sketch),
        Kind::Heatmap(options) => heatmap::draw(canvas, options, rows, sketch),
        Kind::Timeline(options) => timeline::draw(canvas, options, rows, sketch),
        Kind::Rule(options) => annotations::rule(canvas, options, rows, sketch),
        Kind::Span(options) => annotations::span(canvas, options, rows, sketch),
        Kind::Text(options) => annotations::text(canvas, options, rows, sketch),
        Kind::Arrow(options) => annotations::arrow(canvas, options, rows, sketch),
        Kind::Fit(options) => trends::fit(canvas, options, rows, sketch),
        Kind::Ideal(options) => trends::ideal(canvas, options, sketch),
        Kind::Parts(_) => unreachable!("a figure of parts is put together, not drawn"),
    }
}
