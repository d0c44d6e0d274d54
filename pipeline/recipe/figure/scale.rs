//! The keys of a scale, which are written with `x_`, `y_` or `color_` before them.

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer};

use crate::frame::Value;
use crate::text::Phrase;
use crate::text::format::{Format, NumberFormat};

#[derive(Clone, Debug, Default)]
pub struct ScaleSpec {
    pub label: Option<Phrase>,
    pub min: Option<Value>,
    pub max: Option<Value>,
    pub ticks: Option<Vec<Value>>,
    pub format: Option<Format>,
    /// The kind of figure chooses if this is absent.
    pub scale: Option<ScaleKind>,
    pub threshold: Option<f64>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum ScaleKind {
    #[default]
    Linear,
    Log,
    Log2,
    /// Linear up to a threshold, and logarithmic beyond.
    Symlog,
    /// Of ISO dates or Unix times, in UTC.
    Date,
}

impl ScaleSpec {
    pub fn is_log(&self) -> bool {
        matches!(self.scale, Some(ScaleKind::Log | ScaleKind::Log2))
    }
}

impl ScaleKind {
    fn of_switch(is_log: bool) -> Self {
        if is_log { Self::Log } else { Self::Linear }
    }
}

pub fn read<'de, Keys, D>(deserializer: D) -> Result<ScaleSpec, D::Error>
where
    Keys: Deserialize<'de> + Into<ScaleSpec>,
    D: Deserializer<'de>,
{
    Keys::deserialize(deserializer).map(Into::into)
}

macro_rules! scale_keys {
    ($name:ident: $label:ident $min:ident $max:ident $ticks:ident $format:ident $scale:ident $threshold:ident $($log:ident)?) => {
        #[derive(Deserialize, JsonSchema)]
        pub struct $name {
            /// The title of the axis or the colour bar.
            $label: Option<Phrase>,
            /// Where the scale starts.
            $min: Option<Value>,
            /// Where the scale ends.
            $max: Option<Value>,
            /// The values that get a tick.
            $ticks: Option<Vec<Value>>,
            /// The format of its ticks, such as `percent`, `bytes` or `"{}×"`.
            $format: Option<NumberFormat>,
            /// How values are spread along the scale. Only the x axis takes `date`.
            $scale: Option<ScaleKind>,
            /// Where a symlog scale stops being linear. The default is 1.
            $threshold: Option<f64>,
            $(
                /// Short for the scale `log`, or with `false` for `linear`.
                $log: Option<bool>,
            )?
        }

        impl From<$name> for ScaleSpec {
            fn from(keys: $name) -> Self {
                Self {
                    label: keys.$label,
                    min: keys.$min,
                    max: keys.$max,
                    ticks: keys.$ticks,
                    format: keys.$format.map(|format| format.0),
                    scale: keys.$scale$(.or(keys.$log.map(ScaleKind::of_switch)))?,
                    threshold: keys.$threshold,
                }
            }
        }
    };
}

scale_keys!(XKeys: x_label x_min x_max x_ticks x_format x_scale x_threshold log_x);
scale_keys!(YKeys: y_label y_min y_max y_ticks y_format y_scale y_threshold log_y);
scale_keys!(ColourKeys: color_label color_min color_max color_ticks color_format color_scale color_threshold);
