//! Columns of a `[table]` that are shown against a baseline.

use super::fields::{Context, Field};
use crate::analyze::arrange::with_unit;
use crate::analyze::baselines::Baselines;
use crate::analyze::summarise::Coverage;
use crate::base::diagnostic::{Code, Diagnostic, Result, Warnings};
use crate::frame::Column;
use crate::recipe::Relation;
use crate::text::number::Precision;

pub struct Relative<'a> {
    pub baselines: Baselines<'a>,
    pub relation: Relation,
    /// Says what the numbers are.
    pub note: String,
    /// If cells are of several benchmarks, each row's number and its baseline's, over those that both have.
    pairs: Option<foldhash::HashMap<u32, [Option<f64>; 2]>>,
}

impl Relative<'_> {
    /// A row's number and its baseline's, unless that failed or is absent.
    fn sides(&self, context: &Context, column: &Column, row: u32) -> [Option<f64>; 2] {
        if let Some(pairs) = &self.pairs {
            return pairs.get(&row).copied().unwrap_or_default();
        }
        let baseline = self.baselines.of(row).first().filter(|&&baseline| !context.has_failed(column, baseline));
        [column.get(row).number(), baseline.and_then(|&baseline| column.get(baseline).number())]
    }

    pub fn absolute(&self, context: &Context, column: &Column, row: u32) -> Option<f64> {
        self.sides(context, column, row)[0]
    }

    pub fn baseline(&self, context: &Context, column: &Column, row: u32) -> Option<f64> {
        self.sides(context, column, row)[1]
    }

    pub fn result(&self, context: &Context, column: &Column, row: u32) -> Option<f64> {
        let [own, baseline] = self.sides(context, column, row);
        self.relation.apply(own?, baseline?)
    }
}

/// Gives a field its baseline, if it has one. `naming` are the columns that tell the table's cells apart.
pub fn attach<'a>(context: &Context<'a>, field: &mut Field<'a>, naming: &[String], rows: &[u32]) -> Result<()> {
    let Context { table, layout, arrangement, .. } = context;
    let spec = field.spec;
    let is_for_all = field.is_numeric && (layout.columns.is_some() || !field.is_count);
    let of_table = if is_for_all { layout.relative_to.as_ref() } else { None };
    let Some(given) = spec.relative_to.as_ref().or(of_table) else { return Ok(()) };
    let Some(column) = field.column else {
        return Err(Diagnostic::new(Code::BadRecipe, "`relative_to` needs a `column`, and this is a `value`"));
    };
    table.numbers(&column.name)?;
    let relation = spec.relative.or(layout.relative).unwrap_or_default();
    if relation.is_inverse() && spec.spread.is_some() {
        return Err(Diagnostic::new(Code::BadRecipe, "the inverse of a number has no even `spread`")
            .help("remove `spread`, or use `relative = \"ratio\"`"));
    }
    let baselines = Baselines::new(table, rows, naming, given)?;
    if let Some(&row) = rows.iter().find(|&&row| baselines.of(row).len() > 1) {
        let message = format!("several rows are the baseline of `{}`", table.row_name(row));
        return Err(Diagnostic::new(Code::UnfitRows, message)
            .help("name in `rows` the columns that tell them apart, or add `aggregate = \"mean\"`"));
    }

    let measure = arrangement.header(column).0;
    let label = spec.label.clone().unwrap_or(measure.clone());
    let unit = if label.ends_with(')') { None } else { Some(relation.unit().into()) };
    field.title = label.clone();
    field.unit = Some(relation.unit().to_owned());
    field.label = with_unit((label, spec.unit.clone().or(unit)));
    // The same column may stand beside it as it is.
    if spec.relative_to.is_some() {
        field.id += "_relative";
    }
    field.definition = relation.describe(&column.name, &baselines.condition()).into();
    field.given_precision = Precision::of(spec.digits, spec.decimals).or(Precision::of(layout.digits, layout.decimals));
    field.precision = field.given_precision.unwrap_or(Precision::Measure);
    field.shade = spec.shade.or(layout.shade);
    field.best = spec.best.or(layout.best);
    field.is_count = false;
    let mut note = format!("{}: {}.", field.label, relation.describe(&measure, &baselines.label(arrangement)));
    let mut pairs = None;
    if let Some(merged) = context.merged
        && let Some(summariser) = merged.paired.get(&column.name)
    {
        let results: Vec<_> = merged.cells.iter().map(|runs| summariser.results(runs)).collect();
        let mut coverage = Coverage::default();
        let pairs = pairs.insert(foldhash::HashMap::default());
        for &row in rows {
            let Some(&baseline) = baselines.of(row).first() else { continue };
            let [own, other] = summariser.pair(&results[row as usize], &results[baseline as usize]);
            coverage.add(own.covered, own.benchmarks);
            pairs.insert(row, [own.value, other.value]);
        }
        note.extend(summariser.note(&coverage).map(|covered| format!(" {covered}")));
    }
    field.relative = Some(Relative { baselines, relation, note, pairs });
    Ok(())
}

pub fn warn_of_missing_baselines(context: &Context, field: &Field, rows: &[u32], warnings: &mut Warnings) {
    let (Some(relative), Some(column)) = (&field.relative, field.column) else { return };
    for &row in rows {
        let has_number = !context.has_failed(column, row) && !column.get(row).is_null();
        if has_number && relative.result(context, column, row).is_none() {
            let message = "a number has no ratio, as its baseline failed or is absent, or the divisor is not above 0";
            warnings.case(Code::NoBaseline, message, context.table.row_name(row));
        }
    }
}
