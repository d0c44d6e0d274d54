//! A diagnostic as it is shown: its code and message, the lines that it is about, and its help.

use std::path::Path;

use annotate_snippets::{Annotation, AnnotationKind, Element, Group, Level, Origin, Renderer, Snippet};

use crate::base::diagnostic::{Diagnostic, Place, Quote};
use crate::read::File;
use crate::write::text::printable;

const LONGEST_QUOTE: usize = 2000;

/// A line of a file. A packed, binary or huge file has none worth showing.
fn line_on_disk(place: &Place) -> Option<String> {
    let text = File::text_at(Path::new(&place.file)).ok()?;
    let line = text.lines().nth(place.line?.checked_sub(1)?)?;
    (!line.trim().is_empty() && line.len() <= LONGEST_QUOTE).then(|| printable(line))
}

fn snippet(place: &Place) -> Option<Snippet<'_, Annotation<'_>>> {
    match &place.quote {
        Quote::None => None,
        Quote::OnDisk => {
            let line = line_on_disk(place)?;
            let whole = AnnotationKind::Primary.span(0..line.len());
            Some(Snippet::source(line).line_start(place.line?).annotation(whole))
        }
        Quote::Marked { text, bytes } => {
            text.get(bytes.clone())?;
            Some(Snippet::source(&**text).annotation(AnnotationKind::Primary.span(bytes.clone())))
        }
    }
}

fn element(place: &Place) -> Element<'_> {
    let file = printable(&place.file);
    match (snippet(place), place.line) {
        (Some(snippet), _) => snippet.path(file).into(),
        (None, Some(line)) => Origin::path(file).line(line).into(),
        (None, None) => Origin::path(file).into(),
    }
}

/// With colours, which `anstream` removes where they are not wanted.
pub fn render(diagnostic: &Diagnostic) -> String {
    let level = if diagnostic.code.is_warning() { Level::WARNING } else { Level::ERROR };
    let title = level.primary_title(printable(&diagnostic.message)).id(diagnostic.code.name());
    let mut group = Group::with_title(title).elements(diagnostic.spans.iter().map(element));
    if let Some(help) = &diagnostic.help {
        group = group.element(Level::HELP.message(printable(help)));
    }
    Renderer::styled().render(&[group])
}
