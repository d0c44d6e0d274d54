//! A report: the analysis, with its tables and figures laid out.

mod unmatched;

use crate::analyze::Analysis;
use crate::base::diagnostic::{Result, Warnings};
use crate::figure::{self, Figure};
use crate::recipe::Recipe;
use crate::table::{self, PrintTable};

/// Everything that a recipe gives, before any of it is written.
pub struct Report {
    pub analysis: Analysis,
    pub tables: Vec<PrintTable>,
    pub figures: Vec<Figure>,
    /// The analysis's, and those of laying it out.
    pub warnings: Warnings,
}

pub fn lay_out(recipe: &Recipe, analysis: Analysis) -> Result<Report> {
    let mut warnings = analysis.warnings.clone();
    let mut tables = Vec::new();
    for chosen in &analysis.printed {
        let place = recipe.place(&["table", &chosen.name]);
        tables.push(warnings.at(&place, |warnings| table::lay_out(recipe, chosen, &analysis.facts, warnings))?);
    }
    let mut figures = Vec::new();
    for chosen in &analysis.figures {
        let place = recipe.place(&["figure", &chosen.name]);
        figures.push(warnings.at(&place, |warnings| figure::lay_out(recipe, chosen, warnings))?);
    }
    unmatched::check(recipe, &analysis, &mut warnings);
    figure::assign_styles(&mut figures, &analysis, &recipe.order);
    Ok(Report { analysis, tables, figures, warnings })
}
