//! `--pdf`: compiling the paper and its figures, and storing what that gives.

use std::path::{Path, PathBuf};

use super::Folder;
use super::latex::compile;
use crate::base::diagnostic::{Code, Diagnostic, Result, Warnings};
use crate::base::limits::FILE_BYTES;
use crate::base::manifest::Manifest;
use crate::base::{disk, paths};
use crate::write::Outputs;

/// Compiles the figures that want their own PDF and have none, then the main file. Gives the main PDF.
pub fn compile_all(folder: &Folder, outputs: &Outputs, tex_root: &Path, warnings: &mut Warnings) -> Result<PathBuf> {
    let main = outputs.main.as_ref().ok_or_else(|| {
        Diagnostic::new(Code::Latex, "no template has `\\documentclass`, so there is nothing to compile")
            .help("add a main file, or name it in `main`")
    })?;
    let main_path = folder.root.join(main);
    let mut manifest = Manifest::load(&folder.root);
    let beside = main_path.parent().unwrap_or(&folder.root);
    let way = paths::relative(&main_path, tex_root);
    for path in [&way, &paths::relative(&folder.root, tex_root)] {
        if path.contains(['$', '`', '"', '\\', '%', '#', '{', '}', '~', '\n']) {
            return Err(Diagnostic::new(Code::UnsafePath, format!("LaTeX cannot take the path `{path}`"))
                .help("use a name without any of $ ` \" \\ % # { } ~"));
        }
    }
    let mut store = |name: &str, hash: &str, pdf: Vec<u8>| {
        let path = folder.root.join(name);
        if path.exists() && !manifest.compiled.contains_key(name) {
            folder.keep_copy(name)?;
        }
        // Listed first, so that a PDF is never there without the means to tell that it is out of date.
        if manifest.compiled.insert(name.to_owned(), hash.to_owned()).as_deref() != Some(hash) {
            folder.save_manifest(&manifest)?;
        }
        if disk::read(&path, FILE_BYTES).is_ok_and(|old| old == pdf) { Ok(()) } else { folder.write(name, &pdf) }
    };
    let known = Manifest::load(&folder.root).compiled;
    for figure in outputs
        .figure_pdfs
        .iter()
        .filter(|figure| known.get(&figure.path) != Some(&figure.hash) || !folder.root.join(&figure.path).is_file())
    {
        store(&figure.path, &figure.hash, compile(folder, &figure.document, tex_root, beside, warnings)?)?;
    }
    // No date, path or random identifier in the PDF.
    let source = format!("\\pdfinfoomitdate=1 \\pdftrailerid{{}}\\pdfsuppressptexinfo=-1 \\input{{./{way}}}\n");
    let name = format!("{}.pdf", main.trim_end_matches(".tex"));
    store(&name, "", compile(folder, &source, tex_root, beside, warnings)?)?;
    Ok(folder.root.join(name))
}
