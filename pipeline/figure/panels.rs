//! Fitting the scales of all panels, some of which they share, and placing the sketches on them.

use super::canvas::Canvas;
use super::fit::{Extent, Fitted, Settings};
use super::model::{ColourBar, Panel};
use super::notation::Writing;
use super::place::{Outside, Placer, transpose};
use super::sketch::{Scale, Shading, Sketch};
use super::transform::Transform;
use crate::base::diagnostic::{Code, Diagnostic, Result, counted};
use crate::recipe::{Colour, Ramp, RampName, ScaleSpec, Share, Side, TIMES};
use crate::text::Phrase;

/// At each end of an axis, as a part of the values' span.
const PADDING: f64 = 0.04;

pub struct PanelSketch {
    pub title: Phrase,
    pub left: Sketch,
    /// Its x scale is the left one's.
    pub right: Option<Sketch>,
}

/// One thing for each scale of a panel.
#[derive(Clone, Copy)]
struct Scales<T> {
    x: T,
    y: T,
    right: T,
    colour: T,
}

fn colours(ramp: &Ramp) -> Vec<Colour> {
    // Each darkens steadily from its neutral end, and so reads in grey.
    let stops: &[u32] = match ramp {
        Ramp::Colours(colours) => return colours.clone(),
        Ramp::Named(RampName::Ocean) => &[0xF7F7CF, 0xB5E0B8, 0x4DB3C0, 0x2368AA, 0x0B2059],
        Ramp::Named(RampName::Heat) => &[0xFFF3C4, 0xFDBE5C, 0xF26A30, 0xB8182B, 0x56061F],
        Ramp::Named(RampName::Greys) => &[0xF0F0F0, 0x111111],
        Ramp::Named(RampName::Diverging) => &[0x12467F, 0x6BAED6, 0xF4F4F0, 0xF08F68, 0x961428],
    };
    stops.iter().copied().map(Colour).collect()
}

fn settings<'a>(canvas: &Canvas<'a>, first: &PanelSketch) -> Result<Scales<Settings<'a>>> {
    let spec = canvas.spec;
    let on_right = spec.layers.iter().position(|layer| layer.own.axis == Side::Right).unwrap_or(0);
    let read = |prefix: &str, layer: usize, spec: &'a ScaleSpec, scale: Option<&Scale>| {
        let at = |key: &str, error: Diagnostic| {
            error.at(&canvas.recipe.place_in_layer(&canvas.chosen.name, layer, &format!("{prefix}_{key}")))
        };
        if let Some(scale) = scale.filter(|scale| scale.categories.is_none()) {
            Writing { format: spec.format.as_ref(), unit: scale.unit() }
                .check()
                .map_err(|error| at("format", error))?;
        }
        Settings::new(spec, canvas.named_values, canvas.recipe.typography(), at)
    };
    Ok(Scales {
        x: read("x", 0, &spec.x, Some(&first.left.x))?,
        y: read("y", 0, &spec.y, Some(&first.left.y))?,
        right: read("y", on_right, &spec.layers[on_right].y, first.right.as_ref().map(|right| &right.y))?,
        colour: read("color", 0, &spec.colour, first.left.shading.as_ref().map(|shading| &shading.scale))?,
    })
}

/// The value that has the middle colour, if the colours diverge.
fn neutral(shading: &Shading, transform: Transform) -> Option<f64> {
    match shading.ramp {
        Ramp::Named(RampName::Diverging) if shading.scale.unit() == Some(TIMES) || transform == Transform::Log => {
            Some(1.0)
        }
        Ramp::Named(RampName::Diverging) => Some(0.0),
        _ => None,
    }
}

fn colour_extent(shading: &Shading, transform: Transform) -> Extent {
    let mut extent = Extent::default();
    for value in shading.tiles.iter().filter_map(|tile| tile.value).chain(neutral(shading, transform)) {
        extent.add(transform, value, true);
    }
    extent
}

fn extents(sketch: &PanelSketch, settings: &Scales<Settings>) -> Scales<Extent> {
    let [x, y] = sketch.left.extents([&settings.x, &settings.y]);
    let mut extents = Scales { x, y, right: Extent::default(), colour: Extent::default() };
    if let Some(right) = &sketch.right {
        let [x, y] = right.extents([&settings.x, &settings.right]);
        extents.x.merge(&x);
        extents.right = y;
    }
    if sketch.left.diagonal {
        extents.x.merge(&y);
        extents.y = extents.x;
    }
    if let Some(shading) = &sketch.left.shading {
        extents.colour = colour_extent(shading, settings.colour.transform);
    }
    extents
}

