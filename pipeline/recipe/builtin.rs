//! The recipes and templates that are embedded in the binary.

use include_dir::{Dir, include_dir};

static TEMPLATES: Dir = include_dir!("$CARGO_MANIFEST_DIR/templates");

/// An embedded text file that the code names.
pub fn text(path: &str) -> &'static str {
    find(path).unwrap_or_else(|| panic!("{path} is not embedded"))
}

pub fn find(path: &str) -> Option<&'static str> {
    TEMPLATES.get_file(path)?.contents_utf8()
}

pub fn presets() -> Vec<String> {
    let folders = TEMPLATES.dirs().map(|dir| dir.path().to_string_lossy().into_owned());
    let mut names: Vec<String> = folders.filter(|name| recipe(name).is_some()).collect();
    names.sort();
    names
}

pub fn recipe(preset: &str) -> Option<&'static str> {
    find(&format!("{preset}/{}", super::FILE_NAME))
}

/// The files under an embedded folder, by their paths within it.
pub fn files(folder: &str) -> Vec<(String, &'static [u8])> {
    let mut found = Vec::new();
    let mut pending = Vec::from_iter(TEMPLATES.get_dir(folder));
    while let Some(dir) = pending.pop() {
        pending.extend(dir.dirs());
        for file in dir.files() {
            let path = file.path().strip_prefix(folder).unwrap_or(file.path());
            found.push((path.to_string_lossy().replace('\\', "/"), file.contents()));
        }
    }
    found.sort();
    found
}
