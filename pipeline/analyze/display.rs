//! Choosing the rows of each table and figure, so that laying them out needs no SQL.

use std::sync::Arc;

use super::compare::Comparison;
use super::{Engine, Outcomes};
use crate::base::diagnostic::{Code, Result};
use crate::base::pattern;
use crate::frame::Table;
use crate::recipe::{Display, FigureLayer, FigureSpec, Kind, LayerKeys, TableLayout};
use crate::text::{Fact, Phrase, Typesetter};

/// What a table or a figure shows.
pub struct Chosen {
    pub name: String,
    pub table: Arc<Table>,
    pub rows: Vec<u32>,
    pub outcomes: Outcomes,
    /// The comparison that a figure's `from` names; `table` has its runs then.
    pub comparison: Option<Arc<Comparison>>,
    /// With their values filled in.
    pub caption: Option<Phrase>,
    pub note: Option<Phrase>,
    /// A figure's layers after the first.
    pub layers: Vec<ChosenLayer>,
    pub picked: Picked,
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

pub struct ChosenLayer {
    pub table: Arc<Table>,
    pub rows: Vec<u32>,
    pub outcomes: Outcomes,
}

impl Engine<'_> {
    /// The tables that are made. `left_out` has the files of the sections that are not.
    pub(super) fn choose_tables(&mut self, left_out: &[String]) -> Result<Vec<Chosen>> {
        let mut tables = Vec::new();
        for (name, spec) in &self.recipe.table {
            let file = format!("tables/{name}.tex");
            if left_out.contains(&file) || !self.holds(spec.display.when.as_deref(), &["table", name, "when"])? {
                continue;
            }
            let table = self.table_at(&spec.display.from, &["table", name, "from"])?;
            let categories = spec.layout.categories(&table.key);
            let status = spec.layout.status.as_deref();
            let chosen = self.choose(["table", name], &spec.display, &table, &categories, status)?;
            tables.push(Chosen { picked: self.pick(name, &spec.layout, &table)?, ..chosen });
        }
        Ok(tables)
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

    pub(super) fn choose_figures(&mut self, left_out: &[String]) -> Result<Vec<Chosen>> {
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

    fn choose_figure(&mut self, name: &str, spec: &FigureSpec) -> Result<Chosen> {
        let comparison = self.comparisons.get(&spec.display.from).cloned();
        let table = match (&comparison, spec.kind()) {
            (Some(comparison), _) => comparison.runs.clone(),
            (None, Kind::Parts(_)) => Arc::new(Table::new(name, Vec::new())),
            (None, _) => self.table_at(&spec.display.from, &["figure", name, "from"])?,
        };
        let shown = |layer| [spec.categories(layer), spec.measures(layer), layer.extents()].concat();
        let mut figure = self.choose(["figure", name], &spec.display, &table, &shown(&spec.layers[0]), None)?;
        for (at, layer) in spec.layers[1..].iter().enumerate() {
            let at = at.to_string();
            let chosen = self.choose_layer(&["figure", name, "layer", &at], layer, &shown(layer), &figure)?;
            figure.layers.push(chosen);
        }
        Ok(Chosen { comparison, ..figure })
    }

    /// Without a `from` of its own, a layer chooses among its figure's rows.
    fn choose_layer(
        &mut self,
        at: &[&str],
        layer: &FigureLayer,
        shown: &[&str],
        figure: &Chosen,
    ) -> Result<ChosenLayer> {
        let LayerKeys { from, condition, solved, .. } = &layer.own;
        let key = |key| [at, &[key]].concat();
        let table = match from {
            Some(from) => self.table_at(from, &key("from"))?,
            None => figure.table.clone(),
        };
        let mut rows = self.at(&key("where"), |engine| engine.rows_where(&table, condition.as_deref(), &[]))?;
        let mut solved = solved.as_deref();
        if from.is_none() {
            let of_figure: foldhash::HashSet<u32> = figure.rows.iter().copied().collect();
            rows.retain(|row| of_figure.contains(row));
            solved = solved.or(self.recipe.figure[&figure.name].display.solved.as_deref());
        }
        let shown: Vec<usize> = shown.iter().filter_map(|name| table.position(name)).collect();
        let outcomes = self.at(&key("solved"), |engine| engine.outcomes(&table, solved, None, &shown))?;
        Ok(ChosenLayer { table, rows, outcomes })
    }

    /// `shown` are the columns that it takes for names or for measures, whatever their roles.
    fn choose(
        &mut self,
        [heading, name]: [&str; 2],
        display: &Display,
        table: &Arc<Table>,
        shown: &[&str],
        status: Option<&str>,
    ) -> Result<Chosen> {
        let rows =
            self.at(&[heading, name, "where"], |engine| engine.rows_where(table, display.condition.as_deref(), &[]))?;
        let shown: Vec<usize> = shown.iter().filter_map(|name| table.position(name)).collect();
        let outcomes = self.at(&[heading, name, "solved"], |engine| {
            engine.outcomes(table, display.solved.as_deref(), status, &shown)
        })?;
        let caption = display.caption.as_ref().map(|text| self.with_values(text, &[heading, name, "caption"]));
        let note = display.note.as_ref().map(|text| self.with_values(text, &[heading, name, "note"]));
        Ok(Chosen {
            name: name.to_owned(),
            table: table.clone(),
            rows,
            outcomes,
            comparison: None,
            caption,
            note,
            layers: Vec::new(),
            picked: Picked::default(),
        })
    }

    /// The caption or the note at a key of the recipe, with each `{key}` as its value is shown.
    fn with_values(&mut self, phrase: &Phrase, at: &[&str]) -> Phrase {
        let mut unknown = Vec::new();
        let text = pattern::fill(phrase.trim(), |key| {
            let fact = self.facts.0.get(key);
            if fact.is_none() && !key.contains(' ') {
                unknown.push(key.to_owned());
            }
            fact.map(|fact| fact.shown.clone())
        });
        let mut filled = phrase.with_text(text);
        filled.fill_markup(|key| {
            let fact = self.facts.0.get(key);
            // Markup has braces of its own, as in `{,}`.
            if fact.is_none() && key.len() > 1 && key.starts_with(char::is_alphabetic) && !key.contains(' ') {
                unknown.push(key.to_owned());
            }
            fact.map(Fact::phrase)
        });
        let place = self.recipe.place(at);
        for key in unknown {
            let warning =
                place.error(Code::UnmatchedName, format!("`{{{key}}}` names no value, and is shown as typed"));
            self.warnings.add(warning.suggest(&key, self.facts.0.keys()));
        }
        if !filled.has_markup() {
            return filled;
        }
        // A plain word may be meant as one, as in `\textsc{ours}`.
        for key in self.facts.0.keys().filter(|key| key.contains(['.', '_'])) {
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
