//! A figure's panels and legend as SVG.

use svg::Node;
use svg::node::element::{Circle, Element, Path, Pattern, Rectangle, SVG, Text, Title};

use crate::data::number::tidy;
use crate::figure::{Axis, Bubble, Figure, Mark, Marker, Paint, Panel, Point, Series, Shape, Style};

const HATCHINGS: [&str; 5] = ["", "M0 6L6 0", "M2.5 3h1", "M0 0L6 6", "M0 3H6"];

fn marker_path(style: Style, (x, y): (f64, f64)) -> String {
    let outline = match style.marker().0 {
        Marker::Circle => "m-3 0a3 3 0 1 0 6 0a3 3 0 1 0-6 0",
        Marker::Square => "m-2.7-2.7h5.4v5.4h-5.4z",
        Marker::Triangle => "m0-3.8l3.5 6h-7z",
        Marker::Diamond => "m0-4l3 4-3 4-3-4z",
        Marker::Cross => "m-3-3l6 6m0-6l-6 6",
        Marker::Plus => "m-4 0h8m-4-4v8",
    };
    format!("M{x:.1} {y:.1}{outline}")
}

/// A group whose paths get the stroke and fill of a shape in a style.
fn painted(shape: Shape, style: Style) -> Element {
    let colour = format!("#{}", style.colour());
    let mut group = Element::new("g");
    let opacity = match shape {
        Shape::Band => 0.18,
        Shape::Rectangle => 0.55,
        Shape::Points if style.marker().1 => 0.45,
        _ => f64::from(u8::from(style.marker().1)),
    };
    group.assign("stroke", if shape == Shape::Band { "none" } else { &colour });
    group.assign("fill", colour);
    group.assign("fill-opacity", opacity);
    group
}

fn line(outline: String, style: Style) -> Path {
    let dashes: Vec<String> = style.dashes().iter().map(|length| (2 * length).to_string()).collect();
    Path::new()
        .set("d", outline)
        .set("fill", "none")
        .set("stroke-width", 1.4)
        .set("stroke-dasharray", if dashes.is_empty() { "none".to_owned() } else { dashes.join(" ") })
}

fn hatched(outline: &str, style: Style) -> Path {
    Path::new().set("d", outline).set("fill", format!("url(#hatch{})", style.hatching())).set("pointer-events", "none")
}

/// The patterns that every figure of a page refers to.
pub fn definitions() -> String {
    let pattern = |(at, outline): (usize, &&str)| {
        let stroke = Path::new().set("d", *outline).set("stroke", "#000");
        Pattern::new()
            .set("id", format!("hatch{at}"))
            .set("width", 6)
            .set("height", 6)
            .set("patternUnits", "userSpaceOnUse")
            .add(stroke)
    };
    HATCHINGS
        .iter()
        .enumerate()
        .map(pattern)
        .fold(SVG::new().set("width", 0).set("height", 0).set("aria-hidden", "true"), SVG::add)
        .to_string()
}

struct Frame<'a> {
    panel: &'a Panel,
    left: f64,
    top: f64,
    width: f64,
    height: f64,
}

impl Frame<'_> {
    fn at(&self, x: f64, y: f64) -> (f64, f64) {
        (self.left + self.panel.x.fraction(x) * self.width, self.top + (1.0 - self.panel.y.fraction(y)) * self.height)
    }

    fn outline(&self, points: &[Point]) -> String {
        let step = |(nth, point): (usize, &Point)| {
            let (x, y) = self.at(point.x, point.y);
            format!("{}{x:.1} {y:.1}", if nth == 0 { 'M' } else { 'L' })
        };
        points.iter().enumerate().map(step).collect()
    }

    fn point(&self, group: &mut Element, point: &Point, style: Style, is_visible: bool) {
        let at = self.at(point.x, point.y);
        let reading = |axis: &Axis, value: f64| {
            axis.ticks.iter().find(|tick| tick.0 == value).map_or_else(|| tidy(value, 4), |tick| tick.1.clone())
        };
        let title = Title::new(format!(
            "{} ({}, {})",
            point.name.as_deref().unwrap_or_default(),
            reading(&self.panel.x, point.x),
            reading(&self.panel.y, point.y)
        ));
        match point.bubble.as_deref() {
            Some(Bubble { radius, text }) => {
                group.append(
                    Circle::new()
                        .set("cx", format!("{:.1}", at.0))
                        .set("cy", format!("{:.1}", at.1))
                        .set("r", format!("{:.1}", 1.5 * radius))
                        .add(title),
                );
                group.append(label(text, at.0, at.1 + 4.0, "middle").set("class", "bubble"));
            }
            None if is_visible => group.append(Path::new().set("d", marker_path(style, at)).add(title)),
            None => group.append(Path::new().set("d", marker_path(style, at)).set("class", "quiet").add(title)),
        }
    }

    fn mark(&self, figure: &Figure, mark: &Mark) -> Element {
        let Paint::Series(series) = mark.paint else {
            let class = if mark.paint == Paint::Guide { "guide" } else { "ink" };
            return Path::new()
                .set("class", class)
                .set("d", mark.paths.iter().map(|path| self.outline(path)).collect::<String>())
                .into();
        };
        let style = figure.series[series].style;
        let mut group = painted(mark.shape, style);
        for path in &mark.paths {
            match mark.shape {
                Shape::Rectangle | Shape::Band => {
                    let outline = self.outline(path);
                    let name = path.first().and_then(|first| first.name.as_deref());
                    group.append(
                        Path::new().set("d", &*outline).add(Title::new(name.unwrap_or(&figure.series[series].label))),
                    );
                    if mark.shape == Shape::Rectangle && style.hatching() > 0 {
                        group.append(hatched(&outline, style));
                    }
                    continue;
                }
                Shape::Line | Shape::Stroke => {
                    group.append(line(self.outline(path), style).add(Title::new(&figure.series[series].label)))
                }
                Shape::Points => {}
            }
            for (nth, point) in path.iter().enumerate() {
                let is_visible = mark.shape == Shape::Points || nth % mark.marker_step() == 0;
                if is_visible || point.name.is_some() {
                    self.point(&mut group, point, style, is_visible);
                }
            }
        }
        group
    }
}

