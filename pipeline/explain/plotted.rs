//! The numbers that figures show, by the names that `explain` takes and `diff` gives.

use indexmap::IndexMap;
use xxhash_rust::xxh3::Xxh3;

use crate::base::diagnostic::{Code, Diagnostic, Result};
use crate::figure::{Figure, Sheet};
use crate::frame::{Column, Provenance, Value};
use crate::stats;

/// Of a layer with more numbers, the values file has a summary of each series.
const MOST_STORED: usize = 20_000;
const MOST_SUGGESTED: usize = 10_000;

pub type Numbers = IndexMap<String, Value>;

/// Gives the records of one figure their addresses. The second of two that share one has `#2` after it.
#[derive(Default)]
struct Addresses(foldhash::HashMap<(String, &'static str), usize>);

impl Addresses {
    fn next(&mut self, sheet: &Sheet, record: u32) -> String {
        let address = sheet.address(record);
        let count = self.0.entry((address.clone(), sheet.main())).or_default();
        *count += 1;
        if *count == 1 { address } else { format!("{address}#{count}") }
    }
}

/// A subfigure's numbers belong to the figure that it is by itself.
fn own_sheets(figure: &Figure) -> impl Iterator<Item = &Sheet> {
    figure.sheets.iter().map(|sheet| &**sheet).filter(|sheet| sheet.figure == figure.name)
}

/// The checksum changes with any point, even if the rest does not.
fn summarise(sheet: &Sheet, numbers: &mut Numbers) {
    for (series, records) in sheet.series() {
        let mut add = |what: &str, value: Value| numbers.insert(sheet.name(&series, what), value);
        add("points", Value::Int(records.len() as i64));
        let mut checksum = Xxh3::new();
        for column in &sheet.table.columns {
            let values = column.numbers_in(&records);
            for value in &values {
                checksum.update(&value.to_le_bytes());
            }
            for (word, value) in
                [("least", stats::min(&values)), ("mean", stats::mean(&values)), ("greatest", stats::max(&values))]
            {
                if let Some(value) = value {
                    add(&format!("{word} {}", column.name), Value::Real(value));
                }
            }
        }
        add("checksum", Value::Text(format!("{:016x}", checksum.digest())));
    }
}

pub fn numbers(figure: &Figure) -> Numbers {
    let mut numbers = Numbers::new();
    let mut addresses = Addresses::default();
    for sheet in own_sheets(figure) {
        let columns: Vec<&Column> = sheet.value_columns().collect();
        if sheet.table.len() * columns.len() > MOST_STORED {
            summarise(sheet, &mut numbers);
            continue;
        }
        for record in 0..sheet.table.len() as u32 {
            let address = addresses.next(sheet, record);
            for column in columns.iter().filter(|column| !column.get(record).is_null()) {
                numbers.insert(sheet.name(&address, &column.name), column.get(record).to_value());
            }
        }
    }
    numbers
}

/// The number that `FIGURE[…]` names. `None` if no figure has that name.
pub fn find(figures: &[Figure], name: &str) -> Option<Result<(Value, Provenance)>> {
    let (figure, wanted) = name.strip_suffix(']')?.split_once('[')?;
    let figure = figures.iter().find(|known| known.name == figure)?;
    let tight = |text: &str| text.split(',').map(str::trim).collect::<Vec<_>>().join(",");
    let typed = format!("{}[{}]", figure.name, tight(wanted));
    let mut addresses = Addresses::default();
    let mut known = Vec::new();
    for sheet in own_sheets(figure) {
        for record in 0..sheet.table.len() as u32 {
            let address = addresses.next(sheet, record);
            if known.len() < MOST_SUGGESTED {
                known.push(sheet.name(&address, sheet.main()));
            }
            let address = tight(&address);
            for column in sheet.value_columns() {
                if sheet.name(&address, &column.name) == typed
                    || format!("{}[{address},{}]", figure.name, column.name) == typed
                {
                    return Some(Ok((column.get(record).to_value(), sheet.provenance(record, &column.name))));
                }
            }
        }
    }
    let error = Diagnostic::new(Code::UnknownName, format!("the figure `{}` has no point `{wanted}`", figure.name));
    let help = match (known.first(), figure.sheets.first()) {
        (Some(first), _) => format!("its first point is `{first}`"),
        (None, Some(part)) if part.figure != figure.name => format!("name one of its parts, such as `{}`", part.figure),
        _ => "it shows no numbers".to_owned(),
    };
    Some(Err(error.help(help).suggest(name, known)))
}
