//! `[consolidate]`: repeated runs become one record, which has the winning status and the average of its runs.

use indexmap::IndexSet;
use rayon::prelude::*;

use super::Engine;
use crate::base::diagnostic::{Code, Diagnostic, Result, Warnings};
use crate::data::Role;
use crate::data::status::looks_failed;
use crate::data::{Cell, Cells, Column, FILE, Fate, Groups, LINE, NO_ROW, Origin, Table};
use crate::recipe::{Average, Consolidate, Rule, Supersede};
use crate::stats;

impl Engine<'_> {
    pub(super) fn consolidate(&mut self, name: &str, spec: &Consolidate) -> Result<()> {
        let recipe = self.recipe;
        let at = |key| move |error: Diagnostic| error.at(&recipe.place(&["consolidate", name, key]));
        let runs = self.table(&spec.from).map_err(at("from"))?;
        let groups = runs.groups(&spec.by).map_err(at("by"))?;
        runs.cells_of(&spec.join).map_err(at("join"))?;
        let status = super::outcome::status_column(&runs, spec.status.as_deref(), None).map_err(at("status"))?;
        if status.is_none() && !spec.priority.is_empty() {
            return Err(at("priority")(
                Diagnostic::new(Code::BadRecipe, "`priority` needs a column of statuses").help("name it in `status`"),
            ));
        }

        let mut fates = vec![Fate::Used; runs.len()];
        if let Some(supersede) = &spec.supersede {
            replace_older(&runs, &groups, spec, supersede, &mut fates, &mut self.warnings).map_err(at("supersede"))?;
        }
        let current = groups.retain(|row| fates[row as usize] == Fate::Used);
        let statuses =
            status.map(|status| choose_statuses(&runs.columns[status], &current, spec, &mut fates, &mut self.warnings));
        let used = current.retain(|row| fates[row as usize] == Fate::Used);

        let by: Vec<usize> =
            spec.by.iter().filter_map(|name| runs.position(name)).collect::<IndexSet<_>>().into_iter().collect();
        let first_rows = used.first_rows();
        let mut columns: Vec<Column> =
            by.iter().map(|&at| runs.columns[at].with_cells(runs.columns[at].cells.take(&first_rows))).collect();
        columns.extend(
            status
                .zip(statuses)
                .filter(|(at, _)| !by.contains(at))
                .map(|(at, cells)| runs.columns[at].with_cells(cells)),
        );
        let others = runs.columns.iter().enumerate().filter(|(at, column)| {
            !by.contains(at) && Some(*at) != status && ![FILE, LINE].contains(&column.name.as_str())
        });
        let others: Vec<&Column> = others.map(|(_, column)| column).collect();
        let (combined, spreads): (Vec<Column>, Vec<Vec<Column>>) =
            others.par_iter().map(|column| combine(column, &used, spec)).unzip();
        for (before, after) in others.iter().zip(&combined).filter(|_| spec.average == Average::Geomean) {
            if before.role == Role::Time && before.cells.iter().any(|cell| cell.number().is_some_and(|x| x <= 0.0)) {
                self.warnings.say(
                    Code::NotPositive,
                    format!("`{name}.{}` is NULL where a run has 0 or less, which has no geometric mean", after.name),
                );
            }
        }
        columns.extend(combined);
        let counts = [("runs", &current, Role::Runs), ("agreeing_runs", &used, Role::AgreeingRuns)];
        columns.retain(|column| counts.iter().all(|(name, ..)| column.name != *name) || spec.by.contains(&column.name));
        let counts = counts.map(|(name, groups, role)| Column {
            detail: role != Role::Runs,
            ..Column::computed(name, groups.iter().map(<[u32]>::len).collect(), role)
        });
        for added in counts.into_iter().chain(spreads.into_iter().flatten()) {
            if columns.iter().all(|column| column.name != added.name) {
                columns.push(added);
            }
        }

        let rule = format!(
            "one record for each {}: status by {:?}, numbers by {:?}",
            spec.by.join(" and "),
            spec.rule,
            spec.average
        )
        .to_lowercase();
        let (key, notes) = (by.iter().map(|&at| runs.columns[at].name.clone()).collect(), runs.notes.clone());
        self.add_table(Table {
            key,
            notes,
            origin: Origin::Consolidated { runs, groups, fates, rule },
            ..Table::new(name, columns)
        })
        .map(drop)
    }
}

