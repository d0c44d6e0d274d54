//! What flows between the stages: typed columns, tables that know their origin, and named values.

mod assemble;
mod cell;
mod cells;
mod column;
mod fact;
pub mod format;
mod group;
pub mod guess;
mod integers;
pub mod names;
pub mod notation;
pub mod number;
pub mod numeral;
mod phrase;
mod role;
pub mod status;
mod table;
mod topic;
pub mod unit;

pub use assemble::TableBuilder;
pub use cell::{Cell, Value};
pub use cells::Cells;
pub use column::{Averaging, Better, Column, Lines, hidden};
pub use fact::{Basis, CellBasis, ColumnBasis, Fact, Facts, Formatting, Rows};
pub use group::{Groups, Index};
pub use phrase::{Phrase, Span, Typesetter};
pub use role::{Authority, Role};
pub use table::{FILE, Fate, LINE, NO_ROW, Origin, Table};
pub use topic::Topic;
