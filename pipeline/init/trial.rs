//! Building a chapter in memory, before anything is written.

use super::chapter::{Chapter, fill};
use crate::analyze::Engine;
use crate::base::diagnostic::{Diagnostic, Result};
use crate::read::File;
use crate::read::templates::Template;
use crate::recipe::{self, Layer, Overrides};
use crate::report;
use crate::write::{Memo, Renderer};

/// The files of a project, each with the template that gives it.
pub const PAPER: [(&str, &str); 2] = [("paper/main.tex", "main.tex"), ("paper/evaluation.tex", "evaluation.tex")];
pub const TYPST_PAPER: [(&str, &str); 2] = [("paper/main.typ", "main.typ"), ("paper/evaluation.typ", "evaluation.typ")];

/// Gives the build's warnings.
pub fn build(chapter: &Chapter) -> Result<Vec<Diagnostic>> {
    let context = serde_json::json!({ "chapters": [chapter], "left_out": [], "has_paper": true, "is_typst": false });
    let layer = Layer::on_disk(recipe::FILE_NAME.into(), fill("recipe.toml", &context)?);
    let recipe = recipe::load(layer, &Overrides::default(), File::text_at)?;
    let mut templates = Vec::new();
    for (path, name) in PAPER {
        let bytes = fill(name, &context)?.into_bytes().into();
        templates.push(Template { name: name.to_owned(), shown: path.to_owned(), path: None, bytes });
    }
    let report = report::lay_out(&recipe, Engine::new(&recipe)?.analyze(&[])?)?;
    Ok(Renderer::new(&recipe, &report, &templates, &Memo::default()).documents()?.warnings)
}
