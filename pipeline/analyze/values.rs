//! `[value]`: the result of an expression, or the cells of a row.

use super::Engine;
use super::calls::{Call, calls, only_call};
use super::cited::Taken;
use super::columns::{named_in, unlike_quotient};
use super::conditions::Condition;
use super::each::{Group, GroupRows};
use super::each_checks::Grouped;
use super::moves::Asked;
use super::outcome::Reader;
use super::sql::{Answer, quoted};
use super::suspects::{is_expense, may_be_suspect};
use super::value_rows::SharedByGroups;
use crate::base::diagnostic::{Code, Diagnostic, Result, Warnings, excerpt};
use crate::base::sql::select::{Select, enclosed};
use crate::base::sql::tokens;
use crate::frame::unit::Unit;
use crate::frame::{Better, Cell, Origin, Provenance, Rows, Value};
use crate::recipe::{ValueColumn, ValueSpec};
use crate::stats::Aggregate;
use crate::text::format::NumberFormat;
use crate::text::number::Precision;
use crate::text::{Formatting, NamedValue};
use indexmap::IndexMap;

/// A value before it has its key.
pub struct Computed {
    pub value: Value,
    pub provenance: Provenance,
    /// That of the column that it is a cell of.
    pub unit: Option<String>,
}

impl Computed {
    fn new(value: Value, provenance: Provenance) -> Self {
        Self { value, provenance, unit: None }
    }
}

/// How a value is shown.
#[derive(Clone, Copy)]
struct Style<'a> {
    precision: Option<Precision>,
    format: Option<&'a NumberFormat>,
}

impl GroupRows {
    /// `what` is taken over these rows.
    pub fn provenance(&self, what: &str) -> Provenance {
        let mut definition = format!("{what} over {}", self.table.name);
        if !self.description.is_empty() {
            definition += &format!(" where {}", self.description.join(" AND "));
        }
        Provenance::of(definition, Rows::new(&self.table, &self.rows[..]))
    }

    /// The cell of the one row, if there is a row.
    fn cell(&self, name: &str, warnings: &mut Warnings) -> Result<Computed> {
        let column = self.table.column(name)?;
        let mut doubts = Warnings::default();
        column.raise_doubts(self.rows.iter().copied(), &mut doubts);
        if let Origin::View { definition, .. } = &self.table.root().origin
            && Select::new(definition).expression_of(&column.name).is_some_and(is_expense)
        {
            doubts.retain(|doubt| doubt.code != Code::LostOutcome);
        }
        warnings.append(doubts);
        let value = match self.rows[..] {
            [] => Value::Null,
            [only] => column.get(only).to_value(),
            _ => {
                let message = format!("{} rows of `{}` would give one value", self.rows.len(), self.table.name);
                return Err(
                    Diagnostic::new(Code::UnfitRows, message).help("put each column of its key in braces in the name")
                );
            }
        };
        let mut provenance = self.provenance(&column.name);
        if let Origin::View { definition, .. } = &self.table.origin {
            provenance.definition +=
                &format!(", a view: {}", definition.split_whitespace().collect::<Vec<_>>().join(" "));
        }
        Ok(Computed { value, provenance, unit: column.unit.clone() })
    }
}

