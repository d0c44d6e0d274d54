//! Making one number, with the ends of its band or error bar, of the rows that share a mark.

use std::sync::Arc;

use super::canvas::Canvas;
use super::model::{GUIDE_GREY, Mark, Paint, Shape, path};
use super::notation::Writing;
use super::numbers::{Heading, MarkRows, SharedRows};
use super::sketch::{END, Quantity, START, Sketch};
use super::wording::{ABSOLUTE, Named, Subject};
use crate::analyze::baselines::Baselines;
use crate::analyze::summarise::{Coverage, Results, Summariser, Summary};
use crate::base::diagnostic::{Code, Result};
use crate::frame::{Cell, Column};
use crate::recipe::{Relation, Spread};
use crate::stats;
use crate::stats::Aggregate;

const BASELINE: &str = "baseline";

pub struct Estimator<'a> {
    pub y: &'a Column,
    /// Columns for the lower and the upper end.
    ends: Option<(&'a Column, &'a Column)>,
    error: Option<&'a Column>,
    pub spread: Spread,
    aggregation: Aggregate,
    baselines: Option<&'a Baselines<'a>>,
    pub relation: Relation,
    /// That of an estimate.
    pub unit: Option<&'a str>,
    /// Whether it is other than the aggregate of the rows.
    pub is_relative: bool,
    has_shared_points: bool,
    /// By their first row: one baseline may serve every point.
    known_baselines: foldhash::HashMap<Option<u32>, Baseline>,
    summariser: &'a Summariser,
    coverage: Coverage,
}

#[derive(Clone)]
struct Baseline {
    /// Over all its benchmarks.
    value: Option<f64>,
    rows: Arc<SharedRows>,
    /// Unless it is a stack, whose benchmarks are common to all.
    results: Option<Arc<Results>>,
}

#[derive(Default)]
pub struct Estimate {
    pub value: f64,
    pub ends: Option<[f64; 2]>,
    pub absolute: Option<f64>,
    pub baseline: Option<f64>,
    pub count: usize,
    pub mark_rows: MarkRows,
    /// It is of other estimates, and `count` counts their categories.
    pub is_summary: bool,
}

impl<'a> Estimator<'a> {
    pub fn new(canvas: &Canvas<'a>) -> Result<Self> {
        let options = &canvas.layer.spec.estimation;
        let y = canvas.layer.measure()?;
        let aggregation = options.aggregate.unwrap_or_default();
        let own_unit = if aggregation == Aggregate::Count { None } else { y.unit.as_deref() };
        Ok(Self {
            y,
            ends: canvas.optional(options.low.as_deref())?.zip(canvas.optional(options.high.as_deref())?),
            error: canvas.optional(options.error.as_deref())?,
            spread: if aggregation.is_average() { options.spread.unwrap_or(Spread::Range) } else { Spread::None },
            aggregation,
            baselines: canvas.baselines,
            relation: options.relative,
            unit: if canvas.baselines.is_some() { Some(options.relative.unit()) } else { own_unit },
            is_relative: canvas.baselines.is_some(),
            has_shared_points: false,
            known_baselines: Default::default(),
            summariser: canvas.layer.summariser.as_ref().expect("this kind has one"),
            coverage: Coverage::default(),
        })
    }

    /// For marks that have no place for a spread.
    pub fn without_spread(self) -> Self {
        Self { ends: None, error: None, spread: Spread::None, ..self }
    }

    pub fn quantity(&self, canvas: &Canvas) -> Quantity {
        let own = if self.aggregation == Aggregate::Count { Quantity::named("Count") } else { canvas.quantity(self.y) };
        let Some(baselines) = self.baselines else { return own };
        let measure = match without_unit(&own.name) {
            "" => "Value".into(),
            bare if bare == &*own.name => own.name.clone(),
            bare => bare.into(),
        };
        let name = self.relation.title(measure, baselines.label(canvas.arrangement));
        Quantity { name, unit: self.unit.map(String::from), names_unit: false }
    }

