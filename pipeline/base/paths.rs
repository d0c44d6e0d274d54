//! Paths as recipes write them and outputs show them.

use std::path::{Component, Path, PathBuf};

use super::diagnostic::{Code, Diagnostic, Result};

/// A recipe's path, with either kind of slash, from `folder`.
pub fn join(folder: &Path, written: &str) -> PathBuf {
    folder.join(written.replace('\\', "/")).components().filter(|part| *part != Component::CurDir).collect()
}

/// The empty path as `.`, which the file system knows.
pub fn or_current(path: &Path) -> &Path {
    if path.as_os_str().is_empty() { Path::new(".") } else { path }
}

/// Absolute and without links, as far as the path exists.
pub fn resolved(path: &Path) -> PathBuf {
    if let Ok(real) = or_current(path).canonicalize() {
        return real;
    }
    let mut real = path.parent().map(resolved).unwrap_or_default();
    match path.components().next_back() {
        Some(Component::ParentDir) => drop(real.pop()),
        Some(last) => real.push(last),
        None => {}
    }
    real
}

pub fn with_slashes(path: &Path) -> String {
    let text = path.to_string_lossy();
    if cfg!(windows) { text.replace('\\', "/") } else { text.into_owned() }
}

/// A path of the command line, as the names of its files start with it.
pub fn plain(path: &Path) -> String {
    with_slashes(&join(Path::new(""), &with_slashes(path))).trim_end_matches('/').to_owned()
}

/// The way from `folder` to `path`, with `/`.
pub fn relative(path: &Path, folder: &Path) -> String {
    with_slashes(&pathdiff::diff_paths(resolved(path), resolved(folder)).unwrap_or_else(|| path.to_owned()))
}

/// What follows the last `/`.
pub fn base_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// Whether a path is `outer`, or lies in it. The empty path holds all.
pub fn holds(outer: &str, path: &str) -> bool {
    outer.is_empty() || path.strip_prefix(outer).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

/// What precedes the last `/`, or nothing.
pub fn folder_of(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

/// A file's name without its folder, its extension and any `.gz`, `.bz2` or `.xz`.
pub fn stem(path: &str) -> &str {
    let name = unpacked_name(path);
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}

/// In lower case, looking through `.gz`, `.bz2` and `.xz`.
pub fn extension(path: &str) -> String {
    unpacked_name(path).rsplit_once('.').map_or(String::new(), |(_, extension)| extension.to_lowercase())
}

pub const PACKED: [&str; 3] = [".gz", ".bz2", ".xz"];

fn unpacked_name(path: &str) -> &str {
    let mut name = base_name(path);
    for ending in PACKED {
        name = name.strip_suffix(ending).unwrap_or(name);
    }
    name
}

/// Refuses a path that could leave the output folder, or hide in it.
pub fn check_inside(path: &str) -> Result<()> {
    let is_plain = |part: &str| {
        !part.is_empty() && !part.starts_with('.') && !part.contains(|c: char| c.is_control() || c == '\\')
    };
    if !path.split('/').all(is_plain) {
        let cause = format!("`{path}` is no plain path inside the output folder");
        return Err(Diagnostic::new(Code::UnsafePath, cause)
            .help("use a relative path with `/`, no part of which starts with a dot"));
    }
    match forbidden_on_windows(path) {
        Some(what) if cfg!(windows) => {
            Err(Diagnostic::new(Code::UnsafePath, format!("`{path}` has {what}, which Windows forbids")).help(RENAME))
        }
        _ => Ok(()),
    }
}

pub const RENAME: &str = "rename the table, figure, template or export, or what fills the export's braces";

/// What Windows does not allow in a path with `/`, if anything.
pub fn forbidden_on_windows(path: &str) -> Option<&'static str> {
    let is_device = |name: &str| {
        let stem = name.split_once('.').map_or(name, |(stem, _)| stem).trim_end().to_ascii_uppercase();
        let port = stem.strip_prefix("COM").or(stem.strip_prefix("LPT"));
        ["CON", "PRN", "AUX", "NUL", "CONIN$", "CONOUT$"].contains(&stem.as_str())
            || port.is_some_and(|number| number.chars().count() == 1 && "123456789¹²³".contains(number))
    };
    if path.contains(['<', '>', ':', '"', '|', '?', '*']) {
        Some("one of < > : \" | ? *")
    } else if path.split('/').any(|name| name.ends_with(['.', ' '])) {
        Some("a dot or a space at the end of a name")
    } else if path.split('/').any(is_device) {
        Some("the name of a device, such as AUX or NUL")
    } else {
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_that_windows_forbids_are_known() {
        for name in ["tables/aux.tex", "Nul", "con .tar.gz", "lpt1/a.csv", "COM².txt", "a:b.csv", "why?", "a./b", "a "]
        {
            assert!(forbidden_on_windows(name).is_some(), "{name}");
            assert_eq!(check_inside(name).is_err(), cfg!(windows), "{name}");
        }
        for name in ["tables/auxiliary.tex", "com10.csv", "com.csv", "a.nul", "k+ (new)/ä.csv"] {
            assert_eq!(forbidden_on_windows(name), None, "{name}");
        }
    }
}
