//! From a place in a file that was compiled to the place that its author can change.

use std::path::{Path, PathBuf};

use crate::base::diagnostic::{Code, Diagnostic, Place, Warnings};
use crate::base::paths;
use crate::paper::log::LogMessage;
use crate::write::{Origin, Outputs};

pub struct Blame<'a> {
    pub outputs: &'a Outputs,
    pub output_folder: &'a Path,
    /// Those that a compiler's paths may start from.
    pub folders: Vec<PathBuf>,
}

impl Blame<'_> {
    fn place(&self, message: &LogMessage) -> Option<Place> {
        let file = message.file.as_deref()?.replace('"', "");
        let path = self.folders.iter().map(|folder| folder.join(&file)).find(|path| path.is_file())?;
        let line = message.line;
        let at =
            |file: &str, line: Option<usize>| line.map_or_else(|| Place::file(file), |line| Place::line(file, line));
        Some(match self.outputs.origins.get(&paths::relative(&path, self.output_folder)) {
            Some(Origin::Section(place)) => place.clone(),
            Some(Origin::Template { shown, lines }) => {
                at(shown, line.map(|line| lines.get(line.wrapping_sub(1)).copied().unwrap_or(line)))
            }
            None if Path::new(&file).is_absolute() => at(&file, line),
            None => at(&paths::relative(&path, Path::new("")), line),
        })
    }

    pub fn error(&self, message: &LogMessage) -> Diagnostic {
        let error = Diagnostic::new(message.code, format!("{}: {}", message.kind, message.case));
        Diagnostic { spans: Vec::from_iter(self.place(message)), ..error }
    }

    /// Flaws of one kind are one warning, but each section of the recipe has its own, which it can allow.
    pub fn warn(&self, flaws: &[LogMessage], warnings: &mut Warnings) {
        for flaw in flaws {
            let mut warning = Diagnostic::new(flaw.code, &flaw.kind);
            let mut case = flaw.case.clone();
            match self.place(flaw) {
                Some(place) if place.section.is_some() => warning = warning.at(&place),
                Some(place) => case += &format!(" at {place}"),
                None => {}
            }
            if flaw.code == Code::ShrunkTable {
                warnings.add(
                    warning.help("give it `width = \"text\"` or `transpose = true`, or fewer or narrower columns"),
                );
            } else {
                warnings.add_case(warning, case);
            }
        }
    }
}
