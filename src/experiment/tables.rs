//! Results as CSV, Markdown and LaTeX.

use std::io;

use comfy_table::{CellAlignment, presets};
use serde::Serialize;

use super::Results;
use super::summary::Summary;
use crate::solver::{SolvedBy, Status};

/// Rows of text under a row of headings. The first columns name things, and the rest are numbers.
pub struct Table {
    rows: Vec<Vec<String>>,
    names: usize,
}

type Column = (&'static str, fn(&Summary) -> String);

#[derive(Serialize)]
struct Row<'a> {
    experiment: &'a str,
    set: &'a str,
    board: usize,
    series: &'a str,
    value: &'a str,
    seed: u64,
    status: Status,
    solved_by: Option<SolvedBy>,
    fitness: f64,
    evaluations: u64,
    solve_us: u128,
}

impl Results<'_> {
    /// Writes a row for each run.
    pub fn write_csv(&self, out: impl io::Write) -> csv::Result<()> {
        let mut csv = csv::Writer::from_writer(out);
        for group in &self.groups {
            // A spreadsheet would take such a name for a formula.
            let guard =
                if group.set.trim_start().starts_with(['=', '+', '-', '@']) { "'" } else { "" };
            let set = format!("{guard}{}", group.set);
            for run in &group.runs {
                csv.serialize(Row {
                    experiment: &self.experiment.name(),
                    set: &set,
                    board: run.board,
                    series: group.setting.series,
                    value: &group.setting.value,
                    seed: run.seed,
                    status: run.solution.status,
                    solved_by: run.solution.solved_by,
                    fitness: run.fitness(),
                    evaluations: run.solution.evaluations,
                    solve_us: run.solution.elapsed.as_micros(),
                })?;
            }
        }
        Ok(csv.flush()?)
    }

    /// The figures that a seed decides.
    pub fn summary(&self) -> Table {
        let mut columns: Vec<Column> = vec![
            ("Runs", |it| it.runs.to_string()),
            ("Solved", |it| it.solved.to_string()),
            ("Mean evaluations", |it| format!("{:.1}", it.evaluations.mean)),
        ];
        // The two packs measure fitness in different ways, so a comparison leaves it out.
        columns.extend::<[Column; 2]>(if self.experiment.is_published() {
            [
                ("Mean fitness", |it| format!("{:.1}", it.fitness.mean)),
                ("SD of fitness", |it| format!("{:.1}", it.fitness.deviation)),
            ]
        } else {
            [
                ("Median", |it| it.evaluations.median.to_string()),
                ("Most", |it| it.evaluations.most.to_string()),
            ]
        });
        self.table(&columns)
    }

    /// The figures that the machine decides.
    pub fn times(&self) -> Table {
        self.table(&[
            ("Median ms", |it| format!("{:.3}", it.milliseconds.median)),
            ("Mean ms", |it| format!("{:.3}", it.milliseconds.mean)),
            ("Most ms", |it| format!("{:.3}", it.milliseconds.most)),
        ])
    }

    fn table(&self, columns: &[Column]) -> Table {
        let varies = self.experiment.varies();
        let names: Vec<&str> = ["Boards", "Solver"].into_iter().chain(varies).collect();
        let headings = names.iter().copied().chain(columns.iter().map(|column| column.0));
        let mut rows = vec![headings.map(String::from).collect()];
        for group in &self.groups {
            let summary = Summary::of(&group.runs);
            let labels = [group.set, group.setting.series, &group.setting.value];
            let labels = labels.into_iter().take(names.len()).map(String::from);
            rows.push(labels.chain(columns.iter().map(|(_, show)| show(&summary))).collect());
        }
        Table { rows, names: names.len() }
    }
}

impl Table {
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
    pub fn latex(&self) -> String {
        let rows = self.escaped(|symbol| match symbol {
            '&' | '%' | '$' | '#' | '_' | '{' | '}' => format!("\\{symbol}"),
            '\\' => r"\textbackslash{}".into(),
            '~' => r"\textasciitilde{}".into(),
            '^' => r"\textasciicircum{}".into(),
            '<' => r"\textless{}".into(),
            '>' => r"\textgreater{}".into(),
            '|' => r"\textbar{}".into(),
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
