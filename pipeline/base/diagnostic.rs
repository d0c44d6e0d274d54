//! Errors and warnings as data. Stages return them; only `cli` prints.

use std::fmt;
use std::path::Path;

use indexmap::IndexMap;

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A file and, where known, a 1-based line in it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Place {
    pub file: String,
    pub line: Option<usize>,
}

impl Place {
    pub fn file(file: impl Into<String>) -> Self {
        Self { file: file.into(), line: None }
    }

    pub fn line(file: impl Into<String>, line: usize) -> Self {
        Self { file: file.into(), line: Some(line) }
    }

    pub fn path(path: &Path) -> Self {
        Self::file(path.display().to_string())
    }

    pub fn error(&self, cause: impl Into<String>) -> Error {
        Error::new(cause).at(self)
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

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorKind {
    Data,
    Usage,
    Cycle,
    ClosedPipe,
    Interrupted,
}

#[derive(Clone, Debug)]
pub struct Error {
    pub kind: ErrorKind,
    pub place: Option<Place>,
    pub cause: String,
    pub fix: Option<String>,
}

impl Error {
    pub fn new(cause: impl Into<String>) -> Self {
        Self { kind: ErrorKind::Data, place: None, cause: cause.into(), fix: None }
    }

    pub fn usage(cause: impl Into<String>) -> Self {
        Self { kind: ErrorKind::Usage, ..Self::new(cause) }
    }

    pub fn io(path: &Path, action: &str, error: &std::io::Error) -> Self {
        Place::path(path).error(format!("cannot {action}: {error}"))
    }

    /// Sets the place, unless a deeper and so more exact one is known.
    pub fn at(mut self, place: &Place) -> Self {
        self.place.get_or_insert_with(|| place.clone());
        self
    }

    pub fn fix(mut self, fix: impl Into<String>) -> Self {
        self.fix = Some(fix.into());
        self
    }

    /// Offers the known name nearest to a misspelt one, else lists the known names.
    pub fn suggest<S: AsRef<str>>(self, typed: &str, known: impl IntoIterator<Item = S>) -> Self {
        let known: Vec<String> = known.into_iter().map(|name| name.as_ref().to_owned()).collect();
        let typed: String = typed.chars().take(200).collect::<String>().to_lowercase();
        let scored =
            known.iter().map(|name| (strsim::normalized_damerau_levenshtein(&typed, &name.to_lowercase()), name));
        match scored.rev().max_by(|a, b| a.0.total_cmp(&b.0)) {
            Some((likeness, name)) if likeness >= 0.6 => self.fix(format!("did you mean `{name}`?")),
            Some(_) => self.fix(format!("the choices are {}", some_of(&known, 20))),
            None => self,
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if let Some(place) = &self.place {
            write!(f, "{place}: ")?;
        }
        f.write_str(&self.cause)
    }
}

/// `a, b, c and 4 more`.
pub fn some_of<S: AsRef<str>>(items: &[S], most: usize) -> String {
    let shown: Vec<&str> = items.iter().take(most).map(AsRef::as_ref).collect();
    with_rest(shown.join(", "), items.len() - shown.len())
}

fn with_rest(list: String, rest: usize) -> String {
    if rest == 0 { list } else { format!("{list} and {rest} more") }
}

/// `1 run`, `2 runs`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// A piece of input, short and printable enough for a message.
pub fn excerpt(text: &str) -> String {
    let short: String = text.chars().take(60).map(|c| if c.is_control() { ' ' } else { c }).collect();
    format!("`{short}{}`", if short.len() < text.len() { "..." } else { "" })
}

const EXAMPLES: usize = 3;

#[derive(Clone, Debug, Default)]
struct Cases {
    count: usize,
    examples: Vec<String>,
}

/// Warnings of one kind are one message with a count and a few examples.
#[derive(Clone, Debug, Default)]
pub struct Warnings(IndexMap<String, Cases>);

impl Warnings {
    pub fn say(&mut self, message: impl Into<String>) {
        self.0.entry(message.into()).or_default();
    }

    pub fn case(&mut self, kind: impl Into<String>, example: impl fmt::Display) {
        let cases = self.0.entry(kind.into()).or_default();
        cases.count += 1;
        if cases.examples.len() < EXAMPLES {
            cases.examples.push(example.to_string());
        }
    }

    pub fn append(&mut self, other: Warnings) {
        for (kind, more) in other.0 {
            let cases = self.0.entry(kind).or_default();
            cases.count += more.count;
            cases.examples.extend(more.examples);
            cases.examples.truncate(EXAMPLES);
        }
    }

    pub fn messages(&self) -> Vec<String> {
        let message = |(kind, cases): (&String, &Cases)| match cases.count {
            0 => kind.clone(),
            count => {
                let examples = with_rest(cases.examples.join(", "), count - cases.examples.len());
                format!("{kind} ({}): {examples}", counted(count, "case"))
            }
        };
        self.0.iter().map(message).collect()
    }
}