/// Marks every run of a group that is not of its newest batch.
fn replace_older(
    runs: &Table,
    groups: &Groups,
    spec: &Consolidate,
    supersede: &Supersede,
    fates: &mut [Fate],
    warnings: &mut Warnings,
) -> Result<()> {
    let batches = runs.column(&supersede.column)?;
    let ages =
        batches.cells.map_distinct(|batch| supersede.order.iter().position(|listed| *listed == batch.to_string()));
    if let Some(row) = ages.iter().position(Option::is_none) {
        return Err(Diagnostic::new(
            Code::UnfitRows,
            format!("the batch `{}` is not in `order`", batches.get(row as u32)),
        )
        .help("list every batch, the oldest first"));
    }
    let newest: Vec<Option<usize>> =
        groups.iter().map(|rows| rows.iter().filter_map(|&row| ages[row as usize]).max()).collect();
    for (rows, newest) in groups.iter().zip(&newest) {
        rows.iter().filter(|&&row| ages[row as usize] != *newest).for_each(|&row| fates[row as usize] = Fate::Replaced);
    }

    let names_tools = |name: &&String| runs.find(name).is_some_and(|column| column.role == Role::Tool);
    let tool = supersede.tool.as_ref().or(spec.by.iter().find(names_tools)).or(spec.by.first());
    let benchmark: Vec<String> = spec.by.iter().filter(|name| Some(*name) != tool).cloned().collect();
    let first_rows = groups.first_rows();
    let records = Table::new(&runs.name, runs.take(&first_rows));
    for rows in records.groups(&benchmark)?.iter().filter(|_| !benchmark.is_empty()) {
        if rows.iter().any(|&record| newest[record as usize] != newest[rows[0] as usize]) {
            warnings.case(
                Code::PartialRerun,
                "only some tools were rerun on a benchmark, which may favour them",
                records.joined(&benchmark, rows[0], " "),
            );
        }
    }
    Ok(())
}

/// Each group's winning status. Runs with another are marked as set aside.
fn choose_statuses(
    statuses: &Column,
    groups: &Groups,
    spec: &Consolidate,
    fates: &mut [Fate],
    warnings: &mut Warnings,
) -> Cells {
    // The listed statuses, then the others: successes before failures, and NULL last.
    let found = statuses.cells.distinct();
    let listed =
        |status: Cell| spec.priority.iter().position(|listed| listed.eq_ignore_ascii_case(status.to_string().trim()));
    let mut others: Vec<Cell> = found.iter().copied().filter(|&status| listed(status).is_none()).collect();
    let standing = |status: &Cell| (status.is_null(), status.text().is_some_and(looks_failed));
    others.sort_by(|a, b| standing(a).cmp(&standing(b)).then(a.order(*b)));
    for status in others.iter().filter(|status| !spec.priority.is_empty() && !status.is_null()) {
        warnings.case(
            Code::UnlistedStatus,
            format!("a status of `{}` is not in `priority`, and ranks last", spec.from),
            status,
        );
    }
    let is_numeric = !statuses.cells.has_text();
    let spelt = spec
        .priority
        .iter()
        .map(|status| status.parse().ok().filter(|_| is_numeric).map_or(Cell::Text(status), Cell::Int));
    let ranked: Cells = spelt.chain(others.iter().copied()).collect();
    let unlisted: foldhash::HashMap<String, usize> =
        others.iter().map(|status| format!("{status:?}")).zip(spec.priority.len()..).collect();
    let ranks = statuses.cells.map_distinct(|status| {
        listed(status).or_else(|| unlisted.get(&format!("{status:?}")).copied()).unwrap_or(0) as u32
    });

    let (mut winners, mut tally) = (Vec::with_capacity(groups.len()), Vec::new());
    for rows in groups.iter() {
        let ranks_here = rows.iter().map(|&row| ranks[row as usize]);
        let winner = match spec.rule {
            Rule::Priority => ranks_here.min(),
            Rule::Worst => ranks_here.max(),
            Rule::Majority => {
                tally.clear();
                tally.extend(ranks_here);
                tally.sort_unstable();
                tally.chunk_by(|a, b| a == b).rev().max_by_key(|same| same.len()).map(|same| same[0])
            }
        };
        rows.iter()
            .filter(|&&row| Some(ranks[row as usize]) != winner)
            .for_each(|&row| fates[row as usize] = Fate::SetAside);
        winners.push(winner.unwrap_or(NO_ROW));
    }
    ranked.take(&winners)
}

