//! `benchtex values`.

use clap::Args;
use indexmap::IndexMap;

use super::project::Project;
use super::{message, terminal};
use crate::analyze::Engine;
use crate::base::diagnostic::{Code, Diagnostic, Result};
use crate::base::pattern;
use crate::explain::snapshot::Stored;
use crate::frame::names::natural_order;
use crate::text::Fact;
use crate::write::text;

/// List the values that templates and \val can use
#[derive(Args)]
#[command(after_help = "Example:\n  benchtex values 'main.*.solved'")]
pub struct Arguments {
    /// Part of a key, or a whole key with * for any text
    pattern: Option<String>,
    /// Print an object with each value in full and as shown
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    project: Project,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let recipe = arguments.project.load()?;
    let engine = terminal::with_progress("computing", || {
        let mut engine = Engine::new(&recipe)?;
        engine.run_published()?;
        engine.run_rest().map(|()| engine)
    })?;
    let messages = recipe.unaccepted(&engine.warnings);
    terminal::report_all(&messages);
    message::check_doubts(&messages, message::allow_in_recipe)?;
    let wanted = arguments.pattern.as_deref().unwrap_or_default();
    let matches = |name: &str| name.contains(wanted) || pattern::could_give(&wanted.replace('*', "{any}"), name);
    let mut facts: Vec<_> = engine
        .facts
        .0
        .iter()
        .filter(|(key, fact)| matches(key) || fact.alias.as_ref().is_some_and(|(alias, _)| matches(alias)))
        .collect();
    if facts.is_empty() && !wanted.is_empty() {
        return Err(Diagnostic::new(Code::UnknownName, format!("no value matches `{wanted}`"))
            .suggest(wanted, engine.facts.0.keys()));
    }
    facts.sort_by(|a, b| natural_order(a.0, b.0));
    if arguments.json {
        return terminal::print_json(
            &facts
                .iter()
                .map(|(key, fact)| (key, Stored { value: fact.value.clone(), shown: fact.shown.clone() }))
                .collect::<IndexMap<_, _>>(),
        );
    }
    let line = |(key, fact): &(&String, &Fact)| {
        let alias = fact.alias.as_ref().map_or(String::new(), |(alias, files)| {
            format!("({alias} in {})", if files.is_empty() { "templates".to_owned() } else { files.join(", ") })
        });
        vec![key.to_string(), text::one_line(&fact.shown), alias]
    };
    terminal::print(&text::aligned(&facts.iter().map(line).collect::<Vec<_>>(), &[false; 3], 0))
}
