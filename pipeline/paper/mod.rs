//! The user's own documents: finding them, what they say and cite, and what compiling them reported.

pub mod documents;
pub mod lexer;
pub mod log;
pub mod main_file;
pub mod uses;
