//! Names for the columns that have none, by their roles.

use super::columns::Columns;
use super::profile::Origin;
use crate::init::draft::Draft;
use crate::init::sense::Sense;
use crate::init::toml_text::list;
use crate::read::json::records::VALUE;
use crate::read::table::BLOCK;

/// Gives a column that has no name of its own this one, in the key that makes it.
pub fn name(draft: &mut Draft, columns: &mut Columns, at: usize, wanted: &str) {
    let old = columns.all[at].name.clone();
    let is_fixed = draft.keys.contains_key("long");
    if columns.all[at].is_named || old == BLOCK || old == wanted || (is_fixed && columns.all[at].origin != Origin::Path)
    {
        return;
    }
    let new = columns.unused(wanted);
    match (columns.all[at].origin, old.strip_prefix("column_").and_then(|number| number.parse::<usize>().ok())) {
        (Origin::Path, _) => {}
        (Origin::Key, _) => draft.rename(&old, &new),
        // Files that have a header may leave a column without a name too.
        (Origin::Cells, Some(number))
            if columns.in_files.iter().all(|name| name.starts_with("column_") || name == BLOCK) =>
        {
            let mut names: Vec<String> = draft.texts("columns").into_iter().map(String::from).collect();
            names.extend((names.len() + 1..=number).map(|number| format!("column_{number}")));
            names[number - 1].clone_from(&new);
            draft.set("columns", list(&names));
        }
        (Origin::Cells, None) if old == VALUE => draft.set_entry("rename", &old, new.as_str()),
        (Origin::Cells, _) => return,
    }
    let profile = &mut columns.all[at];
    profile.header.clone_from(&new);
    profile.name = new;
}

/// Like `name`, for a measure whose direction then follows from its name.
pub fn name_measure(draft: &mut Draft, columns: &mut Columns, at: usize, wanted: Option<&str>) {
    let sense = &columns.all[at].sense;
    let of_unit = match sense.unit.as_deref().map(crate::frame::unit::Unit::any) {
        Some(unit) if unit.is_time() => Some("time"),
        Some(unit) if unit.is_rate() => Some("throughput"),
        _ => None,
    };
    let wanted = if columns.all[at].is_named { None } else { of_unit.or(wanted) };
    name(draft, columns, at, wanted.unwrap_or("value"));
    if let Some(wanted) = wanted {
        let sense = &mut columns.all[at].sense;
        *sense = Sense::of(wanted, sense.unit.as_deref());
    }
}
