//! The Typst of a figure: pictures of several widths with their texts on top, its notes, and its float.

use crate::figure::Figure;
use crate::figure::scene::{Scene, Text};
use crate::recipe::{Colour, Width};
use crate::write::figure::{length, words_around};
use crate::write::typst::{self, phrase, string};

fn text(text: &Text) -> String {
    let Text { x, y, room, size, angle, colour, .. } = *text;
    let mut call = format!(
        "put({}, {}, {}, {}, {size}, {}",
        length(x),
        length(y),
        text.align.share(),
        length(room),
        phrase(&text.content)
    );
    if angle != 0.0 {
        call += &format!(", angle: {angle}");
    }
    if colour != Colour::BLACK {
        call += &format!(", fill: rgb(\"#{colour}\")");
    }
    call + ")\n"
}

/// `marks` is the file of the drawings, which has a page for each of `scenes`. These are page by page, and within a
/// page one for each of `widths`.
pub fn write(figure: &Figure, prefix: Option<&str>, marks: &str, widths: &[f64], scenes: &[Scene]) -> String {
    let (caption, notes) = words_around(figure);
    let placement = typst::placement(figure.page.placement.as_ref(), figure.page.width == Some(Width::Text));
    let mut out = typst::import("put, small-print, widest");
    for (page, layouts) in scenes.chunks(widths.len()).enumerate() {
        let mut body = "{\nwidest(\n".to_owned();
        for (nth, (scene, width)) in layouts.iter().zip(widths).enumerate() {
            body += &format!(
                "(laid-out-for: {}, size: ({}, {}), marks: {}, page: {}, texts: {{\n{}}}),\n",
                length(*width),
                length(scene.bounds.width()),
                length(scene.bounds.height()),
                string(marks),
                page * widths.len() + nth + 1,
                scene.texts.iter().map(text).collect::<String>()
            );
        }
        let is_last = (page + 1) * widths.len() == scenes.len();
        body += &format!(")\n{}}}", if is_last { typst::notes(&notes) } else { String::new() });
        out += &match (&caption, &figure.caption) {
            (Some(caption), _) if page == 0 => {
                let label = typst::label("fig", prefix, &figure.name);
                format!("#figure(kind: image, {placement}, caption: {}, {body}) {label}\n", phrase(caption))
            }
            (_, Some(own)) => {
                let caption = phrase(&(own.clone() + " (continued)"));
                format!(
                    "#figure(kind: image, {placement}, numbering: none, outlined: false, caption: {caption}, {body})\n"
                )
            }
            _ => format!("#{body}\n"),
        };
    }
    out
}
