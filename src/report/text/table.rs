//! A table of text, for the terminal, the page, Markdown or LaTeX.

use std::collections::BTreeSet;
use std::str::FromStr;

use comfy_table::{CellAlignment, presets};

use super::units::{cell, count};
use crate::family::by_name;

/// A language in which a table can be pasted into a document.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum TableFormat {
    /// A table of GitHub's Markdown.
    Markdown,
    /// A `tabular`, which needs no package.
    Latex,
}

impl TableFormat {
    pub(crate) const ALL: [Self; 2] = [Self::Markdown, Self::Latex];

    /// The word for it in `--table`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Markdown => "markdown",
            Self::Latex => "latex",
        }
    }
}

impl FromStr for TableFormat {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        by_name(&Self::ALL, Self::name, ["format", "formats"], text)
    }
}

/// What one line has under a heading, if anything.
pub(crate) struct Cell {
    heading: Heading,
    text: Option<String>,
    is_bold: bool,
}

#[derive(Clone)]
pub(crate) struct Heading {
    pub(crate) text: String,
    /// Figures are set to the right, and words to the left.
    pub(crate) is_figure: bool,
}

impl Cell {
    pub(crate) fn words(heading: &str, text: impl Into<Option<String>>) -> Self {
        let mut cell = Self::figure(heading, text);
        cell.heading.is_figure = false;
        cell
    }

    pub(crate) fn figure(heading: &str, text: impl Into<Option<String>>) -> Self {
        Self {
            heading: Heading {
                text: heading.to_owned(),
                is_figure: true,
            },
            text: text.into(),
            is_bold: false,
        }
    }

    /// Empty for zero.
    pub(crate) fn nonzero(heading: &str, number: u64) -> Self {
        Self::figure(heading, (number > 0).then(|| count(number)))
    }

    pub(crate) fn bold_if(self, is_bold: bool) -> Self {
        Self { is_bold, ..self }
    }
}

pub(crate) struct Table {
    pub(crate) header: Vec<Heading>,
    pub(crate) lines: Vec<Vec<String>>,
    /// The line and the column of each cell in bold.
    pub(crate) bold: BTreeSet<(usize, usize)>,
    /// Whether the last line sums up the others.
    has_total: bool,
}

impl Table {
    /// Every line has the same headings. A column in which no line has anything is left out.
    pub(crate) fn new(lines: impl IntoIterator<Item = Vec<Cell>>) -> Self {
        let lines: Vec<_> = lines.into_iter().collect();
        let first = lines.first().map_or(&[][..], Vec::as_slice);
        let is_used = |&column: &usize| lines.iter().any(|line| line[column].text.is_some());
        let columns: Vec<_> = (0..first.len()).filter(is_used).collect();
        let texts = |line: &Vec<Cell>| {
            let cells = columns.iter().map(|&at| cell(line[at].text.as_ref()));
            cells.collect()
        };
        let places = (0..lines.len()).flat_map(|line| (0..columns.len()).map(move |at| (line, at)));
        Self {
            header: columns
                .iter()
                .map(|&at| first[at].heading.clone())
                .collect(),
            lines: lines.iter().map(texts).collect(),
            bold: places
                .filter(|&(line, at)| lines[line][columns[at]].is_bold)
                .collect(),
            has_total: false,
        }
    }

    pub(crate) fn with_total(self) -> Self {
        Self {
            has_total: true,
            ..self
        }
    }

    pub(crate) fn for_terminal(&self) -> String {
        let mut table = comfy_table::Table::new();
        table.load_style(presets::NOTHING);
        table.set_header(self.headings()).add_rows(&self.lines);
        for (heading, column) in self.header.iter().zip(table.column_iter_mut()) {
            column.set_padding((0, 2));
            if heading.is_figure {
                column.set_cell_alignment(CellAlignment::Right);
            }
        }
        table.trim_fmt()
    }

