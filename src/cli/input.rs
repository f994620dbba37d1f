//! Finding and reading the boards that a command names.

use std::fs::{self, File};
use std::io::{self, IsTerminal, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};
use tracing::{info, warn};

use crate::puzzle::Board;
use crate::puzzle::formats::{self, Entry, Format, MAX_BYTES, Place, pickle, text};
use crate::site::page;

/// HTML takes time to parse as the square of its depth.
const MAX_OPEN_TAGS: usize = 5000;

/// The `--format` flag.
#[derive(clap::Args, Default)]
pub struct FormatArg {
    /// How to read the symbols of a grid that is ambiguous
    #[arg(long, value_enum, ignore_case = true, default_value_t)]
    format: Format,
}

/// A board, and where it was found.
pub struct Found {
    pub origin: String,
    pub board: Board,
}

/// What some sources held.
#[derive(Default)]
pub struct Input {
    pub boards: Vec<Found>,
    /// One for each board or file that could not be read.
    pub faults: Vec<anyhow::Error>,
}

impl Input {
    fn into_boards(self) -> Vec<Board> {
        self.boards.into_iter().map(|found| found.board).collect()
    }
}

impl FormatArg {
    /// Every good board of a file, a folder, an argument or `-`, with a warning for each bad one.
    pub fn boards(&self, source: &Path) -> Result<Vec<Board>> {
        self.read(&[source]).map(Input::into_boards)
    }

    /// Like [`Self::boards`], but a bad board is an error.
    pub fn all_boards(&self, source: &Path) -> Result<Vec<Board>> {
        let mut input = Input::default();
        self.add(source, &mut input);
        if input.faults.is_empty() { Ok(input.into_boards()) } else { Err(input.faults.remove(0)) }
    }

    /// Reads several sources and warns of each fault. To find no good board is an error.
    pub fn read(&self, sources: &[impl AsRef<Path>]) -> Result<Input> {
        let mut input = Input::default();
        for source in sources {
            self.add(source.as_ref(), &mut input);
        }
        let last = if input.boards.is_empty() { input.faults.pop() } else { None };
        for fault in &input.faults {
            warn!("{fault:#}");
        }
        last.map_or(Ok(input), Err)
    }

    fn add(&self, source: &Path, input: &mut Input) {
        let argument = source.to_str().filter(|text| formats::resembles_board(text));
        if let Some(text) = argument.filter(|_| !source.exists()) {
            self.add_bytes("the argument", Ok(text.into()), input);
        } else if source.is_dir() && source != Path::new("-") {
            match files_in(source).with_context(|| name(source)) {
                Ok(files) => files.iter().for_each(|file| self.add(file, input)),
                Err(fault) => input.faults.push(fault),
            }
        } else {
            self.add_bytes(&name(source), read_bytes(source), input);
        }
    }

    fn add_bytes(&self, name: &str, bytes: Result<Vec<u8>>, input: &mut Input) {
        let entries = match bytes.and_then(|bytes| self.parse(&bytes)) {
            Ok(entries) => entries,
            Err(fault) => return input.faults.push(fault.context(name.to_owned())),
        };
        for Entry { place, board, doubt } in entries {
            let origin = format!("{name}, {place}");
            if let Some(doubt) = doubt {
                warn!("{origin}: {doubt}");
            }
            match board {
                Ok(board) => input.boards.push(Found { origin, board }),
                Err(fault) => input.faults.push(anyhow!(fault).context(origin)),
            }
        }
    }

    fn parse(&self, bytes: &[u8]) -> Result<Vec<Entry>> {
        if pickle::begins(bytes) {
            return Ok(pickle::read(bytes)?);
        }
        let text = text::decode_lossy(bytes)?;
        if is_page(&text) {
            ensure!(!nests_too_deep(&text), "the page nests more than {MAX_OPEN_TAGS} tags deep");
            return Ok(vec![Entry::new(Place::Board(1), Ok(page::saved_board(&text)?))]);
        }
        Ok(formats::read(&text, self.format)?)
    }
}

/// Whether a text is HTML. An address between `<` and `>` is not.
fn is_page(text: &str) -> bool {
    text.trim_start().starts_with('<') && text.contains("</")
}

/// Tags that need no end, such as `<br>`, count as open too; the limit leaves room for them.
fn nests_too_deep(html: &str) -> bool {
    let mut open = 0usize;
    html.split('<').any(|tag| {
        if tag.starts_with('/') {
            open = open.saturating_sub(1);
        } else if tag.starts_with(char::is_alphabetic) {
            open += 1;
        }
        open > MAX_OPEN_TAGS
    })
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

/// The bytes of a file or of `-`, up to the limit.
pub fn read_bytes(source: &Path) -> Result<Vec<u8>> {
    let too_big = || format!("it is over the limit of {} MiB; split it", MAX_BYTES >> 20);
    let reader: Box<dyn Read> = if source == Path::new("-") {
        if io::stdin().is_terminal() {
            info!("reading standard input; end with Ctrl-D");
        }
        Box::new(io::stdin())
    } else {
        let file = match File::open(source) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => bail!("there is no such file"),
            file => file.context("cannot open it")?,
        };
        ensure!(file.metadata()?.len() <= MAX_BYTES as u64, too_big());
        Box::new(file)
    };
    let mut bytes = Vec::new();
    reader.take(MAX_BYTES as u64 + 1).read_to_end(&mut bytes).context("cannot read it")?;
    ensure!(bytes.len() <= MAX_BYTES, too_big());
    Ok(bytes)
}

/// What to call a source in a message.
pub fn name(source: &Path) -> String {
    if source == Path::new("-") {
        return "standard input".into();
    }
    source.to_string_lossy().replace(char::is_control, "\u{FFFD}")
}
