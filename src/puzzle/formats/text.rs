//! Tells the forms in a text apart, and hands each part to its reader.

use super::{Advice, Entries, Entry, Format, Line, MAX_LINES, ParseError, Symbols};
use super::{array, game_id, grid, line, link, pzprv3, quote, refuse, saved_game};
use crate::puzzle::Board;

/// The most bytes in a line: twice what the largest board needs in any form.
pub(super) const MAX_LINE_BYTES: usize = 1 << 20;

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Blank,
    Pzprv3,
    SavedGame,
    Links,
    GameId,
    /// A row of a grid, its size or its title.
    Other,
}

impl Kind {
    fn of(line: &str) -> Self {
        let text = line::trim(line);
        if text.is_empty() {
            Self::Blank
        } else if pzprv3::begins(text) {
            Self::Pzprv3
        } else if text.starts_with("SAVEFILE:") {
            Self::SavedGame
        } else if link::addresses(text).next().is_some() {
            Self::Links
        } else if game_id::resembles(text) {
            Self::GameId
        } else {
            Self::Other
        }
    }
}

/// Reads every board of a text whose lines end in `\n`. A bad board does not hide the others.
pub fn read(text: &str, symbols: &Symbols) -> Result<Vec<Entry>, ParseError> {
    if text.lines().nth(MAX_LINES).is_some() {
        refuse!("there are more than {MAX_LINES} lines; split the file");
    }
    let mut lines: Vec<Line> =
        text.lines().zip(1..).map(|(text, number)| Line { number, text }).collect();
    if let Some(line) = lines.iter().find(|line| line.text.len() > MAX_LINE_BYTES) {
        refuse!("{} is over the limit of {} MiB a line", line.place(), MAX_LINE_BYTES >> 20);
    }

    if let Some(error) = not_a_board(text.trim())
        .filter(|_| symbols.format == Format::Auto && symbols.white.is_empty())
    {
        return Err(error);
    }

    let mut entries = Entries::default();
    if saved_game::has_sections(&lines) {
        saved_game::sections(&lines, symbols).try_for_each(|entry| entries.push(entry))?;
        return Ok(entries.list);
    }
    // The history in a pzprv3 file is an array too.
    let arrays = if text.contains("pzprv3") { Vec::new() } else { array::read(text, symbols) };
    let (other_data, arrays): (Vec<_>, Vec<_>) =
        arrays.into_iter().partition(|it| it.is_other_data);
    for array in &arrays {
        let inside = lines.iter_mut().take(*array.lines.end()).skip(array.lines.start() - 1);
        inside.for_each(|line| line.text = "");
    }
    let is_code = !arrays.is_empty();
    arrays.into_iter().try_for_each(|array| entries.push(array.entry))?;
    read_lines(&lines, symbols, &mut |entry| {
        // Around arrays stands code, of which only a sound grid is more than noise.
        let is_noise =
            is_code && !entry.board.as_ref().is_ok_and(|it| it.height().min(it.width()) > 1);
        if is_noise { Ok(()) } else { entries.push(entry) }
    })?;
    entries.list.sort_by_key(|entry| entry.place);

    if !is_code
        && entries.cells == 0
        && let Some(array) = other_data.into_iter().next()
    {
        return Ok(vec![array.entry]);
    }
    if entries.list.is_empty() {
        let Some(line) = lines.iter().find(|line| Kind::of(line.text) != Kind::Blank) else {
            refuse!("it is empty; give a grid, a game ID or a puzz.link address");
        };
        refuse!("there is no grid, game ID or puzz.link address in {}", quote(line.text));
    }
    Ok(entries.list)
}

fn read_lines(
    lines: &[Line<'_>],
    symbols: &Symbols,
    found: &mut dyn FnMut(Entry) -> Result<(), ParseError>,
) -> Result<(), ParseError> {
    let mut kinds: Vec<Kind> = lines.iter().map(|line| Kind::of(line.text)).collect();
    let mut below = Kind::Blank;
    for (kind, line) in kinds.iter_mut().zip(lines).rev().filter(|it| *it.0 != Kind::Blank) {
        let is_title =
            *kind == Kind::GameId && game_id::is_title(line::trim(line.text), below == Kind::Other);
        *kind = if is_title { Kind::Blank } else { *kind };
        below = *kind;
    }

    let (mut grids, mut start) = (grid::Reader::new(symbols), 0);
    let first = kinds.iter().position(|&kind| kind != Kind::Blank);
    while let Some(&line) = lines.get(start) {
        let is_block = matches!(kinds[start], Kind::Pzprv3 | Kind::SavedGame | Kind::Other);
        let more = kinds[start + 1..].iter().take_while(|&&kind| is_block && kind == Kind::Other);
        let (block, text) = (&lines[start..=start + more.count()], line::trim(line.text));
        match kinds[start] {
            Kind::Blank => {}
            Kind::GameId => found(Entry::of_runs(line, game_id::read(text)))?,
            Kind::Links => link::addresses(text)
                .try_for_each(|it| found(Entry::of_runs(line, link::read(it))))?,
            Kind::Pzprv3 => found(pzprv3::read(block))?,
            Kind::SavedGame => found(Entry::of_runs(line, saved_game::tatham(block)))?,
            Kind::Other => {
                let next = (start + block.len()..lines.len()).find(|&it| kinds[it] != Kind::Blank);
                let is_alone = next.is_none() && first == Some(start);
                grids
                    .read(block, next.map(|it| lines[it]), is_alone)
                    .map_or(Ok(()), &mut *found)?;
            }
        }
        start += block.len();
    }
    Ok(())
}

/// The error for one word that people take for a board: a puzzle's number, or a bare task string.
pub fn not_a_board(word: &str) -> Option<ParseError> {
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
    let is_task = word.chars().all(|it| matches!(it, 'a'..='z' | 'B' | '0'..='4'))
        && word.contains(|it: char| it.is_ascii_lowercase() && it != 'x')
        && (digits > 0 || word.contains('B'));
    is_task.then(|| {
        ParseError::new(format!(
            "{} looks like a task string; put its size in front, width first, as in 3x3:d2cB",
            quote(word)
        ))
    })
}

/// Whether `text` is written like a board, and so is hardly the name of a file.
#[cfg(feature = "cli")]
pub fn resembles_board(text: &str) -> bool {
    let is_id = |text: &str| game_id::resembles(text) && text.contains([':', '#']);
    text.contains('\n')
        || is_id(text)
        || text.starts_with("[[")
        || matches!(Kind::of(text), Kind::Links | Kind::Pzprv3)
}

/// Reads one board in any text form.
impl std::str::FromStr for Board {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        match <[Entry; 1]>::try_from(read(&crate::text::normalize(text), &Symbols::default())?) {
            Ok([entry]) => entry.board,
            Err(entries) => refuse!("one board is wanted, and there are {}", entries.len()),
        }
    }
}
