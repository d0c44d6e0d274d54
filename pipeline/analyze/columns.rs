//! The columns that a section's keys name: an expression becomes a column, and names get their spelling.

use std::sync::Arc;

use super::Engine;
use super::formulas::{has_cases, is_test, reads_other_rows};
use super::outcome::Reader;
use super::sql::{operands, quoted};
use crate::base::diagnostic::{Code, Diagnostic, Result};
use crate::base::sql::select::{AVERAGES, enclosed};
use crate::base::sql::tokens::{self, Kind, Token, has_any};
use crate::frame::{Authority, Cell, CellDoubt, Cells, Column, Groups, Role, Table};
use crate::sniff::{numbers, spelling};

/// With fewer, asking SQLite about each row is as quick as anything.
const MANY_ROWS: usize = 1000;

/// `Time (s)` and `wall-time` may be headers, and are expressions only if no column has that name or all parts are columns.
fn is_expression(table: &Table, key: &str) -> bool {
    let tokens = tokens::tokens(key);
    let is_named_so = table
        .columns
        .iter()
        .any(|column| column.name.eq_ignore_ascii_case(key) || column.label.as_deref() == Some(key));
    let computes = tokens.iter().any(|token| token.kind == Kind::Sign || token.is("case"));
    let is_known = |(at, token): (usize, &Token)| {
        let is_function = tokens.get(at + 1).is_some_and(|next| next.is("(") && next.start == token.end());
        is_function || token.name().is_none_or(|name| table.find(name).is_some())
    };
    computes
        && !is_named_so
        && (table.find(key).is_none() || (tokens.iter().enumerate().all(is_known) && !key.contains(['[', '%'])))
}

/// The columns that some SQL names.
pub fn named_in<'t>(table: &'t Table, sql: &str) -> impl Iterator<Item = &'t Column> + use<'t> {
    let names = tokens::names(sql);
    table.columns.iter().filter(move |column| names.contains(&column.name.to_lowercase()))
}

/// Gives a computed column the doubts of its terms, and the kind of one that it only picks. `rows` are those of `table` that it has.
pub fn inherit(column: &mut Column, expression: &str, table: &Table, rows: &[u32]) {
    // The cases of a formula may hand on columns of unlike units as they are.
    let with_unit = Vec::from_iter(named_in(table, expression).filter(|term| term.unit.is_some()));
    let is_handed_on = |term: &&Column| {
        let is_only = |at: u32, row: u32| {
            with_unit.iter().all(|other| (other.get(row) == column.get(at)) == (other.name == term.name))
        };
        (0..).zip(rows).any(|(at, &row)| is_only(at, row) && term.get(row).number().is_some_and(|x| x != 0.0))
    };
    if has_cases(expression)
        && let Some(doubt) = unlike_among(&Vec::from_iter(with_unit.iter().copied().filter(is_handed_on)))
    {
        column.doubt_all(doubt);
    }
    for term in named_in(table, expression) {
        if term.is_measured() && only_picks(column, term, rows) {
            (column.unit, column.better) = (term.unit.clone(), term.better);
        }
        for doubt in &term.doubts {
            // `coalesce` may have filled what was absent.
            let is_meant = |(at, &row): (usize, &u32)| {
                let is_null = column.cells.get(at).is_null();
                let is_unused = column.covers_failure(at as u32)
                    && doubt.message.code == Code::LostOutcome
                    && (term.better.is_some() || is_null);
                doubt.rows[row as usize] && (!term.get(row).is_null() || is_null) && !is_unused
            };
            let doubt = CellDoubt::new(doubt.message.clone(), rows.iter().enumerate().map(is_meant));
            column.doubts.extend(doubt);
        }
    }
    // A text is no measure, and fails with no run.
    if column.cells.has_text() {
        column.on_failure.clear();
    }
}

/// Gives a computed column what follows from its expression, which names the columns `terms`.
pub fn describe_computed(column: &mut Column, expression: &str, terms: &[&Column]) {
    column.is_never_summed |= is_quotient(expression, terms);
    let ranks = |token: &Token| token.is_any(&["rank", "dense_rank", "row_number"]);
    column.is_rank =
        reads_other_rows(expression) && !is_test(expression) && tokens::tokens(expression).first().is_some_and(ranks);
    if !column.is_never_summed {
        column.side_of = side_of(expression, terms, false);
    }
    if let Some(doubt) = unlike_terms(expression, terms) {
        column.doubt_all(doubt);
    }
    if let [term] = terms
        && only_scales(expression)
    {
        column.better = column.better.or(term.better);
        column.is_never_summed |= term.is_never_summed;
        // Whatever its name says, `time_ms / 1000.0` is not in ms.
        if column.unit == term.unit && tokens::tokens(expression).iter().any(is_factor) {
            column.unit = None;
        }
    }
}

