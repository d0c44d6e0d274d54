//! The figures of one tool: alone, and against the baseline. Each keeps the rows that it rests on.

use std::sync::Arc;

use super::grid::{Grid, MISSING, SOLVED};
use crate::data::{Better, Cell, Value};
use crate::recipe::{Compare, Missing, Population, Timeouts};
use crate::stats;

pub type LeftOut = Arc<[(u32, &'static str)]>;

/// One number. `rows` are of the table of runs, or of ratios if `of_pairs`.
#[derive(Clone)]
pub struct Figure {
    pub name: String,
    pub value: Value,
    pub rows: Arc<[u32]>,
    pub left_out: LeftOut,
    pub of_pairs: bool,
    /// The rows are a bucket of the tool's runs.
    pub is_bucket: bool,
}

#[derive(Clone, Default)]
pub struct Figures(pub Vec<Figure>);

impl Figures {
    pub fn get(&self, name: &str) -> Cell<'_> {
        self.0.iter().find(|figure| figure.name == name).map_or(Cell::Null, |figure| figure.value.cell())
    }

    pub fn add<'a>(&mut self, name: &str, value: impl Into<Cell<'a>>, rows: &Arc<[u32]>) -> &mut Figure {
        let (name, value) = (name.to_owned(), value.into().to_value());
        self.0.push_mut(Figure {
            name,
            value,
            rows: rows.clone(),
            left_out: Arc::default(),
            of_pairs: false,
            is_bucket: false,
        })
    }

    fn count(&mut self, name: &str, rows: impl IntoIterator<Item = u32>) -> &mut Figure {
        let rows: Arc<[u32]> = rows.into_iter().collect();
        self.add(name, rows.len(), &rows)
    }
}

pub fn par_name(spec: &Compare) -> String {
    format!("par{}", spec.par.unwrap_or(2))
}

fn penalty(spec: &Compare) -> Option<f64> {
    Some(spec.limit? * f64::from(spec.par.unwrap_or(2)))
}

/// The figures of the runs at `places`, one for each benchmark of a family or of all.
pub fn alone(grid: &Grid, spec: &Compare, places: &[u32]) -> Figures {
    let (mut figures, count) = (Figures::default(), grid.benchmark_count() as u32);
    let such = |keep: &dyn Fn(usize, u32) -> bool| {
        places.iter().copied().filter(|&at| keep(at as usize, at % count)).collect::<Arc<[u32]>>()
    };
    let measures = |rows: &[u32]| rows.iter().map(|&at| grid.measure[at as usize]).collect::<Vec<f64>>();
    let mut buckets = vec![Vec::new(); grid.statuses.len()];
    places.iter().for_each(|&at| buckets[usize::from(grid.status[at as usize])].push(at));
    for (status, rows) in grid.statuses.iter().zip(buckets) {
        figures.count(status, rows).is_bucket = true;
    }
    let solved = figures.0[usize::from(SOLVED)].rows.clone();
    figures.count("not_solved", such(&|at, _| ![SOLVED, MISSING].contains(&grid.status[at])).iter().copied());
    figures.count("unique", solved.iter().copied().filter(|&at| grid.solvers[(at % count) as usize] == 1));

    if let Some(penalty) = penalty(spec) {
        let counted = such(&|_, benchmark| spec.missing == Missing::Unsolved || grid.run_by_all[benchmark as usize]);
        let costs: Vec<f64> = measures(&counted).into_iter().map(|x| if x.is_nan() { penalty } else { x }).collect();
        figures.add(&par_name(spec), stats::mean(&costs), &counted);
    }
    // Times add up; scores and rates are averaged.
    let total = |rows: &[u32]| {
        if spec.better == Better::Lower {
            (!rows.is_empty()).then(|| measures(rows).iter().sum())
        } else {
            stats::mean(&measures(rows))
        }
    };
    let common = such(&|_, benchmark| grid.is_common(benchmark));
    figures.add("time_solved", total(&solved), &solved);
    figures.add("time_common", total(&common), &common);
    figures
}

/// A tool and the baseline on one benchmark.
pub struct Pairing {
    /// What the ratio is taken of: the tool's measure and the baseline's. NaN outside the population.
    pub costs: [f64; 2],
    /// Above 1 if the tool is better; else why there is none.
    pub ratio: Result<f64, &'static str>,
    pub result: Option<&'static str>,
    solved: [bool; 2],
}

