//! `repeats`: the runs of a tool on a benchmark become one record, and their samples are kept for tests.

use std::sync::Arc;

use indexmap::IndexMap;

use crate::analyze::summarise::{self, Design, checks};
use crate::base::diagnostic::{Code, Diagnostic, Result, Warnings};
use crate::frame::{
    Authority, Better, Cell, Cells, Column, FILE, Fate, Groups, NO_ROW, Origin, Outcomes, Role, Table, hidden,
};
use crate::recipe::Compare;
use crate::stats;
use crate::stats::Aggregate;

/// What the samples of a benchmark are.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub enum SampleKind {
    /// Rows, of which nothing says how they were run.
    #[default]
    Runs,
    /// Each is the mean of a process's iterations.
    Processes,
    /// Each tool ran in one process.
    Iterations,
    /// Each tool ran in one process, and a file has only a summary of it.
    Summary,
}

impl SampleKind {
    pub fn word(self) -> &'static str {
        match self {
            SampleKind::Runs => "runs",
            SampleKind::Processes => "processes",
            SampleKind::Iterations => "iterations",
            SampleKind::Summary => "summary",
        }
    }
}

#[derive(Default)]
pub struct Samples {
    pub values: Vec<f64>,
    pub kind: SampleKind,
    pub is_exact: bool,
    /// The runs that gave none, and the samples that they would have been.
    pub failures: usize,
    failed_samples: usize,
}

impl Samples {
    pub fn centre(&self, aggregate: Aggregate, better: Better) -> Option<f64> {
        summarise::of_repeats(aggregate, &self.values, self.failed_samples, better)
    }

    /// With each failure as worse than any value, as ranks have it.
    pub fn with_failures(&self, better: Better) -> Vec<f64> {
        summarise::ranked(&self.values, self.failed_samples, better)
    }
}

pub struct Repeats {
    /// A row for each tool and benchmark that has runs.
    pub records: Arc<Table>,
    pub outcomes: Outcomes,
    /// For each record.
    pub samples: Vec<Samples>,
}

/// The runs of a comparison, with the columns that say how they are related.
struct Runs<'a> {
    table: &'a Table,
    measure: &'a Column,
    /// Each row's process, if any column tells.
    processes: Option<Vec<u32>>,
}

impl<'a> Runs<'a> {
    fn new(table: &'a Table, spec: &Compare) -> Result<Self> {
        let telling = match (&spec.process, table.with_role(Role::Process)) {
            (Some(names), _) => table.cells_of(names)?,
            // Each file numbers its own.
            (None, Some(column)) => [column].into_iter().chain(table.find(FILE)).map(|column| &column.cells).collect(),
            (None, None) => Vec::new(),
        };
        let processes = (!telling.is_empty()).then(|| Groups::ids(&telling, table.len()).0);
        Ok(Self { table, measure: table.numbers(spec.measure())?, processes })
    }

    fn is_flagged(&self, role: Role, rows: &[u32]) -> bool {
        self.table.with_role(role).is_some_and(|column| rows.iter().any(|&row| column.get(row).is_true()))
    }

    fn by_process(&self, rows: &[u32]) -> Vec<Vec<u32>> {
        let mut members: IndexMap<u32, Vec<u32>> = IndexMap::new();
        for &row in rows {
            members.entry(self.processes.as_ref().map_or(row, |ids| ids[row as usize])).or_default().push(row);
        }
        members.into_values().collect()
    }

    /// For each group, the runs that give a sample, and the run that stands for it.
    fn used(&self, outcomes: &Outcomes, groups: &Groups, warnings: &mut Warnings) -> (Vec<Vec<u32>>, Vec<u32>) {
        let counts = |row: u32| outcomes.succeeded(row) && !self.measure.get(row).is_null();
        let (mut used, mut leading) = (Vec::new(), Vec::new());
        for rows in groups.iter() {
            let winner = outcomes.winner(rows);
            let own: Vec<u32> = rows.iter().copied().filter(|&row| counts(row) && outcomes.succeeded(winner)).collect();
            if let Some(&row) =
                rows.iter().find(|&&row| outcomes.succeeded(row) && outcomes.of(row).doubt.is_none() && !counts(row))
                && !own.is_empty()
            {
                warnings.add_case(checks::unmeasured(self.measure), self.table.row_name(row));
            }
            leading.push(own.first().copied().unwrap_or(winner));
            used.push(own);
        }

        (used, leading)
    }

    /// That of one record alone.
    fn kind(&self, rows: &[u32]) -> SampleKind {
        match &self.processes {
            None => SampleKind::Runs,
            Some(ids) if rows.iter().any(|&row| ids[row as usize] != ids[rows[0] as usize]) => SampleKind::Processes,
            Some(_) if self.is_flagged(Role::Summary, rows) => SampleKind::Summary,
            Some(_) => SampleKind::Iterations,
        }
    }

