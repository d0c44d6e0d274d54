//! A folder of templates, in memory.

use std::borrow::Cow;
use std::path::PathBuf;

use super::find;
use crate::base::diagnostic::{Code, Place, Result, Warnings};
use crate::base::limits::FILE_BYTES;
use crate::base::{disk, paths};
use crate::recipe::{Recipe, TemplateFolder, builtin};

#[derive(Debug)]
pub struct Template {
    /// The path within the folder.
    pub name: String,
    /// What messages call it.
    pub shown: String,
    pub path: Option<PathBuf>,
    pub bytes: Cow<'static, [u8]>,
}

pub fn built_in(folder: &str) -> Vec<Template> {
    let embedded = |(name, bytes): (String, &'static [u8])| Template {
        shown: format!("<built-in {folder}/{name}>"),
        name,
        path: None,
        bytes: bytes.into(),
    };
    builtin::files(folder).into_iter().map(embedded).collect()
}

pub fn read(recipe: &Recipe, warnings: &mut Warnings) -> Result<Vec<Template>> {
    match &recipe.setting.templates {
        None => Ok(Vec::new()),
        Some(TemplateFolder::BuiltIn(folder)) => Ok(built_in(folder)),
        Some(TemplateFolder::OnDisk(folder)) if !paths::or_current(folder).is_dir() => Err(Place::path(folder)
            .error(Code::NoFiles, "there is no such folder of templates")
            .help("correct `templates` or `--templates`")),
        Some(TemplateFolder::OnDisk(folder)) => {
            let load = |find::Found { path, name, .. }| {
                Ok(Template {
                    name,
                    shown: path.display().to_string(),
                    bytes: disk::read(&path, FILE_BYTES)?.into(),
                    path: Some(path),
                })
            };
            find::files_under(folder, usize::MAX, Some(&recipe.setting.output), warnings)?
                .into_iter()
                .map(load)
                .collect()
        }
    }
}
