//! Where the practice site's puzzles come from.

use std::collections::VecDeque;
use std::sync::Mutex;
use std::time::{Duration, SystemTime};

use lightup_core::{Board, Level, Size, practice_board};

use super::own_label;

/// Generated puzzles have the IDs 1 to this. The ID is the generator's seed.
const LAST_ID: u64 = 9_999_999;
/// Generated boards are kept this long, since Done asks for each a second time.
const REMEMBERED: usize = 32;
const DAY: u64 = 24 * 60 * 60;

pub struct Puzzles {
    /// The user's boards, with IDs from 1. With none, boards are generated.
    own: Vec<Board>,
    /// Tells these boards from those of another start, whose saved games a browser may still have.
    pub deck: String,
    recent: Mutex<VecDeque<(Level, u64, Board)>>,
}

impl Puzzles {
    pub fn new(own: Vec<Board>) -> Self {
        let mut checksum = flate2::Crc::new();
        own.iter().for_each(|board| checksum.update(board.to_string().as_bytes()));
        Self { own, deck: format!("{:08x}", checksum.sum()), recent: Mutex::default() }
    }

    pub fn are_own(&self) -> bool {
        !self.own.is_empty()
    }

    /// What a board is called where it is served at this level.
    pub fn label(&self, level: Level, board: &Board) -> String {
        if self.are_own() && !level.is_dated() { own_label(board) } else { level.to_string() }
    }

    /// The ID of a puzzle to serve: the current one of a dated level, and otherwise any.
    pub fn pick(&self, level: Level) -> u64 {
        self.id(level, release_days(level).first().copied().unwrap_or_else(rand::random))
    }

    /// The dates on offer for a level, newest first, each with its puzzle's ID.
    pub fn dates(&self, level: Level) -> Vec<(String, u64)> {
        release_days(level).into_iter().map(|day| (iso_date(day), self.id(level, day))).collect()
    }

    fn id(&self, level: Level, draw: u64) -> u64 {
        if self.own.is_empty() {
            return draw % LAST_ID + 1;
        }
        let ids = || (1..).zip(&self.own);
        let fits = |board: &Board| (board.width(), board.height()) == level.size().dimensions();
        let any_fits = self.own.iter().any(fits);
        let choices: Vec<u64> =
            ids().filter(|(_, board)| !any_fits || fits(board)).map(|(id, _)| id).collect();
        choices[(draw % choices.len() as u64) as usize]
    }

    pub fn board(&self, level: Level, id: u64) -> Option<Board> {
        if !self.own.is_empty() {
            return self.own.get(usize::try_from(id).ok()?.checked_sub(1)?).cloned();
        }
        if !(1..=LAST_ID).contains(&id) {
            return None;
        }
        let recent = || self.recent.lock().expect("no holder panics");
        if let Some((.., board)) = recent().iter().find(|known| (known.0, known.1) == (level, id)) {
            return Some(board.clone());
        }
        let board = practice_board(level, id).ok()?;
        let mut recent = recent();
        recent.push_front((level, id, board.clone()));
        recent.truncate(REMEMBERED);
        Some(board)
    }
}

/// The days, counted from 1970, on which the latest puzzles of a dated level came out.
fn release_days(level: Level) -> Vec<u64> {
    let is_release: fn(&u64) -> bool = match level.size() {
        Size::Square(_) => return Vec::new(),
        Size::Daily => |_| true,
        // The first Monday was day 4.
        Size::Weekly => |day| day % 7 == 4,
        Size::Monthly => |&day| iso_date(day).ends_with("-01"),
    };
    let today = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs() / DAY;
    let on_offer = if level.size() == Size::Monthly { 5 } else { 30 };
    (0..=today).rev().filter(is_release).take(on_offer).collect()
}

fn iso_date(day: u64) -> String {
    let time = SystemTime::UNIX_EPOCH + Duration::from_secs(day * DAY);
    humantime::format_rfc3339_seconds(time).to_string()[..10].to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn own_boards_go_to_the_level_of_their_size() {
        let puzzles = Puzzles::new(["3x1:c", "7x7:a1"].map(|id| id.parse().unwrap()).into());
        let level = "7x7-hard".parse().unwrap();
        assert!((0..20).all(|_| puzzles.pick(level) == 2));
        assert_eq!(puzzles.board(level, 1).unwrap().width(), 3);
        assert_eq!((puzzles.board(level, 0), puzzles.board(level, 3)), (None, None));
    }
}
