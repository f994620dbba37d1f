//! Parses two formats of saved games, which hold other data besides the board.
//!
//! The site janko.at divides a puzzle into named sections. The board is the grid in `[problem]`:
//!
//! ```text
//! [setup]
//! puzzle akari
//! rows 2
//! cols 3
//! [problem]
//! - - 1
//! x - -
//! [solution]
//! - o 1
//! x - -
//! [end]
//! ```
//!
//! Simon Tatham's puzzle collection saves lines of the form `KEY:LENGTH:VALUE`. Its size and
//! description together form a game ID, here `3x3:d2cB`:
//!
//! ```text
//! SAVEFILE:41:Simon Tatham's Portable Puzzle Collection
//! GAME    :8:Light Up
//! PARAMS  :3:3x3
//! DESC    :4:d2cB
//! ```

use super::entry::{EmbeddedFile, Entries, Entry, PaddedBoard};
use super::error::{ParseError, quote, refuse};
use super::line::Line;
use super::symbols::Symbols;
use super::{game_id, grid, line};
use crate::puzzle::Board;

/// The kind of a section in a janko.at file.
#[derive(Clone, Copy, PartialEq)]
enum Section {
    Setup,
    Problem,
    Solution,
    Moves,
    End,
    Unknown,
}

impl Section {
    /// Parses a section's header, such as `[problem]`. Returns `None` if the line is not a header.
    fn from_header(line: &Line<'_>) -> Option<Self> {
        let name = line::trim(line.text).strip_prefix('[')?.strip_suffix(']')?;
        if !name.bytes().all(|byte| byte.is_ascii_alphabetic()) {
            return None;
        }
        Some(match name.to_lowercase().as_str() {
            "setup" => Self::Setup,
            "problem" => Self::Problem,
            "solution" => Self::Solution,
            "moves" => Self::Moves,
            "end" => Self::End,
            _ => Self::Unknown,
        })
    }

    /// Returns whether the section `next` belongs to the same puzzle when it follows this section.
    fn is_continued_by(self, next: Self) -> bool {
        match self {
            Self::Setup => next == Self::Problem,
            Self::End => false,
            _ => matches!(next, Self::Solution | Self::Moves | Self::End),
        }
    }
}

