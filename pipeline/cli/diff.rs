//! `benchtex diff`.

use std::path::PathBuf;

use clap::Args;

use super::project::Project;
use super::{stages, terminal};
use crate::base::diagnostic::{Code, Diagnostic, Place, Result, counted};
use crate::explain::diff::{Change, Diff, FigureChange, diff};
use crate::explain::snapshot::{self, Snapshot};
use crate::paper::uses::cited_keys;
use crate::table::{PrintTable, Trace};
use crate::write::Memo;
use crate::write::backend::prefixed;
use crate::write::latex::values::{spellings, spellings_of_cell};
use crate::write::text::{aligned, one_line};

/// Of each figure; `--json` has all.
const MOST_CHANGES_SHOWN: usize = 10;

/// Show what the data gives now that the last build did not; writes nothing
#[derive(Args)]
#[command(after_help = "Examples:\n  benchtex diff\n  benchtex diff --against submitted/values.json --markdown")]
pub struct Arguments {
    /// A saved values.json [default: that of the last build]
    #[arg(long, value_name = "FILE")]
    against: Option<PathBuf>,
    /// Print Markdown, for a pull request
    #[arg(long, conflicts_with = "json")]
    markdown: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    project: Project,
}

fn sides(change: &Change) -> [String; 2] {
    [&change.old, &change.new].map(|side| side.as_deref().map_or("(none)".to_owned(), one_line))
}

fn list(sets: &[String]) -> String {
    if sets.is_empty() { "(none)".to_owned() } else { sets.join(", ") }
}

fn unseen(diff: &Diff) -> String {
    if diff.below_precision.is_empty() {
        String::new()
    } else {
        format!("{} changed, but not as shown.\n", counted(diff.below_precision.len(), "value"))
    }
}

fn changes(changes: &[Change]) -> String {
    let mut rows = Vec::new();
    for change in changes {
        let [old, new] = sides(change);
        rows.push(vec![String::new(), one_line(&change.key), old, "->".to_owned(), new, change.used_at.join(", ")]);
    }
    aligned(&rows, &[false, false, true, false, false, false], 0)
}

/// What to say of a figure, and the changes to list under it.
fn in_short(figure: &FigureChange) -> (String, &[Change]) {
    let count = figure.changes.len();
    let mut title = format!("{count} of {} changed", counted(figure.numbers, "number"));
    if count > MOST_CHANGES_SHOWN {
        title += &format!(", these {MOST_CHANGES_SHOWN} the most");
    }
    (title, &figure.changes[..count.min(MOST_CHANGES_SHOWN)])
}

fn text(diff: &Diff) -> String {
    let mut parts = Vec::new();
    if !diff.claims.is_empty() {
        let mut part = "Claims that flipped:\n".to_owned();
        for claim in &diff.claims {
            part += &format!("  {} is now {}: {}\n    {}\n", claim.name, claim.holds, claim.sentence, claim.evidence);
        }
        parts.push(part);
    }
    if !diff.values.is_empty() {
        parts.push(format!("Values that changed:\n{}", changes(&diff.values)));
    }
    for figure in &diff.figures {
        let (title, shown) = in_short(figure);
        parts.push(format!("In the figure {}, {title}:\n{}", figure.figure, changes(shown)));
    }
    if !diff.moves.is_empty() {
        let mut part = "Rows that moved:\n".to_owned();
        for moved in &diff.moves {
            part += &format!(
                "  {}\n    left:    {}\n    entered: {}\n",
                moved.row,
                list(&moved.left),
                list(&moved.entered)
            );
        }
        parts.push(part);
    }
    if !diff.below_precision.is_empty() {
        parts.push(unseen(diff));
    }
    parts.join("\n")
}

