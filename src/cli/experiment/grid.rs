//! Turns the `--vary` flags of `experiment sweep` into the variants that the sweep compares.
//!
//! Each `--vary` lists values for one of the solver's *settings*, as in `--vary epochs=4,8`. The
//! sweep has a *variant* (a solver with particular options) for every combination of those values.
//! A variant has two labels. Its *value* is that of the first `--vary`, and is its place on a
//! chart's x axis. Its *series* describes its other settings, and names its line in the chart.
//!
//! Not every solver uses every setting. Combinations that differ only in an unused setting would do
//! exactly the same work, so they become a single variant.

use std::collections::BTreeSet;

use anyhow::{Context, Result, ensure};
use lightup_core::SolveOptions;
use lightup_core::settings::{self, Given, SETTINGS, Setting, SettingId};
use lightup_lab::experiment::{Method, Variant};
use tracing::warn;

/// The settings that `--vary` refuses. An experiment chooses the seeds itself, and never falls back
/// to the exact solver.
const NEVER_VARIED: [SettingId; 2] = [SettingId::Seed, SettingId::Fallback];
/// The text that a label shows in place of the value of a setting that the solver does not use.
const UNUSED: &str = "unused";
const MAX_COMBINATIONS: usize = 200;

/// One `--vary` flag: a setting, and the values to try for it.
#[derive(Clone)]
pub struct Vary {
    pub setting: &'static Setting,
    values: Vec<String>,
}

/// Parses the argument of `--vary`, such as `epochs=4,8`. A repeated value is used only once.
pub fn parse(text: &str) -> Result<Vary, String> {
    let (name, list) = text.split_once('=').ok_or("give SETTING=V1,V2, such as epochs=4,8")?;
    let name = name.trim().trim_start_matches('-').to_lowercase();
    let Some(setting) = settings::named(&name).filter(|setting| can_vary(setting)) else {
        let variable = SETTINGS.iter().filter(|setting| can_vary(setting));
        let names: Vec<&str> = variable.map(|setting| setting.name()).collect();
        return Err(format!("the settings are {}", names.join(", ")));
    };

    let mut values = Vec::new();
    for value in list.split(',') {
        let value = value.trim().to_owned();
        if !values.contains(&value) {
            values.push(value);
        }
    }
    Ok(Vary { setting, values })
}

/// Returns the variants of a sweep, and logs warnings about settings that have little or no effect.
/// `flags` are the ordinary solver flags, which apply to every variant.
pub fn variants(flags: &[Given], varied: &[Vary]) -> Result<Vec<Variant>> {
    let sweep = Sweep::new(flags, varied)?;
    sweep.check_that_each_setting_is_used()?;
    let variants = sweep.variants()?;

    for warning in sweep.unused_setting_warnings() {
        warn!("{warning}");
    }
    if variants.iter().any(|variant| variant.options.never_explores()) {
        warn!(
            "gwo with 1 or 2 epochs never explores: its wolves only copy their leaders, because \
             the parameter `a` has already fallen to 1 at their first move"
        );
    }
    Ok(variants)
}

/// Everything that the user asked a sweep to try.
struct Sweep<'a> {
    /// The ordinary solver flags, which apply to every combination.
    flags: &'a [Given],
    /// The settings that the user gave with a flag or with `--vary`, except for [`NEVER_VARIED`].
    given_settings: Vec<&'static Setting>,
    combinations: Vec<Combination>,
}

/// One choice of a value for each `--vary`.
struct Combination {
    /// Each varied setting with its value, in the order of the `--vary` flags.
    values: Vec<Given>,
    /// The options that result from the flags and these values, including any unused settings.
    options: SolveOptions,
}

impl<'a> Sweep<'a> {
    fn new(flags: &'a [Given], varied: &[Vary]) -> Result<Self> {
        let mut combinations = Vec::new();
        for values in all_combinations(flags, varied)? {
            let settings = [flags, &values].concat();
            let options = SolveOptions::from_settings(&settings).context("bad value in --vary")?;
            combinations.push(Combination { values, options });
        }

        let mut given_settings: Vec<&Setting> =
            flags.iter().map(|(setting, _)| *setting).filter(|setting| can_vary(setting)).collect();
        given_settings.extend(varied.iter().map(|vary| vary.setting));
        Ok(Self { flags, given_settings, combinations })
    }

    /// Returns an error if the user gave a setting that has no effect in any combination.
    fn check_that_each_setting_is_used(&self) -> Result<()> {
        for setting in &self.given_settings {
            let is_used = |combination: &Combination| (setting.is_used_by)(&combination.options);
            ensure!(
                self.combinations.iter().any(is_used),
                "no solver of this sweep uses {} as it is given; leave it out, or choose another solver",
                setting.name()
            );
        }
        Ok(())
    }

    /// Returns a warning for each flag that one of the sweep's solvers ignores.
    fn unused_setting_warnings(&self) -> BTreeSet<String> {
        let mut warnings = BTreeSet::new();
        for Combination { options, .. } in &self.combinations {
            for setting in &self.given_settings {
                // A setting at its default value has no flag, and needs no warning.
                let Some(flag) = setting.flag(options) else { continue };
                if !(setting.is_used_by)(options) {
                    let solver = options.solver;
                    warnings
                        .insert(format!("{solver} does not use {flag}, so it runs without that"));
                }
            }
        }
        warnings
    }