/// The measure that an expression hands on, and not just tests or counts, if that is of one tool or of one side of a pair.
pub fn side_of(expression: &str, terms: &[&Column], is_of_pair: bool) -> Option<String> {
    let picks_a_side = is_of_pair || terms.iter().any(|term| term.role == Role::Tool || term.side_of.is_some());
    if !picks_a_side || has_any(expression, &["count"]) {
        return None;
    }
    let mut tokens = tokens::unqualified(expression);
    tokens.retain(|token| token.kind != Kind::Number && !token.is_any(&["*", "/"]));
    let measure = |name: &str| {
        terms.iter().find(|term| (term.is_measured() || term.side_of.is_some()) && term.name.eq_ignore_ascii_case(name))
    };
    passed_on(&tokens).filter_map(Token::name).find_map(measure).map(|term| term.quantity())
}

/// The tokens that stand beside no comparison.
fn passed_on<'t, 's>(tokens: &'t [Token<'s>]) -> impl Iterator<Item = &'t Token<'s>> {
    let compares = |at: usize| tokens.get(at).is_some_and(|it| it.is_any(&["<", ">", "=", "!", "is", "between"]));
    (0..tokens.len()).filter(move |&at| !compares(at.wrapping_sub(1)) && !compares(at + 1)).map(|at| &tokens[at])
}

/// The first column of numbers above a `/`, other than in a guard, and the first below it.
fn divided<'t>(expression: &str, terms: &[&'t Column]) -> Option<[&'t Column; 2]> {
    let tokens = tokens::tokens(expression);
    let (above, below) = tokens.split_at(tokens.iter().position(|token| token.is("/"))?);
    let term = |token: &Token| {
        let name = token.name()?;
        terms.iter().find(|term| term.name.eq_ignore_ascii_case(name) && term.cells.kind() != "TEXT")
    };
    Some([passed_on(above).chain(above.last()).find_map(term)?, below.iter().find_map(term)?])
}

/// What the numbers of a formula multiply it by: 0.001 for that of `a / (b * 1000)`. One that is added or compared is none.
fn factors(formula: &str) -> Vec<f64> {
    let tokens = tokens::tokens(formula);
    let scales = |at: usize| tokens.get(at).is_some_and(|token| token.is_any(&["*", "/"]));
    // Whether each open bracket is a divisor, and whether the operand at hand is.
    let mut brackets = vec![];
    let mut divides = false;
    let mut factors = Vec::new();
    for (at, token) in tokens.iter().enumerate() {
        if token.is("(") {
            brackets.push(divides);
        } else if token.is(")") {
            divides = brackets.pop().unwrap_or(false);
        } else if token.kind == Kind::Sign && !token.is(".") {
            divides = brackets.last().copied().unwrap_or(false) != token.is("/");
        } else if token.kind == Kind::Number && (scales(at.wrapping_sub(1)) || scales(at + 1)) {
            factors.extend(token.text.replace('_', "").parse().map(|x: f64| if divides { 1.0 / x } else { x }));
        }
    }
    factors
}

/// As in `100.0 * 1024 * 1024 * 1024 * 1024`.
const MOST_FACTORS: usize = 5;

/// Whether some factors in a row of a formula make the one that is `needed`, or that in percent.
pub fn converts(formula: &str, needed: f64) -> bool {
    let factors = factors(formula);
    let is_needed = |run: &[f64]| {
        let over = run.iter().product::<f64>() / needed;
        (over - 1.0).abs() < 1e-3 || (over - 100.0).abs() < 0.1
    };
    needed == 1.0 || (1..=MOST_FACTORS).any(|length| factors.windows(length).any(is_needed))
}

/// Whether an expression is a quotient of two like things, as `a.time / b.time` is.
pub fn is_quotient(expression: &str, terms: &[&Column]) -> bool {
    divided(expression, terms).is_some_and(|[above, below]| above.unit == below.unit)
}

