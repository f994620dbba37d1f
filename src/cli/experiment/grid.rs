//! `--vary`: every combination of some values of the solver's settings.

use std::collections::HashSet;

use anyhow::{Result, anyhow, ensure};
use lightup_core::SolveOptions;
use lightup_core::settings::{SETTINGS, Setting};
use lightup_lab::experiment::Variant;

const MAX_VARIANTS: usize = 200;

/// One setting and its values.
#[derive(Clone)]
pub struct Vary {
    pub setting: &'static Setting,
    values: Vec<String>,
}

pub fn parse(text: &str) -> Result<Vary, String> {
    let (name, list) = text.split_once('=').ok_or("give SETTING=V1,V2, such as epochs=4,8")?;
    let name = name.trim().trim_start_matches('-').replace('_', "-").to_lowercase();
    // An experiment chooses the seeds itself, and never falls back.
    let settings = SETTINGS.iter().filter(|setting| !["seed", "fallback"].contains(&setting.name));
    let Some(setting) = settings.clone().find(|setting| setting.name == name) else {
        let names: Vec<&str> = settings.map(|setting| setting.name).collect();
        return Err(format!("the settings are {}", names.join(", ")));
    };
    let mut seen = HashSet::new();
    let values = list.split(',').map(str::trim).filter(|&value| seen.insert(value));
    Ok(Vary { setting, values: values.map(String::from).collect() })
}

/// Every combination. The first of `varied` gives a variant's value, and the rest its series.
pub fn variants(base: &SolveOptions, varied: &[Vary]) -> Result<Vec<Variant>> {
    let mut grid: Vec<Vec<(&Setting, &str)>> = vec![Vec::new()];
    for Vary { setting, values } in varied {
        let name = setting.name;
        ensure!(
            grid[0].iter().all(|(other, _)| other.name != name),
            "{name} is varied twice; list its values once"
        );
        ensure!(
            grid.len() * values.len() <= MAX_VARIANTS,
            "a sweep takes {MAX_VARIANTS} settings at most; give --vary fewer values"
        );
        let longer = grid.iter().flat_map(|row| {
            values.iter().map(|value| [row, &[(*setting, value.as_str())][..]].concat())
        });
        grid = longer.collect();
    }
    let variants: Vec<_> = grid.iter().map(|row| variant(base, row)).collect::<Result<_>>()?;
    for Vary { setting, .. } in varied {
        if !variants.iter().any(|variant| (setting.is_used_by)(&variant.options)) {
            let solver = variants[0].options.solver;
            tracing::warn!("{} does nothing for --solver {solver}", setting.name);
        }
    }
    if variants.iter().any(|variant| variant.options.never_explores()) {
        tracing::warn!(
            "gwo with 1 or 2 epochs never explores, because a has fallen to 1 by its first move"
        );
    }
    Ok(variants)
}

fn variant(base: &SolveOptions, row: &[(&Setting, &str)]) -> Result<Variant> {
    let mut options = SolveOptions { fallback: false, ..base.clone() };
    for (Setting { name, set, .. }, value) in row {
        set(&mut options, value).map_err(|advice| anyhow!("--vary {name}={value}: {advice}"))?;
    }
    let (first, value) = row[0];
    let others = row[1..].iter().filter(|(setting, _)| setting.name != "solver");
    let others = others.map(|(setting, value)| format!("{}={value}", setting.name));
    let solver = (first.name != "solver").then(|| options.solver.to_string());
    let series = solver.into_iter().chain(others).collect::<Vec<_>>().join(" ");
    let flags = base.flags().into_iter().filter(|flag| !flag.starts_with("--solver"));
    let flags = flags.collect::<Vec<_>>().join(" ").replace("--", "");
    let series = [series, flags].into_iter().find(|name| !name.is_empty());
    let series = series.unwrap_or("defaults".into());
    Ok(Variant { series, value: value.into(), options })
}
