//! Reads settings from `LIGHTUP_*` variables and from config.toml.
//!
//! Each setting is a flag of `play` under another spelling. For example, `--base-url` is also the
//! variable `LIGHTUP_BASE_URL` and the key `base_url`. This module turns settings into flags, which
//! the caller adds to the command line, so one parser handles all three sources. The only exception
//! is the `[selectors]` table of config.toml, whose CSS selectors have no flags.
//!
//! `reader.rs` reads each source into a `Layer` (`layer.rs`), with the help of `toml_file.rs` and
//! `names.rs`. Then `merge.rs` applies the precedence: a flag overrides a variable, and a variable
//! overrides the file.

mod layer;
mod merge;
mod names;
mod reader;
mod toml_file;

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::{Error, Result};
use clap::{ArgMatches, Command};
use merge::Merger;
use reader::{Reader, Wanted};

use crate::site::Selectors;

/// The subcommands that take settings from the variables and the config file.
const COMMANDS_WITH_SETTINGS: [&str; 5] = ["play", "solve", "demo", "collect", "doctor"];

/// The default name of the results file, in which `play` records its games.
pub const RESULTS: &str = "results.jsonl";

/// The settings that were read from the variables and the config file.
#[derive(Default)]
pub struct Settings {
    /// The flags to add to the command line, such as `--jobs=2`.
    pub flags: Vec<OsString>,
    /// The CSS selectors for the site's page, with any replacements from the config file.
    pub selectors: Selectors,
    /// An error for each invalid setting or unreadable file. The valid settings still apply.
    pub errors: Vec<Error>,
}

/// Returns the path of the config file to read, or `None` if there is no such file.
///
/// `named` is the value of `--config`. A file that the user names, there or in `LIGHTUP_CONFIG`, is
/// returned even if it does not exist, so that reading it reports the mistake.
pub fn locate(named: Option<&Path>) -> Option<PathBuf> {
    if let Some(path) = named {
        return Some(path.into());
    }
    if let Some(path) = env::var_os("LIGHTUP_CONFIG")
        && !path.is_empty()
    {
        return Some(path.into());
    }

    let in_working_folder = PathBuf::from("config.toml");
    if in_working_folder.is_file() {
        return Some(in_working_folder);
    }
    let in_config_folder = dirs::config_dir()?.join("lightup-bot/config.toml");
    in_config_folder.is_file().then_some(in_config_folder)
}

/// Reads the settings for the subcommand that the user runs, except those that the command line
/// overrides. `cli` defines the program's flags, and `matches` is the parsed command line.
pub fn read(cli: &Command, matches: &ArgMatches) -> Settings {
    let Some((name, command_line)) = matches.subcommand() else {
        return Settings::default();
    };
    if !COMMANDS_WITH_SETTINGS.contains(&name) {
        return Settings::default();
    }

    let mut reader = Reader::new(subcommand(cli, "play"), Wanted::All);
    let mut merger = Merger::new(subcommand(cli, name), command_line);
    merger.add_layer(&reader.read_variables());
    let named_file = command_line.get_one::<PathBuf>("config").map(PathBuf::as_path);
    if let Some(path) = locate(named_file) {
        merger.add_layer(&reader.read_file(&path));
    }

    let mut errors = reader.errors;
    errors.extend(merger.errors);
    Settings { flags: merger.flags, selectors: reader.selectors, errors }
}

/// Returns the path of the results file that `play` would write. `config` is the value of
/// `--config`.
///
/// This reads only the setting `results`. Docker runs `status` as its health check, and a mistake
/// in an unrelated setting must not make that check fail.
pub fn results_file(cli: &Command, config: Option<&Path>) -> Result<PathBuf> {
    let play = subcommand(cli, "play");
    let mut reader = Reader::new(play, Wanted::Only("results"));
    let mut layer = reader.read_variables();
    if layer.is_empty()
        && let Some(path) = locate(config)
    {
        layer = reader.read_file(&path);
    }
    if let Some(error) = reader.errors.pop() {
        return Err(error);
    }

    // Parse `play --results=FILE`, or a bare `play`, which supplies the default.
    let mut command_line = vec!["play"];
    command_line.extend(layer.arguments());
    let mut matches = play.clone().try_get_matches_from(command_line)?;
    Ok(matches.remove_one("results").expect("--results has a default"))
}

fn subcommand<'a>(cli: &'a Command, name: &str) -> &'a Command {
    cli.find_subcommand(name).expect("the program has this subcommand")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::site::selectors;

    #[test]
    fn the_shipped_file_has_every_setting_at_its_default() {
        let mut cli = crate::cli::command();
        cli.build();
        let play = subcommand(&cli, "play");
        let mut reader = Reader::new(play, Wanted::All);
        let shipped = reader.read_file(Path::new("config.toml"));
        assert!(reader.errors.is_empty(), "{:?}", reader.errors);

        for (long, _) in names::setting_flags(play) {
            let setting = shipped.get(long).unwrap_or_else(|| panic!("--{long} has no line"));
            assert_eq!(setting.argument, None, "--{long} is not at its default");
        }
    }

    #[test]
    fn the_shipped_file_shows_every_default_selector_in_a_comment() {
        let text = std::fs::read_to_string("config.toml").unwrap();
        for (key, css) in selectors::DEFAULTS {
            assert!(text.contains(&format!("# {key} = \"{css}\"")), "{key}");
        }
    }
}
