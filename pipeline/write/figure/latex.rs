//! The LaTeX of a figure: pictures of several widths with their texts on top, its notes, and its float.

use crate::figure::Figure;
use crate::figure::scene::{Align, Scene, Text};
use crate::recipe::{Colour, Width, builtin};
use crate::text::number::tidy;
use crate::write::latex::{self, GENERATED};

/// LaTeX holds only so many floats at once.
const MOST_FLOATS_WAITING: usize = 8;

pub struct Picture<'a> {
    pub scene: &'a Scene,
    /// What it was laid out for.
    pub width: f64,
    /// A box of the scene's size with its drawings.
    pub graphics: String,
}

pub fn length(points: f64) -> String {
    format!("{:.2}", points + 0.0).trim_end_matches('0').trim_end_matches('.').to_owned()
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
pub fn body(pictures: &[Picture]) -> String {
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
pub fn floats(figure: &Figure, prefix: Option<&str>, bodies: Vec<String>) -> String {
    let (caption, notes) = super::words_around(figure);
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
