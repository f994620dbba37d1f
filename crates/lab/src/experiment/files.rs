//! Collects all the files that an experiment writes to its output folder.
//!
//! An experiment writes its searches as CSV, its tables as Markdown and LaTeX, its charts as SVG
//! and PDF, and a LaTeX document with the tables and charts. It also rewrites `index.html`, which
//! has a [`Section`] for every experiment whose results are in the folder.

use std::fs;
use std::path::Path;

use anyhow::Result;
use minijinja::{Environment, context};
use serde::{Deserialize, Serialize};

use super::figure::Figure;
use super::table::Table;
use super::{EXPERIMENTS, Results, charts, latex};
use crate::folder::{FolderError, FolderWriter};

/// The title and the file name of one of an experiment's three tables.
struct TableKind {
    title: &'static str,
    /// The text that follows the experiment's name in the table's file name.
    suffix: &'static str,
}

const TABLE_KINDS: [TableKind; 3] = [
    TableKind { title: "The comparison", suffix: "-tests" },
    TableKind { title: "Details for each set of boards", suffix: "" },
    TableKind { title: "Times", suffix: "-times" },
];

/// One experiment's part of `index.html`. It is also saved as `NAME.json`, so that the page can be
/// rebuilt with it when another experiment writes to the same folder later.
#[derive(Serialize, Deserialize)]
struct Section {
    /// The experiment's name.
    name: String,
    /// The experiment's description, which is the section's heading.
    about: String,
    /// The paragraph that sums up the results.
    finding: String,
    warning: Option<String>,
    /// The command that started the experiment.
    command: String,
    /// The version of the program that ran the experiment.
    version: String,
    /// The tables, in the order of [`TABLE_KINDS`].
    tables: [Table; 3],
    /// The file names of the charts, without extensions.
    charts: Vec<String>,
}

/// The output of an experiment, ready to be written to its folder.
pub struct Files {
    /// The name and the content of each file to write.
    new: Vec<(String, Vec<u8>)>,
    /// The names of files that an earlier run of this experiment may have left. They are moved away
    /// even if no new file replaces them, so that nobody mistakes them for new results.
    outdated: Vec<String>,
}

impl Results {
    /// Builds all of this experiment's files for `folder`, without writing them yet. `command` is
    /// the command that started the experiment, which the page shows.
    pub fn files(&self, command: &str, folder: &Path) -> Result<Files> {
        let name = self.experiment.name;
        let figures = self.figures();
        let section = Section {
            name: name.into(),
            about: self.experiment.about.into(),
            finding: self.finding(),
            warning: self.warning(),
            command: command.into(),
            version: env!("CARGO_PKG_VERSION").into(),
            tables: [self.comparison_table(), self.details_table(), self.times_table()],
            charts: figures.iter().map(|figure| figure.name.clone()).collect(),
        };

        let mut files = Files { new: Vec::new(), outdated: outdated_files(folder, name) };
        files.add(format!("{name}.csv"), self.searches_csv());
        files.add(format!("{name}-curves.csv"), self.curves_csv());
        for (kind, table) in TABLE_KINDS.iter().zip(&section.tables) {
            files.add(format!("{name}{}.md", kind.suffix), table.markdown());
            files.add(format!("{name}{}.tex", kind.suffix), table.latex());
        }
        for figure in &figures {
            files.add(format!("{}.svg", figure.name), charts::svg(figure)?);
            files.add(format!("{}.pdf", figure.name), charts::pdf(figure)?);
        }
        files.add(format!("{name}-paper.tex"), render_paper(&section, &figures)?);
        files.add(format!("{name}.json"), serde_json::to_vec(&section)?);
        files.add("index.html".into(), render_index_page(folder, &section)?);
        Ok(files)
    }
}

impl Files {
    fn add(&mut self, name: String, content: impl Into<Vec<u8>>) {
        self.new.push((name, content.into()));
    }

    /// Moves the outdated files to the writer's backup folder, and writes the new files.
    pub fn write(self, writer: &mut FolderWriter) -> Result<(), FolderError> {
        for name in self.outdated {
            writer.move_aside(name)?;
        }
        for (name, content) in self.new {
            writer.write(name, content)?;
        }
        Ok(())
    }
}

/// Reads the section that an earlier run of `experiment` saved in `folder`. Returns `None` if the
/// file is missing or cannot be parsed.
fn saved_section(folder: &Path, experiment: &str) -> Option<Section> {
    let json = fs::read(folder.join(format!("{experiment}.json"))).ok()?;
    serde_json::from_slice(&json).ok()
}

/// Returns the name of the file that holds the finished searches of an interrupted experiment.
pub(super) fn unfinished_file_name(experiment: &str) -> String {
    format!("{experiment}-unfinished.csv")
}

/// Returns the names of the files in `folder` that new results of `experiment` make outdated: the
/// file of an interrupted run, the PDF that the user built from the paper, and the earlier charts.
fn outdated_files(folder: &Path, experiment: &str) -> Vec<String> {
    let mut names = vec![unfinished_file_name(experiment), format!("{experiment}-paper.pdf")];
    let Some(earlier) = saved_section(folder, experiment) else { return names };
    for chart in earlier.charts {
        // The name was read from a file, and must not lead to a file outside the folder.
        if !chart.contains(std::path::is_separator) {
            names.push(format!("{chart}.svg"));
            names.push(format!("{chart}.pdf"));
        }
    }
    names
}

/// Returns a LaTeX document that includes all of one experiment's tables and charts.
fn render_paper(section: &Section, figures: &[Figure]) -> Result<String, minijinja::Error> {
    let mut tables = Vec::new();
    for (kind, table) in TABLE_KINDS.iter().zip(&section.tables) {
        let file = format!("{}{}", section.name, kind.suffix);
        tables.push(context! { title => kind.title, file, notes => table.notes });
    }
    let mut charts = Vec::new();
    for figure in figures {
        charts.push(context! { name => figure.name, caption => figure.caption() });
    }

    let mut templates = Environment::new();
    templates.add_filter("latex", latex::paragraph);
    templates.render_str(include_str!("paper.tex"), context! { section, tables, charts })
}

/// Returns the content of `index.html`. It shows `new_section`, and the sections that other
/// experiments have saved in `folder`.
fn render_index_page(folder: &Path, new_section: &Section) -> Result<String, minijinja::Error> {
    let mut sections = Vec::new();
    for experiment in EXPERIMENTS {
        if experiment.name == new_section.name {
            sections.push(minijinja::Value::from_serialize(new_section));
        } else if let Some(saved) = saved_section(folder, experiment.name) {
            sections.push(minijinja::Value::from_serialize(saved));
        }
    }

    let titles = TABLE_KINDS.map(|kind| kind.title);
    // The template's name ends in ".html", which makes minijinja escape the values for HTML.
    let template = include_str!("experiments.html");
    Environment::new().render_named_str("experiments.html", template, context! { sections, titles })
}
