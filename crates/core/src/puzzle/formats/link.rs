//! Parses and writes URLs that contain a board. Nothing is ever downloaded.
//!
//! A URL of puzz.link or pzv.jp, such as `https://puzz.link/p?akari/3/3/jcg./`, has the puzzle's
//! type, the width, the height and the cells in its query. The cells are listed row by row, with
//! these symbols:
//!
//! | Symbol     | Meaning                               |
//! |------------|---------------------------------------|
//! | `.`        | a wall                                |
//! | `0` to `4` | a clue from 0 to 4                    |
//! | `5` to `9` | a clue from 0 to 4, and 1 white cell  |
//! | `a` to `e` | a clue from 0 to 4, and 2 white cells |
//! | `g` to `z` | 1 to 20 white cells                   |
//!
//! A URL of Simon Tatham's puzzle collection ends in a game ID instead:
//! `.../lightup.html#3x3:d2cB`.

use std::iter::repeat_n;

use percent_encoding::percent_decode_str;

use super::entry::PaddedBoard;
use super::error::{Advice, ParseError, parse_side, quote, refuse};
use super::game_id;
use crate::puzzle::{Board, Cell};

/// The names that puzz.link accepts as the type of a Light Up puzzle.
const PUZZLE_TYPES: [&str; 2] = ["akari", "lightup"];
/// The text that comes directly before the game ID in a URL of Simon Tatham's collection.
const TATHAM_PAGE: &str = "lightup.html#";
/// A word that contains one of these is treated as the URL of a puzzle.
const KNOWN_PAGES: [&str; 3] = ["puzz.link/p", "pzv.jp/p", TATHAM_PAGE];

/// The symbol for a clue with up to two white cells after it is `CLUE_SYMBOLS[whites][clue]`.
const CLUE_SYMBOLS: [&[u8; 5]; 3] = [b"01234", b"56789", b"abcde"];
/// The number of white cells that the letter `z` stands for.
const LONGEST_RUN: usize = 20;

/// Returns the words of a line that should be parsed as URLs of boards.
///
/// A URL of some other site is skipped if the line has more words, as in
/// `From https://example.org`. If it is alone on the line, the user probably expects a board from
/// it, so it is returned to get an error.
pub(super) fn find_urls(line: &str) -> Vec<&str> {
    let mut urls = Vec::new();
    if !line.contains('/') {
        return urls;
    }
    let ends_word =
        |character: char| character.is_whitespace() || ",;\"'<>()[]".contains(character);
    for word in line.split(ends_word).filter(|word| word.contains('/')) {
        let url = unescape_slashes(word);
        let is_alone = word.len() == line.len();
        let is_any_url = url.contains("://") || url.contains("puzzle-light-up.com/");
        if is_puzzle_url(&url) || (is_alone && is_any_url) {
            urls.push(word);
        }
    }
    urls
}

/// Returns whether `url` belongs to a known puzzle site, or has a query such as `akari/3/3/jcg.`.
fn is_puzzle_url(url: &str) -> bool {
    if KNOWN_PAGES.iter().any(|page| url.contains(page)) {
        return true;
    }
    let Some((puzzle_type, size_and_cells)) = board_query(url).split_once('/') else {
        return false;
    };
    let is_light_up = PUZZLE_TYPES
        .iter()
        .any(|name| matches!(puzzle_type.strip_prefix(name), Some("" | "_edit" | "_play")));
    is_light_up && size_and_cells.matches('/').count() >= 2
}

/// Replaces `\/` with `/`. Some programs escape the slashes in JSON strings in that way.
fn unescape_slashes(url: &str) -> String {
    url.replace(r"\/", "/")
}

/// Returns the part of a URL's query that describes the board, such as `akari/3/3/jcg.`. Parameters
/// of the form `key=value`, which email and chat programs add, are skipped. A text without `?` is
/// all query.
fn board_query(url: &str) -> &str {
    let query = match url.split_once('?') {
        Some((_page, query)) => query,
        None => url,
    };
    for part in query.split(['&', '#']) {
        // Some sites treat the board as a parameter without a value, and append `=` to it.
        let part = part.trim_end_matches('=');
        if !part.contains('=') {
            return part;
        }
    }
    ""
}

