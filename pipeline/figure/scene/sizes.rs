//! How large a figure, its panels and its type are, and how its panels are shared out over pages.

use crate::figure::{Figure, Panel, Shape};
use crate::recipe::Width;

/// The widths of a column and of the text in common classes, and of a 16:9 and a 4:3 slide.
pub const COLUMN: f64 = 240.0;
const ONE_COLUMN_TEXT: f64 = 345.0;
const WIDE_TEXT: f64 = 450.0;
const TWO_COLUMN_TEXT: [f64; 4] = [504.0, WIDE_TEXT, 395.0, ONE_COLUMN_TEXT];
const SLIDES: [f64; 2] = [396.0, 305.0];

const TALLEST_PLOT: f64 = 480.0;
const NARROWEST_PANEL: f64 = 70.0;

#[derive(Clone, Copy)]
pub struct TypeSizes {
    pub title: f64,
    pub tick: f64,
    pub label: f64,
}

pub fn type_sizes(figure: &Figure) -> TypeSizes {
    match figure.page.width {
        Some(Width::Slide) => TypeSizes { title: 10.0, tick: 9.0, label: 8.0 },
        _ => TypeSizes { title: 8.0, tick: 8.0, label: 7.0 },
    }
}

fn names_on(axis: &crate::figure::Axis) -> usize {
    if axis.is_categorical { axis.tick_sets.first().map_or(0, Vec::len) } else { 0 }
}

fn wants_width(figure: &Figure) -> bool {
    figure.panels.len() > 1 || figure.panels.iter().any(|panel| names_on(&panel.x) > 12)
}

/// The widths that the typesetter chooses from, from the widest on.
pub fn widths(figure: &Figure) -> Vec<f64> {
    match figure.page.width {
        None if wants_width(figure) => vec![WIDE_TEXT, ONE_COLUMN_TEXT, COLUMN],
        None | Some(Width::Column) => vec![ONE_COLUMN_TEXT, COLUMN],
        Some(Width::Text) => TWO_COLUMN_TEXT.to_vec(),
        Some(Width::Slide) => SLIDES.to_vec(),
        Some(Width::Points(width)) => vec![width],
    }
}

/// The width of a picture that stands alone.
pub fn own_width(figure: &Figure) -> f64 {
    if figure.page.width == Some(Width::Column) { COLUMN } else { widths(figure)[0] }
}

fn most_across(figure: &Figure) -> usize {
    let is_wide = matches!(figure.page.width, Some(Width::Text | Width::Slide));
    let by_default = if is_wide && figure.panels.len().is_multiple_of(3) { 3 } else { 2 };
    figure.page.across.map_or(by_default, usize::from).clamp(1, figure.panels.len().max(1))
}

/// Panels side by side. A few stand under each other in a narrow column, unless the recipe says otherwise.
pub fn across(figure: &Figure, width: f64) -> usize {
    let is_free = figure.page.across.is_none() && figure.panels.len() <= 3;
    if is_free && width < 280.0 {
        return 1;
    }
    most_across(figure).min((width / NARROWEST_PANEL) as usize).max(1)
}

/// The panels of each page. They are the same at every width.
pub fn pages(figure: &Figure) -> Vec<&[Panel]> {
    let across = most_across(figure);
    let is_tall = |panel: &Panel| panel.aspect.map_or(names_on(&panel.y) > 8, |aspect| aspect > 0.8);
    let has_subfigures = figure.panels.iter().any(|panel| !panel.subcaption.is_empty());
    let rows = match figure.panels.iter().any(is_tall) {
        _ if figure.page.width == Some(Width::Slide) => 2,
        true if across == 1 && !has_subfigures => 1,
        true => 2,
        false => 3,
    };
    figure.panels.chunks(across * rows).collect()
}

/// The size of a panel's plot area, if it may be `width` wide and the page has `rows` of panels.
pub fn plot_size(figure: &Figure, panel: &Panel, width: f64, rows: usize) -> [f64; 2] {
    let is_slide = figure.page.width == Some(Width::Slide);
    let tallest = if is_slide { (175.0 / rows as f64 - 50.0).max(35.0) } else { TALLEST_PLOT };
    if let Some(aspect) = panel.aspect {
        let tallest = if figure.page.width.is_none() { 205.0 } else { tallest };
        let width = width.min(tallest / aspect);
        return [width, width * aspect];
    }
    let names = names_on(&panel.y) as f64;
    let height = if panel.colour_bar.is_some() && names > 0.0 {
        names * (0.8 * width / names_on(&panel.x).max(1) as f64).clamp(9.5, 20.0)
    } else if names > 0.0 {
        let bars = panel.marks.iter().filter(|mark| matches!(mark.shape, Shape::Area | Shape::Body)).count();
        names * (6.0 + 6.0 * if figure.is_stacked { 1 } else { bars.clamp(1, 5) } as f64)
    } else {
        (0.58 * width).clamp(60.0, if rows > 1 { 115.0 } else { 135.0 })
    };
    [width, height.max(45.0).min(tallest)]
}
