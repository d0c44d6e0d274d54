//! A source's `except`, which also knows which of its patterns have matched.

use std::sync::atomic::{AtomicBool, Ordering};

use regex::Regex;

use super::glob;
use crate::base::diagnostic::{Code, Diagnostic, Result, Warnings};
use crate::recipe::Source;

struct Pattern<'a> {
    written: &'a str,
    glob: Regex,
    has_matched: AtomicBool,
}

pub struct Except<'a>(Vec<Pattern<'a>>);

impl<'a> Except<'a> {
    pub fn new(source: &'a Source) -> Result<Self> {
        let pattern = |written: &'a String| {
            // All that is in a folder goes with it.
            let folder = written.trim_start_matches("./").trim_end_matches('/').trim_end_matches("/**");
            Ok(Pattern { written, glob: glob(folder)?, has_matched: false.into() })
        };
        source.files.except.iter().map(pattern).collect::<Result<_>>().map(Self)
    }

    /// Whether a pattern matches just this file or folder.
    fn names(&self, path: &str) -> bool {
        let (path, mut is_named) = (path.trim_start_matches("./"), false);
        for pattern in self
            .0
            .iter()
            .filter(|pattern| path == pattern.written.trim_start_matches("./") || pattern.glob.is_match(path))
        {
            pattern.has_matched.store(true, Ordering::Relaxed);
            is_named = true;
        }
        is_named
    }

    /// Whether one matches it, or a folder that it lies in.
    pub fn covers(&self, path: &str) -> bool {
        !self.0.is_empty() && (self.names(path) | path.match_indices('/').any(|(at, _)| self.names(&path[..at])))
    }

    pub fn warn_of_unmatched(&self, warnings: &mut Warnings) {
        for Pattern { written, .. } in self.0.iter().filter(|pattern| !pattern.has_matched.load(Ordering::Relaxed)) {
            let warning = Diagnostic::new(Code::UnmatchedName, format!("`{written}` in `except` matches no file"));
            warnings.add(warning.help("write it as `_file` has it, or remove it"));
        }
    }
}
