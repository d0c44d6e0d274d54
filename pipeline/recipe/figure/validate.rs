//! Refusing a figure that cannot be drawn, before any data is read.

use super::*;
use crate::base::diagnostic::{Code, Result};
use crate::recipe::Relation;
use crate::recipe::validate::Section;
use crate::stats::Aggregate;

pub fn check(section: &Section, spec: &FigureSpec) -> Result<()> {
    let is_drawable = spec.frame.aspect.is_none_or(|aspect| (0.05..=3.0).contains(&aspect));
    section.require(is_drawable, "aspect", "`aspect` must lie between 0.05 and 3")?;
    if let Kind::Parts(parts) = spec.kind() {
        return check_parts(section, parts);
    }
    for (at, layer) in spec.layers.iter().enumerate() {
        let mut faults = Faults(Vec::new());
        if at == 0 {
            faults.of_scale("x", &spec.x);
            faults.of_scale("y", &spec.y);
            faults.of_scale("color", &spec.colour);
        }
        faults.of_scale("y", &layer.y);
        faults.of_estimation(&layer.estimation);
        faults.of_kind(&layer.kind, &layer.estimation);
        if let Some((key, message)) = faults.0.into_iter().next() {
            return Err(section.recipe.place_in_layer(section.name, at, &key).error(Code::BadRecipe, message));
        }
    }
    Ok(())
}

fn check_parts(section: &Section, Parts { parts, subcaptions }: &Parts) -> Result<()> {
    let figures = &section.recipe.figure;
    section.require((1..=26).contains(&parts.len()), "parts", "`parts` must name 1 to 26 figures")?;
    for name in parts.iter() {
        let Some(part) = figures.get(name) else {
            let place = section.recipe.place(&["figure", section.name, "parts"]);
            return Err(place
                .error(Code::UnknownName, format!("there is no [figure.{name}]"))
                .suggest(name, figures.keys()));
        };
        let message = format!("`{name}` has parts itself; list those");
        section.require(!matches!(part.kind(), Kind::Parts(_)), "parts", &message)?;
    }
    let has_one_each = subcaptions.as_ref().is_none_or(|subcaptions| subcaptions.len() == parts.len());
    section.require(has_one_each, "subcaptions", "`subcaptions` must have a text for each part")
}

/// Keys, each with what is wrong with it.
struct Faults(Vec<(String, String)>);

impl Faults {
    fn require(&mut self, holds: bool, key: &str, message: &str) {
        if !holds {
            self.0.push((key.to_owned(), message.to_owned()));
        }
    }

    fn of_scale(&mut self, prefix: &str, scale: &ScaleSpec) {
        let is_positive = scale.threshold.is_none_or(|threshold| (1e-100..1e100).contains(&threshold));
        self.require(is_positive, &format!("{prefix}_threshold"), "a threshold must be above 0");
        let is_date = scale.scale == Some(ScaleKind::Date);
        self.require(!is_date || prefix == "x", &format!("{prefix}_scale"), "only the x axis can show dates");
        self.require(!is_date || scale.format.is_none(), &format!("{prefix}_format"), "dates take no format");
    }

    fn of_estimation(&mut self, estimation: &Estimation) {
        let given = if estimation.low.is_some() { "low" } else { "high" };
        self.require(estimation.low.is_some() == estimation.high.is_some(), given, "`low` and `high` go together");
        let is_around_other = matches!(estimation.aggregate, Some(Aggregate::Median | Aggregate::Geomean));
        let is_of_mean = matches!(estimation.spread, Some(Spread::Stddev | Spread::Ci));
        let message = "this spread lies around the mean; write `quartiles` or `range`, or `aggregate = \"mean\"`";
        self.require(!(is_around_other && is_of_mean), "spread", message);
        let has_own_ends = estimation.low.is_some() || estimation.error.is_some();
        let is_total = matches!(estimation.aggregate, Some(Aggregate::Sum | Aggregate::Count));
        let message =
            "the `low`, `high` and `error` of single rows do not fit their sum or count; add them up in a view";
        self.require(!(has_own_ends && is_total), "aggregate", message);
    }

    fn of_categories(&mut self, key: &str, columns: &[String]) {
        self.require((1..=2).contains(&columns.len()), key, "an axis takes one column, or two for two levels");
    }

