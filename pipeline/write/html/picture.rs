//! A scene as SVG within the page. Its texts are the browser's, and each element says which part it belongs to.
//!
//! Every path of a panel is a list of places, which is all that the script moves to zoom it.

use super::{escape, put};
use crate::figure::scene::{Drawing, Form, Part, Rect, Scene, Text, font, symbol};
use crate::figure::{Datum, Point};
use crate::recipe::Marker;
use crate::write::figure::svg::{text_transform, view_box};

/// On a screen, print looks small at its true size. Below the least, the picture scrolls.
const PIXELS_PER_POINT: f64 = 1.9;
const LEAST_PIXELS_PER_POINT: f64 = 1.3;

/// To a hundredth of a point. A page has some hundred thousands, so they are not formatted as floats.
fn add_length(svg: &mut String, length: f64) {
    crate::frame::Cell::from((length * 100.0).round() / 100.0).write_to(svg);
}

fn add_places<'a>(svg: &mut String, points: impl IntoIterator<Item = &'a Point>) {
    for (nth, point) in points.into_iter().enumerate() {
        svg.push(if nth == 0 { 'M' } else { 'L' });
        add_length(svg, point.x);
        svg.push(' ');
        add_length(svg, point.y);
    }
}

fn add_part(svg: &mut String, part: Part) {
    match part {
        Part::Surround => {}
        Part::Axes { panel } => put!(*svg, " data-part=\"axes\" data-panel=\"{panel}\""),
        Part::Labels { panel } => put!(*svg, " data-part=\"labels\" data-panel=\"{panel}\""),
        Part::Legend { series } => put!(*svg, " data-part=\"legend\" data-series=\"{series}\""),
        Part::Marks { panel, series } => {
            put!(*svg, " data-part=\"marks\" data-panel=\"{panel}\"");
            if let Some(series) = series {
                put!(*svg, " data-series=\"{series}\"");
            }
        }
    }
}

fn open_group(svg: &mut String, drawing: &Drawing) {
    svg.push_str("\n<g");
    add_part(svg, drawing.part);
    match drawing.fill {
        Some(fill) if fill.opacity < 1.0 => put!(*svg, " fill=\"#{}\" fill-opacity=\"{}\"", fill.colour, fill.opacity),
        Some(fill) => put!(*svg, " fill=\"#{}\"", fill.colour),
        None => svg.push_str(" fill=\"none\""),
    }
    if let Some(pen) = drawing.pen {
        put!(*svg, " stroke=\"#{}\" stroke-width=\"{}\"", pen.colour, pen.width);
        if !pen.dashes.is_empty() {
            let dashes: Vec<String> = pen.dashes.iter().map(f64::to_string).collect();
            put!(*svg, " stroke-dasharray=\"{}\"", dashes.join(" "));
        }
    }
    svg.push('>');
}

/// A symbol is defined once, and marks each corner of an unseen line.
fn add_symbols(svg: &mut String, drawing: &Drawing, marker: Marker, radius: f64, id: &str) {
    put!(*svg, "<marker id=\"{id}\" markerUnits=\"userSpaceOnUse\" overflow=\"visible\">");
    match symbol(marker, radius, Point::new(0.0, 0.0)) {
        None => put!(*svg, "<circle r=\"{radius:.2}\"/>"),
        Some(strokes) => {
            svg.push_str("<path d=\"");
            for stroke in strokes {
                add_places(svg, &stroke);
                if stroke.len() > 2 {
                    svg.push('Z');
                }
            }
            svg.push_str("\"/>");
        }
    }
    put!(
        *svg,
        "</marker><path fill=\"none\" stroke=\"none\" marker-start=\"url(#{id})\" marker-mid=\"url(#{id})\" d=\""
    );
    // The line's end has no symbol, and so repeats the last place.
    let centres = drawing.paths.iter().flatten();
    add_places(svg, centres.clone().chain(centres.last()));
    svg.push_str("\"/>");
}

fn add_outlines(svg: &mut String, drawing: &Drawing, explain: &mut dyn FnMut(Datum) -> usize) {
    for outline in drawing.paths.iter().filter(|outline| !outline.is_empty()) {
        svg.push_str("<path");
        if let Some(datum) = outline[0].datum {
            put!(*svg, " data-explain=\"{}\"", explain(datum));
        }
        svg.push_str(" d=\"");
        add_places(svg, outline);
        svg.push_str("Z\"/>");
    }
}

fn add_lines(svg: &mut String, drawing: &Drawing) {
    svg.push_str("<path d=\"");
    for line in &drawing.paths {
        add_places(svg, line);
    }
    svg.push_str("\"/>");
}

/// The browser sets the text, in the length that was measured.
fn add_text(svg: &mut String, text: &Text) {
    svg.push_str("\n<text");
    add_part(svg, text.part);
    let anchor = ["start", "middle", "end"][text.align as usize];
    put!(*svg, " transform=\"{}\" font-size=\"{}\" text-anchor=\"{anchor}\"", text_transform(text), text.size);
    if font::glyphs(&text.content).len() == text.content.chars().count() {
        put!(*svg, " textLength=\"{:.2}\" lengthAdjust=\"spacingAndGlyphs\"", font::width(&text.content, text.size));
    }
    put!(*svg, " fill=\"#{}\">{}</text>", text.colour, escape(&text.content));
}

/// `id` is unique in the page. `explain` gives the position of a record's explanation.
pub fn write(scene: &Scene, id: usize, explain: &mut dyn FnMut(Datum) -> usize) -> String {
    let [width, least] = [PIXELS_PER_POINT, LEAST_PIXELS_PER_POINT].map(|scale| (scene.bounds.width() * scale).round());
    let mut svg = format!(
        "<svg viewBox=\"{}\" width=\"{width}\" style=\"--least:{least}px\" stroke-linejoin=\"round\" \
         font-family=\"'Libertinus Serif','Times New Roman',Times,serif\">",
        view_box(scene)
    );
    for area in &scene.plot_areas {
        let Rect { left, top, .. } = area;
        put!(svg, "<rect class=\"plot\" fill=\"none\" x=\"{left:.2}\" y=\"{top:.2}\"");
        put!(svg, " width=\"{:.2}\" height=\"{:.2}\"/>", area.width(), area.height());
    }
    for (nth, drawing) in scene.drawings.iter().enumerate() {
        open_group(&mut svg, drawing);
        match drawing.form {
            Form::Lines => add_lines(&mut svg, drawing),
            Form::Outlines => add_outlines(&mut svg, drawing, explain),
            Form::Symbols { marker, radius } => add_symbols(&mut svg, drawing, marker, radius, &format!("m{id}-{nth}")),
        }
        svg.push_str("</g>");
    }
    for text in &scene.texts {
        add_text(&mut svg, text);
    }
    svg + "</svg>"
}
