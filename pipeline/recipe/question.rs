//! `[question]`: a guess that every build warns of until its section is deleted.

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Deserialize;

use super::Recipe;
use crate::base::diagnostic::{Code, Warnings};

/// Keys by their heading and their section's name: `compare.main.better = "higher"`.
type Edits = IndexMap<String, IndexMap<String, IndexMap<String, toml::Value>>>;

/// A guess that is not settled. It changes no result.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Question {
    /// A question to which the recipe, as it stands, answers yes.
    pub ask: String,
    /// For each other answer, the keys to set.
    #[serde(default)]
    #[schemars(with = "IndexMap<String, serde_json::Value>")]
    pub otherwise: IndexMap<String, Edits>,
}

impl Question {
    fn help(&self, name: &str) -> String {
        if self.otherwise.is_empty() {
            return format!("when that is settled, delete [question.{name}]");
        }
        let mut help = format!("if so, delete [question.{name}]; else delete it too, and");
        for (answer, edits) in &self.otherwise {
            help += &format!("\nif {answer}:");
            for (heading, sections) in edits {
                for (section, keys) in sections {
                    for (key, value) in keys {
                        help += &format!("\n  in [{heading}.{section}] set {key} = {value}");
                    }
                }
            }
        }
        help
    }
}

pub fn warn(recipe: &Recipe, warnings: &mut Warnings) {
    for (name, question) in &recipe.question {
        let warning = recipe.place(&["question", name]).error(Code::OpenQuestion, &question.ask);
        warnings.add(warning.help(question.help(name)));
    }
}
