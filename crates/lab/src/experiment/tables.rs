//! Results as tables, in Markdown and LaTeX.

use comfy_table::{CellAlignment, presets};
use lightup_core::text::with_commas;
use serde::{Deserialize, Serialize};

use super::catalog::published;
use super::statistics::Estimate;
use super::summary::{RunsByBoard, Spread};
use super::{Results, Run};

/// Rows of text under a row of headings. The first columns name things, and the rest are numbers.
#[derive(Serialize, Deserialize)]
pub struct Table {
    rows: Vec<Vec<String>>,
    names: usize,
}

type Column = (&'static str, fn(&RunsByBoard<'_>) -> String);

impl Results {
    /// For each set, the figures that a seed decides.
    pub fn summary(&self) -> Table {
        fn evaluations(summary: &RunsByBoard<'_>) -> Option<Spread> {
            summary.searched().sample(|run| Some(run.solution.evaluations as f64))
        }
        let mut columns: Vec<Column> = vec![
            ("Runs", |it| it.runs().count().to_string()),
            ("Solved", |it| it.runs().filter(|run| run.is_solved).count().to_string()),
            ("No search", |it| it.runs().filter(|run| !run.has_searched()).count().to_string()),
            ("ERT", |it| cell(it.ert(), |ert| number(ert.value))),
            ("95% interval", |it| cell(it.ert(), interval)),
            ("Mean evaluations", |it| cell(evaluations(it), |it| number(it.mean))),
        ];
        // The two packs measure fitness in different ways, so a comparison leaves it out.
        columns.extend::<[Column; 2]>(if self.experiment.compares_fitness {
            [
                ("Mean fitness", |it| cell(it.sample(Run::fitness), |it| number(it.mean))),
                ("SD of fitness", |it| cell(it.sample(Run::fitness), |it| number(it.deviation))),
            ]
        } else {
            [
                ("Median", |it| cell(evaluations(it), |it| number(it.median))),
                ("Most", |it| cell(evaluations(it), |it| with_commas(it.most as u64))),
            ]
        });
        let mut table = self.table(&columns);
        if self.experiment.name == "levels" {
            let published = self.groups.iter().map(|group| published(&group.set, &group.variant));
            let cells = ["Solved in the thesis".into()].into_iter().chain(published);
            let after_ours = table.names + 2;
            table.rows.iter_mut().zip(cells).for_each(|(row, cell)| row.insert(after_ours, cell));
        }
        table
    }

    /// For each set, the figures that the machine decides.
    pub fn times(&self) -> Table {
        fn time(summary: &RunsByBoard<'_>, pick: fn(Spread) -> f64) -> String {
            let sample = summary.sample(|run| Some(run.solution.elapsed.as_secs_f64() * 1e3));
            cell(sample, |it| milliseconds(pick(it)))
        }
        self.table(&[
            ("Median ms", |it| time(it, |it| it.median)),
            ("Mean ms", |it| time(it, |it| it.mean)),
            ("Most ms", |it| time(it, |it| it.most)),
        ])
    }

    fn table(&self, columns: &[Column]) -> Table {
        let names = [vec!["Boards"], self.headings()].concat();
        let rows = self.groups.iter().map(|group| {
            let summary = RunsByBoard(group.boards());
            let labels = [&group.set, &group.variant.series, &group.variant.value];
            let labels = labels.into_iter().take(names.len()).cloned();
            labels.chain(columns.iter().map(|(_, show)| show(&summary))).collect()
        });
        let numbers: Vec<&str> = columns.iter().map(|column| column.0).collect();
        Table::new(&names, &numbers, rows.collect())
    }
}

/// Empty where there is nothing to show.
pub(super) fn cell<T>(value: Option<T>, show: impl FnOnce(T) -> String) -> String {
    value.map(show).unwrap_or_default()
}

pub(super) fn number(value: f64) -> String {
    match value {
        f64::INFINITY => "∞".into(),
        ..99.95 => format!("{value:.1}"),
        _ => with_commas(value.round() as u64),
    }
}

/// With three digits or more.
pub(super) fn milliseconds(value: f64) -> String {
    if value < 10.0 { format!("{value:.3}") } else { number(value) }
}

pub(super) fn interval(Estimate { low, high, .. }: Estimate) -> String {
    format!("{} to {}", number(low), number(high))
}

impl Table {
    pub(super) fn new(names: &[&str], numbers: &[&str], mut rows: Vec<Vec<String>>) -> Self {
        rows.insert(0, names.iter().chain(numbers).map(|&heading| heading.into()).collect());
        Self { rows, names: names.len() }
    }

    /// Padded, so that it also reads well in a terminal.
    pub fn markdown(&self) -> String {
        let mut rows = self.escaped(|symbol| match symbol {
            '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '~' | '$' => format!("\\{symbol}"),
            '<' => "&lt;".into(),
            '>' => "&gt;".into(),
            '&' => "&amp;".into(),
            _ => symbol.into(),
        });
        let mut table = comfy_table::Table::new();
        table.load_style(presets::ASCII_MARKDOWN).set_header(rows.remove(0)).add_rows(rows);
        for column in table.column_iter_mut().skip(self.names) {
            column.set_cell_alignment(CellAlignment::Right);
        }
        format!("{table}\n")
    }

    /// A `tabular` that needs no package.
    pub(super) fn latex(&self) -> String {
        let rows = self.escaped(|symbol| match symbol {
            '&' | '%' | '$' | '#' | '_' | '{' | '}' => format!("\\{symbol}"),
            '\\' => r"\textbackslash{}".into(),
            '~' => r"\textasciitilde{}".into(),
            '^' => r"\textasciicircum{}".into(),
            '<' => r"\textless{}".into(),
            '>' => r"\textgreater{}".into(),
            '|' => r"\textbar{}".into(),
            '∞' => r"$\infty$".into(),
            // At the start of a row, the `\\` before it would take these for its own.
            '[' | '*' => format!("{{{symbol}}}"),
            _ => symbol.into(),
        });
        let columns = "l".repeat(self.names) + &"r".repeat(rows[0].len() - self.names);
        let mut lines = rows.iter().map(|row| row.join(" & ") + " \\\\\n");
        let (head, body) = (lines.next().unwrap_or_default(), lines.collect::<String>());
        format!(
            "\\begin{{tabular}}{{{columns}}}\n\\hline\n{head}\\hline\n{body}\\hline\n\\end{{tabular}}\n"
        )
    }

    fn escaped(&self, escape: fn(char) -> String) -> Vec<Vec<String>> {
        let cell = |text: &String| text.chars().map(escape).collect();
        self.rows.iter().map(|row| row.iter().map(cell).collect()).collect()
    }
}
