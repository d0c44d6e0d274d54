//! Which of some files is the one to compile, and with which program.

use std::sync::LazyLock;

use regex::Regex;

use super::lexer::lex;
use crate::base::{paths, pattern};
use crate::recipe::{Backend, TexEngine};

static MAGIC_COMMENT: LazyLock<Regex> =
    LazyLock::new(|| pattern::constant(r"(?im)^\W*%+ *! *TeX +(?:TS-)?program *= *(\w+)"));

fn nearest_the_top<'a>(candidates: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    candidates.min_by_key(|path| (paths::stem(path) != "main", path.matches('/').count()))
}

/// The LaTeX file with a class or a body that no other inputs. A chapter of `subfiles` never is.
fn of_latex<'a>(files: &[(&'a str, &[u8])]) -> Option<&'a str> {
    let has = |bytes: &[u8], command: &str| memchr::memmem::find(bytes, command.as_bytes()).is_some();
    let any_has_class = files.iter().any(|(_, bytes)| has(bytes, "\\documentclass"));
    let mut documents = Vec::new();
    for &(path, bytes) in files {
        let may_be_main = has(bytes, "\\documentclass") || has(bytes, "\\begin{document}");
        if any_has_class && may_be_main && paths::extension(path) == "tex" {
            documents.push((path, lex(&String::from_utf8_lossy(bytes), Backend::Latex, false)));
        }
    }
    let mut whole = Vec::new();
    let mut others = Vec::new();
    for (path, lexed) in &documents {
        let mut of_others = documents.iter().filter(|(other, _)| other != path).flat_map(|(_, lexed)| &lexed.inputs);
        let is_input = of_others.any(|input| is_named_by(path, &input.file.name));
        match lexed.document_class.as_deref() {
            _ if is_input => {}
            Some("subfiles") => {}
            None if lexed.begin_document.is_none() => {}
            Some("standalone") => others.push(*path),
            _ => whole.push(*path),
        }
    }
    nearest_the_top(whole.into_iter()).or_else(|| nearest_the_top(others.into_iter()))
}

fn is_named_by(path: &str, input: &str) -> bool {
    let input = input.trim().trim_start_matches("./").trim_end_matches(".tex");
    path.trim_end_matches(".tex").strip_suffix(input).is_some_and(|folder| folder.is_empty() || folder.ends_with('/'))
}

/// The Typst file that no other includes or imports.
fn of_typst<'a>(files: &[(&'a str, &[u8])]) -> Option<&'a str> {
    let documents = || files.iter().filter(|(path, _)| paths::extension(path) == "typ");
    let inputs = documents().flat_map(|(_, bytes)| lex(&String::from_utf8_lossy(bytes), Backend::Typst, false).inputs);
    let included: Vec<String> = inputs.map(|input| paths::base_name(&input.file.name).to_owned()).collect();
    nearest_the_top(
        documents().map(|&(path, _)| path).filter(|path| !included.iter().any(|name| name == paths::base_name(path))),
    )
}

/// Among paths with their contents; LaTeX before Typst.
pub fn find<'a>(files: &[(&'a str, &[u8])]) -> Option<&'a str> {
    of_latex(files).or_else(|| of_typst(files))
}

/// What a comment such as `% !TeX program = xelatex` asks for.
pub fn engine_asked_for(source: &[u8]) -> Option<TexEngine> {
    let source = String::from_utf8_lossy(source);
    let program = MAGIC_COMMENT.captures(&source)?[1].to_lowercase();
    [TexEngine::Pdflatex, TexEngine::Xelatex, TexEngine::Lualatex]
        .into_iter()
        .find(|engine| program.starts_with(engine.name()))
}
