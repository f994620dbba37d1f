//! `--vary`: every combination of some values of the solver's settings.

use std::collections::{BTreeSet, HashSet};

use anyhow::{Context, Result, ensure};
use lightup_core::SolveOptions;
use lightup_core::settings::{self, Given, SETTINGS, Setting};
use lightup_lab::experiment::{Method, Variant};
use tracing::warn;

/// An experiment chooses the seeds itself, and never falls back.
const NEVER_VARIED: [&str; 2] = ["seed", "fallback"];
/// Stands in a row for the value of a setting that its solver does not use.
const UNUSED: &str = "unused";
const MAX_VARIANTS: usize = 200;

/// One setting and its values.
#[derive(Clone)]
pub struct Vary {
    pub setting: &'static Setting,
    values: Vec<String>,
}

pub fn parse(text: &str) -> Result<Vary, String> {
    let (name, list) = text.split_once('=').ok_or("give SETTING=V1,V2, such as epochs=4,8")?;
    let name = name.trim().trim_start_matches('-').to_lowercase();
    let Some(setting) = settings::named(&name).filter(|setting| is_variable(setting)) else {
        let variable = SETTINGS.iter().filter(|setting| is_variable(setting));
        let names: Vec<&str> = variable.map(|setting| setting.name).collect();
        return Err(format!("the settings are {}", names.join(", ")));
    };
    let mut seen = HashSet::new();
    let values = list.split(',').map(str::trim).filter(|&value| seen.insert(value));
    Ok(Vary { setting, values: values.map(String::from).collect() })
}

/// The rows of a sweep. `flags` hold for all of them. Combinations that differ only in what their
/// solver does not use would be the same search under two names, so they share one row.
pub fn variants(flags: &[Given], varied: &[Vary]) -> Result<Vec<Variant>> {
    let mut rows = Vec::new();
    for combination in combinations(flags, varied)? {
        let settings = [flags, &combination].concat();
        let asked = SolveOptions::from_settings(&settings).context("bad value in --vary")?;
        rows.push((combination, asked));
    }
    let flagged = flags.iter().map(|(setting, _)| *setting).filter(|it| is_variable(it));
    let settings: Vec<&Setting> = flagged.chain(varied.iter().map(|vary| vary.setting)).collect();
    for setting in &settings {
        ensure!(
            rows.iter().any(|(_, asked)| (setting.is_used_by)(asked)),
            "no solver of this sweep uses {} as it is given; leave it out, or choose another solver",
            setting.name
        );
    }

    let mut variants: Vec<Variant> = Vec::new();
    let mut notes = BTreeSet::new();
    for (combination, asked) in &rows {
        // `ga` knows only one step besides its default, so that default is a choice for it too.
        let applies = |setting: &Setting| match setting.flag(asked) {
            Some(_) => (setting.is_used_by)(asked),
            None => {
                rows.iter().any(|(_, it)| it.solver == asked.solver && (setting.is_used_by)(it))
            }
        };
        for setting in settings.iter().filter(|setting| !applies(setting)) {
            if let Some(flag) = setting.flag(asked) {
                notes.insert(format!(
                    "{} does not use {flag}, so it runs without that",
                    asked.solver
                ));
            }
        }
        let options = Method::BuiltIn.options(&[flags, combination].concat())?;
        if variants.iter().all(|variant| variant.options != options) {
            let (series, value) = names(flags, combination, asked, applies);
            variants.push(Variant { series, value, options, method: Method::BuiltIn });
        }
    }
    // So that they do not stand between the values on a chart's axis.
    variants.sort_by_key(|variant| variant.value == UNUSED);

    for note in notes {
        warn!("{note}");
    }
    if variants.iter().any(|variant| variant.options.never_explores()) {
        warn!("gwo with 1 or 2 epochs never explores, because a has fallen to 1 by its first move");
    }
    Ok(variants)
}

fn is_variable(setting: &Setting) -> bool {
    !NEVER_VARIED.contains(&setting.name)
}

/// Every combination of the values. The first of `varied` changes slowest.
fn combinations(flags: &[Given], varied: &[Vary]) -> Result<Vec<Vec<Given>>> {
    ensure!(!varied.is_empty(), "say what to sweep, as in --vary epochs=4,8");
    let mut combinations: Vec<Vec<Given>> = vec![Vec::new()];
    for &Vary { setting, ref values } in varied {
        let name = setting.name;
        let is_same = |(other, _): &Given| other.name == name;
        ensure!(
            !combinations[0].iter().any(is_same),
            "{name} is varied twice; list its values once"
        );
        ensure!(
            !flags.iter().any(is_same),
            "{name} is both varied and set by --{}; leave out one of them",
            setting.long()
        );
        ensure!(
            combinations.len() * values.len() <= MAX_VARIANTS,
            "a sweep takes {MAX_VARIANTS} settings at most; give --vary fewer values"
        );
        let mut longer = Vec::new();
        for combination in &combinations {
            for value in values {
                longer.push([&combination[..], &[(setting, value.clone())]].concat());
            }
        }
        combinations = longer;
    }
    Ok(combinations)
}

/// A row's series and value. The setting that is varied first gives the value.
fn names(
    flags: &[Given],
    combination: &[Given],
    asked: &SolveOptions,
    applies: impl Fn(&Setting) -> bool,
) -> (String, String) {
    let (first, value) = &combination[0];
    let value = if applies(first) { value.clone() } else { UNUSED.into() };

    let mut words = Vec::new();
    if first.name != "solver" {
        words.push(asked.solver.to_string());
    }
    for (setting, value) in combination[1..].iter().filter(|(it, _)| it.name != "solver") {
        if applies(setting) {
            words.push(format!("{}={value}", setting.name));
        } else {
            words.push(format!("{} {UNUSED}", setting.name));
        }
    }
    // If only the solver is varied, the flags are all that is left to name the series.
    if words.is_empty() {
        for (setting, _) in flags.iter().filter(|(it, _)| is_variable(it) && applies(it)) {
            words.extend(setting.flag(asked).map(|flag| flag.replace("--", "")));
        }
    }
    let series = if words.is_empty() { "defaults".into() } else { words.join(" ") };
    (series, value)
}
