//! Writes tables for LaTeX that fit an A4 page of the `article` class, and need only the package
//! booktabs.
//!
//! LaTeX does not shrink or break a `tabular`, so the fitting is done here, with the estimates of
//! text width from the module `text`. A table has columns of names, followed by columns of numbers.
//! To save width, the first name (that of the boards) becomes a subheading on its own line, and the
//! other names are joined into one column whose text wraps. If the table is still too wide, its
//! columns of numbers are split among several `tabular`s. So are its rows, if it is too long.
//!
//! All widths are in em of `\footnotesize`, so they are valid in documents of 10, 11 and 12 points.

mod text;

use std::ops::Range;

pub(super) use text::paragraph;
use text::{escape, width, wrap};

use super::table::Table;

/// The width that a table may take. The text of an A4 `article` is 38.9 em wide at 11 points, and
/// wider at the other sizes.
const PAGE_WIDTH: f64 = 38.7;
/// A table may exceed [`PAGE_WIDTH`] by this much, to allow for rounding errors in sums of widths.
const ROUNDING_TOLERANCE: f64 = 0.01;
/// The limits for the space between two columns. The space grows if the page has room to spare.
const MIN_GAP: f64 = 0.7;
const MAX_GAP: f64 = 1.4;
/// Names are never wrapped to less than this width.
const MIN_NAME_WIDTH: f64 = 7.0;
/// The largest number of lines in one `tabular`. A page holds about 50, including the caption.
const MAX_LINES: usize = 40;

/// One row of a table, or its row of headings.
struct Row<'a> {
    /// The name of the boards that the row is about.
    boards: &'a str,
    /// The row's other names, joined by commas.
    name: String,
    numbers: &'a [String],
}

impl Table {
    /// Returns the table as LaTeX source, with its notes as comments at the top.
    pub(super) fn latex(&self) -> String {
        let headings = Row::new(&self.rows[0], self.name_columns);
        let rows: Vec<Row<'_>> =
            self.rows[1..].iter().map(|cells| Row::new(cells, self.name_columns)).collect();

        let mut tabulars = Vec::new();
        for layout in split_columns(&headings, &rows) {
            for page in layout.split_rows(&rows) {
                tabulars.push(layout.tabular(&headings, page));
            }
        }

        let mut latex = String::from("% This table needs \\usepackage{booktabs}.\n");
        for note in &self.notes {
            latex += &format!("% {note}\n");
        }
        latex += "{\\footnotesize\n";
        latex += &tabulars.join("\\par\\medskip\n");
        latex += "\\par}\n";
        latex
    }
}

impl<'a> Row<'a> {
    /// Builds a row from its cells, of which the first `name_columns` are names.
    fn new(cells: &'a [String], name_columns: usize) -> Self {
        let (names, numbers) = cells.split_at(name_columns);
        let other_names: Vec<&str> =
            names[1..].iter().map(String::as_str).filter(|name| !name.is_empty()).collect();
        Self { boards: &names[0], name: other_names.join(", "), numbers }
    }
}

/// The columns and widths of one `tabular`.
struct Layout {
    /// The indexes of the columns of numbers that this `tabular` shows.
    columns: Range<usize>,
    /// The width at which the names in the first column wrap.
    name_width: f64,
    /// The width of the whole `tabular`, with the smallest gaps between its columns.
    total_width: f64,
}

/// Splits the columns of numbers into as few `tabular`s as possible, such that each fits the page.
/// If no split fits, every column gets its own `tabular`.
fn split_columns(headings: &Row<'_>, rows: &[Row<'_>]) -> Vec<Layout> {
    let names = rows.iter().chain([headings]).map(|row| width(&row.name));
    let widest_name = names.fold(0.0, f64::max);
    let column_count = headings.numbers.len();
    let column_widths: Vec<f64> =
        (0..column_count).map(|column| column_width(headings, rows, column)).collect();

    let mut layouts = Vec::new();
    for part_count in 1..=column_count {
        let columns_per_part = column_count.div_ceil(part_count);
        layouts.clear();
        for start in (0..column_count).step_by(columns_per_part) {
            let end = usize::min(start + columns_per_part, column_count);
            layouts.push(Layout::new(start..end, &column_widths, widest_name));
        }
        if layouts.iter().all(Layout::fits_the_page) {
            break;
        }
    }
    layouts
}

/// Returns the width of one column of numbers, including the smallest gap before it.
fn column_width(headings: &Row<'_>, rows: &[Row<'_>], column: usize) -> f64 {
    // Each word of a heading goes on its own line.
    let heading_widths = headings.numbers[column].split(' ').map(width);
    let cell_widths = rows.iter().map(|row| width(&typeset_number(&row.numbers[column])));
    MIN_GAP + heading_widths.chain(cell_widths).fold(0.0, f64::max)
}

impl Layout {
    /// Lays out some of the columns of numbers. The names get the width that those columns leave.
    fn new(columns: Range<usize>, column_widths: &[f64], widest_name: f64) -> Self {
        let numbers_width: f64 = column_widths[columns.clone()].iter().sum();
        let room_for_names = f64::max(PAGE_WIDTH - numbers_width, MIN_NAME_WIDTH);
        let name_width = f64::min(widest_name, room_for_names);
        Self { columns, name_width, total_width: name_width + numbers_width }
    }

