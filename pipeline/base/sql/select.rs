//! The few questions that benchtex asks of a SELECT's shape.

use super::tokens::{Kind, Token, between, outermost, tokens};

const AFTER_WHERE: [&str; 8] = ["group", "having", "window", "order", "limit", "union", "except", "intersect"];
const AFTER_ORDER: [&str; 5] = ["limit", "rows", "range", "groups", ";"];
const BEFORE_OPERANDS: [&str; 11] =
    ["select", "distinct", "all", "by", "and", "or", "not", "is", "like", "from", "join"];
pub const AVERAGES: [&str; 5] = ["avg", "mean", "median", "geomean", "iqm"];

/// In parentheses, and safe from a `--` comment at its end.
pub fn enclosed(expression: &str) -> String {
    format!("({expression}\n)")
}

pub struct Select<'a> {
    sql: &'a str,
    tokens: Vec<Token<'a>>,
}

impl<'a> Select<'a> {
    pub fn new(sql: &'a str) -> Self {
        Self { sql, tokens: tokens(sql) }
    }

    fn text_of(&self, tokens: &[Token]) -> Option<&'a str> {
        super::tokens::text_of(self.sql, tokens)
    }

    fn clause(&self, keyword: &str) -> Option<usize> {
        let start = outermost(&self.tokens).find(|token| token.is(keyword))?.start;
        self.tokens.iter().position(|token| token.start == start)
    }

    pub fn is_ordered(&self) -> bool {
        self.tokens.windows(2).any(|pair| pair[0].is("order") && pair[1].is("by"))
    }

    /// The names that follow FROM or JOIN, in lower case.
    pub fn tables(&self) -> Vec<String> {
        let after_keyword = self.tokens.windows(2).filter(|pair| pair[0].is("from") || pair[0].is("join"));
        after_keyword.filter_map(|pair| pair[1].name()).map(str::to_lowercase).collect()
    }

    /// Whether it reads a table more than once, as a join of a table with itself does.
    pub fn rereads(&self) -> bool {
        let listed = between(&self.tokens, &["from", "join"], &["on", "using", "where", "select", "group", "order"]);
        let starts_table = |pair: &&[Token]| pair[0].is_any(&["from", "join", ","]);
        let names = Vec::from_iter(listed.windows(2).filter(starts_table).filter_map(|pair| pair[1].name()));
        (0..names.len()).any(|at| names[..at].iter().any(|name| name.eq_ignore_ascii_case(names[at])))
    }

    pub fn joins_a_table_to_itself(&self) -> bool {
        let own = Vec::from_iter(outermost(&self.tokens).copied());
        self.rereads()
            && between(&own, &["from"], &["where", "group", "order", "select"])
                .iter()
                .any(|it| it.is_any(&["join", ","]))
    }

    fn has_no_subquery(&self) -> bool {
        self.tokens.iter().filter(|token| token.is("select")).count() == 1
    }

    /// The tokens that say which rows of which tables go together.
    fn joining(&self) -> Vec<Token<'a>> {
        between(&self.tokens, &["from"], &["select", "group", "order"])
    }

    /// Whether it may join on a column.
    pub fn joins_on(&self, column: &str) -> bool {
        let is_it = |token: &Token| token.name().is_some_and(|name| name.eq_ignore_ascii_case(column));
        self.joining().iter().any(|token| token.is("natural") || is_it(token))
    }

    /// Whether it chooses pairs by a column of both their sides, as `a.time < b.time` does.
    pub fn compares_sides(&self, column: &str) -> bool {
        let joining = self.joining();
        let is_it = |named: &&[Token]| {
            named[1].is(".") && named[2].name().is_some_and(|name| name.eq_ignore_ascii_case(column))
        };
        let sides = Vec::from_iter(joining.windows(3).filter(is_it).map(|named| named[0]));
        sides.iter().any(|side| !side.is(sides[0].text)) && self.has_no_subquery()
    }

    /// What follows its own WHERE.
    pub fn condition(&self) -> Option<&'a str> {
        let start = self.clause("where")? + 1;
        let end = AFTER_WHERE.iter().filter_map(|keyword| self.clause(keyword)).filter(|&at| at > start).min();
        self.text_of(&self.tokens[start..end.unwrap_or(self.tokens.len())])
    }

    pub fn has_limit(&self) -> bool {
        self.clause("limit").is_some()
    }

    /// The same with NULLS LAST after each ascending term of an ORDER BY that `is_meant`.
    pub fn with_nulls_last(&self, is_meant: impl Fn(&str) -> bool) -> String {
        let mut ends = Vec::new();
        for at in (1..self.tokens.len()).filter(|&at| self.tokens[at - 1].is("order") && self.tokens[at].is("by")) {
            let (mut start, mut depth) = (at + 1, 0);
            for end in at + 1..=self.tokens.len() {
                let token = self.tokens.get(end);
                depth += token.map_or(0, Token::nesting);
                let is_last = token.is_none_or(|token| depth < 0 || (depth == 0 && token.is_any(&AFTER_ORDER)));
                if is_last || (depth == 0 && self.tokens[end].is(",")) {
                    let term = &self.tokens[start..end];
                    let is_plain = term.last().is_some_and(|last| !last.is_any(&["desc", "first", "last"]));
                    if is_plain && self.text_of(term).is_some_and(&is_meant) {
                        ends.push(self.tokens[end - 1].end());
                    }
                    start = end + 1;
                }
                if is_last {
                    break;
                }
            }
        }
        ends.sort_unstable();
        let mut sql = self.sql.to_owned();
        for &end in ends.iter().rev() {
            sql.insert_str(end, " NULLS LAST");
        }
        sql
    }

    /// The same with more columns at the end.
    pub fn with_columns(&self, more: &str) -> Option<String> {
        let (columns, rest) = self.sql.split_at(self.tokens[self.clause("from")?].start);
        Some(format!("{columns}, {more} {rest}"))
    }

    /// The first expression that it gives this name, unless that is just a column of the name.
    pub fn expression_of(&self, name: &str) -> Option<&'a str> {
        let is_name = |token: &Token| token.name().is_some_and(|found| found.eq_ignore_ascii_case(name));
        let is_alias = |(at, pair): (usize, &[Token])| {
            let ends_item = self.tokens.get(at + 2).is_some_and(|next| next.is_any(&[",", "from"]));
            let follows_operand = pair[0].kind != Kind::Sign && !pair[0].is_any(&BEFORE_OPERANDS);
            is_name(&pair[1]) && (pair[0].is_any(&["as", ")"]) || (follows_operand && ends_item))
        };
        let last = self.tokens.windows(2).enumerate().position(is_alias)?;
        let mut depth = 0;
        let is_start = |token: &Token| {
            depth -= token.nesting();
            depth <= 0 && (token.is(",") || token.is("select") || token.is("distinct"))
        };
        let first = self.tokens[..=last].iter().rposition(is_start)? + 1;
        match &self.tokens[first..last + usize::from(!self.tokens[last].is("as"))] {
            [only] if is_name(only) => None,
            [_, dot, only] if dot.is(".") && is_name(only) => None,
            expression => self.text_of(expression),
        }
    }

    /// `sql` with each of this SELECT's own columns replaced by what it is for a single row: `avg(ms) / 1e3` by `(ms) / 1e3`.
    pub fn written_out(&self, sql: &str) -> String {
        let mut written = sql.to_owned();
        for token in tokens(sql).iter().rev() {
            let Some(expression) = token.name().and_then(|name| self.expression_of(name)) else { continue };
            let mut of_one_row = expression.to_owned();
            for pair in tokens(expression).windows(2).rev() {
                if (pair[0].is_any(&AVERAGES) || pair[0].is("max")) && pair[1].is("(") {
                    of_one_row.replace_range(pair[0].start..pair[0].end(), "");
                }
            }
            written.replace_range(token.start..token.end(), &enclosed(&of_one_row));
        }
        written
    }

    pub fn merges_rows(&self) -> bool {
        ["distinct", "group", "union", "except", "intersect"].iter().any(|word| self.clause(word).is_some())
    }

    /// What follows FROM, if it may only choose and compute rows of that one table.
    pub fn only_table(&self) -> Option<&'a str> {
        let from = self.clause("from")?;
        let is_nested = self.tokens[1..from].iter().any(|token| token.is("over") || token.is("select"));
        let end =
            ["where", "order", "limit"].iter().filter_map(|word| self.clause(word)).min().unwrap_or(self.tokens.len());
        let table = self.tokens.get(from + 1..end)?;
        let is_one_table =
            (1..=3).contains(&table.len()) && table.iter().all(|token| token.name().is_some() && !token.is("join"));
        if !self.tokens[0].is("select") || self.merges_rows() || is_nested || !is_one_table {
            return None;
        }
        self.text_of(table)
    }

    /// For such a SELECT: the same with each row's number as a last column, and one that gives a row just if an aggregate
    /// merges them after all.
    pub fn numbered(&self) -> Option<[String; 2]> {
        let columns = &self.sql[..self.tokens[self.clause("from")?].start];
        Some([self.with_columns("_rowid_ AS _row_")?, format!("{columns} FROM {} WHERE 0", self.only_table()?)])
    }

    /// The two SELECTs around each UNION, with any WITH, and less any ORDER BY or LIMIT.
    pub fn united(&self) -> Vec<[String; 2]> {
        let with = self.clause("select").and_then(|first| self.text_of(&self.tokens[..first])).unwrap_or("");
        let whole = |arm: &[Token]| Some(format!("{with}\n{}", self.text_of(arm)?));
        let arm_from = |start: usize| {
            let mut depth = 0;
            let length = self.tokens[start..].iter().position(|token| {
                depth += token.nesting();
                depth < 0 || (depth == 0 && token.is_any(&["union", "order", "limit", ";"]))
            });
            start + length.unwrap_or(self.tokens.len() - start)
        };
        let starts = || (0..self.tokens.len()).filter(|&at| self.tokens[at].is("select"));
        let pair = |start: usize| {
            let end =
                Some(arm_from(start)).filter(|&end| self.tokens.get(end).is_some_and(|token| token.is("union")))?;
            let next = starts().find(|&next| next > end)?;
            Some([whole(&self.tokens[start..end])?, whole(&self.tokens[next..arm_from(next)])?])
        };
        starts().filter_map(pair).collect()
    }
}
