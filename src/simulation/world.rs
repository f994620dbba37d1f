//! The simulated site and machine: their faults, and what the site has seen.

use std::collections::HashMap;
use std::ops::Range;
use std::time::Duration;

use lightup_core::{Board, Cell, Level, Size};
use rand::prelude::*;
use rand::rngs::Xoshiro256PlusPlus;
use tokio::time::Instant;

use crate::site::{LoadFailure, MarkupError, Puzzle, PuzzleKey, SiteError};

pub const HOUR: u64 = 3600;
pub const DAY: u64 = 24 * HOUR;
/// The highest ID that the site has.
pub const LAST_ID: u64 = 60_000;

pub const FOR_GOOD: Range<u64> = 0..u64::MAX / 2;
/// The bytes of each screenshot. That is more than the bot checks for at first.
pub const PICTURE_SIZE: u64 = 200_000;

/// A fault that lasts for some time.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Spell {
    /// Connections are dropped.
    Down,
    Status503,
    Status429,
    Challenge,
    /// A notice stands in for every page.
    Notice,
    /// A notice answers each request for an ID.
    NoticeForIds,
    /// Done is answered 502, whether it was judged or not.
    Done502,
    Done503,
    LevelDown(Level),
    /// A level is answered 404.
    LevelGone(Level),
    /// The second, third and fourth dates on offer are answered with this status.
    DatesDown(u16),
    NoDateList,
    /// The verdict has other markup.
    MovedVerdict,
    Rejects,
    /// The last lamp presses Done.
    AutoSubmit,
    /// A game that was won comes back as a saved one.
    SlowResult,
    /// The browser dies as the answer is sent.
    CrashOnSubmit,
    BrowserMissing,
    /// Another program holds the lock of the results file.
    ResultsLocked,
    /// No write may add more than so many bytes to a file.
    DiskRoom(u64),
    /// The solver finds no answer.
    NoAnswer,
    /// The browser answers no command, and no deadline ends the wait.
    Hang,
}

impl Spell {
    /// What a notice of it must say, for those that the bot meets as an error.
    pub fn words(self) -> Option<&'static str> {
        Some(match self {
            Self::Down => "dropped",
            Self::Status503 | Self::Done503 => "status 503",
            Self::Status429 => "status 429",
            Self::Challenge => "challenge",
            Self::Notice => "no game",
            Self::Done502 => "status 502",
            Self::LevelDown(_) | Self::DatesDown(500) => "status 500",
            Self::LevelGone(_) | Self::DatesDown(_) => "status 404",
            Self::NoDateList => "no dates",
            Self::MovedVerdict => "it has no verdict",
            Self::BrowserMissing => "not found",
            _ => return None,
        })
    }
}

/// A fault that strikes once, at the first step after its time that it can.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mishap {
    Crash,
    Reload,
    Covered,
    /// The tab goes back to the last game's result, in the middle of the clicks.
    GoesBack,
    /// A cache answers Done with the last game's result, and the site never sees it.
    StaleResult,
}

#[derive(Clone, Debug, Default)]
pub struct FaultPlan {
    /// With their times in seconds.
    pub spells: Vec<(Spell, Range<u64>)>,
    pub mishaps: Vec<(Mishap, u64)>,
    /// The most browsers that the driver gives at once.
    pub places: Option<usize>,
    /// How many puzzles a level has, if they are few.
    pub deck: Option<u64>,
}

pub fn spells(spells: impl Into<Vec<(Spell, Range<u64>)>>) -> FaultPlan {
    FaultPlan { spells: spells.into(), ..FaultPlan::default() }
}

impl FaultPlan {
    pub fn has(&self, wanted: Spell, now: u64) -> bool {
        self.spells.iter().any(|(spell, time)| *spell == wanted && time.contains(&now))
    }

    /// `None` unless the disk is short of room.
    pub fn room_on_disk(&self, now: u64) -> Option<u64> {
        self.spells.iter().find_map(|(spell, time)| match spell {
            Spell::DiskRoom(bytes) if time.contains(&now) => Some(*bytes),
            _ => None,
        })
    }

