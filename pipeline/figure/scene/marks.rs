//! How each shape looks, in a panel and in the legend alike.

use super::drawing::{Drawing, Fill, Form, Pen, PlotId, Rect};
use super::{Part, hatch};
use crate::figure::{Figure, Mark, Paint, Panel, Point, Shape, Style};
use crate::recipe::{Colour, Dash, Marker};

/// Where a line has more points, all lines of its panel have markers on only a few.
const MOST_MARKERS: usize = 32;
const FEW_MARKERS: usize = 8;
const GUIDE_DASHES: &[f64] = &[3.0, 1.8];

pub fn style_of(figure: &Figure, paint: Paint) -> Style {
    match paint {
        Paint::Series(at) => figure.series[at].style,
        Paint::Ink(colour) => Style::plain(colour),
    }
}

/// What reads on a ground of this colour.
pub fn ink_on(ground: Colour) -> Colour {
    if ground.lightness() < 0.5 { Colour::WHITE } else { Colour::BLACK }
}

fn dashes(dash: Dash) -> &'static [f64] {
    match dash {
        Dash::Solid => &[],
        Dash::Dashed => &[4.0, 1.8],
        Dash::Chain => &[5.0, 1.5, 1.1, 1.5],
        Dash::Dotted => &[1.1, 1.4],
        Dash::Long => &[8.0, 2.0],
    }
}

fn symbols(style: Style, spots: Vec<Vec<Point>>, opacity: f64) -> Drawing {
    let (radius, is_filled) = match style.marker {
        Marker::Circle | Marker::None => (1.6, true),
        Marker::Square => (1.45, true),
        Marker::Triangle | Marker::Diamond => (2.1, true),
        Marker::Cross | Marker::Plus => (2.3, false),
        Marker::OpenCircle => (1.7, false),
        Marker::OpenSquare => (1.55, false),
        Marker::OpenTriangle | Marker::OpenDiamond => (2.2, false),
    };
    let marker = if style.marker == Marker::None { Marker::Circle } else { style.marker };
    let is_crowd = spots.iter().map(Vec::len).sum::<usize>() > 300;
    Drawing {
        form: Form::Symbols { marker, radius: if is_crowd { 0.7 * radius } else { radius } },
        paths: spots,
        fill: is_filled.then_some(Fill { colour: style.colour, opacity }),
        pen: Some(Pen::solid(style.colour, if is_filled { 0.4 } else { 0.65 })),
        plot: None,
        part: Part::Surround,
    }
}

/// The drawing of a mark's own points, which are in the scene's lengths.
pub fn body(shape: Shape, style: Style, paths: Vec<Vec<Point>>) -> Drawing {
    let Style { colour, tint, .. } = style;
    let pen = |width: f64, dashes: &'static [f64]| Pen { colour, width, dashes };
    let pale = |share: f64| Fill::solid(colour.towards(Colour::WHITE, share));
    let is_fine =
        || paths.iter().map(|outline| Rect::around(outline)).all(|rect| rect.width().min(rect.height()) < 2.5);
    match shape {
        Shape::Points => symbols(style, paths, 0.55),
        Shape::Bubble(radius) => Drawing {
            form: Form::Symbols { marker: Marker::Circle, radius },
            ..Drawing::areas(paths, pale(0.75), Some(pen(0.4, &[])))
        },
        Shape::Line | Shape::Trend => Drawing::lines(paths, pen(0.9, dashes(style.line))),
        Shape::Curve => Drawing::lines(paths, pen(1.1, dashes(style.curve))),
        Shape::Stroke => Drawing::lines(paths, pen(0.55, &[])),
        Shape::Guide => {
            Drawing::lines(paths, pen(0.7, if style.line == Dash::Solid { GUIDE_DASHES } else { dashes(style.line) }))
        }
        Shape::Arrow => Drawing::lines(paths, pen(0.7, &[])),
        // An outline would hide the colour of a fine bar.
        Shape::Area | Shape::Cell if is_fine() => Drawing::areas(paths, Fill::solid(tint), Some(Pen::solid(tint, 0.1))),
        Shape::Area => {
            Drawing::areas(paths, Fill::solid(tint), Some(Pen::solid(tint.towards(Colour::BLACK, 0.35), 0.3)))
        }
        Shape::Cell => Drawing::areas(paths, Fill::solid(tint), Some(Pen::solid(Colour::WHITE, 0.35))),
        Shape::Body => Drawing::areas(paths, Fill::solid(tint.towards(Colour::WHITE, 0.45)), Some(pen(0.55, &[]))),
        Shape::Band => Drawing::areas(paths, Fill { colour, opacity: 0.2 }, None),
        Shape::Span => Drawing::areas(paths, Fill { colour, opacity: 0.12 }, None),
    }
}

