//! Guesses that `init` is not sure of, each with its other answers.

use super::design::Status;
use crate::frame::Better;

/// The columns that name the tool, and those that name the benchmark.
#[derive(Clone, Default)]
pub struct Roles {
    pub tool: Vec<String>,
    pub benchmark: Vec<String>,
}

impl Roles {
    pub fn all(&self) -> Vec<String> {
        [&self.tool[..], &self.benchmark].concat()
    }
}

/// What would be otherwise. The experiment knows which keys that takes.
pub enum Change {
    Measure {
        column: String,
        better: Better,
    },
    Direction(Better),
    Roles(Roles),
    Status(Status),
    SourceKeys(Vec<(&'static str, toml::Value)>),
    /// These files are read too.
    Files(Vec<String>),
    WithoutFiles(Vec<String>),
    /// Of repeats, the greatest counts.
    Greatest,
}

pub struct Question {
    pub name: &'static str,
    /// The recipe as it is written answers yes.
    pub ask: String,
    /// Each follows "if".
    pub otherwise: Vec<(String, Change)>,
}

impl Question {
    pub fn new(name: &'static str, ask: String) -> Self {
        Self { name, ask, otherwise: Vec::new() }
    }

    pub fn or(mut self, answer: impl Into<String>, change: Change) -> Self {
        self.otherwise.push((answer.into(), change));
        self
    }
}
