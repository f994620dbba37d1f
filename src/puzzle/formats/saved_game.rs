//! Saved games that hold more than the board: janko.at's sections, and Simon Tatham's files.

use super::{Entry, Line, ParseError, Runs, Symbols, game_id, grid, line, quote, refuse};

fn heading<'a>(line: &Line<'a>) -> Option<&'a str> {
    line::trim(line.text).strip_prefix('[')?.strip_suffix(']')
}

pub(super) fn has_sections(lines: &[Line<'_>]) -> bool {
    lines.iter().any(|line| heading(line).is_some_and(|name| name.eq_ignore_ascii_case("problem")))
}

/// The grid of each `[problem]`, held against the `[setup]` before it.
pub(super) fn sections<'a>(
    lines: &'a [Line<'a>],
    symbols: &'a Symbols,
) -> impl Iterator<Item = Entry> {
    let mut setup: &[Line<'_>] = &[];
    lines.chunk_by(|_, next| heading(next).is_none()).filter_map(move |section| {
        match &*heading(&section[0])?.to_lowercase() {
            "setup" => setup = section,
            "problem" => {
                let rows: Vec<_> = section[1..]
                    .iter()
                    .copied()
                    .filter(|it| !line::trim(it.text).is_empty())
                    .collect();
                let empty = || {
                    Entry::new(section[0].place(), Err(ParseError::new("the problem has no grid")))
                };
                let entry =
                    grid::Reader::new(symbols).read(&rows, None, true).unwrap_or_else(empty);
                let board = check_setup(std::mem::take(&mut setup), &entry).and(entry.board);
                return Some(Entry { board, is_plain_grid: false, ..entry });
            }
            _ => {}
        }
        None
    })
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

/// Reads a file of Tatham's, whose lines are `KEY:LENGTH:VALUE`.
pub(super) fn tatham(block: &[Line<'_>]) -> Result<Runs, ParseError> {
    let field = |name: &str| {
        block.iter().find_map(|line| {
            let (key, rest) = line::trim(line.text).split_once(':')?;
            rest.split_once(':').filter(|_| key.trim() == name).map(|(_, value)| value)
        })
    };
    match (field("GAME"), field("CPARAMS").or(field("PARAMS")), field("DESC")) {
        (Some(game), ..) if game != "Light Up" => {
            refuse!("the saved game is of {}, and only Light Up is read", quote(game))
        }
        (_, Some(size), Some(task)) => game_id::read(&format!("{size}:{task}")),
        _ => refuse!("the saved game lacks its PARAMS or DESC; save it again"),
    }
}
