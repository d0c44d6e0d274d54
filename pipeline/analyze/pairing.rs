//! Whether the sums and averages that a value's formula brings together, one for each tool, cover the same benchmarks.

use indexmap::IndexSet;

use super::Engine;
use super::calls::Call;
use super::columns::named_in;
use super::each::{Group, GroupRows};
use super::formulas::is_test;
use crate::base::diagnostic::{Code, Diagnostic};
use crate::base::sql::select::enclosed;
use crate::frame::{Column, Role, Table};
use crate::sniff::dimension::{Factor, factor_of};

pub const PAIR: &str =
    "let a [compare] pair the tools, or choose with `where` the benchmarks that all of them have solved";

/// One tool's sum or average.
struct Term<'a> {
    /// The columns that it names.
    named: Vec<&'a Column>,
    /// Those that give it a number.
    rows: Vec<u32>,
}

fn named_by<'a>(table: &'a Table, call: &Call) -> Vec<&'a Column> {
    named_in(table, &format!("{}, {}", call.measure, call.filter.unwrap_or(""))).collect()
}

pub fn picks_a_tool(table: &Table, call: &Call) -> bool {
    named_by(table, call).iter().any(|column| column.role == Role::Tool || column.side_of.is_some())
}

/// What just one of two sets has, if they have anything in common.
fn lacking<T: std::hash::Hash + Eq + Clone>([a, b]: [IndexSet<T>; 2]) -> Option<T> {
    a.symmetric_difference(&b).next().filter(|_| !a.is_disjoint(&b)).cloned()
}

/// The name of a benchmark that only one of two tools' terms covers.
fn unshared(table: &Table, terms: [&Term; 2]) -> Option<String> {
    let [a, b] = terms;
    let are_sides = a.named.iter().any(|a| b.named.iter().any(|b| a.name != b.name && a.is_other_side_of(b)));
    let is_benchmark = |column: &Column| factor_of(column) == Factor::Benchmark;
    if are_sides && !table.columns.iter().any(is_benchmark) {
        return lacking(terms.map(|term| term.rows.iter().copied().collect())).map(|row| table.row_name(row));
    }
    let names_in = |is_key: &dyn Fn(&Column) -> bool| {
        let keys = Vec::from_iter(table.columns.iter().filter(|it| is_key(it)).map(|it| it.name.clone()));
        terms.map(|term| IndexSet::<String>::from_iter(term.rows.iter().map(|&row| table.joined(&keys, row, ", "))))
    };
    let [tools, others] = names_in(&|column| column.role == Role::Tool);
    if tools == others && !are_sides {
        return None;
    }
    // A setting that a term chooses may differ on purpose.
    let is_chosen = |column: &Column| a.named.iter().chain(&b.named).any(|named| named.name == column.name);
    let is_case =
        |column: &Column| is_benchmark(column) || (factor_of(column) == Factor::Setting && !is_chosen(column));
    lacking(names_in(&is_benchmark)).or_else(|| lacking(names_in(&is_case)))
}

impl Engine<'_> {
    pub(super) fn check_pairing(&mut self, calls: &[Call], found: &GroupRows, group: &Group) {
        let table = &found.table;
        let is_term = |call: &&Call| {
            call.aggregate.is_some_and(|aggregate| aggregate.takes_all_terms())
                && picks_a_tool(table, call)
                && !is_test(call.measure)
                && named_in(table, call.measure).any(|column| column.is_measured() || column.side_of.is_some())
        };
        let calls = Vec::from_iter(calls.iter().filter(is_term));
        if calls.len() < 2 {
            return;
        }
        let mut terms = Vec::new();
        for call in calls {
            let [among, filter] = [found.condition.as_deref(), call.filter].map(|part| enclosed(part.unwrap_or("1")));
            let condition = format!("{among} AND {filter} AND {} IS NOT NULL", enclosed(call.measure));
            // The formula itself gives the better message, and a window has a number for each row.
            let Ok(rows) = self.rows_where(table, Some(&condition), &group.parameters()) else { return };
            terms.push(Term { named: named_by(table, call), rows });
        }
        if let Some(name) = terms.windows(2).find_map(|pair| unshared(table, [&pair[0], &pair[1]])) {
            let message = format!("the tools of this formula cover different benchmarks: only some have `{name}`");
            self.warnings.add(Diagnostic::new(Code::LostOutcome, message).help(PAIR));
        }
    }
}
