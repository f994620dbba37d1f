//! Reads the boards that the user names on the command line.
//!
//! Each such argument is called a "source". A source is a file, a folder of files, `-` for standard
//! input, or a board written directly in the argument, such as `3x3:d2cB`.

use std::fs::{self, File};
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};
use lightup_core::formats::{self, Entry, Format, MAX_BYTES, ParseError, Symbols, game_id};
use lightup_core::{Board, text};
use tracing::{info, warn};

use super::hints::explain;
use super::parsers::choice;
use crate::files::read_limited;
use crate::input::read_entries;
use crate::site::Selectors;

/// The flags that say how to read a grid.
#[derive(clap::Args)]
pub struct BoardInputArgs {
    /// How to read the symbols of a grid that is ambiguous
    #[arg(long, ignore_case = true, value_parser = choice::<Format>(), default_value_t)]
    format: Format,
    /// Symbols to read as white cells in a grid, separated by commas, such as o or -1,w
    #[arg(long, value_name = "SYMBOLS", allow_hyphen_values = true)]
    white: Vec<String>,
    /// Symbols to read as walls in a grid, separated by commas
    #[arg(long, value_name = "SYMBOLS", allow_hyphen_values = true)]
    wall: Vec<String>,
    /// The CSS selectors that locate the board in a saved page. Only config.toml can set them.
    #[arg(skip)]
    pub selectors: Selectors,
}

/// Converts the values of `--white` or `--wall` into a list of symbols.
///
/// Commas separate the symbols, as in `-1,w`, but single characters may also be run together. So
/// `xo` yields the symbols `xo`, `x` and `o`. A number such as `-1` is never split into its
/// characters.
fn parse_symbols(values: &[String]) -> Vec<String> {
    let mut symbols = Vec::new();
    for part in values.iter().flat_map(|value| value.split(',')) {
        symbols.push(part.to_owned());
        let is_number = part.parse::<i32>().is_ok();
        if !is_number {
            symbols.extend(part.chars().map(String::from));
        }
    }
    symbols
}

/// A board, and where it was found.
pub struct Found {
    /// The board's location for use in messages, such as `boards.txt, line 4`.
    pub origin: String,
    pub board: Board,
}

/// The boards and the errors that were found in some sources.
#[derive(Default)]
pub struct BoardsRead {
    pub boards: Vec<Found>,
    /// An error for each board or file that could not be read.
    pub errors: Vec<anyhow::Error>,
}

impl BoardInputArgs {
    /// Returns whether `--format`, `--white` or `--wall` differs from its default.
    pub fn is_given(&self) -> bool {
        self.format != Format::Auto || !self.white.is_empty() || !self.wall.is_empty()
    }

    /// Returns all the valid boards in a source, and logs a warning for each invalid one. Fails if
    /// no board is valid.
    pub fn boards(&self, source: &Path) -> Result<Vec<Board>> {
        Ok(self.read(&[source])?.boards.into_iter().map(|found| found.board).collect())
    }

    /// Returns the first valid board in a source. Fails if no board is valid.
    pub fn first(&self, source: &Path) -> Result<Found> {
        let boards = self.read(&[source])?.boards;
        if boards.len() > 1 {
            info!("Taking the first of {} boards.", boards.len());
        }
        boards.into_iter().next().context("there is no board")
    }

    /// Reads the boards in all the `sources`, and logs a warning for each board or file that cannot
    /// be read. Fails if there were errors and no valid board.
    pub fn read(&self, sources: &[impl AsRef<Path>]) -> Result<BoardsRead> {
        if let Some(both) = self.white.iter().find(|symbol| self.wall.contains(symbol)) {
            bail!("{both:?} is in both --white and --wall; keep it in one");
        }
        let symbols = Symbols {
            format: self.format,
            white: parse_symbols(&self.white),
            wall: parse_symbols(&self.wall),
        };
        let parse = |bytes: &[u8]| read_entries(bytes, &symbols, &self.selectors);

        let mut input = BoardsRead::default();
        for source in sources {
            input.add_source(source.as_ref(), &parse);
        }

        // If no board is valid, the last error is returned instead of logged, so it is not shown
        // twice.
        let fatal_error = if input.boards.is_empty() { input.errors.pop() } else { None };
        for error in &input.errors {
            warn!("{}", explain(error));
        }
        match fatal_error {
            Some(error) => Err(error),
            None => Ok(input),
        }
    }
}

