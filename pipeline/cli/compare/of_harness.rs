//! The plan for files whose harness names their benchmarks and metrics.

use indexmap::{IndexMap, IndexSet};

use super::Arguments;
use super::observations::observations;
use super::plan::{self, Measure, Plan};
use super::sides::{self, SIDE};
use crate::analyze::sql::literal;
use crate::base::diagnostic::{Code, Diagnostic, Result, Warnings, some_of};
use crate::data::{Better, Cell, Cells, Column, Role, Table};
use crate::init::likeliest_baseline;
use crate::read::harness::criterion;
use crate::recipe::Format;

/// The column that names a benchmark as it is compared.
const NAME: &str = "_benchmark";

fn texts(column: &Column) -> Vec<String> {
    column.cells.distinct().iter().map(ToString::to_string).collect()
}

fn varies_within_a_side(table: &Table, column: &str) -> bool {
    let count = |columns: &[&str]| {
        table.groups(&columns.iter().map(|&name| name.to_owned()).collect::<Vec<_>>()).map_or(0, |groups| groups.len())
    };
    count(&[SIDE, column]) > count(&[SIDE])
}

/// Each row's benchmark without the column that names its tool: the family and its other parameters.
fn names_without(table: &Table, tool: &Column) -> Result<Cells> {
    let families = table.column("family")?;
    let others: Vec<&Column> = table
        .columns
        .iter()
        .filter(|column| {
            column.role == Role::Parameter && column.name != tool.name && column.cells.distinct().len() > 1
        })
        .collect();
    let mut names = Cells::default();
    for row in table.all_rows() {
        let mut parts = if tool.name == families.name { Vec::new() } else { vec![families.get(row).to_string()] };
        for other in others.iter().filter(|other| !other.get(row).is_null()) {
            parts.push(format!("{}={}", other.label.as_ref().unwrap_or(&other.name), other.get(row)));
        }
        names.push(Cell::Text(&if parts.is_empty() { "all".to_owned() } else { parts.join(" ") }));
    }
    Ok(names)
}

/// How the rows are told apart.
struct Design {
    tool: String,
    benchmark: Vec<String>,
    /// For the rows that take part.
    condition: String,
}

fn design_of_one(table: &mut Table, format: Format, arguments: &Arguments) -> Result<Design> {
    let usual = ["tool", "suite"].into_iter().find(|column| varies_within_a_side(table, column));
    let Some(tool) = arguments.tool.as_deref().or(usual).or((format == Format::Hyperfine).then_some("family")) else {
        return Err(Diagnostic::usage("there is nothing to compare these results with")
            .help("name a second file or folder, or with --tool the parameter that tells the tools apart"));
    };
    let tool = table.column(tool)?;
    let (name, is_in_names) = (tool.name.clone(), tool.role == Role::Parameter || tool.name == "family");
    let condition = format!("{} IS NOT NULL", crate::analyze::sql::quoted_if_needed(&name));
    let mut benchmark = vec!["short_name".to_owned()];
    if is_in_names {
        table.columns.push(Column::new(NAME, names_without(table, tool)?));
        benchmark = vec![NAME.to_owned()];
    }
    if name != "tool" && table.find("tool").is_some_and(|tools| tools.cells.distinct().len() > 1) {
        benchmark.push("tool".to_owned());
    }
    Ok(Design { tool: name, benchmark, condition })
}

fn design_of_several(table: &mut Table, format: Format) -> Result<Design> {
    let mut design =
        Design { tool: SIDE.to_owned(), benchmark: vec!["short_name".to_owned()], condition: "1".to_owned() };
    if format == Format::Criterion {
        design.condition = format!("tool = {}", literal(criterion::LATEST.into()));
    } else if varies_within_a_side(table, "tool") {
        design.benchmark.push("tool".to_owned());
    } else if format == Format::Hyperfine && !varies_within_a_side(table, "benchmark") {
        // Two builds of a program are often two commands.
        let commands = texts(table.column("benchmark")?).join(" / ");
        table.columns.push(Column::new(NAME, Cells::repeated(Cell::Text(&commands), table.len())));
        design.benchmark = vec![NAME.to_owned()];
    }
    Ok(design)
}

/// The rows of one metric.
#[derive(Default)]
struct Tally<'a> {
    better: Option<Better>,
    tools: IndexSet<String>,
    benchmarks: IndexSet<Cell<'a>>,
}

