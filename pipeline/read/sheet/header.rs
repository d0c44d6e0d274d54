//! Naming the columns of tables that need not have a header.

use super::Sheet;
use crate::base::diagnostic::{Code, Diagnostic, Result, Warnings};
use crate::recipe::Source;

/// The header of a file without one: the source's `columns`, and then none.
pub fn given(source: &Source, width: usize) -> Vec<String> {
    let mut names = source.common.columns.to_vec();
    names.resize(width, String::new());
    names
}

impl Sheet {
    /// A name that comes again gets a number: `bw`, `bw_2`. `wide` is what tells such columns apart.
    pub fn add_header<S: AsRef<str>>(&mut self, cells: &[S], source: &Source, warnings: &mut Warnings) -> Result<()> {
        let mut counts: foldhash::HashMap<String, usize> = foldhash::HashMap::default();
        for header in cells.iter().map(AsRef::as_ref) {
            let count = counts.entry(header.to_lowercase()).or_default();
            *count += 1;
            if *count == 1 || header.is_empty() {
                self.add_column(header, self.header_line)?;
                continue;
            }
            self.add_column(&format!("{header} {count}"), self.header_line)?;
            let position = self.columns.len() - 1;
            std::sync::Arc::make_mut(&mut self.columns)[position] = header.to_owned();
            if source.cells.wide.is_none() && !source.cells.rename.keys().any(|old| self.find(old) == Some(position)) {
                let warning = Diagnostic::new(
                    Code::KeyCollision,
                    "a header repeats a name, so the later ones get numbers",
                )
                .help(
                    "if each tool has a run of columns, name them in `wide = { measures = [...] }`; else use `rename`",
                );
                warnings.add_case(warning, format_args!("`{header}` in {}", self.name));
            }
        }
        Ok(())
    }
}