    /// The spells that a bot meets on any site.
    pub fn of_machine(&self) -> Self {
        use Spell::{BrowserMissing, DiskRoom, ResultsLocked};
        let mut own = self.spells.clone();
        own.retain(|(spell, _)| matches!(spell, BrowserMissing | DiskRoom(_) | ResultsLocked));
        spells(own)
    }
}

/// A moment at which a run of the bot has met a spell.
#[derive(Clone, Copy, Debug)]
pub struct Bite {
    pub spell: Spell,
    pub time: u64,
    pub run: usize,
}

/// A request, or a refusal as the bot saw it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Contact {
    pub time: Duration,
    /// Which run of the bot it was.
    pub run: usize,
    /// The status, if this is a refusal.
    pub refusal: Option<u16>,
}

/// What has become of one puzzle.
#[derive(Default)]
pub struct Ledger {
    pub id: u64,
    /// When it got a Done that the site may have counted.
    pub dones: Vec<Duration>,
    pub verdicts: usize,
    /// When it was won, in seconds.
    pub wins: Vec<u64>,
}

pub struct World {
    pub faults: FaultPlan,
    pub rng: Xoshiro256PlusPlus,
    start: Instant,
    /// The time that has passed while the machine slept.
    pub slept: Duration,
    last_id: u64,
    /// The run of each browser that is open.
    pub browsers: Vec<usize>,
    pub browsers_started: usize,
    pub requests: Vec<Contact>,
    pub bites: Vec<Bite>,
    pub ledgers: HashMap<PuzzleKey, Ledger>,
}

impl World {
    pub fn new(faults: FaultPlan, seed: u64) -> Self {
        Self {
            faults,
            rng: Xoshiro256PlusPlus::seed_from_u64(seed),
            start: Instant::now(),
            slept: Duration::ZERO,
            last_id: 0,
            browsers: Vec::new(),
            browsers_started: 0,
            requests: Vec::new(),
            bites: Vec::new(),
            ledgers: HashMap::new(),
        }
    }

    pub fn now(&self) -> Duration {
        self.start.elapsed() + self.slept
    }

    pub fn has(&self, spell: Spell) -> bool {
        self.faults.has(spell, self.now().as_secs())
    }

    /// The same, for a spell that `run` then gets to feel.
    pub fn bites(&mut self, spell: Spell, run: usize) -> bool {
        let is_there = self.has(spell);
        if is_there {
            self.bites.push(Bite { spell, time: self.now().as_secs(), run });
        }
        is_there
    }

    pub fn lose_browsers_of(&mut self, run: usize) {
        self.browsers.retain(|&owner| owner != run);
    }

    pub fn strikes(&mut self, wanted: Mishap) -> bool {
        let now = self.now().as_secs();
        let mut mishaps = self.faults.mishaps.iter();
        let due = mishaps.position(|&(mishap, time)| mishap == wanted && time <= now);
        due.map(|index| self.faults.mishaps.remove(index)).is_some()
    }

    pub fn note(&mut self, run: usize, refusal: Option<u16>) {
        self.requests.push(Contact { time: self.now(), run, refusal });
    }

    /// Whether the site would serve a page of this level now.
    pub fn serves(&mut self, level: Level, run: usize) -> Result<(), SiteError> {
        let site = String::new();
        Err(if self.bites(Spell::Down, run) {
            SiteError::Unreachable { site, cause: LoadFailure::other("dropped") }
        } else if self.bites(Spell::Challenge, run) {
            SiteError::Challenge(403)
        } else if self.bites(Spell::Status429, run) {
            SiteError::RateLimited
        } else if self.bites(Spell::Status503, run) {
            SiteError::ServerError { site, status: 503 }
        } else if self.bites(Spell::Notice, run) {
            SiteError::NoGame
        } else if self.bites(Spell::LevelDown(level), run) {
            SiteError::ServerError { site, status: 500 }
        } else if self.bites(Spell::LevelGone(level), run) {
            SiteError::Refused(404)
        } else {
            return Ok(());
        })
    }

    /// The days of a dated level's latest 30 puzzles, newest first.
    pub fn days_on_offer(&self, level: Level) -> Vec<u64> {
        self.days_on_offer_at(level, self.now().as_secs())
    }

