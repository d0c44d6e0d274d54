//! From a value to its position along a scale, and back.

use crate::recipe::{ScaleKind, ScaleSpec};

/// Larger numbers are drawn here, as their differences overflow.
const HUGE: f64 = 1e100;

#[derive(Clone, Copy, PartialEq)]
pub enum Transform {
    Linear,
    Log,
    /// With its threshold. The linear part is as long as a decade.
    Symlog(f64),
}

impl Transform {
    pub fn of(spec: &ScaleSpec) -> Self {
        match spec.scale.unwrap_or_default() {
            ScaleKind::Linear | ScaleKind::Date => Self::Linear,
            ScaleKind::Log | ScaleKind::Log2 => Self::Log,
            ScaleKind::Symlog => Self::Symlog(spec.threshold.unwrap_or(1.0)),
        }
    }

    /// `None` if the value has no place on it.
    pub fn forward(self, value: f64) -> Option<f64> {
        let value = value.clamp(-HUGE, HUGE);
        match self {
            _ if value.is_nan() => None,
            Self::Linear => Some(value),
            Self::Log => (value > 0.0).then(|| value.max(1.0 / HUGE).log10()),
            Self::Symlog(threshold) if value.abs() <= threshold => Some(value / threshold),
            Self::Symlog(threshold) => Some(value.signum() * (1.0 + (value.abs() / threshold).log10())),
        }
    }

    pub fn back(self, position: f64) -> f64 {
        match self {
            Self::Linear => position,
            Self::Log => 10f64.powf(position),
            Self::Symlog(threshold) if position.abs() <= 1.0 => position * threshold,
            Self::Symlog(threshold) => position.signum() * threshold * 10f64.powf(position.abs() - 1.0),
        }
    }
}