    fn of_bars(&mut self, bars: &Bars, estimation: &Estimation) {
        self.require(!bars.x.is_empty(), "x", "missing key `x`");
        self.require(!bars.y.is_empty(), "y", "missing key `y`");
        self.of_categories("x", &bars.x);
        if bars.stack == Stacking::None {
            return;
        }
        let has_room = bars.y.len() == 1 || bars.x.len() + bars.series.len() <= 2;
        self.require(
            has_room,
            "series",
            "stacks of columns stand in groups of two levels at most, of `x` and `series`",
        );
        let message = "only the means or sums of segments add up to that of their stacks; write `summary = \"mean\"`";
        let adds_up = matches!(bars.summary, None | Some(Aggregate::Mean | Aggregate::Sum));
        self.require(!bars.geomean && adds_up, "stack", message);
        if estimation.relative_to.is_some() {
            self.require(bars.stack == Stacking::Sum, "relative_to", "shares of a stack take no baseline");
            self.require(estimation.relative == Relation::Ratio, "relative", "only plain ratios add up to a stack");
        }
    }

    fn of_kind(&mut self, kind: &Kind, estimation: &Estimation) {
        match kind {
            Kind::Bars(bars) => self.of_bars(bars, estimation),
            Kind::Box(Boxes { x, .. }) | Kind::Violin(Violins { x, .. }) => self.of_categories("x", x),
            Kind::Heatmap(Heatmap { x, y, colors, .. }) => {
                self.of_categories("x", x);
                self.of_categories("y", y);
                let has_two = !matches!(colors, Ramp::Colours(colours) if colours.len() < 2);
                self.require(has_two, "colors", "`colors` must list two colours or more");
            }
            Kind::Lines(lines) => {
                self.require(
                    lines.every.is_none_or(|every| every > 0.0 && every.is_finite()),
                    "every",
                    "`every` must be above 0",
                );
                let message = "resampled series take no baseline; work out the ratios in a view";
                self.require(lines.repeats.is_empty() || estimation.relative_to.is_none(), "relative_to", message);
            }
            Kind::Histogram(Histogram { bins: Bins::Bounds(bounds), .. }) => {
                let are_rising = (1..=MOST_BINS).contains(&bounds.len()) && bounds.is_sorted_by(|a, b| a < b);
                self.require(are_rising, "bins", &format!("`bins` must list 1 to {MOST_BINS} rising bounds"));
            }
            Kind::Rule(RuleLayer { x, y, slope, .. }) => {
                let is_placed = x.is_some() != (y.is_some() || slope.is_some());
                self.require(is_placed, "kind", "a rule needs either `x`, or `y` or a `slope`");
            }
            Kind::Span(Span { x, y, .. }) => {
                self.require(x.is_some() != y.is_some(), "kind", "a span needs either `x` or `y`")
            }
            Kind::Arrow(Arrow { between, y, x_end, y_end, .. }) => {
                let is_placed = match between {
                    Some(_) => y.is_none() && y_end.is_none() && x_end.is_none(),
                    None => y.is_some() && (y_end.is_some() || x_end.is_some()),
                };
                self.require(is_placed, "kind", "an arrow needs either `between`, or `y` with `y_end` or `x_end`");
            }
            Kind::Ideal(Ideal { through: Some(point), .. }) => {
                self.require(
                    point.iter().all(|&number| number > 0.0),
                    "through",
                    "`through` must be two numbers above 0",
                );
            }
            _ => {}
        }
        let measure = if matches!(kind, Kind::Histogram(_) | Kind::Cdf(_)) { "x" } else { "y" };
        let measures_nothing = matches!(kind, Kind::Cactus(_) | Kind::Profile(_) | Kind::Versus(_) | Kind::Timeline(_));
        let is_named = measures_nothing || kind.is_annotation() || !kind.measures().is_empty();
        self.require(is_named, measure, "this list must name a column");
        let has_own_ends = estimation.low.is_some() || estimation.error.is_some();
        let message = "`low`, `high` and `error` belong to one column, but this lists several";
        self.require(kind.measures().len() < 2 || !has_own_ends, measure, message);
    }
}
