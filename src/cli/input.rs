//! Finding and reading the boards that a command names.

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
pub struct FormatArg {
    /// How to read the symbols of a grid that is ambiguous
    #[arg(long, ignore_case = true, value_parser = choice::<Format>(), default_value_t)]
    format: Format,
    /// Symbols of a grid that are white cells, such as o or -1,w
    #[arg(long, value_name = "SYMBOLS", allow_hyphen_values = true)]
    white: Vec<String>,
    /// Symbols of a grid that are walls
    #[arg(long, value_name = "SYMBOLS", allow_hyphen_values = true)]
    wall: Vec<String>,
    /// For saved pages. They come from config.toml alone.
    #[arg(skip)]
    pub selectors: Selectors,
}

/// Each part between commas is a symbol, and so is each character of one that is no number.
fn symbols(lists: &[String]) -> Vec<String> {
    let parts = lists.iter().flat_map(|list| list.split(','));
    let characters = parts.clone().filter(|part| part.parse::<i32>().is_err()).flat_map(str::chars);
    parts.map(String::from).chain(characters.map(String::from)).collect()
}

/// A board, and where it was found.
pub struct Found {
    pub origin: String,
    pub board: Board,
}

/// What some sources held.
#[derive(Default)]
pub struct BoardsRead {
    pub boards: Vec<Found>,
    /// One for each board or file that could not be read.
    pub errors: Vec<anyhow::Error>,
}

impl FormatArg {
    /// Whether any of its flags changes how a grid is read.
    pub fn is_given(&self) -> bool {
        self.format != Format::Auto || !self.white.is_empty() || !self.wall.is_empty()
    }

    /// Every good board of a file, a folder, an argument or `-`, with a warning for each bad one.
    pub fn boards(&self, source: &Path) -> Result<Vec<Board>> {
        Ok(self.read(&[source])?.boards.into_iter().map(|found| found.board).collect())
    }

    /// The first good board of a source.
    pub fn first(&self, source: &Path) -> Result<Found> {
        let boards = self.read(&[source])?.boards;
        if boards.len() > 1 {
            info!("Taking the first of {} boards.", boards.len());
        }
        boards.into_iter().next().context("there is no board")
    }

    /// Reads several sources and warns of each error. To find no good board is an error.
    pub fn read(&self, sources: &[impl AsRef<Path>]) -> Result<BoardsRead> {
        let symbols =
            Symbols { format: self.format, white: symbols(&self.white), wall: symbols(&self.wall) };
        if let Some(both) = self.white.iter().find(|symbol| self.wall.contains(symbol)) {
            bail!("{both:?} is in both --white and --wall; keep it in one");
        }
        let mut input = BoardsRead::default();
        for source in sources {
            input.add(source.as_ref(), &|bytes| read_entries(bytes, &symbols, &self.selectors));
        }
        let last = if input.boards.is_empty() { input.errors.pop() } else { None };
        for error in &input.errors {
            warn!("{}", explain(error));
        }
        last.map_or(Ok(input), Err)
    }
}

type Parse<'a> = &'a dyn Fn(&[u8]) -> Result<Vec<Entry>, ParseError>;

impl BoardsRead {
    fn add(&mut self, source: &Path, parse: Parse<'_>) {
        let argument = source.to_str().filter(|_| !source.exists());
        if let Some(text) = argument.filter(|text| formats::resembles_board(text)) {
            self.add_bytes("the argument", Ok(text.into()), parse);
        } else if let Some(error) = argument.and_then(game_id::not_a_board) {
            self.errors.push(anyhow!(error).context("there is no such file"));
        } else if source.is_dir() && source != Path::new("-") {
            match files_in(source).with_context(|| name(source)) {
                Ok(files) => files.iter().for_each(|file| self.add(file, parse)),
                Err(error) => self.errors.push(error),
            }
        } else {
            self.add_bytes(&name(source), read_bytes(source), parse);
        }
    }

    fn add_bytes(&mut self, name: &str, bytes: Result<Vec<u8>>, parse: Parse<'_>) {
        let entries = match bytes.and_then(|bytes| Ok(parse(&bytes)?)) {
            Ok(entries) => entries,
            Err(error) => return self.errors.push(error.context(name.to_owned())),
        };
        for Entry { place, board, warnings, .. } in entries {
            let origin = format!("{name}, {place}");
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

/// The files of a folder by name, without hidden ones and subfolders.
pub fn files_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        if entry.path().is_file() && !entry.file_name().as_encoded_bytes().starts_with(b".") {
            files.push(entry.path());
        }
    }
    ensure!(!files.is_empty(), "the folder has no files, and its subfolders are not searched");
    files.sort();
    Ok(files)
}

/// The text of a file or of `-`.
pub fn read_text(source: &Path) -> Result<String> {
    read_bytes(source).and_then(|bytes| Ok(text::decode(&bytes)?)).with_context(|| name(source))
}

/// The bytes of a file or of `-`, up to the limit.
fn read_bytes(source: &Path) -> Result<Vec<u8>> {
    if source == Path::new("-") {
        if io::stdin().is_terminal() {
            info!("reading standard input; end with Ctrl-D");
        }
        return Ok(read_limited(io::stdin(), MAX_BYTES)?);
    }
    match File::open(source) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => bail!("there is no such file"),
        file => Ok(read_limited(file.context("cannot open it")?, MAX_BYTES)?),
    }
}

/// What to call a source in a message.
pub fn name(source: &Path) -> String {
    if source == Path::new("-") {
        return "standard input".into();
    }
    source.to_string_lossy().replace(char::is_control, "\u{FFFD}")
}
