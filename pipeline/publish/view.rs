//! The folder that LaTeX runs in.
//!
//! A paper's paths start from its main file among the templates, but those of the outputs from `tex_root`. Where the
//! two differ, LaTeX runs in a folder of links, in which both lead to their files.

use std::fs;
use std::path::{Path, PathBuf};

use crate::base::paths;
use crate::write::Outputs;

const MOST_LEVELS: usize = 6;

/// How many folders up the paper's paths lead.
fn levels_up(outputs: &Outputs) -> usize {
    let sources =
        || outputs.held().filter(|(name, _)| ["tex", "sty", "cls"].contains(&paths::extension(name).as_str()));
    let leads_up = |levels: &usize| {
        sources().any(|(_, bytes)| memchr::memmem::find(bytes, "../".repeat(*levels).as_bytes()).is_some())
    };
    (1..=MOST_LEVELS).take_while(leads_up).count()
}

/// Gives `view` a link to each entry of `folders`. Of two with one name, the first counts.
#[cfg(unix)]
fn link_entries(folders: &[PathBuf], view: &Path) -> std::io::Result<()> {
    for entry in folders.iter().filter_map(|folder| fs::read_dir(folder).ok()).flatten().flatten() {
        let link = view.join(entry.file_name());
        if !link.is_symlink() {
            std::os::unix::fs::symlink(entry.path(), link)?;
        }
    }
    Ok(())
}

#[cfg(not(unix))]
fn link_entries(_: &[PathBuf], _: &Path) -> std::io::Result<()> {
    Err(std::io::ErrorKind::Unsupported.into())
}

/// `beside` has the main file, and `source` its template. Any links are made in the empty folder `scratch`.
pub fn working_folder(outputs: &Outputs, tex_root: &Path, beside: &Path, source: &Path, scratch: &Path) -> PathBuf {
    let folders = [tex_root, beside, source].map(paths::resolved);
    let levels = levels_up(outputs);
    if folders[0] == folders[1] && (levels == 0 || folders[0].parent() == folders[2].parent()) {
        return folders[0].clone();
    }
    let linked = || {
        let mut view = scratch.to_owned();
        for level in (1..=levels).rev() {
            let above: Vec<PathBuf> =
                folders.iter().filter_map(|folder| folder.ancestors().nth(level)).map(Path::to_owned).collect();
            link_entries(&above, &view)?;
            view.push(format!("benchtex-view-{level}"));
            fs::create_dir(&view)?;
        }
        // Templates are seen only as they are rendered.
        link_entries(&folders[..2], &view).map(|()| view)
    };
    linked().unwrap_or_else(|_| folders[0].clone())
}
