//! Errors, doubts and warnings as data. Stages return them; only `cli` prints.

mod code;
mod place;
mod warnings;
mod wording;

use std::fmt;
use std::path::Path;

pub use self::code::{Code, Level};
pub use self::place::{Place, Quote};
pub use self::warnings::Warnings;
pub use self::wording::{counted, excerpt, some_of, suggestion};

pub type Result<T, E = Diagnostic> = std::result::Result<T, E>;

/// An error, a doubt or a warning; its code says which.
#[derive(Clone, Debug)]
pub struct Diagnostic {
    pub code: Code,
    pub message: String,
    /// Where it is, and then other places that have a part in it.
    pub spans: Vec<Place>,
    pub help: Option<String>,
}

impl Diagnostic {
    pub fn new(code: Code, message: impl Into<String>) -> Self {
        Self { code, message: message.into(), spans: Vec::new(), help: None }
    }

    pub fn usage(message: impl Into<String>) -> Self {
        Self::new(Code::Usage, message)
    }

    pub fn io(path: &Path, action: &str, error: &std::io::Error) -> Self {
        Place::path(path).error(Code::Io, format!("cannot {action}: {error}"))
    }

    /// Sets the place, unless a deeper and so more exact one is known.
    pub fn at(mut self, place: &Place) -> Self {
        if self.spans.is_empty() {
            self.spans.push(place.clone());
        }
        self
    }

    /// Adds a further place.
    pub fn and_at(mut self, place: &Place) -> Self {
        self.spans.push(place.clone());
        self
    }

    pub fn help(mut self, help: impl Into<String>) -> Self {
        self.help = Some(help.into());
        self
    }

    /// Offers the known name nearest to a misspelt one, else lists the known names.
    pub fn suggest<S: AsRef<str>>(mut self, typed: &str, known: impl IntoIterator<Item = S>) -> Self {
        self.help = suggestion(typed, known).or(self.help);
        self
    }

    /// The place, the message and the help on one line.
    pub fn in_one_line(&self) -> String {
        let line = match &self.help {
            Some(help) => format!("{self}; {help}"),
            None => self.to_string(),
        };
        line.replace('\n', " ")
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if let Some(place) = self.spans.first() {
            write!(f, "{place}: ")?;
        }
        f.write_str(&self.message)
    }
}
