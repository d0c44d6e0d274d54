//! Building a chapter in memory, before anything is written.

use super::chapter::{Chapter, fill};
use crate::analyze::Engine;
use crate::base::diagnostic::{Diagnostic, Result};
use crate::read::templates::Template;
use crate::write::{Memo, Renderer};
use crate::{read, report};

/// The files of a project, each with the template that gives it.
pub const PAPER: [(&str, &str); 2] = [("paper/main.tex", "main.tex"), ("paper/evaluation.tex", "evaluation.tex")];
pub const TYPST_PAPER: [(&str, &str); 2] = [("paper/main.typ", "main.typ"), ("paper/evaluation.typ", "evaluation.typ")];

/// Gives the build's warnings.
pub fn build(chapter: &Chapter) -> Result<Vec<Diagnostic>> {
    let context = serde_json::json!({ "chapters": [chapter], "left_out": [], "has_paper": true, "is_typst": false });
    let recipe = read::recipe_of(fill("recipe.toml", &context)?)?;
    let mut templates = Vec::new();
    for (path, name) in PAPER {
        let bytes = fill(name, &context)?.into_bytes().into();
        templates.push(Template { name: name.to_owned(), shown: path.to_owned(), path: None, bytes });
    }
    let report = report::lay_out(&recipe, Engine::new(&recipe)?.analyze(&[])?)?;
    Ok(Renderer::new(&recipe, &report, &templates, &Memo::default()).documents()?.warnings)
}
