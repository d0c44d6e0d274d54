//! Finding the recipe that a command is about, and what the command line says over it.

use std::path::{Path, PathBuf};

use clap::Args;

use crate::base::diagnostic::{Code, Diagnostic, Result};
use crate::base::paths;
use crate::read::{File, gpurepair};
use crate::recipe::{self, Format, Layer, Overrides, Recipe};

pub const CAMPAIGN_PRESET: &str = "gpurepair";

fn setting(text: &str) -> Result<(String, String), String> {
    let (name, value) = text.split_once('=').ok_or("expected NAME=VALUE")?;
    Ok((name.trim().replace('-', "_"), value.to_owned()))
}

#[derive(Args, Clone, Default)]
pub struct Params {
    /// Change one of the recipe's [params]; a list is separated by commas
    #[arg(long = "set", value_name = "NAME=VALUE", value_parser = setting)]
    pub params: Vec<(String, String)>,
}

#[derive(Args, Clone, Default)]
pub struct Settings {
    #[command(flatten)]
    pub params: Params,
    /// Read the sources from this folder
    #[arg(long, value_name = "DIR")]
    pub data: Option<PathBuf>,
    /// Use this output folder
    #[arg(long, value_name = "DIR")]
    pub output: Option<PathBuf>,
    /// Use this folder of templates [for a campaign: ./template if it exists, else the built-in report]
    #[arg(long, value_name = "DIR")]
    pub templates: Option<PathBuf>,
    /// A campaign's manual lists [default: its manual/, else ./manual]
    #[arg(long, value_name = "DIR")]
    pub manual: Option<PathBuf>,
}

/// The recipe of a command that has other arguments.
#[derive(Args)]
pub struct Project {
    /// A recipe, its folder, or a GPURepair campaign [default: the current folder]
    #[arg(short, long, value_name = "PATH")]
    recipe: Option<PathBuf>,
    #[command(flatten)]
    settings: Settings,
}

impl Project {
    pub fn load(&self) -> Result<Recipe> {
        self.settings.load(self.recipe.as_deref())
    }
}

impl Settings {
    fn overrides(&self) -> Overrides {
        Overrides {
            params: self.params.params.clone(),
            data: self.data.clone(),
            output: self.output.clone(),
            templates: self.templates.clone(),
        }
    }

    fn with_manual(&self, mut recipe: Recipe, manual: Option<&Path>) -> Result<Recipe> {
        if let Some(folder) = self.manual.as_deref().filter(|folder| !folder.is_dir()) {
            return Err(Diagnostic::new(
                Code::NoFiles,
                format!("--manual {}: there is no such folder", folder.display()),
            ));
        }
        for source in recipe.source.values_mut().filter(|source| source.common.format == Some(Format::Gpurepair)) {
            source.gpurepair.manual =
                manual.map(|folder| paths::with_slashes(&paths::resolved(folder))).or(source.gpurepair.manual.take());
        }
        Ok(recipe)
    }

    pub fn load(&self, path: Option<&Path>) -> Result<Recipe> {
        let path = path.unwrap_or(Path::new(""));
        let is_folder = paths::or_current(path).is_dir();
        let file = if is_folder { path.join(recipe::FILE_NAME) } else { path.to_owned() };
        if is_folder && !file.exists() {
            let absent = || {
                Diagnostic::new(Code::NoFiles, format!("there is no {}", file.display()))
                    .help("write one with `benchtex init DATA`, or name a recipe")
            };
            return if gpurepair::is_campaign(path) { self.campaign(path) } else { Err(absent()) };
        }
        let layer = Layer::on_disk(file.clone(), File::text_at(&file)?);
        self.with_manual(recipe::load(layer, &self.overrides(), File::text_at)?, self.manual.as_deref())
    }

    /// The built-in report, written into the campaign's own folder.
    pub fn campaign(&self, folder: &Path) -> Result<Recipe> {
        let mut overrides = self.overrides();
        overrides.data.get_or_insert(folder.to_owned());
        overrides.output.get_or_insert(folder.to_owned());
        overrides.templates =
            overrides.templates.or(Some(PathBuf::from("template")).filter(|default| default.is_dir()));
        let beside = Some(Path::new("manual")).filter(|beside| beside.is_dir() && !folder.join("manual").is_dir());
        let mut recipe = recipe::load(Layer::built_in(CAMPAIGN_PRESET)?, &overrides, File::text_at)?;
        // The user's templates replace the built-in report as a whole.
        recipe.templates.get_or_insert_default().0.only_used = overrides.templates.is_some();
        self.with_manual(recipe, self.manual.as_deref().or(beside))
    }
}
