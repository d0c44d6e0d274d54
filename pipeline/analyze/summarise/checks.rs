//! Doubts that some rows belong in one number.

use foldhash::HashSet;
use indexmap::IndexSet;

use super::{Summariser, needs_rule};
use crate::analyze::sql::{literal, quoted_if_needed};
use crate::base::diagnostic::{Code, Diagnostic, Warnings, some_of};
use crate::frame::unit::Unit;
use crate::frame::{Authority, Cell, Cells, Column, Fate, Groups, Origin, Role, Table};
use crate::sniff::dimension::{Factor, factor_of, names_phases, total_named};
use crate::stats::{self, Aggregate};

/// A total that was printed with three digits is this near to the true one.
const ROUNDING: f64 = 0.006;

/// Few repeat a run so often, so this many rows may be a trace, in which a frequent kind is meant to weigh more.
const SAMPLES_OF_A_TRACE: usize = 50;

fn uneven_mix(name: &str) -> Diagnostic {
    let message =
        format!("some values of `{name}` have more rows than others, and nothing says whether they weigh more");
    let roles = |role: &str| format!("roles = {{ {name} = {role:?} }}");
    let choices = format!("{}  # each row weighs once\n{}  # each value does", roles("repetition"), roles("benchmark"));
    Diagnostic::new(Code::PooledSetting, message).help(format!("add one of these lines to the source:\n{choices}"))
}

fn unequal_repeats() -> Diagnostic {
    let message = "the sums of tools are compared, and some have more rows for a benchmark than others";
    Diagnostic::new(Code::CountedTwice, message).help(
        "if those rows are repeats, take `mean` for `sum`, or add up the records of a [consolidate]; if they are the parts of \
         one run, as a solver's iterations are, add:\nallow = [\"counted-twice\"]",
    )
}

pub fn mostly_failed() -> Diagnostic {
    Diagnostic::new(Code::MostlyFailed, "half or more of some repeats failed, and nothing says which status wins")
        .help("add one of these lines:\nrule = \"majority\"  # the status of most runs\nrule = \"priority\"  # one success is enough")
}

pub fn unmeasured(measure: &Column) -> Diagnostic {
    let condition = format!("{} IS NOT NULL", quoted_if_needed(&measure.name));
    Diagnostic::new(
        Code::UnmeasuredRun,
        format!("a run counts as a success, but its `{}` is empty or NaN", measure.name),
    )
    .help(format!("if such a run has failed, add to its `solved`, or write:\nsolved = {condition:?}"))
}

/// Only a warning if the number would be the same had the `lacking` repeats failed.
pub fn unmeasured_repeats(measure: &Column, aggregate: Aggregate, measured: usize, lacking: usize) -> Diagnostic {
    let mut message = unmeasured(measure);
    if !matches!(aggregate, Aggregate::Median | Aggregate::Sum) && !needs_rule(aggregate, measured, lacking) {
        message.code = Code::MissingRuns;
    }
    message
}

pub fn unknown_direction(measure: &Column) -> Diagnostic {
    Diagnostic::new(
        Code::UnknownDirection,
        format!("nothing says whether a lower or a higher `{}` is better", measure.name),
    )
    .help("add `better = \"lower\"` or `better = \"higher\"`")
}

/// For `population = "either"` or `"all"`.
pub fn no_cost(measure: &Column, may_have_limit: bool) -> Diagnostic {
    let message = format!("this population has unsolved runs, whose cost needs a `limit` on `{}`", measure.name);
    let fix = if may_have_limit {
        "add `limit` and `measure`"
    } else {
        "show it in a section of its own, or give such runs a number by a formula, as `iif(status = 'ok', x, 0)` does"
    };
    Diagnostic::new(Code::BadRecipe, message).help(format!("{fix}; or write `population = \"common\"`"))
}

pub fn summed_ratio(measure: &str) -> Diagnostic {
    Diagnostic::new(
        Code::SummedRatio,
        format!("`{measure}` holds ratios, shares or averages, and their sum means nothing"),
    )
    .help("take an average, or add up what they were computed from")
}

/// The cells that `rows` have in the column `name`, here or in the runs that they are records of.
fn cells_behind<'t>(table: &'t Table, name: &str, rows: &[u32]) -> IndexSet<&'t str> {
    match (&table.origin, table.find(name)) {
        (Origin::Consolidated { runs, groups, fates, .. }, _) => {
            let behind = rows.iter().flat_map(|&row| groups.get(row as usize)).copied();
            cells_behind(runs, name, &behind.filter(|&run| fates[run as usize] == Fate::Used).collect::<Vec<_>>())
        }
        (_, Some(column)) => rows.iter().filter_map(|&row| column.get(row).text()).collect(),
        _ => IndexSet::new(),
    }
}

