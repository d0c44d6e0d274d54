//! A table as booktabs.

use crate::data::Phrase;
use crate::table::{Content, Entry, Head, PrintTable, Row, Section};
use crate::write::latex::{self, GENERATED, escape};

/// A column of text wraps if it is wider than `WIDE_TEXT` and the table is wider than `LINE`, both in em.
const WIDE_TEXT: f64 = 17.0;
const LINE: f64 = 37.0;

/// A number's decimals, and what follows them.
fn decimals(text: &str) -> usize {
    match text.split_once('.') {
        Some((_, decimals)) if !text.contains('e') => decimals.len(),
        _ => 0,
    }
}

/// Invisible digits that bring a number to `most` decimals, which aligns the points without a package.
fn padding(text: &str, most: usize) -> String {
    match decimals(text) {
        own if own >= most || text.contains('e') => String::new(),
        0 => format!("\\phantom{{.{}}}", "0".repeat(most)),
        own => format!("\\phantom{{{}}}", "0".repeat(most - own)),
    }
}

#[derive(Clone, Copy, Default)]
struct Measurements {
    decimals: usize,
    spread_decimals: usize,
    spread_digits: usize,
    /// A guess in em, with the space around it.
    width: f64,
    wraps: bool,
}

fn whole_digits(text: &str) -> usize {
    text.find('.').unwrap_or(text.len())
}

fn measure(table: &PrintTable, column: usize) -> Measurements {
    let entries = || table.rows().map(|row| &row.entries[column]);
    let numbers = || entries().filter(|entry| entry.content == Content::Number);
    let spreads = || numbers().filter_map(|entry| entry.spread.as_deref());
    let head = &table.heads[column];
    let header = match header_break(&head.label) {
        Some(at) if head.is_numeric => at.max(head.label.len() - at - 1),
        _ => head.label.len(),
    };
    // Numbers stand at their points, so the longest whole part and the longest rest add up.
    let aligned = |texts: Vec<&str>| {
        let longest = |length: fn(&str) -> usize| texts.iter().map(|text| length(text)).max().unwrap_or(0);
        longest(whole_digits) + longest(|text| text.len() - whole_digits(text))
    };
    let figures = aligned(numbers().map(|entry| &*entry.text).collect())
        + Some(aligned(spreads().collect())).filter(|&length| length > 0).map_or(0, |length| length + 2);
    let cells = entries().map(|entry| entry.text.chars().count()).fold(figures, usize::max);
    Measurements {
        decimals: numbers().map(|entry| decimals(&entry.text)).max().unwrap_or(0),
        spread_decimals: spreads().map(decimals).max().unwrap_or(0),
        spread_digits: spreads().map(whole_digits).max().unwrap_or(0),
        width: 1.0 + 0.52 * cells.max(header) as f64,
        wraps: false,
    }
}

fn number(text: &str) -> String {
    text.strip_prefix('-').map_or_else(|| latex::number(text), |size| format!("$-${}", latex::number(size)))
}

fn entry(entry: &Entry, column: Measurements) -> String {
    match entry.content {
        Content::Absent => entry.text.to_string(),
        Content::Text if column.wraps => latex::paragraph(&entry.text),
        Content::Text | Content::Mark => latex::phrase(&entry.text),
        Content::Number => {
            let mean = match (entry.bold, number(&entry.text)) {
                (true, text) if text.contains('\\') => format!("\\textbf{{\\boldmath {text}}}"),
                (true, text) => format!("\\textbf{{{text}}}"),
                (false, text) => text,
            };
            let spread = |text: &str| {
                let lead = "\\phantom{0}".repeat(column.spread_digits.saturating_sub(whole_digits(text)));
                format!("\\,$\\pm$\\,{lead}{}{}", number(text), padding(text, column.spread_decimals))
            };
            let no_spread =
                || if column.spread_digits > 0 { format!("\\phantom{{{}}}", spread("0")) } else { String::new() };
            mean + &padding(&entry.text, column.decimals) + &entry.spread.as_deref().map_or_else(no_spread, spread)
        }
    }
}

fn line(cells: impl Iterator<Item = String>) -> String {
    format!("{} \\\\\n", cells.collect::<Vec<_>>().join(" & "))
}

/// A long header over a narrow column breaks at its unit, or at the blank nearest its middle.
fn header_break(label: &str) -> Option<usize> {
    let middle = label.match_indices(' ').map(|(at, _)| at).min_by_key(|at| at.abs_diff(label.len() / 2));
    match label.rfind(" (") {
        Some(unit) if unit > 2 => Some(unit),
        _ if label.len() > 12 => middle,
        _ => None,
    }
}

fn header(label: &Phrase, align: char) -> String {
    match header_break(label).filter(|_| !label.has_markup()) {
        Some(at) => format!(
            "\\begin{{tabular}}[b]{{@{{}}{align}@{{}}}}{}\\\\{}\\end{{tabular}}",
            escape(&label[..at]),
            escape(&label[at + 1..])
        ),
        None => latex::phrase(label),
    }
}

