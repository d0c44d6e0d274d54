//! The keys of a source in which each folder is a run.

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Deserialize;

use super::source::{SOURCE_GROUPS, STATEMENTS};
use super::validate::Section;
use super::{Names, Short, Source};
use crate::base::diagnostic::{Code, Result};

/// What holds for a whole source of folders, beside its statements. Its `files` take the last three from it.
const OF_FOLDERS: [&str; 10] =
    ["folder", "files", "fields", "except", "optional", "units", "roles", "encoding", "decimal", "missing"];
/// What a single file of a run cannot say.
const NOT_OF_FILES: [&str; 9] =
    ["folder", "files", "fields", "except", "solved", "status", "limit", "priority", "rule"];

#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct FolderOptions {
    /// In place of `path`: patterns of folders, each of which is one run.
    pub folder: Names,
    /// The files to read in each folder, by name: a path within the folder, or the keys of a source with such a `path`.
    pub files: IndexMap<String, Short<Source>>,
}

/// A key that is ignored here would change numbers, so it is an error.
pub(super) fn check(section: &Section, source: &Source) -> Result<()> {
    let FolderOptions { folder, files } = &source.folders;
    section.require(!folder.is_empty(), "files", "`files` needs a `folder`, in place of `path`")?;
    if files.is_empty() {
        let error = section.error("folder", "this source has no `files`");
        return Err(error.help("name those to read in each folder, such as `files.status = \"status\"`"));
    }
    let place_of = |keys: &[&str]| section.recipe.setting.find(&[&[section.heading, section.name], keys].concat());
    for &key in SOURCE_GROUPS.iter().flat_map(|group| (group.keys)()) {
        if !OF_FOLDERS.contains(&key)
            && !(STATEMENTS.keys)().contains(&key)
            && let Some(place) = place_of(&[key])
        {
            let error = place.error(Code::BadRecipe, format!("beside `folder`, `{key}` belongs to one of `files`"));
            return Err(error.help(format!("move it there, as in `files.NAME = {{ path = \"FILE\", {key} = ... }}`")));
        }
    }
    for name in files.keys() {
        for key in NOT_OF_FILES {
            if let Some(place) = place_of(&["files", name, key]) {
                let error =
                    place.error(Code::BadRecipe, format!("`{key}` is about whole runs, not one of their files"));
                return Err(error.help("move it to the source"));
            }
        }
        let is_inside =
            |path: &String| !path.starts_with(['/', '\\']) && !path.split(['/', '\\']).any(|part| part == "..");
        let paths = &files[name].common.path;
        if paths.is_empty() || !paths.iter().all(is_inside) {
            let place = section.recipe.place(&[section.heading, section.name, "files", name]);
            return Err(place.error(Code::BadRecipe, format!("`files.{name}` needs a `path` within the run's folder")));
        }
    }
    Ok(())
}