fn label(text: &str, x: f64, y: f64, anchor: &str) -> Text {
    Text::new(text).set("x", format!("{x:.1}")).set("y", format!("{y:.1}")).set("text-anchor", anchor)
}

pub fn panel(figure: &Figure, panel: &Panel) -> String {
    let left = 14.0 + 6.6 * panel.y.longest_tick() as f64 + if panel.y.label.is_empty() { 0.0 } else { 20.0 };
    let width = if figure.across > 1 || panel.aspect == Some(1.0) { 340.0 } else { 520.0 };
    let height = panel
        .aspect
        .map_or((panel.y.ticks.len() as f64 * (14.0 + 6.0 * figure.series.len().min(5) as f64)).max(70.0), |aspect| {
            (aspect * width).round()
        });
    let frame = Frame { panel, left, top: 8.0, width, height };
    let bottom = frame.top + height;
    let size = ((left + width + 20.0).round(), height + 52.0);
    let mut image = SVG::new()
        .set("viewBox", format!("0 0 {} {}", size.0, size.1))
        .set("width", size.0)
        .set("role", "img")
        .set("aria-label", &*figure.name);

    let mut grid = String::new();
    for (value, text) in &panel.x.ticks {
        let x = frame.at(*value, panel.y.min).0;
        grid += &if panel.x.is_categorical { String::new() } else { format!("M{x:.1} {}V{bottom}", frame.top) };
        image.append(label(text, x, bottom + 16.0, "middle"));
    }
    for (value, text) in &panel.y.ticks {
        let y = frame.at(panel.x.min, *value).1;
        grid += &if panel.y.is_categorical { String::new() } else { format!("M{left:.1} {y:.1}h{width}") };
        image.append(label(text, left - 6.0, y + 4.0, "end"));
    }
    image.append(Path::new().set("class", "grid").set("d", grid));
    image.append(
        Rectangle::new()
            .set("class", "ink")
            .set("x", format!("{left:.1}"))
            .set("y", frame.top)
            .set("width", width)
            .set("height", height),
    );
    image.append(label(&panel.x.label, left + width / 2.0, bottom + 36.0, "middle"));
    image.append(label(&panel.y.label, -(frame.top + height / 2.0), 14.0, "middle").set("transform", "rotate(-90)"));
    for mark in &panel.marks {
        image.append(frame.mark(figure, mark));
    }
    image.to_string()
}

/// What stands before a series' name in the legend.
pub fn sample(series: &Series) -> String {
    let mut group = painted(series.shape, series.style);
    let square = "M6 1h14v10h-14z";
    match series.shape {
        Shape::Rectangle | Shape::Band => {
            group.append(Path::new().set("d", square));
            group.append(hatched(square, series.style));
        }
        Shape::Line | Shape::Stroke => {
            group.append(line("M0 6h26".to_owned(), series.style));
            group.append(Path::new().set("d", marker_path(series.style, (13.0, 6.0))));
        }
        Shape::Points => group.append(Path::new().set("d", marker_path(series.style, (13.0, 6.0)))),
    }
    SVG::new().set("width", 26).set("height", 12).add(group).to_string()
}
