//! Choosing the rows of each table and figure, so that laying them out needs no SQL.

use std::sync::Arc;

use super::Engine;
use super::compare::Comparison;
use super::counted::Chosen;
use super::merge::{Merged, Merging};
use super::outcome::Reader;
use super::tally::Shown;
use crate::base::diagnostic::{Code, Result};
use crate::base::pattern;
use crate::frame::{Column, Outcomes, Table};
use crate::recipe::{
    ColumnSpec, Display, FigureLayer, FigureSpec, Kind, LayerKeys, Short, Side, Statements, TableLayout, TableSpec,
};
use crate::stats::Aggregate;
use crate::text::{NamedValue, Phrase, Typesetter};
use indexmap::IndexSet;

/// What a table or a figure shows.
pub struct Selection {
    pub name: String,
    pub table: Arc<Table>,
    pub rows: Vec<u32>,
    pub outcomes: Arc<Outcomes>,
    /// The runs behind the rows, if a table has merged them.
    pub merged: Option<Merged>,
    /// The comparison that a figure's `from` names; `table` has its runs then.
    pub comparison: Option<Arc<Comparison>>,
    /// With their values filled in.
    pub caption: Option<Phrase>,
    pub note: Option<Phrase>,
    /// A figure's layers after the first.
    pub layers: Vec<LayerSelection>,
    pub picked: Picked,
    /// A table's keys, with the defaults that depend on what it shows.
    pub table_spec: Option<TableSpec>,
}

/// The rows that each footnote and each highlight of a table is about.
#[derive(Default)]
pub struct Picked {
    pub footnotes: Vec<PickedFootnote>,
    pub highlights: Vec<foldhash::HashSet<u32>>,
}

pub struct PickedFootnote {
    pub rows: foldhash::HashSet<u32>,
    /// With its values filled in.
    pub text: Phrase,
}

pub struct LayerSelection {
    pub table: Arc<Table>,
    pub rows: Vec<u32>,
    pub outcomes: Arc<Outcomes>,
}

