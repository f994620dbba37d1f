//! Splits a text into parts, and hands each part to its reader.
//!
//! The forms that name themselves take their lines first, then the arrays take theirs, and what is
//! left is read as grids. No form changes how the lines of another are read.

use super::entry::{Entries, Entry, MAX_LINES, Part};
use super::error::{ParseError, quote, refuse};
use super::line::Line;
use super::symbols::{Format, Symbols};
use super::{array, game_id, grid, line, link, pzprv3, saved_game};
use crate::puzzle::Board;

/// The most bytes in a line: twice what the largest board needs in any form.
pub(super) const MAX_LINE_BYTES: usize = 1 << 20;

/// Reads every board of a text whose lines end in `\n`. A bad board does not hide the others.
pub fn read(text: &str, symbols: &Symbols) -> Result<Vec<Entry>, ParseError> {
    let all = numbered_lines(text)?;
    let may_guess = symbols.format == Format::Auto && symbols.white.is_empty();
    if let Some(error) = game_id::not_a_board(text.trim()).filter(|_| may_guess) {
        return Err(error);
    }

    let mut entries = Entries::default();
    let mut lines = all.clone();
    let mut start = 0;
    while start < lines.len() {
        let rest = &lines[start..];
        let part = saved_game::sections(rest, symbols)
            .or_else(|| saved_game::tatham(rest))
            .or_else(|| pzprv3::read(rest));
        let Some(Part { length, boards }) = part else {
            start += 1;
            continue;
        };
        entries.extend(boards)?;
        if length == 1 {
            read_line(rest[0], &mut entries)?;
        }
        clear(&mut lines[start..start + length]);
        start += length;
    }
    // An array may share its line with an ID or a link, so both readers see that line.
    let arrays = array::read(&lines, symbols);
    for line in &mut lines {
        if read_line(*line, &mut entries)? {
            line.text = "";
        }
    }
    let has_arrays = !arrays.boards.is_empty();
    for (entry, taken) in arrays.boards {
        clear(&mut lines[taken.start() - 1..*taken.end()]);
        entries.push(entry)?;
    }
    grid::read_all(&lines, symbols, &mut entries)?;

    // With no board at all, a table that was passed over may have been meant as one.
    if let Some((entry, taken)) = arrays.other_data.filter(|_| !has_arrays && entries.cells == 0) {
        entries.list.retain(|it| !taken.contains(&it.place.number()));
        entries.list.push(entry);
    }
    let mut list = entries.list;
    list.sort_by_key(|entry| entry.place);
    if list.is_empty() {
        let Some(line) = all.iter().find(|line| !line.is_blank()) else {
            refuse!("it is empty; give a grid, a game ID or a puzz.link address");
        };
        refuse!("there is no grid, game ID or puzz.link address in {}", quote(line.text));
    }
    Ok(list)
}

fn numbered_lines(text: &str) -> Result<Vec<Line<'_>>, ParseError> {
    let lines = text.lines().zip(1..).map(|(text, number)| Line { number, text });
    let lines: Vec<Line> = lines.take(MAX_LINES + 1).collect();
    if lines.len() > MAX_LINES {
        refuse!("there are more than {MAX_LINES} lines; split the file");
    }
    if let Some(line) = lines.iter().find(|line| line.text.len() > MAX_LINE_BYTES) {
        refuse!("{} is over the limit of {} MiB a line", line.place(), MAX_LINE_BYTES >> 20);
    }
    Ok(lines)
}

fn clear(lines: &mut [Line<'_>]) {
    lines.iter_mut().for_each(|line| line.text = "");
}

/// Reads the links and game IDs on a line, and says whether it is dealt with.
fn read_line(line: Line<'_>, entries: &mut Entries) -> Result<bool, ParseError> {
    let text = line::trim(line.text);
    let before = entries.list.len();
    let entry = |runs| Entry::of_runs(line.place(), runs);
    entries.extend(link::addresses(text).map(link::read).map(entry))?;
    entries.extend(game_id::among_words(text).map(game_id::read).map(entry))?;
    if entries.list.len() > before {
        return Ok(true);
    }
    let after_label = text.split_once(": ").map(|it| it.1).filter(|it| it.contains(": "));
    let Some(text) =
        [Some(text), after_label].into_iter().flatten().find(|it| game_id::resembles(it))
    else {
        return Ok(false);
    };
    if !game_id::is_title(text) {
        entries.push(entry(game_id::read(text)))?;
    }
    Ok(true)
}

/// Whether `text` is written like a board, and so is hardly the name of a file.
pub fn resembles_board(text: &str) -> bool {
    text.contains('\n')
        || (game_id::resembles(text) && text.contains([':', '#']))
        || text.starts_with("[[")
        || pzprv3::begins(line::trim(text))
        || link::addresses(line::trim(text)).next().is_some()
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
