//! What LaTeX's log says went wrong.

use std::path::Path;

use crate::base::diagnostic::{Code, Diagnostic, Place, Warnings};
use crate::base::paths;

const OVERFULL_POINTS: f64 = 5.0;

/// The first error in a log, with the file and line that `-file-line-error` gives it.
pub fn first_error(log: &str, working: &Path) -> Option<Diagnostic> {
    let lines: Vec<&str> = log.lines().collect();
    let placed = |line: &str| {
        let (place, cause) = line.split_once(": ")?;
        let (file, number) = place.rsplit_once(':')?;
        Some((Place::line(paths::relative(&working.join(file), Path::new("")), number.parse().ok()?), cause.to_owned()))
    };
    let at = lines.iter().position(|line| line.starts_with("! ") || placed(line).is_some())?;
    // A missing file is reported without a place, which the emergency stop after it has.
    let (place, stop) = lines[at..].iter().find_map(|line| placed(line)).unzip();
    let cause = lines[at].strip_prefix("! ").map(String::from).or(stop)?;
    let context = lines[at..].iter().take(30).find(|line| line.starts_with("l.")).and_then(|line| line.split_once(' '));
    let error = Diagnostic::new(
        Code::Latex,
        format!(
            "LaTeX failed: {}{}",
            cause.trim(),
            context.map_or(String::new(), |(_, text)| format!(" (after `{}`)", text.trim()))
        ),
    );
    Some(Diagnostic { spans: Vec::from_iter(place), ..error })
}

pub fn warn_of_flaws(log: &str, warnings: &mut Warnings) {
    for line in log.lines() {
        let excess = line
            .strip_prefix("Overfull ")
            .and_then(|rest| rest.split_once('(')?.1.split_once("pt")?.0.parse::<f64>().ok());
        if excess.is_some_and(|points| points > OVERFULL_POINTS) || line.starts_with("LaTeX Warning: Float too large") {
            warnings.case(Code::LatexFlaw, "LaTeX has an overfull box of over 5 pt", line.trim_end_matches(" []"));
        } else if let Some(what) = line
            .strip_prefix("LaTeX Warning: ")
            .filter(|what| what.contains("undefined on input line") || what.contains("multiply defined"))
        {
            warnings.case(
                Code::LatexFlaw,
                "LaTeX has an undefined reference or a label used twice",
                what.trim_end_matches('.'),
            );
        }
    }
}
