//! The `completions` and `man` subcommands. They generate shell completions and man pages from
//! clap's definition of the command line.

use std::fs;
use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::Result;
use lightup_lab::folder::FolderWriter;

use super::exit::Exit;
use super::output::folder_error;
use crate::files::Output;

/// Print a completion script for a shell
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  lightup-bot completions bash > ~/.local/share/bash-completion/completions/lightup-bot
  lightup-bot completions zsh > ~/.zfunc/_lightup-bot
  lightup-bot completions fish > ~/.config/fish/completions/lightup-bot.fish")]
pub struct Args {
    /// The shell that will load the script
    #[arg(ignore_case = true)]
    shell: clap_complete::Shell,
}

/// Prints the completion script for `command`.
pub fn run(args: Args, mut command: clap::Command) -> Result<Exit> {
    // Generate the script in memory, because the generator panics if it writes to a closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut command, "lightup-bot", &mut script);
    io::stdout().write_all(&script)?;
    Ok(Exit::Success)
}

/// Print the man page, or write one for each subcommand
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  lightup-bot man | man -l -
  lightup-bot man --out ~/.local/share/man/man1")]
pub struct ManArgs {
    /// Write a page for the program and for each subcommand into this folder
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

/// Prints the main man page of `command`, or writes all its pages into the `--out` folder.
pub fn man(args: ManArgs, command: clap::Command) -> Result<Exit> {
    match args.out {
        Some(folder) => {
            let mut command = command.disable_help_subcommand(true);
            command.build();
            write_pages(&command, &mut FolderWriter::new(&folder))?;
        }
        None => clap_mangen::Man::new(command).render(&mut io::stdout())?,
    }
    Ok(Exit::Success)
}

/// Writes the man page of a command, and the pages of all its visible subcommands. A page that is
/// already up to date is not written again, because `writer` would keep a backup of the old file.
fn write_pages(command: &clap::Command, writer: &mut FolderWriter) -> Result<()> {
    let man = clap_mangen::Man::new(command.clone());
    let name = man.get_filename();
    let mut page = Vec::new();
    man.render(&mut page)?;

    let is_up_to_date =
        fs::read(writer.folder().join(&name)).is_ok_and(|old_page| old_page == page);
    if !is_up_to_date {
        writer.write(name, page).map_err(folder_error(Output::Product))?;
    }

    for subcommand in command.get_subcommands() {
        if !subcommand.is_hide_set() {
            write_pages(subcommand, writer)?;
        }
    }
    Ok(())
}
