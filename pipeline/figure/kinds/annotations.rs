//! Rules, spans, texts and arrows.

use super::places::{Given, Instance, instances};
use crate::base::diagnostic::{Code, Result};
use crate::figure::canvas::Canvas;
use crate::figure::model::{Anchor, Datum, GUIDE_GREY, Mark, Paint, Point, Shape, rectangle};
use crate::figure::notation::Writing;
use crate::figure::numbers::{Heading, MarkRows};
use crate::figure::sketch::{END, Function, Plotted, START, Sketch};
use crate::figure::wording::Subject;
use crate::frame::{Cell, Value};
use crate::recipe::{Arrow, Colour, LabelFormat, Name, Relation, RuleLayer, Span, Text};
use crate::text::Phrase;
use crate::text::number::in_full;

/// In the layer's colour, and in the legend if it has a name.
pub fn paint(canvas: &mut Canvas, shape: Shape) -> Paint {
    let own = &canvas.layer.spec.own;
    let usual = if matches!(shape, Shape::Guide | Shape::Span) { GUIDE_GREY } else { Colour::BLACK };
    canvas.paint_in(own.name.as_deref().unwrap_or(""), shape, own.color.or(Some(usual)))
}

/// The annotations of one layer in one panel.
struct Annotations<'a, const N: usize> {
    /// The key whose number its label is about.
    main: &'static str,
    label: Option<&'a LabelFormat>,
    keys: [&'static str; N],
    instances: Vec<Instance<N>>,
}

impl<'a, const N: usize> Annotations<'a, N> {
    fn new(
        canvas: &mut Canvas,
        given: [Given; N],
        main: &'static str,
        label: Option<&'a LabelFormat>,
        rows: &[u32],
    ) -> Result<Self> {
        let aggregation = canvas.layer.spec.estimation.aggregate;
        let meaning = |given: &Given| match (given.value, aggregation) {
            (Some(Value::Text(name)), Some(aggregation)) => format!("the {} of {name}", aggregation.word()),
            (Some(Value::Text(name)), None) => name.clone(),
            _ => "as the recipe gives it".to_owned(),
        };
        let mut meanings: Vec<_> = given.iter().map(|given| (given.key, meaning(given))).collect();
        meanings.push((
            "ratio",
            format!("the {} at the arrow's head over that at its tail", canvas.spec.kind().measures().join(" or ")),
        ));
        canvas.start_sheet(Heading { keys: &["nth"], main, subject: "an annotation".to_owned(), meanings });
        Ok(Self { main, label, keys: given.map(|given| given.key), instances: instances(canvas, given, rows)? })
    }

    /// Records one of them, and gives its label. `more` are numbers beside its places.
    fn record(
        &self,
        canvas: &mut Canvas,
        at: usize,
        writing: Writing,
        more: &[(&str, Cell)],
    ) -> Result<(Datum, Option<Phrase>)> {
        let instance = &self.instances[at];
        let mut cells: Vec<(&str, Cell)> =
            self.keys.iter().copied().zip(instance.cells.iter().map(Value::cell)).collect();
        cells.extend(more);
        let value = cells.iter().find(|(key, _)| *key == self.main).and_then(|(_, cell)| cell.number());
        let subject = Subject { value, writing, rows: &instance.rows, named: Vec::new() };
        let label = self.label.map_or(Ok(None), |format| canvas.fill("label", format, &subject))?;
        let nth = if self.instances.len() > 1 { (at + 1).into() } else { Cell::Null };
        cells.extend([("label", label.as_deref().into()), ("nth", nth)]);
        Ok((canvas.record("", &cells, &instance.mark_rows), label))
    }
}

/// How the numbers on one of the two axes are written.
fn writing<'w>(canvas: &Canvas<'w>, sketch: &'w Sketch, is_on_x: bool) -> Writing<'w> {
    let (spec, scale) = if is_on_x { (&canvas.spec.x, &sketch.x) } else { (canvas.y_spec(), &sketch.y) };
    Writing { format: spec.format.as_ref(), unit: scale.unit() }
}

const PLAIN: Writing = Writing { format: None, unit: None };

pub fn rule(canvas: &mut Canvas, options: &RuleLayer, rows: &[u32], sketch: &mut Sketch) -> Result<()> {
    let given = [
        Given::on_x("x", options.x.as_ref(), &sketch.x),
        Given::on_y("y", options.y.as_ref(), &sketch.y),
        Given::plain("slope", options.slope.as_ref()),
        Given::on_y("cap", options.cap.as_ref(), &sketch.y),
    ];
    let key = if options.slope.is_some() {
        "slope"
    } else if options.x.is_some() {
        "x"
    } else {
        "y"
    };
    let rules = Annotations::new(canvas, given, key, options.label.as_ref(), rows)?;
    for (at, instance) in rules.instances.iter().enumerate() {
        let [x, y, slope, cap] = instance.places;
        let writing = if slope.is_some() { PLAIN } else { writing(canvas, sketch, x.is_some()) };
        let (datum, label) = rules.record(canvas, at, writing, &[])?;
        let paint = paint(canvas, Shape::Guide);
        if let Some(slope) = slope {
            let mark = Mark::new(Shape::Guide, paint, Vec::new());
            sketch.functions.push(Function { cap, label, ..Function::line(slope, y.unwrap_or(0.0), mark, datum) });
            continue;
        }
        let line = vec![
            Point::of(datum, x.unwrap_or(START), y.unwrap_or(START)),
            Point::new(x.unwrap_or(END), y.unwrap_or(END)),
        ];
        sketch.label(label, Anchor::Along(line.clone()), paint);
        sketch.marks.push(Mark::new(Shape::Guide, paint, vec![line]));
    }
    Ok(())
}

