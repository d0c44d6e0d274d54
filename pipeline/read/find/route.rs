//! The way that a pattern takes through folders, so that a walk enters no others.

use regex::Regex;

use super::{Strays, glob};
use crate::base::diagnostic::Result;

pub struct Route {
    whole: Regex,
    /// One for each part before any `**`.
    steps: Vec<Regex>,
    has_any_depth: bool,
    strays: Strays,
}

impl Route {
    pub fn new(pattern: &str) -> Result<Self> {
        let parts = pattern.split('/').take_while(|part| !part.contains("**"));
        Ok(Self {
            whole: glob(pattern)?,
            steps: parts.map(glob).collect::<Result<_>>()?,
            has_any_depth: pattern.contains("**"),
            strays: Strays::spelt_in(pattern)?,
        })
    }

    pub fn glob(&self) -> &Regex {
        &self.whole
    }

    pub fn ends_at(&self, path: &str) -> bool {
        self.whole.is_match(path) && self.strays.admit_path(path)
    }

    /// Whether it may lead through a folder, if it does through those above.
    pub fn passes(&self, folder: &str) -> bool {
        let (depth, name) = folder.split('/').enumerate().last().expect("a path has a part");
        let fits = match self.steps.get(depth) {
            Some(step) => step.is_match(name) && (self.has_any_depth || depth + 1 < self.steps.len()),
            None => self.has_any_depth,
        };
        fits && self.strays.admit(name, depth + 1)
    }

    /// What a path has from the pattern's `**` on, if there is one.
    pub fn tail<'p>(&self, path: &'p str) -> Option<&'p str> {
        if self.has_any_depth { path.splitn(self.steps.len() + 1, '/').nth(self.steps.len()) } else { None }
    }
}
