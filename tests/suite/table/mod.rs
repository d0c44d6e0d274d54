//! Printed tables.

mod buckets;
mod cells;
mod print;