/// The doubt that some rows measure different things, by their units or by their metric.
pub fn unlike_units(table: &Table, measure: &Column, rows: &[u32]) -> Option<Diagnostic> {
    let units = measure.unit_column.as_ref()?;
    let metric = table.with_role(Role::Metric).map(|column| &column.name);
    for name in metric.into_iter().chain([units]) {
        let cells = Vec::from_iter(cells_behind(table, name, rows));
        if cells.iter().any(|cell| Unit::any(cell) != Unit::any(cells[0])) {
            let message =
                format!("`{}` is taken over rows that differ in their `{name}`: {}", measure.name, some_of(&cells, 4));
            let help = format!(
                "keep them apart by `{name}`, or choose one:\nwhere = {:?}",
                format!("{} = {}", quoted_if_needed(name), literal(cells[0].into()))
            );
            return Some(Diagnostic::new(Code::UnlikeUnits, message).help(help));
        }
    }
    None
}

/// Whether the rows that have `total` in `names` sum up the others, in most of the groups that have both.
fn sums_up(table: &Table, measure: &Column, rows: &[u32], names: &Column, total: &str) -> bool {
    let Some(&first) = rows.iter().find(|&&row| names.get(row) == Cell::Text(total)) else { return false };
    let tells_groups = |column: &&Column| {
        let cell = column.get(first);
        let is_name = factor_of(column) <= Factor::Likely || column.role == Role::Repetition;
        is_name && !cell.is_null() && cell.text().is_none_or(|text| total_named(text).is_empty())
    };
    let telling: Vec<&Cells> = table.columns.iter().filter(tells_groups).map(|column| &column.cells).collect();
    let (mut tried, mut matched) = (0, 0);
    for group in Groups::among(&telling, rows).iter() {
        let (mut own, mut others) = (None, Vec::new());
        for repeats in Groups::among(&[&names.cells], group).iter() {
            let mean = stats::mean(&measure.numbers_in(repeats));
            match names.get(repeats[0]).text() {
                Some(name) if name == total => own = mean,
                // A mean beside a total is no term of it.
                Some(name)
                    if !total_named(name).is_empty() && group.len() > 3 && total_named(name) != total_named(total) => {}
                _ => others.extend(mean),
            }
        }
        if let (Some(own), true) = (own, others.len() > 1) {
            let is_it =
                |aggregate: &Aggregate| aggregate.of(&others).is_some_and(|x| (x - own).abs() <= ROUNDING * own.abs());
            tried += 1;
            matched += usize::from(own != 0.0 && total_named(total).iter().any(is_it));
        }
    }
    2 * matched > tried
}

/// The cells that are named like a total, each with its column's position.
pub struct NamedTotals(Vec<(usize, String)>);

impl NamedTotals {
    pub fn of(table: &Table) -> Self {
        let mut found = Vec::new();
        for (at, column) in table.columns.iter().enumerate() {
            if let Cells::Text(_, words) = &column.cells
                && factor_of(column) != Factor::Other
            {
                found.extend(
                    words.iter().filter(|word| !total_named(word).is_empty()).map(|word| (at, word.to_string())),
                );
            }
        }
        Self(found)
    }

    /// Says if such a row is a total, and would be taken together with its terms. `apart` keep rows apart.
    pub fn check(&self, table: &Table, measure: &Column, rows: &[u32], apart: &[usize], warnings: &mut Warnings) {
        for (at, total) in &self.0 {
            let names = &table.columns[*at];
            if apart.contains(at) || !sums_up(table, measure, rows, names, total) {
                continue;
            }
            let message =
                format!("the rows whose `{}` is `{total}` sum up the others, and would count beside them", names.name);
            let condition = format!("{} = {}", quoted_if_needed(&names.name), literal(Cell::Text(total)));
            let section =
                format!("[exclude.totals]\nfrom = {:?}\nwhere = {condition:?}\nreason = \"totals\"", table.name);
            let help = format!("leave them out with `where`, or for all sections:\n{section}");
            warnings.add(Diagnostic::new(Code::CountedTwice, message).help(help));
        }
    }
}

/// Whether its rows go back to some that hold the cells of several runs.
fn is_joined(table: &Table) -> bool {
    table.columns.iter().any(|column| !column.of_other_runs.is_empty())
        || table.parents().iter().any(|it| is_joined(it))
}

