//! Which of the dimensions name the tool. The others name the benchmark.

use super::columns::Columns;
use super::dimensions::Dimensions;
use super::kind::{Fit, Kind, fit, is_parameter};
use super::profile::{Origin, Profile};
use crate::base::paths;
use crate::init::sense::hints_at_tools;
use crate::sniff::Topic;

/// With more values, a column that is not named as a tool's holds benchmarks.
const MOST_UNNAMED_TOOLS: usize = 64;
const MOST_LONE_TOOLS: usize = 16;
/// Ways of doing one job, which are compared where no column is named as a tool's.
const WAYS: [&str; 8] =
    ["policy", "strategy", "scheme", "scheduler", "protocol", "technique", "heuristic", "framework"];

/// Why a column would be the tool's, the best reason first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Evidence {
    Name,
    /// A value is `baseline` or `ours`, or it is called `policy` or the like.
    Values,
    /// It is called `model` or `config`, or it tells files or keys apart.
    Weak,
    None,
}

/// The least is the likeliest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Candidate {
    evidence: Evidence,
    name_fit: Option<Fit>,
    values: usize,
    column: usize,
}

pub struct Choice {
    pub column: usize,
    pub evidence: Evidence,
    /// Another that is about as likely.
    pub rival: Option<usize>,
}

/// `traces/loop.txt`
fn is_input_file(text: &str) -> bool {
    let extension = paths::extension(text);
    text.contains(['/', '\\'])
        && !extension.is_empty()
        && !["py", "sh", "exe", "jar", "out"].contains(&extension.as_str())
}

fn evidence(profile: &Profile, kind: Kind) -> Option<Evidence> {
    let is_benchmark = |fit: Fit| !fit.is_compound && fit.is_better_than(Topic::Benchmark, "task");
    match fit(profile, Topic::Tool) {
        Some(fit) if fit.is_better_than(Topic::Tool, "system") => Some(Evidence::Name),
        _ if fit(profile, Topic::Benchmark).is_some_and(is_benchmark) => None,
        _ if profile.is_named && WAYS.contains(&profile.name.as_str()) => Some(Evidence::Values),
        _ if profile.origin == Origin::Cells && profile.texts.iter().all(|text| is_input_file(text)) => None,
        _ if kind == Kind::Text && profile.texts.len() <= MOST_LONE_TOOLS && hints_at_tools(&profile.texts) => {
            Some(Evidence::Values)
        }
        Some(_) => Some(Evidence::Weak),
        _ if kind != Kind::Text || profile.texts.len() > MOST_UNNAMED_TOOLS => None,
        _ if fit(profile, Topic::Benchmark).or(fit(profile, Topic::Family)).is_some() => None,
        _ if profile.origin != Origin::Cells => Some(Evidence::Weak),
        _ => Some(Evidence::None),
    }
}

/// None of `benchmark` is the tool.
pub fn choose(columns: &Columns, dimensions: &Dimensions, benchmark: &[usize]) -> Option<Choice> {
    let all = &columns.all;
    let others = |at: usize| dimensions.chosen.iter().copied().filter(|&other| other != at).collect::<Vec<_>>();
    let mut candidates = Vec::new();
    for &at in dimensions.chosen.iter().filter(|&&at| all[at].texts.len() > 1 && !benchmark.contains(&at)) {
        let Some(evidence) = evidence(&all[at], dimensions.kinds[at]) else { continue };
        let mut others = others(at);
        others.retain(|&other| !is_unset_for_some(columns, &[at], other));
        // Tools share their benchmarks. With none, a short list of names that files or keys give is still a comparison.
        let is_fit = match evidence {
            Evidence::Name | Evidence::Values => true,
            _ if others.is_empty() => evidence == Evidence::Weak && all[at].texts.len() <= MOST_LONE_TOOLS,
            _ => columns.count(&others) < columns.count(&dimensions.chosen),
        };
        if is_fit {
            let name_fit = if evidence == Evidence::Name { fit(&all[at], Topic::Tool) } else { None };
            candidates.push(Candidate { evidence, name_fit, values: all[at].texts.len(), column: at });
        }
    }
    candidates.sort();
    // Files and keys are as often the benchmarks, which outnumber the tools.
    let fewest = (0..candidates.len()).min_by_key(|&nth| candidates[nth].values)?;
    let first = candidates[0];
    let is_unnamed = first.evidence == Evidence::Weak && fit(&all[first.column], Topic::Tool).is_none();
    if is_unnamed && candidates[fewest].values * 2 <= first.values {
        candidates[..=fewest].rotate_right(1);
    }
    let Candidate { evidence, values, column, .. } = candidates[0];
    let is_close = |other: &&Candidate| {
        evidence >= Evidence::Weak && other.values < values * 3 && (other.evidence == evidence || !all[column].is_named)
    };
    Some(Choice { column, evidence, rival: candidates[1..].iter().find(is_close).map(|other| other.column) })
}

/// Whether some tool has no value at all in a column.
fn is_unset_for_some(columns: &Columns, tool: &[usize], at: usize) -> bool {
    let profile = &columns.all[at];
    let is_unset = |rows: &[u32]| rows.iter().all(|&row| profile.cells.get(row as usize).is_null());
    profile.nulls > 0 && columns.groups(tool).iter().any(is_unset)
}

/// Whether a dimension is a setting of some tools only, so that it cannot be what all are run on.
fn is_nested(columns: &Columns, tool: &[usize], at: usize) -> bool {
    let profile = &columns.all[at];
    let (codes, _) = profile.cells.codes();
    let tools = columns.groups(tool);
    let is_single = |rows: &[u32]| rows.iter().all(|&row| codes[row as usize] == codes[rows[0] as usize]);
    let shares_nothing = columns.count(&[tool, &[at]].concat()) == profile.distinct();
    // The tools that do not vary it all have its default.
    let singles: Vec<u32> = tools.iter().filter(|rows| is_single(rows)).map(|rows| rows[0]).collect();
    let has_default = !singles.is_empty() && is_single(&singles);
    let is_own_setting =
        (has_default && singles.len() * 2 >= tools.len()) || (!singles.is_empty() && is_parameter(profile));
    match fit(profile, Topic::Benchmark) {
        Some(_) => false,
        None if profile.is_named && profile.name == "name" => false,
        None => {
            is_unset_for_some(columns, tool, at)
                || (profile.distinct() <= MOST_LONE_TOOLS && (shares_nothing || is_own_setting))
        }
    }
}

/// The columns of the tool, of which `first` are known, and those of the benchmark.
pub fn share_out(
    columns: &Columns,
    chosen: &[usize],
    first: &[usize],
    benchmark: &[usize],
) -> (Vec<usize>, Vec<usize>) {
    let rest = chosen.iter().copied().filter(|at| !first.contains(at));
    let (nested, shared): (Vec<usize>, Vec<usize>) =
        rest.partition(|at| !first.is_empty() && !benchmark.contains(at) && is_nested(columns, first, *at));
    ([first, &nested].concat(), shared)
}
