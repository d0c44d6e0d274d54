//! A scene's drawings in pgfplots: each mark is a plot that reads a data file, and the rest is TikZ.

use crate::figure::scene::{Drawing, Form, PlotId, Rect, Scene};
use crate::figure::{Axis, Mark, Panel, Point, Range};
use crate::recipe::{Colour, Marker};
use crate::text::number::tidy;
use crate::write::figure::{length, numbered};

/// pgfplots reads a whole file for each plot in it, so a file holds few plots or few rows.
const CELLS_READ_PER_FILE: usize = 6000;
/// A plot takes as much of TeX's time and memory as so many points.
const POINTS_PER_PLOT: usize = 20;

/// What a drawing costs TeX, in points.
pub fn weight(drawing: &Drawing) -> usize {
    drawing.len() + drawing.paths.len() + if drawing.plot.is_some() { POINTS_PER_PLOT } else { 0 }
}

/// The range of an axis as pgfplots is told it. One that it could not follow exactly runs from 0 to 1.
fn range(axis: &Axis) -> Range {
    axis.range.unwrap_or(Range { start: 0.0, end: 1.0, is_log: false })
}

fn value_at(Range { start, end, is_log }: Range, fraction: f64) -> f64 {
    let value = if is_log { start * (end / start).powf(fraction) } else { start + (end - start) * fraction };
    if !is_log && value.abs() < 1e-12 * (end - start).abs() { 0.0 } else { value }
}

/// The data files of one figure: two columns for each plot, and `nan` between paths.
pub struct Data<'a> {
    /// The figure's path from the main file, without `.tex`.
    stem: &'a str,
    files: Vec<Vec<Vec<String>>>,
}

impl<'a> Data<'a> {
    pub fn new(stem: &'a str) -> Self {
        Self { stem, files: Vec::new() }
    }

    /// Gives the `table` that reads the mark's points.
    fn store_mark(&mut self, panel: &Panel, mark: &Mark) -> String {
        let row = |point: &Point| {
            format!("{} {}", tidy(value_at(range(&panel.x), point.x), 8), tidy(value_at(range(&panel.y), point.y), 8))
        };
        let paths: Vec<Vec<String>> = mark.paths.iter().map(|path| path.iter().map(row).collect()).collect();
        let rows = paths.join(&"nan nan".to_owned());
        let has_room = |plots: &Vec<Vec<_>>| {
            (plots.len() + 1).pow(2) * plots.iter().map(Vec::len).fold(rows.len(), usize::max) <= CELLS_READ_PER_FILE
        };
        if !self.files.last().is_some_and(has_room) {
            self.files.push(Vec::new());
        }
        let file = self.files.len() - 1;
        self.files[file].push(rows);
        let plot = self.files[file].len();
        format!("table[x=x{plot},y=y{plot}] {{{}{}}}", self.stem, numbered(file, "dat"))
    }

    /// Gives a table for each mark of each panel.
    pub fn store(&mut self, panels: &[Panel]) -> Vec<Vec<String>> {
        panels.iter().map(|panel| panel.marks.iter().map(|mark| self.store_mark(panel, mark)).collect()).collect()
    }

    pub fn files(&self) -> Vec<(String, Vec<u8>)> {
        let mut files = Vec::new();
        for (nth, plots) in self.files.iter().enumerate() {
            let header: Vec<String> = (1..=plots.len()).map(|plot| format!("x{plot} y{plot}")).collect();
            let mut text = header.join(" ") + "\n";
            for at in 0..plots.iter().map(Vec::len).max().unwrap_or(0) {
                let cells: Vec<&str> =
                    plots.iter().map(|rows| rows.get(at).map_or("nan nan", String::as_str)).collect();
                text += &(cells.join(" ") + "\n");
            }
            files.push((numbered(nth, "dat"), text.into_bytes()));
        }
        files
    }
}

fn mark_name(marker: Marker) -> &'static str {
    match marker {
        Marker::Circle => "*",
        Marker::Square => "square*",
        Marker::Triangle => "triangle*",
        Marker::Diamond => "diamond*",
        Marker::Cross => "x",
        Marker::Plus => "+",
        Marker::OpenCircle => "o",
        Marker::OpenSquare => "square",
        Marker::OpenTriangle => "triangle",
        Marker::OpenDiamond => "diamond",
        Marker::None => "none",
    }
}

