//! The files that an experiment leaves, and the page of its folder.

use std::fs;
use std::path::Path;

use anyhow::Result;
use minijinja::{Environment, context};
use serde::{Deserialize, Serialize};

use super::tables::Table;
use super::{EXPERIMENTS, Results, charts};

/// One experiment's part of the page. It is saved, so that a later run can make the page anew.
#[derive(Serialize, Deserialize)]
struct Section {
    name: String,
    about: String,
    finding: String,
    warning: Option<String>,
    command: String,
    version: String,
    /// Over all boards, for each set, and the times.
    tables: [Table; 3],
    charts: Vec<String>,
}

impl Results {
    /// The charts that the last run left in `folder`. This one may lack some of them.
    pub fn earlier_charts(&self, folder: &Path) -> impl Iterator<Item = String> {
        let charts =
            saved(folder, self.experiment.name).into_iter().flat_map(|section| section.charts);
        charts.filter(|chart| !chart.contains(std::path::is_separator)).map(|chart| chart + ".svg")
    }

    /// The runs, the tables, the charts and the page for `folder`, each with its name.
    pub fn files(&self, command: &str, folder: &Path) -> Result<Vec<(String, Vec<u8>)>> {
        let name = self.experiment.name;
        let mut runs = Vec::new();
        let mut curves = Vec::new();
        self.runs_csv(&mut runs)?;
        self.curves_csv(&mut curves)?;
        let mut files = vec![(format!("{name}.csv"), runs), (format!("{name}-curves.csv"), curves)];
        let tables = [self.comparison(), self.summary(), self.times()];
        for (suffix, table) in ["-tests", "", "-times"].iter().zip(&tables) {
            files.push((format!("{name}{suffix}.md"), table.markdown().into()));
            files.push((format!("{name}{suffix}.tex"), table.latex().into()));
        }
        let mut charts = Vec::new();
        for figure in self.figures() {
            files.push((format!("{}.svg", figure.name), charts::svg(&figure)?.into()));
            charts.push(figure.name);
        }
        let section = Section {
            name: name.into(),
            about: self.experiment.about.into(),
            finding: self.finding(),
            warning: self.warning(),
            command: command.into(),
            version: env!("CARGO_PKG_VERSION").into(),
            tables,
            charts,
        };
        files.push((format!("{name}.json"), serde_json::to_vec(&section)?));
        files.push(("index.html".into(), page(folder, section).into()));
        Ok(files)
    }
}

fn saved(folder: &Path, name: &str) -> Option<Section> {
    serde_json::from_slice(&fs::read(folder.join(format!("{name}.json"))).ok()?).ok()
}

/// All the experiments in a folder.
fn page(folder: &Path, newest: Section) -> String {
    let mut newest = Some(newest);
    let sections = EXPERIMENTS.iter().filter_map(|experiment| {
        let newest = newest.take_if(|section| section.name == experiment.name);
        newest.or_else(|| saved(folder, experiment.name))
    });
    let page = context! { sections => sections.collect::<Vec<_>>() };
    Environment::new()
        .render_named_str("experiments.html", include_str!("experiments.html"), page)
        .expect("the template takes any sections")
}
