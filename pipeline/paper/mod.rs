//! The user's own documents: where they cite values, and what compiling them reported.

pub mod log;
pub mod uses;