impl Summariser {
    /// `rows` are those of one number.
    pub fn check_mark(&self, rows: &[u32], warnings: &mut Warnings) {
        let (table, measure) = (&self.table, self.column());
        if rows.len() < 2 || self.aggregate == Aggregate::Count {
            return;
        }
        if let Some(doubt) = unlike_units(table, measure, rows) {
            warnings.add(doubt);
        }
        if self.aggregate == Aggregate::Sum && measure.is_never_summed {
            warnings.add(summed_ratio(&measure.name));
        }
        if self.aggregate == Aggregate::Median
            && rows.iter().any(|&row| !self.outcomes.succeeded(row))
            && rows.iter().any(|&row| self.outcomes.succeeded(row))
        {
            self.direction(warnings);
            // Only a status says whose run has failed.
            let is_of_pairs =
                self.outcomes.solved.is_some() && self.outcomes.status_column.is_none() && is_joined(table);
            let is_sound = |&row: &u32| !self.outcomes.succeeded(row) && measure.is_of_other_run(row);
            if (measure.is_never_summed && is_of_pairs) || rows.iter().any(is_sound) {
                let message = format!(
                    "the median of `{}` ranks a failed pair last, whichever of its runs has failed",
                    measure.name
                );
                let help =
                    "choose the pairs that succeeded with `where`, or give each run that failed a cost in the formula";
                warnings.add(Diagnostic::new(Code::LostOutcome, message).help(help));
            }
        }
        if let Some(guessed) = self.design.guessed_dimension(table)
            && self.aggregate.is_average()
        {
            let mut most = 0;
            self.design.for_each_benchmark(rows, |_, repeats| most = most.max(repeats.len()));
            if most >= SAMPLES_OF_A_TRACE && self.is_unbalanced(rows) {
                warnings.add(uneven_mix(&guessed.name));
            }
        }
        self.design.for_each_benchmark(rows, |_, repeats| {
            let successes = || repeats.iter().copied().filter(|&row| self.outcomes.succeeded(row));
            let count = successes().count();
            if self.aggregate.is_average()
                && self.outcomes.rule.is_none()
                && needs_rule(self.aggregate, count, repeats.len() - count)
            {
                warnings.add_case(mostly_failed(), table.row_name(repeats[0]));
            }
            let lacking = || successes().filter(|&row| measure.get(row).is_null() && !measure.covers_failure(row));
            if let Some(row) = lacking().next()
                && lacking().count() < count
                && measure.is_measured()
            {
                let message = unmeasured_repeats(measure, self.aggregate, count - lacking().count(), lacking().count());
                warnings.add_case(message, table.row_name(row));
            }
        });
    }

    /// A ratio of sums favours the tool that was run less often. `by` are the columns that keep the sums apart.
    pub fn check_repeats_of_ratio(&self, rows: &[u32], by: &[usize], warnings: &mut Warnings) {
        let table = &self.table;
        let (tools, others): (Vec<usize>, Vec<usize>) =
            by.iter().partition(|&&at| table.columns[at].role == Role::Tool);
        let counters = table.columns.iter().filter(|column| column.role == Role::Repetition);
        let counters: Vec<&Cells> = counters.map(Column::names).collect();
        // Without run numbers, a benchmark's rows may be its phases, or a trace.
        let are_runs = table.with_role(Role::Benchmark).is_none_or(|column| column.role_from != Authority::Reader)
            && !table.columns.iter().any(names_phases);
        let runs_among = |rows: &[u32]| match counters[..] {
            _ if self.merge(rows).value.is_none() => None,
            [] => Some(rows.len()).filter(|&count| are_runs && count < SAMPLES_OF_A_TRACE),
            _ => Some(Groups::among(&counters, rows).len()),
        };
        for peers in table.groups_among(&others, rows).iter() {
            self.design.for_each_benchmark(peers, |_, rows| {
                let runs = Vec::from_iter(table.groups_among(&tools, rows).iter().filter_map(runs_among));
                if runs.iter().any(|&count| count != runs[0]) {
                    warnings.add_case(unequal_repeats(), table.row_name(rows[0]));
                }
            });
        }
    }

    /// Averages over different runs add up to the total of no run.
    pub(super) fn check_stacks(&self, stacks: &Groups, segments: &[usize], warnings: &mut Warnings) {
        let table = &self.table;
        let names: Vec<&Cells> = segments.iter().map(|&at| table.columns[at].names()).collect();
        let counters: Vec<&Column> = table.columns.iter().filter(|column| column.role == Role::Repetition).collect();
        for stack in stacks.iter() {
            let run = |&row: &u32| {
                (self.design.benchmark(row), counters.iter().map(|column| column.get(row)).collect::<Vec<_>>())
            };
            let all: HashSet<_> = stack.iter().map(run).collect();
            let segments = Groups::among(&names, stack);
            let most = segments.iter().map(<[u32]>::len).max().unwrap_or(0);
            for rows in segments.iter() {
                if rows.len() < most
                    && (counters.is_empty() || rows.iter().map(run).collect::<HashSet<_>>().len() < all.len())
                {
                    let doubt = Diagnostic::new(Code::UnevenStack, "a segment of a stack lacks runs that the others have")
                        .help("if it took no time in them, give them rows of 0; if each segment has runs of its own, add:\npopulation = \"own\"");
                    warnings.add_case(
                        doubt,
                        names
                            .iter()
                            .map(|cells| cells.get(rows[0] as usize).to_string())
                            .collect::<Vec<_>>()
                            .join(", "),
                    );
                }
            }
        }
    }
}
