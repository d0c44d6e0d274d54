//! The user's own documents: finding them, what they say and cite, and what compiling them reported.

pub mod documents;
pub mod lexer;
pub mod log;
pub mod main_file;
pub mod uses;

/// The first line of every generated document has this, as a comment. A macro, so that `concat!` takes it.
macro_rules! written_by_benchtex {
    () => {
        "Written by benchtex. Change the recipe, not this file."
    };
}
pub(crate) use written_by_benchtex;
