//! Decides which settings apply when several sources set the same flag, or conflicting flags.
//!
//! The command line has the highest precedence. Each other source, such as the environment or the
//! config file, is a [`Layer`]. The layers are added in order of falling precedence.

use std::ffi::OsString;

use anyhow::{Error, anyhow};
use clap::parser::ValueSource;
use clap::{Arg, ArgMatches, Command};

use super::layer::Layer;
use crate::site::Address;

/// Collects the flags that the layers add to the command line of one subcommand.
pub struct Merger<'a> {
    /// The subcommand that the user runs. A setting for which it has no flag is ignored.
    command: &'a Command,
    /// The flags that later layers can no longer set. This includes a switch that was turned off.
    decided: Vec<&'a Arg>,
    /// The flags that are on the command line, or that have been added to `flags`.
    active: Vec<&'a Arg>,
    /// The arguments to add to the command line, such as `--jobs=2`.
    pub flags: Vec<OsString>,
    /// An error for each setting that conflicts with another setting of the same layer.
    pub errors: Vec<Error>,
}

impl<'a> Merger<'a> {
    /// Starts with the flags that the user typed, which no layer can override.
    pub fn new(command: &'a Command, command_line: &ArgMatches) -> Self {
        let mut decided = Vec::new();
        let mut active = Vec::new();
        for arg in command.get_arguments() {
            let source = command_line.value_source(arg.get_id().as_str());
            let is_ignored_by_replay = command_line.get_flag("replay") && !applies_to_replay(arg);
            if source == Some(ValueSource::CommandLine) {
                decided.push(arg);
                active.push(arg);
            } else if is_ignored_by_replay || is_decided_by_address(arg, command_line) {
                decided.push(arg);
            }
        }
        Self { command, decided, active, flags: Vec::new(), errors: Vec::new() }
    }

    /// Adds each setting of `layer` that no earlier source has decided.
    ///
    /// A setting that conflicts with a flag of an earlier source is dropped silently. For example,
    /// `--headed` overrides `headless = true`. A conflict within one layer is an error.
    pub fn add_layer(&mut self, layer: &Layer) {
        let active_before_layer = self.active.clone();
        for arg in self.command.get_arguments() {
            let Some(setting) = arg.get_long().and_then(|long| layer.get(long)) else { continue };
            if self.decided.contains(&arg) {
                continue;
            }
            self.decided.push(arg);

            let Some(argument) = &setting.argument else { continue };
            if self.find_conflict(arg, &active_before_layer).is_some() {
                continue;
            }
            if let Some(other) = self.find_conflict(arg, &self.active) {
                let (origin, other) = (&setting.origin, other.get_id());
                self.errors.push(anyhow!("{origin} cannot go with {other}; set only one"));
                continue;
            }
            self.active.push(arg);
            self.flags.push(argument.into());
        }
    }

    /// Returns the first of `others` that cannot be used together with `arg`.
    fn find_conflict(&self, arg: &Arg, others: &[&'a Arg]) -> Option<&'a Arg> {
        // clap lists a conflict only for the flag that declares it, so check both directions.
        others.iter().copied().find(|&other| {
            self.command.get_arg_conflicts_with(arg).contains(&other)
                || self.command.get_arg_conflicts_with(other).contains(&arg)
        })
    }
}

/// Returns whether the address in `play ADDRESS` overrides the setting for `arg`. An address always
/// chooses the site. If it names a level, it also chooses the puzzle.
fn is_decided_by_address(arg: &Arg, command_line: &ArgMatches) -> bool {
    let Ok(Some(address)) = command_line.try_get_one::<Address>("address") else {
        return false;
    };
    match arg.get_id().as_str() {
        "practice" => true,
        "size" | "difficulty" | "id" | "date" => address.level.is_some(),
        _ => false,
    }
}

/// Returns whether the setting for `arg` still applies with `--replay`. That flag repeats a
/// recorded game, so it ignores every setting that could change the game.
fn applies_to_replay(arg: &Arg) -> bool {
    arg.get_help_heading() == Some("Browser")
        || matches!(arg.get_id().as_str(), "results" | "screenshots")
}
