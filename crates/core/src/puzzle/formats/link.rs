//! Addresses that hold a board: `https://puzz.link/p?akari/7/4/o.kajb7a`.

use percent_encoding::percent_decode_str;

use super::entry::Runs;
use super::error::{Advice, ParseError, quote, refuse, side};
use super::game_id;
use crate::puzzle::{Board, Cell};

const NAMES: [&str; 2] = ["akari", "lightup"];
/// What the address of a game in Simon Tatham's collection has before its game ID.
const TATHAM_PAGE: &str = "lightup.html#";
/// A word with one of these in it is meant as the address of a puzzle.
const KNOWN_PAGES: [&str; 3] = ["puzz.link/p", "pzv.jp/p", TATHAM_PAGE];
/// The most white cells that one letter stands for.
const LONGEST_RUN: usize = 20;

/// The addresses on a line. Among other words, as in a title, only puzzles' addresses count.
pub(super) fn addresses(line: &str) -> impl Iterator<Item = &str> {
    let line = if line.contains('/') { line } else { "" };
    let words = line.split(|symbol: char| symbol.is_whitespace() || ",;\"'<>()[]".contains(symbol));
    words.filter(|word| word.contains('/')).filter(move |word| {
        let is_alone = word.len() == line.len();
        let word = &unescaped(word);
        let has_board = |name| {
            let rest = query(word).strip_prefix(name).and_then(|rest| rest.split_once('/'));
            rest.is_some_and(|(mode, rest)| {
                matches!(mode, "" | "_edit" | "_play") && rest.matches('/').count() >= 2
            })
        };
        let is_site = is_alone && word.contains("puzzle-light-up.com/");
        is_site
            || NAMES.into_iter().any(has_board)
            || KNOWN_PAGES.iter().any(|page| word.contains(page))
            || (is_alone && word.contains("://"))
    })
}

/// Some programs write each `/` of a JSON string as `\/`.
fn unescaped(address: &str) -> String {
    address.replace(r"\/", "/")
}

/// The part with the board. Options may stand before it, and sites that pass a link on add more.
fn query(address: &str) -> &str {
    let mut parts = address.split_once('?').map_or(address, |(_, query)| query).split(['&', '#']);
    parts
        .find(|part| !part.trim_end_matches('=').contains('='))
        .unwrap_or_default()
        .trim_end_matches('=')
}

/// Reads a puzz.link or pzv.jp address, or one of Simon Tatham's with a game ID after its `#`.
pub(super) fn read(address: &str) -> Result<Runs, ParseError> {
    let address = unescaped(address);
    let address = &*percent_decode_str(&address).decode_utf8_lossy();
    if let Some((_, id)) = address.split_once(TATHAM_PAGE) {
        return game_id::read(id);
    }
    let parts: Vec<&str> = query(address).trim_end_matches('/').splitn(5, '/').collect();
    let name = parts[0].trim_end_matches("_edit").trim_end_matches("_play");
    match parts[1..] {
        [_, _, ..] if address.contains('?') && !NAMES.contains(&name) => {
            refuse!("the address is of a {} puzzle, and only Light Up (akari) is read", quote(name))
        }
        [variant, ..] if variant.starts_with("v:") => refuse!(
            "the address declares variant rules; take out its `v:` part to use the ordinary ones"
        ),
        [width, height] if NAMES.contains(&name) => body(side(width)?, side(height)?, ""),
        [width, height, cells] if NAMES.contains(&name) => body(side(width)?, side(height)?, cells),
        _ if address.contains("puzzle-light-up.com") => {
            refuse!(Advice::PlayAddress => "an address of the site holds no board, and nothing is fetched")
        }
        _ => refuse!(
            "{} holds no board, and nothing is fetched; give an address like \
             https://puzz.link/p?akari/3/3/jcg./ or a saved page",
            quote(address)
        ),
    }
}

fn body(width: usize, height: usize, body: &str) -> Result<Runs, ParseError> {
    let area = Board::area(width, height)?;
    let mut cells = Vec::new();
    for symbol in body.chars() {
        // Only the last symbol may run past the board.
        if cells.len() >= area {
            refuse!("the address has more cells than fit {width}x{height}; check its size");
        }
        let (wall, whites) = match (symbol, symbol.to_digit(36).unwrap_or_default()) {
            ('.', _) => (Some(Cell::Wall), 0),
            ('0'..='9' | 'a'..='e', value) => (Some(Cell::Clue((value % 5) as u8)), value / 5),
            ('g'..='z', value) => (None, value - 15),
            _ => refuse!("{symbol:?} cannot stand in the board of a puzz.link address"),
        };
        cells.extend(wall.into_iter().chain((0..whites).map(|_| Cell::White)));
    }
    Runs::new(width, height, cells)
}

/// The address at which puzz.link shows a board.
pub fn write(board: &Board) -> String {
    let mut address = format!("https://puzz.link/p?akari/{}/{}/", board.width(), board.height());
    let mut rest = board.cells();
    while let Some((&cell, after)) = rest.split_first() {
        let whites = |most| after.iter().take(most).take_while(|&&c| c == Cell::White).count();
        let (value, whites) = match cell {
            Cell::Wall => (None, 0),
            Cell::Clue(clue) => (Some(usize::from(clue) + 5 * whites(2)), whites(2)),
            Cell::White => (Some(16 + whites(LONGEST_RUN - 1)), whites(LONGEST_RUN - 1)),
        };
        address.push(value.and_then(|value| char::from_digit(value as u32, 36)).unwrap_or('.'));
        rest = &after[whites..];
    }
    // Chat programs drop a final dot from an address, and with it a wall.
    if address.ends_with('.') {
        address.push('/');
    }
    address
}
