//! A paper's files: its main file, and all that this inputs.

use std::path::{Path, PathBuf};

use indexmap::IndexSet;

use super::lexer::{Input, Lexed, lex};
use super::{main_file, written_by_benchtex};
use crate::base::diagnostic::{Code, Diagnostic, Place, Result, Warnings};
use crate::base::limits::SMALL_FILE_BYTES;
use crate::base::{disk, paths};
use crate::read::find;
use crate::recipe::{Backend, Recipe};

/// How deep in a paper's folder its files are sought.
const DEPTH: usize = 4;

pub struct Document {
    pub path: PathBuf,
    pub language: Backend,
    /// Byte for byte, so that a patch applies.
    pub source: String,
    pub lexed: Lexed,
    line_starts: Vec<usize>,
}

impl Document {
    pub fn new(path: PathBuf, language: Backend, source: String, is_in_preamble: bool) -> Self {
        let line_starts =
            source.match_indices(if source.contains('\n') { '\n' } else { '\r' }).map(|(at, _)| at + 1).collect();
        Self { lexed: lex(&source, language, is_in_preamble), path, language, source, line_starts }
    }

    fn open(path: &Path, language: Backend, is_in_preamble: bool) -> Result<Self> {
        let source = String::from_utf8(disk::read(path, SMALL_FILE_BYTES)?).map_err(|error| {
            let line =
                1 + error.as_bytes()[..error.utf8_error().valid_up_to()].iter().filter(|&&byte| byte == b'\n').count();
            Place::line(path.display().to_string(), line)
                .error(Code::BadData, "this is not text in the encoding UTF-8")
                .help("save the file as UTF-8")
        })?;
        Ok(Self::new(path.to_owned(), language, source, is_in_preamble))
    }

    pub fn place(&self, byte: usize) -> Place {
        Place::line(self.path.display().to_string(), 1 + self.line_starts.partition_point(|&start| start <= byte))
    }

    pub fn is_generated(&self) -> bool {
        self.source.lines().next().is_some_and(|line| line.contains(written_by_benchtex!()))
    }
}

/// The documents in a folder, but for those in the output folder, each with its content.
pub fn in_folder(folder: &Path, recipe: &Recipe) -> Vec<(find::Found, Vec<u8>)> {
    let Ok(files) = find::files_under(folder, DEPTH, Some(&recipe.setting.output), &mut Warnings::default()) else {
        return Vec::new();
    };
    let documents = files.into_iter().filter(|file| Backend::of_file(&file.name).is_some());
    documents.filter_map(|file| disk::read(&file.path, SMALL_FILE_BYTES).ok().map(|bytes| (file, bytes))).collect()
}

fn main_in(folder: &Path, recipe: &Recipe) -> Result<PathBuf> {
    let documents = in_folder(folder, recipe);
    let files: Vec<(&str, &[u8])> = documents.iter().map(|(file, bytes)| (file.name.as_str(), &bytes[..])).collect();
    let absent = || {
        Place::path(paths::or_current(folder))
            .error(Code::NoFiles, "this folder has no main file of LaTeX or Typst")
            .help("name the paper's file")
    };
    main_file::find(&files).map(|name| paths::join(folder, name)).ok_or_else(absent)
}

/// A file that is still to be read.
struct Pending {
    path: PathBuf,
    /// Where its inputs start from, beside its own folder and the main file's.
    imported_from: Option<PathBuf>,
    is_in_preamble: bool,
}

/// The first of `folders` that has the input. LaTeX tries `.tex` first.
fn locate(input: &Input, language: Backend, folders: &[&Path]) -> Option<PathBuf> {
    let name = input.file.name.trim().trim_matches('"');
    let name = format!("{}/{}", input.folder.as_deref().unwrap_or("."), name.trim_start_matches('/'));
    let with_ending = (language == Backend::Latex).then(|| format!("{name}.tex"));
    let names: Vec<String> = with_ending.into_iter().chain([name]).collect();
    folders.iter().flat_map(|folder| names.iter().map(|name| paths::join(folder, name))).find(|path| path.is_file())
}

/// `paper` is a main file or its folder. The main file comes first; generated files are among the rest.
pub fn read(paper: &Path, recipe: &Recipe, warnings: &mut Warnings) -> Result<Vec<Document>> {
    let main = if paths::or_current(paper).is_dir() { main_in(paper, recipe)? } else { paper.to_owned() };
    let language = Backend::of_file(&paths::with_slashes(&main))
        .ok_or_else(|| Diagnostic::usage(format!("{} is no .tex, .typ or .md file", main.display())))?;
    let root = main.parent().unwrap_or(Path::new("")).to_owned();
    // A template's inputs are beside it only once it is rendered.
    let generated = recipe.generated_folder();

    let mut documents = Vec::new();
    let mut seen = IndexSet::new();
    let mut pending = vec![Pending { path: main, imported_from: None, is_in_preamble: false }];
    while let Some(Pending { path, imported_from, is_in_preamble }) = pending.pop() {
        if !seen.insert(paths::resolved(&path)) {
            continue;
        }
        let document = Document::open(&path, language, is_in_preamble)?;
        let own = path.parent().unwrap_or(&root);
        let nearest = if language == Backend::Latex { imported_from.as_deref().unwrap_or(&root) } else { own };
        let inputs = if document.is_generated() { &[] } else { &document.lexed.inputs[..] };
        for input in inputs.iter().rev() {
            match locate(input, language, &[nearest, &root, own, &generated]) {
                Some(path) => {
                    let imported_from =
                        if input.folder.is_some() { path.parent().map(Path::to_owned) } else { imported_from.clone() };
                    pending.push(Pending { path, imported_from, is_in_preamble: input.is_in_preamble });
                }
                None if input.is_in_preamble || names_an_output(&input.file.name, recipe) => {}
                None => {
                    let message = format!("`{}` was not found, so its numbers are not checked", input.file.name);
                    let warning = document.place(input.file.at).error(Code::SkippedFile, message);
                    warnings.add(warning.help("if a macro gives its name, audit that file by itself"));
                }
            }
        }
        documents.push(document);
    }
    Ok(documents)
}

/// Whether a build would write the file, or would if its `when` held.
fn names_an_output(input: &str, recipe: &Recipe) -> bool {
    let name = paths::base_name(input).trim_end_matches(".tex").trim_end_matches(".typ");
    name == "values"
        || (input.contains("tables/") && recipe.table.contains_key(name))
        || (input.contains("figures/") && recipe.figure.contains_key(name))
}
