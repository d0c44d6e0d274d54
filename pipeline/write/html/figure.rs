//! A figure of the page, and what its script needs to name a point or to zoom a panel.

use foldhash::HashMap;
use indexmap::IndexSet;
use serde::Serialize;

use super::{Section, note, picture, put};
use crate::base::diagnostic::counted;
use crate::explain::{Digest, Number};
use crate::figure::scene::{self, Scene};
use crate::figure::{Axis, Datum, Figure, Mark, Panel, Point, Range, Shape, SharedRows, Sheet};
use crate::text::number::in_full;
use crate::write::figure::scenes_at;

/// A longer list that points share is explained once, or the page would grow with points times rows.
const MOST_SHARED_ROWS: usize = 50;

/// The scene of each page.
pub struct Layouts {
    own: Vec<Scene>,
    /// For a phone. Empty if the figure is that narrow already, or would lose labels.
    narrow: Vec<Scene>,
}

pub fn lay_out(figure: &Figure) -> Layouts {
    let width = scene::own_width(figure);
    let own = scenes_at(figure, width, true);
    let mut narrow = if width > scene::COLUMN { scenes_at(figure, scene::COLUMN, true) } else { Vec::new() };
    if scene::dropped_labels(&narrow) > scene::dropped_labels(&own) {
        narrow.clear();
    }
    Layouts { own, narrow }
}

#[derive(Serialize)]
struct TickData {
    at: f64,
    label: String,
}

/// Between two places, the axis reads as plain numbers.
#[derive(Serialize)]
struct Stretch {
    from: f64,
    to: f64,
    #[serde(flatten)]
    range: Range,
}

/// A zoomed axis gets new ticks along its plain stretch, and keeps those that lie elsewhere.
#[derive(Serialize)]
struct AxisData {
    ticks: Vec<TickData>,
    plain: Option<Stretch>,
}

impl AxisData {
    fn new(axis: &Axis) -> Self {
        let plain = axis.range.zip(axis.plain_stretch).map(|(range, [from, to])| Stretch { from, to, range });
        let ticks = axis.tick_sets.first().into_iter().flatten().filter(|tick| tick.is_kept || plain.is_none());
        let mut listed = Vec::new();
        for tick in ticks {
            let group = axis.groups.iter().find(|group| (tick.at - group.from) * (tick.at - group.to) <= 0.0);
            let label = group.map_or(tick.label.to_string(), |group| format!("{}, {}", group.label, tick.label));
            listed.push(TickData { at: tick.at, label });
        }
        Self { ticks: listed, plain }
    }
}

/// Places in a panel, each with the explanation of what it stands for.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Points {
    series: Option<usize>,
    is_line: bool,
    /// Points that others cover are missing, as there are too many.
    is_thinned: bool,
    x: Vec<f32>,
    y: Vec<f32>,
    explanations: Vec<Option<usize>>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct PanelData {
    /// Its y axis may have no labels of its own.
    shares_y: bool,
    x: AxisData,
    y: AxisData,
    right: Option<AxisData>,
    points: Vec<Points>,
}

/// One page of a figure.
#[derive(Serialize)]
pub struct PictureData {
    /// For the files that it is saved as.
    name: String,
    series: Vec<String>,
    panels: Vec<PanelData>,
    /// SVG.
    narrow: Option<String>,
}

#[derive(Default)]
pub struct Figures {
    pub pictures: Vec<PictureData>,
    /// A figure of parts shares its records with the parts.
    explained: HashMap<(*const Sheet, u32), usize>,
    shared: HashMap<*const SharedRows, usize>,
}

impl Figures {
    fn explain_shared(&mut self, sheet: &Sheet, list: &SharedRows, digest: &mut Digest) -> usize {
        *self.shared.entry(list).or_insert_with(|| {
            let name = format!("{} (shared rows)", sheet.figure);
            let number = Number { name, shown: counted(list.rows.len(), "row"), ..Number::default() };
            let meaning = "further rows that a point rests on, such as those of its baseline".to_owned();
            digest.add(number, sheet.provenance_of_rows(meaning, list))
        })
    }

    fn explain(&mut self, figure: &Figure, Datum { sheet, record }: Datum, digest: &mut Digest) -> usize {
        let sheet = &*figure.sheets[sheet as usize];
        if let Some(&known) = self.explained.get(&(sheet, record)) {
            return known;
        }
        let lists = sheet.long_shared_lists(record, MOST_SHARED_ROWS);
        let parts: IndexSet<usize> = lists.map(|list| self.explain_shared(sheet, list, digest)).collect();
        let number = Number {
            name: sheet.name(&sheet.address(record), sheet.main()),
            shown: sheet.table.find(sheet.main()).map_or(String::new(), |column| in_full(column.get(record))),
            point: sheet.describe(record),
            parts: Vec::from_iter(parts),
            ..Number::default()
        };
        let position = digest.add(number, sheet.provenance_within(record, sheet.main(), MOST_SHARED_ROWS));
        self.explained.insert((sheet, record), position);
        position
    }

    /// Of a mark that is too fine to point at. An area is found by its outline.
    fn points(&mut self, figure: &Figure, mark: &Mark, digest: &mut Digest) -> Vec<Points> {
        let is_line = matches!(mark.shape, Shape::Line | Shape::Curve | Shape::Trend);
        if !is_line && !matches!(mark.shape, Shape::Points | Shape::Bubble(_)) {
            return Vec::new();
        }
        let points = |path: &Vec<Point>| Points {
            series: mark.paint.series(),
            is_line,
            is_thinned: mark.covered.is_none(),
            x: path.iter().map(|point| rounded(point.x)).collect(),
            y: path.iter().map(|point| rounded(point.y)).collect(),
            explanations: path.iter().map(|point| Some(self.explain(figure, point.datum?, digest))).collect(),
        };
        mark.paths.iter().chain(&mark.covered).filter(|path| !path.is_empty()).map(points).collect()
    }

    fn panel(&mut self, figure: &Figure, panel: &Panel, digest: &mut Digest) -> PanelData {
        PanelData {
            shares_y: panel.shares_y,
            x: AxisData::new(&panel.x),
            y: AxisData::new(&panel.y),
            right: panel.right.as_ref().map(AxisData::new),
            points: panel.marks.iter().flat_map(|mark| self.points(figure, mark, digest)).collect(),
        }
    }

    pub fn section(&mut self, figure: &Figure, layouts: &Layouts, digest: &mut Digest) -> Section {
        let mut body = String::new();
        for (page, panels) in scene::pages(figure).into_iter().enumerate() {
            let id = self.pictures.len();
            let panels = panels.iter().map(|panel| self.panel(figure, panel, digest)).collect();
            let mut draw = |scene: &Scene| picture::write(scene, id, &mut |datum| self.explain(figure, datum, digest));
            put!(body, "<figure data-picture={id}>{}</figure>\n", draw(&layouts.own[page]));
            let narrow = layouts.narrow.get(page).map(draw);
            let name = if page == 0 { figure.name.clone() } else { format!("{}.{}", figure.name, page + 1) };
            let series = figure.series.iter().map(|series| series.label.to_string()).collect();
            self.pictures.push(PictureData { name, series, panels, narrow });
        }
        body += &note(figure.note.iter().chain(&figure.methods).cloned());
        Section { name: figure.name.clone(), caption: figure.caption.clone(), body }
    }
}

/// Finer than a pixel at the deepest zoom.
fn rounded(place: f64) -> f32 {
    ((place * 1e5).round() / 1e5) as f32
}
