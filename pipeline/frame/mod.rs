//! What flows between the stages: typed columns with their units, and tables that know where their rows came from.

mod assemble;
mod cell;
mod cells;
mod column;
mod group;
mod integers;
pub mod names;
mod outcome;
mod places;
mod provenance;
mod role;
mod table;
pub mod unit;

pub use assemble::TableBuilder;
pub use cell::{Cell, Value};
pub use cells::Cells;
pub use column::{Better, CellDoubt, Column, OnFailure, hidden};
pub use group::{Groups, Index};
pub use outcome::{Limit, Outcome, Outcomes, Rule};
pub use places::Places;
pub use provenance::{CellProvenance, ColumnProvenance, Provenance, Rows};
pub use role::{Authority, Role};
pub use table::{FILE, Fate, LINE, NO_ROW, Origin, Table, join};
