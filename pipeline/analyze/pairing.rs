//! Whether the sums and averages that a value's formula brings together, one for each tool, cover the same benchmarks.

use indexmap::IndexSet;

use super::Engine;
use super::calls::Call;
use super::columns::named_in;
use super::each::{Group, GroupRows};
use super::formulas::is_test;
use super::outcome::Reader;
use super::sql::quoted;
use super::summarise::Summariser;
use crate::base::diagnostic::{Code, Diagnostic, Result};
use crate::base::sql::select::enclosed;
use crate::base::sql::tokens::has_any;
use crate::frame::{Cell, Column, Role, Table};
use crate::sniff::dimension::{Factor, factor_of};
use crate::stats::Aggregate;

pub const PAIR: &str =
    "let a [compare] pair the tools, or choose with `where` the benchmarks that all of them have solved";

/// One tool's sum or average.
struct Term<'a> {
    call: &'a Call<'a>,
    /// The columns that it names.
    named: Vec<&'a Column>,
    /// Those that give it a number.
    rows: Vec<u32>,
}

fn named_by<'a>(table: &'a Table, call: &Call) -> Vec<&'a Column> {
    named_in(table, &format!("{}, {}", call.measure, call.filter.unwrap_or(""))).collect()
}

fn measures_of<'a>(table: &'a Table, call: &Call) -> Vec<&'a Column> {
    named_in(table, call.measure).filter(|column| column.is_measured() || column.side_of.is_some()).collect()
}

/// One tool's share of the whole does.
fn share_a_row([a, b]: [&Term; 2]) -> bool {
    let rows = foldhash::HashSet::from_iter(&a.rows);
    b.rows.iter().any(|row| rows.contains(row))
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
    /// The rows that give a call a number, which the 0 of `ELSE 0` is not. `None` for a count, and for what the formula itself
    /// will refuse with a better message.
    fn rows_of_term(&mut self, call: &Call, found: &GroupRows, group: &Group) -> Option<Vec<u32>> {
        let table = &found.table;
        let [among, filter] = [found.condition.as_deref(), call.filter].map(|part| enclosed(part.unwrap_or("1")));
        let mut rows = self.rows_where(table, Some(&format!("{among} AND {filter}")), &group.parameters()).ok()?;
        if let Some(column) = call.column().and_then(|name| table.find(name)) {
            rows.retain(|&row| !column.get(row).is_null());
            return Some(rows);
        }
        let sql = format!("SELECT {} FROM {} ORDER BY _rowid_", enclosed(call.measure), quoted(&table.name));
        let cells = self.database.query(&sql, &[]).ok()?.columns.swap_remove(0).cells;
        let is_count = is_test(call.measure) && cells.iter().filter_map(Cell::number).all(|x| x == 0.0 || x == 1.0);
        if is_count || cells.len() != table.len() {
            return None;
        }
        let is_moved = self.moved_cells(table, &sql, &cells, &measures_of(table, call)).ok()?;
        rows.retain(|&row| cells.get(row as usize).number().is_some_and(|x| x != 0.0 || is_moved[row as usize]));
        Some(rows)
    }

    pub(super) fn check_pairing(
        &mut self,
        reader: Reader,
        formula: &str,
        calls: &[Call],
        found: &GroupRows,
        group: &Group,
    ) -> Result<()> {
        let table = &found.table;
        let is_term = |call: &&Call| {
            call.aggregate.is_some_and(|aggregate| aggregate.takes_all_terms())
                && picks_a_tool(table, call)
                && !measures_of(table, call).is_empty()
        };
        let calls = Vec::from_iter(calls.iter().filter(is_term));
        if calls.len() < 2 {
            return Ok(());
        }
        let mut terms = Vec::new();
        for call in calls {
            let rows = self.rows_of_term(call, found, group);
            terms.extend(rows.map(|rows| Term { call, named: named_by(table, call), rows }));
        }
        // Terms that are only added up are not compared.
        let is_compared = |pair: &&[Term]| formula[pair[0].call.bytes.end..pair[1].call.bytes.start].trim() != "+";
        for pair in terms.windows(2).filter(is_compared) {
            if let Some(name) = unshared(table, [&pair[0], &pair[1]]) {
                let message = format!("the tools of this formula cover different benchmarks: only some have `{name}`");
                self.warnings.add(Diagnostic::new(Code::LostOutcome, message).help(PAIR));
                break;
            }
            let tool = table.columns.iter().position(|column| column.role == Role::Tool);
            let [measure, other] = [0, 1].map(|at| table.position(&measures_of(table, pair[at].call)[0].name));
            // A rate, or a sum over a count, allows for the number of runs.
            if let (Some(tool), Some(measure)) = (tool, measure)
                && other == Some(measure)
                && !has_any(formula, &["count"])
                && pair.iter().all(|term| term.call.aggregate == Some(Aggregate::Sum))
                && !share_a_row([&pair[0], &pair[1]])
            {
                let rows = [&pair[0].rows[..], &pair[1].rows].concat();
                let outcomes = self.outcomes(table, reader)?;
                let sums = Summariser::over(table, &outcomes, &rows, &[tool], &[measure], Aggregate::Sum);
                sums.check_repeats_of_ratio(&rows, &[tool], &mut self.warnings);
            }
        }
        Ok(())
    }
}
