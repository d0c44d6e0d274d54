//! One GPURepair run as records: its timings joined with its tree, or read back from a record file.

use foldhash::HashMap;

use super::further::Further;
use super::layout::Run;
use super::metrics::{self, Log};
use super::timing::{self, FINISHED, Timing};
use super::tree::{self, Tree};
use crate::base::diagnostic::{Code, Diagnostic, Place, Result, Warnings};
use crate::base::spreadsheet;
use crate::cells;
use crate::frame::names::words;
use crate::frame::{Cell, Table, TableBuilder};
use crate::read::find::Found;
use crate::read::log::{CUT_LINE, value_after};
use crate::read::sheet::{self, Marks, Sheet};
use crate::read::{File, Request};
use crate::recipe::Source;

const STAGES: [&str; 7] = ["clang", "opt", "bugle", "instrumentation", "vcgen", "cruncher", "repair"];
const MESSAGE: &str = "exception_message";

fn measures() -> Vec<String> {
    ["lines".to_owned()].into_iter().chain(metrics::columns()).collect()
}

/// The header of a record file.
pub fn headers() -> Vec<String> {
    let names = ["kernel", "status"].iter().chain(&STAGES).chain(&["total"]).map(|&name| name.to_owned());
    names.chain(measures()).chain([MESSAGE.to_owned()]).map(|name| name.replace('_', "-")).collect()
}

pub fn builder() -> TableBuilder {
    TableBuilder::new("", &headers().join(" ").replace('-', "_"))
}

fn push<'a>(table: &mut TableBuilder, row: &'a Timing, rest: impl Iterator<Item = Cell<'a>>) {
    table.push(
        Some(row.line),
        cells![&row.kernel, &row.status].into_iter().chain(row.times.iter().map(|&time| Cell::Real(time))).chain(rest),
    );
}

/// The 37 columns, and the further ones. `logs` is the request for those.
pub fn read(
    run: &Run,
    configuration: &str,
    source: &Source,
    logs: &Request,
    warnings: &mut Warnings,
) -> Result<(Table, Further)> {
    let file = File::open(run.file(), source.common.encoding.as_deref())?;
    let sheet = sheet::delimited(&file, source, warnings)?;
    let mut rows = timing::read(&sheet, &STAGES, matches!(run, Run::Records(_)), source, warnings)?;
    let limit = source.gpurepair.time_limit.unwrap_or(f64::INFINITY);
    for row in rows.iter_mut().filter(|row| row.times[STAGES.len()] > limit) {
        if row.status == FINISHED {
            let example = format_args!("{} ({}:{})", row.kernel, sheet.name, row.line);
            warnings.case(
                Code::DoubtfulData,
                format!("a {FINISHED} took longer than the time limit, and counts with {limit} s"),
                example,
            );
        }
        row.times[STAGES.len()] = limit;
    }

    let mut table = builder();
    let mut further = Further::default();
    match run {
        Run::Tree { tree, .. } => further = from_tree(&mut table, &rows, tree, source, logs, warnings)?,
        Run::Records(_) => {
            from_records(&mut table, &rows, &sheet, source)?;
            further = Further::of_records(&sheet, &file, rows.iter().map(|row| row.at))?;
            for name in source.log.keys.keys().filter(|name| sheet.position(name).is_err()) {
                let warning =
                    Diagnostic::new(Code::AbsentColumn, format!("a record file lacks `{name}`, so that is NULL"))
                        .help("write it again with `benchtex metrics -r RECIPE`");
                warnings.add_case(warning, &sheet.name);
            }
        }
        Run::TimingsAlone(file) => {
            warnings.case(
                Code::DoubtfulData,
                "a run has neither a tree nor a record file, so only its timings count",
                &file.name,
            );
            for row in rows.iter() {
                push(&mut table, row, std::iter::empty());
                further.add_empty();
            }
        }
    }
    Ok((table.read_from(&sheet.name, &[("configuration", configuration.into())]), further))
}

fn from_records(table: &mut TableBuilder, rows: &[Timing], sheet: &Sheet, source: &Source) -> Result<()> {
    let marks = Marks::new(sheet, source.numbers.decimal);
    let columns: Vec<Vec<f64>> = measures()
        .iter()
        .map(|name| if name.ends_with("_time") { timing::seconds(sheet, &marks, name) } else { marks.numbers(name) })
        .collect::<Result<_>>()?;
    let messages: Vec<&str> = sheet.cells(sheet.position(MESSAGE)?).collect();
    for row in rows {
        let message = Some(spreadsheet::unguarded(messages[row.at])).filter(|message| !message.is_empty());
        push(table, row, columns.iter().map(|column| Cell::Real(column[row.at])).chain([message.into()]));
    }
    Ok(())
}