impl Engine<'_> {
    /// The tables that are made. `left_out` has the files of the sections that are not.
    pub(super) fn choose_tables(&mut self, left_out: &[String]) -> Result<Vec<Selection>> {
        let mut tables = Vec::new();
        for (name, spec) in &self.recipe.table {
            let file = format!("tables/{name}.tex");
            if left_out.contains(&file) || !self.holds(spec.display.when.as_deref(), &["table", name, "when"])? {
                continue;
            }
            tables.push(self.at(&["table", name], |engine| engine.choose_table(name))?);
        }
        Ok(tables)
    }

    /// The table in `from`, and the keys by which it is shown.
    fn table_to_show(&mut self, name: &str) -> Result<(Arc<Table>, TableSpec)> {
        let (given, path) = (&self.recipe.table[name], ["table", name]);
        let measures =
            Vec::from_iter(given.layout.columns.iter().flatten().filter_map(|column| column.column.as_deref()));
        let reader = Reader::new(&path, &given.statements);
        let mut spec = given.clone();
        let mut categories = given.layout.categories(&[]);
        categories[..given.layout.rows.iter().flatten().filter(|row| row.column.is_some()).count()].reverse();
        let table = match self.rows_or_buckets(reader, &given.display.from, &categories, &measures)? {
            Shown::Rows(table) => table,
            Shown::Buckets(sharing) => {
                // They are about the runs, which are counted by now.
                spec.statements = Statements::default();
                self.table_of_counts(&sharing, name, &mut spec)?
            }
        };
        Ok((table, spec))
    }

    fn choose_table(&mut self, name: &str) -> Result<Selection> {
        let (table, spec) = &self.table_to_show(name)?;
        let layout = &spec.layout;
        let names = layout.categories(&table.key);
        let listed = || layout.columns.iter().flatten();
        let computes = |column: &&Short<ColumnSpec>| {
            column.column.as_ref().is_some_and(|name| table.find(name).is_none_or(|found| !found.cells.has_text()))
        };
        let measures: Vec<&str> = listed()
            .filter(computes)
            .flat_map(|column| [&column.column, &column.spread])
            .flatten()
            .map(String::as_str)
            .collect();
        let path = ["table", name];
        let reader = Reader::new(&path, &spec.statements);
        let shown =
            self.at(&["table", name, "columns"], |engine| engine.with_columns(Some(reader), table, &measures, &names))?;
        let mut chosen = self.choose(["table", name], &spec.display, &spec.statements, &shown, &names)?;

        let positions = |names: &[&str]| {
            Vec::from_iter(names.iter().filter_map(|name| shown.position(name)).collect::<IndexSet<_>>())
        };
        let (by, numbers) = (&positions(&names), &positions(&measures));
        if layout.aggregate == Some(Aggregate::Count) {
            let reader = Reader { shown: by, ..reader };
            self.check_counted(&Chosen::by(&shown, &chosen.rows, spec.display.condition.as_deref()), reader)?;
        }
        let merging =
            Merging { spec, runs: &shown, outcomes: &chosen.outcomes, rows: &chosen.rows, by, shown: numbers };
        let merged = merging.merge(&format!("the cells of {name}"), &mut self.warnings)?;
        if let Some(merged) = merged {
            self.database.add_table(&merged.table.name, &merged.table)?;
            chosen.outcomes = merged.table.outcomes.clone().expect("merged rows carry their outcomes");
            chosen = Selection {
                table: merged.table.clone(),
                rows: merged.table.all_rows(),
                merged: Some(merged),
                ..chosen
            };
        }
        Ok(Selection { picked: self.pick(name, layout, &chosen.table)?, table_spec: Some(spec.clone()), ..chosen })
    }

    fn pick(&mut self, name: &str, layout: &TableLayout, table: &Arc<Table>) -> Result<Picked> {
        let mut picked = Picked::default();
        for (nth, footnote) in layout.footnotes.iter().enumerate() {
            let key = ["table", name, "footnotes", &nth.to_string()];
            let rows = self.at(&key, |engine| engine.rows_where(table, footnote.condition.as_deref(), &[]))?;
            let text = self.with_values(&footnote.text, &key);
            picked.footnotes.push(PickedFootnote { rows: rows.into_iter().collect(), text });
        }
        for (nth, highlight) in layout.highlight.iter().enumerate() {
            let key = ["table", name, "highlight", &nth.to_string()];
            let rows = self.at(&key, |engine| engine.rows_where(table, highlight.condition.as_deref(), &[]))?;
            picked.highlights.push(rows.into_iter().collect());
        }
        Ok(picked)
    }

    pub(super) fn choose_figures(&mut self, left_out: &[String]) -> Result<Vec<Selection>> {
        let mut figures = Vec::new();
        for (name, spec) in &self.recipe.figure {
            let file = format!("figures/{name}.tex");
            if left_out.contains(&file) || !self.holds(spec.display.when.as_deref(), &["figure", name, "when"])? {
                continue;
            }
            figures.push(self.choose_figure(name, spec)?);
        }
        Ok(figures)
    }

    fn choose_figure(&mut self, name: &str, spec: &FigureSpec) -> Result<Selection> {
        let comparison = self.comparisons.get(&spec.display.from).cloned();
        let (path, mut display, mut statements) = (["figure", name], spec.display.clone(), spec.statements.clone());
        let table = match (&comparison, spec.kind()) {
            (Some(comparison), _) => comparison.runs.clone(),
            (None, Kind::Parts(_)) => Arc::new(Table::new(name, Vec::new())),
            (None, kind) => {
                let mut categories = Vec::from_iter(kind.series().iter().map(String::as_str));
                categories.extend(kind.categories().into_iter().chain(spec.frame.panel.iter().map(String::as_str)));
                if let Kind::Lines(lines) = kind {
                    categories.push(&lines.x);
                }
                match self.rows_or_buckets(
                    Reader::new(&path, &spec.statements),
                    &display.from,
                    &categories,
                    &kind.measures(),
                )? {
                    Shown::Rows(table) => table,
                    Shown::Buckets(sharing) => {
                        statements = Statements::default();
                        self.at(&path, |engine| {
                            engine.counts_to_show(&sharing, &path, &categories, &mut display, true)
                        })?
                    }
                }
            }
        };
        let shown = |layer| [spec.categories(layer), spec.measures(layer), layer.extents()].concat();
        let reader = Reader::new(&path, &statements);
        let own = self.at(&path, |engine| engine.with_columns_of(reader, &table, spec, &spec.layers[0]))?;
        let mut figure = self.choose(["figure", name], &display, &statements, &own, &shown(&spec.layers[0]))?;
        if spec.layers[0].estimation.aggregate == Some(Aggregate::Count) {
            let names = spec.categories(&spec.layers[0]);
            let by: Vec<usize> = names.iter().filter_map(|name| own.position(name)).collect();
            let reader = Reader { shown: &by, ..reader };
            self.check_counted(&Chosen::by(&own, &figure.rows, display.condition.as_deref()), reader)?;
        }
        for (at, layer) in spec.layers[1..].iter().enumerate() {
            let path = ["figure", name, "layer", &at.to_string()];
            let chosen = self.at(&path, |engine| engine.choose_layer(&path, spec, layer, &shown(layer), &figure))?;
            figure.layers.push(chosen);
        }
        Ok(Selection { comparison, ..figure })
    }

    fn with_columns_of(
        &mut self,
        reader: Reader,
        table: &Arc<Table>,
        figure: &FigureSpec,
        layer: &FigureLayer,
    ) -> Result<Arc<Table>> {
        let along = if let Kind::Lines(lines) = &layer.kind { vec![&*lines.x] } else { Vec::new() };
        let is_computed = |name: &&str| table.find(name).is_none_or(|column| !column.cells.has_text());
        let measures =
            [figure.measures(layer), layer.extents(), along.iter().copied().filter(is_computed).collect()].concat();
        self.with_columns(Some(reader), table, &measures, &[figure.categories(layer), along].concat())
    }

    /// Without a `from` of its own, a layer chooses among its figure's rows.
    fn choose_layer(
        &mut self,
        at: &[&str],
        spec: &FigureSpec,
        layer: &FigureLayer,
        shown: &[&str],
        figure: &Selection,
    ) -> Result<LayerSelection> {
        let LayerKeys { from, condition, solved, .. } = &layer.own;
        let key = |key| [at, &[key]].concat();
        let mut table = match from {
            Some(from) => self.table_at(from, &key("from"))?,
            None => figure.table.clone(),
        };
        let reader = Reader::new(at, &spec.statements);
        table = self.with_columns_of(reader, &table, spec, layer)?;
        // The first layer gives the axis its unit.
        let unit = spec.kind().measures().first().and_then(|name| figure.table.find(name)?.unit.as_ref());
        if let (Some(unit), Side::Left) = (unit, layer.own.axis) {
            let on_axis = layer.kind.measures().into_iter().filter_map(|name| table.find(name));
            let converted: Vec<Column> = on_axis
                .filter(|column| column.unit.as_ref() != Some(unit))
                .filter_map(|column| column.converted(unit))
                .collect();
            if !converted.is_empty() {
                table = Arc::new(table.with_columns(converted));
            }
        }

        let mut rows = self.at(&key("where"), |engine| engine.rows_chosen(reader, &table, condition.as_deref()))?;
        let mut statements = Statements::default();
        if from.is_none() {
            let of_figure: foldhash::HashSet<u32> = figure.rows.iter().copied().collect();
            rows.retain(|row| of_figure.contains(row));
            statements = spec.statements.clone();
        }
        statements.solved = solved.clone().or(statements.solved);
        let shown: Vec<usize> = shown.iter().filter_map(|name| table.position(name)).collect();
        let outcomes = self.outcomes(&table, Reader { shown: &shown, ..Reader::new(at, &statements) })?;
        Ok(LayerSelection { table, rows, outcomes })
    }

    /// `shown` are the columns that it takes for names or for measures, whatever their roles.
    fn choose(
        &mut self,
        [heading, name]: [&str; 2],
        display: &Display,
        statements: &Statements,
        table: &Arc<Table>,
        shown: &[&str],
    ) -> Result<Selection> {
        let path = [heading, name];
        let (reader, condition) = (Reader::new(&path, statements), display.condition.as_deref());
        let rows = self.at(&[heading, name, "where"], |engine| engine.rows_chosen(reader, table, condition))?;
        let shown: Vec<usize> = shown.iter().filter_map(|name| table.position(name)).collect();
        let outcomes = self.outcomes(table, Reader { shown: &shown, ..reader })?;
        let caption = display.caption.as_ref().map(|text| self.with_values(text, &[heading, name, "caption"]));
        let note = display.note.as_ref().map(|text| self.with_values(text, &[heading, name, "note"]));
        Ok(Selection {
            name: name.to_owned(),
            table: table.clone(),
            rows,
            outcomes,
            merged: None,
            comparison: None,
            caption,
            note,
            layers: Vec::new(),
            picked: Picked::default(),
            table_spec: None,
        })
    }

    /// The caption or the note at a key of the recipe, with each `{key}` as its value is shown.
    fn with_values(&mut self, phrase: &Phrase, at: &[&str]) -> Phrase {
        let mut unknown = Vec::new();
        let text = pattern::fill(phrase.trim(), |key| {
            let named_value = self.named_values.0.get(key);
            if named_value.is_none() && !key.contains(' ') {
                unknown.push(key.to_owned());
            }
            named_value.map(|named_value| named_value.shown.clone())
        });
        let mut filled = phrase.with_text(text);
        filled.fill_markup(|key| {
            let named_value = self.named_values.0.get(key);
            // Markup has braces of its own, as in `{,}`.
            if named_value.is_none() && key.len() > 1 && key.starts_with(char::is_alphabetic) && !key.contains(' ') {
                unknown.push(key.to_owned());
            }
            named_value.map(NamedValue::phrase)
        });
        let place = self.recipe.place(at);
        for key in unknown {
            let warning =
                place.error(Code::UnmatchedName, format!("`{{{key}}}` names no value, and is shown as typed"));
            self.warnings.add(warning.suggest(&key, self.named_values.0.keys()));
        }
        if !filled.has_markup() {
            return filled;
        }
        // A plain word may be meant as one, as in `\textsc{ours}`.
        for key in self.named_values.0.keys().filter(|key| key.contains(['.', '_'])) {
            let count = |before: &str| filled.count_in_markup(Typesetter::Latex, &format!("{before}{{{key}}}"));
            if count("") > count("val") + count("valnum") {
                let message =
                    format!("`{{{key}}}` stands as a command's argument, so its name is shown and not its value");
                self.warnings.add(place.error(Code::NoEffect, message).help(format!("write `{{{{{key}}}}}`")));
            }
        }
        filled
    }
}
