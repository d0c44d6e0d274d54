//! Warnings of labels, orders and marks that match no name in the data.

use indexmap::{IndexMap, IndexSet};

use crate::analyze::compare::VIRTUAL_BEST;
use crate::analyze::{Analysis, Selection};
use crate::base::diagnostic::{Code, Place, Warnings};
use crate::figure::Figure;
use crate::frame::Table;
use crate::recipe::Recipe;
use crate::sniff::status::{Meaning, meaning};
use crate::text::Phrase;

/// What benchtex itself calls rows.
const OWN_NAMES: [&str; 9] = ["Total", "Subtotal", VIRTUAL_BEST, "iqm", "min", "max", "geomean", "mean", "median"];
/// Of each column, so many cells are searched for a suggestion.
const MOST_CELLS: usize = 5000;

/// The names in some tables: of their columns, and in their cells.
struct Names<'a>(Vec<&'a Table>);

impl<'a> Names<'a> {
    /// A name that was filtered out on the way is no mistake.
    fn behind(table: &'a Table) -> Self {
        let mut tables = vec![table];
        let mut at = 0;
        while let Some(&table) = tables.get(at) {
            for parent in table.parents() {
                if !tables.iter().any(|known| std::ptr::eq(*known, &**parent)) {
                    tables.push(parent);
                }
            }
            at += 1;
        }
        Self(tables)
    }

    fn has(&self, name: &str) -> bool {
        let is_single = |name: &str| {
            self.0.iter().flat_map(|table| &table.columns).any(|column| column.name == name || column.holds(name))
        };
        let is_path = name.contains(", ") && name.split(", ").all(is_single);
        OWN_NAMES.contains(&name) || is_single(name) || is_path || self.has_in_path(name)
    }

    /// Whether it is a part of a nested bucket's name, such as `repaired, fast`.
    fn has_in_path(&self, name: &str) -> bool {
        let columns = self.0.iter().filter(|table| table.is_tally).flat_map(|table| &table.columns);
        let paths = columns.flat_map(|column| column.cells.iter().filter_map(|cell| cell.text()));
        paths.flat_map(|path| path.split(", ")).any(|part| part == name)
    }

    fn all(&self) -> IndexSet<&str> {
        let mut all = IndexSet::new();
        for column in self.0.iter().flat_map(|table| &table.columns).filter(|column| !column.name.starts_with('_')) {
            all.insert(column.name.as_str());
            all.extend(column.cells.iter().take(MOST_CELLS).filter_map(|cell| cell.text()));
        }
        all
    }

    fn expect(&self, name: &str, key: &str, place: Place, warnings: &mut Warnings) {
        if !self.has(name) {
            let warning = place.error(Code::UnmatchedName, format!("`{name}` in `{key}` matches no name or column"));
            warnings.add(warning.suggest(name, self.all()));
        }
    }

    /// `section` is where the keys stand: empty for the top of the recipe.
    fn check(
        &self,
        recipe: &Recipe,
        section: &[&str],
        labels: &IndexMap<String, Phrase>,
        order: &[String],
        warnings: &mut Warnings,
    ) {
        for name in labels.keys() {
            self.expect(name, "labels", recipe.place(&[section, &["labels", name]].concat()), warnings);
        }
        for name in order {
            self.expect(name, "order", recipe.place(&[section, &["order"]].concat()), warnings);
        }
    }
}

fn check_marks(recipe: &Recipe, chosen: &Selection, names: &Names, warnings: &mut Warnings) {
    for status in recipe.table[&chosen.name].layout.marks.keys() {
        // A failure that no run has is good news.
        if meaning(status) != Meaning::Failure && !names.all().iter().any(|name| name.eq_ignore_ascii_case(status)) {
            names.expect(status, "marks", recipe.place(&["table", &chosen.name, "marks", status]), warnings);
        }
    }
}

pub fn check(recipe: &Recipe, analysis: &Analysis, figures: &[Figure], warnings: &mut Warnings) {
    let everywhere = Names(analysis.tables.values().map(|table| &**table).collect());
    everywhere.check(recipe, &[], &recipe.labels, &recipe.order, warnings);
    for name in recipe.style.keys() {
        if !figures.iter().flat_map(|figure| &figure.series).any(|series| series.name == *name) {
            everywhere.expect(name, "style", recipe.place(&["style", name]), warnings);
        }
    }
    for chosen in &analysis.printed {
        let display = &recipe.table[&chosen.name].display;
        let names = Names::behind(&chosen.table);
        names.check(recipe, &["table", &chosen.name], &display.labels, &display.order, warnings);
        check_marks(recipe, chosen, &names, warnings);
    }
    for chosen in &analysis.figures {
        let display = &recipe.figure[&chosen.name].display;
        let mut names = Names::behind(&chosen.table);
        names.0.extend(chosen.layers.iter().flat_map(|layer| Names::behind(&layer.table).0));
        names.check(recipe, &["figure", &chosen.name], &display.labels, &display.order, warnings);
    }
}
