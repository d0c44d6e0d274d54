//! The questions about which rows are tools, benchmarks and repeats.

use super::columns::Columns;
use super::dimensions::{Dimensions, Doubt};
use super::kind::Kind;
use super::{Design, tools};
use crate::base::diagnostic::some_of;
use crate::init::draft::Draft;
use crate::init::question::{Change, Question, Roles};
use crate::init::sense::Class;
use crate::stats;

/// Repeats whose quartiles are further apart than this factor may be of different things.
const WIDEST_REPEATS: f64 = 2.0;
/// So many machines or dates may each have had a campaign of their own.
const MOST_CAMPAIGNS: usize = 8;

fn described(columns: &Columns, at: usize) -> String {
    format!("`{}` ({})", columns.all[at].name, some_of(&columns.all[at].texts, 3))
}

fn roles(columns: &Columns, chosen: &[usize], tool: &[usize]) -> Change {
    let (tool, benchmark) = tools::share_out(columns, chosen, tool, &[]);
    Change::Roles(Roles { tool: columns.names(&tool), benchmark: columns.names(&benchmark) })
}

/// The usual factor between the quartiles of the rows that are taken for repeats.
fn usual_width(columns: &Columns, by: &[usize], measure: usize) -> Option<f64> {
    let measure = &columns.all[measure];
    let mut widths = Vec::new();
    for rows in columns.groups(by).iter().take(1000) {
        let values: Vec<f64> = rows.iter().map(|&row| measure.numbers[row as usize]).filter(|&x| x > 0.0).collect();
        let sorted = stats::sorted(&values);
        if sorted.len() > 1 {
            widths.push(sorted[sorted.len() * 3 / 4] / sorted[(sorted.len() - 1) / 4]);
        }
    }
    stats::median(&widths)
}

/// A host or a date is no mere stamp if results differ much by it, and not otherwise.
pub fn add_telling_stamps(columns: &Columns, dimensions: &mut Dimensions, measure: usize) {
    let is_wide = |by: &[usize]| usual_width(columns, by, measure).is_some_and(|width| width > WIDEST_REPEATS);
    let is_stamp = |&at: &usize| {
        let profile = &columns.all[at];
        dimensions.kinds[at] == Kind::Stamp && profile.distinct() <= MOST_CAMPAIGNS && !profile.name.contains("seed")
    };
    let tells = |&at: &usize| is_wide(&dimensions.chosen) && !is_wide(&[&dimensions.chosen[..], &[at]].concat());
    if let Some(column) = (0..columns.all.len()).filter(is_stamp).find(tells) {
        dimensions.doubts.push(Doubt { column, is_taken: false });
    }
}

/// The rows of a trace have the time since the start.
fn question_of_running_total(columns: &Columns, design: &Design) -> Option<Question> {
    let measure = &columns.all[design.measures[0]];
    let grows = |rows: &[u32]| {
        let values: Vec<f64> = rows.iter().map(|&row| measure.numbers[row as usize]).collect();
        values.len() > 3 && values.is_sorted() && values[values.len() - 1] > values[0] * 2.0
    };
    if measure.sense.class != Class::Time || !columns.groups(&design.dimensions.chosen).iter().all(grows) {
        return None;
    }
    let ask = format!("Are the rows repeats, to be averaged, though `{}` grows from each to the next?", measure.name);
    Some(Question::new("repeats", ask).or("it is a running total", Change::Greatest))
}

fn ask_of_repeats(draft: &mut Draft, columns: &Columns, design: &Design) {
    let kinds = &design.dimensions.kinds;
    let chosen = &design.dimensions.chosen;
    let is_counted = (0..kinds.len()).any(|at| {
        matches!(kinds[at], Kind::Counter | Kind::Stamp) && columns.all[at].name != crate::read::log::records::POSITION
    });
    let Some(width) =
        usual_width(columns, chosen, design.measures[0]).filter(|&width| width > WIDEST_REPEATS && !is_counted)
    else {
        return;
    };
    let ask = format!(
        "Are the rows that agree in {} repeats, to be averaged? They often differ by a factor of {width:.1}.",
        if chosen.is_empty() { "all settings".to_owned() } else { columns.names(chosen).join(" and ") }
    );
    let mut question = Question::new("repeats", ask);
    let count = columns.count(chosen);
    let refines =
        |at: &usize| !design.measures[..1].contains(at) && columns.count(&[&chosen[..], &[*at]].concat()) > count;
    let mut others: Vec<usize> =
        (0..kinds.len()).filter(|at| columns.all[*at].origin != super::profile::Origin::Path && refines(at)).collect();
    others.sort_by_key(|&at| (columns.all[at].sense.is_named(), columns.all[at].distinct()));
    for at in others.into_iter().take(3) {
        let change = roles(columns, &[&chosen[..], &[at]].concat(), &design.tool);
        question = question.or(format!("{} tells benchmarks apart", described(columns, at)), change);
    }
    draft.questions.push(question);
}

pub fn ask(draft: &mut Draft, columns: &Columns, design: &Design) {
    let chosen = &design.dimensions.chosen;
    if let Some(rival) = design.rival_tool {
        let question = Question::new(
            "tool",
            format!("Does {} name the tools that are compared?", described(columns, design.tool[0])),
        );
        draft
            .questions
            .push(question.or(format!("{} does", described(columns, rival)), roles(columns, chosen, &[rival])));
    }
    for doubt in &design.dimensions.doubts {
        let column = described(columns, doubt.column);
        let mut others = chosen.clone();
        others.retain(|&at| at != doubt.column);
        let tool: Vec<usize> = design.tool.iter().copied().filter(|&at| at != doubt.column).collect();
        draft.questions.push(if !doubt.is_taken {
            others.push(doubt.column);
            let question =
                Question::new("repeats", format!("Are rows that differ only in {column} repeats, to be averaged?"));
            question.or("they are different benchmarks", roles(columns, &others, &tool))
        } else if others.is_empty() {
            continue;
        } else {
            let question = Question::new(
                "repeats",
                format!("Are rows that differ only in {column} different benchmarks or settings?"),
            );
            question.or("they are repeats, to be averaged", roles(columns, &others, &tool))
        });
    }
    if let Some(question) = question_of_running_total(columns, design) {
        draft.questions.push(question);
    } else if design.dimensions.doubts.iter().all(|doubt| doubt.is_taken) {
        ask_of_repeats(draft, columns, design);
    }
}
