//! A diagnostic as it is shown: its code and message, the lines that it is about, and its help.

use std::path::Path;

use annotate_snippets::{Annotation, AnnotationKind, Element, Group, Level, Origin, Renderer, Snippet};

use crate::base::diagnostic::{self, Code, Diagnostic, Place, Quote, Result, counted};
use crate::read::File;
use crate::write::text::printable;
use indexmap::IndexSet;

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
    let level = match diagnostic.code.level() {
        diagnostic::Level::Error => Level::ERROR,
        diagnostic::Level::Doubt => Level::ERROR.with_name("doubt"),
        diagnostic::Level::Warning => Level::WARNING,
    };
    let title = level.primary_title(printable(&diagnostic.message)).id(diagnostic.code.name());
    let mut group = Group::with_title(title).elements(diagnostic.spans.iter().map(element));
    if let Some(help) = &diagnostic.help {
        group = group.element(Level::HELP.message(printable(help)));
    }
    Renderer::styled().render(&[group])
}

/// Refuses to go on if there is a doubt among the messages. `how_to_allow` gives the words that accept some codes.
pub fn check_doubts(messages: &[Diagnostic], how_to_allow: fn(&[&str]) -> String) -> Result<()> {
    let doubts: Vec<&Diagnostic> =
        messages.iter().filter(|message| message.code.level() == diagnostic::Level::Doubt).collect();
    if doubts.is_empty() {
        return Ok(());
    }
    let codes: IndexSet<&str> = doubts.iter().map(|doubt| doubt.code.name()).collect();
    let message = format!("a number may be wrong, so nothing is given out ({})", counted(doubts.len(), "doubt"));
    let help = format!(
        "follow the help above; if the numbers are right as they are, {}",
        how_to_allow(&Vec::from_iter(codes))
    );
    Err(Diagnostic::new(Code::InDoubt, message).help(help))
}

pub fn allow_in_recipe(codes: &[&str]) -> String {
    format!("add to the section that the doubt points at:\nallow = {codes:?}")
}
