//! A last group of bars, with an average of each series.

use indexmap::{IndexMap, IndexSet};

use super::bars::{Bar, Chart, Cluster};
use crate::analyze::summarise::{Coverage, population, with_failures};
use crate::base::diagnostic::{Code, counted};
use crate::figure::canvas::Canvas;
use crate::figure::categories::Categories;
use crate::figure::estimate::Estimate;
use crate::figure::gaps::PlacedSeries;
use crate::figure::model::Paint;
use crate::figure::numbers::Combination;
use crate::frame::Cell;
use crate::recipe::Relation;
use crate::stats::Aggregate;
use crate::text::number::in_full;

/// What counts once in a summary: a category, or a whole group if each inner name gets its own.
type Member<'c, 'a> = Vec<&'c Cluster<'a>>;

/// `size` is that of a whole member. One of which only the baseline is left is not the baseline.
fn is_baseline(canvas: &Canvas, member: &Member, size: usize) -> bool {
    let Some(baselines) = canvas.baselines else { return false };
    if member.len() < size || member.iter().any(|cluster| cluster.has_failure) {
        return false;
    }
    let mut rows = member.iter().flat_map(|cluster| &cluster.bars).flat_map(|bar| bar.estimate.own_rows()).peekable();
    rows.peek().is_some() && rows.all(|&row| baselines.is_baseline(row))
}

fn ranks_failures(canvas: &Canvas, summary: Aggregate) -> bool {
    summary == Aggregate::Median && canvas.baselines.is_none()
}

/// Absolute numbers count only in members with all their bars, so that all series are compared alike.
fn comparable<'c, 'a>(
    canvas: &mut Canvas,
    chart: &Chart,
    summary: Aggregate,
    mut members: Vec<Member<'c, 'a>>,
) -> Vec<Member<'c, 'a>> {
    let word = summary.name();
    let size = members.iter().map(Vec::len).max().unwrap_or(0);
    let baselines = members.iter().filter(|member| is_baseline(canvas, member, size)).count();
    if (1..members.len()).contains(&baselines) {
        members.retain(|member| !is_baseline(canvas, member, size));
        canvas.method(format!("The {word} leaves the baseline out."));
    }
    // A segment that a stack does not have is 0, and series that colour categories never meet.
    let has_one_bar = canvas.layer.is_stacked() || chart.stand_alone;
    let is_paired = canvas.baselines.is_some() && !has_one_bar;
    let is_common =
        population::is_shared(population::chosen(canvas.spec.display.population, summary, is_paired), is_paired);
    let ranks_failures = ranks_failures(canvas, summary);
    let slots = |member: &Member| -> IndexSet<(Option<String>, usize)> {
        let mut slots = IndexSet::new();
        for cluster in member {
            let name = if member.len() > 1 { Some(in_full(cluster.x)) } else { None };
            let failed = if ranks_failures { &cluster.failed[..] } else { &[] };
            let series = cluster.bars.iter().map(|bar| bar.series).chain(failed.iter().copied());
            slots.extend(series.map(|series| (name.clone(), if has_one_bar { 0 } else { series })));
        }
        slots
    };
    let count = members.len();
    let is_cut = members.iter().flatten().any(|cluster| cluster.position.is_none());
    members.retain(|member| member.len() == size);
    let all: IndexSet<_> = members.iter().flat_map(slots).collect();
    members.retain(|member| slots(member).len() >= if is_common { all.len().max(1) } else { 1 });
    let filled: Vec<_> = members.iter().map(slots).collect();
    let mut coverage = Coverage::default();
    for slot in &all {
        coverage.add(filled.iter().filter(|slots| slots.contains(slot)).count(), members.len());
    }
    if let Some(note) = coverage.note(&format!("Each {word} covers the categories in which its series has a bar")) {
        canvas.caveat(note);
    }
    let which =
        if canvas.title.is_empty() { format!("The {word}") } else { format!("In {}, the {word}", canvas.title) };
    if members.len() < count {
        let noun = if size > 1 { "groups" } else { "categories" };
        canvas.caveat(format!("{which} is of the {} of {count} {noun} that have all their bars.", members.len()));
    } else if is_cut {
        canvas.caveat(format!("{which} is of all {}.", counted(count, "name")));
    }
    members
}

