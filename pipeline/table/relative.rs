//! Columns of a `[table]` that are shown against a baseline.

use super::fields::{Context, Field};
use crate::analyze::arrange::with_unit;
use crate::analyze::baselines::Baselines;
use crate::base::diagnostic::{Code, Diagnostic, Result, Warnings};
use crate::frame::Column;
use crate::recipe::Relation;
use crate::text::number::Precision;

pub struct Relative<'a> {
    pub baselines: Baselines<'a>,
    pub relation: Relation,
    /// Says what the numbers are.
    pub note: String,
}

impl Relative<'_> {
    /// The baseline's number for a row, unless it failed or is absent.
    pub fn baseline(&self, context: &Context, column: &Column, row: u32) -> Option<f64> {
        let &baseline = self.baselines.of(row).first()?;
        if context.outcomes.succeeded[baseline as usize] { column.get(baseline).number() } else { None }
    }

    pub fn result(&self, context: &Context, column: &Column, row: u32) -> Option<f64> {
        self.relation.apply(column.get(row).number()?, self.baseline(context, column, row)?)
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
            .help("name in `rows` the columns that tell them apart, or consolidate them first"));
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
    let note = format!("{}: {}.", field.label, relation.describe(&measure, &baselines.label(arrangement)));
    field.relative = Some(Relative { baselines, relation, note });
    Ok(())
}

pub fn warn_of_missing_baselines(context: &Context, field: &Field, rows: &[u32], warnings: &mut Warnings) {
    let (Some(relative), Some(column)) = (&field.relative, field.column) else { return };
    for &row in rows {
        let has_number = context.outcomes.succeeded[row as usize] && !column.get(row).is_null();
        if has_number && relative.result(context, column, row).is_none() {
            let message = "a number has no ratio, as its baseline failed or is absent, or the divisor is not above 0";
            warnings.case(Code::NoBaseline, message, context.table.row_name(row));
        }
    }
}