/// A column's cell for each group, and the columns of its spread.
fn combine(column: &Column, groups: &Groups, spec: &Consolidate) -> (Column, Vec<Column>) {
    if spec.join.iter().any(|name| crate::data::names::snake_case(name) == column.name) {
        let joined = |rows: &[u32]| {
            let texts: IndexSet<String> =
                rows.iter().map(|&row| column.get(row).to_string()).filter(|text| !text.is_empty()).collect();
            Some(Vec::from_iter(texts).join(";")).filter(|text| !text.is_empty())
        };
        let texts: Vec<Option<String>> = groups.iter().map(joined).collect();
        return (column.with_cells(texts.iter().map(Option::as_ref).collect()), Vec::new());
    }
    let is_label = column.role.holds_names() || column.role == Role::Repetition;
    if column.cells.has_text() || (is_label && matches!(column.cells, Cells::Int(_))) {
        // What is no measure is kept where the runs agree on it.
        let codes = column.cells.codes().0;
        let agreed = |rows: &[u32]| {
            let mut given = rows.iter().filter(|&&row| !column.get(row).is_null());
            given
                .next()
                .filter(|&&first| given.all(|&row| codes[row as usize] == codes[first as usize]))
                .map_or(NO_ROW, |&first| first)
        };
        return (column.with_cells(column.cells.take(&groups.iter().map(agreed).collect::<Vec<_>>())), Vec::new());
    }

    let average = match spec.average {
        Average::Mean => stats::mean,
        Average::Median => stats::median,
        Average::Min => stats::min,
        Average::Max => stats::max,
        Average::Geomean => stats::geomean,
    };
    let with_spread = spec.spread;
    let (mut values, mut counts, mut figures) = (Vec::new(), Vec::new(), [const { Vec::new() }; 4]);
    for rows in groups.iter() {
        values.clear();
        values.extend(rows.iter().filter_map(|&row| column.get(row).number()));
        counts.push(values.len() as i64);
        let statistics =
            [average, stats::stddev, stats::min, stats::max].into_iter().take(if with_spread { 4 } else { 1 });
        figures
            .iter_mut()
            .zip(statistics)
            .for_each(|(figures, statistic)| figures.push(statistic(&values).unwrap_or(f64::NAN)));
    }
    let [averages, stddev, min, max] = figures.map(Cells::Real);
    let spread =
        [("stddev", stddev), ("min", min), ("max", max), ("n", Cells::Int(counts))].into_iter().filter(|_| with_spread);
    let spread = spread.map(|(ending, cells)| {
        let name = format!("{}_{ending}", column.name);
        if ending == "n" {
            return Column { detail: true, ..Column::computed(name, cells, Role::Other) };
        }
        let role = if column.role.is_measure() { column.role } else { Role::Other };
        Column { unit: column.unit.clone(), detail: true, ..Column::computed(name, cells, role) }
    });
    (column.with_cells(averages), spread.collect())
}