/// Parses the janko.at puzzle that starts in the first of `lines`. Returns `None` unless that line
/// is `[problem]`, or is `[setup]` and the next section is `[problem]`.
pub(super) fn read_janko(lines: &[Line<'_>], symbols: &Symbols) -> Option<EmbeddedFile> {
    if !matches!(Section::from_header(&lines[0])?, Section::Setup | Section::Problem) {
        return None;
    }

    let mut boards = Vec::new();
    let mut line_count = 0;
    let mut setup: &[Line<'_>] = &[];
    let mut problem_height = 0;
    // Each chunk is a header and all the lines up to the next header.
    for chunk in lines.chunk_by(|_, next| Section::from_header(next).is_none()) {
        let section = Section::from_header(&chunk[0])?;
        let next_section = lines.get(line_count + chunk.len()).and_then(Section::from_header);
        let is_last = !next_section.is_some_and(|next| section.is_continued_by(next));
        let length =
            if is_last { last_section_length(section, chunk, problem_height) } else { chunk.len() };
        let section_lines = &chunk[..length];

        if section == Section::Setup {
            setup = section_lines;
        } else if section == Section::Problem {
            problem_height = SectionLayout::of(chunk).rows;
            boards.extend(parse_problem(section_lines, setup, symbols));
        }
        line_count += length;
        if is_last {
            break;
        }
    }
    if boards.is_empty() { None } else { Some(EmbeddedFile { line_count, boards }) }
}

/// The numbers of lines that follow a section's header: first some blank lines, and then a grid's
/// rows.
struct SectionLayout {
    blank_lines: usize,
    rows: usize,
}

impl SectionLayout {
    /// Measures `lines`, which start with the section's header.
    fn of(lines: &[Line<'_>]) -> Self {
        let blank_lines = lines[1..].iter().take_while(|line| line.is_blank()).count();
        let rows =
            lines[1 + blank_lines..].iter().take_while(|line| line.may_continue_grid()).count();
        Self { blank_lines, rows }
    }
}

/// Returns how many of `lines`, which start with a header, belong to a puzzle's last section. The
/// section ends with its grid, because the lines after that may be a board in another format.
fn last_section_length(section: Section, lines: &[Line<'_>], problem_height: usize) -> usize {
    let SectionLayout { blank_lines, rows } = SectionLayout::of(lines);
    let body_length = match section {
        Section::End => 0,
        // A solution cannot have more rows than its problem.
        Section::Solution => blank_lines + rows.min(problem_height),
        _ => blank_lines + rows,
    };
    1 + body_length
}

/// Parses a `[problem]` section, and checks its board against the lines of the `setup` section.
///
/// The first entry is the problem's board or its error. There are more entries if other grids
/// follow it with no blank line in between.
fn parse_problem(section: &[Line<'_>], setup: &[Line<'_>], symbols: &Symbols) -> Vec<Entry> {
    let header = section[0].place();
    let rows: Vec<Line<'_>> =
        section[1..].iter().copied().filter(|line| !line.is_blank()).collect();
    let mut grids = Entries::default();
    if let Err(error) = grid::read_all(&rows, symbols, &mut grids) {
        return vec![Entry::new(header, Err(error))];
    }

    let mut entries = grids.list;
    if entries.is_empty() {
        entries.push(Entry::new(header, Err(ParseError::new("the problem has no grid"))));
    }
    let problem = &mut entries[0];
    problem.is_plain_grid = false;
    if let Err(error) = check_setup(setup, problem.board.as_ref().ok()) {
        problem.board = Err(error);
    }
    entries
}

/// Fails if a `[setup]` section names another type of puzzle, or states a size that `board` does
/// not have. `board` is `None` if the grid could not be parsed, and then only the type is checked.
fn check_setup(setup: &[Line<'_>], board: Option<&Board>) -> Result<(), ParseError> {
    for line in setup {
        let lowercase = line.text.to_lowercase();
        let setting = lowercase.trim();
        let Some((key, value)) = setting.split_once(char::is_whitespace) else { continue };

        if key == "puzzle" && !value.contains("akari") && !value.contains("light") {
            refuse!("the file is for a {} puzzle, and only Light Up (akari) is read", quote(value));
        }

        let Some(board) = board else { continue };
        let Ok(stated) = value.trim().parse::<usize>() else { continue };
        if matches!(key, "rows" | "size") && stated != board.height() {
            refuse!("the setup says {}, and the grid has {}", quote(setting), board.height());
        }
        if matches!(key, "cols" | "size") && stated != board.width() {
            refuse!("the setup says {}, and the grid has {}", quote(setting), board.width());
        }
    }
    Ok(())
}

/// Parses the saved game of Simon Tatham's collection that starts in the first of `lines`. Returns
/// `None` if no such file starts there.
pub(super) fn read_tatham(lines: &[Line<'_>]) -> Option<EmbeddedFile> {
    let starts_file = |line: &Line<'_>| line.text.contains("SAVEFILE:");
    if !starts_file(&lines[0]) {
        return None;
    }
    let continues_file = |line: &&Line<'_>| !starts_file(line) && key_and_value(line).is_some();
    let line_count = 1 + lines[1..].iter().take_while(continues_file).count();
    let entry = Entry::from_padded(lines[0].place(), parse_tatham_board(&lines[..line_count]));
    Some(EmbeddedFile { line_count, boards: vec![entry] })
}

/// Returns the key and the value of a line such as `PARAMS  :3:7x7`, or `None` if it has another
/// form.
fn key_and_value<'a>(line: &Line<'a>) -> Option<(&'a str, &'a str)> {
    let (key, rest) = line::trim(line.text).split_once(':')?;
    let (length, value) = rest.split_once(':')?;
    if length.trim().parse::<usize>().is_ok() { Some((key.trim(), value)) } else { None }
}

/// Returns the value in the first of `lines` that has this key, if there is such a line.
fn find_value<'a>(lines: &[Line<'a>], wanted_key: &str) -> Option<&'a str> {
    let (_, value) = lines.iter().filter_map(key_and_value).find(|&(key, _)| key == wanted_key)?;
    Some(value)
}

/// Builds the board from the lines of a saved game of Tatham's collection.
fn parse_tatham_board(lines: &[Line<'_>]) -> Result<PaddedBoard, ParseError> {
    if let Some(game) = find_value(lines, "GAME")
        && game != "Light Up"
    {
        refuse!("the saved game is for {}, and only Light Up is read", quote(game));
    }

    // `CPARAMS` is the size of the current game. `PARAMS` is the size for new games, and may
    // differ.
    let size = find_value(lines, "CPARAMS").or(find_value(lines, "PARAMS"));
    let (Some(size), Some(description)) = (size, find_value(lines, "DESC")) else {
        refuse!("the saved game is missing its PARAMS or DESC line; save it again");
    };
    game_id::read(&format!("{size}:{description}"))
}