pub fn pairing(grid: &Grid, spec: &Compare, tools: [usize; 2], benchmark: u32) -> Pairing {
    let places = tools.map(|tool| grid.at(tool, benchmark));
    let (status, measures) = (places.map(|at| grid.status[at]), places.map(|at| grid.measure[at]));
    let solved = status.map(|status| status == SOLVED);
    let result = match solved {
        _ if status.contains(&MISSING) => None,
        [true, true]
            if (measures[0] - measures[1]).abs() <= (spec.tie + 1e-12) * measures[0].abs().min(measures[1].abs()) =>
        {
            Some("tie")
        }
        [true, true] => {
            Some(if spec.better.cost(measures[0]) < spec.better.cost(measures[1]) { "win" } else { "loss" })
        }
        [true, false] => Some("win"),
        [false, true] => Some("loss"),
        [false, false] => None,
    };
    let outside = match (spec.population, solved) {
        _ if status[0] == MISSING => Some("the tool never ran it"),
        _ if status[1] == MISSING => Some("the baseline never ran it"),
        (Population::All, _) | (Population::Either, [true, _] | [_, true]) => None,
        (_, [false, false]) => Some("neither solved it"),
        (_, [false, _]) => Some("the tool did not solve it"),
        (_, [_, false]) => Some("the baseline did not solve it"),
        (Population::Common, _) if !grid.is_common(benchmark) => Some("another tool did not solve it"),
        _ => None,
    };
    if let Some(reason) = outside {
        return Pairing { costs: [f64::NAN; 2], ratio: Err(reason), result, solved };
    }
    let unsolved = if spec.timeouts == Timeouts::Penalty { penalty(spec) } else { spec.limit };
    let costs = measures.map(|x| if x.is_nan() { unsolved.unwrap_or(f64::NAN) } else { x });
    let raised = costs.map(|x| spec.floor.map_or(x, |floor| x.max(floor)));
    let ratio =
        if raised.iter().all(|&x| x > 0.0) { Ok(advantage(spec, raised)) } else { Err("a measure is 0 or less") };
    Pairing { costs, ratio, result, solved }
}

fn advantage(spec: &Compare, [tool, baseline]: [f64; 2]) -> f64 {
    if spec.better == Better::Lower { baseline / tool } else { tool / baseline }
}

/// The figures of some pairings, each given with its row in the table of ratios.
pub fn against_baseline(spec: &Compare, pairings: &[(u32, &Pairing)]) -> Figures {
    let mut figures = Figures::default();
    let such = |keep: &dyn Fn(&Pairing) -> bool| {
        pairings.iter().filter(|(_, pairing)| keep(pairing)).map(|(row, _)| *row).collect::<Vec<u32>>()
    };
    for (name, result) in [("wins", "win"), ("losses", "loss"), ("ties", "tie")] {
        figures.count(name, such(&|pairing| pairing.result == Some(result)));
    }
    for (name, solved) in [("both", [true, true]), ("only_tool", [true, false]), ("only_baseline", [false, true])] {
        figures.count(name, such(&|pairing| pairing.solved == solved && pairing.result.is_some()));
    }
    let left_out = |keep: &dyn Fn(&Pairing) -> bool| -> LeftOut {
        pairings
            .iter()
            .filter_map(|(row, pairing)| Some((*row, pairing.ratio.err().filter(|_| keep(pairing))?)))
            .collect()
    };

    let ratios: Vec<f64> = pairings.iter().filter_map(|(_, pairing)| pairing.ratio.ok()).collect();
    let interval = stats::geomean_interval(&ratios, spec.confidence.unwrap_or(0.95), spec.interval, spec.seed);
    let of_ratios = crate::cells![
        stats::geomean(&ratios),
        interval.map(|ends| ends[0]),
        interval.map(|ends| ends[1]),
        ratios.len(),
        stats::min(&ratios),
        stats::max(&ratios)
    ];
    let (rows, reasons) = (such(&|pairing| pairing.ratio.is_ok()).into(), left_out(&|_| true));
    for (name, value) in
        ["speedup", "speedup_low", "speedup_high", "speedup_n", "speedup_min", "speedup_max"].into_iter().zip(of_ratios)
    {
        figures.add(name, value, &rows).left_out = reasons.clone();
    }

    // A zero is no obstacle to a sum or a difference.
    let pairs: Vec<(f64, f64)> =
        pairings.iter().map(|(_, pairing)| pairing.costs.into()).filter(|pair: &(f64, f64)| !pair.0.is_nan()).collect();
    let (sums, test) =
        (pairs.iter().fold([0.0; 2], |sums, pair| [sums[0] + pair.0, sums[1] + pair.1]), stats::wilcoxon(&pairs));
    let of_pairs = crate::cells![
        advantage(spec, sums),
        test.map(|test| test.statistic),
        test.map(|test| test.p),
        test.map(|test| test.p)
    ];
    let (rows, reasons) =
        (such(&|pairing| !pairing.costs[0].is_nan()).into(), left_out(&|pairing| pairing.costs[0].is_nan()));
    for (name, value) in ["ratio_of_sums", "w", "p", "p_holm"].into_iter().zip(of_pairs) {
        figures.add(name, value, &rows).left_out = reasons.clone();
    }
    figures.0.iter_mut().for_each(|figure| figure.of_pairs = true);
    figures
}