    /// The median of one process: of its samples, or as its summary has it.
    fn median(&self, rows: &[u32]) -> Option<f64> {
        if !self.is_flagged(Role::Summary, rows) {
            return stats::median(&self.measure.numbers_in(rows));
        }
        self.table.with_role(Role::Median)?.get(rows[0]).number()
    }

    /// The samples of one benchmark's records, which must be of one kind to be compared.
    fn samples(&self, records: &[&[u32]], centre: Aggregate) -> Vec<Samples> {
        let measured = || records.iter().filter(|rows| !rows.is_empty());
        let kinds: Vec<SampleKind> = measured().map(|rows| self.kind(rows)).collect();
        let by_weight = [SampleKind::Processes, SampleKind::Summary, SampleKind::Iterations];
        let kind = by_weight.into_iter().find(|kind| kinds.contains(kind)).unwrap_or(SampleKind::Runs);
        let has_medians = kind == SampleKind::Summary
            && centre == Aggregate::Median
            && measured().all(|rows| self.median(rows).is_some());
        let mut all = Vec::new();
        for rows in records {
            let values = match kind {
                SampleKind::Runs | SampleKind::Iterations => self.measure.numbers_in(rows),
                SampleKind::Summary if has_medians => Vec::from_iter(self.median(rows)),
                SampleKind::Summary | SampleKind::Processes => self
                    .by_process(rows)
                    .iter()
                    .filter_map(|rows| stats::mean(&self.measure.numbers_in(rows)))
                    .collect(),
            };
            all.push(Samples { values, kind, is_exact: self.is_flagged(Role::Exact, rows), ..Samples::default() });
        }
        all
    }
}

pub fn is_same(column: &Column, a: u32, b: u32) -> bool {
    match &column.cells {
        // Texts are told apart by their codes, which is far quicker.
        Cells::Text(codes, _) => codes[a as usize] == codes[b as usize],
        _ => column.get(a) == column.get(b),
    }
}

/// For each group, whether its rows differ in a column.
fn varies(column: &Column, groups: &Groups) -> Vec<bool> {
    groups.iter().map(|rows| rows.iter().any(|&row| !is_same(column, row, rows[0]))).collect()
}

/// Rows are averaged only as repeats of one thing.
fn check(
    runs: &Table,
    outcomes: &Outcomes,
    groups: &Groups,
    key: &[String],
    measure: usize,
    warnings: &mut Warnings,
) -> Result<()> {
    for column in &runs.columns {
        let is_odd = match column.role {
            Role::Weight => column.cells.iter().any(|count| count != Cell::Int(1)),
            Role::Warmup => column.cells.iter().any(Cell::is_true),
            _ => false,
        };
        if is_odd {
            let message = format!("by `{}`, not every row of `{}` is one sample", column.name, runs.name);
            return Err(Diagnostic::new(Code::UnfitRows, message).help("compare the source's `observations`"));
        }
        let names_a_thing = matches!(column.role, Role::Tool | Role::Benchmark | Role::Parameter | Role::Metric);
        if !names_a_thing || column.role_from == Authority::Guess {
            continue;
        }
        let Some(group) = varies(column, groups).into_iter().position(|varies| varies) else { continue };
        return Err(no_repeats(Code::UnfitRows, runs, column, key, groups.get(group)[0]));
    }
    let by: Vec<usize> = key.iter().filter_map(|name| runs.position(name)).collect();
    let design = Design::new(runs, outcomes, &runs.all_rows(), &by, &[measure], Aggregate::Mean);
    for column in design.own_columns(runs) {
        if let Some(group) = varies(column, groups).into_iter().position(|varies| varies) {
            warnings.add(no_repeats(Code::PooledSetting, runs, column, key, groups.get(group)[0]));
        }
    }
    Ok(())
}

fn no_repeats(code: Code, runs: &Table, column: &Column, key: &[String], row: u32) -> Diagnostic {
    let message =
        format!("the runs of {} differ in `{}`, and so are no repeats", runs.joined(key, row, " on "), column.name);
    Diagnostic::new(code, message)
        .help(format!("add `{}` to `tool` or `benchmark`, or compare a [set] with one value of it", column.name))
}

/// What a record has of a column: that of the run which stands for it, unless its runs differ.
fn shared(column: &Column, groups: &Groups, leading: &[u32]) -> Column {
    let decides = column.role.tells_outcome() || column.is_place();
    let mut rows = leading.to_vec();
    if !decides {
        for (row, varies) in rows.iter_mut().zip(varies(column, groups)) {
            if varies {
                *row = NO_ROW;
            }
        }
    }
    column.take(&rows)
}