    /// Returns a variant for each combination, except for those that would repeat an earlier one.
    fn variants(&self) -> Result<Vec<Variant>> {
        let mut seen_options = Vec::new();
        let mut with_value = Vec::new();
        let mut without_value = Vec::new();
        for combination in &self.combinations {
            // This drops the unused settings, so combinations that do the same work become equal.
            let options = Method::BuiltIn.options(&[self.flags, &combination.values].concat())?;
            if seen_options.contains(&options) {
                continue;
            }
            seen_options.push(options.clone());

            let series = self.series_label(combination);
            let method = Method::BuiltIn;
            let (first_setting, value) = &combination.values[0];
            if self.is_relevant(first_setting, combination) {
                with_value.push(Variant { series, value: value.clone(), options, method });
            } else {
                without_value.push(Variant { series, value: UNUSED.into(), options, method });
            }
        }
        // "unused" comes last, so that it does not appear between the real values on a chart's
        // axis.
        Ok([with_value, without_value].concat())
    }

    /// Returns whether the value that `setting` has in `combination` matters to its solver. A label
    /// shows the value if it does, and says "unused" if it does not.
    fn is_relevant(&self, setting: &Setting, combination: &Combination) -> bool {
        let options = &combination.options;
        let is_default = setting.flag(options).is_none();
        if !is_default {
            return (setting.is_used_by)(options);
        }

        // A default value matters if the solver reacts to any value that the sweep tries. For
        // example, `ga` ignores every step but `encircle`. In a sweep that tries `encircle`, its
        // other variant should still be labelled `step=discrete`.
        self.combinations.iter().any(|other| {
            other.options.solver == options.solver && (setting.is_used_by)(&other.options)
        })
    }

    /// Returns a label such as `ga repair=on`. It describes everything that is varied, apart from
    /// the first `--vary`, which the variant's value shows.
    fn series_label(&self, combination: &Combination) -> String {
        let mut words = Vec::new();
        let (first_setting, _) = combination.values[0];
        if !is_the_solver(first_setting) {
            words.push(combination.options.solver.to_string());
        }

        for (setting, value) in &combination.values[1..] {
            if is_the_solver(setting) {
                // The label already begins with the solver.
                continue;
            }
            if self.is_relevant(setting, combination) {
                words.push(format!("{}={value}", setting.name()));
            } else {
                words.push(format!("{} {UNUSED}", setting.name()));
            }
        }

        // There are no words if the solver is the only thing that is varied.
        if words.is_empty() { self.label_from_flags(combination) } else { words.join(" ") }
    }

    /// Returns a label that lists the ordinary flags which affect the combination's solver, or
    /// "defaults" if there are none.
    fn label_from_flags(&self, combination: &Combination) -> String {
        let mut words = Vec::new();
        for (setting, _) in self.flags {
            if can_vary(setting)
                && self.is_relevant(setting, combination)
                && let Some(flag) = setting.flag(&combination.options)
            {
                words.push(flag.replace("--", ""));
            }
        }
        if words.is_empty() { "defaults".into() } else { words.join(" ") }
    }
}

fn can_vary(setting: &Setting) -> bool {
    !NEVER_VARIED.contains(&setting.id)
}

/// Returns whether this is the setting that chooses the solver.
fn is_the_solver(setting: &Setting) -> bool {
    setting.id == SettingId::Solver
}

/// Returns every way to choose one value for each of the `varied` settings, ordered by the value of
/// the first setting, then of the second, and so on.
///
/// Returns an error if a setting is varied twice or is also set by one of the `flags`, or if there
/// are too many combinations.
fn all_combinations(flags: &[Given], varied: &[Vary]) -> Result<Vec<Vec<Given>>> {
    ensure!(!varied.is_empty(), "say what to sweep, as in --vary epochs=4,8");

    // Start with one empty combination, and extend every combination by each setting in turn.
    let mut combinations: Vec<Vec<Given>> = vec![Vec::new()];
    for (index, Vary { setting, values }) in varied.iter().enumerate() {
        let name = setting.name();
        let is_varied_twice =
            varied[..index].iter().any(|earlier| earlier.setting.id == setting.id);
        ensure!(!is_varied_twice, "{name} is varied twice; list its values once");
        let has_flag = flags.iter().any(|(flagged, _)| flagged.id == setting.id);
        ensure!(
            !has_flag,
            "{name} is both varied and set by --{}; leave out one of them",
            setting.long()
        );
        ensure!(
            combinations.len() * values.len() <= MAX_COMBINATIONS,
            "a sweep takes at most {MAX_COMBINATIONS} combinations; give --vary fewer values"
        );

        let mut extended = Vec::new();
        for combination in &combinations {
            for value in values {
                let mut longer = combination.clone();
                longer.push((setting, value.clone()));
                extended.push(longer);
            }
        }
        combinations = extended;
    }
    Ok(combinations)
}
