//! The solver's flags, such as `--solver` and `--seed`, which `play`, `solve`, `demo` and
//! `experiment` share.
//!
//! The flags are not derived from a struct. They are built at run time, one from each row of the
//! core crate's table [`SETTINGS`], so a new row there becomes a flag of all four commands.

use clap::builder::{PossibleValue, PossibleValuesParser};
use clap::parser::ValueSource;
use clap::{Arg, ArgAction, ArgMatches, Command};
use lightup_core::settings::{Given, SETTINGS, Setting, Values};
use lightup_core::{SOLVERS, SolveOptions, Solver, SolverInfo};

/// The solver settings that the user gave as flags, even if they gave the default value.
pub struct SolverArgs(Vec<Given>);

impl SolverArgs {
    /// Returns the options that the flags describe. Logs a warning for each setting that differs
    /// from its default but has no effect on the selected solver.
    pub fn options(&self) -> SolveOptions {
        let options =
            SolveOptions::from_settings(&self.0).expect("the parsers have tried the values");
        for setting in SETTINGS {
            let differs_from_default = setting.flag(&options).is_some();
            if differs_from_default && !(setting.is_used_by)(&options) {
                tracing::warn!("--{} does nothing for --solver {}", setting.long(), options.solver);
            }
        }
        options
    }

    /// Returns each setting that was given, with its value as text.
    pub fn given(&self) -> &[Given] {
        &self.0
    }
}

impl clap::Args for SolverArgs {
    fn augment_args(command: Command) -> Command {
        command.next_help_heading("Solver").args(SETTINGS.iter().map(flag_for))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl clap::FromArgMatches for SolverArgs {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let mut args = Self(Vec::new());
        args.update_from_arg_matches(matches)?;
        Ok(args)
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        for setting in SETTINGS {
            if matches.value_source(setting.name()) != Some(ValueSource::CommandLine) {
                continue;
            }
            let value = match setting.values {
                // A switch is on by default, and its flag `--no-NAME` turns it off.
                Values::Switch => Some("off".into()),
                _ => matches.get_one::<String>(setting.name()).cloned(),
            };
            if let Some(value) = value {
                self.0.push((setting, value));
            }
        }
        Ok(())
    }
}

/// Builds the command-line flag for one setting.
fn flag_for(setting: &'static Setting) -> Arg {
    let flag = Arg::new(setting.name()).long(setting.long()).help(setting.help);
    let default_value = (setting.get)(&SolveOptions::default());
    let validate = move |text: &str| validate_value(setting, text);

    match setting.values {
        Values::Switch => flag.action(ArgAction::SetTrue),
        Values::Choice(choices) => flag
            .default_values(default_value)
            .value_name(setting.name().to_uppercase())
            .value_parser(parser_for_choices(choices()))
            .ignore_case(true),
        Values::BySolver(default_of) => flag
            .default_values(default_value)
            .value_name("N")
            .value_parser(validate)
            .help(format!("{} [default: {}]", setting.help, list_defaults(default_of))),
        Values::Text(placeholder) => {
            flag.default_values(default_value).value_name(placeholder).value_parser(validate)
        }
    }
}

/// Returns `text` unchanged if `setting` accepts it, and otherwise the setting's error message.
fn validate_value(setting: &Setting, text: &str) -> Result<String, String> {
    let mut scratch_options = SolveOptions::default();
    (setting.set)(&mut scratch_options, text)?;
    Ok(text.to_owned())
}

/// Builds a parser that accepts the given names. Each comes with its help text, which may be empty.
fn parser_for_choices(choices: Vec<(String, &'static str)>) -> PossibleValuesParser {
    let mut values = Vec::new();
    for (name, help) in choices {
        let value = PossibleValue::new(name);
        values.push(if help.is_empty() { value } else { value.help(help) });
    }
    PossibleValuesParser::new(values)
}

/// Lists each solver's default for one setting, as in "gwo 3, thesis 200". The exact solver is left
/// out, because it has no such settings.
fn list_defaults(default_of: fn(&SolverInfo) -> usize) -> String {
    let mut defaults = Vec::new();
    for info in SOLVERS {
        if info.solver != Solver::Exact {
            defaults.push(format!("{} {}", info.solver, default_of(info)));
        }
    }
    defaults.join(", ")
}
