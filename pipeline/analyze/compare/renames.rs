//! Names in `rename` that match nothing.

use super::grid::MERGED_FAMILY;
use crate::analyze::Engine;
use crate::base::diagnostic::Code;
use crate::frame::Table;
use crate::recipe::Compare;

impl Engine<'_> {
    pub(super) fn check_renames(&mut self, name: &str, spec: &Compare, source: &Table) {
        if spec.rename.is_empty() {
            return;
        }
        let mut names = vec![MERGED_FAMILY.to_owned()];
        for columns in [&spec.tool[..], spec.family.as_slice()] {
            let first_rows = source.groups(columns).map(|groups| groups.first_rows());
            names.extend(first_rows.iter().flat_map(|rows| source.names_of(columns, rows, " ")));
        }
        for old in spec.rename.keys().filter(|old| !names.contains(old)) {
            let place = self.recipe.place(&["compare", name, "rename", old]);
            self.warnings.add(
                place
                    .error(Code::UnmatchedName, format!("`{old}` in `rename` is no tool and no family"))
                    .suggest(old, &names),
            );
        }
    }
}
