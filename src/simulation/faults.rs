//! The things that can go wrong with the simulated site, browser and machine.
//!
//! A [`Fault`] lasts for a span of time, and a [`Glitch`] happens once. Times are in seconds since
//! the simulation began. A *submission* is a press of the site's Done button.

use std::ops::Range;

use lightup_core::Level;

/// Something that goes wrong for a span of time.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fault {
    /// The site drops every connection.
    SiteDown,
    /// The site answers every request with status 503.
    Status503,
    /// The site answers every request with status 429.
    Status429,
    /// The site answers every request with a challenge page and status 403.
    Challenge,
    /// The site answers every request with a maintenance page.
    Maintenance,
    /// The site answers only the requests for a puzzle ID with a maintenance page.
    MaintenanceForIds,
    /// The site answers each submission with status 502, although it may have counted it.
    Submit502,
    /// The site answers each submission with status 503, and does not count it.
    Submit503,
    /// The site answers the requests for this level with status 500.
    LevelDown(Level),
    /// The site answers the requests for this level with status 404.
    LevelGone(Level),
    /// The site answers with this status for the second, third and fourth newest dated puzzles.
    DatesDown(u16),
    /// The pages of the daily, weekly and monthly do not list their dates.
    NoDateList,
    /// The page that follows a submission has changed its markup, so its verdict cannot be read.
    UnreadableVerdict,
    /// The site rejects every answer.
    RejectsAnswers,
    /// The page submits the answer by itself when the last lamp is placed.
    AutoSubmit,
    /// The result page is too slow to clear the browser's saved game, so a won game comes back.
    SlowResult,
    /// The browser crashes just as an answer is submitted.
    CrashOnSubmit,
    /// No browser is installed.
    BrowserMissing,
    /// Another program holds the lock of the results file.
    ResultsLocked,
    /// The disk is nearly full: no write may add more than this many bytes to a file.
    DiskRoom(u64),
    /// The solver finds no answer.
    NoAnswer,
    /// The browser never answers a command, and no timeout ends the wait.
    Hang,
}

impl Fault {
    /// Returns a piece of the error message that this fault causes. Returns `None` for the faults
    /// whose notices the tests do not check.
    pub fn error_text(self) -> Option<&'static str> {
        let text = match self {
            Self::SiteDown => "dropped",
            Self::Status503 | Self::Submit503 => "status 503",
            Self::Status429 => "status 429",
            Self::Challenge => "challenge",
            Self::Maintenance => "no game",
            Self::Submit502 => "status 502",
            Self::LevelDown(_) | Self::DatesDown(500) => "status 500",
            Self::LevelGone(_) | Self::DatesDown(_) => "status 404",
            Self::NoDateList => "no dates",
            Self::UnreadableVerdict => "it has no verdict",
            Self::BrowserMissing => "not found",
            _ => return None,
        };
        Some(text)
    }

    /// Returns whether the fault is one of the bot's machine, and so is the same on every site.
    fn is_of_machine(self) -> bool {
        matches!(self, Self::BrowserMissing | Self::DiskRoom(_) | Self::ResultsLocked)
    }
}

/// A fault, and the span of time for which it lasts.
#[derive(Clone, Debug)]
pub struct TimedFault {
    pub fault: Fault,
    pub during: Range<u64>,
}

/// Something that goes wrong once in a browser.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Glitch {
    /// The browser crashes.
    Crash,
    /// The page reloads while the lamps are being clicked.
    Reload,
    /// Something covers the board, so the clicks are ignored.
    Covered,
    /// The tab goes back to the previous game's result while the lamps are being clicked.
    GoesBack,
    /// A cache answers a submission with the previous game's result. The site never receives it.
    StaleResult,
}

/// A glitch that happens at the first opportunity at or after the time `from`.
#[derive(Clone, Copy, Debug)]
pub struct TimedGlitch {
    pub glitch: Glitch,
    pub from: u64,
}

/// Everything that goes wrong in one simulation. By default, nothing does.
#[derive(Clone, Debug, Default)]
pub struct FaultPlan {
    pub timed: Vec<TimedFault>,
    pub glitches: Vec<TimedGlitch>,
    /// The most browsers that the driver allows at once. `None` means no limit.
    pub max_browsers: Option<usize>,
    /// How many different puzzles each level has. With `None`, it has more than any test needs.
    pub puzzles_per_level: Option<u64>,
}

impl FaultPlan {
    /// Creates a plan with a single fault.
    pub fn of(fault: Fault, during: Range<u64>) -> Self {
        Self::default().and(fault, during)
    }

    /// Adds a fault to the plan.
    pub fn and(mut self, fault: Fault, during: Range<u64>) -> Self {
        self.timed.push(TimedFault { fault, during });
        self
    }

    /// Adds a glitch to the plan, which happens at the first opportunity from the time `from`.
    pub fn and_glitch(mut self, glitch: Glitch, from: u64) -> Self {
        self.glitches.push(TimedGlitch { glitch, from });
        self
    }

    /// Returns whether `fault` is in effect at the time `now`.
    pub fn is_active(&self, fault: Fault, now: u64) -> bool {
        self.timed.iter().any(|timed| timed.fault == fault && timed.during.contains(&now))
    }

    /// Returns how many bytes one write may add at the time `now`, or `None` if there is no limit.
    pub fn room_on_disk(&self, now: u64) -> Option<u64> {
        for timed in &self.timed {
            if let Fault::DiskRoom(bytes) = timed.fault
                && timed.during.contains(&now)
            {
                return Some(bytes);
            }
        }
        None
    }

    /// Returns a plan with only the faults of the bot's machine, and none of the site's.
    pub fn machine_faults_only(&self) -> Self {
        let timed = self.timed.iter().filter(|timed| timed.fault.is_of_machine()).cloned();
        Self { timed: timed.collect(), ..Self::default() }
    }
}