/// A point that no line leads to always has a marker, or it would not be seen.
fn marked_points(shape: Shape, style: Style, paths: &[Vec<Point>], is_dense: bool) -> Vec<Point> {
    let measured = || paths.iter().filter(|line| line.len() > 1).flatten().filter(|point| point.datum.is_some());
    let mut points: Vec<Point> = paths.iter().filter(|line| line.len() == 1).map(|line| line[0]).collect();
    if shape == Shape::Line && style.marker != Marker::None {
        let step = if is_dense { (measured().count() / FEW_MARKERS).max(1) } else { 1 };
        points.extend(measured().skip(step / 2).step_by(step));
    }
    points
}

fn arrowhead(line: &[Point]) -> Option<Vec<Point>> {
    let [.., from, tip] = line else { return None };
    let (sin, cos) = (tip.y - from.y).atan2(tip.x - from.x).sin_cos();
    let barb = |side: f64| Point::new(tip.x - 4.2 * cos - side * sin, tip.y - 4.2 * sin + side * cos);
    Some(vec![Point::new(tip.x, tip.y), barb(1.6), barb(-1.6)])
}

/// What is drawn on top of a mark: its markers, hatching or arrowheads.
pub fn trimming(shape: Shape, style: Style, paths: &[Vec<Point>], is_dense: bool) -> Option<Drawing> {
    let drawing = match shape {
        Shape::Line | Shape::Curve => symbols(style, vec![marked_points(shape, style, paths, is_dense)], 1.0),
        Shape::Area | Shape::Body => {
            let strokes = paths.iter().flat_map(|outline| hatch::strokes(style.hatch, outline)).collect();
            let ink = if shape == Shape::Area { ink_on(style.tint) } else { Colour::BLACK };
            Drawing::lines(strokes, Pen::solid(ink.towards(style.tint, 0.25), 0.4))
        }
        Shape::Arrow => {
            let heads = paths.iter().filter_map(|line| arrowhead(line)).collect();
            Drawing::areas(heads, Fill::solid(style.colour), Some(Pen::solid(style.colour, 0.4)))
        }
        _ => return None,
    };
    (drawing.len() > 0).then_some(drawing)
}

/// A white gap between two slanted strokes, near the end of a bar that the axis cuts off.
fn bar_break([foot, end]: [Point; 2], is_transposed: bool) -> [Drawing; 2] {
    let swap = |point: Point| if is_transposed { Point::new(point.y, point.x) } else { point };
    let [foot, end] = [foot, end].map(swap);
    let back = (foot.y - end.y).signum();
    let [left, right] = [foot.x.min(end.x) - 0.7, foot.x.max(end.x) + 0.7];
    let stroke = |depth: f64| {
        vec![swap(Point::new(left, end.y + back * (depth + 2.0))), swap(Point::new(right, end.y + back * depth))]
    };
    let [near, far] = [stroke(3.5), stroke(5.7)];
    let gap = vec![near[0], near[1], far[1], far[0]];
    [
        Drawing::areas(vec![gap], Fill::solid(Colour::WHITE), None),
        Drawing::lines(vec![near, far], Pen::solid(Colour::BLACK, 0.4)),
    ]
}

/// The lowest lies furthest back.
fn depth(mark: &Mark) -> u8 {
    match mark.shape {
        Shape::Span => 0,
        Shape::Area if mark.is_on_right_axis => 1,
        Shape::Band | Shape::Cell => 2,
        Shape::Area | Shape::Body => 3,
        Shape::Guide => 4,
        _ => 5,
    }
}

/// `nth` is the panel's position on its page.
pub fn draw(figure: &Figure, panel: &Panel, nth: usize, plot: Rect) -> Vec<Drawing> {
    let mut marks: Vec<(usize, &Mark)> = panel.marks.iter().enumerate().collect();
    marks.sort_by_key(|(_, mark)| depth(mark));
    let measured = |mark: &Mark| mark.paths.iter().flatten().filter(|point| point.datum.is_some()).count();
    let is_dense = panel.marks.iter().any(|mark| mark.shape == Shape::Line && measured(mark) > MOST_MARKERS);
    let mut drawings = Vec::new();
    let mut on_top = Vec::new();
    for (at, mark) in marks {
        let style = style_of(figure, mark.paint);
        let place = |points: &Vec<Point>| points.iter().map(|&point| plot.place(point)).collect();
        let paths: Vec<Vec<Point>> = mark.paths.iter().map(place).collect();
        let part = Part::Marks { panel: nth, series: mark.paint.series() };
        on_top.extend(trimming(mark.shape, style, &paths, is_dense).map(|drawing| Drawing { part, ..drawing }));
        drawings.push(Drawing { plot: Some(PlotId { panel: nth, mark: at }), part, ..body(mark.shape, style, paths) });
    }
    for bar in &panel.breaks {
        on_top.extend(bar_break(bar.map(|corner| plot.place(corner)), panel.is_transposed));
    }
    Part::Marks { panel: nth, series: None }.claim(&mut on_top, &mut []);
    drawings.append(&mut on_top);
    drawings
}
