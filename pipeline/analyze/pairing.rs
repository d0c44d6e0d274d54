//! Whether the sums and averages that a value's formula brings together, one for each tool, cover the same benchmarks.

use std::sync::Arc;

use indexmap::IndexSet;

use super::Engine;
use super::calls::{Call, calls, only_call};
use super::columns::{converts, named_in};
use super::each::{Group, GroupRows};
use super::formulas::is_test;
use super::outcome::Reader;
use super::sql::quoted;
use super::summarise::Summariser;
use super::suspects::{is_expense, lost_outcome};
use crate::base::diagnostic::{Code, Diagnostic, Result};
use crate::base::sql::select::enclosed;
use crate::base::sql::tokens::{Token, has_any, tokens};
use crate::frame::unit::Unit;
use crate::frame::{Cell, Column, Origin, Outcomes, Provenance, Role, Table};
use crate::recipe::ValueSpec;
use crate::sniff::dimension::{Factor, factor_of};
use crate::stats::Aggregate;

pub const PAIR: &str =
    "let a [compare] pair the tools, or choose with `where` the benchmarks that all of them have solved";

/// How a value was taken over rows, for a formula that sets it against another.
#[derive(Clone)]
pub struct Taken {
    is: String,
    condition: Option<String>,
    group: Group,
    table: Arc<Table>,
    outcomes: Arc<Outcomes>,
    unit: Option<String>,
    /// That of its average. A sum takes all rows.
    pub counted: Option<Provenance>,
}

impl Taken {
    pub fn new(is: &str, spec: &ValueSpec, found: &GroupRows, group: &Group, outcomes: &Arc<Outcomes>) -> Self {
        let column = only_call(is).and_then(|call| found.table.find(call.column()?));
        Self {
            is: is.to_owned(),
            condition: found.condition.clone(),
            group: group.clone(),
            table: found.table.clone(),
            outcomes: outcomes.clone(),
            unit: spec.unit.clone().or(column.and_then(|column| column.unit.clone())),
            counted: None,
        }
    }

    /// For a value whose formula cites no other than this one.
    pub fn cited_by(&self, is: &str, spec: &ValueSpec) -> Self {
        let kept = self.unit.clone().filter(|_| !has_any(is, &["*", "/"]));
        Self { unit: spec.unit.clone().or(kept), ..self.clone() }
    }

    /// A failed run among `rows`, which counts in what was spent, but must win no comparison.
    fn spent_on_failure(&self, rows: &[u32]) -> Option<u32> {
        let are_chosen = self.condition.as_ref().is_some_and(|condition| self.outcomes.are_named_in(condition))
            && !rows.iter().any(|&row| self.outcomes.succeeded(row));
        rows.iter().copied().find(|&row| !self.outcomes.succeeded(row)).filter(|_| is_expense(&self.is) && !are_chosen)
    }
}

/// One tool's sum or average.
struct Term<'a> {
    table: &'a Arc<Table>,
    call: &'a Call<'a>,
    measure: &'a Column,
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

/// What the rows of each term have in some columns.
fn names_in(terms: [&Term; 2], is_key: impl Fn(&Column) -> bool) -> [IndexSet<String>; 2] {
    terms.map(|Term { table, rows, .. }| {
        let keys = Vec::from_iter(table.columns.iter().filter(|it| is_key(it)).map(|it| it.name.clone()));
        rows.iter().map(|&row| table.joined(&keys, row, ", ")).collect()
    })
}

/// Where no column names them, each source is a tool's.
fn are_of_other_tools(terms: [&Term; 2]) -> bool {
    if terms.iter().all(|term| term.table.with_role(Role::Tool).is_none()) {
        let [a, b] = terms.map(|term| term.table.root());
        return a.name != b.name && [a, b].iter().all(|table| !matches!(table.origin, Origin::View { .. }));
    }
    let [tools, others] = names_in(terms, |column| column.role == Role::Tool);
    tools.is_disjoint(&others)
}

fn unshared_benchmark(name: &str) -> Diagnostic {
    let message = format!("the tools of this formula cover different benchmarks: only some have `{name}`");
    Diagnostic::new(Code::LostOutcome, message).help(PAIR)
}

/// The name of a benchmark, or of a case among `dimensions`, that only one of two tools' terms covers.
fn unshared(terms: [&Term; 2], dimensions: &[&Column]) -> Option<String> {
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
    lacking(names_in(terms, is_benchmark)).or_else(|| lacking(names_in(terms, is_case)))
}

