//! The text of a label: a format, filled from a mark's number, its rows' columns and the recipe's values.

use super::canvas::Canvas;
use super::notation::Writing;
use crate::base::diagnostic::{Code, Diagnostic, Result};
use crate::frame::{Cell, Column};
use crate::recipe::{LabelFormat, MarkLabel};
use crate::text::Phrase;
use crate::text::format::Field;
use crate::text::notation::NumberStyle;
use crate::text::number::{in_full, tidy};

/// The number before it was set against a baseline or a total.
pub const ABSOLUTE: &str = "absolute";

/// A number that a kind offers to labels by name.
#[derive(Clone, Copy)]
pub struct Named<'a> {
    pub name: &'static str,
    pub value: Option<f64>,
    pub unit: Option<&'a str>,
}

/// What a label is about.
pub struct Subject<'a> {
    pub value: Option<f64>,
    pub writing: Writing<'a>,
    pub rows: &'a [u32],
    pub named: Vec<Named<'a>>,
}

impl Canvas<'_> {
    /// `None` if none is wanted, or a field of it is empty.
    pub fn label(&self, key: &str, label: &MarkLabel, subject: &Subject) -> Result<Option<Phrase>> {
        match label {
            MarkLabel::None => Ok(None),
            MarkLabel::Value => Ok(subject.value.map(|value| subject.writing.label(value, self.recipe.typography()))),
            MarkLabel::Text(format) => self.fill(key, format, subject),
        }
    }

    pub fn fill(&self, key: &str, label: &LabelFormat, subject: &Subject) -> Result<Option<Phrase>> {
        let LabelFormat { format, phrase } = label;
        let texts: Result<Option<Vec<Phrase>>> = format.fields().map(|field| self.field(field, subject)).collect();
        let Some(texts) = texts.map_err(|error| self.at(key)(error))? else { return Ok(None) };
        let mut texts = texts.into_iter();
        let text = format.fill(|_| texts.next().expect("there is a text for each field"));
        if !phrase.has_markup() {
            return Ok(Some(text));
        }
        // Braces that are no field are the markup's own.
        let mut filled = phrase.with_text(&*text);
        filled.fill_markup(|inside| {
            let text = self.field(&Field::parse(inside)?, subject).ok()??;
            let is_number =
                !text.has_markup() && text.trim_start_matches(['−', '+']).starts_with(|c: char| c.is_ascii_digit());
            Some(if is_number { Phrase::number(&text, &self.recipe.typography().as_digits(&text)) } else { text })
        });
        Ok(Some(filled))
    }

    fn number(&self, style: NumberStyle, value: Option<f64>, unit: Option<&str>) -> Result<Option<Phrase>> {
        style.check_unit(unit)?;
        let Some(value) = value else { return Ok(None) };
        // A limit of 7.8 is not written 7.80.
        let is_round = self.layer.spec.kind.is_annotation() && tidy(value, 3) == tidy(value, 12);
        let is_exact = is_round && style.precision.is_none();
        let typography = self.recipe.typography();
        let text = if is_exact {
            typography.punctuate(&style.show_exactly(value, unit))
        } else {
            style.show(value, unit, typography).to_string()
        };
        Ok(Some(text.into()))
    }

    fn field(&self, Field { name, style }: &Field, subject: &Subject) -> Result<Option<Phrase>> {
        let Some(name) = name else {
            let as_on_axis =
                NumberStyle::of(subject.writing.format_for(subject.value.map_or(0.0, f64::abs)).notation());
            let style = if *style == NumberStyle::default() { as_on_axis } else { *style };
            return self.number(style, subject.value, subject.writing.unit);
        };
        let named = |name: &str| subject.named.iter().find(|named| named.name == name);
        let column = self.table().find(name);
        let is_measure = self.layer.spec.kind.measures() == [name.as_str()];
        match (column, named(if is_measure { ABSOLUTE } else { name })) {
            (Some(column), own) if !is_measure || own.is_none() => self.cell_of(column, *style, subject.rows),
            (_, Some(own)) => self.number(*style, own.value, own.unit),
            _ => match self.named_values.0.get(name) {
                Some(named_value) if *style == NumberStyle::default() || named_value.value.cell().text().is_some() => {
                    Ok(Some(named_value.shown.as_str().into()))
                }
                Some(named_value) => self.number(*style, named_value.value.cell().number(), None),
                None => {
                    let columns = self.table().columns.iter().map(|column| column.name.as_str());
                    let known = columns
                        .chain(subject.named.iter().map(|named| named.name))
                        .chain(self.named_values.0.keys().map(String::as_str));
                    Err(Diagnostic::new(Code::UnknownName, format!("`{name}` is no column and no value"))
                        .suggest(name, known))
                }
            },
        }
    }

    /// What the rows agree in; numbers that differ are averaged as the mark's own are.
    fn cell_of(&self, column: &Column, style: NumberStyle, rows: &[u32]) -> Result<Option<Phrase>> {
        let cells = || rows.iter().map(|&row| column.get(row)).filter(|cell| !cell.is_null());
        let Some(first) = cells().next() else { return Ok(None) };
        let aggregation = self.layer.spec.estimation.aggregate.unwrap_or_default();
        let unit = column.unit.as_deref();
        match (first, cells().find(|&cell| cell != first)) {
            (Cell::Text(text), None) => Ok(Some(self.arrangement.label(text))),
            (Cell::Int(_), None) if style == NumberStyle::default() => Ok(Some(in_full(first).into())),
            (_, None) => self.number(style, first.number(), unit),
            _ if aggregation.is_average() && !column.cells.has_text() => {
                self.number(style, self.layer.summary_of(&column.name, rows, aggregation)?, unit)
            }
            (_, Some(other)) => {
                let message = format!("the rows of one label differ in `{}`: {first} and {other}", column.name);
                Err(Diagnostic::new(Code::UnfitRows, message)
                    .help("tell them apart in `series` or `x`, or give them one cell in a view"))
            }
        }
    }
}
