//! Saved games that hold more than the board: janko.at's sections, and Simon Tatham's files.

use super::entry::{Entries, Entry, Part, Runs};
use super::error::{ParseError, quote, refuse};
use super::line::Line;
use super::symbols::Symbols;
use super::{game_id, grid, line};

fn heading(line: &Line<'_>) -> Option<String> {
    let name = line::trim(line.text).strip_prefix('[')?.strip_suffix(']')?;
    name.bytes().all(|it| it.is_ascii_alphabetic()).then(|| name.to_lowercase())
}

/// Reads one puzzle's sections: the grid of its `[problem]`, held against the `[setup]` before it.
pub(super) fn sections(lines: &[Line<'_>], symbols: &Symbols) -> Option<Part> {
    heading(&lines[0]).filter(|name| name == "setup" || name == "problem")?;
    let mut part = Part { length: 0, boards: Vec::new() };
    let mut setup: &[Line<'_>] = &[];
    let mut problem_lines = 0;
    for section in lines.chunk_by(|_, next| heading(next).is_none()) {
        let name = heading(&section[0])?;
        let next = lines.get(part.length + section.len()).and_then(heading).unwrap_or_default();
        let goes_on = match &*name {
            "setup" => next == "problem",
            "end" => false,
            _ => ["solution", "moves", "end"].contains(&&*next),
        };
        // The last section ends with its grid. What follows may be a board in another form.
        let blank = section[1..].iter().take_while(|it| it.is_blank()).count();
        let rows = section[1 + blank..].iter().take_while(|it| it.may_be_row()).count();
        let section = match &*name {
            "end" => &section[..1],
            _ if goes_on => section,
            "solution" => &section[..1 + blank + rows.min(problem_lines)],
            _ => &section[..1 + blank + rows],
        };
        match &*name {
            "setup" => setup = section,
            "problem" => {
                problem_lines = rows;
                part.boards.extend(problem(section, setup, symbols));
            }
            _ => {}
        }
        part.length += section.len();
        if !goes_on {
            break;
        }
    }
    (!part.boards.is_empty()).then_some(part)
}

/// The problem's board, and those of any grids that follow it with no blank line between.
fn problem(section: &[Line<'_>], setup: &[Line<'_>], symbols: &Symbols) -> Vec<Entry> {
    let rows: Vec<_> = section[1..].iter().copied().filter(|it| !it.is_blank()).collect();
    let refused = |error: ParseError| vec![Entry::new(section[0].place(), Err(error))];
    let mut found = Entries::default();
    let mut entries = match grid::read_all(&rows, symbols, &mut found) {
        Err(error) => return refused(error),
        Ok(()) if found.list.is_empty() => refused(ParseError::new("the problem has no grid")),
        Ok(()) => found.list,
    };
    entries[0].is_plain_grid = false;
    if let Err(error) = check_setup(setup, &entries[0]) {
        entries[0].board = Err(error);
    }
    entries
}

fn check_setup(setup: &[Line<'_>], entry: &Entry) -> Result<(), ParseError> {
    let size = entry.board.as_ref().ok().map(|board| (board.width(), board.height()));
    for line in setup {
        let text = line.text.to_lowercase();
        let Some((key, value)) = text.trim().split_once(char::is_whitespace) else { continue };
        let differs = |side| value.trim().parse().is_ok_and(|given: usize| given != side);
        match (key, size) {
            ("puzzle", _) if !value.contains("akari") && !value.contains("light") => {
                refuse!(
                    "the file is of a {} puzzle, and only Light Up (akari) is read",
                    quote(value)
                )
            }
            ("rows" | "size", Some((_, side))) | ("cols" | "size", Some((side, _)))
                if differs(side) =>
            {
                refuse!("the setup says {}, and the grid has {side}", quote(text.trim()))
            }
            _ => {}
        }
    }
    Ok(())
}

/// Reads a file of Tatham's.
pub(super) fn tatham(lines: &[Line<'_>]) -> Option<Part> {
    let begins = |line: &Line<'_>| line.text.contains("SAVEFILE:");
    if !begins(&lines[0]) {
        return None;
    }
    let more = lines[1..].iter().take_while(|it| !begins(it) && key_and_value(it).is_some());
    let length = 1 + more.count();
    let entry = Entry::of_runs(lines[0].place(), tatham_board(&lines[..length]));
    Some(Part { length, boards: vec![entry] })
}

/// Splits a line of the form `KEY:LENGTH:VALUE`.
fn key_and_value<'a>(line: &Line<'a>) -> Option<(&'a str, &'a str)> {
    let (key, rest) = line::trim(line.text).split_once(':')?;
    let (length, value) = rest.split_once(':')?;
    length.trim().parse::<usize>().is_ok().then(|| (key.trim(), value))
}

fn tatham_board(lines: &[Line<'_>]) -> Result<Runs, ParseError> {
    let field =
        |name: &str| lines.iter().filter_map(key_and_value).find(|it| it.0 == name).map(|it| it.1);
    match (field("GAME"), field("CPARAMS").or(field("PARAMS")), field("DESC")) {
        (Some(game), ..) if game != "Light Up" => {
            refuse!("the saved game is of {}, and only Light Up is read", quote(game))
        }
        (_, Some(size), Some(task)) => game_id::read(&format!("{size}:{task}")),
        _ => refuse!("the saved game lacks its PARAMS or DESC; save it again"),
    }
}