/// A function that parses the content of a file into its boards.
type Parse<'a> = &'a dyn Fn(&[u8]) -> Result<Vec<Entry>, ParseError>;

impl BoardsRead {
    /// Works out what kind of source this is, reads it, and adds its boards and errors.
    fn add_source(&mut self, source: &Path, parse: Parse<'_>) {
        // An existing file always takes priority. Otherwise the argument may be a board itself.
        if !source.exists()
            && let Some(argument) = source.to_str()
        {
            if formats::resembles_board(argument) {
                self.add_content("the argument", argument.as_bytes(), parse);
                return;
            }
            // Explain a common mistake, such as passing the number of a puzzle on the website.
            if let Some(mistake) = game_id::not_a_board(argument) {
                self.errors.push(anyhow!(mistake).context("there is no such file"));
                return;
            }
        }

        if source.is_dir() && source != Path::new("-") {
            self.add_folder(source, parse);
            return;
        }
        match read_bytes(source) {
            Ok(bytes) => self.add_content(&name(source), &bytes, parse),
            Err(error) => self.errors.push(error.context(name(source))),
        }
    }

    /// Adds the boards and errors of every file in a folder.
    fn add_folder(&mut self, folder: &Path, parse: Parse<'_>) {
        match files_in(folder) {
            Ok(files) => {
                for file in files {
                    self.add_source(&file, parse);
                }
            }
            Err(error) => self.errors.push(error.context(name(folder))),
        }
    }

    /// Parses the content of one source, adds its boards and errors, and logs its warnings.
    fn add_content(&mut self, source_name: &str, bytes: &[u8], parse: Parse<'_>) {
        let entries = match parse(bytes) {
            Ok(entries) => entries,
            Err(error) => {
                self.errors.push(anyhow!(error).context(source_name.to_owned()));
                return;
            }
        };
        for Entry { place, board, warnings, .. } in entries {
            let origin = format!("{source_name}, {place}");
            for warning in warnings {
                warn!("{origin}: {}", explain(&warning.into()));
            }
            match board {
                Ok(board) => self.boards.push(Found { origin, board }),
                Err(error) => self.errors.push(anyhow!(error).context(origin)),
            }
        }
    }
}

/// Returns the files in a folder, sorted by name. Hidden files and subfolders are skipped. Fails if
/// that leaves no file.
pub fn files_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let is_hidden = entry.file_name().as_encoded_bytes().starts_with(b".");
        if entry.path().is_file() && !is_hidden {
            files.push(entry.path());
        }
    }
    ensure!(!files.is_empty(), "the folder has no files, and its subfolders are not searched");
    files.sort();
    Ok(files)
}

/// Reads a file, or standard input for `-`, and decodes it as text. An error names the source.
pub fn read_text(source: &Path) -> Result<String> {
    let bytes = read_bytes(source).with_context(|| name(source))?;
    text::decode(&bytes).with_context(|| name(source))
}

/// Reads all the bytes of a file, or of standard input for `-`. Fails if there are more than
/// [`MAX_BYTES`].
fn read_bytes(source: &Path) -> Result<Vec<u8>> {
    if source == Path::new("-") {
        if io::stdin().is_terminal() {
            info!("reading standard input; end with Ctrl-D");
        }
        return Ok(read_limited(io::stdin(), MAX_BYTES)?);
    }
    let file = match File::open(source) {
        Ok(file) => file,
        Err(error) if error.kind() == io::ErrorKind::NotFound => bail!("there is no such file"),
        Err(error) => return Err(error).context("cannot open it"),
    };
    Ok(read_limited(file, MAX_BYTES)?)
}

/// Returns the name of a source for use in messages. Control characters in a file's name are
/// replaced, so that they cannot affect the terminal.
pub fn name(source: &Path) -> String {
    if source == Path::new("-") {
        return "standard input".into();
    }
    source.to_string_lossy().replace(char::is_control, "\u{FFFD}")
}
