//! Whether the sums and averages that a value's formula brings together, one for each tool, cover the same benchmarks.

use std::sync::Arc;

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
use crate::frame::{Cell, Column, Origin, Outcomes, Role, Table};
use crate::sniff::dimension::{Factor, factor_of};
use crate::stats::Aggregate;

pub const PAIR: &str =
    "let a [compare] pair the tools, or choose with `where` the benchmarks that all of them have solved";

/// One tool's sum or average.
pub struct Term<'a> {
    pub table: &'a Arc<Table>,
    call: &'a Call<'a>,
    pub measure: &'a Column,
    /// The columns that it names.
    pub named: Vec<&'a Column>,
    /// Those that give it a number.
    pub rows: Vec<u32>,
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

/// What the rows of each term have in some columns.
fn names_in(terms: [&Term; 2], is_key: impl Fn(&Column) -> bool) -> [IndexSet<String>; 2] {
    terms.map(|Term { table, rows, .. }| {
        let keys = Vec::from_iter(table.columns.iter().filter(|it| is_key(it)).map(|it| it.name.clone()));
        rows.iter().map(|&row| table.joined(&keys, row, ", ")).collect()
    })
}

/// Where no column names them, each source is a tool's.
pub fn are_of_other_tools(terms: [&Term; 2]) -> bool {
    if terms.iter().all(|term| term.table.with_role(Role::Tool).is_none()) {
        let [a, b] = terms.map(|term| term.table.root());
        return a.name != b.name && [a, b].iter().all(|table| !matches!(table.origin, Origin::View { .. }));
    }
    let [tools, others] = names_in(terms, |column| column.role == Role::Tool);
    tools.is_disjoint(&others)
}

pub fn unshared_benchmark(name: &str) -> Diagnostic {
    let message = format!("the tools of this formula cover different benchmarks: only some have `{name}`");
    Diagnostic::new(Code::LostOutcome, message).help(PAIR)
}

/// The name of a benchmark, or of a case among `dimensions`, that only one of two tools' terms covers.
pub fn unshared(terms: [&Term; 2], dimensions: &[&Column]) -> Option<String> {
    let [a, b] = terms;
    let table = a.table;
    let are_sides = table.name == b.table.name
        && a.named.iter().any(|a| b.named.iter().any(|b| a.name != b.name && a.is_other_side_of(b)));
    let is_benchmark = |column: &Column| factor_of(column) == Factor::Benchmark;
    if are_sides && !table.columns.iter().any(is_benchmark) {
        return lacking(terms.map(|term| term.rows.iter().copied().collect())).map(|row| table.row_name(row));
    }
    if !are_sides && !are_of_other_tools(terms) {
        return None;
    }
    let is_case = |column: &Column| is_benchmark(column) || dimensions.iter().any(|it| it.name == column.name);
    let benchmark = lacking(names_in(terms, is_benchmark));
    if benchmark.is_some() || dimensions.is_empty() {
        return benchmark;
    }
    lacking(names_in(terms, is_case))
}

impl Engine<'_> {
    /// A call with the rows that give it a number, which the 0 of `ELSE 0` is not. `None` for a count or an extreme, and for
    /// what the formula itself will refuse with a better message.
    pub(super) fn term<'a>(
        &mut self,
        call: &'a Call,
        table: &'a Arc<Table>,
        among: Option<&str>,
        group: &Group,
    ) -> Option<Term<'a>> {
        call.aggregate.filter(|aggregate| aggregate.takes_all_terms())?;
        let measures = measures_of(table, call);
        let measure = *measures.first()?;
        let condition = [among, call.filter].map(|part| enclosed(part.unwrap_or("1"))).join(" AND ");
        let mut rows = self.rows_where(table, Some(&condition), &group.parameters()).ok()?;
        if let Some(column) = call.column().and_then(|name| table.find(name)) {
            rows.retain(|&row| !column.get(row).is_null());
        } else {
            let sql = format!("SELECT {} FROM {} ORDER BY _rowid_", enclosed(call.measure), quoted(&table.name));
            let cells = self.database.query(&sql, &[]).ok()?.columns.swap_remove(0).cells;
            let is_count = is_test(call.measure) && cells.iter().filter_map(Cell::number).all(|x| x == 0.0 || x == 1.0);
            if is_count || cells.len() != table.len() {
                return None;
            }
            let is_moved = self.moved_cells(table, &sql, &cells, &measures).ok()?;
            rows.retain(|&row| cells.get(row as usize).number().is_some_and(|x| x != 0.0 || is_moved[row as usize]));
        }
        Some(Term { table, call, measure, named: named_by(table, call), rows })
    }

    pub(super) fn check_pair(&mut self, formula: &str, outcomes: &Arc<Outcomes>, pair: [&Term; 2]) {
        let [a, b] = pair;
        let table = a.table;
        let positions = |is_meant: &dyn Fn(&Column) -> bool| {
            Vec::from_iter((0..table.columns.len()).filter(|&at| is_meant(&table.columns[at])))
        };
        let tools = positions(&|column| column.role == Role::Tool);
        // A setting that a term chooses may differ on purpose.
        let is_chosen = |column: &Column| a.named.iter().chain(&b.named).any(|named| named.name == column.name);
        let is_apart = |column: &Column| is_chosen(column) && !column.is_measured() && column.role != Role::Benchmark;
        let by = positions(&|column| column.role == Role::Tool || is_apart(column));
        let measures = positions(&|column| column.name == a.measure.name || column.name == b.measure.name);
        let rows = [&a.rows[..], &b.rows].concat();
        let sums = Summariser::over(table, outcomes, &rows, &by, &measures, Aggregate::Sum);

        let are_sums = pair.iter().all(|term| term.call.aggregate == Some(Aggregate::Sum));
        if let Some(name) = unshared(pair, &Vec::from_iter(sums.design.own_columns(table))) {
            let guessed = sums.design.guessed_dimension(table).filter(|_| unshared(pair, &[]).is_none());
            let help = guessed.map_or(PAIR.to_owned(), |Column { name, .. }| {
                format!(
                    "{PAIR}; or, if rows that differ only in `{name}` are repeats, add to the source:\n\
                     roles = {{ {name:?} = \"repetition\" }}"
                )
            });
            self.warnings.add(unshared_benchmark(&name).help(help));
        } else if are_sums && measures.len() == 1 && !has_any(formula, &["count"]) && !share_a_row(pair) {
            // A rate, or a sum over a count, allows for the number of runs.
            sums.check_repeats_of_ratio(&rows, &tools, &mut self.warnings);
        }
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
        let calls = Vec::from_iter(calls.iter().filter(|call| picks_a_tool(table, call)));
        if calls.len() < 2 {
            return Ok(());
        }
        let terms = Vec::from_iter(
            calls.into_iter().filter_map(|call| self.term(call, table, found.condition.as_deref(), group)),
        );
        // Terms that are added up are compared neither with each other, nor with a part of their sum.
        let sums = Vec::from_iter(terms.chunk_by(|a, b| formula[a.call.bytes.end..b.call.bytes.start].trim() == "+"));
        for (left, right) in sums.iter().zip(sums.iter().skip(1)) {
            if !left.iter().any(|a| right.iter().any(|b| a.measure.name == b.measure.name && a.rows == b.rows)) {
                let outcomes = self.outcomes(table, reader)?;
                self.check_pair(formula, &outcomes, [&left[left.len() - 1], &right[0]]);
            }
        }
        Ok(())
    }
}