impl Engine<'_> {
    pub(super) fn value(&mut self, name: &str, spec: &ValueSpec) -> Result<()> {
        // All are found before any is stored, so that an attempt which meets a cycle leaves nothing.
        let mut named_values = Vec::new();
        let own = if spec.is.is_some() { "" } else { ValueColumn::VARIABLE };
        let style = Style { precision: Precision::of(spec.digits, spec.decimals), format: spec.format.as_ref() };
        let sql = spec.is.iter().chain(&spec.condition).chain(&spec.when).collect();
        let mut runs = IndexMap::new();
        let section = Grouped { heading: "value", name, from: spec.from.as_deref(), each: spec.each.as_ref(), sql };
        for group in self.checked_groups(name, own, &section)? {
            let absent = self.at(&["value", name, "when"], |engine| engine.absent(spec, &group))?;
            match (&spec.is, &spec.from) {
                (Some(is), _) => {
                    let computed = match absent {
                        Some(provenance) => Computed::new(Value::Null, provenance),
                        None => self
                            .at(&["value", name, "is"], |engine| engine.evaluate(name, is, spec, &group, &mut runs))?,
                    };
                    named_values.push(self.named(name, spec, &|pattern| group.fill(pattern), computed, style)?);
                }
                (None, Some(from)) => {
                    let found = self.selection(
                        from,
                        spec.condition.as_deref(),
                        &group,
                        Reader::new(&["value", name], &spec.statements),
                    )?;
                    for column in spec.columns_of(&found.table) {
                        let mut computed = self.at(&["value", name, "columns"], |engine| {
                            found.cell(&column.column, &mut engine.warnings)
                        })?;
                        if let Some(provenance) = &absent {
                            computed = Computed::new(Value::Null, provenance.clone());
                        }
                        let style = Style {
                            precision: Precision::of(column.digits, column.decimals).or(style.precision),
                            format: column.format.as_ref().or(style.format),
                        };
                        let fill = |pattern: &str| group.fill_with(pattern, own, &column.column);
                        named_values.push(self.named(name, spec, &fill, computed, style)?);
                    }
                }
                (None, None) => unreachable!("the recipe was validated"),
            }
        }
        for (key, named_value) in named_values {
            self.add_value(&key, named_value)?;
        }
        Ok(())
    }

    /// A value with its key. `fill` fills in the braces of a name.
    fn named(
        &self,
        name: &str,
        spec: &ValueSpec,
        fill: &dyn Fn(&str) -> String,
        mut computed: Computed,
        style: Style,
    ) -> Result<(String, NamedValue)> {
        if let Some(unit) = &spec.unit {
            let units = computed.unit.as_deref().and_then(Unit::known).zip(Unit::known(unit));
            if let (Some((own, wanted)), Some(x)) = (units, computed.value.cell().number())
                && own != wanted
            {
                let message = format!(
                    "this value is in {}, which cannot be converted to {unit}",
                    computed.unit.unwrap_or_default()
                );
                own.factor_to(&wanted)
                    .ok_or_else(|| self.recipe.place(&["value", name, "unit"]).error(Code::UnfitRows, message))?;
                computed.value = Cell::from(own.convert(x, &wanted)).to_value();
            }
            computed.unit = Some(unit.clone());
        }
        let alias = spec.name.as_ref().map(|alias| (fill(alias), spec.files.iter().map(|file| fill(file)).collect()));
        let mut named_value =
            self.named_value(computed.value, style.precision.unwrap_or_default(), computed.provenance);
        let place = || self.recipe.place(&["value", name, "format"]);
        match (style.format, named_value.value.cell()) {
            (None, _) | (_, Cell::Null) => {}
            // Columns of text beside those of numbers stay as they are.
            (_, Cell::Text(_)) if spec.is.is_none() => {}
            (_, Cell::Text(text)) => {
                let message = format!("`format` needs a number, but this value is the text {}", excerpt(text));
                return Err(place().error(Code::UnfitRows, message).help("remove `format`, or let `is` give a number"));
            }
            (Some(format), cell) => {
                let unit = computed.unit.as_deref();
                let number_style = format.0.own_style().or_precision(style.precision);
                let help = "say which unit the number is in, as in `unit = \"ms\"` or `unit = \"B\"`";
                number_style.check_unit(unit).map_err(|error| error.at(&place()).help(help))?;
                let x = cell.number().expect("the cell is neither NULL nor text");
                let numeral = format.around(number_style.show(x, unit, self.recipe.typography()));
                named_value.shown = numeral.to_string();
                named_value.numeral = Some(numeral);
                let formatting =
                    Formatting { format: format.clone(), unit: unit.map(String::from), precision: style.precision };
                named_value.formatting = Some(formatting.into());
            }
        }
        Ok((fill(name), NamedValue { raw: spec.raw, alias, ..named_value }))
    }

    /// Why the group's values are NULL, if `when` is false.
    fn absent(&mut self, spec: &ValueSpec, group: &Group) -> Result<Option<Provenance>> {
        let Some(when) = &spec.when else { return Ok(None) };
        let (truth, uses) = self.scalar(when, &group.parameters())?;
        if truth.cell().is_true() {
            return Ok(None);
        }
        Ok(Some(Provenance { uses, ..Provenance::defined_as(format!("absent, as this is false: {when}")) }))
    }

    /// Its subqueries may read any table.
    fn of_no_table(&mut self, is: &str, group: &Group, reader: Reader) -> Result<Computed> {
        let sql = format!("SELECT {}", enclosed(is));
        let parameters = &group.parameters();
        let answer = self.ask(&sql, parameters)?;
        for suspect in self.suspects_of(reader, &sql, &answer)? {
            let is_fine = suspect.message.code == Code::LostOutcome && is_expense(is);
            if !is_fine && self.rests_on(&suspect, Asked { sql: &sql, parameters, answer: &answer })? {
                self.warnings.add(suspect.message);
            }
        }
        self.check_pairing_of_values(is, &answer.values);
        let value = answer.columns[0].cells.iter().next().map_or(Value::Null, Cell::to_value);
        Ok(Computed::new(value, Provenance { uses: answer.values, ..Provenance::defined_as(is.trim()) }))
    }

    fn evaluate(
        &mut self,
        name: &str,
        is: &str,
        spec: &ValueSpec,
        group: &Group,
        known: &mut IndexMap<String, SharedByGroups>,
    ) -> Result<Computed> {
        let path = ["value", name];
        let reader = Reader::new(&path, &spec.statements);
        let key = group.fill(name);
        let Some(from) = &spec.from else {
            let computed = self.of_no_table(is, group, reader)?;
            if let [only] = &computed.provenance.uses[..]
                && let Some(taken) = self.taken.get(only)
            {
                self.taken.insert(key, taken.cited_by(is, spec));
            }
            return Ok(computed);
        };
        let found = self.selection(from, spec.condition.as_deref(), group, reader)?;
        let table = &found.table;
        let reads_numbers = named_in(table, is).any(|column| may_be_suspect(table, column));
        let mut calls = if table.counts_failures() { Vec::new() } else { calls(is) };
        self.check_pairing(reader, is, &calls, &found, group)?;
        let is_one_call = calls.len() == 1;
        let is_rate = spec.unit.as_ref().is_some_and(|unit| unit.contains('/'));
        if !is_rate && let Some(doubt) = unlike_quotient(is, &Vec::from_iter(named_in(table, is))) {
            self.warnings.add(doubt);
        }
        calls.retain(|call| call.aggregate.is_some_and(|aggregate| aggregate != Aggregate::Sum));
        if (reads_numbers || !calls.is_empty()) && !known.contains_key(&table.name) {
            let outcomes = self.outcomes(table, reader)?;
            known.insert(table.name.clone(), SharedByGroups::new(table, outcomes, spec.better));
        }
        if is_one_call && let Some(runs) = known.get(&table.name) {
            self.taken.insert(key.clone(), Taken::new(is, spec, &found, group, &runs.outcomes));
        }
        let mut rest = is.to_owned();
        for call in calls.iter().rev() {
            let Some(computed) = self.summarised(reader, is, call, &found, group, &mut known[&table.name])? else {
                continue;
            };
            if let Some(taken) = self.taken.get_mut(&key) {
                taken.counted = Some(computed.provenance.clone());
            }
            if let Some(own) = call.filter {
                let among = found.condition.as_deref().map(enclosed);
                let filter = Condition { own, among: among.as_deref(), parameters: &group.parameters() };
                self.check_condition(reader, table, filter)?;
            }
            if &is[call.bytes.clone()] == is.trim() {
                return Ok(computed);
            }
            // With `count`, it is still an aggregate, which has an answer on no rows too.
            let number = computed.value.cell().number().map_or("NULL".to_owned(), |x| format!("{x:?}"));
            rest.replace_range(call.bytes.clone(), &format!("(count(*) * 0 + {number})"));
        }

        let condition = found.condition.as_deref().unwrap_or("1");
        let sql = format!("SELECT {} FROM {} WHERE {condition}", enclosed(&rest), quoted(&found.table.name));
        let answer = self.ask(&sql, &group.parameters())?;
        self.check_pairing_with_own(&key, is, &answer.values);
        if calls.is_empty() || tokens::has_any(is, &["count", "sum", "total"]) {
            self.check_counted(&found.chosen(&group.parameters()), reader)?;
        }
        if let Some(runs) = known.get_mut(&table.name) {
            self.check_sql(is, &found, Asked { sql: &sql, parameters: &group.parameters(), answer: &answer }, runs)?;
        }
        of_answer(is, &found, answer)
    }
}

/// The one number that SQL has given for `is`.
fn of_answer(is: &str, found: &GroupRows, answer: Answer) -> Result<Computed> {
    let value = match answer.columns[0].cells.distinct()[..] {
        [] => Value::Null,
        [only] => only.to_value(),
        _ => {
            let message =
                format!("`{}` differs among the {} rows, but a value is one number", is.trim(), found.rows.len());
            return Err(Diagnostic::new(Code::UnfitRows, message)
                .help("use an aggregate such as median(), or pick one row with `where`"));
        }
    };
    let call = only_call(is);
    let measured = call.as_ref().map_or(Some(is.trim()), Call::column).and_then(|name| found.table.find(name));
    let mut provenance = Provenance { uses: answer.values, ..found.provenance(is.trim()) };
    if let (Some(column), Some(extreme @ (Aggregate::Min | Aggregate::Max))) =
        (measured, call.and_then(|call| call.aggregate))
    {
        let end = if extreme == Aggregate::Min { Better::Lower } else { Better::Higher };
        provenance.rows = provenance.rows.map(|rows| rows.led_by(column, end));
    }
    Ok(Computed { value, provenance, unit: measured.and_then(|column| column.unit.clone()) })
}