pub fn span(canvas: &mut Canvas, options: &Span, rows: &[u32], sketch: &mut Sketch) -> Result<()> {
    let is_on_x = options.x.is_some();
    let start = if is_on_x {
        Given::on_x("x", options.x.as_ref(), &sketch.x)
    } else {
        Given::on_y("y", options.y.as_ref(), &sketch.y)
    };
    // It takes in the categories at its ends.
    let margin = if start.scale.is_some_and(|scale| scale.categories.is_some()) { 0.5 } else { 0.0 };
    let key = start.key;
    let spans = Annotations::new(
        canvas,
        [start, Given { key: "end", value: options.end.as_ref(), ..start }],
        key,
        options.label.as_ref(),
        rows,
    )?;
    let mut outlines = Vec::new();
    for (at, instance) in spans.instances.iter().enumerate() {
        let [from, to] = [instance.places[0].unwrap_or(START), instance.places[1].unwrap_or(END)];
        let stretch = [from.min(to) - margin, from.max(to) + margin];
        let (datum, label) = spans.record(canvas, at, writing(canvas, sketch, is_on_x), &[])?;
        let [across, up] = if is_on_x { [stretch, [START, END]] } else { [[START, END], stretch] };
        let outline = rectangle(across, up, Some(datum));
        sketch.label(label, Anchor::Within([outline[0], outline[2]]), paint(canvas, Shape::Span));
        outlines.push(outline);
    }
    if !outlines.is_empty() {
        sketch.marks.push(Mark::new(Shape::Span, paint(canvas, Shape::Span), outlines));
    }
    Ok(())
}

pub fn text(canvas: &mut Canvas, options: &Text, rows: &[u32], sketch: &mut Sketch) -> Result<()> {
    let given = [Given::on_x("x", Some(&options.x), &sketch.x), Given::on_y("y", Some(&options.y), &sketch.y)];
    let texts = Annotations::new(canvas, given, "y", Some(&options.label), rows)?;
    for (at, instance) in texts.instances.iter().enumerate() {
        let [Some(x), Some(y)] = instance.places else { continue };
        let (_, label) = texts.record(canvas, at, writing(canvas, sketch, false), &[])?;
        let paint = Paint::Ink(canvas.layer.spec.own.color.unwrap_or(Colour::BLACK));
        sketch.label(label, Anchor::Near(Point::new(x, y)), paint);
    }
    Ok(())
}

fn point_of<'s>(canvas: &Canvas, sketch: &'s Sketch, series: &Name, x: f64) -> Option<&'s Plotted> {
    let is_it = |plotted: &&Plotted| {
        plotted.x == x && (plotted.series == series.0 || *canvas.arrangement.label(&plotted.series) == series.0)
    };
    sketch.plotted.iter().flatten().find(is_it)
}

pub fn arrow(canvas: &mut Canvas, options: &Arrow, rows: &[u32], sketch: &mut Sketch) -> Result<()> {
    let given = [
        Given::on_x("x", Some(&options.x), &sketch.x),
        Given::on_y("y", options.y.as_ref(), &sketch.y),
        Given::on_x("x_end", options.x_end.as_ref(), &sketch.x),
        Given::on_y("y_end", options.y_end.as_ref(), &sketch.y),
    ];
    let mut arrows = Annotations::new(canvas, given, "ratio", options.label.as_ref(), rows)?;
    for at in 0..arrows.instances.len() {
        let instance = &mut arrows.instances[at];

        let [Some(x), y, x_end, y_end] = instance.places else { continue };
        let mut ends = y.map(|y| [Point::new(x, y), Point::new(x_end.unwrap_or(x), y_end.unwrap_or(y))]);
        if let Some([tail, head]) = &options.between {
            let Some((tail, head)) = point_of(canvas, sketch, tail, x).zip(point_of(canvas, sketch, head, x)) else {
                let case = format!("{} and {} at x = {}", tail.0, head.0, in_full(instance.cells[0].cell()));
                let help = "name two series that both have a bar or a point there; a baseline has one with `show_baseline = true`";
                canvas.warn_of_case(Code::NotShown, "has an arrow between points that are not drawn", help, &case);
                continue;
            };
            ends = Some([tail.point, head.point]);
            [instance.cells[1], instance.cells[3]] = [tail, head].map(|plotted| Value::Real(plotted.point.y));
            // The points' rows are in the figure's own table.
            if std::sync::Arc::ptr_eq(canvas.layer.source, &canvas.chosen.table) {
                instance.mark_rows = MarkRows { shared: [&tail.rows[..], &head.rows].concat(), ..MarkRows::default() };
            }
        }
        let [tail, head] = ends.expect("an arrow has `y` or `between`");
        // From a change of 10% to one of 20% is 1.2 over 1.1, not twice.
        let relation = canvas.relative_layer().map_or(Relation::Ratio, |layer| layer.estimation.relative);
        let ratio = Relation::Ratio.apply(relation.to_ratio(head.y), relation.to_ratio(tail.y));
        let (datum, label) = arrows.record(canvas, at, PLAIN, &[("ratio", ratio.into())])?;
        let paint = paint(canvas, Shape::Arrow);
        let line = vec![Point::of(datum, tail.x, tail.y), Point::new(head.x, head.y)];
        sketch.label(label, Anchor::Halfway([line[0], line[1]]), paint);
        sketch.marks.push(Mark::new(Shape::Arrow, paint, vec![line]));
    }
    Ok(())
}
