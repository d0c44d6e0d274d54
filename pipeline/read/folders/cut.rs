//! A run's file that a kill has cut off in its last line.

use crate::base::diagnostic::{Code, Diagnostic, Result, Warnings};
use crate::read::File;
use crate::read::registry::Reader;
use crate::read::sheet::Sheet;
use crate::recipe::Format;

/// JSON closes what it opens, and the reader of logs looks for cuts itself.
pub fn hides_cuts(reader: &Reader) -> bool {
    [Format::Csv, Format::Yaml, Format::Toml, Format::Value].iter().any(|format| reader.formats.contains(format))
}

fn is_in_unended_line(error: &Diagnostic, bytes: &[u8]) -> bool {
    let last = memchr::memchr_iter(b'\n', bytes).count() + 1;
    !bytes.ends_with(b"\n") && error.spans.first().is_some_and(|place| place.line == Some(last))
}

/// If what is left cannot be read, the file counts as absent. Else the number that it ends in is noted.
pub fn checked(read: Result<Vec<Sheet>>, file: &File, warnings: &mut Warnings) -> Result<Vec<Sheet>> {
    match read {
        Ok(mut sheets) => {
            sheets[0].note_ending(&file.bytes);
            Ok(sheets)
        }
        Err(error) if is_in_unended_line(&error, &file.bytes) => {
            let message = "a run's file ends in mid-line, so it counts as absent";
            warnings.case(Code::UnfinishedFile, message, format!("{} ({})", file.name, error.message));
            Ok(vec![Sheet::new(file)])
        }
        Err(error) => Err(error),
    }
}
