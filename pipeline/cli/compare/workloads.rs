//! Which files of a side are repeats of one another.

use indexmap::{IndexMap, IndexSet};

use super::Arguments;
use super::observations::Side;
use super::sides::SIDE;
use crate::base::diagnostic::{Code, Diagnostic, Place, Result, Warnings, some_of};
use crate::base::paths;
use crate::frame::{Authority, Cell, Column, FILE, Groups, NO_ROW, Role, Table, Value};
use crate::init::{ToolsFile, Workload, doubtful_repeats, workloads};

const WORKLOAD: &str = "_workload";

pub struct Workloads {
    of_file: IndexMap<String, Workload>,
}

impl Workloads {
    pub fn new(sides: &[Side], arguments: &Arguments) -> Result<Self> {
        let are_names_tools = arguments.tool.as_deref() == Some("suite");
        let mut names = Vec::new();
        let mut files = Vec::new();
        for side in sides {
            for name in side.files.iter().map(|file| &file.name).chain(&side.unread) {
                let mut path = &name[side.start.len()..];
                if are_names_tools {
                    path = &path[..path.len() - paths::base_name(path).len()];
                }
                names.push(name.clone());
                files.push(ToolsFile { tool: &side.name, path });
            }
        }
        let all = Self { of_file: names.into_iter().zip(workloads(&files)).collect() };
        if arguments.fail_above.is_some() {
            for side in sides {
                all.check_complete(side)?;
            }
        }
        Ok(all)
    }

    /// A harness that crashes may leave an empty file, which a gate must not pass over.
    fn check_complete(&self, side: &Side) -> Result<()> {
        let kind = |name: &String| (&self.of_file[name].name, paths::extension(name));
        let read: IndexSet<_> = side.files.iter().map(|file| kind(&file.name)).collect();
        match side.unread.iter().find(|name| read.contains(&kind(name))) {
            None => Ok(()),
            Some(name) => Err(Place::file(name)
                .error(Code::BadData, "this file is named as one of the runs, but has no results")
                .help("make that run again, or remove the file")),
        }
    }

    /// Where a tool has a benchmark in files of several workloads, each becomes a benchmark of its own.
    pub fn tell_apart(
        &self,
        table: &mut Table,
        tool: &str,
        benchmark: &mut Vec<String>,
        warnings: &mut Warnings,
    ) -> Result<()> {
        if tool == SIDE && table.column(FILE)?.cells.distinct().len() == table.column(SIDE)?.cells.distinct().len() {
            return Ok(());
        }
        let name = |file: Cell| Value::Text(self.of_file[&file.to_string()].name.clone());
        let mut column = Column::new(WORKLOAD, table.column(FILE)?.cells.recoded(name));
        column.set_role(Role::Label, Authority::Reader);
        let key = |benchmark: &[String]| [benchmark, &[tool.to_owned(), "metric".to_owned()]].concat();

        let (benchmark_of_row, count) = Groups::ids(&table.cells_of(benchmark)?, table.len());
        let mut has_several = vec![false; count];
        for rows in table.groups(&key(benchmark))?.iter() {
            has_several[benchmark_of_row[rows[0] as usize] as usize] |= column.distinct_in(rows).len() > 1;
        }
        // Names that no two tools share may be those of runs, such as hashes.
        let (_, pairs) = Groups::ids(&[&table.column(tool)?.cells, &column.cells], table.len());
        if has_several.contains(&true) && pairs > column.cells.distinct().len() {
            let kept = (0..).zip(benchmark_of_row).map(|(row, id)| if has_several[id as usize] { row } else { NO_ROW });
            column.cells = column.cells.take(&kept.collect::<Vec<_>>());
            table.columns.push(column);
            benchmark.push(WORKLOAD.to_owned());
        }

        let doubtful = doubtful_repeats(table, &key(benchmark), &self.of_file)?;
        if !doubtful.is_empty() {
            let message = format!("these files are taken for repeats of one another: {}", some_of(&doubtful, 4));
            let help = "if they are, names such as run1 say so; if they ran other inputs, name them as input1, alike on each side";
            warnings.add(Diagnostic::new(Code::OpenQuestion, message).help(help));
        }
        Ok(())
    }
}
