//! `--pdf`: compiling the paper and its figures, and storing what that gives.

use std::path::{Path, PathBuf};

use super::latex::{FIGURE_JOB, Job};
use super::{Folder, typst};
use crate::base::diagnostic::{Code, Diagnostic, Result, Warnings};
use crate::base::disk;
use crate::base::limits::FILE_BYTES;
use crate::base::manifest::Manifest;
use crate::recipe::{Backend, Recipe, TexEngine};
use crate::write::Outputs;

/// Compiles the figures that want their own PDF and have none, then the main file. Gives the main PDF.
pub fn compile_all(folder: &Folder, outputs: &Outputs, recipe: &Recipe, warnings: &mut Warnings) -> Result<PathBuf> {
    let main = outputs.main.as_ref().ok_or_else(|| {
        Diagnostic::new(Code::Latex, "no template is a main file of LaTeX or Typst, so there is nothing to compile")
            .help("add a main file, or name it in `main`")
    })?;
    let mut manifest = Manifest::load(&folder.root);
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
    let tex_root = &recipe.setting.tex_root;
    let source = main.source.parent().unwrap_or(Path::new(""));
    let job = Job { folder, outputs, engine: main.engine, tex_root, main: &main.path, source };
    let known = Manifest::load(&folder.root).compiled;
    for figure in &outputs.figure_pdfs {
        if known.get(&figure.path) != Some(&figure.hash) || !folder.root.join(&figure.path).is_file() {
            let alone = Job { engine: TexEngine::Pdflatex, ..job };
            store(&figure.path, &figure.hash, alone.compile(FIGURE_JOB, &figure.document, warnings)?)?;
        }
    }
    let pdf = if main.language == Backend::Typst {
        typst::compile(folder, outputs, &main.path, recipe, warnings)?
    } else {
        job.compile_main(warnings)?
    };
    store(&main.pdf, "", pdf)?;
    Ok(folder.root.join(&main.pdf))
}
