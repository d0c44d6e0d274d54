//! `[style]`: how a name looks in every figure.

use schemars::JsonSchema;
use serde::Deserialize;

/// Okabe and Ito's colours for the colour-blind, and greys.
const NAMED_COLOURS: [(&str, u32); 12] = [
    ("blue", 0x0072B2),
    ("orange", 0xE69F00),
    ("green", 0x009E73),
    ("pink", 0xCC79A7),
    ("black", 0x000000),
    ("sky", 0x56B4E9),
    ("red", 0xD55E00),
    ("yellow", 0xF0E442),
    ("grey", 0x999999),
    ("gray", 0x999999),
    ("silver", 0xD9D9D9),
    ("white", 0xFFFFFF),
];

#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct StyleSpec {
    /// A colour as `#RRGGBB`, or one of `blue`, `orange`, `green`, `pink`, `black`, `sky`, `red`, `yellow`, `grey`,
    /// `silver` and `white`.
    pub color: Option<Colour>,
    /// The symbol of its points.
    pub marker: Option<Marker>,
    /// The pattern of its lines.
    pub dash: Option<Dash>,
    /// The pattern of its bars and boxes.
    pub hatch: Option<Hatch>,
}

/// `#0072B2`, or a name such as `blue`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize, JsonSchema)]
#[serde(try_from = "String")]
pub struct Colour(pub u32);

impl TryFrom<String> for Colour {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let digits = text.strip_prefix('#').filter(|digits| digits.len() == 6 && !digits.starts_with('+'));
        let of_digits = digits.and_then(|digits| u32::from_str_radix(digits, 16).ok());
        let of_name = NAMED_COLOURS.iter().find(|(name, _)| *name == text).map(|&(_, colour)| colour);
        let names = NAMED_COLOURS.map(|(name, _)| name).join(", ");
        of_digits.or(of_name).map(Self).ok_or(format!("`{text}` is no colour: write #RRGGBB, or one of {names}"))
    }
}

impl Colour {
    pub const BLACK: Self = Self(0x000000);
    pub const WHITE: Self = Self(0xFFFFFF);

    /// Red, green and blue.
    pub fn channels(self) -> [u8; 3] {
        let [_, red, green, blue] = self.0.to_be_bytes();
        [red, green, blue]
    }

    /// So far on the way to `other`, from 0 to 1.
    pub fn towards(self, other: Self, share: f64) -> Self {
        let mut mixed = 0;
        for (own, others) in self.channels().into_iter().zip(other.channels()) {
            mixed = mixed << 8 | (f64::from(own) * (1.0 - share) + f64::from(others) * share).round() as u32;
        }
        Self(mixed)
    }

    /// Its grey in print, from 0 for black to 1.
    pub fn lightness(self) -> f64 {
        let [red, green, blue] = self.channels().map(f64::from);
        (0.299 * red + 0.587 * green + 0.114 * blue) / 255.0
    }
}

/// Six hexadecimal digits.
impl std::fmt::Display for Colour {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "{:06X}", self.0)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Marker {
    Circle,
    Square,
    Triangle,
    Diamond,
    Cross,
    Plus,
    OpenCircle,
    OpenSquare,
    OpenTriangle,
    OpenDiamond,
    None,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Dash {
    Solid,
    Dashed,
    #[serde(rename = "dash-dot")]
    Chain,
    Dotted,
    #[serde(rename = "long-dash")]
    Long,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Hatch {
    None,
    Rising,
    Falling,
    Crossed,
    Horizontal,
    Vertical,
}
