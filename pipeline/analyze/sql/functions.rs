//! The functions that benchtex adds to SQL.

use rusqlite::functions::{Aggregate, Context, FunctionFlags};
use rusqlite::{Connection, Error, Result};

use super::{Link, cell_of};
use crate::base::diagnostic::excerpt;
use crate::data::number::{self, Precision, Rounding};
use crate::data::{Cell, Value};
use crate::stats::{self, Method, RankTest};

fn refusal(message: String) -> Error {
    Error::UserFunctionError(message.into())
}

fn number(context: &Context, at: usize, function: &str) -> Result<Option<f64>> {
    match cell_of(context.get_raw(at)) {
        Cell::Text(text) => Err(refusal(format!("{function}() needs numbers, but got the text {}", excerpt(text)))),
        cell => Ok(cell.number()),
    }
}

/// An aggregate's rows without NULLs, and the further arguments of its first row.
#[derive(Default)]
struct Sample {
    first: Vec<f64>,
    second: Vec<f64>,
    settings: Vec<Value>,
}

type Outcome = std::result::Result<Option<f64>, String>;

impl Sample {
    fn fraction(&self, default: f64) -> std::result::Result<f64, String> {
        let given = self.settings.first().map_or(Some(default), |setting| setting.cell().number());
        given
            .filter(|fraction| (0.0..=1.0).contains(fraction))
            .ok_or_else(|| "needs a second argument from 0 to 1".to_owned())
    }

    fn positive(&self) -> std::result::Result<&[f64], String> {
        match self.first.iter().find(|&&x| x <= 0.0) {
            Some(x) => {
                Err(format!("needs numbers above 0, but got {x}; leave such rows out, or raise them with max(x, 0.01)"))
            }
            None => Ok(&self.first),
        }
    }

    /// The settings are the level, the method and the seed.
    fn interval(&self, geometric: bool, end: usize) -> Outcome {
        let method = match self.settings.get(1).map(Value::cell) {
            None | Some(Cell::Text("t")) => Method::T,
            Some(Cell::Text("bootstrap")) => Method::Bootstrap,
            Some(other) => return Err(format!("knows the methods 't' and 'bootstrap', not `{other}`")),
        };
        let (level, seed) =
            (self.fraction(0.95)?, self.settings.get(2).and_then(|seed| seed.cell().number()).unwrap_or(0.0) as u64);
        let interval = if geometric {
            stats::geomean_interval(self.positive()?, level, method, seed)
        } else {
            stats::mean_interval(&self.first, level, method, seed)
        };
        Ok(interval.map(|interval| interval[end]))
    }

    fn wilcoxon(&self) -> Option<RankTest> {
        stats::wilcoxon(&self.first.iter().copied().zip(self.second.iter().copied()).collect::<Vec<_>>())
    }

    fn mann_whitney(&self) -> Option<RankTest> {
        stats::mann_whitney(self.first.iter().zip(&self.second).map(|(&x, &flag)| (x, flag != 0.0)).collect())
    }
}

#[derive(Clone, Copy)]
struct Statistic {
    name: &'static str,
    /// The arguments that vary by row.
    columns: usize,
    /// The least and the most arguments.
    arguments: (i32, i32),
    compute: fn(&Sample) -> Outcome,
}

impl Aggregate<Sample, Option<f64>> for Statistic {
    fn init(&self, context: &mut Context<'_>) -> Result<Sample> {
        Ok(Sample {
            settings: (self.columns..context.len()).map(|at| cell_of(context.get_raw(at)).to_value()).collect(),
            ..Sample::default()
        })
    }

    fn step(&self, context: &mut Context<'_>, sample: &mut Sample) -> Result<()> {
        if let (Some(first), Some(second)) =
            (number(context, 0, self.name)?, number(context, self.columns - 1, self.name)?)
        {
            sample.first.push(first);
            sample.second.extend((self.columns == 2).then_some(second));
        }
        if sample.first.len() > crate::base::limits::CELLS / 2 {
            Err(refusal(format!("{}() got too many rows", self.name)))
        } else {
            Ok(())
        }
    }

    fn finalize(&self, _: &mut Context<'_>, sample: Option<Sample>) -> Result<Option<f64>> {
        sample
            .map_or(Ok(None), |sample| (self.compute)(&sample))
            .map_err(|cause| refusal(format!("{}() {cause}", self.name)))
    }
}

