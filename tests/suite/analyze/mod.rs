//! Outcomes, averages, comparisons and SQL.

mod compare;
mod one_number;
mod outcomes;
mod properties;
mod sql;
mod statistics;
