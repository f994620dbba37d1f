//! The files that an experiment leaves, and the page of its folder.

use std::fs;
use std::path::Path;

use anyhow::Result;
use minijinja::{Environment, context};
use serde::{Deserialize, Serialize};

use super::charts;
use crate::experiment::tables::Table;
use crate::experiment::{EXPERIMENTS, Results};
use crate::files::FolderWriter;

/// One experiment's part of the page. It is saved, so that a later run can make the page anew.
#[derive(Serialize, Deserialize)]
struct Section {
    name: String,
    about: String,
    /// Release 0.1.1 saved neither of these.
    #[serde(default)]
    finding: String,
    warning: Option<String>,
    command: String,
    version: String,
    /// Over all boards, for each set, and the times.
    tables: [Table; 3],
    charts: Vec<String>,
}

/// Writes the runs, the tables and the charts.
pub fn write(results: &Results, command: &str, out: &mut FolderWriter) -> Result<()> {
    let name = results.experiment.name;
    let folder = out.folder.clone();
    // An earlier run may have had charts that this one lacks.
    let earlier_charts = saved(&folder, name).into_iter().flat_map(|section| section.charts);
    for chart in earlier_charts.filter(|chart| !chart.contains(std::path::is_separator)) {
        out.move_aside(format!("{chart}.svg"))?;
    }
    let mut write = |file: &str, content: &[u8]| out.write(file, content);
    let (mut runs, mut curves) = (Vec::new(), Vec::new());
    results.runs_csv(&mut runs)?;
    results.curves_csv(&mut curves)?;
    write(&format!("{name}.csv"), &runs)?;
    write(&format!("{name}-curves.csv"), &curves)?;
    let tables = [results.comparison(), results.summary(), results.times()];
    for (suffix, table) in ["-tests", "", "-times"].iter().zip(&tables) {
        write(&format!("{name}{suffix}.md"), table.markdown().as_bytes())?;
        write(&format!("{name}{suffix}.tex"), table.latex().as_bytes())?;
    }
    let mut charts = Vec::new();
    for figure in results.figures() {
        write(&format!("{}.svg", figure.name), charts::svg(&figure)?.as_bytes())?;
        charts.push(figure.name);
    }
    let section = Section {
        name: name.into(),
        about: results.experiment.about.into(),
        finding: results.finding(),
        warning: results.warning(),
        command: command.into(),
        version: env!("CARGO_PKG_VERSION").into(),
        tables,
        charts,
    };
    write(&format!("{}.json", section.name), &serde_json::to_vec(&section)?)?;
    Ok(write("index.html", page(&folder).as_bytes())?)
}

fn saved(folder: &Path, name: &str) -> Option<Section> {
    serde_json::from_slice(&fs::read(folder.join(format!("{name}.json"))).ok()?).ok()
}

/// All the experiments in a folder.
fn page(folder: &Path) -> String {
    let sections = EXPERIMENTS.iter().filter_map(|experiment| saved(folder, experiment.name));
    let page = context! { sections => sections.collect::<Vec<_>>() };
    Environment::new()
        .render_named_str("experiments.html", include_str!("experiments.html"), page)
        .expect("the template takes any sections")
}
