//! The LaTeX of a figure: pictures of several widths with their texts on top, its notes, and its float.

use super::pgfplots;
use crate::figure::Figure;
use crate::figure::scene::{self, Align, Scene, Text};
use crate::recipe::{Colour, Draw, Width, builtin};
use crate::text::number::tidy;
use crate::write::backend::{Ending, file};
use crate::write::figure::{Layouts, MARKS, Order, length, words_around};
use crate::write::latex::{self, GENERATED};

/// With more points than this, pgfplots comes near the end of pdflatex's memory.
const HEAVIEST_FOR_PGFPLOTS: usize = 12_000;
/// LaTeX holds only so many floats at once.
const MOST_FLOATS_WAITING: usize = 8;

struct Picture<'a> {
    scene: &'a Scene,
    /// What it was laid out for.
    width: f64,
    /// A box of the scene's size with its drawings.
    graphics: String,
}

fn texts(scene: &Scene) -> String {
    let mut out = String::new();
    let mut size = 0.0;
    for text in &scene.texts {
        let Text { x, y, angle, room, colour, .. } = *text;
        if text.size != size {
            size = text.size;
            out += &format!("\\fontsize{{{size}}}{{{size}}}\\selectfont\n");
        }
        let side = match text.align {
            Align::Start => 'l',
            Align::Middle => 'c',
            Align::End => 'r',
        };
        let mut set = format!("\\benchtextext {side}{{{}}}{{{}}}", length(room), latex::phrase(&text.content));
        if colour != Colour::BLACK {
            let parts = colour.channels().map(|channel| tidy(f64::from(channel) / 255.0, 3));
            set = format!("\\textcolor[rgb]{{{}}}{{{set}}}", parts.join(","));
        }
        if angle != 0.0 {
            set = format!("\\rotatebox{{{angle}}}{{\\smash{{{set}}}}}");
        }
        out += &format!("\\put({},{}){{{set}}}\n", length(x), length(scene.bounds.bottom - y));
    }
    out
}

/// The widest picture that the line has room for. They are given from the widest on.
fn body(pictures: &[Picture]) -> String {
    let mut out = format!("\\par\\begingroup\\centering\n{}", builtin::text("latex/figure.tex"));
    for (nth, Picture { scene, width, graphics }) in pictures.iter().enumerate() {
        let size = format!("{},{}", length(scene.bounds.width()), length(scene.bounds.height()));
        let picture = format!(
            "\\sbox\\benchtexfigure{{\\begin{{picture}}({size})\n\\put(0,0){{{graphics}}}\n{}\\end{{picture}}}}%\n",
            texts(scene)
        );
        // A picture that is a little too wide is scaled, which costs less than the next narrower one.
        if nth + 1 == pictures.len() {
            out += &picture;
        } else {
            out += &format!("\\ifdim\\linewidth>{}pt\n{picture}\\else\n", length(0.975 * width));
        }
    }
    out + &"\\fi".repeat(pictures.len() - 1) + "\\benchtexfit\\par\\endgroup\n"
}

/// One body for each page. Without a caption, they are no floats.
fn floats(figure: &Figure, prefix: Option<&str>, bodies: Vec<String>) -> String {
    let (caption, notes) = words_around(figure);
    let (environment, places) =
        if figure.page.width == Some(Width::Text) { ("figure*", "tp") } else { ("figure", "htbp") };
    let places = figure.page.placement.as_ref().map_or(places, |placement| &placement.0);
    let last = bodies.len() - 1;
    let mut tex = GENERATED.to_owned();
    if figure.page.width == Some(Width::Text) && caption.is_some() {
        tex += &latex::provide_wide_float("figure");
    }
    for (page, body) in bodies.into_iter().enumerate() {
        let body = if page == last { body + &latex::notes(&notes) } else { body };
        let (Some(full), Some(own)) = (&caption, &figure.caption) else {
            tex += &body;
            continue;
        };
        let caption = match page {
            0 => latex::caption("fig", prefix, &figure.name, full),
            _ => format!("\\addtocounter{{figure}}{{-1}}\\caption[]{{{} (continued)}}", latex::paragraph(own)),
        };
        if page > 0 && page % MOST_FLOATS_WAITING == 0 {
            tex += "\\clearpage\n";
        }
        tex += &format!("\\begin{{{environment}}}[{places}]\n{body}{caption}\n\\end{{{environment}}}\n");
    }
    tex
}

/// Adds the LaTeX, and its data. True if it needs the marks as a PDF.
pub fn add(Order { figure, stem, prefix, .. }: &Order, layouts: &Layouts, files: &mut Vec<Ending>) -> bool {
    let Layouts { widths, scenes, .. } = layouts;
    let is_native = figure.page.draw == Some(Draw::Native);
    let widest = scenes.iter().step_by(widths.len());
    let is_heavy =
        widest.flat_map(|scene| &scene.drawings).map(pgfplots::weight).sum::<usize>() > HEAVIEST_FOR_PGFPLOTS;

    let mut data = pgfplots::Data::new(stem);
    let mut bodies = Vec::new();
    for (page, (panels, scenes)) in scene::pages(figure).iter().zip(scenes.chunks(widths.len())).enumerate() {
        let mut pictures = Vec::new();
        let tables = if is_native || is_heavy { None } else { Some(data.store(panels)) };
        for (nth, (scene, &width)) in scenes.iter().zip(widths).enumerate() {
            let graphics = match &tables {
                Some(tables) => pgfplots::draw(scene, panels, tables),
                None => format!("\\includegraphics[page={}]{{{stem}{MARKS}}}", page * widths.len() + nth + 1),
            };
            pictures.push(Picture { scene, width, graphics });
        }
        bodies.push(body(&pictures));
    }
    files.push(file(".tex", floats(figure, prefix.as_deref(), bodies)));
    files.extend(data.files());
    is_native || is_heavy
}
