//! Parses and writes game IDs, the format of Simon Tatham's puzzle collection.
//!
//! A game ID is `WIDTHxHEIGHT:` followed by a "task string", which the Light Up website uses too.
//! The task string lists the cells row by row. The letters `a` to `z` are runs of 1 to 26 white
//! cells, `B` is a wall, and the digits `0` to `4` are clues:
//!
//! ```text
//!                       ...
//! 3x3:d2cB   is         .2.
//!                       ..#
//! ```
//!
//! Tatham's program can also identify a puzzle by a random seed, as in `7x4#123`. A seed does not
//! contain the board, so it is recognized only in order to report a helpful error.

use super::entry::PaddedBoard;
use super::error::{Advice, ParseError, parse_side, quote, refuse};
use crate::puzzle::{Board, Cell};

/// The number of white cells that the letter `z` stands for.
const LONGEST_RUN: usize = 26;

/// A text that starts with a size. For `7x4b20:iBe`, the fields are `7`, `4` and `b20:iBe`.
struct SizePrefix<'a> {
    width: &'a str,
    height: &'a str,
    rest: &'a str,
}

/// Splits the size from the start of `text`. Returns `None` if the text does not start with a size.
fn split_size(text: &str) -> Option<SizePrefix<'_>> {
    let (width, rest) = split_digits(text)?;
    let rest = rest.strip_prefix(['x', 'X', '×'])?;
    let (height, rest) = split_digits(rest)?;
    Some(SizePrefix { width, height, rest })
}

/// Splits `text` into its leading digits and the rest. Returns `None` if it does not start with a
/// digit.
fn split_digits(text: &str) -> Option<(&str, &str)> {
    let digit_count = text.bytes().take_while(u8::is_ascii_digit).count();
    if digit_count == 0 { None } else { Some(text.split_at(digit_count)) }
}

/// Returns whether `text` was probably meant as a game ID, valid or not. Starting with a size is
/// not enough, because `1x2..` is a row of a grid in which `x` is a wall.
pub(super) fn resembles(text: &str) -> bool {
    let Some(SizePrefix { rest, .. }) = split_size(text) else { return false };

    // The usual form has a colon in its first word: `3x3:d2cB`.
    let first_word = rest.split(' ').next().unwrap_or_default();
    if first_word.contains(':') {
        return true;
    }

    // A random seed has a number after a `#`: `7x4#123`.
    if let Some(seed) = rest.strip_prefix('#')
        && !seed.is_empty()
        && seed.bytes().all(|byte| byte.is_ascii_digit())
    {
        return true;
    }

    // An ID that has lost its colon is still one word with lower-case letters: `3x3d2cB`.
    let is_one_word = rest.chars().all(|character| character.is_alphanumeric() || character == '#');
    is_one_word && has_white_run(rest)
}

/// Returns whether `text` has a letter that stands for white cells in a task string. The letter `x`
/// does not count, because it is also a wall in a grid.
fn has_white_run(text: &str) -> bool {
    text.contains(|character: char| character.is_ascii_lowercase() && character != 'x')
}

/// Returns whether a task string has a wall or a clue, which an ordinary word does not.
fn has_walls(task: &str) -> bool {
    task.contains(|character: char| character == 'B' || character.is_ascii_digit())
}

/// Returns whether a character is allowed in a task string.
fn is_task_character(character: char) -> bool {
    matches!(character, 'a'..='z' | 'B' | '0'..='4')
}

/// Returns the game IDs among the words of a line, such as the two in `Mon:2x2:c1, Tue: 2x2:b1a.`.
pub(super) fn find_in_words(line: &str) -> Vec<&str> {
    if !line.contains(':') {
        return Vec::new();
    }
    let ends_word =
        |character: char| character.is_whitespace() || ",;\"'`<>()[]{}|=*".contains(character);
    line.split(ends_word).filter_map(id_in_word).collect()
}

/// Returns the game ID in a word, without a label before it or punctuation after it. For
/// `Mon:2x2:c1.` this is `2x2:c1`. Returns `None` if the word has no game ID, or is part of a URL.
fn id_in_word(word: &str) -> Option<&str> {
    if word.contains('/') {
        return None;
    }
    let word = word.trim_end_matches(['.', '!', '?', ':']);

    // The task string follows the last colon, and a label ends at the colon before that.
    let (before_task, task) = word.rsplit_once(':')?;
    let after_label = match before_task.rfind(':') {
        Some(colon) => &word[colon + 1..],
        None => word,
    };
    let id = after_label.trim_start_matches(|character: char| !character.is_ascii_digit());
    split_size(id)?;

    // `10x10:hard` is a title. So a task string of only letters must fill its board exactly.
    let fills_board = || read(id).is_ok_and(|board| !board.was_padded);
    if has_walls(task) || fills_board() { Some(id) } else { None }
}