fn markdown(diff: &Diff) -> String {
    // In a code span nothing but the bar of a table has a meaning.
    let code = |text: &str| match text.replace('|', "\\|").replace('\n', " ") {
        text if text.is_empty() => text,
        text if text.contains('`') => {
            format!("{fence} {text} {fence}", fence = "`".repeat(text.matches('`').count() + 1))
        }
        text => format!("`{text}`"),
    };
    let table = |title: &str, header: &[&str], rows: Vec<Vec<String>>| {
        let line =
            |row: &Vec<String>| format!("| {} |\n", row.iter().map(|cell| code(cell)).collect::<Vec<_>>().join(" | "));
        let body: String = rows.iter().map(line).collect();
        if rows.is_empty() {
            body
        } else {
            format!("### {title}\n\n| {} |\n|{}\n{body}\n", header.join(" | "), "---|".repeat(header.len()))
        }
    };
    let claims = diff
        .claims
        .iter()
        .map(|claim| vec![claim.name.clone(), claim.holds.to_string(), claim.sentence.clone(), claim.evidence.clone()]);
    let values = diff.values.iter().map(|change| {
        [change.key.clone()].into_iter().chain(sides(change)).chain([change.used_at.join(", ")]).collect()
    });
    let moves = diff.moves.iter().map(|moved| vec![moved.row.clone(), list(&moved.left), list(&moved.entered)]);
    let mut figures = String::new();
    for figure in &diff.figures {
        let (title, shown) = in_short(figure);
        let rows = shown.iter().map(|change| [change.key.clone()].into_iter().chain(sides(change)).collect());
        figures +=
            &table(&format!("Figure {}: {title}", code(&figure.figure)), &["Point", "Old", "New"], rows.collect());
    }
    table("Claims that flipped", &["Claim", "Now", "Sentence", "Numbers"], claims.collect())
        + &table("Values that changed", &["Value", "Old", "New", "Used at"], values.collect())
        + &figures
        + &table("Rows that moved", &["Row", "Left", "Entered"], moves.collect())
        + &unseen(diff)
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let recipe = arguments.project.load()?;
    let path = arguments.against.clone().unwrap_or_else(|| recipe.setting.output.join(snapshot::FILE));
    if arguments.against.is_none() && !path.exists() {
        return Err(Diagnostic::new(Code::NoFiles, format!("there is no earlier build: {} is absent", path.display()))
            .help("build first, or give --against"));
    }
    let old = Snapshot::read(&path)?;
    let computed = terminal::with_progress("computing", || stages::compute(&recipe))?;
    terminal::report_all(&recipe.unaccepted(&computed.report.warnings));
    // A template may fail on the very value that has gone; the differences still matter then.
    let uses = computed
        .renderer(&recipe, &Memo::default())
        .documents()
        .inspect_err(|error| {
            terminal::report(&Diagnostic {
                code: Code::WouldFail,
                message: format!("a build would fail: {}", error.message),
                ..error.clone()
            })
        })
        .map(|outputs| outputs.uses)
        .unwrap_or_default();

    if old.figures.is_none() && !computed.report.figures.is_empty() {
        let warning =
            Place::path(&path).error(Code::NotShown, "this values file holds no figures, so they are not compared");
        terminal::report(&warning.help("one that this benchtex writes holds them"));
    }

    let cited = cited_keys(&recipe);
    let mut cells_that_show: foldhash::HashMap<&str, Vec<String>> = foldhash::HashMap::default();
    for (name, entry) in computed.report.tables.iter().flat_map(PrintTable::cells) {
        if let Some(Trace::NamedValue(key)) = &entry.trace {
            cells_that_show.entry(key).or_default().push(name);
        }
    }
    let used_at = |key: &str| {
        let mut places = indexmap::IndexSet::new();
        for name in [key].into_iter().chain(cells_that_show.get(key).into_iter().flatten().map(String::as_str)) {
            let in_templates = uses.iter().filter(|(used, _)| used == name).map(|(_, place)| place);
            let prefixed = prefixed(recipe.prefix.as_deref(), name);
            let typed = [spellings(&prefixed), spellings_of_cell(&prefixed), vec![prefixed]].concat();
            let in_paper = typed.iter().filter_map(|typed| cited.get(typed)).flatten();
            places.extend(in_templates.chain(in_paper).map(Place::to_string));
        }
        places.into_iter().collect()
    };
    let diff = diff(&old, &Snapshot::of(&computed.report), used_at);
    match (arguments.json, arguments.markdown) {
        (true, _) => terminal::print_json(&diff),
        _ if diff.is_empty() => terminal::print("Nothing changed.\n"),
        (_, true) => terminal::print(&markdown(&diff)),
        _ => terminal::print(&text(&diff)),
    }
}
