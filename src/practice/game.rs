//! Answers a request for the game's page: it chooses the puzzle, judges a submitted answer, and
//! renders the page.
//!
//! As on the real site, every button of the game posts the same form to `/`. The button that was
//! pressed decides what happens. A [`Quirk`] is a difficulty that was switched on to test a bot.

use std::sync::{Mutex, MutexGuard};

use axum::response::{Html, IntoResponse, Response};
use lightup_core::Level;
use serde::Deserialize;

use super::judge::{Judgement, Verdict, judge};
use super::page::{Arrival, Page};
use super::puzzles::{DatedPuzzle, Puzzle, Puzzles};
use super::trouble::Trouble;
use super::{PlayerEvent, Quirk, Setup};

/// The query of a GET request, or the form of a POST request. The names that are sent follow
/// the real site's.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct FormFields {
    /// The number of the level, from 0 to 14.
    pub size: usize,
    /// The ID of a particular puzzle that the player asks for.
    pub specid: Option<String>,
    /// The level and the ID from a Share link, in base64.
    #[serde(rename = "e")]
    pub share_code: Option<String>,
    /// The date that is selected on the page of a daily, weekly or monthly puzzle.
    date: String,
    /// The ID of the puzzle that is being played.
    #[serde(rename = "param")]
    current_id: String,
    /// The player's lamps, in the form `col,row;col,row`.
    #[serde(rename = "ansH")]
    answer: String,
    /// This is `1` if the player has declared itself a robot.
    robot: String,
    /// How long the player took, in hundredths of a second.
    clock: u64,

    // A browser sends a button's field only if that button was pressed.
    #[serde(rename = "ready")]
    done_button: Option<String>,
    #[serde(rename = "startover")]
    start_over_button: Option<String>,
    #[serde(rename = "new")]
    new_puzzle_button: Option<String>,
    #[serde(rename = "specific")]
    choose_date_button: Option<String>,
}

/// The state that all requests to the site share.
pub struct SiteState {
    puzzles: Puzzles,
    pub quirks: Vec<Quirk>,
    /// The callback that receives each press of Done, and each action that a bot should avoid.
    pub on_event: fn(&PlayerEvent),
    hides_adverts: bool,
    trouble: Mutex<Trouble>,
}

impl SiteState {
    pub fn new(setup: Setup) -> Self {
        let on_event = setup.on_event.unwrap_or(|_| ());
        let trouble = Trouble::new(setup.quirks.clone(), setup.outage_length, on_event);
        Self {
            puzzles: Puzzles::new(setup.boards),
            quirks: setup.quirks,
            on_event,
            hides_adverts: setup.hides_adverts,
            trouble: Mutex::new(trouble),
        }
    }

