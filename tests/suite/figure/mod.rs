//! Figures.

mod geometry;
mod kinds;
mod layers;
mod layout;
