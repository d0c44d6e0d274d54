//! Outcomes, averages, comparisons and SQL.

mod absent;
mod averages;
mod compare;
mod joins;
mod one_number;
mod outcomes;
mod properties;
mod sql;
mod statistics;