/// Returns the strings in a list, such as `["2x2:c1", "2x2#123"]`, that look like game IDs. Invalid
/// IDs are included, because a string with nothing else in it was clearly meant as one.
pub(super) fn find_in_list(line: &str) -> Vec<&str> {
    const QUOTES: [char; 2] = ['"', '\''];
    let mut ids = Vec::new();
    if !line.contains(QUOTES) {
        return ids;
    }
    for item in line.split([',', '[', ']', '{', '}']) {
        let Some(after_quote) = item.trim().strip_prefix(QUOTES) else { continue };
        let Some(text) = after_quote.strip_suffix(QUOTES) else { continue };
        let is_one_word = !text.contains(QUOTES) && !text.contains(' ');
        if is_one_word && text.contains([':', '#']) && resembles(text) {
            ids.push(text);
        }
    }
    ids
}

/// Returns a helpful error if `word` is something that people mistake for a board: the number of a
/// puzzle on the website, or a task string without a size. Returns `None` for any other text.
pub fn not_a_board(word: &str) -> Option<ParseError> {
    if word.contains('\n') {
        return None;
    }
    if is_puzzle_number(word) {
        let message = format!(
            "{} looks like the ID of a puzzle, which only the site can look up",
            quote(word)
        );
        return Some(ParseError::new(message).with_advice(Advice::PlayId));
    }
    if word.chars().all(is_task_character) && has_white_run(word) && has_walls(word) {
        return Some(ParseError::new(format!(
            "{} looks like a task string; put its size in front, width first, as in 3x3:d2cB",
            quote(word)
        )));
    }
    None
}

/// Returns whether `word` looks like the number of a puzzle on the website: `5143742` or
/// `5,143,742`.
fn is_puzzle_number(word: &str) -> bool {
    let is_number = word.split(',').all(|group| group.parse::<u32>().is_ok());
    let has_groups_of_three = word.split(',').skip(1).all(|group| group.len() == 3);
    if !is_number || !has_groups_of_three {
        return false;
    }
    // A number in which at least half of the digits are 6 is more likely a row with 6 for white
    // cells.
    let digit_count = word.bytes().filter(u8::is_ascii_digit).count();
    let six_count = word.matches('6').count();
    digit_count > 3 && 2 * six_count < digit_count
}

/// Returns whether a text that resembles a game ID is really a title, such as `10x10: hard`. It is
/// if its colon is followed by a space, and then by something other than a task string with walls.
pub(super) fn is_title(text: &str) -> bool {
    let Some((_size, rest)) = text.split_once(": ") else { return false };
    let rest = rest.trim();
    let is_task = has_walls(rest) && rest.chars().all(is_task_character);
    !is_task
}

/// Parses a game ID. Options for Tatham's generator, such as the `b20` in `7x4b20:iBe`, are
/// ignored.
pub(super) fn read(text: &str) -> Result<PaddedBoard, ParseError> {
    if let Some(SizePrefix { width, height, rest }) = split_size(text)
        && let Some((_options, task)) = rest.split_once(':')
    {
        return parse_task(parse_side(width)?, parse_side(height)?, task.trim());
    }
    if text.contains('#') {
        refuse!(
            "{} is a random seed and holds no board; copy the game ID, which has a colon",
            quote(text)
        );
    }
    refuse!("{} is not a game ID, which looks like 3x3:d2cB", quote(text))
}

/// Parses a task string into a board of this size. If cells are missing at the end, they become
/// white.
pub fn from_task(width: usize, height: usize, task: &str) -> Result<Board, ParseError> {
    Ok(parse_task(width, height, task)?.board)
}

/// Parses a task string into a board of this size, and notes whether cells were missing at the end.
fn parse_task(width: usize, height: usize, task: &str) -> Result<PaddedBoard, ParseError> {
    let area = Board::area(width, height)?;
    let mut cells = Vec::new();
    for symbol in task.chars() {
        match symbol {
            'a'..='z' => {
                let run_length = usize::from(symbol as u8 - b'a') + 1;
                cells.extend(std::iter::repeat_n(Cell::White, run_length));
            }
            'B' => cells.push(Cell::Wall),
            '0'..='4' => cells.push(Cell::Clue(symbol as u8 - b'0')),
            _ => refuse!("{symbol:?} is not allowed in a game ID, which has only a-z, B and 0-4"),
        }
        if cells.len() > area {
            refuse!("the game ID has more cells than fit {width}x{height}; check its size");
        }
    }
    PaddedBoard::new(width, height, cells)
}

/// Returns the task string of a board, such as `d2cB`.
pub fn to_task(board: &Board) -> String {
    // Consecutive white cells form one group, and every wall or clue is a group by itself.
    let groups =
        board.cells().chunk_by(|&left, &right| left == Cell::White && right == Cell::White);
    let mut task = String::new();
    for run in groups.flat_map(|group| group.chunks(LONGEST_RUN)) {
        task.push(match run[0] {
            Cell::White => char::from(b'a' + run.len() as u8 - 1),
            Cell::Wall => 'B',
            Cell::Clue(clue) => char::from(b'0' + clue),
        });
    }
    task
}

impl Board {
    /// Returns the board as a game ID: a short string such as `3x3:d2cB`, which [`str::parse`]
    /// accepts.
    pub fn game_id(&self) -> String {
        format!("{}x{}:{}", self.width(), self.height(), to_task(self))
    }
}