fn options(drawing: &Drawing) -> String {
    let mut options = Vec::new();
    match drawing.pen {
        Some(pen) => options.push(format!("draw=benchtex{},line width={}pt", pen.colour, pen.width)),
        None => options.push("draw=none".to_owned()),
    }
    if let Some(pen) = drawing.pen.filter(|pen| !pen.dashes.is_empty()) {
        let lengths: Vec<String> =
            pen.dashes.chunks(2).map(|pair| format!("on {}pt off {}pt", pair[0], pair[1])).collect();
        options.push(format!("dash pattern={}", lengths.join(" ")));
    }
    if let Some(fill) = drawing.fill {
        options.push(format!("fill=benchtex{}", fill.colour));
        if fill.opacity < 1.0 {
            options.push(format!("fill opacity={}", fill.opacity));
        }
    }
    if let Form::Symbols { marker, radius } = drawing.form {
        options.push(format!("only marks,mark={},mark size={}pt", mark_name(marker), length(radius)));
    }
    options.join(",")
}

/// `bottom` is the scene's, from which TikZ counts upwards.
fn tikz(drawing: &Drawing, bottom: f64) -> String {
    let mut paths = Vec::new();
    for points in &drawing.paths {
        let points: Vec<String> =
            points.iter().map(|point| format!("({},{})", length(point.x), length(bottom - point.y))).collect();
        paths.push(match drawing.form {
            Form::Lines => points.join("--"),
            Form::Outlines => points.join("--") + "--cycle",
            Form::Symbols { .. } => format!("plot coordinates {{{}}}", points.join(" ")),
        });
    }
    format!("\\path[{}] {};\n", options(drawing), paths.join("\n"))
}

fn begin_axis(panel: &Panel, plot: Rect, bottom: f64) -> String {
    let limits = |letter: char, axis: &Axis| {
        let Range { start, end, is_log } = range(axis);
        let mode = if is_log { "log" } else { "normal" };
        let direction = if start < end { "normal" } else { "reverse" };
        let [min, max] = [start.min(end), start.max(end)].map(|limit| tidy(limit, 8));
        format!("{letter}mode={mode},{letter} dir={direction},{letter}min={min},{letter}max={max}")
    };
    let [left, below, width, height] = [plot.left, bottom - plot.bottom, plot.width(), plot.height()].map(length);
    format!(
        "\\begin{{axis}}[hide axis,xtick=\\empty,ytick=\\empty,clip=false,clip mode=individual,unbounded coords=jump,filter discard warning=false,\n  \
         scale only axis,at={{({left}pt,{below}pt)}},anchor=south west,width={width}pt,height={height}pt,\n  {},{}]\n",
        limits('x', &panel.x),
        limits('y', &panel.y)
    )
}

/// `tables` are those that `Data::store` gave for `panels`.
pub fn draw(scene: &Scene, panels: &[Panel], tables: &[Vec<String>]) -> String {
    let mut colours: indexmap::IndexSet<Colour> = indexmap::IndexSet::new();
    for Drawing { fill, pen, .. } in &scene.drawings {
        colours.extend([fill.map(|fill| fill.colour), pen.map(|pen| pen.colour)].into_iter().flatten());
    }
    let Rect { right, bottom, .. } = scene.bounds;
    let mut out = "\\begin{tikzpicture}[line join=round]\\pgfplotsset{compat=1.16}\n".to_owned();
    for colour in colours {
        out += &format!("\\definecolor{{benchtex{colour}}}{{HTML}}{{{colour}}}");
    }
    out += &format!("\n\\useasboundingbox (0,0) rectangle ({}pt,{}pt);\n", length(right), length(bottom));
    let panel_of = |drawing: &Drawing| drawing.plot.map(|plot| plot.panel);
    for drawings in scene.drawings.chunk_by(|a, b| panel_of(a) == panel_of(b)) {
        let (begin, end) = match panel_of(&drawings[0]) {
            Some(at) => (begin_axis(&panels[at], scene.plot_areas[at], bottom), "\\end{axis}\n"),
            None => ("\\begin{scope}[x=1pt,y=1pt]\n".to_owned(), "\\end{scope}\n"),
        };
        out += &begin;
        for drawing in drawings {
            out += &match drawing.plot {
                Some(PlotId { panel, mark }) => format!("\\addplot[{}] {};\n", options(drawing), tables[panel][mark]),
                None => tikz(drawing, bottom),
            };
        }
        out += end;
    }
    out + "\\end{tikzpicture}"
}
