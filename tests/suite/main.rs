//! The real binary, run in a fresh folder. All inputs here are synthetic, and expected values are worked out by hand
//! unless a comment names their source. Tests that need LaTeX or Chromium are ignored by default.

mod analyze;
mod architecture;
mod commands;
mod figure;
mod fixture;
mod init;
mod manual;
mod presets;
mod read;
mod recipe;
mod released;
mod table;
mod write;
