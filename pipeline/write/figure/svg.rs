//! A scene as an SVG file that needs no font.

use indexmap::IndexMap;
use svg::Node;
use svg::node::element::{Definitions, Group, Path, Rectangle, SVG, Use};
use tiny_skia::PathSegment;

use super::outline::{self, POINTS_PER_INCH};
use crate::figure::scene::{Drawing, Scene, Text};
use crate::write::figure::length;

fn path_data(path: &tiny_skia::Path) -> String {
    let mut data = String::new();
    for segment in path.segments() {
        let (command, points) = match segment {
            PathSegment::MoveTo(to) => ('M', vec![to]),
            PathSegment::LineTo(to) => ('L', vec![to]),
            PathSegment::QuadTo(by, to) => ('Q', vec![by, to]),
            PathSegment::CubicTo(by, then, to) => ('C', vec![by, then, to]),
            PathSegment::Close => ('Z', Vec::new()),
        };
        let numbers: Vec<String> =
            points.iter().flat_map(|point| [point.x, point.y]).map(|number| length(number.into())).collect();
        data.push(command);
        data += &numbers.join(" ");
    }
    data
}

fn styled(drawing: &Drawing) -> Group {
    let mut group =
        Group::new().set("fill", drawing.fill.map_or("none".to_owned(), |fill| format!("#{}", fill.colour)));
    if let Some(fill) = drawing.fill.filter(|fill| fill.opacity < 1.0) {
        group.assign("fill-opacity", fill.opacity);
    }
    if let Some(pen) = drawing.pen {
        group = group.set("stroke", format!("#{}", pen.colour)).set("stroke-width", pen.width);
        if !pen.dashes.is_empty() {
            group.assign("stroke-dasharray", pen.dashes.to_vec());
        }
    }
    group
}

pub fn view_box(scene: &Scene) -> String {
    format!("0 0 {} {}", length(scene.bounds.width()), length(scene.bounds.height()))
}

pub fn text_transform(text: &Text) -> String {
    let turn = if text.angle == 0.0 { String::new() } else { format!(" rotate(-{})", text.angle) };
    format!("translate({} {}){turn}", length(text.x), length(text.y))
}

pub fn standalone(scene: &Scene) -> String {
    let [width, height] =
        [scene.bounds.width(), scene.bounds.height()].map(|points| length(points * 72.0 / POINTS_PER_INCH) + "pt");
    let mut image = SVG::new()
        .set("viewBox", view_box(scene))
        .set("stroke-linejoin", "round")
        .set("width", width)
        .set("height", height)
        .set("xmlns:xlink", "http://www.w3.org/1999/xlink");
    image.append(Rectangle::new().set("width", "100%").set("height", "100%").set("fill", "#FFFFFF"));
    for drawing in &scene.drawings {
        let mut group = styled(drawing);
        for path in outline::paths(drawing) {
            group.append(Path::new().set("d", path_data(&path)));
        }
        image.append(group);
    }
    let mut outlines = IndexMap::new();
    for text in &scene.texts {
        let mut group = Group::new()
            .set("aria-label", &*text.content)
            .set("fill", format!("#{}", text.colour))
            .set("transform", text_transform(text));
        for (glyph, along) in outline::glyphs(text) {
            let id = format!("g{:x}-{}", u32::from(glyph.letter), text.size);
            if outlines.entry(id.clone()).or_insert_with(|| outline::of_glyph(glyph, text.size)).is_some() {
                group.append(Use::new().set("xlink:href", format!("#{id}")).set("x", length(along)));
            }
        }
        image.append(group);
    }
    let mut definitions = Definitions::new();
    for (id, path) in outlines {
        if let Some(path) = path {
            definitions.append(Path::new().set("id", id).set("d", path_data(&path)));
        }
    }
    image.add(definitions).to_string() + "\n"
}
