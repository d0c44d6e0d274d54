//! A table as booktabs.

use crate::recipe::{FontSize, TableWidth, builtin};
use crate::table::{Content, Entry, PrintTable, Rank, Row};
use crate::text::{Phrase, Typesetter};
use crate::write::latex::{self, GENERATED, escape};
use crate::write::table::SMALLEST_TYPE;
use crate::write::table::align::{Alignment, Padding};
use crate::write::table::narrow::{self, Form};

/// The narrower bold has digits as wide as the others, which keeps numbers lined up.
const NARROW_BOLD: &str = "\\def\\bfdefault{b}";
const PAD: &str = "\\def\\benchtexpad#1#2{\\sbox0{#1}\\kern-\\wd0\\hphantom{#2}}";

fn raised(signs: &str) -> String {
    if signs.is_empty() { String::new() } else { format!("\\textsuperscript{{{}}}", signs.replace('*', "$\\ast$")) }
}

fn number(entry: &Entry, numeral: &str, alignment: &Alignment) -> String {
    let plain = latex::numeral(numeral);
    let mut out = match entry.rank {
        Rank::Best if plain.contains("math") => format!("\\textbf{{\\boldmath {plain}}}"),
        Rank::Best => format!("\\textbf{{{plain}}}"),
        Rank::Second => format!("\\underline{{\\smash{{{plain}}}}}"),
        Rank::Other => plain,
    };
    out += &latex::numeral(&entry.addition);
    if !entry.signs.is_empty() {
        out += &format!("\\rlap{{{}}}", raised(&entry.signs));
    }
    match alignment.padding(entry) {
        Some(Padding { taken, wanted }) if taken.is_empty() => {
            out += &format!("\\phantom{{{}}}", latex::numeral(&wanted))
        }
        Some(Padding { taken, wanted }) => {
            out += &format!("\\benchtexpad{{{}}}{{{}}}", latex::numeral(&taken), latex::numeral(&wanted))
        }
        None => {}
    }
    if !alignment.widest_signs.is_empty() {
        out += &format!("\\hphantom{{{}}}", raised(&alignment.widest_signs));
    }
    out
}

fn line(cells: impl Iterator<Item = String>) -> String {
    format!("{} \\\\\n", cells.collect::<Vec<_>>().join(" & "))
}

/// Some columns of a table.
struct Part<'a> {
    table: &'a PrintTable,
    columns: &'a [usize],
    wrapping: &'a [usize],
    writer: &'a Writer<'a>,
}

