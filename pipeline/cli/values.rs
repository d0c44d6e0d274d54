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
use crate::text::NamedValue;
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
    let mut named_values: Vec<_> = engine
        .named_values
        .0
        .iter()
        .filter(|(key, named_value)| {
            matches(key) || named_value.alias.as_ref().is_some_and(|(alias, _)| matches(alias))
        })
        .collect();
    if named_values.is_empty() && !wanted.is_empty() {
        return Err(Diagnostic::new(Code::UnknownName, format!("no value matches `{wanted}`"))
            .suggest(wanted, engine.named_values.0.keys()));
    }
    named_values.sort_by(|a, b| natural_order(a.0, b.0));
    if arguments.json {
        return terminal::print_json(
            &named_values.iter().map(|(key, named_value)| (key, Stored::of(named_value))).collect::<IndexMap<_, _>>(),
        );
    }
    let line = |(key, named_value): &(&String, &NamedValue)| {
        let alias = named_value.alias.as_ref().map_or(String::new(), |(alias, files)| {
            format!("({alias} in {})", if files.is_empty() { "templates".to_owned() } else { files.join(", ") })
        });
        vec![key.to_string(), text::one_line(&named_value.shown), alias]
    };
    terminal::print(&text::aligned(&named_values.iter().map(line).collect::<Vec<_>>(), &[false; 3], 0))
}