fn measures(
    table: &Table,
    design: &Design,
    baseline: &String,
    arguments: &Arguments,
    warnings: &mut Warnings,
) -> Result<Vec<Measure>> {
    let [metrics, units, betters] = [table.column("metric")?, table.column("unit")?, table.column("better")?];
    let [primary, statuses] = [table.column("is_primary")?, table.column("status")?];
    let [tools, benchmarks] = [table.column(&design.tool)?, table.column(&design.benchmark[0])?];
    let mut tallies: IndexMap<(&str, Option<&str>), Tally> = IndexMap::new();
    let telling = ["metric", "unit", "better", "is_primary", "status", &design.tool, &design.benchmark[0]];
    for row in table.groups(&telling.map(String::from))?.first_rows() {
        let name = metrics.get(row).text().expect("a metric has a name");
        let is_wanted = arguments.measure.as_ref().map_or(primary.get(row).is_true(), |measure| measure == name);
        if is_wanted && statuses.get(row) != Cell::Text("skipped") && !tools.get(row).is_null() {
            let tally = tallies.entry((name, units.get(row).text())).or_default();
            let said = [Better::Lower, Better::Higher]
                .into_iter()
                .find(|better| betters.get(row) == Cell::Text(better.word()));
            tally.better = tally.better.or(said);
            tally.tools.insert(tools.get(row).to_string());
            tally.benchmarks.insert(benchmarks.get(row));
        }
    }
    if let (Some(measure), true) = (&arguments.measure, tallies.is_empty()) {
        let help = format!("name one of {}", some_of(&texts(metrics), 20));
        return Err(Diagnostic::usage(format!("the files have no metric `{measure}`")).help(help));
    }
    let mut measures = Vec::new();
    for ((name, unit), Tally { better, tools, benchmarks }) in tallies {
        if !tools.contains(baseline) || tools.len() < 2 {
            let only = some_of(&Vec::from_iter(tools), 4);
            warnings.say(Code::MissingRuns, format!("`{name}` is measured only in {only}, and so is not compared"));
            continue;
        }
        let condition = format!(
            "{} AND metric = {} AND unit IS {} AND status != 'skipped'",
            design.condition,
            literal(name.into()),
            literal(unit.into())
        );
        // With several metrics, --better is for those that have no direction of their own.
        let better =
            if arguments.measure.is_some() { arguments.better.or(better) } else { better.or(arguments.better) };
        measures.push(Measure {
            name: name.to_owned(),
            unit: unit.map(String::from),
            better,
            condition,
            benchmarks: benchmarks.len(),
        });
    }
    Ok(measures)
}

pub fn plan(arguments: &Arguments, warnings: &mut Warnings) -> Result<Option<Plan>> {
    let Some((format, mut table)) = observations(arguments, &sides::names(&arguments.paths), warnings)? else {
        return Ok(None);
    };
    if !arguments.benchmark.is_empty() {
        return Err(
            Diagnostic::usage(format!("the format {format} names its own benchmarks")).help("leave out --benchmark")
        );
    }
    let is_one = arguments.paths.len() == 1;
    let design =
        if is_one { design_of_one(&mut table, format, arguments)? } else { design_of_several(&mut table, format)? };
    let column = table.column(&design.tool)?;
    let tools: Vec<String> =
        column.cells.distinct().iter().filter(|tool| !tool.is_null()).map(ToString::to_string).collect();
    if tools.len() < 2 {
        return Err(
            Diagnostic::usage("there is nothing to compare these results with").help("name a second file or folder")
        );
    }
    let usual = if is_one { likeliest_baseline(&tools).expect("there are tools") } else { &tools[0] };
    let baseline = plan::baseline(arguments.baseline.as_ref(), usual, &tools)?;
    let measures = measures(&table, &design, &baseline, arguments, warnings)?;

    let (short_names, full) = (table.column("short_name")?, table.column("benchmark")?);
    let first_rows = short_names.cells.first_rows();
    let full_names =
        first_rows.iter().map(|&row| (short_names.get(row).to_string(), full.get(row).to_string())).collect();
    let keys =
        plan::keys([("tool", design.tool.into()), ("benchmark", design.benchmark.into()), ("measure", "value".into())]);
    Ok(Some(Plan { rows: table, keys, tools, baseline, measures, full_names }))
}
