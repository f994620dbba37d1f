//! The files that an experiment leaves, and the page of its folder.

use std::fs;
use std::path::Path;

use anyhow::Result;
use minijinja::{Environment, context};
use serde::{Deserialize, Serialize};

use super::table::Table;
use super::{EXPERIMENTS, Results, charts, latex};
use crate::folder::{FolderError, FolderWriter};

/// The title of each table of a [`Section`], and how the names of its files end.
const TABLES: [(&str, &str); 3] =
    [("The comparison", "-tests"), ("Details for each set of boards", ""), ("Times", "-times")];
const CHART_EXTENSIONS: [&str; 2] = ["svg", "pdf"];

/// One experiment's part of the page. It is saved, so that a later run can make the page anew.
#[derive(Serialize, Deserialize)]
struct Section {
    name: String,
    about: String,
    finding: String,
    warning: Option<String>,
    command: String,
    version: String,
    /// In the order of [`TABLES`].
    tables: [Table; 3],
    charts: Vec<String>,
}

/// All that an experiment has to write.
pub struct Files {
    /// Each file's name and content.
    new: Vec<(String, Vec<u8>)>,
    /// What an earlier run may have left and this one does not replace. It would mislead.
    outdated: Vec<String>,
}

impl Results {
    /// The runs, the tables, the charts and the page for `folder`. The page shows `command`.
    pub fn files(&self, command: &str, folder: &Path) -> Result<Files> {
        let name = self.experiment.name;
        let mut new = vec![
            (format!("{name}.csv"), self.runs_csv()),
            (format!("{name}-curves.csv"), self.curves_csv()),
        ];
        let tables = [self.comparison(), self.summary(), self.times()];
        let mut paper_tables = Vec::new();
        for ((title, ending), table) in TABLES.iter().zip(&tables) {
            let file = format!("{name}{ending}");
            new.push((format!("{file}.md"), table.markdown().into()));
            new.push((format!("{file}.tex"), table.latex().into()));
            paper_tables.push(context! { title, file, notes => table.notes });
        }
        let figures = self.figures();
        let mut paper_charts = Vec::new();
        for figure in &figures {
            new.push((format!("{}.svg", figure.name), charts::svg(figure)?.into()));
            new.push((format!("{}.pdf", figure.name), charts::pdf(figure)?));
            paper_charts.push(context! { name => figure.name, caption => figure.caption() });
        }

        let section = Section {
            name: name.into(),
            about: self.experiment.about.into(),
            finding: self.finding(),
            warning: self.warning(),
            command: command.into(),
            version: env!("CARGO_PKG_VERSION").into(),
            tables,
            charts: figures.into_iter().map(|figure| figure.name).collect(),
        };
        let mut templates = Environment::new();
        templates.add_filter("latex", latex::paragraph);
        let paper = context! { section, tables => paper_tables, charts => paper_charts };
        let paper = templates.render_str(include_str!("paper.tex"), paper)?;
        new.push((format!("{name}-paper.tex"), paper.into()));
        new.push((format!("{name}.json"), serde_json::to_vec(&section)?));
        new.push(("index.html".into(), page(folder, section)?.into()));
        Ok(Files { new, outdated: outdated_files(folder, name) })
    }
}

impl Files {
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

fn saved(folder: &Path, name: &str) -> Option<Section> {
    serde_json::from_slice(&fs::read(folder.join(format!("{name}.json"))).ok()?).ok()
}

/// The name of the file for the runs of an experiment that was cut short.
pub(super) fn unfinished_file(experiment: &str) -> String {
    format!("{experiment}-unfinished.csv")
}

fn outdated_files(folder: &Path, experiment: &str) -> Vec<String> {
    let mut files = vec![unfinished_file(experiment), format!("{experiment}-paper.pdf")];
    for chart in saved(folder, experiment).map(|section| section.charts).unwrap_or_default() {
        if !chart.contains(std::path::is_separator) {
            files.extend(CHART_EXTENSIONS.map(|extension| format!("{chart}.{extension}")));
        }
    }
    files
}

/// All the experiments in a folder.
fn page(folder: &Path, newest: Section) -> Result<String, minijinja::Error> {
    let mut newest = Some(newest);
    let sections = EXPERIMENTS.iter().filter_map(|experiment| {
        let newest = newest.take_if(|section| section.name == experiment.name);
        newest.or_else(|| saved(folder, experiment.name))
    });
    let titles = TABLES.map(|(title, _)| title);
    let page = context! { sections => sections.collect::<Vec<_>>(), titles };
    Environment::new().render_named_str("experiments.html", include_str!("experiments.html"), page)
}
