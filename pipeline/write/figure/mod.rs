//! A figure's files: its LaTeX, drawn by pgfplots or by benchtex, its Typst and Markdown, and its pictures.

mod latex;
mod outline;
mod pdf;
mod pgfplots;
mod png;
pub mod svg;
mod typst;

use rayon::prelude::*;

use self::latex::Picture;
use super::markdown;
use crate::figure::Figure;
use crate::figure::scene::{self, Format, Scene};
use crate::recipe::{Backend, Draw, Image, NotePlace};
use crate::text::Phrase;

/// With more points than this, pgfplots comes near the end of pdflatex's memory.
const HEAVIEST_FOR_PGFPLOTS: usize = 12_000;
const MARKS: &str = ".marks.pdf";

/// All that a figure's files are made from.
#[derive(PartialEq)]
pub struct Order {
    pub figure: Figure,
    /// The figure's path from the LaTeX main file, without `.tex`.
    pub stem: String,
    pub prefix: Option<String>,
    pub backends: Vec<Backend>,
}

#[derive(Clone, Default)]
pub struct Written {
    /// Each file's ending, such as `.tex`, and its content. That of the first backend is first.
    pub files: Vec<(String, Vec<u8>)>,
    /// How many labels found no room at the figure's own width, and that width.
    pub dropped_labels: Option<(usize, f64)>,
}

/// `.svg`, then `.2.svg`.
fn numbered(nth: usize, extension: &str) -> String {
    if nth == 0 { format!(".{extension}") } else { format!(".{}.{extension}", nth + 1) }
}

/// The scene of each page.
pub fn scenes_at(figure: &Figure, width: f64, has_caveats: bool) -> Vec<Scene> {
    let pages = scene::pages(figure);
    let lay_out = |(nth, panels): (usize, &&[_])| {
        let format = Format { width, has_caveats: has_caveats && nth + 1 == pages.len() };
        scene::lay_out(figure, panels, format)
    };
    pages.par_iter().enumerate().map(lay_out).collect()
}

/// The pictures that stand alone. Markdown needs the SVG.
fn images(figure: &Figure, backends: &[Backend]) -> Vec<(String, Vec<u8>)> {
    let mut wanted = Vec::new();
    if figure.page.draw == Some(Draw::Native) {
        wanted.extend(figure.page.images.iter().flatten());
    }
    if backends.contains(&Backend::Markdown) && !wanted.contains(&Image::Svg) {
        wanted.push(Image::Svg);
    }
    if wanted.is_empty() {
        return Vec::new();
    }
    let scenes = scenes_at(figure, scene::own_width(figure), true);
    let pages = || scenes.iter().enumerate();
    let files = |image: &Image| match image {
        Image::Pdf => vec![(".pdf".to_owned(), pdf::write(&scenes, pdf::Content::All))],
        Image::Svg => pages().map(|(nth, scene)| (numbered(nth, "svg"), svg::standalone(scene).into_bytes())).collect(),
        Image::Png => pages().filter_map(|(nth, scene)| Some((numbered(nth, "png"), png::write(scene)?))).collect(),
    };
    wanted.par_iter().flat_map_iter(files).collect()
}

/// What the typesetter chooses from.
struct Layouts {
    widths: Vec<f64>,
    /// Page by page, and within a page from the widest on.
    scenes: Vec<Scene>,
    /// At the figure's own width.
    dropped_labels: usize,
}

/// A width is left out if it loses labels that the figure's own has, as nothing could warn of them.
fn layouts(figure: &Figure) -> Layouts {
    let at_width = |width: f64| (width, scenes_at(figure, width, false));
    let mut by_width: Vec<(f64, Vec<Scene>)> = scene::widths(figure).into_par_iter().map(at_width).collect();
    let own = by_width.iter().find(|(width, _)| *width == scene::own_width(figure));
    let dropped_labels = scene::dropped_labels(&own.expect("its own width is one of them").1);
    by_width.retain(|(_, scenes)| scene::dropped_labels(scenes) <= dropped_labels);

    let mut scenes = Vec::new();
    for _ in scene::pages(figure) {
        scenes.extend(by_width.iter_mut().map(|(_, scenes)| scenes.remove(0)));
    }
    Layouts { widths: by_width.into_iter().map(|(width, _)| width).collect(), scenes, dropped_labels }
}

/// Its caption, and the small print under it.
fn words_around(figure: &Figure) -> (Option<Phrase>, Vec<Phrase>) {
    let mut caption = figure.caption.clone();
    let mut notes = Vec::from_iter(figure.note.clone());
    match (figure.page.notes, &mut caption) {
        (Some(NotePlace::None), _) => {}
        (Some(NotePlace::Caption), Some(caption)) if !figure.methods.is_empty() => {
            let stop = if caption.trim_end().ends_with(['.', '?', '!']) { "" } else { "." };
            *caption = caption.clone() + stop + " " + Phrase::join(figure.methods.clone(), " ");
        }
        _ => notes.extend(figure.methods.iter().cloned()),
    }
    notes.extend(figure.caveats.iter().cloned());
    (caption, notes)
}

/// `folder` is the way to its pictures. They say themselves what is missing from them.
pub fn markdown(figure: &Figure, folder: &str) -> String {
    let (caption, mut notes) = words_around(figure);
    notes.truncate(notes.len() - figure.caveats.len());
    let description = markdown::escape(figure.caption.as_deref().unwrap_or(&figure.name));
    let picture = |nth: usize| format!("\n![{description}]({folder}{}{})\n", figure.name, numbered(nth, "svg"));
    let pictures: String = (0..scene::pages(figure).len()).map(picture).collect();
    pictures + &markdown::paragraph(caption.as_slice()) + &markdown::paragraph(&notes)
}

/// Adds the LaTeX, and its data. `stem` is the figure's path from the main file. True if it needs the marks as a PDF.
fn add_latex(written: &mut Written, figure: &Figure, layouts: &Layouts, stem: &str, prefix: Option<&str>) -> bool {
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
        bodies.push(latex::body(&pictures));
    }
    written.files.push((".tex".to_owned(), latex::floats(figure, prefix, bodies).into_bytes()));
    written.files.extend(data.files());
    is_native || is_heavy
}

pub fn write(order: &Order) -> Written {
    let (mut written, images) = rayon::join(|| for_backends(order), || images(&order.figure, &order.backends));
    written.files.extend(images);
    written
}

fn for_backends(Order { figure, stem, prefix, backends }: &Order) -> Written {
    let prefix = prefix.as_deref();
    let layouts = layouts(figure);
    let mut written = Written::default();
    let mut needs_marks = false;
    for backend in backends {
        match backend {
            Backend::Latex => needs_marks |= add_latex(&mut written, figure, &layouts, stem, prefix),
            Backend::Typst => {
                let marks = format!("figures/{}{MARKS}", figure.name);
                let text = typst::write(figure, prefix, &marks, &layouts.widths, &layouts.scenes);
                written.files.push((".typ".to_owned(), text.into_bytes()));
                needs_marks = true;
            }
            Backend::Markdown => {
                written
                    .files
                    .push((".md".to_owned(), [markdown::GENERATED, &markdown(figure, "")].concat().into_bytes()));
            }
        }
    }
    if needs_marks {
        written.files.push((MARKS.to_owned(), pdf::write(&layouts.scenes, pdf::Content::Marks)));
    }
    written.dropped_labels = (layouts.dropped_labels > 0).then_some((layouts.dropped_labels, scene::own_width(figure)));
    written
}
