//! A figure as pgfplots, with its points in data files.

use super::latex::{self, GENERATED, escape};
use crate::data::number::tidy;
use crate::figure::{Axis, Bubble, Figure, Mark, Marker, Paint, Panel, Point, Series, Shape, Style};
use crate::recipe::builtin;

/// pgfplots reads a whole file for each plot in it, so a file holds few plots or few rows.
const CELLS_READ_PER_FILE: usize = 6000;
const HATCHINGS: [&str; 5] = ["", "north east lines", "dots", "north west lines", "horizontal lines"];

/// The data files of one figure: two columns for each plot, and `nan` between paths.
struct Data<'a> {
    /// The figure's path from the main file, without `.tex`.
    stem: &'a str,
    files: Vec<Vec<Vec<[String; 2]>>>,
}

fn ending(file: usize) -> String {
    if file == 0 { ".dat".to_owned() } else { format!(".{}.dat", file + 1) }
}

impl Data<'_> {
    /// Stores a plot's points, and gives the `table` that reads them.
    fn table(&mut self, paths: &[Vec<Point>]) -> String {
        let row = |point: &Point| [tidy(point.x, 8), tidy(point.y, 8)];
        let rows = paths
            .iter()
            .map(|path| path.iter().map(row).collect::<Vec<_>>())
            .collect::<Vec<_>>()
            .join(&["nan", "nan"].map(String::from));
        let has_room = |plots: &Vec<Vec<_>>| {
            (plots.len() + 1).pow(2) * plots.iter().map(Vec::len).fold(rows.len(), usize::max) <= CELLS_READ_PER_FILE
        };
        if !self.files.last().is_some_and(has_room) {
            self.files.push(Vec::new());
        }
        let file = self.files.len() - 1;
        self.files[file].push(rows);
        let plot = self.files[file].len();
        format!("table[x=x{plot},y=y{plot}] {{{}{}}}", self.stem, ending(file))
    }

    fn texts(&self) -> Vec<(String, String)> {
        let text = |plots: &Vec<Vec<[String; 2]>>| {
            let header = (1..=plots.len()).map(|plot| format!("x{plot} y{plot}")).collect::<Vec<_>>();
            let row = |at: usize| {
                plots
                    .iter()
                    .map(|rows| rows.get(at).map_or("nan nan".to_owned(), |row| row.join(" ")))
                    .collect::<Vec<_>>()
            };
            let rows = (0..plots.iter().map(Vec::len).max().unwrap_or(0)).map(row);
            [header].into_iter().chain(rows).map(|cells| cells.join(" ") + "\n").collect()
        };
        self.files.iter().enumerate().map(|(file, plots)| (ending(file), text(plots))).collect()
    }
}

fn marker(style: Style) -> String {
    let (marker, filled) = style.marker();
    let (name, size) = match marker {
        Marker::Circle => (if filled { "" } else { "o" }, 1.5),
        Marker::Square => ("square", 1.4),
        Marker::Triangle => ("triangle", 2.0),
        Marker::Diamond => ("diamond", 2.0),
        Marker::Cross => ("x", 2.2),
        Marker::Plus => ("+", 2.2),
    };
    format!("mark={name}{},mark size={size}pt,mark options={{solid,line width=0.5pt}}", if filled { "*" } else { "" })
}

fn series_options(shape: Shape, style: Style) -> String {
    let colour = format!("benchtex{}", style.colour());
    let dashes = match style.dashes() {
        [on, off] => format!(",dash pattern=on {on}pt off {off}pt"),
        _ => String::new(),
    };
    match (shape, HATCHINGS[style.hatching()]) {
        (Shape::Points, _) => format!("{colour},only marks,fill opacity=0.45,{}", marker(style)),
        (Shape::Line | Shape::Stroke, _) => format!("{colour},line width=0.7pt{dashes},{}", marker(style)),
        (Shape::Band, _) => format!("draw=none,fill={colour},fill opacity=0.18"),
        (Shape::Rectangle, "") => format!("draw={colour},fill={colour}!60"),
        (Shape::Rectangle, hatching) => {
            format!("draw={colour},fill={colour}!35,postaction={{pattern={hatching},pattern color={colour}}}")
        }
    }
}

fn plot(figure: &Figure, mark: &Mark, data: &mut Data) -> String {
    let options = match mark.paint {
        Paint::Guide => "black!55,densely dashed".to_owned(),
        Paint::Black => "black".to_owned(),
        Paint::Series(series) => series_options(mark.shape, figure.series[series].style),
    };
    let bubble = |point: &Point| {
        let Bubble { radius, text } = point.bubble.as_deref()?;
        let Paint::Series(series) = mark.paint else { return None };
        let colour = format!("benchtex{}", figure.series[series].style.colour());
        let at = format!("(axis cs:{},{})", tidy(point.x, 8), tidy(point.y, 8));
        Some(format!(
            "\\node[circle,draw={colour},fill={colour}!25,inner sep=0pt,minimum size={:.1}pt] at {at} \
             {{}};\\node[font=\\tiny] at {at} {{{}}};\n",
            2.0 * radius,
            escape(text)
        ))
    };
    let bubbles: String = mark.paths.iter().flatten().filter_map(bubble).collect();
    match mark.shape {
        _ if !bubbles.is_empty() => bubbles,
        Shape::Line => {
            format!("\\addplot[{options},mark repeat={}] {};\n", mark.marker_step(), data.table(&mark.paths))
        }
        _ => format!("\\addplot[{options}] {};\n", data.table(&mark.paths)),
    }
}