fn statistics() -> [Statistic; 13] {
    let of = |name, columns, arguments, compute| Statistic { name, columns, arguments, compute };
    [
        of("mean", 1, (1, 1), (|s| Ok(stats::mean(&s.first))) as fn(&Sample) -> Outcome),
        of("median", 1, (1, 1), |s| Ok(stats::median(&s.first))),
        of("quantile", 1, (2, 2), |s| Ok(stats::quantile(&stats::sorted(&s.first), s.fraction(0.5)?))),
        of("stddev", 1, (1, 1), |s| Ok(stats::stddev(&s.first))),
        of("geomean", 1, (1, 1), |s| Ok(stats::geomean(s.positive()?))),
        of("ci_low", 1, (1, 4), |s| s.interval(false, 0)),
        of("ci_high", 1, (1, 4), |s| s.interval(false, 1)),
        of("geomean_ci_low", 1, (1, 4), |s| s.interval(true, 0)),
        of("geomean_ci_high", 1, (1, 4), |s| s.interval(true, 1)),
        of("wilcoxon_w", 2, (2, 2), |s| Ok(s.wilcoxon().map(|test| test.statistic))),
        of("wilcoxon_p", 2, (2, 2), |s| Ok(s.wilcoxon().map(|test| test.p))),
        of("mann_whitney_u", 2, (2, 2), |s| Ok(s.mann_whitney().map(|test| test.statistic))),
        of("mann_whitney_p", 2, (2, 2), |s| Ok(s.mann_whitney().map(|test| test.p))),
    ]
}

fn demangled(name: &str) -> String {
    let end = name.find('[').unwrap_or(name.len());
    let readable = cpp_demangle::Symbol::new(&name[..end])
        .ok()
        .filter(|_| name.starts_with("_Z"))
        .and_then(|symbol| symbol.demangle().ok());
    // SYCL names a kernel by the type-name symbol of its class.
    readable.map_or(name.to_owned(), |readable| {
        format!("{}{}", readable.trim_start_matches("typeinfo name for "), &name[end..])
    })
}

pub fn register(connection: &Connection, link: &Link) -> Result<()> {
    let flags = FunctionFlags::SQLITE_UTF8 | FunctionFlags::SQLITE_DETERMINISTIC;
    for statistic in statistics() {
        for count in statistic.arguments.0..=statistic.arguments.1 {
            connection.create_aggregate_function(statistic.name, count, flags, statistic)?;
        }
    }
    let link = link.clone();
    connection.create_scalar_function("val", 1, flags, move |context| {
        let (key, mut shared) = (cell_of(context.get_raw(0)).to_string(), link.get());
        let Some(value) = shared.values.get(&key).cloned() else {
            shared.absent_value = Some(key);
            return Err(refusal("no such value".to_owned()));
        };
        shared.asked.insert(key);
        Ok(value)
    })?;

    let second = |context: &Context, function| if context.len() > 1 { number(context, 1, function) } else { Ok(None) };
    for count in [1, 2] {
        connection.create_scalar_function("round_even", count, flags, move |context| {
            let decimals = second(context, "round_even")?.unwrap_or(0.0);
            Ok(number(context, 0, "round_even")?.map(|x| number::round_even(x, decimals as i32)))
        })?;
    }
    for (name, precision) in [("digits", Precision::Digits as fn(u8) -> Precision), ("decimals", Precision::Decimals)] {
        connection.create_scalar_function(name, 2, flags, move |context| {
            Ok(number::show(
                number(context, 0, name)?.into(),
                precision(second(context, name)?.unwrap_or(3.0) as u8),
                Rounding::HalfUp,
            ))
        })?;
    }
    // The bundled SQLite is built without its mathematical functions.
    type Unary = fn(f64) -> f64;
    let unary: [(&str, Unary); 7] = [
        ("ln", f64::ln),
        ("log2", f64::log2),
        ("log10", f64::log10),
        ("exp", f64::exp),
        ("sqrt", f64::sqrt),
        ("floor", f64::floor),
        ("ceil", f64::ceil),
    ];
    for (name, function) in unary {
        connection.create_scalar_function(name, 1, flags, move |context| {
            Ok(number(context, 0, name)?.map(function).filter(|x| x.is_finite()))
        })?;
    }
    connection.create_scalar_function("pow", 2, flags, move |context| {
        Ok(number(context, 0, "pow")?
            .zip(second(context, "pow")?)
            .map(|(base, exponent)| base.powf(exponent))
            .filter(|x| x.is_finite()))
    })?;
    connection.create_scalar_function("demangle", 1, flags, |context| {
        Ok(cell_of(context.get_raw(0)).text().map(demangled))
    })?;
    connection.create_scalar_function("regexp", 2, flags, |context| {
        let regex = context.get_or_create_aux(0, |pattern| regex::Regex::new(&cell_of(pattern).to_string()))?;
        Ok(Some(cell_of(context.get_raw(1)))
            .filter(|text| !text.is_null())
            .map(|text| regex.is_match(&text.to_string())))
    })?;
    connection.create_scalar_function("regexp_extract", 2, flags, |context| {
        let regex = context.get_or_create_aux(1, |pattern| regex::Regex::new(&cell_of(pattern).to_string()))?;
        let text = cell_of(context.get_raw(0)).to_string();
        Ok(regex
            .captures(&text)
            .and_then(|captures| captures.get(captures.len().min(2) - 1))
            .map(|part| part.as_str().to_owned()))
    })
}