/// Parses the board in a URL of puzz.link, pzv.jp or Simon Tatham's collection.
pub(super) fn read(url: &str) -> Result<PaddedBoard, ParseError> {
    let url = unescape_slashes(url);
    let url = percent_decode_str(&url).decode_utf8_lossy();
    if let Some((_page, id)) = url.split_once(TATHAM_PAGE) {
        return game_id::read(id);
    }

    // The query is `TYPE/WIDTH/HEIGHT/CELLS`. A puzzle with variant rules has `v:` after its type.
    let parts: Vec<&str> = board_query(&url).trim_end_matches('/').splitn(5, '/').collect();
    let puzzle_type = parts[0].trim_end_matches("_edit").trim_end_matches("_play");
    let fields = &parts[1..];
    let is_light_up = PUZZLE_TYPES.contains(&puzzle_type);

    if !is_light_up && url.contains('?') && fields.len() >= 2 {
        refuse!(
            "the address is for a {} puzzle, and only Light Up (akari) is read",
            quote(puzzle_type)
        );
    }
    if fields.first().is_some_and(|field| field.starts_with("v:")) {
        refuse!(
            "the address declares variant rules; take out its `v:` part to use the ordinary ones"
        );
    }
    if is_light_up && matches!(fields.len(), 2 | 3) {
        let cells = fields.get(2).copied().unwrap_or("");
        return parse_cells(parse_side(fields[0])?, parse_side(fields[1])?, cells);
    }

    if url.contains("puzzle-light-up.com") {
        refuse!(Advice::PlayAddress => "an address of the site holds no board, and nothing is fetched");
    }
    refuse!(
        "{} holds no board, and nothing is fetched; give an address like \
         https://puzz.link/p?akari/3/3/jcg./ or a saved page",
        quote(&url)
    )
}

/// Parses the cells of a puzz.link URL, such as `jcg.`. The table at the top of this file explains
/// them.
fn parse_cells(width: usize, height: usize, text: &str) -> Result<PaddedBoard, ParseError> {
    let area = Board::area(width, height)?;
    let mut cells = Vec::new();
    for symbol in text.chars() {
        // The last symbol may add more white cells than fit, but no symbol may follow a full board.
        if cells.len() >= area {
            refuse!("the address has more cells than fit {width}x{height}; check its size");
        }
        match symbol {
            '.' => cells.push(Cell::Wall),
            '0'..='4' => cells.push(Cell::Clue(symbol as u8 - b'0')),
            '5'..='9' => cells.extend([Cell::Clue(symbol as u8 - b'5'), Cell::White]),
            'a'..='e' => cells.extend([Cell::Clue(symbol as u8 - b'a'), Cell::White, Cell::White]),
            'g'..='z' => {
                let run_length = usize::from(symbol as u8 - b'g') + 1;
                cells.extend(repeat_n(Cell::White, run_length));
            }
            _ => refuse!("{symbol:?} is not allowed in the board of a puzz.link address"),
        }
    }
    PaddedBoard::new(width, height, cells)
}

/// Returns the URL at which puzz.link shows a board.
pub fn write(board: &Board) -> String {
    let mut url = format!("https://puzz.link/p?akari/{}/{}/", board.width(), board.height());
    let mut rest = board.cells();
    while !rest.is_empty() {
        let (symbol, cell_count) = encode_first_cells(rest);
        url.push(char::from(symbol));
        rest = &rest[cell_count..];
    }
    // Chat programs drop a dot at the end of a URL, which would remove a wall. A slash protects it.
    if url.ends_with('.') {
        url.push('/');
    }
    url
}

/// Returns the symbol for the start of `cells`, and the number of cells that this symbol covers.
fn encode_first_cells(cells: &[Cell]) -> (u8, usize) {
    match cells[0] {
        Cell::Wall => (b'.', 1),
        Cell::Clue(clue) => {
            let whites_after = count_leading_whites(&cells[1..], 2);
            (CLUE_SYMBOLS[whites_after][usize::from(clue)], 1 + whites_after)
        }
        Cell::White => {
            let run_length = count_leading_whites(cells, LONGEST_RUN);
            (b'g' + run_length as u8 - 1, run_length)
        }
    }
}

/// Counts the white cells at the start of `cells`, up to `limit`.
fn count_leading_whites(cells: &[Cell], limit: usize) -> usize {
    cells.iter().take(limit).take_while(|&&cell| cell == Cell::White).count()
}
