//! Tables for LaTeX that fit the text of an A4 `article`, and need no package but booktabs.
//!
//! LaTeX neither shrinks nor breaks a `tabular`, so the fitting is done here, from the widths of
//! the characters. The name of the boards gets a row of its own, and the other names share one
//! column that wraps. If the numbers are still too wide, their columns are shared out among several
//! `tabular`s, and so are the rows of a table that is longer than a page.

use std::ops::Range;

use super::table::Table;

// All widths are in em of `\footnotesize`, so they hold for a document in 10, 11 or 12 points.
/// The text of an A4 `article` is 38.9 em wide in 11 points, and wider in the other sizes.
const PAGE_WIDTH: f64 = 38.7;
/// The space between two columns, which grows if the page has room.
const NARROWEST_GAP: f64 = 0.7;
const WIDEST_GAP: f64 = 1.4;
/// Names that are longer than this get at least this much.
const NARROWEST_NAMES: f64 = 7.0;
/// The lines of one `tabular`. A page holds about 50, and a caption needs some of them.
const MOST_LINES: usize = 40;

/// A row below the headings.
struct Row<'a> {
    boards: &'a str,
    /// All other names, joined.
    name: String,
    cells: &'a [String],
}

impl Table {
    pub(super) fn latex(&self) -> String {
        let mut text = String::from("% This table needs \\usepackage{booktabs}.\n");
        for note in &self.notes {
            text += &format!("% {note}\n");
        }
        let rows: Vec<Row<'_>> =
            self.rows.iter().map(|cells| Row::new(cells, self.names)).collect();
        let mut tabulars = Vec::new();
        for layout in Layout::fitting(&rows) {
            for page in layout.pages(&rows[1..]) {
                tabulars.push(layout.tabular(&rows[0], page));
            }
        }
        text += "{\\footnotesize\n";
        text += &tabulars.join("\\par\\medskip\n");
        text + "\\par}\n"
    }
}

impl<'a> Row<'a> {
    fn new(cells: &'a [String], names: usize) -> Self {
        let others = cells[1..names].iter().map(String::as_str).filter(|name| !name.is_empty());
        let name = others.collect::<Vec<_>>().join(", ");
        Self { boards: &cells[0], name, cells: &cells[names..] }
    }
}

/// The columns of numbers that go into one `tabular`, and the room that they leave.
struct Layout {
    columns: Range<usize>,
    names_width: f64,
    width: f64,
}

impl Layout {
    /// The fewest layouts that fit the page and hold all columns. The first row has the headings.
    fn fitting(rows: &[Row<'_>]) -> Vec<Self> {
        let longest_name = widest(rows.iter().map(|row| width(&row.name)));
        let column_width = |column: usize| {
            let heading = rows[0].cells[column].split(' ').map(width);
            let cells = rows[1..].iter().map(|row| width(&compact(&row.cells[column])));
            NARROWEST_GAP + widest(heading.chain(cells))
        };
        let count = rows[0].cells.len();
        let mut layouts = Vec::new();
        for parts in 1..=count {
            let size = count.div_ceil(parts);
            layouts.clear();
            for start in (0..count).step_by(size) {
                let columns = start..count.min(start + size);
                let numbers_width: f64 = columns.clone().map(column_width).sum();
                let room = (PAGE_WIDTH - numbers_width).max(NARROWEST_NAMES);
                let names_width = longest_name.min(room);
                layouts.push(Self { columns, names_width, width: names_width + numbers_width });
            }
            // The small allowance is for the rounding of the sum.
            if layouts.iter().all(|layout| layout.width <= PAGE_WIDTH + 0.01) {
                break;
            }
        }
        layouts
    }

    /// Cuts the rows into parts that each fit on a page.
    fn pages<'r, 'a>(&self, rows: &'r [Row<'a>]) -> Vec<&'r [Row<'a>]> {
        let mut pages = Vec::new();
        let (mut start, mut lines) = (0, 0);
        for (index, row) in rows.iter().enumerate() {
            let mut needed = wrap(&row.name, self.names_width).len();
            if index == 0 || row.boards != rows[index - 1].boards {
                needed += wrap(row.boards, self.width).len();
            }
            if lines + needed > MOST_LINES && index > start {
                pages.push(&rows[start..index]);
                (start, lines) = (index, 0);
            }
            lines += needed;
        }
        pages.push(&rows[start..]);
        pages
    }

    fn tabular(&self, headings: &Row<'_>, rows: &[Row<'_>]) -> String {
        let spare = (PAGE_WIDTH - self.width).max(0.0) / self.columns.len() as f64;
        let gap = (NARROWEST_GAP + spare).min(WIDEST_GAP);
        let numbers = "r".repeat(self.columns.len());
        let mut text = format!("\\setlength{{\\tabcolsep}}{{{:.3}em}}%\n", gap / 2.0);
        text += &format!("\\noindent\\begin{{tabular}}{{@{{}}l{numbers}@{{}}}}\n\\toprule\n");
        text += &cell('b', 'l', &wrap(&headings.name, self.names_width));
        for heading in &headings.cells[self.columns.clone()] {
            text += &format!(" & {}", cell('b', 'r', &heading.split(' ').collect::<Vec<_>>()));
        }
        text += " \\\\\n\\midrule\n";

        let mut boards = None;
        for row in rows {
            if boards != Some(row.boards) {
                let span = self.columns.len() + 1;
                let name = cell('t', 'l', &wrap(row.boards, self.width));
                text +=
                    &format!("\\multicolumn{{{span}}}{{@{{}}l@{{}}}}{{\\slshape {name}}} \\\\\n");
                boards = Some(row.boards);
            }
            text += &cell('t', 'l', &wrap(&row.name, self.names_width));
            for number in &row.cells[self.columns.clone()] {
                text += &format!(" & {}", escape(&compact(number)));
            }
            text += " \\\\\n";
        }
        text + "\\bottomrule\n\\end{tabular}"
    }
}

