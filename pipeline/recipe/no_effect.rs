//! Warnings of keys that have no effect, as far as the recipe alone tells.

use super::source::SOURCE_GROUPS;
use super::{Compare, FigureSpec, Fitting, Format, Kind, Recipe, Source, TableLayout, TableSpec};
use crate::base::diagnostic::{Code, Warnings, some_of};
use crate::stats::Method;

/// Looks at the keys of one section.
pub struct KeyCheck<'a> {
    pub recipe: &'a Recipe,
    pub heading: &'a str,
    pub name: &'a str,
    pub warnings: &'a mut Warnings,
}

impl KeyCheck<'_> {
    pub(super) fn has(&self, key: &str) -> bool {
        self.recipe.setting.find(&[self.heading, self.name, key]).is_some()
    }

    fn say(&mut self, key: &str, message: String, help: &str) {
        self.warnings.add(self.recipe.place(&[self.heading, self.name, key]).error(Code::NoEffect, message).help(help));
    }

    /// Warns of each of `keys` that is given. `why` follows "has no effect".
    pub fn no_effect(&mut self, keys: &[&str], why: &str, help: &str) {
        for key in keys {
            if self.has(key) {
                self.say(key, format!("`{key}` has no effect {why}"), help);
            }
        }
    }

    /// Warns of each of `keys` that is given without the key `needed`.
    pub(super) fn needs(&mut self, keys: &[&str], needed: &str) {
        if !self.has(needed) {
            self.no_effect(keys, &format!("without `{needed}`"), &format!("add `{needed}`, or remove it"));
        }
    }

    pub(super) fn odd_value(&mut self, is_odd: bool, key: &str, effect: &str, help: &str) {
        if is_odd && self.has(key) {
            self.say(key, format!("this `{key}` {effect}"), help);
        }
    }

    fn precision(&mut self, digits: Option<u8>) {
        if self.has("decimals") {
            self.no_effect(&["digits"], "beside `decimals`", "keep one of the two");
        }
        self.odd_value(digits == Some(0), "digits", "counts as 1", "for whole numbers write `decimals = 0`");
    }

    /// The keys of other formats.
    pub fn format(&mut self, format: Format) {
        let source = &self.recipe.source[self.name];
        if !source.files.optional && source.csv.header_line != Some(0) && !format.may_lack_header() {
            self.no_effect(
                &["columns"],
                "on files with a header",
                "add `header_line = 0` or `optional = true`, or remove it",
            );
        }
        if matches!(format, Format::Xlsx | Format::Ods) {
            self.no_effect(&["delimiter", "encoding"], "on a workbook", "remove it");
        }
        let own: Vec<&str> = format.groups().iter().flat_map(|group| (group.keys)()).copied().collect();
        let others: Vec<&str> =
            SOURCE_GROUPS.iter().flat_map(|group| (group.keys)()).copied().filter(|key| !own.contains(key)).collect();
        self.no_effect(
            &others,
            &format!("on the format {format}"),
            &format!("remove it; the format takes {}", some_of(&own, 20)),
        );
    }

    fn source(&mut self, source: &Source) {
        if let Some(format) = source.common.format {
            self.format(format);
        }
        if !source.common.format.is_some_and(Format::has_reports) {
            self.needs(&["context", "positions", "skip"], "lines");
        }
        self.needs(&["skip_keys", "inherit"], "records");
        self.needs(&["skip_sheets"], "sheet");
        if source.log.positions.is_some() {
            self.no_effect(&["skip"], "beside `positions`", "keep one of the two");
        }
        if source.cells.wide.is_none() && source.statements.limit.is_none() {
            self.needs(&["measure"], "unsolved");
        }
    }

    fn compare(&mut self, spec: &Compare) {
        if spec.limit.is_none() {
            self.needs(&["par", "missing"], "limit");
        }
        self.needs(&["process", "alpha", "correction"], "repeats");
        if !spec.all_pairs {
            self.needs(&["population", "timeouts", "tie", "interval", "confidence", "seed"], "baseline");
            self.needs(&["alpha", "correction"], "baseline");
        }
        self.needs(&["min_family"], "family");
        let is_in_profile =
            |figure: &FigureSpec| matches!(figure.kind(), Kind::Profile(_)) && figure.display.from == self.name;
        if !self.recipe.figure.values().any(is_in_profile) && !spec.all_pairs {
            self.needs(&["floor"], "baseline");
        }
        if spec.baseline.is_some() && spec.cost_in_ratios().is_none() {
            self.no_effect(
                &["timeouts"],
                "on a population of solved runs",
                "add `population = \"either\"` or `\"all\"`, or remove it",
            );
        }
        if spec.baseline.is_some() && spec.interval != Method::Bootstrap {
            self.no_effect(&["seed"], "on a t interval", "add `interval = \"bootstrap\"`, or remove it");
        }
        self.odd_value(spec.top == Some(0), "top", "shows only the baseline", "write 1 or more");
        self.odd_value(spec.par == 0, "par", "makes an unsolved run cost nothing, so failing pays", "write 1 or more");
        self.odd_value(spec.tie < 0.0 || spec.tie.is_nan(), "tie", "makes equal results a loss", "write 0 or more");
    }

    fn table(&mut self, TableSpec { display, layout, page, .. }: &TableSpec) {
        self.needs(&["measure"], "limit");
        self.precision(layout.digits);
        self.odd_value(display.top == Some(0), "top", "shows no row", "write 1 or more");
        self.needs(&["placement", "width"], "caption");
        if page.long {
            self.no_effect(&["placement", "width"], "on a long table", "remove it, or `long`");
            self.odd_value(page.fit == Fitting::Turn, "fit", "cannot turn a long table", "remove it, or `long`");
        }
        if !layout.columns.iter().flatten().any(|column| column.significance.is_some()) {
            self.no_effect(&["significance_levels"], "without `significance` on a column", "add that, or remove it");
        }
        if layout.has_best_in_rows() {
            self.no_effect(&["best_within"], "where the best is sought in each row", "add `best_in = \"column\"`");
        }
        if layout.subtotal {
            self.needs(&["subtotal"], "group");
        }
        if !layout.columns.iter().flatten().any(|column| column.relative_to.is_some()) {
            self.needs(&["relative"], "relative_to");
        }
        self.columns_of_table(layout);
    }

    fn columns_of_table(&mut self, layout: &TableLayout) {
        let mut in_column = |key: &str, why: &str, help: &str| {
            self.say("columns", format!("a column's `{key}` has no effect {why}"), help)
        };
        for column in layout.columns.iter().flatten() {
            if column.total.is_some() && !layout.has_totals() {
                in_column("total", "without a row of totals", "add `total = true` to the table");
            }
            if column.relative.is_some() && column.relative_to.is_none() && layout.relative_to.is_none() {
                in_column("relative", "without `relative_to`", "add `relative_to`, or remove it");
            }
            if column.spread.is_some() && column.value.is_some() {
                in_column("spread", "beside `value`", "remove it");
            }
            if column.digits.is_some() && column.decimals.is_some() {
                in_column("digits", "beside `decimals`", "keep one of the two");
            }
        }
        let labels = layout.rows.iter().flatten();
        if labels.clone().any(|label| label.best.is_some() || label.total.is_some() || label.relative_to.is_some()) {
            self.say(
                "rows",
                "`best`, `total` and `relative_to` have no effect on a column of `rows`".to_owned(),
                "move it to `columns`",
            );
        }
    }
}