fn axis_options(letter: char, axis: &Axis) -> String {
    let positions: Vec<String> = axis.ticks.iter().map(|(at, _)| tidy(*at, 8)).collect();
    let label = |(_, text): &(f64, String)| match text.strip_prefix('-') {
        Some(size) if !axis.is_categorical => format!("{{$-${size}}}"),
        _ => format!("{{{}}}", escape(text)),
    };
    let labels: Vec<String> = axis.ticks.iter().map(label).collect();
    let ticks = if positions.is_empty() {
        format!("{letter}tick=\\empty")
    } else {
        format!("{letter}tick={{{}}},{letter}ticklabels={{{}}}", positions.join(","), labels.join(","))
    };
    let mode = if axis.log { "log" } else { "normal" };
    let grid = !axis.is_categorical;
    let min = tidy(axis.min, 8);
    let max = tidy(axis.max, 8);
    format!(
        "{letter}mode={mode},{letter}min={min},{letter}max={max},{letter}majorgrids={grid},{letter}label={{{}}},\n  \
         {ticks}",
        latex::breakable(&axis.label)
    )
}

/// The picture is trimmed to `\benchtexwidth`, so that it can never be wider than its line.
fn panel(figure: &Figure, panel: &Panel, data: &mut Data) -> String {
    let title_lines =
        panel.y.label.chars().count().div_ceil(if figure.across > 1 || panel.aspect == Some(1.0) { 24 } else { 34 });
    let left =
        6.0 + 4.1 * panel.y.longest_tick() as f64 + if title_lines > 0 { 5.0 + 10.0 * title_lines as f64 } else { 0.0 };
    let height = match panel.aspect {
        Some(aspect) => format!("{aspect}*\\benchtexinner"),
        None => {
            let bars = panel.marks.iter().filter(|mark| mark.shape == Shape::Rectangle).count().min(5) as f64;
            format!("{:.0}pt", (panel.y.ticks.len() as f64 * (6.0 + 5.0 * bars)).clamp(45.0, 480.0))
        }
    };
    let mut plots: String = panel.marks.iter().map(|mark| plot(figure, mark, data)).collect();
    let mut legend = String::new();
    if figure.legend_inside {
        // A picture within a picture would take on its options, so the legend is boxed beforehand.
        let entries = legend_entries(figure, std::slice::from_ref(panel)).join("\\\\");
        legend = format!(
            "\\sbox\\benchtexlegend{{\\scriptsize\\begin{{tabular}}{{@{{}}l@{{}}}}{entries}\\end{{tabular}}}}%\n"
        );
        legend.insert_str(0, "\\ifdefined\\benchtexlegend\\else\\csname newsavebox\\endcsname\\benchtexlegend\\fi");
        plots += "\\node[anchor=north west,fill=white,fill opacity=0.85,text opacity=1,inner sep=2pt] at (rel axis \
                  cs:0.02,0.98) {\\usebox\\benchtexlegend};\n";
    }
    format!(
        "{legend}\\pgfmathsetlengthmacro\\benchtexinner{{max(\\benchtexwidth-{:.0}pt,30pt)}}\\pgfmathsetlengthmacro\\\
         benchtexheight{{{height}}}%\n\\mbox{{\\begin{{tikzpicture}}[baseline,trim left=-{left:.0}pt,trim \
         right=\\benchtexinner+8pt]\n\\begin{{axis}}[benchtex,title={{{}}},\n  {},\n  \
         {}]\n{plots}\\end{{axis}}\n\\end{{tikzpicture}}}}%\n",
        left + 8.0,
        latex::breakable(&panel.title),
        axis_options('x', &panel.x),
        axis_options('y', &panel.y),
    )
}

fn legend_entries(figure: &Figure, panels: &[Panel]) -> Vec<String> {
    let entry = |series: &Series| {
        let options = series_options(series.shape, series.style);
        let sample = match series.shape {
            Shape::Rectangle | Shape::Band => format!("\\path[{options}] (0,-3pt) rectangle (9pt,3pt);"),
            Shape::Points => format!("\\draw[{options}] plot coordinates {{(0,0)}};"),
            Shape::Line | Shape::Stroke => {
                format!("\\draw[{options}] plot[mark indices=2] coordinates {{(0,0) (8pt,0) (16pt,0)}};")
            }
        };
        let label = if series.label.len() > 50 {
            latex::breakable(&series.label)
        } else {
            format!("\\mbox{{{}}}", escape(&series.label))
        };
        format!("\\mbox{{\\tikz[baseline=-0.6ex]{{{sample}}}}}~{label}")
    };
    let is_in = |panels: &[Panel], at: usize| {
        panels.iter().flat_map(|panel| &panel.marks).any(|mark| mark.paint == Paint::Series(at))
    };
    // A series that is drawn nowhere, as it has no result, is still named.
    let named = figure.series.iter().enumerate().filter(|&(at, _)| is_in(panels, at) || !is_in(&figure.panels, at));
    named.map(|(_, series)| series).filter(|series| !series.label.is_empty()).map(entry).collect()
}

