//! Game IDs: `7x4:` and then the site's task string, as in Simon Tatham's puzzles.

use super::entry::Runs;
use super::error::{Advice, ParseError, quote, refuse, side};
use crate::puzzle::{Board, Cell};

/// Splits `7x4b20:iBe` into `7`, `4` and `b20:iBe`.
fn split_size(text: &str) -> Option<(&str, &str, &str)> {
    fn number(text: &str) -> Option<(&str, &str)> {
        let digits = text.bytes().take_while(u8::is_ascii_digit).count();
        (digits > 0).then(|| text.split_at(digits))
    }
    let (width, rest) = number(text)?;
    let (height, rest) = number(rest.strip_prefix(['x', 'X', '×'])?)?;
    Some((width, height, rest))
}

/// Whether a line is meant as a game ID, sound or not. A grid's row may begin with `1x2` too.
pub(super) fn resembles(text: &str) -> bool {
    let Some((_, _, rest)) = split_size(text) else { return false };
    let is_seed = rest
        .strip_prefix('#')
        .is_some_and(|seed| !seed.is_empty() && seed.bytes().all(|digit| digit.is_ascii_digit()));
    let has_runs = rest.contains(|symbol: char| symbol.is_ascii_lowercase() && symbol != 'x');
    let is_one_word = !rest.contains(|symbol: char| !symbol.is_alphanumeric() && symbol != '#');
    is_seed || (has_runs && is_one_word) || rest.split(' ').next().is_some_and(|s| s.contains(':'))
}

fn has_walls(task: &str) -> bool {
    task.contains(|symbol: char| symbol == 'B' || symbol.is_ascii_digit())
}

/// Whether a game ID is sound, and fills its board.
fn is_whole(id: &str) -> bool {
    read(id).is_ok_and(|runs| !runs.stops_short)
}

/// The game IDs that stand as words on a line, perhaps after a label. A time of day is none.
pub(super) fn among_words(line: &str) -> impl Iterator<Item = &str> {
    let line = if line.contains(':') { line } else { "" };
    let words = line.split(|it: char| it.is_whitespace() || ",;\"'`<>()[]{}|=*".contains(it));
    words.filter(|word| !word.contains('/')).filter_map(|word| {
        let word = word.trim_end_matches(['.', '!', '?', ':']);
        let (head, task) = word.rsplit_once(':')?;
        let size = head.rsplit(':').next()?;
        let id = &word[head.len() - size.len()..];
        let id = id.trim_start_matches(|symbol: char| !symbol.is_ascii_digit());
        split_size(id).filter(|_| has_walls(task) || is_whole(id)).map(|_| id)
    })
}

/// The strings in a list that are meant as game IDs, sound or not, such as a seed. With nothing else
/// in its quotes, such a string is as clear as a line of its own.
pub(super) fn among_list_items(line: &str) -> impl Iterator<Item = &str> {
    const QUOTES: [char; 2] = ['"', '\''];
    let line = if line.contains(QUOTES) { line } else { "" };
    line.split([',', '[', ']', '{', '}']).filter_map(|item| {
        let text = item.trim().strip_prefix(QUOTES)?.strip_suffix(QUOTES)?;
        let is_one_word = !text.contains(QUOTES) && !text.contains(' ');
        (is_one_word && text.contains([':', '#']) && resembles(text)).then_some(text)
    })
}

/// The error for one word that people take for a board: a puzzle's number, or a bare task string.
pub fn not_a_board(word: &str) -> Option<ParseError> {
    if word.contains('\n') {
        return None;
    }
    let digits = word.matches(|it: char| it.is_ascii_digit()).count();
    let is_number = word
        .split(',')
        .enumerate()
        .all(|(nth, it)| it.parse::<u32>().is_ok() && (nth == 0 || it.len() == 3));
    if is_number && digits > 3 && 2 * word.matches('6').count() < digits {
        let message = format!(
            "{} looks like the ID of a puzzle, which only the site can look up",
            quote(word)
        );
        return Some(ParseError::new(message).with(Advice::PlayId));
    }
    let is_task = word.chars().all(is_of_task)
        && word.contains(|it: char| it.is_ascii_lowercase() && it != 'x')
        && (digits > 0 || word.contains('B'));
    is_task.then(|| {
        ParseError::new(format!(
            "{} looks like a task string; put its size in front, width first, as in 3x3:d2cB",
            quote(word)
        ))
    })
}

/// Whether a line that resembles a game ID is a title, such as `10x10: hard`.
pub(super) fn is_title(text: &str) -> bool {
    let words = text.split_once(": ").map(|(_, words)| words.trim());
    words.is_some_and(|words| !has_walls(words) || words.contains(|symbol| !is_of_task(symbol)))
}

fn is_of_task(symbol: char) -> bool {
    matches!(symbol, 'a'..='z' | 'B' | '0'..='4')
}

/// Reads a game ID. Options between the size and the colon only steer a generator.
pub(super) fn read(text: &str) -> Result<Runs, ParseError> {
    let parts = split_size(text).map(|(width, height, rest)| (width, height, rest.split_once(':')));
    match parts {
        Some((width, height, Some((_, task)))) => runs(side(width)?, side(height)?, task.trim()),
        _ if text.contains('#') => refuse!(
            "{} is a random seed and holds no board; copy the game ID, which has a colon",
            quote(text)
        ),
        _ => refuse!("{} is no game ID; one looks like 3x3:d2cB", quote(text)),
    }
}

/// Reads a task string: `a` to `z` are runs of white cells, `B` a wall, a digit a clue.
pub fn from_task(width: usize, height: usize, task: &str) -> Result<Board, ParseError> {
    runs(width, height, task).map(|runs| runs.board)
}

fn runs(width: usize, height: usize, task: &str) -> Result<Runs, ParseError> {
    let area = Board::area(width, height)?;
    let mut cells = Vec::new();
    for symbol in task.chars() {
        match symbol {
            'a'..='z' => cells.extend((b'a'..=symbol as u8).map(|_| Cell::White)),
            'B' => cells.push(Cell::Wall),
            '0'..='4' => cells.push(Cell::Clue(symbol as u8 - b'0')),
            _ => refuse!("{symbol:?} cannot stand in a game ID, which has only a-z, B and 0-4"),
        }
        if cells.len() > area {
            refuse!("the game ID has more cells than fit {width}x{height}; check its size");
        }
    }
    Runs::new(width, height, cells)
}

/// Writes the task string of a board.
pub fn to_task(board: &Board) -> String {
    let runs = board.cells().chunk_by(|a, b| (*a, *b) == (Cell::White, Cell::White));
    runs.flat_map(|run| run.chunks(26))
        .map(|run| match run[0] {
            Cell::White => char::from(b'a' + run.len() as u8 - 1),
            Cell::Wall => 'B',
            Cell::Clue(clue) => char::from(b'0' + clue),
        })
        .collect()
}

impl Board {
    /// The board as one short string, such as `3x3:d2cB`, which [`str::parse`] reads back.
    pub fn game_id(&self) -> String {
        format!("{}x{}:{}", self.width(), self.height(), to_task(self))
    }
}
