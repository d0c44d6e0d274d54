//! A figure of subfigures with one legend.

use super::model::{Figure, Paint, Series};
use crate::analyze::Selection;
use crate::analyze::arrange::distinct;
use crate::recipe::{Page, Parts};
use crate::text::Phrase;

/// Series that have the same label are one. Gives its place among `all`.
fn merge(all: &mut Vec<Series>, series: &Series) -> usize {
    let Some(at) = all.iter().position(|known| known.label == series.label && known.colour == series.colour) else {
        // Two figures may give one name two labels.
        let is_taken = all.iter().any(|known| known.name == series.name);
        all.push(Series {
            name: if is_taken { series.label.to_string() } else { series.name.clone() },
            ..series.clone()
        });
        return all.len() - 1;
    };
    for shape in &series.shapes {
        if !all[at].shapes.contains(shape) {
            all[at].shapes.push(*shape);
        }
    }
    at
}

/// A part that its `when` leaves out is left out here too.
pub fn put_together(chosen: &Selection, options: &Parts, page: &Page, figures: &[Figure]) -> Figure {
    let mut whole = Figure::empty(chosen, page);
    let parts = options
        .parts
        .iter()
        .enumerate()
        .filter_map(|(at, name)| Some((at, figures.iter().find(|figure| figure.name == *name)?)));
    for ((at, part), letter) in parts.zip('a'..='z') {
        let places: Vec<usize> = part.series.iter().map(|series| merge(&mut whole.series, series)).collect();
        let repaint = |paint: &mut Paint| {
            if let Paint::Series(at) = paint {
                *at = places[*at];
            }
        };
        let caption = options.subcaptions.as_ref().map(|texts| &texts[at]).or(part.caption.as_ref());
        for (nth, panel) in part.panels.iter().enumerate() {
            let mut panel = panel.clone();
            panel.shares_y = false;
            panel.subcaption = match caption {
                Some(caption) if nth == 0 => Phrase::from(format!("({letter}) ")) + caption,
                _ => format!("({letter})").into(),
            };
            for mark in &mut panel.marks {
                repaint(&mut mark.paint);
                let points = mark.paths.iter_mut().chain(&mut mark.covered).flatten();
                for datum in points.filter_map(|point| point.datum.as_mut()) {
                    datum.sheet += whole.sheets.len() as u32;
                }
            }
            for label in &mut panel.labels {
                repaint(&mut label.paint);
            }
            whole.panels.push(panel);
        }
        whole.sheets.extend(part.sheets.iter().cloned());
        let of_part = |notes: &[Phrase]| {
            let all = Phrase::join(notes.iter().cloned(), " ");
            (!notes.is_empty()).then(|| Phrase::from(format!("({letter}) ")) + all)
        };
        whole.methods.extend(of_part(&part.methods));
        whole.caveats.extend(of_part(&distinct(part.note.iter().chain(&part.caveats).cloned())));
    }
    whole
}
