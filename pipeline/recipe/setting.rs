//! Where a recipe stands: its files, its folders, and the place of each key.

use std::path::{Path, PathBuf};

use indexmap::IndexMap;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::layer::{Layer, Stack};
use super::{Overrides, Recipe};
use crate::base::diagnostic::{Code, Place, Result};
use crate::base::paths;

#[derive(Clone, Debug)]
pub enum TemplateFolder {
    BuiltIn(String),
    OnDisk(PathBuf),
}

#[derive(Debug, Default)]
pub struct Setting {
    /// The recipe, its presets, and what they include.
    pub layers: Vec<Layer>,
    pub output: PathBuf,
    /// The folder of the main file, from which paths in the LaTeX outputs lead to the output folder.
    pub tex_root: PathBuf,
    pub templates: Option<TemplateFolder>,
    /// The folder that each source's path starts from.
    pub source_folders: IndexMap<String, PathBuf>,
    pub(super) places: IndexMap<Vec<String>, Place>,
}

impl Setting {
    /// Resolves each input path against the file that gave it.
    pub(super) fn new(stack: &Stack, root: &DeTable, overrides: &Overrides) -> Self {
        let layer_of = |value: &Spanned<DeValue>| &stack.layers[stack.layer_at(value.span().start)];
        let on_disk = |value: &Spanned<DeValue>| Some(paths::join(&layer_of(value).folder, value.get_ref().as_str()?));
        let mut setting = Setting { layers: stack.layers.clone(), ..Setting::default() };

        for (name, source) in root.get("source").and_then(|sources| sources.get_ref().as_table()).into_iter().flatten()
        {
            let path = source.get_ref().get("path").or(source.get_ref().get("folder"));
            let layer = path.map_or(&stack.layers[0], layer_of);
            // A preset's `data` does not move the sources of the recipes over it.
            let data = root.get("data").filter(|data| layer_of(data).depth <= layer.depth).and_then(on_disk);
            let folder = overrides.data.clone().or(data).unwrap_or_else(|| layer.folder.clone());
            setting.source_folders.insert(name.get_ref().to_string(), folder);
        }

        let from = root.get("templates").map(|templates| templates.get_ref().get("from").unwrap_or(templates));
        let named = from.and_then(|from| match &layer_of(from).preset {
            Some(preset) => Some(TemplateFolder::BuiltIn(format!("{preset}/{}", from.get_ref().as_str()?))),
            None => on_disk(from).map(TemplateFolder::OnDisk),
        });
        setting.templates = overrides.templates.clone().map(TemplateFolder::OnDisk).or(named);
        setting.collect_places(stack, root, &mut Vec::new());
        setting
    }

    fn collect_places(&mut self, stack: &Stack, table: &DeTable, path: &mut Vec<String>) {
        for (key, value) in table {
            path.push(key.get_ref().to_string());
            let inner = value.get_ref().as_table();
            let mut place = stack.place(if inner.is_some() { key.span() } else { value.span() });
            if let [heading, name, ..] = &path[..] {
                place.section = Some(format!("{heading}.{name}"));
            }
            let section = place.section.clone();
            self.places.insert(path.clone(), place);
            if let Some(inner) = inner {
                self.collect_places(stack, inner, path);
            }
            for (at, item) in value.get_ref().as_array().into_iter().flatten().enumerate() {
                let Some(inner) = item.get_ref().as_table() else { continue };
                path.push(at.to_string());
                self.places.insert(path.clone(), Place { section: section.clone(), ..stack.place(item.span()) });
                self.collect_places(stack, inner, path);
                path.pop();
            }
            path.pop();
        }
    }

    /// The place of a section or key, such as `["view", "sized", "sql"]`, if the recipe has it.
    pub fn find(&self, path: &[&str]) -> Option<&Place> {
        self.places.get(&path.iter().map(|&part| part.to_owned()).collect::<Vec<_>>())
    }

    /// The place of a section or key, or else of what encloses it.
    pub fn place(&self, path: &[&str]) -> Place {
        match (1..=path.len()).rev().find_map(|length| self.find(&path[..length])) {
            Some(place) => place.clone(),
            None => Place::file(self.layers.first().map_or(super::FILE_NAME, |layer| &layer.name)),
        }
    }

    pub fn templates_on_disk(&self) -> Option<&Path> {
        if let Some(TemplateFolder::OnDisk(folder)) = &self.templates { Some(folder) } else { None }
    }
}

pub(super) fn place_outputs(recipe: &mut Recipe, overrides: &Overrides) -> Result<()> {
    let home = recipe.setting.layers[0].folder.clone();
    let output =
        overrides.output.clone().unwrap_or_else(|| paths::join(&home, recipe.output.as_deref().unwrap_or("build")));
    let holds_output = |folder: &Path| {
        let within = paths::resolved(&output).strip_prefix(paths::resolved(folder)).map(Path::to_owned);
        within.is_ok_and(|within| within.iter().all(|part| !part.as_encoded_bytes().starts_with(b".")))
    };
    if overrides.output.is_none() && !holds_output(&home) && !holds_output(Path::new("")) {
        let cause = "`output` is hidden, or outside both the recipe's folder and the current one";
        let fix = format!("if you trust this recipe, confirm the folder with `--output {}`", output.display());
        return Err(recipe.place(&["output"]).error(Code::UnsafePath, cause).help(fix));
    }
    recipe.setting.tex_root = match &recipe.tex_root {
        Some(root) => paths::join(&home, root),
        None if recipe.setting.templates.is_some() => output.join(recipe.tex_folder()),
        None => recipe.main_in_place().and_then(|main| main.parent().map(Path::to_owned)).unwrap_or(home),
    };
    recipe.setting.output = output;
    Ok(())
}