/// Whether a formula divides, subtracts or compares the values that it cites.
fn sets_against(formula: &str) -> bool {
    let tokens = tokens(formula);
    let has = |gap: &[Token], any: &[&str]| gap.iter().any(|token| token.is_any(any));
    let gaps = Vec::from_iter(tokens.split(|token| token.is("val")).skip(1));
    let between = gaps.split_last().map_or(&[][..], |(_, between)| between);
    !has(&tokens, &["+"]) && between.iter().any(|gap| has(gap, &["/", "-", "<", ">"]) && !has(gap, &["and", "or", "|"]))
}

fn unlike_values(formula: &str, [first, other]: [&Taken; 2]) -> Option<Diagnostic> {
    let (first, other) = first.unit.as_ref().zip(other.unit.as_ref())?;
    let needed = Unit::any(first).factor_to(&Unit::any(other))?;
    // Only in a plain quotient is it sure which of the two a factor belongs to.
    let is_converted =
        converts(formula, needed) || (has_any(formula, &["-", "<", ">", "="]) && converts(formula, 1.0 / needed));
    let message = format!("a value in {first} meets one in {other}");
    let help =
        format!("multiply the one in {first} by {needed:?}, in place of any other factor that is meant to convert it");
    (!is_converted).then(|| Diagnostic::new(Code::UnlikeUnits, message).help(help))
}

impl Engine<'_> {
    /// A call with the rows that give it a number, which the 0 of `ELSE 0` is not. `None` for a count or an extreme, and for
    /// what the formula itself will refuse with a better message.
    fn term<'a>(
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

    fn check_pair(&mut self, formula: &str, outcomes: &Arc<Outcomes>, pair: [&Term; 2]) {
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

    /// The same, for a formula that sets just two other values of runs against each other. `uses` are the keys of all that it cites.
    pub(super) fn check_pairing_of_values(&mut self, formula: &str, uses: &[String]) {
        if !sets_against(formula) {
            return;
        }
        let has_rows = |key: &String| self.named_values.0.get(key).is_some_and(|value| value.provenance.rows.is_some());
        let of_runs = uses.iter().filter(|&key| has_rows(key) || self.taken.contains_key(key));
        let [Some(a), Some(b)] = &Vec::from_iter(of_runs.map(|key| self.taken.get(key).cloned()))[..] else { return };
        let calls = [a, b].map(|taken| calls(&taken.is).remove(0));
        let (Some(first), Some(other)) = (self.term_of(a, &calls[0]), self.term_of(b, &calls[1])) else { return };
        if let Some(doubt) = unlike_values(formula, [a, b]) {
            self.warnings.add(doubt);
        }
        for (taken, term) in [(a, &first), (b, &other)] {
            if let Some(row) = taken.spent_on_failure(&term.rows)
                && are_of_other_tools([&first, &other])
            {
                self.warnings.add(lost_outcome(&taken.table, &taken.outcomes, term.measure, row));
            }
        }
        if a.table.name == b.table.name {
            self.check_pair(&[formula, &a.is, &b.is].join(", "), &a.outcomes, [&first, &other]);
        } else if let Some(name) = unshared([&first, &other], &[]) {
            self.warnings.add(unshared_benchmark(&name));
        }
    }

    /// The same, for a value whose own sum or average meets one that it cites, as in `val('base') / sum(time)`.
    pub(super) fn check_pairing_with_own(&mut self, key: &str, formula: &str, uses: &[String]) {
        if let [cited] = uses
            && let [call] = &calls(formula)[..]
        {
            let (before, after) = (&formula[..call.bytes.start], &formula[call.bytes.end..]);
            let mut keys = [key.to_owned(), cited.clone()];
            if has_any(before, &["val"]) {
                keys.reverse();
            }
            self.check_pairing_of_values(&format!("{before} val() {after}"), &keys);
        }
    }

    fn term_of<'a>(&mut self, taken: &'a Taken, call: &'a Call) -> Option<Term<'a>> {
        let condition = taken.condition.as_deref();
        let mut term = self.term(call, &taken.table, condition, &taken.group)?;
        term.named.extend(named_in(&taken.table, condition.unwrap_or("")));
        if let Some(Provenance { rows: Some(counted), left_out, .. }) = &taken.counted {
            let counted = foldhash::HashSet::from_iter(counted.rows.iter());
            term.rows.retain(|row| counted.contains(row));
            // A median ranks failed runs too.
            if call.aggregate == Some(Aggregate::Median) {
                term.rows.extend(left_out.iter().map(|&(row, _)| row));
            }
        }
        Some(term)
    }
}