pub fn check(recipe: &Recipe, warnings: &mut Warnings) {
    for (name, spec) in &recipe.source {
        KeyCheck { recipe, heading: "source", name, warnings }.source(spec);
    }
    for (name, spec) in &recipe.consolidate {
        let mut check = KeyCheck { recipe, heading: "consolidate", name, warnings };
        check.needs(&["measure"], "limit");
        if let Some(tool) = spec.supersede.as_ref().and_then(|supersede| supersede.tool.as_ref())
            && !spec.by.contains(tool)
        {
            let place = recipe.place(&["consolidate", name, "supersede", "tool"]);
            warnings.add(
                place.error(Code::UnmatchedName, format!("`{tool}` is not in `by`")).suggest(tool, spec.by.iter()),
            );
        }
    }
    for (name, spec) in &recipe.value {
        let mut check = KeyCheck { recipe, heading: "value", name, warnings };
        check.precision(spec.digits);
        check.needs(&["files"], "name");
    }
    for (name, spec) in &recipe.compare {
        KeyCheck { recipe, heading: "compare", name, warnings }.compare(spec);
    }
    for (name, spec) in &recipe.table {
        KeyCheck { recipe, heading: "table", name, warnings }.table(spec);
    }
    for (name, spec) in &recipe.figure {
        let mut check = KeyCheck { recipe, heading: "figure", name, warnings };
        check.needs(&["placement"], "caption");
        check.needs(&["measure"], "limit");
        check.figure(spec);
    }
}