impl Part<'_> {
    fn entry(&self, entry: &Entry, column: usize) -> String {
        let text = match (&entry.numeral, entry.content) {
            (Some(numeral), _) => number(entry, &numeral.to_string(), &self.writer.alignments[column]),
            (_, Content::Absent) => entry.text.to_string() + &raised(&entry.signs),
            _ if self.wrapping.contains(&column) => latex::paragraph(&entry.text) + &raised(&entry.signs),
            _ => latex::phrase(&entry.text) + &raised(&entry.signs),
        };
        entry.shade.map_or(text.clone(), |shade| format!("\\cellcolor[HTML]{{{shade}}}{text}"))
    }

    fn header(&self, column: usize) -> String {
        let head = &self.table.heads[column];
        let is_numeric = self.table.is_numeric(column);
        let signs = raised(&head.signs);
        let lines = match narrow::header_break(&head.label) {
            _ if head.label.count_in_markup(Typesetter::Latex, "\\\\") > 0 => latex::ungrouped(&head.label),
            Some(at) if is_numeric && head.label.form(Typesetter::Latex).is_none() => {
                format!("{}\\\\{}", escape(&head.label[..at]), escape(&head.label[at + 1..]))
            }
            _ => return latex::phrase(&head.label) + &signs,
        };
        let side = if is_numeric { 'r' } else { 'l' };
        format!("\\begin{{tabular}}[b]{{@{{}}{side}@{{}}}}{lines}{signs}\\end{{tabular}}")
    }

    fn head(&self) -> String {
        let mut upper = Vec::new();
        let mut rules = String::new();
        let mut first = 1;
        for (group, span) in self.table.head_groups(self.columns) {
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
        format!("\\toprule\n{groups}{}\\midrule\n", line(self.columns.iter().map(|&column| self.header(column))))
    }

    fn row(&self, row: &Row, has_heading: bool) -> String {
        let indent = if has_heading && !self.wrapping.contains(&self.columns[0]) { "\\quad " } else { "" };
        indent.to_owned() + &line(self.columns.iter().map(|&column| self.entry(&row.entries[column], column)))
    }

    fn body(&self) -> String {
        let count = self.columns.len();
        let mut sections = Vec::new();
        for section in &self.table.sections {
            let mut out = String::new();
            if let Some(heading) = &section.heading {
                out += &format!("\\multicolumn{{{count}}}{{l}}{{\\emph{{{}}}}} \\\\*\n", latex::phrase(heading));
            }
            for row in &section.rows {
                if row.is_total && section.heading.is_some() {
                    out += &format!("\\cmidrule(l){{1-{count}}}\n");
                }
                out += &self.row(row, section.heading.is_some());
            }
            sections.push(out);
        }
        sections.join("\\midrule\n")
    }

    /// Starts a `tabular` or a `longtable`. Wrapping columns share what the others leave of the line.
    fn begin(&self, environment: &str) -> String {
        let wraps = |column: &usize| self.wrapping.contains(column);
        let kind = |column: &usize| match self.table.is_numeric(*column) {
            _ if wraps(column) => ">{\\raggedright\\arraybackslash}p{\\benchtexwrap}",
            true => "r",
            false => "l",
        };
        let begin = format!("\\begin{{{environment}}}{{{}}}\n", self.columns.iter().map(kind).collect::<String>());
        let (others, wrapping) = narrow::beside_wrapping(self.columns, self.wrapping, &self.writer.widths);
        if wrapping == 0 {
            return begin;
        }
        let rest = format!("\\dimexpr(\\linewidth-{others}em)/{wrapping}\\relax");
        // A conditional within a column's definition would confuse `array`.
        format!("\\edef\\benchtexwrap{{\\the\\dimexpr\\ifdim{rest}>12em {rest}\\else12em\\fi\\relax}}%\n{begin}")
    }

    fn tabular(&self, body: &str) -> String {
        format!("{}{}{body}\\bottomrule\n\\end{{tabular}}", self.begin("tabular"), self.head())
    }

    /// As wide as the whole, with only the widest row of each column.
    fn probe(&self) -> String {
        let has_headings = self.table.section_head.is_some();
        let widest = |&column: &usize| {
            self.table.rows().max_by_key(|row| self.writer.alignments[column].letters(&row.entries[column]))
        };
        self.tabular(&self.columns.iter().filter_map(widest).map(|row| self.row(row, has_headings)).collect::<String>())
    }

    fn longtable(&self, caption: &str) -> String {
        let head = self.head();
        let begin = self.begin("longtable");
        format!(
            "{begin}{caption}{head}\\endfirsthead\n{head}\\endhead\n\\bottomrule\n\\endfoot\n{}\\end{{longtable}}",
            self.body()
        )
    }
}

fn stacked(parts: &[String]) -> String {
    match parts {
        [only] => only.clone(),
        _ => {
            format!("\\begin{{tabular}}{{@{{}}l@{{}}}}\n{}\n\\end{{tabular}}", parts.join("\\\\\\noalign{\\medskip}\n"))
        }
    }
}

struct Writer<'a> {
    table: &'a PrintTable,
    alignments: Vec<Alignment>,
    widths: Vec<f64>,
}