/// One cell with these lines, aligned as LaTeX's letters say.
fn cell(vertical: char, horizontal: char, lines: &[impl AsRef<str>]) -> String {
    let escaped: Vec<String> = lines.iter().map(|line| escape(line.as_ref())).collect();
    if let [only] = &escaped[..] {
        return only.clone();
    }
    let body = escaped.join("\\\\");
    format!("\\begin{{tabular}}[{vertical}]{{@{{}}{horizontal}@{{}}}}{body}\\end{{tabular}}")
}

/// Breaks text into lines of at most this width: between words if it can, and else within one.
fn wrap(text: &str, most: f64) -> Vec<String> {
    let mut lines = Vec::new();
    let mut line = String::new();
    for symbol in text.chars() {
        line.push(symbol);
        if width(line.trim_end()) > most {
            let cut = line.rfind(' ').map_or(line.len() - symbol.len_utf8(), |space| space + 1);
            let rest = line.split_off(cut);
            lines.push(line.trim_end().to_owned());
            line = rest;
        }
    }
    lines.push(line);
    lines
}

/// A number as a paper prints it, which also takes less room.
fn compact(cell: &str) -> String {
    cell.replace('-', "−").replace(" to ", "–").replace("under ", "<")
}

/// The width of text in LaTeX's usual font, rounded up.
fn width(text: &str) -> f64 {
    let of_symbol = |symbol| match symbol {
        ',' | '.' | ':' | 'i' | 'l' => 0.28,
        ' ' | '-' | 'f' | 'j' => 0.34,
        '(' | ')' | 'r' | 's' | 't' | 'I' => 0.4,
        '0'..='9' | '–' | 'a' | 'c' | 'e' | 'g' | 'o' | 'z' => 0.5,
        'm' | 'w' | '%' => 0.84,
        'a'..='z' | 'S' => 0.56,
        'M' | 'W' => 1.03,
        'A'..='Z' | '+' | '−' | '=' | '<' => 0.79,
        _ => 1.03,
    };
    text.chars().map(of_symbol).sum()
}

fn widest(widths: impl Iterator<Item = f64>) -> f64 {
    widths.fold(0.0, f64::max)
}

/// Running text, in which no word is too long for a line.
pub(super) fn paragraph(text: &str) -> String {
    /// In em of the normal size, which is the same font but larger.
    const LONGEST_WORD: f64 = 30.0;
    let lines: Vec<String> = wrap(text, LONGEST_WORD).iter().map(|line| escape(line)).collect();
    lines.join("\n")
}

/// Text that LaTeX prints as it is.
fn escape(text: &str) -> String {
    let mut escaped = String::new();
    for symbol in text.chars() {
        match symbol {
            '&' | '%' | '$' | '#' | '_' | '{' | '}' => escaped.extend(['\\', symbol]),
            '\\' => escaped += r"\textbackslash{}",
            '~' => escaped += r"\textasciitilde{}",
            '^' => escaped += r"\textasciicircum{}",
            '<' => escaped += r"\textless{}",
            '>' => escaped += r"\textgreater{}",
            '|' => escaped += r"\textbar{}",
            '−' => escaped += "$-$",
            '–' => escaped += "--",
            '“' => escaped += "``",
            '”' => escaped += "''",
            // Two hyphens would become one dash.
            '-' if escaped.ends_with('-') => escaped += "{}-",
            // At the start of a row, the `\\` before it would take these for its own.
            '[' | '*' => escaped.extend(['{', symbol, '}']),
            _ => match math_command(symbol) {
                Some(command) => escaped += &format!("$\\{command}$"),
                None => escaped.push(symbol),
            },
        }
    }
    escaped
}

/// The command for a symbol that pdflatex lacks in text, and that is likely in an optimizer's name.
fn math_command(symbol: char) -> Option<&'static str> {
    const SYMBOLS: &str = "αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΦΨΩ∞≤≥≈≠√";
    const COMMANDS: &str = "alpha beta gamma delta varepsilon zeta eta theta iota kappa lambda mu \
        nu xi pi rho sigma tau upsilon varphi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma \
        Phi Psi Omega infty leq geq approx neq surd";
    let index = SYMBOLS.chars().position(|known| known == symbol)?;
    COMMANDS.split(' ').nth(index)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn symbols_become_their_commands() {
        assert_eq!(escape("αωΩ√ é"), r"$\alpha$$\omega$$\Omega$$\surd$ é");
    }
}
