//! The format of the files that stand in the same place in their folders.

use crate::base::diagnostic::Result;
use crate::read::find::Found;
use crate::read::{self, File, log};
use crate::recipe::{Format, Source};

/// So many files tell whether those of a name are logs or values.
const SAMPLE_FILES: usize = 25;
/// The formats that an extension settles.
const LAID_OUT: [Format; 5] = [Format::Json, Format::Yaml, Format::Toml, Format::Csv, Format::Xlsx];

/// `None` leaves it to the readers. With `prefers_values`, a text that only looks like JSON or like a key is a value.
pub fn of(source: &Source, found: &[Found], prefers_values: bool) -> Result<Option<Format>> {
    if source.common.format.is_some() {
        return Ok(source.common.format);
    }
    if !source.log.lines.is_empty() || !source.log.patterns.is_empty() {
        return Ok(Some(Format::Log));
    }
    if LAID_OUT.into_iter().any(|format| read::has_extension_of(Some(format), &found[0].name)) {
        return Ok(None);
    }
    // One status such as `error: no memory` does not make logs of the others.
    let (mut json, mut logs, mut values) = (0, 0, 0);
    for found in found.iter().take(if prefers_values { 0 } else { SAMPLE_FILES }) {
        let file = File::open(found, source.common.encoding.as_deref())?;
        if read::is_json(&file) {
            json += 1;
        } else if log::has_keys(&file.lossy_text()) {
            logs += 1;
        } else {
            values += 1;
        }
    }
    if json > logs + values {
        return Ok(Some(Format::Json));
    }
    Ok(Some(if logs > values || !source.log.keys.is_empty() { Format::Log } else { Format::Value }))
}