/// For each row, the position of its folder in the tree.
fn match_folders(rows: &[Timing], tree: &Tree, root: &Found, source: &Source) -> Result<Vec<Option<usize>>> {
    let mut by_name: HashMap<String, usize> = HashMap::default();
    for (at, (path, folder)) in tree.iter().enumerate() {
        let name = super::kernel::name(path, &source.gpurepair.categories);
        if let Some((other, earlier)) = by_name.insert(name.clone(), at).and_then(|earlier| tree.get_index(earlier))
            && (folder.log.is_some() || earlier.log.is_some() || rows.iter().any(|row| row.kernel == name))
        {
            let cause = format!("the folders `{other}` and `{path}` both give the kernel name `{name}`");
            return Err(Place::path(&root.path).error(Code::BadData, cause).help("remove one, or change `categories`"));
        }
    }
    // A folder whose path has no category belongs to the kernel that ends in it, and of several to the shortest.
    let mut owners: HashMap<usize, &Timing> = HashMap::default();
    let mut by_depth: Vec<&Timing> = rows.iter().collect();
    by_depth.sort_by_key(|row| row.kernel.matches('/').count());
    for row in by_depth {
        let mut endings = [0]
            .into_iter()
            .chain(row.kernel.match_indices('/').map(|(at, _)| at + 1))
            .map(|start| &row.kernel[start..]);
        let Some(&folder) = endings.find_map(|ending| by_name.get(ending)) else { continue };
        let owner = *owners.entry(folder).or_insert(row);
        if owner.at != row.at && owner.kernel.matches('/').count() == row.kernel.matches('/').count() {
            let path = tree.get_index(folder).map_or("", |(path, _)| path);
            let cause = format!("the folder `{path}` fits both `{}` and `{}`", owner.kernel, row.kernel);
            return Err(Place::path(&root.path)
                .error(Code::BadData, cause)
                .help("keep more of the path in the tree, or change `categories`"));
        }
    }
    if owners.is_empty()
        && let Some(row) = rows.first()
    {
        let cause = format!("no folder of this tree matches a kernel of its timing file, such as `{}`", row.kernel);
        return Err(Place::path(&root.path)
            .error(Code::BadData, cause)
            .help("give the tree of the same run, or change `categories`"));
    }
    let folders: HashMap<usize, usize> = owners.into_iter().map(|(folder, row)| (row.at, folder)).collect();
    Ok(rows.iter().map(|row| folders.get(&row.at).copied()).collect())
}

fn is_further(line: &str, source: &Source) -> bool {
    source.log.keys.values().any(|further| value_after(line, &further.key).is_some())
}

/// A finished run wrote its last line in full; a killed one may have lost digits of it.
fn settle_last_line(log: &mut Log, row: &Timing, source: &Source, place: impl Fn() -> String, warnings: &mut Warnings) {
    if let Some((line, number)) = log.unfinished.take() {
        let may_be_whole = row.status == FINISHED || !line.trim_end().ends_with(|c: char| c.is_ascii_digit());
        let known_keys = log.other_keys.len();
        if may_be_whole && log.add(&line).is_some_and(|is_known| is_known || is_further(&line, source)) {
            log.text.extend([&line, "\n"]);
        } else {
            log.other_keys.truncate(known_keys);
            warnings.case(Code::UnfinishedFile, CUT_LINE, format_args!("{}:{number}", place()));
        }
    }
}

fn check_log(log: &Log, source: &Source, place: impl Fn() -> String, warnings: &mut Warnings) {
    if log.starts > 1 {
        warnings.case(Code::DoubtfulData, "a log has a second `Blocks` line, so two runs are mixed in it", place());
    }
    let is_named = |key: &str| source.log.keys.values().any(|further| value_after(&further.key, key).is_some());
    for key in log.other_keys.iter().filter(|key| !is_named(key) && !is_further(key, source)) {
        let help = format!(
            "to keep it, add to the recipe's source, and give `benchtex metrics` that recipe with `-r`:\nkeys.{} = {key:?}",
            words(key).join("_")
        );
        warnings.add_case(
            Diagnostic::new(Code::UnreadKey, format!("metrics.log has the key `{key}`, which is not read")).help(help),
            place(),
        );
    }
}

fn from_tree(
    table: &mut TableBuilder,
    rows: &[Timing],
    root: &Found,
    source: &Source,
    logs: &Request,
    warnings: &mut Warnings,
) -> Result<Further> {
    let has_further_keys = !source.log.keys.is_empty();
    let mut tree = tree::read(root, has_further_keys, warnings)?;
    let mut further = Further::default();
    for (row, folder) in rows.iter().zip(match_folders(rows, &tree, root, source)?) {
        let (path, folder) = folder
            .and_then(|at| tree.get_index_mut(at))
            .map_or(("", tree::Folder::default()), |(path, folder)| (path, std::mem::take(folder)));
        let place = || format!("{}/{path}/metrics.log", root.name);
        if folder.log.is_none() && row.status == FINISHED {
            warnings.case(
                Code::DoubtfulData,
                format!("a {FINISHED} has no metrics.log, so its zeros may be false"),
                format_args!("{} ({})", row.kernel, root.name),
            );
        }
        let has_log = folder.log.is_some();
        let mut log = folder.log.unwrap_or_default();
        settle_last_line(&mut log, row, source, place, warnings);
        check_log(&log, source, place, warnings);
        if has_log && has_further_keys {
            let mut file = File::new(&place(), std::mem::take(&mut log.text).into_bytes());
            file.shown = root.path.join(path).join("metrics.log").display().to_string();
            further.add_log(&file, logs)?;
        } else {
            further.add_empty();
        }
        let numbers = [folder.source_lines as f64].into_iter().chain(log.numbers()).map(Cell::Real);
        push(table, row, numbers.chain([log.message.as_ref().into()]));
    }
    for (path, _) in tree.iter().filter(|(_, folder)| folder.log.is_some()) {
        warnings.case(
            Code::DoubtfulData,
            "a folder has a log but no timing row, as a killed run leaves it",
            format_args!("{}/{path}", root.name),
        );
    }
    Ok(further)
}