/// The bars that sum up some clusters.
fn bars_of(canvas: &mut Canvas, chart: &mut Chart, summary: Aggregate, clusters: &[&Cluster]) -> Vec<Bar> {
    let mut by_series: IndexMap<usize, Vec<&Estimate>> = IndexMap::new();
    for bar in clusters.iter().flat_map(|cluster| &cluster.bars) {
        by_series.entry(bar.series).or_default().push(&bar.estimate);
    }
    by_series.sort_keys();
    // Categories of several colours have one summary, in none of them.
    if chart.stand_alone && by_series.len() > 1 {
        by_series = IndexMap::from([(chart.series.len(), by_series.into_values().flatten().collect())]);
        chart.series.push(PlacedSeries { name: String::new(), paint: Paint::GUIDE, spots: Vec::new() });
    }
    let mut bars = Vec::new();
    for (series, estimates) in by_series {
        let mut values: Vec<f64> = estimates.iter().map(|estimate| estimate.value).collect();
        if canvas.layer.is_stacked() {
            values.resize(clusters.len(), 0.0);
        }
        let relation = if canvas.baselines.is_some() { chart.estimator.relation } else { Relation::Ratio };
        let has_failed =
            |cluster: &&&Cluster| cluster.failed.iter().any(|&failed| chart.stand_alone || failed == series);
        let failures = clusters.iter().filter(has_failed).count();
        let value = if ranks_failures(canvas, summary) && failures > 0 {
            let better = canvas.layer.summariser.as_ref().expect("bars have one").direction(canvas.warnings);
            canvas.caveat("In the median, a failure counts as worse than any bar.");
            let Some(median) = with_failures(summary, &values, failures, better) else {
                continue;
            };
            Some(median)
        } else {
            relation.average(summary, &values)
        };
        let Some(value) = value else {
            let help = "write `summary = \"mean\"`, or leave them out";
            canvas.warn_of_no_geomean("series", help, &chart.series[series].name);
            continue;
        };
        let mut estimate = Estimate { value, count: values.len(), is_summary: true, ..Estimate::default() };
        for member in estimates {
            estimate.mark_rows.add(&member.mark_rows);
        }
        let how = format!("the {} over the categories", summary.name());
        estimate.mark_rows.combination = Some(Box::new(Combination { how, counted: Some("categories that it is of") }));
        bars.push(Bar { series, estimate });
    }
    bars
}

fn warn_of_namesakes(canvas: &mut Canvas, word: &str, clusters: &[Cluster]) {
    let is_namesake = |cell: &Cell| cell.text().is_some_and(|name| name.eq_ignore_ascii_case(word));
    if clusters.iter().any(|cluster| is_namesake(&cluster.x) || cluster.group.iter().any(is_namesake)) {
        let what = format!("has a category `{word}` of its own, which its summary takes in");
        canvas.warn(Code::CountedTwice, &what, "leave that category out with `where`");
    }
}

/// Where the groups of an axis repeat their inner names, as with a bar for each system, each name gets its summary.
pub fn clusters<'a>(
    canvas: &mut Canvas,
    chart: &mut Chart,
    summary: Aggregate,
    clusters: &[Cluster<'a>],
    categories: &mut Categories,
) -> Vec<Cluster<'a>> {
    let word = summary.name();
    let label = canvas.arrangement.label(word);
    warn_of_namesakes(canvas, word, clusters);
    let mut groups: IndexMap<Option<Cell>, Member> = IndexMap::new();
    for cluster in clusters {
        groups.entry(cluster.group).or_default().push(cluster);
    }
    let names: IndexSet<Cell> = clusters.iter().map(|cluster| cluster.x).collect();
    let whole_group = groups.values().find(|group| group.len() == names.len());

    let (Some(whole_group), 2..) = (whole_group, groups.len()) else {
        let members = comparable(canvas, chart, summary, clusters.iter().map(|cluster| vec![cluster]).collect());
        if groups.len() > 1 {
            canvas.method(format!("The {word} is over the categories of all groups."));
        }
        let position = Some(categories.add_summary(&[label], None));
        let bars = bars_of(canvas, chart, summary, &members.concat());
        return vec![Cluster { position, x: word.into(), group: None, bars, has_failure: false, failed: Vec::new() }];
    };
    let mut by_name: IndexMap<Cell, Vec<&Cluster>> =
        whole_group.iter().map(|cluster| (cluster.x, Vec::new())).collect();
    for cluster in comparable(canvas, chart, summary, groups.into_values().collect()).concat() {
        by_name[&cluster.x].push(cluster);
    }
    let labels: Vec<_> = by_name.keys().map(|&name| canvas.arrangement.label(&in_full(name))).collect();
    let first = categories.add_summary(&labels, Some(label));
    let mut summaries = Vec::new();
    for (at, (x, members)) in by_name.into_iter().enumerate() {
        let bars = bars_of(canvas, chart, summary, &members);
        let position = Some(first + at as f64);
        summaries.push(Cluster { position, x, group: Some(word.into()), bars, has_failure: false, failed: Vec::new() });
    }
    summaries
}