    /// The LaTeX needs no package.
    pub(crate) fn in_format(&self, format: TableFormat) -> String {
        let line = |number: Option<usize>, cells: &[String]| {
            let cells = cells.iter().enumerate().map(|(column, text)| {
                match (
                    format,
                    number.is_some_and(|line| self.bold.contains(&(line, column))),
                ) {
                    (TableFormat::Markdown, false) => markdown(text),
                    (TableFormat::Markdown, true) => format!("**{}**", markdown(text)),
                    (TableFormat::Latex, false) => latex(text),
                    (TableFormat::Latex, true) => format!("\\textbf{{{}}}", latex(text)),
                }
            });
            let cells = Vec::from_iter(cells);
            let is_total = self.has_total && number == Some(self.lines.len() - 1);
            let rule = if is_total { "\\hline\n" } else { "" };
            match format {
                TableFormat::Markdown => format!("| {} |\n", cells.join(" | ")),
                TableFormat::Latex => format!("{rule}{} \\\\\n", cells.join(" & ")),
            }
        };
        let alignments = |sides: [&str; 2]| -> String {
            let headings = self.header.iter();
            (headings.map(|heading| sides[usize::from(heading.is_figure)])).collect()
        };
        let header = line(None, &self.headings());
        let body = self
            .lines
            .iter()
            .enumerate()
            .map(|(at, cells)| line(Some(at), cells));
        let body: String = body.collect();
        match format {
            TableFormat::Markdown => format!("{header}|{}\n{body}", alignments(["---|", "--:|"])),
            TableFormat::Latex => format!(
                "\\begin{{tabular}}{{{}}}\n\\hline\n{header}\\hline\n{body}\\hline\n\\end{{tabular}}\n",
                alignments(["l", "r"])
            ),
        }
    }

    fn headings(&self) -> Vec<String> {
        self.header.iter().map(|it| it.text.to_owned()).collect()
    }
}

fn markdown(text: &str) -> String {
    let escape = |c| match c {
        '&' => "&amp;".to_owned(),
        '<' => "&lt;".to_owned(),
        '>' => "&gt;".to_owned(),
        '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '~' | '$' | '^' => format!("\\{c}"),
        _ => c.to_string(),
    };
    text.chars().map(escape).collect()
}

pub(crate) fn latex(text: &str) -> String {
    let mut escaped = String::new();
    for c in text.chars() {
        match c {
            '#' | '$' | '%' | '&' | '_' | '{' | '}' => escaped.extend(['\\', c]),
            '\\' => escaped += "\\textbackslash{}",
            '^' => escaped += "\\textasciicircum{}",
            '~' => escaped += "\\textasciitilde{}",
            '<' => escaped += "\\textless{}",
            '>' => escaped += "\\textgreater{}",
            '|' => escaped += "\\textbar{}",
            '`' => escaped += "\\textasciigrave{}",
            // TeX would join two hyphens into a dash.
            '-' if escaped.ends_with('-') => escaped += "{}-",
            // At the start of a line, either would be read as part of the `\\` before it.
            '[' | '*' if escaped.is_empty() => escaped.extend(['{', c, '}']),
            '"' => escaped += "\\texttt{\\char34}",
            '×' => escaped += "$\\times$",
            '–' => escaped += "--",
            'µ' => escaped += "$\\mu$",
            '…' => escaped += "\\dots{}",
            _ => escaped.push(c),
        }
    }
    escaped
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn users_text_stays_text_and_empty_columns_go() {
        let table = Table::new([vec![
            Cell::words("variant", r"a_b|<i>&\x{50%}--".to_owned()),
            Cell::nonzero("wrong", 0),
            Cell::nonzero("solved", 1200),
        ]]);
        assert_eq!(
            table.in_format(TableFormat::Markdown),
            "| variant | solved |\n|---|--:|\n| a\\_b\\|&lt;i&gt;&amp;\\\\x{50%}-- | 1,200 |\n"
        );
        let latex = table.in_format(TableFormat::Latex);
        let line =
            r"a\_b\textbar{}\textless{}i\textgreater{}\&\textbackslash{}x\{50\%\}-{}- & 1,200 \\";
        assert!(
            latex.starts_with("\\begin{tabular}{lr}\n") && latex.contains(line),
            "{latex}"
        );
    }
}
