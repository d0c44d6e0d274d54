//! Keeping text in a CSV file from being run as a formula.

/// Whether a spreadsheet would take the text for a formula, or for one that is already guarded.
pub fn needs_guard(text: &str) -> bool {
    let bare = text.trim_start_matches('\'');
    bare.starts_with(['\t', '\r'])
        || (bare.trim_start().starts_with(['=', '+', '-', '@']) && !bare.parse().is_ok_and(f64::is_finite))
}

pub const GUARD: char = '\'';

/// A cell of a file that benchtex wrote, as it was before the guard.
pub fn unguarded(cell: &str) -> &str {
    cell.strip_prefix(GUARD).filter(|text| needs_guard(text)).unwrap_or(cell)
}