/// The doubt that an expression, which scales nothing, brings together columns in different units of one kind.
pub fn unlike_terms(expression: &str, terms: &[&Column]) -> Option<Diagnostic> {
    if has_any(expression, &["*", "/", "<", ">", "="]) || !has_any(expression, &["+", "-", ","]) {
        return None;
    }
    unlike_among(terms)
}

/// The doubt that a whole formula divides columns in different units of one kind, and has no factor for that.
pub fn unlike_quotient(formula: &str, terms: &[&Column]) -> Option<Diagnostic> {
    let [above, below] = divided(formula, terms)?;
    let needed = above.factor_to(below)?;
    if has_any(formula, &["val"]) || converts(formula, needed) {
        return None;
    }
    Some(operands::unlike_units(above, below, needed).help(format!(
        "write `{needed:?} *` before the quotient, in place of any other factor or `scale` that is meant to convert it"
    )))
}

fn unlike_among(terms: &[&Column]) -> Option<Diagnostic> {
    let first = terms.iter().find(|term| term.unit.is_some())?;
    let (other, factor) =
        terms.iter().find_map(|term| Some((term, term.factor_to(first).filter(|&factor| factor != 1.0)?)))?;
    Some(operands::unlike_units(first, other, factor))
}

/// A number other than 1.
pub fn is_factor(token: &Token) -> bool {
    token.kind == Kind::Number && token.text.parse() != Ok(1.0)
}

/// Whether an expression is a column or its average, times some numbers, as `time / 60.0` and `1e3 * avg(r.time)` are.
pub fn only_scales(expression: &str) -> bool {
    let tokens = tokens::tokens(expression);
    let Some(at) = tokens.iter().rposition(|token| token.name().is_some()) else { return false };
    let keeps_order = |token: &Token| token.kind != Kind::Sign || token.is_any(&["*", "(", ")", "."]);
    let is_kept = |pair: &[Token]| {
        pair[0].kind != Kind::Word || pair[1].is(".") || pair[0].is_any(&AVERAGES) || pair[0].is("max")
    };
    tokens[..at].iter().all(keeps_order)
        && tokens[..=at].windows(2).all(is_kept)
        && tokens[at..].iter().all(|token| keeps_order(token) || token.is("/"))
}

/// Whether a formula's cases give each of some runs its `term`, or else a number of its own or none.
fn only_picks(column: &Column, term: &Column, rows: &[u32]) -> bool {
    let mut taken =
        (0..).zip(rows).filter(|&(at, _)| !column.covers_failure(at) && !column.get(at).is_null()).peekable();
    !column.on_failure.is_empty() && taken.peek().is_some() && taken.all(|(at, &row)| column.get(at) == term.get(row))
}

/// The columns of `a + b - c`, each with its sign; `None` for any other expression.
fn terms<'t>(table: &'t Table, expression: &str) -> Option<Vec<(&'t Column, bool)>> {
    let tokens = tokens::tokens(expression);
    let mut terms = vec![(table.find(tokens.first()?.name()?)?, true)];
    for pair in tokens[1..].chunks(2) {
        let [sign, name] = pair else { return None };
        terms.push((table.find(name.name()?).filter(|_| sign.is("+") || sign.is("-"))?, sign.is("+")));
    }
    Some(terms)
}

