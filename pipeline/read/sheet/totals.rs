//! The row of totals that ends a table.

use super::Sheet;
use crate::base::diagnostic::{Code, Warnings};

/// A spreadsheet's last row is often its totals. With a gap after the word it cannot be a run.
pub fn drop_totals(sheet: &mut Sheet, warnings: &mut Warnings) {
    let Some(block) = sheet.blocks.iter_mut().rfind(|block| !block.lines.is_empty()) else { return };
    let row = block.lines.len() - 1;
    let word = block.cell(row, 0).trim_end_matches(':');
    let place = format!("{}:{}", sheet.name, block.lines[row]);
    if !["Total", "TOTAL", "Totals", "Grand Total", "Sum", "SUM", "Average", "Mean"].contains(&word) || row == 0 {
        return;
    }
    if block.width > 2 && block.cell(row, 1).is_empty() {
        block.lines.pop();
        sheet.row_count -= 1;
        warnings.case(Code::TotalsRow, "the last row holds totals, and is left out", place);
    }
}
