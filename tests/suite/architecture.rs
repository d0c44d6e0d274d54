//! The stages stay one-way.

use std::path::Path;

/// Each folder of `pipeline/` may import only those before it.
const FOLDERS: [&str; 19] = [
    "base", "stats", "frame", "text", "sniff", "recipe", "read", "analyze", "table", "figure", "report", "explain",
    "paper", "write", "audit", "publish", "init", "sweep", "cli",
];

#[test]
fn no_folder_imports_a_later_one() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("pipeline");
    let import = regex::Regex::new(r"crate::(\{[^}]*\}|\w+)").unwrap();
    let mut imports = 0;
    for file in walkdir::WalkDir::new(&root).min_depth(2).into_iter().map(Result::unwrap) {
        if file.file_type().is_dir() {
            continue;
        }
        let path = file.path().strip_prefix(&root).unwrap();
        let own = FOLDERS.iter().position(|folder| path.starts_with(folder)).expect("the folder is listed");
        for found in import.captures_iter(&std::fs::read_to_string(file.path()).unwrap()) {
            for name in found[1].split(['{', '}', ',', ' ', ':']) {
                assert!(!FOLDERS[own + 1..].contains(&name), "{} imports `{name}`", path.display());
            }
            imports += 1;
        }
    }
    assert!(imports > 100, "only {imports} imports were found");
}
