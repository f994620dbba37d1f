//! `--vary`: a grid of settings, each of which is parsed as the solver's flags are.

use anyhow::{Result, anyhow, bail, ensure};
use clap::{Args, Command, FromArgMatches};

use crate::cli::solver_args::{SolverArgs, uses};
use crate::experiment::Setting;
use crate::records::solver_flags;
use crate::solver::SolveOptions;

const MAX_SETTINGS: usize = 200;
const NAMES: [&str; 10] = [
    "solver",
    "population",
    "epochs",
    "step",
    "preprocess",
    "repair",
    "budget",
    "time-limit",
    "rank",
    "weights",
];

/// One setting and its values.
#[derive(Clone)]
pub struct Vary {
    pub name: String,
    values: Vec<String>,
}

pub fn parse(text: &str) -> Result<Vary, String> {
    let (name, list) = text.split_once('=').ok_or("give SETTING=V1,V2, such as epochs=4,8")?;
    let name = name.trim().trim_start_matches('-').replace('_', "-").to_lowercase();
    if !NAMES.contains(&&*name) {
        return Err(format!("the settings are {}", NAMES.join(", ")));
    }
    let mut seen = std::collections::HashSet::new();
    let values = list.split(',').map(str::trim).filter(|&value| seen.insert(value));
    Ok(Vary { name, values: values.map(String::from).collect() })
}

/// Every combination. The first of `varied` gives a setting's value, and the rest its series.
pub fn settings(base: &SolveOptions, varied: &[Vary]) -> Result<Vec<Setting>> {
    let mut grid: Vec<Vec<(&str, &str)>> = vec![Vec::new()];
    for Vary { name, values } in varied {
        ensure!(
            grid[0].iter().all(|it| it.0 != name),
            "{name} is varied twice; list its values once"
        );
        ensure!(
            grid.len() * values.len() <= MAX_SETTINGS,
            "a sweep takes {MAX_SETTINGS} settings at most; give --vary fewer values"
        );
        let longer = grid
            .iter()
            .flat_map(|row| values.iter().map(|it| [row, &[(&**name, &**it)][..]].concat()));
        grid = longer.collect();
    }
    let settings: Vec<_> = grid.iter().map(|row| setting(base, row)).collect::<Result<_>>()?;
    for Vary { name, .. } in varied {
        if !settings.iter().any(|it| uses(it.options.solver, &flag(name))) {
            tracing::warn!("{name} does nothing for --solver {}", settings[0].options.solver);
        }
    }
    Ok(settings)
}

fn flag(name: &str) -> String {
    format!("--{}{name}", if matches!(name, "preprocess" | "repair") { "no-" } else { "" })
}

fn setting(base: &SolveOptions, row: &[(&str, &str)]) -> Result<Setting> {
    let mut options = SolveOptions { fallback: false, ..base.clone() };
    for &(name, value) in row {
        let (mut flags, flag) = (solver_flags(&options), flag(name));
        flags.retain(|given| given.split('=').next() != Some(&flag));
        match (flag.starts_with("--no-"), &*value.to_lowercase()) {
            (true, "on" | "true" | "yes") => {}
            (true, "off" | "false" | "no") => flags.push(flag),
            (true, _) => bail!("--vary {name}={value}: give on or off"),
            // Commas part the values, so colons part the six weights.
            (false, _) => flags.push(format!("{flag}={}", value.replace(':', ","))),
        }
        let command = SolverArgs::augment_args(Command::new("sweep").no_binary_name(true));
        let parsed =
            command.try_get_matches_from(flags).and_then(|it| SolverArgs::from_arg_matches(&it));
        let parsed = parsed.map_err(|error| {
            let text = error.to_string();
            let reason =
                text.split("\n\n").next().unwrap_or_default().trim_start_matches("error: ");
            anyhow!("--vary {name}: {}", reason.replace("\n ", ""))
        })?;
        options = parsed.quiet_options();
    }
    let others = row[1..]
        .iter()
        .filter(|it| it.0 != "solver")
        .map(|(name, value)| format!("{name}={value}"));
    let solver = (row[0].0 != "solver").then(|| options.solver.to_string());
    let series = solver.into_iter().chain(others).collect::<Vec<_>>().join(" ");
    let series = if series.is_empty() { "defaults".into() } else { series };
    Ok(Setting { series, value: row[0].1.into(), options })
}