    pub fn days_on_offer_at(&self, level: Level, time: u64) -> Vec<u64> {
        let days = (0..=time / DAY).rev();
        days.filter(|day| day.is_multiple_of(days_apart(level))).take(30).collect()
    }

    pub fn serve_day(&mut self, level: Level, day: u64, run: usize) -> Result<Puzzle, SiteError> {
        let may_be_down = self.days_on_offer(level).iter().skip(1).take(3).any(|&old| old == day);
        if may_be_down && self.bites(Spell::DatesDown(404), run) {
            Err(SiteError::Refused(404))
        } else if may_be_down && self.bites(Spell::DatesDown(500), run) {
            Err(SiteError::ServerError { site: String::new(), status: 500 })
        } else {
            Ok(puzzle(level, day))
        }
    }

    /// The puzzle that a level opens with. Now and then it is one that was left without a verdict.
    pub fn deal(&mut self, level: Level) -> Puzzle {
        if level.is_dated() {
            return puzzle(level, self.days_on_offer(level)[0]);
        }
        let is_long_ago = |time: &Duration| self.now() - *time > Duration::from_secs(600);
        let undecided = self.ledgers.iter().filter(|(key, ledger)| {
            key.0 == level && ledger.verdicts == 0 && ledger.dones.iter().all(is_long_ago)
        });
        if let Some(id) = undecided.map(|(_, ledger)| ledger.id).max()
            && self.last_id.is_multiple_of(7)
        {
            self.last_id += 1;
            return puzzle(level, id);
        }
        self.last_id += 1;
        puzzle(level, self.last_id % self.faults.deck.unwrap_or(LAST_ID))
    }

    /// Takes a Done, and says whether it won.
    pub fn judge(&mut self, level: Level, puzzle: &Puzzle, run: usize) -> Result<bool, SiteError> {
        let answer = self.serves(level, run).and_then(|()| {
            let site = String::new();
            if self.bites(Spell::Done503, run) {
                Err(SiteError::ServerError { site, status: 503 })
            } else if self.bites(Spell::Done502, run) {
                Err(SiteError::ServerError { site, status: 502 })
            } else if self.bites(Spell::MovedVerdict, run) {
                Err(MarkupError::new("it has no verdict").into())
            } else {
                Ok(!self.has(Spell::Rejects))
            }
        });
        if let Err(
            SiteError::ServerError { status: 503, .. }
            | SiteError::RateLimited
            | SiteError::Challenge(_),
        ) = answer
        {
            return answer;
        }
        let now = self.now();
        let ledger = self.ledgers.entry(puzzle.key(level)).or_default();
        ledger.id = puzzle.id.unwrap_or_default();
        ledger.dones.push(now);
        ledger.verdicts += usize::from(answer.is_ok());
        if matches!(answer, Ok(true)) {
            ledger.wins.push(now.as_secs());
        }
        answer
    }
}

/// The puzzle with this ID or, on a dated level, of this day. Its white cells spell the number.
pub fn puzzle(level: Level, number: u64) -> Puzzle {
    let side = if level.is_dated() { 7 } else { level.size().dimensions().0 };
    let mut cells = vec![Cell::Wall; side * side];
    for bit in (0..16).filter(|bit| (number + 1) >> bit & 1 == 1) {
        cells[2 * (bit / 4 * side + bit % 4)] = Cell::White;
    }
    Puzzle {
        board: Board::new(side, side, cells).unwrap(),
        id: (!level.is_dated()).then_some(number),
        date: level.is_dated().then(|| date(number)),
        dates: Vec::new(),
        is_solved: false,
        is_own: false,
    }
}

pub fn days_apart(level: Level) -> u64 {
    match level.size() {
        Size::Weekly => 7,
        Size::Monthly => 30,
        _ => 1,
    }
}

/// The simulation begins on day 0.
pub fn first_day() -> jiff::Timestamp {
    jiff::Timestamp::constant(1_893_456_000, 0)
}

pub fn date(day: u64) -> String {
    (first_day() + Duration::from_secs(day * DAY)).strftime("%F").to_string()
}