    fn fits_the_page(&self) -> bool {
        self.total_width <= PAGE_WIDTH + ROUNDING_TOLERANCE
    }

    /// Splits the rows into parts that are each short enough for one page.
    fn split_rows<'r, 'a>(&self, rows: &'r [Row<'a>]) -> Vec<&'r [Row<'a>]> {
        let mut pages = Vec::new();
        let mut page_start = 0;
        let mut lines_on_page = 0;
        for (index, row) in rows.iter().enumerate() {
            let mut row_lines = wrap(&row.name, self.name_width).len();
            if needs_subheading(rows, index) {
                row_lines += wrap(row.boards, self.total_width).len();
            }

            let is_page_empty = index == page_start;
            if lines_on_page + row_lines > MAX_LINES && !is_page_empty {
                pages.push(&rows[page_start..index]);
                page_start = index;
                lines_on_page = 0;
            }
            lines_on_page += row_lines;
        }
        pages.push(&rows[page_start..]);
        pages
    }

    /// Returns one complete `tabular`, with the headings and these rows.
    fn tabular(&self, headings: &Row<'_>, rows: &[Row<'_>]) -> String {
        let spare_width = (PAGE_WIDTH - self.total_width).max(0.0);
        let gap = (MIN_GAP + spare_width / self.columns.len() as f64).min(MAX_GAP);
        // LaTeX adds `\tabcolsep` on both sides of each column, so it is half the gap.
        let mut latex = format!("\\setlength{{\\tabcolsep}}{{{:.3}em}}%\n", gap / 2.0);

        let number_alignments = "r".repeat(self.columns.len());
        latex += &format!("\\noindent\\begin{{tabular}}{{@{{}}l{number_alignments}@{{}}}}\n");
        latex += "\\toprule\n";
        latex += &self.heading_line(headings);
        latex += "\\midrule\n";
        for (index, row) in rows.iter().enumerate() {
            if needs_subheading(rows, index) {
                latex += &self.subheading_line(row.boards);
            }
            latex += &self.row_line(row);
        }
        latex += "\\bottomrule\n\\end{tabular}";
        latex
    }

    fn heading_line(&self, headings: &Row<'_>) -> String {
        let name_lines = wrap(&headings.name, self.name_width);
        let mut cells = vec![multiline_cell(&name_lines, Alignment::BottomLeft)];
        for heading in &headings.numbers[self.columns.clone()] {
            let words: Vec<&str> = heading.split(' ').collect();
            cells.push(multiline_cell(&words, Alignment::BottomRight));
        }
        join_cells(&cells)
    }

    /// Returns a line that shows the name of the boards in slanted type, across all the columns.
    fn subheading_line(&self, boards: &str) -> String {
        let span = 1 + self.columns.len();
        let name = multiline_cell(&wrap(boards, self.total_width), Alignment::TopLeft);
        format!("\\multicolumn{{{span}}}{{@{{}}l@{{}}}}{{\\slshape {name}}} \\\\\n")
    }

    fn row_line(&self, row: &Row<'_>) -> String {
        let name_lines = wrap(&row.name, self.name_width);
        let mut cells = vec![multiline_cell(&name_lines, Alignment::TopLeft)];
        for number in &row.numbers[self.columns.clone()] {
            cells.push(escape(&typeset_number(number)));
        }
        join_cells(&cells)
    }
}

/// Returns whether the row at `index` is the first for its boards, so that their name goes above
/// it.
fn needs_subheading(rows: &[Row<'_>], index: usize) -> bool {
    index == 0 || rows[index].boards != rows[index - 1].boards
}

/// Joins cells into one line of a `tabular`.
fn join_cells(cells: &[String]) -> String {
    format!("{} \\\\\n", cells.join(" & "))
}

/// How the lines of a cell are aligned within the cell's row and column.
enum Alignment {
    TopLeft,
    BottomLeft,
    BottomRight,
}

/// Returns a cell that shows these lines of text. Several lines become a nested `tabular`.
fn multiline_cell(lines: &[impl AsRef<str>], alignment: Alignment) -> String {
    let escaped: Vec<String> = lines.iter().map(|line| escape(line.as_ref())).collect();
    let body = escaped.join("\\\\");
    if lines.len() == 1 {
        return body;
    }

    let (vertical, horizontal) = match alignment {
        Alignment::TopLeft => ('t', 'l'),
        Alignment::BottomLeft => ('b', 'l'),
        Alignment::BottomRight => ('b', 'r'),
    };
    format!("\\begin{{tabular}}[{vertical}]{{@{{}}{horizontal}@{{}}}}{body}\\end{{tabular}}")
}

/// Rewrites a number as a paper prints it: with a real minus sign, with a dash in a range such as
/// "3 to 5", and with "<" in place of "under".
fn typeset_number(cell: &str) -> String {
    cell.replace('-', "−").replace(" to ", "–").replace("under ", "<")
}