/// A paragraph, not a box, so that 42 entries wrap in a column of any width.
fn legend(figure: &Figure, panels: &[Panel]) -> String {
    let entries = legend_entries(figure, panels);
    let size = if entries.len() > 12 { "scriptsize" } else { "footnotesize" };
    if entries.is_empty() || figure.legend_inside {
        String::new()
    } else {
        format!("\\nopagebreak{{\\{size} {}\\par}}\n", entries.join("\\hskip1.2em\\relax\n"))
    }
}

fn picture(figure: &Figure, panels: &[Panel], data: &mut Data) -> String {
    let colours: indexmap::IndexSet<&str> = figure.series.iter().map(|series| series.style.colour()).collect();
    let colours: String =
        colours.iter().map(|colour| format!("\\definecolor{{benchtex{colour}}}{{HTML}}{{{colour}}}")).collect();
    let width = match (figure.across, panels.first().and_then(|panel| panel.aspect)) {
        (1, Some(aspect)) => format!("min(\\linewidth,{:.0}pt)", 45.0 + 205.0 / aspect),
        (1, None) => "\\linewidth".to_owned(),
        // Two panels stand under each other in a narrow column.
        (2, _) if figure.panels.len() == 2 => "\\linewidth<280pt ? \\linewidth : 0.495*\\linewidth".to_owned(),
        (across, _) => format!("{:.3}*\\linewidth", 0.99 / across as f64),
    };
    let legend = legend(figure, panels);
    let panels: Vec<String> = panels.iter().map(|each| panel(figure, each, data)).collect();
    let style = builtin::text("latex/axis.tex");
    let panels = panels.join("\\hskip0pt\\relax\n");
    format!(
        "\\par\\begingroup\\centering\\lineskip=6pt\\relax\n{colours}%\n{style}\\pgfmathsetlengthmacro\\\
         benchtexwidth{{{width}}}%\n{panels}\\par\n{legend}\\endgroup\n"
    )
}

pub struct Written {
    pub tex: String,
    /// Each data file's ending, such as `.dat`, and its text.
    pub data: Vec<(String, String)>,
    /// For each page, the ending of its own PDF and its picture.
    pub pictures: Vec<(String, String)>,
}

/// `stem` is the figure's path from the main file, without `.tex`.
pub fn write(figure: &Figure, stem: &str, prefix: Option<&str>) -> Written {
    let mut data = Data { stem, files: Vec::new() };
    let is_tall = figure.panels.iter().any(|panel| panel.aspect.map_or(panel.y.ticks.len() > 8, |aspect| aspect > 0.8));
    let rows_per_page = match (figure.across, is_tall) {
        (1, true) => 1,
        (1, false) if figure.panels.iter().all(|panel| panel.aspect.is_none()) => 3,
        (1, false) | (_, true) => 2,
        _ => 3,
    };
    let pages: Vec<&[Panel]> = figure.panels.chunks(figure.across * rows_per_page).collect();
    let mut tex = GENERATED.to_owned();
    let mut pictures = Vec::new();
    for (page, panels) in pages.iter().enumerate() {
        let mut body = picture(figure, panels, &mut data);
        if figure.own_pdf {
            let pdf = if page == 0 { ".pdf".to_owned() } else { format!(".{}.pdf", page + 1) };
            let included = format!(
                "\\ifx\\benchtexcompiled\\relax\n{body}\\else\\par{{\\centering\\includegraphics[width=\\\
                 linewidth]{{{stem}{pdf}}}\\par}}\\fi\n"
            );
            pictures.push((pdf.clone(), body));
            body = format!(
                "\\IfFileExists{{{stem}{pdf}}}{{\\def\\benchtexcompiled{{}}}}{{\\let\\benchtexcompiled\\relax}}%\n\
                 {included}"
            );
        }
        let notes = if page + 1 == pages.len() { latex::notes(&figure.notes) } else { String::new() };
        tex += &match &figure.caption {
            None => body + &notes,
            Some(caption) if page == 0 => format!(
                "\\begin{{figure}}[htbp]\n{body}{notes}{}\n\\end{{figure}}\n",
                latex::caption("fig", prefix, &figure.name, caption)
            ),
            // LaTeX holds only so many floats at once.
            Some(caption) => format!(
                "{}\\begin{{figure}}[htbp]\n{body}{notes}\\addtocounter{{figure}}{{-1}}\\caption[]{{{} \
                 (continued)}}\n\\end{{figure}}\n",
                if page % 8 == 0 { "\\clearpage\n" } else { "" },
                latex::breakable(caption)
            ),
        };
    }
    Written { tex, data: data.texts(), pictures }
}
