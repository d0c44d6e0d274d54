//! Where a diagnostic points.

use std::fmt;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use super::{Code, Diagnostic};

/// A file and, where known, a 1-based line in it.
#[derive(Clone, Debug, Default)]
pub struct Place {
    pub file: String,
    pub line: Option<usize>,
    pub quote: Quote,
    /// The section of the recipe that it lies in, such as `compare.main`.
    pub section: Option<String>,
}

/// How to get the text to show under a message.
#[derive(Clone, Debug, Default)]
pub enum Quote {
    #[default]
    None,
    /// `file` opens from the current folder.
    OnDisk,
    /// A stretch of the file's whole text.
    Marked { text: Arc<str>, bytes: Range<usize> },
}

impl Place {
    pub fn file(file: impl Into<String>) -> Self {
        Self { file: file.into(), ..Self::default() }
    }

    pub fn line(file: impl Into<String>, line: usize) -> Self {
        Self { line: Some(line), quote: Quote::OnDisk, ..Self::file(file) }
    }

    pub fn path(path: &Path) -> Self {
        Self::file(path.display().to_string())
    }

    pub fn error(&self, code: Code, message: impl Into<String>) -> Diagnostic {
        Diagnostic::new(code, message).at(self)
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.line {
            Some(line) => write!(f, "{}:{line}", self.file),
            None => f.write_str(&self.file),
        }
    }
}