fn head(table: &PrintTable) -> String {
    let mut upper = Vec::new();
    let mut rules = String::new();
    let mut first = 1;
    for (group, span) in table.head_groups() {
        match group {
            Some(group) => {
                upper.push(format!("\\multicolumn{{{span}}}{{c}}{{{}}}", latex::phrase(group)));
                rules += &format!("\\cmidrule(lr){{{first}-{}}}", first + span - 1);
            }
            None => upper.extend(vec![String::new(); span]),
        }
        first += span;
    }
    let groups = if upper.is_empty() { String::new() } else { line(upper.into_iter()) + &rules + "\n" };
    let label = |(at, head): (usize, &Head)| {
        if head.is_numeric && at >= table.label_columns { header(&head.label, 'r') } else { latex::phrase(&head.label) }
    };
    format!("\\toprule\n{groups}{}\\midrule\n", line(table.heads.iter().enumerate().map(label)))
}

fn body(table: &PrintTable, columns: &[Measurements]) -> String {
    let section = |section: &Section| {
        let heading = section.heading.as_ref().map(|heading| {
            format!("\\multicolumn{{{}}}{{l}}{{\\emph{{{}}}}} \\\\*\n", columns.len(), latex::phrase(heading))
        });
        let row = |row: &Row| {
            let rule = if row.is_total && heading.is_some() {
                format!("\\cmidrule(l){{1-{}}}\n", columns.len())
            } else {
                String::new()
            };
            rule + if heading.is_some() && !columns[0].wraps { "\\quad " } else { "" }
                + &line(row.entries.iter().zip(columns).map(|(cell, &column)| entry(cell, column)))
        };
        heading.clone().unwrap_or_default() + &section.rows.iter().map(row).collect::<String>()
    };
    table.sections.iter().map(section).collect::<Vec<_>>().join("\\midrule\n")
}

pub fn write(table: &PrintTable, prefix: Option<&str>) -> String {
    let mut columns: Vec<Measurements> = (0..table.heads.len()).map(|column| measure(table, column)).collect();
    // Any other table can be scaled down a little instead, which keeps it on its page.
    let wide_text = if table.long { WIDE_TEXT } else { 1.6 * WIDE_TEXT };
    let is_wide = columns.iter().map(|column| column.width).sum::<f64>() > LINE;
    for (column, head) in columns.iter_mut().zip(&table.heads) {
        column.wraps = is_wide && !head.is_numeric && column.width > wide_text;
    }
    let wrapping = columns.iter().filter(|column| column.wraps).count().max(1);
    let others: f64 = columns.iter().map(|column| if column.wraps { 1.5 } else { column.width }).sum();
    let rest = format!("\\dimexpr(\\linewidth-{others:.0}em)/{wrapping}\\relax");
    // A conditional within a column's definition would confuse `array`.
    let share = format!("\\edef\\benchtexwrap{{\\the\\dimexpr\\ifdim{rest}>12em {rest}\\else12em\\fi\\relax}}");
    let share = if columns.iter().any(|column| column.wraps) { &share } else { "" };
    let align = |(at, (column, head)): (usize, (&Measurements, &Head))| match column.wraps {
        true => ">{\\raggedright\\arraybackslash}p{\\benchtexwrap}",
        false => {
            if head.is_numeric && at >= table.label_columns {
                "r"
            } else {
                "l"
            }
        }
    };
    let layout: String = columns.iter().zip(&table.heads).enumerate().map(align).collect();
    let head = head(table);
    let body = body(table, &columns);
    let notes = latex::notes(&table.notes);
    let caption = table.caption.as_ref().map(|caption| latex::caption("tab", prefix, &table.name, caption));
    // The narrower bold has digits as wide as the others, which keeps the points aligned.
    let settings = format!("\\def\\bfdefault{{b}}{share}");
    if table.long {
        let caption = caption.map_or(String::new(), |caption| caption + "\\\\\n");
        let start =
            format!("{{\\footnotesize{settings}\\setlength{{\\tabcolsep}}{{4pt}}\n\\begin{{longtable}}{{{layout}}}");
        return format!(
            "{GENERATED}{start}\n{caption}{head}\\endfirsthead\n{head}\\endhead\n\\bottomrule\n\\endfoot\n{body}\\\
             end{{longtable}}}}\n{notes}"
        );
    }
    let fitted = "\\resizebox{\\ifdim\\width>\\linewidth\\linewidth\\else\\width\\fi}{!}";
    let tabular = format!(
        "\\noindent{fitted}{{{settings}%\n\\begin{{tabular}}{{{layout}}}\n{head}{body}\\bottomrule\n\\\
         end{{tabular}}}}%\n{notes}"
    );
    match caption {
        Some(caption) => {
            format!("{GENERATED}\\begin{{table}}[htbp]\n\\centering\n{caption}\n\\smallskip\n{tabular}\\end{{table}}\n")
        }
        None => format!("{GENERATED}{tabular}"),
    }
}
