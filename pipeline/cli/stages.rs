//! The stages in their order, up to the files in memory.

use std::path::PathBuf;

use crate::analyze::{Engine, Inputs};
use crate::base::diagnostic::{Result, Warnings};
use crate::base::pattern::mentions;
use crate::read::templates::Template;
use crate::read::{self, Request};
use crate::recipe::Recipe;
use crate::report::{self, Report};
use crate::write::{self, Outputs};

/// Reads every source. Of a format's large tables, only those named in the recipe or in `mentioned` are made.
pub fn read<'r>(recipe: &'r Recipe, mentioned: &str, mut warnings: Warnings) -> Result<(Engine<'r>, Vec<PathBuf>)> {
    let setting = &recipe.setting;
    let text = setting
        .layers
        .iter()
        .map(|layer| &*layer.text)
        .chain([mentioned])
        .collect::<Vec<_>>()
        .join("\n")
        .to_ascii_lowercase();
    let (mut inputs, name_columns) = (Inputs::default(), recipe.name_columns());
    let mut files: Vec<PathBuf> = setting.layers.iter().filter_map(|layer| layer.path.clone()).collect();
    for (name, source) in &recipe.source {
        let wanted =
            read::LARGE_TABLES.map(|table| (table, mentions(&text, &format!("{name}_{table}").to_ascii_lowercase())));
        let request =
            Request { source, name_columns: &name_columns, wanted: &|table| !wanted.contains(&(table, false)) };
        let loaded = read::source(&request, &setting.source_folders[name], &setting.output, &mut warnings);
        let mut loaded = loaded.map_err(|error| error.at(&recipe.place(&["source", name])))?;
        if let [only] = &mut loaded.tables[..] {
            only.name.clone_from(name);
        } else {
            loaded.tables.iter_mut().for_each(|table| table.name = format!("{name}_{}", table.name));
            inputs.aliases.extend(loaded.tables.first().map(|main| (name.clone(), main.name.clone())));
        }
        inputs.tables.append(&mut loaded.tables);
        files.append(&mut loaded.files);
    }
    Ok((Engine::new(recipe, inputs, warnings)?, files))
}

pub struct Computed {
    pub report: Report,
    templates: Vec<Template>,
    /// Every file that was read, but for those inside run trees.
    pub inputs: Vec<PathBuf>,
}

pub fn compute(recipe: &Recipe) -> Result<Computed> {
    let mut warnings = Warnings::default();
    let templates = read::templates::read(recipe, &mut warnings)?;
    let with_loops = templates
        .iter()
        .filter_map(|template| str::from_utf8(&template.bytes).ok())
        .filter(|text| text.contains("<@") || text.contains("rows("));
    let (engine, mut inputs) = read(recipe, &with_loops.collect::<Vec<_>>().join("\n"), warnings)?;
    inputs.extend(templates.iter().filter_map(|template| template.path.clone()));
    Ok(Computed { report: report::lay_out(recipe, engine.analyze()?)?, templates, inputs })
}

impl Computed {
    pub fn render(&self, recipe: &Recipe) -> Result<Outputs> {
        write::render(recipe, &self.report, &self.templates)
    }
}
