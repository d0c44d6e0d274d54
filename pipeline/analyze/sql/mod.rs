//! SQLite as the recipe's expression language. It can read the engine's tables and do nothing else.

mod average;
mod dates;
mod division;
mod friedman;
mod functions;
mod membership;
pub mod operands;
mod statistics;
mod vtab;

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Instant;

use indexmap::IndexSet;
use rusqlite::config::DbConfig;
use rusqlite::hooks::{AuthAction, AuthContext, Authorization};
use rusqlite::limits::Limit;
use rusqlite::types::{Assign, ToSql, ValueRef};
use rusqlite::{Connection, Statement};

use crate::base::diagnostic::{Code, Diagnostic};
use crate::base::limits;
use crate::frame::{Cell, Cells, Column, Table, Value};
use crate::text::number::Rounding;

/// What SQLite's callbacks and the engine tell each other.
#[derive(Default)]
struct Shared {
    values: foldhash::HashMap<String, Value>,
    /// The keys that `val` was asked for, the last perhaps in vain.
    asked: IndexSet<String>,
    absent_value: Option<String>,
    /// Tables and columns.
    read: IndexSet<(String, String)>,
    deadline: Option<Instant>,
}

#[derive(Clone, Default)]
struct Link(Arc<Mutex<Shared>>);

impl Link {
    fn get(&self) -> MutexGuard<'_, Shared> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[derive(Default)]
pub struct Answer {
    pub columns: Vec<Column>,
    /// For each column that is passed through unchanged, its table and name.
    pub sources: Vec<Option<(String, String)>>,
    pub read: Vec<(String, String)>,
    pub values: Vec<String>,
}

impl Answer {
    pub fn len(&self) -> usize {
        self.columns[0].cells.len()
    }

    /// Its columns with no rows.
    pub fn emptied(&self) -> Self {
        Self { columns: self.columns.iter().map(|column| column.take(&[])).collect(), ..Self::default() }
    }

    /// For each column, whether each cell is not the one that `other` gives for its column and row.
    pub fn differing<'a>(&self, other: impl Fn(usize, usize) -> Option<Cell<'a>>) -> Vec<Vec<bool>> {
        let of_column = |(at, column): (usize, &Column)| {
            column.cells.iter().enumerate().map(|(row, cell)| other(at, row) != Some(cell)).collect()
        };
        self.columns.iter().enumerate().map(of_column).collect()
    }
}

pub enum Failure {
    NeedsTable(String),
    NeedsValue(String),
    NoColumn(String),
    Other(String),
}

impl From<rusqlite::Error> for Failure {
    fn from(error: rusqlite::Error) -> Self {
        let message = match error {
            rusqlite::Error::SqlInputError { msg, .. } => msg,
            rusqlite::Error::MultipleStatement => "only one statement is allowed".to_owned(),
            other => other.to_string(),
        };
        if let Some(table) = message.strip_prefix("no such table: ") {
            Failure::NeedsTable(table.trim_start_matches("main.").to_owned())
        } else if let Some(column) = message.strip_prefix("no such column: ") {
            Failure::NoColumn(column.to_owned())
        } else if message == "interrupted" {
            let seconds = limits::query_time().as_secs_f64();
            Failure::Other(format!(
                "the query ran longer than {seconds} s, which is the limit (BENCHTEX_QUERY_SECONDS raises it)"
            ))
        } else if message.contains("authoriz") || message.contains("may not be modified") {
            Failure::Other(ONLY_SELECT.to_owned())
        } else {
            Failure::Other(message)
        }
    }
}

const ONLY_SELECT: &str = "only SELECT is allowed";
const TEXT_BYTES: usize = 256 << 20;

pub fn quoted(name: &str) -> String {
    format!("\"{}\"", name.replace('"', "\"\""))
}

/// A name as users would type it.
pub fn quoted_if_needed(name: &str) -> String {
    let is_plain = name.starts_with(|c: char| c.is_ascii_alphabetic())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    if is_plain && !is_keyword(name) { name.to_owned() } else { quoted(name) }
}

/// Whether SQLite takes a plain word, such as `check` or `group`, for something else than a column.
fn is_keyword(word: &str) -> bool {
    let sql = format!("SELECT {word} FROM (SELECT 'column' AS {})", quoted(word));
    let found = rusqlite::Connection::open_in_memory()
        .and_then(|database| database.query_row(&sql, [], |row| row.get::<_, String>(0)));
    !found.is_ok_and(|found| found == "column")
}

pub fn literal(cell: Cell) -> String {
    match cell {
        Cell::Null => "NULL".to_owned(),
        Cell::Text(text) => format!("'{}'", text.replace('\'', "''")),
        number => number.to_string(),
    }
}

fn cell_of(value: ValueRef<'_>) -> Cell<'_> {
    match value {
        ValueRef::Null => Cell::Null,
        ValueRef::Integer(n) => Cell::Int(n),
        ValueRef::Real(x) => x.into(),
        ValueRef::Text(bytes) | ValueRef::Blob(bytes) => Cell::Text(str::from_utf8(bytes).unwrap_or("\u{fffd}")),
    }
}

impl ToSql for Cell<'_> {
    fn to_sql(&self, target: Assign) -> rusqlite::Result<()> {
        let value = match *self {
            Cell::Null => ValueRef::Null,
            Cell::Int(n) => ValueRef::Integer(n),
            Cell::Real(x) => ValueRef::Real(x),
            Cell::Text(text) => ValueRef::Text(text.as_bytes()),
        };
        value.to_sql(target)
    }
}

