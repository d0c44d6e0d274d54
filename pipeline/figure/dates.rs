//! Ticks on an axis of dates, whose values are seconds since 1970 in UTC.

use jiff::civil::{Date, DateTime};
use jiff::tz::Offset;

use super::ticks::{TickSet, multiples};

const MINUTE: f64 = 60.0;
const HOUR: f64 = 3600.0;
const DAY: f64 = 86_400.0;
const MONTH: f64 = 30.44 * DAY;
/// 1970 began on a Thursday.
const FIRST_MONDAY: f64 = 4.0 * DAY;
const MOST_TICKS: f64 = 14.0;

fn civil(seconds: f64) -> Option<DateTime> {
    Some(Offset::UTC.to_datetime(jiff::Timestamp::from_millisecond((seconds * 1000.0).round() as i64).ok()?))
}

fn written(seconds: f64, pattern: &str) -> String {
    civil(seconds).map_or_else(String::new, |time| time.strftime(pattern).to_string())
}

/// Labels as fine as the values need. Midnight shows its day, and New Year its year.
pub fn labelled(values: Vec<f64>) -> TickSet {
    let are_on = |step: f64| values.iter().all(|value| value.rem_euclid(step) == 0.0);
    let days: Vec<DateTime> = values.iter().filter_map(|&value| civil(value)).collect();
    let has_years = days.first().map(|day| day.year()) != days.last().map(|day| day.year());
    let pattern = if !are_on(1.0) {
        "%H:%M:%S%.f"
    } else if !are_on(MINUTE) {
        "%H:%M:%S"
    } else if !are_on(DAY) {
        "%H:%M"
    } else if days.iter().any(|day| day.day() != 1) {
        if has_years { "%Y-%m-%d" } else { "%b %-d" }
    } else if days.iter().any(|day| day.month() != 1) {
        "%b %Y"
    } else {
        "%Y"
    };
    let label = |value: f64| {
        written(value, if pattern.starts_with("%H") && value.rem_euclid(DAY) == 0.0 { "%b %-d" } else { pattern })
    };
    values.iter().map(|&value| (value, label(value))).collect()
}

fn month_starts(stride: i32, [min, max]: [f64; 2]) -> Option<Vec<f64>> {
    let [first, last] =
        [civil(min)?, civil(max)?].map(|time| i32::from(time.year()) * 12 + i32::from(time.month()) - 1);
    let mut starts = Vec::new();
    for month in (first..=last).filter(|month| month % stride == 0) {
        let day = Date::new(month.div_euclid(12) as i16, month.rem_euclid(12) as i8 + 1, 1).ok()?;
        starts.push(Offset::UTC.to_timestamp(day.into()).ok()?.as_second() as f64);
    }
    starts.retain(|&start| start >= min);
    Some(starts)
}

pub fn tick_sets(range: [f64; 2]) -> Vec<TickSet> {
    let length = range[1] - range[0];
    let mut steps = vec![0.001, 0.005, 0.01, 0.05, 0.1, 0.5];
    for unit in [1.0, MINUTE] {
        steps.extend([1.0, 2.0, 5.0, 10.0, 15.0, 30.0].map(|count| count * unit));
    }
    steps.extend([HOUR, 2.0 * HOUR, 3.0 * HOUR, 6.0 * HOUR, 12.0 * HOUR, DAY, 2.0 * DAY, 7.0 * DAY, 14.0 * DAY]);
    let mut sets = Vec::new();
    for step in steps.into_iter().filter(|step| length / step <= MOST_TICKS) {
        let origin = if step >= 7.0 * DAY { FIRST_MONDAY } else { 0.0 };
        sets.push(multiples(step, range.map(|end| end - origin)).into_iter().map(|value| value + origin).collect());
    }
    for months in [1, 2, 3, 6, 12, 24, 60, 120, 240, 600, 1200, 6000] {
        if length / (f64::from(months) * MONTH) <= MOST_TICKS {
            sets.extend(month_starts(months, range));
        }
    }
    sets.into_iter().filter(|values: &Vec<f64>| values.len() > 1).map(labelled).collect()
}

/// What the ticks leave unsaid, for the axis's title.
pub fn context([min, max]: [f64; 2]) -> Option<String> {
    let [first, last] = [min, max].map(|end| written(end, "%Y"));
    match max - min {
        length if length < 7.0 * DAY => Some(written(min, "UTC, from %Y-%m-%d")),
        _ if first == last => Some(first),
        length if length < 7.0 * MONTH => Some(format!("{first}–{last}")),
        _ => None,
    }
}
