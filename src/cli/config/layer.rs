//! Holds the settings of one source, which is either the environment or the config file.
//!
//! Each setting corresponds to a flag of `play`, and is stored as the command-line argument that
//! has the same effect. The parameter `play` is always clap's definition of that subcommand.

use std::collections::BTreeMap;
use std::error::Error;

use anyhow::{Result, anyhow, bail, ensure};
use clap::error::{ContextKind, ErrorKind};
use clap::{Arg, Command};

/// The settings of one source, keyed by the long name of their flag, such as `base-url`.
#[derive(Default)]
pub struct Layer(BTreeMap<String, Setting>);

/// One valid setting from a variable or from a key of the config file.
pub struct Setting {
    /// Where the setting was found, for error messages, such as `LIGHTUP_JOBS`.
    pub origin: String,
    /// The equivalent command-line argument, such as `--jobs=2`. This is `None` if the setting
    /// needs no argument, because it asks for the default or turns a switch off.
    pub argument: Option<String>,
}

impl Layer {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Returns the setting for the flag with this long name, if the source sets it.
    pub fn get(&self, long: &str) -> Option<&Setting> {
        self.0.get(long)
    }

    /// Returns the command-line arguments that are equivalent to the whole layer.
    pub fn arguments(&self) -> impl Iterator<Item = &str> {
        self.0.values().filter_map(|setting| setting.argument.as_deref())
    }

    /// Sets the flag `arg` to `value`. Fails if the value is invalid, or if the layer already sets
    /// that flag. `origin` names the variable or the key in the error.
    pub fn add(&mut self, play: &Command, arg: &Arg, origin: &str, value: &str) -> Result<()> {
        let long = arg.get_long().unwrap_or_default();
        let value = value.trim();
        let argument = to_argument(arg, origin, value)?;

        // Parse the argument on its own, so that an error can name the setting instead of a flag
        // that the user never typed.
        let mut command_line = vec!["play"];
        command_line.extend(argument.as_deref());
        if let Err(error) = play.clone().try_get_matches_from(command_line) {
            return Err(invalid_value_error(&error, long, origin, value));
        }

        let earlier = self.0.insert(long.into(), Setting { origin: origin.into(), argument });
        ensure!(earlier.is_none(), "{origin} is set twice, in two spellings; keep one");
        Ok(())
    }
}

/// Returns the command-line argument that sets the flag `arg` to `value`. Returns `None` if the
/// value asks for the default, or turns a switch off.
fn to_argument(arg: &Arg, origin: &str, value: &str) -> Result<Option<String>> {
    let long = arg.get_long().unwrap_or_default();
    let lowercase = value.to_lowercase();
    let is_default = arg.get_default_values().first().is_some_and(|default| default == value);
    if value.is_empty() || lowercase == "auto" || is_default {
        return Ok(None);
    }
    if arg.get_action().takes_values() {
        return Ok(Some(format!("--{long}={}", expand_home(value))));
    }
    match lowercase.as_str() {
        "true" | "yes" | "on" | "1" => Ok(Some(format!("--{long}"))),
        "false" | "no" | "off" | "0" => Ok(None),
        _ => bail!("{origin} is {value:?}: give true or false"),
    }
}

/// Replaces a leading `~/` with the home folder, as a shell does on the command line.
fn expand_home(value: &str) -> String {
    if let Some(rest) = value.strip_prefix("~/")
        && let Some(home) = dirs::home_dir()
    {
        return home.join(rest).display().to_string();
    }
    value.into()
}

/// Rewords clap's error about the flag `--long` as an error about the setting at `origin`.
fn invalid_value_error(
    error: &clap::Error,
    long: &str,
    origin: &str,
    value: &str,
) -> anyhow::Error {
    // Only the parsers of addresses attach a custom reason. An address may contain a password, so
    // this message does not quote the value.
    if let Some(reason) = error.get(ContextKind::Custom) {
        return anyhow!("{origin} is not valid: {reason}");
    }

    let advice = if error.kind() == ErrorKind::InvalidValue
        && let Some(valid_values) = error.get(ContextKind::ValidValue)
    {
        format!("give one of {valid_values}")
    } else if let Some(cause) = error.source() {
        cause.to_string()
    } else {
        format!("see --{long} in `lightup-bot play --help`")
    };
    anyhow!("{origin} is {value:?}: {advice}")
}