    pub fn heading(&self, canvas: &Canvas, keys: &'static [&'static str], main: &'static str) -> Heading {
        let subject = canvas.layer.subject();
        let absolute = format!("the {} of {subject}", self.aggregation.word());
        let mut value = absolute.clone();
        let mut meanings = vec![("n", format!("the number of rows with {subject}")), (ABSOLUTE, absolute.clone())];
        if let Some(baselines) = self.baselines {
            value = self.relation.describe(&absolute, &baselines.condition());
            meanings.push((BASELINE, format!("{absolute} of {}", baselines.condition())));
        }
        for (column, end) in [("low", "lower"), ("high", "upper")] {
            meanings.push((column, format!("the {end} end of the spread{} around {value}", self.spread_in_words())));
        }
        meanings.push((main, value));
        Heading { keys, main, subject, meanings }
    }

    fn spread_in_words(&self) -> String {
        match (self.ends, self.error) {
            (Some((low, high)), _) => format!(" from {} to {}", low.name, high.name),
            (_, Some(error)) => format!(" of {}", error.name),
            _ => format!(" ({:?})", self.spread).to_lowercase(),
        }
    }

    /// The rows to draw. A baseline that is a whole series would be 1 everywhere, so it becomes a rule.
    pub fn draw_baseline(&self, canvas: &mut Canvas, rows: &[u32], sketch: &mut Sketch, has_bars: bool) -> Vec<u32> {
        let Some(baselines) = self.baselines else { return rows.to_vec() };
        let series = canvas.layer.series_columns();
        let pinned = series.iter().filter_map(|name| baselines.pinned(canvas.table().find(name)?)).count();
        let is_hidden = pinned == baselines.pin_count() && !canvas.layer.spec.estimation.show_baseline;
        let level = self.relation.of_ratio(1.0);
        // Bars stand on 0, so it needs no rule there.
        let is_ruled = if has_bars { level != 0.0 } else { is_hidden };
        let mut paint = Paint::GUIDE;
        if is_ruled && is_hidden && !rows.is_empty() {
            let name = baselines.label(canvas.arrangement);
            // The space keeps the rule from the style that the name has in other figures.
            paint = canvas.paint_in(&format!("{name} "), Shape::Guide, Some(GUIDE_GREY));
            if let Paint::Series(at) = paint {
                canvas.series[at].label = name + " ";
            }
        }
        if is_ruled {
            sketch.marks.push(Mark::new(Shape::Guide, paint, vec![path(&[(START, level), (END, level)])]));
        }
        rows.iter().copied().filter(|&row| !(is_hidden && baselines.is_baseline(row))).collect()
    }

    fn ends(&self, centre: f64, rows: &[u32], values: &[f64]) -> Option<[f64; 2]> {
        let around = |margin: Option<f64>| margin.map(|margin| [centre - margin, centre + margin]);
        let between = |low: &[f64], high: &[f64]| Some([stats::min(low)?, stats::max(high)?]);
        let in_own_unit = |column: &Column| -> Vec<f64> {
            let factor = column.factor_to(self.y).unwrap_or(1.0);
            column.numbers_in(rows).iter().map(|x| x * factor).collect()
        };
        match (self.ends, self.error, self.spread) {
            (Some((low, high)), ..) => between(&in_own_unit(low), &in_own_unit(high)),
            (_, Some(error), _) => around(stats::max(&in_own_unit(error))),
            _ if values.len() < 2 => None,
            (.., Spread::None) => None,
            (.., Spread::Range) => between(values, values),
            (.., Spread::Stddev) => around(stats::stddev(values)),
            (.., Spread::Ci) => stats::mean_interval(values, 0.95, stats::Method::T, 0),
            (.., Spread::Quartiles) => {
                let sorted = stats::sorted(values);
                Some([stats::quantile(&sorted, 0.25)?, stats::quantile(&sorted, 0.75)?])
            }
        }
    }

    /// Takes note of what a summary leaves out. `place` names its mark in warnings.
    fn rows_of(&self, canvas: &mut Canvas, summary: &mut Summary, place: &dyn Fn() -> String) -> MarkRows {
        let word = self.aggregation.word();
        canvas.leave_out(&summary.failed);
        if summary.value.is_none() && !summary.rows.is_empty() {
            canvas.caveat(format!("Not drawn: points whose {word} does not exist."));
            let what = format!("has values of which no {word} can be taken");
            let code = if self.aggregation == Aggregate::Median { Code::MissingPoints } else { Code::NotPositive };
            canvas.warn_of_case(code, &what, "leave them out with `where`, or change `aggregate`", &place());
        }
        if self.aggregation == Aggregate::Count && summary.rows.iter().any(|&row| !canvas.layer.succeeded(row)) {
            canvas.caveat("Counts include the runs that failed.");
        }
        let mut left_out = std::mem::take(&mut summary.failed);
        left_out.append(&mut summary.unshared);
        MarkRows { rows: std::mem::take(&mut summary.rows), left_out, ..MarkRows::default() }
    }

    /// That of a stack is the sum of its segments.
    fn baseline(&mut self, canvas: &mut Canvas, rows: &[u32], place: &dyn Fn() -> String) -> Result<Baseline> {
        if let Some(known) = self.known_baselines.get(&rows.first().copied()) {
            return Ok(known.clone());
        }
        let is_stacked = canvas.layer.is_stacked();
        let segments = if is_stacked {
            canvas.split_series(rows)?.into_iter().map(|part| part.rows).collect()
        } else {
            vec![rows.to_vec()]
        };
        let mut values = Vec::new();
        let mut mark_rows = MarkRows::default();
        for rows in segments {
            let mut summary = self.summariser.summary(&rows);
            mark_rows.add(&self.rows_of(canvas, &mut summary, place));
            values.push(summary.value);
        }
        let is_paired = !is_stacked && !self.summariser.design.dimensions.is_empty();
        let baseline = Baseline {
            value: values.into_iter().collect::<Option<Vec<f64>>>().and_then(|values| stats::sum(&values)),
            rows: canvas.layer.share(&mark_rows),
            results: is_paired.then(|| Arc::new(self.summariser.results(rows))),
        };
        self.known_baselines.insert(rows.first().copied(), baseline.clone());
        Ok(baseline)
    }

    /// A mark's summary, and its baseline over the same benchmarks.
    fn summaries(
        &mut self,
        canvas: &mut Canvas,
        rows: &[u32],
        place: &dyn Fn() -> String,
    ) -> Result<(Summary, Option<Baseline>)> {
        let Some(baselines) = self.baselines else { return Ok((self.summariser.summary(rows), None)) };
        let mut baseline = self.baseline(canvas, baselines.of(rows[0]), place)?;
        let Some(theirs) = baseline.results.clone() else { return Ok((self.summariser.summary(rows), Some(baseline))) };
        let [own, mut other] = self.summariser.pair(&self.summariser.results(rows), &theirs);
        baseline.value = other.value;
        if !other.unshared.is_empty() {
            baseline.rows = canvas.layer.share(&self.rows_of(canvas, &mut other, place));
        }
        // With no benchmark to pair, it is the baseline that is lacking.
        Ok((
            if own.value.is_none() && other.value.is_none() { self.summariser.summary(rows) } else { own },
            Some(baseline),
        ))
    }

    pub fn estimate(
        &mut self,
        canvas: &mut Canvas,
        rows: &[u32],
        place: &dyn Fn() -> String,
    ) -> Result<Option<Estimate>> {
        let (mut summary, baseline) = self.summaries(canvas, rows, place)?;
        let mark_rows = self.rows_of(canvas, &mut summary, place);
        let Some(absolute) = summary.value else { return Ok(None) };
        let count = mark_rows.rows.len();
        self.has_shared_points |= count > 1;
        self.coverage.add(summary.covered, summary.benchmarks);
        warn_of_mixed_series(canvas, &mark_rows.rows);
        let ends = self.ends(absolute, &mark_rows.rows, &summary.sample);
        let mut own =
            Estimate { value: absolute, ends, absolute: Some(absolute), count, mark_rows, ..Estimate::default() };
        let Some(Baseline { value: baseline, rows: of_baseline, .. }) = baseline else { return Ok(Some(own)) };
        own.mark_rows.shared.push(of_baseline);
        let relative = |value: f64| self.relation.apply(value, baseline?);
        let Some(value) = relative(absolute) else {
            canvas.caveat("Not drawn: points that could not be set against the baseline.");
            let what = "has points whose baseline is absent or failed, or whose ratio has a divisor of 0 or less";
            canvas.warn_of_case(
                Code::NoBaseline,
                what,
                "run the baseline there, or leave them out with `where`",
                &place(),
            );
            return Ok(None);
        };
        let ends = match ends.map(|ends| ends.map(relative)) {
            Some([Some(a), Some(b)]) => Some([a.min(b), a.max(b)]),
            Some(_) => {
                canvas.caveat("Not drawn: spreads that reach 0, and so have no inverse.");
                None
            }
            None => None,
        };
        Ok(Some(Estimate { value, ends, baseline, ..own }))
    }

    /// Says how rows were combined, if any were.
    pub fn note_method(&self, canvas: &mut Canvas) {
        let spread = match self.spread {
            _ if self.ends.is_some() || self.error.is_some() => "",
            Spread::None => "",
            Spread::Range => ", with their least and greatest",
            Spread::Stddev => ", with their standard deviation",
            Spread::Ci => ", with its 95% t interval",
            Spread::Quartiles => ", with their quartiles",
        };
        for note in self.summariser.note(&self.coverage).into_iter().chain(self.summariser.note_on_cost()) {
            canvas.caveat(note);
        }
        if self.has_shared_points {
            canvas.method(format!("Runs that share a point are shown as their {}{spread}.", self.aggregation.word()));
            if self.baselines.is_some() && !spread.is_empty() {
                canvas.method("The baseline's own spread is not part of theirs.");
            }
        }
    }

    /// The columns that follow a record's place.
    pub fn cells(&self, estimate: &Estimate, main: &'static str) -> Vec<(&'static str, Cell<'static>)> {
        let mut cells = vec![
            (main, estimate.value.into()),
            ("low", estimate.ends.map(|[low, _]| low).into()),
            ("high", estimate.ends.map(|[_, high]| high).into()),
            ("n", estimate.count.into()),
        ];
        if self.is_relative {
            cells.push((ABSOLUTE, estimate.absolute.into()));
        }
        if self.baselines.is_some() {
            cells.push((BASELINE, estimate.baseline.into()));
        }
        cells
    }

    pub fn subject<'s>(&'s self, estimate: &'s Estimate, rows: &'s [u32], writing: Writing<'s>) -> Subject<'s> {
        let unit = if self.aggregation == Aggregate::Count { None } else { self.y.unit.as_deref() };
        let named = vec![
            Named { name: ABSOLUTE, value: estimate.absolute, unit },
            Named { name: BASELINE, value: estimate.baseline, unit },
            Named { name: "n", value: Some(estimate.count as f64), unit: None },
        ];
        Subject { value: Some(estimate.value), writing, rows, named }
    }
}

impl Estimate {
    pub fn own_rows(&self) -> &[u32] {
        if self.is_summary { &[] } else { &self.mark_rows.rows }
    }
}

/// A layer does not inherit the figure's series, and so may average them unasked.
fn warn_of_mixed_series(canvas: &mut Canvas, rows: &[u32]) {
    let layer = canvas.layer;
    if layer.at == 0 || layer.spec.estimation.aggregate.is_some() {
        return;
    }
    for column in canvas.spec.kind().series().iter().filter_map(|name| layer.table.find(name)) {
        if rows.iter().any(|&row| column.get(row) != column.get(rows[0])) {
            let what = format!("has a layer that averages rows which differ in `{}`", column.name);
            let help =
                format!("give the layer `series = {:?}`, or `aggregate = \"mean\"` if that is meant", column.name);
            canvas.warn(Code::MixedSeries, &what, &help);
        }
    }
}

/// A ratio of `Time (s)` is not in seconds.
fn without_unit(label: &str) -> &str {
    match label.rfind(" (").or_else(|| label.rfind(" [")) {
        Some(at) if label.ends_with([')', ']']) => &label[..at],
        _ => label,
    }
}
