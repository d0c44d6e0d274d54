//! The functions of one row that benchtex adds to SQL.

use rusqlite::functions::{Context, FunctionFlags};
use rusqlite::{Connection, Error, Result};

use super::{Link, cell_of};
use crate::base::diagnostic::excerpt;
use crate::frame::{Cell, Value};
use crate::text::number::{self, Precision, Rounding};

pub const FLAGS: FunctionFlags = FunctionFlags::SQLITE_UTF8.union(FunctionFlags::SQLITE_DETERMINISTIC);

pub fn refusal(message: String) -> Error {
    Error::UserFunctionError(message.into())
}

pub fn no_number(function: &str, text: &str) -> Error {
    refusal(format!("{function}() needs numbers, but got the text {}", excerpt(text)))
}

pub fn number(context: &Context, at: usize, function: &str) -> Result<Option<f64>> {
    match cell_of(context.get_raw(at)) {
        Cell::Text(text) => Err(no_number(function, text)),
        cell => Ok(cell.number()),
    }
}

fn demangled(name: &str) -> String {
    if !name.starts_with("_Z") {
        return name.to_owned();
    }
    let end = name.find('[').unwrap_or(name.len());
    let readable = cpp_demangle::Symbol::new(&name[..end]).ok().and_then(|symbol| symbol.demangle().ok());
    // SYCL names a kernel by the type-name symbol of its class.
    readable.map_or(name.to_owned(), |readable| {
        format!("{}{}", readable.trim_start_matches("typeinfo name for "), &name[end..])
    })
}

pub fn register(connection: &Connection, link: &Link, rounding: Rounding) -> Result<()> {
    let link = link.clone();
    connection.create_scalar_function("val", 1, FLAGS, move |context| {
        let key = cell_of(context.get_raw(0)).to_string();
        let mut shared = link.get();
        let Some(value) = shared.values.get(&key).cloned() else {
            shared.absent_value = Some(key);
            return Err(refusal("no such value".to_owned()));
        };
        shared.asked.insert(key);
        Ok(value)
    })?;
    register_rounding(connection, rounding)?;
    register_mathematics(connection)?;
    register_text(connection)
}

fn register_rounding(connection: &Connection, rounding: Rounding) -> Result<()> {
    for count in [1, 2] {
        connection.create_scalar_function("round_even", count, FLAGS, |context| {
            let decimals = if context.len() > 1 { number(context, 1, "round_even")? } else { None };
            Ok(number(context, 0, "round_even")?.map(|x| number::round_even(x, decimals.unwrap_or(0.0) as i32)))
        })?;
    }
    for (name, precision) in [("digits", Precision::Digits as fn(u8) -> Precision), ("decimals", Precision::Decimals)] {
        connection.create_scalar_function(name, 2, FLAGS, move |context| {
            let precision = precision(number(context, 1, name)?.unwrap_or(3.0) as u8);
            Ok(number::show(number(context, 0, name)?.into(), precision, rounding))
        })?;
    }
    Ok(())
}

/// The bundled SQLite is built without its mathematical functions.
fn register_mathematics(connection: &Connection) -> Result<()> {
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
        connection.create_scalar_function(name, 1, FLAGS, move |context| {
            Ok(number(context, 0, name)?.map(function).filter(|x| x.is_finite()))
        })?;
    }
    connection.create_scalar_function("pow", 2, FLAGS, |context| {
        let operands = number(context, 0, "pow")?.zip(number(context, 1, "pow")?);
        Ok(operands.map(|(base, exponent)| base.powf(exponent)).filter(|x| x.is_finite()))
    })?;
    connection.create_scalar_function("div", 2, FLAGS, |context| {
        if let (Cell::Int(dividend), Cell::Int(divisor)) = (cell_of(context.get_raw(0)), cell_of(context.get_raw(1))) {
            return Ok(Cell::from(dividend.checked_div(divisor)).to_value());
        }
        let operands = number(context, 0, "div")?.zip(number(context, 1, "div")?);
        Ok::<Value, _>(
            Cell::from(operands.map(|(dividend, divisor)| (dividend / divisor).trunc())).simplified().to_value(),
        )
    })
}

fn register_text(connection: &Connection) -> Result<()> {
    connection.create_scalar_function("demangle", 1, FLAGS, |context| {
        Ok(cell_of(context.get_raw(0)).text().map(demangled))
    })?;
    connection.create_scalar_function("regexp", 2, FLAGS, |context| {
        let regex = context.get_or_create_aux(0, |pattern| regex::Regex::new(&cell_of(pattern).to_string()))?;
        Ok(Some(cell_of(context.get_raw(1)))
            .filter(|text| !text.is_null())
            .map(|text| regex.is_match(&text.to_string())))
    })?;
    connection.create_scalar_function("regexp_extract", 2, FLAGS, |context| {
        let regex = context.get_or_create_aux(1, |pattern| regex::Regex::new(&cell_of(pattern).to_string()))?;
        let text = cell_of(context.get_raw(0)).to_string();
        Ok(regex
            .captures(&text)
            .and_then(|captures| captures.get(captures.len().min(2) - 1))
            .map(|part| part.as_str().to_owned()))
    })
}
