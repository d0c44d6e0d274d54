//! How a figure stands in the paper, whatever it shows.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::recipe::Placement;

const POINTS_IN: [(&str, f64); 4] = [("pt", 1.0), ("in", 72.27), ("cm", 28.4528), ("mm", 2.84528)];
const LENGTHS: std::ops::RangeInclusive<f64> = 100.0..=2000.0;

#[derive(Clone, Debug, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Page {
    /// Who draws it. The default is the recipe's `draw`.
    pub draw: Option<Draw>,
    /// The width to lay it out for: `column`, `text`, `slide`, or a length such as `8cm`.
    pub width: Option<Width>,
    /// Where the float may go, as in LaTeX: `t`, `!tb`, or `H` with the `float` package.
    pub placement: Option<Placement>,
    /// The number of panels side by side.
    pub across: Option<u8>,
    /// Where the legend goes. The default, `auto`, takes a corner without data, or else puts it above.
    pub legend: Option<Legend>,
    /// Short for `legend = "upper-left"`.
    pub legend_inside: bool,
    /// Whether bars and boxes are hatched. By default they are only when the colours run out.
    pub hatch: Option<bool>,
    /// Where the notes on method go. The default is `below`. A note on missing data always stays.
    pub notes: Option<NotePlace>,
    /// The pictures that a native figure is also written as.
    pub images: Option<Vec<Image>>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Draw {
    /// benchtex draws it, and LaTeX sets only its text.
    #[default]
    Native,
    Pgfplots,
}

/// `column`, `text`, `slide`, or a length such as `8cm`.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(try_from = "String")]
pub enum Width {
    Column,
    Text,
    Slide,
    Points(f64),
}

impl TryFrom<String> for Width {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let in_points = |&(unit, size): &(&str, f64)| Some(text.strip_suffix(unit)?.trim().parse::<f64>().ok()? * size);
        match (text.as_str(), POINTS_IN.iter().find_map(in_points)) {
            ("column", _) => Ok(Self::Column),
            ("text", _) => Ok(Self::Text),
            ("slide", _) => Ok(Self::Slide),
            (_, Some(points)) if LENGTHS.contains(&points) => Ok(Self::Points(points)),
            (_, Some(_)) => Err(format!("a width must lie between {}pt and {}pt", LENGTHS.start(), LENGTHS.end())),
            _ => Err("write column, text, slide, or a length in pt, in, cm or mm".to_owned()),
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Legend {
    /// In a corner that has no data, or else above.
    #[default]
    Auto,
    Above,
    Below,
    Right,
    None,
    UpperLeft,
    UpperRight,
    LowerLeft,
    LowerRight,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum NotePlace {
    #[default]
    Below,
    Caption,
    None,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Image {
    Pdf,
    Svg,
    Png,
}