impl Writer<'_> {
    fn parts(&self, form: &Form, write: impl Fn(usize, Part) -> String) -> Vec<String> {
        let part = |columns| Part { table: self.table, columns, wrapping: &form.wrapping, writer: self };
        form.parts.iter().enumerate().map(|(nth, columns)| write(nth, part(columns))).collect()
    }

    fn size(&self) -> &'static str {
        match self.table.page.font_size {
            None if self.table.page.long => "\\footnotesize",
            None => "",
            Some(FontSize::Normalsize) => "\\normalsize",
            Some(FontSize::Small) => "\\small",
            Some(FontSize::Footnotesize) => "\\footnotesize",
            Some(FontSize::Scriptsize) => "\\scriptsize",
        }
    }

    fn fitted(&self) -> String {
        let smaller = if self.table.page.font_size.is_none() { "\\footnotesize" } else { "" };
        let mut out = format!("\\def\\benchtexsmall{{{smaller}}}%\n{}", builtin::text("latex/table.tex"));
        for form in narrow::forms(self.table, &self.widths) {
            let mut set = stacked(&self.parts(&form, |_, part| part.tabular(&part.body())));
            if form.is_turned {
                set = format!("\\rotatebox{{90}}{{{set}}}");
            }
            let must_fit_the_page = form.is_turned || form.parts.len() > 1;
            out += &format!("\\benchtextry{}{{%\n{set}}}%\n", u8::from(must_fit_the_page));
        }
        out + &format!("\\benchtexset{{{}}}{{{SMALLEST_TYPE}}}", self.table.name)
    }

    /// A longtable cannot be put in a box, so a few of its rows are measured in its place.
    fn long(&self, caption: &str) -> String {
        let forms = narrow::forms(self.table, &self.widths);
        let mut out = "\\setlength{\\tabcolsep}{4pt}\n".to_owned();
        for (nth, form) in forms.iter().enumerate() {
            // Each longtable counts as a table, with or without a caption.
            let longtable = |nth, part: Part| match nth {
                0 => part.longtable(caption),
                _ => format!("\\addtocounter{{table}}{{-1}}{}", part.longtable("")),
            };
            let set = self.parts(form, longtable).join("\n");
            if nth + 1 == forms.len() {
                out += &set;
            } else {
                let probe = stacked(&self.parts(form, |_, part| part.probe()));
                out += &format!("\\sbox0{{{probe}}}%\n\\ifdim\\wd0<\\dimexpr\\linewidth+2pt\\relax\n{set}\n\\else\n");
            }
        }
        out + &"\\fi".repeat(forms.len() - 1)
    }

    fn notes(&self) -> String {
        let footnote = |footnote: &crate::table::Footnote| {
            Phrase::new(footnote.sign.clone(), Some(raised(&footnote.sign) + "\\,"), None) + &footnote.text
        };
        latex::notes(&self.table.footnotes.iter().map(footnote).chain(self.table.notes.clone()).collect::<Vec<_>>())
    }
}

pub fn write(table: &PrintTable, prefix: Option<&str>) -> String {
    let alignments = Alignment::of_columns(table);
    let writer = Writer { table, widths: narrow::widths(table, &alignments), alignments };
    let caption = table.caption.as_ref().map(|caption| latex::caption("tab", prefix, &table.name, caption));
    let set = match &caption {
        _ if !table.page.long => writer.fitted(),
        Some(caption) => writer.long(&format!("{caption}\\\\\n")),
        None => writer.long(""),
    };
    let body = format!("{{{}{NARROW_BOLD}{PAD}%\n{set}}}%\n{}", writer.size(), writer.notes());
    let (Some(caption), false) = (caption, table.page.long) else { return format!("{GENERATED}{body}") };

    let (provision, float, places) = match table.page.width {
        TableWidth::Column => (String::new(), "table", "htbp"),
        TableWidth::Text => (latex::provide_wide_float("table"), "table*", "tp"),
    };
    let places = table.page.placement.as_ref().map_or(places, |placement| &placement.0);
    format!(
        "{GENERATED}{provision}\\begin{{{float}}}[{places}]\n\\centering\n{caption}\n\\smallskip\n{body}\\end{{{float}}}\n"
    )
}