fn fates(table: &Table, groups: &Groups, used: &[Vec<u32>]) -> Vec<Fate> {
    let mut fates = vec![Fate::Used; table.len()];
    for (all, used) in groups.iter().zip(used).filter(|(_, used)| !used.is_empty()) {
        for &row in all {
            fates[row as usize] = Fate::SetAside;
        }
        for &row in used {
            fates[row as usize] = Fate::Used;
        }
    }
    fates
}

/// The spread and the counts that a consolidation gives too.
fn add_details(records: &mut Table, measure: &Column, groups: &Groups, used: &[Vec<u32>], samples: &[Samples]) {
    let deviations = samples.iter().map(|samples| stats::stddev(&samples.values)).collect();
    let agreeing = groups.iter().zip(used).map(|(all, used)| if used.is_empty() { all.len() } else { used.len() });
    for added in [
        Column::computed(format!("{}_stddev", measure.name), deviations, Role::Measure),
        Column::computed("runs", groups.iter().map(<[u32]>::len).collect(), Role::Runs),
        Column::computed("agreeing_runs", agreeing.collect(), Role::AgreeingRuns),
    ] {
        if records.find(&added.name).is_none() {
            records.columns.push(hidden(added));
        }
    }
}

impl Repeats {
    pub fn new(
        table: &Arc<Table>,
        spec: &Compare,
        centre: Aggregate,
        outcomes: &Outcomes,
        warnings: &mut Warnings,
    ) -> Result<Self> {
        let runs = Runs::new(table, spec)?;
        let key = [&spec.tool[..], &spec.benchmark[..]].concat();
        let groups = table.groups(&key)?;
        check(table, outcomes, &groups, &key, table.locate(spec.measure())?, warnings)?;
        let (used, leading) = runs.used(outcomes, &groups, warnings);
        // The tools on one benchmark have samples of one kind.
        let benchmarks: Vec<Cells> =
            table.cells_of(&spec.benchmark)?.iter().map(|cells| cells.take(&leading)).collect();
        let mut samples: Vec<Samples> = used.iter().map(|_| Samples::default()).collect();
        for on_benchmark in Groups::new(&Vec::from_iter(&benchmarks), leading.len()).iter() {
            let rows: Vec<&[u32]> = on_benchmark.iter().map(|&record| &used[record as usize][..]).collect();
            for (&record, own) in on_benchmark.iter().zip(runs.samples(&rows, centre)) {
                samples[record as usize] = own;
            }
        }
        for ((own, all), used) in samples.iter_mut().zip(groups.iter()).zip(&used) {
            let has_failed = |rows: &[u32]| rows.iter().all(|&row| !outcomes.succeeded(row));
            own.failures = all.len() - used.len();
            own.failed_samples = match own.kind {
                SampleKind::Runs | SampleKind::Iterations => all.chunks(1).filter(|rows| has_failed(rows)).count(),
                _ => runs.by_process(all).iter().filter(|rows| has_failed(rows)).count(),
            };
            let name = || table.joined(&key, all[0], " on ");
            if centre == Aggregate::Geomean && own.values.iter().any(|&x| x <= 0.0) {
                let message = format!("the runs of {} have 0 or less, which has no geometric mean", name());
                return Err(
                    Diagnostic::new(Code::UnfitRows, message).help("write `repeats = \"mean\"` or `\"median\"`")
                );
            }
            if outcomes.rule.is_none() && summarise::needs_rule(centre, own.values.len(), own.failed_samples) {
                warnings.add_case(checks::mostly_failed(), name());
            }
        }
        super::repeated_files::check(table, runs.measure, &used, &key, warnings);

        let mut records =
            Table::new(&table.name, table.columns.iter().map(|column| shared(column, &groups, &leading)).collect());
        if let Some(at) = outcomes.status_column.as_ref().and_then(|name| table.position(name)) {
            records.columns[at].cells = table.columns[at].cells.take(&leading);
        }
        let averages = samples.iter().zip(&leading).map(|(samples, &row)| {
            if samples.values.is_empty() { runs.measure.get(row).number() } else { samples.centre(centre, spec.better) }
        });
        records.columns[table.locate(spec.measure())?].cells = averages.collect::<Cells>();
        add_details(&mut records, runs.measure, &groups, &used, &samples);
        let rule = format!("one record for each {}: the {} of its samples", key.join(" and "), centre.word());
        records.key = key;
        records.notes.clone_from(&table.notes);
        records.origin =
            Origin::Consolidated { runs: table.clone(), fates: fates(table, &groups, &used), groups, rule };
        Ok(Self { records: Arc::new(records), outcomes: outcomes.take(&leading), samples })
    }
}
