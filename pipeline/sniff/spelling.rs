//! Cells that look like numbers, but may be names whose spelling matters.

use super::numbers;
use crate::frame::{Cell, Cells, Value};

/// More different cells than this recur as rounded measurements do.
const MOST_VERSIONS: usize = 16;

/// `007` is a name, not a number.
pub fn is_padded(cell: &str) -> bool {
    cell.len() > 1 && cell.starts_with('0') && cell.bytes().all(|byte| byte.is_ascii_digit())
}

/// `Timeout` and `TIMEOUT` are one status, spelt as it first is.
pub fn with_one_spelling(statuses: &Cells) -> Cells {
    let mut spellings: foldhash::HashMap<String, Value> = foldhash::HashMap::default();
    statuses.recoded(|status| {
        spellings.entry(status.to_string().to_lowercase()).or_insert_with(|| status.to_value()).clone()
    })
}

/// Names become numbers only if each reads back as it was written, which `007`, `1e3` and `1.10` do not.
pub fn numbers_if_canonical(texts: Cells) -> Cells {
    let number = |text: &str| {
        let value = text.parse().map(Value::Int).ok().or_else(|| numbers::plain(text).map(Value::Real));
        value.filter(|value| value.cell().to_string() == text)
    };
    let first_is_number = texts.iter().find_map(Cell::text).and_then(number).is_some();
    if !first_is_number || !texts.distinct().iter().filter_map(|cell| cell.text()).all(|text| number(text).is_some()) {
        return texts;
    }
    texts.recoded(|cell| cell.text().and_then(number).unwrap_or_default())
}

/// Whether the different cells of a column of `rows` cells are written as measurements are.
///
/// `007`, `1e3`, `3.10` beside `3.9`, and a few versions such as `5.10` that recur are written as names are.
pub fn look_measured(cells: &[&str], rows: usize, may_have_commas: bool) -> bool {
    let mut values = foldhash::HashSet::default();
    let mut lengths = foldhash::HashSet::default();
    let mut could_be_versions = true;
    let mut has_padded_decimals = false;
    let mut has_fractions = false;
    for &cell in cells {
        let with_point = cell.replace(',', ".");
        let cell = if may_have_commas { &with_point } else { cell };
        has_fractions |= cell.contains(['.', 'e', 'E']);
        let Some(x) = numbers::plain(cell) else { return false };
        let is_bare_power = cell.contains(['e', 'E']) && !cell.contains(['.', '-', '+']);
        if is_padded(cell) || is_bare_power || !values.insert(x.to_bits()) {
            return false;
        }
        let decimals = cell.split_once('.').map_or("", |(_, decimals)| decimals);
        lengths.insert(decimals.len());
        could_be_versions &= x >= 1.0 && decimals.len() <= 2;
        has_padded_decimals |= decimals.len() > 1 && decimals.ends_with('0');
    }
    let recur = rows >= 2 * cells.len() && cells.len() <= MOST_VERSIONS;
    let are_versions = could_be_versions && has_padded_decimals && (lengths.len() > 1 || recur);
    has_fractions && !are_versions
}

/// Whether a column's spelling tells a reader more than its numbers: `3.10` beside `3.9`, or `4KB`.
pub fn is_spelt_as_names(spelling: &Cells) -> bool {
    let distinct = spelling.distinct();
    let cells: Vec<&str> = distinct.iter().filter_map(|cell| cell.text()).collect();
    let has_unit = cells.iter().any(|cell| !numbers::in_any_style(cell));
    let has_padded_decimals =
        cells.iter().any(|cell| cell.contains('.') && cell.ends_with('0') && !cell.ends_with(".0"));
    has_unit || has_padded_decimals
}