    /// Locks the state of the quirks that make the server fail.
    pub fn trouble(&self) -> MutexGuard<'_, Trouble> {
        self.trouble.lock().expect("no thread panics while it holds this lock")
    }

    /// Returns the page of `level` that `form` asks for. If the player pressed Done, the answer is
    /// judged, and the page shows the verdict.
    pub fn respond(&self, level: Level, form: &FormFields) -> Response {
        let is_submission = form.done_button.is_some();
        if is_submission && let Some(stale_page) = self.trouble().take_stale_result() {
            return Html(stale_page).into_response();
        }

        let dates = self.puzzles.dates(level);
        let (puzzle, arrival) = self.choose_puzzle(level, form, &dates);
        let mut page = Page {
            level,
            date: date_to_show(&dates, puzzle.as_ref(), &form.date),
            dates: dates.iter().map(|dated| dated.date.as_str()).collect(),
            puzzle,
            half_played: None,
            arrival,
            dark_cells: 0,
            solving_time: form.clock,
            quirks: &self.quirks,
            hides_adverts: self.hides_adverts,
            puzzles: &self.puzzles,
        };

        if is_submission && let Some(puzzle) = &page.puzzle {
            let judgement = self.judge_submission(level, puzzle, page.date, form);
            if let Some(failure) = self.trouble().record_submission(puzzle.id, judgement.verdict) {
                return failure;
            }
            page.arrival = Arrival::Judged(judgement.verdict);
            page.dark_cells = judgement.dark_cells;
        }
        if page.arrival == Arrival::Visit && self.quirks.contains(&Quirk::HalfPlayed) {
            page.half_played = self.any_puzzle(level);
        }

        let html = page.render();
        if page.arrival == Arrival::Judged(Verdict::Won) {
            self.trouble().record_winning_page(&html);
        }
        // No header forbids caching, so the browser's Back button can show an earlier win again.
        // A bot must not mistake that page for a new win.
        Html(html).into_response()
    }

    /// Returns the puzzle that `form` asks for, and how the player came to it. The puzzle is `None`
    /// if its ID or date is unknown. `dates` lists the dates that the level offers.
    fn choose_puzzle(
        &self,
        level: Level,
        form: &FormFields,
        dates: &[DatedPuzzle],
    ) -> (Option<Puzzle>, Arrival) {
        if let Some(id) = &form.specid {
            (self.puzzle_with_id(level, id), Arrival::ById)
        } else if form.done_button.is_some() || form.start_over_button.is_some() {
            (self.puzzle_with_id(level, &form.current_id), Arrival::Afresh)
        } else if form.choose_date_button.is_some() && level.is_dated() {
            let chosen = dates.iter().find(|dated| dated.date == form.date);
            (chosen.and_then(|dated| self.puzzles.get(level, dated.id)), Arrival::ById)
        } else if form.new_puzzle_button.is_some() {
            (self.any_puzzle(level), Arrival::Afresh)
        } else {
            (self.any_puzzle(level), Arrival::Visit)
        }
    }

    /// Returns the puzzle with an ID such as `5,143,742`, or `None` if the ID is not valid.
    fn puzzle_with_id(&self, level: Level, id: &str) -> Option<Puzzle> {
        let id = id.trim().replace(',', "").parse().ok()?;
        self.puzzles.get(level, id)
    }

    /// Returns the newest puzzle of a daily, weekly or monthly level, and otherwise a random one.
    fn any_puzzle(&self, level: Level) -> Option<Puzzle> {
        self.puzzles.get(level, self.puzzles.pick_id(level))
    }

    /// Judges the answer in `form`, and reports the submission to `on_event`. The quirks `Reject`
    /// and `SoFar` override the true verdict.
    fn judge_submission(
        &self,
        level: Level,
        puzzle: &Puzzle,
        date: Option<&str>,
        form: &FormFields,
    ) -> Judgement {
        let mut judgement = judge(&puzzle.board, &form.answer);
        if self.quirks.contains(&Quirk::Reject) {
            judgement.verdict = Verdict::Mistakes;
        } else if self.quirks.contains(&Quirk::SoFar) {
            judgement.verdict = Verdict::SoFar;
        }

        (self.on_event)(&PlayerEvent::Done {
            level: self.puzzles.label(level, &puzzle.board),
            id: puzzle.id,
            date: date.map(String::from),
            won: judgement.verdict == Verdict::Won,
            robot: form.robot == "1",
        });
        judgement
    }
}

/// Returns the date to select on the page, or `None` if the level offers no `dates`.
///
/// This is the date of `puzzle`. With the user's own boards, several dates can share a puzzle, and
/// then `requested_date` is preferred. If no date has the puzzle, the newest date is selected.
fn date_to_show<'a>(
    dates: &'a [DatedPuzzle],
    puzzle: Option<&Puzzle>,
    requested_date: &str,
) -> Option<&'a str> {
    let puzzle_id = puzzle.map(|puzzle| puzzle.id);
    let dates_of_puzzle: Vec<&str> = dates
        .iter()
        .filter(|dated| Some(dated.id) == puzzle_id)
        .map(|dated| dated.date.as_str())
        .collect();

    if let Some(date) = dates_of_puzzle.iter().find(|date| **date == requested_date) {
        return Some(date);
    }
    if let Some(date) = dates_of_puzzle.first() {
        return Some(date);
    }
    dates.first().map(|newest| newest.date.as_str())
}