/// Colours mean the same in all panels.
fn share(extents: &mut [Scales<Extent>], share: Option<Share>) {
    let mut all = extents[0];
    for own in extents.iter() {
        all.x.merge(&own.x);
        all.y.merge(&own.y);
        all.right.merge(&own.right);
        all.colour.merge(&own.colour);
    }
    for own in extents {
        own.colour = all.colour;
        if matches!(share, Some(Share::X | Share::Both)) {
            own.x = all.x;
        }
        if matches!(share, Some(Share::Y | Share::Both)) {
            (own.y, own.right) = (all.y, all.right);
        }
    }
}

fn place(
    PanelSketch { title, mut left, right }: PanelSketch,
    settings: &Scales<Settings>,
    extents: Scales<Extent>,
    outside: &mut Outside,
) -> Panel {
    let mut x = Fitted::new(&left.x, &settings.x, extents.x, PADDING);
    let mut y = Fitted::new(&left.y, &settings.y, extents.y, PADDING);
    x.is_reversed = left.transposed && left.x.categories.is_some();
    y.is_reversed = left.y.categories.is_some();
    let mut panel = Panel { title, aspect: left.diagonal.then_some(1.0), ..Panel::default() };
    let right = right.map(|sketch| {
        let mut fitted = Fitted::new(&sketch.y, &settings.right, extents.right, PADDING);
        y.level_zeros(&mut fitted);
        panel.right = Some(fitted.axis(&sketch.y, &settings.right));
        (sketch, fitted)
    });
    panel.x = x.axis(&left.x, &settings.x);
    panel.y = y.axis(&left.y, &settings.y);

    let is_transposed = left.transposed;
    let shading = left.shading.take();
    let mut placer = Placer { x: &x, y: &y, is_on_right_axis: false, panel: &mut panel, outside };
    placer.add_sketch(left);
    if let Some(shading) = shading {
        let neutral = neutral(&shading, settings.colour.transform);
        let Shading { scale, ramp, tiles } = shading;
        let fitted = Fitted::new(&scale, &settings.colour, extents.colour, 0.0);
        let middle = neutral.map_or(0.5, |value| fitted.fraction(value, true));
        let bar = ColourBar { axis: fitted.axis(&scale, &settings.colour), colours: colours(&ramp), middle };
        placer.add_tiles(tiles, &fitted, &bar);
        placer.panel.colour_bar = Some(bar);
    }
    if let Some((sketch, fitted)) = right {
        Placer { y: &fitted, is_on_right_axis: true, ..placer }.add_sketch(sketch);
    }
    panel.marks.retain(|mark| mark.len() > 0);
    if is_transposed {
        transpose(&mut panel);
    }
    panel
}

/// There is at least one sketch.
pub fn fit(canvas: &mut Canvas, sketches: Vec<PanelSketch>) -> Result<Vec<Panel>> {
    if sketches.iter().any(|sketch| sketch.left.transposed && sketch.right.is_some()) {
        let error = Diagnostic::new(Code::BadRecipe, "bars that lie on their side have no right axis");
        return Err(error.help("write `horizontal = false`"));
    }
    let settings = settings(canvas, &sketches[0])?;
    let mut extents: Vec<Scales<Extent>> = sketches.iter().map(|sketch| extents(sketch, &settings)).collect();
    let frame = &canvas.spec.frame;
    share(&mut extents, frame.share);

    let mut panels = Vec::new();
    let mut outside = Outside::new();
    for (sketch, extents) in sketches.into_iter().zip(extents) {
        let x_has_numbers = sketch.left.x.categories.is_none();
        if (x_has_numbers && extents.x.has_negatives)
            || [extents.y, extents.right, extents.colour].iter().any(|extent| extent.has_negatives)
        {
            canvas.warn_of_negatives();
        }
        let shares_y = matches!(frame.share, Some(Share::Y | Share::Both))
            && !sketch.left.transposed
            && sketch.left.y.categories.is_none();
        let panel = place(sketch, &settings, extents, &mut outside);
        panels.push(Panel { aspect: frame.aspect.or(panel.aspect), shares_y, ..panel });
    }
    if !outside.is_empty() {
        let limits = if panels[0].colour_bar.is_some() { "ends of the colour bar" } else { "limits of the axes" };
        let counts: Vec<String> = outside.iter().map(|(noun, &count)| counted(count, noun)).collect();
        canvas.method(format!("Past the {limits}: {}.", counts.join(", ")));
    }
    Ok(panels)
}