impl ToSql for Value {
    fn to_sql(&self, target: Assign) -> rusqlite::Result<()> {
        self.cell().to_sql(target)
    }
}

fn authorize(link: &Link, context: AuthContext) -> Authorization {
    match context.action {
        AuthAction::Read { table_name, column_name } => {
            _ = link.get().read.insert((table_name.to_owned(), column_name.to_owned()))
        }
        // The same inputs must give the same bytes.
        AuthAction::Function { function_name: "load_extension" | "random" | "randomblob" } => {
            return Authorization::Deny;
        }
        // SQLite asks for this when it first meets a virtual table.
        AuthAction::Update { table_name: "sqlite_master", .. } => {}
        AuthAction::Select | AuthAction::Function { .. } | AuthAction::Recursive => {}
        _ => return Authorization::Deny,
    }
    Authorization::Allow
}

pub struct Database {
    connection: Connection,
    link: Link,
}

fn internal(error: rusqlite::Error) -> Diagnostic {
    Diagnostic::new(Code::Internal, format!("SQLite failed: {error}"))
}

impl Database {
    pub fn new(rounding: Rounding) -> Result<Self, Diagnostic> {
        let open = || {
            let mut connection = Connection::open_in_memory()?;
            let link = Link::default();
            // Else a misspelt "column" is a string, which sums to 0.
            connection.set_db_config(DbConfig::SQLITE_DBCONFIG_DQS_DML, false)?;
            connection.set_limit(Limit::SQLITE_LIMIT_ATTACHED, 0)?;
            connection.set_limit(Limit::SQLITE_LIMIT_LENGTH, limits::SMALL_FILE_BYTES as i32)?;
            connection.execute_batch("PRAGMA temp_store = MEMORY; PRAGMA hard_heap_limit = 2000000000")?;
            functions::register(&connection, &link, rounding)?;
            statistics::register(&connection)?;
            friedman::register(&connection)?;
            average::register(&connection)?;
            dates::register(&connection)?;
            let reads = link.clone();
            let clock = link.clone();
            connection.authorizer(Some(move |context: AuthContext| authorize(&reads, context)))?;
            connection.progress_handler(
                2000,
                Some(move || clock.get().deadline.is_some_and(|deadline| Instant::now() > deadline)),
            )?;
            Ok(Self { connection, link })
        };
        open().map_err(internal)
    }

    /// Makes a table readable under `name`, in place of any before it.
    pub fn add_table(&self, name: &str, table: &Arc<Table>) -> Result<(), Diagnostic> {
        vtab::register(&self.connection, name, table).map_err(internal)
    }

    pub fn add_value(&self, key: &str, value: &Value) {
        self.link.get().values.insert(key.to_owned(), value.clone());
    }

    /// `parameters` are the values of `:name`.
    pub fn query(&self, sql: &str, parameters: &[(&str, Cell)]) -> Result<Answer, Failure> {
        {
            let mut shared = self.link.get();
            shared.asked.clear();
            shared.read.clear();
            shared.deadline = Instant::now().checked_add(limits::query_time());
        }
        let mut statement = self.connection.prepare(&membership::shielded(sql))?;
        if !statement.readonly() || statement.column_count() == 0 {
            return Err(Failure::Other(ONLY_SELECT.to_owned()));
        }
        for at in 1..=statement.parameter_count() {
            let name = statement.parameter_name(at).unwrap_or("?").to_owned();
            let unknown = || Failure::Other(format!("`{name}` is not a part of the section's name in braces"));
            let (_, cell) = parameters.iter().find(|(known, _)| name.get(1..) == Some(known)).ok_or_else(unknown)?;
            statement.raw_bind_parameter(at, *cell)?;
        }
        let mut columns: Vec<Column> =
            statement.column_names().map(|name| Column::new(membership::as_typed(name), Cells::default())).collect();
        let source = |column: rusqlite::ColumnMetadata| {
            Some((column.table_name()?.to_owned(), column.origin_name()?.to_owned()))
        };
        let sources = statement.columns_with_metadata().map(source).collect();
        let fetched = fetch(&mut statement, &mut columns);
        let mut shared = self.link.get();
        if let Some(key) = shared.absent_value.take() {
            return Err(Failure::NeedsValue(key));
        }
        fetched?;
        Ok(Answer { columns, sources, read: shared.read.drain(..).collect(), values: shared.asked.drain(..).collect() })
    }
}

fn fetch(statement: &mut Statement, columns: &mut [Column]) -> Result<(), Failure> {
    let most = limits::ROWS.min(limits::CELLS / columns.len());
    let mut rows = statement.raw_query();
    let mut count = 0;
    let mut text_bytes = 0;
    while let Some(row) = rows.next()? {
        count += 1;
        for (at, column) in columns.iter_mut().enumerate() {
            let cell = cell_of(row.get_ref(at)?);
            // A repeated text is stored once, so only a long one is a danger.
            text_bytes += cell.text().map_or(0, str::len).saturating_sub(256);
            column.cells.push(cell);
        }
        if count > most || text_bytes > TEXT_BYTES {
            return Err(Failure::Other(format!(
                "the query gives more than {most} rows or {} MiB of long texts, which is the limit",
                TEXT_BYTES >> 20
            )));
        }
    }
    Ok(())
}
