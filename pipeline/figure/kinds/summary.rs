//! A last group of bars, with each series' mean or geometric mean.

use indexmap::{IndexMap, IndexSet};

use super::bars::{Bar, Chart, Cluster};
use crate::base::diagnostic::{Code, counted};
use crate::data::Cell;
use crate::data::number::in_full;
use crate::figure::canvas::Canvas;
use crate::figure::categories::Categories;
use crate::figure::estimate::Estimate;
use crate::recipe::Summary;
use crate::stats;

pub fn word(summary: Summary) -> &'static str {
    match summary {
        Summary::Geomean => "geomean",
        Summary::Mean => "mean",
    }
}

/// The bars that sum up some clusters. Only those count in which every series has a bar, so that all are compared alike.
fn bars_of(canvas: &mut Canvas, chart: &Chart, summary: Summary, members: &[&Cluster]) -> Vec<Bar> {
    let series: IndexSet<usize> = members.iter().flat_map(|cluster| &cluster.bars).map(|bar| bar.series).collect();
    // A segment that a stack does not have is 0, and series that colour categories never meet.
    let is_stacked = canvas.layer.is_stacked();
    let is_whole = |cluster: &&&Cluster| {
        !cluster.bars.is_empty() && (is_stacked || chart.stand_alone || cluster.bars.len() == series.len())
    };
    let whole: Vec<&Cluster> = members.iter().filter(is_whole).copied().collect();
    let word = word(summary);
    if whole.len() < members.len() {
        canvas.caveat(format!(
            "The {word} is of the {} of {} categories that have all their bars.",
            whole.len(),
            members.len()
        ));
    } else if members.iter().any(|cluster| cluster.position.is_none()) {
        canvas.caveat(format!("The {word} is of all {}.", counted(members.len(), "name")));
    }

    let mut by_series: IndexMap<usize, Vec<&Estimate>> = IndexMap::new();
    for bar in whole.iter().flat_map(|cluster| &cluster.bars) {
        by_series.entry(bar.series).or_default().push(&bar.estimate);
    }
    by_series.sort_keys();
    let mut bars = Vec::new();
    for (series, estimates) in by_series {
        let mut values: Vec<f64> = estimates.iter().map(|estimate| estimate.value).collect();
        if is_stacked {
            values.resize(whole.len(), 0.0);
        }
        let value = match summary {
            Summary::Mean => stats::mean(&values),
            Summary::Geomean if canvas.baselines.is_some() => chart.estimator.relation.geomean(&values),
            Summary::Geomean => stats::geomean(&values),
        };
        let Some(value) = value else {
            canvas.caveat("A series with values of 0 or less has no geomean.");
            let what = "has values of 0 or less, of which no geomean can be taken";
            canvas.warn_of_case(
                Code::NotPositive,
                what,
                "write `summary = \"mean\"`, or leave them out",
                &chart.series[series].name,
            );
            continue;
        };
        let mut estimate = Estimate { value, count: values.len(), is_summary: true, ..Estimate::default() };
        for member in estimates {
            estimate.evidence.add(&member.evidence);
        }
        bars.push(Bar { series, estimate });
    }
    bars
}

/// Where the groups of an axis repeat their inner names, as with a bar for each system, each name gets its summary.
pub fn clusters<'a>(
    canvas: &mut Canvas,
    chart: &Chart,
    summary: Summary,
    clusters: &[Cluster<'a>],
    categories: &mut Categories,
) -> Vec<Cluster<'a>> {
    let word = word(summary);
    let label = canvas.arrangement.label(word);
    let mut by_name: IndexMap<Cell, Vec<&Cluster>> = IndexMap::new();
    for cluster in clusters {
        by_name.entry(cluster.x).or_default().push(cluster);
    }
    let is_for_each_name = by_name.len() * 2 <= clusters.len();
    let mut summaries = Vec::new();
    if is_for_each_name {
        let labels: Vec<String> = by_name.keys().map(|&name| canvas.arrangement.label(&in_full(name))).collect();
        let first = categories.add_summary(&labels, Some(label));
        for (at, (x, members)) in by_name.into_iter().enumerate() {
            let bars = bars_of(canvas, chart, summary, &members);
            summaries.push(Cluster {
                position: Some(first + at as f64),
                x,
                group: Some(word.into()),
                bars,
                has_failure: false,
            });
        }
    } else {
        let position = Some(categories.add_summary(&[label], None));
        let bars = bars_of(canvas, chart, summary, &clusters.iter().collect::<Vec<_>>());
        summaries.push(Cluster { position, x: word.into(), group: None, bars, has_failure: false });
    }
    summaries
}
