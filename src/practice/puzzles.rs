//! Supplies the practice site's puzzles.
//!
//! Normally each board is generated, with the puzzle's ID as the seed. If the user supplies boards,
//! the site serves these *own* boards instead. The daily, weekly and monthly puzzles are the
//! *dated* levels, whose ID is derived from the date. A *day* is a number of days since 1 January
//! 1970.

use std::collections::VecDeque;
use std::sync::{Mutex, MutexGuard};
use std::time::{Duration, SystemTime};

use jiff::civil::{Date, date};
use lightup_core::{Board, Level, Size, practice_board};

/// The highest ID of a generated puzzle. The lowest is 1.
const LAST_ID: u64 = 9_999_999;
/// How many generated boards are cached. A board is needed again when its answer is judged.
const CACHE_SIZE: usize = 32;
const SECONDS_PER_DAY: u64 = 24 * 60 * 60;
/// The day of the first Monday, which was 5 January 1970.
const FIRST_MONDAY: u64 = 4;

/// A board together with its ID on the practice site.
#[derive(Clone)]
pub struct Puzzle {
    pub id: u64,
    pub board: Board,
}

/// One entry in the list of dates that a dated level offers.
pub struct DatedPuzzle {
    /// The date, written as `YYYY-MM-DD`.
    pub date: String,
    pub id: u64,
}

/// All the puzzles that the site can serve.
pub struct Puzzles {
    /// The user's boards, whose IDs start at 1. If this is empty, boards are generated.
    own: Vec<Board>,
    /// A checksum of the user's boards. The page stores it with each saved game, so that it can
    /// discard that game if the site is restarted with other boards.
    pub checksum: String,
    /// The boards that were generated most recently, newest first.
    cache: Mutex<VecDeque<(Level, Puzzle)>>,
}

/// Returns the name that replaces the level's name for one of the user's boards, such as `9x4-own`.
pub fn own_label(board: &Board) -> String {
    format!("{}x{}-own", board.width(), board.height())
}

impl Puzzles {
    /// Serves the user's `own` boards, or generated boards if that list is empty.
    pub fn new(own: Vec<Board>) -> Self {
        let mut crc = flate2::Crc::new();
        for board in &own {
            crc.update(board.to_string().as_bytes());
        }
        Self { own, checksum: format!("{:08x}", crc.sum()), cache: Mutex::default() }
    }

    /// Returns whether the site serves the user's boards instead of generated ones.
    pub fn are_own(&self) -> bool {
        !self.own.is_empty()
    }

    /// Returns the name to show for `board` when it is served at `level`. This is the level's name,
    /// except for one of the user's boards at a level that is not dated.
    pub fn label(&self, level: Level, board: &Board) -> String {
        if self.are_own() && !level.is_dated() { own_label(board) } else { level.to_string() }
    }

    /// Chooses the ID for a player who asks for no particular puzzle. A dated level gets its newest
    /// puzzle, and any other level gets a random one.
    pub fn pick_id(&self, level: Level) -> u64 {
        match release_days(level).first() {
            Some(&newest_day) => self.id_from_number(level, newest_day),
            None => self.id_from_number(level, rand::random()),
        }
    }

    /// Returns the puzzles that a dated level offers, newest first. Other levels have none.
    pub fn dates(&self, level: Level) -> Vec<DatedPuzzle> {
        release_days(level)
            .into_iter()
            .map(|day| DatedPuzzle {
                date: calendar_date(day).to_string(),
                id: self.id_from_number(level, day),
            })
            .collect()
    }

    /// Maps any number to a valid puzzle ID for `level`. The same number always gives the same ID.
    fn id_from_number(&self, level: Level, number: u64) -> u64 {
        if !self.are_own() {
            return number % LAST_ID + 1;
        }

        // Prefer the user's boards that have the level's size. If there are none, any board will
        // do.
        let mut ids = Vec::new();
        for (id, board) in (1..).zip(&self.own) {
            if (board.width(), board.height()) == level.size().dimensions() {
                ids.push(id);
            }
        }
        if ids.is_empty() {
            ids.extend(1..=self.own.len() as u64);
        }
        ids[(number % ids.len() as u64) as usize]
    }

    /// Returns the puzzle of `level` with this ID, or `None` if there is no such puzzle.
    pub fn get(&self, level: Level, id: u64) -> Option<Puzzle> {
        if self.are_own() {
            let index = usize::try_from(id).ok()?.checked_sub(1)?;
            return Some(Puzzle { id, board: self.own.get(index)?.clone() });
        }
        if !(1..=LAST_ID).contains(&id) {
            return None;
        }

        for (cached_level, puzzle) in self.cache().iter() {
            if *cached_level == level && puzzle.id == id {
                return Some(puzzle.clone());
            }
        }
        // Generating a large board is slow, so the cache is not locked meanwhile.
        let puzzle = Puzzle { id, board: practice_board(level, id).ok()? };
        let mut cache = self.cache();
        cache.push_front((level, puzzle.clone()));
        cache.truncate(CACHE_SIZE);
        Some(puzzle)
    }

    fn cache(&self) -> MutexGuard<'_, VecDeque<(Level, Puzzle)>> {
        self.cache.lock().expect("no thread panics while it holds this lock")
    }
}

/// Returns the days on which the puzzles that a dated level offers were released, newest first. The
/// list is empty for a level that is not dated.
fn release_days(level: Level) -> Vec<u64> {
    let today = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs() / SECONDS_PER_DAY;
    let days = (0..=today).rev();
    // Like the real site, this one offers 5 monthly puzzles, and 30 of the other dated levels.
    match level.size() {
        Size::Square(_) => Vec::new(),
        Size::Daily => days.take(30).collect(),
        Size::Weekly => days.filter(|day| day % 7 == FIRST_MONDAY).take(30).collect(),
        Size::Monthly => days.filter(|&day| is_first_of_month(day)).take(5).collect(),
    }
}

fn is_first_of_month(day: u64) -> bool {
    calendar_date(day).day() == 1
}

/// Converts a number of days since 1 January 1970 to a date.
fn calendar_date(day: u64) -> Date {
    date(1970, 1, 1) + Duration::from_secs(day * SECONDS_PER_DAY)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Returns puzzles with two boards of the user's: 3x1 with the ID 1, and 7x7 with the ID 2.
    fn two_own_boards() -> Puzzles {
        Puzzles::new(vec!["3x1:c".parse().unwrap(), "7x7:a1".parse().unwrap()])
    }

    #[test]
    fn a_level_always_picks_the_own_board_of_its_size() {
        let puzzles = two_own_boards();
        // The pick is random, so repeat it.
        for _ in 0..20 {
            assert_eq!(puzzles.pick_id("7x7-hard".parse().unwrap()), 2);
        }
    }

    #[test]
    fn own_boards_have_ids_from_1_whatever_the_level() {
        let puzzles = two_own_boards();
        let level = "7x7-hard".parse().unwrap();
        assert_eq!(puzzles.get(level, 1).unwrap().board.width(), 3);
        assert!(puzzles.get(level, 0).is_none());
        assert!(puzzles.get(level, 3).is_none());
    }
}
