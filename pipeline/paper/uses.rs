//! Where the paper cites values.

use crate::base::diagnostic::{Place, Warnings};
use crate::read::{File, find};
use crate::recipe::Recipe;

/// The lines with a `\val` in the paper's own files.
pub fn lines_with_val(recipe: &Recipe) -> Vec<(Place, String)> {
    let folders = [
        Some(recipe.setting.tex_root.as_path()).filter(|root| !root.starts_with(&recipe.setting.output)),
        recipe.setting.templates_on_disk(),
    ];
    let files = folders.into_iter().flatten().flat_map(|folder| {
        find::files_under(folder, 4, Some(&recipe.setting.output), &mut Warnings::default()).unwrap_or_default()
    });
    let mut lines = Vec::new();
    for find::Found { path, .. } in files.filter(|file| file.name.ends_with(".tex")) {
        let text = File::text_at(&path).unwrap_or_default();
        for (number, line) in (1..).zip(text.lines()) {
            if line.contains("val{") {
                lines.push((Place::line(path.display().to_string(), number), line.to_owned()));
            }
        }
    }
    lines
}