impl Engine<'_> {
    /// A condition's cell for each row. One that reads only texts, such as statuses, is asked once for each different case.
    pub fn evaluate_cases(&mut self, table: &Arc<Table>, condition: &str) -> Result<Cells> {
        let named: Vec<&Column> = named_in(table, condition).collect();
        let needs_each_row = reads_other_rows(condition) || has_any(condition, &["_rowid_", "rowid"]);
        if table.len() < MANY_ROWS || needs_each_row || named.iter().any(|column| column.cells.kind() != "TEXT") {
            return self.evaluate_rows(table, condition);
        }
        let (case_of_row, count) =
            Groups::ids(&named.iter().map(|column| &column.cells).collect::<Vec<_>>(), table.len());
        let mut examples = vec![0; count];
        for (row, &case) in (0..).zip(&case_of_row) {
            examples[case as usize] = row;
        }
        let cases = Arc::new(table.subset(&format!("the cases of {}", table.name), examples, String::new()));
        self.database.add_table(&cases.name, &cases)?;
        let sql = format!("SELECT {} FROM {} AS {}", enclosed(condition), quoted(&cases.name), quoted(&table.name));
        match self.ask(&sql, &[]).map(|mut answer| answer.columns.swap_remove(0).cells) {
            Ok(cells) if cells.len() == count => Ok(cells.take(&case_of_row)),
            // The whole table gives the better message.
            _ => self.evaluate_rows(table, condition),
        }
    }

    pub fn evaluate_rows(&mut self, table: &Table, expression: &str) -> Result<Cells> {
        let order = if has_any(expression, &["over"]) { " ORDER BY _rowid_" } else { "" };
        let sql = format!("SELECT {} FROM {}{order}", enclosed(expression), quoted(&table.name));
        let cells = self.ask(&sql, &[])?.columns.swap_remove(0).cells;
        if cells.len() != table.len() {
            return Err(Diagnostic::new(Code::Sql, "SQL: this must be an expression on one row")
                .help("to merge rows, give `aggregate`, or make a [view]"));
        }
        Ok(cells)
    }

    /// Without a `reader`, only its cells are of use.
    pub(super) fn computed(&mut self, reader: Option<Reader>, table: &Arc<Table>, expression: &str) -> Result<Column> {
        let mut column = Column { role_from: Authority::Reader, ..Column::new(expression, Cells::default()) };
        let mut sql = expression.to_owned();
        if let Some(terms) = terms(table, expression) {
            let first = terms[0].0;
            sql = "0".to_owned();
            for (term, is_added) in &terms {
                sql += &format!(" {} {}", if *is_added { '+' } else { '-' }, quoted(&term.name));
                match term.factor_to(first) {
                    Some(1.0) => {}
                    Some(factor) => sql += &format!(" * {factor:?}"),
                    None => {
                        return Err(Diagnostic::new(
                            Code::UnfitRows,
                            format!("`{}` and `{}` measure different things", first.name, term.name),
                        ));
                    }
                }
            }
            column.unit = first.unit.clone().filter(|_| terms.iter().all(|(term, _)| term.unit.is_some()));
            column.better =
                first.better.filter(|_| terms.iter().all(|(term, is_added)| *is_added && term.better == first.better));
        }
        column.cells = self.evaluate_rows(table, &sql)?;
        column.on_failure = self.on_failure(table, &format!("{} ORDER BY _rowid_", quoted(&table.name)), &sql)?;
        if let Some(reader) = reader.filter(|_| reads_other_rows(expression)) {
            self.mark_other_rows(reader, table, &mut column)?;
        }
        describe_computed(&mut column, &sql, &Vec::from_iter(named_in(table, expression)));
        inherit(&mut column, expression, table, &table.all_rows());
        Ok(column)
    }

    /// The table, with the same rows, as a section reads it: with numbers in `measures`, and with `names` as they were written.
    pub fn with_columns(
        &mut self,
        reader: Option<Reader>,
        table: &Arc<Table>,
        measures: &[&str],
        names: &[&str],
    ) -> Result<Arc<Table>> {
        let mut changed = Vec::new();
        for &name in measures {
            match table.find(name) {
                _ if is_expression(table, name) => {
                    let mut column = self.computed(reader, table, name)?;
                    if let Some(doubt) = unlike_quotient(name, &Vec::from_iter(named_in(table, name))) {
                        column.doubt_all(doubt);
                    }
                    changed.push(column);
                }
                // `5.10` under `kernel` was taken for a version.
                Some(column)
                    if column.cells.kind() == "TEXT"
                        && column.role_from == Authority::Guess
                        && !names.contains(&name) =>
                {
                    let number = |cell: Cell| {
                        cell.text().and_then(numbers::plain).filter(|_| !spelling::is_padded(&cell.to_string()))
                    };
                    if column.cells.distinct().into_iter().all(|cell| cell.is_null() || number(cell).is_some()) {
                        changed.push(column.with_cells(column.cells.iter().map(number).collect()));
                    }
                }
                _ => {}
            }
        }
        for column in names.iter().filter_map(|name| table.find(name)) {
            let Some(written) = &column.spelling else { continue };
            let is_key = table.key.contains(&column.name) && !measures.contains(&column.name.as_str());
            changed.push(
                if is_key || (spelling::is_spelt_as_names(written) && !measures.contains(&column.name.as_str())) {
                    Column { unit: None, ..column.with_cells(written.clone()) }
                } else {
                    Column { spelling: None, ..column.clone() }
                },
            );
        }
        Ok(if changed.is_empty() { table.clone() } else { Arc::new(table.with_columns(changed)) })
    }
}
