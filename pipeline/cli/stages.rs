//! The stages in their order, up to the files in memory.

use std::path::PathBuf;

use crate::analyze::Engine;
use crate::base::diagnostic::Result;
use crate::read::templates::{self, Template};
use crate::recipe::Recipe;
use crate::report::{self, Report};
use crate::write::{Memo, Renderer, template};

pub struct Computed {
    pub report: Report,
    templates: Vec<Template>,
    /// Every file that was read, but for those inside run trees.
    pub inputs: Vec<PathBuf>,
}

pub fn compute(recipe: &Recipe) -> Result<Computed> {
    let mut engine = Engine::new(recipe)?;
    let templates = templates::read(recipe, &mut engine.warnings)?;
    let analysis = engine.analyze(&template::words_in_tags(&templates))?;

    let mut inputs = analysis.files.clone();
    inputs.extend(recipe.setting.layers.iter().filter_map(|layer| layer.path.clone()));
    inputs.extend(templates.iter().filter_map(|template| template.path.clone()));
    Ok(Computed { report: report::lay_out(recipe, analysis)?, templates, inputs })
}

impl Computed {
    pub fn renderer<'a>(&'a self, recipe: &'a Recipe, memo: &'a Memo) -> Renderer<'a> {
        Renderer::new(recipe, &self.report, &self.templates, memo)
    }
}
