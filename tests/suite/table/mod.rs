//! Printed tables.

mod cells;
mod print;
