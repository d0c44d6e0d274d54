//! Where the paper cites values.

use indexmap::IndexMap;

use super::documents::{Document, in_folder};
use crate::base::diagnostic::Place;
use crate::recipe::{Backend, Recipe};

/// The keys in the paper's own files, as they are typed, each with its places.
pub fn cited_keys(recipe: &Recipe) -> IndexMap<String, Vec<Place>> {
    let folders = [
        Some(recipe.setting.tex_root.as_path()).filter(|root| !root.starts_with(&recipe.setting.output)),
        recipe.setting.templates_on_disk(),
    ];
    let mut cited: IndexMap<String, Vec<Place>> = IndexMap::new();
    for (file, bytes) in folders.into_iter().flatten().flat_map(|folder| in_folder(folder, recipe)) {
        let Some(language) = Backend::of_file(&file.name) else { continue };
        let document = Document::new(file.path, language, String::from_utf8_lossy(&bytes).into_owned(), false);
        for key in &document.lexed.uses {
            cited.entry(key.name.clone()).or_default().push(document.place(key.at));
        }
    }
    cited
}
